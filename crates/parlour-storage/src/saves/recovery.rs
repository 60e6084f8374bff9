//! The work on one game's saves that is done once at each start.

use std::{fs, path::Path};

use game_core::Rules;
use jiff::{SignedDuration, Timestamp};

use super::{
    SAVE_DIRECTORY, StoredRules, TRASH_DIRECTORY, generate_game_id, get_game_id,
    listing::get_modification_time, read_game,
};
use crate::{FileError, GameKind, Storage, file};

const TRASH_RETENTION: SignedDuration = SignedDuration::from_hours(30 * 24);
/// Format version 1 kept the last replaced game under this id.
const ABANDONED_ID: &str = "abandoned";

impl Storage {
    /// Prepares the saves of `game`. Call it once at each start, before listing them.
    ///
    /// It turns the `abandoned.ron` and the daily saves of format version 1 into ordinary saves,
    /// records and archives the games that finished while writes were failing, and removes
    /// saves that were deleted more than 30 days ago.
    pub fn recover_saves<R: StoredRules>(&mut self, game: GameKind) {
        let directory = self.resolve_path(SAVE_DIRECTORY).join(game.id);
        for path in file::list_files(&directory.join("daily"), &["ron"]) {
            self.migrate_save(game, &path, &get_game_id(&path));
        }
        fs::remove_dir(directory.join("daily")).ok();
        self.migrate_abandoned_games::<R>(game);

        for path in file::list_files(&directory, &["ron"]) {
            // A save is addressed by its id, which implies the extension in lower case.
            if path != self.get_save_path(game, &get_game_id(&path)) {
                self.migrate_save(game, &path, &generate_game_id());
            } else {
                self.finish_interrupted_save::<R>(game, &path);
            }
        }
        self.flush_pending_writes();

        for path in file::list_files(&self.resolve_path(TRASH_DIRECTORY).join(game.id), &["ron"]) {
            let deleted = get_modification_time(&path);
            if deleted.is_some_and(|time| Timestamp::now().duration_since(time) > TRASH_RETENTION) {
                fs::remove_file(path).ok();
            }
        }
    }

    fn migrate_abandoned_games<R: StoredRules>(&mut self, game: GameKind) {
        // The player may have moved the file to `saves/`, as version 1 documented.
        let save_path = self.get_save_path(game, ABANDONED_ID);
        if save_path.exists() {
            self.migrate_save(game, &save_path, &generate_game_id());
        }
        // If they then finished that game, the file is the replay of a result with this id.
        let replay_path = self.get_replay_path(game, ABANDONED_ID);
        let Ok(saved) = read_game::<R>(game, &replay_path) else { return };
        let is_over = Rules::status(saved.history.state()).outcome().is_some();
        if !is_over || self.load_results(game).get(ABANDONED_ID).is_none() {
            self.migrate_save(game, &replay_path, &generate_game_id());
        }
    }

    fn migrate_save(&self, game: GameKind, source: &Path, id: &str) {
        let mut destination = self.get_save_path(game, id);
        if destination.exists() {
            destination = self.get_save_path(game, &generate_game_id());
        }
        match self.move_save(source, &destination) {
            Err(FileError::Io(error)) if !file::is_not_found(&error) => {
                self.report_error(source, format!("it could not be moved to the saves: {error}."));
            }
            // Otherwise another window has moved it, or is doing so.
            _ => {}
        }
    }
}
