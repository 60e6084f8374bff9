//! Long records and long lists of results.

use std::path::Path;

use bevy::prelude::*;
use game_core::{GameRng, History, Outcome, Rules, Seat, Seed};
use mines_core::sweeper::{self, Mark};
use parlour::{
    games::{backgammon::Backgammon, lines::Lines, mines::Mines},
    session::{Action, Game, Launch, Options},
    tasks::CancellationToken,
};
use parlour_storage::{ComputerLevel, GameConfig, GameResult, PlayerKind, SavedGame, Storage};
use rand::RngExt;
use tempfile::tempdir;

use crate::{harness::TestApp, measure_operation, run_frames_while};

const GAME_ID: &str = "long";

pub fn measure_long_games(scale: usize) {
    let event_count = 5_000 * scale;
    let five_colours = lines_core::Options { colours: 5, ..lines_core::Options::LINES98 };
    measure_long_game::<Lines>(five_colours, event_count, |game, _| {
        game.position().hint().unwrap()
    });
    let marathon = sweeper::Options { width: 100, height: 100, mines: 2000, ..default() };
    measure_long_game::<Mines>(marathon, event_count, |game, rng| {
        let cell = mines_core::Cell::new(rng.random_range(0..100), rng.random_range(0..100));
        if game.field().is_some_and(|field| field.is_mine(cell) || rng.random_bool(0.97)) {
            sweeper::Action::Mark(cell, if rng.random() { Mark::Flag } else { Mark::Clear })
        } else {
            sweeper::Action::Open(cell)
        }
    });
    measure_analysis(300 * scale);
    measure_scores(1_000 * scale);
}

fn create_config<G: Game>(options: Options<G>) -> GameConfig<Options<G>> {
    let to_player = |seat: &Seat| PlayerKind::Person { profile: None, name: format!("{seat:?}") };
    let seats = G::INFO.get_seats().iter().map(to_player).collect();
    GameConfig {
        preset: None,
        variant: "Long".into(),
        options,
        seats,
        code: None,
        owner: None,
        time_control: None,
    }
}

/// Writes a game of `event_count` events both as a save and as a replay.
fn write_game<G: Game>(
    data_directory: &Path,
    options: Options<G>,
    event_count: usize,
    choose_action: impl Fn(&G::Rules, &mut GameRng) -> Action<G>,
) {
    let (mut history, mut rng) =
        (History::<G::Rules>::deal(&options, Seed(1)).unwrap(), Seed(2).rng());
    while history.cursor() < event_count {
        let seat = history.state().status().turn().expect("the game lasts long enough");
        history.act(seat, &choose_action(history.state(), &mut rng), 0).ok();
    }
    let saved =
        SavedGame { id: GAME_ID.into(), ..SavedGame::new(create_config::<G>(options), history) };
    let mut storage = Storage::new(data_directory.into());
    storage.write_replay(G::INFO.to_kind(), &saved);
    drop(storage.create_save(G::INFO.to_kind(), &saved));
    storage.run_queued_tasks();
}

fn measure_long_game<G: Game>(
    options: Options<G>,
    event_count: usize,
    choose_action: impl Fn(&G::Rules, &mut GameRng) -> Action<G>,
) {
    let (directory, name) = (tempdir().unwrap(), format!("{} of {event_count} moves", G::INFO.id));
    write_game::<G>(directory.path(), options, event_count, choose_action);
    let (app, mut rng) = (&mut TestApp::new(directory.path()), Seed(1).rng());
    measure_operation(app, &format!("{name}: continue"), |app| {
        app.launch_game::<G>(Launch::Resume)
    });
    assert_eq!(app.get_session::<G>().cursor(), event_count);
    measure_operation(app, &format!("{name}: undo"), |app| app.press_keys("Ctrl+z"));
    // Like a move, it appends one line to the save.
    measure_operation(app, &format!("{name}: redo and save"), |app| app.press_keys("Ctrl+y"));
    measure_operation(app, &format!("{name}: open the replay"), |app| {
        app.launch_game::<G>(Launch::Replay(GAME_ID.into()));
    });
    measure_operation(app, &format!("{name}: seek 100 times"), |app| {
        let track = app.get_control_rect("Move");
        for _ in 0..100 {
            app.click_at(track.min + track.size() * vec2(rng.random(), 0.5), MouseButton::Left);
        }
    });
    assert!(app.get_session::<G>().cursor() > 0);
}

fn measure_analysis(event_count: usize) {
    let (directory, token) = (tempdir().unwrap(), CancellationToken::default());
    let options = ron::from_str("(length: Unlimited)").unwrap();
    write_game::<Backgammon>(directory.path(), options, event_count, |game, rng| {
        Backgammon::compute_ai_action(game, ComputerLevel::Normal, rng, &token).unwrap().0
    });
    let app = &mut TestApp::new(directory.path());
    app.launch_game::<Backgammon>(Launch::Replay(GAME_ID.into()));
    measure_operation(app, &format!("backgammon of {event_count} events: analyse"), |app| {
        app.click_control("Analyse");
        run_frames_while(app, |app| app.has_visible_text("Analysing"));
    });
}

fn measure_scores(result_count: usize) {
    let (directory, config) = (tempdir().unwrap(), create_config::<Lines>(default()));
    let mut storage = Storage::new(directory.path().into());
    for seed in (0..result_count as u64).map(Seed) {
        let result = GameResult::new(&seed.0.to_string(), &config, seed, Outcome::Finished);
        let score = Some(seed.rng().random_range(0..1000));
        storage.record_result(Lines::INFO.to_kind(), GameResult { score, ..result });
    }
    storage.run_queued_tasks();
    let app = &mut TestApp::new(directory.path());
    measure_operation(app, &format!("{result_count} results: open the scores"), |app| {
        app.click_control("Scores of Color Lines");
    });
    measure_operation(app, &format!("{result_count} results: open a game"), |app| {
        app.launch_game::<Lines>(Launch::New(None));
    });
}
