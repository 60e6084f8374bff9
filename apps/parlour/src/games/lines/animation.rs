//! Keeps one entity for each ball, and animates the changes between positions.

use bevy::{platform::collections::HashMap, prelude::*};
use lines_core::{Ball, Cell, Colour, Turn, View};

use super::{
    Lines,
    art::BallPose,
    input::{Selection, SkipAnimation},
    layout::get_cell_center,
    scene::{Grid, create_ball_parts},
    sounds,
};
use crate::{
    audio::{PlaybackOptions, Sound},
    session::{
        AnimationStatus, BoardInput, EventApplied, GameContext, GameSystems, GameUpdate, Session,
        SessionState, StateReset,
    },
};

const GROW_SECONDS: f32 = 0.22;
const SHRINK_SECONDS: f32 = 0.26;
const SPAWN_INTERVAL_SECONDS: f32 = 0.05;
pub(super) const BURST_SECONDS: f32 = 1.1;
const BOUNCE_SECONDS: f32 = 0.55;
/// The selected ball stops after this many bounces without input, so that the app can sleep.
const MAX_BOUNCE_COUNT: f32 = 8.0;
const PREVIEW_SCALE: f32 = 0.38;

/// The clock of all animations. Every time in this module is in its seconds.
#[derive(Resource, Default)]
pub(super) struct Timeline {
    pub now: f32,
    /// When the balls show the current position. Bursts and previews finish later.
    settle_time: f32,
    /// When the preview of the next balls starts to grow.
    preview_time: Option<f32>,
    /// The time, sound and pitch of each sound that is still to be played.
    scheduled_sounds: Vec<(f32, &'static Sound, f32)>,
    /// The bounces of the selected ball since the last input.
    bounce_count: f32,
}

/// A ball on the board, or the preview of one.
#[derive(Component, Clone, Copy)]
#[require(Transform, Visibility, BallPose)]
pub(super) struct BallPiece {
    pub colour: Colour,
    cell: Cell,
    is_preview: bool,
}

#[derive(Component, Clone, Copy)]
struct Growth {
    start_time: f32,
    initial_scale: f32,
}

#[derive(Component)]
struct Travel {
    path: Vec<Cell>,
    start_time: f32,
    seconds: f32,
}

/// The entity shrinks, and is then despawned.
#[derive(Component)]
struct Removal {
    start_time: f32,
}

/// The sparks and the points of a removed line.
#[derive(Component)]
pub(super) struct Burst {
    pub start_time: f32,
    pub balls: Vec<Ball>,
    pub points: u32,
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(SessionState::for_game::<Lines>()), |mut commands: Commands| {
        commands.insert_resource(Timeline::default());
    })
    .add_systems(
        GameUpdate::for_game::<Lines>(),
        (start_animations, advance_timeline, update_poses).chain().in_set(GameSystems::Animate),
    );
}

impl Timeline {
    /// The scale of the next balls in the panel.
    pub fn get_preview_scale(&self) -> f32 {
        let to_growth = |start_time| Growth { start_time, initial_scale: 0.0 };
        self.preview_time.map_or(1.0, |time| to_growth(time).get_scale(self.now))
    }

    fn skip_to_settled(&mut self) {
        self.now = self.now.max(self.settle_time);
        self.settle_time = self.now;
    }
}

impl Growth {
    fn get_scale(self, now: f32) -> f32 {
        let progress = (now - self.start_time) / GROW_SECONDS;
        let scale = self.initial_scale.lerp(1.0, EaseFunction::BackOut.sample_clamped(progress));
        if progress < 0.0 { 0.0 } else { scale }
    }
}

impl Travel {
    /// Returns the position in grid coordinates, or `None` after the arrival.
    fn get_position(&self, now: f32) -> Option<Vec2> {
        let progress =
            Some(now - self.start_time).filter(|age| *age < self.seconds)? / self.seconds;
        let distance =
            EaseFunction::SineInOut.sample_clamped(progress) * (self.path.len() - 1) as f32;
        let [from, to] = [distance.floor(), distance.ceil()]
            .map(|index| get_cell_center(self.path[index as usize]));
        Some(from.lerp(to, distance.fract()))
    }
}

/// Spawns and marks entities, and extends the [`Timeline`] with each step.
struct AnimationBuilder<'a, 'w, 's> {
    commands: Commands<'w, 's>,
    timeline: &'a mut Timeline,
    grid: Entity,
    /// The pieces that are not being removed, by cell and [`BallPiece::is_preview`].
    pieces: HashMap<(Cell, bool), (Entity, Colour)>,
}

