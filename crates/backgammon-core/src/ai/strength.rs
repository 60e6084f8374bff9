//! The levels of play, and the errors of the lower ones.

use core::{fmt, str::FromStr};

use game_core::Level;
use rand::{Rng, RngExt};

use super::{Candidate, Chances, Search};
use crate::BAR;

/// How strongly the engine plays: the four [`Level`]s of every game, and one above them.
///
/// ```
/// use backgammon_core::ai::{Level, Strength};
///
/// assert!("Grandmaster".parse::<Strength>()? > Strength::from(Level::Master));
/// # Ok::<(), backgammon_core::ai::ParseStrengthError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Strength {
    /// [`Level::Easy`].
    Easy,
    /// [`Level::Normal`].
    #[default]
    Normal,
    /// [`Level::Hard`].
    Hard,
    /// [`Level::Master`]: a 2-ply search.
    Master,
    /// A 3-ply search, which takes less than a second a move.
    Grandmaster,
}

impl Strength {
    /// Every strength, weakest first.
    pub const ALL: [Self; 5] =
        [Self::Easy, Self::Normal, Self::Hard, Self::Master, Self::Grandmaster];

    /// The name in lower case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Easy => Level::Easy.name(),
            Self::Normal => Level::Normal.name(),
            Self::Hard => Level::Hard.name(),
            Self::Master => Level::Master.name(),
            Self::Grandmaster => "grandmaster",
        }
    }

    /// The search that this strength uses. Those below master also add errors to its results.
    pub const fn search(self) -> Search {
        match self {
            Self::Easy | Self::Normal | Self::Hard => Search::NETWORK,
            Self::Master => Search::MASTER,
            Self::Grandmaster => Search::GRANDMASTER,
        }
    }

    pub(super) fn error_model(self) -> Option<ErrorModel> {
        match self {
            Self::Easy => Some(ErrorModel { noise_deviation: 0.22, safety_bias: 0.12 }),
            Self::Normal => Some(ErrorModel { noise_deviation: 0.065, safety_bias: 0.03 }),
            Self::Hard => Some(ErrorModel { noise_deviation: 0.025, safety_bias: 0.0 }),
            Self::Master | Self::Grandmaster => None,
        }
    }
}

impl From<Level> for Strength {
    fn from(level: Level) -> Self {
        match level {
            Level::Easy => Self::Easy,
            Level::Normal => Self::Normal,
            Level::Hard => Self::Hard,
            Level::Master => Self::Master,
        }
    }
}

impl fmt::Display for Strength {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// The text names no [`Strength`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the level must be easy, normal, hard, master or grandmaster")]
pub struct ParseStrengthError;

impl FromStr for Strength {
    type Err = ParseStrengthError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let has_name = |strength: &Self| strength.name().eq_ignore_ascii_case(text);
        Self::ALL.into_iter().find(has_name).ok_or(ParseStrengthError)
    }
}

/// The errors that a level adds to its evaluations, in equity. Noise makes it choose among
/// plausible plays, and the bias imitates beginners.
pub(super) struct ErrorModel {
    /// The standard deviation of the noise in each play's equity.
    noise_deviation: f32,
    /// The penalty for each own blot, and the bonus for each opposing checker on the bar.
    safety_bias: f32,
}

impl ErrorModel {
    fn sample_noise(&self, rng: &mut impl Rng) -> f32 {
        self.noise_deviation * (0..3).map(|_| 2.0 * rng.random::<f32>() - 1.0).sum::<f32>()
    }

    pub fn compute_biased_score(&self, candidate: &Candidate, rng: &mut impl Rng) -> f32 {
        let (after, uncertainty) = (candidate.play.after(), compute_uncertainty(candidate.chances));
        // Beginners make few errors in races, and small ones in games that are nearly decided.
        if after.is_race() {
            return candidate.equity + 0.05 * self.sample_noise(rng) * uncertainty;
        }
        let blot_count =
            (after.opponent.occupied_mask() & !after.opponent.made_mask()).count_ones();
        let bias = self.safety_bias * (f32::from(after.mover.count_on(BAR)) - blot_count as f32);
        candidate.equity + (bias + self.sample_noise(rng)) * uncertainty.max(0.3)
    }

    /// Adds noise to the winning chance for a cube decision. The noise is sampled at every turn,
    /// so at full size it would cause many early doubles.
    pub fn perturb_chances(&self, chances: Chances, rng: &mut impl Rng) -> Chances {
        let win = chances.win + 0.3 * self.sample_noise(rng) * compute_uncertainty(chances);
        Chances { win, ..chances }.to_consistent()
    }
}

/// Returns a value from 0 for a decided game to 1 for an even one.
fn compute_uncertainty(chances: Chances) -> f32 {
    2.0 * libm::sqrtf(chances.win * (1.0 - chances.win))
}
