//! Computes `tables.bin`.

use alloc::{vec, vec::Vec};

use super::{
    BOARD_COUNTS, HOME_POINTS, MAX_TWO_SIDED_CHECKERS, VALUE_SCALE, WINDOW_LENGTH, get_board_index,
};
use crate::{
    CHECKER_COUNT, Checkers, Dice, OFF, Position, Win,
    ai::{
        evaluation::{Evaluation, get_probability},
        network::round_to_i16,
    },
    checkers::pack_checker,
};

/// Fifteen checkers on the six point are off within this many rolls of 2-1.
const MAX_ROLL_COUNT: usize = 31;

/// Computes the bear-off tables that the crate embeds as `src/ai/bearoff/tables.bin`.
pub fn generate_bearoff_tables() -> Vec<u8> {
    let boards = list_boards();
    let mut words = compute_one_sided(&boards);
    let two_sided_count = BOARD_COUNTS[6][usize::from(MAX_TWO_SIDED_CHECKERS) + 1];
    words.extend(compute_two_sided(&boards[..two_sided_count.into()]));
    words.into_iter().flat_map(i16::to_le_bytes).collect()
}

/// Returns every home board, in index order.
fn list_boards() -> Vec<Checkers> {
    let mut boards = vec![Checkers(CHECKER_COUNT.into())];
    for point in 1..=HOME_POINTS {
        let change = pack_checker(point) - pack_checker(OFF);
        let fill_point = |&board: &Checkers| {
            (0..=board.count_on(OFF))
                .map(move |count| Checkers(board.0 + u128::from(count) * change))
        };
        boards = boards.iter().flat_map(fill_point).collect();
    }
    boards.sort_by_cached_key(|&board| get_board_index(board));
    boards
}

/// Returns the indices of the boards that `dice` can lead to.
fn list_successors(mover: Checkers, dice: Dice) -> Vec<usize> {
    let opponent = Checkers(u128::from(CHECKER_COUNT) * pack_checker(1));
    let plays = Position { mover, opponent }.plays(dice);
    plays.iter().map(|play| get_board_index(play.after().opponent)).collect()
}

fn compute_one_sided(boards: &[Checkers]) -> Vec<i16> {
    // The probability of finishing within each number of rolls.
    let mut distributions = vec![[1.0; MAX_ROLL_COUNT + 1]];
    let mut means = vec![0.0_f32];
    for &board in &boards[1..] {
        let (mut distribution, mut mean) = ([0.0; MAX_ROLL_COUNT + 1], 1.0);
        for dice in Dice::ALL {
            let successors = list_successors(board, dice).into_iter();
            let best = successors.min_by(|&left, &right| means[left].total_cmp(&means[right]));
            let best = best.expect("a bear-off without contact always has a legal play");
            mean += get_probability(dice) * means[best];
            for (sum, probability) in distribution[1..].iter_mut().zip(distributions[best]) {
                *sum += get_probability(dice) * probability;
            }
        }
        distributions.push(distribution);
        means.push(mean);
    }
    let mut words = Vec::new();
    for distribution in distributions {
        let rounded = distribution.map(|it: f32| round_to_i16(it.min(1.0) * VALUE_SCALE));
        let first = rounded.partition_point(|&probability| probability == 0);
        words.push(first as i16);
        words.extend(&rounded[first..first + WINDOW_LENGTH - 1]);
        words.push(VALUE_SCALE as i16);
    }
    words
}

fn compute_two_sided(boards: &[Checkers]) -> Vec<i16> {
    let count = boards.len();
    let successors: Vec<_> =
        boards.iter().map(|&board| Dice::ALL.map(|dice| list_successors(board, dice))).collect();
    // Indexed by the mover's board, then the opponent's. Against board 0 the mover has lost.
    let mut table = vec![vec![Evaluation::from_loss(Win::Single); count]; count];
    // An entry depends on entries whose higher index is lower, or equal with a lower other index.
    for high in 1..count {
        for (own, other) in (1..=high).flat_map(|low| [(low, high), (high, low)]) {
            table[own][other] = Evaluation::from_roll_mean(successors[own].iter().map(|boards| {
                Evaluation::from_best_plays(boards.iter().map(|&board| table[other][board]))
            }));
        }
    }
    let stored = table.iter().enumerate().flat_map(|(own, row)| &row[..=own]);
    let equities = stored.flat_map(|evaluation| {
        let [owned, unowned, centred, _] = evaluation.get_equities();
        [evaluation.chances.equity(), owned, unowned, centred]
    });
    equities.map(|equity| round_to_i16(equity.clamp(-1.0, 1.0) * VALUE_SCALE)).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn embedded_tables_equal_generated_tables() {
        assert!(super::generate_bearoff_tables() == super::super::TABLES);
    }
}
