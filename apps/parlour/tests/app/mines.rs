use std::{fs, path::Path, time::Duration};

use bevy::{
    input::{ButtonState, mouse::MouseScrollUnit, mouse::MouseWheel, touch::TouchPhase},
    prelude::*,
    time::TimeUpdateStrategy,
};
use game_core::{Outcome, Rules, Seat, Seed};
use mines_core::{
    Cell, Deal, Field, Size,
    analysis::Statistics,
    replay::BoardFile,
    sweeper::{Action, Mark, Tile, View},
};
use parlour::{
    games::mines::{Mines, get_cell_position},
    screens::{AssistanceWarning, is_board_hidden},
    session::{GameChoices, Launch},
};
use tempfile::tempdir;

use crate::harness::{FRAME_DURATION, TestApp};

const LEFT: MouseButton = MouseButton::Left;
const RIGHT: MouseButton = MouseButton::Right;

impl TestApp {
    fn from_field(directory: &Path, field: &Field) -> Self {
        let path = directory.join("board.mbf");
        fs::write(&path, field.to_mbf()).unwrap();
        let mut app = Self::new(directory);
        app.launch_game::<Mines>(Launch::Import(path));
        app
    }

    fn get_mines_view(&self) -> View {
        self.get_session::<Mines>().view().clone()
    }

    fn get_tile(&self, x: u8, y: u8) -> Tile {
        self.get_session::<Mines>().view().tiles[Cell::new(x, y)]
    }

    fn get_tile_position(&mut self, x: u8, y: u8) -> Vec2 {
        self.get_board_rect().min + get_cell_position(self.world(), Cell::new(x, y))
    }

    fn click_tile(&mut self, x: u8, y: u8, button: MouseButton) {
        let position = self.get_tile_position(x, y);
        self.click_at(position, button);
    }

    fn send_button_at(&mut self, position: Vec2, button: MouseButton, state: ButtonState) {
        self.queue_pointer_move(position);
        self.queue_mouse_button(button, state);
        self.run_frames(2);
    }
}

fn create_small_field() -> Field {
    Field::from_rows(["*..*.", ".....", "*...*"]).unwrap()
}

#[test]
fn a_game_is_timed_from_the_first_click_resumed_and_won() {
    let directory = tempdir().unwrap();
    let mut app = TestApp::start_game::<Mines>(directory.path(), 1);
    app.run_frames(5);
    assert_eq!(app.get_session::<Mines>().millis(), 0);
    app.click_tile(4, 4, LEFT);
    assert_eq!((app.get_tile(4, 4), app.get_mines_view().deal), (Tile::Open(0), Deal::NoGuess));

    app.press_keys("p");
    let paused_at = app.get_session::<Mines>().millis();
    app.run_frames(5);
    assert!(paused_at > 0 && is_board_hidden(app.get_session::<Mines>()));
    assert_eq!(app.get_session::<Mines>().millis(), paused_at);

    let before = app.get_mines_view();
    drop(app);
    let mut app = TestApp::new(directory.path());
    app.launch_game::<Mines>(Launch::Resume);
    assert_eq!(app.get_mines_view(), before);
    while let Some(cell) = app.get_mines_view().find_best_moves().first() {
        app.click_tile(cell.x, cell.y, LEFT);
    }
    assert_eq!(app.get_mines_view().status.outcome(), Some(Outcome::Won(Seat::First)));
    app.wait_until(|app| app.has_visible_text("Field cleared"));
    assert!(app.has_visible_text("3BV/s") && app.has_visible_text("Best yet"));
    app.press_keys("Esc");
    assert_eq!(app.get_focused_label(), "Play again");
}

