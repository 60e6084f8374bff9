//! The commonest proof, found without building a solver: a number whose mines are all next to
//! numbers that have no other closed neighbours.
//!
//! The whole board is scanned as planes of bytes, which the compiler vectorizes.

use alloc::{vec, vec::Vec};

use arrayvec::ArrayVec;

use super::{Hint, Reason};
use crate::{Cell, Clue, Position};

/// The maximum number of safe cells whose proofs are compared to find the shortest.
const MAX_CANDIDATES: usize = 32;
/// The value in the number plane of a cell that shows no number.
const NO_NUMBER: u8 = u8::MAX;
/// No proof of this kind has fewer numbers, unless the position has uncovered mines.
const MIN_PROOF_LENGTH: usize = 2;

/// Row-major planes with two rows of padding above and below, and two columns between rows.
struct Planes {
    stride: usize,
    numbers: Vec<u8>,
    /// 1 where a cell is closed or an uncovered mine.
    covered: Vec<u8>,
    /// 1 where a cell is an uncovered mine.
    uncovered_mines: Vec<u8>,
    /// 1 where a number equals the count of its covered neighbours.
    saturated: Vec<u8>,
    /// 1 where a cell is an uncovered mine, or is covered and adjacent to a saturated number.
    mines: Vec<u8>,
}

/// Returns a safe cell close to `near`, or `None` if no cell has a proof of this kind. The clues
/// are assumed to be consistent.
pub fn find_hint(position: &Position, near: Cell) -> Option<Hint> {
    let mut planes = Planes::from_position(position);
    let covered_counts = planes.sum_neighbourhoods(&planes.covered);
    planes.saturated = combine(&planes.numbers, &covered_counts, |n, count| u8::from(n == count));
    let saturated_counts = planes.sum_neighbourhoods(&planes.saturated);
    let forced = combine(&planes.covered, &saturated_counts, |covered, count| covered.min(count));
    planes.mines = combine(&forced, &planes.uncovered_mines, |a, b| a | b);
    let mine_counts = planes.sum_neighbourhoods(&planes.mines);
    let satisfied = combine(&planes.numbers, &mine_counts, |n, count| u8::from(n == count));
    let has_safe_cell = combine(&satisfied, &planes.saturated, |a, b| a & !b);

    let mut candidates: Vec<_> = iter_nonzero(&has_safe_cell)
        .filter_map(|number| {
            let is_safe = |&index: &usize| planes.covered[index] > planes.mines[index];
            let safe_cells = planes.iter_within(number, 1).filter(is_safe);
            let cells = safe_cells.map(|index| planes.to_cell(index));
            cells.map(|cell| (cell.distance(near), number, cell)).min_by_key(|entry| entry.0)
        })
        .collect();
    candidates.sort_unstable_by_key(|&(distance, number, _)| (distance, number));

    let mut best: Option<(Cell, ArrayVec<usize, 9>)> = None;
    for &(_, number, cell) in candidates.iter().take(MAX_CANDIDATES) {
        let proof = planes.find_proof(number);
        let length = proof.len();
        if best.as_ref().is_none_or(|(_, shortest)| length < shortest.len()) {
            best = Some((cell, proof));
        }
        if length <= MIN_PROOF_LENGTH {
            break;
        }
    }
    best.map(|(cell, proof)| Hint::Safe { cell, reason: planes.to_reason(cell, &proof) })
}

fn combine(first: &[u8], second: &[u8], operation: impl Fn(u8, u8) -> u8) -> Vec<u8> {
    first.iter().zip(second).map(|(&a, &b)| operation(a, b)).collect()
}

/// Iterates over the indices of the non-zero bytes of a sparse `plane`.
fn iter_nonzero(plane: &[u8]) -> impl Iterator<Item = usize> {
    // The remainder is padding.
    let words = plane.as_chunks::<8>().0.iter().enumerate().filter(|(_, word)| **word != [0; 8]);
    words.flat_map(|(index, word)| (0..8).filter(|&i| word[i] != 0).map(move |i| 8 * index + i))
}

