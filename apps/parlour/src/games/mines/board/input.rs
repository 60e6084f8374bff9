//! Turns pointer and key input into cursor movement, panning, zooming and clicks.

use bevy::prelude::*;
use mines_core::{Cell, Size, analysis::ClickKind};
use parlour_ui::{
    SurfaceInput, Ui,
    key_bindings::{BindableKey, ControlGroup, KeyBinding},
};

use super::{
    Board, BoardItem, MineGame,
    art::get_cell_center,
    viewport::{ZOOM_STEP, find_cell},
};
use crate::session::{BOARD_SURFACE, BoardInput, BoardSurface, Session};

/// On a zoomed board, a press that moves farther than this many UI units becomes a pan.
const PAN_THRESHOLD: f32 = 14.0;
/// The number of cells that the cursor moves with Shift.
const LONG_STEP: i32 = 5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum KeyAction {
    MoveCursor(IVec2),
    Open,
    Flag,
    Cancel,
    /// The factor, or `None` for the whole board.
    Zoom(Option<f32>),
    ToggleFlagMode,
    ToggleOdds,
    ToggleBomb,
}

const fn bind_arrow(key: BindableKey, x: i32, y: i32) -> KeyBinding<KeyAction> {
    KeyBinding::new(key, KeyAction::MoveCursor(IVec2::new(x, y))).with_repeat()
}

pub const CURSOR_CONTROLS: ControlGroup<KeyAction> = ControlGroup {
    description: "Move the cursor; with Shift, five cells",
    other_input: "",
    bindings: &[
        bind_arrow(BindableKey::Left, -1, 0),
        bind_arrow(BindableKey::Right, 1, 0),
        bind_arrow(BindableKey::Up, 0, -1),
        bind_arrow(BindableKey::Down, 0, 1),
        bind_arrow(BindableKey::Left, -LONG_STEP, 0).with_shift().without_help(),
        bind_arrow(BindableKey::Right, LONG_STEP, 0).with_shift().without_help(),
        bind_arrow(BindableKey::Up, 0, -LONG_STEP).with_shift().without_help(),
        bind_arrow(BindableKey::Down, 0, LONG_STEP).with_shift().without_help(),
    ],
};
pub const CANCEL_CONTROLS: ControlGroup<KeyAction> = ControlGroup {
    description: "Cancel a click",
    other_input: "Release off the board",
    bindings: &[KeyBinding::new(BindableKey::Cancel, KeyAction::Cancel)],
};
pub const ZOOM_CONTROLS: ControlGroup<KeyAction> = ControlGroup {
    description: "Zoom and move a large board",
    other_input: "Wheel, drag",
    bindings: &[
        KeyBinding::from_character('+', KeyAction::Zoom(Some(ZOOM_STEP))).with_repeat(),
        KeyBinding::from_character('=', KeyAction::Zoom(Some(ZOOM_STEP)))
            .with_repeat()
            .without_help(),
        KeyBinding::from_character('-', KeyAction::Zoom(Some(1.0 / ZOOM_STEP))).with_repeat(),
        KeyBinding::from_character('0', KeyAction::Zoom(None)),
    ],
};

/// The input that a game interprets.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
pub enum BoardCommand {
    Click {
        cell: Cell,
        kind: ClickKind,
        is_keyboard: bool,
    },
    /// A key action that does not belong to the board alone.
    Key(KeyAction),
}

/// The cell that input acts on, and the state of the mouse buttons.
#[derive(Component, Default)]
pub struct BoardCursor {
    /// It follows the pointer too, so that keys act on the cell under the pointer.
    cell: Option<Cell>,
    mode: CursorMode,
    /// In content coordinates, while the pointer is on the surface.
    pub pointer_position: Option<Vec2>,
    press: Option<Press>,
    is_right_down: bool,
    /// A right press on an open cell, which is a click only if no chord follows.
    pending_right_click: Option<Cell>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum CursorMode {
    /// The game or an arrow key moved the cursor.
    #[default]
    Moved,
    Hovering,
    /// The pointer has left the board, so the cursor is on a cell that the player did not choose.
    Abandoned,
    /// Enter or Space has made it visible.
    Revealed,
}

/// A left, middle or two-button press.
struct Press {
    kind: ClickKind,
    /// The surface position of the press or, during a pan, of the previous movement.
    anchor: Vec2,
    is_pan: bool,
}

impl BoardCursor {
    pub fn get_cell(&self, size: Size) -> Cell {
        self.cell.unwrap_or(size.centre())
    }

    pub(super) fn set_cell(&mut self, cell: Cell) {
        (self.cell, self.mode) = (Some(cell), CursorMode::Moved);
    }