#[test]
fn a_cell_opens_on_release_unless_the_click_is_cancelled() {
    let directory = tempdir().unwrap();
    let mut app = TestApp::from_field(directory.path(), &create_small_field());
    let (pressed_position, outside) = (app.get_tile_position(1, 0), app.get_board_rect().min + 2.0);
    app.send_button_at(pressed_position, LEFT, ButtonState::Pressed);
    assert_eq!(app.get_mines_view().open_count, 0);
    app.send_button_at(outside, LEFT, ButtonState::Released);
    app.send_button_at(pressed_position, LEFT, ButtonState::Pressed);
    app.press_keys("Backspace");
    app.send_button_at(pressed_position, LEFT, ButtonState::Released);
    assert_eq!(app.get_mines_view().open_count, 0);

    app.send_button_at(pressed_position, LEFT, ButtonState::Pressed);
    app.send_button_at(pressed_position + 5.0, LEFT, ButtonState::Released);
    assert_eq!(app.get_tile(1, 0), Tile::Open(1));

    let (mine, safe) = (app.get_tile_position(0, 0), app.get_tile_position(4, 1));
    app.send_button_at(mine, LEFT, ButtonState::Pressed);
    app.send_button_at(safe, LEFT, ButtonState::Released);
    assert_eq!(
        (app.get_tile(0, 0), app.get_tile(4, 1)),
        (Tile::Closed(Mark::Clear), Tile::Open(2))
    );
}

#[test]
fn a_key_does_not_open_the_cell_that_the_pointer_left_behind_unseen() {
    let directory = tempdir().unwrap();
    let mut app = TestApp::from_field(directory.path(), &create_small_field());
    for position in [app.get_tile_position(4, 1), app.get_control_rect("Flag mode (M)").center()] {
        app.queue_pointer_move(position);
        app.run_frames(2);
    }
    app.press_keys("Space");
    assert_eq!(app.get_mines_view().open_count, 0);
    app.press_keys("Space");
    assert_eq!(app.get_tile(4, 1), Tile::Open(2));
}

#[test]
fn every_way_to_chord_needs_the_flags() {
    let directory = tempdir().unwrap();
    let mut app = TestApp::from_field(directory.path(), &create_small_field());
    app.click_tile(1, 0, LEFT);
    app.click_tile(1, 0, LEFT);
    assert!(
        app.has_visible_text("This 1 has 0 flags beside it")
            && app.get_mines_view().open_count == 1
    );

    app.click_tile(0, 0, RIGHT);
    let number = app.get_tile_position(1, 0);
    for buttons in [&[LEFT][..], &[MouseButton::Middle], &[LEFT, RIGHT], &[RIGHT, LEFT]] {
        for state in [ButtonState::Pressed, ButtonState::Released] {
            buttons.iter().for_each(|&button| app.send_button_at(number, button, state));
        }
        assert_eq!(app.get_mines_view().open_count, 5, "{buttons:?}");
        app.press_keys("Ctrl+z");
        assert_eq!(
            (app.get_mines_view().open_count, app.get_mines_view().flag_count),
            (1, 1),
            "{buttons:?}"
        );
    }
}

#[test]
fn flags_go_on_by_key_and_by_mode_and_a_loss_is_explained() {
    let directory = tempdir().unwrap();
    let mut app = TestApp::from_field(directory.path(), &create_small_field());
    app.click_tile(1, 0, LEFT);
    for key in ["Right", "f", "Enter"] {
        app.press_keys(key);
    }
    assert!(
        app.get_tile(2, 0) == Tile::Closed(Mark::Flag) && app.has_visible_text("remove the flag")
    );
    app.click_control("Flag mode (M)");
    app.click_tile(3, 0, LEFT);
    assert_eq!(app.get_mines_view().remaining_mine_count(), 2);

    app.press_keys("m");
    app.click_tile(0, 0, LEFT);
    assert_eq!((app.get_tile(0, 0), app.get_tile(2, 0)), (Tile::Exploded, Tile::WrongFlag));
    // The board's starting cell is still closed.
    app.wait_until(|app| app.has_visible_text("was 20%. The ticked cell was safe"));
    app.wait_until(|app| app.has_visible_text("Play again"));
    app.click_control("Play again");
    app.run_frames(3);
    assert!(app.get_control_rect("Flag mode (M)").width() > 50.0, "the panel is laid out afresh");
}

