//! The same shots in rapier2d. It models no cloth and only spin about z, so it does less: each ball
//! starts at its rolling speed, and a constant deceleration is applied after each step.

use rapier2d::prelude::*;
use snooker_core::{BallState, Table, Vec2};

/// The fastest ball moves half its width in one step.
const STEP_SECONDS: f32 = 1.0 / 240.0;

fn to_vector(v: Vec2) -> Vector {
    Vector::new(v.x as f32, v.y as f32)
}

/// Runs the balls until they rest, and returns the number of steps.
pub fn simulate(table: &Table, balls: &[BallState]) -> u32 {
    let (spec, radius) = (table.spec(), table.ball_radius());
    let mut world = PhysicsWorld::new();
    world.gravity = Vector::ZERO;
    world.integration_parameters.dt = STEP_SECONDS;
    world.integration_parameters.length_unit = spec.ball_diameter as f32;

    let cushions =
        table.cushions().map(|c| ColliderBuilder::segment(to_vector(c.from), to_vector(c.to)));
    let jaws = table.pockets().iter().flat_map(|pocket| pocket.jaws);
    let jaws =
        jaws.map(|jaw| ColliderBuilder::ball(jaw.radius as f32).translation(to_vector(jaw.centre)));
    for wall in cushions.into_iter().chain(jaws) {
        world.insert_collider(wall.restitution(0.85).friction(0.14), None);
    }
    let insert_ball = |ball: &BallState| {
        let roll = Vec2::new(ball.omega[1], -ball.omega[0]) * radius;
        let vel = (ball.vel * 5.0 + roll * 2.0) * (1.0 / 7.0);
        let body =
            RigidBodyBuilder::dynamic().translation(to_vector(ball.pos)).linvel(to_vector(vel));
        world.insert(body, ColliderBuilder::ball(radius as f32).restitution(0.95).friction(0.05)).0
    };
    let mut handles: Vec<_> = balls.iter().map(insert_ball).collect();

    let speed_loss = spec.rolling_deceleration as f32 * STEP_SECONDS;
    let (mut step_count, mut is_moving) = (0, true);
    while is_moving {
        world.step();
        (step_count, is_moving) = (step_count + 1, false);
        handles.retain(|&handle| {
            let body = &mut world.bodies[handle];
            let (position, vel) = (body.translation(), body.linvel());
            if vel != Vector::ZERO {
                is_moving |= vel.length() > speed_loss;
                body.set_linvel(vel.clamp_length_max((vel.length() - speed_loss).max(0.0)), false);
            }
            let is_potted = table
                .pockets()
                .iter()
                .any(|p| position.distance(to_vector(p.centre)) < p.radius as f32);
            !(is_potted && world.remove_body(handle).is_some())
        });
    }
    step_count
}
