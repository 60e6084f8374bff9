use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};
use lines_core::{
    Board, BoardError, Cell, Colour, Game, Options, Seed,
    ai::{Episode, Network, Trainer},
};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{
    preset,
    run::{self, Games, Mean},
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Query: a shortest `path` on `rows`, between `from` and `to`
    Path,
    /// Measurement: the hint plays whole games
    Play {
        /// classic, lines98, small, large or a .ron file
        #[arg(long, default_value = "classic")]
        preset: String,
        /// Stop a game after this many moves, since it may otherwise never end
        #[arg(long, default_value_t = 25_000, value_parser = clap::value_parser!(u64).range(1..))]
        max_moves: u64,
        /// Play with weights from `lines train`, not the shipped ones
        #[arg(long)]
        weights: Option<PathBuf>,
        #[command(flatten)]
        games: Games,
    },
    /// Train the hint's network by self-play. The defaults give the shipped weights
    Train {
        /// The file to write
        #[arg(long)]
        out: PathBuf,
        /// The number of rounds, each of 120 short games and a weight update
        #[arg(long, default_value_t = 560, value_parser = clap::value_parser!(u64).range(1..))]
        rounds: u64,
        /// The same seed gives the same weights
        #[arg(long, default_value_t = 0)]
        seed: u64,
    },
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Command::Path => run::answer_queries(find_path),
            Command::Play { preset, max_moves, weights, games } => {
                let custom_network = weights.as_deref().map(read_network).transpose()?;
                let network = custom_network.as_ref().unwrap_or(Network::shipped());
                measure_play(network, &preset::options("lines", &preset)?, max_moves, games)
            }
            Command::Train { out, rounds, seed } => train_network(&out, rounds, Seed(seed)),
        }
    }
}

#[derive(Deserialize)]
struct PathQuery {
    rows: Vec<String>,
    from: [i64; 2],
    to: [i64; 2],
}

#[derive(Serialize)]
struct PathAnswer {
    path: Option<Vec<Cell>>,
}

fn find_path(PathQuery { rows, from, to }: PathQuery) -> anyhow::Result<PathAnswer> {
    let mut board = Board::new(rows.first().map_or(0, |row| row.chars().count()), rows.len())?;
    for (y, row) in (0..).zip(&rows) {
        ensure!(row.chars().count() == usize::from(board.width()), BoardError::Ragged(y.into()));
        for (x, character) in (0..).zip(row.chars()).filter(|&(_, character)| character != '.') {
            ensure!(character.is_alphabetic(), BoardError::Character(character));
            board.set(Cell::new(x, y), Some(Colour(0)));
        }
    }
    let parse_cell = |name, [x, y]: [i64; 2]| {
        let cell = u8::try_from(x).ok().zip(u8::try_from(y).ok()).map(Cell::from);
        cell.filter(|&cell| board.contains(cell)).with_context(|| {
            format!("`{name}` [{x}, {y}] is outside the {}x{} board", board.width(), board.height())
        })
    };
    let path = board.path(parse_cell("from", from)?, parse_cell("to", to)?);
    Ok(PathAnswer { path: path.map(|path| path.to_vec()) })
}

struct GameResult {
    score: u64,
    moves: u64,
    is_finished: bool,
    millis: f64,
}

fn measure_play(
    network: &Network,
    options: &Options,
    max_moves: u64,
    games: Games,
) -> anyhow::Result<()> {
    let mut results = games.play(|_, seed| {
        let mut rng = seed.rng();
        let mut game = Game::new(options, &mut rng)?;
        let (result, millis) = run::measure_cpu_millis(|| {
            while game.position().moves < max_moves
                && let Some(hint) = network.best_move(game.position())
            {
                game.play(hint, &mut rng)?;
            }
            anyhow::Ok(game.position())
        });
        let final_view = result?;
        Ok(GameResult {
            score: final_view.score,
            moves: final_view.moves,
            is_finished: final_view.is_over(),
            millis,
        })
    })?;
    results.sort_by_key(|game| game.score);
    let score = Mean::from_samples(results.iter().map(|game| game.score as f64));
    let move_count: u64 = results.iter().map(|game| game.moves).sum();
    run::print_json(&json!({
        "games": games.games,
        "mean_score": score.mean,
        "stderr": score.stderr,
        "median_score": results[results.len() / 2].score,
        "mean_moves": move_count as f64 / games.games as f64,
        "unfinished": results.iter().filter(|game| !game.is_finished).count(),
        "ms_per_move": results.iter().map(|game| game.millis).sum::<f64>() / move_count as f64,
    }))
}

fn read_network(path: &Path) -> anyhow::Result<Network> {
    let bytes = fs::read(path).with_context(|| format!("cannot read {path:?}"))?;
    Network::from_bytes(&bytes).with_context(|| format!("{path:?} is not from `lines train`"))
}

fn train_network(out: &Path, rounds: u64, seed: Seed) -> anyhow::Result<()> {
    const EPISODES_PER_ROUND: u64 = 120;
    let describe_write_error = || format!("cannot write {out:?}");
    // Fails before training if `out` is not writable, without truncating existing weights.
    fs::File::options().append(true).create(true).open(out).with_context(describe_write_error)?;

    let mut trainer = Trainer::new(seed);
    let progress = run::create_progress_bar(rounds, "rounds");
    for round in progress.wrap_iter(0..rounds) {
        let play_episode = |index| Episode::play(trainer.network(), seed.child(round).child(index));
        let episodes = (0..EPISODES_PER_ROUND).into_par_iter().map(play_episode).collect();
        trainer.learn(episodes, round as f32 / rounds as f32);
    }
    progress.finish_and_clear();
    fs::write(out, trainer.network().to_bytes()).with_context(describe_write_error)?;
    run::print_json(&json!({ "episodes": rounds * EPISODES_PER_ROUND }))
}
