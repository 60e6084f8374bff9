//! The harness and the inputs that the benchmarks share.

mod comparison;

use std::time::Duration;

pub use comparison::{Comparison, bench_cpu_time};
pub use criterion;
use criterion::Criterion;
use mines_core::Position;

/// Returns the criterion configuration of every benchmark: about a second for each measurement.
pub fn create_criterion() -> Criterion {
    Criterion::default()
        .sample_size(20)
        .nresamples(2000)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1))
}

/// Defines the `main` of a benchmark that runs the given functions with [`create_criterion`].
#[macro_export]
macro_rules! main {
    ($($target:path),+) => {
        $crate::criterion::criterion_group! {
            name = benches;
            config = $crate::create_criterion();
            targets = $($target),+
        }
        $crate::criterion::criterion_main!(benches);
    };
}

/// Minesweeper positions, by kind: from expert games, and of numbers scattered over a board.
pub fn mines_positions() -> [(&'static str, Vec<Position>); 2] {
    #[derive(serde::Deserialize)]
    struct Query {
        kind: String,
        rows: Vec<String>,
        mines: usize,
    }

    let lines = include_str!("data/mines.jsonl").lines();
    let queries: Vec<Query> = lines.map(|line| serde_json::from_str(line).unwrap()).collect();
    let position = |query: &Query| Position::from_rows(&query.rows, query.mines).unwrap();
    let of_kind = |kind| queries.iter().filter(|query| query.kind == kind).map(position).collect();
    ["expert", "scatter"].map(|kind| (kind, of_kind(kind)))
}
