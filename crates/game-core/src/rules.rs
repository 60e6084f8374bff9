use core::{error::Error, fmt::Debug};

use rand::Rng;

use crate::Seat;

/// A game's rules, implemented by its full state, including hidden information.
///
/// Randomness and physics are used only in [`deal`](Self::deal) and [`resolve`](Self::resolve).
/// Their results are stored in the setup and the events, so a record replays without either.
pub trait Rules: Clone + Debug + PartialEq {
    /// The parameters of a new game, such as the board size. Not yet validated.
    type Options: Clone + Debug + PartialEq;
    /// A starting position, with randomness resolved. Not yet validated.
    type Setup: Clone + Debug + PartialEq;
    /// A player's request.
    type Action: Clone + Debug;
    /// The outcome of an action, with randomness and physics resolved.
    type Event: Clone + Debug + PartialEq;
    /// The information available to one seat.
    type View: Clone + Debug;
    /// The error for invalid options or an invalid setup. Its message is shown to players.
    type SetupError: Error;
    /// The error for a rejected action or event. Its message is shown to players.
    type Illegal: Error;

    /// Generates a setup from `options` with `rng`.
    ///
    /// # Errors
    /// If a field of `options` is out of range.
    fn deal(options: &Self::Options, rng: &mut impl Rng) -> Result<Self::Setup, Self::SetupError>;

    /// Validates `setup` and returns the initial state.
    ///
    /// # Errors
    /// If `setup` violates the rules or their limits.
    fn start(setup: &Self::Setup) -> Result<Self, Self::SetupError>;

    /// Validates `action` and computes its event, without changing the state.
    ///
    /// # Errors
    /// If `action` is illegal for `seat` in this state.
    fn resolve(
        &self,
        seat: Seat,
        action: &Self::Action,
        rng: &mut impl Rng,
    ) -> Result<Self::Event, Self::Illegal>;

    /// Validates `event` and applies it. An event from [`resolve`](Self::resolve) always applies.
    ///
    /// # Errors
    /// If `event` is invalid in this state, as in a corrupt file. The state is then unchanged.
    fn apply(&mut self, event: &Self::Event) -> Result<(), Self::Illegal>;

    /// Applies an `event` that [`apply`](Self::apply) has already accepted in an equal state.
    ///
    /// [`History`](crate::History) calls it to undo, redo and seek. Override it to skip expensive
    /// validation; the resulting state must equal that of `apply`.
    ///
    /// # Panics
    /// May panic if `apply` would reject `event`.
    fn reapply(&mut self, event: &Self::Event) {
        self.apply(event).expect("`event` was accepted in this state before");
    }

    /// The information available to `seat`.
    fn view(&self, seat: Seat) -> Self::View;

    /// The seat to act, or the outcome.
    fn status(&self) -> Status;
}

/// Whether a game is in progress.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Status {
    /// This seat is to act.
    Turn(Seat),
    /// The game has ended.
    Over(Outcome),
}

impl Status {
    /// The seat to act, unless the game is over.
    pub const fn turn(self) -> Option<Seat> {
        match self {
            Status::Turn(seat) => Some(seat),
            Status::Over(_) => None,
        }
    }

    /// How the game ended, if it has.
    pub const fn outcome(self) -> Option<Outcome> {
        match self {
            Status::Turn(_) => None,
            Status::Over(outcome) => Some(outcome),
        }
    }
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Outcome {
    /// This seat beat its opponent, or solved the puzzle.
    Won(Seat),
    /// Neither player won.
    Draw,
    /// The only player failed.
    Lost,
    /// A game that is played only for its score has ended.
    Finished,
}
