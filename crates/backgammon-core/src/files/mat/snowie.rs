//! Snowie's position text, in which `.mat` files give the result of an illegal play:
//! `Illegal play (7;0;0;0;1;Ann;Bo;0;3;1;2;1;bar;24 points;bar;5;2;)`.

use alloc::vec::Vec;

use crate::{Position, files::builder::parse_signed_board};

/// The index of the first of the 26 fields that hold the board.
const BOARD_FIELD: usize = 12;

/// Returns the position after the play, with the opponent on roll.
pub fn parse_illegal_play(text: &str, before: Position) -> Option<Position> {
    let fields = text.split_once('(')?.1.split(';').skip(BOARD_FIELD).take(26);
    let counts: Vec<i8> = fields.map(|field| field.trim().parse().ok()).collect::<Option<_>>()?;
    let position = parse_signed_board(counts.try_into().ok()?)?;
    // Writers differ in whose perspective they use. The opponent's checkers move least.
    [position, position.swapped()].into_iter().min_by_key(|after| {
        (1..25)
            .map(|point| after.mover.count_on(point).abs_diff(before.opponent.count_on(point)))
            .sum::<u8>()
    })
}