fn start_animations(
    commands: Commands,
    context: GameContext<Lines>,
    mut timeline: ResMut<Timeline>,
    mut events: MessageReader<EventApplied<Lines>>,
    mut resets: MessageReader<StateReset<Lines>>,
    mut skips: MessageReader<SkipAnimation>,
    pieces: Query<(Entity, &BallPiece), Without<Removal>>,
    grid: Single<Entity, With<Grid>>,
) {
    let has_changes = !events.is_empty() || !resets.is_empty();
    if skips.read().count() > 0 || has_changes {
        timeline.skip_to_settled();
    }
    if !has_changes {
        return;
    }
    let to_entry = |(entity, piece): (Entity, &BallPiece)| {
        ((piece.cell, piece.is_preview), (entity, piece.colour))
    };
    let pieces = pieces.iter().map(to_entry).collect();
    let mut builder = AnimationBuilder { commands, timeline: &mut timeline, grid: *grid, pieces };
    if resets.read().count() > 0 {
        events.clear();
        builder.animate_reset(context.view());
    }
    for applied in events.read() {
        builder.animate_turn(&applied.event, &applied.after, context.is_motion_reduced());
    }
}

impl AnimationBuilder<'_, '_, '_> {
    fn animate_turn(&mut self, turn: &Turn, after: &View, is_motion_reduced: bool) {
        let (from, to) = (turn.path[0], turn.path[turn.path.len() - 1]);
        let seconds = if is_motion_reduced { 0.0 } else { 0.1 * (turn.path.len() as f32).sqrt() };
        let (entity, colour) = self.pieces.remove(&(from, false)).expect("each ball has an entity");
        self.pieces.insert((to, false), (entity, colour));
        self.commands.entity(entity).insert((
            BallPiece { colour, cell: to, is_preview: false },
            Travel { path: turn.path.clone(), start_time: self.timeline.settle_time, seconds },
        ));
        self.timeline.settle_time += seconds;
        self.schedule_sound(&sounds::MOVE, 1.0);
        self.remove_line(&turn.removed, turn.points);

        for arrival in &turn.arrivals {
            for (index, &Ball { cell, colour }) in arrival.balls.iter().enumerate() {
                self.timeline.settle_time += SPAWN_INTERVAL_SECONDS;
                let has_preview = self.pieces.contains_key(&(cell, true));
                let initial_scale = if has_preview { PREVIEW_SCALE } else { 0.0 };
                let growth = Growth { start_time: self.timeline.settle_time, initial_scale };
                self.spawn_piece(BallPiece { colour, cell, is_preview: false }, growth);
                self.schedule_sound(&sounds::SPAWN, 1.0 + 0.12 * index as f32);
            }
            self.timeline.settle_time += GROW_SECONDS;
            self.remove_line(&arrival.removed, arrival.points);
        }
        let settle_time = self.timeline.settle_time;
        self.timeline.preview_time = (!turn.arrivals.is_empty()).then_some(settle_time);
        self.match_view(after, settle_time - SHRINK_SECONDS, settle_time);
    }

    fn animate_reset(&mut self, view: &View) {
        let now = self.timeline.now;
        (self.timeline.settle_time, self.timeline.preview_time) = (now + GROW_SECONDS, None);
        self.match_view(view, now - SHRINK_SECONDS / 3.0, now);
    }

    /// Removes the pieces that `view` lacks, and spawns those that have no entity.
    fn match_view(&mut self, view: &View, removal_time: f32, growth_time: f32) {
        let balls = view.board.balls().map(|ball| ((ball.cell, false), ball.colour));
        let previews = view.next.iter().filter_map(|next| Some(((next.cell?, true), next.colour)));
        let expected: HashMap<_, _> = balls.chain(previews).collect();
        self.pieces.retain(|key, (entity, colour)| {
            let is_kept = expected.get(key) == Some(colour);
            if !is_kept {
                self.commands.entity(*entity).insert(Removal { start_time: removal_time });
            }
            is_kept
        });
        for ((cell, is_preview), colour) in expected {
            if !self.pieces.contains_key(&(cell, is_preview)) {
                let growth = Growth { start_time: growth_time, initial_scale: 0.0 };
                self.spawn_piece(BallPiece { colour, cell, is_preview }, growth);
            }
        }
    }

    fn spawn_piece(&mut self, piece: BallPiece, growth: Growth) {
        let parts = create_ball_parts(piece.is_preview);
        let entity =
            self.commands.spawn((Name::new("Ball"), piece, growth, parts, ChildOf(self.grid)));
        self.pieces.insert((piece.cell, piece.is_preview), (entity.id(), piece.colour));
    }

    fn remove_line(&mut self, balls: &[Ball], points: u32) {
        if balls.is_empty() {
            return;
        }
        let start_time = self.timeline.settle_time;
        for (entity, _) in balls.iter().filter_map(|ball| self.pieces.remove(&(ball.cell, false))) {
            self.commands.entity(entity).insert(Removal { start_time });
        }
        let burst =
            Burst { start_time: start_time + SHRINK_SECONDS / 2.0, balls: balls.into(), points };
        self.commands.spawn((Name::new("Burst"), burst, ChildOf(self.grid)));
        self.schedule_sound(&sounds::REMOVE, 1.0);
        self.timeline.settle_time += SHRINK_SECONDS;
    }

    fn schedule_sound(&mut self, sound: &'static Sound, pitch: f32) {
        self.timeline.scheduled_sounds.push((self.timeline.settle_time, sound, pitch));
    }
}

