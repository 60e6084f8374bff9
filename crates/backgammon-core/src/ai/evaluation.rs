//! The static evaluation of a position: its cubeless chances and the value of the cube.

use core::array;

use super::{Chances, bearoff::look_up_one_sided, cube_equity::compute_baseline_premiums};
use crate::{Dice, OFF, Position, Win};

/// The number of network outputs: the logits of [`Chances`], then corrections to the four baseline
/// cube premiums.
pub const VALUE_COUNT: usize = 9;

/// Where the cube is in a money game, as the side on roll sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CubeAccess {
    Owned,
    Unowned,
    Centred,
    CentredJacoby,
}

/// The values of a position for the side on roll.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "train", derive(serde::Serialize, serde::Deserialize))]
pub struct Evaluation {
    pub chances: Chances,
    /// For each [`CubeAccess`]: the money equity without an immediate double, minus the cubeless
    /// equity.
    pub cube_premiums: [f32; 4],
}

impl Evaluation {
    /// The evaluation for a side that has lost by `win`.
    pub fn from_loss(win: Win) -> Self {
        let jacoby_premium = (win.multiplier() - 1) as f32;
        Self { chances: Chances::from_loss(win), cube_premiums: [0.0, 0.0, 0.0, jacoby_premium] }
    }

    /// `equities` are the money equities without an immediate double, by [`CubeAccess`].
    pub fn from_equities(chances: Chances, equities: [f32; 4]) -> Self {
        Self { chances, cube_premiums: equities.map(|equity| equity - chances.equity()) }
    }

    /// Converts network outputs, and removes the results that are impossible in `position`. The
    /// one-sided bear-off table replaces the chances where it applies.
    pub fn from_outputs(position: Position, outputs: [f32; VALUE_COUNT]) -> Self {
        let mut chances = Chances::from(array::from_fn(|index| apply_sigmoid(outputs[index])));
        let (Position { mover, opponent }, is_race) = (position, position.is_race());
        chances.win_gammon *= f32::from(opponent.count_on(OFF) == 0);
        chances.lose_gammon *= f32::from(mover.count_on(OFF) == 0);
        chances.win_backgammon *= f32::from(!is_race || opponent.rearmost_point() >= 19);
        chances.lose_backgammon *= f32::from(!is_race || mover.rearmost_point() >= 19);
        let chances = look_up_one_sided(position).unwrap_or(chances.to_consistent());
        let baseline = compute_baseline_premiums(chances);
        let [owned, unowned, centred, jacoby] =
            array::from_fn(|index| baseline[index] + outputs[5 + index]);
        // A side need not use the cube, so sole access to it cannot lose equity.
        let cube_premiums = [owned.max(0.0), unowned.min(0.0), centred, jacoby];
        Self { chances, cube_premiums }
    }

    /// Returns the money equity without an immediate double, for each [`CubeAccess`].
    pub fn get_equities(&self) -> [f32; 4] {
        self.cube_premiums.map(|premium| self.chances.equity() + premium)
    }

    /// Returns the money equities of the side that has just moved, by its own [`CubeAccess`], if
    /// the side on roll doubles correctly.
    pub fn back_up_equities(&self) -> [f32; 4] {
        let [owned, unowned, centred, jacoby] = self.get_equities();
        let doubled = (2.0 * unowned).min(1.0);
        [-unowned, -owned.max(doubled), -centred.max(doubled), -jacoby.max(doubled)]
    }

    /// Returns the values of the side that is to choose among plays with these evaluations. Each
    /// cube state, and cubeless play, has its own best play.
    pub fn from_best_plays(plays: impl IntoIterator<Item = Self>) -> Self {
        let (mut chances, mut min_equity) = (Chances::default(), f32::MAX);
        let mut equities = [f32::MIN; 4];
        for play in plays {
            if play.chances.equity() < min_equity {
                (chances, min_equity) = (play.chances, play.chances.equity());
            }
            for (best, equity) in equities.iter_mut().zip(play.back_up_equities()) {
                *best = best.max(equity);
            }
        }
        Self::from_equities(chances.swapped(), equities)
    }

    /// Returns the mean of the evaluations for [`Dice::ALL`], weighted by probability.
    pub fn from_roll_mean(evaluations: impl IntoIterator<Item = Self>) -> Self {
        let add_roll =
            |sum: Self, (dice, evaluation)| sum.add_scaled(get_probability(dice), evaluation);
        let mean = Dice::ALL.into_iter().zip(evaluations).fold(Self::default(), add_roll);
        Self { chances: mean.chances.to_consistent(), ..mean }
    }

    /// Returns `self + factor * other`, field by field.
    pub fn add_scaled(self, factor: f32, other: Self) -> Self {
        Self {
            chances: self.chances.add_scaled(factor, other.chances),
            cube_premiums: array::from_fn(|index| {
                self.cube_premiums[index] + factor * other.cube_premiums[index]
            }),
        }
    }
}

pub fn apply_sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + libm::expf(-logit))
}

pub fn get_probability(dice: Dice) -> f32 {
    f32::from(dice.permutation_count()) / 36.0
}
