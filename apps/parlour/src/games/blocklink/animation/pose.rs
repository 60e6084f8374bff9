//! The animations of one block, and the pose that they give it.

use std::f32::consts::PI;

use bevy::prelude::*;
use blocklink_core::{Cell, Kind};

use super::{BURST_TIME, REMOVAL_END_TIME, Timeline, compute_progress};
use crate::{
    games::blocklink::BlockLink,
    session::{AnimationStatus, GameContext},
};

/// The duration of one block's flip, and the longest delay before it.
pub(super) const FLIP_SECONDS: f32 = 0.45;
const SHAKE_SECONDS: f32 = 0.5;
const GROWTH_SECONDS: f32 = 0.5;
const FADE_SECONDS: f32 = 0.15;
/// In cells per second squared.
const GRAVITY: f32 = 60.0;
/// On a larger board a flip changes only the pictures: rotating would expose too many blocks.
const MAX_ROTATING_PAIR_COUNT: usize = 256;
const FADED_OPACITY: f32 = 0.05;

/// A block on the board, or one that is being removed.
#[derive(Component, Clone, Copy)]
#[require(BlockPose)]
pub struct Block {
    pub cell: Cell,
    pub kind: Kind,
}

/// How a block's animations change its appearance in this frame. The default is a block at rest.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct BlockPose {
    /// Above its cell, in cells.
    pub height: f32,
    pub scale: f32,
    pub yaw: f32,
    /// Shown in place of [`Block::kind`].
    pub previous_kind: Option<Kind>,
    pub picture_opacity: f32,
    pub opacity: f32,
    /// The strength of the glow of an invalid link.
    pub warning_glow: f32,
    /// The strength of the glow of a valid link.
    pub link_glow: f32,
}

impl Default for BlockPose {
    fn default() -> Self {
        Self {
            height: 0.0,
            scale: 1.0,
            yaw: 0.0,
            previous_kind: None,
            picture_opacity: 1.0,
            opacity: 1.0,
            warning_glow: 0.0,
            link_glow: 0.0,
        }
    }
}

impl BlockPose {
    /// Whether the block hides whatever is behind its cell.
    pub fn fills_cell(&self) -> bool {
        self.scale == 1.0 && self.opacity == 1.0 && self.height == 0.0
    }
}

/// Turns the block to its new picture. In each animation, a negative `age` is a delay.
#[derive(Component)]
pub(super) struct Flip {
    /// `None` if the block was blank.
    pub previous_kind: Option<Kind>,
    pub age: f32,
}

/// The block was part of an invalid link.
#[derive(Component, Default)]
pub(super) struct Shake {
    age: f32,
}

/// The block was added by a penalty or restored by an undo.
#[derive(Component)]
pub(super) struct Growth {
    pub is_penalty: bool,
    pub age: f32,
}

/// The block bursts, and is then despawned.
#[derive(Component, Default)]
pub struct Removal {
    age: f32,
}

#[derive(Component)]
pub(super) struct Fall {
    /// The remaining distance, in cells.
    pub height: f32,
    pub age: f32,
}

/// The block is transparent, because it hides the cursor or a hint.
#[derive(Component, Default)]
pub(super) struct Fade {
    /// From 0 for opaque to 1.
    amount: f32,
}

impl Flip {
    fn apply_to(&self, pose: &mut BlockPose, can_rotate: bool) {
        let progress = compute_progress(self.age, 0.0, FLIP_SECONDS);
        let is_first_half = progress < 0.5;
        pose.previous_kind = self.previous_kind.filter(|_| is_first_half);
        pose.picture_opacity = match is_first_half && self.previous_kind.is_none() {
            true => 0.0,
            false => (4.0 * (progress - 0.5)).abs().min(1.0),
        };
        if can_rotate && progress > 0.0 && progress < 1.0 {
            pose.scale *= 1.0 - 0.32 * (PI * progress).sin().sqrt();
            pose.yaw = PI * (EaseFunction::SmoothStep.sample_clamped(progress) - progress.round());
        }
    }
}

impl Shake {
    fn apply_to(&self, pose: &mut BlockPose, can_rotate: bool) {
        let progress = compute_progress(self.age, 0.0, SHAKE_SECONDS);
        pose.warning_glow = 1.0 - progress.powi(3);
        if can_rotate && progress < 1.0 {
            let strength = (PI * progress).sin();
            pose.scale *= 1.0 - 0.14 * strength;
            pose.yaw = 0.16 * strength * (6.0 * PI * progress).sin();
        }
    }
}

impl Growth {
    fn apply_to(&self, pose: &mut BlockPose) {
        let progress = compute_progress(self.age, 0.0, GROWTH_SECONDS);
        pose.scale *= EaseFunction::CubicOut.sample_clamped(progress).max(0.01);
        if self.is_penalty {
            pose.warning_glow = 1.0 - progress.powi(3);
        }
    }
}

impl Removal {
    fn apply_to(&self, pose: &mut BlockPose, is_motion_reduced: bool) {
        let progress = compute_progress(self.age, BURST_TIME, REMOVAL_END_TIME);
        let scale = if is_motion_reduced { 1.0 } else { 1.0 + 0.45 * progress };
        let link_glow = 0.6 + 0.4 * compute_progress(self.age, 0.0, BURST_TIME);
        let (height, opacity) = (pose.height, 1.0 - progress * progress);
        *pose = BlockPose { height, scale, opacity, link_glow, ..default() };
    }
}

