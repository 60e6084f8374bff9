//! Random input and killed processes. `PARLOUR_INPUTS` and `PARLOUR_KILLS` request longer runs.

use std::{
    env,
    io::{BufRead, BufReader},
    path::Path,
    process::{Command, Stdio},
    time::Duration,
};

use game_core::Seed;
use parlour::{
    games,
    screens::Screen,
    session::{Catalog, GameId, Launch},
};
use parlour_storage::Storage;
use rand::RngExt;
use tempfile::tempdir;

use crate::harness::TestApp;

/// Holds the round and the data directory of a child process that is to be killed.
const CHILD_VARIABLE: &str = "PARLOUR_KILL_TEST_CHILD";

fn read_count(variable: &str, default_count: u64) -> u64 {
    env::var(variable).map_or(default_count, |count| count.parse().unwrap())
}

fn navigate_home(app: &mut TestApp) {
    app.wait_until(|app| {
        let is_paused = app.has_visible_text("Paused") && app.has_visible_text("Resume");
        if is_paused && app.list_notifications().is_empty() {
            app.click_control("Home");
        }
        app.press_keys("Esc");
        app.get_screen() == Screen::Home && app.list_notifications().is_empty()
    });
}

/// Replays every save of `id`, and opens the latest save and the latest replay.
fn assert_files_open(directory: &Path, id: GameId) {
    let (mut app, mut storage) = (TestApp::new(directory), Storage::new(directory.into()));
    let game = app.world().resource::<Catalog>().find_game(id).unwrap();
    for save in storage.list_saves(game.to_kind()) {
        (game.load_preview)(&storage, &save.id).unwrap();
    }
    let latest_result = storage.load_results(game.to_kind()).as_slice().last().cloned();
    let replay = latest_result.map(|result| Launch::Replay(result.id));
    for launch in replay.into_iter().chain([Launch::Resume]) {
        app.reopen_game(id, launch);
        assert_eq!(app.get_screen(), Screen::Play(id));
    }
    assert_eq!((app.list_notifications(), storage.take_notices()), (vec![], vec![]), "{id}");
}

#[test]
fn random_input_leaves_a_way_home_and_files_that_open() {
    let input_count = read_count("PARLOUR_INPUTS", 60);
    for game in games::list_ids() {
        let (directory, mut rng) = (tempdir().unwrap(), Seed(input_count).rng());
        let mut app = TestApp::new(directory.path());
        app.reopen_game(game, Launch::New(Some(Seed(input_count))));
        for number in 1..=input_count {
            app.send_random_input(game, &mut rng);
            if number % 2000 == 0 || number == input_count {
                navigate_home(&mut app);
            }
        }
        let title = app.world().resource::<Catalog>().find_game(game).unwrap().title;
        app.click_control(title);
        app.run_frames(2);
        assert_eq!((app.get_screen(), app.list_notifications()), (Screen::Play(game), vec![]));
        drop(app);
        assert_files_open(directory.path(), game);
        println!("{game} took {input_count} inputs");
    }
}

#[test]
fn a_killed_app_leaves_files_that_open() {
    let games = games::list_ids();
    if let Ok(arguments) = env::var(CHILD_VARIABLE) {
        let (round, directory) = arguments.split_once(' ').unwrap();
        let round: usize = round.parse().unwrap();
        let (game, mut rng) = (games[round % games.len()], Seed(round as u64).rng());
        let mut app = TestApp::new(directory.as_ref());
        app.reopen_game(game, Launch::Resume);
        eprintln!("playing");
        loop {
            app.send_random_input(game, &mut rng);
        }
    }

    let (directory, mut rng) = (tempdir().unwrap(), Seed(1).rng());
    for round in 0..read_count("PARLOUR_KILLS", 2) as usize {
        let mut command = Command::new(env::current_exe().unwrap());
        command.args(["a_killed_app_leaves_files_that_open", "--nocapture"]);
        command.env(CHILD_VARIABLE, format!("{round} {}", directory.path().display()));
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let mut log = BufReader::new(child.stderr.take().unwrap()).lines().map_while(Result::ok);
        assert!(log.any(|line| line == "playing"));
        std::thread::sleep(Duration::from_micros(rng.random_range(0..1_000_000)));
        child.kill().unwrap();
        child.wait().unwrap();
        assert_eq!(log.find(|line| line.contains("panicked")), None);
        assert_files_open(directory.path(), games[round % games.len()]);
    }
}