#[test]
fn a_hint_explains_itself_and_the_odds_count_as_help() {
    let directory = tempdir().unwrap();
    let mut app = TestApp::start_game::<Mines>(directory.path(), 1);
    app.press_keys("Enter");
    assert!(!app.get_session::<Mines>().is_assisted());
    app.press_keys("o");
    assert!(app.get_session::<Mines>().is_assisted());

    app.press_keys("h");
    app.wait_until(|app| app.has_visible_text("the ticked cell safe"));
    let cell = app.get_session::<Mines>().hint().unwrap().cell();
    app.press_keys("Enter");
    assert!(matches!(app.get_tile(cell.x, cell.y), Tile::Open(_)));
}

#[test]
fn the_odds_need_confirmation_before_they_cost_the_best_time() {
    let directory = tempdir().unwrap();
    let mut app = TestApp::start_game::<Mines>(directory.path(), 1);
    app.init_resource::<AssistanceWarning>();
    app.press_keys("Enter");
    app.press_keys("o");
    app.click_control("Cancel");
    assert!(!app.get_session::<Mines>().is_assisted());

    app.click_control("Show the odds (O)");
    app.click_control("Show them anyway");
    assert!(app.get_session::<Mines>().is_assisted());
    assert!(app.has_visible_text("The chance of a mine"));
    app.press_keys("o");
    assert!(app.has_visible_text("The odds are hidden"));
}

#[test]
fn a_large_board_zooms_about_the_pointer_and_a_drag_opens_nothing() {
    let directory = tempdir().unwrap();
    let size = Size::new(100, 100).unwrap();
    let field = Deal::NoGuess.lay(size, 2000, size.centre(), &mut Seed(1).rng()).unwrap();
    let mut app = TestApp::from_field(directory.path(), &field);
    app.run_frames(6);
    let start = app.get_mines_view().start.unwrap();
    let position = app.get_tile_position(start.x, start.y);
    assert!(app.get_board_rect().contains(position), "the cell to start from is in view");

    let get_cell_size =
        |app: &mut TestApp| app.get_tile_position(1, 0).x - app.get_tile_position(0, 0).x;
    let (before, window) = (get_cell_size(&mut app), Entity::PLACEHOLDER);
    app.queue_pointer_move(position);
    app.run_frames(1);
    app.queue_event(MouseWheel {
        unit: MouseScrollUnit::Line,
        x: 0.0,
        y: 2.0,
        window,
        phase: TouchPhase::Moved,
    });
    app.run_frames(7);
    assert!(get_cell_size(&mut app) > 1.4 * before);
    let zoomed = app.get_tile_position(start.x, start.y);
    assert!(zoomed.distance(position) < before);

    let drag = (zoomed - app.get_board_rect().center()).signum() * 60.0;
    app.send_button_at(zoomed - 2.0 * drag, LEFT, ButtonState::Pressed);
    app.send_button_at(zoomed - drag, LEFT, ButtonState::Released);
    assert!(app.get_tile_position(start.x, start.y).distance(zoomed + drag) < 2.0);
    app.send_button_at(zoomed - drag, LEFT, ButtonState::Pressed);
    app.send_button_at(zoomed - 1.3 * drag, LEFT, ButtonState::Released);
    assert_eq!(app.get_mines_view().open_count, 0, "not even a drag shorter than a cell");

    app.click_control("Whole board (0)");
    app.run_frames(4);
    app.click_tile(start.x, start.y, LEFT);
    assert_eq!(app.get_tile(start.x, start.y), Tile::Open(0));
}

