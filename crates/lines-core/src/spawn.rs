//! The game's random sampling, and the validation of recorded samples.

use alloc::vec::Vec;

use game_core::sampling;
use rand::Rng;

use crate::{Ball, Board, Cell, Colour, NextBall, Options, Preview};

pub(crate) fn sample_colour(options: &Options, rng: &mut impl Rng) -> Colour {
    Colour(sampling::sample_below(options.colours.into(), rng) as u8)
}

fn take_random_cell(cells: &mut Vec<Cell>, rng: &mut impl Rng) -> Option<Cell> {
    (!cells.is_empty()).then(|| cells.swap_remove(sampling::sample_index(cells.len(), rng)))
}

/// The empty cells that are not reserved for a ball of `next`.
fn find_unreserved_cells(board: &Board, next: &[NextBall]) -> Vec<Cell> {
    let mut cells = Vec::with_capacity(board.free_count());
    let is_reserved = |cell| next.iter().any(|ball| ball.cell == Some(cell));
    cells.extend(board.cells().filter(|&cell| board.is_free(cell) && !is_reserved(cell)));
    cells
}

fn are_free_and_distinct(board: &Board, cells: impl Iterator<Item = Cell> + Clone) -> bool {
    let is_first = |index, cell| !cells.clone().take(index).any(|earlier| earlier == cell);
    cells.clone().enumerate().all(|(index, cell)| board.is_free(cell) && is_first(index, cell))
}

/// Places the starting balls on an empty board, without completing a line.
pub(crate) fn place_starting_balls(options: &Options, board: &mut Board, rng: &mut impl Rng) {
    let mut cells = find_unreserved_cells(board, &[]);
    while board.ball_count() < usize::from(options.starting_balls)
        && let Some(cell) = take_random_cell(&mut cells, rng)
    {
        board.set(cell, Some(sample_colour(options, rng)));
        if !board.lines_through([cell], options.line_length).is_empty() {
            board.set(cell, None);
        }
    }
}

/// The number of previewed balls, and how many of them have a cell.
fn get_preview_counts(options: &Options, board: &Board) -> (usize, usize) {
    let spawn_count = usize::from(options.balls_per_turn);
    match options.preview {
        Preview::Hidden => (0, 0),
        Preview::Colours => (spawn_count, 0),
        Preview::ColoursAndCells => (spawn_count, spawn_count.min(board.free_count())),
    }
}

/// Extends the preview `known` with the colours and cells that it lacks.
pub(crate) fn generate_preview(
    options: &Options,
    board: &Board,
    known: &[NextBall],
    rng: &mut impl Rng,
) -> Vec<NextBall> {
    let (colour_count, cell_count) = get_preview_counts(options, board);
    let mut next = known.to_vec();
    next.resize_with(colour_count, || NextBall { colour: sample_colour(options, rng), cell: None });
    let mut free_cells = find_unreserved_cells(board, known);
    for ball in next[..cell_count].iter_mut().filter(|ball| ball.cell.is_none()) {
        ball.cell = take_random_cell(&mut free_cells, rng);
    }
    next
}

/// Whether [`generate_preview`] can return `next`.
pub(crate) fn is_valid_preview(
    options: &Options,
    board: &Board,
    known: &[NextBall],
    next: &[NextBall],
) -> bool {
    let (colour_count, cell_count) = get_preview_counts(options, board);
    let is_preserved = |(old, new): (&NextBall, &NextBall)| {
        old.colour == new.colour && (old.cell.is_none() || old.cell == new.cell)
    };
    next.len() == colour_count
        && next.iter().all(|ball| ball.colour.0 < options.colours)
        && next.iter().enumerate().all(|(index, ball)| ball.cell.is_some() == (index < cell_count))
        && are_free_and_distinct(board, next.iter().filter_map(|ball| ball.cell))
        && known.iter().zip(next).all(is_preserved)
}

fn count_spawned_balls(options: &Options, board: &Board) -> usize {
    board.free_count().min(options.balls_per_turn.into())
}

/// Samples the balls that spawn now. Previewed colours are kept, and previewed cells if empty.
pub(crate) fn spawn_balls(
    options: &Options,
    board: &Board,
    next: &[NextBall],
    rng: &mut impl Rng,
) -> Vec<Ball> {
    let mut free_cells = find_unreserved_cells(board, next);
    let spawn_ball = |index| {
        let previewed: Option<&NextBall> = next.get(index);
        let colour = previewed.map_or_else(|| sample_colour(options, rng), |ball| ball.colour);
        let previewed_cell =
            previewed.and_then(|ball| ball.cell).filter(|&cell| board.is_free(cell));
        Some(Ball {
            cell: previewed_cell.or_else(|| take_random_cell(&mut free_cells, rng))?,
            colour,
        })
    };
    (0..count_spawned_balls(options, board)).filter_map(spawn_ball).collect()
}

/// Whether [`spawn_balls`] can return `balls`.
pub(crate) fn is_valid_spawn(
    options: &Options,
    board: &Board,
    next: &[NextBall],
    balls: &[Ball],
) -> bool {
    let matches_preview = |(previewed, ball): (&NextBall, &Ball)| {
        previewed.colour == ball.colour
            && previewed.cell.is_none_or(|cell| cell == ball.cell || !board.is_free(cell))
    };
    balls.len() == count_spawned_balls(options, board)
        && balls.iter().all(|ball| ball.colour.0 < options.colours)
        && are_free_and_distinct(board, balls.iter().map(|ball| ball.cell))
        && next.iter().zip(balls).all(matches_preview)
}
