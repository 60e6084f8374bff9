//! The dice cup, while the pointer holds it.

use bevy::prelude::*;
use parlour_ui::paint::Painter;

use crate::games::backgammon::board::{
    art::{self, CUP_SIZE},
    layout::BoardLayout,
};

/// A slower release, in board units per second, is a click and not a flick.
const MIN_FLICK_SPEED: f32 = 4.0;
const VELOCITY_DECAY_RATE: f32 = 14.0;

pub struct Cup {
    position: Vec2,
    previous_position: Vec2,
    /// From the pointer to the cup's center.
    grab_offset: Vec2,
    velocity: Vec2,
    /// The velocity when the dice last hit the cup's side.
    rattle_velocity: Vec2,
}

/// The position and velocity with which the dice leave the cup.
#[derive(Clone, Copy)]
pub struct Flick {
    pub position: Vec2,
    pub velocity: Vec2,
}

impl Cup {
    /// Picks up the cup at `position`, if `pointer` is on it.
    pub fn from_press(position: Vec2, pointer: Vec2) -> Option<Self> {
        Rect::from_center_size(position, CUP_SIZE).inflate(0.15).contains(pointer).then_some(Self {
            position,
            previous_position: position,
            grab_offset: position - pointer,
            velocity: Vec2::ZERO,
            rattle_velocity: Vec2::ZERO,
        })
    }

    pub fn position(&self) -> Vec2 {
        self.position
    }

    pub fn follow_pointer(&mut self, layout: BoardLayout, pointer: Vec2) {
        let bounds = layout.get_inner_rect().inflate(-0.5);
        self.position = (pointer + self.grab_offset).clamp(bounds.min, bounds.max);
    }

    /// Updates the velocity. Returns the volume of a rattle if the cup has reversed its direction.
    pub fn advance(&mut self, seconds: f32) -> Option<f32> {
        let velocity = (self.position
            - std::mem::replace(&mut self.previous_position, self.position))
            / seconds;
        self.velocity.smooth_nudge(&velocity, VELOCITY_DECAY_RATE, seconds);
        let has_reversed = self.velocity.length() > MIN_FLICK_SPEED
            && self.velocity.dot(self.rattle_velocity) <= 0.0;
        has_reversed.then(|| {
            self.rattle_velocity = self.velocity;
            (velocity.length() / 25.0).clamp(0.4, 1.0)
        })
    }

    pub fn is_moving(&self) -> bool {
        self.velocity.length() > 0.05
    }

    /// A cup that is released at rest throws its dice towards the center of the board.
    pub fn into_flick(self) -> Flick {
        let velocity = self.velocity + 30.0 * (self.position - self.previous_position);
        let default_velocity = 22.0 * (-self.position).normalize_or(Vec2::X);
        Flick {
            position: self.position,
            velocity: if velocity.length() > MIN_FLICK_SPEED { velocity } else { default_velocity },
        }
    }

    pub fn draw(&self, painter: &mut Painter) {
        art::draw_cup(painter, self.position, (0.03 * self.velocity.x).clamp(-0.7, 0.7));
    }
}
