//! A board in the form that the search needs: bitboards, and colour counts for each window.
//! `W` and `S` are the words and the stride of [`Bitboard`].

use alloc::{vec, vec::Vec};
use core::iter;

use arrayvec::ArrayVec;

use crate::{
    Board, Cell, Move, NextBall, Options,
    bitboard::Bitboard,
    board::{DIRECTIONS, offset_cell},
};

pub(super) const MAX_COLOURS: usize = Options::MAX_COLOURS as usize;
pub(super) const MAX_LINE_LENGTH: usize = Options::MAX_LINE_LENGTH as usize;

/// A run of cells that would be a line if they all held one colour.
pub(super) struct Window<const W: usize, const S: usize> {
    pub cells: Bitboard<W, S>,
    pub indices: ArrayVec<u16, MAX_LINE_LENGTH>,
    pub is_diagonal: bool,
}

/// The board geometry, which depends only on the options.
pub(super) struct Grid<const W: usize, const S: usize> {
    pub options: Options,
    pub all: Bitboard<W, S>,
    /// The edge, and the cells one and two steps in from it.
    pub rings: [Bitboard<W, S>; 3],
    pub windows: Vec<Window<W, S>>,
    windows_by_cell: Vec<ArrayVec<u16, { 4 * MAX_LINE_LENGTH }>>,
}

impl<const W: usize, const S: usize> Grid<W, S> {
    pub fn new(options: Options, board: &Board) -> Self {
        let mut grid = Self {
            options,
            all: Bitboard::EMPTY,
            rings: [Bitboard::EMPTY; 3],
            windows: Vec::with_capacity(4 * board.cells().count()),
            windows_by_cell: vec![ArrayVec::new(); board.cells().count()],
        };
        for first @ Cell { x, y } in board.cells() {
            grid.all.set(first, true);
            let depth = x.min(y).min(board.width() - 1 - x).min(board.height() - 1 - y);
            if let Some(ring) = grid.rings.get_mut(usize::from(depth)) {
                ring.set(first, true);
            }
            for (dx, dy) in DIRECTIONS {
                let span = options.line_length as i8 - 1;
                if board.contains(offset_cell(first, (dx * span, dy * span))) {
                    grid.add_window(first, (dx, dy));
                }
            }
        }
        grid
    }

    fn add_window(&mut self, first: Cell, (dx, dy): (i8, i8)) {
        let mut window = Window {
            cells: Bitboard::EMPTY,
            indices: ArrayVec::new(),
            is_diagonal: dx != 0 && dy != 0,
        };
        let cells = iter::successors(Some(first), |&cell| Some(offset_cell(cell, (dx, dy))));
        for cell in cells.take(self.line_length()) {
            let index = self.get_index(cell);
            window.cells.set(cell, true);
            window.indices.push(index as u16);
            self.windows_by_cell[index].push(self.windows.len() as u16);
        }
        self.windows.push(window);
    }

    pub fn area(&self) -> usize {
        self.windows_by_cell.len()
    }

    pub fn line_length(&self) -> usize {
        self.options.line_length.into()
    }

    pub fn get_index(&self, cell: Cell) -> usize {
        usize::from(cell.y) * usize::from(self.options.width) + usize::from(cell.x)
    }

    pub fn windows_through(&self, cell: Cell) -> impl Iterator<Item = usize> {
        self.windows_by_cell[self.get_index(cell)].iter().map(|&window| window.into())
    }
}

/// The balls in one window: four bits for each colour's count, and the top four for their sum.
#[derive(Clone, Copy, Default)]
pub(super) struct ColourCounts(u64);

impl ColourCounts {
    const ONE_OF_EACH: u64 = 0x11_1111_1111;

    pub fn with_ball(self, colour: usize) -> Self {
        Self(self.0 + (1 << 60 | 1 << (4 * colour)))
    }

    pub fn without_ball(self, colour: usize) -> Self {
        Self(self.0 - (1 << 60 | 1 << (4 * colour)))
    }

    pub fn count(self, colour: usize) -> usize {
        (self.0 >> (4 * colour) & 15) as usize
    }

    pub fn total(self) -> usize {
        (self.0 >> 60) as usize
    }

    /// The top bit of each count that is at least `min_count`, which must be from 2 to 8.
    fn compute_threshold_mask(self, min_count: usize) -> u64 {
        (self.0 + (8 - min_count as u64) * Self::ONE_OF_EACH) & (8 * Self::ONE_OF_EACH)
    }

    pub fn has_colour_with(self, min_count: usize) -> bool {
        self.compute_threshold_mask(min_count) != 0
    }

