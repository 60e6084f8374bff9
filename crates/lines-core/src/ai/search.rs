//! Chooses a move, searching wider and deeper as the estimated occupancy rises.

use alloc::vec::Vec;

use game_core::{Seed, sampling};

use super::{
    Network,
    extractor::FeatureExtractor,
    network::{DISCOUNT, FULL_OCCUPANCY},
    position::{Grid, Position},
    shortlist::{WindowScores, select_candidates},
};
use crate::{Cell, Move, NextBall, Preview, View, spawn};

/// The number of moves evaluated initially, and for each reply.
const NARROW_WIDTH: usize = 12;
/// The number of moves evaluated if the best occupancy exceeds [`WIDE_SEARCH_THRESHOLD`].
const WIDE_WIDTH: usize = 64;
const WIDE_SEARCH_THRESHOLD: f32 = 0.5 * FULL_OCCUPANCY;
/// Above this occupancy, the best few moves are searched one move deeper.
const LOOKAHEAD_THRESHOLD: f32 = 0.525 * FULL_OCCUPANCY;
const LOOKAHEAD_CANDIDATE_COUNT: usize = 4;
/// The maximum occupancy by which a lookahead candidate may exceed the best move.
const LOOKAHEAD_MARGIN: f32 = 0.025 * FULL_OCCUPANCY;
/// The number of spawn outcomes sampled for each lookahead candidate.
const SPAWN_SAMPLE_COUNT: u64 = 6;
/// The weight of the lookahead result against the network's direct estimate.
const LOOKAHEAD_WEIGHT: f32 = 0.7;
/// Higher than any estimate of a game in progress.
const GAME_OVER_OCCUPANCY: f32 = 2.0 * FULL_OCCUPANCY;

/// A move and the estimated occupancy after it.
pub(super) struct ScoredMove {
    pub action: Move,
    occupancy: f32,
}

pub(super) struct Search<'a, const W: usize, const S: usize> {
    network: &'a Network,
    grid: &'a Grid<W, S>,
    scores: WindowScores,
    extractor: FeatureExtractor<W, S>,
}

impl<'a, const W: usize, const S: usize> Search<'a, W, S> {
    pub fn new(network: &'a Network, grid: &'a Grid<W, S>) -> Self {
        let scores = WindowScores::new(grid.line_length(), grid.options.colours.into());
        Self { network, grid, scores, extractor: FeatureExtractor::default() }
    }

    pub fn find_best_move(&mut self, view: &View) -> Option<Move> {
        let position = Position::new(self.grid, &view.board);
        let mut moves = self.rank_moves(&position, &view.next, NARROW_WIDTH);
        if moves.first()?.occupancy > WIDE_SEARCH_THRESHOLD {
            moves = self.rank_moves(&position, &view.next, WIDE_WIDTH);
        }
        let min_occupancy = moves.first()?.occupancy;
        moves.truncate(LOOKAHEAD_CANDIDATE_COUNT);
        moves.retain(|scored| scored.occupancy < min_occupancy + LOOKAHEAD_MARGIN);
        if min_occupancy > LOOKAHEAD_THRESHOLD && moves.len() > 1 {
            for ScoredMove { action, occupancy } in &mut moves {
                *occupancy += LOOKAHEAD_WEIGHT
                    * (self.evaluate_with_lookahead(&position, view, *action) - *occupancy);
            }
        }
        moves.iter().min_by(|a, b| a.occupancy.total_cmp(&b.occupancy)).map(|scored| scored.action)
    }

    /// The `width` most promising moves by the network's estimate, the best first.
    pub fn rank_moves(
        &mut self,
        position: &Position<'a, W, S>,
        next: &[NextBall],
        width: usize,
    ) -> Vec<ScoredMove> {
        let mut after = position.clone();
        let candidates = select_candidates(position, next, &self.scores, width).into_iter();
        let mut moves: Vec<_> = candidates
            .map(|action| {
                after.copy_from(position);
                after.play(action, next);
                ScoredMove { action, occupancy: self.evaluate_position(&after) }
            })
            .collect();
        moves.sort_by(|a, b| a.occupancy.total_cmp(&b.occupancy));
        moves
    }

    #[cfg(feature = "train")]
    pub fn extract_features(&mut self, position: &Position<W, S>) -> &super::features::Features {
        self.extractor.extract(position)
    }

    fn evaluate_position(&mut self, position: &Position<W, S>) -> f32 {
        if position.empty.len() <= position.unplaced_count {
            return GAME_OVER_OCCUPANCY;
        }
        self.network.evaluate(self.extractor.extract(position))
    }

    /// The occupancy after `action`, estimated from the best move that can follow it.
    fn evaluate_with_lookahead(
        &mut self,
        position: &Position<'a, W, S>,
        view: &View,
        action: Move,
    ) -> f32 {
        let mut after = position.clone();
        let future_occupancy = if after.play(action, &view.next) {
            // Common random numbers for all candidates reduce the variance of their differences.
            let samples = (0..SPAWN_SAMPLE_COUNT).map(|index| {
                let (sampled, next) =
                    sample_spawn_outcome(&after, view, action, Seed(view.moves).child(index));
                self.evaluate_best_reply(&sampled, &next, NARROW_WIDTH)
            });
            samples.sum::<f32>() / SPAWN_SAMPLE_COUNT as f32
        } else {
            self.evaluate_best_reply(&after, &view.next, 2 * NARROW_WIDTH)
        };
        DISCOUNT * future_occupancy
            + (1.0 - DISCOUNT) * FULL_OCCUPANCY * after.compute_fill_fraction()
    }

    fn evaluate_best_reply(
        &mut self,
        position: &Position<'a, W, S>,
        next: &[NextBall],
        width: usize,
    ) -> f32 {
        match self.rank_moves(position, next, width).first() {
            Some(best) => best.occupancy,
            None => self.evaluate_position(position),
        }
    }
}

/// Samples the cells of the unplaced balls after `action`, and the next preview.
fn sample_spawn_outcome<'a, const W: usize, const S: usize>(
    after: &Position<'a, W, S>,
    view: &View,
    action: Move,
    seed: Seed,
) -> (Position<'a, W, S>, Vec<NextBall>) {
    let mut rng = seed.rng();
    let mut cells: Vec<Cell> = view.board.cells().collect();
    sampling::shuffle(&mut cells, &mut rng);
    let mut free_cells = cells.into_iter().filter(|&cell| after.empty.contains(cell));
    let mut sample_ball = || NextBall {
        colour: spawn::sample_colour(&view.options, &mut rng),
        cell: free_cells.next(),
    };

    let preview_count = match view.options.preview {
        Preview::ColoursAndCells => view.options.balls_per_turn,
        Preview::Colours | Preview::Hidden => 0,
    };
    let next = (0..preview_count).map(|_| sample_ball()).collect();
    let mut spawned: Vec<_> = (0..after.unplaced_count).map(|_| sample_ball()).collect();
    let unplaced = view.next.iter().filter(|ball| ball.cell.is_none_or(|cell| cell == action.to));
    spawned.iter_mut().zip(unplaced).for_each(|(sampled, known)| sampled.colour = known.colour);

    let mut sampled = after.clone();
    sampled.spawn_balls(&spawned);
    sampled.unplaced_count = 0;
    (sampled, next)
}
