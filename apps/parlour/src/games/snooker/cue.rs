//! The stroke that is being aimed.

use std::f64::consts::{PI, TAU};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use snooker_core::{Ball, BallSet, Choice, ElevatedStroke, Event, Layout, Strike, Stroke, View};

use super::{
    AnimateSystems, SCHEDULE, Snooker,
    animation::TableAnimation,
    art::{Point, TableGeometry},
    input::InputState,
    reset_on_open,
};
use crate::session::{AnimationStatus, EventApplied, GameContext, StateReset, remote::Gestures};

/// In metres: the gap between the white and the tip at rest, and what a full pull adds to it.
pub(super) const RESTING_GAP: f32 = 0.018;
const MAX_BACKSWING: f32 = 0.3;
pub(super) const MAX_ELEVATION_DEGREES: f64 = 85.0;
const DEFAULT_PULL: f64 = 0.55;
const MIN_PULL: f64 = 0.04;
/// The exponential decay rate of the displayed cue's distance from its aim, per second.
const DECAY_RATE: f32 = 13.0;

#[derive(Resource)]
pub struct Cue {
    /// The stroke as the player has set it, before obstructions raise the cue or move its tip.
    pub(super) stroke: Stroke,
    /// The requested elevation, in radians.
    pub(super) elevation: f64,
    /// Whether the aim has stopped following the pointer.
    pub(super) is_locked: bool,
    /// The displayed direction minus the aim, in radians.
    aim_lag: f32,
    pub(super) opacity: f32,
}

/// A person's last stroke, and the position from which it was played.
#[derive(Resource, Default)]
pub(super) struct LastAttempt(Option<(View, ElevatedStroke)>);

/// What the player to act shows to the others in a network game.
#[derive(Serialize, Deserialize)]
struct AimGesture {
    #[serde(flatten)]
    stroke: Stroke,
    #[serde(default)]
    elevation: f64,
}

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((reset_on_open::<Cue>, reset_on_open::<LastAttempt>)).add_systems(
        SCHEDULE,
        (
            reset_cue.in_set(AnimateSystems::Start),
            (share_aim, ease_cue).chain().in_set(AnimateSystems::Aim),
        ),
    );
}

impl Default for Cue {
    fn default() -> Self {
        let stroke = Strike::plain(PI / 2.0, DEFAULT_PULL * DEFAULT_PULL).into();
        Self { stroke, elevation: 0.0, is_locked: false, aim_lag: 0.0, opacity: 0.0 }
    }
}

/// Returns the length of the pull, from 0 to 1, which is the power that the player sees. The cue's
/// speed is its square, which gives soft strokes most of the range.
pub(super) fn get_pull(strike: &Strike) -> f64 {
    strike.power.sqrt()
}

pub(super) fn get_backswing(strike: &Strike) -> f32 {
    RESTING_GAP + MAX_BACKSWING * get_pull(strike) as f32
}

/// Returns how many table lengths the white would run up and down an empty table at `power`.
fn measure_table_lengths(geometry: &TableGeometry, power: f64) -> f64 {
    let start = Point::new(geometry.size().x / 2.0, 2.0 * geometry.ball_radius());
    let white = geometry.strike(start, &Strike::plain(PI / 2.0, power)).ok();
    let Some(timeline) = white.and_then(|white| geometry.timeline(&[white]).ok()) else {
        return 0.0;
    };
    let path = timeline.path(Ball::WHITE, 0.0, timeline.duration());
    path.windows(2).map(|segment| segment[0].distance(segment[1])).sum::<f64>() / geometry.size().y
}

/// Returns a phrase such as "55% · 2.4 lengths", with the white's range on an empty table.
pub(super) fn describe_power(geometry: &TableGeometry, strike: &Strike) -> String {
    format!(
        "{:.0}% · {:.1} lengths",
        100.0 * get_pull(strike),
        measure_table_lengths(geometry, strike.power)
    )
}

/// Returns the smallest signed rotation from the angle `from` to the angle `to`.
pub(super) fn get_angle_difference(from: f64, to: f64) -> f64 {
    (to - from + PI).rem_euclid(TAU) - PI
}

/// Returns the position from which `stroke` plays the white.
pub(super) fn get_white_position(view: &View, stroke: &Stroke) -> Point {
    stroke.white.or(view.frame.layout.get(Ball::WHITE)).unwrap_or_default()
}

/// Returns a phrase such as "top and left side".
pub(super) fn describe_spin(tip: Point) -> String {
    let get_name = |offset: f64, negative, positive| {
        (offset.abs() > 0.04).then_some(if offset < 0.0 { negative } else { positive })
    };
    let parts = [get_name(tip.y, "screw", "top"), get_name(tip.x, "left side", "right side")];
    let parts: Vec<_> = parts.into_iter().flatten().collect();
    if parts.is_empty() { "no spin".into() } else { parts.join(" and ") }
}