    pub fn colours_with(self, min_count: usize) -> impl Iterator<Item = usize> {
        let mut mask = self.compute_threshold_mask(min_count);
        iter::from_fn(move || {
            let colour = (mask != 0).then(|| mask.trailing_zeros() as usize / 4)?;
            mask &= mask - 1;
            Some(colour)
        })
    }
}

/// A connected component of empty cells, and the balls adjacent to it.
#[derive(Clone, Copy)]
pub(super) struct Region<const W: usize, const S: usize> {
    pub cells: Bitboard<W, S>,
    pub adjacent_balls: Bitboard<W, S>,
}

/// The search's mutable board.
#[derive(Clone)]
pub(super) struct Position<'a, const W: usize, const S: usize> {
    pub grid: &'a Grid<W, S>,
    pub empty: Bitboard<W, S>,
    pub balls: [Bitboard<W, S>; MAX_COLOURS],
    pub window_counts: Vec<ColourCounts>,
    /// The number of balls that spawn now on unknown cells.
    pub unplaced_count: usize,
}

impl<'a, const W: usize, const S: usize> Position<'a, W, S> {
    pub fn new(grid: &'a Grid<W, S>, board: &Board) -> Self {
        let window_counts = vec![ColourCounts::default(); grid.windows.len()];
        let mut position = Self {
            grid,
            empty: grid.all,
            balls: [Bitboard::EMPTY; MAX_COLOURS],
            window_counts,
            unplaced_count: 0,
        };
        board.balls().for_each(|ball| _ = position.place_ball(ball.cell, ball.colour.index()));
        position
    }

    /// Like `clone_from`, without allocating.
    pub fn copy_from(&mut self, other: &Self) {
        (self.empty, self.balls, self.unplaced_count) =
            (other.empty, other.balls, other.unplaced_count);
        self.window_counts.copy_from_slice(&other.window_counts);
    }

    /// Puts a ball on an empty cell, and returns the cells of the lines that it completes.
    pub fn place_ball(&mut self, cell: Cell, colour: usize) -> Bitboard<W, S> {
        self.empty.set(cell, false);
        self.balls[colour].set(cell, true);
        let mut lines = Bitboard::EMPTY;
        for window in self.grid.windows_through(cell) {
            let counts = self.window_counts[window].with_ball(colour);
            self.window_counts[window] = counts;
            if counts.count(colour) == self.grid.line_length() {
                lines = lines | self.grid.windows[window].cells;
            }
        }
        lines
    }

    /// Removes the ball from `cell`, and returns its colour.
    fn remove_ball(&mut self, cell: Cell) -> usize {
        let bit = Bitboard::from_cell(cell);
        let colour =
            self.balls.iter().position(|balls| balls.intersects(bit)).expect("`cell` is empty");
        self.empty = self.empty | bit;
        self.balls[colour] = self.balls[colour] & !bit;
        for window in self.grid.windows_through(cell) {
            self.window_counts[window] = self.window_counts[window].without_ball(colour);
        }
        colour
    }

    /// Plays a legal move as far as its outcome is known. Returns whether balls spawned.
    pub fn play(&mut self, Move { from, to }: Move, next: &[NextBall]) -> bool {
        let colour = self.remove_ball(from);
        let lines = self.place_ball(to, colour);
        if lines.is_empty() {
            self.unplaced_count = self.grid.options.balls_per_turn.into();
            self.spawn_balls(next);
        }
        self.remove_balls(lines);
        lines.is_empty()
    }

    /// Places those of the unplaced balls that have an empty cell, and removes their lines.
    pub fn spawn_balls(&mut self, balls: &[NextBall]) {
        let mut lines = Bitboard::EMPTY;
        for ball in balls {
            if let Some(cell) = ball.cell.filter(|&cell| self.empty.contains(cell)) {
                lines = lines | self.place_ball(cell, ball.colour.index());
                self.unplaced_count -= 1;
            }
        }
        self.remove_balls(lines);
    }

    fn remove_balls(&mut self, lines: Bitboard<W, S>) {
        lines.cells().for_each(|cell| _ = self.remove_ball(cell));
    }

    /// The fraction of cells that are occupied once the unplaced balls have spawned.
    pub fn compute_fill_fraction(&self) -> f32 {
        1.0 - self.empty.len().saturating_sub(self.unplaced_count) as f32 / self.grid.area() as f32
    }

    pub fn find_regions(&self) -> impl Iterator<Item = Region<W, S>> {
        let mut remaining = self.empty;
        iter::from_fn(move || {
            (!remaining.is_empty()).then(|| {
                let (first, _) = remaining.first();
                let cells = first | first.flood_fill(remaining);
                remaining = remaining & !cells;
                Region { cells, adjacent_balls: cells.neighbours(self.grid.all & !self.empty) }
            })
        })
    }
}
