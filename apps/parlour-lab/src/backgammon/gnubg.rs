//! GNU Backgammon: running its commands, and playing it through `external`.

use std::{
    fs,
    io::{BufRead, BufReader, Seek, Write},
    net::{Ipv4Addr, TcpListener, TcpStream},
    path::PathBuf,
    process::{Child, Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, bail, ensure};
use backgammon_core::{Action, BAR, Cube, Dice, Match, OFF, Phase, Play, Position, Seat, Setup};

const START_TIMEOUT: Duration = Duration::from_secs(60);
const MOVE_TIMEOUT: Duration = Duration::from_secs(600);

/// The flag for the path of the executable.
#[derive(clap::Args)]
pub struct Program {
    /// The GNU Backgammon program
    #[arg(long, default_value = "/usr/games/gnubg")]
    gnubg: PathBuf,
}

impl Program {
    fn spawn_process(&self, input: Stdio, output: Stdio) -> anyhow::Result<Child> {
        let mut command = Command::new(&self.gnubg);
        // The output is parsed as English, with decimal points.
        command.args(["-t", "-q", "-r"]).env("LC_ALL", "C");
        command.stdin(input).stdout(output).stderr(Stdio::null()).spawn().with_context(|| {
            format!("cannot start {:?}; install gnubg or name it with --gnubg", self.gnubg)
        })
    }

    /// Runs `commands` and returns the standard output.
    pub fn run_commands(&self, commands: &str) -> anyhow::Result<String> {
        // A pipe could deadlock while the output is not being read.
        let mut input = tempfile::tempfile()?;
        input.write_all(commands.as_bytes())?;
        input.rewind()?;
        let output = self.spawn_process(input.into(), Stdio::piped())?.wait_with_output()?;
        ensure!(output.status.success(), "{:?} failed with {}", self.gnubg, output.status);
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }
}

/// Returns the commands for money play at a depth.
pub fn format_settings(plies: u8, is_cubeful: bool) -> String {
    let cubeful = if is_cubeful { "on" } else { "off" };
    format!(
        "set jacoby off\n\
         set beavers 0\n\
         set evaluation chequerplay evaluation plies {plies}\n\
         set evaluation chequerplay evaluation cubeful {cubeful}\n\
         set evaluation cubedecision evaluation plies {plies}\n"
    )
}

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        // These fail only if the process has already exited.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Gnubg {
    process: Process,
    socket: BufReader<TcpStream>,
}

impl Gnubg {
    /// Starts gnubg for money play, listening on the loopback interface only.
    pub fn start(program: &Program, plies: u8, is_cubeful: bool) -> anyhow::Result<Self> {
        let address = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?;
        let mut process = Process(program.spawn_process(Stdio::piped(), Stdio::null())?);
        let input = process.0.stdin.as_mut().context("gnubg has no standard input")?;
        writeln!(input, "{}external {address}", format_settings(plies, is_cubeful))?;
        let deadline = Instant::now() + START_TIMEOUT;
        let socket = loop {
            match TcpStream::connect(address) {
                Ok(socket) => break socket,
                Err(_) if process.0.try_wait()?.is_some() => {
                    bail!("{:?} exited before accepting a connection", program.gnubg)
                }
                Err(error) if Instant::now() > deadline => {
                    bail!("cannot connect to gnubg: {error}")
                }
                Err(_) => thread::sleep(Duration::from_millis(50)),
            }
        };
        socket.set_nodelay(true)?;
        socket.set_read_timeout(Some(MOVE_TIMEOUT))?;
        Ok(Self { process, socket: BufReader::new(socket) })
    }

