//! 50/50s: pairs of layouts that no number can distinguish, so that only one can be won.

use alloc::{vec, vec::Vec};

use arrayvec::ArrayVec;

use super::{CellKind, Deducer};

/// The maximum number of cells in a 50/50.
const MAX_CELLS: usize = 10;
/// The maximum number of closed cells that could still distinguish its two layouts.
const MAX_DISCRIMINATORS: usize = 4;
/// The maximum number of 50/50s that are returned.
const MAX_RESULTS: usize = 24;
/// 50/50s with a lower probability hardly affect which guess is best.
const MIN_PROBABILITY: f64 = 0.002;
/// The maximum number of cell sets that are tested.
const MAX_STEPS: usize = 200_000;

type Cells = ArrayVec<(usize, bool), MAX_CELLS>;

/// Cells whose mines and safe cells can be swapped without changing any open number.
pub struct FiftyFifty {
    /// Each cell, and whether it is a mine in the first layout.
    pub cells: Cells,
    /// The closed cells whose numbers the swap would change. It is a 50/50 if they are all mines.
    discriminators: ArrayVec<usize, MAX_DISCRIMINATORS>,
    estimated_probability: f64,
}

impl FiftyFifty {
    /// Iterates over the cells and discriminators, with whether each is a mine in the first layout.
    pub fn first_layout(&self) -> impl Iterator<Item = (usize, bool)> {
        self.cells.iter().copied().chain(self.discriminators.iter().map(|&index| (index, true)))
    }
}

/// Finds the most probable 50/50s: pairs, chains of pairs and 2x2 squares.
pub fn find_fifty_fifties(deducer: &Deducer, probabilities: &[f64]) -> Vec<FiftyFifty> {
    let mut search = Search {
        deducer,
        probabilities,
        cells: Cells::new(),
        imbalance: vec![0; probabilities.len()],
        remaining_steps: MAX_STEPS,
        found: Vec::new(),
    };
    for index in deducer
        .indices_of(CellKind::Undecided)
        .filter(|&index| has_few_undecided_neighbours(deducer, index))
    {
        search.search_with_cells(&[(index, true)]);
        let [.., right, _, below, diagonal] = deducer.neighbours(index);
        if [right, below, diagonal]
            .iter()
            .all(|&neighbour| deducer.kind(neighbour) == CellKind::Undecided)
        {
            search.search_with_cells(&[
                (index, true),
                (right, false),
                (below, false),
                (diagonal, true),
            ]);
        }
    }
    let mut found = search.found;
    found.sort_by(|a, b| {
        let by_length = (a.cells.len(), &a.cells).cmp(&(b.cells.len(), &b.cells));
        b.estimated_probability.total_cmp(&a.estimated_probability).then(by_length)
    });
    found.dedup_by(|a, b| a.cells == b.cells);
    found.truncate(MAX_RESULTS);
    found
}

/// A cell with more than six undecided neighbours has too many discriminators.
fn has_few_undecided_neighbours(deducer: &Deducer, index: usize) -> bool {
    deducer.states[index].undecided.count_ones() <= 6
}

struct Search<'a> {
    deducer: &'a Deducer,
    probabilities: &'a [f64],
    /// The first cell has the lowest index, so that a 50/50 is found from one end only.
    cells: Cells,
    /// For each cell, its adjacent mines in the first layout minus those in the second.
    imbalance: Vec<i8>,
    remaining_steps: usize,
    found: Vec<FiftyFifty>,
}

impl Search<'_> {
    fn search_with_cells(&mut self, cells: &[(usize, bool)]) {
        let Some(remaining_steps) = self.remaining_steps.checked_sub(1) else { return };
        self.remaining_steps = remaining_steps;
        self.cells.extend(cells.iter().copied());
        self.add_imbalance(cells, 1);
        self.extend_cells();
        self.add_imbalance(cells, -1);
        self.cells.truncate(self.cells.len() - cells.len());
    }

    fn add_imbalance(&mut self, cells: &[(usize, bool)], sign: i8) {
        for &(index, mine) in cells {
            for neighbour in self.deducer.neighbours(index) {
                self.imbalance[neighbour] += if mine { sign } else { -sign };
            }
        }
    }

    fn contains_cell(&self, index: usize) -> bool {
        self.cells.iter().any(|&(cell, _)| cell == index)
    }

    /// Records `cells` if they are a 50/50, or else tries each cell that could remove an imbalance.
    fn extend_cells(&mut self) {
        let deducer = self.deducer;
        let mut discriminators = ArrayVec::<usize, { 8 * MAX_CELLS }>::new();
        let mut unbalanced_number = None;
        for index in self.cells.iter().flat_map(|&(index, _)| deducer.neighbours(index)) {
            match deducer.kind(index) {
                _ if self.imbalance[index] == 0 => {}
                CellKind::Number => unbalanced_number = unbalanced_number.or(Some(index)),
                CellKind::Undecided
                    if !self.contains_cell(index) && !discriminators.contains(&index) =>
                {
                    discriminators.push(index)
                }
                _ => {}
            }
        }
        if self.cells.len().is_multiple_of(2) && discriminators.len() > MAX_DISCRIMINATORS {
            return;
        }
        let mines = self.cells.iter().filter(|&&(_, mine)| mine).count();
        let (anchor, mine) = match unbalanced_number {
            Some(number) => (number, self.imbalance[number] < 0),
            None if 2 * mines == self.cells.len() => return self.record_result(&discriminators),
            None => (self.cells[self.cells.len() - 1].0, 2 * mines < self.cells.len()),
        };
        for index in deducer.undecided_neighbours(anchor) {
            let is_new = index > self.cells[0].0 && !self.contains_cell(index);
            if is_new && has_few_undecided_neighbours(deducer, index) && !self.cells.is_full() {
                self.search_with_cells(&[(index, mine)]);
            }
        }
    }

    fn record_result(&mut self, discriminators: &[usize]) {
        let uncertainty = |&(index, _): &(usize, bool)| {
            self.probabilities[index].min(1.0 - self.probabilities[index])
        };
        let estimated_probability = self.cells.iter().map(uncertainty).fold(1.0, f64::min)
            * discriminators.iter().map(|&index| self.probabilities[index]).product::<f64>();
        if estimated_probability >= MIN_PROBABILITY {
            let mut cells = self.cells.clone();
            cells.sort_unstable();
            self.found.push(FiftyFifty {
                cells,
                discriminators: discriminators.iter().copied().collect(),
                estimated_probability,
            });
        }
    }
}
