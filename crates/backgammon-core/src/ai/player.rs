//! The computer's action and the engine's advice in each phase of a match.

use alloc::vec::Vec;

use game_core::{ComputerPlayer, Level, Rules, Seat};
use rand::Rng;

use super::{
    CancellableEngine, Candidate, CubeAdvice, Engine, Search, Stakes, Strength,
    search::NOT_CANCELLABLE,
};
use crate::{Action, Dice, Event, Match, Phase, Play, Position, Resignation, Setup};

/// A resignation is accepted unless playing on has this much more equity.
const RESIGNATION_TOLERANCE: f32 = 0.005;
/// The equity of dropping a beaver, in units of the cube that already shows it.
const BEAVER_DROP_EQUITY: f32 = -0.5;

/// The engine's analysis of the pending decision in a match.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub enum Advice {
    /// The plays of the rolled dice, best first.
    Plays(Vec<Candidate>),
    /// Whether to double, and how to respond to a double. The equities are the doubler's.
    Cube(CubeAdvice),
    /// Whether to accept a resignation. The equities are those of the side that would win.
    Resignation {
        /// The equity of the offer.
        offered: f32,
        /// The equity of playing on.
        playing_on: f32,
    },
}

impl Advice {
    /// The best action of the player whose turn it is in `game`.
    pub fn best_action(&self, game: &Match) -> Action {
        let is_legal = |event: Event| game.clone().apply(&event).is_ok();
        match self {
            Advice::Plays(plays) => {
                plays.first().map_or(Action::Move(Vec::new()), |best| best.play.into())
            }
            Advice::Cube(cube) if matches!(game.now().phase, Phase::Doubled(_)) => {
                match cube.best_response() {
                    Action::Beaver if !is_legal(Event::Beavered) => Action::Take,
                    response => response,
                }
            }
            Advice::Cube(cube) if game.now().is_beavered => match cube.no_double {
                ..BEAVER_DROP_EQUITY => Action::Drop,
                equity if equity > 0.0 && is_legal(Event::Raccooned) => Action::Raccoon,
                _ => Action::Roll,
            },
            Advice::Cube(cube) if cube.should_double() && is_legal(Event::Doubled) => {
                Action::Double
            }
            Advice::Cube(_) => Action::Roll,
            Advice::Resignation { offered, playing_on }
                if offered + RESIGNATION_TOLERANCE >= *playing_on =>
            {
                Action::Accept
            }
            Advice::Resignation { .. } => Action::Reject,
        }
    }
}

impl CancellableEngine<'_> {
    /// See [`Engine::choose_play`].
    pub fn choose_play(
        &self,
        position: Position,
        dice: Dice,
        stakes: &Stakes,
        strength: impl Into<Strength>,
        rng: &mut impl Rng,
    ) -> Option<Play> {
        let strength = strength.into();
        let ranked = self.rank(position, dice, stakes, strength.search())?;
        let Some(error_model) = strength.error_model() else { return Some(ranked[0].play) };
        // Among equal scores `max_by` returns the last, which is the highest ranked.
        let scored =
            ranked.iter().rev().map(|it| (error_model.compute_biased_score(it, rng), it.play));
        scored.max_by(|left, right| left.0.total_cmp(&right.0)).map(|(_, play)| play)
    }

    /// See [`Engine::action`].
    pub fn action(
        &self,
        game: &Match,
        strength: impl Into<Strength>,
        rng: &mut impl Rng,
    ) -> Option<Action> {
        let (seat, now, strength) = (game.status().turn()?, game.now(), strength.into());
        if (self.is_cancelled)() {
            return None;
        }
        let advice = match (now.phase, strength.error_model()) {
            _ if now.resignation.is_some() => self.advise(game, Search::MASTER)?,
            (Phase::Ended(_), _) => return Some(Action::NextGame),
            (Phase::Move(_, dice), _) => {
                let stakes = Stakes::new(now, seat);
                return Some(
                    self.choose_play(game.position(seat), dice, &stakes, strength, rng)?.into(),
                );
            }
            (Phase::Opening, _) => return Some(Action::Roll),
            (Phase::Roll(_), _) if !now.is_beavered && game.check_double(seat).is_err() => {
                return Some(Action::Roll);
            }
            (_, None) => self.advise(game, strength.search())?,
            (Phase::Roll(doubler) | Phase::Doubled(doubler), Some(error_model)) => {
                let mut evaluation = self.engine.evaluate_with_cube(game.position(doubler));
                evaluation.chances = error_model.perturb_chances(evaluation.chances, rng);
                let stakes = Stakes::new(now, doubler);
                Advice::Cube(CubeAdvice::from_evaluation(&stakes, stakes.root_cube(), &evaluation))
            }
        };
        Some(advice.best_action(game))
    }

    /// See [`Engine::advise`].
    pub fn advise(&self, game: &Match, search: Search) -> Option<Advice> {
        let now = game.now();
        let seat = now.phase.on_roll()?;
        if let Some(Resignation { seat: loser, win }) = now.resignation {
            let stakes = Stakes::new(now, loser.other());
            return Some(Advice::Resignation {
                offered: stakes.get_win_points(stakes.root_cube(), win),
                playing_on: self.compute_game_equity(now, loser.other(), search)?,
            });
        }
        let (position, stakes) = (game.position(seat), Stakes::new(now, seat));
        Some(match now.phase {
            Phase::Move(_, dice) => Advice::Plays(self.rank(position, dice, &stakes, search)?),
            _ => Advice::Cube(self.analyze_cube(position, &stakes, search)?),
        })
    }

    /// Returns the equity of the game in progress for `seat`.
    fn compute_game_equity(&self, now: &Setup, seat: Seat, search: Search) -> Option<f32> {
        let mover = now.phase.on_roll()?;
        let (position, stakes) = (now.get_position(mover), Stakes::new(now, mover));
        let search = Search { min_candidates: 1, ..search };
        let equity = if let Phase::Move(_, dice) = now.phase {
            self.rank(position, dice, &stakes, search)?[0].equity
        } else {
            let cube = self.analyze_cube(position, &stakes, search)?;
            let is_doubled = matches!(now.phase, Phase::Doubled(_)) || cube.should_double();
            if is_doubled { cube.double_equity() } else { cube.no_double }
        };
        Some(if mover == seat { equity } else { -equity })
    }
}

impl Engine {
    /// Returns the play that `strength` makes. Only the strengths below master use `rng`.
    pub fn choose_play(
        &self,
        position: Position,
        dice: Dice,
        stakes: &Stakes,
        strength: impl Into<Strength>,
        rng: &mut impl Rng,
    ) -> Play {
        let engine = self.with_cancellation(&|| false);
        engine.choose_play(position, dice, stakes, strength, rng).expect(NOT_CANCELLABLE)
    }

    /// Returns the action of a [`Level`] or [`Strength`] for the player whose turn it is, or `None`
    /// if the match is over. It never offers to resign.
    pub fn action(
        &self,
        game: &Match,
        strength: impl Into<Strength>,
        rng: &mut impl Rng,
    ) -> Option<Action> {
        self.with_cancellation(&|| false).action(game, strength, rng)
    }

    /// Analyzes the pending decision. Returns `None` before a game's first roll and after its end.
    pub fn advise(&self, game: &Match, search: Search) -> Option<Advice> {
        self.with_cancellation(&|| false).advise(game, search)
    }
}

impl ComputerPlayer for Match {
    fn choose_action(
        view: &Match,
        level: Level,
        rng: &mut impl Rng,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Option<Action> {
        Engine::shipped().with_cancellation(is_cancelled).action(view, level, rng)
    }
}
