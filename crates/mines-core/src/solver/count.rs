//! Counts the layouts of one region by dynamic programming.
//!
//! Groups are assigned in order. Two partial layouts that leave every pending number with the same
//! remaining mine count have the same completions, so they merge into one state, which keeps a
//! count for each number of mines used. A backward pass turns the counts into probabilities.

use alloc::{vec, vec::Vec};
use core::ops::Range;

use arrayvec::ArrayVec;
use game_core::sampling;
use rand::Rng;

use super::{ExtendedFloat, compute_probability, frontier::Frontier, sample::sample_weighted};
use crate::Budget;

/// The cost of sorting and storing one transition, in budget steps.
const TRANSITION_COST: usize = 12;
/// Larger counts could outweigh the lower bound that [`ExtendedFloat::divide_to_f64`] puts on a
/// weight.
const MAX_WAYS: f64 = 1e200;

const CHOOSE: [[f64; 9]; 9] = {
    let mut table = [[0.0; 9]; 9];
    let mut index = 0;
    while index < 81 {
        let (n, k) = (index / 9, index % 9);
        if k == 0 {
            table[n][k] = 1.0;
        } else if n > 0 {
            table[n][k] = table[n - 1][k - 1] + table[n - 1][k];
        }
        index += 1;
    }
    table
};

/// Owns `len` entries of [`RegionCount::ways`]; the first is for `min_mines` mines.
#[derive(Clone, Copy)]
struct State {
    start: u32,
    min_mines: u16,
    len: u16,
}

impl State {
    fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + usize::from(self.len)
    }
}

#[derive(Clone, Copy)]
struct Transition {
    from: State,
    /// The entry of the next state that the first entry of `from` adds to.
    to: u32,
    mines: u8,
}

pub enum CountError {
    Inconsistent,
    LimitExceeded,
}

pub struct RegionCount {
    ways: Vec<f64>,
    transitions: Vec<Transition>,
    /// Each group, with the transitions that fill it.
    layers: Vec<(u16, Range<usize>)>,
    final_state: State,
}

/// A number's bit offset in the state keys, and the count of its cells that are still unassigned.
#[derive(Clone, Copy, Default)]
pub struct Slot {
    shift: u8,
    unassigned_count: u8,
}

impl RegionCount {
    /// `slots` has one zeroed entry for each number of the frontier.
    pub fn compute(
        frontier: &Frontier,
        order: &[u16],
        slots: &mut [Slot],
        budget: &mut Budget,
    ) -> Result<Self, CountError> {
        let first = State { start: 0, min_mines: 0, len: 1 };
        let mut count = Self {
            ways: Vec::with_capacity(8 * order.len()),
            transitions: Vec::with_capacity(6 * order.len()),
            layers: Vec::with_capacity(order.len()),
            final_state: first,
        };
        count.ways.push(1.0);
        let mut states = vec![(0_u128, first)];
        let mut successors: Vec<(u128, State, u8)> = Vec::new();
        let mut used_slots = 0_u32;

        for &id in order {
            let group = frontier.group(id);
            let size = group.cells.len() as u8;
            let (mut initial_key, mut key_per_mine) = (0_u128, 0_u128);
            let mut touched = ArrayVec::<Slot, 8>::new();
            for &id in &group.numbers {
                let (slot, number) = (&mut slots[usize::from(id)], frontier.number(id));
                if slot.unassigned_count == 0 {
                    *slot = Slot {
                        shift: 4 * used_slots.trailing_ones() as u8,
                        unassigned_count: number.cells,
                    };
                    used_slots |= 1 << (slot.shift / 4);
                    initial_key |= u128::from(number.mines) << slot.shift;
                }
                slot.unassigned_count -= size;
                key_per_mine |= 1 << slot.shift;
                touched.push(*slot);
            }
            touched
                .iter()
                .filter(|slot| slot.unassigned_count == 0)
                .for_each(|slot| used_slots ^= 1 << (slot.shift / 4));

            successors.clear();
            for (key, state) in states.drain(..) {
                let key = key | initial_key;
                let (mut min_group_mines, mut max_group_mines) = (0, size);
                for slot in &touched {
                    let needed = (key >> slot.shift) as u8 & 15;
                    min_group_mines =
                        min_group_mines.max(needed.saturating_sub(slot.unassigned_count));
                    max_group_mines = max_group_mines.min(needed);
                }
                for mines in min_group_mines..max_group_mines + 1 {
                    let cost = TRANSITION_COST + usize::from(state.len);
                    budget.0 = budget.0.checked_sub(cost).ok_or(CountError::LimitExceeded)?;
                    successors.push((key - key_per_mine * u128::from(mines), state, mines));
                }
            }
            successors.sort_unstable_by_key(|&(key, ..)| key);

            let start = count.transitions.len();
            for same_key in successors.chunk_by(|a, b| a.0 == b.0) {
                states.push((same_key[0].0, count.merge_states(same_key, size)?));
            }
            count.layers.push((id, start..count.transitions.len()));
        }
        count.final_state = states.first().ok_or(CountError::Inconsistent)?.1;
        Ok(count)
    }

