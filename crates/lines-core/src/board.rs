use alloc::vec::Vec;
use core::{
    fmt::{self, Write},
    iter,
    str::FromStr,
};

use crate::{
    Ball, Cell, Colour, Path,
    bitboard::{LargeBitboard, SmallBitboard},
    path,
};

/// The steps along a row, a column and the two diagonals.
pub(crate) const DIRECTIONS: [(i8, i8); 4] = [(1, 0), (0, 1), (1, 1), (-1, 1)];

/// Adds an offset to `cell`. A negative coordinate wraps to one that is outside every board.
pub(crate) const fn offset_cell(cell: Cell, (dx, dy): (i8, i8)) -> Cell {
    Cell::new(cell.x.wrapping_add_signed(dx), cell.y.wrapping_add_signed(dy))
}

/// A grid of balls, from 1x1 to 20x20. It never allocates, and neither do its paths.
///
/// As text it is one word for each row: `.` for an empty cell and `a` to `z` for the colours.
#[derive(Clone, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "Rows", into = "Rows")
)]
pub struct Board {
    width: u8,
    height: u8,
    empty: EmptyCells,
    colours: [[Option<Colour>; Board::MAX_SIDE as usize]; Board::MAX_SIDE as usize],
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum EmptyCells {
    Small(SmallBitboard),
    Large(LargeBitboard),
}

/// The error for an invalid size, rows or text of a [`Board`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BoardError {
    /// A side is zero or too long.
    #[error("a board has 1 to {} columns and rows, not {width}x{height}", Board::MAX_SIDE)]
    Size {
        /// The number of columns.
        width: usize,
        /// The number of rows.
        height: usize,
    },
    /// The row with this index differs in length from the first.
    #[error("row {0} is not as long as row 0")]
    Ragged(usize),
    /// A character is neither a ball nor an empty cell.
    #[error("{0:?} is neither a letter nor '.'")]
    Character(char),
}

impl Board {
    /// The maximum number of columns and of rows.
    pub const MAX_SIDE: u8 = 20;
    pub(crate) const MAX_CELLS: usize = (Self::MAX_SIDE as usize).pow(2);

    /// An empty board.
    ///
    /// # Errors
    /// If a side is zero or over [`Board::MAX_SIDE`].
    pub fn new(width: usize, height: usize) -> Result<Self, BoardError> {
        let sides = 1..=usize::from(Self::MAX_SIDE);
        if !sides.contains(&width) || !sides.contains(&height) {
            return Err(BoardError::Size { width, height });
        }
        let (width, height) = (width as u8, height as u8);
        let empty = if SmallBitboard::fits(width, height) {
            EmptyCells::Small(SmallBitboard::EMPTY)
        } else {
            EmptyCells::Large(LargeBitboard::EMPTY)
        };
        let mut board = Self { width, height, empty, colours: Default::default() };
        board.cells().for_each(|cell| board.set(cell, None));
        Ok(board)
    }

    /// A board with `rows[y][x]` on each cell.
    ///
    /// # Errors
    /// If the rows differ in length, or a side is zero or over [`Board::MAX_SIDE`].
    pub fn from_rows(rows: &[impl AsRef<[Option<Colour>]>]) -> Result<Self, BoardError> {
        let width = rows.first().map_or(0, |row| row.as_ref().len());
        let mut board = Self::new(width, rows.len())?;
        if let Some(row_index) = rows.iter().position(|row| row.as_ref().len() != width) {
            return Err(BoardError::Ragged(row_index));
        }
        let contents = rows.iter().flat_map(AsRef::as_ref);
        board.cells().zip(contents).for_each(|(cell, &colour)| board.set(cell, colour));
        Ok(board)
    }

    /// The number of columns.
    pub const fn width(&self) -> u8 {
        self.width
    }

    /// The number of rows.
    pub const fn height(&self) -> u8 {
        self.height
    }

    /// Whether the cell is on the board.
    #[inline]
    pub const fn contains(&self, cell: Cell) -> bool {
        cell.x < self.width && cell.y < self.height
    }

    /// The colour of the ball on a cell, or `None` if the cell is empty or off the board.
    #[inline]
    pub fn get(&self, cell: Cell) -> Option<Colour> {
        *self.colours.get(usize::from(cell.y))?.get(usize::from(cell.x))?
    }

    /// Whether the cell is on the board and has no ball.
    #[inline]
    pub fn is_free(&self, cell: Cell) -> bool {
        self.contains(cell) && self.get(cell).is_none()
    }

    /// Puts a ball on a cell, or empties it. A cell off the board is ignored.
    #[inline]
    pub fn set(&mut self, cell: Cell, colour: Option<Colour>) {
        if self.contains(cell) {
            self.colours[usize::from(cell.y)][usize::from(cell.x)] = colour;
            match &mut self.empty {
                EmptyCells::Small(empty) => empty.set(cell, colour.is_none()),
                EmptyCells::Large(empty) => empty.set(cell, colour.is_none()),
            }
        }
    }

