//! The key bindings, and what each does in each phase of a turn.

use bevy::prelude::*;
use parlour_ui::{
    KeyPress,
    key_bindings::{BindableKey, ControlGroup, KeyBinding, KeyBindings},
};
use snooker_core::{Action, Choice, Phase};

use super::{Controls, FINE_AIM_DEGREES, TIP_STEP, ZOOM_STEP};
use crate::games::snooker::{art::Point, cue::get_pull, guides::cycle_guide_level};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum KeyAction {
    /// Aims and sets the power, or moves the held ball. The y axis points down.
    Step(IVec2),
    Confirm,
    Cancel,
    /// The y axis points up.
    MoveTip(IVec2),
    Elevate(i8),
    NextBall,
    Nominate(u32),
    MoveWhite,
    Retake,
    Zoom(f32),
    ResetZoom,
    CycleGuides,
    CycleCueView,
    RepeatShot,
    OpenReport,
}

const fn bind_character(character: char, action: KeyAction) -> KeyBinding<KeyAction> {
    KeyBinding::from_character(character, action)
}

const fn define_group(
    description: &'static str,
    other_input: &'static str,
    bindings: &'static [KeyBinding<KeyAction>],
) -> ControlGroup<KeyAction> {
    ControlGroup { description, other_input, bindings }
}

pub const KEY_BINDINGS: KeyBindings<KeyAction> = {
    use KeyAction::*;
    KeyBindings(&[
        define_group(
            "Aim; power. Shift is fine, Ctrl coarse",
            "",
            &[
                KeyBinding::new(BindableKey::Left, Step(IVec2::NEG_X)).with_repeat(),
                KeyBinding::new(BindableKey::Right, Step(IVec2::X)).with_repeat(),
                KeyBinding::new(BindableKey::Up, Step(IVec2::NEG_Y)).with_repeat(),
                KeyBinding::new(BindableKey::Down, Step(IVec2::Y)).with_repeat(),
            ],
        ),
        define_group(
            "Strike, or speed the shot up",
            "",
            &[KeyBinding::new(BindableKey::Confirm, Confirm)],
        ),
        define_group(
            "Spin; no spin",
            "",
            &[
                bind_character('w', MoveTip(IVec2::Y)).with_repeat(),
                bind_character('a', MoveTip(IVec2::NEG_X)).with_repeat(),
                bind_character('s', MoveTip(IVec2::NEG_Y)).with_repeat(),
                bind_character('d', MoveTip(IVec2::X)).with_repeat(),
                KeyBinding::new(BindableKey::Cancel, Cancel),
            ],
        ),
        define_group(
            "Raise, lower the cue",
            "",
            &[
                bind_character('e', Elevate(1)).with_repeat(),
                bind_character('q', Elevate(-1)).with_repeat(),
            ],
        ),
        define_group(
            "Aim at the next ball on; nominate",
            "",
            &[
                bind_character('n', NextBall).with_repeat(),
                bind_character('1', Nominate(1)).without_help(),
                bind_character('2', Nominate(2)),
                bind_character('3', Nominate(3)),
                bind_character('4', Nominate(4)),
                bind_character('5', Nominate(5)),
                bind_character('6', Nominate(6)),
                bind_character('7', Nominate(7)),
            ],
        ),
        define_group(
            "Move a white that is in hand",
            "Drag",
            &[bind_character('m', MoveWhite), bind_character('t', Retake).without_help()],
        ),
        define_group(
            "Zoom",
            "Wheel",
            &[
                bind_character('+', Zoom(ZOOM_STEP)),
                bind_character('=', Zoom(ZOOM_STEP)).without_help(),
                bind_character('-', Zoom(1.0 / ZOOM_STEP)),
                KeyBinding::new(BindableKey::Home, ResetZoom).without_help(),
            ],
        ),
        define_group(
            "Cue view; guides; last shot; log",
            "",
            &[
                bind_character('v', CycleCueView),
                bind_character('g', CycleGuides),
                bind_character('r', RepeatShot),
                bind_character('l', OpenReport),
            ],
        ),
    ])
};

