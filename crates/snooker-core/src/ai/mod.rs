//! A computer player and a coach. Its only inputs are the [`View`] and the random number generator.
//!
//! ```
//! use snooker_core::{Level, Options, Seed, Snooker, ai::Computer};
//!
//! let mut rng = Seed(7).rng();
//! let mut game = Snooker::new(&Options { reds: 6, ..Options::default() }, &mut rng)?;
//! let computer = Computer::at(Level::Normal);
//! while let Some(decision) = computer.decide(game.state(), &mut rng) {
//!     game.play(&decision.action, &mut rng)?;
//! }
//! assert!(game.state().status().outcome().is_some());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod apertures;
mod candidate;
mod evaluation;
mod plan;
mod pot_lines;
mod routes;
mod search;
mod skill;

use alloc::vec::Vec;

use game_core::{ComputerPlayer, Level};
pub use plan::{Intent, Plan};
use rand::Rng;
pub use skill::{Skill, Style};

use crate::{Action, Ball, Choice, Phase, RangeError, Snooker, View};
use apertures::PocketApertures;
use search::{estimate_success, search_strokes};

/// With close scores, a re-rack is accepted after this many scoreless strokes.
const STALEMATE_STROKE_COUNT: u32 = 6;

/// The result of a search.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Decision {
    /// The chosen action. After a foul, a stroke implies [`Choice::Play`].
    pub action: Action,
    /// The distinct strokes that were evaluated, best first. If `action` is a stroke, it is the
    /// first.
    pub plans: Vec<Plan>,
}

/// A computer player. It keeps no state between decisions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Computer {
    skill: Skill,
}

impl Computer {
    /// Creates a player with a custom `skill`.
    ///
    /// # Errors
    /// If a value is out of range or not a number.
    pub fn new(skill: Skill) -> Result<Self, RangeError> {
        skill.validate().map(|()| Computer { skill })
    }

    /// Creates the player for `level`.
    pub fn at(level: Level) -> Self {
        Computer { skill: Skill::from_level(level) }
    }

    /// Returns this player with `style`.
    #[must_use]
    pub fn with_style(self, style: Style) -> Self {
        Computer { skill: self.skill.with_style(style) }
    }

    /// The master without any error.
    pub fn perfect() -> Self {
        Computer { skill: Skill::perfect() }
    }

    /// The player's parameters.
    pub const fn skill(&self) -> &Skill {
        &self.skill
    }

    /// Chooses an action for the seat to act. A stroke includes this player's execution noise.
    /// Returns `None` if the match is over or the layout of `view` is invalid.
    pub fn decide(&self, view: &View, rng: &mut impl Rng) -> Option<Decision> {
        self.decide_cancellable(view, rng, || false)
    }

    /// As [`decide`](Self::decide), but it stops with `None` soon after `is_cancelled` turns true.
    pub fn decide_cancellable(
        &self,
        view: &View,
        rng: &mut impl Rng,
        is_cancelled: impl Fn() -> bool,
    ) -> Option<Decision> {
        let should_concede = view.frame.snookers_needed(view.frame.striker)
            > 2 + view.frame.layout.red_count() as u32;
        if view.phase == Phase::Stroke
            && view.frame.current_break == 0
            && should_concede
            && !view.options.is_solo()
        {
            return Some(Decision { action: Action::ConcedeFrame, plans: Vec::new() });
        }
        let mut decision = self.advise_cancellable(view, rng, is_cancelled)?;
        if let Some(mut elevated) = decision.action.stroke() {
            elevated.stroke.strike = self.skill.add_random_noise(elevated.stroke.strike, rng);
            elevated.stroke = view.fit_cue(&elevated).ok()?.stroke;
            decision.action = elevated.into();
        }
        Some(decision)
    }

    /// As [`decide`](Self::decide), but without execution noise, and it never concedes.
    pub fn advise(&self, view: &View, rng: &mut impl Rng) -> Option<Decision> {
        self.advise_cancellable(view, rng, || false)
    }

    /// As [`advise`](Self::advise), but it stops with `None` soon after `is_cancelled` turns true.
    pub fn advise_cancellable(
        &self,
        view: &View,
        rng: &mut impl Rng,
        is_cancelled: impl Fn() -> bool,
    ) -> Option<Decision> {
        let frame = &view.frame;
        let without_plans = |action| Some(Decision { action, plans: Vec::new() });
        match view.phase {
            Phase::MatchOver(..) => None,
            Phase::FrameOver(..) => without_plans(Action::Rack),
            Phase::RerackOffered => {
                let (own_score, opponent_score) =
                    (frame.scores[frame.striker.other()], frame.scores[frame.striker]);
                let agrees = own_score < opponent_score
                    || (own_score <= opponent_score + 7
                        && view.scoreless_strokes >= STALEMATE_STROKE_COUNT);
                without_plans(Action::Choose(if agrees { Choice::Rerack } else { Choice::PlayOn }))
            }
            _ if frame.layout.get(Ball::WHITE).is_none()
                || view.table.pockets().is_empty()
                || view.table.validate_layout(&frame.layout).is_err() =>
            {
                None
            }
            _ if frame.balls_on().is_empty() => without_plans(Action::Rack),
            Phase::Stroke | Phase::AfterFoul | Phase::AfterToss => {
                self.play_or_choose(view, rng, &is_cancelled)
            }
        }
    }

    /// Estimates the probability that this player's execution of `plan` achieves its intent. Returns
    /// `None` if the plan's stroke is illegal in `view`.
    pub fn estimate_success(&self, view: &View, plan: &Plan, rng: &mut impl Rng) -> Option<f64> {
        view.table.pockets().first()?;
        estimate_success(view, plan, &self.skill, rng)
    }

    fn play_or_choose(
        &self,
        view: &View,
        rng: &mut impl Rng,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Option<Decision> {
        let apertures = PocketApertures::from_table(&view.table);
        let (plans, mut best_value) =
            search_strokes(view, &view.frame, &apertures, &self.skill, rng, is_cancelled)?;
        let mut action = plans.first()?.elevated_stroke().into();

        // The opponent is modelled with the same skill and half the search budget.
        let opponent_skill =
            Skill { trials: (self.skill.trials / 2).max(10), lookahead: 0, ..self.skill };
        for &choice in view.choices().iter().filter(|&&choice| choice != Choice::Play) {
            let Some(frame) = view
                .get_frame_after(choice)
                .filter(|frame| view.table.validate_layout(&frame.layout).is_ok())
            else {
                continue;
            };
            let value = if frame.striker == view.frame.striker {
                search_strokes(view, &frame, &apertures, &self.skill, rng, is_cancelled)?.1
            } else {
                -search_strokes(view, &frame, &apertures, &opponent_skill, rng, is_cancelled)?.1
            };
            if value > best_value {
                (action, best_value) = (Action::Choose(choice), value);
            }
        }
        Some(Decision { action, plans })
    }
}

impl ComputerPlayer for Snooker {
    fn choose_action(
        view: &View,
        level: Level,
        rng: &mut impl Rng,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Option<Action> {
        if is_cancelled() {
            return None;
        }
        Computer::at(level)
            .decide_cancellable(view, rng, is_cancelled)
            .map(|decision| decision.action)
    }
}
