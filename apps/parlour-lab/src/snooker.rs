use std::{fs, io::Write, path::PathBuf};

use anyhow::{Context, ensure};
use game_core::{BySeat, History, Outcome, Record, Rules, Seat, Seed};
use serde::{Deserialize, Serialize};
use serde_json::json;
use snooker_core::{
    BallSet, BallState, Options, Setup, Snooker, Strike, Table, Vec2, ai::Computer,
};

use crate::{
    preset,
    run::{self, Games, Mean},
};

/// A frame that exceeds this many actions is reported as non-terminating.
const MAX_ACTION_COUNT: usize = 2000;
/// The time between the entries of a written record.
const MILLIS_PER_ACTION: u64 = 12_000;
/// The maximum cue speed of a strike query, in m/s.
const MAX_CUE_SPEED: f64 = 20.0;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Query: where `balls` come to `rest`, from each one's `pos`, `vel` and `omega`
    Simulate {
        /// The table: tournament, club or a .ron file
        #[arg(long, default_value = "tournament")]
        preset: String,
    },
    /// Query: the white's `vel` and `omega`, from the cue's `speed`, `direction`, `elevation` and `tip`
    Strike {
        /// The table: tournament, club or a .ron file
        #[arg(long, default_value = "tournament")]
        preset: String,
    },
    /// Measurement: two computers play single frames, taking turns to break
    Play {
        /// easy, normal, hard, master, perfect or a .ron file with one skill
        #[arg(long, value_parser = parse_computer)]
        level: Computer,
        /// The opponent, whose breaks and fouls are then left out [default: the same level]
        #[arg(long, value_parser = parse_computer)]
        against: Option<Computer>,
        /// The table and the reds: tournament, club, ten-reds, six-reds or a .ron file
        #[arg(long, default_value = "tournament")]
        preset: String,
        /// Write the record of the frame with the highest break to this new file
        #[arg(long)]
        record: Option<PathBuf>,
        #[command(flatten)]
        games: Games,
    },
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Command::Simulate { preset } => {
                let table = Table::new(preset::options::<Options>("snooker", &preset)?.table)?;
                run::answer_queries(|query| simulate_shot(&table, &query))
            }
            Command::Strike { preset } => {
                let table = Table::new(preset::options::<Options>("snooker", &preset)?.table)?;
                run::answer_queries(|query| compute_strike(&table, &query))
            }
            Command::Play { level, against, preset, record, games } => {
                let options = Options {
                    best_of: 1,
                    practice: false,
                    drill: None,
                    ..preset::options("snooker", &preset)?
                };
                measure_frames(
                    &options,
                    BySeat::new(level, against.unwrap_or(level)),
                    record,
                    games,
                )
            }
        }
    }
}

#[derive(Deserialize)]
struct ShotQuery {
    balls: Vec<BallQuery>,
}

#[derive(Deserialize)]
struct BallQuery {
    pos: Vec<f64>,
    vel: Option<Vec<f64>>,
    omega: Option<Vec<f64>>,
}

impl BallQuery {
    fn to_state(&self) -> anyhow::Result<BallState> {
        Ok(BallState {
            pos: parse_array("pos", Some(&self.pos))?.into(),
            vel: parse_array("vel", self.vel.as_deref())?.into(),
            omega: parse_array("omega", self.omega.as_deref())?,
        })
    }
}

/// Converts the query field `name` to an array, which is all zeros if the field is absent.
fn parse_array<const N: usize>(name: &str, values: Option<&[f64]>) -> anyhow::Result<[f64; N]> {
    let values = values.unwrap_or(&[0.0; N]);
    values
        .try_into()
        .ok()
        .with_context(|| format!("`{name}` takes {N} numbers, not {}", values.len()))
}

#[derive(Deserialize)]
struct StrikeQuery {
    speed: f64,
    direction: f64,
    #[serde(default)]
    elevation: f64,
    tip: Option<Vec<f64>>,
}

#[derive(Serialize)]
struct StrikeResponse {
    vel: Vec2,
    omega: [f64; 3],
}

fn compute_strike(table: &Table, query: &StrikeQuery) -> anyhow::Result<StrikeResponse> {
    let StrikeQuery { speed, direction, elevation, .. } = *query;
    ensure!(
        (0.0..=MAX_CUE_SPEED).contains(&speed),
        "`speed` is {speed}, and must be from 0 to {MAX_CUE_SPEED} m/s"
    );
    let tip = parse_array("tip", query.tip.as_deref())?.into();
    let strike = Strike { aim: direction.to_radians(), power: 1.0, tip };
    let white = table.strike_elevated(table.size() * 0.5, &strike, elevation.to_radians())?;
    // The result is linear in the cue's speed, which may exceed that of full power.
    let scale = speed / table.max_cue_speed();
    Ok(StrikeResponse { vel: white.vel * scale, omega: white.omega.map(|rate| rate * scale) })
}

#[derive(Serialize)]
struct ShotResponse {
    rest: Vec<Option<Vec2>>,
    seconds: f64,
    events: u32,
}

