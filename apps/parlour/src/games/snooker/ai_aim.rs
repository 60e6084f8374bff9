//! The animation of a computer player's cue before its stroke.

use std::f32::consts::PI;

use bevy::prelude::*;
use snooker_core::{Action, ElevatedStroke, Strike, Stroke, View, ai::Decision};

use super::cue::{get_angle_difference, get_white_position};

/// The durations of the turn to a stroke, of the hold on it, and of one practice swing.
const TURN_SECONDS: f32 = 0.45;
const HOLD_SECONDS: f32 = 0.3;
const FEATHER_SECONDS: f32 = 0.42;
/// Aims that differ by fewer radians than this are not shown separately.
const MIN_AIM_DIFFERENCE: f64 = 0.02;

/// Moves the cue through some rejected strokes to the chosen one.
pub(super) struct AiAimAnimation {
    /// The cue's initial setting, the alternatives, and the chosen stroke if there is one.
    strokes: Vec<ElevatedStroke>,
    feather_count: f32,
    pause_seconds: f32,
    elapsed_seconds: f32,
}

impl AiAimAnimation {
    pub fn new(initial: ElevatedStroke, decision: &Decision, alternative_count: usize) -> Self {
        let chosen = decision.action.stroke();
        let pause_seconds = match decision.action {
            _ if chosen.is_some() => 0.0,
            // Time to read the result of the frame.
            Action::Rack => 3.0,
            _ => 0.8,
        };
        let mut strokes: Vec<_> = chosen.into_iter().collect();
        for plan in &decision.plans {
            let is_distinct = |other: &ElevatedStroke| {
                get_angle_difference(other.stroke.strike.aim, plan.stroke.strike.aim).abs()
                    > MIN_AIM_DIFFERENCE
            };
            if strokes.len() <= alternative_count && strokes.iter().all(is_distinct) {
                strokes.push(plan.elevated_stroke());
            }
        }
        strokes.push(initial);
        strokes.reverse();
        let feather_count = if chosen.is_some() { alternative_count.min(2) as f32 } else { 0.0 };
        Self { strokes, feather_count, pause_seconds, elapsed_seconds: 0.0 }
    }

    /// The time since the cue settled on the last stroke. It is negative before then.
    fn get_settled_seconds(&self) -> f32 {
        self.elapsed_seconds - (self.strokes.len() - 1) as f32 * (TURN_SECONDS + HOLD_SECONDS)
    }

    pub fn is_finished(&self) -> bool {
        self.get_settled_seconds() >= self.feather_count * FEATHER_SECONDS + self.pause_seconds
    }

    pub fn finish(&mut self) {
        let end_seconds = self.feather_count * FEATHER_SECONDS + self.pause_seconds + HOLD_SECONDS;
        self.elapsed_seconds += (end_seconds - self.get_settled_seconds()).max(0.0);
    }

    /// The distance in metres by which a practice swing has drawn the cue back.
    pub fn get_feathering_distance(&self) -> f32 {
        0.05 * (PI * (self.get_settled_seconds() / FEATHER_SECONDS).clamp(0.0, self.feather_count))
            .sin()
            .powi(2)
    }

    /// Advances by `seconds`, and returns the cue's setting.
    pub fn advance(&mut self, seconds: f32, view: &View) -> ElevatedStroke {
        self.elapsed_seconds += seconds;
        let period = TURN_SECONDS + HOLD_SECONDS;
        let index = (self.elapsed_seconds / period) as usize;
        let [from, to] =
            [index, index + 1].map(|index| self.strokes[index.min(self.strokes.len() - 1)]);
        let fraction = f64::from(
            EaseFunction::SmoothStep.sample_clamped(self.elapsed_seconds % period / TURN_SECONDS),
        );
        let (start, end) = (from.stroke.strike, to.stroke.strike);
        let strike = Strike {
            aim: start.aim + get_angle_difference(start.aim, end.aim) * fraction,
            power: start.power.lerp(end.power, fraction),
            tip: start.tip + (end.tip - start.tip) * fraction,
        };
        let [first, second] = [from, to].map(|setting| get_white_position(view, &setting.stroke));
        let white = view.frame.in_hand.then(|| first + (second - first) * fraction);
        ElevatedStroke {
            stroke: Stroke { strike, white, ..to.stroke },
            elevation: from.elevation.lerp(to.elevation, fraction),
        }
    }
}

#[cfg(test)]
mod tests {
    use snooker_core::{Options, Seed};

    use super::*;

    #[test]
    fn finishing_sets_the_cue_to_the_chosen_stroke() {
        let game = snooker_core::Snooker::new(&Options::default(), &mut Seed(0).rng()).unwrap();
        let chosen = ElevatedStroke { stroke: Strike::plain(1.0, 0.2).into(), elevation: 0.5 };
        let decision = Decision { action: chosen.into(), plans: Vec::new() };
        let mut animation =
            AiAimAnimation::new(Stroke::from(Strike::plain(2.0, 0.5)).into(), &decision, 2);
        assert!(
            animation.advance(0.1, game.state()).stroke.strike.aim > 1.5
                && !animation.is_finished()
        );
        animation.finish();
        let actual = animation.advance(0.0, game.state());
        assert_eq!((actual.stroke.strike.aim, animation.is_finished()), (1.0, true));
        assert!((actual.elevation - 0.5).abs() < 1e-12);
    }
}
