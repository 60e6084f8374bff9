use crate::{Checkers, MAX_CUBE};

/// The maximum points in a match and games in a session: the limit of a match ID's 15-bit field.
pub const MAX_LENGTH: u16 = 32_767;

/// The end condition of a match or session.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Length {
    /// A match, won by the first to reach this score.
    Points(u16),
    /// Money play for this many games.
    Games(u16),
    /// Money play until the players stop.
    Unlimited,
}

impl Length {
    /// The score that wins, or `None` in money play.
    pub const fn points(self) -> Option<u32> {
        match self {
            Length::Points(points) => Some(points as u32),
            Length::Games(_) | Length::Unlimited => None,
        }
    }

    /// IDs and files write money play as a match to 0 points.
    pub(crate) const fn from_points(points: u16) -> Self {
        if points == 0 { Length::Unlimited } else { Length::Points(points) }
    }
}

/// The starting position of each game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Variant {
    /// [`Checkers::START`].
    #[default]
    Standard,
    /// [`Checkers::NACKGAMMON`], with four back checkers.
    Nackgammon,
}

impl Variant {
    /// Each side's checkers at the start of a game.
    pub const fn initial_checkers(self) -> Checkers {
        match self {
            Variant::Standard => Checkers::START,
            Variant::Nackgammon => Checkers::NACKGAMMON,
        }
    }
}

/// The rules of a match or session. The default is a match to 5 points.
///
/// ```
/// use backgammon_core::{Length, Options};
///
/// let money = Options { length: Length::Unlimited, jacoby: true, ..Options::default() };
/// assert!(money.uses_jacoby());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
pub struct Options {
    /// The end condition of a match or session.
    pub length: Length,
    /// Whether the doubling cube is used.
    pub cube: bool,
    /// In a match: nobody may double in the game after a player first comes within a point of winning.
    pub crawford: bool,
    /// In money play with the cube: gammons and backgammons count only once it has been turned.
    pub jacoby: bool,
    /// In money play: a player who is doubled may redouble at once and keep the cube.
    pub beavers: bool,
    /// Whether players may roll their own dice and enter the result.
    pub real_dice: bool,
    /// With beavers: a player who is beavered may redouble once more. The opponent keeps the cube.
    pub raccoons: bool,
    /// The highest value of the cube, a power of two. `None` allows [`MAX_CUBE`].
    pub cube_limit: Option<u32>,
    /// The starting position of each game.
    pub variant: Variant,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            length: Length::Points(5),
            cube: true,
            crawford: true,
            jacoby: false,
            beavers: false,
            real_dice: false,
            raccoons: false,
            cube_limit: None,
            variant: Variant::Standard,
        }
    }
}

impl Options {
    /// Whether this is money play rather than a match.
    pub const fn is_money(&self) -> bool {
        self.length.points().is_none()
    }

    /// Whether the Jacoby rule is both enabled and applicable.
    pub const fn uses_jacoby(&self) -> bool {
        self.jacoby && self.cube && self.is_money()
    }

    /// Whether beavers are both enabled and applicable.
    pub const fn uses_beavers(&self) -> bool {
        self.beavers && self.cube && self.is_money()
    }

    /// Whether raccoons are both enabled and applicable.
    pub const fn uses_raccoons(&self) -> bool {
        self.raccoons && self.uses_beavers()
    }

    /// The highest value that the cube may reach.
    pub fn max_cube(&self) -> u32 {
        self.cube_limit.map_or(MAX_CUBE, |limit| limit.min(MAX_CUBE))
    }

    /// Turns off the rules that apply only to money play, if this is a match.
    pub(crate) fn without_inapplicable_rules(self) -> Self {
        Self {
            jacoby: self.uses_jacoby(),
            beavers: self.uses_beavers(),
            raccoons: self.uses_raccoons(),
            ..self
        }
    }

    /// Applies a cube limit from an ID or a file, where 1 stands for play without the cube.
    pub(crate) fn set_cube_limit(&mut self, limit: u32) {
        self.cube = limit > 1;
        self.cube_limit = self.cube.then(|| 1 << limit.min(MAX_CUBE).ilog2());
    }
}