    /// Whether the keyboard cursor is drawn.
    pub fn is_visible(&self, surface: &BoardSurface) -> bool {
        surface.is_focus_visible || self.mode == CursorMode::Revealed
    }

    pub fn get_hovered_cell(&self) -> Option<Cell> {
        self.cell.filter(|_| self.mode == CursorMode::Hovering)
    }

    /// Returns the click that releasing the held buttons would make.
    pub fn get_pending_click(&self) -> Option<(Cell, ClickKind)> {
        let press = self.press.as_ref().filter(|press| !press.is_pan)?;
        Some((self.get_hovered_cell()?, press.kind))
    }

    fn set_hovered_cell(&mut self, cell: Option<Cell>) {
        if cell.is_some() {
            (self.cell, self.mode) = (cell, CursorMode::Hovering);
        } else if self.mode == CursorMode::Hovering {
            self.mode = CursorMode::Abandoned;
        }
    }

    /// Handles a press at the surface position `anchor`. Only a right press is a click at once.
    fn press_button(
        &mut self,
        button: MouseButton,
        anchor: Vec2,
        is_cell_open: bool,
    ) -> Option<(Cell, ClickKind)> {
        self.is_right_down |= button == MouseButton::Right;
        let kind = match button {
            MouseButton::Left if self.press.is_none() && !self.is_right_down => ClickKind::Left,
            MouseButton::Right if self.press.is_none() => {
                let cell = self.get_hovered_cell()?;
                self.pending_right_click = is_cell_open.then_some(cell);
                return (!is_cell_open).then_some((cell, ClickKind::Right));
            }
            MouseButton::Left | MouseButton::Right | MouseButton::Middle => ClickKind::Chord,
            _ => return None,
        };
        self.pending_right_click = None;
        self.press.get_or_insert(Press { kind, anchor, is_pan: false }).kind = kind;
        None
    }

    /// Returns the click on the cell under the pointer that releasing `button` completes.
    fn release_button(&mut self, button: MouseButton) -> Option<(Cell, ClickKind)> {
        self.is_right_down &= button != MouseButton::Right;
        if button == MouseButton::Right && self.press.is_none() {
            return Some((self.pending_right_click.take()?, ClickKind::Right));
        }
        matches!(button, MouseButton::Left | MouseButton::Right | MouseButton::Middle).then(
            || {
                let click = self.get_pending_click();
                self.press = None;
                click
            },
        )?
    }
}

impl BoardItem<'_, '_> {
    fn move_pointer(&mut self, position: Vec2) {
        if let Some(press) = self.cursor.press.as_mut().filter(|_| self.viewport.is_zoomed()) {
            press.is_pan |= position.distance(press.anchor) > PAN_THRESHOLD;
            if press.is_pan {
                self.viewport.pan_by(position - std::mem::replace(&mut press.anchor, position));
            }
        }
        self.cursor.pointer_position = Some(self.viewport.to_content_position(position));
        self.cursor.set_hovered_cell(find_cell(&self.viewport, self.tiles.size(), position));
    }

    fn handle_pointer(&mut self, input: &SurfaceInput) -> Option<(Cell, ClickKind)> {
        match *input {
            SurfaceInput::Moved(position) => self.move_pointer(position),
            SurfaceInput::PointerLeft => {
                self.cursor.set_hovered_cell(None);
                let BoardCursor { cell, mode, .. } = *self.cursor;
                *self.cursor = BoardCursor { cell, mode, ..default() };
            }
            SurfaceInput::Scrolled(position, notches) => {
                self.zoom(Some(ZOOM_STEP.powf(notches)), Some(position));
            }
            SurfaceInput::Pressed(position, button) => {
                self.animation.skip_delays();
                self.move_pointer(position);
                let is_open = !self.tiles[self.cursor.get_cell(self.tiles.size())].is_closed();
                return self.cursor.press_button(button, position, is_open);
            }
            SurfaceInput::Released(position, button) => {
                self.move_pointer(position);
                return self.cursor.release_button(button);
            }
            SurfaceInput::KeyPressed(_) | SurfaceInput::KeyReleased(_) => {}
        }
        None
    }

