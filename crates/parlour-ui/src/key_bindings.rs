//! One table that both maps key presses to a game's actions and generates its help text.

use bevy::input::keyboard::Key;

use crate::input::KeyPress;

/// A key, or a pair of equivalent keys, that can be bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BindableKey {
    /// Letters must be in lower case, and match either case.
    Character(char),
    /// Enter or Space.
    Confirm,
    /// Backspace or Delete.
    Cancel,
    Left,
    Right,
    Up,
    Down,
    Home,
    End,
    PageUp,
    PageDown,
}

impl BindableKey {
    fn from_press(press: &KeyPress) -> Option<Self> {
        Some(match press.key {
            Key::Enter | Key::Space => Self::Confirm,
            Key::Backspace | Key::Delete => Self::Cancel,
            Key::ArrowLeft => Self::Left,
            Key::ArrowRight => Self::Right,
            Key::ArrowUp => Self::Up,
            Key::ArrowDown => Self::Down,
            Key::Home => Self::Home,
            Key::End => Self::End,
            Key::PageUp => Self::PageUp,
            Key::PageDown => Self::PageDown,
            _ => Self::Character(press.to_character()?),
        })
    }

    fn get_label(self) -> String {
        let label = match self {
            Self::Character(character) => return character.to_ascii_uppercase().into(),
            Self::Confirm => "Enter, Space",
            Self::Cancel => "Backspace",
            Self::Left => "Left",
            Self::Right => "Right",
            Self::Up => "Up",
            Self::Down => "Down",
            Self::Home => "Home",
            Self::End => "End",
            Self::PageUp => "Page Up",
            Self::PageDown => "Page Down",
        };
        label.into()
    }
}

/// Binds one key to `action`.
#[derive(Clone, Copy, Debug)]
pub struct KeyBinding<A> {
    key: BindableKey,
    action: A,
    requires_shift: bool,
    can_repeat: bool,
    is_listed: bool,
}

impl<A: Copy> KeyBinding<A> {
    /// Creates a binding that ignores auto-repeat. It matches with any modifiers, except that a
    /// character does not match with Control.
    pub const fn new(key: BindableKey, action: A) -> Self {
        Self { key, action, requires_shift: false, can_repeat: false, is_listed: true }
    }

    pub const fn from_character(character: char, action: A) -> Self {
        Self::new(BindableKey::Character(character), action)
    }

    /// Requires Shift. The binding then takes precedence over those of the same key that do not.
    pub const fn with_shift(self) -> Self {
        Self { requires_shift: true, ..self }
    }

    /// Also matches auto-repeated presses.
    pub const fn with_repeat(self) -> Self {
        Self { can_repeat: true, ..self }
    }

    /// Omits the key from the help text, for an alias such as `=` for `+`.
    pub const fn without_help(self) -> Self {
        Self { is_listed: false, ..self }
    }
}

/// The controls that share one row of the help text.
#[derive(Clone, Copy, Debug)]
pub struct ControlGroup<A: 'static> {
    /// The effect, such as "Move the cursor".
    pub description: &'static str,
    /// Equivalent input that is not in `bindings`, such as "Right click". May be empty.
    pub other_input: &'static str,
    pub bindings: &'static [KeyBinding<A>],
}

impl<A> ControlGroup<A> {
    /// Lists the group's input. The four arrow keys and runs of digits are abbreviated.
    fn format_input(&self) -> String {
        let listed: Vec<_> = self.bindings.iter().filter(|binding| binding.is_listed).collect();
        let get_digit = |binding: &KeyBinding<A>| match binding.key {
            BindableKey::Character(character) => character.to_digit(10),
            _ => None,
        };
        let is_arrow = |binding: &KeyBinding<A>| {
            use BindableKey::*;
            matches!(binding.key, Left | Right | Up | Down)
        };
        let runs = listed.chunk_by(|first, second| {
            let are_consecutive_digits =
                get_digit(first).is_some_and(|digit| get_digit(second) == Some(digit + 1));
            first.requires_shift == second.requires_shift
                && (are_consecutive_digits || is_arrow(first) && is_arrow(second))
        });
        let labels = runs.map(|run| {
            let prefix = if run[0].requires_shift { "Shift+" } else { "" };
            let keys: Vec<_> = run.iter().map(|binding| binding.key.get_label()).collect();
            match &keys[..] {
                [_, _, _, _] if is_arrow(run[0]) => format!("{prefix}Arrow keys"),
                [first, _, .., last] if !is_arrow(run[0]) => format!("{prefix}{first} to {last}"),
                _ => format!("{prefix}{}", keys.join(&format!(", {prefix}"))),
            }
        });
        let other_input = (!self.other_input.is_empty()).then(|| self.other_input.to_owned());
        other_input.into_iter().chain(labels).collect::<Vec<_>>().join(", ")
    }
}

