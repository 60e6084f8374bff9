use alloc::vec::Vec;
use core::fmt;

use crate::{
    BoardError, Cell, Grid,
    solver::{Analysis, CellKind, Deducer, find_best_guess},
};

/// What has been revealed about one cell. A player's flag is not a clue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Clue {
    /// The cell is closed.
    Closed,
    /// The cell is safe, with this many adjacent mines.
    Open(u8),
    /// The cell is an uncovered mine, as in Flags.
    Mine,
}

/// The input of the solver: the clues and the total mine count.
///
/// ```
/// use mines_core::{Cell, Position};
///
/// let position = Position::from_rows(["?1??"], 1)?;
/// assert_eq!(position.odds()?.probabilities[Cell::new(0, 0)], Some(0.5));
/// assert_eq!(position.find_best_moves()?, [Cell::new(3, 0)]);
/// assert_eq!(position.to_string(), "?1??");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Position {
    /// What each cell shows.
    pub clues: Grid<Clue>,
    /// The mines on the whole board, uncovered ones included.
    #[cfg_attr(feature = "serde", serde(rename = "mines"))]
    pub mine_count: usize,
}

/// The error for a [`Position`] that no mine layout satisfies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum InconsistencyError {
    /// The numbers cannot all be true.
    #[error("the numbers contradict each other near x {}, y {}", .0.x, .0.y)]
    Numbers(Cell),
    /// The numbers allow layouts, but none with this many mines.
    #[error("no layout of {0} mines fits the numbers")]
    MineCount(usize),
}

/// The number of counting steps after which the solver estimates. A step takes a few nanoseconds
/// and at most 16 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Budget(pub usize);

impl Default for Budget {
    fn default() -> Self {
        Self(30_000_000)
    }
}

/// The mine probability of each closed cell, with all consistent layouts equally likely.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Odds {
    /// `None` where a cell is not closed. Exactly 0 or 1 only where that is proven.
    pub probabilities: Grid<Option<f64>>,
    /// False if the budget ran out. The odds are then estimates, and a contradiction or a certain
    /// cell may have been missed.
    pub exact: bool,
}

impl Odds {
    /// Iterates over the closed cells and their probabilities in row-major order.
    pub fn closed_cells(&self) -> impl Iterator<Item = (Cell, f64)> {
        self.probabilities.iter().filter_map(|(cell, probability)| Some((cell, (*probability)?)))
    }

    /// Iterates over the closed cells that are proven safe.
    pub fn safe_cells(&self) -> impl Iterator<Item = Cell> {
        self.closed_cells().filter(|&(_, probability)| probability == 0.0).map(|(cell, _)| cell)
    }
}

impl Position {
    /// Parses `rows`, in which `?` is closed, a digit is open and `*` is an uncovered mine.
    ///
    /// # Errors
    /// If `rows` has another character or is not rectangular.
    pub fn from_rows(
        rows: impl IntoIterator<Item: AsRef<str>>,
        mine_count: usize,
    ) -> Result<Self, BoardError> {
        let clues = Grid::parse(rows, |symbol| match symbol {
            '?' => Some(Clue::Closed),
            '*' => Some(Clue::Mine),
            _ => symbol.to_digit(9).map(|number| Clue::Open(number as u8)),
        })?;
        Ok(Self { clues, mine_count })
    }

    /// Computes the mine probabilities with the default [`Budget`].
    ///
    /// # Errors
    /// If no mine layout satisfies the clues.
    pub fn odds(&self) -> Result<Odds, InconsistencyError> {
        self.odds_with_budget(Budget::default())
    }

    /// Computes the mine probabilities, exactly if that takes at most `budget` steps.
    ///
    /// # Errors
    /// If no mine layout satisfies the clues.
    pub fn odds_with_budget(&self, mut budget: Budget) -> Result<Odds, InconsistencyError> {
        let deducer = Deducer::from_position(self)?;
        let analysis = Analysis::compute(&deducer, Some(self.mine_count), &mut budget)?;
        let probabilities = Grid::from_fn(self.clues.size(), |cell| {
            (self.clues[cell] == Clue::Closed)
                .then(|| analysis.probabilities[deducer.to_index(cell)])
        });
        Ok(Odds { probabilities, exact: analysis.exact })
    }

    /// Returns the cells to open next: some that are proven safe, or else the one guess that
    /// [`hint`](Self::hint) gives. The list is empty if every closed cell is a mine.
    ///
    /// # Errors
    /// If no mine layout satisfies the clues.
    pub fn find_best_moves(&self) -> Result<Vec<Cell>, InconsistencyError> {
        let deducer = Deducer::from_position(self)?;
        let mut moves: Vec<_> = deducer.indices_of(CellKind::Safe).collect();
        if moves.is_empty() {
            let analysis =
                Analysis::compute(&deducer, Some(self.mine_count), &mut Budget::default())?;
            moves.extend(analysis.safe_indices(&deducer));
            if moves.is_empty() {
                moves.extend(find_best_guess(&deducer, self.mine_count, &analysis));
            }
        }
        Ok(moves.into_iter().map(|index| deducer.to_cell(index)).collect())
    }
}

/// Writes the rows that [`Position::from_rows`] parses, one on each line.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.clues.write_symbols(f, |clue| match *clue {
            Clue::Closed => '?',
            Clue::Open(number) => to_digit(number),
            Clue::Mine => '*',
        })
    }
}

pub(crate) fn to_digit(number: u8) -> char {
    char::from(b'0' + number.min(9))
}
