//! Analysis of recorded events: errors, luck and winning chances.

use alloc::vec::Vec;

use game_core::{Outcome, Rules, Seat};

use super::{Advice, Assessment, CubeAdvice, Decision, DecisionKind, Engine, Search, Stakes};
use crate::{Dice, Event, Match, Phase, Position};

/// Alternatives whose equities differ by less than this are equivalent.
const EQUIVALENCE_MARGIN: f32 = 0.001;
/// The same, between plays that were searched to different depths.
const MIXED_DEPTH_MARGIN: f32 = 0.01;
/// Not doubling is obvious if it is better than doubling by at least this.
const OBVIOUS_CUBE_MARGIN: f32 = 0.2;
/// A cube decision is searched only if the network puts doubling within this of not doubling.
const CUBE_SEARCH_MARGIN: f32 = 0.4;
/// A cube decision is obvious if the equity is below this both with and without a double.
const HOPELESS_EQUITY: f32 = -0.9;

/// The engine's analysis of one event.
#[derive(Clone, Debug, PartialEq)]
pub struct Review {
    /// The figures, in a form that is small enough to store.
    pub assessment: Assessment,
    /// The alternatives to [`Assessment::decision`], if there was one.
    pub advice: Option<Advice>,
}

impl Search {
    /// The search for match analysis: that of the master level, with three plays to compare.
    pub const REVIEW: Search = Search { min_candidates: 3, ..Search::MASTER };
}

/// An event's effect, from the perspective of the side on roll.
struct Evaluation {
    equity: f32,
    game_win_chance: f32,
    luck: f32,
    choice: Option<Choice>,
}

struct Choice {
    kind: DecisionKind,
    loss: f32,
    is_counted: bool,
    advice: Advice,
}

/// The state before an event.
struct Context<'a> {
    engine: &'a Engine,
    game: &'a Match,
    mover: Seat,
    position: Position,
    stakes: Stakes,
    search: Search,
}

impl Engine {
    /// Analyzes `event` in the state `before`. Returns `None` if `event` is illegal there, or
    /// involves no decision, roll or result.
    ///
    /// ```
    /// use backgammon_core::ai::{Engine, Performance, Search};
    /// use backgammon_core::MatFile;
    ///
    /// let file: MatFile = " 3 point match\n Game 1\n Ann : 0    Bo : 0\n  1) 31: 6/3 6/5".parse()?;
    /// let assessments: Vec<_> = (file.transitions())
    ///     .filter_map(|(before, event)| Engine::shipped().review(&before, event, Search::REVIEW))
    ///     .map(|review| review.assessment)
    ///     .collect();
    /// assert!(Performance::from_assessments(&assessments, &file.setup().options).first.pr() > 50.0);
    /// # Ok::<(), backgammon_core::MatError>(())
    /// ```
    pub fn review(&self, before: &Match, event: &Event, search: Search) -> Option<Review> {
        let mut after = before.clone();
        after.apply(event).ok()?;
        let now = before.now();
        let mover = now.phase.on_roll().or(after.now().phase.on_roll()).unwrap_or(Seat::First);
        let (position, stakes) = (before.position(mover), Stakes::new(now, mover));
        let context = Context { engine: self, game: before, mover, position, stakes, search };
        let evaluation = context.evaluate_event(event, &after)?;

        let win_chance =
            context.stakes.to_match_chance(evaluation.equity).unwrap_or(evaluation.game_win_chance);
        let assessment = Assessment {
            seat: match event {
                Event::Opened(_) => mover,
                Event::Resigned(offer) => offer.seat,
                _ => before.status().turn().unwrap_or(mover),
            },
            decision: evaluation.choice.as_ref().map(|choice| Decision {
                kind: choice.kind,
                class: position.classify(),
                loss: choice.loss.max(0.0),
                is_counted: choice.is_counted,
            }),
            luck: evaluation.luck,
            first_win_chance: match after.status().outcome() {
                Some(Outcome::Won(seat)) if !now.options.is_money() => {
                    f32::from(seat == Seat::First)
                }
                _ if mover == Seat::First => win_chance,
                _ => 1.0 - win_chance,
            },
        };
        Some(Review { assessment, advice: evaluation.choice.map(|choice| choice.advice) })
    }
}