/// A game's controls, where `A` is its enum of key actions. Suitable for a `const`.
#[derive(Clone, Copy, Debug)]
pub struct KeyBindings<A: 'static>(pub &'static [ControlGroup<A>]);

impl<A: Copy> KeyBindings<A> {
    /// Returns the first of [`find_actions`](Self::find_actions).
    pub fn find_action(&self, press: &KeyPress) -> Option<A> {
        self.find_actions(press).next()
    }

    /// Returns the actions that are bound to `press`, in table order, for keys whose meaning
    /// depends on the state of the game.
    pub fn find_actions(&self, press: &KeyPress) -> impl Iterator<Item = A> + use<A> {
        let key = BindableKey::from_press(press)
            .filter(|key| !(press.control && matches!(key, BindableKey::Character(_))));
        let bindings = self
            .0
            .iter()
            .flat_map(|group| group.bindings)
            .filter(move |binding| Some(binding.key) == key);
        let uses_shift = press.shift && bindings.clone().any(|binding| binding.requires_shift);
        let is_repeat = press.repeat;
        bindings
            .filter(move |binding| {
                binding.requires_shift == uses_shift && (binding.can_repeat || !is_repeat)
            })
            .map(|binding| binding.action)
    }

    /// Returns the input and the description of each group.
    pub fn get_help_rows(&self) -> Vec<(String, &'static str)> {
        self.0.iter().map(|group| (group.format_input(), group.description)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::{BindableKey::*, *};

    const BINDINGS: KeyBindings<u8> = KeyBindings(&[
        ControlGroup {
            description: "Move",
            other_input: "",
            bindings: &[
                KeyBinding::new(Left, 0).with_repeat(),
                KeyBinding::new(Right, 1),
                KeyBinding::new(Up, 2),
                KeyBinding::new(Down, 3),
                KeyBinding::new(Left, 4).with_shift(),
            ],
        },
        ControlGroup {
            description: "Select",
            other_input: "Click",
            bindings: &[
                KeyBinding::new(Confirm, 5),
                KeyBinding::from_character('f', 6),
                KeyBinding::from_character('=', 6).without_help(),
                KeyBinding::from_character('1', 7),
                KeyBinding::from_character('2', 8),
                KeyBinding::from_character('3', 9),
            ],
        },
    ]);

    fn find_action(key: Key, [shift, control, repeat]: [bool; 3]) -> Option<u8> {
        BINDINGS.find_action(&KeyPress { key, shift, control, repeat })
    }

    #[test]
    fn modifiers_and_repeats_select_the_binding() {
        assert_eq!(find_action(Key::ArrowLeft, [false, true, true]), Some(0));
        assert_eq!(find_action(Key::ArrowLeft, [true, false, false]), Some(4));
        assert_eq!(find_action(Key::ArrowRight, [true, false, false]), Some(1));
        assert_eq!(find_action(Key::Space, [false, false, true]), None);
        assert_eq!(find_action(Key::Character("F".into()), [true, false, false]), Some(6));
        assert_eq!(find_action(Key::Character("f".into()), [false, true, false]), None);
    }

    #[test]
    fn help_rows_abbreviate_arrows_and_digits() {
        let expected = [
            ("Arrow keys, Shift+Left".to_owned(), "Move"),
            ("Click, Enter, Space, F, 1 to 3".to_owned(), "Select"),
        ];
        assert_eq!(BINDINGS.get_help_rows(), expected);
    }
}
