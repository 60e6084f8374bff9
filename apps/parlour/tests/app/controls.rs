//! Widgets, focus and keyboard handling, through the app's screens.

use bevy::{
    input::{
        ButtonState,
        keyboard::{Key, KeyboardInput},
    },
    prelude::*,
};
use parlour::{games::lines::Lines, screens::Screen};
use parlour_ui::Ui;
use tempfile::tempdir;

use crate::harness::TestApp;

impl TestApp {
    fn get_window_mut(&mut self) -> (Entity, Mut<'_, Window>) {
        let world = self.world_mut();
        world.query::<(Entity, &mut Window)>().single_mut(world).unwrap()
    }
}

#[test]
fn a_number_field_shows_its_range_and_enter_starts_the_game() {
    let directory = tempdir().unwrap();
    let mut app = TestApp::new(directory.path());
    app.click_control("New game of Color Lines");
    app.click_control("Columns");
    assert!(!app.has_visible_text("From 5 to 20"));
    app.type_text("99");
    assert!(app.has_visible_text("From 5 to 20"));
    app.press_keys("Enter");
    app.run_frames(2);
    assert_eq!(app.get_lines_view().board.width(), 20);
}

#[test]
fn a_button_that_reaches_its_limit_keeps_the_focus() {
    let directory = tempdir().unwrap();
    let mut app = TestApp::new(directory.path());
    app.click_control("New game of Color Lines");
    app.click_control("Columns");
    app.type_text("19");
    app.press_keys("Tab");
    (0..3).for_each(|_| app.press_keys("Enter"));
    assert_eq!(app.get_screen(), Screen::NewGame("lines"));
    assert_eq!(app.get_focused_label(), "Columns: more");
    app.press_keys("Tab");
    assert_eq!(app.get_focused_label(), "Rows: less");
}

#[test]
fn shortcuts_work_on_a_cyrillic_keyboard() {
    let directory = tempdir().unwrap();
    let mut app = TestApp::start_game::<Lines>(directory.path(), 1);
    let (window, _) = app.get_window_mut();
    app.queue_event(KeyboardInput {
        key_code: KeyCode::KeyP,
        logical_key: Key::Character("з".into()),
        state: ButtonState::Pressed,
        text: Some("з".into()),
        repeat: false,
        window,
    });
    app.run_frames(2);
    assert!(app.get_session::<Lines>().is_paused());
}

#[test]
fn the_window_fits_a_small_screen_at_double_scale() {
    let directory = tempdir().unwrap();
    let mut app = TestApp::new(directory.path());
    let (_, mut window) = app.get_window_mut();
    window.resolution.set_scale_factor(2.0);
    window.resolution.set_physical_resolution(1920, 1000);
    app.run_frames(2);
    assert_eq!(app.get_window_mut().1.resize_constraints.min_height, 300.0);
    assert!(app.world().resource::<Ui>().window_size.y >= 700.0);
}

#[test]
fn the_focus_ring_shows_in_a_dialog_that_a_key_opened() {
    let directory = tempdir().unwrap();
    let mut app = TestApp::start_game::<Lines>(directory.path(), 1);
    let has_ring = |app: &mut TestApp| {
        let world = app.world_mut();
        world.query::<&Outline>().iter(world).any(|ring| ring.color.alpha() > 0.0)
    };
    app.press_keys("Esc");
    app.run_frames(2);
    assert!(has_ring(&mut app));
    app.click_control("Resume");
    app.click_control("Pause and menu");
    assert!(!has_ring(&mut app));
}

#[test]
fn going_back_restores_the_focus() {
    let directory = tempdir().unwrap();
    let mut app = TestApp::new(directory.path());
    app.tab_to("New game of Color Lines");
    app.press_keys("Enter");
    app.tab_to("Scores and replays");
    app.press_keys("Enter");
    app.run_frames(2);
    app.press_keys("Esc");
    assert_eq!(app.get_focused_label(), "Scores and replays");
    app.press_keys("Esc");
    assert_eq!(app.get_focused_label(), "New game of Color Lines");
    app.press_keys("Enter");
    assert_eq!(app.get_focused_label(), "Start", "a newly opened screen uses its initial focus");
}

#[test]
fn queued_characters_reach_a_text_field_in_one_frame() {
    let directory = tempdir().unwrap();
    let mut app = TestApp::new(directory.path());
    app.click_control("Players");
    app.click_control("Name");
    "Ada and Grace".chars().for_each(|character| app.queue_keys(&character.to_string()));
    app.queue_keys("Backspace");
    app.run_frames(5);
    assert!(
        app.has_visible_text("Ada and Grac") && !app.has_visible_text("Grace"),
        "{:?}",
        app.list_texts()
    );
}
