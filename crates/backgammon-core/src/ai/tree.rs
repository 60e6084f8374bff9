//! Expectimax search over all 21 rolls. Each cube state is searched separately, so the plays
//! inside the tree respect the cube and the score.

use alloc::{vec, vec::Vec};
use core::array;

use super::{
    Chances, Engine, Stakes,
    evaluation::{Evaluation, get_probability},
    evaluator::{PlayEvaluator, is_exact, is_game_over},
    stakes::CubeState,
};
use crate::{Dice, Play, Position, Win};

/// A double is searched only if its estimate is within this fraction of the stake of mattering.
const DOUBLE_SEARCH_MARGIN: f32 = 0.15;
/// The weight of the cubeless equity in the choice of a play. It separates plays whose cubeful
/// equities are equal, as when they all lead to a double and a drop.
const TIE_BREAK_WEIGHT: f32 = 0.01;
/// The cache's length for each search depth. Deeper searches use the last.
const CACHE_LENGTHS: [usize; 4] = [0, 1 << 8, 1 << 13, 1 << 16];

/// The result of a search, for the side on roll.
#[derive(Clone, Copy, Default)]
pub struct Value {
    pub chances: Chances,
    pub equity: f32,
}

impl Value {
    pub fn swapped(self) -> Self {
        Self { chances: self.chances.swapped(), equity: -self.equity }
    }

    /// Returns `self + factor * other`, field by field.
    pub fn add_scaled(self, factor: f32, other: Self) -> Self {
        let chances = self.chances.add_scaled(factor, other.chances);
        Self { chances, equity: self.equity + factor * other.equity }
    }
}

/// A position with its static evaluation.
#[derive(Clone, Copy)]
pub struct Node {
    pub position: Position,
    pub evaluation: Evaluation,
}

/// The statically best play of a roll.
#[derive(Clone, Copy)]
pub struct Reply {
    pub node: Node,
    /// The static value for the side that makes the play.
    pub value: Value,
}

pub struct Searcher<'a> {
    pub engine: &'a Engine,
    pub stakes: &'a Stakes,
    is_cancelled: &'a dyn Fn() -> bool,
    play_buffer: Vec<Play>,
    /// Direct-mapped by position hash. It saves the evaluation of transpositions, and of positions
    /// that several cube states reach.
    cache: Vec<(u64, Evaluation)>,
}

impl<'a> Searcher<'a> {
    pub fn new(engine: &'a Engine, stakes: &'a Stakes, is_cancelled: &'a dyn Fn() -> bool) -> Self {
        Self { engine, stakes, is_cancelled, play_buffer: Vec::new(), cache: Vec::new() }
    }

    /// Grows the cache to suit a search of `plies`.
    pub fn reserve_cache(&mut self, plies: u8) {
        let length = CACHE_LENGTHS[usize::from(plies).min(CACHE_LENGTHS.len() - 1)];
        if length > self.cache.len() {
            self.cache = vec![(0, Evaluation::default()); length];
        }
    }

    pub fn is_cancelled(&self) -> bool {
        (self.is_cancelled)()
    }

    pub fn create_node(&self, position: Position) -> Node {
        Node { position, evaluation: self.engine.evaluate_with_cube(position) }
    }

    /// Whether a search of `position` would only reproduce its static value.
    pub fn is_solved(&self, position: Position, cube: CubeState) -> bool {
        let stakes = self.stakes;
        is_game_over(position)
            || is_exact(position) && (stakes.is_unlimited_money() || !stakes.is_cube_live(cube))
    }

    /// Returns the value of `node` if the side on roll doubles correctly, or `None` if cancelled.
    pub fn search_node(&mut self, node: &Node, cube: CubeState, plies: u8) -> Option<Value> {
        let stakes = self.stakes;
        if plies == 0 || self.is_solved(node.position, cube) {
            let equity = stakes.compute_equity(cube, &node.evaluation);
            return Some(Value { chances: node.evaluation.chances, equity });
        }
        let no_double = self.search_without_double(node, cube, plies)?;
        let cash = stakes.get_win_points(cube, Win::Single);
        if !stakes.may_double(cube) || no_double.equity >= cash {
            return Some(no_double);
        }
        // The searched chances give a close estimate of the double without a second search.
        let updated = Evaluation { chances: no_double.chances, ..node.evaluation };
        let mut take = stakes.compute_no_double_equity(cube.doubled(), &updated);
        let margin = DOUBLE_SEARCH_MARGIN * cash;
        if (no_double.equity - margin..cash + margin).contains(&take) {
            take = self.search_without_double(node, cube.doubled(), plies)?.equity;
        }
        Some(Value { equity: no_double.equity.max(take.min(cash)), ..no_double })
    }

    /// Returns the value of `node` if the side on roll rolls now, or `None` if cancelled.
    pub fn search_without_double(
        &mut self,
        node: &Node,
        cube: CubeState,
        plies: u8,
    ) -> Option<Value> {
        if plies == 0 || self.is_solved(node.position, cube) {
            let equity = self.stakes.compute_no_double_equity(cube, &node.evaluation);
            return Some(Value { chances: node.evaluation.chances, equity });
        }
        if self.is_cancelled() {
            return None;
        }
        let mut mean = Value::default();
        for (dice, reply) in Dice::ALL.into_iter().zip(&self.find_replies(node.position, cube)) {
            let value = match plies {
                1 => reply.value,
                _ => self.search_node(&reply.node, cube.swapped(), plies - 1)?.swapped(),
            };
            mean = mean.add_scaled(get_probability(dice), value);
        }
        Some(Value { chances: mean.chances.to_consistent(), ..mean })
    }

    /// Returns the statically best play of each of [`Dice::ALL`], at `cube`.
    pub fn find_replies(&mut self, position: Position, cube: CubeState) -> [Reply; 21] {
        let evaluator = PlayEvaluator::new(self.engine, position);
        let shortlists = evaluator.shortlist_plays(&mut self.play_buffer);
        array::from_fn(|roll| {
            let replies = shortlists[roll].iter().map(|play| {
                let evaluation = self.evaluate_cached(&evaluator, play);
                let equity = self.stakes.compute_equity(cube.swapped(), &evaluation);
                let value = Value { chances: evaluation.chances, equity }.swapped();
                let score = value.equity + TIE_BREAK_WEIGHT * value.chances.equity();
                (score, Reply { node: Node { position: play.after(), evaluation }, value })
            });
            let best = replies.reduce(|best, reply| if reply.0 > best.0 { reply } else { best });
            best.expect("a shortlist holds at least the pass").1
        })
    }

    fn evaluate_cached(&mut self, evaluator: &PlayEvaluator, play: &Play) -> Evaluation {
        let hash = hash_position(play.after());
        let index = (hash >> 32) as usize & self.cache.len().wrapping_sub(1);
        let Some(entry) = self.cache.get_mut(index) else { return evaluator.evaluate_play(play) };
        if entry.0 != hash {
            *entry = (hash, evaluator.evaluate_play(play));
        }
        entry.1
    }
}

/// Returns a nonzero hash, by folded multiplication.
fn hash_position(Position { mover, opponent }: Position) -> u64 {
    let words = [mover.0, mover.0 >> 64, opponent.0, opponent.0 >> 64];
    let mix_word = |hash: u64, word: u128| {
        let product = u128::from(hash ^ word as u64) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    };
    words.into_iter().fold(0x243f_6a88_85a3_08d3, mix_word) | 1
}
