//! The orbit camera, and the projection that the 3D camera and the painter share.

use std::f32::consts::{PI, TAU};

use bevy::{
    camera::{CameraProjection, SubCameraView},
    math::Vec3A,
    prelude::*,
};
use blocklink_core::{Cell, Grid, Path};

const MAX_PITCH: f32 = 1.5;
const MIN_ZOOM: f32 = 0.7;
const MAX_ZOOM: f32 = 3.0;
const ZOOM_PER_NOTCH: f32 = 1.15;
/// The camera's distance, in bounding radii. A larger one looks flat, and a smaller one distorts.
const DISTANCE: f32 = 5.0;
/// The distance from a flat board, at which the projection is nearly orthographic.
const FLAT_DISTANCE: f32 = 60.0;
/// From a block's center to just beyond its corners, in cells.
const BLOCK_RADIUS: f32 = 0.9;
/// How far outside a flat board's edge its paths are drawn, in cells.
const FLAT_PATH_OFFSET: f32 = 0.2;
/// The speed of automatic rotation, in radians per second.
const ROTATION_SPEED: f32 = 0.24;
/// The height of the gap between spread layers, as a fraction of a layer's diagonal. At the default
/// pitch the whole layer below it is then visible.
const GAP_FRACTION: f32 = 0.56;
/// The exponential decay rate of the distance to the target state, per second.
pub const DECAY_RATE: f32 = 10.0;
/// Below this distance the state snaps to its target.
const SNAP_DISTANCE: f32 = 0.002;

/// The camera parameters that the player controls.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct OrbitState {
    /// Yaw to the right and pitch upwards, in radians.
    pub angles: Vec2,
    pub zoom: f32,
    /// The fixed point of zooming, in the coordinates of [`Projector::to_anchor`].
    pub anchor: Vec2,
    /// 0 for packed blocks, and 1 for a fully open gap above `gap_layer`.
    pub spread: f32,
    /// The y of the layer below the gap. It is fractional while the gap moves.
    pub gap_layer: f32,
}

impl StableInterpolate for OrbitState {
    fn interpolate_stable(&self, other: &Self, factor: f32) -> Self {
        Self {
            angles: self.angles.lerp(other.angles, factor),
            zoom: self.zoom.lerp(other.zoom, factor),
            anchor: self.anchor.lerp(other.anchor, factor),
            spread: self.spread.lerp(other.spread, factor),
            gap_layer: self.gap_layer.lerp(other.gap_layer, factor),
        }
    }
}

/// A camera that orbits the center of a grid and keeps the pictures upright.
#[derive(Clone, Debug, Default)]
pub struct Orbit {
    pub current: OrbitState,
    pub target: OrbitState,
    default_angles: Vec2,
    /// The grid's center, in cell coordinates.
    grid_center: Vec3,
    /// The largest distance of a block's center from `grid_center`.
    max_block_distance: f32,
    /// Enlarges a grid of thickness 1, whose bounding sphere overestimates its size on screen.
    scale: f32,
    /// A flat board is shown square-on and does not rotate.
    is_flat: bool,
    automatic_yaw: f32,
}

/// Maps between world space, in cells from the grid's center, and surface coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Projector {
    /// From world space to view space, in which the camera looks along -z.
    pub rotation: Quat,
    pub distance: f32,
    /// In UI units.
    pub focal_length: f32,
    /// The projection of the world origin.
    pub center: Vec2,
    /// The radius of a sphere that contains all blocks.
    pub radius: f32,
    /// The height of the gap above `gap_layer`, in cells.
    gap_height: f32,
    gap_layer: f32,
    grid_center: Vec3,
    is_flat: bool,
    /// The surface distance from `center` to an anchor coordinate of 1.
    anchor_scale: Vec2,
}

pub fn to_vec3(cell: Cell) -> Vec3 {
    Vec3::from_array(cell.to_array().map(f32::from))
}

impl Orbit {
    /// Frames the blocks of `grid`.
    pub fn from_grid(grid: &Grid) -> Self {
        let grid_center = (Vec3::from_array(grid.size().map(f32::from)) - 1.0) / 2.0;
        let max_block_distance =
            grid.blocks().map(|cell| to_vec3(cell).distance(grid_center)).fold(0.0, f32::max);
        let thin_scale =
            ((max_block_distance + BLOCK_RADIUS) / (grid_center.max_element() + 1.4)).max(1.0);
        let is_flat = grid.geometry().is_flat();
        let (default_angles, scale) = match grid.size() {
            _ if is_flat => (Vec2::ZERO, 1.0),
            [_, _, 1] => (vec2(0.14, 0.12), thin_scale),
            [1, _, _] => (vec2(1.43, 0.12), thin_scale),
            [_, 1, _] => (vec2(0.1, 1.3), thin_scale),
            _ => (vec2(0.62, 0.5), 1.0),
        };
        let gap_layer = (grid_center.y - 0.5).floor().max(0.0);
        let current = OrbitState { angles: default_angles, zoom: 1.0, gap_layer, ..default() };
        Self {
            current,
            target: current,
            default_angles,
            grid_center,
            max_block_distance,
            scale,
            is_flat,
            automatic_yaw: 0.0,
        }
    }

