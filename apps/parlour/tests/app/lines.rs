use bevy::{input::ButtonState, prelude::*};
use lines_core::{Cell, Move, View};
use parlour::games::lines::{GridLayout, Lines};
use tempfile::tempdir;

use crate::harness::TestApp;

impl TestApp {
    pub fn get_lines_view(&self) -> View {
        self.get_session::<Lines>().view().clone()
    }

    /// In window coordinates.
    pub fn get_lines_cell_position(&mut self, cell: Cell) -> Vec2 {
        let board = self.get_board_rect();
        board.min
            + GridLayout::new(&self.get_lines_view().board, board.size()).get_cell_position(cell)
    }

    /// Makes the first legal move, by mouse.
    pub fn play_lines_move(&mut self) -> Move {
        let step = self.get_lines_view().legal_moves().next().unwrap();
        for cell in [step.from, step.to] {
            let position = self.get_lines_cell_position(cell);
            self.click_at(position, MouseButton::Left);
        }
        step
    }
}

#[test]
fn two_clicks_move_a_ball_and_undo_does_not_reroll() {
    let directory = tempdir().unwrap();
    let mut app = TestApp::start_game::<Lines>(directory.path(), 1);
    let start = app.get_lines_view();
    let step = app.play_lines_move();
    let after = app.get_lines_view();
    assert_eq!(after.board.get(step.to), start.board.get(step.from));
    assert_eq!((after.board.ball_count(), after.score), (6, 1));
    assert!(!app.get_session::<Lines>().is_assisted());

    // The ball is still travelling.
    app.press_keys("Ctrl+z");
    assert_eq!(app.get_lines_view(), start);
    assert!(app.has_visible_text("assisted"));
    app.click_control("Redo");
    assert_eq!(app.get_lines_view(), after);
    app.click_control("Undo");
    app.play_lines_move();
    assert_eq!(app.get_lines_view(), after);
}

#[test]
fn clicks_that_arrive_in_one_frame_all_count() {
    let directory = tempdir().unwrap();
    let mut app = TestApp::start_game::<Lines>(directory.path(), 2);
    let mut expected = app.get_history::<Lines>().clone();
    for _ in 0..3 {
        let step = expected.state().position().legal_moves().last().unwrap();
        expected.act(game_core::Seat::First, &step, 0).unwrap();
        for cell in [step.from, step.to] {
            let position = app.get_lines_cell_position(cell);
            app.queue_pointer_move(position);
            app.queue_mouse_button(MouseButton::Left, ButtonState::Pressed);
            app.queue_mouse_button(MouseButton::Left, ButtonState::Released);
        }
    }
    app.run_frames(1);
    assert_eq!(&app.get_lines_view(), expected.state().position());
}

#[test]
fn a_ball_can_be_dragged_or_moved_by_keyboard() {
    let directory = tempdir().unwrap();
    let mut app = TestApp::start_game::<Lines>(directory.path(), 3);
    let step = app.get_lines_view().legal_moves().next().unwrap();
    for (cell, state) in [(step.from, ButtonState::Pressed), (step.to, ButtonState::Released)] {
        let position = app.get_lines_cell_position(cell);
        app.queue_pointer_move(position);
        app.queue_mouse_button(MouseButton::Left, state);
    }
    app.run_frames(2);
    assert_eq!(app.get_lines_view().moves, 1);

    let (mut cursor, before) = (step.from, app.get_lines_view());
    let step = before.legal_moves().next().unwrap();
    for cell in [step.from, step.to] {
        for (from, to, keys) in
            [(cursor.x, cell.x, ["Left", "Right"]), (cursor.y, cell.y, ["Up", "Down"])]
        {
            (0..from.abs_diff(to)).for_each(|_| app.press_keys(keys[usize::from(to > from)]));
        }
        app.press_keys("Enter");
        cursor = cell;
    }
    assert_eq!(app.get_lines_view().board.get(step.to), before.board.get(step.from));
}

#[test]
fn enter_straight_after_h_waits_for_the_hint() {
    let directory = tempdir().unwrap();
    let mut app = TestApp::start_game::<Lines>(directory.path(), 4);
    let hint = app.get_lines_view().hint().unwrap();
    ["h", "Enter"].into_iter().for_each(|key| app.queue_keys(key));
    app.wait_until(|app| app.get_lines_view().moves == 1);
    assert!(!app.get_lines_view().board.is_free(hint.to));
}

#[test]
fn a_hint_is_a_legal_move_and_marks_the_game() {
    let directory = tempdir().unwrap();
    let mut app = TestApp::start_game::<Lines>(directory.path(), 4);
    app.press_keys("h");
    app.wait_until(|app| app.get_session::<Lines>().hint().is_some());
    let hint = *app.get_session::<Lines>().hint().unwrap();
    assert!(app.get_lines_view().check_move(hint).is_ok());
    assert!(app.get_session::<Lines>().is_assisted());

    app.press_keys("Enter");
    assert!(!app.get_lines_view().board.is_free(hint.to));
}
