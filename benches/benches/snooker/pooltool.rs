//! A Python process that times pooltool on request.

use std::{
    env,
    io::{BufRead, BufReader, Write},
    process::{Child, Command, Stdio},
    time::Duration,
};

/// Runs `time_pooltool.py`. It starts at the first measurement, and exits when its input closes.
pub struct Process {
    command: Command,
    child: Option<Child>,
}

impl Process {
    /// Returns `None` unless `POOLTOOL_PYTHON` is set.
    pub fn from_environment() -> Option<Self> {
        let mut command = Command::new(env::var_os("POOLTOOL_PYTHON")?);
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/snooker/time_pooltool.py");
        command.arg(script).stdin(Stdio::piped()).stdout(Stdio::piped());
        Some(Self { command, child: None })
    }

    /// Returns the CPU time of `iteration_count` passes over the layouts of `kind`.
    pub fn measure(&mut self, kind: &str, iteration_count: u64) -> Duration {
        let spawn = || self.command.spawn().expect("POOLTOOL_PYTHON is not executable");
        let child = self.child.get_or_insert_with(spawn);
        writeln!(child.stdin.as_mut().unwrap(), "{kind} {iteration_count}").unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        Duration::from_secs_f64(line.trim().parse().expect("time_pooltool.py printed no number"))
    }
}
