//! The appearance of the board and the balls, in grid coordinates.

use std::f32::consts::{PI, TAU};

use bevy::{math::Affine2, prelude::*};
use lines_core::{Ball, Board, Cell, Colour, Move, NextBall, Options};
use parlour_ui::{
    paint::Painter,
    scene::ShapeMesh,
    theme::{self, Swatch, Theme, find_rim_color, mix_colors},
};

use super::layout::{FELT_MARGIN, get_cell_center, get_frame_width, get_grid_size};

pub const BALL_SWATCHES: [Swatch; Options::MAX_COLOURS as usize] = [
    Swatch::new("lines.ball1", "Red ball", 0xe8323c),
    Swatch::new("lines.ball2", "Blue ball", 0x3571f2),
    Swatch::new("lines.ball3", "Yellow ball", 0xffd02e),
    Swatch::new("lines.ball4", "Green ball", 0x62d13b),
    Swatch::new("lines.ball5", "Purple ball", 0xb04fe6),
    Swatch::new("lines.ball6", "White ball", 0xf2efe6),
    Swatch::new("lines.ball7", "Orange ball", 0xff8420),
    Swatch::new("lines.ball8", "Turquoise ball", 0x2fd6e0),
    Swatch::new("lines.ball9", "Pink ball", 0xff8fc4),
    Swatch::new("lines.ball10", "Black ball", 0x45424d),
];
const SYMBOL_IMAGES: [&str; BALL_SWATCHES.len()] = [
    "lines/heart",
    "lines/diamond",
    "lines/star",
    "lines/triangle",
    "lines/moon",
    "lines/ring",
    "lines/square",
    "lines/cross",
    "lines/bars",
    "lines/bolt",
];

const BALL_RADIUS: f32 = 0.39;
const MAX_TILE_LUMINANCE: f32 = 0.028;
const TILE_CORNER_RADIUS: f32 = 0.14;
pub const TRAY_COLUMN_COUNT: usize = 5;

/// The size and deformation of a ball in one frame.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct BallPose {
    scale: f32,
    /// The height above the board.
    lift: f32,
    /// The fraction by which the ball is wider and lower than a sphere.
    squash: f32,
}

impl BallPose {
    pub fn from_scale(scale: f32) -> Self {
        Self { scale, ..default() }
    }

    /// `phase` runs from 0 to 1, and the ball is at rest at both ends.
    pub fn with_bounce(self, phase: f32) -> Self {
        const AIRBORNE_FRACTION: f32 = 0.78;
        let flight = phase / AIRBORNE_FRACTION;
        if flight < 1.0 {
            return Self { lift: 0.6 * flight * (1.0 - flight), ..self };
        }
        let contact = (phase - AIRBORNE_FRACTION) / (1.0 - AIRBORNE_FRACTION);
        Self { squash: 0.1 * (PI * contact).sin(), ..self }
    }
}

#[derive(Component, Clone, Copy, PartialEq)]
pub enum BallPart {
    Shadow,
    /// Transparent unless the ball's color lacks contrast with the tiles.
    Rim,
    Body,
    Symbol,
}

impl BallPart {
    /// Back to front.
    pub const ALL: [Self; 4] = [Self::Shadow, Self::Rim, Self::Body, Self::Symbol];

    pub fn is_visible(self, pose: &BallPose, has_symbols: bool) -> bool {
        pose.scale > 0.01 && (has_symbols || self != Self::Symbol)
    }

    /// Creates this part of a ball whose cell's center is the origin.
    pub fn create_mesh(self, pose: &BallPose, colour: Colour, theme: &Theme) -> ShapeMesh {
        let (radius, color) = (BALL_RADIUS * pose.scale, get_ball_color(theme, colour));
        let center = Vec2::Y * (radius * pose.squash - pose.lift);
        let half_size = radius * vec2(1.0 + pose.squash, 1.0 - pose.squash);
        let (mut mesh, center) = match self {
            Self::Shadow => {
                let (blur, color) = (0.3 * radius + pose.lift, Color::BLACK.with_alpha(0.75));
                (
                    ShapeMesh::from_blurred_circle(0.92 * radius, blur, color),
                    vec2(0.14, 0.24) * radius,
                )
            }
            Self::Rim => {
                let rim_color = find_rim_color(color, get_tile_color(theme));
                let mut mesh =
                    ShapeMesh::from_circle(1.07 * radius, rim_color.unwrap_or(Color::NONE));
                (mesh.shape.half_size, mesh.opacity) =
                    (1.07 * half_size, rim_color.is_some().into());
                (mesh, center)
            }
            Self::Body => {
                let mut mesh = ShapeMesh::from_ball(radius, color);
                mesh.shape.half_size = half_size;
                (mesh, center)
            }
            Self::Symbol => {
                let tint = match color.luminance() > 0.3 {
                    true => mix_colors(color, Color::BLACK, 0.66),
                    false => mix_colors(color, Color::WHITE, 0.85),
                };
                let image = SYMBOL_IMAGES[colour.index()];
                let mesh = ShapeMesh::from_image(image, 0.8 * half_size, tint.with_alpha(0.9));
                (mesh, center + vec2(0.02, 0.1) * half_size)
            }
        };
        mesh.shape.center = center;
        mesh
    }
}

