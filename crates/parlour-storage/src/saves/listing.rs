//! Lists, deletes and restores saves, reading only their headers.

use std::{
    cmp::Reverse,
    collections::BTreeSet,
    fs::{self, File},
    io::{self, BufRead, BufReader, ErrorKind},
    path::Path,
    time::SystemTime,
};

use game_core::Seed;
use jiff::Timestamp;
use serde::de::IgnoredAny;

use super::{SAVE_DIRECTORY, TRASH_DIRECTORY, format::Header, get_game_id};
use crate::{
    FileError, GameConfig, GameKind, ProfileId, Storage, file,
    journal::{self, Journal, MAX_JOURNAL_MEGABYTES},
};

type UntypedHeader = Header<IgnoredAny, IgnoredAny>;

/// What the header of a save says, without the game's own types.
#[derive(Clone, Debug, PartialEq)]
pub struct SaveSummary {
    /// The game's id.
    pub id: String,
    /// The configuration, without the options.
    pub config: GameConfig<()>,
    /// The game's seed.
    pub seed: Seed,
    /// When the game was last played.
    pub modified: Timestamp,
}

impl SaveSummary {
    /// Whether Continue may open this game for `profile`.
    pub fn is_resumable_by(&self, profile: ProfileId) -> bool {
        self.config.belongs_to(profile) && !self.config.is_daily()
    }
}

impl Storage {
    /// Lists the unfinished games of all profiles, most recently played first, including those that
    /// could not be written yet. Unreadable files are reported, and corrupt ones quarantined.
    pub fn list_saves(&self, game: GameKind) -> Vec<SaveSummary> {
        let directory = self.resolve_path(SAVE_DIRECTORY).join(game.id);
        let mut paths = BTreeSet::from_iter(file::list_files(&directory, &["ron"]));
        let unwritten = self.open_saves.iter().filter(|(_, save)| save.has_unwritten_moves());
        paths.extend(
            unwritten.map(|(path, _)| path).filter(|path| path.starts_with(&directory)).cloned(),
        );
        let summarize = |path: &Path| {
            let id = get_game_id(path);
            let (header, modified) = match self.open_saves.get(path) {
                Some(save) if save.is_finished() => return None,
                Some(save) if save.has_unwritten_moves() => (save.journal().parse_header(), None),
                _ => (read_header(path), get_modification_time(path)),
            };
            match header {
                Ok(UntypedHeader { config, seed, .. }) => {
                    let modified = modified.unwrap_or_else(Timestamp::now);
                    return Some(SaveSummary {
                        id,
                        config: config.with_options(()),
                        seed,
                        modified,
                    });
                }
                // Another window has just archived or deleted it.
                Err(error) if error.is_not_found() => {}
                Err(error) => self.report_save_error(game, &id, &error),
            }
            None
        };
        let mut saves: Vec<_> = paths.iter().filter_map(|path| summarize(path)).collect();
        saves.sort_by_cached_key(|save| Reverse((save.modified, save.id.clone())));
        saves
    }

    /// Whether a game with `seed` has been played before: it has a result, a save or a deleted
    /// save. Dealing it again from a code, a date or `--seed` makes an assisted game.
    pub fn is_seed_known(&mut self, game: GameKind, seed: Seed) -> bool {
        let trash = file::list_files(&self.resolve_path(TRASH_DIRECTORY).join(game.id), &["ron"]);
        self.load_results(game).contains_seed(seed)
            || self.list_saves(game).iter().any(|save| save.seed == seed)
            || trash.iter().any(|path| read_header(path).is_ok_and(|header| header.seed == seed))
    }

    /// Moves save `id` to the trash, where it stays for 30 days.
    ///
    /// # Errors
    /// [`FileError::Locked`] if any window has it open, or [`FileError::Io`].
    pub fn delete_save(&mut self, game: GameKind, id: &str) -> Result<(), FileError> {
        let (path, trash_path) = (self.get_save_path(game, id), self.get_trash_path(game, id));
        if self.has_save_handle(&path) {
            return Err(FileError::Locked);
        }
        if self.open_saves.contains_key(&path) {
            return Err(io::Error::other("its last moves have not been written yet").into());
        }
        self.move_save(&path, &trash_path)?;
        // The retention period starts now.
        let file = File::options().write(true).open(trash_path);
        file.and_then(|file| file.set_modified(SystemTime::now())).ok();
        Ok(())
    }

    /// Undoes [`delete_save`](Self::delete_save) of the game that `save` lists.
    ///
    /// # Errors
    /// If the file cannot be moved.
    pub fn restore_save(&mut self, game: GameKind, save: &SaveSummary) -> Result<(), FileError> {
        let path = self.get_save_path(game, &save.id);
        file::move_file(&self.get_trash_path(game, &save.id), &path)?;
        let file = File::options().write(true).open(path);
        file.and_then(|file| file.set_modified(save.modified.into())).ok();
        Ok(())
    }

    /// Renames a save that no process has open.
    pub(super) fn move_save(&self, source: &Path, destination: &Path) -> Result<(), FileError> {
        let _lock = self.try_acquire_lock(source).map_err(|error| match error.kind() {
            ErrorKind::WouldBlock => FileError::Locked,
            _ => error.into(),
        })?;
        file::move_file(source, destination)?;
        fs::remove_file(self.get_lock_path(source)).ok();
        Ok(())
    }
}

pub(super) fn get_modification_time(path: &Path) -> Option<Timestamp> {
    path.metadata().ok()?.modified().ok()?.try_into().ok()
}

/// Reads only the first line, unless an editor has re-encoded the file.
fn read_header(path: &Path) -> Result<UntypedHeader, FileError> {
    let mut line = String::new();
    let mut reader = BufReader::new(file::open_regular_file(path, MAX_JOURNAL_MEGABYTES)?);
    let header =
        reader.read_line(&mut line).ok().and_then(|_| journal::parse_header(&line, 1).ok());
    header.map_or_else(|| Journal::read::<IgnoredAny>(path)?.parse_header(), Ok)
}
