//! The selected block, the cursor and the hovered block, kept consistent with the position.

use bevy::prelude::*;
use blocklink_core::{Cell, Event, Stage};

use super::{
    BlockLink, block, camera::BoardCamera, cursor::find_nearest_block, scene::BlockPicker,
};
use crate::{
    audio,
    session::{
        BoardStatus, EventApplied, GameContext, GameSystems, GameUpdate, Session, SessionState,
        StateReset,
    },
};

#[derive(Resource, Default)]
pub struct Selection {
    pub selected_cell: Option<Cell>,
    /// The keyboard cursor. It is on a block unless the board is empty.
    pub cursor: Option<Cell>,
    pub(super) hovered_cell: Option<Cell>,
    /// `None` while the pointer is off the board, and after a key press.
    pub(super) pointer_position: Option<Vec2>,
    /// Whether the latest selection or cursor movement came from the keyboard.
    pub(super) is_keyboard_used: bool,
    pub(super) press: Option<PointerPress>,
}

/// A mouse button that is held.
pub(super) struct PointerPress {
    pub button: MouseButton,
    /// The position of the press, or during a drag the latest one.
    pub position: Vec2,
    /// The block that a release chooses. Blocks may move while the button is held.
    pub cell: Option<Cell>,
    pub is_drag: bool,
}

/// The player chose a block, so any flip of the pictures must finish at once.
#[derive(Message)]
pub(super) struct BlockChosen {
    /// The pair whose link this requested, if another block was selected.
    pub pair: Option<[Cell; 2]>,
}

/// The current hint must be pointed out, for the first time or again.
#[derive(Message)]
pub(super) struct HintShown;

impl Selection {
    pub(super) fn is_button_held(&self) -> bool {
        self.press.is_some()
    }

    pub(super) fn get_visible_cursor(&self, context: &GameContext<BlockLink>) -> Option<Cell> {
        let is_shown = (context.surface.is_focus_visible || self.is_keyboard_used)
            && context.can_act()
            && context.view().stage == Stage::Playing;
        self.cursor.filter(|_| is_shown)
    }
}

pub(super) fn plugin(app: &mut App) {
    app.add_message::<BlockChosen>()
        .add_message::<HintShown>()
        .add_systems(OnEnter(SessionState::for_game::<BlockLink>()), |mut commands: Commands| {
            commands.insert_resource(Selection::default());
        })
        .add_systems(
            GameUpdate::for_game::<BlockLink>(),
            (handle_position_changes, show_hint, update_hover, update_board_status)
                .chain()
                .in_set(SelectionSystems)
                .in_set(GameSystems::Animate),
        );
}

/// Brings the [`Selection`] up to date with the position.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct SelectionSystems;

fn handle_position_changes(
    mut context: GameContext<BlockLink>,
    mut selection: ResMut<Selection>,
    mut events: MessageReader<EventApplied<BlockLink>>,
    mut resets: MessageReader<StateReset<BlockLink>>,
    mut shown_hints: MessageWriter<HintShown>,
    mut camera: ResMut<BoardCamera>,
) {
    if resets.read().count() + events.len() == 0 {
        return;
    }
    for EventApplied { event, before, after, .. } in events.read() {
        match event {
            Event::Started { .. } if before.options != after.options => context.mark_assisted(),
            Event::Linked { reshuffle: Some(_), .. } => {
                context.show_status_message("no link was left, so the pictures are reshuffled");
            }
            Event::Missed { error, added: Some(_), .. } => {
                context.show_error(format!("{error}. A pair is added"));
            }
            Event::Missed { error, added: None, .. } => {
                context.show_error(format!("{error}. There is no room to add a pair"));
            }
            Event::Hinted { .. } => {
                // The hints that a level grants are part of it.
                if after.hints_left.is_none() {
                    context.mark_assisted();
                }
                shown_hints.write(HintShown);
            }
            _ => {}
        }
    }
    let (view, projector) = (context.view(), camera.create_projector(context.surface.size));
    selection.selected_cell = None;
    selection.cursor = find_nearest_block(view.board.grid(), &projector, selection.cursor);
    if context.is_against_clock()
        && context.status_message().is_none()
        && view.board.visible_links().next().is_none()
        && let Some([from, to]) = view.board.hint().map(|path| path.ends())
    {
        camera.orbit.set_gap_layer(from.y.max(to.y));
        context.show_status_message("the only links are inside: spread the blocks (X)");
    }
}

fn show_hint(
    mut context: GameContext<BlockLink>,
    mut selection: ResMut<Selection>,
    mut camera: ResMut<BoardCamera>,
    mut shown_hints: MessageReader<HintShown>,
) {
    if shown_hints.read().count() > 0
        && let Some(path) = context.view().hint
    {
        camera.turn_to_cells(context.view().board.grid(), &path.ends());
        camera.orbit.target.zoom = camera.orbit.target.zoom.min(1.0);
        selection.cursor = Some(path.ends()[0]);
        context.sounds.play(&audio::HINT);
    }
}

fn update_hover(
    session: Res<Session<BlockLink>>,
    mut selection: ResMut<Selection>,
    mut picker: BlockPicker,
) {
    let is_dragging = selection.press.as_ref().is_some_and(|press| press.is_drag);
    let position =
        selection.pointer_position.filter(|_| session.is_against_clock() && !is_dragging);
    let pick = position.and_then(|position| picker.pick_block(position));
    selection.hovered_cell = pick.filter(|pick| !pick.is_removed).map(|pick| pick.cell);
}

fn update_board_status(
    session: Res<Session<BlockLink>>,
    selection: Res<Selection>,
    mut status: ResMut<BoardStatus>,
) {
    let board = &session.view().board;
    status.is_hint_free = session.view().hints_left.is_some() || !session.is_against_clock();
    status.has_partial_move = selection.selected_cell.is_some();
    status.accessible_label =
        match selection.cursor.and_then(|cell| Some((cell, board.kind(cell)?))) {
            _ if session.view().stage == Stage::Welcome => "Press Enter to start".into(),
            Some((cell @ Cell { x, y, z }, kind)) => {
                let state = if selection.selected_cell == Some(cell) { ", chosen" } else { "" };
                let row = match board.grid().geometry().is_flat() {
                    true => format!("row {}", board.grid().size()[1].cast_signed() - y),
                    false => format!("layer {}, row {}", y + 1, z + 1),
                };
                format!("{}{state}, column {}, {row}", block::get_label(kind), x + 1)
            }
            None => "No blocks are left".into(),
        };
}
