//! The dice as entities.
//!
//! A thrown die is a Rapier body that slides across the board and bounces off the frame, the
//! checkers and the other die. Its tumble is a function of its velocity, so it comes to rest on the
//! face that the rules chose, whatever its path.

use std::f32::consts::{FRAC_PI_2, PI};

use backgammon_core::{Dice, Event, Phase};
use bevy::prelude::*;
use bevy_rapier2d::prelude::{Collider, Damping, Friction, Restitution, RigidBody, Velocity};
use game_core::{BySeat, Seat};
use parlour_ui::{Ui, scene::ShapeMesh};

use super::{
    AnimationSystems, OPEN, PlayBoard, SCHEDULE, cup::Flick, input::PointerState, turn::TurnPhase,
};
use crate::{
    games::backgammon::{
        Backgammon,
        board::{
            BoardScene, DICE_Z, PiecePart,
            art::{self, DIE_EDGE},
            create_playback_options,
            layout::{BoardLayout, CHECKER_RADIUS},
        },
        sounds,
    },
    physics::{FollowsBody, PhysicsSimulation},
    session::{EventApplied, GameContext, GameSystems, StateReset},
};

const THROW_SECONDS: f32 = 0.89;
/// The time in which the dice line up after the throw.
const ALIGN_SECONDS: f32 = 0.26;
const DIE_SPACING: f32 = 1.08;
const USED_OPACITY: f32 = 0.36;
const SWAP_DECAY_RATE: f32 = 22.0;
/// Speeds are in board units per second.
const LAUNCH_SPEED_RANGE: (f32, f32) = (17.0, 32.0);
/// Below this speed a die slides instead of tumbling.
const MIN_TUMBLE_SPEED: f32 = 2.0;
const DAMPING: f32 = 4.2;
const RESTITUTION: f32 = 0.75;
const WALL_THICKNESS: f32 = 1.0;

/// The roll on the board. It stays until the next one.
#[derive(Resource, Default)]
pub struct DisplayedRoll {
    roll: Option<(Seat, Dice)>,
    /// Whether each player threw one die.
    is_opening: bool,
    is_swapped: bool,
    /// The time since the dice left the cup, until they have lined up.
    throw_seconds: Option<f32>,
}

/// One of four dice. The last two appear only for a double.
#[derive(Component)]
#[require(Transform, Visibility)]
pub struct Die {
    index: usize,
    /// The state of its body, which it keeps after the body is despawned.
    motion: DieMotion,
    /// The distance from the center of the row, in dice. It approaches its target after a swap.
    row_offset: f32,
}

impl Die {
    pub fn new(index: usize) -> Self {
        Self { index, motion: default(), row_offset: 0.0 }
    }
}

#[derive(Clone, Copy, Default)]
struct DieMotion {
    position: Vec2,
    velocity: Vec2,
    angle: f32,
}

/// A collider or a body of the current throw.
#[derive(Component)]
struct ThrowCollider;

/// Follows the body of the die with this index, and of its copy in a double.
#[derive(Component)]
struct DieTracker(usize);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(OPEN), |mut commands: Commands| {
        commands.insert_resource(DisplayedRoll::default())
    })
    .add_systems(OnExit(OPEN), |mut simulation: ResMut<PhysicsSimulation>| {
        simulation.time_scale = 1.0
    })
    .add_systems(SCHEDULE, (advance_throw, start_roll).chain().in_set(AnimationSystems::Dice))
    .add_systems(SCHEDULE, update_die_meshes.in_set(GameSystems::Present));
}

impl DisplayedRoll {
    pub fn is_moving(&self) -> bool {
        self.throw_seconds.is_some()
    }

    /// Whether the dice are deciding who starts.
    pub fn is_opening_undecided(&self) -> bool {
        self.is_opening && self.is_moving()
    }

    pub fn finish_throw(&mut self) {
        self.throw_seconds = None;
    }

    /// Whether `position` is on the dice, once they have lined up.
    pub fn contains(&self, layout: BoardLayout, position: Vec2) -> bool {
        self.roll.is_some_and(|(seat, dice)| {
            let size = vec2(dice.step_distances().count() as f32 * DIE_SPACING + 0.3, 1.5);
            Rect::from_center_size(layout.get_cup_center(seat), size).contains(position)
        })
    }