#[test]
fn an_mbf_board_opens_and_a_damaged_one_is_named() {
    let directory = tempdir().unwrap();
    let mut app = TestApp::from_field(directory.path(), &create_small_field());
    assert_eq!(app.get_history::<Mines>().state().field(), Some(&create_small_field()));
    assert!(app.has_visible_text("May be needed"));

    let path = directory.path().join("truncated.mbf");
    fs::write(&path, [9, 9, 0, 10, 1]).unwrap();
    app.launch_game::<Mines>(Launch::Import(path));
    let notifications = app.list_notifications().concat();
    assert!(
        notifications.contains("truncated.mbf") && notifications.contains("has 24 bytes"),
        "{notifications}"
    );
}

#[test]
fn a_board_can_be_saved_and_tried_again() {
    let directory = tempdir().unwrap();
    let mut app = TestApp::start_game::<Mines>(directory.path(), 1);
    app.press_keys("Enter");
    let field = app.get_history::<Mines>().state().field().unwrap().clone();
    app.press_keys("Esc");
    app.click_control("Save this board…");
    let path = directory.path().join("b.mbf");
    app.type_text(path.to_str().unwrap());
    app.click_control("Save");
    assert_eq!(Field::from_mbf(&fs::read(path).unwrap()).as_ref(), Ok(&field));
    assert!(app.get_session::<Mines>().is_assisted(), "the file shows the mines");

    let mine = field.mines().next().unwrap();
    app.click_tile(mine.x, mine.y, LEFT);
    app.click_control("Pause and menu");
    app.click_control("Try this board again");
    assert_eq!(app.get_mines_view().open_count, 0);
    assert_eq!(app.get_history::<Mines>().state().field(), Some(&field));
}

#[test]
fn question_marks_follow_flags_once_they_are_turned_on() {
    let directory = tempdir().unwrap();
    let mut app = TestApp::start_game::<Mines>(directory.path(), 1);
    let cycle_mark = |app: &mut TestApp| {
        app.click_tile(0, 0, RIGHT);
        app.get_tile(0, 0)
    };
    assert_eq!([(); 2].map(|()| cycle_mark(&mut app)), [Mark::Flag, Mark::Clear].map(Tile::Closed));
    for label in ["Pause and menu", "Settings", "Question marks after flags", "Back", "Resume"] {
        app.click_control(label);
    }
    let expected = [Mark::Flag, Mark::Question, Mark::Clear].map(Tile::Closed);
    assert_eq!([(); 3].map(|()| cycle_mark(&mut app)), expected);
}

#[test]
fn the_result_neither_moves_nor_covers_a_wide_board() {
    let directory = tempdir().unwrap();
    let rows = ["***", "..*", "***", "", ""].map(|row| format!("{row:.<30}"));
    let mut app = TestApp::from_field(
        directory.path(),
        &Field::from_rows(rows.each_ref().map(String::as_str)).unwrap(),
    );
    let before = app.get_board_rect();
    assert!(before.width() > 1200.0, "the panel is below");
    app.click_tile(20, 3, LEFT);
    app.click_tile(2, 1, LEFT);
    app.wait_until(|app| {
        app.has_visible_text("You hit a mine") && app.has_visible_text("certainly a mine")
    });
    assert_eq!(app.get_board_rect(), before);
    assert!(app.get_control_rect("Copy the game code").min.y > before.max.y);
}

fn start_preset(directory: &Path, preset: &str) -> TestApp {
    let mut app = TestApp::new(directory);
    app.world_mut().resource_mut::<GameChoices<Mines>>().preset = preset.into();
    app.launch_game::<Mines>(Launch::New(Some(Seed(1))));
    app
}

