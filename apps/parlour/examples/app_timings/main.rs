//! Times the operations that a player waits for, through the real plugins.

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/app/harness.rs"]
mod harness;
mod long_games;
#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/app/random_input.rs"]
mod random_input;
mod window;

use std::time::Duration;

use clap::Parser;
use cpu_time::ProcessTime;
use game_core::{GameRng, Seed};
use harness::TestApp;
use parlour::{
    games::{
        backgammon::Backgammon,
        blocklink::BlockLink,
        lines::Lines,
        mines::{Flags, Mines},
        snooker::Snooker,
    },
    session::{Game, GameChoices, Launch},
};
use rand::RngExt;
use tempfile::tempdir;

const RANDOM_INPUT_COUNT: usize = 300;

/// Times the app's work without a window, and so without rendering.
#[derive(Parser)]
struct Arguments {
    /// Time the start and the frames of this game in a real window instead
    #[arg(long, value_name = "GAME", value_parser = parlour::games::list_ids())]
    window: Option<String>,
}

fn main() {
    if let Some(game) = Arguments::parse().window {
        return window::measure_window(&game);
    }
    println!("{:<52}{:>12}{:>16}", "", "Total", "Slowest frame");
    measure_preset::<Lines>("classic");
    measure_preset::<Lines>("large");
    measure_preset::<Mines>("expert");
    measure_preset::<Mines>("marathon");
    measure_preset::<Flags>("classic");
    measure_preset::<BlockLink>("first-cube");
    measure_preset::<BlockLink>("monolith");
    measure_preset::<Snooker>("tournament");
    measure_preset::<Backgammon>("match7");
    for scale in [1, 10] {
        long_games::measure_long_games(scale);
    }
}

/// Prints the processor time of `operation` on all threads, and of its slowest frame on the main
/// thread.
fn measure_operation(app: &mut TestApp, label: &str, operation: impl FnOnce(&mut TestApp)) {
    app.frame_times.clear();
    let start = ProcessTime::now();
    operation(app);
    let max_frame_time = app.frame_times.iter().max().copied().unwrap_or_default();
    let [total, slowest] = [start.elapsed(), max_frame_time].map(format_millis);
    println!("{label:<52}{total:>12}{slowest:>16}");
}

/// Runs frames at 60 Hz, so that they add little to the measured time.
fn run_frames_while(app: &mut TestApp, condition: impl Fn(&mut TestApp) -> bool) {
    while condition(app) {
        std::thread::sleep(Duration::from_millis(16));
        app.run_frames(1);
    }
}

fn format_millis(duration: Duration) -> String {
    format!("{:.1} ms", 1000.0 * duration.as_secs_f64())
}

/// Sends one random input, and starts another game if this one has ended.
fn play_randomly<G: Game>(app: &mut TestApp, rng: &mut GameRng) {
    app.send_random_board_input(rng);
    if app.get_session::<G>().status().outcome().is_some() {
        app.run_frames(30);
        app.launch_game::<G>(Launch::New(Some(Seed(rng.random()))));
    }
}

fn measure_preset<G: Game>(preset: &str) {
    let (directory, name) = (tempdir().unwrap(), format!("{} {preset}", G::INFO.id));
    let app = &mut TestApp::new(directory.path());
    app.world_mut().resource_mut::<GameChoices<G>>().preset = preset.into();
    measure_operation(app, &format!("{name}: open"), |app| {
        app.launch_game::<G>(Launch::New(Some(Seed(1))));
    });

    app.frame_times.clear();
    let mut rng = Seed(1).rng();
    for _ in 0..RANDOM_INPUT_COUNT {
        play_randomly::<G>(app, &mut rng);
    }
    app.frame_times.sort();
    let [median, p99, max] = [50, 99, 100].map(|percentile| {
        format_millis(app.frame_times[(app.frame_times.len() - 1) * percentile / 100])
    });
    println!("{name}: frames under random input: median {median}, p99 {p99}, maximum {max}");

    app.launch_game::<G>(Launch::New(Some(Seed(2))));
    while app.get_session::<G>().cursor() < 2 || !app.get_session::<G>().can_act() {
        play_randomly::<G>(app, &mut rng);
    }
    app.run_frames(200);
    measure_operation(app, &format!("{name}: hint"), |app| {
        app.press_keys("h");
        run_frames_while(app, |app| app.get_session::<G>().is_computing());
    });
    measure_operation(app, &format!("{name}: undo"), |app| app.press_keys("Ctrl+z"));
}
