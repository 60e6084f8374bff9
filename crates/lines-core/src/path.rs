use core::ops::Deref;

use arrayvec::ArrayVec;

use crate::{Board, Cell, bitboard::Bitboard};

/// The cells that a ball passes, both ends included. It dereferences to a slice, and does not allocate.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Path(ArrayVec<Cell, { Board::MAX_CELLS }>);

impl Deref for Path {
    type Target = [Cell];

    #[inline]
    fn deref(&self) -> &[Cell] {
        &self.0
    }
}

/// A bidirectional breadth-first search, which halves the iterations and ends early if either
/// end is enclosed. Both cells must be on the board.
#[inline]
pub(crate) fn find_shortest<const WORDS: usize, const STRIDE: usize>(
    empty: Bitboard<WORDS, STRIDE>,
    from: Cell,
    to: Cell,
) -> Option<Path> {
    let (start, mut backward) = (Bitboard::from_cell(from), Bitboard::from_cell(to));
    if (backward & empty).is_empty() {
        return None;
    }
    // Every path between two cells has the parity of their distance. If it is odd, the forward
    // frontier starts one step ahead, so that the two frontiers meet on a cell.
    let parity = from.manhattan_distance(to) % 2;
    let mut forward = core::hint::select_unpredictable(parity == 1, start.neighbours(empty), start);

    // Each step adds a cell on either side, so there are at most half as many steps as cells.
    let mut layers = ArrayVec::<_, { Board::MAX_CELLS / 2 + 1 }>::new();
    let mut unvisited = (empty & !forward & !start, empty & !backward);
    while (forward & backward).is_empty() {
        layers.push((forward, backward));
        (forward, backward) = (forward.neighbours(unvisited.0), backward.neighbours(unvisited.1));
        if forward.is_empty() | backward.is_empty() {
            return None;
        }
        unvisited = (unvisited.0 & !forward, unvisited.1 & !backward);
    }

    let meeting_index = parity + layers.len();
    let length = meeting_index + layers.len() + 1;
    // Most paths are short, and a fixed-size fill is faster than one of variable length.
    let mut cells: ArrayVec<_, _> = [from; 32].into_iter().collect();
    while cells.len() < length {
        cells.push(from);
    }
    cells.truncate(length);
    (forward, cells[meeting_index]) = (forward & backward).first();
    backward = forward;
    for (step, &(forward_layer, backward_layer)) in layers.iter().rev().enumerate() {
        (forward, cells[meeting_index - step - 1]) = forward.neighbours(forward_layer).first();
        (backward, cells[meeting_index + step + 1]) = backward.neighbours(backward_layer).first();
    }
    Some(Path(cells))
}