    /// Returns the play or cube action of `seat`, whose turn it must be, in a money game.
    pub fn choose_action(&mut self, game: &Match, seat: Seat) -> anyhow::Result<Action> {
        let (position, Setup { cube, phase, .. }) = (game.position(seat), *game.now());
        let reply = self.request_decision(&format_board(position, phase, cube, seat))?;
        Ok(match (phase, reply.as_str()) {
            (Phase::Move(_, dice), _) => parse_play(position, dice, &reply)?.into(),
            (Phase::Roll(_), "roll") => Action::Roll,
            (Phase::Roll(_), "double") => Action::Double,
            (Phase::Doubled(_), "take" | "beaver") => Action::Take,
            (Phase::Doubled(_), "drop") => Action::Drop,
            _ => bail!("gnubg replied {reply:?} to a cube decision in {position}"),
        })
    }

    /// Returns the play with a centred cube.
    pub fn choose_play(&mut self, position: Position, dice: Dice) -> anyhow::Result<Play> {
        let board =
            format_board(position, Phase::Move(Seat::First, dice), Cube::CENTRED, Seat::First);
        parse_play(position, dice, &self.request_decision(&board)?)
    }

    fn request_decision(&mut self, board: &str) -> anyhow::Result<String> {
        self.socket.get_mut().write_all(board.as_bytes())?;
        let mut reply = String::new();
        ensure!(self.socket.read_line(&mut reply)? > 0, "gnubg closed the connection");
        Ok(reply.trim().into())
    }

    /// Returns the processor time used so far, on systems with `/proc`.
    pub fn read_cpu_milliseconds(&self) -> Option<f64> {
        let stat = fs::read_to_string(format!("/proc/{}/stat", self.process.0.id())).ok()?;
        // User and system time, in hundredths of a second.
        let times = stat.rsplit_once(')')?.1.split_whitespace().skip(11).take(2);
        times.map(|ticks| Some(10.0 * ticks.parse::<f64>().ok()?)).sum()
    }
}

fn parse_play(position: Position, dice: Dice, reply: &str) -> anyhow::Result<Play> {
    let play = position.parse_play(dice, reply);
    play.with_context(|| format!("gnubg played {reply:?} with {dice} in {position}"))
}

/// Formats a FIBS board line. gnubg is `seat`, and its checkers are the mover's in `position`.
fn format_board(position: Position, phase: Phase, cube: Cube, seat: Seat) -> String {
    let (own, other) = (position.mover(), position.opponent());
    let format_point = |point| {
        let own_count = if point == OFF { 0 } else { own.count_on(point) };
        let other_count = if point == BAR { 0 } else { other.count_on(BAR - point) };
        (i16::from(own_count) - i16::from(other_count)).to_string()
    };
    let points = (OFF..=BAR).map(format_point).collect::<Vec<_>>().join(":");
    let (turn, high, low, was_doubled) = match phase {
        Phase::Move(_, dice) => (1, dice.high(), dice.low(), 0),
        Phase::Doubled(_) => (-1, 0, 0, 1),
        _ => (1, 0, 0, 0),
    };
    let [own_access, other_access] =
        [seat.other(), seat].map(|it| u8::from(cube.owner != Some(it)));
    format!(
        "board:gnubg:me:0:0:0:{points}:{turn}:{high}:{low}:0:0:{}:{own_access}:{other_access}\
         :{was_doubled}:1:-1:0:25:{}:{}:{}:{}:0:0:0:0\n",
        cube.value,
        own.count_on(OFF),
        other.count_on(OFF),
        own.count_on(BAR),
        other.count_on(BAR),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formats_opening_as_fibs_board() {
        assert_eq!(
            format_board(
                Position::START,
                Phase::Move(Seat::First, Dice::new(3, 1).unwrap()),
                Cube::CENTRED,
                Seat::First
            ),
            "board:gnubg:me:0:0:0:0:-2:0:0:0:0:5:0:3:0:0:0:-5:5:0:0:0:-3:0:-5:0:0:0:0:2:0\
             :1:3:1:0:0:1:1:1:0:1:-1:0:25:0:0:0:0:0:0:0:0\n"
        );
    }
}