#[test]
fn twenty_clicks_a_second_at_five_frames_a_second_are_timed_within_a_frame() {
    const CLICK_INTERVAL: Duration = Duration::from_millis(50);
    const CLICKS_PER_FRAME: usize = 4;
    let directory = tempdir().unwrap();
    let mut app = start_preset(directory.path(), "expert");
    let mut solution = app.get_history::<Mines>().clone();
    let mut cells = Vec::new();
    while let Some(hint) = solution.state().view(Seat::First).hint(Cell::default()) {
        solution.act(Seat::First, &Action::Open(hint.cell()), 0).unwrap();
        cells.push(hint.cell());
    }

    let frame_duration = CLICK_INTERVAL * CLICKS_PER_FRAME as u32;
    app.insert_resource(TimeUpdateStrategy::ManualDuration(frame_duration));
    let mut click_count = 0;
    for frame_cells in cells.chunks(CLICKS_PER_FRAME) {
        for cell in frame_cells {
            let position = app.get_tile_position(cell.x, cell.y);
            app.queue_pointer_move(position);
            app.queue_mouse_button(LEFT, ButtonState::Pressed);
            app.queue_mouse_button(LEFT, ButtonState::Released);
        }
        app.run_frames(1);
        click_count += frame_cells.len();
        assert_eq!(
            app.get_session::<Mines>().cursor(),
            click_count,
            "a click waited for a later frame"
        );
    }
    let result = &app.get_session::<Mines>().ending().unwrap().result;
    let true_duration = CLICK_INTERVAL * (cells.len() as u32 - 1);
    assert!(result.is_win() && 2 * cells.len() >= 208);
    assert!(
        Duration::from_millis(result.millis).abs_diff(true_duration) <= frame_duration,
        "{result:?}"
    );
}

#[test]
fn f2_and_the_restart_button_start_again_with_the_same_options() {
    let directory = tempdir().unwrap();
    let mut app = start_preset(directory.path(), "classic-intermediate");
    let restarts: [fn(&mut TestApp); 2] =
        [|app| app.press_keys("F2"), |app| app.click_control("Restart")];
    for restart in restarts {
        app.click_tile(3, 3, LEFT);
        assert!(app.get_mines_view().open_count > 0);
        restart(&mut app);
        app.wait_until(|app| app.get_mines_view().open_count == 0);
        app.run_frames(2);
        assert_eq!(app.get_session::<Mines>().config().variant, "Classic intermediate");
    }
}

#[test]
fn choosing_classic_rules_selects_the_classic_preset() {
    let directory = tempdir().unwrap();
    let mut app = TestApp::start_game::<Mines>(directory.path(), 1);
    for label in ["New game", "Expert", "Classic random"] {
        app.click_control(label);
    }
    let choices = app.world().resource::<GameChoices<Mines>>();
    assert_eq!((choices.preset.as_str(), choices.custom), ("classic-expert", None));
}

#[test]
fn a_fixed_cell_size_applies_at_once() {
    let directory = tempdir().unwrap();
    let mut app = TestApp::start_game::<Mines>(directory.path(), 1);
    for label in ["Pause and menu", "Settings", "Fixed cell size", "Back", "Resume"] {
        app.click_control(label);
    }
    assert!((app.get_tile_position(1, 0).x - app.get_tile_position(0, 0).x - 24.0).abs() < 0.01);
}

