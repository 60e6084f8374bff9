//! Exact odds beside ms_toollib, on played expert positions and on scattered numbers.

use std::hint::black_box;

use mines_core::{Clue, Position};
use ms_toollib::{cal_probability_onboard, mark_board};
use parlour_benches::{Comparison, criterion::Criterion, mines_positions};

/// ms_toollib's code for a closed cell.
const CLOSED: i32 = 10;

/// Converts `position` to ms_toollib's board and mine count.
fn to_peer_board(position: &Position) -> (Vec<Vec<i32>>, f64) {
    let to_code = |clue: &Clue| if let Clue::Open(number) = *clue { number.into() } else { CLOSED };
    (position.clues.map(to_code).rows().map(<[i32]>::to_vec).collect(), position.mine_count as f64)
}

fn assert_same_odds(position: &Position) {
    let (board, mine_count) = to_peer_board(position);
    let (expected, _) = cal_probability_onboard(&board, mine_count).unwrap();
    for (cell, probability) in position.odds().unwrap().closed_cells() {
        assert!((probability - expected[usize::from(cell.y)][usize::from(cell.x)]).abs() < 1e-9);
    }
}

fn compare_odds(criterion: &mut Criterion) {
    for (kind, positions) in mines_positions() {
        let peer_boards: Vec<_> = positions.iter().map(to_peer_board).collect();
        Comparison::new(format!("mines/odds against ms_toollib/{kind}"), positions.len())
            .with_thread_clock()
            .with_check(|| positions.iter().for_each(assert_same_odds))
            .with_entry("mines-core", || {
                positions.iter().for_each(|position| drop(black_box(position.odds())));
            })
            .with_entry("ms_toollib", || {
                for (board, mine_count) in &peer_boards {
                    black_box(cal_probability_onboard(board, *mine_count)).unwrap();
                }
            })
            .with_entry("ms_toollib, marked first", || {
                for (board, mine_count) in &peer_boards {
                    let mut board = board.clone();
                    mark_board(&mut board, false).unwrap();
                    black_box(cal_probability_onboard(&board, *mine_count)).unwrap();
                }
            })
            .run(criterion);
    }
}

parlour_benches::main!(compare_odds);
