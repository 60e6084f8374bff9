use alloc::{vec, vec::Vec};

use crate::{Entry, RECORD_VERSION, Record, Rules, Seat, Seed};

/// The number of events between two snapshots, which bounds the cost of a seek.
const SNAPSHOT_INTERVAL: usize = 64;

/// A game's state and record, with undo, redo and replay for any [`Rules`].
///
/// The [crate documentation](crate) has an example.
#[derive(Clone, Debug)]
pub struct History<R: Rules> {
    record: Record<R>,
    snapshots: Vec<R>,
    cursor: usize,
    state: R,
}

/// The error for an invalid [`Record`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReplayError<R: Rules> {
    /// The record has this format version, which is above [`RECORD_VERSION`].
    #[error("it has format version {0}, and this release reads up to {RECORD_VERSION}")]
    Newer(u32),
    /// The setup is invalid.
    #[error("its starting position is invalid: {0}")]
    Setup(R::SetupError),
    /// An event is invalid.
    #[error("move {} is impossible: {error}", index + 1)]
    Event {
        /// The event's index in [`Record::entries`].
        index: usize,
        /// The error from [`Rules::apply`].
        error: R::Illegal,
    },
}

impl<R: Rules> History<R> {
    /// Deals a new game.
    ///
    /// # Errors
    /// If a field of `options` is out of range.
    pub fn deal(options: &R::Options, seed: Seed) -> Result<Self, R::SetupError> {
        Self::start(R::deal(options, &mut seed.rng())?, seed)
    }

    /// Starts from a given position.
    ///
    /// # Errors
    /// If the setup is invalid.
    pub fn start(setup: R::Setup, seed: Seed) -> Result<Self, R::SetupError> {
        let state = R::start(&setup)?;
        Ok(Self {
            record: Record { version: RECORD_VERSION, seed, setup, entries: Vec::new() },
            snapshots: vec![state.clone()],
            cursor: 0,
            state,
        })
    }

    /// Validates `record`, and sets the cursor to its end.
    ///
    /// # Errors
    /// If `record` has a newer format version, an invalid setup or an invalid event.
    pub fn replay(record: Record<R>) -> Result<Self, ReplayError<R>> {
        if record.version > RECORD_VERSION {
            return Err(ReplayError::Newer(record.version));
        }
        let mut history = Self::start(record.setup, record.seed).map_err(ReplayError::Setup)?;
        for (index, entry) in record.entries.into_iter().enumerate() {
            history.push(entry).map_err(|error| ReplayError::Event { index, error })?;
        }
        Ok(history)
    }

    /// The position at the cursor.
    pub fn state(&self) -> &R {
        &self.state
    }

    /// The whole game, including events that have been undone and can be redone.
    pub fn record(&self) -> &Record<R> {
        &self.record
    }

    /// The number of events applied to reach the current state.
    pub fn cursor(&self) -> usize {
        self.cursor
    }

    /// The events that led to the current position.
    pub fn played(&self) -> &[Entry<R::Event>] {
        &self.record.entries[..self.cursor]
    }

    /// The events that can be redone.
    pub fn undone(&self) -> &[Entry<R::Event>] {
        &self.record.entries[self.cursor..]
    }

    /// The seed for the next action. It depends only on the game's seed and the cursor, so an
    /// action that is undone and repeated has the same outcome.
    pub fn next_seed(&self) -> Seed {
        self.record.seed.child(self.cursor as u64)
    }

    /// Resolves and applies an action at `millis` of playing time, discarding the undone events.
    ///
    /// # Errors
    /// If the action is illegal. The history is then unchanged.
    pub fn act(
        &mut self,
        seat: Seat,
        action: &R::Action,
        millis: u64,
    ) -> Result<&R::Event, R::Illegal> {
        let event = self.state.resolve(seat, action, &mut self.next_seed().rng())?;
        self.push(Entry { millis, event })
    }

    /// Applies an event that was resolved elsewhere, discarding the undone events.
    ///
    /// # Errors
    /// If the event is invalid in the current state. The history is then unchanged.
    pub fn push(&mut self, entry: Entry<R::Event>) -> Result<&R::Event, R::Illegal> {
        self.state.apply(&entry.event)?;
        self.record.entries.truncate(self.cursor);
        self.snapshots.truncate(self.cursor / SNAPSHOT_INTERVAL + 1);
        self.record.entries.push(entry);
        self.cursor += 1;
        if self.cursor.is_multiple_of(SNAPSHOT_INTERVAL) {
            self.snapshots.push(self.state.clone());
        }
        Ok(&self.record.entries[self.cursor - 1].event)
    }

    /// Moves to the position after `cursor` events, or to the end if there are fewer.
    /// It applies at most 64 events, however long the game.
    pub fn seek(&mut self, cursor: usize) {
        let target = cursor.min(self.record.entries.len());
        let snapshot_index = target / SNAPSHOT_INTERVAL;
        if !(snapshot_index * SNAPSHOT_INTERVAL..=target).contains(&self.cursor) {
            self.state.clone_from(&self.snapshots[snapshot_index]);
            self.cursor = snapshot_index * SNAPSHOT_INTERVAL;
        }
        for entry in &self.record.entries[self.cursor..target] {
            self.state.reapply(&entry.event);
        }
        self.cursor = target;
    }

    /// Undoes one event and returns it, or `None` at the start.
    pub fn undo(&mut self) -> Option<&R::Event> {
        self.seek(self.cursor.checked_sub(1)?);
        self.undone().first().map(|entry| &entry.event)
    }

    /// Redoes one event and returns it, or `None` at the end.
    pub fn redo(&mut self) -> Option<&R::Event> {
        self.undone().first()?;
        self.seek(self.cursor + 1);
        self.played().last().map(|entry| &entry.event)
    }
}