fn simulate_shot(table: &Table, query: &ShotQuery) -> anyhow::Result<ShotResponse> {
    let balls = query.balls.iter().map(BallQuery::to_state).collect::<Result<Vec<_>, _>>()?;
    let shot = table.simulate(&balls)?;
    let rest =
        BallSet::ALL.iter().take(query.balls.len()).map(|ball| shot.rest.get(ball)).collect();
    Ok(ShotResponse { rest, seconds: shot.seconds, events: shot.event_count })
}

#[derive(Debug, thiserror::Error)]
enum ParseComputerError {
    #[error("{0:#}")]
    File(anyhow::Error),
    #[error("{0}, or perfect")]
    Level(game_core::ParseLevelError),
}

fn parse_computer(name: &str) -> Result<Computer, ParseComputerError> {
    let from_file = || anyhow::Ok(Computer::new(ron::from_str(&preset::read(name)?)?)?);
    match name.to_ascii_lowercase().as_str() {
        "perfect" => Ok(Computer::perfect()),
        _ if preset::is_file(name) => from_file().map_err(ParseComputerError::File),
        level => level.parse().map(Computer::at).map_err(ParseComputerError::Level),
    }
}

/// The measurements of one frame, counting only the strokes of the measured level.
#[derive(Default)]
struct FrameMeasurement {
    won: bool,
    highest_break: u32,
    shot_count: u32,
    foul_count: u32,
    millis: f64,
    slowest_millis: f64,
}

fn measure_frames(
    options: &Options,
    players: BySeat<Computer>,
    record: Option<PathBuf>,
    games: Games,
) -> anyhow::Result<()> {
    let create = |path: PathBuf| {
        fs::File::create_new(&path).with_context(|| format!("cannot create {path:?}"))
    };
    let file = record.map(create).transpose()?;
    let frames = games
        .play(|index, seed| Ok((play_frame(options, players, index, seed)?.0, index, seed)))?;
    let best = frames.iter().max_by_key(|(frame, ..)| frame.highest_break).context("no frame")?;
    if let Some(mut file) = file {
        let (_, record) = play_frame(options, players, best.1, best.2)?;
        let style = ron::ser::PrettyConfig::new().depth_limit(2);
        writeln!(file, "{}", ron::ser::to_string_pretty(&record, style)?)?;
    }

    let mean = |get_value: fn(&FrameMeasurement) -> f64| {
        Mean::from_samples(frames.iter().map(|(frame, ..)| get_value(frame)))
    };
    let wins = mean(|frame| u8::from(frame.won).into());
    let breaks = mean(|frame| frame.highest_break.into());
    let centuries = mean(|frame| u8::from(frame.highest_break >= 100).into());
    let shot_count = mean(|frame| frame.shot_count.into()).mean;
    run::print_json(&json!({
        "games": games.games,
        "win_rate": wins.mean,
        "stderr": wins.stderr,
        "mean_highest_break": breaks.mean,
        "mean_highest_break_stderr": breaks.stderr,
        "highest_break": best.0.highest_break,
        "century_rate": centuries.mean,
        "century_rate_stderr": centuries.stderr,
        "fouls_per_frame": mean(|frame| frame.foul_count.into()).mean,
        "shots_per_frame": shot_count,
        "ms_per_shot": mean(|frame| frame.millis).mean / shot_count,
        "slowest_ms": frames.iter().map(|(frame, ..)| frame.slowest_millis).fold(0.0, f64::max),
    }))
}

fn play_frame(
    options: &Options,
    players: BySeat<Computer>,
    index: u64,
    seed: Seed,
) -> anyhow::Result<(FrameMeasurement, Record<Snooker>)> {
    let mut rng = seed.rng();
    let setup =
        Setup { breaker: Seat::BOTH[index as usize % 2], ..Snooker::deal(options, &mut rng)? };
    let mut history = History::<Snooker>::start(setup, seed)?;
    let mut measurement = FrameMeasurement::default();
    while let Some(seat) = history.state().status().turn() {
        ensure!(history.cursor() < MAX_ACTION_COUNT, "frame {index} did not end");
        let (decision, millis) =
            run::measure_cpu_millis(|| players[seat].decide(history.state().state(), &mut rng));
        let action =
            decision.context("the computer returned no action for a frame in progress")?.action;
        history.act(seat, &action, history.cursor() as u64 * MILLIS_PER_ACTION)?;
        if players[seat] == players.first {
            measurement.millis += millis;
            measurement.slowest_millis = measurement.slowest_millis.max(millis);
            if let (Some(_), Some(call)) = (action.stroke(), history.state().state().call) {
                measurement.shot_count += 1;
                measurement.foul_count += u32::from(call.foul.is_some());
                measurement.highest_break = measurement.highest_break.max(call.break_total);
            }
        }
    }
    measurement.won = history.state().status().outcome() == Some(Outcome::Won(Seat::First));
    Ok((measurement, history.record().clone()))
}
