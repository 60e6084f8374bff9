//! Input types.

use std::time::Instant;

use bevy::{input::keyboard::Key, prelude::*};

/// A [`SurfaceInput`] with the input state at the time of its arrival.
#[derive(Clone, Debug, PartialEq)]
pub struct SurfaceEvent {
    pub input: SurfaceInput,
    /// The start of the first frame after the window system sent the input, on the clock of
    /// `Time<Real>`. winit has no timestamps, so this is late by less than one frame.
    pub arrival_time: Instant,
    /// In surface coordinates, or `None` if the pointer was neither over the surface nor captured.
    pub pointer_position: Option<Vec2>,
    pub modifiers: Modifiers,
}

/// Input to a surface. Positions are in UI units from its top left corner. A press captures the
/// pointer until all buttons are released.
#[derive(Clone, Debug, PartialEq)]
pub enum SurfaceInput {
    Moved(Vec2),
    Pressed(Vec2, MouseButton),
    Released(Vec2, MouseButton),
    /// The pointer left the surface, or another layer covered it. A drag ends without `Released`.
    PointerLeft,
    /// The distance is in wheel notches; positive is away from the user.
    Scrolled(Vec2, f32),
    KeyPressed(KeyPress),
    KeyReleased(Key),
}

/// The modifier keys that are held.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Modifiers {
    pub shift: bool,
    /// Control, or Command on macOS.
    pub control: bool,
    pub alt: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct KeyPress {
    pub key: Key,
    pub shift: bool,
    /// Control, or Command on macOS.
    pub control: bool,
    /// Whether keyboard auto-repeat generated the press.
    pub repeat: bool,
}

impl KeyPress {
    /// Returns the unit vector of an arrow key, with y down.
    pub fn to_direction(&self) -> Option<IVec2> {
        match self.key {
            Key::ArrowLeft => Some(IVec2::NEG_X),
            Key::ArrowRight => Some(IVec2::X),
            Key::ArrowUp => Some(IVec2::NEG_Y),
            Key::ArrowDown => Some(IVec2::Y),
            _ => None,
        }
    }

    /// Whether this is Enter or Space, the keyboard's equivalent of a click. Excludes repeats.
    pub fn is_confirm(&self) -> bool {
        !self.repeat && matches!(self.key, Key::Enter | Key::Space)
    }

    /// Whether this is Backspace or Delete, which clear a selection.
    pub fn is_cancel(&self) -> bool {
        matches!(self.key, Key::Backspace | Key::Delete)
    }

    /// Returns the typed character, in lower case.
    pub fn to_character(&self) -> Option<char> {
        let Key::Character(text) = &self.key else { return None };
        text.chars().next().map(|character| character.to_ascii_lowercase())
    }

    /// Only undo and redo auto-repeat.
    pub(crate) fn to_shortcut(&self) -> Option<Shortcut> {
        let shortcut = match (&self.key, self.to_character(), self.control) {
            (_, Some('z'), true) if !self.shift => return Some(Shortcut::Undo),
            (_, Some('y' | 'z'), true) => return Some(Shortcut::Redo),
            (Key::Escape, ..) => Shortcut::Back,
            (Key::F1, ..) => Shortcut::Help,
            (Key::F2, ..) => Shortcut::Restart,
            (_, Some('n'), true) => Shortcut::NewGame,
            (Key::F11, ..) => Shortcut::FullScreen,
            (Key::Pause, ..) | (_, Some('p'), false) => Shortcut::Pause,
            (_, Some('h'), false) => Shortcut::Hint,
            (_, Some('c'), true) => Shortcut::Copy,
            (_, Some('v'), true) => Shortcut::Paste,
            (_, Some('q'), true) => Shortcut::Quit,
            _ => return None,
        };
        (!self.repeat).then_some(shortcut)
    }
}

/// An application-wide keyboard shortcut. Its keys are never delivered to a surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortcut {
    Back,
    Pause,
    Undo,
    Redo,
    Hint,
    NewGame,
    Restart,
    Help,
    Copy,
    Paste,
    FullScreen,
    Quit,
    /// Enter in a text field.
    Submit,
}

impl Shortcut {
    /// Returns the primary key combination, for tooltips and help text.
    pub fn get_key_label(self) -> &'static str {
        match self {
            Shortcut::Back => "Esc",
            Shortcut::Pause => "P",
            Shortcut::Undo => "Ctrl+Z",
            Shortcut::Redo => "Ctrl+Y",
            Shortcut::Hint => "H",
            Shortcut::NewGame => "Ctrl+N",
            Shortcut::Restart => "F2",
            Shortcut::Help => "F1",
            Shortcut::Copy => "Ctrl+C",
            Shortcut::Paste => "Ctrl+V",
            Shortcut::FullScreen => "F11",
            Shortcut::Quit => "Ctrl+Q",
            Shortcut::Submit => "Enter",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn create_press(character: &str, shift: bool, control: bool, repeat: bool) -> KeyPress {
        KeyPress { key: Key::Character(character.into()), shift, control, repeat }
    }

    #[test]
    fn shortcuts_depend_on_modifiers_and_ignore_case() {
        assert_eq!(create_press("z", false, true, false).to_shortcut(), Some(Shortcut::Undo));
        assert_eq!(create_press("Z", true, true, false).to_shortcut(), Some(Shortcut::Redo));
        assert_eq!(create_press("P", true, false, false).to_shortcut(), Some(Shortcut::Pause));
        assert_eq!(create_press("z", false, false, false).to_shortcut(), None);
    }

    #[test]
    fn only_undo_and_redo_auto_repeat() {
        assert_eq!(create_press("z", false, true, true).to_shortcut(), Some(Shortcut::Undo));
        assert_eq!(create_press("n", false, true, true).to_shortcut(), None);
    }
}
