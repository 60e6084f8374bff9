use std::{
    fs::File,
    io::{Read, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, bail, ensure};
use mines_core::{
    Budget, Deal, Grid, Minesweeper, Outcome, Position, Rules, Seat, Size,
    analysis::{Grade, Statistics, review_clicks},
    replay::{BoardFile, MAX_FILE_BYTES, Replay, write_evf},
    sweeper::{Action, Illegal, Options},
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{
    preset,
    run::{self, Deals, Games, Mean},
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Query: the `probabilities` of mines on `rows`, with `mines` in all
    Odds {
        /// Steps of counting for each position, after which the answer is an estimate
        #[arg(long, default_value_t = Budget::default().0)]
        budget: usize,
    },
    /// Deal: boards that need no guess from `start`
    Deal {
        /// Columns, up to 100
        #[arg(long, default_value_t = 30)]
        width: usize,
        /// Rows, up to 100
        #[arg(long, default_value_t = 16)]
        height: usize,
        /// Up to 40% of the cells, or half of them on a board no larger than expert
        #[arg(long, default_value_t = 99)]
        mines: usize,
        #[command(flatten)]
        deals: Deals,
    },
    /// Describe a board (.mbf) or a replay (.avf, .evf, .mvf, .rawvf, .rmv)
    Check {
        file: PathBuf,
        /// Also write the replay to this new file, as .evf
        #[arg(long, value_name = "FILE")]
        export: Option<PathBuf>,
    },
    /// Measurement: the hint plays whole games
    Play {
        /// beginner, intermediate, expert, marathon or a .ron file
        #[arg(long, default_value = "expert")]
        preset: String,
        /// The guarantee for the first click
        #[arg(long, value_enum, ignore_case = true, default_value_t = Start::Safe)]
        start: Start,
        #[command(flatten)]
        games: Games,
    },
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Start {
    /// A safe cell, on a random board
    Safe,
    /// An open area, on a random board
    Opening,
    /// An open area, on a board that needs no guess
    NoGuess,
    /// An open area, on a random board on which forced guesses are safe
    FairGuess,
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Command::Odds { budget } => {
                run::answer_queries(|query| compute_odds(query, Budget(budget)))
            }
            Command::Deal { width, height, mines, deals } => {
                let size = Size::new(width, height)?;
                deals.print(|seed| {
                    let start = size.centre();
                    let field = Deal::NoGuess.lay(size, mines, start, &mut seed.rng())?;
                    Ok(json!({ "rows": field.rows(), "start": start, "3bv": field.bbbv() }))
                })
            }
            Command::Check { file, export } => check_file(&file, export.as_deref()),
            Command::Play { preset, start, games } => {
                let deal = match start {
                    Start::Safe => Deal::Safe,
                    Start::Opening => Deal::Opening,
                    Start::NoGuess => Deal::NoGuess,
                    Start::FairGuess => Deal::FairGuess,
                };
                measure_win_rate(Options { deal, ..preset::options("mines", &preset)? }, games)
            }
        }
    }
}

#[derive(Deserialize)]
struct OddsQuery {
    rows: Vec<String>,
    mines: usize,
}

#[derive(Serialize)]
struct OddsAnswer {
    probabilities: Grid<Option<f64>>,
    exact: bool,
}

fn compute_odds(
    OddsQuery { rows, mines }: OddsQuery,
    budget: Budget,
) -> anyhow::Result<OddsAnswer> {
    let odds = Position::from_rows(rows, mines)?.odds_with_budget(budget)?;
    Ok(OddsAnswer { probabilities: odds.probabilities, exact: odds.exact })
}

fn check_file(path: &Path, export_path: Option<&Path>) -> anyhow::Result<()> {
    let mut bytes = Vec::new();
    (File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)))
    .with_context(|| format!("cannot read {path:?}"))?;
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    let file = BoardFile::parse(&bytes, &extension).with_context(|| format!("{path:?}"))?;
    let mut description = match (&file, export_path) {
        (BoardFile::Board(_), Some(_)) => bail!("{path:?} is a board, so it has no game to export"),
        (BoardFile::Board(_), None) => json!({}),
        (BoardFile::Replay(replay), _) => {
            export_path.map_or(Ok(()), |path| export_replay(replay, path))?;
            describe_replay(replay)
        }
    };
    let field = file.field();
    description["width"] = field.size().width().into();
    description["height"] = field.size().height().into();
    description["mines"] = field.mine_count().into();
    description["bbbv"] = field.bbbv().into();
    run::print_json(&description)
}

fn describe_replay(replay: &Replay) -> Value {
    let statistics = Statistics::compute(&replay.history, &replay.trace);
    let reviews = review_clicks(&replay.history);
    let count_grade = |grade| reviews.iter().filter(|click| click.grade == grade).count();
    json!({
        "seconds": replay.millis as f64 / 1000.0,
        "won": replay.is_won(),
        "player": replay.player,
        "solved_bbbv": statistics.solved_bbbv,
        "no_flag": statistics.is_no_flag,
        "clicks": {
            "left": statistics.left_clicks,
            "right": statistics.right_clicks,
            "chord": statistics.chords,
            "wasted": statistics.wasted_clicks,
        },
        "grades": {
            "proved_safe": count_grade(Grade::ProvedSafe),
            "forced_guess": count_grade(Grade::ForcedGuess),
            "needless_guess": count_grade(Grade::NeedlessGuess),
            "worse_guess": count_grade(Grade::WorseGuess),
        },
    })
}

fn export_replay(replay: &Replay, path: &Path) -> anyhow::Result<()> {
    let player = replay.player.as_deref().unwrap_or_default();
    let bytes = write_evf(&replay.history, &replay.trace, player).context("no mines are laid")?;
    (File::create_new(path).and_then(|mut file| file.write_all(&bytes)))
        .with_context(|| format!("cannot create {path:?}"))
}

fn measure_win_rate(options: Options, games: Games) -> anyhow::Result<()> {
    let results = games.play(|_, seed| {
        let mut rng = seed.rng();
        let mut game = Minesweeper::new(options)?;
        let (result, millis) = run::measure_cpu_millis(|| {
            while game.status().turn().is_some() {
                let moves = game.view(Seat::First).find_best_moves();
                ensure!(!moves.is_empty(), "the solver found no move");
                for cell in moves {
                    match game.play(Action::Open(cell), &mut rng) {
                        // The flood fill from an earlier cell may have opened this one.
                        Ok(_) | Err(Illegal::AlreadyOpen | Illegal::GameOver) => {}
                        Err(error) => return Err(error.into()),
                    }
                }
            }
            Ok(game.status().outcome() != Some(Outcome::Lost))
        });
        Ok((result?, millis))
    })?;
    let wins = Mean::from_samples(results.iter().map(|&(won, _)| f64::from(won)));
    run::print_json(&json!({
        "games": games.games,
        "win_rate": wins.mean,
        "stderr": wins.stderr,
        "ms_per_game": Mean::from_samples(results.iter().map(|&(_, millis)| millis)).mean,
    }))
}
