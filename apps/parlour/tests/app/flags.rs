use bevy::prelude::*;
use game_core::{BySeat, Outcome, Seat, Status};
use mines_core::{
    Cell,
    flags::{Action, Options, Tile, View},
};
use parlour::{
    games::mines::{Flags, get_cell_position},
    session::{GameChoices, Launch},
};
use tempfile::tempdir;

use crate::harness::TestApp;

impl TestApp {
    fn get_flags_view(&self) -> View {
        self.get_session::<Flags>().view().clone()
    }

    fn click_flags_cell(&mut self, cell: Cell) {
        self.click_board(get_cell_position(self.world(), cell), MouseButton::Left);
    }

    /// Finds a closed mine or a closed safe cell, from the hidden field.
    fn find_closed_cell(&self, is_mine: bool) -> Cell {
        let (field, view) =
            (&self.get_history::<Flags>().record().setup.field, self.get_flags_view());
        let is_match =
            |&cell: &Cell| field.is_mine(cell) == is_mine && view.tiles[cell] == Tile::Closed;
        field.size().cells().find(is_match).unwrap()
    }
}

#[test]
fn the_computer_answers_a_miss_and_undo_returns_to_the_player() {
    let directory = tempdir().unwrap();
    let mut app = TestApp::start_game::<Flags>(directory.path(), 1);
    app.click_flags_cell(app.find_closed_cell(true));
    assert_eq!(
        (app.get_flags_view().scores.first, app.get_flags_view().status),
        (1, Status::Turn(Seat::First))
    );
    assert!(app.has_visible_text("Red to move") && app.has_visible_text("needs 25"));

    let before = app.get_flags_view();
    app.click_flags_cell(app.find_closed_cell(false));
    assert!(app.has_visible_text("Blue to move"));
    app.wait_until(|app| app.get_flags_view().last_actions.second.is_some());
    app.press_keys("Ctrl+z");
    assert_eq!(app.get_flags_view(), before);
}

#[test]
fn two_people_play_to_the_end_with_a_bomb() {
    let directory = tempdir().unwrap();
    let mut app = TestApp::new(directory.path());
    let mut choices = app.world_mut().resource_mut::<GameChoices<Flags>>();
    choices.computers = Some(BySeat::new(None, None));
    choices.custom = Some(Options { width: 5, height: 5, mines: 9, bombs: true });
    app.launch_game::<Flags>(Launch::New(Some(game_core::Seed(2))));

    app.press_keys("b");
    assert!(app.has_visible_text("only while you are behind"));
    app.click_flags_cell(app.find_closed_cell(true));
    app.click_flags_cell(app.find_closed_cell(false));
    app.click_control("Bomb (B)");
    app.click_flags_cell(Cell::new(2, 2));
    let view = app.get_flags_view();
    assert_eq!(
        (view.scores, view.last_actions.second),
        (BySeat::new(1, 8), Some(Action::Bomb(Cell::new(2, 2))))
    );
    assert_eq!(view.status.outcome(), Some(Outcome::Won(Seat::Second)));
    app.wait_until(|app| app.has_visible_text("Blue wins"));
}
