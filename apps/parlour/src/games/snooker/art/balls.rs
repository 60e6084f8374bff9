//! Balls and their shadows.

use bevy::{math::Affine2, prelude::*};
use parlour_ui::{
    paint::{Brush, Painter, Shape},
    scene::ShapeMesh,
    theme::{Theme, color_from_hex, get_contrasting_color, mix_colors},
};
use snooker_core::Colour;

use super::{Point, TableGeometry, draw_mesh, get_swatch, to_scene_position};

static BALL_BRUSH: Brush = Brush { name: "snooker-ball", wgsl: include_str!("ball.wgsl") };
static SHADOW_BRUSH: Brush = Brush { name: "snooker-shadows", wgsl: include_str!("shadows.wgsl") };

/// The height in metres of the four lamps, which hang over the corners.
const LAMP_HEIGHT: f32 = 1.7;

/// How a ball is displayed. The default is invisible.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct BallPose {
    /// In scene coordinates.
    pub position: Vec2,
    /// In the rules' coordinates.
    pub rotation: Quat,
    /// In m/s.
    pub speed: f32,
    /// 1 in the referee's hand, 0 on the cloth, and -1 out of sight in a pocket.
    pub height: f32,
    pub opacity: f32,
}

#[derive(Component, Clone, Copy)]
pub enum BallPart {
    Shadow,
    Sphere,
}

/// Returns a different rotation for each ball `index`, so that their spots form no pattern.
pub fn get_initial_rotation(index: usize) -> Quat {
    let seed = index as f32 + 1.0;
    Quat::from_euler(EulerRot::XYZ, 0.7 * seed, 0.9 * seed, 2.3 * seed)
}

impl BallPose {
    pub fn new(position: Point, rotation: Quat) -> Self {
        Self { position: to_scene_position(position), rotation, opacity: 1.0, ..default() }
    }

    /// Returns the ball's color, which darkens in a pocket, and that of its spots.
    pub fn get_colors(&self, theme: &Theme, colour: Colour) -> (Color, Color) {
        let color = mix_colors(theme[get_swatch(colour)], Color::BLACK, (-self.height).max(0.0));
        (
            color.with_alpha(self.opacity),
            get_spot_color(colour, color, (self.speed / 0.08).min(1.0)),
        )
    }

    pub fn get_shadow_strength(&self) -> f32 {
        self.opacity * (1.0 + 6.0 * self.height).clamp(0.0, 1.0)
    }

    fn get_radius(&self, geometry: &TableGeometry) -> f32 {
        geometry.ball_radius() as f32 * (1.0 + 0.35 * self.height)
    }
}

impl BallPart {
    /// Returns the mesh, centered on the origin.
    pub fn create_mesh(
        self,
        geometry: &TableGeometry,
        theme: &Theme,
        colour: Colour,
        pose: &BallPose,
    ) -> ShapeMesh {
        let (table_center, radius) =
            (to_scene_position(geometry.size()) / 2.0, geometry.ball_radius() as f32);
        let params_b = Vec4::from((pose.position - table_center, table_center)) / LAMP_HEIGHT;
        match self {
            Self::Shadow => {
                let shape = Shape::from_circle(
                    Vec2::ZERO,
                    5.5 * radius,
                    Color::BLACK.with_alpha(pose.get_shadow_strength()),
                );
                ShapeMesh::new(
                    &SHADOW_BRUSH,
                    Shape { params_a: Vec4::X * radius, params_b, ..shape },
                )
            }
            Self::Sphere => {
                let (color, secondary_color) = pose.get_colors(theme, colour);
                let shape = Shape::from_circle(Vec2::ZERO, pose.get_radius(geometry), color);
                ShapeMesh::new(
                    &BALL_BRUSH,
                    Shape { secondary_color, params_a: pose.rotation.into(), params_b, ..shape },
                )
            }
        }
    }
}

/// The white's spots show its spin and are always visible. Other balls' have the opacity `alpha`.
fn get_spot_color(colour: Colour, ball_color: Color, alpha: f32) -> Color {
    match colour {
        Colour::White => color_from_hex(0xc4202a).with_alpha(0.9),
        Colour::Black => mix_colors(ball_color, Color::WHITE, 0.26).with_alpha(alpha),
        _ => mix_colors(ball_color, Color::BLACK, 0.36).with_alpha(alpha),
    }
}

/// Paints `balls` on the table, for a picture that has no entities.
pub fn draw_balls(painter: &mut Painter, geometry: &TableGeometry, balls: &[(Colour, BallPose)]) {
    for part in [BallPart::Shadow, BallPart::Sphere] {
        for (colour, pose) in balls {
            draw_mesh(
                painter,
                Affine2::from_translation(pose.position),
                part.create_mesh(geometry, painter.theme, *colour, pose),
            );
        }
    }
}

/// Creates a ball that is not on the table. It has spots only if it has a `rotation`.
pub fn create_display_ball(
    theme: &Theme,
    colour: Colour,
    radius: f32,
    rotation: Option<Quat>,
) -> ShapeMesh {
    let color = theme[get_swatch(colour)];
    let shape = Shape {
        secondary_color: if rotation.is_some() {
            get_spot_color(colour, color, 0.6)
        } else {
            Color::NONE
        },
        params_a: rotation.unwrap_or_default().into(),
        // A low lamp keeps the highlight away from the value.
        params_b: vec4(1.7, 1.9, 0.0, 0.0),
        ..Shape::from_circle(Vec2::ZERO, radius, color)
    };
    ShapeMesh::new(&BALL_BRUSH, shape)
}

/// Paints a ball that is not on the table, with its value.
pub fn draw_display_ball(painter: &mut Painter, colour: Colour, center: Vec2, radius: f32) {
    draw_mesh(
        painter,
        Affine2::from_translation(center),
        create_display_ball(painter.theme, colour, radius, None),
    );
    draw_value(painter, colour, center, radius);
}

pub fn draw_value(painter: &mut Painter, colour: Colour, center: Vec2, radius: f32) {
    if colour != Colour::White {
        let color = get_contrasting_color(painter.theme[get_swatch(colour)]);
        painter.draw_text(&colour.value().to_string(), center, 1.45 * radius, color);
    }
}

pub fn draw_posed_value(
    painter: &mut Painter,
    geometry: &TableGeometry,
    colour: Colour,
    pose: &BallPose,
) {
    if pose.height >= 0.0 && pose.opacity > 0.0 {
        painter.with_opacity(pose.opacity, |painter| {
            draw_value(painter, colour, pose.position, pose.get_radius(geometry))
        });
    }
}
