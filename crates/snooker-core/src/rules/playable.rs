//! The generic interface of `game-core`.

use alloc::{vec, vec::Vec};

use game_core::{
    Playable, Seat,
    sampling::{choose, sample_index},
};
use rand::{Rng, RngExt};

use crate::{Action, Ball, Phase, Snooker, Strike, Stroke, Vec2};

impl Playable for Snooker {
    fn player_count(&self) -> usize {
        if self.state().options.is_solo() { 1 } else { 2 }
    }

    /// The points in the current frame, or a drill's score.
    fn score(&self, seat: Seat) -> i64 {
        let view = self.state();
        match view.options.drill {
            Some(_) if seat == Seat::First => view.drill_progress.score.into(),
            _ => view.frame.scores[seat].into(),
        }
    }

    fn legal_actions(&self) -> Option<Vec<Action>> {
        let view = self.state();
        match view.phase {
            Phase::MatchOver(..) => Some(Vec::new()),
            Phase::FrameOver(..) => Some(vec![Action::Rack]),
            Phase::RerackOffered => {
                Some(view.choices().iter().copied().map(Action::Choose).collect())
            }
            _ if view.options.practice && view.frame.balls_on().is_empty() => {
                Some(vec![Action::Rack])
            }
            Phase::Stroke | Phase::AfterFoul | Phase::AfterToss => None,
        }
    }

    /// Samples one of the referee's choices if there are any, or else a stroke towards a ball on,
    /// with random thickness, power and spin.
    fn sample_action(&self, rng: &mut impl Rng) -> Option<Action> {
        if let Some(actions) = self.legal_actions() {
            return choose(&actions, rng).copied();
        }
        let (view, frame) = (self.state(), &self.state().frame);
        if !view.choices().is_empty() {
            return choose(view.choices(), rng).copied().map(Action::Choose);
        }
        let target =
            frame.balls_on().iter().nth(sample_index(frame.balls_on().len().max(1), rng))?;
        let offset = frame.layout.position(target) - frame.layout.position(Ball::WHITE);
        let mut sample_signed = || 2.0 * rng.random::<f64>() - 1.0;
        let lateral =
            offset.normalize().perp() * (view.table.spec().ball_diameter * sample_signed());
        let strike = Strike {
            aim: (offset + lateral).angle(),
            power: 0.45 + 0.35 * sample_signed(),
            tip: Vec2::new(sample_signed(), sample_signed()) * 0.3,
        };
        let (strike, _) = view.table.fit_cue(&frame.layout, strike, 0.0);
        Some(Action::Stroke(Stroke { white: None, nominee: Some(target.colour()), strike }))
    }
}
