//! Aiming guides.

use bevy::{math::Affine2, prelude::*};
use parlour_ui::{
    paint::Painter,
    theme::{self, mix_colors},
};
use snooker_core::Ball;

use super::{
    CLOTH, Point, TableGeometry, create_display_ball, draw_mesh, get_swatch, to_scene_position,
};
use crate::games::snooker::{
    forms::GuideLevel,
    guides::{Contact, StrokePrediction},
};

/// The lengths in metres of the direction lines after the contact.
pub const OBJECT_GUIDE_LENGTH: f32 = 0.42;
const WHITE_GUIDE_LENGTH: f32 = 0.22;

pub fn draw_prediction(
    painter: &mut Painter,
    geometry: &TableGeometry,
    prediction: &StrokePrediction,
    level: GuideLevel,
    color: Color,
) {
    let Some(ghost) = prediction.get_ghost_position().filter(|_| level != GuideLevel::Off) else {
        return;
    };
    let (ghost, radius, width) =
        (to_scene_position(ghost), geometry.ball_radius() as f32, get_line_width(painter));
    if level == GuideLevel::FullPaths {
        draw_full_paths(painter, geometry, prediction, color);
    } else {
        draw_path(painter, &prediction.approach_path, f32::INFINITY, color.with_alpha(0.42));
    }
    if level == GuideLevel::Directions && !prediction.is_wrong_ball {
        draw_path(painter, &prediction.rebound_path, WHITE_GUIDE_LENGTH, color.with_alpha(0.42));
        draw_path(painter, &prediction.object_path, OBJECT_GUIDE_LENGTH, color);
    }
    let color = if prediction.is_wrong_ball { painter.theme[theme::WARNING] } else { color };
    painter.fill_circle(ghost, radius, color.with_alpha(0.06));
    painter.stroke_circle(ghost, radius, width, color);
    for arm in [vec2(0.4, 0.4), vec2(0.4, -0.4)].into_iter().filter(|_| prediction.is_wrong_ball) {
        painter.draw_line(ghost - arm * radius, ghost + arm * radius, width, color);
    }
}

fn draw_full_paths(
    painter: &mut Painter,
    geometry: &TableGeometry,
    prediction: &StrokePrediction,
    white_color: Color,
) {
    let (radius, width) = (geometry.ball_radius() as f32, get_line_width(painter));
    for path in &prediction.guide.paths {
        let [start, end] =
            [0, path.points.len() - 1].map(|index| to_scene_position(path.points[index]));
        let ball_color =
            mix_colors(painter.theme[get_swatch(path.ball.colour())], Color::WHITE, 0.62);
        let color = match path.ball {
            Ball::WHITE => white_color.with_alpha(0.7),
            _ if prediction.object_ball == Some(path.ball) || path.pocket.is_some() => ball_color,
            // Paths shorter than a ball would clutter the pack.
            _ if start.distance(end) < 2.0 * radius => continue,
            _ => ball_color.with_alpha(0.35),
        };
        draw_path(painter, &path.points, f32::INFINITY, color);
        // An advised white may start elsewhere in the D.
        painter.stroke_circle(start, radius - width / 2.0, width, color);
        match path.pocket.map(|index| geometry.pockets()[index]) {
            Some(pocket) => {
                let color =
                    if path.ball == Ball::WHITE { painter.theme[theme::WARNING] } else { color };
                painter.stroke_circle(
                    to_scene_position(pocket.centre),
                    0.7 * pocket.radius as f32,
                    2.0 * width,
                    color,
                );
            }
            None => painter.stroke_circle(end, radius, width, color),
        }
    }
}

fn get_line_width(painter: &Painter) -> f32 {
    0.0026f32.clamp(1.25 * painter.pixel_size(), 2.4 * painter.pixel_size())
}

/// Draws the first `max_length` metres of a path, fading out towards that length.
fn draw_path(painter: &mut Painter, points: &[Point], max_length: f32, color: Color) {
    let (width, mut length) = (get_line_width(painter), 0.0);
    for segment in points.windows(2) {
        let (mut from, to) = (to_scene_position(segment[0]), to_scene_position(segment[1]));
        while from != to && length < max_length {
            let next = from.move_towards(to, (max_length / 12.0).min(10.0));
            let alpha = color.alpha() * (1.0 - (length / max_length).powi(3));
            // Round ends would overlap, and show as dots.
            let rect = Rect::new(0.0, -width / 2.0, from.distance(next), width / 2.0);
            painter.with_transform(
                Affine2::from_angle_translation((to - from).to_angle(), from),
                |painter| painter.fill_rect(rect, 0.0, color.with_alpha(alpha)),
            );
            (length, from) = (length + rect.width(), next);
        }
    }
}

/// Draws arrows round a white that is in hand, and highlights the D if it is confined to it.
pub fn draw_in_hand_marker(
    painter: &mut Painter,
    geometry: &TableGeometry,
    white: Vec2,
    is_confined: bool,
) {
    if is_confined {
        let (center, radius) =
            (to_scene_position(geometry.d_centre()), geometry.spec().d_radius as f32);
        let color = mix_colors(painter.theme[CLOTH], Color::WHITE, 0.5).with_alpha(0.1);
        painter.with_clip(Rect::new(0.0, 0.0, center.x, 2.0 * center.y), |painter| {
            painter.fill_circle(center, radius, color)
        });
    }
    let (distance, color) = (2.1 * geometry.ball_radius() as f32, painter.theme[theme::HIGHLIGHT]);
    for direction in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
        let (base, half_width) =
            (white + direction * 0.75 * distance, direction.perp() * 0.22 * distance);
        painter.fill_triangle(
            [base - half_width, base + half_width, white + direction * 1.05 * distance],
            color,
            color,
        );
    }
}

/// Fills the painter with the contact as the player sees it: the object ball, the white's outline
/// in front of it, and the point at which they touch. Without `prediction` it shows only the cloth.
pub fn draw_contact(painter: &mut Painter, prediction: Option<&StrokePrediction>) {
    let bounds = painter.bounds();
    let cloth = painter.theme[CLOTH];
    painter.fill_gradient(
        bounds,
        8.0,
        mix_colors(cloth, Color::BLACK, 0.55),
        mix_colors(cloth, Color::BLACK, 0.2),
    );
    let (caption_center, text_color) =
        (vec2(bounds.center().x, bounds.max.y - 10.0), painter.theme[theme::TEXT]);
    let Some(prediction) = prediction else { return };
    let Some(Contact { ball, offset }) = prediction.get_contact() else {
        return painter.draw_text("No contact", bounds.center(), 11.5, text_color.with_alpha(0.55));
    };
    let radius = (bounds.width() / 4.0 - 1.0).min(bounds.height() / 2.0 - 12.0);
    let center = bounds.center() - Vec2::Y * 8.0;
    let [object, white] = [-1.0, 1.0].map(|sign| center + Vec2::X * sign * offset * radius);
    draw_mesh(
        painter,
        Affine2::from_translation(object),
        create_display_ball(painter.theme, ball.colour(), radius, None),
    );
    painter.fill_circle(white, radius, Color::WHITE.with_alpha(0.2));
    painter.stroke_circle(white, radius, 1.5, Color::WHITE);
    painter.fill_circle(center, 3.0, Color::BLACK);
    painter.fill_circle(center, 2.0, Color::WHITE);
    let caption = format!(
        "{:.0}% · {:.0}° cut",
        100.0 * (1.0 - offset.abs()),
        offset.abs().min(1.0).asin().to_degrees()
    );
    painter.draw_text(&caption, caption_center, 11.5, text_color);
}
