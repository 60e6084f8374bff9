//! The daily challenge and game codes.

use std::path::Path;

use bevy::prelude::*;
use game_core::{Rules, Seed};
use jiff::civil::{Date, date};
use mines_core::{Cell, Field, sweeper::Tile};
use parlour::{
    games::{
        blocklink::BlockLink,
        lines::Lines,
        mines::{Mines, get_cell_position},
    },
    screens::Screen,
    session::{Game, GameChoices, Launch, Options, Presets, Setup, SharedDeal},
};
use parlour_storage::{GameCode, Storage, parse_ron};
use rand::{RngExt, seq::IndexedRandom};
use tempfile::tempdir;

use crate::harness::{TestApp, write_user_file};

const DATE: Date = date(2027, 3, 1);
const RELEASED_CODES: &str =
    include_str!("../../../../crates/parlour-storage/tests/fixtures/version-1-codes.jsonl");

fn get_code<G: SharedDeal>(app: &TestApp) -> String {
    app.get_session::<G>().create_game_code().unwrap()
}

fn get_setup<G: Game>(app: &TestApp) -> Setup<G> {
    app.get_history::<G>().record().setup.clone()
}

fn get_field(app: &TestApp) -> Field {
    app.get_history::<Mines>().state().field().unwrap().clone()
}

fn enter_code(app: &mut TestApp, code: &str) {
    app.click_control("Daily");
    app.click_control("Game code");
    app.type_text(code);
    app.press_keys("Enter");
    app.run_frames(3);
}

pub fn click_mines_cell(app: &mut TestApp, cell: Cell, button: MouseButton) {
    app.click_board(get_cell_position(app.world(), cell), button);
}

fn start_daily<G: Game>(directory: &Path, date: Date) -> TestApp {
    let mut app = TestApp::new(directory);
    app.launch_game::<G>(Launch::Daily(date));
    app
}

/// Checks that a date and its code deal what the first release dealt, and the next date does not.
fn assert_released_daily_deal<G: SharedDeal, D: serde::de::DeserializeOwned + PartialEq>(
    app: &mut TestApp,
    get_deal: fn(&TestApp) -> D,
) {
    let mut vectors = RELEASED_CODES.lines().map(|line| line.parse::<serde_json::Value>().unwrap());
    let vector = vectors.find(|row| row["game"] == G::INFO.id && row["seed"] == 20270104).unwrap();
    let (code, expected) = (vector["code"].as_str().unwrap(), vector["deal"].as_str().unwrap());
    let expected: D = parse_ron(expected).unwrap();
    app.launch_game::<G>(Launch::Daily(date(2027, 1, 4)));
    assert!(get_deal(app) == expected && get_code::<G>(app) == code, "{code}");
    app.launch_game::<G>(Launch::Daily(date(2027, 1, 5)));
    assert!(get_deal(app) != expected, "{code}");
    app.launch_game::<G>(Launch::Code(code.into()));
    assert!(get_deal(app) == expected, "{code}");
}

#[test]
fn everyone_gets_one_deal_a_day_in_every_release() {
    let directory = tempdir().unwrap();
    let app = &mut TestApp::new(directory.path());
    assert_released_daily_deal::<Lines, _>(app, get_setup::<Lines>);
    assert_released_daily_deal::<Mines, _>(app, get_field);
    assert_released_daily_deal::<BlockLink, _>(app, get_setup::<BlockLink>);
}

#[test]
fn the_daily_challenge_continues_and_ignores_an_edited_preset() {
    let directory = tempdir().unwrap();
    let edited = r#"(name: "Classic", options: (colours: 3))"#;
    write_user_file(directory.path(), "presets/lines/classic.ron", edited);
    let mut app = TestApp::new(directory.path());
    app.click_control("Daily");
    app.click_control("Play: daily Color Lines");
    app.run_frames(2);
    assert_eq!(app.get_session::<Lines>().options(), &lines_core::Options::CLASSIC);
    app.play_lines_move();
    let expected = app.get_lines_view();

    app.click_control("Home");
    app.click_control("Daily");
    app.click_control("Continue: daily Color Lines");
    app.run_frames(2);
    assert_eq!(app.get_lines_view(), expected);
    assert!(app.has_visible_text("Daily challenge") && !app.get_session::<Lines>().is_assisted());
}

