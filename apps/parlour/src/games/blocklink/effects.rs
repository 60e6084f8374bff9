//! Painted effects: link beams, block outlines and sparks.

use std::{f32::consts::TAU, ops::Range};

use bevy::{math::Affine2, prelude::*};
use blocklink_core::{Cell, Path};
use game_core::Seed;
use parlour_ui::{
    paint::{Brush, Painter, Shape},
    theme::{self, Swatch, mix_colors},
};
use rand::RngExt;

use super::{
    animation::{
        BURST_TIME, LINE_END_TIME, LinkEffect, REMOVAL_END_TIME, SPARKS_END_TIME, compute_progress,
    },
    block::{self, FACE_NORMALS},
    orbit::Projector,
    visibility::get_neighbor,
};

pub(super) const LINK: Swatch = Swatch::new("blocklink.link", "Link", 0xffb02e);

static BEAM: Brush = Brush { name: "blocklink-beam", wgsl: include_str!("beam.wgsl") };

const SHADOW_COLOR: Color = Color::srgba(0.05, 0.03, 0.02, 0.85);
const SPARK_COUNT: usize = 22;

#[derive(Clone, Copy, PartialEq)]
enum BeamPart {
    Halo,
    Core,
}

/// Draws `path` from one block's surface to the other's, which leaves their pictures uncovered.
pub(super) fn draw_path(painter: &mut Painter, projector: &Projector, path: &Path, color: Color) {
    draw_beam(painter, projector, path, |length| 0.5..length - 0.5, color);
}

/// Draws the part of `path` that `get_range` selects, in cells, given its length.
fn draw_beam(
    painter: &mut Painter,
    projector: &Projector,
    path: &Path,
    get_range: impl Fn(f32) -> Range<f32>,
    color: Color,
) {
    let points = projector.get_path_positions(path);
    let range = get_range(points.windows(2).map(|ends| ends[0].distance(ends[1])).sum());
    let (mut segments, mut start) = (Vec::new(), 0.0);
    for ends in points.windows(2) {
        let end = start + ends[0].distance(ends[1]);
        let get_point = |distance| ends[0].lerp(ends[1], compute_progress(distance, start, end));
        if range.end > start {
            segments.push([get_point(range.start), get_point(range.end)]);
        }
        start = end;
    }
    // All halos are drawn before all cores, which keeps the corners clean.
    for part in [BeamPart::Halo, BeamPart::Core] {
        for &[from, to] in &segments {
            let radius = (0.2 * projector.get_block_size(from.midpoint(to))).max(9.0);
            let ends = [from, to].map(|point| projector.project_point(point));
            draw_beam_segment(painter, ends, radius, color, part);
        }
    }
}

fn draw_beam_segment(
    painter: &mut Painter,
    [from, to]: [Vec2; 2],
    radius: f32,
    color: Color,
    part: BeamPart,
) {
    let shape = Shape {
        half_size: vec2(from.distance(to) / 2.0 + radius, radius),
        angle: (to - from).to_angle(),
        params_a: Vec4::X * f32::from(part == BeamPart::Core),
        ..Shape::from_circle(from.midpoint(to), 0.0, color)
    };
    painter.draw_shape(&BEAM, shape);
}

pub(super) fn draw_link_effect(
    painter: &mut Painter,
    projector: &Projector,
    effect: &LinkEffect,
    is_motion_reduced: bool,
) {
    let LinkEffect { path, kind, points, age } = *effect;
    let drawn_fraction =
        if is_motion_reduced { 1.0 } else { compute_progress(age, 0.0, LINE_END_TIME) };
    let opacity = 1.0 - compute_progress(age, REMOVAL_END_TIME, REMOVAL_END_TIME + 0.2);
    painter.with_opacity(opacity, |painter| {
        let color = painter.theme[LINK];
        draw_beam(painter, projector, &path, |length| 0.0..drawn_fraction * length, color);
    });
    if age < BURST_TIME {
        return;
    }
    let progress = compute_progress(age, BURST_TIME, SPARKS_END_TIME);
    let ends = path.ends().map(|cell| projector.get_position(cell));
    for (index, end) in (0..).zip(ends).filter(|_| !is_motion_reduced) {
        let (center, radius) = (projector.project_point(end), 1.5 * projector.get_block_size(end));
        let seed = Seed(path.length().into()).child(index);
        draw_sparks(painter, center, radius, progress, block::get_hue(kind), seed);
    }
    let font_size = (0.36 * projector.get_block_size(ends[1])).clamp(20.0, 34.0).round();
    let rise = if is_motion_reduced { 0.0 } else { 1.6 * font_size * progress.sqrt() };
    painter.with_opacity(3.0 * (1.0 - progress), |painter| {
        let text = format!("+{points}");
        let width = painter.measure_text_width(&text, font_size) + 0.8 * font_size;
        let size = vec2(width, 1.3 * font_size);
        let center = (projector.project_point(ends[1]) - Vec2::Y * rise)
            .min(painter.bounds().max - size / 2.0)
            .max(size / 2.0);
        painter.fill_rect(Rect::from_center_size(center, size), font_size, SHADOW_COLOR);
        painter.draw_text(&text, center, font_size, painter.theme[theme::HIGHLIGHT]);
    });
}

