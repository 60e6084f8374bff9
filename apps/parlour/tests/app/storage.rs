//! Saves, results and settings with damaged files, failed writes and a second window.

use std::{
    fs,
    path::{Path, PathBuf},
};

use bevy::{
    prelude::*,
    window::{WindowCloseRequested, WindowResized},
};
use lines_core::View;
use parlour::{
    games::lines::Lines,
    session::{Game, Launch},
    storage::{AppSettings, PlayerProfiles},
};
use parlour_storage::{GameResult, Storage, list_files};
use tempfile::tempdir;

use crate::{
    harness::{TestApp, write_user_file},
    screens::start_tiny_game,
};

pub fn list_save_paths<G: Game>(directory: &Path) -> Vec<PathBuf> {
    list_files(&directory.join("saves").join(G::INFO.id), &["ron"])
}

pub fn load_results<G: Game>(directory: &Path) -> Vec<GameResult> {
    Storage::new(directory.into()).load_results(G::INFO.to_kind()).as_slice().to_vec()
}

/// Plays three moves and drops the app without an exit. Returns each position, and the save's path.
fn kill_after_three_moves(directory: &Path) -> (Vec<View>, PathBuf) {
    let mut app = TestApp::start_game::<Lines>(directory, 5);
    let mut positions = vec![app.get_lines_view()];
    for _ in 0..3 {
        app.play_lines_move();
        positions.push(app.get_lines_view());
    }
    (positions, list_save_paths::<Lines>(directory).remove(0))
}

fn continue_lines(directory: &Path) -> TestApp {
    let mut app = TestApp::new(directory);
    app.click_control("Continue Color Lines");
    app
}

fn list_profile_names(app: &TestApp) -> Vec<String> {
    let profiles = app.world().resource::<PlayerProfiles>();
    profiles.as_slice().iter().map(|profile| profile.get_display_name()).collect()
}

#[test]
fn continue_restores_the_board_the_redo_history_and_the_assisted_flag() {
    let directory = tempdir().unwrap();
    let (positions, _) = kill_after_three_moves(directory.path());
    let mut app = continue_lines(directory.path());
    assert_eq!(app.get_lines_view(), positions[3]);
    app.press_keys("Ctrl+z");
    drop(app);

    let mut app = continue_lines(directory.path());
    assert_eq!(app.get_lines_view(), positions[2]);
    assert!(app.get_session::<Lines>().is_assisted());
    app.press_keys("Ctrl+y");
    assert_eq!(app.get_lines_view(), positions[3]);
}

#[test]
fn a_torn_last_move_is_dropped_and_play_continues() {
    let directory = tempdir().unwrap();
    let (positions, save_path) = kill_after_three_moves(directory.path());
    let bytes = fs::read(&save_path).unwrap();
    fs::write(&save_path, &bytes[..bytes.len() - 9]).unwrap();

    let mut app = continue_lines(directory.path());
    assert_eq!((app.get_lines_view(), app.list_notifications()), (positions[2].clone(), vec![]));
    app.play_lines_move();
    drop(app);
    assert_eq!(continue_lines(directory.path()).get_lines_view(), positions[3]);
}

