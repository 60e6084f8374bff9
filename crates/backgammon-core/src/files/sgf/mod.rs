//! GNU Backgammon's SGF: one game tree for each game. White is the first seat.
//!
//! Points are the letters `a` to `x` in White's numbering; `y` is the bar and `z` is off.

mod lex;
mod read;
mod write;

use game_core::Seat;
pub(super) use read::{is_sgf_text, parse_sgf};

use crate::{BAR, OFF};

/// Converts `point`, in the numbering of `seat`, to its letter.
fn format_point(seat: Seat, point: u8) -> char {
    char::from(match (point, seat) {
        (BAR, _) => b'y',
        (OFF, _) => b'z',
        (_, Seat::First) => b'a' + point - 1,
        (_, Seat::Second) => b'a' + 24 - point,
    })
}

fn parse_point(seat: Seat, letter: char) -> Option<u8> {
    (OFF..=BAR).find(|&point| format_point(seat, point) == letter)
}

const fn get_colour(seat: Seat) -> &'static str {
    match seat {
        Seat::First => "W",
        Seat::Second => "B",
    }
}

fn parse_colour(text: &str) -> Option<Seat> {
    Seat::BOTH.into_iter().find(|&seat| get_colour(seat).eq_ignore_ascii_case(text))
}
