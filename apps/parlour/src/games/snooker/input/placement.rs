//! Moving balls by hand: a white that is in hand, and any ball on the practice table.

use bevy::prelude::*;
use parlour_ui::KeyPress;
use snooker_core::{Action, Ball, Illegal, View};

use super::{Controls, keyboard::KeyAction};
use crate::games::snooker::{
    art::{Point, to_scene_position, to_table_position},
    ball_return,
    cue::get_white_position,
    sounds,
};

/// The minimum distance in UI units within which a press picks up a ball.
const MIN_PICK_RADIUS: f32 = 13.0;
/// A ball that is carried this many metres past the cushions is removed from the table.
const REMOVAL_DISTANCE: f64 = 0.12;
const ARRANGING_HELP: &str =
    "arrow keys move the ball, N takes the next, Delete removes it, Enter puts it down";

#[derive(Clone, Copy)]
pub struct HeldBall {
    pub ball: Ball,
    pub position: Point,
    is_off_table: bool,
}

impl HeldBall {
    fn get_placement(self) -> Option<Point> {
        Some(self.position).filter(|_| !self.is_off_table)
    }

    pub fn validate(self, view: &View) -> Result<(), Illegal> {
        if view.options.practice {
            view.validate_placement(self.ball, self.get_placement())
        } else {
            view.frame.validate_white_position(&view.table, self.position)
        }
    }
}

impl Controls<'_, '_> {
    /// Finds the ball that a press at the surface position `position` picks up.
    pub(super) fn find_movable_ball(&self, position: Vec2) -> Option<Ball> {
        let view = self.context.view();
        if !self.layout.table.contains(position) {
            return ball_return::find_ball_at(
                &self.returned_balls,
                self.layout.ball_return,
                position,
            )
            .filter(|_| view.options.practice);
        }
        let (to_surface, layout) = (self.viewport.to_affine(), self.cue.get_layout(view));
        let radius =
            MIN_PICK_RADIUS.max(1.3 * view.table.ball_radius() as f32 * self.viewport.get_scale());
        let is_white_movable = view.frame.in_hand || view.options.practice;
        let movable = layout.iter().filter(|(ball, _)| {
            self.state.is_arranging || is_white_movable && *ball == Ball::WHITE
        });
        let distances = movable.map(|(ball, center)| {
            (ball, to_surface.transform_point2(to_scene_position(center)).distance(position))
        });
        distances
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .filter(|(_, distance)| *distance < radius)
            .map(|(ball, _)| ball)
    }

    pub(super) fn pick_up_ball(&mut self, ball: Ball) {
        let view = self.context.view();
        let position = match ball {
            Ball::WHITE => get_white_position(view, &self.cue.stroke),
            _ => view
                .frame
                .layout
                .get(ball)
                .unwrap_or(view.table.size() * 0.5 + Point::new(0.15, 0.0)),
        };
        self.state.held_ball = Some(HeldBall { ball, position, is_off_table: false });
    }

    pub(super) fn move_held_ball(&mut self, target: Point) {
        let (view, Some(held)) = (self.context.view(), &mut self.state.held_ball) else { return };
        let nearest = if view.options.practice || view.frame.in_hand_anywhere {
            view.table.clamp_to_cushions(target)
        } else {
            view.table.clamp_to_d(target)
        };
        held.is_off_table = held.ball != Ball::WHITE && nearest.distance(target) > REMOVAL_DISTANCE;
        held.position = if held.is_off_table { target } else { nearest };
    }

    /// Places the held ball. If its position is invalid, it shows the error and stays held.
    pub(super) fn put_down_ball(&mut self) {
        let Some(held) = self.state.held_ball else { return };
        if let Err(error) = held.validate(self.context.view()) {
            return self.context.show_error(error);
        }
        self.state.held_ball = None;
        self.context.clear_status_message();
        self.context.sounds.play(&sounds::PLACE);
        if !self.context.view().options.practice {
            self.cue.stroke.white = Some(held.position);
        } else if held.get_placement() != self.context.view().frame.layout.get(held.ball) {
            self.context.request_action(Action::Place(held.ball, held.get_placement()));
        }
    }

    pub(super) fn start_keyboard_placement(&mut self) {
        let help = match self.context.view() {
            view if view.options.practice => ARRANGING_HELP,
            view if view.frame.in_hand => "move the white with the arrow keys, then press Enter",
            _ => return self.context.show_error(Illegal::NotInHand),
        };
        self.pick_up_ball(Ball::WHITE);
        self.context.show_status_message(help);
    }

    pub(super) fn handle_placement_key(&mut self, action: KeyAction, press: &KeyPress) {
        use KeyAction::*;
        let is_practice = self.context.view().options.practice;
        match (self.state.held_ball, action) {
            (None, MoveWhite) => self.state.is_arranging = false,
            (None, Step(_) | Confirm | NextBall) => self.start_keyboard_placement(),
            (Some(held), Step(step)) => {
                let distance = match (press.shift, press.control) {
                    (true, _) => 0.002,
                    (false, true) => 0.1,
                    (false, false) => 0.02,
                };
                self.move_held_ball(held.position + to_table_position(step.as_vec2() * distance));
            }
            (Some(_), Confirm | MoveWhite) => self.put_down_ball(),
            (Some(held), Cancel) if is_practice && held.ball != Ball::WHITE => {
                self.state.held_ball = Some(HeldBall { is_off_table: true, ..held });
                self.put_down_ball();
            }
            (Some(_), Cancel) => self.state.held_ball = None,
            (Some(held), NextBall) if is_practice => {
                // A ball from the ball return that is only passed over stays off the table.
                if self.context.view().frame.layout.get(held.ball).is_some() {
                    self.put_down_ball();
                }
                let balls: Vec<_> = self.context.view().options.balls().iter().collect();
                let index = balls.iter().position(|ball| *ball == held.ball).unwrap_or(0);
                self.pick_up_ball(
                    balls[(index + if press.shift { balls.len() - 1 } else { 1 }) % balls.len()],
                );
                self.context.show_status_message(ARRANGING_HELP);
            }
            _ => {}
        }
    }
}
