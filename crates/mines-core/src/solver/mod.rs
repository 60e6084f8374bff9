//! The solver: local deductions, exact layout counts and guess selection.

mod count;
mod deducer;
mod endgame;
mod estimate;
mod evaluation;
mod extended_float;
mod fifty_fifty;
mod frontier;
mod guess;
mod layouts;
mod sample;

use alloc::{vec, vec::Vec};

use arrayvec::ArrayVec;

use self::{
    count::{CountError, RegionCount, Slot},
    extended_float::ExtendedFloat,
    frontier::Frontier,
};
pub use self::{
    deducer::{CellKind, Deducer},
    guess::find_best_guess,
    sample::sample_layout,
};
use crate::{Budget, InconsistencyError};

/// The mine probability of every cell of a [`Deducer`].
pub struct Analysis {
    /// Indexed like the deducer's cells. Exactly 0 or 1 only where that is proven.
    pub probabilities: Vec<f64>,
    pub exact: bool,
    /// The number of consistent layouts, if `exact`.
    layouts: ExtendedFloat,
    /// The mine probability of the cells that are adjacent to no number, if `exact`.
    unconstrained_probability: f64,
}

/// The result of an assumption about a closed cell: its probability and the position that follows.
pub struct Branch {
    pub probability: f64,
    pub analysis: Analysis,
    deducer: Deducer,
}

/// The layout counts of a frontier's regions.
struct RegionCounts {
    frontier: Frontier,
    counts: Vec<RegionCount>,
    /// The numbers of the regions that exceeded the budget.
    uncounted: Vec<u16>,
}

impl RegionCounts {
    fn compute(deducer: &Deducer, budget: &mut Budget) -> Result<Self, InconsistencyError> {
        let frontier = Frontier::from_deducer(deducer);
        let mut slots = vec![Slot::default(); frontier.numbers.len()];
        let (mut counts, mut uncounted) = (Vec::new(), Vec::new());
        for region in frontier.split_regions(deducer) {
            let order = region.order.ok_or(CountError::LimitExceeded);
            match order
                .and_then(|order| RegionCount::compute(&frontier, &order, &mut slots, budget))
            {
                Ok(count) => counts.push(count),
                Err(CountError::LimitExceeded) => uncounted.extend(region.numbers),
                Err(CountError::Inconsistent) => {
                    let index = frontier.number(region.numbers[0]).index;
                    return Err(InconsistencyError::Numbers(deducer.to_cell(index)));
                }
            }
        }
        Ok(Self { frontier, counts, uncounted })
    }
}

/// Returns `(prefixes, totals)`. `prefixes[i][t]` counts the layouts of the first `i` regions that
/// use `t` mines more than their minimum, and `totals[t]` those of all regions.
fn count_prefix_layouts(counts: &[RegionCount]) -> (Vec<Vec<ExtendedFloat>>, Vec<ExtendedFloat>) {
    let mut prefixes = Vec::with_capacity(counts.len());
    let mut totals = vec![ExtendedFloat::ONE];
    for count in counts {
        let mut next = vec![ExtendedFloat::ZERO; totals.len() + count.ways().len() - 1];
        for (extra, &ways) in count.ways().iter().enumerate() {
            let ways = ExtendedFloat::new(ways);
            next[extra..].iter_mut().zip(&totals).for_each(|(sum, &a)| *sum = *sum + a * ways);
        }
        prefixes.push(core::mem::replace(&mut totals, next));
    }
    (prefixes, totals)
}

impl Analysis {
    /// Analyses `deducer`, which must be propagated. If `mine_count` is `None`, only the
    /// probabilities 0 and 1 are meaningful.
    pub fn compute(
        deducer: &Deducer,
        mine_count: Option<usize>,
        budget: &mut Budget,
    ) -> Result<Self, InconsistencyError> {
        let RegionCounts { frontier, counts, uncounted } = RegionCounts::compute(deducer, budget)?;
        let Some(mine_count) = mine_count else {
            let mut probabilities = fill_probabilities(deducer, 0.5);
            for count in &counts {
                count.write_probabilities(
                    &frontier,
                    &vec![ExtendedFloat::ONE; count.ways().len()],
                    &mut probabilities,
                );
            }
            return Ok(Self::from_estimate(probabilities));
        };
        let remaining_mines = mine_count
            .checked_sub(deducer.found_mine_count)
            .filter(|&remaining_mines| remaining_mines <= deducer.undecided_count);
        let analysis = remaining_mines.and_then(|remaining_mines| match uncounted.is_empty() {
            true => Self::combine_regions(deducer, &frontier, &counts, remaining_mines),
            false => estimate::estimate_probabilities(
                deducer,
                &frontier,
                &counts,
                &uncounted,
                remaining_mines,
            )
            .map(Self::from_estimate),
        });
        analysis.ok_or(InconsistencyError::MineCount(mine_count))
    }

