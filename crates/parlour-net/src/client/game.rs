//! A client's replica of the round in its room.

use std::time::Duration;

use game_core::{BySeat, Clock, Entry, RECORD_VERSION, Record, Seed, Status, TimeControl};

use super::VerificationError;
use crate::{
    Key, Kind, NetworkRules,
    game_state::GameState,
    protocol::{End, ErrorCode, Move, ProtocolError, Round, Share, parse_json},
};

/// Everything that a client knows of a round.
pub struct Game<R: NetworkRules> {
    kind: &'static Kind<R>,
    round: u32,
    pub(super) version: u32,
    pub(super) commitment: Key,
    pub(super) contributions: BySeat<Key>,
    pub(super) deal_shares: Option<BySeat<Share>>,
    pub(super) takeback_count: u32,
    setup: Option<R::Setup>,
    state: GameState<R>,
    view: R::View,
    moves: Vec<Move<R::Action, R::Event>>,
    pub(super) clock: Option<Clock>,
    pub(super) end: Option<End>,
    /// A protocol violation that was observed during play.
    pub(super) violation: Option<VerificationError>,
}

impl<R: NetworkRules> Game<R> {
    pub(super) fn from_round(
        kind: &'static Kind<R>,
        options: &R::Options,
        time_control: Option<TimeControl>,
        round: Round,
    ) -> Result<Self, ProtocolError> {
        let (state, setup) = match (&kind.hidden_state, &round.setup) {
            (Some(hidden), _) => (
                GameState::ViewOnly(
                    hidden,
                    (hidden.create_view)(options).map_err(to_malformed_error)?,
                ),
                None,
            ),
            (None, Some(setup)) => {
                let setup = parse_json("the setup", setup.get())?;
                (GameState::Complete(R::start(&setup).map_err(to_malformed_error)?), Some(setup))
            }
            (None, None) => return Err(to_malformed_error("the round has no setup")),
        };
        let mut game = Self {
            kind,
            round: round.number,
            version: round.version,
            commitment: round.commitment,
            contributions: round.contributions,
            deal_shares: round.deal_shares,
            takeback_count: round.takeback_count,
            setup,
            view: state.to_view(),
            state,
            moves: Vec::new(),
            clock: time_control.map(Clock::new),
            end: round.end,
            violation: None,
        };
        round.moves.iter().try_for_each(|played| game.apply_move(played.parse()?))?;
        game.view = game.state.to_view();
        Ok(game)
    }

    /// Applies a new move. Returns how long the clock pauses for its animation.
    pub(super) fn push_move(&mut self, played: &Move) -> Result<Duration, ProtocolError> {
        let played = played.parse()?;
        let playback =
            self.clock.map(|_| (self.kind.compute_playback_duration)(&self.view, &played.event));
        self.apply_move(played)?;
        self.view = self.state.to_view();
        Ok(playback.unwrap_or_default())
    }

    fn apply_move(&mut self, played: Move<R::Action, R::Event>) -> Result<(), ProtocolError> {
        self.state.apply_event(&played.event).map_err(to_malformed_error)?;
        if let Some(clock) = &mut self.clock {
            clock.record_action(played.millis, self.state.get_status().turn());
        }
        self.moves.push(played);
        Ok(())
    }

    /// The number of the round in its room, from 1.
    pub fn round(&self) -> u32 {
        self.round
    }

    /// The starting position, unless it is hidden.
    pub fn setup(&self) -> Option<&R::Setup> {
        self.setup.as_ref()
    }

    /// What the players may know.
    pub fn view(&self) -> &R::View {
        &self.view
    }

    /// The seat to act, or the outcome, including that of a forfeit.
    pub fn status(&self) -> Status {
        self.end.map_or_else(|| self.state.get_status(), |end| Status::Over(end.outcome))
    }

    /// All moves so far.
    pub fn moves(&self) -> &[Move<R::Action, R::Event>] {
        &self.moves
    }

    /// How the round ended. It arrives in a separate update after the last move.
    pub fn end(&self) -> Option<&End> {
        self.end.as_ref()
    }

    /// Whether the round began under protocol version 1, whose server knew all rolls in advance.
    pub fn has_predetermined_chance(&self) -> bool {
        self.version == 1
    }

    /// The game so far, unless its setup is hidden.
    pub fn record(&self) -> Option<Record<R>> {
        Some(self.create_record(self.setup.clone()?))
    }

    pub(super) fn create_record(&self, setup: R::Setup) -> Record<R> {
        let to_entry = |played: &Move<_, R::Event>| Entry {
            millis: played.millis,
            event: played.event.clone(),
        };
        Record {
            version: RECORD_VERSION,
            seed: Seed::default(),
            setup,
            entries: self.moves.iter().map(to_entry).collect(),
        }
    }

    /// The number of moves that involved chance.
    pub(super) fn count_draws(&self) -> usize {
        self.moves.iter().filter(|played| played.shares.is_some()).count()
    }
}

pub(super) fn to_malformed_error(error: impl std::fmt::Display) -> ProtocolError {
    ErrorCode::Malformed.with_message(error)
}