#[test]
fn a_second_attempt_is_assisted_and_a_lost_day_is_no_streak() {
    let directory = tempdir().unwrap();
    let app = &mut start_daily::<Mines>(directory.path(), DATE);
    assert_eq!(app.get_session::<Mines>().view().deal, mines_core::Deal::NoGuess);
    let (field, start) = (get_field(app), app.get_session::<Mines>().view().start.unwrap());
    let mine = field.size().cells().find(|cell| field.is_mine(*cell)).unwrap();
    click_mines_cell(app, mine, MouseButton::Left);
    assert_eq!(app.get_history::<Mines>().cursor(), 0, "the start cell must be opened first");
    click_mines_cell(app, start, MouseButton::Left);
    click_mines_cell(app, mine, MouseButton::Left);
    app.wait_until(|app| app.get_focused_label() == "Daily challenges");
    let get_streak = |date| {
        Storage::new(directory.path().into())
            .load_daily_status(Mines::INFO.to_kind(), 1, date)
            .streak
    };
    assert_eq!(get_streak(DATE), 0);

    app.launch_game::<Mines>(Launch::Daily(DATE));
    assert!(app.get_session::<Mines>().is_assisted());
    click_mines_cell(app, start, MouseButton::Left);
    for cell in field.size().cells().filter(|cell| !field.is_mine(*cell)) {
        if !matches!(app.get_session::<Mines>().view().tiles[cell], Tile::Open(_)) {
            click_mines_cell(app, cell, MouseButton::Left);
        }
    }
    assert_eq!([0, 1, 2].map(|days| get_streak(DATE + jiff::Span::new().days(days))), [1, 1, 0]);

    app.launch_game::<Mines>(Launch::Restart);
    assert_eq!(app.get_session::<Mines>().config().variant, "Intermediate");
}

#[test]
fn a_code_typed_in_lower_case_with_spaces_gives_the_same_mines_and_start() {
    let directories = [tempdir().unwrap(), tempdir().unwrap()];
    let app = &mut TestApp::new(directories[0].path());
    let options = Options::<Mines> { width: 12, height: 10, mines: 21, ..default() };
    app.world_mut().resource_mut::<GameChoices<Mines>>().custom = Some(options);
    app.launch_game::<Mines>(Launch::New(None));
    let error = app.get_session::<Mines>().create_game_code().unwrap_err();
    assert!(error.to_string().contains("first click"));
    click_mines_cell(app, Cell::new(0, 0), MouseButton::Right);
    click_mines_cell(app, Cell::new(7, 3), MouseButton::Left);
    let code = get_code::<Mines>(app);
    assert!(code.len() <= 40, "{code}");

    let friend = &mut TestApp::new(directories[1].path());
    enter_code(friend, &format!(" {} ", code.to_lowercase().replace('-', " ")));
    assert_eq!(get_field(friend), get_field(app));
    assert_eq!(friend.get_session::<Mines>().view().start, Some(Cell::new(7, 3)));
    assert_eq!(get_code::<Mines>(friend), code);
    assert!(!friend.get_session::<Mines>().is_assisted());
}

#[test]
fn the_same_moves_bring_a_friend_the_same_balls() {
    let directories = [tempdir().unwrap(), tempdir().unwrap()];
    let [mut app, mut friend] =
        directories.each_ref().map(|directory| TestApp::new(directory.path()));
    app.launch_game::<Lines>(Launch::New(None));
    let code = get_code::<Lines>(&app);
    assert!(code.len() <= "LINES-6DLV7-MXCQH-UAW".len(), "{code}");
    friend.launch_game::<Lines>(Launch::Code(code));
    for _ in 0..3 {
        assert_eq!(app.play_lines_move(), friend.play_lines_move());
        assert_eq!(app.get_lines_view(), friend.get_lines_view());
    }
}

