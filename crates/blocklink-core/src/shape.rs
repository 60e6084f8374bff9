use alloc::{string::String, vec::Vec};

use crate::{Cell, Geometry, Grid, SetupError, grid::iter_cells};

/// The cells that hold a level's blocks. Where a regular shape would have an odd number of blocks, the one
/// nearest its centre is left out.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
// Game codes store the index of the variant, so new ones go last.
pub enum Shape {
    /// A solid cube with this edge.
    Cube(u32),
    /// A solid box of this width, height and depth. Even with depth 1, paths may pass in front of
    /// it and behind it; in a [`Flat`](Self::Flat) board they may not.
    Box(u32, u32, u32),
    /// The outer layer of a cube with this edge.
    HollowCube(u32),
    /// A stepped pyramid on a square with this edge.
    Pyramid(u32),
    /// A ball with this diameter.
    Ball(u32),
    /// Layers from the bottom up, each a list of rows from back to front, in which `#` is a block
    /// and `.` or a space is a gap. Short rows and layers end in gaps.
    Layers(Vec<Vec<String>>),
    /// A Shisen-Sho board: a full rectangle whose paths stay in its plane. It must have an even
    /// number of cells.
    Flat {
        /// The number of columns, up to [`MAX_FLAT_WIDTH`](crate::MAX_FLAT_WIDTH).
        width: u32,
        /// The number of rows, up to [`MAX_EDGE`](crate::MAX_EDGE).
        height: u32,
        /// Whether the blocks above a removed one fall.
        #[cfg_attr(feature = "serde", serde(default))]
        gravity: bool,
    },
}

impl Shape {
    /// The shape's blocks, in the smallest grid that it describes.
    ///
    /// # Errors
    /// If it is too large or empty, is drawn with an unknown character, or is drawn or flat with
    /// an odd number of blocks.
    pub fn grid(&self) -> Result<Grid, SetupError> {
        let grid = match *self {
            Shape::Cube(edge) => build_regular_grid([edge; 3], |_, _| true),
            Shape::Box(width, height, depth) => {
                build_regular_grid([width, height, depth], |_, _| true)
            }
            Shape::HollowCube(edge) => {
                build_regular_grid([edge; 3], |_, offsets| offsets.contains(&(edge - 1)))
            }
            Shape::Pyramid(edge) => {
                build_regular_grid([edge, edge.div_ceil(2), edge], |cell, [x, _, z]| {
                    x.max(z) + 2 * (cell.y as u32) < edge
                })
            }
            Shape::Ball(edge) => build_regular_grid([edge; 3], |_, offsets| {
                compute_squared_length(offsets) <= edge * edge
            }),
            Shape::Layers(ref layers) => parse_layers(layers),
            Shape::Flat { width, height, gravity } => {
                let geometry = if gravity { Geometry::FlatWithGravity } else { Geometry::Flat };
                let size = geometry.validate_size([width as usize, height as usize, 1])?;
                Grid::with_geometry(geometry, size, iter_cells(size))
            }
        }?;
        match grid.blocks().count() {
            0 => Err(SetupError::NoBlocks),
            count if count % 2 == 1 => Err(SetupError::OddBlocks(count)),
            _ => Ok(grid),
        }
    }
}

fn compute_squared_length(offsets: [u32; 3]) -> u32 {
    offsets.iter().map(|offset| offset * offset).sum()
}

/// `is_filled` receives each cell and its distance from the centre along each axis, in half cells.
fn build_regular_grid(
    edges: [u32; 3],
    is_filled: impl Fn(Cell, [u32; 3]) -> bool,
) -> Result<Grid, SetupError> {
    let size = Geometry::Spatial.validate_size(edges.map(|edge| edge as usize))?;
    let get_offsets =
        |cell: Cell| [0, 1, 2].map(|a| (2 * cell.coordinate(a) as u32 + 1).abs_diff(edges[a]));
    let mut grid =
        Grid::new(size, iter_cells(size).filter(|&cell| is_filled(cell, get_offsets(cell))))?;
    if grid.blocks().count() % 2 == 1
        && let Some(centre) =
            grid.blocks().min_by_key(|&cell| compute_squared_length(get_offsets(cell)))
    {
        grid.toggle(centre);
    }
    Ok(grid)
}

fn parse_layers(layers: &[Vec<String>]) -> Result<Grid, SetupError> {
    let width = layers.iter().flatten().map(|row| row.trim_end().chars().count()).max();
    let depth = layers.iter().map(Vec::len).max();
    let (Some(width @ 1..), Some(depth)) = (width, depth) else {
        return Err(SetupError::NoBlocks);
    };
    let size = Geometry::Spatial.validate_size([width, layers.len(), depth])?;
    let mut blocks = Vec::new();
    for (y, layer) in layers.iter().enumerate() {
        for (z, row) in layer.iter().enumerate() {
            for (x, character) in row.trim_end().chars().enumerate() {
                match character {
                    '#' => blocks.push(Cell::new(x as i8, y as i8, z as i8)),
                    '.' | ' ' => {}
                    _ => return Err(SetupError::Character { layer: y + 1, row: z + 1, character }),
                }
            }
        }
    }
    Grid::new(size, blocks)
}
