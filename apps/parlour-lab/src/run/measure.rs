use cpu_time::ThreadTime;
use game_core::Seed;
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

const MAX_GAMES: u64 = 10_000_000;

/// The flags of every measurement.
#[derive(Clone, Copy, clap::Args)]
pub struct Games {
    /// The number of games to play
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u64).range(1..=MAX_GAMES))]
    pub games: u64,
    /// The same seed gives the same games
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
}

impl Games {
    /// Plays the games on all cores and returns their results in order, so that what is computed
    /// from them does not depend on the number of cores. `play` gets a game's index and seed.
    pub fn play<T: Send>(
        self,
        play: impl Fn(u64, Seed) -> anyhow::Result<T> + Sync,
    ) -> anyhow::Result<Vec<T>> {
        let progress = create_progress_bar(self.games, "games");
        let results = (0..self.games as usize)
            .into_par_iter()
            // Games differ greatly in length, so each is a task of its own.
            .with_max_len(1)
            .map(|index| {
                let result = play(index as u64, Seed(self.seed).child(index as u64));
                progress.inc(1);
                result
            })
            .collect();
        progress.finish_and_clear();
        results
    }
}

/// A bar that hides itself unless standard error is a terminal.
pub fn create_progress_bar(step_count: u64, unit: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} {msg}, {eta} left");
    ProgressBar::new(step_count)
        .with_style(style.expect("the progress bar template is invalid"))
        .with_message(unit)
}

/// The mean of independent samples.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mean {
    pub mean: f64,
    /// The standard error of the mean. With a single sample it is NaN, which prints as `null`.
    pub stderr: f64,
}

impl Mean {
    pub fn from_samples(samples: impl IntoIterator<Item = f64>) -> Self {
        let samples: Vec<f64> = samples.into_iter().collect();
        let count = samples.len() as f64;
        let mean = samples.iter().sum::<f64>() / count;
        let sum_of_squares: f64 = samples.iter().map(|sample| (sample - mean).powi(2)).sum();
        Self { mean, stderr: (sum_of_squares / (count - 1.0) / count).sqrt() }
    }
}

/// Runs `work`, and returns its result with this thread's CPU time in milliseconds.
/// Unlike the wall clock, that does not count other programs on a busy machine.
pub fn measure_cpu_millis<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = ThreadTime::now();
    let result = work();
    (result, start.elapsed().as_secs_f64() * 1e3)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_standard_error_uses_the_sample_variance() {
        // The variance of 1, 3, 5, 7 is 20/3, over four samples.
        let Mean { mean, stderr } = Mean::from_samples([1.0, 3.0, 5.0, 7.0]);
        assert_eq!(mean, 4.0);
        assert!((stderr - (5.0_f64 / 3.0).sqrt()).abs() < 1e-12);
    }
}
