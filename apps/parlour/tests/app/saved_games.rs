//! No way to start a game removes another, and the Saved games screen reaches every one.

use std::path::Path;

use bevy::prelude::*;
use game_core::{BySeat, Playable, Seed};
use jiff::civil::date;
use lines_core::View;
use mines_core::Cell;
use parlour::{
    games::{
        backgammon::Backgammon,
        lines::Lines,
        mines::{Flags, Mines},
        snooker::Snooker,
    },
    screens::Screen,
    session::{
        ActionRequested, Game, GameChoices, Launch,
        remote::{SavedSeat, SavedSeats},
    },
};
use tempfile::tempdir;

use crate::{
    backgammon::{START_POSITION, write_position_file},
    harness::{TestApp, write_user_file},
    shared_deals::click_mines_cell,
    storage::{list_save_paths, load_results},
};

const CONTINUE_CLASSIC: &str = "Continue Color Lines · Classic";

/// Starts one game for each of `move_counts`, and returns to the home screen. Returns the positions.
fn start_games(directory: &Path, move_counts: &[u64]) -> (TestApp, Vec<View>) {
    let mut app = TestApp::new(directory);
    let start_game = |(seed, move_count): (u64, &u64)| {
        app.launch_game::<Lines>(Launch::New(Some(Seed(seed))));
        (0..*move_count).for_each(|_| _ = app.play_lines_move());
        app.get_lines_view()
    };
    let positions = (1..).zip(move_counts).map(start_game).collect();
    app.click_control("Home");
    (app, positions)
}

/// Requests a random legal action, and waits until it has been applied.
fn play_random_action<G: Game<Rules: Playable>>(app: &mut TestApp) {
    let cursor = app.get_history::<G>().cursor();
    let action = app.get_history::<G>().state().sample_action(&mut Seed(cursor as u64).rng());
    app.world_mut().write_message(ActionRequested::<G> { seat: None, action: action.unwrap() });
    app.wait_until(|app| app.get_history::<G>().cursor() > cursor);
}

/// Starts a match between two people and plays one action. Returns the match's id.
fn start_match<G: Game<Rules: Playable>>(app: &mut TestApp) -> String {
    app.world_mut().resource_mut::<GameChoices<G>>().computers = Some(BySeat::new(None, None));
    app.launch_game::<G>(Launch::New(Some(Seed(1))));
    play_random_action::<G>(app);
    app.get_session::<G>().id().to_owned()
}

#[test]
fn playing_two_imported_positions_keeps_the_backgammon_match() {
    let directory = tempdir().unwrap();
    let app = &mut TestApp::new(directory.path());
    let id = start_match::<Backgammon>(app);
    let expected = app.get_history::<Backgammon>().played()[0].clone();
    for dice in [31, 42] {
        let xgid = format!("XGID={START_POSITION}:0:0:1:{dice}:0:0:0:5:10");
        app.launch_game::<Backgammon>(write_position_file(directory.path(), &xgid));
        play_random_action::<Backgammon>(app);
    }
    assert_eq!(list_save_paths::<Backgammon>(directory.path()).len(), 3);
    app.launch_game::<Backgammon>(Launch::Save(id));
    assert_eq!(app.get_history::<Backgammon>().played()[0], expected);
}

#[test]
fn placing_balls_in_practice_keeps_the_snooker_match() {
    let directory = tempdir().unwrap();
    let app = &mut TestApp::new(directory.path());
    start_match::<Snooker>(app);
    let (variant, expected) = (
        app.get_session::<Snooker>().config().variant.clone(),
        app.get_history::<Snooker>().record().clone(),
    );
    app.world_mut().resource_mut::<GameChoices<Snooker>>().preset = "practice".into();
    for _ in 0..2 {
        app.launch_game::<Snooker>(Launch::New(None));
        let action = snooker_core::Action::Place(snooker_core::Ball::BLACK, None);
        app.world_mut().write_message(ActionRequested::<Snooker> { seat: None, action });
        app.wait_until(|app| app.get_history::<Snooker>().cursor() == 1);
    }
    app.click_control("Home");
    app.click_control("Saved games");
    let count_texts = |app: &mut TestApp, expected: &str| {
        app.list_texts().iter().filter(|text| *text == expected).count()
    };
    app.wait_until(|app| count_texts(app, "Practice table") == 2);
    assert_eq!(count_texts(app, "Player 1 and Player 2"), 1, "practice has one player");
    app.click_control(&format!("Continue Snooker · {variant}"));
    assert_eq!(app.get_history::<Snooker>().record(), &expected);
}

