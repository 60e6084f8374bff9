//! The phase of a turn as it is displayed, and the poses of the ball and cue entities.

use bevy::prelude::*;

use parlour_ui::scene::BoardViewport;
use snooker_core::{
    Ball, BallSet, Choice, ElevatedStroke, Event, Layout, Phase, PlayedStroke, View,
};

use super::{
    AnimateSystems, SCHEDULE, Snooker,
    ai_aim::AiAimAnimation,
    art::{BallPose, CuePose, get_initial_rotation, to_scene_position},
    cue::{self, Cue, RESTING_GAP},
    input::{self, InputState},
    reset_on_open,
    scene::BallPiece,
    shot::{BACKSWING_SECONDS, BallRotations, ShotPlayback, THRUST_SECONDS},
    sounds,
};
use crate::session::{
    AiActionPlanned, AnimationStatus, EventApplied, GameContext, Session, StateReset,
};

const SETTLE_SECONDS: f32 = 0.45;
const FAST_FORWARD_RATE: f64 = 4.0;

#[derive(Default)]
enum TurnPhase {
    /// The balls are at rest, for a person to aim or choose.
    #[default]
    Idle,
    AiAiming(AiAimAnimation),
    /// The last shot is playing. The cue hits the white at `time` zero.
    Rolling {
        time: f64,
        is_fast_forward: bool,
        is_repeat: bool,
    },
    /// The referee moves the balls from the layout `from` to that of the view.
    Settling {
        from: Box<Layout>,
        progress: f32,
        is_after_shot: bool,
    },
}

#[derive(Resource)]
pub struct TableAnimation {
    phase: TurnPhase,
    rotations: BallRotations,
    last_shot: Option<ShotPlayback>,
}

/// The balls of a stroke have stopped, so its result can be shown. A repeat does not write it.
#[derive(Message)]
pub(super) struct ShotFinished;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(reset_on_open::<TableAnimation>).add_message::<ShotFinished>().add_systems(
        SCHEDULE,
        (
            start_animation
                .before(cue::reset_cue)
                .before(input::reset_input)
                .in_set(AnimateSystems::Start),
            (start_ai_aim, advance_animation).chain().in_set(AnimateSystems::Advance),
            (update_ball_poses, update_cue_pose).in_set(AnimateSystems::Pose),
        ),
    );
}

impl Default for TableAnimation {
    fn default() -> Self {
        Self {
            phase: default(),
            rotations: std::array::from_fn(get_initial_rotation),
            last_shot: None,
        }
    }
}

impl TableAnimation {
    pub fn is_rolling(&self) -> bool {
        matches!(self.phase, TurnPhase::Rolling { .. })
    }

    /// Returns the stroke that is playing, or else the one that `cue` is set to.
    pub fn get_displayed_stroke(&self, cue: &Cue, view: &View) -> ElevatedStroke {
        self.get_playing_shot().map_or_else(|| cue.get_fitted(view), |(shot, _)| shot.stroke)
    }

    /// Returns the view that does not reveal the result of a shot that is playing.
    pub(super) fn get_displayed_view<'a>(&'a self, session: &'a Session<Snooker>) -> &'a View {
        self.get_playing_shot().map_or(session.view(), |(shot, _)| &shot.before)
    }

    /// Whether the balls are at rest with a stroke to be played, by anyone.
    pub(super) fn is_awaiting_stroke(&self, session: &Session<Snooker>) -> bool {
        !self.is_rolling()
            && session.status().turn().is_some()
            && matches!(session.view().phase, Phase::Stroke | Phase::AfterFoul | Phase::AfterToss)
    }

    /// Returns the shot that is playing, and its time.
    pub(super) fn get_playing_shot(&self) -> Option<(&ShotPlayback, f64)> {
        let TurnPhase::Rolling { time, .. } = self.phase else { return None };
        Some((self.last_shot.as_ref()?, time))
    }

    pub(super) fn last_shot(&self) -> Option<&ShotPlayback> {
        self.last_shot.as_ref()
    }

    pub(super) fn is_ai_aiming(&self) -> bool {
        matches!(self.phase, TurnPhase::AiAiming(_))
    }

    /// A press at this time was meant to skip the shot, and must not play the next one.
    pub(super) fn has_just_stopped(&self) -> bool {
        matches!(self.phase, TurnPhase::Settling { is_after_shot: true, .. })
    }

    pub(super) fn is_repeat(&self) -> bool {
        matches!(self.phase, TurnPhase::Rolling { is_repeat: true, .. })
    }

    pub(super) fn is_fast_forward(&self) -> bool {
        matches!(self.phase, TurnPhase::Rolling { is_fast_forward: true, .. })
    }