    /// Frames a full box of `size` cells.
    pub fn from_size(size: [u8; 3]) -> Self {
        Self::from_grid(&Grid::new(size, [Cell::default()]).expect("`size` is out of range"))
    }

    pub fn is_flat(&self) -> bool {
        self.is_flat
    }

    /// Rotates by `delta` without easing, as a drag does.
    pub fn rotate_immediately(&mut self, delta: Vec2) {
        self.current.angles = self.clamp_angles(self.current.angles + delta);
        self.target.angles = self.current.angles;
    }

    /// Rotates by `delta` with easing. The target stays within a quarter turn, so that a held key
    /// does not accumulate rotation.
    pub fn rotate_smoothly(&mut self, delta: Vec2) {
        let remaining = self.target.angles - self.current.angles + delta;
        self.target.angles =
            self.clamp_angles(self.current.angles + remaining.clamp_length_max(PI / 2.0));
    }

    /// Eases to `angles` along the shorter arc.
    pub fn rotate_to(&mut self, angles: Vec2) {
        let yaw_delta = (angles.x - self.current.angles.x + PI).rem_euclid(TAU) - PI;
        self.target.angles = self.clamp_angles(vec2(self.current.angles.x + yaw_delta, angles.y));
    }

    /// Advances the automatic rotation, whose pitch oscillates to show the top and the bottom.
    pub fn rotate_automatically(&mut self, delta_seconds: f32) {
        let get_pitch = |yaw: f32| self.default_angles.y * (0.6 * yaw).cos();
        let yaw_delta = ROTATION_SPEED * delta_seconds;
        let pitch_delta = get_pitch(self.automatic_yaw + yaw_delta) - get_pitch(self.automatic_yaw);
        self.automatic_yaw += yaw_delta;
        self.current.angles = self.clamp_angles(self.current.angles + vec2(yaw_delta, pitch_delta));
        self.target.angles = self.clamp_angles(self.target.angles + vec2(yaw_delta, pitch_delta));
    }

    pub fn zoom_by(&mut self, notches: f32) {
        let zoom = self.target.zoom * ZOOM_PER_NOTCH.powf(notches);
        self.target.zoom = zoom.clamp(MIN_ZOOM, MAX_ZOOM);
    }

    /// The number of gaps between layers that can be opened.
    pub fn gap_count(&self) -> i8 {
        if self.is_flat { 0 } else { (2.0 * self.grid_center.y) as i8 }
    }

    pub fn is_spread(&self) -> bool {
        self.target.spread > 0.0
    }

    pub fn toggle_spread(&mut self) {
        self.target.spread = f32::from(self.gap_count() > 0 && !self.is_spread());
    }

    /// Moves the gap, open or not, to above the layer `y`, or as near to it as possible.
    pub fn set_gap_layer(&mut self, y: i8) {
        self.target.gap_layer = y.min(self.gap_count() - 1).max(0).into();
        if self.current.spread == 0.0 {
            self.current.gap_layer = self.target.gap_layer;
        }
    }

    pub fn reset_view(&mut self) {
        self.rotate_to(self.default_angles);
        self.target.zoom = 1.0;
    }

    /// Eases `current` towards `target`, and returns whether they still differ.
    pub fn advance(&mut self, delta_seconds: f32) -> bool {
        self.current.smooth_nudge(&self.target, DECAY_RATE, delta_seconds);
        let (current, target) = (self.current, self.target);
        let distance = current.angles.distance(target.angles)
            + current.anchor.distance(target.anchor)
            + (current.zoom - target.zoom).abs()
            + (current.spread - target.spread).abs()
            + (current.gap_layer - target.gap_layer).abs();
        if distance < SNAP_DISTANCE {
            self.current = target;
        }
        self.current != target
    }

    /// Returns the current projection, which at zoom 1 fits the blocks into `area`.
    pub fn create_projector(&self, area: Rect) -> Projector {
        self.create_projector_for(self.current, area)
    }

