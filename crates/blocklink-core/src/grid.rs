use alloc::boxed::Box;
use core::{fmt, iter};

use crate::{Cell, SetupError};

/// The maximum number of cells along any edge of a grid, except the width of a flat one.
pub const MAX_EDGE: u8 = 16;
/// The maximum width of a flat grid.
pub const MAX_FLAT_WIDTH: u8 = 32;

/// The length of an edge with its margin: one cell beyond each end, where paths may run.
const PADDED_EDGE: usize = MAX_EDGE as usize + 2;

pub(crate) const X: usize = 0;
pub(crate) const Y: usize = 1;
pub(crate) const Z: usize = 2;

/// Where the paths of a [`Grid`] may run, and whether its blocks fall.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Geometry {
    /// Paths follow all three axes.
    #[default]
    Spatial,
    /// The grid has depth 1, and paths stay in its plane, as in Shisen-Sho.
    Flat,
    /// Like `Flat`, and the blocks above a removed one fall towards `y = 0`.
    FlatWithGravity,
}

impl Geometry {
    /// Whether paths are confined to a plane.
    #[inline]
    pub const fn is_flat(self) -> bool {
        !matches!(self, Geometry::Spatial)
    }

    /// Whether blocks fall.
    #[inline]
    pub const fn has_gravity(self) -> bool {
        matches!(self, Geometry::FlatWithGravity)
    }

    /// Returns `edges` as the size of a grid with this geometry.
    pub(crate) fn validate_size(self, edges: [usize; 3]) -> Result<[u8; 3], SetupError> {
        let is_within = |edge: usize, max: u8| (1..=max.into()).contains(&edge);
        if self.is_flat() {
            let [width, height, depth] = edges;
            if !is_within(width, MAX_FLAT_WIDTH) || !is_within(height, MAX_EDGE) || depth != 1 {
                return Err(SetupError::FlatSize(edges));
            }
        } else if let Some(edge) = edges.into_iter().find(|&edge| !is_within(edge, MAX_EDGE)) {
            return Err(SetupError::Edge(edge));
        }
        Ok(edges.map(|edge| edge as u8))
    }
}

/// Which cells of a box hold a block. This is the geometry alone; a [`Board`](crate::Board) adds
/// the pictures.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Grid {
    size: [u8; 3],
    geometry: Geometry,
    /// Every line of cells along every axis as a bit set, so that one test checks a whole segment.
    /// A flat grid has no lines along z, and only those at `z = 0` along x and y.
    lines: Box<[[u64; PADDED_EDGE * PADDED_EDGE]; 3]>,
}

/// The bit for a coordinate in a line.
#[inline]
pub(crate) fn to_bit(coordinate: i8) -> u64 {
    1 << (coordinate + 1)
}

/// The coordinate of the lowest bit in a line.
#[inline]
pub(crate) fn find_lowest(line: u64) -> i8 {
    line.trailing_zeros() as i8 - 1
}

/// The coordinate of the highest bit in a line.
#[inline]
pub(crate) fn find_highest(line: u64) -> i8 {
    62 - line.leading_zeros() as i8
}

/// The y-lines of a flat grid wider than [`MAX_EDGE`] continue into the unused slots of `z > 0`.
#[inline]
fn get_line_index(axis: usize, cell: Cell) -> usize {
    (cell.coordinate((axis + 1) % 3) + 1) as usize * PADDED_EDGE
        + (cell.coordinate((axis + 2) % 3) + 1) as usize
}

impl Grid {
    /// A [spatial](Geometry::Spatial) box of `size` cells along x, y and z, with a block in each
    /// of `blocks`.
    ///
    /// # Errors
    /// If an edge is 0 or over [`MAX_EDGE`], or a block lies outside or is listed twice.
    pub fn new(size: [u8; 3], blocks: impl IntoIterator<Item = Cell>) -> Result<Self, SetupError> {
        Self::with_geometry(Geometry::Spatial, size, blocks)
    }

    /// Like [`new`](Self::new), with any `geometry`.
    ///
    /// # Errors
    /// As for `new`, except that a flat grid has depth 1 and a width of up to [`MAX_FLAT_WIDTH`].
    /// With gravity, no block may have an empty cell below it.
    pub fn with_geometry(
        geometry: Geometry,
        size: [u8; 3],
        blocks: impl IntoIterator<Item = Cell>,
    ) -> Result<Self, SetupError> {
        geometry.validate_size(size.map(usize::from))?;
        let mut grid =
            Self { size, geometry, lines: Box::new([[0; PADDED_EDGE * PADDED_EDGE]; 3]) };
        for cell in blocks {
            if !grid.contains(cell) {
                return Err(SetupError::Outside(cell));
            }
            if grid.has_block(cell) {
                return Err(SetupError::Repeated(cell));
            }
            grid.toggle(cell);
        }
        grid.find_unsupported_block().map_or(Ok(grid), |cell| Err(SetupError::Unsupported(cell)))
    }

    /// The number of cells along x, y and z.
    pub fn size(&self) -> [u8; 3] {
        self.size
    }

