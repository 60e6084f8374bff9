//! The cue and its shadow, seen from above.

use bevy::{math::Affine2, prelude::*};
use parlour_ui::{
    paint::{Brush, Painter, Shape},
    scene::ShapeMesh,
    theme::{self, Theme},
};

use super::{Point, TableGeometry, draw_mesh, to_scene_position};

static CUE_BRUSH: Brush = Brush {
    name: "snooker-cue",
    wgsl: concat!(include_str!("cue_color.wgsl"), include_str!("cue.wgsl")),
};

pub const CUE_LENGTH: f32 = 1.45;
/// The offset of a shadow from its object, for each metre of height.
const SHADOW_SLOPE: Vec2 = vec2(0.22, 0.38);

/// How the cue is displayed. The default is invisible.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct CuePose {
    /// The white's center in scene coordinates.
    pub white: Vec2,
    /// As in [`Strike`](snooker_core::Strike).
    pub aim: f64,
    pub tip: Point,
    /// In radians.
    pub elevation: f32,
    /// The distance in metres from the white to the tip.
    pub gap: f32,
    pub opacity: f32,
}

#[derive(Component, Clone, Copy)]
pub enum CuePart {
    Shadow,
    Shaft,
}

impl CuePose {
    /// Returns the position of the tip and the unit vector towards the butt. Their x and y are
    /// scene coordinates, and their z is the height above the cloth.
    pub fn get_axis(&self, geometry: &TableGeometry) -> (Vec3, Vec3) {
        let (direction, radius) = (Point::from_angle(self.aim), geometry.ball_radius() as f32);
        let (forward, right) = (
            to_scene_position(direction).extend(0.0),
            to_scene_position(-direction.perp()).extend(0.0),
        );
        let (sin, cos) = self.elevation.sin_cos();
        let (backward, up) = (Vec3::Z * sin - forward * cos, Vec3::Z * cos + forward * sin);
        let contact = right * self.tip.x as f32
            + up * self.tip.y as f32
            + backward * (1.0 - self.tip.length_squared() as f32).sqrt();
        (self.white.extend(radius) + contact * radius + backward * self.gap, backward)
    }
}

impl CuePart {
    /// Returns the mesh and its transform to scene coordinates. It fades out at the edge of `bounds`.
    pub fn create_mesh(
        self,
        geometry: &TableGeometry,
        theme: &Theme,
        pose: &CuePose,
        bounds: Rect,
    ) -> (Affine2, ShapeMesh) {
        let (tip, backward) = pose.get_axis(geometry);
        let (start, projection, blur) = match self {
            // Even a level cue rises slightly towards the butt.
            Self::Shadow => (
                tip.xy() + SHADOW_SLOPE * (tip.z + 0.02),
                backward.xy() + SHADOW_SLOPE * (backward.z + 0.1),
                0.024,
            ),
            Self::Shaft => (tip.xy(), backward.xy(), 0.0),
        };
        let visible_length = ((bounds.min - start) / projection)
            .max((bounds.max - start) / projection)
            .min_element();
        let shape = Shape {
            secondary_color: theme[theme::BRASS],
            params_a: vec4(visible_length.min(2.0 * CUE_LENGTH), blur, 0.0, 0.0),
            ..Shape::new(Rect::new(0.0, -0.04, CUE_LENGTH, 0.04), Color::BLACK.with_alpha(0.7))
        };
        let transform = Affine2::from_scale_angle_translation(
            vec2(projection.length().max(0.02), 1.0),
            projection.to_angle(),
            start,
        );
        (transform, ShapeMesh { opacity: pose.opacity, ..ShapeMesh::new(&CUE_BRUSH, shape) })
    }
}

/// Paints the cue, for a picture that has no entities.
pub fn draw_cue(painter: &mut Painter, geometry: &TableGeometry, pose: &CuePose, bounds: Rect) {
    for part in [CuePart::Shadow, CuePart::Shaft] {
        let (transform, mesh) = part.create_mesh(geometry, painter.theme, pose, bounds);
        draw_mesh(painter, transform, mesh);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tip_touches_the_white_at_any_elevation_and_offset() {
        let geometry = TableGeometry::tournament();
        for elevation in [0.0, 0.5, 1.4] {
            let pose = CuePose {
                white: Vec2::ONE,
                aim: 2.0,
                tip: Point::new(0.3, -0.4),
                elevation,
                ..default()
            };
            let (tip, backward) = pose.get_axis(&geometry);
            assert!((tip.distance(vec3(1.0, 1.0, 0.02625)) - 0.02625).abs() < 1e-6);
            assert!((backward.z - elevation.sin()).abs() < 1e-6);
        }
    }
}