    pub fn create_projector_for(&self, state: OrbitState, area: Rect) -> Projector {
        let OrbitState { angles, zoom, anchor, spread, gap_layer } = state;
        let gap_height = spread * GAP_FRACTION * (2.0 * self.grid_center.xz() + 1.0).length();
        let radius = self.max_block_distance + gap_height / 2.0 + BLOCK_RADIUS;
        let half_size = area.half_size().max(Vec2::ONE);
        let (distance, focal_length, anchor_extent) = if self.is_flat {
            let board_half_size = self.grid_center.xy() + 0.5 + 1.5 * FLAT_PATH_OFFSET;
            let cell_size = (half_size / board_half_size).min_element();
            (FLAT_DISTANCE * radius, cell_size * FLAT_DISTANCE * radius, half_size)
        } else {
            let extent = half_size.min_element();
            let focal_length = self.scale * extent * (DISTANCE * DISTANCE - 1.0).sqrt();
            (DISTANCE * radius, focal_length, Vec2::splat(extent))
        };
        Projector {
            rotation: Quat::from_rotation_x(angles.y) * Quat::from_rotation_y(-angles.x),
            distance,
            focal_length: zoom * focal_length,
            center: area.center() - anchor * anchor_extent * (zoom - 1.0).max(0.0),
            radius,
            gap_height,
            gap_layer,
            grid_center: self.grid_center,
            is_flat: self.is_flat,
            anchor_scale: anchor_extent * zoom,
        }
    }

    fn clamp_angles(&self, angles: Vec2) -> Vec2 {
        if self.is_flat { Vec2::ZERO } else { angles.with_y(angles.y.clamp(-MAX_PITCH, MAX_PITCH)) }
    }
}

impl Projector {
    /// Returns the world position of the center of `cell`.
    pub fn get_position(&self, cell: Cell) -> Vec3 {
        to_vec3(cell) - self.grid_center + Vec3::Y * self.get_layer_offset(cell.y)
    }

    fn get_layer_offset(&self, y: i8) -> f32 {
        self.gap_height * ((f32::from(y) - self.gap_layer).clamp(0.0, 1.0) - 0.5)
    }

    /// Returns the world positions of the points of `path`. Outside a flat board they stay close to
    /// its edge, which leaves more room for the board.
    pub fn get_path_positions(&self, path: &Path) -> Vec<Vec3> {
        let limit = match self.is_flat {
            true => self.grid_center + 0.5 + FLAT_PATH_OFFSET,
            false => Vec3::INFINITY,
        };
        path.points().iter().map(|&cell| self.get_position(cell).clamp(-limit, limit)).collect()
    }

    /// Returns the cell whose block would contain the world position `point`.
    pub fn find_cell(&self, point: Vec3) -> Option<Cell> {
        [-0.5, 0.5].into_iter().find_map(|side| {
            let nearest = (point - Vec3::Y * side * self.gap_height + self.grid_center).round();
            let cell = Cell::from(nearest.to_array().map(|coordinate| coordinate as i8));
            ((point - self.get_position(cell)).abs().max_element() <= 0.5).then_some(cell)
        })
    }

    /// Whether no gap lies between the layers `y` and `other_y`.
    pub fn are_layers_joined(&self, y: i8, other_y: i8) -> bool {
        self.gap_height == 0.0 || self.get_layer_offset(y) == self.get_layer_offset(other_y)
    }

    /// Returns the camera's world position.
    pub fn get_eye(&self) -> Vec3 {
        self.rotation.inverse() * Vec3::Z * self.distance
    }

    pub fn to_view_space(self, point: Vec3) -> Vec3 {
        self.rotation * point - Vec3::Z * self.distance
    }

    /// Returns the surface position of the world position `point`.
    pub fn project_point(&self, point: Vec3) -> Vec2 {
        let view_point = self.to_view_space(point);
        self.center + vec2(view_point.x, -view_point.y) * self.focal_length / -view_point.z
    }

    /// Returns the size on the surface of a block at the world position `point`.
    pub fn get_block_size(&self, point: Vec3) -> f32 {
        self.focal_length / -self.to_view_space(point).z
    }

    /// Returns the components of a 3D camera with this projection onto a surface of `size`.
    pub fn to_camera_components(self, size: Vec2) -> (Transform, SurfaceProjection) {
        let size = size.max(Vec2::ONE);
        let projection = SurfaceProjection {
            scale: 2.0 * self.focal_length / size,
            offset: (2.0 * self.center / size - 1.0) * vec2(1.0, -1.0),
            near: self.distance - 2.0 * self.radius,
            far: self.distance + 2.0 * self.radius,
        };
        let transform = Transform::from_translation(self.get_eye());
        (transform.with_rotation(self.rotation.inverse()), projection)
    }

    /// Converts a surface position to coordinates that do not depend on the zoom, and that run
    /// from -1 to 1 across the blocks.
    pub fn to_anchor(self, point: Vec2) -> Vec2 {
        ((point - self.center) / self.anchor_scale).clamp(Vec2::NEG_ONE, Vec2::ONE)
    }
}

/// A perspective projection whose principal point need not be the center of the viewport.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SurfaceProjection {
    /// The focal length, in normalized device coordinates along each axis.
    scale: Vec2,
    /// The principal point, in normalized device coordinates.
    offset: Vec2,
    near: f32,
    far: f32,
}

