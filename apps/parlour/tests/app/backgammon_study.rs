//! The analysis board, match review, the library and the trainer.

use std::{fs, path::Path};

use backgammon_core::{Event, Import, OFF, Phase, Seat, Setup};
use bevy::prelude::*;
use parlour::{
    games::backgammon::{
        Backgammon,
        study::{ANALYSIS_SCREEN, AnalysisBoard, MatchReview},
    },
    screens::{FileChooser, Navigation, Screen},
    session::{Game, Launch},
};
use tempfile::tempdir;

use crate::{
    backgammon::START_POSITION,
    harness::{TestApp, write_user_file},
};

/// Bo blunders with 3-1.
const SHORT_MATCH: &str =
    "1 point match\nGame 1\nAnn : 0    Bo : 0\n  1) 42: 8/4 6/4    31: 6/3 6/5\n";

fn get_analysed_setup(app: &TestApp) -> Setup {
    *app.world().resource::<AnalysisBoard>().setup()
}

fn open_new_game_link(directory: &Path, label: &str) -> TestApp {
    let mut app = TestApp::new(directory);
    app.world_mut().resource_mut::<Navigation>().open_screen(Screen::NewGame(Backgammon::INFO.id));
    app.run_frames(3);
    app.click_control(label);
    app
}

fn import_into_library(app: &mut TestApp, path: &Path, expected_report: &str) {
    app.world_mut()
        .resource_mut::<FileChooser>()
        .set_chosen_path("backgammon library", path.to_owned());
    app.run_frames(1);
    app.wait_until(|app| app.has_visible_text(expected_report));
    app.run_frames(2);
}

#[test]
fn the_analysis_board_ranks_and_rolls_out_plays_without_changing_the_game() {
    let directory = tempdir().unwrap();
    let mut app = TestApp::open_position(
        directory.path(),
        "XGID=--A--A------------------b-:0:0:1:21:0:0:0:5:10",
    );
    let expected = app.get_setup();
    app.press_keys("Esc");
    app.click_control("Analyse this position");
    assert_eq!(app.get_screen(), ANALYSIS_SCREEN);
    app.wait_until(|app| app.has_visible_text("5/4 2/off"));
    app.click_control("Trials: 324");
    app.click_control("Roll out the ticked plays");
    app.wait_until(|app| app.has_visible_text("after 324 trials"));
    app.click_control("Make this play");
    assert_eq!(get_analysed_setup(&app).phase, Phase::Roll(Seat::Second));
    app.wait_until(|app| app.has_visible_text("Double, take"));

    app.press_keys("Esc");
    assert_eq!((app.get_screen(), app.get_setup()), (Screen::Play(Backgammon::INFO.id), expected));
    assert!(app.get_session::<Backgammon>().is_assisted());
}

#[test]
fn an_edited_position_is_played_on_against_the_computer() {
    let directory = tempdir().unwrap();
    let mut app = open_new_game_link(directory.path(), "Analysis board");
    app.click_points(&[13, 5]);
    for label in ["State: Rolled", "Die 1: 6", "Cube: 2"] {
        app.click_control(label);
    }
    let edited = get_analysed_setup(&app);
    assert_eq!([13, 5, OFF].map(|point| edited.checkers.first.count_on(point)), [1, 1, 3]);
    assert!(edited.xgid().contains(":1:1:1:61:"), "{}", edited.xgid());
    app.press_keys("Ctrl+z");
    assert_eq!(get_analysed_setup(&app).cube.value, 1);

    app.click_control("Analyse");
    app.click_control("Play on against the computer");
    app.run_frames(3);
    assert_eq!((app.get_setup().checkers, app.get_setup().phase), (edited.checkers, edited.phase));
    assert!(!app.get_session::<Backgammon>().is_person(Seat::Second));
}

#[test]
fn a_file_with_only_a_position_opens_on_the_analysis_board() {
    let directory = tempdir().unwrap();
    write_user_file(
        directory.path(),
        "id.txt",
        format!("XGID={START_POSITION}:0:0:1:31:0:0:0:5:10"),
    );
    let mut app = TestApp::new(directory.path());
    app.drop_file(&directory.path().join("id.txt"));
    app.wait_until(|app| app.has_visible_text("8/5 6/5"));
    assert_eq!(app.get_screen(), ANALYSIS_SCREEN);
}

#[test]
fn the_review_of_a_file_finds_its_blunder_and_is_stored() {
    let directory = tempdir().unwrap();
    let path = directory.path().join("short.mat");
    fs::write(&path, SHORT_MATCH).unwrap();
    let mut app = TestApp::new(directory.path());
    app.launch_game::<Backgammon>(Launch::Import(path));
    app.click_control("Analyse");
    app.wait_until(|app| app.has_visible_text("1 mistake"));
    assert!(app.has_visible_text("PR 0.0"));
    app.click_control("Next mistake");
    app.wait_until(|app| app.has_visible_text("8/5 6/5") && app.has_visible_text("· played"));
    assert!(app.has_visible_text("Mistake 1 of 1") && app.has_visible_text("Bo: a blunder"));
    let review = app.world().resource::<MatchReview>();
    assert!(matches!((review.cursor(), review.get_event()), (3, Some(Event::Moved(_)))));

    // A second review shows the stored analysis, which this edit makes recognizable.
    let mut stored = fs::read_dir(directory.path().join("library/backgammon/matches")).unwrap();
    let path = stored.next().unwrap().unwrap().path();
    fs::write(&path, fs::read_to_string(&path).unwrap().replace("loss:0.0,", "loss:0.5,")).unwrap();
    app.press_keys("Esc");
    app.click_control("Analyse");
    app.wait_until(|app| app.has_visible_text("Mistake 1 of 2"));
    assert!(!app.has_visible_text("PR 0.0"));
}