fn get_ball_color(theme: &Theme, colour: Colour) -> Color {
    theme[BALL_SWATCHES[colour.index()]]
}

/// Returns the felt's color, darkened until red and blue balls have enough contrast with it.
pub fn get_tile_color(theme: &Theme) -> Color {
    let felt = theme[theme::FELT].to_linear();
    (felt * (MAX_TILE_LUMINANCE / felt.luminance()).min(0.67)).with_alpha(1.0).into()
}

fn get_tile_rect(cell: Cell) -> Rect {
    Rect::from_center_size(get_cell_center(cell), Vec2::splat(0.93))
}

pub fn draw_board(painter: &mut Painter, board: &Board) {
    let felt = Rect::from_corners(Vec2::ZERO, get_grid_size(board)).inflate(FELT_MARGIN);
    painter.draw_felt(felt, 0.0, painter.theme[theme::FELT]);
    let bottom = get_tile_color(painter.theme).with_alpha(0.97);
    let top = mix_colors(bottom, Color::BLACK, 0.2);
    for cell in board.cells() {
        painter.fill_gradient(get_tile_rect(cell), TILE_CORNER_RADIUS, top, bottom);
    }
    painter.draw_wood_frame(felt, get_frame_width(get_grid_size(board)));
}

/// Paints balls of one `scale` at the given positions, for pictures that have no entities.
pub fn draw_balls(painter: &mut Painter, balls: &[(Vec2, Colour)], scale: f32, has_symbols: bool) {
    let pose = BallPose::from_scale(scale);
    for part in BallPart::ALL.into_iter().filter(|part| part.is_visible(&pose, has_symbols)) {
        for &(position, colour) in balls {
            let ShapeMesh { brush, mut shape, image, .. } =
                part.create_mesh(&pose, colour, painter.theme);
            shape.center += position;
            let rect = Rect::from_center_half_size(shape.center, shape.half_size);
            match image {
                Some(image) => painter.draw_tinted_image(&image, rect, shape.color),
                None => painter.draw_shape(brush, shape),
            }
        }
    }
}

pub fn draw_unreachable(painter: &mut Painter, cell: Cell) {
    let (center, color) = (get_cell_center(cell), painter.theme[theme::TEXT].with_alpha(0.16));
    painter.fill_rect(get_tile_rect(cell), TILE_CORNER_RADIUS, Color::BLACK.with_alpha(0.6));
    for offset in [vec2(0.08, 0.08), vec2(0.08, -0.08)] {
        painter.draw_line(center - offset, center + offset, 0.035, color);
    }
}

pub fn draw_hover(painter: &mut Painter, cell: Cell) {
    let color = painter.theme[theme::HIGHLIGHT].with_alpha(0.05);
    painter.fill_rect(get_tile_rect(cell), TILE_CORNER_RADIUS, color);
}

pub fn draw_selection(painter: &mut Painter, cell: Cell) {
    let color = painter.theme[theme::HIGHLIGHT];
    painter.fill_rect(get_tile_rect(cell), TILE_CORNER_RADIUS, color.with_alpha(0.18));
    painter.stroke_rect(get_tile_rect(cell), TILE_CORNER_RADIUS, 0.03, color);
}

pub fn draw_cursor(painter: &mut Painter, cell: Cell) {
    let color = painter.theme[theme::TEXT];
    painter.stroke_rect(get_tile_rect(cell).inflate(0.05), TILE_CORNER_RADIUS + 0.05, 0.06, color);
}

