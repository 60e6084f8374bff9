//! Animates and paints the board of Minesweeper.

use bevy::prelude::*;
use game_core::Outcome;
use mines_core::{
    Cell,
    sweeper::{Action, Event, Mark},
};
use parlour_ui::{Ui, paint::Painter, scene::BoardLayer};

use super::{
    Mines,
    hints::{OddsOverlay, draw_hint},
    input::{FlagMode, SHARED_START_MESSAGE, has_no_target},
    review::GameReview,
    trace::Trace,
};
use crate::{
    games::mines::{
        board::{
            Board, BoardReadOnly, BoardReadOnlyItem, BoardSystems, MineGame, TileKind, art,
            overlays, viewport::iter_visible_cells,
        },
        sounds,
    },
    session::{EventApplied, GameContext, GameSystems, GameUpdate, StateReset},
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        GameUpdate::for_game::<Mines>(),
        (
            (show_reset, animate_events)
                .chain()
                .before(BoardSystems::Advance)
                .in_set(GameSystems::Animate),
            paint_board.in_set(GameSystems::Present),
        ),
    );
}

fn show_reset(
    mut context: GameContext<Mines>,
    mut board: Single<Board>,
    mut resets: MessageReader<StateReset<Mines>>,
) {
    let Some(reset) = resets.read().last() else { return };
    let view = context.view();
    board.set_tiles(Mines::create_tiles(view), None);
    if let Some(cell) = view.last_cell.or(view.start).filter(|_| reset.before.is_none()) {
        board.move_cursor(cell);
    }
    if view.open_count == 0 && context.can_act() {
        let message = match view.start {
            Some(_) if context.is_shared_deal() => SHARED_START_MESSAGE,
            Some(_) => "start at the ticked cell: any other may be a mine",
            None => "start anywhere: the first click is safe",
        };
        context.show_status_message(message);
    }
}

fn animate_events(
    mut context: GameContext<Mines>,
    mut board: Single<Board>,
    mut events: MessageReader<EventApplied<Mines>>,
) {
    for EventApplied { event, after, .. } in events.read() {
        let (origin, sound) = match event {
            Event::Opened { clicked, cells, .. } => {
                (*clicked, sounds::select_opening_sound(cells.len()))
            }
            Event::Exploded { mines, .. } => (mines[0], &sounds::EXPLOSION),
            Event::Marked(cell, Mark::Flag) => (*cell, &sounds::FLAG),
            Event::Marked(cell, _) => (*cell, &sounds::UNFLAG),
        };
        context.sounds.play(sound);
        if context.is_replay() {
            // As after a press, so that the pointer never acts on a cell that still looks closed.
            board.animation.skip_delays();
            board.viewport_control.scroll_to(origin);
        }
        board.set_tiles(Mines::create_tiles(after), Some(origin));
        match after.status.outcome() {
            Some(Outcome::Lost) => board.animation.start_explosion(origin, 2.4),
            Some(_) => board.animation.start_highlight(),
            None => {}
        }
    }
}

/// Returns the cells that releasing the held buttons would open.
fn list_pressed_cells(
    context: &GameContext<Mines>,
    board: &BoardReadOnlyItem,
    flag_mode: &FlagMode,
) -> Vec<Cell> {
    let (view, click) =
        (context.view(), board.cursor.get_pending_click().filter(|_| context.can_act()));
    let action = click.map(|click| flag_mode.to_action(view, context.preferences(), click, false));
    match action.filter(|&action| !has_no_target(view, action)) {
        Some(Action::Open(cell)) if board.tiles[cell] != TileKind::Flag => vec![cell],
        Some(Action::Chord(cell)) => view.chord_targets(cell).collect(),
        _ => Vec::new(),
    }
}

fn paint_board(
    context: GameContext<Mines>,
    mut ui: ResMut<Ui>,
    board: Single<(BoardReadOnly, &mut BoardLayer)>,
    flag_mode: Res<FlagMode>,
    odds: Res<OddsOverlay>,
    review: Res<GameReview>,
    trace: Res<Trace>,
) {
    let ((board, mut layer), view) = (board.into_inner(), context.view());
    let draw_overlays = |painter: &mut Painter| {
        if context.preferences().has_flag_warnings && view.flag_count > 0 {
            for cell in iter_visible_cells(board.viewport, board.tiles.size()) {
                if matches!(board.tiles[cell], TileKind::Open(number @ 1..) if view.count_adjacent_flags(cell) > number.into())
                {
                    overlays::draw_flag_warning(painter, cell);
                }
            }
        }
        odds.draw(painter, &board);
        review.draw(painter, &context);
        if let Some(record) = context.finished_record().filter(|_| context.is_replay()) {
            trace.draw(painter, record.played(), context.millis());
        }
        if context.can_act() {
            draw_guides(painter, &context, &board, &flag_mode);
        }
    };
    let pressed_cells = list_pressed_cells(&context, &board, &flag_mode);
    board.paint(&mut ui, &mut layer, &pressed_cells, draw_overlays, |_| {});
}

/// Paints the starting cell, the hint and the cursor.
fn draw_guides(
    painter: &mut Painter,
    context: &GameContext<Mines>,
    board: &BoardReadOnlyItem,
    flag_mode: &FlagMode,
) {
    if let Some(start) = context.view().start.filter(|&start| board.tiles[start].is_closed()) {
        overlays::draw_badge(painter, start, "check");
    }
    if let Some(hint) = context.hint() {
        draw_hint(painter, hint, board.tiles);
    }
    if board.cursor.is_visible(&context.surface) {
        overlays::draw_cursor(painter, board.get_cursor_cell());
    } else if let Some(cell) = board.cursor.get_hovered_cell()
        && board.tiles[cell].is_closed()
        && board.cursor.get_pending_click().is_none()
    {
        overlays::draw_hover(painter, cell);
        if flag_mode.is_enabled && board.tiles[cell] == TileKind::Closed {
            let rect = art::get_cell_rect(cell, 1.0);
            painter.with_opacity(0.45, |painter| art::draw_piece(painter, rect, TileKind::Flag));
        }
    }
}
