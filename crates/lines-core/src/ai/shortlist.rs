//! A quick ranking of all legal moves, so that the network sees only the promising ones.
//!
//! A board's heuristic score is a sum over windows and colours. A move changes it by a removal
//! delta plus a placement delta, each of which is computed only once. The constants are fitted so
//! that the network's best move is rarely excluded.

use alloc::{vec, vec::Vec};
use core::array;

use super::position::{ColourCounts, MAX_COLOURS, Position};
use crate::{Cell, Move, NextBall, bitboard::Bitboard};

/// A window's score for a colour that lacks 0, 1, 2 ... balls there, and the factor by which each
/// ball of another colour multiplies it.
const WINDOW_SCORES: [(f32, f32); 5] =
    [(195.0, 1.0), (76.0, 0.33), (20.0, 0.35), (4.0, 0.25), (1.7, 0.3)];
/// The score for each empty neighbour of a cell that is vacated, and of one that is filled.
const VACATED_NEIGHBOUR_BONUS: f32 = 1.5;
const FILLED_NEIGHBOUR_PENALTY: f32 = 2.9;
/// The penalty for displacing a previewed ball to an unknown cell.
const DISPLACEMENT_PENALTY: f32 = 5.0;
/// One ball, or one destination for a colour, gets at most the list's length divided by this.
const QUOTA_DIVISOR: usize = 4;

type ByColour = [f32; MAX_COLOURS];

/// A window's score for one colour, by the number of its balls and of that colour's among them.
pub(super) struct WindowScores {
    table: [[f32; 16]; 16],
    colours: usize,
}

impl WindowScores {
    pub fn new(line_length: usize, colours: usize) -> Self {
        let mut table = [[0.0; 16]; 16];
        for own in 1..=line_length {
            let missing = line_length - own;
            let score_index = missing.min(WINDOW_SCORES.len() - 1);
            let (mut score, blocked_factor) = WINDOW_SCORES[score_index];
            score /= (1 << (missing - score_index)) as f32;
            for row in &mut table[own..=line_length] {
                row[own] = score;
                score *= blocked_factor;
            }
        }
        Self { table, colours }
    }

    /// The score delta of adding one ball, for each colour.
    fn compute_placement_deltas(&self, counts: ColourCounts) -> ByColour {
        let (before, after) = (&self.table[counts.total()], &self.table[counts.total() + 1]);
        let (mut placement_deltas, mut blocking) = ([0.0; MAX_COLOURS], 0.0);
        for (colour, delta) in placement_deltas[..self.colours].iter_mut().enumerate() {
            let own = counts.count(colour);
            blocking += after[own] - before[own];
            *delta = after[own + 1] - after[own];
        }
        placement_deltas.map(|delta| delta + blocking)
    }

    /// The score delta of removing one ball of `colour`.
    fn compute_removal_delta(&self, counts: ColourCounts, colour: usize) -> f32 {
        let (before, after) = (&self.table[counts.total()], &self.table[counts.total() - 1]);
        let unblocking =
            (0..self.colours).map(|other| after[counts.count(other)] - before[counts.count(other)]);
        unblocking.sum::<f32>() + after[counts.count(colour) - 1] - after[counts.count(colour)]
    }
}

/// The score deltas for one window when a move takes the cell of a previewed ball in it.
struct Displacement {
    window: usize,
    removal_delta: f32,
    placement_deltas: ByColour,
}

/// The terms of the score delta that many moves share.
struct ScoreDeltas<'a, const W: usize, const S: usize> {
    scores: &'a WindowScores,
    /// The position after the previewed balls have spawned.
    spawned: Position<'a, W, S>,
    open_sides: [Bitboard<W, S>; 4],
    window_deltas: Vec<ByColour>,
    cell_deltas: Vec<ByColour>,
    previewed: Vec<(Cell, Vec<Displacement>)>,
}

impl<'a, const W: usize, const S: usize> ScoreDeltas<'a, W, S> {
    fn new(position: &Position<'a, W, S>, next: &[NextBall], scores: &'a WindowScores) -> Self {
        let grid = position.grid;
        let mut spawned = position.clone();
        let balls = next.iter().filter_map(|ball| Some((ball.cell?, ball.colour.index())));
        balls.clone().for_each(|(cell, colour)| _ = spawned.place_ball(cell, colour));
        let previewed = balls.map(|(cell, colour)| {
            let compute_displacement = |window| {
                let counts: ColourCounts = spawned.window_counts[window];
                let (removal_delta, placement_deltas) = (
                    scores.compute_removal_delta(counts, colour),
                    scores.compute_placement_deltas(counts.without_ball(colour)),
                );
                Displacement { window, removal_delta, placement_deltas }
            };
            (cell, grid.windows_through(cell).map(compute_displacement).collect())
        });
        let mut deltas = Self {
            scores,
            open_sides: spawned.empty.shifts(),
            window_deltas: spawned
                .window_counts
                .iter()
                .map(|&counts| scores.compute_placement_deltas(counts))
                .collect(),
            cell_deltas: vec![[0.0; MAX_COLOURS]; grid.area()],
            previewed: previewed.collect(),
            spawned,
        };
        for cell in deltas.spawned.empty.cells() {
            let penalties =
                [-FILLED_NEIGHBOUR_PENALTY * deltas.count_empty_neighbours(cell); MAX_COLOURS];
            deltas.cell_deltas[grid.get_index(cell)] =
                grid.windows_through(cell).fold(penalties, |sums, window| {
                    let placement_deltas = &deltas.window_deltas[window];
                    array::from_fn(|colour| sums[colour] + placement_deltas[colour])
                });
        }
        deltas
    }