    fn from_estimate(probabilities: Vec<f64>) -> Self {
        Self {
            probabilities,
            exact: false,
            layouts: ExtendedFloat::ZERO,
            unconstrained_probability: f64::NAN,
        }
    }

    /// Sums over every distribution of `remaining_mines` among the regions and the unconstrained
    /// cells.
    fn combine_regions(
        deducer: &Deducer,
        frontier: &Frontier,
        counts: &[RegionCount],
        remaining_mines: usize,
    ) -> Option<Self> {
        let extra_mines =
            remaining_mines.checked_sub(counts.iter().map(RegionCount::min_mines).sum())?;
        let unconstrained_count = frontier.unconstrained_count;

        let (before, all) = count_prefix_layouts(counts);

        // `after[t]`: the layouts of the unconstrained cells, and then of successively more
        // regions, given that the others use `t` extra mines.
        let mut after = vec![ExtendedFloat::ZERO; all.len()];
        let (mut mined, mut safe, mut layouts) =
            (ExtendedFloat::ZERO, ExtendedFloat::ZERO, ExtendedFloat::ZERO);
        let mut ways =
            ExtendedFloat::binomial(unconstrained_count, extra_mines.min(unconstrained_count));
        for used in extra_mines.saturating_sub(unconstrained_count)..all.len().min(extra_mines + 1)
        {
            let unconstrained_mines = extra_mines - used;
            after[used] = ways;
            layouts = layouts + all[used] * ways;
            mined = mined + all[used] * ways * ExtendedFloat::new(unconstrained_mines as f64);
            safe = safe
                + all[used]
                    * ways
                    * ExtendedFloat::new((unconstrained_count - unconstrained_mines) as f64);
            ways = ways
                * ExtendedFloat::new(
                    unconstrained_mines as f64
                        / (unconstrained_count - unconstrained_mines + 1) as f64,
                );
        }
        if layouts.is_zero() {
            return None;
        }

        let unconstrained_probability = compute_probability(mined, safe);
        let mut probabilities = fill_probabilities(deducer, unconstrained_probability);
        let dot = |a: &[ExtendedFloat], b: &[ExtendedFloat]| {
            a.iter().zip(b).map(|(&a, &b)| a * b).sum::<ExtendedFloat>()
        };
        for (count, before) in counts.iter().zip(before).rev() {
            let ways: Vec<_> = count.ways().iter().map(|&ways| ExtendedFloat::new(ways)).collect();
            let weights: Vec<_> =
                (0..ways.len()).map(|extra| dot(&before, &after[extra..])).collect();
            count.write_probabilities(frontier, &weights, &mut probabilities);
            for used in 0..before.len() {
                after[used] = dot(&ways, &after[used..]);
            }
        }
        Some(Self { probabilities, exact: true, layouts, unconstrained_probability })
    }

    /// Iterates over the cells that are proven safe and whose number is not known.
    pub fn safe_indices(&self, deducer: &Deducer) -> impl Iterator<Item = usize> {
        let is_unnumbered =
            |index: usize| matches!(deducer.kind(index), CellKind::Safe | CellKind::Undecided);
        (0..self.probabilities.len())
            .filter(move |&index| is_unnumbered(index) && self.probabilities[index] == 0.0)
    }

    /// The number of consistent layouts, or infinity if it is unknown or overflows.
    pub fn count_layouts(&self) -> f64 {
        if self.exact { self.layouts.divide_to_f64(ExtendedFloat::ONE) } else { f64::INFINITY }
    }

