//! Arranges pictures so that the blocks can be cleared.
//!
//! A removal order is generated first, by geometry alone, and each of its pairs then gets one
//! kind. The order always exists: a block that obstructed the path between a block and its nearest
//! neighbour would be nearer still, so those two can always be linked. With gravity, the order is
//! generated on a grid whose blocks fall, and each block is traced back to its initial cell.

use alloc::{vec, vec::Vec};

use game_core::sampling;
use rand::Rng;

use crate::{Board, Cell, Grid, Kind, SetupError, Shape};

/// The number of random pairs tried before falling back to nearest neighbours. On a full 16-cube,
/// the worst case, about one pair in 40 has a link.
const MAX_SAMPLE_COUNT: usize = 1000;

/// The number of kinds tried for a pair before it may be adjacent to a block of the same kind.
const MAX_KIND_ATTEMPT_COUNT: usize = 32;

/// A board, and one way to clear it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Deal {
    /// The blocks.
    pub board: Board,
    /// Pairs that can be linked in this order until no block is left. With gravity, each pair is
    /// given by the cells to which its blocks have fallen by then.
    pub solution: Vec<[Cell; 2]>,
}

impl Deal {
    /// Fills a shape with the kinds from 0 up to `kinds`, in numbers as equal as they can be.
    ///
    /// # Errors
    /// If the shape is invalid, or `kinds` is 0 or more than its pairs.
    pub fn new(shape: &Shape, kinds: u16, rng: &mut impl Rng) -> Result<Self, SetupError> {
        Self::from_kinds(shape, (0..kinds).map(Kind), rng)
    }

    /// Deals a board's blocks again, onto the cells that they occupy.
    pub fn reshuffle(board: &Board, rng: &mut impl Rng) -> Self {
        assign_kinds(
            board.grid().clone(),
            board.sorted_kinds().into_iter().step_by(2).collect(),
            rng,
        )
    }

    pub(crate) fn from_kinds(
        shape: &Shape,
        kinds: impl ExactSizeIterator<Item = Kind> + Clone,
        rng: &mut impl Rng,
    ) -> Result<Self, SetupError> {
        let grid = shape.grid()?;
        let pairs = grid.blocks().count() / 2;
        if !(1..=pairs).contains(&kinds.len()) {
            return Err(SetupError::Kinds { kinds: kinds.len() as u16, pairs });
        }
        Ok(assign_kinds(grid, kinds.cycle().take(pairs).collect(), rng))
    }
}

/// `pair_kinds` has one kind for each pair.
fn assign_kinds(grid: Grid, mut pair_kinds: Vec<Kind>, rng: &mut impl Rng) -> Deal {
    let RemovalOrder { solution, initial_pairs } = generate_removal_order(grid.clone(), rng);
    // Every block of a flat board is visible, and adjacent pairs are part of Shisen-Sho.
    let attempt_count = if grid.geometry().is_flat() { 1 } else { MAX_KIND_ATTEMPT_COUNT };
    let mut board = Board::without_kinds(grid);
    sampling::shuffle(&mut pair_kinds, rng);
    // Inner blocks come first, while many kinds remain: an adjacent pair there would be invisible.
    for (index, pair) in initial_pairs.iter().rev().enumerate() {
        let adjacent_kinds =
            pair.map(|cell| cell.neighbours().map(|neighbour| board.kind(neighbour)));
        let is_not_adjacent = |&kind: &Kind| !adjacent_kinds.as_flattened().contains(&Some(kind));
        let offset =
            pair_kinds[index..].iter().take(attempt_count).position(is_not_adjacent).unwrap_or(0);
        pair_kinds.swap(index, index + offset);
        pair.iter().for_each(|&cell| board.set_kind(cell, pair_kinds[index]));
    }
    Deal { board, solution }
}

#[derive(Default)]
struct RemovalOrder {
    solution: Vec<[Cell; 2]>,
    /// The same pairs, by the cells of their blocks before any has fallen.
    initial_pairs: Vec<[Cell; 2]>,
}

/// Removes all blocks in pairs, sampling uniformly among the links between visible blocks.
fn generate_removal_order(mut grid: Grid, rng: &mut impl Rng) -> RemovalOrder {
    let mut visible: Vec<Cell> = grid.blocks().filter(|&cell| grid.is_visible(cell)).collect();
    let mut is_listed = vec![false; grid.volume()];
    visible.iter().for_each(|&cell| is_listed[grid.get_index(cell)] = true);

    let mut initial_cells = vec![None; grid.volume()];
    grid.blocks().for_each(|cell| initial_cells[grid.get_index(cell)] = Some(cell));

    let mut order = RemovalOrder::default();
    while let Some(pair) =
        sample_distant_link(&grid, &visible, rng).or_else(|| find_nearest_link(&grid))
    {
        order.solution.push(pair);
        order.initial_pairs.push(
            pair.map(|cell| {
                initial_cells[grid.get_index(cell)].expect("a linked cell has no block")
            }),
        );
        for cell in grid.remove_pair(pair, &mut initial_cells) {
            if let Some(index) = visible.iter().position(|&other| other == cell) {
                visible.swap_remove(index);
            }
        }
        for exposed in pair.into_iter().flat_map(|cell| grid.find_line_ends(cell)) {
            if !core::mem::replace(&mut is_listed[grid.get_index(exposed)], true) {
                visible.push(exposed);
            }
        }
    }
    order
}

/// Samples two non-adjacent `cells` that have a link, or gives up after [`MAX_SAMPLE_COUNT`] pairs.
fn sample_distant_link(grid: &Grid, cells: &[Cell], rng: &mut impl Rng) -> Option<[Cell; 2]> {
    (0..MAX_SAMPLE_COUNT.min(4 * cells.len().pow(2)))
        .map(|_| [(); 2].map(|()| cells[sampling::sample_index(cells.len(), rng)]))
        .find(|&[from, to]| from.distance(to) > 1 && grid.link(from, to).is_some())
}

fn find_nearest_link(grid: &Grid) -> Option<[Cell; 2]> {
    let mut blocks = grid.blocks();
    let from = blocks.next()?;
    Some([from, blocks.min_by_key(|&to| from.distance(to))?])
}

/// Samples a pair to add on empty cells of `dealt_cells`, if there are any. Its blocks have a link,
/// so removing it restores the position, and a solvable board stays solvable.
pub(crate) fn sample_penalty_pair(
    board: &Board,
    dealt_cells: &Grid,
    rng: &mut impl Rng,
) -> Option<([Cell; 2], Kind)> {
    let grid = board.grid();
    let mut empty: Vec<Cell> = dealt_cells.blocks().filter(|&cell| !grid.has_block(cell)).collect();
    if grid.geometry().has_gravity() {
        // Only the cell on top of each column is supported, unless a single column has room.
        let is_supported =
            |cell: &Cell| cell.y == 0 || grid.has_block(Cell { y: cell.y - 1, ..*cell });
        if empty.iter().filter(|cell| is_supported(cell)).count() > 1 {
            empty.retain(is_supported);
        } else {
            empty.truncate(2);
        }
    }
    sampling::shuffle(&mut empty, rng);
    let visible: Vec<Cell> = empty.iter().copied().filter(|&cell| grid.is_visible(cell)).collect();
    let pair = sample_distant_link(grid, &visible, rng).or_else(|| {
        let mut pairs = empty.iter().flat_map(|&from| empty.iter().map(move |&to| [from, to]));
        pairs.find(|&[from, to]| grid.link(from, to).is_some())
    })?;
    Some((pair, *sampling::choose(&board.sorted_kinds(), rng)?))
}
