//! The cover picture and the steps of How to play.

use bevy::prelude::*;
use blocklink_core::{Board, Cell, Deal, Kind, Path, Seed, Shape};
use parlour_ui::{paint::Painter, theme};

use super::{
    backdrop::draw_backdrop,
    effects,
    orbit::{Orbit, Projector},
    thumbnail::{PaintedBlock, draw_grid},
};
use crate::session::Lesson;

pub(super) const LESSONS: &[Lesson] = &[
    Lesson {
        title: "Link two alike",
        text: "Choose two blocks with the same picture. They burst if a line can join them through empty space.",
        paint: |painter| draw_example(painter, &[["a..a", "bccb"]], [0, 1, 0], [3, 1, 0]),
    },
    Lesson {
        title: "Two corners at most",
        text: "The line may turn twice, and may run just outside the blocks. So any two in one row of a face can be linked.",
        paint: |painter| draw_example(painter, &[["abca", "cddb"]], [0, 1, 0], [3, 1, 0]),
    },
    Lesson {
        title: "Think in 3D",
        text: "Lines go in depth too, except in Shisen-Sho. Drag to see every side. If no link is left, the pictures are reshuffled.",
        paint: |painter| {
            let slices = [["bca", "d.."], ["...", "dc."], ["...", "a.b"]];
            draw_example(painter, &slices, [0, 0, 2], [2, 1, 0]);
        },
    },
    Lesson {
        title: "Beat the clock",
        text: "Links within five seconds of each other make a chain, which scores more. In some levels a wrong link adds blocks.",
        paint: |painter| draw_cube(painter, 3, 6),
    },
];

pub(super) fn paint_cover(painter: &mut Painter) {
    draw_backdrop(painter, Some(20.0));
    draw_cube(painter, 4, 9);
}

/// Draws a cube without its first pairs, and the longest link on its front.
fn draw_cube(painter: &mut Painter, edge: u32, kind_count: u16) {
    let Deal { mut board, solution } =
        Deal::new(&Shape::Cube(edge), kind_count, &mut Seed(5).rng())
            .expect("`edge` or `kind_count` is out of range");
    let projector = Orbit::from_grid(board.grid()).create_projector(painter.bounds().inflate(-6.0));
    for &[from, to] in &solution[..edge as usize - 1] {
        board.take(from, to).expect("the deal's solution has an invalid link");
    }
    let is_in_front = |path: &Path| path.points().iter().all(|cell| cell.z >= edge as i8 - 1);
    let path = board.links().filter(is_in_front).max_by_key(Path::length);
    draw_board_with_link(painter, &board, &projector, path);
}

/// `slices` go from back to front, each with its top row first and a letter for each block.
fn draw_example(painter: &mut Painter, slices: &[[&str; 2]], from: [i8; 3], to: [i8; 3]) {
    let mut blocks = Vec::new();
    for (z, rows) in (0..).zip(slices) {
        for (y, row) in [1, 0].into_iter().zip(rows) {
            for (x, letter) in (0..).zip(row.bytes()).filter(|&(_, letter)| letter != b'.') {
                blocks.push((Cell::new(x, y, z), Kind((letter - b'a').into())));
            }
        }
    }
    let board = Board::new([slices[0][0].len() as u8, 2, slices.len() as u8], &blocks)
        .expect("`slices` has an odd number of some letter");
    let mut orbit = Orbit::from_grid(board.grid());
    orbit.current.angles = vec2(0.4, 0.45);
    orbit.current.zoom = if slices.len() == 1 { 0.88 } else { 1.0 };
    let path = board.link(from.into(), to.into()).ok();
    draw_board_with_link(painter, &board, &orbit.create_projector(painter.bounds()), path);
}

fn draw_board_with_link(
    painter: &mut Painter,
    board: &Board,
    projector: &Projector,
    path: Option<Path>,
) {
    let highlight = painter.theme[theme::HIGHLIGHT];
    draw_grid(painter, projector, board.grid(), |cell| {
        let is_linked = path.is_some_and(|path| path.ends().contains(&cell));
        let glow = if is_linked { highlight } else { Color::NONE };
        PaintedBlock { glow, ..PaintedBlock::new(cell, board.kind(cell)) }
    });
    if let Some(path) = path {
        effects::draw_path(painter, projector, &path, painter.theme[effects::LINK]);
    }
}
