//! `parlour-lab backgammon train`.

use std::{
    fs,
    io::{ErrorKind, Write},
    path::{Path, PathBuf},
    time::Instant,
};

use anyhow::Context;
use backgammon_core::{Seed, ai::Trainer};
use serde_json::json;
use tempfile::NamedTempFile;

use super::player::{AllCores, Weights};
use crate::run::print_json;

const GAMES_PER_CHECKPOINT: u64 = 3200;
const DIVERGENCE_MESSAGE: &str = "training diverged; lower --learning-rate";

#[derive(clap::Args)]
pub struct Train {
    /// The directory for weights.bin and the checkpoint. A run that is already there is resumed,
    /// with its own seed and learning rate
    #[arg(long, default_value = "backgammon-training")]
    dir: PathBuf,
    /// The number of games in the whole run
    #[arg(long, default_value_t = 230_000)]
    games: u64,
    /// Pause the run once it has played this many games
    #[arg(long)]
    stop_after: Option<u64>,
    /// The same seed and number of games give the same weights, on any number of cores
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    weights: Weights,
    /// Start from random weights
    #[arg(long, conflicts_with = "weights")]
    from_scratch: bool,
    /// The peak learning rate [default: 0.000005, or 0.001 from scratch]
    #[arg(long, value_parser = parse_learning_rate)]
    learning_rate: Option<f32>,
}

fn parse_learning_rate(text: &str) -> Result<f32, &'static str> {
    let rate = text.parse().ok().filter(|rate| (0.0..=0.1).contains(rate));
    rate.ok_or("the learning rate must be a number from 0 to 0.1")
}

impl Train {
    pub fn run(self) -> anyhow::Result<()> {
        fs::create_dir_all(&self.dir).with_context(|| format!("cannot create {:?}", self.dir))?;
        let path = self.dir.join("checkpoint");
        let mut trainer = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => self.create_trainer()?,
            bytes => postcard::from_bytes(&bytes.with_context(|| format!("cannot read {path:?}"))?)
                .with_context(|| {
                    format!("{path:?} is not a complete checkpoint of this version")
                })?,
        };
        let last_game = self.games.min(self.stop_after.unwrap_or(u64::MAX));
        while trainer.game_count() < last_game {
            let checkpoint_game = last_game.min(trainer.game_count() + GAMES_PER_CHECKPOINT);
            let (start, mut squared_errors) = (Instant::now(), Vec::new());
            while trainer.game_count() < checkpoint_game {
                squared_errors
                    .push(trainer.run_round(&AllCores, self.games).context(DIVERGENCE_MESSAGE)?);
            }
            let engine = trainer.to_engine().context(DIVERGENCE_MESSAGE)?;
            replace_file(&self.dir, "weights.bin", &engine.to_bytes())?;
            replace_file(&self.dir, "checkpoint", &postcard::to_stdvec(&trainer)?)?;
            print_json(&json!({
                "games": trainer.game_count(),
                "positions": trainer.position_count(),
                "rms_error": (squared_errors.iter().sum::<f32>() / squared_errors.len() as f32).sqrt(),
                "seconds": start.elapsed().as_secs_f64(),
            }))?;
        }
        Ok(())
    }

    fn create_trainer(&self) -> anyhow::Result<Trainer> {
        let trainer = if self.from_scratch {
            Trainer::new(Seed(self.seed))
        } else {
            Trainer::from_engine(&*self.weights.load_engine()?, Seed(self.seed))
        };
        Ok(match self.learning_rate {
            Some(rate) => trainer.with_learning_rate(rate),
            None => trainer,
        })
    }
}

/// Replaces a file atomically, so that a run that is killed keeps its last complete one.
fn replace_file(directory: &Path, name: &str, bytes: &[u8]) -> anyhow::Result<()> {
    let path = directory.join(name);
    let write_file = || -> anyhow::Result<()> {
        let mut file = NamedTempFile::new_in(directory)?;
        file.write_all(bytes)?;
        file.persist(&path)?;
        Ok(())
    };
    write_file().with_context(|| format!("cannot write {path:?}"))
}
