//! The ranking of plays and the analysis of a double, deepened one ply at a time.

use alloc::vec::Vec;

use super::{
    Chances, Engine, Stakes,
    evaluation::Evaluation,
    evaluator::{PlayEvaluator, list_plays},
    stakes::CubeState,
    tree::{Node, Searcher, Value},
};
use crate::{Action, Dice, OFF, Play, Position, Win};

/// Which decisions are searched one ply deeper.
struct Filter {
    max_play_count: usize,
    /// The largest equity by which a play may trail the best.
    play_margin: f32,
    /// The largest equity difference between the two best cube actions of either side.
    cube_margin: f32,
}

/// The filter before each ply.
const FILTERS: [Filter; Search::MAX_PLIES as usize] = [
    Filter { max_play_count: 10, play_margin: 0.1, cube_margin: 0.25 },
    Filter { max_play_count: 5, play_margin: 0.035, cube_margin: 0.1 },
    Filter { max_play_count: 3, play_margin: 0.02, cube_margin: 0.05 },
    Filter { max_play_count: 2, play_margin: 0.012, cube_margin: 0.03 },
];

/// The depth and breadth of a search.
///
/// ```
/// use backgammon_core::ai::{Engine, Search, Stakes};
/// use backgammon_core::{Dice, Position};
///
/// let search = Search { plies: 1, min_candidates: 3 };
/// let ranked = Engine::shipped().rank(Position::START, Dice::new(6, 5)?, &Stakes::cubeless(), search);
/// assert_eq!(ranked[2].plies, 1);
/// # Ok::<(), backgammon_core::DiceError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Search {
    /// The number of rolls to look ahead, at most [`MAX_PLIES`](Self::MAX_PLIES). Each takes about
    /// 20 times as long as the last. Every result reports the depth that it reached.
    pub plies: u8,
    /// The number of plays that are searched to the full depth however poor they are. If it is 0,
    /// the search stops as soon as one play or cube action is clearly best.
    pub min_candidates: usize,
}

impl Search {
    /// The greatest depth.
    pub const MAX_PLIES: u8 = 4;
    /// Static evaluation only.
    pub const NETWORK: Search = Search { plies: 0, min_candidates: 0 };
    /// The search of [`Strength::Master`](super::Strength::Master).
    pub const MASTER: Search = Search { plies: 2, min_candidates: 0 };
    /// The search of [`Strength::Grandmaster`](super::Strength::Grandmaster).
    pub const GRANDMASTER: Search = Search { plies: 3, min_candidates: 0 };
    /// Master's depth, with comparable equities for the five best plays.
    pub const HINT: Search = Search { plies: 2, min_candidates: 5 };
}

/// A play and its value for the side that makes it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Candidate {
    /// The play.
    pub play: Play,
    /// The mover's chances after it.
    pub chances: Chances,
    /// Its equity with the cube and the score, on the scale of [`Stakes`].
    pub equity: f32,
    /// The depth to which it was searched.
    pub plies: u8,
}

/// The equities of the side on roll that decide a double, on the scale of [`Stakes`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct CubeAdvice {
    /// That side's chances.
    pub chances: Chances,
    /// The equity if it rolls without doubling.
    pub no_double: f32,
    /// The equity if it doubles and the opponent takes.
    pub take: f32,
    /// The equity if it doubles and the opponent beavers, where the rules allow that.
    pub beaver: Option<f32>,
    /// The equity if it doubles and the opponent drops.
    pub drop: f32,
    /// Whether it can double. It cannot without a cube, in the Crawford game, if the opponent owns
    /// the cube, or if the cube is at its limit or already covers the points that it needs.
    pub can_double: bool,
    /// The depth of the search.
    pub plies: u8,
}

impl CubeAdvice {
    pub(super) fn new(
        stakes: &Stakes,
        cube: CubeState,
        no_double: Value,
        take: f32,
        plies: u8,
    ) -> Self {
        Self {
            chances: no_double.chances,
            no_double: no_double.equity,
            take,
            beaver: stakes.allows_beaver().then_some(2.0 * take),
            drop: stakes.get_win_points(cube, Win::Single),
            can_double: stakes.may_double(cube),
            plies,
        }
    }

    /// The advice of a static evaluation.
    pub(super) fn from_evaluation(
        stakes: &Stakes,
        cube: CubeState,
        evaluation: &Evaluation,
    ) -> Self {
        let [equity, take] =
            [cube, cube.doubled()].map(|cube| stakes.compute_no_double_equity(cube, evaluation));
        Self::new(stakes, cube, Value { chances: evaluation.chances, equity }, take, 0)
    }

    /// The equity if the side on roll doubles and the opponent responds correctly.
    pub fn double_equity(&self) -> f32 {
        self.take.min(self.drop).min(self.beaver.unwrap_or(f32::MAX))
    }

