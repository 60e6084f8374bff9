//! The undecided cells adjacent to numbers, split into independent regions and ordered for
//! counting.

use alloc::{vec, vec::Vec};

use arrayvec::ArrayVec;

use super::{CellKind, Deducer};

/// The maximum number of partly assigned numbers: each takes four bits of a `u128`.
pub const MAX_PENDING: usize = 32;
/// An order with at most this many pending numbers is accepted without trying others.
const ACCEPTABLE_PENDING: usize = 7;
const NONE: u16 = u16::MAX;

type Ids = ArrayVec<u16, 8>;

/// Cells that are adjacent to the same numbers, and so have the same probability.
pub struct Group {
    pub cells: Ids,
    pub numbers: Ids,
}

pub struct Number {
    pub index: usize,
    pub mines: u8,
    pub cells: u8,
    groups: Ids,
}

pub struct Frontier {
    pub groups: Vec<Group>,
    pub numbers: Vec<Number>,
    /// The number of undecided cells that are adjacent to no number.
    pub unconstrained_count: usize,
}

/// Numbers that are linked by shared cells.
pub struct Region {
    pub numbers: Vec<u16>,
    /// The region's groups in counting order, or `None` if every order exceeds [`MAX_PENDING`].
    pub order: Option<Vec<u16>>,
}

impl Frontier {
    pub fn from_deducer(deducer: &Deducer) -> Self {
        let mut ids = vec![NONE; deducer.states.len()];
        let mut numbers = Vec::with_capacity(deducer.frontier().len());
        for index in deducer.frontier() {
            let state = deducer.states[index];
            ids[index] = numbers.len() as u16;
            let (mines, cells) = (state.mines as u8, (state.mines + state.safes) as u8);
            numbers.push(Number { index, mines, cells, groups: Ids::new() });
        }
        let mut groups: Vec<Group> = Vec::with_capacity(2 * numbers.len());
        let mut unconstrained_count = deducer.undecided_count;
        for number in 0..numbers.len() {
            for index in deducer.undecided_neighbours(numbers[number].index) {
                if ids[index] != NONE {
                    continue;
                }
                let adjacent = deducer
                    .neighbours(index)
                    .into_iter()
                    .filter(|&n| deducer.kind(n) == CellKind::Number);
                let adjacent: Ids = adjacent.map(|n| ids[n]).collect();
                let has_same_numbers =
                    |group: &u16| groups[usize::from(*group)].numbers == adjacent;
                ids[index] = numbers[number]
                    .groups
                    .iter()
                    .copied()
                    .find(has_same_numbers)
                    .unwrap_or_else(|| {
                        let group = groups.len() as u16;
                        adjacent.iter().for_each(|&n| numbers[usize::from(n)].groups.push(group));
                        groups.push(Group { cells: Ids::new(), numbers: adjacent.clone() });
                        group
                    });
                groups[usize::from(ids[index])].cells.push(index as u16);
                unconstrained_count -= 1;
            }
        }
        Self { groups, numbers, unconstrained_count }
    }

    pub fn group(&self, id: u16) -> &Group {
        &self.groups[usize::from(id)]
    }

    pub fn number(&self, id: u16) -> &Number {
        &self.numbers[usize::from(id)]
    }

