//! The table: its frame, cloth, markings, cushions and pockets.

use bevy::{math::Affine2, prelude::*};
use parlour_ui::{
    paint::{Brush, Painter, Shape},
    scene::ShapeMesh,
    theme::{self, Theme, mix_colors},
};
use snooker_core::Colour;

use super::{CLOTH, TableGeometry, draw_mesh, to_scene_position};

static CLOTH_BRUSH: Brush = Brush { name: "snooker-cloth", wgsl: include_str!("cloth.wgsl") };
static CUSHION_BRUSH: Brush = Brush { name: "snooker-cushion", wgsl: include_str!("cushion.wgsl") };
static POCKET_BRUSH: Brush = Brush { name: "snooker-pocket", wgsl: include_str!("pocket.wgsl") };

/// In metres: from a cushion's nose to the wood, and the width of a pocket's plate.
pub const CUSHION_DEPTH: f32 = 0.05;
const PLATE_WIDTH: f32 = 0.013;

/// A mesh of the table. The indices are those of the rules.
#[derive(Component, Clone, Copy)]
pub enum TablePart {
    Cloth,
    Cushion(usize),
    Pocket(usize),
}

fn get_playing_area(geometry: &TableGeometry) -> Rect {
    Rect::from_corners(Vec2::ZERO, to_scene_position(geometry.size()))
}

/// Returns the outer edge of the wood, which encloses the deepest pocket.
pub fn compute_outline(geometry: &TableGeometry) -> Rect {
    let middle = &geometry.pockets()[5];
    get_playing_area(geometry)
        .inflate((middle.radius - middle.centre.x) as f32 + PLATE_WIDTH + 0.004)
}

impl TablePart {
    /// Iterates in drawing order.
    pub fn iter_all() -> impl Iterator<Item = Self> {
        [Self::Cloth].into_iter().chain((0..6).map(Self::Cushion)).chain((0..6).map(Self::Pocket))
    }

    /// The frame is at z 0, and the markings at z 2.
    pub fn get_z(self) -> f32 {
        match self {
            Self::Cloth => 1.0,
            Self::Cushion(_) => 3.0,
            Self::Pocket(_) => 4.0,
        }
    }

    pub fn create_mesh(self, geometry: &TableGeometry, theme: &Theme) -> ShapeMesh {
        let (cloth_area, pockets) =
            (get_playing_area(geometry).inflate(CUSHION_DEPTH), geometry.pockets());
        match self {
            Self::Cloth => ShapeMesh::new(&CLOTH_BRUSH, Shape::new(cloth_area, theme[CLOTH])),
            Self::Cushion(index) => {
                let cushion = geometry.cushions()[index];
                let [from, to] = [cushion.from, cushion.to].map(to_scene_position);
                let [left_radius, right_radius] =
                    [pockets[index].jaws[1], pockets[(index + 1) % 6].jaws[0]]
                        .map(|jaw| jaw.radius as f32);
                let half_length = from.distance(to) / 2.0;
                let shape = Shape {
                    half_size: vec2(
                        half_length + left_radius.max(right_radius) + CUSHION_DEPTH,
                        CUSHION_DEPTH,
                    ),
                    angle: (to - from).to_angle(),
                    params_a: vec4(half_length, left_radius, right_radius, 0.0),
                    ..Shape::from_circle(from.midpoint(to), 0.0, theme[CLOTH])
                };
                ShapeMesh::new(&CUSHION_BRUSH, shape)
            }
            Self::Pocket(index) => {
                let [center, facing] =
                    [pockets[index].centre, pockets[index].facing].map(to_scene_position);
                let radius = pockets[index].radius as f32;
                let shape = Shape {
                    params_a: vec4(radius, facing.x, facing.y, 0.0),
                    params_b: Vec4::from((cloth_area.center() - center, cloth_area.half_size())),
                    ..Shape::from_circle(center, radius + PLATE_WIDTH, theme[theme::BRASS])
                };
                ShapeMesh::new(&POCKET_BRUSH, shape)
            }
        }
    }
}

pub fn draw_frame(painter: &mut Painter, geometry: &TableGeometry) {
    // The cloth covers all but a thin line of the frame's inlay.
    let opening = get_playing_area(geometry).inflate(CUSHION_DEPTH - 0.004);
    painter.draw_wood_frame(opening, opening.min.x - compute_outline(geometry).min.x);
}

pub fn draw_markings(painter: &mut Painter, geometry: &TableGeometry) {
    let (center, radius) =
        (to_scene_position(geometry.d_centre()), geometry.spec().d_radius as f32);
    let width = painter.pixel_size().max(0.003);
    let color = mix_colors(painter.theme[CLOTH], Color::WHITE, 0.55).with_alpha(0.6);
    painter.draw_line(center.with_y(0.0), center.with_y(2.0 * center.y), width, color);
    painter.with_clip(Rect::new(0.0, 0.0, center.x, 2.0 * center.y), |painter| {
        painter.stroke_circle(center, radius + width / 2.0, width, color)
    });
    for spot in Colour::SPOTTED.into_iter().filter_map(|colour| geometry.spot(colour)) {
        painter.fill_circle(to_scene_position(spot), 0.0055, color);
    }
}

/// Paints the whole table, for a picture that has no entities.
pub fn draw_table(painter: &mut Painter, geometry: &TableGeometry) {
    draw_frame(painter, geometry);
    for part in TablePart::iter_all() {
        draw_mesh(painter, Affine2::IDENTITY, part.create_mesh(geometry, painter.theme));
        if let TablePart::Cloth = part {
            draw_markings(painter, geometry);
        }
    }
}
