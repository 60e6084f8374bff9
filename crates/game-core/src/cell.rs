use alloc::format;
use core::fmt;

/// A position on a square grid, with the origin at the top left.
///
/// It is serialized and ordered as the pair `(x, y)`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(from = "(u8, u8)", into = "(u8, u8)")
)]
pub struct Cell {
    /// The column, from zero.
    pub x: u8,
    /// The row, from zero.
    pub y: u8,
}

impl Cell {
    /// The cell in column `x` of row `y`.
    #[inline]
    pub const fn new(x: u8, y: u8) -> Self {
        Self { x, y }
    }

    /// The Chebyshev distance to `other`: diagonal neighbours are at distance 1.
    #[inline]
    pub fn distance(self, other: Cell) -> u8 {
        self.x.abs_diff(other.x).max(self.y.abs_diff(other.y))
    }

    /// The number of horizontal and vertical steps to `other`.
    #[inline]
    pub const fn manhattan_distance(self, other: Cell) -> usize {
        self.x.abs_diff(other.x) as usize + self.y.abs_diff(other.y) as usize
    }
}

impl From<(u8, u8)> for Cell {
    #[inline]
    fn from((x, y): (u8, u8)) -> Self {
        Self { x, y }
    }
}

impl From<Cell> for (u8, u8) {
    #[inline]
    fn from(cell: Cell) -> Self {
        (cell.x, cell.y)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("({}, {})", self.x, self.y))
    }
}
