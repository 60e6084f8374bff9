//! Saves that are open for writing.

use std::{
    fs::{self, File},
    io::{self, ErrorKind},
    marker::PhantomData,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{SaveRecord, SavedGame, StoredRules, get_game_id};
use crate::{
    FileError, GameKind, GameResult, IoWorker, ProfileId, Reply, Storage, file, journal::Journal,
    worker::TaskQueue,
};

/// The worker's side of a [`SaveHandle`]. It outlives the handle until everything is on disk.
pub(crate) struct OpenSave {
    game: GameKind,
    journal: Journal,
    /// `None` until the first write, and while the lock file cannot be created.
    lock: Option<File>,
    /// The file's length, if it was read without the lock and has not been written since.
    unlocked_length: Option<u64>,
    /// A game without a move is never written.
    has_moves: bool,
    handle_count: usize,
    /// Whether it is to be moved to the replays once its result is durable.
    is_finished: bool,
}

impl OpenSave {
    fn new(game: GameKind, journal: Journal, has_moves: bool) -> Self {
        let (lock, unlocked_length) = (None, None);
        Self {
            game,
            journal,
            lock,
            unlocked_length,
            has_moves,
            handle_count: 0,
            is_finished: false,
        }
    }

    pub fn needs_flush(&self) -> bool {
        self.is_finished || self.has_unwritten_moves()
    }

    pub(super) fn journal(&self) -> &Journal {
        &self.journal
    }

    pub(super) fn is_finished(&self) -> bool {
        self.is_finished
    }

    pub(super) fn has_unwritten_moves(&self) -> bool {
        self.has_moves && !self.journal.is_flushed()
    }
}

/// Exclusive write access to one save. Its methods queue work for the I/O worker and never block.
///
/// Dropping it closes the save, which stays among the saved games. Records that could not be
/// written are retried after that too.
pub struct SaveHandle<R> {
    game: GameKind,
    id: String,
    queue: Arc<TaskQueue>,
    rules: PhantomData<fn() -> R>,
}

impl<R: StoredRules> SaveHandle<R> {
    fn new(game: GameKind, id: &str, queue: &Arc<TaskQueue>) -> Self {
        Self { game, id: id.to_owned(), queue: queue.clone(), rules: PhantomData }
    }

    /// Appends `record`. The file is created by the first [`SaveRecord::Move`].
    pub fn append(&self, record: SaveRecord<R::Event>) {
        let (game, id) = (self.game, self.id.clone());
        self.queue.enqueue_task(move |storage| {
            if let Some(save) = storage.get_open_save(game, &id).filter(|save| !save.is_finished) {
                save.has_moves |= matches!(record, SaveRecord::Move(..));
                save.journal.push(&record);
            }
        });
    }

    /// Records `result` and then moves the save to the replays. Both steps are retried until they
    /// succeed, and [`Storage::recover_saves`] completes them after a restart.
    ///
    /// The reply is the result's [rank](crate::Results::find_rank).
    pub fn finish(self, result: GameResult) -> Reply<Option<usize>> {
        let (game, id) = (self.game, self.id.clone());
        self.queue.enqueue_task_with_result(move |storage| {
            storage.finish_save(game, &id, result);
            storage.flush_pending_writes();
            storage.load_results(game).find_rank(&id)
        })
    }

    /// Moves a game that the player explicitly restarted to the past games, with `result` marked
    /// [`unfinished`](GameResult::unfinished) and lost. A game without a move leaves no trace.
    pub fn archive_unfinished(self, result: GameResult) {
        let (game, id) = (self.game, self.id.clone());
        let result = GameResult { unfinished: true, outcome: game_core::Outcome::Lost, ..result };
        self.queue.enqueue_task(move |storage| {
            if storage.get_open_save(game, &id).is_some_and(|save| save.has_moves) {
                storage.finish_save(game, &id, result);
            }
        });
    }
}

impl<R> Drop for SaveHandle<R> {
    fn drop(&mut self) {
        let (game, id) = (self.game, std::mem::take(&mut self.id));
        self.queue.enqueue_task(move |storage| {
            if let Some(save) = storage.get_open_save(game, &id) {
                save.handle_count = save.handle_count.saturating_sub(1);
            }
        });
    }
}

impl IoWorker {
    /// Calls [`Storage::create_save`] on the worker, and returns the handle immediately.
    pub fn create_save<R: StoredRules>(
        &self,
        game: GameKind,
        saved: SavedGame<R>,
    ) -> SaveHandle<R> {
        let handle = SaveHandle::new(game, &saved.id, &self.queue);
        self.enqueue_task(move |storage| storage.insert_save(game, &saved));
        handle
    }
}

impl Storage {
    /// Starts a save with the contents of `saved`. No other save is affected.
    ///
    /// `saved.id` may be that of a finished game, whose result and replay are then replaced when
    /// this one finishes.
    pub fn create_save<R: StoredRules>(
        &mut self,
        game: GameKind,
        saved: &SavedGame<R>,
    ) -> SaveHandle<R> {
        self.insert_save(game, saved);
        SaveHandle::new(game, &saved.id, &self.queue)
    }

    /// Opens the unfinished game `id` to continue it.
    ///
    /// # Errors
    /// [`FileError::Locked`] if another process has it open, or any error from reading it.
    pub fn open_save<R: StoredRules>(
        &mut self,
        game: GameKind,
        id: &str,
    ) -> Result<(SavedGame<R>, SaveHandle<R>), FileError> {
        let path = self.get_save_path(game, id);
        let saved = match self.open_saves.get(&path) {
            Some(save) if save.is_finished => {
                return Err(io::Error::from(ErrorKind::NotFound).into());
            }
            Some(save) => SavedGame::from_journal(game, id, &save.journal)?,
            None => {
                let save = self.lock_and_read_save::<R>(game, &path)?;
                let saved = SavedGame::from_journal(game, id, &save.journal)?;
                self.open_saves.insert(path, save);
                saved
            }
        };
        self.get_open_save(game, id).expect("the save was inserted above").handle_count += 1;
        Ok((saved, SaveHandle::new(game, id, &self.queue)))
    }

    /// Opens the most recently played game of `profile` that is not a daily challenge. Saves that
    /// cannot be opened are reported and skipped, and corrupt ones are quarantined.
    pub fn open_latest_save<R: StoredRules>(
        &mut self,
        game: GameKind,
        profile: ProfileId,
    ) -> Option<(SavedGame<R>, SaveHandle<R>)> {
        let saves = self.list_saves(game);
        saves.iter().filter(|save| save.is_resumable_by(profile)).find_map(|save| {
            let outcome = self.open_save(game, &save.id);
            outcome.map_err(|error| self.report_save_error(game, &save.id, &error)).ok()
        })
    }

    /// Reports that save `id` cannot be opened, and quarantines it if it is corrupt.
    pub fn report_save_error(&self, game: GameKind, id: &str, error: &FileError) {
        let path = self.get_save_path(game, id);
        if error.is_corrupt() {
            self.quarantine_file(&path, error);
        } else {
            self.report_error(&path, format!("{error}."));
        }
    }

    fn insert_save<R: StoredRules>(&mut self, game: GameKind, saved: &SavedGame<R>) {
        let path = self.get_save_path(game, &saved.id);
        let has_moves = !saved.history.record().entries.is_empty();
        let mut save = OpenSave::new(game, saved.to_journal(), has_moves);
        if let Some(previous) = self.open_saves.remove(&path) {
            (save.lock, save.handle_count) = (previous.lock, previous.handle_count);
        }
        save.handle_count += 1;
        self.open_saves.insert(path, save);
    }

    fn lock_and_read_save<R: StoredRules>(
        &self,
        game: GameKind,
        path: &Path,
    ) -> Result<OpenSave, FileError> {
        let length = path.metadata()?.len();
        // A game in a read-only directory can still be played; each flush tries the lock again.
        let lock = match self.try_acquire_lock(path) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => return Err(FileError::Locked),
            outcome => outcome.ok(),
        };
        let journal = Journal::read::<SaveRecord<R::Event>>(path)?;
        let unlocked_length = lock.is_none().then_some(length);
        Ok(OpenSave { lock, unlocked_length, ..OpenSave::new(game, journal, true) })
    }

    /// Resumes the archival of a save whose last record is its result.
    pub(super) fn finish_interrupted_save<R: StoredRules>(&mut self, game: GameKind, path: &Path) {
        let parse_result = |journal: &Journal| match crate::text::try_parse::<SaveRecord<R::Event>>(
            journal.get_last_line(),
        ) {
            Some(SaveRecord::Result(result)) => Some(*result),
            _ => None,
        };
        // The first read is unlocked, so that a window that is opening the game is not refused.
        let journal = Journal::read::<SaveRecord<R::Event>>(path);
        if !self.open_saves.contains_key(path)
            && journal.is_ok_and(|journal| parse_result(&journal).is_some())
            && let Ok(save) = self.lock_and_read_save::<R>(game, path)
            && SavedGame::<R>::from_journal(game, "", &save.journal).is_ok()
            && let Some(result) = parse_result(&save.journal)
        {
            self.open_saves.insert(path.to_owned(), OpenSave { is_finished: true, ..save });
            let id = get_game_id(path);
            // A recorded result with the same end may have been renamed since.
            if self.load_results(game).get(&id).is_none_or(|other| other.ended != result.ended) {
                self.queue_result(game, GameResult { id, ..result });
            }
        }
    }

    fn get_open_save(&mut self, game: GameKind, id: &str) -> Option<&mut OpenSave> {
        let path = self.get_save_path(game, id);
        self.open_saves.get_mut(&path)
    }

    fn finish_save(&mut self, game: GameKind, id: &str, mut result: GameResult) {
        result.id = id.to_owned();
        if let Some(save) = self.get_open_save(game, id) {
            (save.has_moves, save.is_finished) = (true, true);
            save.journal.push(&SaveRecord::<()>::Result(Box::new(result.clone())));
        }
        self.queue_result(game, result);
    }

    /// Writes the unwritten records of every open save.
    pub(crate) fn flush_saves(&mut self) {
        for path in self.list_open_saves(OpenSave::has_unwritten_moves) {
            let mut save = self.open_saves.remove(&path).expect("the path was just listed");
            let outcome = self.flush_save(&path, &mut save);
            self.report_write(&path, outcome);
            self.open_saves.insert(path, save);
        }
    }

    fn flush_save(&self, path: &Path, save: &mut OpenSave) -> io::Result<()> {
        if save.lock.is_none() {
            save.lock = Some(self.try_acquire_lock(path)?);
        }
        if let Some(length) = save.unlocked_length
            && path.metadata().is_ok_and(|metadata| metadata.len() != length)
        {
            // Another window has continued the game meanwhile. Its version becomes a separate save.
            fs::rename(path, self.get_save_path(save.game, &super::generate_game_id()))?;
        }
        save.unlocked_length = None;
        save.journal.flush(path)
    }

    /// Archives the finished saves whose result is durable, and releases those without a handle.
    pub(crate) fn close_saves(&mut self) {
        let is_closable = |save: &OpenSave| {
            (save.is_finished || save.handle_count == 0) && !save.has_unwritten_moves()
        };
        for path in self.list_open_saves(is_closable) {
            let OpenSave { game, is_finished, has_moves, .. } = self.open_saves[&path];
            let id = get_game_id(&path);
            if is_finished && self.result_logs.get(game.id).is_some_and(|log| log.is_pending(&id)) {
                continue;
            }
            if has_moves {
                // Best effort: the records already survive the process, if not a power failure.
                File::options().write(true).open(&path).and_then(|file| file.sync_data()).ok();
            }
            if is_finished && !self.archive_save(game, &path) {
                continue;
            }
            self.open_saves.remove(&path);
        }
    }

    /// Moves the finished save at `path` to the replays. Returns whether that succeeded.
    fn archive_save(&mut self, game: GameKind, path: &Path) -> bool {
        let replay_path = self.get_replay_path(game, &get_game_id(path));
        // Renaming fails across file systems, or if the save has been removed.
        let outcome = file::move_file(path, &replay_path).or_else(|_| {
            let mut journal = self.open_saves[path].journal.clone();
            journal.mark_unwritten();
            journal.flush(&replay_path)?;
            fs::remove_file(path).or_else(|e| if file::is_not_found(&e) { Ok(()) } else { Err(e) })
        });
        let is_archived = self.report_write(&replay_path, outcome);
        if is_archived {
            fs::remove_file(self.get_lock_path(path)).ok();
        }
        is_archived
    }

    fn list_open_saves(&self, predicate: impl Fn(&OpenSave) -> bool) -> Vec<PathBuf> {
        let saves = self.open_saves.iter().filter(|(_, save)| predicate(save));
        saves.map(|(path, _)| path.clone()).collect()
    }

    /// Whether a handle to the save at `path` exists in this process.
    pub(super) fn has_save_handle(&self, path: &Path) -> bool {
        self.open_saves.get(path).is_some_and(|save| save.handle_count > 0)
    }
}
