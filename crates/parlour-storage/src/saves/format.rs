//! The lines of a save or a replay.

use game_core::{Entry, History, Rules, Seed};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::generate_game_id;
use crate::{FORMAT_VERSION, FileError, GameConfig, GameKind, GameResult, journal::Journal, text};

/// Rules whose games can be stored, and sent to the I/O worker.
pub trait StoredRules:
    Send
    + 'static
    + Rules<
        Options: Serialize + DeserializeOwned + Send,
        Setup: Serialize + DeserializeOwned + Send,
        Event: Serialize + DeserializeOwned + Send,
    >
{
}

impl<R> StoredRules for R where
    R: Send
        + 'static
        + Rules<
            Options: Serialize + DeserializeOwned + Send,
            Setup: Serialize + DeserializeOwned + Send,
            Event: Serialize + DeserializeOwned + Send,
        >
{
}

#[derive(Serialize, Deserialize)]
pub(super) struct Header<O, S> {
    version: u32,
    #[serde(rename = "terms")]
    pub config: GameConfig<O>,
    pub seed: Seed,
    setup: S,
}

/// A line after the header. `E` is the game's event type.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum SaveRecord<E> {
    /// The playing time in milliseconds, and an event. It drops the events that could be redone.
    Move(u64, E),
    /// Undo or redo, to the position after this many events.
    Seek(usize),
    /// Help was used.
    Assisted,
    /// The playing time in milliseconds when the player paused or left.
    Clock(u64),
    /// Text that the game defines, such as a pointer trace. Undo does not remove it.
    Attachment(String),
    /// Written by [`SaveHandle::finish`](crate::SaveHandle::finish), so that the next start can
    /// complete an interrupted archival.
    Result(Box<GameResult>),
}

/// The contents of a save or a replay.
#[derive(Clone, Debug)]
pub struct SavedGame<R: Rules> {
    /// Names the save, the replay and the result.
    pub id: String,
    /// The options and the players.
    pub config: GameConfig<R::Options>,
    /// The events, including those that can be redone.
    pub history: History<R>,
    /// See [`GameResult::assisted`].
    pub assisted: bool,
    /// The playing time.
    pub millis: u64,
    /// The text of each [`SaveRecord::Attachment`], in order.
    pub attachments: Vec<String>,
}

impl<R: StoredRules> SavedGame<R> {
    /// Creates an unassisted game with a new id and no playing time.
    pub fn new(config: GameConfig<R::Options>, history: History<R>) -> Self {
        let (id, attachments) = (generate_game_id(), Vec::new());
        Self { id, config, history, assisted: false, millis: 0, attachments }
    }

    pub(super) fn to_journal(&self) -> Journal {
        let (record, mut journal) = (self.history.record(), Journal::default());
        journal.push(&Header {
            version: FORMAT_VERSION,
            config: self.config.with_options(&self.config.options),
            seed: record.seed,
            setup: &record.setup,
        });
        if self.assisted {
            journal.push(&SaveRecord::<()>::Assisted);
        }
        for entry in &record.entries {
            journal.push(&SaveRecord::Move(entry.millis, &entry.event));
        }
        for text in &self.attachments {
            journal.push(&SaveRecord::<()>::Attachment(text.clone()));
        }
        if !self.history.undone().is_empty() {
            journal.push(&SaveRecord::<()>::Seek(self.history.cursor()));
        }
        if self.millis != get_cursor_millis(&self.history) {
            journal.push(&SaveRecord::<()>::Clock(self.millis));
        }
        journal
    }

    pub(super) fn from_journal(
        game: GameKind,
        id: &str,
        journal: &Journal,
    ) -> Result<Self, FileError> {
        let Header { config, seed, setup, .. } = journal.parse_header::<Header<_, R::Setup>>()?;
        let (actual, expected) = (config.seats.len(), game.get_seats().len());
        let is_doubles = (actual, expected) == (4, 2);
        if actual != expected && !is_doubles {
            let message = format!("`seats` has {actual} players, and the game has {expected}");
            return Err(FileError::from_line(1, message));
        }
        let history =
            History::start(setup, seed).map_err(|error| FileError::from_line(1, error))?;
        let mut saved = Self { id: id.to_owned(), ..Self::new(config, history) };
        for (number, line) in journal.iter_lines().skip(1) {
            saved.apply_record(text::parse_from_line(line, number)?, number)?;
        }
        Ok(saved)
    }

    fn apply_record(&mut self, record: SaveRecord<R::Event>, line: usize) -> Result<(), FileError> {
        match record {
            SaveRecord::Move(millis, event) => {
                let outcome = self.history.push(Entry { millis, event });
                outcome.map_err(|error| FileError::from_line(line, error))?;
                self.millis = millis;
            }
            SaveRecord::Seek(cursor) if cursor > self.history.record().entries.len() => {
                return Err(FileError::from_line(
                    line,
                    format!("there is no move {cursor} to seek"),
                ));
            }
            SaveRecord::Seek(cursor) => {
                self.history.seek(cursor);
                self.millis = get_cursor_millis(&self.history);
            }
            SaveRecord::Assisted => self.assisted = true,
            SaveRecord::Clock(millis) => self.millis = millis,
            SaveRecord::Attachment(text) => self.attachments.push(text),
            SaveRecord::Result(result) => self.millis = result.millis,
        }
        Ok(())
    }
}

fn get_cursor_millis<R: Rules>(history: &History<R>) -> u64 {
    history.played().last().map_or(0, |entry| entry.millis)
}
