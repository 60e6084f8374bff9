//! Collision response: impulses on velocity and spin.

use super::{contact::fast_min, motion::Body};
use crate::{TableSpec, Vec2};

/// The number of integration steps in the compression phase. Restitution takes about as many.
const CUSHION_STEP_COUNT: f64 = 2.0;

/// Returns the friction impulse against `slip`, of magnitude at most `max_impulse`. A unit impulse
/// changes the slip by `mobility`. The result never reverses the slip, so it never adds energy.
fn compute_friction_impulse(slip: Vec2, speed: f64, max_impulse: f64, mobility: f64) -> Vec2 {
    slip * -fast_min(max_impulse / speed, 1.0 / mobility)
}

/// Resolves a collision with `normal` pointing from `first` to `second`. Friction causes throw.
pub(crate) fn apply_ball_impulse(
    spec: &TableSpec,
    first: &mut Body,
    second: &mut Body,
    normal: Vec2,
) {
    let (relative, tangent) = (first.vel - second.vel, normal.perp());
    let normal_impulse = 0.5 * (1.0 + spec.ball_restitution) * relative.dot(normal);
    if normal_impulse <= 0.0 {
        return;
    }
    // Along the tangent, and upwards.
    let slip = Vec2::new(
        relative.dot(tangent) + first.side + second.side,
        -(first.roll + second.roll).dot(normal),
    );
    let (speed, (base_friction, extra_friction, decay)) = (slip.length(), spec.ball_friction);
    let friction_impulse = compute_friction_impulse(
        slip,
        speed,
        normal_impulse * (base_friction + extra_friction * libm::exp(-decay * speed)),
        7.0,
    );

    let impulse = tangent * friction_impulse.x - normal * normal_impulse;
    first.vel += impulse;
    second.vel -= impulse;
    for ball in [first, second] {
        ball.side += 2.5 * friction_impulse.x;
        ball.roll -= normal * (2.5 * friction_impulse.y);
    }
}

/// Resolves a collision of `ball` with a cushion whose outward normal is `normal`.
///
/// This is the model of Mathavan, Jackson and Parkin (2010): the nose acts above the ball's centre,
/// so there is friction at both the cushion and the cloth, and the cushion returns a fixed fraction
/// of the compression work. The normal impulse is integrated exactly and only friction numerically,
/// so a few steps replace thousands.
pub(crate) fn apply_cushion_impulse(spec: &TableSpec, ball: &mut Body, normal: Vec2) {
    // In this frame x is into the cushion and y along it.
    let to_local = |v: Vec2| Vec2::new(normal.dot(v), normal.cross(v));
    let (mut vel, mut roll, mut side) = (to_local(ball.vel), to_local(ball.roll), ball.side);
    if vel.x <= 0.0 {
        return;
    }
    let sin = spec.nose_height - 1.0;
    let cos = libm::sqrt(1.0 - sin * sin);
    let excess = (vel.x - spec.cushion_yield_speed).max(0.0);
    let restitution = spec.cushion_restitution / (1.0 + spec.cushion_softening * excess);
    // The contribution of a normal speed to the squared exit speed.
    let exit_speed_squared_term =
        |speed: f64| speed * speed * if speed > 0.0 { restitution * restitution } else { 1.0 };

    let full_step = vel.x / CUSHION_STEP_COUNT;
    let mut exit_squared = exit_speed_squared_term(vel.x);
    let mut exit_speed = restitution * vel.x;
    loop {
        let is_last = vel.x + exit_speed <= full_step;
        let step = fast_min(vel.x + exit_speed, full_step);
        let normal_impulse = step / cos;
        vel.x -= 0.5 * step;
        exit_squared -= exit_speed_squared_term(vel.x);

        // Up the ball's face, and along the cushion.
        let slip = Vec2::new(-sin * vel.x - roll.x, vel.y + sin * roll.y + cos * side);
        let nose_impulse = compute_friction_impulse(
            slip,
            slip.length(),
            spec.cushion_friction * normal_impulse,
            3.5,
        );
        vel += Vec2::new(-sin * nose_impulse.x, nose_impulse.y);
        roll += Vec2::new(-nose_impulse.x, sin * nose_impulse.y) * 2.5;
        side += 2.5 * cos * nose_impulse.y;

        let (slip, weight) = (vel - roll, (sin * normal_impulse - cos * nose_impulse.x).max(0.0));
        let cloth_impulse =
            compute_friction_impulse(slip, slip.length(), spec.sliding_friction * weight, 3.5);
        vel += cloth_impulse;
        roll -= cloth_impulse * 2.5;

        exit_squared += exit_speed_squared_term(vel.x);
        exit_speed = libm::sqrt(exit_squared.max(0.0));
        vel.x -= 0.5 * step;
        if is_last || vel.x <= -exit_speed {
            break;
        }
    }
    ball.vel = normal.perp() * vel.y - normal * exit_speed;
    ball.roll = normal.perp() * roll.y + normal * roll.x;
    ball.side = side;
}