    pub(super) fn get_rotation(&self, ball: Ball) -> Quat {
        self.rotations[ball.index()]
    }

    /// Returns the balls that have not reached the ball return.
    pub(super) fn get_balls_in_play(&self, view: &View) -> BallSet {
        match self.get_playing_shot().filter(|_| !self.is_repeat()) {
            Some((shot, time)) => shot.before.frame.layout.balls() - shot.get_returned_balls(time),
            None => view.frame.layout.balls(),
        }
    }

    /// Ends the computer's aiming, speeds up a shot, or skips a shot that is already sped up.
    /// Returns false if there is nothing to speed up.
    pub(super) fn fast_forward(&mut self) -> bool {
        match (&mut self.phase, &self.last_shot) {
            (TurnPhase::AiAiming(aim), _) => aim.finish(),
            (TurnPhase::Rolling { time, is_fast_forward, .. }, Some(shot)) => {
                if std::mem::replace(is_fast_forward, true) {
                    *time = shot.get_end_time() + 1.0;
                }
            }
            _ => return false,
        }
        true
    }

    /// Plays `played` again from the view `before`, without changing the position.
    pub(super) fn repeat_shot(&mut self, before: &View, played: &PlayedStroke) {
        self.last_shot
            .get_or_insert_with(|| ShotPlayback::new(before, played, None, self.rotations));
        let time = -THRUST_SECONDS - BACKSWING_SECONDS;
        self.phase = TurnPhase::Rolling { time, is_fast_forward: false, is_repeat: true };
    }

    /// Starts to move the balls to the view's layout, from `from` or from a shot that is playing.
    fn start_settling(&mut self, from: Layout) {
        let from = self.get_playing_shot().map_or(from, |(shot, time)| shot.get_layout(time));
        self.phase =
            TurnPhase::Settling { from: Box::new(from), progress: 0.0, is_after_shot: false };
    }

    /// `target` is the layout at rest.
    fn get_ball_pose(
        &self,
        ball: Ball,
        target: &Layout,
        is_motion_reduced: bool,
    ) -> Option<BallPose> {
        if let Some((shot, time)) = self.get_playing_shot() {
            return shot.get_ball_pose(ball, time);
        }
        let get_pose =
            |layout: &Layout| Some(BallPose::new(layout.get(ball)?, self.get_rotation(ball)));
        let (TurnPhase::Settling { from, progress, .. }, false) = (&self.phase, is_motion_reduced)
        else {
            return get_pose(target);
        };
        let fraction = EaseFunction::CubicInOut.sample_clamped(*progress);
        match (get_pose(from), get_pose(target)) {
            (Some(from), Some(to)) => {
                Some(BallPose { position: from.position.lerp(to.position, fraction), ..to })
            }
            (Some(from), None) => {
                Some(BallPose { height: fraction, opacity: 1.0 - fraction, ..from })
            }
            (None, to) => Some(BallPose { height: 1.0 - fraction, opacity: fraction, ..to? }),
        }
    }
}

fn start_animation(
    context: GameContext<Snooker>,
    mut animation: ResMut<TableAnimation>,
    mut viewport: Single<&mut BoardViewport>,
    mut events: MessageReader<EventApplied<Snooker>>,
    mut resets: MessageReader<StateReset<Snooker>>,
    cue: Res<Cue>,
    input: Res<InputState>,
) {
    for StateReset { before } in resets.read() {
        animation.start_settling(before.as_ref().unwrap_or(context.view()).frame.layout);
        animation.last_shot = None;
    }
    for EventApplied { before, event, after, playback, .. } in events.read() {
        match event {
            Event::Stroke(played) => {
                animation.last_shot =
                    Some(ShotPlayback::new(before, played, playback.as_ref(), animation.rotations));
                let time =
                    -THRUST_SECONDS - if input.is_cue_pulled() { 0.0 } else { BACKSWING_SECONDS };
                animation.phase =
                    TurnPhase::Rolling { time, is_fast_forward: false, is_repeat: false };
                viewport.reset_zoom();
            }
            Event::Chose(Choice::Play) | Event::PartnersSwapped => {
                if animation.is_ai_aiming() {
                    animation.phase = TurnPhase::Idle;
                }
            }
            Event::Placed(..) => animation.start_settling(after.frame.layout),
            _ => {
                animation.start_settling(cue.get_layout(before));
                viewport.reset_zoom();
            }
        }
    }
}

