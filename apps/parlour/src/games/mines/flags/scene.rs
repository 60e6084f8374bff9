//! Animates and paints the board of Flags.

use bevy::prelude::*;
use game_core::Seat;
use mines_core::{
    Cell,
    analysis::ClickKind,
    flags::{Action, BOMB_RADIUS, Tile},
};
use parlour_ui::{
    Ui,
    paint::Painter,
    scene::BoardLayer,
    theme::{self, mix_colors},
};

use super::{Flags, get_color_name, hud::Scoreboard, input::Bomb};
use crate::{
    audio::PlaybackOptions,
    games::mines::{
        board::{
            Board, BoardReadOnly, BoardSystems, MineGame, TileKind,
            art::{self, FRAME_WIDTH},
            overlays,
        },
        sounds,
    },
    session::{EventApplied, GameContext, GameSystems, GameUpdate, StateReset},
    text_format::format_count,
};

/// Each mine of a turn sounds a semitone higher, up to this many.
const MAX_PITCH_STEPS: u8 = 12;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        GameUpdate::for_game::<Flags>(),
        (
            (animate_changes, reveal_mines)
                .chain()
                .before(BoardSystems::Advance)
                .in_set(GameSystems::Animate),
            paint_board.in_set(GameSystems::Present),
        ),
    );
}

fn animate_changes(
    mut context: GameContext<Flags>,
    mut board: Single<Board>,
    mut resets: MessageReader<StateReset<Flags>>,
    mut events: MessageReader<EventApplied<Flags>>,
    mut pitch_steps: Local<u8>,
) {
    if resets.read().count() > 0 {
        *pitch_steps = 0;
        board.set_tiles(Flags::create_tiles(context.view()), None);
    }
    for EventApplied { event, after, .. } in events.read() {
        let cell = event.action.cell();
        board.set_tiles(Flags::create_tiles(after), Some(cell));
        if !context.is_person(event.seat) || context.is_replay() {
            board.viewport_control.scroll_to(cell);
        }
        let steps = std::mem::take(&mut *pitch_steps);
        if let Action::Bomb(_) = event.action {
            board.animation.start_explosion(cell, 3.2);
            context.sounds.play(&sounds::EXPLOSION);
            let (name, found) =
                (get_color_name(event.seat), format_count(event.mines.len() as u64, "mine"));
            context.show_status_message(format!("{name}'s bomb found {found}"));
        } else if event.mines.is_empty() {
            context.sounds.play(sounds::select_opening_sound(event.cells.len()));
        } else {
            *pitch_steps = (steps + 1).min(MAX_PITCH_STEPS);
            let options = PlaybackOptions { pitch: (f32::from(steps) / 12.0).exp2(), ..default() };
            context.sounds.play_with_options(&sounds::SCORE, options);
        }
        if after.status.outcome().is_some() {
            board.animation.start_highlight();
        }
    }
}

/// Shows the mines that nobody found, once the game has ended in any way.
fn reveal_mines(context: GameContext<Flags>, mut board: Single<Board>) {
    let Some(record) = context.finished_record().filter(|_| context.status().turn().is_none())
    else {
        return;
    };
    let field = &record.setup().field;
    let is_hidden_mine =
        |&cell: &Cell| field.is_mine(cell) && board.tiles[cell] == TileKind::Closed;
    let hidden_mines: Vec<_> = field.size().cells().filter(is_hidden_mine).collect();
    if !hidden_mines.is_empty() {
        let mut tiles = Flags::create_tiles(context.view());
        hidden_mines.into_iter().for_each(|cell| tiles[cell] = TileKind::Mine);
        // Without an origin, the last move's explosion and the highlight would be cancelled.
        let origin = record.played().last().map(|entry| entry.event.action.cell());
        board.set_tiles(tiles, origin);
    }
}

fn paint_board(
    context: GameContext<Flags>,
    mut ui: ResMut<Ui>,
    board: Single<(BoardReadOnly, &mut BoardLayer)>,
    bomb: Res<Bomb>,
    scoreboard: Res<Scoreboard>,
) {
    let ((board, mut layer), view) = (board.into_inner(), context.view());
    let pressed_cell = (board.cursor.get_pending_click())
        .filter(|&(_, kind)| kind == ClickKind::Left && !bomb.is_armed && context.can_act())
        .map(|(cell, _)| cell);
    let draw_overlays = |painter: &mut Painter| {
        for seat in Seat::BOTH.into_iter().filter(|_| context.preferences().marks_last_moves) {
            view.last_actions[seat]
                .into_iter()
                .for_each(|action| draw_move_marker(painter, seat, action));
        }
        match context.hint() {
            Some(&Action::Open(cell)) => overlays::draw_badge(painter, cell, "flag"),
            Some(&Action::Bomb(cell)) => {
                draw_bomb_target(painter, cell, painter.theme[theme::HINT])
            }
            None => {}
        }
        let Some(seat) = view.status.turn().filter(|_| context.can_act()) else { return };
        let is_cursor_visible = board.cursor.is_visible(&context.surface);
        match is_cursor_visible.then(|| board.get_cursor_cell()).or(board.cursor.get_hovered_cell())
        {
            Some(cell) if bomb.is_armed => {
                draw_bomb_target(painter, cell, art::get_player_color(painter.theme, seat))
            }
            Some(cell) if is_cursor_visible => overlays::draw_cursor(painter, cell),
            Some(cell) if view.tiles[cell] == Tile::Closed && pressed_cell.is_none() => {
                let rect = art::get_cell_rect(cell, 1.0);
                painter.with_opacity(0.4, |painter| art::draw_player_tile(painter, rect, seat));
            }
            _ => {}
        }
    };
    let draw_turn_outline = |painter: &mut Painter| {
        let rect = board.viewport.get_covered_frame().inflate(FRAME_WIDTH + 4.0);
        for seat in Seat::BOTH {
            let color =
                art::get_player_color(painter.theme, seat).with_alpha(scoreboard.emphasis[seat]);
            painter.stroke_rect(rect, 0.6 * FRAME_WIDTH + 4.0, 3.0, color);
        }
    };
    board.paint(&mut ui, &mut layer, pressed_cell.as_slice(), draw_overlays, draw_turn_outline);
}

/// Returns the area that `action` opens directly.
fn get_action_rect(action: Action) -> Rect {
    let radius = if let Action::Bomb(_) = action { BOMB_RADIUS } else { 0 };
    art::get_cell_rect(action.cell(), f32::from(2 * radius + 1))
}

/// Outlines a move: with a circle for Red, and a square for Blue.
pub fn draw_move_marker(painter: &mut Painter, seat: Seat, action: Action) {
    let radius = if seat == Seat::First { 0.56 } else { 0.08 };
    let color = mix_colors(art::get_player_color(painter.theme, seat), Color::WHITE, 0.25);
    overlays::draw_outline(painter, get_action_rect(action).inflate(0.06), radius, color);
}

pub fn draw_bomb_target(painter: &mut Painter, cell: Cell, color: Color) {
    let rect = get_action_rect(Action::Bomb(cell));
    painter.fill_rect(rect, 0.15, color.with_alpha(0.2));
    overlays::draw_outline(painter, rect, 0.15, color);
    overlays::draw_badge(painter, cell, "bomb");
}
