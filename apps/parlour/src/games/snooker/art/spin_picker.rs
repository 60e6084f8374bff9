//! The large white on which the player chooses where the tip lands.

use bevy::prelude::*;
use parlour_ui::{
    paint::Painter,
    theme::{self, color_from_hex},
};
use snooker_core::{Colour, Strike};

use super::{Point, draw_display_ball};

pub const SPIN_PICKER_SIZE: f32 = 72.0;
/// UI units per ball radius of tip offset. The tip's range, which is half the ball, is magnified.
const TIP_SCALE: f32 = 0.37 * SPIN_PICKER_SIZE / Strike::MAX_TIP as f32;
/// A coordinate within this many UI units of the center snaps to it.
const SNAP_DISTANCE: f32 = 3.0;

/// Returns the tip for the pointer at `position` in the picker.
pub fn get_picked_tip(position: Vec2) -> Point {
    let offset = position - SPIN_PICKER_SIZE / 2.0;
    let tip = Vec2::select(offset.abs().cmplt(Vec2::splat(SNAP_DISTANCE)), Vec2::ZERO, offset)
        / TIP_SCALE;
    Point::new(tip.x.into(), (-tip.y).into())
}

/// Below `lowest_tip`, in ball radii, the white is shaded as out of the cue's reach.
pub fn draw_spin_picker(
    painter: &mut Painter,
    tip: Point,
    advised_tip: Option<Point>,
    lowest_tip: Option<f64>,
) {
    let (center, radius) = (Vec2::splat(SPIN_PICKER_SIZE / 2.0), SPIN_PICKER_SIZE / 2.0 - 2.5);
    let to_position = |tip: Point| center + vec2(tip.x as f32, -tip.y as f32) * TIP_SCALE;
    let (max_offset, line_color) =
        (Strike::MAX_TIP as f32 * TIP_SCALE, Color::BLACK.with_alpha(0.3));
    draw_display_ball(painter, Colour::White, center, radius);
    painter.stroke_circle(center, max_offset, 1.0, line_color);
    for axis in [Vec2::X, Vec2::Y] {
        painter.draw_line(center - axis * max_offset, center + axis * max_offset, 1.0, line_color);
    }
    if let Some(lowest) = lowest_tip.filter(|lowest| *lowest > 1e-6 - Strike::MAX_TIP) {
        let area = Rect::new(
            0.0,
            to_position(Point::new(0.0, lowest)).y,
            SPIN_PICKER_SIZE,
            SPIN_PICKER_SIZE,
        );
        painter.with_clip(area, |painter| {
            painter.fill_circle(center, radius, Color::BLACK.with_alpha(0.7))
        });
    }
    if let Some(advised) = advised_tip {
        painter.stroke_circle(to_position(advised), 9.5, 4.5, Color::BLACK.with_alpha(0.8));
        painter.stroke_circle(to_position(advised), 8.5, 2.5, painter.theme[theme::HINT]);
    }
    painter.fill_circle(to_position(tip), 6.2, color_from_hex(0x14335c));
    painter.fill_circle(to_position(tip), 5.0, color_from_hex(0x3f8be0));
}
