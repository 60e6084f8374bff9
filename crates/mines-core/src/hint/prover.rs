//! Minimal proofs that a cell is safe, found by solving with the other numbers hidden.

use alloc::{vec, vec::Vec};

use crate::{
    Budget, Cell, Clue, Grid, Position, Size,
    solver::{Analysis, CellKind, Deducer},
};

/// A set of numbers that proves a cell safe.
pub struct Proof {
    /// Nearest to the safe cell first.
    pub numbers: Vec<Cell>,
    window: Window,
}

/// The part of a position that some numbers constrain. Solving it alone makes the cost of a proof
/// independent of the size of the board.
struct Window {
    origin: Cell,
    clues: Grid<Clue>,
    unnumbered: Deducer,
}

impl Proof {
    /// Finds numbers that prove `cell` safe, given that all numbers of `position` together do. The
    /// set is minimal unless `budget` runs out.
    pub fn find(position: &Position, cell: Cell, budget: &mut Budget) -> Self {
        let mut proof = Self::find_superset(position, cell, budget);
        // Remove the farthest numbers first, in chunks that halve down to one.
        let mut chunk_size = proof.numbers.len().div_ceil(4);
        while chunk_size > 0 && budget.0 > 0 {
            for start in (0..proof.numbers.len()).step_by(chunk_size).rev() {
                let mut subset = proof.numbers.clone();
                subset.drain(start..subset.len().min(start + chunk_size));
                if proof.window.proves_safe(&subset, cell, budget) {
                    proof.numbers = subset;
                }
            }
            chunk_size /= 2;
        }
        proof
    }

    /// Adds numbers in breadth-first order from `cell` until they prove it safe.
    fn find_superset(position: &Position, cell: Cell, budget: &mut Budget) -> Self {
        let size = position.clues.size();
        let mut visited = Grid::filled(size, false);
        let mut visit_neighbours = |cell: Cell, is_match: fn(Clue) -> bool, found: &mut Vec<_>| {
            size.cells_within(cell, 1).for_each(|neighbour| {
                if is_match(position.clues[neighbour]) && !visited[neighbour] {
                    visited[neighbour] = true;
                    found.push(neighbour);
                }
            });
        };
        let (mut numbers, mut ring, mut tested_count) = (Vec::new(), vec![cell], 0);
        loop {
            let old_count = numbers.len();
            for closed in ring.drain(..) {
                visit_neighbours(closed, |clue| matches!(clue, Clue::Open(_)), &mut numbers);
            }
            for &number in &numbers[old_count..] {
                visit_neighbours(number, |clue| clue == Clue::Closed, &mut ring);
            }
            if ring.is_empty() || numbers.len() > tested_count + tested_count / 2 {
                let window = Window::new(position, cell, &numbers);
                if ring.is_empty() || window.proves_safe(&numbers, cell, budget) {
                    return Self { numbers, window };
                }
                tested_count = numbers.len();
            }
        }
    }

    /// Lists the closed cells that the numbers prove to be mines, in row-major order.
    pub fn list_mines(&self) -> Vec<Cell> {
        let (window, mut budget) = (&self.window, Budget::default());
        let Some(deducer) = window.propagate(&self.numbers, &mut budget) else { return Vec::new() };
        let Ok(analysis) = Analysis::compute(&deducer, None, &mut budget) else {
            return Vec::new();
        };
        let is_mine = |&(cell, &clue): &(Cell, &Clue)| {
            clue == Clue::Closed && analysis.probabilities[deducer.to_index(cell)] == 1.0
        };
        let mines = window.clues.iter().filter(is_mine);
        mines.map(|(cell, _)| translate(cell, window.origin)).collect()
    }
}

fn translate(cell: Cell, origin: Cell) -> Cell {
    Cell::new(cell.x + origin.x, cell.y + origin.y)
}

impl Window {
    /// Crops `position` to `cell`, `numbers` and their neighbours.
    fn new(position: &Position, cell: Cell, numbers: &[Cell]) -> Self {
        let (min, max) = numbers.iter().fold((cell, cell), |(min, max), &Cell { x, y }| {
            (Cell::new(min.x.min(x), min.y.min(y)), Cell::new(max.x.max(x), max.y.max(y)))
        });
        let origin = Cell::new(min.x.saturating_sub(1), min.y.saturating_sub(1));
        let end = position.clues.size().clamp(i32::from(max.x) + 1, i32::from(max.y) + 1);
        let size = Size::new((end.x - origin.x + 1).into(), (end.y - origin.y + 1).into())
            .expect("a part of a board has a valid size");
        let clues = Grid::from_fn(size, |cell| position.clues[translate(cell, origin)]);
        Self { origin, unnumbered: Deducer::without_numbers(&clues), clues }
    }

    fn to_local(&self, cell: Cell) -> Cell {
        Cell::new(cell.x - self.origin.x, cell.y - self.origin.y)
    }

    /// Returns the local deductions from `numbers` alone, or `None` if `budget` has run out.
    fn propagate(&self, numbers: &[Cell], budget: &mut Budget) -> Option<Deducer> {
        budget.0 = budget.0.saturating_sub(self.unnumbered.states.len() + 100 * numbers.len());
        if budget.0 == 0 {
            return None;
        }
        let mut deducer = self.unnumbered.clone();
        for cell in numbers.iter().map(|&cell| self.to_local(cell)) {
            if let Clue::Open(number) = self.clues[cell] {
                deducer.add_number(deducer.to_index(cell), number);
            }
        }
        deducer.propagate(&[]).ok()?;
        Some(deducer)
    }

    fn proves_safe(&self, numbers: &[Cell], cell: Cell, budget: &mut Budget) -> bool {
        let Some(deducer) = self.propagate(numbers, budget) else { return false };
        let index = deducer.to_index(self.to_local(cell));
        match deducer.kind(index) {
            // Propagation already finds every deduction from one or two numbers.
            CellKind::Undecided if deducer.frontier().len() > 2 => {
                Analysis::compute(&deducer, None, budget)
                    .is_ok_and(|analysis| analysis.probabilities[index] == 0.0)
            }
            kind => kind == CellKind::Safe,
        }
    }
}