impl Fall {
    fn advance(&mut self, delta_seconds: f32) {
        let get_distance = |age: f32| 0.5 * GRAVITY * age.max(0.0).powi(2);
        let distance = get_distance(self.age + delta_seconds) - get_distance(self.age);
        (self.height, self.age) = ((self.height - distance).max(0.0), self.age + delta_seconds);
    }
}

/// Advances each block's animations, recomputes its pose from them, and removes finished ones.
pub(super) fn update_poses(
    mut context: GameContext<BlockLink>,
    mut commands: Commands,
    mut timeline: ResMut<Timeline>,
    mut blocks: Query<(
        Entity,
        &Block,
        &mut BlockPose,
        AnyOf<(&mut Flip, &mut Shake, &mut Growth, &mut Fall, &mut Fade, &mut Removal)>,
    )>,
) {
    let (delta_seconds, is_motion_reduced) = (context.delta_seconds(), context.is_motion_reduced());
    let can_rotate = !is_motion_reduced && context.view().board.pairs() <= MAX_ROTATING_PAIR_COUNT;
    let (mut is_blocking, mut is_fading) = (false, false);
    // Returns whether the animation has ended.
    let mut advance_age = |age: &mut f32, end_time: f32| {
        *age += delta_seconds;
        is_blocking |= *age < end_time;
        *age >= end_time
    };
    let mut is_falling = false;
    for (entity, block, mut pose, (flip, shake, growth, fall, fade, removal)) in &mut blocks {
        let mut entity = commands.entity(entity);
        *pose = BlockPose::default();
        if let Some(mut flip) = flip {
            if advance_age(&mut flip.age, FLIP_SECONDS) {
                entity.remove::<Flip>();
            }
            flip.apply_to(&mut pose, can_rotate);
        }
        if let Some(mut shake) = shake {
            if advance_age(&mut shake.age, SHAKE_SECONDS) {
                entity.remove::<Shake>();
            }
            shake.apply_to(&mut pose, can_rotate);
        }
        if let Some(mut growth) = growth {
            if advance_age(&mut growth.age, GROWTH_SECONDS) {
                entity.remove::<Growth>();
            }
            growth.apply_to(&mut pose);
        }
        if let Some(mut fall) = fall {
            fall.advance(delta_seconds);
            pose.height = fall.height;
            is_falling |= fall.height > 0.0;
            if fall.height == 0.0 {
                entity.remove::<Fall>();
            }
        }
        if let Some(mut fade) = fade {
            let target = f32::from(timeline.occluders.contains(&block.cell));
            let max_step = delta_seconds / FADE_SECONDS;
            fade.amount = target.clamp(fade.amount - max_step, fade.amount + max_step);
            is_fading |= fade.amount != target;
            pose.opacity = 1.0.lerp(FADED_OPACITY, fade.amount);
            pose.scale *= 1.0 - 0.1 * fade.amount;
            if target == 0.0 && fade.amount == 0.0 {
                entity.remove::<Fade>();
            }
        }
        if let Some(mut removal) = removal {
            if advance_age(&mut removal.age, REMOVAL_END_TIME) {
                entity.despawn();
            }
            removal.apply_to(&mut pose, is_motion_reduced);
        }
    }
    timeline.is_blocking = is_blocking || is_falling;
    if is_fading {
        context.report_animation(AnimationStatus::NonBlocking);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finished_animations_leave_a_block_at_rest() {
        let mut pose = BlockPose::default();
        Flip { previous_kind: Some(Kind(3)), age: FLIP_SECONDS }.apply_to(&mut pose, true);
        Shake { age: SHAKE_SECONDS }.apply_to(&mut pose, true);
        Growth { is_penalty: true, age: GROWTH_SECONDS }.apply_to(&mut pose);
        assert_eq!(pose, BlockPose::default());
    }

    #[test]
    fn a_flip_shows_the_previous_picture_until_its_midpoint() {
        let get_pose = |previous_kind, age| {
            let mut pose = BlockPose::default();
            Flip { previous_kind, age }.apply_to(&mut pose, true);
            (pose.previous_kind, pose.picture_opacity)
        };
        assert_eq!(get_pose(Some(Kind(3)), -1.0), (Some(Kind(3)), 1.0));
        assert_eq!(get_pose(None, -1.0), (None, 0.0));
        assert_eq!(get_pose(Some(Kind(3)), 0.5 * FLIP_SECONDS), (None, 0.0));
    }

    #[test]
    fn a_fall_does_not_depend_on_the_frame_rate() {
        let get_height = |step_count: u8| {
            let mut fall = Fall { height: 2.0, age: -0.3 };
            (0..step_count).for_each(|_| fall.advance(0.5 / f32::from(step_count)));
            fall.height
        };
        // 0.2 s of falling at 60 cells per second squared cover 1.2 cells.
        assert!([1, 7, 60].into_iter().all(|count| (get_height(count) - 0.8).abs() < 1e-4));
    }
}
