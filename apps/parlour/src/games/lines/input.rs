//! Turns pointer and key input into a selection and moves.

use bevy::prelude::*;
use lines_core::{Cell, Move, View};
use parlour_ui::{
    SurfaceInput,
    key_bindings::{BindableKey, ControlGroup, KeyBinding, KeyBindings},
};

use super::{Lines, art::BALL_SWATCHES, layout::GridLayout, sounds};
use crate::session::{
    BoardInput, BoardStatus, EventApplied, GameContext, GameSystems, GameUpdate, HintReady,
    Session, SessionState, StateReset,
};

#[derive(Clone, Copy)]
pub(super) enum KeyAction {
    MoveCursor(IVec2),
    Choose,
    Deselect,
}

pub(super) const KEY_BINDINGS: KeyBindings<KeyAction> = KeyBindings(&[
    ControlGroup {
        description: "Choose a ball, then its cell",
        other_input: "Click, or drag",
        bindings: &[],
    },
    ControlGroup {
        description: "Move the cursor",
        other_input: "",
        bindings: &[
            KeyBinding::new(BindableKey::Left, KeyAction::MoveCursor(IVec2::NEG_X)).with_repeat(),
            KeyBinding::new(BindableKey::Right, KeyAction::MoveCursor(IVec2::X)).with_repeat(),
            KeyBinding::new(BindableKey::Up, KeyAction::MoveCursor(IVec2::NEG_Y)).with_repeat(),
            KeyBinding::new(BindableKey::Down, KeyAction::MoveCursor(IVec2::Y)).with_repeat(),
        ],
    },
    ControlGroup {
        description: "Choose what is under the cursor",
        other_input: "",
        bindings: &[KeyBinding::new(BindableKey::Confirm, KeyAction::Choose)],
    },
    ControlGroup {
        description: "Put the ball down",
        other_input: "Right click",
        bindings: &[KeyBinding::new(BindableKey::Cancel, KeyAction::Deselect)],
    },
]);

#[derive(Resource, Default)]
pub(super) struct Selection {
    pub selected_cell: Option<Cell>,
    /// Under the pointer or the keyboard cursor, whichever moved last.
    pub hovered_cell: Option<Cell>,
    cursor: Option<Cell>,
    press: Option<BallPress>,
}

/// The left button is held, and was pressed on the selected ball.
struct BallPress {
    cell: Cell,
    was_selected: bool,
}

/// The player acted on the board, which must then show the current position at once.
#[derive(Message)]
pub(super) struct SkipAnimation;

pub(super) fn plugin(app: &mut App) {
    app.add_message::<SkipAnimation>()
        .add_systems(OnEnter(SessionState::for_game::<Lines>()), |mut commands: Commands| {
            commands.insert_resource(Selection::default());
        })
        .add_systems(
            GameUpdate::for_game::<Lines>(),
            (
                (select_hint.run_if(on_message::<HintReady>), handle_input)
                    .chain()
                    .in_set(GameSystems::Input),
                (clear_selection, describe_cursor).in_set(GameSystems::Animate),
            ),
        );
}

impl Selection {
    pub fn get_cursor(&self, view: &View) -> Cell {
        self.cursor.unwrap_or(Cell::new(view.board.width() / 2, view.board.height() / 2))
    }

    fn deselect(&mut self) {
        (self.selected_cell, self.press) = (None, None);
    }

    /// Selects or deselects the ball on `cell`, or moves the selected ball there.
    fn choose_cell(&mut self, cell: Cell, context: &mut GameContext<Lines>) {
        match self.selected_cell {
            _ if !context.can_act() => {}
            Some(selected) if selected == cell => self.selected_cell = None,
            _ if !context.view().board.is_free(cell) => {
                self.selected_cell = Some(cell);
                context.sounds.play(&sounds::SELECT);
            }
            Some(from) => context.request_action(Move { from, to: cell }),
            None => context.show_error("choose a ball first, then the cell to move it to"),
        }
    }
}

fn handle_input(
    mut context: GameContext<Lines>,
    mut inputs: MessageReader<BoardInput>,
    mut selection: ResMut<Selection>,
    mut skips: MessageWriter<SkipAnimation>,
) {
    let layout = GridLayout::new(&context.view().board, context.surface.size);
    let mut choose_cell = |selection: &mut Selection, context: &mut GameContext<Lines>, cell| {
        skips.write(SkipAnimation);
        selection.choose_cell(cell, context);
    };
    for event in inputs.read() {
        match &event.input {
            SurfaceInput::Moved(position) => selection.hovered_cell = layout.find_cell(*position),
            SurfaceInput::PointerLeft => (selection.hovered_cell, selection.press) = (None, None),
            SurfaceInput::Pressed(position, MouseButton::Left) => {
                let Some(cell) = layout.find_cell(*position) else { continue };
                // A selected ball is deselected on release, because the press may start a drag.
                let was_selected = selection.selected_cell == Some(cell);
                if !was_selected {
                    choose_cell(&mut selection, &mut context, cell);
                }
                selection.cursor = Some(cell);
                let is_selected = selection.selected_cell == Some(cell);
                selection.press = is_selected.then_some(BallPress { cell, was_selected });
            }
            SurfaceInput::Released(position, MouseButton::Left) => {
                if let Some((press, cell)) = selection.press.take().zip(layout.find_cell(*position))
                    && (context.view().board.is_free(cell)
                        || press.was_selected && press.cell == cell)
                {
                    choose_cell(&mut selection, &mut context, cell);
                }
            }
            SurfaceInput::Pressed(_, MouseButton::Right) => selection.deselect(),
            SurfaceInput::KeyPressed(press) => {
                let cursor = selection.get_cursor(context.view());
                match KEY_BINDINGS.find_action(press) {
                    Some(KeyAction::MoveCursor(offset)) => {
                        selection.cursor = Some(layout.offset_cell(cursor, offset));
                        selection.hovered_cell = selection.cursor;
                    }
                    Some(KeyAction::Choose) => choose_cell(&mut selection, &mut context, cursor),
                    Some(KeyAction::Deselect) => selection.deselect(),
                    None => {}
                }
            }
            _ => {}
        }
    }
}

/// Selects the hinted ball, and puts the cursor on its destination.
fn select_hint(
    mut session: ResMut<Session<Lines>>,
    mut selection: ResMut<Selection>,
    mut skips: MessageWriter<SkipAnimation>,
) {
    let Some(&Move { from, to }) = session.hint() else { return };
    *selection = Selection { selected_cell: Some(from), cursor: Some(to), ..default() };
    skips.write(SkipAnimation);
    session.show_status_message("try the marked ball in the ringed cell");
}

fn clear_selection(
    mut selection: ResMut<Selection>,
    mut events: MessageReader<EventApplied<Lines>>,
    mut resets: MessageReader<StateReset<Lines>>,
) {
    if events.read().count() + resets.read().count() > 0 {
        selection.deselect();
    }
}

fn describe_cursor(
    session: Res<Session<Lines>>,
    selection: Res<Selection>,
    mut status: ResMut<BoardStatus>,
) {
    let cell = selection.get_cursor(session.view());
    let ball = session.view().board.get(cell);
    let contents = ball.map_or("Empty", |colour| BALL_SWATCHES[colour.index()].label);
    status.accessible_label =
        format!("Board, column {}, row {}: {contents}", cell.x + 1, cell.y + 1);
}
