//! Static boards, for the home screen and How to play.
//!
//! In their rows `.` is open, `#` is closed and `*` is a closed mine. `F` is a flagged mine, and
//! `R` and `B` are mines that Red and Blue have found.

use bevy::prelude::*;
use game_core::Seat;
use mines_core::{Cell, Field, Grid, flags::Action};
use parlour_ui::paint::Painter;

use super::{
    board::{TileKind, art, overlays},
    flags::scene::{draw_bomb_target, draw_move_marker},
};
use crate::session::Lesson;

pub const SWEEPER: &[Lesson] = &[
    Lesson {
        title: "Read the numbers",
        text: "Open every cell that has no mine. A number counts the mines in the eight cells around it. Your first click is safe.",
        paint: |painter| {
            draw_rows(painter, &["...*#", "...##", "...*#", "...#*", "#*#*#"], &[], |painter| {
                overlays::draw_outline(
                    painter,
                    art::get_cell_rect(Cell::new(2, 1), 3.0),
                    0.15,
                    Color::WHITE,
                );
            });
        },
    },
    Lesson {
        title: "Flag the mines",
        text: "This 1 touches only one closed cell, so that is its mine. Flag it with a right click or F.",
        paint: |painter| {
            draw_rows(painter, &[".....", ".....", "..F#*", "..##*", "..*##"], &[], |painter| {
                overlays::draw_proof(painter, &[Cell::new(1, 1)], None.into_iter());
            });
        },
    },
    Lesson {
        title: "Clear around a number",
        text: "When a number has all its flags, click it to open its other neighbours. A wrong flag makes that fatal.",
        paint: |painter| {
            draw_rows(
                painter,
                &["...#*", "...F#", "...##", "...#*", "...*#"],
                &[Cell::new(3, 0), Cell::new(3, 2)],
                |painter| {
                    overlays::draw_cursor(painter, Cell::new(2, 1));
                },
            );
        },
    },
    Lesson {
        title: "Never guess",
        text: "Unless you choose random boards, some cell is always safe. A hint shows one, and rings the numbers that prove it.",
        paint: |painter| {
            draw_rows(painter, &["#*###", "##*##", "#*#*#", ".....", "....."], &[], |painter| {
                overlays::draw_proof(
                    painter,
                    &[Cell::new(0, 3), Cell::new(1, 3)],
                    None.into_iter(),
                );
                overlays::draw_badge(painter, Cell::new(2, 2), "check");
            });
        },
    },
];

pub const FLAGS: &[Lesson] = &[
    Lesson {
        title: "Hunt the mines",
        text: "Here you want the mines. Opening one plants your flag, scores a point and lets you go again.",
        paint: |painter| {
            draw_rows(painter, &["...R#", "....#", "...R*", "..R##", "#*###"], &[], |painter| {
                draw_move_marker(painter, Seat::First, Action::Open(Cell::new(2, 3)));
            });
        },
    },
    Lesson {
        title: "Give little away",
        text: "Any other cell ends your turn, and its number helps your rival. A blank opens a whole area for them.",
        paint: |painter| {
            draw_rows(painter, &["#B...", "*....", "#B...", "##.B.", "R#*##"], &[], |painter| {
                draw_move_marker(painter, Seat::First, Action::Open(Cell::new(4, 1)));
            });
        },
    },
    Lesson {
        title: "Pass halfway",
        text: "The first to find more than half of the mines wins: 26 of the usual 51. Numbers count found mines too.",
        paint: |painter| {
            draw_rows(painter, &["R..B.", "..R..", "B...R", ".R.##", "..B#*"], &[], |_| {})
        },
    },
    Lesson {
        title: "The bomb",
        text: "In a game with bombs, you may use yours once, while you are behind. It takes every mine in 5×5 cells and ends your turn.",
        paint: |painter| {
            let rows =
                ["R..R###", "..#*#*#", "R######", ".#*##*#", "B######", "##*#*##", "#######"];
            draw_rows(painter, &rows, &[], |painter| {
                draw_bomb_target(
                    painter,
                    Cell::new(3, 3),
                    art::get_player_color(painter.theme, Seat::Second),
                )
            });
        },
    },
];

pub fn paint_sweeper_cover(painter: &mut Painter) {
    draw_rows(painter, &["...F#*##", "....*##*", "F....F##", "#F....*#", "#*#F..##"], &[], |_| {});
}

pub fn paint_flags_cover(painter: &mut Painter) {
    draw_rows(painter, &["#*#B...R", "##R.....", "*#.B...B", "##R..R.#", "#*##B#*#"], &[], |_| {});
}

fn draw_rows(
    painter: &mut Painter,
    rows: &[&str],
    pressed_cells: &[Cell],
    draw_overlays: impl FnOnce(&mut Painter),
) {
    let mine_rows = rows.iter().map(|row| row.replace('#', ".").replace(['F', 'R', 'B'], "*"));
    let field = Field::from_rows(mine_rows).expect("`rows` is a valid board");
    let tiles = Grid::from_fn(field.size(), |cell| {
        match rows[usize::from(cell.y)].as_bytes()[usize::from(cell.x)] {
            b'.' => TileKind::Open(field.number(cell).unwrap_or_default()),
            b'F' => TileKind::Flag,
            b'R' => TileKind::Claimed(Seat::First),
            b'B' => TileKind::Claimed(Seat::Second),
            _ => TileKind::Closed,
        }
    });
    art::draw_static_board(painter, &tiles, pressed_cells, draw_overlays);
}