fn advance_timeline(
    mut commands: Commands,
    mut context: GameContext<Lines>,
    mut timeline: ResMut<Timeline>,
    mut inputs: MessageReader<BoardInput>,
    selection: Res<Selection>,
    removals: Query<(Entity, &Removal)>,
    bursts: Query<(Entity, &Burst)>,
) {
    let seconds = context.delta_seconds();
    timeline.now += seconds;
    let now = timeline.now;
    for (_, sound, pitch) in timeline.scheduled_sounds.extract_if(.., |(time, ..)| *time <= now) {
        context.sounds.play_with_options(sound, PlaybackOptions { pitch, ..default() });
    }
    let removal_ends =
        removals.iter().map(|(entity, item)| (entity, item.start_time + SHRINK_SECONDS));
    let burst_ends = bursts.iter().map(|(entity, item)| (entity, item.start_time + BURST_SECONDS));
    for (entity, _) in removal_ends.chain(burst_ends).filter(|(_, end_time)| *end_time <= now) {
        commands.entity(entity).despawn();
    }

    if inputs.read().count() > 0 || selection.is_changed() {
        timeline.bounce_count = timeline.bounce_count.fract();
    }
    let can_bounce = selection.selected_cell.is_some() && !context.is_motion_reduced();
    let bounce_count = timeline.bounce_count + seconds / BOUNCE_SECONDS;
    timeline.bounce_count =
        if can_bounce { bounce_count.min(MAX_BOUNCE_COUNT) } else { MAX_BOUNCE_COUNT };

    let is_moving = now < timeline.settle_time + GROW_SECONDS
        || !bursts.is_empty()
        || timeline.bounce_count < MAX_BOUNCE_COUNT;
    context.report_animation(match (now < timeline.settle_time, is_moving) {
        (true, _) => AnimationStatus::Blocking,
        (false, true) => AnimationStatus::NonBlocking,
        (false, false) => AnimationStatus::Idle,
    });
}

fn update_poses(
    mut pieces: Query<(
        (&BallPiece, &Growth, Option<&Travel>, Option<&Removal>),
        (&mut BallPose, &mut Transform),
    )>,
    timeline: Res<Timeline>,
    selection: Res<Selection>,
) {
    let now = timeline.now;
    for ((piece, growth, travel, removal), (mut pose, mut transform)) in &mut pieces {
        let shrinkage = removal.map_or(0.0, |removal| {
            EaseFunction::BackIn.sample_clamped((now - removal.start_time) / SHRINK_SECONDS)
        });
        let full_scale = if piece.is_preview { PREVIEW_SCALE } else { 1.0 };
        let is_selected = selection.selected_cell == Some(piece.cell) && !piece.is_preview;
        let bounce_phase = if is_selected { timeline.bounce_count.fract() } else { 0.0 };
        let scale = full_scale * growth.get_scale(now) * (1.0 - shrinkage);
        pose.set_if_neq(BallPose::from_scale(scale).with_bounce(bounce_phase));

        let position = travel.and_then(|travel| travel.get_position(now));
        let position = position.unwrap_or(get_cell_center(piece.cell));
        transform.set_if_neq(Transform::from_translation(position.extend(0.0)));
    }
}

/// Returns the score without the points of lines that are still on the board.
pub(super) fn get_displayed_score(
    session: &Session<Lines>,
    timeline: &Timeline,
    bursts: &Query<&Burst>,
) -> u64 {
    let pending_bursts = bursts.iter().filter(|burst| timeline.now < burst.start_time);
    let pending_points: u64 = pending_bursts.map(|burst| u64::from(burst.points)).sum();
    session.view().score.saturating_sub(pending_points)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_travelling_ball_follows_its_path_round_a_corner() {
        let path = vec![Cell::new(0, 0), Cell::new(1, 0), Cell::new(1, 1)];
        let travel = Travel { path, start_time: 2.0, seconds: 1.0 };
        assert_eq!(travel.get_position(2.0), Some(vec2(0.5, 0.5)));
        assert!(travel.get_position(2.5).unwrap().abs_diff_eq(vec2(1.5, 0.5), 1e-5));
        assert_eq!(travel.get_position(3.0), None);
        assert_eq!(Travel { seconds: 0.0, ..travel }.get_position(2.0), None);
    }

    #[test]
    fn a_ball_is_invisible_until_its_growth_starts() {
        let growth = Growth { start_time: 1.0, initial_scale: PREVIEW_SCALE };
        let scales = [0.9, 1.0, 2.0].map(|now| growth.get_scale(now));
        assert!(Vec3::from(scales).abs_diff_eq(vec3(0.0, PREVIEW_SCALE, 1.0), 1e-5), "{scales:?}");
    }
}
