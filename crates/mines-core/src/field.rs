use alloc::{string::String, vec, vec::Vec};
use core::fmt;

use crate::{Cell, Grid, MAX_SIDE, Size};

/// The error for options or data that describe no valid board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BoardError {
    /// A side is zero or above [`MAX_SIDE`].
    #[error("each side must have 1 to {MAX_SIDE} cells, and this board is {width} by {height}")]
    InvalidSize {
        /// The requested width.
        width: usize,
        /// The requested height.
        height: usize,
    },
    /// The rows differ in length.
    #[error("row {} is not as long as the first", row + 1)]
    RowLength {
        /// The index of the first row whose length differs from that of row 0.
        row: usize,
    },
    /// A row has a character that is not a cell symbol.
    #[error("{0:?} is not a cell symbol")]
    InvalidSymbol(char),
    /// A cell lies outside the board.
    #[error("the cell at x {}, y {} is off the board", .0.x, .0.y)]
    OutOfBounds(Cell),
    /// A mine is listed twice.
    #[error("there are two mines at x {}, y {}", .0.x, .0.y)]
    DuplicateMine(Cell),
    /// There is no mine.
    #[error("a board needs at least one mine")]
    NoMines,
    /// The mines leave too few safe cells.
    #[error("this board has room for at most {max_mine_count} mines")]
    TooManyMines {
        /// The maximum mine count for this size and deal.
        max_mine_count: usize,
    },
    /// The mines are too dense for a no-guess board.
    #[error(
        "a no-guess board of this size holds at most {max_mine_count} mines; use fewer or allow guessing"
    )]
    TooDense {
        /// The maximum mine count of a no-guess board of this size.
        max_mine_count: usize,
    },
    /// The generator reached its work limit without finding a no-guess board.
    #[error("no board without guessing was found from this cell; try another, or use fewer mines")]
    NoSolvableBoard,
    /// The cell to start from holds a mine.
    #[error("the starting cell holds a mine")]
    MineAtStart,
}

/// A mine layout, with at least one mine and one safe cell. Serialized as its [`rows`](Self::rows).
///
/// ```
/// use mines_core::{Cell, Field};
///
/// let field = Field::from_rows(["*..", "..."])?;
/// assert_eq!(field.number(Cell::new(1, 1)), Some(1));
/// assert_eq!(field.bbbv(), 2);
/// # Ok::<(), mines_core::BoardError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "Vec<String>", into = "Vec<String>")
)]
pub struct Field {
    numbers: Grid<Option<u8>>,
    mine_count: usize,
}

impl Field {
    /// Creates a field of `size` with a mine in each cell of `mines`.
    ///
    /// # Errors
    /// If a mine is out of bounds or repeated, or if no cell or every cell is mined.
    pub fn new(size: Size, mines: impl IntoIterator<Item = Cell>) -> Result<Self, BoardError> {
        let mut field = Self { numbers: Grid::filled(size, Some(0)), mine_count: 0 };
        for mine in mines {
            field.numbers.get(mine).ok_or(BoardError::OutOfBounds(mine))?;
            field.numbers[mine].take().ok_or(BoardError::DuplicateMine(mine))?;
            field.mine_count += 1;
            size.cells_within(mine, 1).for_each(|cell| {
                field.numbers[cell] = field.numbers[cell].map(|number| number + 1);
            });
        }
        crate::Deal::Safe.check_mine_count(size, field.mine_count)?;
        Ok(field)
    }

    /// Parses `rows`, in which `*` is a mine and `.` is a safe cell.
    ///
    /// # Errors
    /// If `rows` has another character or is not rectangular, or if [`new`](Self::new) fails.
    pub fn from_rows(rows: impl IntoIterator<Item: AsRef<str>>) -> Result<Self, BoardError> {
        let is_mine = Grid::parse(rows, |symbol| "*.".contains(symbol).then_some(symbol == '*'))?;
        Self::new(is_mine.size(), is_mine.size().cells().filter(|&cell| is_mine[cell]))
    }

    /// The rows that [`from_rows`](Self::from_rows) reads.
    pub fn rows(&self) -> Vec<String> {
        let symbol = |number: &Option<u8>| if number.is_some() { '.' } else { '*' };
        self.numbers.rows().map(|row| row.iter().map(symbol).collect()).collect()
    }

    /// The board's size.
    pub const fn size(&self) -> Size {
        self.numbers.size()
    }

    /// The number of mines.
    pub const fn mine_count(&self) -> usize {
        self.mine_count
    }

    /// Iterates over the mines in row-major order.
    pub fn mines(&self) -> impl Iterator<Item = Cell> {
        self.numbers.iter().filter(|(_, number)| number.is_none()).map(|(cell, _)| cell)
    }

    /// Whether `cell` holds a mine.
    pub fn is_mine(&self, cell: Cell) -> bool {
        self.numbers.get(cell) == Some(&None)
    }

    /// The number of mines adjacent to `cell`, or `None` if it is a mine or out of bounds.
    pub fn number(&self, cell: Cell) -> Option<u8> {
        *self.numbers.get(cell)?
    }

    /// The board's 3BV: the fewest clicks that clear it without chording.
    pub fn bbbv(&self) -> usize {
        let (openings, opened) = self.find_openings();
        openings.len() + self.size().area() - self.mine_count - opened
    }

    /// Returns one zero cell of each opening, and the number of cells in all openings.
    pub(crate) fn find_openings(&self) -> (Vec<Cell>, usize) {
        let mut visited = Grid::filled(self.size(), false);
        let (mut zero_cells, mut opened) = (Vec::new(), Vec::new());
        for cell in self.size().cells() {
            if self.numbers[cell] == Some(0) && !visited[cell] {
                zero_cells.push(cell);
                self.traverse_openings(
                    vec![cell],
                    |cell| !core::mem::replace(&mut visited[cell], true),
                    &mut opened,
                );
            }
        }
        (zero_cells, opened.len())
    }

    /// Returns the safe cells that opening `cells` uncovers, with their numbers, in row-major
    /// order.
    pub(crate) fn flood_fill(
        &self,
        cells: Vec<Cell>,
        is_closed: impl Fn(Cell) -> bool,
    ) -> Vec<(Cell, u8)> {
        let mut visited = Grid::filled(self.size(), false);
        let mut opened = Vec::new();
        let try_visit = |cell| is_closed(cell) && !core::mem::replace(&mut visited[cell], true);
        self.traverse_openings(cells, try_visit, &mut opened);
        opened.sort_unstable_by_key(|(cell, _)| (cell.y, cell.x));
        opened
    }

    fn traverse_openings(
        &self,
        mut pending: Vec<Cell>,
        mut try_visit: impl FnMut(Cell) -> bool,
        opened: &mut Vec<(Cell, u8)>,
    ) {
        pending.retain(|&cell| try_visit(cell));
        while let Some(cell) = pending.pop() {
            let Some(number) = self.numbers[cell] else { continue };
            opened.push((cell, number));
            if number == 0 {
                pending
                    .extend(self.size().neighbours(cell).filter(|&neighbour| try_visit(neighbour)));
            }
        }
    }
}

/// Writes the [`rows`](Field::rows), one on each line.
impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.rows().join("\n"))
    }
}

impl TryFrom<Vec<String>> for Field {
    type Error = BoardError;

    fn try_from(rows: Vec<String>) -> Result<Self, BoardError> {
        Self::from_rows(rows)
    }
}

impl From<Field> for Vec<String> {
    fn from(field: Field) -> Self {
        field.rows()
    }
}
