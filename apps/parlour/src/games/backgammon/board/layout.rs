//! The board's geometry. The unit is a point's width, and the origin is the center of the bar.

use backgammon_core::{BAR, Checkers, OFF};
use bevy::{math::Affine2, prelude::*};
use game_core::{BySeat, Seat};
use parlour_ui::paint::fit_rect;

use crate::games::backgammon::Preferences;

pub const CHECKER_RADIUS: f32 = 0.465;
pub const FRAME_WIDTH: f32 = 0.52;
/// The board grows taller, up to a limit, to fill a narrow window.
const HALF_HEIGHT_RANGE: (f32, f32) = (5.65, 6.9);
/// The frame and its shadow.
const MARGIN: f32 = 1.45 * FRAME_WIDTH;
const HALF_BAR: f32 = 0.53;
const FIELD_END: f32 = HALF_BAR + 6.0;
const TRAY_START: f32 = FIELD_END + 0.32;
const TRAY_END: f32 = TRAY_START + 1.04;

/// Half the height of the strip between the two rows of points, where the dice lie.
const HALF_LANE: f32 = 0.9;
/// The thickness of a checker that stands on its edge in a tray.
pub const SLAB_THICKNESS: f32 = 0.31;

/// The board's orientation and proportions. Points are in the numbering of the seat given with them.
#[derive(Clone, Copy, PartialEq)]
pub struct BoardLayout {
    /// -1 puts the trays on the left.
    mirror: f32,
    half_height: f32,
    pub near_seat: Seat,
    pub light_seat: Seat,
}

impl Default for BoardLayout {
    fn default() -> Self {
        Self::from_preferences(&default())
    }
}

/// Returns how many checkers are drawn on `point`. A taller stack shows its count.
pub fn get_max_visible_count(point: u8) -> u8 {
    match point {
        OFF => 15,
        BAR => 3,
        _ => 5,
    }
}

impl BoardLayout {
    pub fn from_preferences(preferences: &Preferences) -> Self {
        let mirror = if preferences.home_on_left { -1.0 } else { 1.0 };
        Self {
            mirror,
            half_height: HALF_HEIGHT_RANGE.0,
            near_seat: preferences.near_side,
            light_seat: preferences.light_side,
        }
    }

    /// Returns a copy with the proportions that best fill a surface of `size`.
    pub fn fitted_to(self, size: Vec2) -> Self {
        let height = (self.get_inner_rect().width() + 2.0 * MARGIN) * size.y / size.x.max(1.0);
        Self {
            half_height: (height / 2.0 - MARGIN).clamp(HALF_HEIGHT_RANGE.0, HALF_HEIGHT_RANGE.1),
            ..self
        }
    }

    /// Maps board units to a surface of `size`.
    pub fn to_surface(self, size: Vec2) -> Affine2 {
        let outer_rect = self.get_inner_rect().inflate(MARGIN);
        let scale = (fit_rect(outer_rect.size(), Rect::from_corners(Vec2::ZERO, size)).width()
            / outer_rect.width())
        .max(0.01);
        Affine2::from_scale_angle_translation(
            Vec2::splat(scale),
            0.0,
            size / 2.0 - outer_rect.center() * scale,
        )
    }

    /// The area inside the frame.
    pub fn get_inner_rect(self) -> Rect {
        self.create_strip(-FIELD_END, TRAY_END)
    }

    pub fn get_bar_rect(self) -> Rect {
        self.create_strip(-HALF_BAR, HALF_BAR)
    }

    /// The rail between the field and the trays.
    pub fn get_rail_rect(self) -> Rect {
        self.create_strip(FIELD_END, TRAY_START)
    }

    pub fn get_trays_rect(self) -> Rect {
        self.create_strip(TRAY_START, TRAY_END)
    }

    pub fn get_tray_rect(self, seat: Seat) -> Rect {
        let (trays, side) = (self.get_trays_rect(), self.get_side_sign(seat));
        Rect::new(trays.min.x, side * HALF_LANE, trays.max.x, side * self.half_height)
    }

    /// The half into which `seat` throws: the one at its right hand.
    pub fn get_half_rect(self, seat: Seat) -> Rect {
        let side = self.get_side_sign(seat);
        Rect::new(side * HALF_BAR, -self.half_height, side * FIELD_END, self.half_height)
    }

    /// 1 for the seat at the bottom, and -1 for the other.
    pub fn get_side_sign(self, seat: Seat) -> f32 {
        if seat == self.near_seat { 1.0 } else { -1.0 }
    }

