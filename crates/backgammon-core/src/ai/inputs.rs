//! The board as network inputs: one row of weights for each checker, so that a step changes two.

use arrayvec::ArrayVec;

use crate::{BAR, CHECKER_COUNT, Checkers, OFF, Play, Position};

/// Checkers at or above this height in a stack share a row.
const STACK_ROWS: u16 = 6;
const SIDE_ROWS: u16 = CHECKER_COUNT as u16 + BAR as u16 * STACK_ROWS;
pub const CHECKER_ROWS: usize = 2 * SIDE_ROWS as usize;

const FIRST_MOVER_ROW: u16 = 0;
const FIRST_OPPONENT_ROW: u16 = SIDE_ROWS;

/// Returns the row of the checker that has `height` others under it on `point`.
#[inline(always)]
fn get_row(point: u8, height: u8) -> u16 {
    let (point, height) = (u16::from(point), u16::from(height));
    let on_board = u16::from(CHECKER_COUNT) + point * STACK_ROWS + height.min(STACK_ROWS - 1);
    if point == OFF.into() { height } else { on_board - STACK_ROWS }
}

/// Returns the rows of all 30 checkers.
pub fn list_checker_rows(position: Position) -> [u16; 2 * CHECKER_COUNT as usize] {
    let mut rows = [0; _];
    let sides = [(FIRST_MOVER_ROW, position.mover), (FIRST_OPPONENT_ROW, position.opponent)];
    for (rows, (first_row, Checkers(mut remaining))) in
        rows.chunks_mut(CHECKER_COUNT.into()).zip(sides)
    {
        for row in rows {
            let point = (remaining.trailing_zeros() / 4) as u8;
            remaining -= 1 << (4 * point);
            *row = first_row + get_row(point, Checkers(remaining).count_on(point));
        }
    }
    rows
}

/// The rows of one checker before and after it moves or is hit.
#[derive(Clone, Copy)]
pub struct RowChange {
    pub removed: u16,
    pub added: u16,
}

/// The stack heights before a play, which determine the rows that it changes.
#[derive(Clone, Copy)]
pub struct Stacks {
    mover: [u8; 32],
    opponent_bar_count: u8,
}

impl Stacks {
    pub fn new(position: Position) -> Self {
        let mover = core::array::from_fn(|point| position.mover.count_on(point as u8));
        Self { mover, opponent_bar_count: position.opponent.count_on(BAR) }
    }

    /// Returns the changes from the swapped position to the position after `play`. In both, the
    /// side that moves is the opponent.
    #[inline(always)]
    pub fn list_changes(mut self, play: &Play) -> ArrayVec<RowChange, 8> {
        let mut changes = ArrayVec::new();
        for step in play.steps() {
            let (from, to) = (step.from & 31, step.to() & 31);
            self.mover[usize::from(from)] -= 1;
            changes.push(RowChange {
                removed: FIRST_OPPONENT_ROW + get_row(from, self.mover[usize::from(from)]),
                added: FIRST_OPPONENT_ROW + get_row(to, self.mover[usize::from(to)]),
            });
            self.mover[usize::from(to)] += 1;
            if step.hit {
                changes.push(RowChange {
                    removed: FIRST_MOVER_ROW + get_row(BAR - to, 0),
                    added: FIRST_MOVER_ROW + get_row(BAR, self.opponent_bar_count),
                });
                self.opponent_bar_count += 1;
            }
        }
        changes
    }
}