/// Draws the path of a legal move, and a translucent ball at its end.
pub fn draw_path_preview(painter: &mut Painter, board: &Board, Move { from, to }: Move) {
    let Some((path, colour)) = board.path(from, to).zip(board.get(from)) else { return };
    let (center, color) = (get_cell_center(to), get_ball_color(painter.theme, colour));
    draw_dotted_path(painter, &path, painter.theme[theme::HIGHLIGHT].with_alpha(0.8));
    painter.fill_circle(center, 0.8 * BALL_RADIUS, color.with_alpha(0.3));
    painter.stroke_circle(center, 0.8 * BALL_RADIUS, 0.035, color);
}

pub fn draw_hint(painter: &mut Painter, board: &Board, Move { from, to }: Move) {
    let Some(path) = board.path(from, to) else { return };
    let color = painter.theme[theme::HINT];
    draw_dotted_path(painter, &path, color);
    painter.stroke_rect(get_tile_rect(from), TILE_CORNER_RADIUS, 0.05, color);
    painter.stroke_circle(get_cell_center(to), BALL_RADIUS, 0.06, color);
}

fn draw_dotted_path(painter: &mut Painter, path: &[Cell], color: Color) {
    let positions = path.windows(2).flat_map(|step| {
        let [start, end] = [step[0], step[1]].map(get_cell_center);
        [start, start.midpoint(end)]
    });
    positions.skip(1).for_each(|position| painter.fill_circle(position, 0.055, color));
}

/// Draws the points for removed `balls` and, if `is_animated`, sparks. `progress` is from 0 to 1.
pub fn draw_burst(
    painter: &mut Painter,
    balls: &[Ball],
    points: u32,
    progress: f32,
    is_animated: bool,
) {
    if is_animated && progress < 0.5 {
        balls.iter().for_each(|ball| draw_sparks(painter, *ball, 2.0 * progress));
    }
    let center =
        balls.iter().map(|ball| get_cell_center(ball.cell)).sum::<Vec2>() / balls.len() as f32;
    let rise =
        if is_animated { 0.3 * EaseFunction::CubicOut.sample_clamped(progress) } else { 0.0 };
    let (text, position) = (format!("+{points}"), center - Vec2::Y * rise);
    painter.with_opacity(4.0 * (1.0 - progress), |painter| {
        painter.draw_text(&text, position + 0.03, 0.62, Color::BLACK.with_alpha(0.8));
        painter.draw_text(&text, position, 0.62, painter.theme[theme::HIGHLIGHT]);
    });
}

/// `progress` is from 0 to 1.
pub fn draw_sparks(painter: &mut Painter, ball: Ball, progress: f32) {
    const SPARK_COUNT: u8 = 8;
    let center = get_cell_center(ball.cell);
    let color = mix_colors(get_ball_color(painter.theme, ball.colour), Color::WHITE, 0.35);
    let radius = 0.2 + 0.5 * EaseFunction::CubicOut.sample_clamped(progress);
    painter.stroke_circle(center, 0.8 * radius, 0.03, color.with_alpha((1.0 - progress).powi(2)));
    let first_angle = f32::from(ball.cell.x + 2 * ball.cell.y);
    for index in 0..SPARK_COUNT {
        let direction =
            Vec2::from_angle(first_angle + TAU * f32::from(index) / f32::from(SPARK_COUNT));
        let distance = if index % 2 == 0 { radius } else { 0.75 * radius };
        painter.fill_circle(center + direction * distance, 0.06 * (1.0 - progress), color);
    }
}

/// Draws the `next` balls in a felt tray that fills the painter's bounds.
pub fn draw_tray(painter: &mut Painter, next: &[NextBall], scale: f32, has_symbols: bool) {
    let bounds = painter.bounds();
    painter.draw_felt(bounds.inflate(-1.0), 12.0, get_tile_color(painter.theme));
    let row_count = next.len().div_ceil(TRAY_COLUMN_COUNT);
    let mut balls = Vec::new();
    for (y, row) in next.chunks(TRAY_COLUMN_COUNT).enumerate() {
        let center = (vec2(row.len() as f32, row_count as f32) - 1.0) / 2.0;
        let positions = (0..row.len()).map(|x| vec2(x as f32, y as f32) - center);
        balls.extend(positions.zip(row.iter().map(|ball| ball.colour)));
    }
    let cell_size = (bounds.width() / (next.len().min(TRAY_COLUMN_COUNT) as f32 + 0.3)).min(52.0);
    let transform =
        Affine2::from_scale_angle_translation(Vec2::splat(cell_size), 0.0, bounds.center());
    painter.with_transform(transform, |painter| draw_balls(painter, &balls, scale, has_symbols));
}
