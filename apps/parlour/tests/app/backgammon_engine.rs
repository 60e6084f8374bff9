//! The computer player, hints and the tutor.

use std::path::Path;

use backgammon_core::{BySeat, Phase, Seat};
use parlour::{
    games::backgammon::Backgammon,
    session::{GameChoices, Launch},
};
use parlour_storage::ComputerLevel;
use tempfile::tempdir;

use crate::{backgammon::START_POSITION, harness::TestApp};

fn open_with_tutor(directory: &Path, xgid: &str) -> TestApp {
    let mut app = TestApp::open_position(directory, xgid);
    app.click_control("Tutor");
    app
}

#[test]
fn the_computer_plays_its_turns_and_only_a_person_can_resign() {
    let directory = tempdir().unwrap();
    let mut app = TestApp::new(directory.path());
    let computers = BySeat::new(None, Some(ComputerLevel::Grandmaster));
    app.world_mut().resource_mut::<GameChoices<Backgammon>>().computers = Some(computers);
    app.launch_game::<Backgammon>(Launch::New(Some(game_core::Seed(1))));
    app.press_keys("r");
    if matches!(app.get_setup().phase, Phase::Move(Seat::First, _)) {
        app.press_keys("h");
        app.wait_until(|app| app.has_visible_text("Make this play"));
        app.click_control("Make this play");
    }
    app.wait_until(|app| app.get_setup().phase == Phase::Roll(Seat::First));
    assert!(app.get_setup().checkers.second.pip_count() != 167);

    app.click_control("Resign");
    assert!(!app.has_visible_text("Who resigns"));
    app.click_control("A gammon, for 2 points");
    app.wait_until(|app| app.get_setup().score.second == 2);
}

#[test]
fn a_hint_undoes_pending_steps_and_lists_the_plays() {
    let directory = tempdir().unwrap();
    let mut app = TestApp::open_position(
        directory.path(),
        &format!("XGID={START_POSITION}:0:0:1:31:0:0:0:5:10"),
    );
    app.click_points(&[24, 21]);
    app.press_keys("h");
    app.wait_until(|app| app.has_visible_text("Best: 8/5 6/5"));
    assert!(!app.has_visible_text("164 pips") && app.get_session::<Backgammon>().is_assisted());
    app.click_control("24/23 13/10");
    app.click_control("Make this play");
    assert_eq!(app.get_setup().checkers.first.count_on(10), 1);
}

#[test]
fn the_tutor_rejects_a_blunder_and_accepts_a_good_play() {
    let directory = tempdir().unwrap();
    let mut app =
        open_with_tutor(directory.path(), &format!("XGID={START_POSITION}:0:0:1:31:0:0:0:5:10"));
    app.click_points(&[6, 3, 6, 5]);
    app.click_control("Done");
    app.wait_until(|app| app.get_focused_label() == "Try again");
    assert!(app.has_visible_text("A blunder"));
    app.press_keys("Enter");
    app.click_points(&[8, 5, 6, 5]);
    app.click_control("Done");
    app.wait_until(|app| app.get_setup().phase == Phase::Roll(Seat::Second));
    assert_eq!(app.get_setup().checkers.first.count_on(5), 2);
}

#[test]
fn the_tutor_catches_a_missed_double_before_the_roll() {
    let directory = tempdir().unwrap();
    // The last roll, which wins 26 times in 36.
    let mut app =
        open_with_tutor(directory.path(), "XGID=--B---------------------a-:0:0:1:00:0:0:0:5:10");
    app.press_keys("r");
    app.wait_until(|app| app.has_visible_text("Not doubling costs"));
    assert_eq!(app.get_setup().phase, Phase::Roll(Seat::First));
    app.click_control("Go ahead");
    assert!(matches!(app.get_setup().phase, Phase::Move(..)));
}
