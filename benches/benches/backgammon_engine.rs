//! Static evaluation, search and rollouts, beside GNU Backgammon if that is installed.

use std::{
    cell::LazyCell,
    fs,
    hint::black_box,
    io::Write,
    path::Path,
    process::{Command, Stdio},
    time::Duration,
};

use backgammon_core::{
    Dice, Position,
    ai::{Engine, Rollout, RolloutOptions, Search, Stakes},
};
use criterion::Criterion;
use parlour_benches::Comparison;

const GNUBG: &str = "/usr/games/gnubg";
/// gnubg's `calibrate` evaluates this many random positions for each unit of its argument.
const CALIBRATION_COUNT: usize = 1024;
const CALIBRATION_ROUNDS: usize = 32;
const TRIAL_COUNT: u32 = 6;

/// Returns contact positions from games. Races have a smaller network.
fn load_positions() -> Vec<Position> {
    let ids = include_str!("data/backgammon-positions.txt").lines().skip(1);
    ids.map(|id| id.parse::<Position>().unwrap()).filter(|position| !position.is_race()).collect()
}

/// Returns the processor time of the child processes that have exited, on systems with `/proc`.
fn read_child_time() -> Option<Duration> {
    let stat = fs::read_to_string("/proc/self/stat").ok()?;
    // User and system time, in hundredths of a second.
    let times = stat.rsplit_once(')')?.1.split_whitespace().skip(13).take(2);
    times.map(|ticks| Some(Duration::from_millis(10 * ticks.parse::<u64>().ok()?))).sum()
}

fn measure_gnubg(commands: &str) -> Duration {
    let start = read_child_time().unwrap();
    let mut command = Command::new(GNUBG);
    command.args(["-t", "-q", "-r"]).stdin(Stdio::piped()).stdout(Stdio::null());
    let mut gnubg = command.spawn().unwrap();
    writeln!(gnubg.stdin.take().unwrap(), "set threads 1\n{commands}").unwrap();
    assert!(gnubg.wait().unwrap().success());
    read_child_time().unwrap() - start
}

/// Adds an entry that runs the commands for a number of iterations, minus gnubg's start-up time.
fn add_gnubg<'a>(
    comparison: Comparison<'a>,
    format_commands: impl Fn(u64) -> String + 'a,
) -> Comparison<'a> {
    if !Path::new(GNUBG).exists() || read_child_time().is_none() {
        return comparison;
    }
    comparison.with_timed_entry("gnubg", move |iteration_count| {
        let time =
            measure_gnubg(&format_commands(iteration_count)).saturating_sub(measure_gnubg(""));
        time.max(Duration::from_millis(10))
    })
}

fn benchmark_evaluation(criterion: &mut Criterion) {
    let (positions, count) =
        (LazyCell::new(load_positions), CALIBRATION_ROUNDS * CALIBRATION_COUNT);
    let evaluate = |&position| Engine::shipped().evaluate(black_box(position)).win;
    let comparison = Comparison::new("backgammon/engine/evaluate", count)
        .with_thread_clock()
        .with_entry("ours", || positions.iter().cycle().take(count).map(evaluate).sum::<f32>());
    add_gnubg(comparison, |count| format!("calibrate {}", CALIBRATION_ROUNDS as u64 * count))
        .run(criterion);
}

fn benchmark_search(criterion: &mut Criterion) {
    let positions = LazyCell::new(load_positions);
    let rank_plays = |search| {
        let rank = |(&position, dice)| {
            Engine::shipped().rank(position, dice, &Stakes::cubeless(), search).len()
        };
        positions.iter().zip(Dice::ALL).map(rank).sum::<usize>()
    };
    Comparison::new("backgammon/engine/play", Dice::ALL.len())
        .with_thread_clock()
        .with_entry("master", || rank_plays(Search::MASTER))
        .with_entry("network", || rank_plays(Search::NETWORK))
        .with_entry("grandmaster", || rank_plays(Search::GRANDMASTER))
        .run(criterion);
}

/// Both play full cubeless games at 0-ply, with variance reduction.
fn benchmark_rollout(criterion: &mut Criterion) {
    let run_rollout = || {
        let options = RolloutOptions { trial_count: TRIAL_COUNT, ..RolloutOptions::default() };
        Rollout::from_position(Engine::shipped(), Position::START, &Stakes::cubeless(), options)
            .map(|mut rollout| rollout.run_batch(&|| false))
    };
    let format_commands = |iteration_count| {
        format!(
            "set rollout trials {}\nset rollout cubeful off\nset rollout varredn on\n\
             set rollout truncation enable off\nset rollout chequerplay plies 0\n\
             set rollout chequerplay cubeful off\nset player 0 human\nnew game\nset turn 1\nrollout",
            u64::from(TRIAL_COUNT) * iteration_count
        )
    };
    let comparison = Comparison::new("backgammon/engine/rollout", TRIAL_COUNT as usize)
        .with_thread_clock()
        .with_entry("ours", run_rollout);
    add_gnubg(comparison, format_commands).run(criterion);
}

parlour_benches::main!(benchmark_evaluation, benchmark_search, benchmark_rollout);