    fn get_owner(&self, seat: Seat, index: usize) -> Seat {
        if self.is_opening && index == 1 { seat.other() } else { seat }
    }
}

impl DieMotion {
    /// Returns the rotation of a die that will stop on `face`. It is turned back from that face by
    /// the distance that it has yet to roll, which damping makes proportional to its speed.
    fn get_rotation(self, face: u8) -> Quat {
        let remaining_distance = (self.velocity.length() - MIN_TUMBLE_SPEED).max(0.0) / DAMPING;
        let axis = self.velocity.normalize_or_zero().perp().extend(0.0);
        Quat::from_scaled_axis(-axis * remaining_distance * 2.0 / DIE_EDGE)
            * Quat::from_rotation_z(self.angle)
            * art::get_face_rotation(face)
    }
}

fn start_roll(
    mut commands: Commands,
    mut context: GameContext<Backgammon>,
    mut events: MessageReader<EventApplied<Backgammon>>,
    mut resets: MessageReader<StateReset<Backgammon>>,
    mut displayed: ResMut<DisplayedRoll>,
    mut pointer: ResMut<PointerState>,
    mut dice: Query<&mut Die>,
    colliders: Query<Entity, With<ThrowCollider>>,
    scene: BoardScene<PlayBoard>,
) {
    let get_roll =
        |phase| if let Phase::Move(seat, dice) = phase { Some((seat, dice)) } else { None };
    if resets.read().count() > 0 {
        *displayed = DisplayedRoll { roll: get_roll(context.view().now().phase), ..default() };
        dice.iter_mut().for_each(|mut die| die.motion = default());
    }
    let mut is_thrown = false;
    for EventApplied { event, after, .. } in events.read() {
        is_thrown = matches!(event, Event::Opened(_) | Event::Rolled(_));
        match event {
            Event::Opened(_) | Event::Rolled(_) | Event::NextGame | Event::Edited(_) => {
                let is_opening = matches!(event, Event::Opened(_));
                *displayed =
                    DisplayedRoll { roll: get_roll(after.now().phase), is_opening, ..default() };
            }
            _ => displayed.finish_throw(),
        }
    }
    if !displayed.is_moving() {
        colliders.iter().for_each(|entity| commands.entity(entity).despawn());
    }
    let Some((seat, _)) = displayed.roll.filter(|_| is_thrown) else { return };
    context.sounds.play(&sounds::ROLL);
    let flick = pointer.flick.take();
    if context.is_motion_reduced() {
        return;
    }
    displayed.throw_seconds = Some(0.0);
    let layout = scene.layout();
    let launches = [0, 1].map(|index| {
        plan_launch(layout, &displayed, displayed.get_owner(seat, index), index, flick)
    });
    dice.iter_mut().for_each(|mut die| die.motion = launches[die.index % 2].0);
    spawn_throw(&mut commands, layout, launches, context.view().now().checkers);
}

/// Returns the initial motion of a die, and the half of the board that confines it.
fn plan_launch(
    layout: BoardLayout,
    displayed: &DisplayedRoll,
    owner: Seat,
    index: usize,
    flick: Option<Flick>,
) -> (DieMotion, Rect) {
    // Only the appearance of the throw is random here. The faces are already decided.
    let sample_noise = || rand::random_range(-1.0..1.0_f32);
    let towards_bar = vec2(-layout.get_side_sign(owner), 0.0);
    let default_flick = Flick {
        position: layout.get_cup_center(owner) - 1.2 * towards_bar,
        velocity: 24.0 * towards_bar,
    };
    let Flick { position, velocity } = flick
        .filter(|_| !displayed.is_opening || owner == layout.near_seat)
        .unwrap_or(default_flick);
    let bounds = layout.get_half_rect(if position.x > 0.0 {
        layout.near_seat
    } else {
        layout.near_seat.other()
    });
    let start_bounds = bounds.inflate(-1.4 * DIE_EDGE);
    let offset = velocity.normalize_or_zero().perp() * (index as f32 - 0.5) * 1.45 * DIE_EDGE;
    let velocity =
        Vec2::from_angle(0.4 * sample_noise()).rotate(velocity) * (1.0 + 0.15 * sample_noise());
    let motion = DieMotion {
        position: position.clamp(start_bounds.min, start_bounds.max) + offset,
        velocity: velocity.clamp_length(LAUNCH_SPEED_RANGE.0, LAUNCH_SPEED_RANGE.1),
        angle: 0.0,
    };
    (motion, bounds)
}

