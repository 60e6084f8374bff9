//! Aim solving with compensation for throw and squirt.

use super::{
    impulse::apply_ball_impulse,
    motion::{Body, Motion, Phase},
};
use crate::{Table, TableSpec, Vec2};

/// Each iteration reduces the throw error by a factor of at least six.
const THROW_ITERATION_COUNT: usize = 3;

impl Table {
    /// Returns the aim at which the white, struck with `power` and `tip`, sends the ball at `ball`
    /// along the unit vector `direction`, and that ball's speed. Returns `None` if the cut is
    /// impossible or the white stops first. Other balls are ignored. The path must
    /// be straight: one of `tip.x` and `elevation` must be zero.
    pub(crate) fn solve_aim(
        &self,
        white: Vec2,
        ball: Vec2,
        direction: Vec2,
        power: f64,
        tip: Vec2,
        elevation: f64,
    ) -> Option<(f64, f64)> {
        let spec = self.spec();
        let offset_to_ghost = |normal: Vec2| ball - normal * spec.ball_diameter - white;
        let (mut normal, mut speed) = (direction, 0.0);
        for _ in 0..THROW_ITERATION_COUNT {
            let offset = offset_to_ghost(normal);
            let launch_state =
                self.compute_launch_state_along(white, offset.normalize(), power, tip, elevation);
            let (mut cue_ball, mut object) =
                (advance_by_distance(spec, launch_state, offset.length())?, Body::still(ball));
            apply_ball_impulse(spec, &mut cue_ball, &mut object, normal);
            speed = object.vel.length();
            if speed == 0.0 {
                return None;
            }
            normal = (normal + direction - object.vel * (1.0 / speed)).normalize();
        }
        Some((offset_to_ghost(normal).angle() - self.squirt(tip.x), speed))
    }

    /// Returns the aim at which the white's curved path passes through `target`, or `None` if the
    /// white is still sliding at that distance or stops before it.
    pub(crate) fn solve_swerve_aim(
        &self,
        white: Vec2,
        target: Vec2,
        power: f64,
        tip: Vec2,
        elevation: f64,
    ) -> Option<f64> {
        let spec = self.spec();
        let launch_state =
            self.compute_launch_state_along(Vec2::ZERO, Vec2::new(1.0, 0.0), power, tip, elevation);
        let Body { pos, vel, .. } = Motion::new(spec, launch_state, 0.0).end_state(spec);
        let remaining_squared = (target - white).length_squared() - pos.length_squared();
        let (direction, along) = (vel.normalize(), vel.normalize().dot(pos));
        let rolling_distance = libm::sqrt(along * along + remaining_squared) - along;
        let range = vel.length_squared() / (2.0 * spec.rolling_deceleration);
        let deflection = (pos + direction * rolling_distance).angle() + self.squirt(tip.x);
        (remaining_squared > 0.0 && rolling_distance < range)
            .then(|| (target - white).angle() - deflection)
    }
}

/// Returns the state of a straight-moving `body` after `distance` metres, or `None` if it stops
/// first.
fn advance_by_distance(spec: &TableSpec, mut body: Body, mut distance: f64) -> Option<Body> {
    let line = body.vel.normalize();
    loop {
        let motion = Motion::new(spec, body, 0.0);
        if motion.phase == Phase::Still {
            return None;
        }
        let (speed, acc) = (line.dot(body.vel), line.dot(motion.acc));
        let phase_distance = (speed + 0.5 * acc * motion.end) * motion.end;
        if distance < phase_distance {
            let final_speed = libm::sqrt((speed * speed + 2.0 * acc * distance).max(0.0));
            return Some(motion.state_at(spec, 2.0 * distance / (speed + final_speed)));
        }
        (body, distance) = (motion.end_state(spec), distance - phase_distance);
    }
}