    /// Whether a double is both possible and correct.
    pub fn should_double(&self) -> bool {
        // Where waiting gains nothing, as with a certain win or after the Crawford game, it doubles.
        self.can_double && self.double_equity() > self.no_double - 1e-4
    }

    /// The correct response to a double: [`Action::Take`], [`Action::Drop`] or [`Action::Beaver`].
    pub fn best_response(&self) -> Action {
        match self.beaver {
            Some(beaver) if beaver < self.take => Action::Beaver,
            _ if self.take < self.drop => Action::Take,
            _ => Action::Drop,
        }
    }

    /// Returns the smallest change of an equity that could alter either side's action, as a
    /// fraction of the stake.
    fn compute_margin(&self) -> f32 {
        let beaver_margin = self.beaver.map_or(f32::MAX, |_| self.take.abs());
        let margins = [self.double_equity() - self.no_double, self.take - self.drop];
        margins[0].abs().min(margins[1].abs()).min(beaver_margin) / self.drop
    }
}

impl Searcher<'_> {
    /// Ranks the plays of `dice`. The play that leads to `required` is searched as deep as the best.
    pub(super) fn rank_plays(
        &mut self,
        position: Position,
        dice: Dice,
        cube: CubeState,
        search: Search,
        required: Option<Position>,
    ) -> Option<Vec<Candidate>> {
        let (evaluator, mut plays) = (PlayEvaluator::new(self.engine, position), Vec::new());
        list_plays(position, dice, &mut plays);
        let mut ranked = Vec::with_capacity(plays.len());
        for play in plays {
            let node = Node { position: play.after(), evaluation: evaluator.evaluate_play(&play) };
            ranked.push((self.search_play(play, &node, cube, 0)?, node));
        }
        sort_candidates(&mut ranked, self.stakes, cube);

        let mut count = ranked.len();
        for (plies, filter) in (1..=search.plies).zip(&FILTERS) {
            let margin = filter.play_margin * self.stakes.get_win_points(cube, Win::Single);
            let is_close = |(it, _): &&(Candidate, Node)| it.equity >= ranked[0].0.equity - margin;
            let close_count =
                ranked[..count].iter().take(filter.max_play_count).filter(is_close).count();
            count = close_count.max(search.min_candidates).clamp(1, count);
            let is_required = |(_, node): &(Candidate, Node)| Some(node.position) == required;
            if let Some(offset) = ranked[count..].iter().position(is_required) {
                ranked[count..=count + offset].rotate_right(1);
                count += 1;
            }
            if count == 1 && search.min_candidates == 0 {
                break;
            }
            self.reserve_cache(plies);
            for (candidate, node) in &mut ranked[..count] {
                *candidate = self.search_play(candidate.play, node, cube, plies)?;
            }
            sort_candidates(&mut ranked[..count], self.stakes, cube);
        }
        Some(ranked.into_iter().map(|(candidate, _)| candidate).collect())
    }

    fn search_play(
        &mut self,
        play: Play,
        node: &Node,
        cube: CubeState,
        plies: u8,
    ) -> Option<Candidate> {
        let Value { chances, equity } = self.search_node(node, cube.swapped(), plies)?.swapped();
        Some(Candidate { play, chances, equity, plies })
    }

    pub(super) fn analyze_cube(
        &mut self,
        node: &Node,
        cube: CubeState,
        search: Search,
    ) -> Option<CubeAdvice> {
        let stakes = self.stakes;
        let mut advice = CubeAdvice::from_evaluation(stakes, cube, &node.evaluation);
        let max_plies = search.plies.min(Search::MAX_PLIES);
        let may_stop_early = advice.can_double && search.min_candidates == 0;
        for (plies, filter) in (1..=max_plies).zip(&FILTERS) {
            if may_stop_early && advice.compute_margin() > filter.cube_margin {
                break;
            }
            if may_stop_early || plies == max_plies {
                self.reserve_cache(plies);
                let no_double = self.search_without_double(node, cube, plies)?;
                let take_plies = if stakes.has_cube() { plies } else { 0 };
                let take = self.search_without_double(node, cube.doubled(), take_plies)?.equity;
                advice = CubeAdvice::new(stakes, cube, no_double, take, plies);
            }
        }
        Some(advice)
    }
}

