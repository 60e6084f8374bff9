//! Minesweeper's odds, hints, reviews and no-guess deals, the last beside Simon Tatham's Mines.
//! The comparison with ms_toollib is a separate package, in `ms-toollib/`.

use std::{
    cell::LazyCell,
    hint::black_box,
    path::Path,
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use criterion::Criterion;
use mines_core::{
    Cell, Deal, History, Minesweeper, Position, Rules, Seat, Seed, Size,
    analysis::review_clicks,
    replay::{BoardFile, write_evf},
    sweeper::{Action, Options},
};
use parlour_benches::{Comparison, mines_positions};

/// The path at which Debian's `sgt-puzzles` installs it.
const SGT_MINES: &str = "/usr/games/sgt-mines";

fn bench_solver(criterion: &mut Criterion) {
    for (kind, positions) in mines_positions() {
        let mut positions = positions.iter().cycle();
        criterion.bench_function(&format!("mines/odds/{kind}"), |bencher| {
            bencher.iter(|| positions.next().map(Position::odds));
        });
        let find_hint = |position: &Position| position.hint(position.clues.size().centre());
        criterion.bench_function(&format!("mines/hint/{kind}"), |bencher| {
            bencher.iter(|| positions.next().map(find_hint));
        });
    }
}

/// Plays a whole game by its hints, as the crate's README does.
fn play_by_hints(options: &Options, seed: u64) -> History<Minesweeper> {
    let mut history = History::<Minesweeper>::deal(options, Seed(seed)).unwrap();
    while let Some(hint) = history.state().view(Seat::First).hint(Cell::default()) {
        history.act(Seat::First, &Action::Open(hint.cell()), 0).unwrap();
    }
    history
}

fn bench_whole_games(criterion: &mut Criterion) {
    for (width, height, mines) in [(30, 16, 99), (100, 100, 2000)] {
        let get_id = |topic| format!("mines/{topic}/{width}x{height}");
        let [no_guess, fair_guess] =
            [Deal::NoGuess, Deal::FairGuess].map(|deal| Options { width, height, mines, deal });
        for (topic, options) in [("hint loop", no_guess), ("fair-guess hint loop", fair_guess)] {
            let mut seeds = 0..;
            criterion.bench_function(&get_id(topic), |bencher| {
                bencher.iter(|| seeds.next().map(|seed| play_by_hints(&options, seed)));
            });
        }
        let game = LazyCell::new(|| play_by_hints(&fair_guess, 0));
        criterion.bench_function(&get_id("review"), |bencher| {
            let game = &*game;
            bencher.iter(|| review_clicks(game));
        });
        criterion.bench_function(&get_id("import"), |bencher| {
            let bytes = write_evf(&game, &[], "").unwrap();
            bencher.iter(|| BoardFile::parse(&bytes, "evf").unwrap());
        });
    }
}

/// Returns the time that `sgt-mines` takes for `count` boards, including its start-up.
fn time_sgt_mines(mines: usize, count: u64) -> Duration {
    let mut command = Command::new(SGT_MINES);
    command.args(["--generate", &count.to_string(), &format!("30x16n{mines}")]);
    let start = Instant::now();
    assert!(command.stdout(Stdio::null()).status().unwrap().success());
    start.elapsed()
}

fn bench_generator(criterion: &mut Criterion) {
    const BATCH_SIZE: u64 = 20;
    let size = Size::new(30, 16).unwrap();
    for mines in [99, 170] {
        let mut rng = Seed(1).rng();
        let comparison = Comparison::new(format!("mines/deal/30x16/{mines}"), BATCH_SIZE as usize)
            .with_entry("mines-core", || {
                for _ in 0..BATCH_SIZE {
                    black_box(Deal::NoGuess.lay(size, mines, size.centre(), &mut rng)).unwrap();
                }
            });
        if Path::new(SGT_MINES).exists() {
            // A run with one board is subtracted, so that the process's start-up is not counted.
            let measure = |iteration_count| {
                time_sgt_mines(mines, BATCH_SIZE * iteration_count + 1)
                    .saturating_sub(time_sgt_mines(mines, 1))
                    .max(Duration::from_nanos(1))
            };
            comparison.with_timed_entry("sgt-mines", measure).run(criterion);
        } else {
            eprintln!("Install sgt-puzzles to compare the generator with {SGT_MINES}.");
            comparison.run(criterion);
        }
    }
}

parlour_benches::main!(bench_solver, bench_whole_games, bench_generator);
