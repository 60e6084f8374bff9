//! Uniform sampling of the layouts that fit a position.

use alloc::{vec, vec::Vec};

use game_core::sampling;
use rand::Rng;

use super::{CellKind, Deducer, ExtendedFloat, RegionCounts, count_prefix_layouts};
use crate::Budget;

/// Returns the mines of a uniformly random layout of `mine_count` mines that fits `deducer`, which
/// must be propagated. Returns `None` if there is none, or if counting exceeds `budget`.
pub fn sample_layout(
    deducer: &Deducer,
    mine_count: usize,
    budget: &mut Budget,
    rng: &mut impl Rng,
) -> Option<Vec<usize>> {
    let RegionCounts { frontier, counts, uncounted } =
        RegionCounts::compute(deducer, budget).ok()?;
    if !uncounted.is_empty() {
        return None;
    }
    let min_mines = counts.iter().map(|count| count.min_mines()).sum::<usize>();
    let extra_mines = mine_count.checked_sub(deducer.found_mine_count + min_mines)?;
    let mut unconstrained: Vec<_> = (deducer.indices_of(CellKind::Undecided))
        .filter(|&index| deducer.is_unconstrained(index))
        .collect();

    let (prefixes, totals) = count_prefix_layouts(&counts);
    let weigh_total = |(used, &layouts): (usize, &ExtendedFloat)| {
        let remaining = extra_mines.checked_sub(used).filter(|&n| n <= unconstrained.len());
        remaining.map_or(ExtendedFloat::ZERO, |remaining| {
            layouts * ExtendedFloat::binomial(unconstrained.len(), remaining)
        })
    };
    let weights: Vec<_> = totals.iter().enumerate().map(weigh_total).collect();
    let mut used = sample_weighted(&weights, rng)?;

    let mut mines: Vec<_> = deducer.indices_of(CellKind::Mine).collect();
    mines.extend(&*sampling::partial_shuffle(&mut unconstrained, extra_mines - used, rng));
    for (count, prefix) in counts.iter().zip(&prefixes).rev() {
        let mut weights = vec![ExtendedFloat::ZERO; count.ways().len()];
        for (extra, (weight, &ways)) in weights.iter_mut().zip(count.ways()).enumerate() {
            if let Some(&layouts) = used.checked_sub(extra).and_then(|rest| prefix.get(rest)) {
                *weight = layouts * ExtendedFloat::new(ways);
            }
        }
        let extra = sample_weighted(&weights, rng)?;
        count.sample_mines(&frontier, extra, &mut mines, rng)?;
        used -= extra;
    }
    Some(mines)
}

/// Returns an index with probability proportional to its weight, or `None` if all are zero.
pub fn sample_weighted(weights: &[ExtendedFloat], rng: &mut impl Rng) -> Option<usize> {
    let total: ExtendedFloat = weights.iter().copied().sum();
    let mut threshold = (rng.next_u64() >> 11) as f64 / (1_u64 << 53) as f64;
    let mut chosen = None;
    for (index, weight) in weights.iter().enumerate().filter(|(_, weight)| !weight.is_zero()) {
        chosen = Some(index);
        threshold -= weight.divide_to_f64(total);
        if threshold < 0.0 {
            break;
        }
    }
    chosen
}
