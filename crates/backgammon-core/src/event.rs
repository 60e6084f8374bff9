use alloc::{boxed::Box, vec::Vec};

use game_core::{BySeat, Seat};

use crate::{Dice, DiceError, Phase, Play, Resignation, Setup, SetupError, Step, StepError, Win};

/// A player's request.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Action {
    /// Roll the dice. At the opening this rolls one for each player, until they differ.
    Roll,
    /// Enter a roll of real dice. At the opening, the first seat's die comes first.
    Enter(u8, u8),
    /// Play the whole turn. With no legal move, there are no steps.
    Move(Vec<Step>),
    /// Offer to double the stake.
    Double,
    /// Accept a double, a beaver or a raccoon. [`Action::Roll`] also accepts a beaver.
    Take,
    /// Refuse a double, a beaver or a raccoon, and lose the game at the stake before it.
    Drop,
    /// Accept a double, double again at once, and own the cube.
    Beaver,
    /// Offer to lose the game. Either player may, at any time in it.
    Resign(Win),
    /// Accept the opponent's resignation.
    Accept,
    /// Refuse the opponent's resignation, and play on.
    Reject,
    /// Set up the next game.
    NextGame,
    /// End money play. Either player may, between games.
    Stop,
    /// Accept a beaver and double once more. The opponent keeps the cube.
    Raccoon,
}

impl From<Play> for Action {
    fn from(play: Play) -> Self {
        Action::Move(play.steps().collect())
    }
}

/// The outcome of an action. Unless it names a seat, it belongs to the seat that was to act.
///
/// No action resolves to the last three variants. They record what happened in imported matches.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Event {
    /// Each player rolled one die, and the higher plays both.
    Opened(BySeat<u8>),
    /// The dice were rolled.
    Rolled(Dice),
    /// A turn was played, or passed if there are no steps.
    Moved(Vec<Step>),
    /// A double was offered.
    Doubled,
    /// The double was accepted.
    Took,
    /// The double was refused.
    Dropped,
    /// The double was accepted and redoubled.
    Beavered,
    /// A player offered to resign.
    Resigned(Resignation),
    /// The resignation was accepted.
    Accepted,
    /// The resignation was refused.
    Rejected,
    /// The next game was set up.
    NextGame,
    /// Money play ended.
    Stopped,
    /// The beaver was accepted and redoubled.
    Raccooned,
    /// An illegal play was allowed to stand. Each [`Step::die`] is the distance moved.
    MovedIllegally(Vec<Step>),
    /// The game was forfeited or settled. After a game's end, this replaces its result.
    Awarded {
        /// The seat that scores.
        winner: Seat,
        /// The points that it scores.
        points: u32,
    },
    /// The position, cube, score or turn was replaced. The setup's options are ignored.
    Edited(Box<Setup>),
}

/// The reason that an action or an event is rejected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Illegal {
    /// The match or session has ended.
    #[error("the match is over")]
    MatchOver,
    /// This seat is to act.
    #[error("it is the other player's turn")]
    NotYourTurn(Seat),
    /// The game is in this phase, which requires a different action.
    #[error("{}", describe_required_action(.0))]
    OutOfPhase(Phase),
    /// An offer to resign awaits its answer.
    #[error("the resignation must be accepted or refused first")]
    ResignationPending,
    /// There is no offer to answer.
    #[error("nobody has offered to resign")]
    NoResignation,
    /// Dice were entered without [`Options::real_dice`](crate::Options::real_dice).
    #[error("this match is not played with real dice")]
    NoRealDice,
    /// A face is not 1 to 6.
    #[error(transparent)]
    Dice(#[from] DiceError),
    /// The opening roll is a double.
    #[error("equal dice at the opening are rolled again")]
    OpeningTie,
    /// A step is illegal.
    #[error(transparent)]
    Step(#[from] StepError),
    /// The step to this point has the wrong [`Step::hit`].
    #[error("the move to point {0} is wrong about whether it hits")]
    WrongHit(u8),
    /// [`Options::cube`](crate::Options::cube) is off.
    #[error("this match is played without the cube")]
    NoCube,
    /// A double was offered in the Crawford game.
    #[error("nobody may double in the Crawford game")]
    Crawford,
    /// The opponent owns the cube.
    #[error("the other player owns the cube")]
    CubeOwned,
    /// The cube would exceed this limit, [`Options::max_cube`](crate::Options::max_cube).
    #[error("the cube goes no higher than {0}")]
    CubeLimit(u32),
    /// The cube already gives the doubler all the points that the match needs.
    #[error("winning this game already wins you the match, so doubling gains nothing")]
    DeadCube,
    /// A beaver was not agreed, or this is a match.
    #[error("beavers are allowed only in money play, if agreed")]
    NoBeavers,
    /// Raccoons were not agreed, or the last action was not a beaver.
    #[error("a raccoon is allowed only directly after a beaver, if agreed")]
    NoRaccoons,
    /// A raccoon was answered with another redouble.
    #[error("a raccoon must be taken or dropped")]
    RaccoonPending,
    /// The setup of an [`Event::Edited`] is invalid.
    #[error(transparent)]
    Edit(#[from] SetupError),
    /// Only money play can be stopped.
    #[error("only a money session can be stopped before its end")]
    MatchUnfinished,
}

fn describe_required_action(phase: &Phase) -> &'static str {
    match phase {
        Phase::Opening => "the opening roll comes first",
        Phase::Roll(_) => "the dice have not been rolled yet",
        Phase::Doubled(_) => "the double must be taken or dropped first",
        Phase::Move(..) => "the dice have been rolled and must be played first",
        Phase::Ended(_) => "this game has ended",
    }
}
