//! Unfinished games in `saves/`, past games in `replays/` and deleted games in `trash/`.

mod format;
mod handle;
mod listing;
mod recovery;

use std::path::{Path, PathBuf};

pub use format::{SaveRecord, SavedGame, StoredRules};
pub(crate) use handle::OpenSave;
pub use handle::SaveHandle;
pub use listing::SaveSummary;

use crate::{FileError, GameKind, Storage, journal::Journal};

const SAVE_DIRECTORY: &str = "saves";
const REPLAY_DIRECTORY: &str = "replays";
const TRASH_DIRECTORY: &str = "trash";

/// Returns a new game id. Ids sort by creation time, and differ between processes.
pub fn generate_game_id() -> String {
    format!("{}-{:08x}", jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S%3f"), rand::random::<u32>())
}

fn get_game_id(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Returns `DIRECTORY/GAME/ID.ron`. An id comes from a file that people can edit, and must not
/// escape the directory.
fn get_relative_path(directory: &str, game: GameKind, id: &str) -> String {
    format!("{directory}/{}/{}.ron", game.id, id.replace(['/', '\\', ':'], "_"))
}

impl GameKind {
    /// Returns the path, relative to the data directory, of a file that belongs to the replay of
    /// game `id`, such as its analysis: `replays/GAME/ID.NAME.ron`. Use it with
    /// [`Storage::load_document`] and [`Storage::write_document`].
    pub fn get_sidecar_path(self, id: &str, name: &str) -> String {
        get_relative_path(REPLAY_DIRECTORY, self, &format!("{id}.{name}"))
    }
}

impl Storage {
    /// Returns the full path of the save of game `id`, for error messages.
    pub fn get_save_path(&self, game: GameKind, id: &str) -> PathBuf {
        self.resolve_path(get_relative_path(SAVE_DIRECTORY, game, id))
    }

    /// Returns the full path of the replay of game `id`, for error messages.
    pub fn get_replay_path(&self, game: GameKind, id: &str) -> PathBuf {
        self.resolve_path(get_relative_path(REPLAY_DIRECTORY, game, id))
    }

    fn get_trash_path(&self, game: GameKind, id: &str) -> PathBuf {
        self.resolve_path(get_relative_path(TRASH_DIRECTORY, game, id))
    }

    /// Reads the unfinished game `id` without opening it, as for a picture of its board.
    ///
    /// # Errors
    /// If the file cannot be read, or is not a valid game.
    pub fn read_save<R: StoredRules>(
        &self,
        game: GameKind,
        id: &str,
    ) -> Result<SavedGame<R>, FileError> {
        let path = self.get_save_path(game, id);
        match self.open_saves.get(&path) {
            Some(save) => SavedGame::from_journal(game, id, save.journal()),
            None => read_game(game, &path),
        }
    }

    /// Reads the past game `id`, with its history at the final position.
    ///
    /// # Errors
    /// If the file cannot be read, or is not a valid game.
    pub fn read_replay<R: StoredRules>(
        &self,
        game: GameKind,
        id: &str,
    ) -> Result<SavedGame<R>, FileError> {
        match self.open_saves.get(&self.get_save_path(game, id)) {
            Some(save) if save.is_finished() => SavedGame::from_journal(game, id, save.journal()),
            _ => read_game(game, &self.get_replay_path(game, id)),
        }
    }

    /// Writes the replay of a game that had no save, such as a network game, retrying until that
    /// succeeds. An existing replay with the same id is kept.
    pub fn write_replay<R: StoredRules>(&mut self, game: GameKind, saved: &SavedGame<R>) {
        let (path, mut journal) = (self.get_replay_path(game, &saved.id), saved.to_journal());
        self.write_with_retry(path.clone(), move |_| {
            if path.exists() { Ok(()) } else { journal.flush(&path) }
        });
    }
}

fn read_game<R: StoredRules>(game: GameKind, path: &Path) -> Result<SavedGame<R>, FileError> {
    let journal = Journal::read::<SaveRecord<R::Event>>(path)?;
    SavedGame::from_journal(game, &get_game_id(path), &journal)
}
