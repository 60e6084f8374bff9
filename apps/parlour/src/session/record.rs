//! Read access to a session's past that cannot reveal hidden state.

use bevy::prelude::*;
use game_core::{Entry, History, Rules, Seat};

use super::{
    game::{Event, Game, Setup, View},
    state::Session,
};

/// Marks a game whose setup and events every player may know.
pub trait OpenInformation: Game {}

/// A game's setup and events, without the seed, which would predict future chance.
pub struct PublicRecord<'a, G: Game>(&'a History<G::Rules>);

impl<'a, G: Game> PublicRecord<'a, G> {
    pub fn setup(&self) -> &'a Setup<G> {
        &self.0.record().setup
    }

    /// All events, including those after the cursor.
    pub fn entries(&self) -> &'a [Entry<Event<G>>] {
        &self.0.record().entries
    }

    /// The events before the cursor.
    pub fn played(&self) -> &'a [Entry<Event<G>>] {
        self.0.played()
    }

    /// The events after the cursor.
    pub fn undone(&self) -> &'a [Entry<Event<G>>] {
        self.0.undone()
    }

    /// Computes the view of `seat` after `cursor` events, in time linear in the record's length.
    pub fn compute_view(&self, cursor: usize, seat: Seat) -> View<G> {
        let mut history = self.0.clone();
        history.seek(cursor);
        history.state().view(seat)
    }
}

impl<G: OpenInformation> Session<G> {
    pub fn record(&self) -> PublicRecord<'_, G> {
        PublicRecord(&self.history)
    }
}

impl<G: Game> Session<G> {
    /// The record of a replay or an ended game, in which no state needs to stay hidden.
    pub fn finished_record(&self) -> Option<PublicRecord<'_, G>> {
        let is_finished = self.is_replay() || self.status.outcome().is_some();
        (is_finished && !self.has_placeholder_history).then_some(PublicRecord(&self.history))
    }

    /// Like [`finished_record`](Self::finished_record), for analysis that needs the states too.
    pub fn finished_history(&self) -> Option<&History<G::Rules>> {
        self.finished_record().map(|record| record.0)
    }

    /// The number of events before the displayed position.
    pub fn cursor(&self) -> usize {
        self.history.cursor()
    }

    /// The number of recorded events, including those that can be redone.
    pub fn event_count(&self) -> usize {
        self.history.record().entries.len()
    }
}

/// Returns the open session's history, hidden state included, for tests and benchmarks. It takes
/// the whole world so that no ordinary system can call it.
pub fn get_history<G: Game>(world: &World) -> &History<G::Rules> {
    &world.resource::<Session<G>>().history
}
