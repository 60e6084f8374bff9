use core::f64::consts::TAU;

use game_core::Level;
use rand::{Rng, RngExt};

use crate::{RangeError, Strike, Vec2, range::validate_ranges};

/// The parameters of a computer player: execution noise and search effort.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Skill {
    /// The standard deviation of its aim: 0 to 5 degrees.
    pub aim_error: f64,
    /// The standard deviation of its power, as a fraction: 0 to 0.5.
    pub power_error: f64,
    /// The standard deviation of each tip coordinate: 0 to 0.2 ball radii.
    pub tip_error: f64,
    /// The maximum tip offset: 0 to 0.5 ball radii.
    pub spin: f64,
    /// The search budget for each kind of shot, in simulated shots: 10 to 100,000. Testing the best
    /// of them under noise takes about twice as much again.
    pub trials: u32,
    /// Shots tried from each position that its best pots may leave: 0 to 1,000.
    pub lookahead: u32,
    /// The weight of the white's position after a pot: 0 to 1.
    pub position: f64,
    /// The weight of the position left to the opponent: 0 to 1.
    pub caution: f64,
    /// Whether it searches for plants, doubles and swerves.
    pub trick_shots: bool,
    /// Its preference for a pot over a safety shot of equal value: -1 (defensive) to 1 (attacking).
    #[serde(default)]
    pub aggression: f64,
}

/// A manner of play, independent of strength.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize,
)]
pub enum Style {
    /// Plays the stroke with the best value.
    #[default]
    Balanced,
    /// Takes on difficult pots, and gives less weight to what a miss leaves.
    Attacking,
    /// Declines difficult pots, and gives full weight to what it leaves.
    Safe,
}

/// The execution noise of one stroke, in standard deviations.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct StrokeNoise {
    pub aim: f64,
    pub power: f64,
    pub tip: Vec2,
}

impl StrokeNoise {
    /// Box and Muller's transform of four numbers in `[0, 1)`.
    pub fn from_uniform([a, b, c, d]: [f64; 4]) -> StrokeNoise {
        let normal = |radius_quantile: f64, angle_fraction: f64| {
            Vec2::from_angle(TAU * angle_fraction)
                * libm::sqrt(-2.0 * libm::log(1.0 - radius_quantile))
        };
        let cue = normal(a, b);
        StrokeNoise { aim: cue.x, power: cue.y, tip: normal(c, d) }
    }

    pub fn negated(self) -> StrokeNoise {
        StrokeNoise { aim: -self.aim, power: -self.power, tip: -self.tip }
    }
}

impl Skill {
    /// The parameters of `level`.
    pub const fn from_level(level: Level) -> Skill {
        let (aim_error, power_error, tip_error, spin, trials, position, caution) = match level {
            Level::Easy => (0.6, 0.15, 0.03, 0.1, 24, 0.1, 0.15),
            Level::Normal => (0.34, 0.1, 0.03, 0.3, 100, 0.7, 0.7),
            Level::Hard => (0.17, 0.055, 0.02, 0.45, 300, 1.0, 1.0),
            Level::Master => (0.11, 0.035, 0.012, 0.5, 1000, 1.0, 1.0),
        };
        Skill {
            aim_error,
            power_error,
            tip_error,
            spin,
            trials,
            lookahead: if matches!(level, Level::Master) { 40 } else { 0 },
            position,
            caution,
            trick_shots: matches!(level, Level::Hard | Level::Master),
            aggression: 0.0,
        }
    }

    /// Returns these parameters with `aggression` and `caution` set for `style`.
    #[must_use]
    pub fn with_style(self, style: Style) -> Skill {
        match style {
            Style::Balanced => self,
            Style::Attacking => Skill { aggression: 1.0, caution: 0.7 * self.caution, ..self },
            Style::Safe => Skill { aggression: -1.0, caution: 1.0, ..self },
        }
    }

    /// The master without any error.
    pub fn perfect() -> Skill {
        Skill {
            aim_error: 0.0,
            power_error: 0.0,
            tip_error: 0.0,
            ..Skill::from_level(Level::Master)
        }
    }

    pub(super) fn validate(&self) -> Result<(), RangeError> {
        validate_ranges(&[
            ("aim_error", self.aim_error, 0.0, 5.0),
            ("power_error", self.power_error, 0.0, 0.5),
            ("tip_error", self.tip_error, 0.0, 0.2),
            ("spin", self.spin, 0.0, Strike::MAX_TIP),
            ("trials", self.trials.into(), 10.0, 100_000.0),
            ("lookahead", self.lookahead.into(), 0.0, 1000.0),
            ("position", self.position, 0.0, 1.0),
            ("caution", self.caution, 0.0, 1.0),
            ("aggression", self.aggression, -1.0, 1.0),
        ])
    }

    pub(super) fn is_noiseless(&self) -> bool {
        self.aim_error == 0.0 && self.power_error == 0.0 && self.tip_error == 0.0
    }

    /// Returns `strike` with random execution noise.
    pub(super) fn add_random_noise(&self, strike: Strike, rng: &mut impl Rng) -> Strike {
        self.apply_noise(strike, StrokeNoise::from_uniform([(); 4].map(|()| rng.random())))
    }

    pub(super) fn apply_noise(&self, strike: Strike, noise: StrokeNoise) -> Strike {
        if self.is_noiseless() {
            return strike;
        }
        let aim = strike.aim + noise.aim * self.aim_error.to_radians();
        let power = strike.power * (1.0 + noise.power * self.power_error);
        Strike { aim, power, tip: strike.tip + noise.tip * self.tip_error }.clamped()
    }
}