#[test]
fn clicks_are_counted_across_a_resume_and_exported_with_the_replay() {
    let directory = tempdir().unwrap();
    let mut app = TestApp::from_field(directory.path(), &create_small_field());
    // An opened number, a chord that lacks its flag, a flag, and a right click on the number.
    for (x, button) in [(1, LEFT), (1, LEFT), (0, RIGHT), (1, RIGHT)] {
        app.click_tile(x, 0, button);
    }
    drop(app);
    let mut app = TestApp::new(directory.path());
    app.launch_game::<Mines>(Launch::Resume);
    app.click_tile(1, 0, LEFT);
    app.click_tile(3, 0, LEFT);
    app.wait_until(|app| {
        app.has_visible_text("You hit a mine") && app.has_visible_text("Needless guess")
    });
    for text in ["2, 2, 2", "2 of 6", "3 of 6", "Estimated time", "50%"] {
        assert!(app.has_visible_text(text), "{text:?} is not among {:?}", app.list_texts());
    }
    let result = app.get_session::<Mines>().ending().unwrap().result.clone();
    assert_eq!(
        (result.statistics["clicks"], result.statistics.get("no_flag_seconds")),
        (6.0, None)
    );

    app.click_control("Pause and menu");
    app.click_control("Save this replay…");
    let path = directory.path().join("g.evf");
    app.type_text(path.to_str().unwrap());
    app.click_control("Save");
    let Ok(BoardFile::Replay(replay)) = BoardFile::parse(&fs::read(path).unwrap(), "evf") else {
        panic!("the export is not a replay");
    };
    let statistics = Statistics::compute(&replay.history, &replay.trace);
    assert_eq!(
        (statistics.click_count(), statistics.wasted_clicks, replay.millis),
        (6, 2, result.millis)
    );
}

#[test]
fn an_imported_replay_runs_in_real_time_and_can_be_reviewed_and_played() {
    let directory = tempdir().unwrap();
    let path = directory.path().join("game.RAWVF");
    let events = "0.00 lr 1 1\n1.00 lc 3 2\n1.05 lr 3 2\n5.00 lc 4 1\n5.05 lr 4 1";
    fs::write(&path, format!("Player: Ann\nBoard:\n00*0\n0000\nEvents:\n{events}")).unwrap();
    let mut app = TestApp::new(directory.path());
    app.drop_file(&path);
    app.wait_until(|app| app.has_visible_text("Ann") && app.has_visible_text("Needless guess"));

    app.press_keys("Space");
    let frame_millis = FRAME_DURATION.as_millis() as u64;
    let step_frame = |app: &mut TestApp| {
        let before = app.get_session::<Mines>().millis();
        app.run_frames(1);
        let session = app.get_session::<Mines>();
        assert_eq!(session.cursor(), 1 + usize::from(session.millis() >= 1050));
        session.millis() - before
    };
    assert!((0..12).all(|_| step_frame(&mut app).abs_diff(frame_millis) <= 1));
    app.click_control("Faster (Up)");
    assert!(step_frame(&mut app).abs_diff(2 * frame_millis) <= 1);
    app.wait_until(|app| !app.get_session::<Mines>().is_replay_playing());
    assert_eq!(app.get_session::<Mines>().millis(), 5050);

    app.click_control("Previous guess");
    assert_eq!(app.get_session::<Mines>().cursor(), 1);
    assert!(
        app.has_visible_text("Next click: a needless guess. The chance of a mine there was 50%")
    );
    app.press_keys("o");
    assert!(app.has_visible_text("The chance of a mine, in percent"));
    app.click_control("Play this board");
    app.wait_until(|app| app.get_session::<Mines>().can_act());
    assert_eq!(app.get_history::<Mines>().state().field().unwrap().rows(), ["..*.", "...."]);
}

#[test]
fn with_fair_guesses_a_needless_guess_on_a_safe_cell_loses() {
    let directory = tempdir().unwrap();
    let mut app = start_preset(directory.path(), "fair-expert");
    app.click_tile(15, 8, LEFT);
    assert!(app.has_visible_text("Safe if forced"));
    let odds = app.get_mines_view().position().odds().unwrap();
    assert!(odds.safe_cells().next().is_some());
    let field = app.get_history::<Mines>().state().field().unwrap();
    let is_lucky = |&(cell, probability): &(Cell, f64)| probability > 0.0 && !field.is_mine(cell);
    let (cell, _) = odds.closed_cells().find(is_lucky).unwrap();
    app.click_tile(cell.x, cell.y, LEFT);
    assert_eq!(app.get_tile(cell.x, cell.y), Tile::Exploded);
    app.wait_until(|app| app.has_visible_text("a needless guess always loses"));
}
