use alloc::vec::Vec;
use core::fmt;

use crate::Cell;

/// A line of one to three axis-parallel segments that joins two blocks.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "Vec<Cell>", into = "Vec<Cell>")
)]
pub struct Path {
    /// The end is repeated to fill the array.
    points: [Cell; 4],
    corners: u8,
}

impl Path {
    #[inline]
    pub(crate) fn straight(from: Cell, to: Cell) -> Self {
        Self { points: [from, to, to, to], corners: 0 }
    }

    #[inline]
    pub(crate) fn one_corner(from: Cell, corner: Cell, to: Cell) -> Self {
        Self { points: [from, corner, to, to], corners: 1 }
    }

    #[inline]
    pub(crate) fn two_corners(from: Cell, first: Cell, second: Cell, to: Cell) -> Self {
        Self { points: [from, first, second, to], corners: 2 }
    }

    /// The start, each corner and the end.
    pub fn points(&self) -> &[Cell] {
        &self.points[..self.corners() + 2]
    }

    /// The two blocks that it joins.
    pub fn ends(&self) -> [Cell; 2] {
        [self.points[0], self.points[3]]
    }

    /// The number of corners: 0, 1 or 2.
    pub fn corners(&self) -> usize {
        self.corners.into()
    }

    /// Its length in cells. Adjacent blocks are joined by a path of length 1.
    pub fn length(&self) -> u32 {
        self.points.windows(2).map(|segment| segment[0].distance(segment[1])).sum()
    }
}

/// The axis along which two cells differ, if there is exactly one.
pub(crate) fn find_axis_between(from: Cell, to: Cell) -> Option<usize> {
    (0..3).find(|&axis| from != to && from.with_coordinate(axis, to.coordinate(axis)) == to)
}

/// The error for points that are not a valid [`Path`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a path is one to three axis-parallel segments at right angles")]
pub struct PathError;

impl TryFrom<Vec<Cell>> for Path {
    type Error = PathError;

    fn try_from(points: Vec<Cell>) -> Result<Self, PathError> {
        let path = match points[..] {
            [from, to] => Self::straight(from, to),
            [from, corner, to] => Self::one_corner(from, corner, to),
            [from, first, second, to] => Self::two_corners(from, first, second, to),
            _ => return Err(PathError),
        };
        let mut previous = None;
        for segment in points.windows(2) {
            let axis = find_axis_between(segment[0], segment[1]).ok_or(PathError)?;
            if previous.replace(axis) == Some(axis) {
                return Err(PathError);
            }
        }
        Ok(path)
    }
}

impl From<Path> for Vec<Cell> {
    fn from(path: Path) -> Self {
        path.points().to_vec()
    }
}

impl fmt::Debug for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.points().iter().map(|point| point.to_array())).finish()
    }
}
