//! Probability estimates by belief propagation, for a frontier that is too complex to count.
//!
//! The mine count holds only in expectation: every mine multiplies a layout's weight by
//! `mine_weight`.

use alloc::{vec, vec::Vec};

use arrayvec::ArrayVec;

use super::{
    CellKind, Deducer, ExtendedFloat, count::RegionCount, fill_probabilities, frontier::Frontier,
};

const ITERATION_COUNT: usize = 100;
/// Keeps estimates away from 0 and 1, which mean a proof.
const MIN_PROBABILITY: f64 = 1e-4;

fn to_odds(probability: f64) -> f64 {
    let probability = probability.clamp(MIN_PROBABILITY, 1.0 - MIN_PROBABILITY);
    probability / (1.0 - probability)
}

fn to_probability(odds: f64) -> f64 {
    (odds / (1.0 + odds)).clamp(MIN_PROBABILITY, 1.0 - MIN_PROBABILITY)
}

/// Estimates each cell's probability. Returns `None` if `remaining_mines` is provably infeasible.
pub fn estimate_probabilities(
    deducer: &Deducer,
    frontier: &Frontier,
    counts: &[RegionCount],
    uncounted: &[u16],
    remaining_mines: usize,
) -> Option<Vec<f64>> {
    let numbers: Vec<_> = uncounted.iter().map(|&id| frontier.number(id)).collect();
    let (min_mines, max_mines) = compute_mine_bounds(deducer, frontier);
    if !(min_mines..=max_mines).contains(&remaining_mines) {
        return None;
    }
    let mut cells: Vec<_> =
        numbers.iter().flat_map(|n| deducer.undecided_neighbours(n.index)).collect();
    cells.sort_unstable();
    cells.dedup();

    let target_odds = to_odds(remaining_mines as f64 / deducer.undecided_count as f64);
    let mut mine_weight = target_odds;
    let mut messages = vec![[1.0; 8]; numbers.len()];
    // The product of the messages to each cell.
    let mut evidence = vec![1.0; deducer.states.len()];
    for _ in 0..ITERATION_COUNT {
        for (number, messages) in numbers.iter().zip(&mut messages) {
            let cells: ArrayVec<usize, 8> = deducer.undecided_neighbours(number.index).collect();
            let priors = cells
                .iter()
                .zip(&*messages)
                .map(|(&index, own_message)| mine_weight * evidence[index] / own_message);
            let priors: ArrayVec<f64, 8> = priors.collect();
            for (i, (&index, message)) in cells.iter().zip(messages).enumerate() {
                let update = compute_message(&priors, i, number.mines.into());
                let damped = to_odds(f64::midpoint(to_probability(*message), update));
                evidence[index] *= damped / *message;
                *message = damped;
            }
        }
        let expected = cells
            .iter()
            .map(|&index| to_probability(mine_weight * evidence[index]))
            .sum::<f64>()
            + counts.iter().map(|count| compute_expected_mines(count, mine_weight)).sum::<f64>()
            + frontier.unconstrained_count as f64 * to_probability(mine_weight);
        mine_weight = to_odds(to_probability(
            mine_weight * target_odds / to_odds(expected / deducer.undecided_count as f64),
        ));
    }

    let mut probabilities = fill_probabilities(deducer, to_probability(mine_weight));
    cells
        .iter()
        .for_each(|&index| probabilities[index] = to_probability(mine_weight * evidence[index]));
    counts.iter().for_each(|count| {
        count.write_probabilities(frontier, &compute_powers(count, mine_weight), &mut probabilities)
    });
    Some(probabilities)
}

/// Returns bounds on the number of undecided mines, from numbers that share no cell.
fn compute_mine_bounds(deducer: &Deducer, frontier: &Frontier) -> (usize, usize) {
    let mut is_uncovered: Vec<_> =
        deducer.states.iter().map(|state| state.kind == CellKind::Undecided).collect();
    let (mut min_mines, mut max_mines) = (0, deducer.undecided_count);
    for number in &frontier.numbers {
        if deducer.undecided_neighbours(number.index).all(|index| is_uncovered[index]) {
            deducer
                .undecided_neighbours(number.index)
                .for_each(|index| is_uncovered[index] = false);
            min_mines += usize::from(number.mines);
            max_mines -= usize::from(number.cells - number.mines);
        }
    }
    (min_mines, max_mines)
}

/// Returns the probability that cell `skip` is a mine, given a number that needs `mines` and the
/// odds `priors` of its cells.
fn compute_message(priors: &[f64], skip: usize, mines: usize) -> f64 {
    let mut ways = [0.0; 9];
    ways[0] = 1.0;
    for (_, prior) in priors.iter().enumerate().filter(|&(i, _)| i != skip) {
        for used in (1..=mines).rev() {
            ways[used] += prior * ways[used - 1];
        }
    }
    ways[mines - 1] / (ways[mines - 1] + ways[mines])
}

fn compute_powers(count: &RegionCount, mine_weight: f64) -> Vec<ExtendedFloat> {
    let powers = core::iter::successors(Some(ExtendedFloat::ONE), |&last| {
        Some(last * ExtendedFloat::new(mine_weight))
    });
    powers.take(count.ways().len()).collect()
}

fn compute_expected_mines(count: &RegionCount, mine_weight: f64) -> f64 {
    let (mut total, mut extra) = (ExtendedFloat::ZERO, ExtendedFloat::ZERO);
    for (mines, (power, &ways)) in
        compute_powers(count, mine_weight).into_iter().zip(count.ways()).enumerate()
    {
        total = total + power * ExtendedFloat::new(ways);
        extra = extra + power * ExtendedFloat::new(ways * mines as f64);
    }
    count.min_mines() as f64 + extra.divide_to_f64(total)
}
