//! A ball's motion on the cloth between two events, in closed form.

use crate::{TableSpec, Vec2};

/// Speeds below this are rounding errors.
const NEGLIGIBLE_SPEED: f64 = 1e-9;

/// A ball's state at one instant. Spins are stored as surface speeds, so no formula needs the
/// radius.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Body {
    pub pos: Vec2,
    pub vel: Vec2,
    /// The velocity at which the current spin would be pure rolling.
    pub roll: Vec2,
    /// The surface speed at the equator, anticlockwise from above.
    pub side: f64,
}

impl Body {
    pub fn still(pos: Vec2) -> Body {
        Body { pos, ..Body::default() }
    }

    /// Applies `seconds` of cloth friction to the velocity and spin, leaving the position
    /// unchanged.
    pub fn apply_friction(&mut self, spec: &TableSpec, seconds: f64) {
        let mut motion = Motion::new(spec, *self, 0.0);
        while motion.end < seconds {
            motion = Motion::new(spec, motion.end_state(spec), motion.end);
        }
        *self = Body { pos: self.pos, ..motion.state_at(spec, seconds) };
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    Sliding,
    Rolling,
    /// Not translating. It may spin about the vertical axis.
    Still,
}

/// A point under constant acceleration, from time zero.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Parabola {
    pub pos: Vec2,
    pub vel: Vec2,
    pub acc: Vec2,
}

impl Parabola {
    pub fn pos_after(&self, seconds: f64) -> Vec2 {
        self.pos + (self.vel + self.acc * (0.5 * seconds)) * seconds
    }

    pub fn after(&self, seconds: f64) -> Parabola {
        Parabola { pos: self.pos_after(seconds), vel: self.vel + self.acc * seconds, acc: self.acc }
    }

    pub fn relative_to(&self, other: &Parabola) -> Parabola {
        Parabola { pos: self.pos - other.pos, vel: self.vel - other.vel, acc: self.acc - other.acc }
    }
}

/// One phase of a ball's motion, from time `start` until friction ends it at time `end`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Motion {
    pub body: Body,
    pub acc: Vec2,
    pub phase: Phase,
    pub start: f64,
    pub end: f64,
}

impl Motion {
    pub fn still(pos: Vec2) -> Motion {
        let body = Body::still(pos);
        Motion { body, acc: Vec2::ZERO, phase: Phase::Still, start: 0.0, end: f64::INFINITY }
    }

    pub fn new(spec: &TableSpec, body: Body, start: f64) -> Motion {
        const NEGLIGIBLE_SPEED_SQUARED: f64 = NEGLIGIBLE_SPEED * NEGLIGIBLE_SPEED;
        let slip = body.vel - body.roll;
        if slip.length_squared() > NEGLIGIBLE_SPEED_SQUARED {
            let (speed, friction) = (slip.length(), spec.sliding_friction * spec.gravity);
            let end = start + speed / (3.5 * friction);
            Motion { body, acc: slip * (-friction / speed), phase: Phase::Sliding, start, end }
        } else if body.vel.length_squared() > NEGLIGIBLE_SPEED_SQUARED {
            let (speed, friction) = (body.vel.length(), spec.rolling_deceleration);
            let end = start + speed / friction;
            Motion { body, acc: body.vel * (-friction / speed), phase: Phase::Rolling, start, end }
        } else {
            let body = Body { side: body.side, ..Body::still(body.pos) };
            Motion { body, start, ..Motion::still(body.pos) }
        }
    }

    pub fn path_from(&self, time: f64) -> Parabola {
        Parabola { pos: self.body.pos, vel: self.body.vel, acc: self.acc }.after(time - self.start)
    }

    pub fn state_at(&self, spec: &TableSpec, time: f64) -> Body {
        let seconds = time - self.start;
        let Parabola { pos, vel, .. } = self.path_from(time);
        let roll = match self.phase {
            Phase::Sliding => self.body.roll - self.acc * (2.5 * seconds),
            Phase::Rolling | Phase::Still => vel,
        };
        let side = (self.body.side.abs() - side_deceleration(spec) * seconds).max(0.0);
        Body { pos, vel, roll, side: side.copysign(self.body.side) }
    }

    /// The state at `end`, with the slip set to exactly zero so that rounding cannot restart this
    /// phase.
    pub fn end_state(&self, spec: &TableSpec) -> Body {
        let body = self.state_at(spec, self.end);
        let vel = if self.phase == Phase::Sliding { body.vel } else { Vec2::ZERO };
        Body { vel, roll: vel, ..body }
    }

    pub fn spin_end_time(&self, spec: &TableSpec) -> f64 {
        self.start + self.body.side.abs() / side_deceleration(spec)
    }
}

fn side_deceleration(spec: &TableSpec) -> f64 {
    spec.spin_deceleration * spec.ball_diameter / 2.0
}
