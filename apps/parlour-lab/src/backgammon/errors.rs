//! `parlour-lab backgammon errors`: whole matches, rated by GNU Backgammon.

use std::io::Write;

use anyhow::Context;
use backgammon_core::ai::Strength;
use serde_json::json;
use tempfile::NamedTempFile;

use super::{gnubg::Program, play_match};
use crate::run::{Games, Mean, print_json};

#[derive(clap::Args)]
pub struct Errors {
    /// easy, normal, hard, master or grandmaster
    #[arg(long, default_value = "master")]
    level: Strength,
    /// The score that wins each of the --games matches
    #[arg(long, default_value_t = 7)]
    points: u16,
    #[command(flatten)]
    gnubg: Program,
    #[command(flatten)]
    games: Games,
}

/// Both players' totals for one kind of decision.
#[derive(Debug, PartialEq)]
struct ErrorTotals {
    decisions: f64,
    /// In thousandths of a point, as if the match were money play.
    loss: f64,
}

impl Errors {
    pub fn run(self) -> anyhow::Result<()> {
        let matches = self.games.play(|_, seed| {
            let mut file = NamedTempFile::new()?;
            file.write_all(play_match(self.level, self.points, seed)?.to_string().as_bytes())?;
            let output = self.gnubg.run_commands(&format!(
                "set output digits 5\n\
                 set analysis luck off\n\
                 set analysis chequerplay evaluation plies 2\n\
                 set analysis cubedecision evaluation plies 2\n\
                 import mat \"{}\"\n\
                 analyse match\n\
                 show statistics match\n",
                file.path().display()
            ))?;
            parse_statistics(&output).context("gnubg gave no statistics for a match")
        })?;
        let total =
            |get_value: fn(&[ErrorTotals; 2]) -> f64| matches.iter().map(get_value).sum::<f64>();
        let decisions = total(|[checker, cube]| checker.decisions + cube.decisions);
        let (checker, cube) = (total(|it| it[0].loss), total(|it| it[1].loss));
        let rate = (checker + cube) / decisions;
        // Matches differ in length, so the rate is a ratio of two means.
        let excess =
            |both: &[ErrorTotals; 2]| both.iter().map(|it| it.loss - rate * it.decisions).sum();
        let excess_error = Mean::from_samples(matches.iter().map(excess)).stderr;
        print_json(&json!({
            "matches": matches.len(),
            "decisions": decisions as u64,
            "error_rate": rate,
            "stderr": excess_error * matches.len() as f64 / decisions,
            "from_checker_play": checker / decisions,
            "from_cube": cube / decisions,
        }))
    }
}

/// Returns the totals for checker play, then for the cube.
fn parse_statistics(output: &str) -> Option<[ErrorTotals; 2]> {
    let read = |heading: &str, count: &str| {
        let section = output.split_once(heading)?.1;
        let both_players = |label: &str| {
            let line = section.lines().find_map(|line| line.strip_prefix(label))?;
            // The same in match chances follows each figure, in brackets with a percent sign.
            let figures = line.split_whitespace().filter_map(|word| word.parse().ok());
            figures.map(f64::abs).reduce(|first, second| first + second)
        };
        let loss = 1000.0 * both_players("Error total EMG")?;
        Some(ErrorTotals { decisions: both_players(count)?, loss })
    };
    Some([
        read("Chequerplay statistics", "Unforced moves")?,
        read("Cube statistics", "Close or actual cube decisions")?,
    ])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums_both_players() {
        let output = "Chequerplay statistics\n\
            Unforced moves                  86                      88\n\
            Error total EMG (MWC)           -0.25000 ( -3.125%)     -1.00000 (-12.500%)\n\
            Cube statistics\n\
            Close or actual cube decisions  10                      12\n\
            Error total EMG (MWC)           -0.00000 ( -0.000%)     -0.12500 ( -1.000%)\n";
        let expected = [
            ErrorTotals { decisions: 174.0, loss: 1250.0 },
            ErrorTotals { decisions: 22.0, loss: 125.0 },
        ];
        assert_eq!(parse_statistics(output), Some(expected));
        assert_eq!(parse_statistics("No game in progress"), None);
    }
}