    fn merge_states(
        &mut self,
        same_key: &[(u128, State, u8)],
        size: u8,
    ) -> Result<State, CountError> {
        let (mut min_mines, mut end) = (u16::MAX, 0);
        for &(_, from, mines) in same_key {
            min_mines = min_mines.min(from.min_mines + u16::from(mines));
            end = end.max(from.min_mines + u16::from(mines) + from.len);
        }
        let start = i32::try_from(self.ways.len()).map_err(|_| CountError::LimitExceeded)? as u32;
        let state = State { start, min_mines, len: end - min_mines };
        self.ways.resize(state.range().end, 0.0);
        let (old, new) = self.ways.split_at_mut(start as usize);
        for &(_, from, mines) in same_key {
            let offset = from.min_mines + u16::from(mines) - min_mines;
            let factor = CHOOSE[usize::from(size)][usize::from(mines)];
            for (sum, ways) in new[offset.into()..].iter_mut().zip(&old[from.range()]) {
                *sum += factor * ways;
            }
            self.transitions.push(Transition { from, to: start + u32::from(offset), mines });
        }
        if new.iter().any(|&ways| ways > MAX_WAYS) {
            Err(CountError::LimitExceeded)
        } else {
            Ok(state)
        }
    }

    /// The minimum number of mines in the region.
    pub fn min_mines(&self) -> usize {
        self.final_state.min_mines.into()
    }

    /// The number of layouts for each mine count, starting at `min_mines`.
    pub fn ways(&self) -> &[f64] {
        &self.ways[self.final_state.range()]
    }

    /// Appends to `mines` a uniformly random layout of the region with `min_mines + extra_mines`
    /// mines, by following transitions backwards. Returns `None` if there is no such layout.
    pub fn sample_mines(
        &self,
        frontier: &Frontier,
        extra_mines: usize,
        mines: &mut Vec<usize>,
        rng: &mut impl Rng,
    ) -> Option<()> {
        let mut entry = self.final_state.start as usize + extra_mines;
        for (id, transitions) in self.layers.iter().rev() {
            let mut cells = frontier.group(*id).cells.clone();
            let find_source = |&Transition { from, to, mines }: &Transition| {
                Some((from.range().nth(entry.checked_sub(to as usize)?)?, usize::from(mines)))
            };
            let sources: Vec<_> =
                self.transitions[transitions.clone()].iter().filter_map(find_source).collect();
            let weights: Vec<_> = (sources.iter())
                .map(|&(source, count)| self.ways[source] * CHOOSE[cells.len()][count])
                .map(ExtendedFloat::new)
                .collect();
            let (source, count) = sources[sample_weighted(&weights, rng)?];
            let chosen = sampling::partial_shuffle(&mut cells, count, rng);
            mines.extend(chosen.iter().map(|&index| usize::from(index)));
            entry = source;
        }
        Some(())
    }

    /// Writes the probabilities of the region's cells, where a layout with `min_mines + i` mines
    /// has weight `weights[i]`.
    pub fn write_probabilities(
        &self,
        frontier: &Frontier,
        weights: &[ExtendedFloat],
        probabilities: &mut [f64],
    ) {
        let feasible_weights = || {
            weights
                .iter()
                .zip(self.ways())
                .map(|(&weight, &ways)| if ways > 0.0 { weight } else { ExtendedFloat::ZERO })
        };
        let total: ExtendedFloat = feasible_weights().sum();
        let mut backward_weights = vec![0.0; self.ways.len()];
        for (entry, weight) in
            backward_weights[self.final_state.range()].iter_mut().zip(feasible_weights())
        {
            *entry = weight.divide_to_f64(total);
        }
        for (id, transitions) in self.layers.iter().rev() {
            let cells = &frontier.group(*id).cells;
            let (mut mined, mut safe) = (0.0, 0.0);
            for &Transition { from, to, mines } in &self.transitions[transitions.clone()] {
                let factor = CHOOSE[cells.len()][usize::from(mines)];
                let (earlier, later) = backward_weights.split_at_mut(to as usize);
                let mut path_weight = 0.0;
                let entries = earlier[from.range()].iter_mut().zip(&self.ways[from.range()]);
                for ((sum, ways), next) in entries.zip(later) {
                    *sum += factor * *next;
                    path_weight += ways * *next;
                }
                mined += factor * path_weight * f64::from(mines);
                safe += factor * path_weight * (cells.len() - usize::from(mines)) as f64;
            }
            let probability =
                compute_probability(ExtendedFloat::new(mined), ExtendedFloat::new(safe));
            cells.iter().for_each(|&index| probabilities[usize::from(index)] = probability);
        }
    }
}
