//! The playback of one stroke: the poses of the balls and the cue at any time.

use bevy::prelude::*;
use snooker_core::{Ball, BallSet, ElevatedStroke, Layout, PlayedStroke, Timeline, View};

use super::{
    art::{BallPose, CuePose, to_scene_position},
    cue::{RESTING_GAP, get_backswing, get_white_position},
};

/// The durations of the cue's backswing and of its forward stroke, which ends at time zero.
pub(super) const BACKSWING_SECONDS: f64 = 0.55;
pub(super) const THRUST_SECONDS: f64 = 0.09;
/// The times from a pot until the ball is out of sight, and until it reaches the ball return.
const SINK_SECONDS: f64 = 0.42;
const RETURN_SECONDS: f64 = 0.6;
/// Playback accelerates once every ball is slower than twice this many m/s.
const SLOW_SPEED: f64 = 0.3;

pub(super) type BallRotations = [Quat; Ball::COUNT];

pub(super) struct ShotPlayback {
    pub before: View,
    pub stroke: ElevatedStroke,
    pub timeline: Timeline,
    pub initial_rotations: BallRotations,
}

impl ShotPlayback {
    /// `timeline` is that of `played`, if resolving it has produced one.
    pub fn new(
        before: &View,
        played: &PlayedStroke,
        timeline: Option<&Timeline>,
        initial_rotations: BallRotations,
    ) -> Self {
        let simulate = || {
            before
                .replay_timeline(played)
                .expect("an applied stroke is valid in the view before it")
        };
        Self {
            before: before.clone(),
            stroke: ElevatedStroke { stroke: played.stroke, elevation: played.elevation },
            timeline: timeline.cloned().unwrap_or_else(simulate),
            initial_rotations,
        }
    }

    pub fn get_end_time(&self) -> f64 {
        let return_times = self.timeline.pots().map(|pot| pot.time + RETURN_SECONDS);
        return_times.fold(self.timeline.duration(), f64::max)
    }

    /// Returns a playback rate that rises smoothly from 1 after the last impact.
    pub fn get_accelerated_rate(&self, time: f64) -> f64 {
        let last_impact_time = self.timeline.impacts().last().map_or(0.0, |impact| impact.time);
        let states = BallSet::ALL.iter().filter_map(|ball| self.timeline.state(ball, time));
        let max_speed = states.map(|state| state.vel.length()).fold(0.0, f64::max);
        let ramp = (time - last_impact_time - SINK_SECONDS).clamp(0.0, 1.0);
        1.0 + ramp * (2.0 - max_speed / SLOW_SPEED).clamp(0.0, 1.5)
    }

    pub fn get_layout(&self, time: f64) -> Layout {
        BallSet::ALL
            .iter()
            .filter_map(|ball| Some((ball, self.timeline.state(ball, time)?.pos)))
            .collect()
    }

    /// Returns the potted balls that have reached the ball return at `time`.
    pub fn get_returned_balls(&self, time: f64) -> BallSet {
        self.timeline
            .pots()
            .filter(|pot| time > pot.time + RETURN_SECONDS)
            .map(|pot| pot.ball)
            .collect()
    }

    pub fn get_rotation(&self, ball: Ball, time: f64) -> Quat {
        let rotation =
            Quat::from_array(self.timeline.orientation(ball, time).map(|part| part as f32));
        (rotation * self.initial_rotations[ball.index()]).normalize()
    }

    pub fn get_ball_pose(&self, ball: Ball, time: f64) -> Option<BallPose> {
        let rotation = self.get_rotation(ball, time);
        if let Some(state) = self.timeline.state(ball, time) {
            let speed = if time < 0.0 { 0.0 } else { state.vel.length() as f32 };
            return Some(BallPose { speed, ..BallPose::new(state.pos, rotation) });
        }
        let pot =
            self.timeline.pots().find(|pot| pot.ball == ball && time < pot.time + SINK_SECONDS)?;
        let (age, pocket) = (time - pot.time, self.before.table.pockets()[pot.pocket]);
        let depth = (age / SINK_SECONDS) as f32;
        // A faster ball reaches the center of the pocket sooner.
        let decay_rate = (pot.state.vel.length() / pocket.radius).max(7.0);
        let position = pocket.centre + (pot.state.pos - pocket.centre) * (-decay_rate * age).exp();
        let spin = Quat::from_scaled_axis(Vec3::from_array(
            pot.state.omega.map(|rate| (rate * age) as f32),
        ));
        Some(BallPose {
            height: -depth,
            opacity: 1.0 - depth.powi(3),
            ..BallPose::new(position, spin * rotation)
        })
    }

    /// `fades_in` is for a cue that was not on the table before the backswing.
    pub fn get_cue_pose(&self, time: f64, fades_in: bool) -> CuePose {
        let ElevatedStroke { stroke, elevation } = self.stroke;
        let backswing = get_backswing(&stroke.strike);
        let ease = |function: EaseFunction, progress: f64| function.sample_clamped(progress as f32);
        let gap = if time < -THRUST_SECONDS {
            backswing.lerp(
                RESTING_GAP,
                ease(EaseFunction::SmoothStep, (-THRUST_SECONDS - time) / BACKSWING_SECONDS),
            )
        } else if time < 0.0 {
            backswing * ease(EaseFunction::QuadraticOut, -time / THRUST_SECONDS)
        } else {
            // A raised cue has less room to follow through.
            -0.25 * backswing * ease(EaseFunction::CubicOut, time / 0.25)
                / (1.0 + 8.0 * elevation as f32)
        };
        let age = time + THRUST_SECONDS + BACKSWING_SECONDS;
        let presence = if fades_in { ease(EaseFunction::SmoothStep, age / 0.2) } else { 1.0 };
        CuePose {
            white: to_scene_position(get_white_position(&self.before, &stroke)),
            aim: stroke.strike.aim,
            tip: stroke.strike.tip,
            elevation: elevation as f32,
            gap,
            opacity: presence - ease(EaseFunction::SmoothStep, (time - 0.2) / 0.45),
        }
    }
}
