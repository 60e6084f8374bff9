use alloc::{vec, vec::Vec};
use core::{
    fmt::{self, Write},
    ops::{Index, IndexMut},
};

use crate::{BoardError, Cell};

/// The maximum width and height of a board.
pub const MAX_SIDE: usize = 100;

/// The width and height of a board, each from 1 to [`MAX_SIDE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    width: u8,
    height: u8,
}

impl Size {
    /// Validates `width` and `height`.
    ///
    /// # Errors
    /// If either is zero or above [`MAX_SIDE`].
    pub fn new(width: usize, height: usize) -> Result<Self, BoardError> {
        if [width, height].iter().all(|side| (1..=MAX_SIDE).contains(side)) {
            Ok(Self { width: width as u8, height: height as u8 })
        } else {
            Err(BoardError::InvalidSize { width, height })
        }
    }

    /// The number of columns.
    pub const fn width(self) -> usize {
        self.width as usize
    }

    /// The number of rows.
    pub const fn height(self) -> usize {
        self.height as usize
    }

    /// The number of cells.
    pub const fn area(self) -> usize {
        self.width() * self.height()
    }

    /// The middle cell.
    pub const fn centre(self) -> Cell {
        Cell::new(self.width / 2, self.height / 2)
    }

    /// Whether `cell` is on the board.
    pub const fn contains(self, cell: Cell) -> bool {
        cell.x < self.width && cell.y < self.height
    }

    /// The cell of the board that is nearest to `(x, y)`.
    pub fn clamp(self, x: i32, y: i32) -> Cell {
        let clamp_to_side = |value: i32, side: u8| value.clamp(0, i32::from(side) - 1) as u8;
        Cell::new(clamp_to_side(x, self.width), clamp_to_side(y, self.height))
    }

    /// Iterates over all cells in row-major order.
    pub fn cells(self) -> impl Iterator<Item = Cell> + Clone {
        self.cells_within(Cell::default(), u8::MAX)
    }

    /// Iterates in row-major order over the cells within Chebyshev distance `radius` of `centre`.
    pub fn cells_within(self, centre: Cell, radius: u8) -> impl Iterator<Item = Cell> + Clone {
        let span = move |coordinate: u8, side: u8| {
            coordinate.saturating_sub(radius)
                ..coordinate.saturating_add(radius).saturating_add(1).min(side)
        };
        span(centre.y, self.height)
            .flat_map(move |y| span(centre.x, self.width).map(move |x| Cell { x, y }))
    }

    /// Iterates over the cells adjacent to `cell`, of which there are at most eight.
    pub fn neighbours(self, cell: Cell) -> impl Iterator<Item = Cell> + Clone {
        self.cells_within(cell, 1).filter(move |&other| other != cell)
    }
}

/// One value for each cell of a board. Serialized as a list of rows.
///
/// Indexing panics if the cell is out of bounds; [`get`](Self::get) does not.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize), serde(try_from = "Vec<Vec<T>>"))]
pub struct Grid<T> {
    size: Size,
    values: Vec<T>,
}

impl<T> Grid<T> {
    /// A grid with `value` in every cell.
    pub fn filled(size: Size, value: T) -> Self
    where
        T: Clone,
    {
        Self { size, values: vec![value; size.area()] }
    }

    /// Calls `value` for each cell, in row-major order.
    pub fn from_fn(size: Size, mut value: impl FnMut(Cell) -> T) -> Self {
        let mut values = Vec::with_capacity(size.area());
        for y in 0..size.height {
            values.extend((0..size.width).map(|x| value(Cell { x, y })));
        }
        Self { size, values }
    }

    /// Parses one character for each cell, ignoring whitespace around a row.
    pub(crate) fn parse(
        rows: impl IntoIterator<Item: AsRef<str>>,
        value: impl Fn(char) -> Option<T>,
    ) -> Result<Self, BoardError> {
        let parse_symbol = |symbol| value(symbol).ok_or(BoardError::InvalidSymbol(symbol));
        let rows =
            rows.into_iter().map(|row| row.as_ref().trim().chars().map(parse_symbol).collect());
        rows.collect::<Result<Vec<Vec<T>>, _>>()?.try_into()
    }

    /// The board's size.
    pub const fn size(&self) -> Size {
        self.size
    }

    /// The value at `cell`, if that is on the board.
    pub fn get(&self, cell: Cell) -> Option<&T> {
        self.size.contains(cell).then(|| &self[cell])
    }

    /// Iterates over the cells and their values in row-major order.
    pub fn iter(&self) -> impl Iterator<Item = (Cell, &T)> {
        self.rows()
            .zip(0..)
            .flat_map(|(row, y)| row.iter().zip(0..).map(move |(value, x)| (Cell { x, y }, value)))
    }

    /// The rows, from the top.
    pub fn rows(&self) -> impl Iterator<Item = &[T]> {
        self.values.chunks(self.size.width())
    }

    /// Converts every value.
    pub fn map<U>(&self, convert: impl FnMut(&T) -> U) -> Grid<U> {
        Grid { size: self.size, values: self.values.iter().map(convert).collect() }
    }

    /// Writes one character for each cell, with a newline between rows.
    pub(crate) fn write_symbols(
        &self,
        f: &mut fmt::Formatter<'_>,
        to_symbol: impl Fn(&T) -> char,
    ) -> fmt::Result {
        self.iter().try_for_each(|(cell, value)| {
            if cell.x == 0 && cell.y > 0 {
                f.write_char('\n')?;
            }
            f.write_char(to_symbol(value))
        })
    }

    fn to_index(&self, cell: Cell) -> usize {
        assert!(self.size.contains(cell), "cell {cell} is out of bounds");
        usize::from(cell.y) * self.size.width() + usize::from(cell.x)
    }
}

impl<T> TryFrom<Vec<Vec<T>>> for Grid<T> {
    type Error = BoardError;

    fn try_from(rows: Vec<Vec<T>>) -> Result<Self, BoardError> {
        let size = Size::new(rows.first().map_or(0, Vec::len), rows.len())?;
        match rows.iter().position(|row| row.len() != size.width()) {
            Some(row) => Err(BoardError::RowLength { row }),
            None => Ok(Self { size, values: rows.into_iter().flatten().collect() }),
        }
    }
}

#[cfg(feature = "serde")]
impl<T: serde::Serialize> serde::Serialize for Grid<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.rows())
    }
}

impl<T> Index<Cell> for Grid<T> {
    type Output = T;

    fn index(&self, cell: Cell) -> &T {
        &self.values[self.to_index(cell)]
    }
}

impl<T> IndexMut<Cell> for Grid<T> {
    fn index_mut(&mut self, cell: Cell) -> &mut T {
        let index = self.to_index(cell);
        &mut self.values[index]
    }
}
