//! The key bindings.

use bevy::prelude::*;
use parlour_ui::key_bindings::{BindableKey, ControlGroup, KeyBinding, KeyBindings};

#[derive(Clone, Copy)]
pub(super) enum KeyAction {
    Choose,
    Deselect,
    /// In screen directions: x is right, y down and z inward.
    MoveCursor(IVec3),
    /// Yaw to the right and pitch upwards.
    Rotate(Vec2),
    ResetView,
    Zoom(f32),
    ToggleSpread,
}

pub(super) const KEY_BINDINGS: KeyBindings<KeyAction> = {
    use BindableKey::*;
    use KeyAction::*;
    const fn bind_repeating(key: BindableKey, action: KeyAction) -> KeyBinding<KeyAction> {
        KeyBinding::new(key, action).with_repeat()
    }
    KeyBindings(&[
        ControlGroup {
            description: "Choose a block",
            other_input: "Click",
            bindings: &[
                KeyBinding::new(Confirm, Choose),
                KeyBinding::new(BindableKey::Cancel, Deselect).without_help(),
            ],
        },
        ControlGroup {
            description: "Turn the blocks (R resets)",
            other_input: "Drag",
            bindings: &[
                bind_repeating(Character('w'), Rotate(Vec2::Y)),
                bind_repeating(Character('a'), Rotate(Vec2::NEG_X)),
                bind_repeating(Character('s'), Rotate(Vec2::NEG_Y)),
                bind_repeating(Character('d'), Rotate(Vec2::X)),
                bind_repeating(Up, Rotate(Vec2::Y)).with_shift().without_help(),
                bind_repeating(Left, Rotate(Vec2::NEG_X)).with_shift().without_help(),
                bind_repeating(Down, Rotate(Vec2::NEG_Y)).with_shift().without_help(),
                bind_repeating(Right, Rotate(Vec2::X)).with_shift().without_help(),
                KeyBinding::from_character('r', ResetView).without_help(),
            ],
        },
        ControlGroup {
            description: "Move the cursor across, in, out",
            other_input: "",
            bindings: &[
                bind_repeating(Left, MoveCursor(IVec3::NEG_X)),
                bind_repeating(Right, MoveCursor(IVec3::X)),
                bind_repeating(Up, MoveCursor(IVec3::NEG_Y)),
                bind_repeating(Down, MoveCursor(IVec3::Y)),
                bind_repeating(Character('e'), MoveCursor(IVec3::Z)),
                bind_repeating(Character('q'), MoveCursor(IVec3::NEG_Z)),
                bind_repeating(PageDown, MoveCursor(IVec3::Z)).without_help(),
                bind_repeating(PageUp, MoveCursor(IVec3::NEG_Z)).without_help(),
            ],
        },
        ControlGroup {
            description: "Zoom",
            other_input: "Wheel",
            bindings: &[
                bind_repeating(Character('+'), Zoom(1.0)),
                bind_repeating(Character('='), Zoom(1.0)).without_help(),
                bind_repeating(Character('-'), Zoom(-1.0)),
            ],
        },
        ControlGroup {
            description: "Spread the layers to see inside",
            other_input: "",
            bindings: &[KeyBinding::from_character('x', ToggleSpread)],
        },
    ])
};
