use core::f64::consts::FRAC_PI_2;

use super::motion::Body;
use crate::{Table, Vec2};

/// The coefficient of restitution between a leather tip and the white.
const TIP_RESTITUTION: f64 = 0.75;

/// The direction, speed and contact point of the cue.
///
/// ```
/// use snooker_core::{Strike, Table, Vec2};
///
/// // Right-hand side spins the white anticlockwise and deflects it to the left.
/// let strike = Strike { aim: 0.0, power: 0.2, tip: Vec2::new(0.4, 0.0) };
/// let white = Table::tournament().strike(Vec2::new(0.5, 1.0), &strike)?;
/// assert!(white.omega[2] > 0.0 && white.vel.y > 0.0);
/// # Ok::<(), snooker_core::StrikeError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Strike {
    /// The cue's direction, in radians anticlockwise from +x.
    pub aim: f64,
    /// The cue's speed as a fraction of its maximum, from [`Strike::MIN_POWER`] to 1. A roll up to
    /// a ball takes about 0.05, most pots 0.1 to 0.4.
    pub power: f64,
    /// Where the tip lands, in ball radii from the centre as the player sees it: `x` to the right
    /// (side), `y` upwards (follow, or screw when negative). At most [`Strike::MAX_TIP`] long.
    pub tip: Vec2,
}

impl Strike {
    /// The minimum of `power`.
    pub const MIN_POWER: f64 = 0.001;
    /// The maximum length of `tip`: the miscue limit.
    pub const MAX_TIP: f64 = 0.5;
    /// The maximum elevation of the cue, in radians: vertical.
    pub const MAX_ELEVATION: f64 = FRAC_PI_2;

    /// A strike through the centre of the white.
    pub const fn plain(aim: f64, power: f64) -> Strike {
        Strike { aim, power, tip: Vec2::ZERO }
    }

    /// Returns the strike with `power` and `tip` clamped to their ranges.
    #[must_use]
    pub fn clamped(self) -> Strike {
        Strike {
            aim: self.aim,
            power: self.power.clamp(Strike::MIN_POWER, 1.0),
            tip: self.tip * (Strike::MAX_TIP / self.tip.length()).min(1.0),
        }
    }

    /// Validates the fields.
    ///
    /// # Errors
    /// If a value is out of range or not a number.
    pub fn validate(&self) -> Result<(), StrikeError> {
        if !self.aim.is_finite() {
            Err(StrikeError::Aim)
        } else if !(Strike::MIN_POWER..=1.0).contains(&self.power) {
            Err(StrikeError::Power)
        } else if !self.tip.is_within(Strike::MAX_TIP + 1e-6, Vec2::ZERO) {
            Err(StrikeError::Tip)
        } else {
            Ok(())
        }
    }
}

pub(crate) fn validate_elevation(elevation: f64) -> Result<(), StrikeError> {
    if (0.0..=Strike::MAX_ELEVATION).contains(&elevation) {
        Ok(())
    } else {
        Err(StrikeError::Elevation)
    }
}

/// A field of a [`Strike`] is invalid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StrikeError {
    /// The aim is infinite or not a number.
    #[error("the aim must be a finite angle")]
    Aim,
    /// The power is out of range.
    #[error("the power must be from 0.001 to 1")]
    Power,
    /// The tip is too far from the centre.
    #[error("the tip must land within half a radius of the white's centre")]
    Tip,
    /// The elevation is out of range.
    #[error("the elevation must be from 0 to 90 degrees")]
    Elevation,
}

impl Table {
    /// The white's deflection from the cue's direction, in radians anticlockwise, for a tip offset
    /// of `side` radii to the right.
    pub fn squirt(&self, side: f64) -> f64 {
        let cosine_squared = 1.0 - side * side;
        let inertia = 1.0 + self.spec().end_mass_ratio + 2.5 * cosine_squared;
        libm::atan(2.5 * side * libm::sqrt(cosine_squared) / inertia)
    }

    /// The white's speed at full power. It falls with the length of `tip`, as more energy becomes
    /// spin.
    pub fn max_speed(&self, tip: Vec2) -> f64 {
        let inertia = 1.0 + self.spec().cue_mass_ratio;
        self.spec().top_speed * inertia / (inertia + 2.5 * tip.length_squared())
    }

    /// The cue's speed in m/s at a `power` of 1.
    pub fn max_cue_speed(&self) -> f64 {
        self.spec().top_speed * (1.0 + self.spec().cue_mass_ratio) / (1.0 + TIP_RESTITUTION)
    }

    pub(crate) fn compute_launch_state(&self, pos: Vec2, strike: &Strike, elevation: f64) -> Body {
        let direction = Vec2::from_angle(strike.aim + self.squirt(strike.tip.x));
        self.compute_launch_state_along(pos, direction, strike.power, strike.tip, elevation)
    }

    /// The impulse acts along the cue. The slate absorbs its vertical part, so the ball does not
    /// jump. With elevation, side also spins the ball about `direction`, which curves its path.
    pub(super) fn compute_launch_state_along(
        &self,
        pos: Vec2,
        direction: Vec2,
        power: f64,
        tip: Vec2,
        elevation: f64,
    ) -> Body {
        let speed = power * self.max_speed(tip);
        let vel = direction * speed;
        let level = Body { pos, vel, roll: vel * (2.5 * tip.y), side: 2.5 * tip.x * speed };
        if elevation == 0.0 {
            return level;
        }
        let (sin, cos) = libm::sincos(elevation);
        let roll = level.roll - direction.perp() * (level.side * sin);
        Body { pos, vel: vel * cos, roll, side: level.side * cos }
    }
}
