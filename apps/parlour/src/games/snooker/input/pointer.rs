//! Aiming, striking and panning with the pointer.

use bevy::prelude::*;
use parlour_ui::{SurfaceEvent, SurfaceInput};

use super::Controls;
use crate::games::snooker::art::{Point, to_scene_position, to_table_position};

/// In UI units: the farthest that the pointer moves in a click, and the pull for full power.
const CLICK_TOLERANCE: f32 = 7.0;
const FULL_PULL_DISTANCE: f32 = 280.0;
/// The rotation of the aim for each UI unit that the pointer moves across it in fine aiming.
const FINE_DEGREES_PER_UNIT: f64 = 0.01;

/// What the held button does.
#[derive(Clone, Copy, Default)]
pub(super) enum DragState {
    #[default]
    None,
    Cue {
        start: Vec2,
        was_locked: bool,
        /// The power to restore if the drag ends without a stroke.
        initial_power: f64,
        is_pulled: bool,
        has_moved: bool,
    },
    Ball,
    /// The right or middle button pans a zoomed view, and otherwise aims finely.
    Secondary {
        start: Vec2,
        has_moved: bool,
    },
}

impl Controls<'_, '_> {
    pub(super) fn handle_pointer(&mut self, event: &SurfaceEvent) {
        match event.input {
            SurfaceInput::Moved(position) => self.move_pointer(position, event.modifiers.shift),
            SurfaceInput::Pressed(position, MouseButton::Left) => {
                self.press_primary(position, event.modifiers.shift)
            }
            SurfaceInput::Released(position, MouseButton::Left) => self.release_primary(position),
            SurfaceInput::Pressed(start, _) if !self.state.is_dragging() => {
                self.state.drag = DragState::Secondary { start, has_moved: false };
                self.state.pointer_position = Some(start);
            }
            SurfaceInput::Pressed(..) => self.cancel_drag(),
            SurfaceInput::PointerLeft => {
                self.cancel_drag();
                self.state.pointer_position = None;
            }
            SurfaceInput::Released(..) => {
                if let DragState::Secondary { has_moved, .. } = self.state.drag {
                    self.cue.is_locked &= has_moved;
                    self.state.drag = DragState::None;
                }
            }
            SurfaceInput::Scrolled(position, notches) if !self.state.is_dragging() => {
                self.viewport.zoom_at(1.2f32.powf(notches), position);
                self.state.viewport_follows_aim = false;
            }
            _ => {}
        }
    }

    /// Ends the drag, and undoes its effect.
    pub(super) fn cancel_drag(&mut self) {
        match std::mem::take(&mut self.state.drag) {
            DragState::Cue { initial_power, .. } => self.cue.stroke.strike.power = initial_power,
            DragState::Ball => self.state.held_ball = None,
            DragState::None | DragState::Secondary { .. } => {}
        }
    }

    fn get_table_position(&self, position: Vec2) -> Point {
        to_table_position(self.viewport.to_content_position(position))
    }

    /// Rotates the aim by the part of the pointer's movement `delta` that is across it.
    fn aim_finely(&mut self, delta: Vec2) {
        if self.can_aim() {
            let left = to_scene_position(Point::from_angle(self.cue.stroke.strike.aim).perp());
            self.cue.rotate_aim(f64::from(delta.dot(left)) * FINE_DEGREES_PER_UNIT);
        }
    }

    fn move_pointer(&mut self, position: Vec2, is_fine: bool) {
        let delta = position - self.state.pointer_position.replace(position).unwrap_or(position);
        let target = self.get_table_position(position);
        match &mut self.state.drag {
            // The stroke has been sent to a server.
            DragState::Cue { .. } if !self.context.can_act() => {}
            DragState::Cue { start, initial_power, is_pulled, has_moved, .. } => {
                let distance = (*start - position)
                    .dot(to_scene_position(Point::from_angle(self.cue.stroke.strike.aim)));
                *is_pulled = distance > CLICK_TOLERANCE;
                *has_moved |= start.distance(position) > CLICK_TOLERANCE;
                if *is_pulled {
                    self.cue.set_pull(((distance - CLICK_TOLERANCE) / FULL_PULL_DISTANCE).into());
                } else {
                    self.cue.stroke.strike.power = *initial_power;
                }
            }
            DragState::Secondary { start, has_moved } => {
                *has_moved |= *start != position;
                if self.viewport.is_zoomed() && !is_fine {
                    self.viewport.pan_by(delta);
                    self.state.viewport_follows_aim = false;
                } else {
                    self.aim_finely(delta);
                }
            }
            DragState::Ball => self.move_held_ball(target),
            DragState::None if is_fine => self.aim_finely(delta),
            DragState::None => {
                if !self.cue.is_locked && self.can_aim() && self.layout.table.contains(position) {
                    self.cue.aim_at(self.context.view(), target);
                }
            }
        }
    }

    fn press_primary(&mut self, position: Vec2, is_fine: bool) {
        self.cancel_drag();
        if self.animation.fast_forward()
            || !self.context.can_act()
            || !self.animation.is_awaiting_stroke(&self.context)
        {
            return;
        }
        self.state.held_ball = None;
        if let Some(ball) = self.find_movable_ball(position) {
            self.state.drag = DragState::Ball;
            self.pick_up_ball(ball);
            self.move_pointer(position, false);
        } else if self.can_aim() && self.layout.table.contains(position) {
            self.move_pointer(position, is_fine);
            let (was_locked, initial_power) = (self.cue.is_locked, self.cue.stroke.strike.power);
            self.state.drag = DragState::Cue {
                start: position,
                was_locked,
                initial_power,
                is_pulled: false,
                has_moved: false,
            };
            self.cue.is_locked = true;
        }
    }

    fn release_primary(&mut self, position: Vec2) {
        if self.state.is_dragging() {
            self.move_pointer(position, false);
        }
        match self.state.drag {
            // The drag lasts until the stroke is resolved, so that its playback omits the backswing.
            DragState::Cue { is_pulled: true, .. } => return self.request_stroke(),
            DragState::Cue { was_locked: true, has_moved: false, .. } => {
                self.cue.is_locked = false;
                let target = self.get_table_position(position);
                self.cue.aim_at(self.context.view(), target);
            }
            DragState::Ball => self.put_down_ball(),
            _ => {}
        }
        self.cancel_drag();
    }
}
