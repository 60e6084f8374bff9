//! Converts between cells, grid coordinates (one unit for each cell) and surface coordinates.

use bevy::{math::Affine2, prelude::*};
use lines_core::{Board, Cell};
use parlour_ui::paint::fit_rect;

/// The width of the felt between the outer cells and the frame, in grid units.
pub(super) const FELT_MARGIN: f32 = 0.1;

/// A board, centered in a surface.
pub struct GridLayout {
    pub(super) grid_size: Vec2,
    pub(super) grid_to_surface: Affine2,
}

impl GridLayout {
    pub fn new(board: &Board, surface_size: Vec2) -> Self {
        let grid_size = get_grid_size(board);
        let border = FELT_MARGIN + 1.7 * get_frame_width(grid_size);
        let outer_size = grid_size + 2.0 * border;
        let rect = fit_rect(outer_size, Rect::from_corners(Vec2::ZERO, surface_size));
        let scale = rect.size() / outer_size;
        let translation = rect.min + border * scale;
        Self {
            grid_size,
            grid_to_surface: Affine2::from_scale_angle_translation(scale, 0.0, translation),
        }
    }

    /// Returns the center of `cell` in surface coordinates.
    pub fn get_cell_position(&self, cell: Cell) -> Vec2 {
        self.grid_to_surface.transform_point2(get_cell_center(cell))
    }

    pub(super) fn find_cell(&self, surface_position: Vec2) -> Option<Cell> {
        let position = self.grid_to_surface.inverse().transform_point2(surface_position);
        let is_inside = (position.cmpge(Vec2::ZERO) & position.cmplt(self.grid_size)).all();
        is_inside.then_some(Cell::new(position.x as u8, position.y as u8))
    }

    /// Returns the cell at `offset` from `cell`, clamped to the board.
    pub(super) fn offset_cell(&self, cell: Cell, offset: IVec2) -> Cell {
        let position = get_cell_center(cell) + offset.as_vec2();
        let position = position.clamp(Vec2::ZERO, self.grid_size - 0.5);
        Cell::new(position.x as u8, position.y as u8)
    }
}

pub(super) fn get_grid_size(board: &Board) -> Vec2 {
    vec2(board.width().into(), board.height().into())
}

pub(super) fn get_frame_width(grid_size: Vec2) -> f32 {
    0.12 + 0.02 * grid_size.max_element()
}

/// In grid coordinates.
pub(super) fn get_cell_center(cell: Cell) -> Vec2 {
    vec2(cell.x.into(), cell.y.into()) + 0.5
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_cell_is_found_at_its_own_position() {
        let board: Board = ["......."; 5].join("\n").parse().unwrap();
        for surface_size in [vec2(300.0, 900.0), vec2(1600.0, 500.0)] {
            let layout = GridLayout::new(&board, surface_size);
            for cell in board.cells() {
                assert_eq!(layout.find_cell(layout.get_cell_position(cell)), Some(cell));
            }
            assert_eq!(
                [Vec2::ZERO, surface_size].map(|corner| layout.find_cell(corner)),
                [None; 2]
            );
            assert_eq!(layout.offset_cell(Cell::new(6, 0), ivec2(1, -1)), Cell::new(6, 0));
        }
    }
}
