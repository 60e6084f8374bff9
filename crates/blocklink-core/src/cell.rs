use alloc::format;
use core::fmt;

/// A position in a grid, counted from zero; `y` is up. The corners of a path may lie one cell outside.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(from = "[i8; 3]", into = "[i8; 3]")
)]
pub struct Cell {
    /// From left to right.
    pub x: i8,
    /// From bottom to top.
    pub y: i8,
    /// From back to front.
    pub z: i8,
}

impl Cell {
    /// The cell at these coordinates.
    pub const fn new(x: i8, y: i8, z: i8) -> Self {
        Self { x, y, z }
    }

    /// The coordinates as `[x, y, z]`.
    pub const fn to_array(self) -> [i8; 3] {
        [self.x, self.y, self.z]
    }

    /// The Manhattan distance to `other`. Adjacent cells are at distance 1.
    pub const fn distance(self, other: Cell) -> u32 {
        self.x.abs_diff(other.x) as u32
            + self.y.abs_diff(other.y) as u32
            + self.z.abs_diff(other.z) as u32
    }

    /// The six adjacent cells. `self` must be inside a grid.
    pub(crate) fn neighbours(self) -> [Cell; 6] {
        let Cell { x, y, z } = self;
        [[x - 1, y, z], [x + 1, y, z], [x, y - 1, z], [x, y + 1, z], [x, y, z - 1], [x, y, z + 1]]
            .map(Cell::from)
    }

    /// This cell, moved along `axis` to `coordinate`.
    #[inline]
    pub(crate) fn with_coordinate(self, axis: usize, coordinate: i8) -> Cell {
        let mut coordinates = self.to_array();
        coordinates[axis] = coordinate;
        coordinates.into()
    }

    #[inline]
    pub(crate) fn coordinate(self, axis: usize) -> i8 {
        self.to_array()[axis]
    }
}

impl From<[i8; 3]> for Cell {
    fn from([x, y, z]: [i8; 3]) -> Self {
        Self { x, y, z }
    }
}

impl From<Cell> for [i8; 3] {
    fn from(cell: Cell) -> Self {
        cell.to_array()
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("[{}, {}, {}]", self.x, self.y, self.z))
    }
}