#[test]
fn a_match_is_exported_as_sgf() {
    let directory = tempdir().unwrap();
    write_user_file(directory.path(), "short.mat", SHORT_MATCH);
    let mut app = TestApp::new(directory.path());
    app.launch_game::<Backgammon>(Launch::Import(directory.path().join("short.mat")));
    app.press_keys("Esc");
    app.click_control("Save this match as SGF…");
    let path = directory.path().join("short.sgf");
    app.world_mut().resource_mut::<FileChooser>().set_chosen_path("export", path.clone());
    app.wait_until(|_| path.exists());
    let bytes = fs::read(path).unwrap();
    assert!(bytes.starts_with(b"(;"));
    assert_eq!(Import::from_bytes(&bytes).unwrap().file.events().len(), 4);
}

#[test]
fn an_imported_directory_feeds_progress_and_the_trainer() {
    let directory = tempdir().unwrap();
    write_user_file(directory.path(), "in/first.mat", SHORT_MATCH);
    write_user_file(directory.path(), "in/nested/copy.txt", SHORT_MATCH);
    write_user_file(
        directory.path(),
        "in/second.mat",
        SHORT_MATCH.replace("Ann", "Cy").replace("6/3", "8/5"),
    );
    write_user_file(directory.path(), "in/broken.mat", "no match");
    let mut app = open_new_game_link(directory.path(), "Library and progress");
    import_into_library(&mut app, &directory.path().join("in"), "2 added, 1 duplicate skipped");
    assert!(app.has_visible_text("Which name is yours?"));
    app.click_control("Done");
    app.click_control("1 file not read");
    assert!(app.has_visible_text("broken.mat"));
    app.press_keys("Esc");
    app.click_control("Progress");
    assert!(app.has_visible_text("Opening") && app.has_visible_text("2 decisions"));

    app.click_control("Practise 1 blunder");
    // The player's side is at the bottom, as the first seat's is by default.
    for (points, verdict) in [([6, 3, 6, 5], "That costs"), ([8, 5, 6, 5], "Correct")] {
        app.wait_until(|app| app.has_visible_text("How do you play 3-1?"));
        app.click_points(&points);
        app.click_control("Done");
        app.wait_until(|app| app.has_visible_text(verdict));
        app.click_control("Next problem");
    }
    assert!(app.has_visible_text("No more problems are due"));
    drop(app);

    let mut app = open_new_game_link(directory.path(), "Library and progress");
    app.wait_until(|app| app.has_visible_text("Practise 0 blunders"));
    import_into_library(
        &mut app,
        &directory.path().join("in/first.mat"),
        "0 added, 1 duplicate skipped",
    );
    assert!(!app.has_visible_text("Which name is yours?"));
    app.click_control("Review");
    app.wait_until(|app| app.has_visible_text("Match review"));
}

#[test]
fn importing_another_copy_of_a_stored_match_leaves_it_unchanged() {
    const MATCH_DIRECTORY: &str = "library/backgammon/matches";
    let import_match = |data_directory: &Path, text: &str| {
        write_user_file(data_directory, "in.mat", text);
        let mut app = open_new_game_link(data_directory, "Library and progress");
        import_into_library(&mut app, &data_directory.join("in.mat"), "1 added");
        drop(app);
        let entry = data_directory.join(MATCH_DIRECTORY).read_dir().unwrap().next().unwrap();
        let entry = entry.unwrap();
        (entry.file_name().into_string().unwrap(), fs::read_to_string(entry.path()).unwrap())
    };
    let expected = import_match(tempdir().unwrap().path(), SHORT_MATCH);

    // The match is stored, but is in no library of this profile.
    let directory = tempdir().unwrap();
    write_user_file(directory.path(), &format!("{MATCH_DIRECTORY}/{}", expected.0), &expected.1);
    let swapped_columns = "1 point match\nGame 1\nBo : 0    Ann : 0\n  1)                42: 8/4 6/4\n  2) 31: 6/3 6/5\n";
    assert_eq!(import_match(directory.path(), swapped_columns), expected);
}

#[test]
fn a_finished_match_appears_in_the_library() {
    let directory = tempdir().unwrap();
    let mut app = TestApp::new(directory.path());
    let mut choices = app.world_mut().resource_mut::<parlour::session::GameChoices<Backgammon>>();
    choices.custom =
        Some(backgammon_core::Options { length: backgammon_core::Length::Points(1), ..default() });
    app.launch_game::<Backgammon>(Launch::New(Some(game_core::Seed(1))));
    app.press_keys("r");
    app.wait_until(|app| matches!(app.get_setup().phase, Phase::Roll(Seat::First)));
    app.click_control("Resign");
    app.click_control("A backgammon, for 3 points");
    app.wait_until(|app| app.get_session::<Backgammon>().status().outcome().is_some());
    app.run_frames(3);
    drop(app);

    let mut app = open_new_game_link(directory.path(), "Library and progress");
    app.wait_until(|app| app.has_visible_text("1 added"));
    app.click_control("Opponents");
    assert!(!app.has_visible_text("Which name is yours?") && !app.has_visible_text("appear here"));
}