/// Returns a phrase such as "40% power, top, cue raised 20°".
pub(super) fn describe_stroke(stroke: &ElevatedStroke) -> String {
    let strike = &stroke.stroke.strike;
    let text = format!("{:.0}% power, {}", 100.0 * get_pull(strike), describe_spin(strike.tip));
    match stroke.elevation.to_degrees() {
        0.0 => text,
        degrees => format!("{text}, cue raised {degrees:.0}°"),
    }
}

impl Cue {
    /// Creates a plain stroke at the nearest ball on that a straight stroke hits, or else at the
    /// nearest ball on.
    fn from_view(view: &View) -> Self {
        let mut cue = Self::default();
        let (white, on) = (get_white_position(view, &cue.stroke), view.frame.balls_on());
        let mut offsets: Vec<_> =
            on.iter().filter_map(|ball| Some(view.frame.layout.get(ball)? - white)).collect();
        offsets.sort_by(|a, b| a.length().total_cmp(&b.length()));
        let hits_ball_on = |offset: &&Point| {
            let guide = view.guide(&Strike::plain(offset.angle(), 1.0).into()).ok();
            guide.and_then(|guide| guide.ghost?.ball).is_some_and(|ball| on.contains(ball))
        };
        if let Some(nearest) = offsets.iter().find(hits_ball_on).or(offsets.first()) {
            cue.stroke.strike.aim = nearest.angle();
        }
        cue
    }

    pub fn get_requested(&self) -> ElevatedStroke {
        ElevatedStroke { stroke: self.stroke, elevation: self.elevation }
    }

    /// Returns the stroke as it would be played, clear of what is behind the white.
    pub(super) fn get_fitted(&self, view: &View) -> ElevatedStroke {
        view.fit_cue(&self.get_requested()).unwrap_or(self.get_requested())
    }

    /// The direction in which the cue is drawn, which follows the aim smoothly.
    pub(super) fn get_displayed_aim(&self) -> f64 {
        self.stroke.strike.aim + f64::from(self.aim_lag)
    }

    /// Returns the balls at rest, with the white where its player has placed it.
    pub(super) fn get_layout(&self, view: &View) -> Layout {
        let mut layout = view.frame.layout;
        self.stroke.white.into_iter().for_each(|position| layout.insert(Ball::WHITE, position));
        layout
    }

    pub(super) fn set_stroke(&mut self, ElevatedStroke { stroke, elevation }: ElevatedStroke) {
        self.lock_aim(stroke.strike.aim);
        (self.stroke, self.elevation) = (stroke, elevation);
    }

    pub(super) fn set_pull(&mut self, pull: f64) {
        self.stroke.strike.power = pull.clamp(MIN_PULL, 1.0).powi(2);
    }

    pub(super) fn set_tip(&mut self, tip: Point) {
        self.stroke.strike = Strike { tip, ..self.stroke.strike }.clamped();
    }

    pub(super) fn set_elevation_degrees(&mut self, degrees: f64) {
        self.elevation = degrees.round().clamp(0.0, MAX_ELEVATION_DEGREES).to_radians();
    }

    pub(super) fn aim_at(&mut self, view: &View, target: Point) {
        let offset = target - get_white_position(view, &self.stroke);
        // Within the white, the direction would be unstable.
        if offset.length() > view.table.ball_radius() {
            self.stroke.strike.aim = offset.angle();
        }
    }

    /// Rotates the aim by `degrees` to the player's left, and locks it.
    pub(super) fn rotate_aim(&mut self, degrees: f64) {
        self.lock_aim((self.stroke.strike.aim + degrees.to_radians()).rem_euclid(TAU));
    }

    /// Aims at the center of the next of `balls` to the right or, if `is_leftward`, to the left.
    pub(super) fn aim_at_next_ball(&mut self, view: &View, balls: BallSet, is_leftward: bool) {
        let (white, aim) = (get_white_position(view, &self.stroke), self.stroke.strike.aim);
        let aims =
            balls.iter().filter_map(|ball| Some((view.frame.layout.get(ball)? - white).angle()));
        let sign = if is_leftward { 1.0 } else { -1.0 };
        let get_rotation = |to: &f64| (sign * (to - aim) - 1e-6).rem_euclid(TAU);
        if let Some(next) = aims.min_by(|a, b| get_rotation(a).total_cmp(&get_rotation(b))) {
            self.lock_aim(next);
        }
    }

