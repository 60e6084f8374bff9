//! Turns the board's commands into actions.

use bevy::prelude::*;
use mines_core::{
    Cell,
    analysis::ClickKind,
    sweeper::{Action, Mark, Tile, View},
};
use parlour_ui::key_bindings::{BindableKey, ControlGroup, KeyBinding, KeyBindings};

use super::{Mines, forms::Preferences, hints::OddsOverlay, trace::Trace};
use crate::{
    games::mines::board::{
        BoardSystems,
        input::{
            BoardCommand, BoardCursor, CANCEL_CONTROLS, CURSOR_CONTROLS, KeyAction, ZOOM_CONTROLS,
        },
    },
    session::{GameContext, GameSystems, GameUpdate, SessionState},
};

pub(super) const SHARED_START_MESSAGE: &str = "everyone starts this deal at the ticked cell";

pub(super) const KEY_BINDINGS: KeyBindings<KeyAction> = KeyBindings(&[
    ControlGroup {
        description: "Open a cell, or clear around a number",
        other_input: "Click",
        bindings: &[KeyBinding::new(BindableKey::Confirm, KeyAction::Open)],
    },
    ControlGroup {
        description: "Flag",
        other_input: "Right click",
        bindings: &[KeyBinding::from_character('f', KeyAction::Flag)],
    },
    CANCEL_CONTROLS,
    CURSOR_CONTROLS,
    ControlGroup {
        description: "Flag mode, odds",
        other_input: "",
        bindings: &[
            KeyBinding::from_character('m', KeyAction::ToggleFlagMode),
            KeyBinding::from_character('o', KeyAction::ToggleOdds),
        ],
    },
    ZOOM_CONTROLS,
]);

#[derive(Resource, Default)]
pub(super) struct FlagMode {
    /// Whether a left click on a closed cell flags it.
    pub is_enabled: bool,
}

impl FlagMode {
    /// Returns the action that a click attempts, which may be illegal.
    pub fn to_action(
        &self,
        view: &View,
        preferences: &Preferences,
        (cell, kind): (Cell, ClickKind),
        is_keyboard: bool,
    ) -> Action {
        let cycle_mark = |mark: Mark| Action::Mark(cell, mark.next(preferences.has_question_marks));
        match (kind, view.tiles[cell]) {
            (ClickKind::Right, Tile::Closed(mark)) => cycle_mark(mark),
            (ClickKind::Right, _) => cycle_mark(Mark::Clear),
            (ClickKind::Left, Tile::Closed(mark)) if self.is_enabled => cycle_mark(mark),
            (ClickKind::Left, Tile::Open(_))
                if preferences.has_left_click_chords || is_keyboard =>
            {
                Action::Chord(cell)
            }
            (ClickKind::Left, _) => Action::Open(cell),
            (ClickKind::Chord, _) => Action::Chord(cell),
        }
    }
}

/// Whether `action` has no cell that it could change. Such a click is ignored without an error.
pub(super) fn has_no_target(view: &View, action: Action) -> bool {
    match (action, view.tiles[action.cell()]) {
        (Action::Chord(cell), Tile::Open(_)) => view.chord_targets(cell).next().is_none(),
        (Action::Chord(_), _) => true,
        (_, tile) => !matches!(tile, Tile::Closed(_)),
    }
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(SessionState::for_game::<Mines>()), |mut commands: Commands| {
        commands.insert_resource(FlagMode::default());
    })
    .add_systems(
        GameUpdate::for_game::<Mines>(),
        handle_commands.after(BoardSystems::ReadInput).in_set(GameSystems::Input),
    );
}

fn handle_commands(
    mut context: GameContext<Mines>,
    mut commands: MessageReader<BoardCommand>,
    mut flag_mode: ResMut<FlagMode>,
    mut odds: ResMut<OddsOverlay>,
    mut trace: ResMut<Trace>,
    cursor: Single<&BoardCursor>,
) {
    for &command in commands.read() {
        match command {
            BoardCommand::Key(KeyAction::ToggleFlagMode) => flag_mode.is_enabled ^= true,
            BoardCommand::Key(KeyAction::ToggleOdds) => odds.is_toggle_pending ^= true,
            BoardCommand::Click { cell, kind, is_keyboard } if context.can_act() => {
                let view = context.view();
                let action =
                    flag_mode.to_action(view, context.preferences(), (cell, kind), is_keyboard);
                let position = cursor.pointer_position.filter(|_| !is_keyboard);
                trace.begin_click(context.millis(), action, position);
                // A first click out of habit must not lose the day's only attempt.
                let misses_shared_start = context.is_shared_deal()
                    && view.open_count == 0
                    && matches!(action, Action::Open(cell) if view.start != Some(cell));
                if misses_shared_start {
                    context.show_error(SHARED_START_MESSAGE);
                } else if !has_no_target(view, action) {
                    context.request_action(action);
                }
            }
            _ => {}
        }
    }
}
