//! `parlour-lab backgammon`.

mod duel;
mod errors;
mod files;
mod gnubg;
mod loss;
mod player;
mod queries;
mod train;

use std::{fs, path::PathBuf};

use anyhow::Context;

use backgammon_core::{
    BySeat, Length, MatFile, Match, Options, Seed,
    ai::{Engine, Strength, generate_bearoff_tables},
};

use crate::run::{answer_queries, print_text};

#[derive(clap::Subcommand)]
pub enum Command {
    /// For each {"id", "dice"} on standard input, list the positions that the roll can lead to
    Moves,
    /// For each {"id", "dice"} on standard input, choose a play for a cubeless money game
    Best {
        #[command(flatten)]
        player: player::Player,
        /// Seeds the errors of the levels below master
        #[arg(long, default_value_t = 0)]
        seed: u64,
    },
    /// For each {"id"} on standard input, print the cubeless equity and chances before the roll
    Evaluate(player::Player),
    /// For each {"id"} on standard input, a GNU ID or an XGID, analyse a double by the side on roll
    Cube(player::Player),
    /// For each {"id"} on standard input, estimate the equity by playing many games
    Rollout(queries::RolloutCommand),
    /// Play money games against GNU Backgammon or another level, in pairs with the same dice
    Duel(duel::Duel),
    /// Print the positions of games that GNU Backgammon plays, with its 2-ply equity for every play
    Positions(loss::Positions),
    /// Find how much equity a level loses a move on such positions
    Loss(loss::Loss),
    /// Let a level play matches against itself, and GNU Backgammon rate them at 2-ply
    Errors(errors::Errors),
    /// Let a level play a match against itself, and print it as a .mat file
    Match {
        /// easy, normal, hard, master or grandmaster
        #[arg(long, default_value = "master")]
        level: Strength,
        /// The score that wins
        #[arg(long, default_value_t = 7)]
        points: u16,
        /// The same seed gives the same match
        #[arg(long, default_value_t = 0)]
        seed: u64,
    },
    /// Train the engine by self-play on all cores, starting from the shipped weights
    Train(train::Train),
    /// Compute the bear-off tables that the engine embeds
    BearoffTables {
        /// The file to write
        file: PathBuf,
    },
    /// Rate both players of each match: PR, checker PR, cube PR and luck
    #[command(alias = "analyze")]
    Analyse(files::Analyse),
    /// Read a match or a position, and print how it ends
    Check {
        /// A .mat, .txt, .sgf, .xg or .xgp file, or a text that holds a position ID
        file: PathBuf,
    },
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Command::Moves => answer_queries(queries::list_moves),
            Command::Best { player, seed } => {
                let engine = player.weights.load_engine()?;
                answer_queries(|query| {
                    queries::choose_play(&engine, player.level, Seed(seed), query)
                })
            }
            Command::Evaluate(player) => {
                let engine = player.weights.load_engine()?;
                answer_queries(|query| queries::evaluate_position(&engine, player.level, query))
            }
            Command::Cube(player) => {
                let engine = player.weights.load_engine()?;
                answer_queries(|query| queries::analyze_cube(&engine, player.level, query))
            }
            Command::Rollout(rollout) => rollout.run(),
            Command::BearoffTables { file } => fs::write(&file, generate_bearoff_tables())
                .with_context(|| format!("cannot write {file:?}")),
            Command::Duel(duel) => duel.run(),
            Command::Positions(positions) => positions.run(),
            Command::Loss(loss) => loss.run(),
            Command::Errors(errors) => errors.run(),
            Command::Match { level, points, seed } => {
                print_text(&play_match(level, points, Seed(seed))?.to_string())
            }
            Command::Train(train) => train.run(),
            Command::Analyse(analyse) => analyse.run(),
            Command::Check { file } => files::check_file(&file),
        }
    }
}

fn play_match(level: Strength, points: u16, seed: Seed) -> anyhow::Result<MatFile> {
    let start = Match::new(Options { length: Length::Points(points), ..Options::default() })?;
    let (mut game, mut events) = (start.clone(), Vec::new());
    let (mut dice_rng, mut error_rng) = (seed.rng(), seed.child(0).rng());
    while let Some(action) = Engine::shipped().action(&game, level, &mut error_rng) {
        events.push(game.act(action, &mut dice_rng)?);
    }
    let names = BySeat::new(1, 2).map(|number| format!("{level}{number}"));
    Ok(MatFile::new(names, start, events)?)
}