fn spawn_throw(
    commands: &mut Commands,
    layout: BoardLayout,
    launches: [(DieMotion, Rect); 2],
    checkers: BySeat<backgammon_core::Checkers>,
) {
    let create_collider = |collider: Collider, position: Vec2| {
        let transform = Transform::from_translation(position.extend(0.0));
        (ThrowCollider, collider, transform, Restitution::new(RESTITUTION), DespawnOnExit(OPEN))
    };
    for (index, (motion, bounds)) in launches.into_iter().enumerate() {
        for normal in [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y] {
            let half_size = Vec2::select(
                normal.cmpeq(Vec2::ZERO),
                bounds.size(),
                Vec2::splat(WALL_THICKNESS / 2.0),
            );
            let center = bounds.center() + normal * (bounds.half_size() + half_size);
            commands.spawn(create_collider(Collider::cuboid(half_size.x, half_size.y), center));
        }
        let body = commands.spawn((
            create_collider(Collider::cuboid(DIE_EDGE / 2.0, DIE_EDGE / 2.0), motion.position),
            RigidBody::Dynamic,
            Velocity { linear: motion.velocity, angular: rand::random_range(-14.0..14.0) },
            Damping { linear_damping: DAMPING, angular_damping: DAMPING },
            Friction::new(0.3),
        ));
        let body = body.id();
        commands.spawn((
            DieTracker(index),
            FollowsBody(body),
            Transform::from_translation(motion.position.extend(0.0)),
        ));
    }
    // The dice are still in the air above any checker that is directly under the cup.
    for center in layout.list_checker_centers(checkers) {
        if launches
            .iter()
            .all(|(motion, _)| motion.position.distance(center) > DIE_EDGE + CHECKER_RADIUS)
        {
            commands.spawn(create_collider(Collider::ball(CHECKER_RADIUS), center));
        }
    }
}

/// Copies the bodies' motion to the dice, and plays a knock for each collision.
fn advance_throw(
    mut context: GameContext<Backgammon>,
    mut displayed: ResMut<DisplayedRoll>,
    mut simulation: ResMut<PhysicsSimulation>,
    mut dice: Query<&mut Die>,
    trackers: Query<(&DieTracker, &FollowsBody, &Transform)>,
    velocities: Query<&Velocity>,
) {
    simulation.time_scale = if context.is_paused() { 0.0 } else { context.animation_speed() };
    let delta_seconds = context.delta_seconds();
    let Some(seconds) = displayed.throw_seconds.filter(|_| delta_seconds > 0.0) else { return };
    displayed.throw_seconds =
        Some(seconds + delta_seconds).filter(|&seconds| seconds < THROW_SECONDS + ALIGN_SECONDS);
    for (tracker, FollowsBody(body), transform) in &trackers {
        let Ok(velocity) = velocities.get(*body) else { continue };
        let angle = transform.rotation.to_euler(EulerRot::ZYX).0;
        let motion =
            DieMotion { position: transform.translation.xy(), velocity: velocity.linear, angle };
        for mut die in dice.iter_mut().filter(|die| die.index % 2 == tracker.0) {
            let previous_velocity = std::mem::replace(&mut die.motion, motion).velocity;
            let turn_angle = previous_velocity.angle_to(motion.velocity).abs();
            let volume = turn_angle * motion.velocity.length() / LAUNCH_SPEED_RANGE.0;
            if die.index < 2 && volume > 0.15 {
                context.sounds.play_with_options(
                    &sounds::KNOCK,
                    create_playback_options(motion.position, volume.min(1.0)),
                );
            }
        }
    }
}

