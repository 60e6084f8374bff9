//! Tests of the public interface.

mod analysis;
mod boards;
mod fair_guess;
mod flags;
mod guesses;
mod hints;
mod odds;
mod records;
mod replays;
mod sweeper;

use mines_core::{Cell, Clue, Field, Grid, Position};

/// Creates the position in which the safe cells of `field` that satisfy `is_open` are open.
fn create_position(field: &Field, mut is_open: impl FnMut(Cell) -> bool) -> Position {
    let clue = |cell| field.number(cell).filter(|_| is_open(cell)).map_or(Clue::Closed, Clue::Open);
    Position { clues: Grid::from_fn(field.size(), clue), mine_count: field.mine_count() }
}

/// Lists by brute force every set of closed cells, of any size, that satisfies `numbers`.
fn list_layouts(position: &Position, numbers: &[Cell]) -> Vec<Vec<Cell>> {
    let size = position.clues.size();
    let closed: Vec<_> =
        size.cells().filter(|&cell| position.clues[cell] == Clue::Closed).collect();
    let to_neighbour_mask = |number: Cell| -> u32 {
        (0..closed.len()).filter(|&i| closed[i].distance(number) == 1).map(|i| 1 << i).sum()
    };
    let constraints: Vec<_> =
        numbers.iter().map(|&cell| (to_neighbour_mask(cell), position.clues[cell])).collect();
    (0..1_u32 << closed.len())
        .filter(|set| {
            constraints
                .iter()
                .all(|&(mask, clue)| Clue::Open((set & mask).count_ones() as u8) == clue)
        })
        .map(|set| (0..closed.len()).filter(|i| set >> i & 1 == 1).map(|i| closed[i]).collect())
        .collect()
}

fn list_numbers(position: &Position) -> Vec<Cell> {
    position.clues.iter().filter(|(_, clue)| **clue != Clue::Closed).map(|(cell, _)| cell).collect()
}