    /// Analyses the position in which the closed cell `index` shows `number`, or is a mine if
    /// `number` is `None`. Returns `None` if that is inconsistent or exceeds `budget`.
    pub fn analyze_with_assumption(
        &self,
        deducer: &Deducer,
        mine_count: usize,
        (index, number): (usize, Option<u8>),
        budget: &mut Budget,
    ) -> Option<Branch> {
        self.analyze_branch(deducer, mine_count, budget, |deducer| {
            match (deducer.kind(index), number) {
                (CellKind::Undecided, _) => deducer.assign_cell(index, number.is_none(), &[]),
                (CellKind::Safe, Some(_)) => {}
                _ => return None,
            }
            if let Some(number) = number {
                deducer.add_number(index, number);
            }
            Some(())
        })
    }

    /// Iterates over the numbers that the closed cell `index` may show, roughly the most probable
    /// first. Yields the probability given that the cell is safe, and the branch. Skips those that
    /// exceed `budget`.
    fn branches(
        &self,
        deducer: &Deducer,
        mine_count: usize,
        index: usize,
        budget: &mut Budget,
    ) -> impl Iterator<Item = (f64, Branch)> {
        let mean = f64::from(deducer.count_adjacent_mines(index))
            + self.sum_neighbour_probabilities(deducer, index);
        let mut numbers: ArrayVec<u8, 9> = self.possible_numbers(deducer, index).collect();
        numbers.sort_by_key(|&number| ((f64::from(number) - mean).abs() * 16.0) as u8);
        numbers.into_iter().filter_map(move |number| {
            let branch =
                self.analyze_with_assumption(deducer, mine_count, (index, Some(number)), budget)?;
            Some((branch.probability / (1.0 - self.probabilities[index]), branch))
        })
    }

    /// Analyses a copy of `deducer` to which `add_assumptions` has been applied.
    fn analyze_branch(
        &self,
        deducer: &Deducer,
        mine_count: usize,
        budget: &mut Budget,
        add_assumptions: impl FnOnce(&mut Deducer) -> Option<()>,
    ) -> Option<Branch> {
        // Copying and scanning the board is charged too: on a large board it dominates.
        budget.0 =
            budget.0.checked_sub(2 * deducer.states.len() + 40 * deducer.frontier().len())?;
        let mut deducer = deducer.clone();
        add_assumptions(&mut deducer)?;
        deducer.propagate(&[]).ok()?;
        let analysis =
            Self::compute(&deducer, Some(mine_count), budget).ok().filter(|next| next.exact)?;
        Some(Branch {
            probability: analysis.layouts.divide_to_f64(self.layouts),
            analysis,
            deducer,
        })
    }

    /// Bounds the number that the closed cell `index` may show, treating its neighbours as
    /// independent.
    pub fn possible_numbers(
        &self,
        deducer: &Deducer,
        index: usize,
    ) -> core::ops::RangeInclusive<u8> {
        let count = |predicate: fn(f64) -> bool| {
            deducer
                .undecided_neighbours(index)
                .filter(|&next| predicate(self.probabilities[next]))
                .count() as u8
        };
        let known_mines = deducer.count_adjacent_mines(index);
        known_mines + count(|probability| probability == 1.0)
            ..=known_mines + count(|probability| probability > 0.0)
    }

    /// A cheap filter: if the mine count of a cell and its neighbours is fixed, its mean is an
    /// integer.
    fn may_be_informative(&self, deducer: &Deducer, index: usize) -> bool {
        let mean = self.probabilities[index] + self.sum_neighbour_probabilities(deducer, index);
        (mean - f64::from((mean + 0.5) as u8)).abs() > 1e-9
    }

    /// The expected number of mines in the undecided neighbours of `index`.
    fn sum_neighbour_probabilities(&self, deducer: &Deducer, index: usize) -> f64 {
        deducer.undecided_neighbours(index).map(|next| self.probabilities[next]).sum()
    }
}

/// Returns 0 or 1 for the decided cells, and `default_probability` for all others.
fn fill_probabilities(deducer: &Deducer, default_probability: f64) -> Vec<f64> {
    let probability = |kind| match kind {
        CellKind::Undecided => default_probability,
        CellKind::Mine => 1.0,
        _ => 0.0,
    };
    deducer.states.iter().map(|state| probability(state.kind)).collect()
}

/// Returns `mined / (mined + safe)`, which rounding never turns into 0 or 1.
fn compute_probability(mined: ExtendedFloat, safe: ExtendedFloat) -> f64 {
    if safe.is_zero() { 1.0 } else { mined.divide_to_f64(mined + safe).min(1.0 - f64::EPSILON) }
}