#[test]
fn an_invalid_code_is_explained() {
    let directory = tempdir().unwrap();
    let app = &mut TestApp::new(directory.path());
    for (code, expected) in [("hello", "not a game code"), ("lines-k7qf2", "mistyped")] {
        enter_code(app, code);
        assert_eq!(app.get_screen(), Screen::Daily);
        assert!(app.has_visible_text(expected), "{:?}", app.list_texts());
        app.click_control("Back");
    }
    let options = serde_json::json!({ "width": 9, "gravity": true });
    let code = GameCode { options, seed: Seed(1), details: Vec::new() }.encode("lines");
    app.launch_game::<Lines>(Launch::Code(code));
    assert!(app.has_visible_text("from a newer Parlour") && app.has_visible_text("`gravity`"));
}

/// Checks that codes round-trip, and that dealing one never panics, whatever its numbers.
fn assert_codes_round_trip<G: SharedDeal>(app: &TestApp, mutate: impl Fn(&mut Options<G>, u8)) {
    let presets: Vec<_> = app.world().resource::<Presets<G>>().built_in_items().values().collect();
    let mut rng = Seed(1).rng();
    for _ in 0..100 {
        let mut options = presets.choose(&mut rng).unwrap().options.clone();
        if rng.random() {
            mutate(&mut options, rng.random());
        }
        let details = (0..rng.random_range(0..4)).map(|_| rng.random_range(0..200)).collect();
        let seed = Seed(rng.random::<u64>() >> rng.random_range(0..64));
        let code = GameCode { options, seed, details };
        let text = code.encode(G::INFO.id);
        assert_eq!(GameCode::decode(G::INFO.id, &text).as_ref(), Ok(&code), "{text}");
        G::deal_shared_setup(&code).map(|setup| G::Rules::start(&setup).unwrap()).ok();
    }
}

#[test]
fn the_code_of_every_preset_round_trips() {
    let directory = tempdir().unwrap();
    let app = TestApp::new(directory.path());
    assert_codes_round_trip::<Lines>(&app, |options, value| options.colours = value);
    assert_codes_round_trip::<Mines>(&app, |options, value| options.mines = (value / 8).into());
    assert_codes_round_trip::<BlockLink>(&app, |options, value| {
        *options = Options::<BlockLink> { kinds: value.into(), ..options.relaxed() };
    });
}

#[test]
fn the_daily_challenge_and_another_game_are_in_progress_together() {
    let directory = tempdir().unwrap();
    let mut app = TestApp::start_game::<Lines>(directory.path(), 1);
    app.play_lines_move();
    let ordinary_position = app.get_lines_view();
    app.launch_game::<Lines>(Launch::Daily(DATE));
    app.play_lines_move();
    let daily_position = app.get_lines_view();

    app.click_control("Home");
    app.click_control("Continue Color Lines");
    assert_eq!(app.get_lines_view(), ordinary_position);
    app.launch_game::<Lines>(Launch::New(None));
    app.play_lines_move();
    app.launch_game::<Lines>(Launch::Daily(DATE));
    assert_eq!(app.get_lines_view(), daily_position);
    assert!(!app.get_session::<Lines>().is_assisted());
}

#[test]
fn the_error_of_an_invalid_code_is_removed_once_another_is_dealt() {
    let directory = tempdir().unwrap();
    let mut app = start_daily::<Lines>(directory.path(), DATE);
    let code = get_code::<Lines>(&app);
    app.launch_game::<Lines>(Launch::Code(code.clone() + "x"));
    assert!(app.has_visible_text("mistyped"));
    app.launch_game::<Lines>(Launch::Code(code));
    assert_eq!(app.list_notifications(), [""; 0]);
}