    fn count_empty_neighbours(&self, cell: Cell) -> f32 {
        self.open_sides.iter().filter(|side| side.intersects(Bitboard::from_cell(cell))).count()
            as f32
    }

    /// Returns the delta of removing the ball at `from`, and fills `by_cell` with its placement deltas.
    fn compute_ball_deltas(&self, from: Cell, colour: usize, by_cell: &mut [f32]) -> f32 {
        let grid = self.spawned.grid;
        let get_removal_delta = |window: usize| {
            self.scores.compute_removal_delta(self.spawned.window_counts[window], colour)
        };
        by_cell
            .iter_mut()
            .zip(&self.cell_deltas)
            .for_each(|(delta, placement_deltas)| *delta = placement_deltas[colour]);
        let mut removal_delta = VACATED_NEIGHBOUR_BONUS * self.count_empty_neighbours(from);
        for window in grid.windows_through(from) {
            let window_delta = get_removal_delta(window);
            removal_delta += window_delta;
            // A move within a window leaves its counts unchanged.
            let double_counted = window_delta + self.window_deltas[window][colour];
            for &index in &grid.windows[window].indices {
                by_cell[usize::from(index)] -= double_counted;
            }
        }
        for (cell, displacements) in &self.previewed {
            let delta =
                |Displacement { window, removal_delta, placement_deltas }: &Displacement| {
                    let contains_origin =
                        grid.windows[*window].cells.intersects(Bitboard::from_cell(from));
                    removal_delta
                        + if contains_origin {
                            -get_removal_delta(*window)
                        } else {
                            placement_deltas[colour]
                        }
                };
            by_cell[grid.get_index(*cell)] =
                displacements.iter().map(delta).sum::<f32>() - DISPLACEMENT_PENALTY;
        }
        removal_delta
    }
}

/// Up to `count` legal moves, the most promising first. Previewed cells must be empty and distinct.
pub(super) fn select_candidates<const W: usize, const S: usize>(
    position: &Position<W, S>,
    next: &[NextBall],
    scores: &WindowScores,
    count: usize,
) -> Vec<Move> {
    let grid = position.grid;
    let deltas = ScoreDeltas::new(position, next, scores);
    let regions: Vec<_> = position.find_regions().collect();
    let quota = count.div_ceil(QUOTA_DIVISOR);
    let (mut by_cell, mut best) = (vec![0.0; grid.area()], vec![NO_DESTINATION; quota]);
    let mut ranked = Vec::with_capacity(quota * (grid.area() - position.empty.len()));
    for (colour, balls) in position.balls.iter().enumerate() {
        for from in balls.cells() {
            let reachable = regions.iter().fold(Bitboard::EMPTY, |cells, region| {
                cells
                    | region
                        .cells
                        .mask_if(region.adjacent_balls.intersects(Bitboard::from_cell(from)))
            });
            if reachable.is_empty() {
                continue;
            }
            let removal_delta = deltas.compute_ball_deltas(from, colour, &mut by_cell);
            keep_best(reachable.cells().map(|to| (by_cell[grid.get_index(to)], to)), &mut best);
            let found = best.iter().take_while(|&&destination| destination != NO_DESTINATION);
            ranked.extend(found.map(|&(placement_delta, to)| {
                (removal_delta + placement_delta, Move { from, to }, colour as u8)
            }));
        }
    }

    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut use_counts = vec![[0_u8; MAX_COLOURS]; grid.area()];
    let is_within_quota = |&(_, action, colour): &(f32, Move, u8)| {
        let use_counts = &mut use_counts[grid.get_index(action.to)][usize::from(colour)];
        *use_counts = use_counts.saturating_add(1);
        usize::from(*use_counts) <= quota
    };
    ranked.into_iter().filter(is_within_quota).take(count).map(|(_, action, _)| action).collect()
}

const NO_DESTINATION: (f32, Cell) = (f32::MIN, Cell::new(0, 0));

/// Fills `best` with the highest-scoring destinations, in order. Most fail the first comparison.
fn keep_best(destinations: impl Iterator<Item = (f32, Cell)>, best: &mut [(f32, Cell)]) {
    best.fill(NO_DESTINATION);
    for destination in destinations {
        let mut index = best.len() - 1;
        if destination.0 > best[index].0 {
            while index > 0 && destination.0 > best[index - 1].0 {
                best[index] = best[index - 1];
                index -= 1;
            }
            best[index] = destination;
        }
    }
}