impl Planes {
    fn from_position(position: &Position) -> Self {
        let size = position.clues.size();
        let stride = size.width() + 2;
        let len = (size.height() + 4) * stride + 8;
        let (mut numbers, mut covered) = (vec![NO_NUMBER; len], vec![0; len]);
        let mut uncovered_mines = vec![0; len];
        for (y, row) in position.clues.rows().enumerate() {
            let start = (y + 2) * stride + 2;
            let outputs = numbers[start..].iter_mut().zip(&mut covered[start..]);
            for (((number, covered), mine), &clue) in
                outputs.zip(&mut uncovered_mines[start..]).zip(row)
            {
                *number = if let Clue::Open(number) = clue { number } else { NO_NUMBER };
                *covered = u8::from(!matches!(clue, Clue::Open(_)));
                *mine = u8::from(matches!(clue, Clue::Mine));
            }
        }
        Self { stride, numbers, covered, uncovered_mines, saturated: Vec::new(), mines: Vec::new() }
    }

    fn to_cell(&self, index: usize) -> Cell {
        Cell::new(((index - 2) % self.stride) as u8, ((index - 2) / self.stride - 2) as u8)
    }

    /// Iterates over the square of `radius` around `index`. `radius` is at most the padding, 2.
    fn iter_within(&self, index: usize, radius: usize) -> impl Iterator<Item = usize> + use<> {
        let (stride, corner) = (self.stride, index - radius * self.stride - radius);
        (0..=2 * radius).flat_map(move |y| {
            let start = corner + y * stride;
            start..start + 2 * radius + 1
        })
    }

    /// Sums `plane` over the 3x3 square around each cell.
    fn sum_neighbourhoods(&self, plane: &[u8]) -> Vec<u8> {
        let sum_along = |plane: &[u8], step: usize| {
            let mut sums = vec![0; plane.len()];
            let terms = plane.iter().zip(&plane[step..]).zip(&plane[2 * step..]);
            for (sum, ((&a, &b), &c)) in sums[step..].iter_mut().zip(terms) {
                *sum = a.wrapping_add(b).wrapping_add(c);
            }
            sums
        };
        sum_along(&sum_along(plane, 1), self.stride)
    }

    /// Returns `number` and a minimal set of saturated numbers that prove its closed mines.
    fn find_proof(&self, number: usize) -> ArrayVec<usize, 9> {
        // Bit `i` of `masks[j]` is set if cell `j` of the 5x5 square is adjacent to mine `i`.
        let mut masks = [0_u16; 25];
        let mut unproven = 0;
        for (bit, index) in self.iter_within(number, 1).enumerate() {
            if self.mines[index] > self.uncovered_mines[index] {
                unproven |= 1 << bit;
                (0..9).for_each(|i| masks[(bit / 3 + i / 3) * 5 + bit % 3 + i % 3] |= 1 << bit);
            }
        }
        let all_mines = unproven;
        let options: ArrayVec<(usize, u16), 25> = (self.iter_within(number, 2).zip(masks))
            .filter(|&(index, mask)| mask != 0 && self.saturated[index] == 1)
            .collect();

        // Greedy set cover, then removal of the numbers that later ones made redundant.
        let mut cover = ArrayVec::<(usize, u16), 8>::new();
        while let Some(&best) = (options.iter().filter(|(_, mask)| mask & unproven != 0))
            .max_by_key(|(_, mask)| (mask & unproven).count_ones())
        {
            unproven &= !best.1;
            cover.push(best);
        }
        for position in (0..cover.len()).rev() {
            let others = cover.iter().enumerate().filter(|&(other, _)| other != position);
            if others.fold(0, |union, (_, (_, mask))| union | mask) == all_mines {
                cover.remove(position);
            }
        }
        core::iter::once(number).chain(cover.into_iter().map(|(index, _)| index)).collect()
    }

    fn to_reason(&self, safe_cell: Cell, proof: &[usize]) -> Reason {
        let mut numbers: Vec<_> = proof.iter().map(|&index| self.to_cell(index)).collect();
        numbers.sort_by_key(|cell| cell.distance(safe_cell));
        let mut mines: Vec<_> = (proof[1..].iter().flat_map(|&index| self.iter_within(index, 1)))
            .filter(|&index| self.covered[index] > self.uncovered_mines[index])
            .collect();
        mines.sort_unstable();
        mines.dedup();
        Reason::Numbers { numbers, mines: mines.iter().map(|&mine| self.to_cell(mine)).collect() }
    }
}
