use core::fmt;

use crate::{BAR, Checkers, OFF, Position};

/// The type of game that a position belongs to, for grouping a player's errors.
///
/// The rules are tested for either side, in this order: race, backgame, blitz, prime, opening,
/// holding game. An anchor is a point held in the opponent's home board or on its bar point.
///
/// ```
/// use backgammon_core::{Position, PositionClass};
///
/// assert_eq!(Position::START.classify(), PositionClass::Opening);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum PositionClass {
    /// Both sides have at least 145 pips and at most three home points.
    Opening,
    /// Any other position with contact.
    MiddleGame,
    /// A side holds three home points and has an opponent without an anchor on the bar, or has two
    /// opposing checkers on the bar; and it has at least eight checkers in front of point 12.
    Blitz,
    /// A side holds at least five consecutive points in front of an opposing checker, or both
    /// sides hold four.
    Prime,
    /// A side holds an anchor, and the opponent has no checker in that side's home board.
    HoldingGame,
    /// A side holds two points in the opponent's home board and trails by at least 50 pips.
    Backgame,
    /// There is no contact.
    Race,
}

impl PositionClass {
    /// Every class, in the order of a typical game.
    pub const ALL: [Self; 7] = [
        Self::Opening,
        Self::MiddleGame,
        Self::Blitz,
        Self::Prime,
        Self::HoldingGame,
        Self::Backgame,
        Self::Race,
    ];
}

impl fmt::Display for PositionClass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Race => "race",
            Self::Backgame => "backgame",
            Self::Blitz => "blitz",
            Self::Prime => "prime",
            Self::Opening => "opening",
            Self::HoldingGame => "holding game",
            Self::MiddleGame => "middle game",
        })
    }
}

impl Position {
    /// Returns the position's class, which is the same whichever side is on roll.
    pub fn classify(self) -> PositionClass {
        let sides = [(self.mover, self.opponent), (self.opponent, self.mover)];
        let is_true_of_either = |rule: fn(Checkers, Checkers) -> bool| {
            sides.iter().any(|&(own, other)| rule(own, other))
        };
        let prime_lengths = sides.map(|(own, other)| measure_prime(own, other));
        let is_undeveloped =
            |side: Checkers| side.pip_count() >= 145 && count_points(side, 1, 6) <= 3;
        if self.is_race() {
            PositionClass::Race
        } else if is_true_of_either(is_backgame) {
            PositionClass::Backgame
        } else if is_true_of_either(is_blitz) {
            PositionClass::Blitz
        } else if prime_lengths.iter().any(|&length| length >= 5) || prime_lengths == [4, 4] {
            PositionClass::Prime
        } else if is_undeveloped(self.mover) && is_undeveloped(self.opponent) {
            PositionClass::Opening
        } else if is_true_of_either(|own, other| {
            count_points(own, 18, 24) > 0 && other.rearmost_point() < 19
        }) {
            PositionClass::HoldingGame
        } else {
            PositionClass::MiddleGame
        }
    }
}

/// Counts the points from `lowest` to `highest` on which `side` has two or more checkers.
fn count_points(side: Checkers, lowest: u8, highest: u8) -> usize {
    (lowest..=highest).filter(|&point| side.count_on(point) >= 2).count()
}

fn is_backgame(own: Checkers, other: Checkers) -> bool {
    count_points(own, 19, 24) >= 2 && own.pip_count() >= other.pip_count() + 50
}

fn is_blitz(own: Checkers, other: Checkers) -> bool {
    let zone_count: u8 = (1..12).map(|point| own.count_on(point)).sum();
    let has_target =
        other.count_on(BAR) >= 2 || (other.count_on(BAR) == 1 && count_points(own, 1, 6) >= 3);
    has_target && zone_count >= 8 && own.count_on(OFF) == 0 && count_points(other, 18, 24) == 0
}

/// Returns the length of the longest run of points that `own` holds ahead of the opponent's
/// rearmost checker.
fn measure_prime(own: Checkers, other: Checkers) -> u32 {
    let mut run_starts = own.made_mask() & !(1 << BAR) & !0 << (BAR - other.rearmost_point());
    let mut length = 0;
    while run_starts != 0 {
        run_starts &= run_starts >> 1;
        length += 1;
    }
    length
}
