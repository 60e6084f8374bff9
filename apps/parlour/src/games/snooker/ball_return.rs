//! The ball return beside the table, in which potted balls are Rapier bodies.
//!
//! Lengths are in ball diameters. The x axis runs from the end stop along the rails.

use std::f32::consts::FRAC_PI_2;

use bevy::{math::Affine2, prelude::*};
use bevy_rapier2d::prelude::{
    Collider, ColliderMassProperties, Damping, ExternalForce, Friction, Restitution, RigidBody,
    Sleeping, Velocity,
};
use parlour_ui::{
    Ui,
    paint::Painter,
    scene::{BoardClip, ShapeMesh},
    theme::{self, mix_colors},
};
use snooker_core::{Ball, BallSet};

use super::{
    AnimateSystems, OPEN_STATE, SCHEDULE, Snooker, animation::TableAnimation, art,
    input::InputState, layout::BoardLayout, sounds,
};
use crate::{
    audio::PlaybackOptions,
    physics::{FollowsBody, PhysicsSimulation},
    session::{GameContext, GameSystems, StateReset},
};

/// Room for a full set, and for the entry.
const LENGTH: f32 = 23.0;
/// The force on a ball, in the frame of the sloping rails.
const GRAVITY: Vec2 = vec2(-9.0, -60.0);
const ENTRY_SPEED: f32 = 11.0;
/// The smallest change of speed between two frames that makes a sound.
const MIN_AUDIBLE_IMPULSE: f32 = 2.0;
const BALL_Z: f32 = 40.0;

/// The rigid body of a potted ball. Its x is its distance from the end stop.
#[derive(Component)]
pub struct ReturnedBall {
    pub ball: Ball,
    previous_speed: f32,
}

/// The parent of the meshes that display the bodies.
#[derive(Component)]
#[require(Transform, Visibility, BoardClip(Rect::default()))]
pub(super) struct BallReturnFrame;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(OPEN_STATE), spawn_static_colliders)
        .add_systems(OnExit(OPEN_STATE), |mut physics: ResMut<PhysicsSimulation>| {
            physics.time_scale = 1.0
        })
        .add_systems(
            SCHEDULE,
            (
                (update_bodies, play_collisions).in_set(AnimateSystems::Pose),
                update_meshes.in_set(GameSystems::Present),
            ),
        );
}

fn spawn_static_colliders(mut commands: Commands) {
    for (name, center, half_size) in [
        ("Rails", vec2(30.0, -1.5), vec2(40.0, 1.0)),
        ("End stop", vec2(-1.0, 2.0), vec2(1.0, 3.0)),
    ] {
        commands.spawn((
            Name::new(name),
            Transform::from_translation(center.extend(0.0)),
            Collider::cuboid(half_size.x, half_size.y),
            Friction::new(0.9),
            DespawnOnExit(OPEN_STATE),
        ));
    }
}

/// Returns the transform from the rails' frame to the surface. The end stop is at the bottom of a
/// tall `area`, and at the left of a wide one.
fn get_rails_to_surface(area: Rect) -> Affine2 {
    let scale = (area.size().max_element() / (LENGTH + 0.8)).min(area.size().min_element() - 9.0);
    let (angle, origin) = if area.height() > area.width() {
        (-FRAC_PI_2, vec2(area.center().x, area.max.y - 0.5 * scale))
    } else {
        (0.0, vec2(area.min.x + 0.5 * scale, area.center().y))
    };
    Affine2::from_scale_angle_translation(Vec2::splat(scale), angle, origin)
}

/// Finds the ball at the surface position `position`.
pub(super) fn find_ball_at(
    bodies: &Query<(&ReturnedBall, &Transform)>,
    area: Rect,
    position: Vec2,
) -> Option<Ball> {
    let distance = get_rails_to_surface(area).inverse().transform_point2(position).x;
    let mut bodies = bodies.iter().filter(|_| area.contains(position));
    bodies
        .find(|(_, transform)| (transform.translation.x - distance).abs() <= 0.5)
        .map(|(body, _)| body.ball)
}

/// Spawns a body for each ball that has left the table, and despawns those that have returned.
fn update_bodies(
    mut commands: Commands,
    context: GameContext<Snooker>,
    mut resets: MessageReader<StateReset<Snooker>>,
    mut physics: ResMut<PhysicsSimulation>,
    bodies: Query<(Entity, &ReturnedBall, &Transform)>,
    frame: Single<Entity, With<BallReturnFrame>>,
    animation: Res<TableAnimation>,
    input: Res<InputState>,
) {
    physics.time_scale = if context.is_paused() { 0.0 } else { context.animation_speed() };
    let held: BallSet = input.held_ball.iter().map(|held| held.ball).collect();
    let expected =
        context.view().options.balls() - animation.get_balls_in_play(context.view()) - held;
    let present: BallSet = bodies.iter().map(|(_, body, _)| body.ball).collect();
    let is_stacked = resets.read().count() > 0 || context.is_motion_reduced();
    if present == expected {
        return;
    }
    let mut existing: Vec<_> = bodies
        .iter()
        .map(|(entity, body, transform)| (entity, body.ball, transform.translation.x))
        .collect();
    existing.sort_by(|a, b| a.2.total_cmp(&b.2));
    let (mut new_balls, mut last_distance) = (Vec::new(), -0.5);
    for (entity, ball, distance) in existing {
        if is_stacked || !expected.contains(ball) {
            commands.entity(entity).despawn();
            new_balls.extend(expected.contains(ball).then_some(ball));
        } else {
            last_distance = distance;
        }
    }
    // In a frame the reds are potted first.
    let added = expected - present;
    new_balls.extend((added & BallSet::REDS).iter().chain(added - BallSet::REDS));
    for ball in new_balls {
        last_distance =
            if is_stacked { last_distance + 1.0 } else { LENGTH.max(last_distance + 1.5) };
        let body = commands
            .spawn(create_body(ball, last_distance, if is_stacked { 0.0 } else { ENTRY_SPEED }))
            .id();
        let transform = Transform::from_xyz(last_distance, 0.0, BALL_Z);
        commands.spawn((
            FollowsBody(body),
            ShapeMesh::from_ball(0.0, Color::NONE),
            transform,
            ChildOf(*frame),
        ));
    }
}