/// Draws particles that fly up to `radius` from `center` and fall, as `progress` runs from 0 to 1.
pub(super) fn draw_sparks(
    painter: &mut Painter,
    center: Vec2,
    radius: f32,
    progress: f32,
    color: Color,
    seed: Seed,
) {
    let (mut rng, expansion) = (seed.rng(), EaseFunction::QuarticOut.sample_clamped(progress));
    painter.stroke_circle(
        center,
        radius * (0.3 + 0.5 * expansion),
        0.05 * radius * (1.0 - expansion) + 0.5,
        Color::WHITE.with_alpha(0.7 * (1.0 - expansion)),
    );
    for _ in 0..SPARK_COUNT {
        let [angle, speed, size, whiteness] = rng.random::<[f32; 4]>();
        let offset = Vec2::from_angle(TAU * angle) * (0.15 + speed * expansion)
            + Vec2::Y * 0.6 * progress * progress;
        let half_size = radius * (0.025 + 0.045 * size) * (1.0 - progress * progress);
        let rotation = TAU * (angle + (size - 0.5) * expansion);
        let transform = Affine2::from_angle_translation(rotation, center + radius * offset);
        let rect = Rect::from_center_half_size(Vec2::ZERO, Vec2::splat(half_size));
        let color = mix_colors(color, Color::WHITE, whiteness * whiteness);
        painter
            .with_transform(transform, |painter| painter.fill_rect(rect, 0.35 * half_size, color));
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum OutlineStyle {
    Thin,
    /// Wide, with a halo.
    Glowing,
    /// The corners only.
    Brackets,
}

/// Returns the silhouette edges of the faces of `cell` that face the camera and are uncovered, or
/// of all that face it if none is. A corner is the signs of its offset from the block's center.
fn find_outline_edges(
    cell: Cell,
    to_eye: Vec3,
    is_opaque: impl Fn(Cell) -> bool,
) -> Vec<[IVec3; 2]> {
    let mut normals: Vec<_> =
        FACE_NORMALS.into_iter().filter(|normal| to_eye.dot(normal.as_vec3()) > 0.5).collect();
    let is_uncovered = |normal: &IVec3| !is_opaque(get_neighbor(cell, *normal));
    if normals.iter().any(is_uncovered) {
        normals.retain(is_uncovered);
    }
    let mut edges: Vec<[IVec3; 2]> = Vec::new();
    for normal in normals {
        let (u, v) = (normal.yzx().abs(), normal.zxy().abs());
        let corners = [normal + u + v, normal + u - v, normal - u - v, normal - u + v];
        for index in 0..4 {
            let (from, to) = (corners[index], corners[(index + 1) % 4]);
            // An edge that two faces share is not part of the outline.
            match edges.iter().position(|edge| edge.contains(&from) && edge.contains(&to)) {
                Some(shared_index) => _ = edges.swap_remove(shared_index),
                None => edges.push([from, to]),
            }
        }
    }
    edges
}

/// Outlines the block in `cell`. `is_opaque` tells which neighbors cover its faces.
pub(super) fn draw_outline(
    painter: &mut Painter,
    projector: &Projector,
    cell: Cell,
    is_opaque: impl Fn(Cell) -> bool,
    color: Color,
    style: OutlineStyle,
) {
    let is_opaque = |other: Cell| is_opaque(other) && projector.are_layers_joined(other.y, cell.y);
    let center = projector.get_position(cell);
    let width_factor = if style == OutlineStyle::Thin { 0.6 } else { 1.0 };
    let width = (0.05 * projector.get_block_size(center)).clamp(3.5, 6.0) * width_factor;
    let (half_size, edge_fraction) =
        if style == OutlineStyle::Brackets { (0.53, 0.27) } else { (0.49, 0.5) };
    let edges: Vec<[Vec2; 2]> = find_outline_edges(cell, projector.get_eye() - center, is_opaque)
        .iter()
        .map(|edge| {
            edge.map(|corner| projector.project_point(center + half_size * corner.as_vec3()))
        })
        .collect();
    let stroke_edges = |painter: &mut Painter, width: f32, color: Color| {
        for &[from, to] in &edges {
            painter.draw_line(from, from.lerp(to, edge_fraction), width, color);
            painter.draw_line(to, to.lerp(from, edge_fraction), width, color);
        }
    };
    if style == OutlineStyle::Glowing {
        for &edge in &edges {
            draw_beam_segment(painter, edge, 2.4 * width, color, BeamPart::Halo);
        }
        stroke_edges(painter, 0.7 * width, mix_colors(color, Color::WHITE, 0.85));
    } else {
        stroke_edges(painter, width + 3.0, SHADOW_COLOR);
        stroke_edges(painter, width, color);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outline_is_a_hexagon_or_the_square_of_the_one_uncovered_face() {
        let (cell, to_eye) = (Cell::new(1, 1, 1), Vec3::splat(10.0));
        assert_eq!(find_outline_edges(cell, to_eye, |_| false).len(), 6);
        assert_eq!(find_outline_edges(cell, to_eye, |_| true).len(), 6);
        let edges = find_outline_edges(cell, to_eye, |neighbor| neighbor.z == 1);
        assert!(edges.len() == 4 && edges.as_flattened().iter().all(|corner| corner.z == 1));
    }
}
