//! Occlusion queries: which blocks the camera sees, and from which angles it would.

use std::f32::consts::TAU;

use bevy::{math::FloatOrd, prelude::*};
use blocklink_core::{Cell, Grid};

use super::{
    block::FACE_NORMALS,
    orbit::{Orbit, OrbitState, Projector},
};

/// The cosine of the largest viewing angle at which a picture is still readable.
const MIN_READABLE_COSINE: f32 = 0.3;
/// The step of the ray march from a face to the camera, in cells.
const RAY_STEP: f32 = 0.2;

pub fn get_neighbor(cell: Cell, normal: IVec3) -> Cell {
    Cell::new(cell.x + normal.x as i8, cell.y + normal.y as i8, cell.z + normal.z as i8)
}

/// Returns the normal of a face of `cell` whose picture is readable and whose center is unoccluded.
pub fn find_visible_face(grid: &Grid, projector: &Projector, cell: Cell) -> Option<IVec3> {
    FACE_NORMALS.into_iter().find(|normal| {
        let face_center = projector.get_position(cell) + 0.51 * normal.as_vec3();
        let to_eye = (projector.get_eye() - face_center).normalize();
        let mut points = (0u16..)
            .map(|step| face_center + RAY_STEP * f32::from(step) * to_eye)
            .take_while(|point| point.length() < projector.radius);
        to_eye.dot(normal.as_vec3()) > MIN_READABLE_COSINE
            && !points
                .any(|point| projector.find_cell(point).is_some_and(|cell| grid.has_block(cell)))
    })
}

pub fn is_block_visible(grid: &Grid, projector: &Projector, cell: Cell) -> bool {
    find_visible_face(grid, projector, cell).is_some()
}

/// Returns the blocks that must fade for all of `targets` to be visible.
pub fn find_occluders(grid: &Grid, projector: &Projector, targets: &[Cell]) -> Vec<Cell> {
    let hidden = targets.iter().filter(|&&target| !is_block_visible(grid, projector, target));
    let find_blocks_in_front = |&target: &Cell| {
        let start = projector.get_position(target);
        let to_eye = (projector.get_eye() - start).normalize();
        grid.blocks().filter(move |&cell| {
            let offset = projector.get_position(cell) - start;
            offset.dot(to_eye) > 0.3 && offset.reject_from_normalized(to_eye).length() < 1.05
        })
    };
    hidden.flat_map(find_blocks_in_front).filter(|cell| !targets.contains(cell)).collect()
}

/// Returns the camera angles that show the most of `targets`, and of those the nearest.
pub fn find_best_angles(grid: &Grid, orbit: &Orbit, targets: &[Cell]) -> Vec2 {
    let current = orbit.target.angles;
    let candidates = (-7i8..=8).flat_map(|step| {
        [current.y, 0.45, -0.45, 1.0, -1.0]
            .map(|pitch| vec2(current.x + f32::from(step) * TAU / 16.0, pitch))
    });
    let compute_cost = |&angles: &Vec2| {
        let projector =
            orbit.create_projector_for(OrbitState { angles, ..orbit.target }, Rect::default());
        let hidden = targets.iter().filter(|&&target| !is_block_visible(grid, &projector, target));
        (hidden.count(), FloatOrd(angles.distance(current)))
    };
    candidates.min_by_key(compute_cost).unwrap_or(current)
}

/// Returns the contact bits of `cell` for the block shader, or `None` if its neighbors hide it.
///
/// Bits 0 to 5 are set for each of [`FACE_NORMALS`] that touches a block. Then, for the face
/// towards the camera along each axis, four bits are set for the edges that a block overhangs and
/// shades. `is_opaque` tells whether a cell is filled by an opaque block.
pub fn compute_contacts(cell: Cell, to_eye: Vec3, is_opaque: impl Fn(Cell) -> bool) -> Option<u32> {
    let front_cells = [0, 1, 2]
        .map(|axis| get_neighbor(cell, FACE_NORMALS[2 * axis + usize::from(to_eye[axis] < 0.0)]));
    // Every line of sight to a block passes through one of its three neighbors towards the camera.
    if (0..3).all(|axis| to_eye[axis].abs() <= 0.5 || is_opaque(front_cells[axis])) {
        return None;
    }
    let mut contacts = 0;
    for (index, &normal) in FACE_NORMALS.iter().enumerate() {
        contacts |= u32::from(is_opaque(get_neighbor(cell, normal))) << index;
    }
    for (axis, &front_cell) in front_cells.iter().enumerate() {
        for edge in 0..4 {
            let overhang = get_neighbor(front_cell, FACE_NORMALS[(2 * axis + 2 + edge) % 6]);
            contacts |= u32::from(is_opaque(overhang)) << (6 + 4 * axis + edge);
        }
    }
    Some(contacts)
}

#[cfg(test)]
mod tests {
    use blocklink_core::Shape;

    use super::*;

    fn create_cube() -> (Grid, Orbit, Projector) {
        let grid = Shape::Cube(4).grid().unwrap();
        let orbit = Orbit::from_grid(&grid);
        let projector = orbit.create_projector(Rect::new(0.0, 0.0, 800.0, 600.0));
        (grid, orbit, projector)
    }

    #[test]
    fn only_the_three_faces_of_a_cube_towards_the_camera_are_drawn() {
        let (grid, _, projector) = create_cube();
        for cell in grid.blocks() {
            let to_eye = projector.get_eye() - projector.get_position(cell);
            let contacts = compute_contacts(cell, to_eye, |cell| grid.has_block(cell));
            let is_on_near_face = cell.to_array().contains(&3);
            assert_eq!(contacts.is_some(), is_on_near_face, "{cell}");
            assert_eq!(is_block_visible(&grid, &projector, cell), is_on_near_face, "{cell}");
        }
    }

    #[test]
    fn spreading_shows_every_block_of_the_layer_below_the_gap() {
        let grid = Shape::Cube(8).grid().unwrap();
        let mut orbit = Orbit::from_grid(&grid);
        orbit.toggle_spread();
        for y in 0..7 {
            orbit.set_gap_layer(y);
            orbit.advance(f32::INFINITY);
            let projector = orbit.create_projector(Rect::default());
            for cell in grid.blocks().filter(|cell| cell.y == y) {
                assert!(is_block_visible(&grid, &projector, cell), "{cell}");
            }
        }
    }

    #[test]
    fn a_corner_block_touches_its_three_inner_neighbors() {
        let (grid, _, projector) = create_cube();
        let contacts =
            compute_contacts(Cell::new(3, 3, 3), projector.get_eye(), |cell| grid.has_block(cell));
        assert_eq!(contacts, Some(0b10_1010));
    }

    #[test]
    fn a_block_at_the_back_has_occluders_and_an_angle_that_shows_it() {
        let (grid, mut orbit, projector) = create_cube();
        let target = Cell::new(1, 1, 0);
        assert!(!find_occluders(&grid, &projector, &[target]).is_empty());
        orbit.current.angles = find_best_angles(&grid, &orbit, &[target]);
        assert!(is_block_visible(&grid, &orbit.create_projector(Rect::default()), target));
    }
}