fn update_die_meshes(
    context: GameContext<Backgammon>,
    mut ui: ResMut<Ui>,
    mut displayed: ResMut<DisplayedRoll>,
    phase: Res<TurnPhase>,
    mut dice: Query<(&mut Die, &Children, &mut Transform, &mut Visibility)>,
    mut parts: Query<(&PiecePart, &mut ShapeMesh)>,
) {
    let layout = super::scene::get_layout(&context);
    let pending = phase.get_pending_turn();
    displayed.is_swapped = pending.map_or(displayed.is_swapped, |pending| pending.are_dice_swapped);
    let playable = pending.filter(|pending| !(pending.is_complete() && pending.has_steps()));
    let remaining_faces: Vec<u8> =
        playable.iter().flat_map(|pending| pending.turn.remaining_dice()).collect();
    let faces: Vec<u8> =
        displayed.roll.iter().flat_map(|(_, dice)| dice.step_distances()).collect();
    let throw_seconds = displayed.throw_seconds.unwrap_or(f32::MAX);
    let alignment =
        EaseFunction::SmoothStep.sample_clamped((throw_seconds - THROW_SECONDS) / ALIGN_SECONDS);
    let throw_progress = (throw_seconds / THROW_SECONDS).min(1.0);
    let lift = (1.0 - throw_progress).powi(3) * (4.5 * PI * throw_progress).cos().abs();

    for (mut die, children, mut transform, mut visibility) in &mut dice {
        let shown = displayed.roll.zip(faces.get(die.index));
        visibility.set_if_neq(if shown.is_some() {
            Visibility::Inherited
        } else {
            Visibility::Hidden
        });
        let Some(((seat, roll), &face)) = shown else { continue };

        let swap_sign = if displayed.is_swapped && !roll.is_double() { -1.0 } else { 1.0 };
        let target_offset = swap_sign * (die.index as f32 - (faces.len() - 1) as f32 / 2.0);
        let is_swapping =
            pending.is_some() && !displayed.is_moving() && !context.is_motion_reduced();
        if is_swapping
            && die.row_offset.abs() <= 0.5
            && !roll.is_double()
            && (die.row_offset - target_offset).abs() > 0.01
        {
            die.row_offset.smooth_nudge(&target_offset, SWAP_DECAY_RATE, context.delta_seconds());
            ui.request_redraw();
        } else {
            die.row_offset = target_offset;
        }
        let row_position = layout.get_cup_center(seat) + Vec2::X * die.row_offset * DIE_SPACING;
        let position = die.motion.position.lerp(row_position, alignment);
        transform.set_if_neq(Transform::from_translation(position.extend(DICE_Z)));

        let square_angle = (die.motion.angle / FRAC_PI_2).round() * FRAC_PI_2;
        let aligned_rotation = DieMotion { angle: square_angle, ..default() }.get_rotation(face);
        let rotation = die.motion.get_rotation(face).slerp(aligned_rotation, alignment);
        // The dice of a double are used from left to right.
        let is_used = if roll.is_double() {
            die.index + remaining_faces.len() < faces.len()
        } else {
            !remaining_faces.contains(&face)
        };
        // A double's second pair slides out from under the first.
        let opacity = if is_used { 1.0.lerp(USED_OPACITY, alignment) } else { 1.0 }
            * if die.index < 2 { 1.0 } else { alignment };
        let color = layout.get_color(&ui.theme, displayed.get_owner(seat, die.index));
        let mut die_parts = parts.iter_many_mut(children);
        while let Some((part, mut mesh)) = die_parts.fetch_next() {
            *mesh = match part {
                PiecePart::Shadow => art::create_die_shadow(lift),
                PiecePart::Body => art::create_die(DIE_EDGE * (1.0 + 0.3 * lift), rotation, color),
            };
            mesh.opacity = opacity;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fastest_die_has_stopped_tumbling_on_its_face_when_the_throw_ends() {
        let final_speed = LAUNCH_SPEED_RANGE.1 * (-DAMPING * THROW_SECONDS).exp();
        for face in 1..=6 {
            let get_upward_axis = |speed: f32| {
                let motion = DieMotion {
                    velocity: Vec2::from_angle(face.into()) * speed,
                    angle: 2.0,
                    ..default()
                };
                motion.get_rotation(face).inverse() * Vec3::Z
            };
            let expected = art::get_face_rotation(face).inverse() * Vec3::Z;
            assert!(get_upward_axis(final_speed).abs_diff_eq(expected, 1e-3));
            assert!(!get_upward_axis(5.0).abs_diff_eq(expected, 0.1));
        }
    }
}