impl Context<'_> {
    fn evaluate_event(&self, event: &Event, after: &Match) -> Option<Evaluation> {
        let now = self.game.now();
        Some(match (event, now.phase, after.now().phase) {
            (Event::Opened(_) | Event::Rolled(_), _, Phase::Move(_, dice)) => {
                let choice = if now.is_beavered {
                    self.evaluate_beaver_response(&Event::Took).choice
                } else {
                    self.evaluate_no_double()
                };
                Evaluation { choice, ..self.evaluate_roll(dice) }
            }
            (Event::Moved(_), Phase::Move(_, dice), _) => {
                self.evaluate_play(dice, after.position(self.mover.other()))?
            }
            (Event::Doubled, ..) => {
                let cube = self.analyze_cube(self.search);
                let choice = create_cube_choice(
                    DecisionKind::Double,
                    cube.no_double - cube.double_equity(),
                    cube,
                );
                Evaluation { choice, ..Evaluation::new(cube.double_equity(), cube.chances.win) }
            }
            (Event::Took | Event::Dropped | Event::Raccooned, ..) if now.is_beavered => {
                self.evaluate_beaver_response(event)
            }
            (Event::Took | Event::Dropped | Event::Beavered, ..) => {
                self.evaluate_double_response(event)
            }
            (Event::Resigned(_), ..) => self.evaluate_resignation(after, event)?,
            (Event::Accepted | Event::Rejected, ..) => {
                self.evaluate_resignation(self.game, event)?
            }
            (Event::Awarded { winner, .. }, ..)
                if now.options.is_money() || after.status().turn().is_none() =>
            {
                Evaluation::new(0.0, f32::from(*winner == self.mover))
            }
            _ => return None,
        })
    }

    fn analyze_cube(&self, search: Search) -> CubeAdvice {
        self.engine.analyze_cube(self.position, &self.stakes, search)
    }

    fn evaluate_roll(&self, dice: Dice) -> Evaluation {
        let equities = self.engine.compute_roll_equities(self.position, &self.stakes);
        let mean = if self.game.now().phase == Phase::Opening {
            // Either side could have won the roll, and the score may favour one of them.
            let stakes = Stakes::new(self.game.now(), self.mover.other());
            let opposing = self.engine.compute_roll_equities(self.position.swapped(), &stakes);
            let rolls = Dice::ALL.iter().filter(|roll| !roll.is_double());
            rolls.map(|roll| equities[roll.index()] - opposing[roll.index()]).sum::<f32>() / 30.0
        } else {
            let get_term =
                |roll: Dice| f32::from(roll.permutation_count()) * equities[roll.index()];
            Dice::ALL.map(get_term).iter().sum::<f32>() / 36.0
        };
        let best = self.engine.rank(self.position, dice, &self.stakes, Search::NETWORK)[0];
        Evaluation {
            luck: equities[dice.index()] - mean,
            ..Evaluation::new(best.equity, best.chances.win)
        }
    }

    /// Returns the decision not to double, unless it is one that eXtreme Gammon calls obvious.
    fn evaluate_no_double(&self) -> Option<Choice> {
        self.game.check_double(self.mover).ok()?;
        let get_margin = |cube: &CubeAdvice| cube.no_double - cube.double_equity();
        if get_margin(&self.analyze_cube(Search::NETWORK)) > CUBE_SEARCH_MARGIN {
            return None;
        }
        let cube = self.analyze_cube(self.search);
        let is_obvious = get_margin(&cube) >= OBVIOUS_CUBE_MARGIN
            || get_margin(&cube).abs() < EQUIVALENCE_MARGIN
            || cube.no_double.max(cube.take) < HOPELESS_EQUITY;
        create_cube_choice(DecisionKind::NoDouble, -get_margin(&cube), cube).filter(|_| !is_obvious)
    }

    fn evaluate_play(&self, dice: Dice, after: Position) -> Option<Evaluation> {
        let plays =
            self.engine.rank_including(self.position, dice, &self.stakes, self.search, Some(after));
        let (best, played) =
            (plays[0], *plays.iter().find(|candidate| candidate.play.after() == after)?);
        let is_counted = plays.iter().any(|candidate| {
            let margin =
                if candidate.plies == best.plies { EQUIVALENCE_MARGIN } else { MIXED_DEPTH_MARGIN };
            best.equity - candidate.equity >= margin
        });
        let choice = (plays.len() > 1).then(|| {
            let comparable: Vec<_> =
                plays.into_iter().filter(|candidate| candidate.plies == played.plies).collect();
            let (loss, advice) = (best.equity - played.equity, Advice::Plays(comparable));
            Choice { kind: DecisionKind::Play, loss, is_counted, advice }
        });
        Some(Evaluation { choice, ..Evaluation::new(played.equity, played.chances.win) })
    }

    fn evaluate_double_response(&self, event: &Event) -> Evaluation {
        let mut cube = self.analyze_cube(self.search);
        cube.beaver = cube.beaver.filter(|_| self.is_legal(&Event::Beavered));
        let (kind, equity, win_chance) = match event {
            Event::Dropped => (DecisionKind::Drop, cube.drop, 1.0),
            Event::Took => (DecisionKind::Take, cube.take, cube.chances.win),
            _ => (DecisionKind::Beaver, 2.0 * cube.take, cube.chances.win),
        };
        // A raccoon is offered with the cube at four times the stake before the first double.
        let scale = if self.game.now().is_raccooned() { 4.0 } else { 1.0 };
        let choice = create_cube_choice(kind, scale * (equity - cube.double_equity()), cube);
        Evaluation { choice, ..Evaluation::new(equity, win_chance) }
    }

    fn evaluate_beaver_response(&self, event: &Event) -> Evaluation {
        // The cube already shows the beaver, so a drop loses half of the current stake.
        let cube = self.analyze_cube(self.search);
        let (take, drop, raccoon) = (cube.no_double, -0.5, 2.0 * cube.no_double);
        let best =
            take.max(if self.is_legal(&Event::Raccooned) { raccoon.max(drop) } else { drop });
        let (kind, equity, win_chance) = match event {
            Event::Dropped => (DecisionKind::Drop, drop, 0.0),
            Event::Took => (DecisionKind::Take, take, cube.chances.win),
            _ => (DecisionKind::Raccoon, raccoon, cube.chances.win),
        };
        let choice = create_cube_choice(kind, 4.0 * (best - equity), cube);
        Evaluation { choice, ..Evaluation::new(equity, win_chance) }
    }

    /// `game` is the state in which the offer is pending.
    fn evaluate_resignation(&self, game: &Match, event: &Event) -> Option<Evaluation> {
        let advice = self.engine.advise(game, self.search)?;
        let Advice::Resignation { offered, playing_on } = advice else { return None };
        let is_mover_winner = game.now().resignation?.seat != self.mover;
        let sign = if is_mover_winner { 1.0 } else { -1.0 };
        let unresolved =
            Evaluation::new(sign * playing_on, self.engine.evaluate(self.position).win);
        let (kind, loss, evaluation) = match event {
            Event::Accepted => {
                let result = Evaluation::new(sign * offered, f32::from(is_mover_winner));
                (DecisionKind::AcceptResignation, playing_on - offered, result)
            }
            Event::Rejected => (DecisionKind::RejectResignation, offered - playing_on, unresolved),
            _ => (DecisionKind::Resign, offered - playing_on, unresolved),
        };
        Some(Evaluation {
            choice: Some(Choice { kind, loss, is_counted: false, advice }),
            ..evaluation
        })
    }

    fn is_legal(&self, event: &Event) -> bool {
        self.game.clone().apply(event).is_ok()
    }
}

impl Evaluation {
    fn new(equity: f32, game_win_chance: f32) -> Self {
        Self { equity, game_win_chance, luck: 0.0, choice: None }
    }
}

fn create_cube_choice(kind: DecisionKind, loss: f32, cube: CubeAdvice) -> Option<Choice> {
    Some(Choice { kind, loss, is_counted: true, advice: Advice::Cube(cube) })
}
