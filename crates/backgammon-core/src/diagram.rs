//! The text diagram of a match.

use alloc::{format, string::String};
use core::fmt;

use game_core::{BySeat, Seat};

use crate::{BAR, Match, OFF, Phase, Setup};

const SYMBOLS: BySeat<char> = BySeat::new('X', 'O');
/// The rows of each half of the board. The last shows the count of a taller stack.
const ROW_COUNT: u8 = 5;

impl fmt::Display for Match {
    /// Writes the XGID, the board as the first seat (`X`) sees it, both sides' figures and the phase.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let now = self.now();
        writeln!(f, "{}\n+13-14-15-16-17-18-+-19-20-21-22-23-24+", now.xgid())?;
        for height in 1..=ROW_COUNT {
            write_row(f, now, 13..=24, height)?;
        }
        writeln!(f, "|{:18}|{:18}|", "", "")?;
        for height in (1..=ROW_COUNT).rev() {
            write_row(f, now, (1..=12).rev(), height)?;
        }
        writeln!(f, "+12-11-10--9--8--7-+--6--5--4--3--2--1+")?;
        for seat in [Seat::Second, Seat::First] {
            let side = now.checkers[seat];
            let (pip_count, bar_count) = (side.pip_count(), side.count_on(BAR));
            write!(f, "{}: score {}, pips {pip_count}, ", SYMBOLS[seat], now.score[seat])?;
            writeln!(f, "bar {bar_count}, off {}", side.count_on(OFF))?;
        }
        let owner = now.cube.owner.map(|seat| format!(", owned by {}", SYMBOLS[seat]));
        write!(f, "Cube {}{}. ", now.cube.value, owner.unwrap_or_default())?;
        match now.phase {
            Phase::Opening => f.write_str("Opening roll"),
            Phase::Roll(seat) => write!(f, "{} to roll", SYMBOLS[seat]),
            Phase::Doubled(seat) => write!(f, "{} to take or drop", SYMBOLS[seat.other()]),
            Phase::Move(seat, dice) => write!(f, "{} to play {dice}", SYMBOLS[seat]),
            Phase::Ended(result) => {
                write!(f, "{} scores {}", SYMBOLS[result.winner], result.points)
            }
        }
    }
}

fn write_row(
    f: &mut fmt::Formatter<'_>,
    setup: &Setup,
    points: impl Iterator<Item = u8>,
    height: u8,
) -> fmt::Result {
    for (index, point) in points.enumerate() {
        let (seat, count) = match setup.checkers.first.count_on(point) {
            0 => (Seat::Second, setup.checkers.second.count_on(BAR - point)),
            count => (Seat::First, count),
        };
        let cell = match count {
            _ if count < height => String::new(),
            _ if height == ROW_COUNT && count > ROW_COUNT => format!("{count}"),
            _ => SYMBOLS[seat].into(),
        };
        match index {
            0 | 6 => write!(f, "|{cell:>0$}", 2 + index / 6)?,
            _ => write!(f, "{cell:>3}")?,
        }
        if index == 5 {
            f.write_str(" ")?;
        }
    }
    writeln!(f, "|")
}
