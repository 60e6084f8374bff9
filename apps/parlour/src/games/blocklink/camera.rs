//! The board's camera: it follows the [`Orbit`], and turns to hints and to a replay's next link.

use bevy::prelude::*;
use blocklink_core::{Cell, Event, Grid, Stage};
use parlour_ui::scene::BoardCamera3d;

use super::{
    BlockLink,
    animation::{BlockAnimationSystems, Timeline},
    orbit::{DECAY_RATE, Orbit, Projector},
    selection::Selection,
    visibility::{find_best_angles, find_visible_face},
};
use crate::session::{
    AnimationStatus, BOARD_SURFACE, EventApplied, GameContext, GameSystems, GameUpdate, Session,
    SessionState, StateReset,
};

/// The margin around the blocks, in UI units.
const MARGIN: f32 = 8.0;
/// The height that the welcome panel takes from the blocks, in UI units.
const WELCOME_HEIGHT: f32 = 212.0;

#[derive(Resource)]
pub struct BoardCamera {
    pub(super) orbit: Orbit,
    /// The fraction of [`WELCOME_HEIGHT`] that is reserved.
    welcome_fraction: f32,
    /// Whether a replay's camera has yet to turn, which it does once the last pair has gone.
    is_replay_turn_pending: bool,
}

impl BoardCamera {
    pub(super) fn create_projector(&self, surface_size: Vec2) -> Projector {
        let reserved = Vec2::Y * WELCOME_HEIGHT * self.welcome_fraction;
        let size = (surface_size - 2.0 * MARGIN - reserved).max(Vec2::ONE);
        self.orbit.create_projector(Rect::from_corners(Vec2::splat(MARGIN), size + MARGIN))
    }

    /// Returns a surface position at which the block in `cell` can be clicked, if it is visible.
    pub fn locate_block(&self, grid: &Grid, surface_size: Vec2, cell: Cell) -> Option<Vec2> {
        let projector = self.create_projector(surface_size);
        let normal = find_visible_face(grid, &projector, cell)?;
        Some(projector.project_point(projector.get_position(cell) + 0.5 * normal.as_vec3()))
    }

    /// Eases to the angles that show the most of `cells`.
    pub(super) fn turn_to_cells(&mut self, grid: &Grid, cells: &[Cell]) {
        self.orbit.rotate_to(find_best_angles(grid, &self.orbit, cells));
    }
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(SessionState::for_game::<BlockLink>()), spawn_camera).add_systems(
        GameUpdate::for_game::<BlockLink>(),
        (
            (follow_replay, advance_orbit)
                .chain()
                .after(BlockAnimationSystems)
                .in_set(GameSystems::Animate),
            update_camera_entity.in_set(GameSystems::Present),
        ),
    );
}

fn is_welcome_shown(session: &Session<BlockLink>) -> bool {
    session.view().stage == Stage::Welcome && session.can_act()
}

fn spawn_camera(mut commands: Commands, session: Res<Session<BlockLink>>) {
    commands.insert_resource(BoardCamera {
        orbit: Orbit::from_grid(session.record().setup().board.grid()),
        welcome_fraction: f32::from(is_welcome_shown(&session)),
        is_replay_turn_pending: false,
    });
    commands.spawn((
        Name::new("Block Link camera"),
        BoardCamera3d::new(BOARD_SURFACE),
        DespawnOnExit(SessionState::for_game::<BlockLink>()),
    ));
}

/// Turns to the pair that a replay removes next, which may be on any side.
fn follow_replay(
    mut session: ResMut<Session<BlockLink>>,
    mut camera: ResMut<BoardCamera>,
    mut events: MessageReader<EventApplied<BlockLink>>,
    mut resets: MessageReader<StateReset<BlockLink>>,
    timeline: Res<Timeline>,
) {
    if events.read().count() + resets.read().count() > 0 {
        camera.is_replay_turn_pending = session.is_replay();
    }
    if !camera.is_replay_turn_pending {
        return;
    }
    session.report_animation(AnimationStatus::NonBlocking);
    camera.is_replay_turn_pending = timeline.is_blocking;
    let next_event = session.record().undone().first().map(|entry| &entry.event);
    if let Some(Event::Linked { path, .. }) = next_event.filter(|_| !timeline.is_blocking) {
        camera.turn_to_cells(session.view().board.grid(), &path.ends());
    }
}

fn advance_orbit(
    mut context: GameContext<BlockLink>,
    mut camera: ResMut<BoardCamera>,
    selection: Res<Selection>,
) {
    let view = context.view();
    let is_rotating = view.options.auto_rotate
        && !camera.orbit.is_flat()
        && view.stage == Stage::Playing
        && (!context.is_replay() || context.is_replay_playing());
    if is_rotating && !selection.is_button_held() {
        camera.orbit.rotate_automatically(context.delta_seconds() / context.animation_speed());
    }
    // While zoomed in, the view follows the keyboard cursor.
    if let Some(cursor) = selection.get_visible_cursor(&context)
        && selection.pointer_position.is_none()
        && camera.orbit.target.zoom > 1.0
    {
        let projector = camera.create_projector(context.surface.size);
        camera.orbit.target.anchor =
            projector.to_anchor(projector.project_point(projector.get_position(cursor)));
    }

    let easing_seconds =
        if context.is_motion_reduced() { f32::INFINITY } else { context.delta_seconds() };
    let target_fraction = f32::from(is_welcome_shown(&context));
    camera.welcome_fraction.smooth_nudge(&target_fraction, DECAY_RATE, easing_seconds);
    if (camera.welcome_fraction - target_fraction).abs() < 0.005 {
        camera.welcome_fraction = target_fraction;
    }
    let is_easing = camera.orbit.advance(easing_seconds);
    if is_easing || is_rotating || camera.welcome_fraction != target_fraction {
        context.report_animation(AnimationStatus::NonBlocking);
    }
}

fn update_camera_entity(
    context: GameContext<BlockLink>,
    camera: Res<BoardCamera>,
    entity: Single<(&mut Transform, &mut Projection), With<BoardCamera3d>>,
) {
    let size = context.surface.size;
    let (new_transform, new_projection) = camera.create_projector(size).to_camera_components(size);
    let (mut transform, mut projection) = entity.into_inner();
    transform.set_if_neq(new_transform);
    *projection = Projection::custom(new_projection);
}