    fn lock_aim(&mut self, aim: f64) {
        self.aim_lag = get_angle_difference(aim, self.get_displayed_aim()) as f32;
        (self.stroke.strike.aim, self.is_locked) = (aim, true);
    }
}

/// Whether two views have the same striker, ball on and balls, apart from a white that is in hand.
fn is_same_position(first: &View, second: &View) -> bool {
    let [first, second] = [first, second].map(|view| {
        let mut layout = view.frame.layout;
        if view.frame.in_hand {
            layout.remove(Ball::WHITE);
        }
        (layout, view.frame.striker, view.frame.on)
    });
    first == second
}

/// Sets the cue for a new position. In the position of the last attempt, it restores that stroke.
pub(super) fn reset_cue(
    context: GameContext<Snooker>,
    mut cue: ResMut<Cue>,
    mut attempt: ResMut<LastAttempt>,
    mut events: MessageReader<EventApplied<Snooker>>,
    mut resets: MessageReader<StateReset<Snooker>>,
) {
    let mut needs_reset = resets.read().count() > 0;
    for EventApplied { before, event, .. } in events.read() {
        match event {
            // The player may already have aimed.
            Event::Chose(Choice::Play) | Event::PartnersSwapped => {}
            Event::Placed(..) => cue.stroke = cue.stroke.strike.into(),
            _ => needs_reset = true,
        }
        if let Event::Stroke(played) = event
            && context.is_person_in(before, before.frame.striker)
        {
            attempt.0 = Some((
                before.clone(),
                ElevatedStroke { stroke: played.stroke, elevation: cue.elevation },
            ));
        }
    }
    if needs_reset {
        let view = context.view();
        *cue = Cue::from_view(view);
        if let Some((_, previous)) =
            attempt.0.as_ref().filter(|(before, _)| is_same_position(before, view))
        {
            let white = previous.stroke.white.filter(|_| view.frame.in_hand);
            cue.set_stroke(ElevatedStroke {
                stroke: Stroke { nominee: None, white, ..previous.stroke },
                ..*previous
            });
        }
    }
}

fn share_aim(
    context: GameContext<Snooker>,
    mut cue: ResMut<Cue>,
    mut gestures: ResMut<Gestures>,
    animation: Res<TableAnimation>,
    input: Res<InputState>,
) {
    if input.can_aim(&context, &animation) {
        gestures.set_outgoing(&AimGesture { stroke: cue.stroke, elevation: cue.elevation });
    } else if animation.is_awaiting_stroke(&context)
        && let Some(AimGesture { stroke, elevation }) = gestures.take_incoming()
        && context.view().fit_cue(&ElevatedStroke { stroke, elevation }).is_ok()
    {
        cue.set_stroke(ElevatedStroke { stroke, elevation });
    }
}

pub(super) fn ease_cue(
    mut context: GameContext<Snooker>,
    mut cue: ResMut<Cue>,
    animation: Res<TableAnimation>,
) {
    if animation.is_rolling() {
        return;
    }
    cue.aim_lag.smooth_nudge(&0.0, DECAY_RATE, context.delta_seconds());
    cue.opacity.smooth_nudge(&1.0, DECAY_RATE, context.delta_seconds());
    if context.is_motion_reduced() || (cue.aim_lag.abs() < 1e-3 && cue.opacity > 0.98) {
        (cue.aim_lag, cue.opacity) = (0.0, 1.0);
    } else {
        context.report_animation(AnimationStatus::NonBlocking);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_angle_difference_takes_the_shorter_direction() {
        assert!((get_angle_difference(0.1, TAU - 0.1) + 0.2).abs() < 1e-12);
        assert!((get_angle_difference(TAU - 0.1, 0.1) - 0.2).abs() < 1e-12);
    }

    #[test]
    fn the_power_scale_matches_the_closed_form_before_the_first_cushion() {
        // A stunned ball at 0.9 m/s slides for 12v²/(49μg), then rolls from 5v/7 at 0.125 m/s².
        let expected = (12.0 * 0.81 / (49.0 * 0.212 * 9.81) + 0.81 * 25.0 / 49.0 / 0.25) / 3.569;
        assert!((measure_table_lengths(&TableGeometry::tournament(), 0.1) - expected).abs() < 1e-9);
    }

    #[test]
    fn a_stroke_is_described_with_its_spin_and_elevation() {
        let strike = Strike { aim: 0.0, power: 0.16, tip: Point::new(-0.2, 0.3) };
        let stroke = ElevatedStroke { stroke: strike.into(), elevation: 20f64.to_radians() };
        assert_eq!(describe_stroke(&stroke), "40% power, top and left side, cue raised 20°");
    }
}
