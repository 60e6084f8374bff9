//! Times loading and recording results, for several numbers of stored results.

use std::{fs, time::Instant};

use game_core::{Outcome, Seed};
use parlour_storage::{GameConfig, GameKind, GameResult, PlayerKind, Ranking, Storage};

const GAME: GameKind = GameKind { id: "lines", ranking: Ranking::HighestScore };
const SAMPLE_COUNT: u64 = 101;

fn create_result(index: u64) -> GameResult {
    let config = GameConfig {
        preset: Some("classic".into()),
        variant: "Classic".into(),
        options: (),
        seats: vec![PlayerKind::Person { profile: Some(1), name: "Player 1".into() }],
        code: None,
        owner: Some(1),
        time_control: None,
    };
    let (id, seed) = (format!("20270102-181734066-{index:08x}"), Seed(index).child(0));
    GameResult {
        score: Some(seed.0 % 5000),
        summary: "1,234 points in 321 moves.".into(),
        ..GameResult::new(&id, &config, seed, Outcome::Finished)
    }
}

fn measure_millis(operation: impl FnOnce()) -> f64 {
    let start = Instant::now();
    operation();
    start.elapsed().as_secs_f64() * 1000.0
}

fn main() -> std::io::Result<()> {
    println!("results  first load (ms)  record and rank, median (ms)");
    for result_count in [100, 10_000, 100_000] {
        let directory = tempfile::tempdir()?;
        let lines = (0..result_count).map(|index| ron::to_string(&create_result(index)).unwrap());
        let text = format!("(version:2)\n{}\n", lines.collect::<Vec<_>>().join("\n"));
        fs::create_dir(directory.path().join("results"))?;
        fs::write(directory.path().join("results/lines.ron"), text)?;

        let mut storage = Storage::new(directory.path().to_owned());
        let load_millis = measure_millis(|| _ = storage.load_results(GAME));
        let record_result = |index| {
            let result = create_result(index);
            measure_millis(|| {
                storage.record_result(GAME, result.clone());
                storage.load_results(GAME).find_rank(&result.id);
            })
        };
        let mut samples: Vec<_> =
            (result_count..result_count + SAMPLE_COUNT).map(record_result).collect();
        samples.sort_by(f64::total_cmp);
        println!("{result_count:>7}  {load_millis:>15.1}  {:>28.2}", samples[samples.len() / 2]);
    }
    Ok(())
}
