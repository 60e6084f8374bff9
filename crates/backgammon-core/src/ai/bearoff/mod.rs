//! The bear-off tables. They are embedded, so their first use costs nothing.
//!
//! The one-sided table has the distribution of the number of rolls that each of the 54,264 home
//! boards needs, with plays that minimize the mean. The two-sided table has exact cubeless and
//! money equities for up to six checkers a side. It stores only positions in which the mover's
//! board index is at least the opponent's: every play from any other position leads to one of those.

#[cfg(feature = "train")]
mod generate;

use arrayvec::ArrayVec;
#[cfg(feature = "train")]
pub use generate::generate_bearoff_tables;

use super::{Chances, evaluation::Evaluation};
use crate::{CHECKER_COUNT, Checkers, Dice, OFF, Position, Stage};

const HOME_POINTS: u8 = 6;
const MAX_TWO_SIDED_CHECKERS: u8 = 6;
/// Four steps from six points can be chosen in at most this many ways.
const MAX_PLAY_COUNT: usize = 126;

/// `BOARD_COUNTS[p][n]` is the number of ways to put fewer than `n` checkers on `p` points.
const BOARD_COUNTS: [[u16; 17]; 7] = {
    let mut table = [[1; 17]; 7];
    let mut cell = 0;
    while cell < 7 * 17 {
        let (points, count) = (cell / 17, cell % 17);
        if count == 0 {
            table[points][0] = 0;
        } else if points > 0 {
            table[points][count] = table[points][count - 1] + table[points - 1][count];
        }
        cell += 1;
    }
    table
};
const BOARD_COUNT: usize = BOARD_COUNTS[6][16] as usize;

/// A one-sided row is a roll count, then the probability of finishing within that many rolls and
/// within each of the next counts. Outside this window the probability rounds to 0 or 1.
const WINDOW_LENGTH: usize = 13;
const ONE_SIDED_ROW_LENGTH: usize = 1 + WINDOW_LENGTH;
/// A two-sided row is the cubeless equity, then the owned, unowned and centred cube equities.
const TWO_SIDED_ROW_LENGTH: usize = 4;
/// Probabilities and equities are little-endian `i16` multiples of the inverse of this. It is a
/// multiple of 36 squared, so positions of one or two rolls have no rounding error.
const VALUE_SCALE: f32 = 32400.0;

static TABLES: &[u8] = include_bytes!("tables.bin");

fn read_row<const N: usize>(offset: usize) -> [i16; N] {
    let words = &TABLES.as_chunks().0[offset..offset + N];
    core::array::from_fn(|index| i16::from_le_bytes(words[index]))
}

/// Returns the index of a home board. Every step leads to a lower index, and boards with fewer
/// checkers come first.
fn get_board_index(checkers: Checkers) -> usize {
    let (mut count, mut index) = (0, 0);
    for point_count in 1..=HOME_POINTS {
        count += usize::from(checkers.count_on(HOME_POINTS + 1 - point_count));
        index += usize::from(BOARD_COUNTS[usize::from(point_count)][count]);
    }
    index
}

fn has_borne_off(position: Position, min_count: u8) -> bool {
    let is_covered =
        |side: Checkers| side.count_on(OFF) >= min_count && side.stage() == Stage::AllHome;
    is_covered(position.mover) && is_covered(position.opponent)
}

/// Whether [`look_up_two_sided`] covers `position`.
pub fn is_two_sided(position: Position) -> bool {
    has_borne_off(position, CHECKER_COUNT - MAX_TWO_SIDED_CHECKERS)
}

/// Returns the chances of the side on roll, if both sides are bearing off and no gammon is possible.
pub fn look_up_one_sided(position: Position) -> Option<Chances> {
    if !has_borne_off(position, 1) {
        return None;
    }
    let [[own_first, own @ ..], [other_first, other @ ..]] = [position.mover, position.opponent]
        .map(|side| read_row::<ONE_SIDED_ROW_LENGTH>(get_board_index(side) * ONE_SIDED_ROW_LENGTH));
    let (mut total, mut previous) = (0, 0);
    for (roll_count, cumulative) in (other_first..).zip(other) {
        if let Ok(index) = usize::try_from(roll_count - own_first) {
            total +=
                i32::from(cumulative - previous) * i32::from(own[index.min(WINDOW_LENGTH - 1)]);
        }
        previous = cumulative;
    }
    let win = (total as f32 / (VALUE_SCALE * VALUE_SCALE)).min(1.0);
    Some(Chances { win, ..Chances::default() })
}

/// Returns the exact evaluation, if each side has at most six checkers left, all in its home board.
pub fn look_up_two_sided(position: Position) -> Option<Evaluation> {
    if !is_two_sided(position) {
        return None;
    }
    let [own, other] = [position.mover, position.opponent].map(get_board_index);
    if own >= other {
        return Some(read_two_sided(own, other));
    }
    Some(Evaluation::from_roll_mean(Dice::ALL.into_iter().map(|dice| {
        let mut boards = ArrayVec::<usize, MAX_PLAY_COUNT>::new();
        position.for_each_play(dice, |play| boards.push(get_board_index(play.after().opponent)));
        Evaluation::from_best_plays(boards.iter().map(|&board| read_two_sided(other, board)))
    })))
}

fn read_two_sided(own: usize, other: usize) -> Evaluation {
    let row = own * (own + 1) / 2 + other;
    let offset = BOARD_COUNT * ONE_SIDED_ROW_LENGTH + row * TWO_SIDED_ROW_LENGTH;
    let [cubeless, owned, unowned, centred] =
        read_row(offset).map(|it| f32::from(it) / VALUE_SCALE);
    let chances = Chances { win: (cubeless + 1.0) / 2.0, ..Chances::default() };
    Evaluation::from_equities(chances, [owned, unowned, centred, centred])
}
