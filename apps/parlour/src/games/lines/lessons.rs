//! Static pictures, for the menus and How to play.

use lines_core::{Board, Cell, Colour, Move};
use parlour_ui::paint::Painter;

use super::{
    art,
    layout::{GridLayout, get_cell_center},
};
use crate::session::Lesson;

pub const LESSONS: &[Lesson] = &[
    Lesson {
        title: "Move a ball",
        text: "Choose a ball, then any empty cell that it can reach by steps up, down, left and right. It cannot jump.",
        paint: |painter| {
            draw_example(painter, "a.b.. ..d.. .ce.b ....f d.c..", |painter, board| {
                draw_move(painter, board, Cell::new(0, 0), Cell::new(4, 0));
            });
        },
    },
    Lesson {
        title: "Make lines",
        text: "Five or more of one colour in a row, a column or a diagonal vanish and score. Longer lines score much more.",
        paint: |painter| {
            draw_example(painter, "c..b. .c... a.c.e ...c. .d..c", |painter, board| {
                let line = board.balls().filter(|ball| ball.colour == Colour(2));
                line.for_each(|ball| art::draw_sparks(painter, ball, 0.3));
            });
        },
    },
    Lesson {
        title: "Keep room",
        text: "A move that removes nothing brings new balls. The game ends when the board is full.",
        paint: |painter| {
            draw_example(painter, "abfdc ec.ab bdaf. f.ebd cadce", |painter, board| {
                let free_cells = board.cells().filter(|cell| board.is_free(*cell));
                let balls: Vec<_> =
                    free_cells.map(get_cell_center).zip((0..).map(Colour)).collect();
                art::draw_balls(painter, &balls, 0.5, true);
            });
        },
    },
];

pub fn paint_cover(painter: &mut Painter) {
    draw_example(painter, "b..e..c. .f...c.. aaaa.... ..b.d..e d...f.a.", |painter, board| {
        draw_move(painter, board, Cell::new(6, 4), Cell::new(4, 2));
    });
}

fn draw_move(painter: &mut Painter, board: &Board, from: Cell, to: Cell) {
    art::draw_selection(painter, from);
    art::draw_path_preview(painter, board, Move { from, to });
}

/// Draws the board whose space-separated rows are `rows`.
fn draw_example(painter: &mut Painter, rows: &str, draw_guides: impl FnOnce(&mut Painter, &Board)) {
    let board = rows.replace(' ', "\n").parse().expect("the example is a valid board");
    draw_position(painter, &board, draw_guides);
}

/// Draws `board` at the largest size that fits, with `draw_guides` under the balls.
pub fn draw_position(
    painter: &mut Painter,
    board: &Board,
    draw_guides: impl FnOnce(&mut Painter, &Board),
) {
    let layout = GridLayout::new(board, painter.bounds().size());
    let balls: Vec<_> =
        board.balls().map(|ball| (get_cell_center(ball.cell), ball.colour)).collect();
    painter.with_transform(layout.grid_to_surface, |painter| {
        art::draw_board(painter, board);
        draw_guides(painter, board);
        art::draw_balls(painter, &balls, 1.0, true);
    });
}
