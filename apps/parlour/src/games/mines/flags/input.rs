//! Turns the board's commands into moves, and arms the bomb.

use bevy::prelude::*;
use mines_core::{analysis::ClickKind, flags::Action};
use parlour_ui::key_bindings::{BindableKey, ControlGroup, KeyBinding, KeyBindings};

use super::Flags;
use crate::{
    games::mines::board::{
        Board, BoardSystems,
        input::{BoardCommand, CANCEL_CONTROLS, CURSOR_CONTROLS, KeyAction, ZOOM_CONTROLS},
    },
    session::{EventApplied, GameContext, GameSystems, GameUpdate, HintReady, Session, StateReset},
};

pub(super) const KEY_BINDINGS: KeyBindings<KeyAction> = KeyBindings(&[
    ControlGroup {
        description: "Open a cell",
        other_input: "Click",
        bindings: &[KeyBinding::new(BindableKey::Confirm, KeyAction::Open)],
    },
    CANCEL_CONTROLS,
    CURSOR_CONTROLS,
    ControlGroup {
        description: "Take up the bomb, or put it away",
        other_input: "",
        bindings: &[KeyBinding::from_character('b', KeyAction::ToggleBomb)],
    },
    ZOOM_CONTROLS,
]);

#[derive(Resource, Default)]
pub(super) struct Bomb {
    /// Whether the next click drops the bomb.
    pub is_armed: bool,
}

impl Bomb {
    pub fn toggle(&mut self, context: &mut GameContext<Flags>) {
        let Some(seat) = context.status().turn().filter(|_| context.can_act()) else { return };
        match context.view().check_bomb_allowed(seat) {
            Ok(()) if self.is_armed => self.disarm(context),
            Ok(()) => {
                self.is_armed = true;
                context.show_status_message("choose where the bomb falls; it ends your turn");
            }
            Err(error) => context.show_error(error),
        }
    }

    fn disarm(&mut self, session: &mut Session<Flags>) {
        if std::mem::take(&mut self.is_armed) {
            session.show_status_message("the bomb is put away");
        }
    }
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Bomb>().add_systems(
        GameUpdate::for_game::<Flags>(),
        (
            (
                show_hint.run_if(on_message::<HintReady>).before(BoardSystems::ReadInput),
                handle_commands.after(BoardSystems::ReadInput),
            )
                .in_set(GameSystems::Input),
            disarm_in_new_position.in_set(GameSystems::Animate),
        ),
    );
}

fn handle_commands(
    mut context: GameContext<Flags>,
    mut commands: MessageReader<BoardCommand>,
    mut bomb: ResMut<Bomb>,
) {
    for &command in commands.read() {
        match command {
            BoardCommand::Click { cell, kind: ClickKind::Left, .. } => {
                context.request_action(if bomb.is_armed {
                    Action::Bomb(cell)
                } else {
                    Action::Open(cell)
                });
            }
            BoardCommand::Click { kind: ClickKind::Right, .. }
            | BoardCommand::Key(KeyAction::Cancel) => {
                bomb.disarm(&mut context);
            }
            BoardCommand::Key(KeyAction::ToggleBomb) => bomb.toggle(&mut context),
            _ => {}
        }
    }
}

fn show_hint(
    mut session: ResMut<Session<Flags>>,
    mut board: Single<Board>,
    mut bomb: ResMut<Bomb>,
) {
    let Some(&action) = session.hint() else { return };
    bomb.is_armed = false;
    board.move_cursor(action.cell());
    session.show_status_message(match action {
        Action::Open(_) => "a master would open the marked cell",
        Action::Bomb(_) => "a master would drop the bomb here",
    });
}

fn disarm_in_new_position(
    mut bomb: ResMut<Bomb>,
    mut events: MessageReader<EventApplied<Flags>>,
    mut resets: MessageReader<StateReset<Flags>>,
) {
    if events.read().count() + resets.read().count() > 0 {
        bomb.is_armed = false;
    }
}