#[test]
fn a_save_that_an_editor_rewrote_continues() {
    let directory = tempdir().unwrap();
    let (positions, save_path) = kill_after_three_moves(directory.path());
    let text = fs::read_to_string(&save_path).unwrap();
    fs::write(&save_path, format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n\r\n")))
        .unwrap();

    let mut app = continue_lines(directory.path());
    assert_eq!(app.get_lines_view(), positions[3]);
    app.play_lines_move();
    let expected = app.get_lines_view();
    drop(app);
    assert_eq!(continue_lines(directory.path()).get_lines_view(), expected);
}

#[test]
fn an_unparsable_or_impossible_save_is_quarantined_with_its_line() {
    let directory = tempdir().unwrap();
    let (_, save_path) = kill_after_three_moves(directory.path());
    let text = fs::read_to_string(&save_path).unwrap();
    let lines: Vec<_> = text.lines().collect();
    for (number, third_line) in (1..).zip(["Move(12,(colour:@", lines[1]]) {
        let corrupt = [lines[0], lines[1], third_line, lines[3], ""].join("\n");
        fs::write(&save_path, &corrupt).unwrap();
        let app = continue_lines(directory.path());
        let (name, notifications) = (save_path.file_name().unwrap(), app.list_notifications());
        let expected = format!("{}: line 3: ", name.display());
        assert!(notifications[0].contains(&expected), "{notifications:?}");
        let quarantine_path = save_path.with_added_extension(format!("unreadable-{number}"));
        assert_eq!(fs::read_to_string(quarantine_path).unwrap(), corrupt);
        assert_eq!(app.get_lines_view().moves, 0, "a new game starts");
    }
}

#[test]
fn files_from_a_newer_version_are_left_untouched() {
    let directory = tempdir().unwrap();
    let newer = "(version: 3, future: Shape([1, 2], {\"a\": Some(true)}))\n";
    let paths = [
        "settings.ron",
        "profiles.ron",
        "choices/lines.ron",
        "results/lines.ron",
        "saves/lines/later.ron",
    ];
    paths.iter().for_each(|path| write_user_file(directory.path(), path, newer));

    let mut app = start_tiny_game(directory.path(), 1);
    app.launch_game::<Lines>(Launch::Resume);
    let notifications = app.list_notifications();
    let newer_count = notifications.iter().filter(|text| text.contains("a newer Parlour")).count();
    assert_eq!(newer_count, paths.len(), "{notifications:?}");
    app.press_keys("Esc");
    app.press_keys("Esc");
    app.play_until_board_is_full();
    app.type_text("A");
    app.press_keys("Enter");
    app.run_frames(5);
    drop(app);
    for path in paths {
        assert_eq!(fs::read_to_string(directory.path().join(path)).unwrap(), newer, "{path}");
    }
}

#[test]
fn an_invalid_setting_keeps_the_others_and_lets_the_app_sleep() {
    let directory = tempdir().unwrap();
    let text = include_str!("../fixtures/version-1/settings.ron").replace(": 0.8,", ": NaN,");
    write_user_file(directory.path(), "settings.ron", &text);
    let mut app = TestApp::new(directory.path());
    let notifications = app.list_notifications();
    let expected = "settings.ron: line 6: NaN is not a number (in `effects_volume`).";
    assert!(
        matches!(&notifications[..], [only] if only.starts_with(expected)),
        "{notifications:?}"
    );
    assert_eq!(list_profile_names(&app), ["Zoë", "Player 2"]);
    assert_eq!(app.world().resource::<AppSettings>().theme, "claret");
    assert_eq!(
        fs::read_to_string(directory.path().join("settings.ron.unreadable-1")).unwrap(),
        text
    );
    app.wait_until(|app| app.is_asleep());
}

#[test]
fn a_failed_write_is_reported_and_retried() {
    let directory = tempdir().unwrap();
    // Unlike permissions, a file in the directory's place also stops a test that runs as root.
    write_user_file(directory.path(), "saves", "");
    let mut app = TestApp::start_game::<Lines>(directory.path(), 1);
    app.play_lines_move();
    app.play_lines_move();
    assert_eq!(app.get_lines_view().moves, 2);
    assert!(matches!(&app.list_notifications()[..], [only] if only.contains("could not be saved")));

    fs::remove_file(directory.path().join("saves")).unwrap();
    app.wait_until(|app| app.list_notifications().is_empty());
    let expected = app.get_lines_view();
    drop(app);
    assert_eq!(continue_lines(directory.path()).get_lines_view(), expected);
}

#[test]
fn quitting_asks_only_while_a_write_is_failing() {
    let directory = tempdir().unwrap();
    write_user_file(directory.path(), "saves", "");
    let mut app = TestApp::start_game::<Lines>(directory.path(), 1);
    app.play_lines_move();
    let request_close = |app: &mut TestApp| {
        let window = app.window;
        app.world_mut().write_message(WindowCloseRequested { window });
        app.run_frames(2);
    };
    request_close(&mut app);
    assert!(app.should_exit().is_none() && app.has_visible_text("Quit without saving?"));
    app.run_frames(1);
    app.click_control("Cancel");
    assert!(app.should_exit().is_none() && !app.has_visible_text("Quit without saving?"));

    fs::remove_file(directory.path().join("saves")).unwrap();
    request_close(&mut app);
    assert!(app.should_exit().is_some());
    assert_eq!(list_save_paths::<Lines>(directory.path()).len(), 1);
}

#[test]
fn a_game_that_ends_on_a_full_disk_is_recorded_after_play_again() {
    let directory = tempdir().unwrap();
    let blocked = ["saves", "results", "replays"];
    blocked.iter().for_each(|name| write_user_file(directory.path(), name, ""));
    let mut app = start_tiny_game(directory.path(), 1);
    app.play_until_board_is_full();
    let end = app.get_lines_view();
    app.press_keys("Enter");
    app.tab_to("Play again");
    app.press_keys("Enter");
    app.wait_until(|app| app.get_lines_view().moves == 0);
    assert_eq!(load_results::<Lines>(directory.path()), []);

    blocked.iter().for_each(|name| fs::remove_file(directory.path().join(name)).unwrap());
    app.wait_until(|app| app.list_notifications().is_empty());
    let [result] = &load_results::<Lines>(directory.path())[..] else {
        panic!("expected one result")
    };
    assert_eq!(result.score, Some(end.score));
    app.launch_game::<Lines>(Launch::Replay(result.id.clone()));
    app.press_keys("End");
    assert_eq!(app.get_lines_view(), end);
}

#[test]
fn resizing_one_window_keeps_the_profile_that_another_added() {
    let directory = tempdir().unwrap();
    let (mut first, mut second) = (TestApp::new(directory.path()), TestApp::new(directory.path()));
    first.click_control("Players");
    first.click_control("Add a player");
    first.click_control("Name");
    first.type_text("Ann");
    first.run_frames(5);

    let window = second.window;
    second.world_mut().write_message(WindowResized { window, width: 900.0, height: 700.0 });
    second.run_frames(6);
    let third = TestApp::new(directory.path());
    assert_eq!(third.world().resource::<AppSettings>().window_size, (900, 700));
    second.set_window_focus(true);
    for app in [first, second, third] {
        assert_eq!(list_profile_names(&app), ["Player 1", "Player 2", "Ann"]);
    }
}

#[test]
fn a_name_cannot_break_reverse_or_hide_the_text_around_it() {
    let directory = tempdir().unwrap();
    let profiles = "[(id: 1, name: \"A\u{2028}B\u{202e}C\"), (id: 2, name: \"\u{200b}\")]";
    let text = format!("(version: 1, data: (profiles: {profiles}))");
    write_user_file(directory.path(), "settings.ron", text);
    let mut app = TestApp::new(directory.path());
    assert_eq!(list_profile_names(&app), ["A BC", "Player 2"]);
    app.click_control("Players");
    app.click_control("Player 2");
    app.click_control("Name");
    app.type_text("x\u{202e}y");
    assert_eq!(list_profile_names(&app), ["A BC", "xy"]);
}