    /// Where paths may run, and whether blocks fall.
    #[inline]
    pub fn geometry(&self) -> Geometry {
        self.geometry
    }

    /// Whether `cell` is inside the box.
    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        (0..3).all(|axis| cell.coordinate(axis).cast_unsigned() < self.size[axis])
    }

    /// Whether the cell holds a block.
    #[inline]
    pub fn has_block(&self, cell: Cell) -> bool {
        self.contains(cell) && self.line(X, cell) & to_bit(cell.x) != 0
    }

    /// Whether the cell can be seen from outside, looking along an axis.
    pub fn is_visible(&self, cell: Cell) -> bool {
        self.geometry.is_flat()
            || !self.contains(cell)
            || (0..3).any(|axis| {
                let (line, own) = (self.line(axis, cell), to_bit(cell.coordinate(axis)));
                line & (own - 1) == 0 || line < own << 1
            })
    }

    /// The cells that hold a block, ordered by x, then y, then z.
    pub fn blocks(&self) -> impl Iterator<Item = Cell> {
        let inner_axis = self.axis_count() - 1;
        let mut line_starts = self.size;
        line_starts[inner_axis] = 1;
        iter_cells(line_starts).flat_map(move |start| {
            let mut line = self.line(inner_axis, start);
            iter::from_fn(move || {
                let coordinate = (line != 0).then(|| find_lowest(line))?;
                line &= line - 1;
                Some(start.with_coordinate(inner_axis, coordinate))
            })
        })
    }

    /// The first and last block of each line through a cell.
    pub(crate) fn find_line_ends(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        (0..self.axis_count())
            .map(move |axis| (axis, self.line(axis, cell)))
            .filter(|&(_, line)| line != 0)
            .flat_map(move |(axis, line)| {
                [find_lowest(line), find_highest(line)].map(|end| cell.with_coordinate(axis, end))
            })
    }

    /// A block that gravity would move, if the grid has gravity.
    pub(crate) fn find_unsupported_block(&self) -> Option<Cell> {
        if !self.geometry.has_gravity() {
            return None;
        }
        self.blocks().find(|&cell| cell.y > 0 && !self.has_block(Cell { y: cell.y - 1, ..cell }))
    }

    /// Removes two blocks, and applies gravity. `values` has an entry for each cell, by
    /// [`get_index`](Self::get_index), which moves with its block. Returns the vacated cells.
    pub(crate) fn remove_pair<T>(
        &mut self,
        mut pair: [Cell; 2],
        values: &mut [Option<T>],
    ) -> [Cell; 2] {
        // The upper block goes first, or it would fall from its cell.
        if self.geometry.has_gravity() && pair[0].y < pair[1].y {
            pair.reverse();
        }
        pair.map(|cell| {
            let vacated = match self.geometry.has_gravity() {
                true => Cell { y: find_highest(self.line(Y, cell)), ..cell },
                false => cell,
            };
            let column = &mut values[self.get_index(cell)..=self.get_index(vacated)];
            column[0] = None;
            column.rotate_left(1);
            self.toggle(vacated);
            vacated
        })
    }

    /// Adds or removes the block in a contained cell, ignoring gravity.
    pub(crate) fn toggle(&mut self, cell: Cell) {
        for axis in 0..self.axis_count() {
            self.lines[axis][get_line_index(axis, cell)] ^= to_bit(cell.coordinate(axis));
        }
    }

    /// The blocks in the line along `axis` through a cell that is at most one step outside. In a
    /// flat grid, `axis` must be x or y and the cell must have `z = 0`.
    #[inline]
    pub(crate) fn line(&self, axis: usize, cell: Cell) -> u64 {
        self.lines[axis][get_line_index(axis, cell)]
    }

    pub(crate) fn volume(&self) -> usize {
        self.size.iter().map(|&edge| usize::from(edge)).product()
    }

    /// The index of a contained cell in a list of [`Self::volume`] values.
    #[inline]
    pub(crate) fn get_index(&self, cell: Cell) -> usize {
        let [_, height, depth] = self.size.map(usize::from);
        (cell.x as usize * height + cell.y as usize) * depth + cell.z as usize
    }

    /// The number of axes along which paths run.
    #[inline]
    pub(crate) fn axis_count(&self) -> usize {
        if self.geometry.is_flat() { 2 } else { 3 }
    }
}

/// Every cell of a box, ordered by x, then y, then z.
pub(crate) fn iter_cells(size: [u8; 3]) -> impl Iterator<Item = Cell> {
    let [width, height, depth] = size.map(u8::cast_signed);
    (0..width).flat_map(move |x| {
        (0..height).flat_map(move |y| (0..depth).map(move |z| Cell::new(x, y, z)))
    })
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Grid {:?} {:?} ", self.geometry, self.size)?;
        f.debug_list().entries(self.blocks().map(Cell::to_array)).finish()
    }
}

/// A grid is serialized as the list of its blocks.
#[cfg(feature = "serde")]
pub(crate) fn serialize_blocks<S: serde::Serializer>(
    grid: &Grid,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serde::Serialize::serialize(&grid.blocks().collect::<alloc::vec::Vec<_>>(), serializer)
}