impl CameraProjection for SurfaceProjection {
    /// Depth is reversed and the far plane is at infinity, as in Bevy's own perspective.
    fn get_clip_from_view(&self) -> Mat4 {
        Mat4::from_cols(
            Vec4::X * self.scale.x,
            Vec4::Y * self.scale.y,
            vec4(-self.offset.x, -self.offset.y, 0.0, -1.0),
            Vec4::Z * self.near,
        )
    }

    fn get_clip_from_view_for_sub(&self, sub_view: &SubCameraView) -> Mat4 {
        let (full_size, size) = (sub_view.full_size.as_vec2(), sub_view.size.as_vec2());
        let center = ((2.0 * sub_view.offset + size) / full_size - 1.0) * vec2(1.0, -1.0);
        let zoom = full_size / size;
        Self { scale: self.scale * zoom, offset: (self.offset - center) * zoom, ..*self }
            .get_clip_from_view()
    }

    /// The surface's size is already part of `scale`.
    fn update(&mut self, _width: f32, _height: f32) {}

    fn far(&self) -> f32 {
        self.far
    }

    fn get_frustum_corners(&self, z_near: f32, z_far: f32) -> [Vec3A; 8] {
        let corners = [vec2(1.0, -1.0), vec2(1.0, 1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0)];
        std::array::from_fn(|index| {
            let z = if index < 4 { z_near } else { z_far };
            ((corners[index % 4] - self.offset) / self.scale * z.abs()).extend(z).into()
        })
    }
}

#[cfg(test)]
mod tests {
    use blocklink_core::Shape;

    use super::*;

    const AREA: Rect = Rect { min: vec2(10.0, 20.0), max: vec2(1010.0, 720.0) };

    fn create_orbit(shape: Shape) -> Orbit {
        Orbit::from_grid(&shape.grid().unwrap())
    }

    #[test]
    fn every_corner_of_a_cube_stays_in_the_area_at_any_angle() {
        let mut orbit = create_orbit(Shape::Cube(8));
        for _ in 0..200 {
            orbit.rotate_immediately(vec2(0.37, 0.011));
            let projector = orbit.create_projector(AREA);
            for corner in 0..8 {
                let signs = Vec3::from_array([1, 2, 4].map(|bit| (corner & bit).min(1) as f32));
                assert!(AREA.contains(projector.project_point(8.0 * signs - 4.0)));
            }
        }
    }

    #[test]
    fn a_flat_board_is_square_on_and_fills_the_width() {
        let mut orbit = create_orbit(Shape::Flat { width: 18, height: 8, gravity: false });
        orbit.rotate_immediately(Vec2::ONE);
        orbit.toggle_spread();
        orbit.advance(10.0);
        let projector = orbit.create_projector(AREA);
        let [left, right] = [-9.0, 9.0].map(|x| projector.project_point(vec3(x, 4.0, 0.5)));
        assert_eq!(left.y, right.y);
        assert!((950.0..1000.0).contains(&(right.x - left.x)), "{left} to {right}");
        assert!(projector.are_layers_joined(0, 7));
    }

    #[test]
    fn the_3d_camera_and_the_painter_project_a_point_alike() {
        let projector = create_orbit(Shape::Cube(4)).create_projector(AREA);
        let (point, size) = (vec3(1.5, -0.5, 0.5), vec2(1200.0, 1000.0));
        let (transform, projection) = projector.to_camera_components(size);
        let ndc = (projection.get_clip_from_view() * transform.to_matrix().inverse())
            .project_point3(point);
        let position = (ndc.xy() * vec2(1.0, -1.0) + 1.0) / 2.0 * size;
        assert!(position.distance(projector.project_point(point)) < 0.01);
        assert!((0.0..1.0).contains(&ndc.z));
    }

    #[test]
    fn zooming_keeps_the_anchor_in_position() {
        let mut orbit = create_orbit(Shape::Flat { width: 32, height: 16, gravity: false });
        let point = vec3(12.0, -5.0, 0.0);
        let before = orbit.create_projector(AREA).project_point(point);
        orbit.target.anchor = orbit.create_projector(AREA).to_anchor(before);
        orbit.zoom_by(5.0);
        assert!(!orbit.advance(10.0));
        assert!(orbit.create_projector(AREA).project_point(point).distance(before) < 0.01);
    }

    #[test]
    fn rotate_to_takes_the_shorter_arc() {
        let mut orbit = create_orbit(Shape::Cube(4));
        orbit.rotate_immediately(Vec2::X * (3.0 * TAU + 0.2));
        orbit.reset_view();
        assert!((orbit.current.angles.x - orbit.target.angles.x - 0.2).abs() < 1e-3);
    }
}