    /// Every cell, in row-major order.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let width = self.width;
        (0..self.height).flat_map(move |y| (0..width).map(move |x| Cell::new(x, y)))
    }

    /// Every ball, in row-major order.
    pub fn balls(&self) -> impl Iterator<Item = Ball> {
        self.cells().filter_map(|cell| Some(Ball { cell, colour: self.get(cell)? }))
    }

    /// The number of empty cells.
    pub fn free_count(&self) -> usize {
        match self.empty {
            EmptyCells::Small(empty) => empty.len(),
            EmptyCells::Large(empty) => empty.len(),
        }
    }

    /// The number of balls.
    pub fn ball_count(&self) -> usize {
        usize::from(self.width) * usize::from(self.height) - self.free_count()
    }

    /// A shortest path by horizontal and vertical steps through empty cells, if there is one.
    /// `to` must be empty, while `from` may hold a ball or not.
    #[inline]
    pub fn path(&self, from: Cell, to: Cell) -> Option<Path> {
        if !self.contains(from) || !self.contains(to) {
            return None;
        }
        match self.empty {
            EmptyCells::Small(empty) => path::find_shortest(empty, from, to),
            EmptyCells::Large(empty) => path::find_shortest(empty, from, to),
        }
    }

    /// The cells to which a ball on `from` can move.
    pub fn reachable(&self, from: Cell) -> CellSet {
        let mut cells = match self.empty {
            _ if !self.contains(from) => return CellSet(LargeBitboard::EMPTY),
            EmptyCells::Small(empty) => {
                let reached = SmallBitboard::from_cell(from).flood_fill(empty).cells();
                reached.fold(LargeBitboard::EMPTY, |set, cell| set | LargeBitboard::from_cell(cell))
            }
            EmptyCells::Large(empty) => LargeBitboard::from_cell(from).flood_fill(empty),
        };
        cells.set(from, false);
        CellSet(cells)
    }

    /// The balls in every line of at least `length` of one colour that passes through one of
    /// `cells`. Each ball is listed once, in row-major order.
    pub fn lines_through(&self, cells: impl IntoIterator<Item = Cell>, length: u8) -> Vec<Ball> {
        let mut line_cells = LargeBitboard::EMPTY;
        for cell in cells {
            let Some(colour) = self.get(cell) else { continue };
            let iter_run = |first: Cell, step| {
                iter::successors(Some(first), move |&cell| Some(offset_cell(cell, step)))
                    .take_while(move |&cell| self.get(cell) == Some(colour))
            };
            for (dx, dy) in DIRECTIONS {
                let line = iter_run(cell, (dx, dy))
                    .chain(iter_run(offset_cell(cell, (-dx, -dy)), (-dx, -dy)));
                if line.clone().count() >= usize::from(length) {
                    line.for_each(|cell| line_cells.set(cell, true));
                }
            }
        }
        line_cells.cells().filter_map(|cell| Some(Ball { cell, colour: self.get(cell)? })).collect()
    }

    fn rows(&self) -> impl Iterator<Item = &[Option<Colour>]> {
        self.colours[..self.height.into()].iter().map(|row| &row[..self.width.into()])
    }
}

impl FromStr for Board {
    type Err = BoardError;

    fn from_str(text: &str) -> Result<Self, BoardError> {
        let parse_cell = |character: char| match character.to_ascii_lowercase() {
            '.' => Ok(None),
            letter @ 'a'..='z' => Ok(Some(Colour(letter as u8 - b'a'))),
            _ => Err(BoardError::Character(character)),
        };
        let rows = text.split_whitespace().map(|row| row.chars().map(parse_cell).collect());
        Self::from_rows(&rows.collect::<Result<Vec<Vec<_>>, _>>()?)
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let to_letter = |colour: Colour| ('a'..='z').nth(colour.index()).unwrap_or('?');
        self.rows().try_for_each(|row| {
            row.iter().try_for_each(|cell| f.write_char(cell.map_or('.', to_letter)))?;
            f.write_char('\n')
        })
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Board(\n{self})")
    }
}

#[cfg(feature = "serde")]
type Rows = Vec<Vec<Option<Colour>>>;

#[cfg(feature = "serde")]
impl TryFrom<Rows> for Board {
    type Error = BoardError;

    fn try_from(rows: Rows) -> Result<Self, BoardError> {
        Self::from_rows(&rows)
    }
}

#[cfg(feature = "serde")]
impl From<Board> for Rows {
    fn from(board: Board) -> Self {
        board.rows().map(Vec::from).collect()
    }
}

/// A set of cells, such as those that a ball can reach.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct CellSet(LargeBitboard);

impl CellSet {
    /// Whether the set holds this cell.
    pub fn contains(&self, cell: Cell) -> bool {
        self.0.contains(cell)
    }

    /// The number of cells.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether the set is empty.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The cells in row-major order.
    pub fn iter(&self) -> impl Iterator<Item = Cell> + use<> {
        self.0.cells()
    }
}

impl fmt::Debug for CellSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
