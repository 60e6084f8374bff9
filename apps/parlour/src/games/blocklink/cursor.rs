//! Moves the keyboard cursor between blocks, in directions relative to the camera.

use bevy::{math::FloatOrd, prelude::*};
use blocklink_core::{Cell, Grid};

use super::orbit::{Projector, to_vec3};

/// Returns the matrix that maps each grid axis to the nearest screen axis: x is right, y down and
/// z inward.
fn compute_screen_from_grid(projector: &Projector) -> Mat3 {
    let grid_from_view = projector.rotation.inverse();
    let snap_to_axis = |direction: Vec3| {
        let axis = Vec3::AXES[direction.abs().max_position()];
        axis * direction.dot(axis).signum()
    };
    let right = snap_to_axis(grid_from_view * Vec3::X);
    let down = snap_to_axis((grid_from_view * Vec3::NEG_Y).reject_from_normalized(right));
    Mat3::from_cols(right, down, right.cross(down)).transpose()
}

/// Returns the next block from `from` in the screen `direction`.
///
/// Along z it is in the next layer, along y in the next row of this layer, and along x in this row,
/// so that every block is reachable. If there is none, it is the nearest block in that direction.
pub fn find_next_block(
    grid: &Grid,
    projector: &Projector,
    from: Cell,
    direction: IVec3,
) -> Option<Cell> {
    let (screen_from_grid, heading) = (compute_screen_from_grid(projector), direction.as_vec3());
    let axis = direction.abs().max_position();
    let compute_cost = |cell: Cell| {
        let offset = screen_from_grid * (to_vec3(cell) - to_vec3(from));
        let forward = offset.dot(heading);
        let sideways = (offset - forward * heading).length();
        let is_fallback = (axis + 1..3).any(|outer_axis| offset[outer_axis] != 0.0);
        let distance = if is_fallback { forward + 2.0 * sideways } else { forward };
        (forward > 0.0).then_some((is_fallback, FloatOrd(distance), FloatOrd(sideways), cell))
    };
    grid.blocks().filter_map(compute_cost).min().map(|(.., cell)| cell)
}

/// Returns the block nearest to `from`, and of several the one nearest to the camera.
pub fn find_nearest_block(grid: &Grid, projector: &Projector, from: Option<Cell>) -> Option<Cell> {
    if let Some(cell) = from.filter(|&cell| grid.has_block(cell)) {
        return Some(cell);
    }
    let eye = projector.get_eye();
    grid.blocks().min_by_key(|&cell| {
        (from.map(|from| from.distance(cell)), FloatOrd(projector.get_position(cell).distance(eye)))
    })
}

#[cfg(test)]
mod tests {
    use std::f32::consts::PI;

    use blocklink_core::Shape;

    use super::{super::orbit::Orbit, *};

    #[test]
    fn directions_follow_the_camera() {
        let grid = Shape::Cube(4).grid().unwrap();
        let mut orbit = Orbit::from_grid(&grid);
        let move_right = |orbit: &Orbit| {
            let projector = orbit.create_projector(Rect::default());
            find_next_block(&grid, &projector, Cell::new(1, 1, 1), IVec3::X)
        };
        assert_eq!(move_right(&orbit), Some(Cell::new(2, 1, 1)));
        orbit.rotate_immediately(Vec2::X * PI);
        assert_eq!(move_right(&orbit), Some(Cell::new(0, 1, 1)));
    }
}
