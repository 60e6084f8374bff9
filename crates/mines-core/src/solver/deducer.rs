//! Constraint propagation: deductions from one number, or from two that overlap.

use alloc::{vec, vec::Vec};

use crate::{Cell, Clue, Grid, InconsistencyError, Position, Size};

/// The padding around the board, which makes bounds checks on neighbours unnecessary.
const PADDING: usize = 2;
/// Added to the counters of a cell whose number is unknown, so that they never reach zero.
const UNKNOWN_NUMBER_BIAS: i8 = 64;
/// In row-major order, so the opposite of direction `d` is `7 - d`.
const DIRECTIONS: [(isize, isize); 8] =
    [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

/// For each set of directions, its 3x3 mask in the corner of an 8x8 bitboard.
const DIRECTION_MASKS: [u32; 256] = {
    let mut masks = [0; 256];
    let mut set = 1_usize;
    while set < 256 {
        let (dx, dy) = DIRECTIONS[set.trailing_zeros() as usize];
        masks[set] = masks[set & (set - 1)] | 1 << ((dy + 1) * 8 + dx + 1);
        set += 1;
    }
    masks
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CellKind {
    Undecided,
    Mine,
    /// Proven safe, with an unknown number.
    Safe,
    Number,
    Outside,
}

#[derive(Clone, Copy, Debug)]
pub struct CellState {
    pub kind: CellKind,
    /// The directions of the undecided neighbours.
    pub undecided: u8,
    /// For a number: how many of those are mines.
    pub mines: i8,
    /// For a number: how many of those are safe.
    pub safes: i8,
}

/// What has been proven about a board. Cells are indices into a padded array.
///
/// Methods that take `true_numbers` look up in it the number of each cell that they prove safe, as
/// if the cell were opened. If it is empty, no cell is opened.
#[derive(Clone, Debug)]
pub struct Deducer {
    stride: usize,
    offsets: [isize; 8],
    pub states: Vec<CellState>,
    pub undecided_count: usize,
    pub found_mine_count: usize,
    /// Numbers that may now decide all of their neighbours.
    queue: Vec<u16>,
    /// Numbers with undecided neighbours, and their state when last compared with others.
    frontier: Vec<(u16, (u8, i8))>,
}

impl Deducer {
    pub fn new(size: Size) -> Self {
        let (width, height) = (size.width(), size.height());
        let stride = width + PADDING;
        let outside = CellState {
            kind: CellKind::Outside,
            undecided: 0,
            mines: UNKNOWN_NUMBER_BIAS,
            safes: UNKNOWN_NUMBER_BIAS,
        };
        let mut states = vec![outside; (height + 2 * PADDING) * stride + 2 * PADDING];
        let create_state = |undecided: u8| {
            let safes = UNKNOWN_NUMBER_BIAS + undecided.count_ones() as i8;
            CellState { kind: CellKind::Undecided, undecided, mines: UNKNOWN_NUMBER_BIAS, safes }
        };
        for y in 0..height {
            let above = if y == 0 { 0b0000_0111 } else { 0 };
            let below = if y + 1 == height { 0b1110_0000 } else { 0 };
            let row = &mut states[(y + PADDING) * stride + PADDING..][..width];
            row.fill(create_state(!(above | below)));
            row[0] = create_state(row[0].undecided & !0b0010_1001);
            row[width - 1] = create_state(row[width - 1].undecided & !0b1001_0100);
        }
        Self {
            stride,
            offsets: DIRECTIONS.map(|(dx, dy)| dy * stride as isize + dx),
            states,
            undecided_count: size.area(),
            found_mine_count: 0,
            queue: Vec::with_capacity(64),
            frontier: Vec::with_capacity(128),
        }
    }

    /// Assigns the open cells and known mines of `clues`, but adds none of its numbers.
    pub fn without_numbers(clues: &Grid<Clue>) -> Self {
        let mut deducer = Self::new(clues.size());
        clues.iter().for_each(|(cell, &clue)| {
            if clue != Clue::Closed {
                deducer.assign_cell(deducer.to_index(cell), clue == Clue::Mine, &[]);
            }
        });
        deducer
    }

    /// Adds all clues of `position` and propagates them.
    pub fn from_position(position: &Position) -> Result<Self, InconsistencyError> {
        let mut deducer = Self::without_numbers(&position.clues);
        position.clues.iter().for_each(|(cell, &clue)| {
            if let Clue::Open(number) = clue {
                deducer.add_number(deducer.to_index(cell), number.min(9));
            }
        });
        deducer.propagate(&[])?;
        Ok(deducer)
    }

    pub fn to_index(&self, cell: Cell) -> usize {
        (usize::from(cell.y) + PADDING) * self.stride + usize::from(cell.x) + PADDING
    }

    pub fn to_cell(&self, index: usize) -> Cell {
        let index = index - PADDING;
        Cell::new((index % self.stride) as u8, (index / self.stride - PADDING) as u8)
    }

    pub fn kind(&self, index: usize) -> CellKind {
        self.states[index].kind
    }

    pub fn indices_of(&self, kind: CellKind) -> impl Iterator<Item = usize> {
        self.states
            .iter()
            .enumerate()
            .filter(move |(_, state)| state.kind == kind)
            .map(|(index, _)| index)
    }

    /// All eight neighbours, padding included.
    pub fn neighbours(&self, index: usize) -> [usize; 8] {
        self.offsets.map(|offset| index.wrapping_add_signed(offset))
    }

    pub fn undecided_neighbours(&self, index: usize) -> impl Iterator<Item = usize> + use<> {
        let offsets = self.offsets;
        iter_set_bits(self.states[index].undecided.into())
            .map(move |bit| index.wrapping_add_signed(offsets[bit]))
    }

    /// Whether `index` is adjacent to no number.
    pub fn is_unconstrained(&self, index: usize) -> bool {
        self.neighbours(index).iter().all(|&neighbour| self.kind(neighbour) != CellKind::Number)
    }

    /// Counts the proven mines adjacent to `index`, whose number must be unknown.
    pub fn count_adjacent_mines(&self, index: usize) -> u8 {
        (UNKNOWN_NUMBER_BIAS - self.states[index].mines) as u8
    }

    /// After [`propagate`](Self::propagate), the numbers that still have undecided neighbours.
    pub fn frontier(&self) -> impl ExactSizeIterator<Item = usize> {
        self.frontier.iter().map(|&(index, _)| usize::from(index))
    }

    /// Records whether the undecided cell `index` is a mine.
    #[inline]
    pub fn assign_cell(&mut self, index: usize, is_mine: bool, true_numbers: &[u8]) {
        self.states[index].kind = if is_mine { CellKind::Mine } else { CellKind::Safe };
        self.undecided_count -= 1;
        self.found_mine_count += usize::from(is_mine);
        for (direction, next) in self.neighbours(index).into_iter().enumerate() {
            let state = &mut self.states[next];
            state.undecided &= !(0x80 >> direction);
            let counter = if is_mine { &mut state.mines } else { &mut state.safes };
            *counter -= 1;
            if *counter < 0 || (*counter == 0 && state.undecided != 0) {
                self.queue.push(next as u16);
            }
        }
        if !is_mine && let Some(&number) = true_numbers.get(index) {
            self.add_number(index, number);
        }
    }

    /// Records the number that a safe cell shows.
    #[inline]
    pub fn add_number(&mut self, index: usize, number: u8) {
        let state = &mut self.states[index];
        state.kind = CellKind::Number;
        state.mines += number as i8 - UNKNOWN_NUMBER_BIAS;
        state.safes -= number as i8 + UNKNOWN_NUMBER_BIAS;
        if state.mines > 0 && state.safes > 0 {
            self.frontier.push((index as u16, (0, 0)));
        } else if state.mines != 0 || state.safes != 0 {
            self.queue.push(index as u16);
        }
    }

    /// Adds `delta` to the numbers around the undecided cell `index`, which gained or lost a mine.
    pub fn adjust_numbers(&mut self, index: usize, delta: i8) {
        for next in self.neighbours(index) {
            let state = &mut self.states[next];
            if state.kind == CellKind::Number {
                state.mines += delta;
                state.safes -= delta;
                self.queue.push(next as u16);
            }
        }
    }

    /// Makes a proven mine undecided again. Its numbers must be adjusted before the next deduction.
    pub fn unassign_mine(&mut self, index: usize) {
        self.states[index].kind = CellKind::Undecided;
        self.undecided_count += 1;
        self.found_mine_count -= 1;
        for (direction, next) in self.neighbours(index).into_iter().enumerate() {
            self.states[next].undecided |= 0x80 >> direction;
            self.states[next].mines += 1;
        }
    }

    /// Applies single-number and pair deductions until neither decides another cell.
    pub fn propagate(&mut self, true_numbers: &[u8]) -> Result<(), InconsistencyError> {
        self.propagate_singles(true_numbers)?;
        loop {
            let before = self.undecided_count;
            let mut next = 0;
            while let Some(&(index, compared)) = self.frontier.get(next) {
                let state = self.states[usize::from(index)];
                if state.undecided == 0 {
                    self.frontier.swap_remove(next);
                } else if compared != (state.undecided, state.mines)
                    && self.apply_pair_rule(index.into(), true_numbers)
                {
                    self.propagate_singles(true_numbers)?;
                } else {
                    self.frontier[next].1 = (state.undecided, state.mines);
                    next += 1;
                }
            }
            if self.undecided_count == before {
                return Ok(());
            }
        }
    }

    fn propagate_singles(&mut self, true_numbers: &[u8]) -> Result<(), InconsistencyError> {
        while let Some(index) = self.queue.pop().map(usize::from) {
            let CellState { mines, safes, .. } = self.states[index];
            if mines < 0 || safes < 0 {
                return Err(InconsistencyError::Numbers(self.to_cell(index)));
            }
            if mines == 0 || safes == 0 {
                for next in self.undecided_neighbours(index) {
                    self.assign_cell(next, safes == 0, true_numbers);
                }
            }
        }
        Ok(())
    }

    /// Looks for a number near `index` such that one of the two needs as many more mines than the
    /// other as it has exclusive cells. Those cells are mines, and the other's exclusive cells are
    /// safe.
    fn apply_pair_rule(&mut self, index: usize, true_numbers: &[u8]) -> bool {
        let to_mask = |state: CellState, x: usize, y: usize| {
            u64::from(DIRECTION_MASKS[usize::from(state.undecided)]) << (8 * y + x)
        };
        let this = self.states[index];
        let this_mask = to_mask(this, 2, 2);
        let corner = index - 2 * self.stride - 2;
        for y in 0..5 {
            for x in 0..5 {
                let other = self.states[corner + y * self.stride + x];
                let other_mask = to_mask(other, x, y);
                if (other.kind != CellKind::Number)
                    | (this_mask & other_mask == 0)
                    | (this_mask == other_mask)
                {
                    continue;
                }
                let (this_only, other_only) = (this_mask & !other_mask, other_mask & !this_mask);
                let (mines, safes) = if this.mines - other.mines == this_only.count_ones() as i8 {
                    (this_only, other_only)
                } else if other.mines - this.mines == other_only.count_ones() as i8 {
                    (other_only, this_only)
                } else {
                    continue;
                };
                for bit in iter_set_bits(mines | safes) {
                    let cell = corner + bit / 8 * self.stride + bit % 8 - self.stride - 1;
                    self.assign_cell(cell, mines >> bit & 1 == 1, true_numbers);
                }
                return true;
            }
        }
        false
    }
}

/// Iterates over the indices of the set bits, lowest first.
pub fn iter_set_bits(mut set: u64) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let bit = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(bit)
    })
}