impl Controls<'_, '_> {
    pub fn handle_key(&mut self, press: &KeyPress) {
        use KeyAction::*;
        let Some(action) = KEY_BINDINGS.find_action(press) else { return };
        match action {
            Cancel if self.state.is_dragging() => self.cancel_drag(),
            _ if self.state.is_dragging() => {}
            Zoom(factor) => self.zoom_on_aim(factor),
            ResetZoom => self.viewport.reset_zoom(),
            CycleGuides => cycle_guide_level(&mut self.context),
            CycleCueView => self.cycle_cue_view(),
            RepeatShot => self.repeat_last_shot(),
            OpenReport => self.state.is_report_open = true,
            Confirm if self.animation.fast_forward() || self.animation.has_just_stopped() => {}
            _ if !self.context.can_act() || self.animation.is_rolling() => {}
            Confirm if matches!(self.context.view().phase, Phase::FrameOver(..)) => {
                self.context.request_action(Action::Rack)
            }
            _ if !self.animation.is_awaiting_stroke(&self.context) => {}
            Retake if self.context.view().options.practice => {
                self.context.request_action(Action::Retake)
            }
            _ if self.state.held_ball.is_some() || self.state.is_arranging => {
                self.handle_placement_key(action, press)
            }
            MoveWhite => self.start_keyboard_placement(),
            _ => self.handle_aiming_key(action, press),
        }
    }

    fn handle_aiming_key(&mut self, action: KeyAction, press: &KeyPress) {
        self.state.key_repeat_count =
            if press.repeat { self.state.key_repeat_count + 1 } else { 0 };
        let view = self.context.view();
        let (fitted, candidates) =
            (self.cue.get_fitted(view), view.frame.nominable_balls() | view.frame.balls_on());
        match action {
            KeyAction::Step(step) => {
                let acceleration = 1.0 + f64::from(self.state.key_repeat_count.min(30)) / 3.0;
                let (degrees, pull_step) = match (press.shift, press.control) {
                    (true, _) => (FINE_AIM_DEGREES, 0.005),
                    (false, true) => (5.0, 0.1),
                    (false, false) => (0.2 * acceleration, 0.02),
                };
                match step.x {
                    0 => self
                        .cue
                        .set_pull(get_pull(&fitted.stroke.strike) - f64::from(step.y) * pull_step),
                    _ => self.cue.rotate_aim(-f64::from(step.x) * degrees),
                }
            }
            KeyAction::MoveTip(step) => self.cue.set_tip(
                fitted.stroke.strike.tip + Point::new(step.x.into(), step.y.into()) * TIP_STEP,
            ),
            KeyAction::Elevate(sign) => {
                // Raising starts from a forced elevation, and lowering from the requested one.
                let elevation = if sign > 0 { fitted.elevation } else { self.cue.elevation };
                self.cue.set_elevation_degrees(
                    elevation.to_degrees() + f64::from(sign) * if press.shift { 1.0 } else { 5.0 },
                );
            }
            KeyAction::NextBall => self.cue.aim_at_next_ball(view, candidates, press.shift),
            KeyAction::Nominate(value) => {
                match candidates
                    .iter()
                    .map(|ball| ball.colour())
                    .find(|colour| colour.value() == value)
                {
                    Some(colour) if !view.frame.nominable_balls().is_empty() => {
                        self.toggle_nominee(colour)
                    }
                    _ => self.context.show_error("that ball cannot be nominated now"),
                }
            }
            KeyAction::Cancel => {
                self.cue.set_tip(Point::ZERO);
                self.cue.elevation = 0.0;
            }
            KeyAction::Confirm if !view.choices().is_empty() => {
                self.context.request_action(Action::Choose(Choice::Play))
            }
            KeyAction::Confirm => self.request_stroke(),
            _ => {}
        }
    }
}
