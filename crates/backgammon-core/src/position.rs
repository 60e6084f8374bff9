use core::fmt;

use crate::{BAR, Checkers, OFF, Stage, StepError, checkers::pack_checker};

/// Both sides' checkers, seen by the side on roll. It is 32 bytes, and cheap to copy and hash.
///
/// It parses from, and displays as, a GNU Backgammon position ID.
///
/// ```
/// use backgammon_core::{Dice, Position};
///
/// let play = Position::START.parse_play(Dice::new(3, 1)?, "8/5 6/5")?;
/// assert_eq!(play.after().to_string(), "sGfwATDgc/ABMA");
/// assert_eq!(play.after().opponent().pip_count(), 163);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "alloc::string::String", into = "alloc::string::String")
)]
pub struct Position {
    pub(crate) mover: Checkers,
    pub(crate) opponent: Checkers,
}

/// The reason that two sets of checkers are not a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PositionError {
    /// A point number is above 25.
    #[error("there is no point {0}")]
    NoSuchPoint(u8),
    /// A side has more than 15 checkers.
    #[error("a side has more than 15 checkers")]
    TooManyCheckers,
    /// Both sides are on this point, in the mover's numbering.
    #[error("both sides have checkers on point {0}")]
    SharedPoint(u8),
    /// Both sides have borne off everything.
    #[error("there are no checkers on the board")]
    Empty,
}

/// The size of a win.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Win {
    /// The loser has borne off a checker.
    Single = 1,
    /// The loser has borne off none.
    Gammon = 2,
    /// The loser has borne off none, and has one on the bar or in the winner's home board.
    Backgammon = 3,
}

impl Win {
    /// Every kind, smallest first.
    pub const ALL: [Win; 3] = [Win::Single, Win::Gammon, Win::Backgammon];

    /// The factor applied to the cube's value.
    pub const fn multiplier(self) -> u32 {
        self as u32
    }

    /// Classifies a win from the final checkers of `loser`.
    pub const fn from_loser(loser: Checkers) -> Win {
        match (loser.count_on(OFF), loser.rearmost_point()) {
            (1.., _) => Win::Single,
            (0, 19..) => Win::Backgammon,
            (0, _) => Win::Gammon,
        }
    }
}

impl fmt::Display for Win {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Win::Single => "single game",
            Win::Gammon => "gammon",
            Win::Backgammon => "backgammon",
        })
    }
}

impl Position {
    /// The standard start.
    pub const START: Position = Position { mover: Checkers::START, opponent: Checkers::START };

    /// Combines `mover` and `opponent` into a position.
    ///
    /// # Errors
    /// If they share a point, or neither has a checker left.
    pub fn new(mover: Checkers, opponent: Checkers) -> Result<Self, PositionError> {
        if let Some(point) =
            (1..BAR).find(|&point| mover.count_on(point) > 0 && opponent.count_on(BAR - point) > 0)
        {
            return Err(PositionError::SharedPoint(point));
        }
        if mover.stage() == Stage::Won && opponent.stage() == Stage::Won {
            return Err(PositionError::Empty);
        }
        Ok(Self { mover, opponent })
    }

    /// The checkers of the side on roll.
    pub const fn mover(self) -> Checkers {
        self.mover
    }

    /// The other side's checkers, in its own numbering.
    pub const fn opponent(self) -> Checkers {
        self.opponent
    }

    /// The same board with the other side on roll.
    #[must_use]
    pub const fn swapped(self) -> Self {
        Self { mover: self.opponent, opponent: self.mover }
    }

    /// Moves one of the mover's checkers forwards, ignoring the dice and the rules for entering
    /// and bearing off. Also returns whether it hit.
    pub(crate) fn move_checker(mut self, from: u8, to: u8) -> Result<(Self, bool), StepError> {
        if to >= from {
            return Err(StepError::Backwards);
        }
        if self.mover.count_on(from) == 0 {
            return Err(StepError::NoChecker);
        }
        let opposing_count = if to == OFF { 0 } else { self.opponent.count_on(BAR - to) };
        match opposing_count {
            0 => {}
            1 => self.opponent.0 += pack_checker(BAR) - pack_checker(BAR - to),
            _ => return Err(StepError::Blocked(to)),
        }
        self.mover.0 -= pack_checker(from) - pack_checker(to);
        Ok((self, opposing_count == 1))
    }

    /// Whether the sides have passed each other, so that no checker can be hit or blocked.
    pub const fn is_race(self) -> bool {
        self.mover.rearmost_point() + self.opponent.rearmost_point() <= BAR
    }

    /// Returns the size of the mover's loss if the opponent has borne off every checker.
    pub const fn get_loss(self) -> Option<Win> {
        match self.opponent.stage() {
            Stage::Won => Some(Win::from_loser(self.mover)),
            _ => None,
        }
    }
}