#[test]
fn continue_names_the_latest_game_and_the_list_opens_an_earlier_one() {
    let directory = tempdir().unwrap();
    let (mut app, positions) = start_games(directory.path(), &[1, 0, 2]);
    assert_eq!(
        list_save_paths::<Lines>(directory.path()).len(),
        2,
        "a game without moves has none"
    );
    assert!(app.has_visible_text("Classic · 2 points\nToday, "), "{:?}", app.list_texts());

    app.click_control("Saved games");
    app.wait_until(|app| app.has_visible_text("1 point") && app.has_visible_text("Player 1"));
    assert_eq!(app.get_focused_label(), CONTINUE_CLASSIC);
    ["Tab", "Tab", "Enter"].into_iter().for_each(|key| app.press_keys(key));
    app.run_frames(2);
    assert_eq!(app.get_lines_view(), positions[0]);
    app.click_control("Home");
    assert!(app.has_visible_text("Classic · 1 point\n"), "{:?}", app.list_texts());
}

#[test]
fn a_deletion_can_be_undone() {
    let directory = tempdir().unwrap();
    let (mut app, positions) = start_games(directory.path(), &[1]);
    let count_saves = || list_save_paths::<Lines>(directory.path()).len();
    app.click_control("Saved games");
    for undo_keys in ["Enter", "Ctrl+z"] {
        app.tab_to("Delete");
        app.press_keys("Enter");
        assert_eq!((count_saves(), app.get_focused_label().as_str()), (0, "Undo"));
        app.press_keys(undo_keys);
        assert_eq!(count_saves(), 1);
    }
    app.click_control(CONTINUE_CLASSIC);
    assert_eq!(app.get_lines_view(), positions[0]);

    app.click_control("Home");
    app.click_control("Saved games");
    app.click_control("Delete");
    app.click_control("Back");
    app.click_control("Saved games");
    assert!(app.has_visible_text("Player 1 has no saved games"));
}

#[test]
fn a_game_that_another_window_has_open_is_neither_continued_nor_deleted() {
    let directory = tempdir().unwrap();
    let (mut app, positions) = start_games(directory.path(), &[1]);
    let mut other_window = TestApp::new(directory.path());
    other_window.click_control("Continue Color Lines");
    app.click_control("Saved games");
    for control in [CONTINUE_CLASSIC, "Delete"] {
        app.click_control(control);
        assert!(app.has_visible_text("open in another window"), "{:?}", app.list_texts());
        app.press_keys("Esc");
    }
    drop(other_window);
    app.click_control(CONTINUE_CLASSIC);
    assert_eq!(app.get_lines_view(), positions[0]);
}

#[test]
fn a_second_profile_has_its_own_games() {
    let directory = tempdir().unwrap();
    let (mut app, positions) = start_games(directory.path(), &[2]);
    let select_profile = |app: &mut TestApp, name| {
        ["Players", name, "Play as this player", "Back"]
            .into_iter()
            .for_each(|label| app.click_control(label));
    };
    select_profile(&mut app, "Player 2");
    app.click_control("Play Color Lines");
    assert_eq!(app.get_lines_view().moves, 0);
    app.play_lines_move();
    app.click_control("Home");
    app.click_control("Saved games");
    assert!(app.has_visible_text("Player 2") && !app.has_visible_text("Player 1"));
    app.click_control("All players");
    assert!(app.has_visible_text("Player 1"));
    app.click_control("Back");

    select_profile(&mut app, "Player 1");
    app.click_control("Continue Color Lines");
    assert_eq!(app.get_lines_view(), positions[0]);
}

