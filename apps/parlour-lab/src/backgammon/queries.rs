//! The queries `moves`, `best`, `evaluate`, `cube` and `rollout`.

use anyhow::Context;
use backgammon_core::{
    Action, Dice, Match, Options, Position, Seat, Seed, Setup,
    ai::{Engine, Rollout, RolloutOptions, Search, Stakes},
};
use serde::Deserialize;
use serde_json::{Value, json};

use super::player::{AllCores, PlayerLevel, Weights};
use crate::run::answer_queries;

#[derive(Deserialize)]
pub struct RollQuery {
    id: String,
    dice: Dice,
}

#[derive(Deserialize)]
pub struct IdQuery {
    id: String,
}

#[derive(serde::Serialize)]
pub struct MoveList {
    moves: Vec<String>,
}

pub fn list_moves(RollQuery { id, dice }: RollQuery) -> anyhow::Result<MoveList> {
    let plays = id.parse::<Position>()?.plays(dice);
    Ok(MoveList { moves: plays.iter().map(|play| play.after().to_string()).collect() })
}

pub fn choose_play(
    engine: &Engine,
    level: PlayerLevel,
    seed: Seed,
    RollQuery { id, dice }: RollQuery,
) -> anyhow::Result<Value> {
    let position: Position = id.parse()?;
    // Each position has its own random errors, whatever its line number.
    let seed = position.to_string().bytes().fold(seed, |seed, byte| seed.child(byte.into()));
    let play =
        level.choose_play(engine, position, dice, &mut seed.child(dice.index() as u64).rng());
    Ok(json!({ "move": play.after().to_string(), "play": play.to_string() }))
}

pub fn evaluate_position(
    engine: &Engine,
    level: PlayerLevel,
    IdQuery { id }: IdQuery,
) -> anyhow::Result<Value> {
    let chances = engine.analyze_cube(id.parse()?, &Stakes::cubeless(), level.search()).chances;
    Ok(json!({ "equity": chances.equity(), "probabilities": <[f32; 5]>::from(chances) }))
}

/// Returns the position and the stakes of the side on roll in a GNU ID or an XGID.
fn parse_stakes(id: &str) -> anyhow::Result<(Position, Stakes)> {
    let game = Match::new(Setup::from_id(id, Options::default())?)?;
    let seat = game.now().phase.on_roll().unwrap_or(Seat::First);
    Ok((game.position(seat), Stakes::new(game.now(), seat)))
}

pub fn analyze_cube(
    engine: &Engine,
    level: PlayerLevel,
    IdQuery { id }: IdQuery,
) -> anyhow::Result<Value> {
    let (position, stakes) = parse_stakes(&id)?;
    let advice =
        engine.analyze_cube(position, &stakes, Search { min_candidates: 1, ..level.search() });
    let action = match (advice.should_double(), advice.best_response()) {
        (false, _) => "no_double",
        (true, Action::Drop) => "double_pass",
        (true, _) => "double_take",
    };
    Ok(json!({
        "no_double": advice.no_double,
        "double_take": advice.take,
        "double_pass": advice.drop,
        "action": action,
        "can_double": advice.can_double,
        "probabilities": <[f32; 5]>::from(advice.chances),
    }))
}

#[derive(clap::Args)]
pub struct RolloutCommand {
    /// The number of games for each position
    #[arg(long, default_value_t = 1296, value_parser = clap::value_parser!(u32).range(1..=i64::from(RolloutOptions::MAX_TRIAL_COUNT)))]
    trials: u32,
    /// The same seed gives the same result on any number of cores
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// End each game with an evaluation after this many turns
    #[arg(long)]
    truncate: Option<u16>,
    /// The search depth of the plays in each game
    #[arg(long, default_value_t = 0, value_parser = clap::value_parser!(u8).range(..=i64::from(Search::MAX_PLIES)))]
    plies: u8,
    /// Play with the cube and the score. Each "id" must then be a GNU ID or an XGID
    #[arg(long)]
    cubeful: bool,
    #[command(flatten)]
    weights: Weights,
}

impl RolloutCommand {
    pub fn run(self) -> anyhow::Result<()> {
        let engine = self.weights.load_engine()?;
        let options = RolloutOptions {
            trial_count: self.trials,
            seed: Seed(self.seed),
            truncation: self.truncate,
            plies: self.plies,
            significance: None,
        };
        answer_queries(|IdQuery { id }| {
            let (position, stakes) =
                if self.cubeful { parse_stakes(&id)? } else { (id.parse()?, Stakes::cubeless()) };
            let mut rollout = Rollout::from_position(&engine, position, &stakes, options)?;
            while rollout.run_batch_on(&AllCores, &|| false) {}
            let estimate = rollout.estimates().pop().context("the rollout has no estimate")?;
            Ok(json!({
                "equity": estimate.equity,
                "stderr": estimate.standard_error,
                "probabilities": <[f32; 5]>::from(estimate.chances),
            }))
        })
    }
}
