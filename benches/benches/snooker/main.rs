//! Whole shots in snooker-core beside pooltool and rapier2d, and refereed strokes.
//!
//! pooltool is included if `POOLTOOL_PYTHON` names a Python that has it, as under `scripts/bench`.

mod pooltool;
mod rapier;

use std::{
    cell::LazyCell,
    hint::black_box,
    time::{Duration, Instant},
};

use criterion::Criterion;
use parlour_benches::Comparison;
use serde::Deserialize;
use snooker_core::{Action, BallState, Options, Playable, Seed, Snooker, Table};

const FOUL_COUNT: usize = 1000;

#[derive(Deserialize)]
struct Row {
    kind: String,
    balls: Vec<BallState>,
}

fn load_layouts(kind: &str) -> Vec<Vec<BallState>> {
    let rows =
        include_str!("layouts.jsonl").lines().map(|line| serde_json::from_str(line).unwrap());
    rows.filter(|row: &Row| row.kind == kind).map(|row| row.balls).collect()
}

/// rapier2d computes only the outcome and pooltool records every event, so each is compared with
/// the call that does the same.
fn bench_shots(criterion: &mut Criterion) {
    let (table, mut pooltool) = (Table::tournament(), pooltool::Process::from_environment());
    for kind in ["mid", "breakoff", "smash"] {
        let layouts = load_layouts(kind);
        let count_events = |balls: &Vec<_>| table.simulate(black_box(balls)).unwrap().event_count;
        let count_steps = |balls: &Vec<_>| rapier::simulate(&table, balls);
        Comparison::new(format!("snooker/outcome/{kind}"), layouts.len())
            .with_thread_clock()
            .with_entry("snooker-core", || layouts.iter().map(count_events).sum::<u32>())
            .with_entry("rapier2d", || layouts.iter().map(count_steps).sum::<u32>())
            .run(criterion);
        let record = |balls: &Vec<_>| drop(black_box(table.timeline(balls).unwrap()));
        let mut timelines = Comparison::new(format!("snooker/timeline/{kind}"), layouts.len())
            .with_thread_clock()
            .with_entry("snooker-core", || layouts.iter().for_each(record));
        if let Some(pooltool) = &mut pooltool {
            timelines =
                timelines.with_timed_entry("pooltool", |count| pooltool.measure(kind, count));
        }
        timelines.run(criterion);
    }
}

/// Collects the foul strokes of random frames, each with the game before it.
fn collect_fouls() -> Vec<(Snooker, Action)> {
    let (mut fouls, mut rng) = (Vec::new(), Seed(1).rng());
    while fouls.len() < FOUL_COUNT {
        let mut game = Snooker::new(&Options::default(), &mut rng).unwrap();
        while let Some(action) = game.sample_action(&mut rng) {
            let before = game.clone();
            game.play(&action, &mut rng).unwrap();
            if action.stroke().and(game.state().call).is_some_and(|call| call.foul.is_some()) {
                fouls.push((before, action));
            }
        }
    }
    fouls
}

fn measure_p99(strokes: &[(Snooker, Action)]) -> Duration {
    let measure_stroke = |(game, action): &(Snooker, Action)| {
        let (mut game, mut rng, start) = (game.clone(), Seed(0).rng(), Instant::now());
        black_box(game.play(action, &mut rng).unwrap());
        start.elapsed()
    };
    let mut durations: Vec<_> = strokes.iter().map(measure_stroke).collect();
    *durations.select_nth_unstable(strokes.len() * 99 / 100).1
}

fn bench_fouls(criterion: &mut Criterion) {
    let fouls = LazyCell::new(collect_fouls);
    // One pass gives the percentile, which is reported for each of the iterations.
    Comparison::new("snooker/foul/p99", 1)
        .with_timed_entry("snooker-core", |count| measure_p99(&fouls).mul_f64(count as f64))
        .run(criterion);
}

parlour_benches::main!(bench_shots, bench_fouls);
