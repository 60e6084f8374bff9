//! `parlour-lab backgammon positions` and `loss`: single plays, rated by GNU Backgammon.

use std::{collections::BTreeMap, fmt::Write, fs, path::PathBuf};

use anyhow::{Context, ensure};
use backgammon_core::{Dice, Position, Seed};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{
    gnubg::{Gnubg, Program, format_settings},
    player::Player,
};
use crate::run::{Games, Mean, measure_cpu_millis, print_json};

/// A turn with a choice. Plays are named by the IDs of the positions that they leave.
#[derive(Serialize, Deserialize)]
struct Row {
    id: String,
    dice: Dice,
    gnubg_0ply: String,
    equities: BTreeMap<String, f64>,
}

impl Row {
    fn get_loss(&self, play: &str) -> anyhow::Result<f64> {
        let equity = self.equities.get(play).with_context(|| format!("{play} has no equity"))?;
        Ok(self.equities.values().fold(*equity, |best, &other| best.max(other)) - equity)
    }
}

#[derive(clap::Args)]
pub struct Positions {
    #[command(flatten)]
    gnubg: Program,
    #[command(flatten)]
    games: Games,
}

impl Positions {
    pub fn run(self) -> anyhow::Result<()> {
        self.games.play(|_, seed| self.play_game(seed))?.iter().flatten().try_for_each(print_json)
    }

    /// gnubg's 0-ply plays both sides, so the positions are independent of our engine.
    fn play_game(&self, seed: Seed) -> anyhow::Result<Vec<Row>> {
        let (mut gnubg, mut rng) = (Gnubg::start(&self.gnubg, 0, false)?, seed.rng());
        let (mut position, mut turns) = (Position::START, Vec::new());
        let mut commands =
            format_settings(2, false) + "set player 0 human\nset output digits 5\nnew game\n";
        while position.get_loss().is_none() {
            let dice = Dice::roll(&mut rng);
            position = match position.plays(dice)[..] {
                [] => position.swapped(),
                [forced] => forced.after(),
                _ => {
                    let (high, low) = (dice.high(), dice.low());
                    writeln!(commands, "set board {position}\nset dice {high} {low}\nhint 9999")?;
                    let after = gnubg.choose_play(position, dice)?.after();
                    turns.push((position, dice, after));
                    after
                }
            };
        }
        let output = self.gnubg.run_commands(&commands)?;
        let mut hints = output.split("The dice have been set").skip(1);
        let row = |(position, dice, after): (Position, Dice, Position)| {
            let equities = parse_hint(position, dice, hints.next().unwrap_or_default())?;
            Ok(Row { id: position.to_string(), dice, gnubg_0ply: after.to_string(), equities })
        };
        turns.into_iter().map(row).collect()
    }
}

fn parse_hint(position: Position, dice: Dice, hint: &str) -> anyhow::Result<BTreeMap<String, f64>> {
    let mut equities = BTreeMap::new();
    for (play, rest) in
        hint.lines().filter_map(|line| line.split_once("-ply")?.1.split_once("Eq.:"))
    {
        let after = position.parse_play(dice, play.trim())?.after();
        let equity = rest.split_whitespace().next().unwrap_or_default().parse()?;
        equities.insert(after.to_string(), equity);
    }
    let is_complete = equities.len() == position.plays(dice).len();
    ensure!(is_complete, "gnubg did not list every play of {dice} in {position}");
    Ok(equities)
}

#[derive(clap::Args)]
pub struct Loss {
    #[command(flatten)]
    player: Player,
    /// Seeds the errors of the levels below master
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The output of `positions`
    file: PathBuf,
}

impl Loss {
    pub fn run(self) -> anyhow::Result<()> {
        let turns = self.rate_turns().with_context(|| format!("cannot use {:?}", self.file))?;
        let mean = |get_value: fn(&RatedTurn) -> f64| {
            let Mean { mean, stderr } = Mean::from_samples(turns.iter().map(get_value));
            json!({ "mean": mean, "stderr": stderr })
        };
        print_json(&json!({
            "positions": turns.len(),
            "loss": mean(|it| it.loss),
            "gnubg_0ply_loss": mean(|it| it.gnubg_loss),
            "ms_per_move": Mean::from_samples(turns.iter().map(|it| it.ms)).mean,
        }))
    }

    fn rate_turns(&self) -> anyhow::Result<Vec<RatedTurn>> {
        let (text, engine) = (fs::read_to_string(&self.file)?, self.player.weights.load_engine()?);
        let rate_turn = |index: usize, line: &str| {
            let row: Row = serde_json::from_str(line)?;
            let (position, mut rng) = (row.id.parse()?, Seed(self.seed).child(index as u64).rng());
            let (play, ms) = measure_cpu_millis(|| {
                self.player.level.choose_play(&engine, position, row.dice, &mut rng)
            });
            let loss = row.get_loss(&play.after().to_string())?;
            anyhow::Ok(RatedTurn { loss, gnubg_loss: row.get_loss(&row.gnubg_0ply)?, ms })
        };
        let lines = text.trim_start_matches('\u{feff}').lines().enumerate();
        let lines: Vec<_> = lines.filter(|(_, line)| !line.trim().is_empty()).collect();
        ensure!(!lines.is_empty(), "the file holds no positions");
        lines
            .into_par_iter()
            .enumerate()
            .map(|(index, (line_index, line))| {
                rate_turn(index, line).with_context(|| format!("line {}", line_index + 1))
            })
            .collect()
    }
}

struct RatedTurn {
    loss: f64,
    gnubg_loss: f64,
    ms: f64,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hint_must_list_every_play() {
        let position = "t3cAAMDMdg0ACA".parse().unwrap();
        let read = |hint| parse_hint(position, Dice::new(6, 4).unwrap(), hint);
        let hint = "
            1. Cubeless 2-ply   bar/19 10/6                  Eq.: -1.59571
               0.00004 0.00000 0.00000 - 0.99996 0.59580 0.00000
                2-ply cubeless prune
            2. Cubeless 2-ply   bar/15                       Eq.: -1.60589 (-0.01017)
            3. Cubeless 2-ply   bar/19 9/5                   Eq.: -1.61106 (-0.01535)
            4. Cubeless 2-ply   bar/19 8/4                   Eq.: -1.61964 (-0.02393)
            5. Cubeless 2-ply   bar/19 7/3                   Eq.: -1.62856 (-0.03284)
            6. Cubeless 2-ply   bar/19 6/2                   Eq.: -1.67058 (-0.07487)";
        assert_eq!(read(hint).unwrap()["ZrZrEAC3dwAAAA"], -1.60589);
        assert!(read(hint.rsplit_once('\n').unwrap().0).is_err());
    }
}
