//! The flags that select one of the engine's players.

use std::{borrow::Cow, fs, path::PathBuf, str::FromStr};

use anyhow::Context;
use backgammon_core::{
    Action, Dice, Match, Play, Position,
    ai::{Engine, Executor, Search, Stakes, Strength},
};
use game_core::GameRng;
use rayon::prelude::*;

/// Runs the engine's tasks on all cores.
pub struct AllCores;

impl Executor for AllCores {
    fn map_indices<T: Send>(&self, count: usize, task: impl Fn(usize) -> T + Sync) -> Vec<T> {
        (0..count).into_par_iter().map(&task).collect()
    }
}

#[derive(Clone, Copy)]
pub enum PlayerLevel {
    Strength(Strength),
    /// A search of this depth, without deliberate errors.
    Plies(u8),
}

impl FromStr for PlayerLevel {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.to_ascii_lowercase();
        let plies = match text.strip_suffix("-ply") {
            Some(number) => number.parse().ok().filter(|&plies| plies <= Search::MAX_PLIES),
            None => (text == "network").then_some(0),
        };
        plies.map(Self::Plies).or(text.parse().ok().map(Self::Strength)).ok_or(
            "the level must be easy, normal, hard, master, grandmaster, network, or 0-ply to 4-ply",
        )
    }
}

impl PlayerLevel {
    pub fn search(self) -> Search {
        match self {
            Self::Strength(strength) => strength.search(),
            Self::Plies(plies) => Search { plies, min_candidates: 0 },
        }
    }

    /// Returns the play in a cubeless money game.
    pub fn choose_play(
        self,
        engine: &Engine,
        position: Position,
        dice: Dice,
        rng: &mut GameRng,
    ) -> Play {
        let stakes = Stakes::cubeless();
        match self {
            Self::Strength(strength) => engine.choose_play(position, dice, &stakes, strength, rng),
            Self::Plies(_) => engine.rank(position, dice, &stakes, self.search())[0].play,
        }
    }

    /// Returns the action for the pending play or cube decision of `game`, if it has one.
    pub fn choose_action(self, engine: &Engine, game: &Match, rng: &mut GameRng) -> Option<Action> {
        match self {
            Self::Strength(strength) => engine.action(game, strength, rng),
            Self::Plies(_) => Some(engine.advise(game, self.search())?.best_action(game)),
        }
    }
}

#[derive(clap::Args)]
pub struct Weights {
    /// A weights file from `train`, instead of the shipped weights
    #[arg(long)]
    weights: Option<PathBuf>,
}

impl Weights {
    pub fn load_engine(&self) -> anyhow::Result<Cow<'static, Engine>> {
        let Some(path) = &self.weights else { return Ok(Cow::Borrowed(Engine::shipped())) };
        let read_engine = || anyhow::Ok(Engine::from_bytes(&fs::read(path)?)?);
        read_engine().map(Cow::Owned).with_context(|| format!("cannot read {path:?}"))
    }
}

#[derive(clap::Args)]
pub struct Player {
    /// easy, normal, hard, master, grandmaster, network (static evaluation), or 0-ply to 4-ply
    #[arg(long, default_value = "master")]
    pub level: PlayerLevel,
    #[command(flatten)]
    pub weights: Weights,
}