    /// The regions, smallest first.
    pub fn split_regions(&self, deducer: &Deducer) -> Vec<Region> {
        let mut reached = vec![false; self.numbers.len()];
        let mut is_started = reached.clone();
        let mut is_ordered = vec![false; self.groups.len()];
        let mut regions = Vec::new();
        for first in 0..self.numbers.len() {
            if core::mem::replace(&mut reached[first], true) {
                continue;
            }
            let mut numbers = Vec::with_capacity(16);
            numbers.push(first as u16);
            let mut visited = 0;
            while let Some(&number) = numbers.get(visited) {
                for &group in &self.number(number).groups {
                    let is_new =
                        |n: &&u16| !core::mem::replace(&mut reached[usize::from(**n)], true);
                    numbers.extend(self.group(group).numbers.iter().filter(is_new));
                }
                visited += 1;
            }
            // The last number that a breadth-first search reaches lies at an end of the region.
            let order = match self.compute_greedy_order(
                numbers[visited - 1],
                &mut is_started,
                &mut is_ordered,
            ) {
                Some((order, pending)) if pending <= ACCEPTABLE_PENDING => Some(order),
                greedy_order => self.select_cheapest_order(
                    deducer,
                    &numbers,
                    greedy_order.map(|(order, _)| order),
                ),
            };
            regions.push(Region { numbers, order });
        }
        regions.sort_by_key(|region| region.numbers.len());
        regions
    }

    /// Orders groups by always completing the pending number that starts the fewest others. Also
    /// returns the maximum number of pending numbers.
    fn compute_greedy_order(
        &self,
        start: u16,
        is_started: &mut [bool],
        is_ordered: &mut [bool],
    ) -> Option<(Vec<u16>, usize)> {
        let mut order = Vec::with_capacity(32);
        let mut pending = ArrayVec::<u16, MAX_PENDING>::from_iter([start]);
        let mut max_pending = 1;
        is_started[usize::from(start)] = true;
        let list_unstarted_numbers = |number: u16, is_started: &[bool]| {
            let mut found = ArrayVec::<u16, 24>::new();
            for &group in &self.number(number).groups {
                for &other in &self.group(group).numbers {
                    if !is_started[usize::from(other)] && !found.contains(&other) {
                        found.push(other);
                    }
                }
            }
            found
        };
        while let Some(next) =
            (0..pending.len()).min_by_key(|&i| list_unstarted_numbers(pending[i], is_started).len())
        {
            for other in list_unstarted_numbers(pending[next], is_started) {
                is_started[usize::from(other)] = true;
                pending.try_push(other).ok()?;
            }
            max_pending = max_pending.max(pending.len());
            let is_new =
                |group: &&u16| !core::mem::replace(&mut is_ordered[usize::from(**group)], true);
            order.extend(self.number(pending.remove(next)).groups.iter().filter(is_new));
        }
        Some((order, max_pending))
    }

    /// Returns the cheapest of `greedy_order` and a sweep along each axis, which suits
    /// two-dimensional regions.
    fn select_cheapest_order(
        &self,
        deducer: &Deducer,
        numbers: &[u16],
        greedy_order: Option<Vec<u16>>,
    ) -> Option<Vec<u16>> {
        let first_cell = |group: &u16| deducer.to_cell(self.group(*group).cells[0].into());
        let mut by_rows: Vec<u16> =
            numbers.iter().flat_map(|&number| self.number(number).groups.clone()).collect();
        by_rows.sort_unstable_by_key(|&group| self.group(group).cells[0]);
        by_rows.dedup();
        let mut by_columns = by_rows.clone();
        by_columns.sort_by_key(|group| first_cell(group).x);
        let orders = greedy_order.into_iter().chain([by_rows, by_columns]);
        orders
            .filter_map(|order| Some((self.estimate_state_count(&order)?, order)))
            .min()
            .map(|(_, order)| order)
    }

    /// Estimates the number of states that counting in `order` visits.
    fn estimate_state_count(&self, order: &[u16]) -> Option<u64> {
        let mut counted = vec![0; self.numbers.len()];
        let (mut pending, mut state_count) = (0, 0);
        for &group in order {
            let numbers = &self.group(group).numbers;
            pending += numbers.iter().filter(|&&number| counted[usize::from(number)] == 0).count();
            if pending > MAX_PENDING {
                return None;
            }
            for &number in numbers {
                counted[usize::from(number)] += 1;
                pending -=
                    usize::from(counted[usize::from(number)] == self.number(number).groups.len());
            }
            state_count += 1 << pending;
        }
        Some(state_count)
    }
}
