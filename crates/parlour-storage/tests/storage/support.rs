use std::{
    fs,
    path::{Path, PathBuf},
};

use game_core::{History, Outcome, Seat, Seed};
use lines_core::{Game, Options};
use parlour_storage::{
    GameConfig, GameKind, GameResult, PlayerKind, ProfileId, Ranking, SaveHandle, SaveRecord,
    SavedGame, Storage,
};
use tempfile::TempDir;

pub const LINES: GameKind = GameKind { id: "lines", ranking: Ranking::HighestScore };

/// A temporary data directory.
pub struct DataDirectory(TempDir);

impl DataDirectory {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Simulates the start of a process.
    pub fn open_storage(&self) -> Storage {
        let mut storage = Storage::new(self.0.path().to_owned());
        storage.recover_saves::<Game>(LINES);
        storage
    }

    pub fn join(&self, relative_path: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(relative_path)
    }

    pub fn write_file(&self, relative_path: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        let path = self.join(relative_path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn read_file(&self, relative_path: impl AsRef<Path>) -> String {
        fs::read_to_string(self.join(relative_path)).unwrap()
    }

    /// Makes all access to the subdirectory `name` fail, by putting a file in its place. Unlike
    /// permissions, this also works for root.
    pub fn block_directory(&self, name: &str) {
        fs::create_dir_all(self.join(name)).unwrap();
        fs::rename(self.join(name), self.join(format!("{name}.blocked"))).unwrap();
        self.write_file(name, "");
    }

    pub fn unblock_directory(&self, name: &str) {
        fs::remove_file(self.join(name)).unwrap();
        fs::rename(self.join(format!("{name}.blocked")), self.join(name)).unwrap();
    }
}

pub fn create_config(profile: ProfileId) -> GameConfig<Options> {
    GameConfig {
        preset: Some("classic".into()),
        variant: "Classic".into(),
        options: Options::CLASSIC,
        seats: vec![PlayerKind::Person { profile: Some(profile), name: "Ann".into() }],
        code: None,
        owner: Some(profile),
        time_control: None,
    }
}

pub fn create_result(id: &str, score: u64) -> GameResult {
    let result = GameResult::new(id, &create_config(1), Seed(score), Outcome::Finished);
    GameResult { score: Some(score), ..result }
}

/// Applies the queued notices as the app does, and returns the messages that remain.
pub fn take_messages(storage: &Storage) -> Vec<String> {
    let notices = storage.take_notices().into_iter().map(|notice| (notice.path, notice.message));
    std::collections::BTreeMap::from_iter(notices).into_values().flatten().collect()
}

/// A game of Color Lines with an open save.
pub struct OpenGame {
    pub saved: SavedGame<Game>,
    pub handle: SaveHandle<Game>,
}

impl OpenGame {
    pub fn start(storage: &mut Storage, config: GameConfig<Options>, seed: u64) -> Self {
        let history = History::deal(&config.options, Seed(seed)).unwrap();
        let saved = SavedGame::new(config, history);
        Self { handle: storage.create_save(LINES, &saved), saved }
    }

    pub fn open(storage: &mut Storage, id: &str) -> Self {
        let (saved, handle) = storage.open_save(LINES, id).unwrap();
        Self { saved, handle }
    }

    /// Plays the first legal move. Returns `false` if the game is over.
    pub fn play_move(&mut self, storage: &mut Storage) -> bool {
        let history = &mut self.saved.history;
        let Some(action) = history.state().position().legal_moves().next() else { return false };
        self.saved.millis += 100;
        let event = history.act(Seat::First, &action, self.saved.millis).unwrap().clone();
        self.handle.append(SaveRecord::Move(self.saved.millis, event));
        storage.run_queued_tasks();
        true
    }

    pub fn close(self, storage: &mut Storage) -> SavedGame<Game> {
        drop(self.handle);
        storage.run_queued_tasks();
        self.saved
    }

    /// Returns the game and its rank.
    pub fn finish(self, storage: &mut Storage, score: u64) -> (SavedGame<Game>, Option<usize>) {
        let rank = self.handle.finish(create_result(&self.saved.id, score));
        storage.run_queued_tasks();
        (self.saved, rank.wait())
    }
}

/// Starts a game of profile 1 and plays `move_count` moves.
pub fn play_game(storage: &mut Storage, seed: u64, move_count: usize) -> OpenGame {
    let mut game = OpenGame::start(storage, create_config(1), seed);
    (0..move_count).for_each(|_| assert!(game.play_move(storage)));
    game
}

pub fn list_save_ids(storage: &Storage) -> Vec<String> {
    storage.list_saves(LINES).into_iter().map(|save| save.id).collect()
}