fn start_ai_aim(
    context: GameContext<Snooker>,
    mut animation: ResMut<TableAnimation>,
    mut plans: MessageReader<AiActionPlanned<Snooker>>,
    cue: Res<Cue>,
) {
    if let Some(AiActionPlanned { analysis: Some(analysis), .. }) = plans.read().last()
        && let Some(level) =
            context.status().turn().and_then(|seat| context.get_player(seat).get_computer_level())
    {
        let alternative_count =
            if context.is_motion_reduced() { 0 } else { level.to_level() as usize };
        animation.phase = TurnPhase::AiAiming(AiAimAnimation::new(
            cue.get_requested(),
            &analysis.decision,
            alternative_count,
        ));
    }
}

fn advance_animation(
    mut context: GameContext<Snooker>,
    mut animation: ResMut<TableAnimation>,
    mut cue: ResMut<Cue>,
    mut finished_shots: MessageWriter<ShotFinished>,
) {
    let seconds = context.delta_seconds();
    let TableAnimation { phase, rotations, last_shot } = &mut *animation;
    match (&mut *phase, last_shot) {
        (TurnPhase::AiAiming(aim), _) => {
            ElevatedStroke { stroke: cue.stroke, elevation: cue.elevation } =
                aim.advance(seconds, context.view());
        }
        (TurnPhase::Rolling { time, is_fast_forward, is_repeat }, Some(shot)) => {
            let rate = match (*is_fast_forward, context.preferences().accelerates_endings) {
                (true, _) => FAST_FORWARD_RATE,
                (false, true) => shot.get_accelerated_rate(*time),
                (false, false) => 1.0,
            };
            let interval = *time..*time + rate * f64::from(seconds);
            *time = interval.end;
            let impacts =
                shot.timeline.impacts().iter().filter(|impact| interval.contains(&impact.time));
            sounds::play_impacts(
                &mut context.sounds,
                &shot.before.table,
                impacts.copied().collect(),
            );
            if interval.end > shot.get_end_time() {
                BallSet::ALL.iter().for_each(|ball| {
                    rotations[ball.index()] = shot.get_rotation(ball, interval.end)
                });
                if !*is_repeat {
                    finished_shots.write(ShotFinished);
                }
                *phase = TurnPhase::Settling {
                    from: Box::new(shot.timeline.shot().rest),
                    progress: 0.0,
                    is_after_shot: true,
                };
            }
        }
        (TurnPhase::Settling { progress, .. }, _) if *progress + seconds / SETTLE_SECONDS < 1.0 => {
            *progress += seconds / SETTLE_SECONDS;
        }
        _ => *phase = TurnPhase::Idle,
    }
    context.report_animation(match phase {
        TurnPhase::Idle => AnimationStatus::Idle,
        TurnPhase::AiAiming(aim) if aim.is_finished() => AnimationStatus::Idle,
        _ => AnimationStatus::Blocking,
    });
}

fn update_ball_poses(
    context: GameContext<Snooker>,
    mut balls: Query<(&BallPiece, &mut BallPose)>,
    animation: Res<TableAnimation>,
    cue: Res<Cue>,
    input: Res<InputState>,
) {
    let mut layout = cue.get_layout(context.view());
    input.held_ball.into_iter().for_each(|held| layout.remove(held.ball));
    for (BallPiece(ball), mut pose) in &mut balls {
        pose.set_if_neq(
            animation
                .get_ball_pose(*ball, &layout, context.is_motion_reduced())
                .unwrap_or_default(),
        );
    }
}

pub(super) fn update_cue_pose(
    context: GameContext<Snooker>,
    mut pose: Single<&mut CuePose>,
    animation: Res<TableAnimation>,
    cue: Res<Cue>,
    input: Res<InputState>,
) {
    if let Some((shot, time)) = animation.get_playing_shot() {
        **pose = shot.get_cue_pose(time, context.is_replay() || animation.is_repeat());
        return;
    }
    let ElevatedStroke { stroke, elevation } = cue.get_fitted(context.view());
    let white = input.held_ball.filter(|held| held.ball == Ball::WHITE).map(|held| held.position);
    **pose = CuePose {
        white: to_scene_position(white.unwrap_or(cue::get_white_position(context.view(), &stroke))),
        aim: cue.get_displayed_aim(),
        tip: stroke.strike.tip,
        elevation: elevation as f32,
        gap: match &animation.phase {
            _ if input.is_cue_pulled() => cue::get_backswing(&stroke.strike),
            TurnPhase::AiAiming(aim) => RESTING_GAP + aim.get_feathering_distance(),
            _ => RESTING_GAP,
        },
        opacity: if input.is_cue_visible(&context, &animation) { cue.opacity } else { 0.0 },
    };
}
