//! `parlour-lab backgammon duel`.

use std::{iter, sync::Mutex};

use anyhow::Context;
use backgammon_core::{
    Action, BySeat, Dice, Event, Length, Match, Options, Phase, Rules, Seat, Seed,
    ai::{Engine, Stakes},
};
use serde_json::json;

use super::{
    gnubg::{Gnubg, Program},
    player::{Player, PlayerLevel},
};
use crate::run::{Games, Mean, measure_cpu_millis, print_json};

/// The seat of the player that is measured.
const OWN_SEAT: Seat = Seat::First;

#[derive(clap::Args)]
pub struct Duel {
    #[command(flatten)]
    player: Player,
    /// The search depth of GNU Backgammon
    #[arg(long, default_value_t = 0, value_parser = clap::value_parser!(u8).range(..=4))]
    gnubg_plies: u8,
    #[command(flatten)]
    gnubg: Program,
    /// Play another level, with the shipped weights, instead of GNU Backgammon
    #[arg(long, conflicts_with_all = ["gnubg_plies", "gnubg"])]
    against: Option<PlayerLevel>,
    /// Play with the cube, without the Jacoby rule or beavers
    #[arg(long)]
    cubeful: bool,
    #[command(flatten)]
    games: Games,
}

/// One game. The points and the luck are those of [`OWN_SEAT`].
#[derive(Default)]
struct GameSummary {
    points: f64,
    luck: f64,
    /// The number of turns with more than one play.
    choice_counts: BySeat<f64>,
    /// The processor time of all plays and cube decisions.
    milliseconds: BySeat<f64>,
}

impl Duel {
    pub fn run(self) -> anyhow::Result<()> {
        let engine = self.player.weights.load_engine()?;
        let idle_processes = Mutex::new(Vec::new());
        let lock_idle = || idle_processes.lock().expect("no thread panics while holding the lock");
        let games = Games { games: self.games.games.next_multiple_of(2), ..self.games };
        let summaries = games.play(|index, _| {
            // Each sequence of rolls is played twice, with the sides exchanged.
            let (seed, starter) =
                (Seed(games.seed).child(index / 2), Seat::BOTH[index as usize % 2]);
            if self.against.is_some() {
                return self.play_game(&engine, None, seed, starter);
            }
            let idle = lock_idle().pop();
            let mut gnubg =
                idle.map_or_else(|| Gnubg::start(&self.gnubg, self.gnubg_plies, self.cubeful), Ok)?;
            let start_time = gnubg.read_cpu_milliseconds();
            let mut summary = self.play_game(&engine, Some(&mut gnubg), seed, starter)?;
            let times = gnubg.read_cpu_milliseconds().zip(start_time);
            summary.milliseconds[OWN_SEAT.other()] =
                times.map_or(f64::NAN, |(end, start)| end - start);
            lock_idle().push(gnubg);
            Ok(summary)
        })?;

        let compute_mean = |get_value: fn(&GameSummary) -> f64| {
            Mean::from_samples(
                summaries.chunks(2).map(|pair| pair.iter().map(get_value).sum::<f64>() / 2.0),
            )
        };
        let (points, adjusted) =
            (compute_mean(|it| it.points), compute_mean(|it| it.points - it.luck));
        let compute_move_time = |seat: Seat| {
            summaries.iter().map(|it| it.milliseconds[seat]).sum::<f64>()
                / summaries.iter().map(|it| it.choice_counts[seat]).sum::<f64>()
        };
        print_json(&json!({
            "games": games.games,
            "points_per_game": points.mean,
            "stderr": points.stderr,
            "luck_adjusted": { "points_per_game": adjusted.mean, "stderr": adjusted.stderr },
            "win_rate": compute_mean(|it| f64::from(it.points > 0.0)).mean,
            "ms_per_move": compute_move_time(OWN_SEAT),
            "opponent_ms_per_move": compute_move_time(OWN_SEAT.other()),
        }))
    }

    fn play_game(
        &self,
        engine: &Engine,
        mut gnubg: Option<&mut Gnubg>,
        seed: Seed,
        starter: Seat,
    ) -> anyhow::Result<GameSummary> {
        let (mut dice_rng, mut error_rng) = (seed.rng(), seed.child(0).rng());
        let options =
            Options { length: Length::Games(1), cube: self.cubeful, ..Options::default() };
        let (mut game, mut summary) = (Match::new(options)?, GameSummary::default());
        let get_sign = |seat: Seat| if seat == OWN_SEAT { 1.0 } else { -1.0 };
        while let Some(seat) = game.status().turn() {
            let phase = game.now().phase;
            let forced_action = match phase {
                Phase::Move(_, dice) => match game.position(seat).plays(dice)[..] {
                    [] => Some(Action::Move(Vec::new())),
                    [play] => Some(play.into()),
                    _ => None,
                },
                Phase::Doubled(_) => None,
                _ => game.check_double(seat).is_err().then_some(Action::Roll),
            };
            let action = if let Some(action) = forced_action {
                action
            } else {
                let (action, milliseconds) = measure_cpu_millis(|| {
                    let (level, engine) = match (seat, self.against, &mut gnubg) {
                        (Seat::Second, _, Some(gnubg)) => return gnubg.choose_action(&game, seat),
                        (Seat::Second, Some(level), _) => (level, Engine::shipped()),
                        _ => (self.player.level, engine),
                    };
                    level
                        .choose_action(engine, &game, &mut error_rng)
                        .context("no decision is pending")
                });
                summary.choice_counts[seat] += f64::from(matches!(phase, Phase::Move(..)));
                summary.milliseconds[seat] += milliseconds;
                action?
            };
            if action != Action::Roll {
                game.act(action, &mut dice_rng)?;
                continue;
            }
            let mover = phase.on_roll().unwrap_or(starter);
            let is_possible = |dice: &Dice| phase != Phase::Opening || !dice.is_double();
            let dice = iter::repeat_with(|| Dice::roll(&mut dice_rng)).find(is_possible);
            let dice = dice.expect("the iterator is infinite");
            summary.luck += get_sign(mover) * compute_luck(&game, mover, dice, is_possible);
            let faces =
                BySeat::from_fn(|seat| if seat == mover { dice.high() } else { dice.low() });
            game.apply(&if phase == Phase::Opening {
                Event::Opened(faces)
            } else {
                Event::Rolled(dice)
            })?;
        }
        let score = game.now().score;
        summary.points = f64::from(score[OWN_SEAT]) - f64::from(score[OWN_SEAT.other()]);
        Ok(summary)
    }
}

/// Returns the points that `rolled` gains for `mover` over an average roll. Its mean is zero
/// whatever the engine's errors, so subtracting it from a result removes noise and adds no bias.
fn compute_luck(
    game: &Match,
    mover: Seat,
    rolled: Dice,
    is_possible: impl Fn(&Dice) -> bool,
) -> f64 {
    let stakes = Stakes::new(game.now(), mover);
    let equities = Engine::shipped().compute_roll_equities(game.position(mover), &stakes);
    let (mut total, mut count) = (0.0, 0.0);
    for dice in Dice::ALL.into_iter().filter(is_possible) {
        let weight = f64::from(dice.permutation_count());
        total += weight * f64::from(equities[dice.index()]);
        count += weight;
    }
    f64::from(game.now().cube.value) * (f64::from(equities[rolled.index()]) - total / count)
}
