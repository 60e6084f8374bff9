use bevy::{prelude::*, window::WindowCloseRequested};
use parlour::{
    games::lines::Lines, screens::Screen, session::Game, session::Launch, storage::StorageWorker,
};
use parlour_storage::{Profiles, Storage};
use parlour_ui::{Ui, theme};
use tempfile::tempdir;

use crate::harness::{FRAME_DURATION, TestApp};

#[test]
fn custom_options_are_typed_and_remembered() {
    let directory = tempdir().unwrap();
    let mut app = TestApp::new(directory.path());
    assert_eq!(app.get_focused_label(), "Play Color Lines");
    app.click_control("New game of Color Lines");
    app.click_control("Columns");
    app.type_text("12");
    app.click_control("Rows: less");
    app.click_control("Start");
    assert_eq!(app.get_screen(), Screen::Play("lines"));
    assert!(app.has_visible_text("12×8, 6 colours"));

    let mut app = TestApp::new(directory.path());
    app.press_keys("Enter");
    app.run_frames(2);
    assert_eq!((app.get_lines_view().board.width(), app.get_lines_view().board.height()), (12, 8));
    assert_eq!(app.list_notifications(), [""; 0]);
}

#[test]
fn a_rejected_click_shows_its_reason() {
    let directory = tempdir().unwrap();
    let mut app = TestApp::start_game::<Lines>(directory.path(), 1);
    let view = app.get_lines_view();
    let empty = view.board.cells().find(|cell| view.board.is_free(*cell)).unwrap();
    let position = app.get_lines_cell_position(empty);
    app.click_at(position, MouseButton::Left);
    assert!(app.has_visible_text("Choose a ball first"));
}

/// A game that ends within a few moves.
pub const TINY_PRESET: &str =
    r#"(name: "Tiny", order: 0, options: (width: 5, height: 5, colours: 10, balls_per_turn: 10))"#;

pub fn start_tiny_game(directory: &std::path::Path, seed: u64) -> TestApp {
    crate::harness::write_user_file(directory, "presets/lines/tiny.ron", TINY_PRESET);
    TestApp::start_game::<Lines>(directory, seed)
}

impl TestApp {
    pub fn play_until_board_is_full(&mut self) {
        while !self.get_lines_view().is_over() {
            self.play_lines_move();
        }
        self.wait_until(|app| app.has_visible_text("The board is full"));
        self.run_frames(3);
    }
}

#[test]
fn a_finished_game_is_named_ranked_and_replayed() {
    let directory = tempdir().unwrap();
    let mut app = start_tiny_game(directory.path(), 1);
    let start = app.get_lines_view();
    app.play_until_board_is_full();
    let end = app.get_lines_view();
    assert_eq!(app.get_focused_label(), "Your name");
    app.type_text("Zoë");
    app.click_control("x");
    app.run_frames(1);
    app.press_keys("Enter");
    assert!(app.has_visible_text("Best yet: Zoëx"), "{:?}", app.list_texts());

    let mut app = TestApp::new(directory.path());
    assert_eq!(app.get_focused_label(), "Play Color Lines", "nothing is left to continue");
    app.click_control("Scores of Color Lines");
    assert!(app.has_visible_text("Zoëx"));
    app.click_control("Past games");
    app.click_control("Watch the replay");
    assert_eq!(app.get_lines_view(), start);
    app.press_keys("Right");
    assert_eq!(app.get_lines_view().moves, 1);
    app.press_keys("End");
    assert_eq!(app.get_lines_view(), end);
    app.click_control("Move");
    assert!((1..end.moves).contains(&app.get_lines_view().moves), "the middle of the track");
    app.click_control("Play (Space)");
    app.wait_until(|app| app.get_lines_view() == end);
    app.click_control("Close the replay");
    assert_eq!(app.get_screen(), Screen::Scores("lines"));
    assert!(app.has_visible_text("points in"), "the list of past games is still open");
}

#[test]
fn help_keeps_a_game_out_of_the_high_scores_and_spoils_no_earlier_result() {
    let directory = tempdir().unwrap();
    let mut app = start_tiny_game(directory.path(), 2);
    app.play_until_board_is_full();
    app.press_keys("Esc");
    for _ in 0..2 {
        app.press_keys("Ctrl+z");
        app.play_until_board_is_full();
    }
    assert!(app.has_visible_text("Played with help"));

    let mut storage = Storage::new(directory.path().into());
    let results = storage.load_results(Lines::INFO.to_kind());
    assert_eq!(
        results.as_slice().iter().map(|game| game.assisted).collect::<Vec<_>>(),
        [false, true]
    );
    assert_eq!(results.list_high_scores("Tiny"), [&results.as_slice()[0]]);
}