#[test]
fn an_unfinished_daily_challenge_outlasts_its_day() {
    let directory = tempdir().unwrap();
    let mut app = TestApp::new(directory.path());
    let positions = [1, 2].map(|day| {
        app.launch_game::<Lines>(Launch::Daily(date(2020, 3, day)));
        app.play_lines_move();
        app.get_lines_view()
    });
    app.click_control("Home");
    app.click_control("Daily");
    app.click_control("Earlier challenges of Color Lines");
    assert_eq!(app.get_screen(), Screen::SavedGames(Some("lines")));
    app.click_control("Continue Color Lines · Daily challenge of 1 March");
    assert_eq!(app.get_lines_view(), positions[0]);
    assert!(!app.get_session::<Lines>().is_assisted());
}

#[test]
fn a_long_list_has_pages() {
    let directory = tempdir().unwrap();
    let (mut app, _) = start_games(directory.path(), &[1]);
    let save_path = list_save_paths::<Lines>(directory.path()).remove(0);
    for index in 0..24 {
        std::fs::copy(&save_path, save_path.with_file_name(format!("{index}.ron"))).unwrap();
    }
    app.click_control("Saved games");
    let count_cards =
        |app: &mut TestApp| app.list_texts().iter().filter(|text| *text == "Continue").count();
    assert_eq!(count_cards(&mut app), 12);
    app.click_control("Older");
    app.click_control("Older");
    assert!(app.has_visible_text("Page 3 of 3"));
    assert_eq!(count_cards(&mut app), 1);
}

#[test]
fn new_minesweeper_games_keep_the_earlier_ones_but_a_restart_archives_its_game() {
    let directory = tempdir().unwrap();
    let app = &mut TestApp::new(directory.path());
    for seed in 1..=3 {
        app.launch_game::<Mines>(Launch::New(Some(Seed(seed))));
        click_mines_cell(app, Cell::new(4, 4), MouseButton::Left);
    }
    assert_eq!(list_save_paths::<Mines>(directory.path()).len(), 3);
    let restarted_view = app.get_session::<Mines>().view().clone();
    // The second restart discards a game without a move.
    (0..2).for_each(|_| app.click_control("Restart"));
    assert_eq!(list_save_paths::<Mines>(directory.path()).len(), 2);

    app.click_control("Home");
    app.click_control("Scores of Minesweeper");
    assert!(app.has_visible_text(", unfinished") && app.has_visible_text("0%"));
    assert_eq!(load_results::<Mines>(directory.path()).len(), 1);
    app.click_control("Watch the replay");
    app.press_keys("End");
    assert_eq!(app.get_session::<Mines>().view(), &restarted_view);
}

#[test]
fn a_network_game_and_a_local_one_are_both_listed() {
    let directory = tempdir().unwrap();
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/version-1");
    let save_path = "saves/flags/20270102-174615886-1be5.ron";
    write_user_file(directory.path(), save_path, std::fs::read(fixtures.join(save_path)).unwrap());
    // The listener reserves a loopback port, and never answers.
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let mut app = TestApp::new(directory.path());
    app.world_mut().resource_mut::<SavedSeats>().seats.push(SavedSeat {
        id: "20270103".into(),
        game: "flags".into(),
        variant: "Classic".into(),
        opponent: Some("Bob".into()),
        hosted_port: None,
        ticket: parlour_net::Ticket::to_create(listener.local_addr().unwrap().into()),
        owner: None,
    });
    let title = Flags::INFO.title;
    app.click_control("Saved games");
    assert!(app.has_visible_text("Against Bob"));
    app.click_control(&format!("Continue {title} · Bombs"));
    assert_eq!(app.get_screen(), Screen::Play("flags"));
    app.click_control("Home");
    app.click_control("Saved games");
    app.click_control(&format!("Continue {title} · Classic"));
    assert_eq!(app.get_screen(), Screen::Room("flags"));
}
