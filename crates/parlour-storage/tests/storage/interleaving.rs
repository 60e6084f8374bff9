//! Two processes share a directory, and start, import, continue, finish and delete games while
//! writes fail and processes are killed. A model tracks what must still exist.

use std::collections::BTreeMap;

use game_core::{GameRng, Record, Seed};
use lines_core::Game;
use parlour_storage::{FileError, SavedGame, Storage};
use rand::{
    RngExt,
    seq::{IndexedRandom, IteratorRandom},
};

use crate::support::*;

const BLOCKABLE_DIRECTORIES: [&str; 4] = ["saves", "results", "replays", "trash"];

#[derive(Clone, Debug)]
struct ExpectedGame {
    record: Record<Game>,
    is_finished: bool,
}

struct Process {
    storage: Storage,
    game: Option<OpenGame>,
    /// The changes since the process last had no pending write. A kill may lose any suffix of them.
    unconfirmed: BTreeMap<String, ExpectedGame>,
}

struct Simulation {
    directory: DataDirectory,
    blocked: Option<&'static str>,
    /// What a process has written without a pending write, and so must survive.
    confirmed: BTreeMap<String, ExpectedGame>,
    /// The games whose process was killed with pending writes, which may be ahead of `confirmed`.
    interrupted: Vec<String>,
    rng: GameRng,
}

impl Process {
    fn start(directory: &DataDirectory) -> Self {
        Self { storage: directory.open_storage(), game: None, unconfirmed: BTreeMap::new() }
    }

    fn expect_game(&mut self, saved: &SavedGame<Game>, is_finished: bool) {
        let record = saved.history.record().clone();
        if !record.entries.is_empty() {
            self.unconfirmed.insert(saved.id.clone(), ExpectedGame { record, is_finished });
        }
    }
}

impl Simulation {
    fn run_step(&mut self, process: &mut Process) {
        let Process { storage, game, .. } = process;
        match self.rng.random_range(0..20) {
            0..=2 => {
                let config = create_config(self.rng.random_range(1..=2));
                *game = Some(OpenGame::start(storage, config, self.rng.random()));
            }
            3 => {
                // An import, or an undo after the end: a new save that already has moves.
                if let Some(OpenGame { saved, .. }) = game.take() {
                    let saved = SavedGame::new(saved.config, saved.history);
                    *game = Some(OpenGame { handle: storage.create_save(LINES, &saved), saved });
                }
            }
            4..=5 => {
                let Some(id) = list_save_ids(storage).choose(&mut self.rng).cloned() else {
                    return;
                };
                match storage.open_save(LINES, &id) {
                    Ok((saved, handle)) => *game = Some(OpenGame { saved, handle }),
                    Err(error) => assert!(matches!(error, FileError::Locked), "{error}"),
                }
            }
            6..=7 => {
                if let Some(game) = game.take_if(|game| game.saved.history.cursor() > 0) {
                    let saved = game.saved.clone();
                    if self.rng.random() {
                        game.finish(storage, 1);
                    } else {
                        game.handle.archive_unfinished(create_result(&saved.id, 1));
                    }
                    process.expect_game(&saved, true);
                }
            }
            8 => {
                let save = storage.list_saves(LINES).into_iter().choose(&mut self.rng);
                if let Some(save) = save.filter(|save| storage.delete_save(LINES, &save.id).is_ok())
                {
                    assert!(!list_save_ids(storage).contains(&save.id));
                    storage.restore_save(LINES, &save).unwrap();
                }
            }
            9 => {
                self.interrupted.extend(std::mem::take(&mut process.unconfirmed).into_keys());
                // Dropping a storage writes nothing, and releases its locks as a kill does.
                process.storage = Storage::new(self.directory.join("unused"));
                *process = Process::start(&self.directory);
            }
            10..=11 => self.toggle_write_failure(),
            _ => _ = game.as_mut().map(|game| game.play_move(storage)),
        }
        if let Some(saved) = process.game.as_ref().map(|game| game.saved.clone()) {
            process.expect_game(&saved, false);
        }
        self.confirm_writes(process);
    }

    fn toggle_write_failure(&mut self) {
        match self.blocked.take() {
            Some(name) => self.directory.unblock_directory(name),
            None => {
                let name = *BLOCKABLE_DIRECTORIES.choose(&mut self.rng).unwrap();
                self.directory.block_directory(name);
                self.blocked = Some(name);
            }
        }
    }

    fn confirm_writes(&mut self, process: &mut Process) {
        process.storage.run_queued_tasks();
        if !process.storage.has_pending_writes() {
            self.interrupted.retain(|id| !process.unconfirmed.contains_key(id));
            self.confirmed.append(&mut process.unconfirmed);
        }
    }

    fn assert_nothing_is_lost(&self, seed: u64) {
        let mut storage = self.directory.open_storage();
        let save_ids = list_save_ids(&storage);
        for (id, expected) in &self.confirmed {
            let is_finished = !save_ids.contains(id);
            let actual = if is_finished {
                assert!(storage.load_results(LINES).get(id).is_some(), "seed {seed}: {id}");
                storage.read_replay::<Game>(LINES, id)
            } else {
                storage.read_save::<Game>(LINES, id)
            };
            let actual = actual.unwrap().history.record().clone();
            if self.interrupted.contains(id) {
                assert!(actual.entries.starts_with(&expected.record.entries), "seed {seed}: {id}");
            } else {
                assert_eq!(
                    (&actual, is_finished),
                    (&expected.record, expected.is_finished),
                    "seed {seed}"
                );
            }
        }
        assert_eq!(take_messages(&storage), [""; 0], "seed {seed}");
    }
}

#[test]
fn no_interleaving_loses_a_game_or_a_result() {
    let seed_count = std::env::var("PARLOUR_SEEDS").map_or(8, |count| count.parse().unwrap());
    let (mut finished_count, mut unfinished_count) = (0, 0);
    for seed in 0..seed_count {
        let directory = DataDirectory::new();
        let mut processes = [(); 2].map(|()| Process::start(&directory));
        let (confirmed, interrupted, rng) = (BTreeMap::new(), Vec::new(), Seed(seed).rng());
        let mut simulation = Simulation { directory, blocked: None, confirmed, interrupted, rng };
        for _ in 0..250 {
            let index = simulation.rng.random_range(0..processes.len());
            simulation.run_step(&mut processes[index]);
        }
        if simulation.blocked.is_some() {
            simulation.toggle_write_failure();
        }
        for mut process in processes {
            simulation.confirm_writes(&mut process);
            assert!(process.unconfirmed.is_empty(), "seed {seed}: a write is still pending");
        }
        simulation.assert_nothing_is_lost(seed);
        finished_count += simulation.confirmed.values().filter(|game| game.is_finished).count();
        unfinished_count += simulation.confirmed.values().filter(|game| !game.is_finished).count();
    }
    assert!(finished_count > 0 && unfinished_count > 0);
}
