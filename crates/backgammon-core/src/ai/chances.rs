use core::array;

use crate::Win;

/// The probability of each result of a game for one side, if it is played out without the cube.
/// Wins include gammons, and gammons include backgammons.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Chances {
    /// Any win.
    pub win: f32,
    /// A win by a gammon or a backgammon.
    pub win_gammon: f32,
    /// A win by a backgammon.
    pub win_backgammon: f32,
    /// A loss by a gammon or a backgammon.
    pub lose_gammon: f32,
    /// A loss by a backgammon.
    pub lose_backgammon: f32,
}

impl Chances {
    /// The cubeless money equity: the mean number of points that this side wins.
    pub fn equity(self) -> f32 {
        let (wins, losses) =
            (self.win_gammon + self.win_backgammon, self.lose_gammon + self.lose_backgammon);
        2.0 * self.win - 1.0 + wins - losses
    }

    /// The other side's chances.
    #[must_use]
    pub fn swapped(self) -> Self {
        Self {
            win: 1.0 - self.win,
            win_gammon: self.lose_gammon,
            win_backgammon: self.lose_backgammon,
            lose_gammon: self.win_gammon,
            lose_backgammon: self.win_backgammon,
        }
    }

    /// The chances of a side that has lost by `win`.
    pub(crate) fn from_loss(win: Win) -> Self {
        let is_at_least = |kind| f32::from(win >= kind);
        [0.0, 0.0, 0.0, is_at_least(Win::Gammon), is_at_least(Win::Backgammon)].into()
    }

    /// Returns `self + factor * other`, field by field.
    pub(crate) fn add_scaled(self, factor: f32, other: Self) -> Self {
        let (own, other) = (<[f32; 5]>::from(self), <[f32; 5]>::from(other));
        array::from_fn(|index| own[index] + factor * other[index]).into()
    }

    /// Clamps each probability between 0 and the probability of the result that includes it.
    pub(crate) fn to_consistent(self) -> Self {
        let clamp = |chance: f32, limit: f32| chance.min(limit).max(0.0);
        let win = clamp(self.win, 1.0);
        let win_gammon = clamp(self.win_gammon, win);
        let lose_gammon = clamp(self.lose_gammon, 1.0 - win);
        Self {
            win,
            win_gammon,
            win_backgammon: clamp(self.win_backgammon, win_gammon),
            lose_gammon,
            lose_backgammon: clamp(self.lose_backgammon, lose_gammon),
        }
    }
}

impl From<[f32; 5]> for Chances {
    /// Takes the fields in order.
    fn from([win, win_gammon, win_backgammon, lose_gammon, lose_backgammon]: [f32; 5]) -> Self {
        Self { win, win_gammon, win_backgammon, lose_gammon, lose_backgammon }
    }
}

impl From<Chances> for [f32; 5] {
    fn from(chances: Chances) -> Self {
        [
            chances.win,
            chances.win_gammon,
            chances.win_backgammon,
            chances.lose_gammon,
            chances.lose_backgammon,
        ]
    }
}
