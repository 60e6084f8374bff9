//! Animates the changes between positions. No animation delays input: a link can start while the
//! previous pair bursts.

mod entities;
pub mod pose;

use bevy::prelude::*;
use blocklink_core::{Cell, Kind, Path};

use self::{
    entities::{BlockEntities, fade_occluders, reset_blocks, start_animations},
    pose::update_poses,
};
use super::{BlockLink, selection::SelectionSystems};
use crate::session::{AnimationStatus, GameContext, GameSystems, GameUpdate, SessionState};

/// The times, in seconds after a link, at which its line is complete, its pair bursts, the blocks
/// are gone, and the sparks are gone.
pub(super) const LINE_END_TIME: f32 = 0.16;
pub(super) const BURST_TIME: f32 = 0.3;
pub(super) const REMOVAL_END_TIME: f32 = 0.44;
pub(super) const SPARKS_END_TIME: f32 = 1.1;

pub(super) const SPOTLIGHT_SECONDS: f32 = 2.5;
pub(super) const ENDING_SECONDS: f32 = 3.0;

/// The line, sparks and points of a removed pair.
#[derive(Component)]
pub(super) struct LinkEffect {
    pub path: Path,
    pub kind: Kind,
    pub points: u32,
    pub age: f32,
}

/// The animations of the whole board.
#[derive(Resource, Default)]
pub(super) struct Timeline {
    /// Seconds since a hint dimmed all other blocks.
    pub spotlight_age: Option<f32>,
    /// Seconds since the level ended; negative while the last pair bursts.
    pub ending_age: Option<f32>,
    /// Whether the blocks do not yet show the current position.
    pub is_blocking: bool,
    /// The blocks that must fade.
    pub occluders: Vec<Cell>,
}

/// Spawns, despawns and poses the blocks.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct BlockAnimationSystems;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(SessionState::for_game::<BlockLink>()), |mut commands: Commands| {
        commands.insert_resource(Timeline::default());
        commands.insert_resource(BlockEntities::default());
    })
    .add_systems(
        GameUpdate::for_game::<BlockLink>(),
        (reset_blocks, start_animations, fade_occluders, update_poses, advance_timeline)
            .chain()
            .in_set(BlockAnimationSystems)
            .after(SelectionSystems)
            .in_set(GameSystems::Animate),
    );
}

/// Returns the fraction of the interval from `start` to `end` that `age` has covered, from 0 to 1.
pub(super) fn compute_progress(age: f32, start: f32, end: f32) -> f32 {
    f32::inverse_lerp(start, end, age).clamp(0.0, 1.0)
}

fn advance_timeline(
    mut context: GameContext<BlockLink>,
    mut commands: Commands,
    mut timeline: ResMut<Timeline>,
    mut effects: Query<(Entity, &mut LinkEffect)>,
) {
    let delta_seconds = context.delta_seconds();
    for (entity, mut effect) in &mut effects {
        effect.age += delta_seconds;
        if effect.age >= SPARKS_END_TIME {
            commands.entity(entity).despawn();
        }
    }
    let spotlight_age = timeline.spotlight_age.map(|age| age + delta_seconds);
    timeline.spotlight_age = spotlight_age.filter(|&age| age < SPOTLIGHT_SECONDS);
    timeline.ending_age = timeline.ending_age.map(|age| (age + delta_seconds).min(ENDING_SECONDS));
    timeline.is_blocking |= timeline.ending_age.is_some_and(|age| age < 1.0);

    if timeline.is_blocking {
        context.report_animation(AnimationStatus::Blocking);
    } else if !effects.is_empty()
        || timeline.spotlight_age.is_some()
        || timeline.ending_age.is_some_and(|age| age < ENDING_SECONDS)
    {
        context.report_animation(AnimationStatus::NonBlocking);
    }
}
