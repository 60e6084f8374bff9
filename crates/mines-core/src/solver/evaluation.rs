//! Static evaluation of a position, without further search.

use arrayvec::ArrayVec;

use super::{Branch, CellKind};

/// The probability that a safe cell yields progress if none of its unconstrained neighbours is a
/// mine.
const PROGRESS_PROBABILITY: f64 = 0.6;
/// The extra mine probability that a guess may have in exchange for the certainty that none of
/// those neighbours is a mine.
const SAFE_NEIGHBOURS_BONUS: f64 = 0.1;
/// Positions with a lower probability of stalling are not searched further.
const MIN_STALL_PROBABILITY: f64 = 0.1;
/// The loss if the safe cells yield no progress: a constant, and the weights of the best guess's
/// cost and of the second-lowest mine probability.
const STALL_WEIGHTS: [f64; 3] = [0.085, 0.42, 0.23];
/// The additional weight of those two values if there is no safe cell.
const NO_SAFE_CELL_WEIGHT: f64 = 0.32;

pub struct PositionEvaluation {
    /// The fraction of wins that the position loses, relative to one with many safe cells.
    pub loss: f64,
    /// The best cells to open next, if `loss` is uncertain.
    pub moves: ArrayVec<usize, 2>,
}

impl PositionEvaluation {
    /// Evaluates `branch` from the informative cells of `component`.
    pub fn from_branch(Branch { deducer, analysis, .. }: &Branch, component: &[usize]) -> Self {
        let probabilities = &analysis.probabilities;
        let (mut stall_probability, mut best_safe) = (1.0, None);
        // The two lowest mine probabilities, and the two guesses with the lowest cost.
        let (mut safest, mut guesses) = ([(1.0, None); 2], [(1.0, None); 2]);
        for &index in component {
            let probability = probabilities[index];
            // Skip cells that are in neither the two safest nor the two cheapest.
            let is_interior = probability == analysis.unconstrained_probability
                && deducer.states[index].undecided == u8::MAX;
            let is_costly = is_interior || probability - SAFE_NEIGHBOURS_BONUS >= guesses[1].0;
            let is_known = probability == 1.0 || deducer.kind(index) == CellKind::Number;
            if (is_costly && probability >= safest[1].0)
                || is_known
                || !analysis.may_be_informative(deducer, index)
            {
                continue;
            }
            let neighbours =
                deducer.undecided_neighbours(index).map(|neighbour| probabilities[neighbour]);
            let unconstrained = neighbours.filter(|&probability| {
                probability == analysis.unconstrained_probability && probability < 1.0
            });
            let all_safe_probability: f64 =
                unconstrained.map(|probability| 1.0 - probability).product();
            if probability > 0.0 {
                keep_lowest(&mut safest, probability, index);
                keep_lowest(
                    &mut guesses,
                    probability - SAFE_NEIGHBOURS_BONUS * all_safe_probability,
                    index,
                );
            } else {
                stall_probability *= 1.0 - PROGRESS_PROBABILITY * all_safe_probability;
                if best_safe.is_none_or(|(highest, _)| all_safe_probability > highest) {
                    best_safe = Some((all_safe_probability, index));
                }
            }
        }

        let cost = guesses[0].1.map_or(0.0, |_| guesses[0].0);
        let second = safest
            .iter()
            .rfind(|(_, index)| index.is_some())
            .map_or(0.0, |&(probability, _)| probability);
        let loss = stall_probability
            * (STALL_WEIGHTS[0] + STALL_WEIGHTS[1] * cost + STALL_WEIGHTS[2] * second);
        match best_safe {
            Some((_, index)) => Self {
                loss,
                moves: (stall_probability > MIN_STALL_PROBABILITY)
                    .then_some(index)
                    .into_iter()
                    .collect(),
            },
            None if guesses[0].1.is_none() => Self { loss: 0.0, moves: ArrayVec::new() },
            None => Self {
                loss: loss + NO_SAFE_CELL_WEIGHT * (cost + second),
                moves: guesses.iter().filter_map(|&(_, index)| index).collect(),
            },
        }
    }
}

fn keep_lowest(lowest: &mut [(f64, Option<usize>); 2], value: f64, index: usize) {
    if value < lowest[0].0 {
        *lowest = [(value, Some(index)), lowest[0]];
    } else if value < lowest[1].0 {
        lowest[1] = (value, Some(index));
    }
}
