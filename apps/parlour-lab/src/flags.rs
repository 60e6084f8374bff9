use anyhow::Context;
use mines_core::{
    Flags, Outcome, Rules, Seat,
    flags::{Options, Player},
};
use serde_json::json;

use crate::{
    preset,
    run::{self, Games, Mean},
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Measurement: two computer players take turns to move first
    Duel {
        /// easy, normal, hard, master, or greedy, which always takes the likeliest mine
        #[arg(long, default_value = "master")]
        level: Player,
        /// The opponent, from the same list
        #[arg(long, default_value = "greedy")]
        against: Player,
        /// classic, bombs, quick or a .ron file
        #[arg(long, default_value = "classic")]
        preset: String,
        #[command(flatten)]
        games: Games,
    },
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        let Command::Duel { level, against, preset, games } = self;
        run_duel(preset::options("flags", &preset)?, level, against, games)
    }
}

struct GameResult {
    won: bool,
    drawn: bool,
    moves: u32,
    millis: f64,
}

fn run_duel(options: Options, level: Player, against: Player, games: Games) -> anyhow::Result<()> {
    let results = games.play(|index, seed| {
        let tested_seat = Seat::BOTH[index as usize % 2];
        let mut rng = seed.rng();
        let mut game = Flags::new(options, &mut rng)?;
        let (mut moves, mut millis) = (0, 0.0);
        while let Some(seat) = game.status().turn() {
            let player = if seat == tested_seat { level } else { against };
            let (action, time) = run::measure_cpu_millis(|| player.choose(game.table(), &mut rng));
            game.play(action.context("a player found no move")?)?;
            if seat == tested_seat {
                moves += 1;
                millis += time;
            }
        }
        let has_outcome = |outcome| game.status().outcome() == Some(outcome);
        Ok(GameResult {
            won: has_outcome(Outcome::Won(tested_seat)),
            drawn: has_outcome(Outcome::Draw),
            moves,
            millis,
        })
    })?;
    let wins = Mean::from_samples(results.iter().map(|game| f64::from(game.won)));
    let moves: f64 = results.iter().map(|game| f64::from(game.moves)).sum();
    run::print_json(&json!({
        "games": games.games,
        "win_rate": wins.mean,
        "stderr": wins.stderr,
        "draws": results.iter().filter(|game| game.drawn).count(),
        "ms_per_move": results.iter().map(|game| game.millis).sum::<f64>() / moves,
    }))
}