    fn handle_key(&mut self, action: KeyAction, surface: &BoardSurface) -> Option<BoardCommand> {
        let cell = self.cursor.get_cell(self.tiles.size());
        let create_click = |kind| BoardCommand::Click { cell, kind, is_keyboard: true };
        match action {
            KeyAction::MoveCursor(offset) => {
                let target = get_cell_center(cell).as_ivec2() + offset;
                self.move_cursor(self.tiles.size().clamp(target.x, target.y));
                None
            }
            KeyAction::Zoom(factor) => {
                let anchor = self.viewport.to_affine().transform_point2(get_cell_center(cell));
                self.zoom(factor, Some(anchor));
                None
            }
            KeyAction::Open => {
                self.animation.skip_delays();
                self.viewport_control.scroll_to(cell);
                // On a cell that the player did not choose, the first press only shows the cursor.
                let is_hidden =
                    self.cursor.mode == CursorMode::Abandoned && !surface.is_focus_visible;
                if self.cursor.mode != CursorMode::Hovering {
                    self.cursor.mode = CursorMode::Revealed;
                }
                (!is_hidden).then_some(create_click(ClickKind::Left))
            }
            KeyAction::Flag => Some(create_click(ClickKind::Right)),
            KeyAction::Cancel => {
                self.cursor.press = None;
                Some(BoardCommand::Key(action))
            }
            _ => Some(BoardCommand::Key(action)),
        }
    }
}

pub(super) fn read_input<G: MineGame>(
    mut inputs: MessageReader<BoardInput>,
    mut commands: ResMut<Messages<BoardCommand>>,
    mut board: Single<Board>,
    surface: Res<BoardSurface>,
) {
    commands.clear();
    for event in inputs.read() {
        commands.write_batch(match &event.input {
            SurfaceInput::KeyPressed(press) => (G::KEY_BINDINGS.find_action(press))
                .and_then(|action| board.handle_key(action, &surface)),
            input => (board.handle_pointer(input)).map(|(cell, kind)| BoardCommand::Click {
                cell,
                kind,
                is_keyboard: false,
            }),
        });
    }
}

/// Lists the actions of this frame's key presses in a replay, which has no [`BoardInput`] for them.
/// Call it once in a frame.
pub fn list_replay_key_actions<G: MineGame>(session: &Session<G>, ui: &Ui) -> Vec<KeyAction> {
    let find_action = |input| match input {
        SurfaceInput::KeyPressed(press) if session.is_replay() => {
            G::KEY_BINDINGS.find_action(&press)
        }
        _ => None,
    };
    ui.get_surface_input(BOARD_SURFACE).into_iter().filter_map(find_action).collect()
}

pub(super) fn zoom_replay<G: MineGame>(
    session: Res<Session<G>>,
    mut ui: ResMut<Ui>,
    mut board: Single<Board>,
) {
    for action in list_replay_key_actions(&session, &ui) {
        if let KeyAction::Zoom(factor) = action {
            board.zoom(factor, None);
            ui.request_redraw();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Applies `steps`, in which `L`, `R` and `M` press a button, `l`, `r` and `m` release it, a
    /// digit moves to that column and `-` leaves the board. Only column 0 is open.
    fn list_clicks(steps: &str) -> Vec<(u8, ClickKind)> {
        let mut cursor = BoardCursor::default();
        let apply_step = |step: char| {
            let button = match step.to_ascii_lowercase() {
                'l' => MouseButton::Left,
                'r' => MouseButton::Right,
                'm' => MouseButton::Middle,
                _ => {
                    cursor.set_hovered_cell(step.to_digit(10).map(|x| Cell::new(x as u8, 0)));
                    return None;
                }
            };
            let is_open = cursor.get_hovered_cell() == Some(Cell::new(0, 0));
            match step.is_uppercase() {
                true => cursor.press_button(button, Vec2::ZERO, is_open),
                false => cursor.release_button(button),
            }
        };
        steps.chars().filter_map(apply_step).map(|(cell, kind)| (cell.x, kind)).collect()
    }

    #[test]
    fn a_click_acts_on_the_cell_under_the_release() {
        assert_eq!(list_clicks("1L23l"), [(3, ClickKind::Left)]);
        assert_eq!(list_clicks("1L-2l"), [(2, ClickKind::Left)]);
        assert_eq!(list_clicks("1L-l"), []);
    }

    #[test]
    fn two_buttons_chord_once_in_any_order() {
        for steps in ["0LRlr", "0LRrl", "0RLlr", "0RLrl", "0Mm"] {
            assert_eq!(list_clicks(steps), [(0, ClickKind::Chord)], "{steps}");
        }
        assert_eq!(list_clicks("0Rr"), [(0, ClickKind::Right)]);
    }

    #[test]
    fn a_held_right_button_flags_and_then_chords_repeatedly() {
        let expected = [(1, ClickKind::Right), (0, ClickKind::Chord), (0, ClickKind::Chord)];
        assert_eq!(list_clicks("1R0LlLlr"), expected);
    }
}