#[test]
fn the_clock_stops_during_a_pause_and_on_other_screens() {
    let directory = tempdir().unwrap();
    let mut app = TestApp::start_game::<Lines>(directory.path(), 1);
    for key in ["Esc", "F1"] {
        let before = app.get_session::<Lines>().millis();
        app.run_frames(5);
        assert_eq!(
            app.get_session::<Lines>().millis() - before,
            5 * FRAME_DURATION.as_millis() as u64
        );
        app.press_keys(key);
        let stopped = app.get_session::<Lines>().millis();
        app.run_frames(5);
        assert_eq!(app.get_session::<Lines>().millis(), stopped);
        app.press_keys("Esc");
    }
}

#[test]
fn settings_are_reached_by_keyboard_and_kept() {
    let directory = tempdir().unwrap();
    let mut app = TestApp::new(directory.path());
    app.tab_to("Settings");
    app.press_keys("Enter");
    app.tab_to("Midnight");
    app.press_keys("Space");
    app.tab_to("Colour in hexadecimal");
    app.type_text("#102030");
    app.run_frames(5);

    let app = TestApp::new(directory.path());
    let theme = &app.world().resource::<Ui>().theme;
    assert_eq!(theme[theme::FELT], theme::color_from_hex(0x102030));
    assert_eq!(theme[theme::ACCENT], theme::color_from_hex(0x8fc1f2), "the theme file's accent");
}

#[test]
fn a_portrait_is_cropped_not_stretched_and_a_bad_one_is_refused() {
    let directory = tempdir().unwrap();
    let wide = image::RgbImage::from_fn(90, 30, |x, _| {
        image::Rgb([if (30..60).contains(&x) { 200 } else { 0 }; 3])
    });
    wide.save(directory.path().join("wide.png")).unwrap();
    std::fs::write(
        directory.path().join("broken.png"),
        &std::fs::read(directory.path().join("wide.png")).unwrap()[..60],
    )
    .unwrap();

    let mut app = TestApp::new(directory.path());
    app.click_control("Players");
    app.drop_file(&directory.path().join("broken.png"));
    app.wait_until(|app| app.has_visible_text("broken.png: it is not a whole"));
    app.drop_file(&directory.path().join("wide.png"));
    let stored = directory.path().join("portraits/1.png");
    app.wait_until(|_| stored.exists());
    assert_eq!(
        image::open(stored).unwrap().into_rgb8(),
        image::RgbImage::from_pixel(30, 30, image::Rgb([200; 3]))
    );
}

#[test]
fn a_new_player_does_not_inherit_the_games_of_a_removed_one() {
    let mut profiles = Profiles::default();
    let removed = profiles.add_profile();
    profiles.remove_profile(removed);
    assert_ne!(profiles.add_profile(), removed);
}

#[test]
fn closing_the_window_keeps_the_clock() {
    let directory = tempdir().unwrap();
    let mut app = TestApp::start_game::<Lines>(directory.path(), 1);
    app.play_lines_move();
    app.run_frames(30);
    let played = app.get_session::<Lines>().millis();
    let window = app.window;
    app.world_mut().write_message(WindowCloseRequested { window });
    while app.should_exit().is_none() {
        app.update();
    }
    drop(app);

    let mut app = TestApp::new(directory.path());
    app.launch_game::<Lines>(Launch::Resume);
    assert!(app.get_session::<Lines>().millis() >= played);
}

#[test]
fn home_offers_to_continue_a_game_that_a_slow_disk_has_yet_to_save() {
    let directory = tempdir().unwrap();
    let mut app = TestApp::start_game::<Lines>(directory.path(), 1);
    app.press_keys("h");
    app.wait_until(|app| app.get_session::<Lines>().hint().is_some());
    let (release, stalled) = std::sync::mpsc::channel::<()>();
    app.world().resource::<StorageWorker>().enqueue_task(move |_| _ = stalled.recv());
    app.should_wait_for_io = false;
    app.press_keys("Enter");
    app.click_control("Home");
    drop(release);
    app.wait_until(|app| app.get_focused_label() == "Continue Color Lines");
}

#[test]
fn enter_on_a_finished_board_leads_to_the_result() {
    let directory = tempdir().unwrap();
    let mut app = start_tiny_game(directory.path(), 1);
    app.play_until_board_is_full();
    app.press_keys("Esc");
    let center = app.get_board_rect().center();
    app.click_at(center, MouseButton::Left);
    app.press_keys("Enter");
    assert_eq!(app.get_focused_label(), "Play again");
}