/// Sorts the best play first. Equity alone cannot do that where many plays have the same.
fn sort_candidates(candidates: &mut [(Candidate, Node)], stakes: &Stakes, cube: CubeState) {
    let decided_equities = [
        stakes.get_win_points(cube, Win::Single),
        -stakes.get_win_points(cube.swapped(), Win::Single),
    ];
    let get_key = |candidate: &Candidate| {
        // Where the result is certain, prefer the play that ends the game sooner.
        let own = candidate.play.after().opponent;
        let progress = 2e-5 * f32::from(4 * own.count_on(OFF) + 25 - own.rearmost_point());
        let decided = decided_equities.into_iter().find(|it| (it - candidate.equity).abs() < 1e-5);
        match decided.filter(|_| stakes.is_cube_live(cube)) {
            // A double and a drop should follow, but if either does not, the chances matter again.
            Some(equity) if stakes.ignores_gammons(cube) => {
                (equity, candidate.chances.equity() + progress)
            }
            Some(equity) => {
                (equity, stakes.compute_dead_cube_equity(cube, candidate.chances) + progress)
            }
            None => (candidate.equity + progress, 0.0),
        }
    };
    candidates.sort_by(|(left, _), (right, _)| {
        let (left, right) = (get_key(left), get_key(right));
        right.0.total_cmp(&left.0).then(right.1.total_cmp(&left.1))
    });
}

/// An [`Engine`] whose searches can be cancelled. [`Engine::with_cancellation`] creates it.
///
/// Each method is the engine's of the same name, but returns `None` once the callback has returned
/// `true`. A search polls the callback several times a millisecond.
#[derive(Clone, Copy)]
pub struct CancellableEngine<'a> {
    pub(super) engine: &'a Engine,
    pub(super) is_cancelled: &'a dyn Fn() -> bool,
}

impl CancellableEngine<'_> {
    /// See [`Engine::rank`].
    pub fn rank(
        &self,
        position: Position,
        dice: Dice,
        stakes: &Stakes,
        search: Search,
    ) -> Option<Vec<Candidate>> {
        let mut searcher = Searcher::new(self.engine, stakes, self.is_cancelled);
        searcher.rank_plays(position, dice, stakes.root_cube(), search, None)
    }

    /// See [`Engine::analyze_cube`].
    pub fn analyze_cube(
        &self,
        position: Position,
        stakes: &Stakes,
        search: Search,
    ) -> Option<CubeAdvice> {
        let mut searcher = Searcher::new(self.engine, stakes, self.is_cancelled);
        searcher.analyze_cube(&searcher.create_node(position), stakes.root_cube(), search)
    }
}

/// The message for the `None` that only cancellation causes.
pub(super) const NOT_CANCELLABLE: &str = "a search without a cancellation callback completes";

impl Engine {
    /// Returns a handle whose searches stop once `is_cancelled` returns `true`.
    ///
    /// ```
    /// use backgammon_core::ai::{Engine, Search, Stakes};
    /// use backgammon_core::Position;
    ///
    /// let engine = Engine::shipped().with_cancellation(&|| true);
    /// assert_eq!(engine.analyze_cube(Position::START, &Stakes::cubeless(), Search::HINT), None);
    /// ```
    pub fn with_cancellation<'a>(
        &'a self,
        is_cancelled: &'a dyn Fn() -> bool,
    ) -> CancellableEngine<'a> {
        CancellableEngine { engine: self, is_cancelled }
    }

    /// Returns every legal play, or the pass, best first. Plays that were searched deeper come first.
    pub fn rank(
        &self,
        position: Position,
        dice: Dice,
        stakes: &Stakes,
        search: Search,
    ) -> Vec<Candidate> {
        self.rank_including(position, dice, stakes, search, None)
    }

    /// Like [`rank`](Self::rank). The play that leads to `required` is searched as deep as the best.
    pub(super) fn rank_including(
        &self,
        position: Position,
        dice: Dice,
        stakes: &Stakes,
        search: Search,
        required: Option<Position>,
    ) -> Vec<Candidate> {
        let mut searcher = Searcher::new(self, stakes, &|| false);
        searcher
            .rank_plays(position, dice, stakes.root_cube(), search, required)
            .expect(NOT_CANCELLABLE)
    }

    /// Analyzes a double by the side on roll. Without [`CubeAdvice::can_double`], only the chances
    /// and [`no_double`](CubeAdvice::no_double) describe a legal continuation.
    pub fn analyze_cube(&self, position: Position, stakes: &Stakes, search: Search) -> CubeAdvice {
        self.with_cancellation(&|| false)
            .analyze_cube(position, stakes, search)
            .expect(NOT_CANCELLABLE)
    }

    /// Returns the static equity of the side on roll after its best play of each of [`Dice::ALL`].
    /// The luck of a roll is its difference from their mean.
    pub fn compute_roll_equities(&self, position: Position, stakes: &Stakes) -> [f32; 21] {
        let replies =
            Searcher::new(self, stakes, &|| false).find_replies(position, stakes.root_cube());
        replies.map(|reply| reply.value.equity)
    }
}