    /// The center of a point's base.
    pub fn get_point_base(self, seat: Seat, point: u8) -> Vec2 {
        let (column, row) = if point <= 12 { (point, 1.0) } else { (BAR - point, -1.0) };
        let offset_x = 6.5 - f32::from(column);
        vec2(
            self.mirror * (offset_x + HALF_BAR.copysign(offset_x)),
            row * self.get_side_sign(seat) * self.half_height,
        )
    }

    pub fn get_point_corners(self, seat: Seat, point: u8) -> [Vec2; 3] {
        let base = self.get_point_base(seat, point);
        [
            base - Vec2::X * 0.49,
            base + Vec2::X * 0.49,
            base - Vec2::Y * (self.half_height - HALF_LANE).copysign(base.y),
        ]
    }

    /// The center of the checker that has `height` others under it.
    pub fn get_slot_center(self, seat: Seat, point: u8, height: u8) -> Vec2 {
        let height = f32::from(height.min(get_max_visible_count(point) - 1));
        let side = self.get_side_sign(seat);
        match point {
            OFF => vec2(
                self.get_trays_rect().center().x,
                side * (self.half_height - 0.04 - (height + 0.5) * SLAB_THICKNESS),
            ),
            // Beside the points on which it will enter.
            BAR => vec2(0.0, -side * (1.3 + height * 2.0 * CHECKER_RADIUS)),
            _ => {
                let base = self.get_point_base(seat, point);
                base - Vec2::Y * (0.02 + (2.0 * height + 1.0) * CHECKER_RADIUS).copysign(base.y)
            }
        }
    }

    pub fn get_cube_center(self, owner: Option<Seat>) -> Vec2 {
        Vec2::Y * owner.map_or(0.0, |seat| self.get_side_sign(seat) * (self.half_height - 0.6))
    }

    /// The position of the dice cup, and of the dice after a roll.
    pub fn get_cup_center(self, seat: Seat) -> Vec2 {
        self.get_half_rect(seat).center()
    }

    /// The centers of the checkers on the points.
    pub fn list_checker_centers(self, checkers: BySeat<Checkers>) -> Vec<Vec2> {
        let list_centers = |seat: Seat| {
            let stacks = checkers[seat].stacks().filter(|(point, _)| (1..BAR).contains(point));
            stacks.flat_map(move |(point, count)| {
                (0..count.min(get_max_visible_count(point)))
                    .map(move |height| self.get_slot_center(seat, point, height))
            })
        };
        Seat::BOTH.into_iter().flat_map(list_centers).collect()
    }

    pub fn is_in_dice_lane(position: Vec2) -> bool {
        position.y.abs() < HALF_LANE
    }

    /// Returns the point at `position`, including the frame beside it.
    pub fn find_point(self, seat: Seat, position: Vec2) -> Option<u8> {
        if !self.get_inner_rect().inflate(FRAME_WIDTH).contains(position) {
            return None;
        }
        let offset_x = position.x * self.mirror;
        let column =
            (7.0 - (offset_x - HALF_BAR.copysign(offset_x))).floor().clamp(1.0, 12.0) as u8;
        Some(match offset_x {
            _ if offset_x > self.get_rail_rect().center().x.abs() => OFF,
            _ if offset_x.abs() < HALF_BAR => BAR,
            _ if position.y * self.get_side_sign(seat) > 0.0 => column,
            _ => BAR - column,
        })
    }

    fn create_strip(self, from: f32, to: f32) -> Rect {
        Rect::new(self.mirror * from, -self.half_height, self.mirror * to, self.half_height)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_slot_maps_back_to_its_point_in_every_orientation() {
        for (home_on_left, near_side) in
            [false, true].into_iter().flat_map(|is_left| Seat::BOTH.map(|seat| (is_left, seat)))
        {
            let layout = BoardLayout::from_preferences(&Preferences {
                home_on_left,
                near_side,
                ..default()
            });
            for (seat, point) in (OFF..=BAR).flat_map(|point| Seat::BOTH.map(|seat| (seat, point)))
            {
                for height in [0, 14] {
                    assert_eq!(
                        layout.find_point(seat, layout.get_slot_center(seat, point, height)),
                        Some(point)
                    );
                }
            }
            assert_eq!(
                layout.get_point_base(Seat::First, 3),
                layout.get_point_base(Seat::Second, 22)
            );
        }
    }
}
