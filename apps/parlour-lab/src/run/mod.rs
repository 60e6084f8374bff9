//! The three kinds of command: queries, deals and measurements.

mod deal;
mod measure;
mod query;

use std::io::{self, Write};

pub use deal::Deals;
pub use measure::{Games, Mean, create_progress_bar, measure_cpu_millis};
pub use query::answer_queries;
use serde::Serialize;

/// The reader closed the pipe, as `| head` does. The program then exits successfully.
#[derive(Debug, thiserror::Error)]
#[error("standard output was closed")]
pub struct OutputClosed;

/// Prints one value as a line of JSON.
pub fn print_json(value: &impl Serialize) -> anyhow::Result<()> {
    write_lines(&mut io::stdout(), &[to_json_line(value)?])
}

/// Prints `text` unchanged.
pub fn print_text(text: &str) -> anyhow::Result<()> {
    write_lines(&mut io::stdout(), &[text.into()])
}

fn to_json_line(value: &impl Serialize) -> serde_json::Result<Vec<u8>> {
    let mut line = serde_json::to_vec(value)?;
    line.push(b'\n');
    Ok(line)
}

fn write_lines(output: &mut impl Write, lines: &[Vec<u8>]) -> anyhow::Result<()> {
    output.write_all(&lines.concat()).and_then(|()| output.flush()).map_err(|error| {
        match error.kind() {
            io::ErrorKind::BrokenPipe => OutputClosed.into(),
            _ => anyhow::Error::new(error).context("cannot write the output"),
        }
    })
}