fn create_body(ball: Ball, distance: f32, speed: f32) -> impl Bundle {
    (
        (
            Name::new("Returned ball"),
            ReturnedBall { ball, previous_speed: -speed },
            DespawnOnExit(OPEN_STATE),
        ),
        (RigidBody::Dynamic, Collider::ball(0.5), ColliderMassProperties::Mass(1.0)),
        Transform::from_xyz(distance, 0.0, 0.0),
        Velocity { linear: Vec2::NEG_X * speed, angular: 2.0 * speed },
        ExternalForce { force: GRAVITY, torque: 0.0 },
        Damping { linear_damping: 0.35, angular_damping: 0.35 },
        (Friction::new(0.05), Restitution::coefficient(0.6), Sleeping::disabled()),
    )
}

fn play_collisions(
    mut context: GameContext<Snooker>,
    mut bodies: Query<(&mut ReturnedBall, &Velocity)>,
) {
    let impulses = bodies.iter_mut().map(|(mut body, velocity)| {
        (velocity.linear.x - std::mem::replace(&mut body.previous_speed, velocity.linear.x)).abs()
    });
    let impulse = impulses.fold(0.0, f32::max);
    if impulse > MIN_AUDIBLE_IMPULSE {
        let volume = (impulse / ENTRY_SPEED).min(1.0);
        context.sounds.play_with_options(
            &sounds::RAIL,
            PlaybackOptions { volume, pan: 0.4, pitch: 0.9 + 0.2 * volume },
        );
    }
}

fn update_meshes(
    ui: Res<Ui>,
    layout: Res<BoardLayout>,
    frame: Single<(&mut Transform, &mut BoardClip), With<BallReturnFrame>>,
    mut meshes: Query<(&FollowsBody, &mut ShapeMesh)>,
    bodies: Query<(&ReturnedBall, &Transform), Without<BallReturnFrame>>,
) {
    let (mut transform, mut clip) = frame.into_inner();
    let affine = get_rails_to_surface(layout.ball_return);
    let frame_angle = affine.x_axis.to_angle();
    transform.set_if_neq(art::to_transform(affine, 0.0));
    clip.set_if_neq(BoardClip(layout.ball_return));
    for (FollowsBody(body), mut mesh) in &mut meshes {
        let Ok((body, transform)) = bodies.get(*body) else { continue };
        let rotation = Quat::from_rotation_x(2.0 * transform.translation.x)
            * art::get_initial_rotation(body.ball.index());
        *mesh = art::create_display_ball(&ui.theme, body.ball.colour(), 0.5, Some(rotation));
        // The lighting does not rotate with the body.
        mesh.shape.angle = -frame_angle - transform.rotation.to_euler(EulerRot::ZYX).0;
    }
}

/// Draws two brass rails and their end stop, as far as `length` in ball diameters.
pub(super) fn draw_rails(painter: &mut Painter, area: Rect, length: f32) {
    let brass = painter.theme[theme::BRASS];
    let length = length.min(LENGTH);
    painter.with_transform(get_rails_to_surface(area), |painter| {
        let bed = Rect::new(-0.4, -0.72, length + 0.3, 0.72);
        painter.draw_wood(bed, 0.4, mix_colors(painter.theme[theme::WOOD], Color::BLACK, 0.25));
        painter.fill_rect(bed.inflate(-0.14), 0.3, Color::BLACK.with_alpha(0.55));
        for y in [-0.27, 0.27] {
            painter.draw_line(
                vec2(0.0, y),
                vec2(length, y),
                0.09,
                mix_colors(brass, Color::BLACK, 0.25),
            );
        }
        painter.draw_line(vec2(-0.08, -0.42), vec2(-0.08, 0.42), 0.15, brass);
    });
}

/// Returns the position of the ball at `distance` in surface coordinates, and its radius.
pub(super) fn get_ball_circle(area: Rect, distance: f32) -> (Vec2, f32) {
    let affine = get_rails_to_surface(area);
    (affine.transform_point2(Vec2::X * distance), affine.x_axis.length() / 2.0)
}
