//! The game's cover picture, and the lessons of How to play.

use backgammon_core::{BAR, Checkers, OFF};
use bevy::{math::Affine2, prelude::*};
use game_core::{BySeat, Seat};
use parlour_ui::paint::{Painter, fit_rect};

use super::board::{
    art::{self, CUBE_EDGE},
    layout::BoardLayout,
};
use crate::session::Lesson;

pub(super) const LESSONS: &[Lesson] = &[
    Lesson {
        title: "Race home",
        text: "Move a checker by each die, towards point 1. Equal dice give four moves. Two opposing checkers block a point. Play every die that you can.",
        paint: paint_moving,
    },
    Lesson {
        title: "Hit",
        text: "Land on a lone checker and it goes to the bar. It must enter again before its side moves any other.",
        paint: paint_hitting,
    },
    Lesson {
        title: "Bear off",
        text: "With all fifteen home, take them off. The first to finish wins: twice the stake (a gammon) if the other has none off.",
        paint: paint_bearing_off,
    },
    Lesson {
        title: "Double",
        text: "Before you roll, offer to double the stake. The other takes and owns the cube, or drops and loses.",
        paint: paint_doubling,
    },
];

const MIDDLE_GAME: [&[(u8, u8)]; 2] = [
    &[(24, 2), (13, 3), (8, 2), (7, 2), (6, 4), (5, 2)],
    &[(21, 2), (13, 4), (9, 1), (8, 2), (6, 4), (5, 2)],
];

fn draw_checkers(painter: &mut Painter, [light, dark]: [&[(u8, u8)]; 2]) {
    let to_checkers = |stacks: &[(u8, u8)]| {
        Checkers::new(stacks.iter().copied()).expect("a lesson has at most 15 checkers per side")
    };
    art::draw_stacks(painter, default(), BySeat::new(to_checkers(light), to_checkers(dark)));
}

fn draw_dice(painter: &mut Painter, center: Vec2, faces: [u8; 2]) {
    art::draw_dice(painter, center, faces, painter.theme[art::LIGHT]);
}

pub(super) fn paint_cover(painter: &mut Painter) {
    let layout = BoardLayout::default();
    painter.with_transform(layout.to_surface(painter.bounds().size()), |painter| {
        art::draw_board(painter, layout, None);
        draw_checkers(painter, MIDDLE_GAME);
        art::draw_cube(painter, layout.get_cube_center(None), CUBE_EDGE, 1);
        draw_dice(painter, layout.get_cup_center(Seat::First), [6, 3]);
    });
}

/// Paints the board, and then `contents`, cropped to the near home board.
fn draw_home_board(painter: &mut Painter, contents: impl FnOnce(&mut Painter, BoardLayout)) {
    let crop = Rect::new(-0.7, -2.0, 8.6, 6.4);
    let viewport = fit_rect(crop.size(), painter.bounds());
    let scale = viewport.width() / crop.width();
    painter.with_clip(viewport, |painter| {
        painter.with_transform(
            Affine2::from_scale_angle_translation(
                Vec2::splat(scale),
                0.0,
                viewport.min - crop.min * scale,
            ),
            |painter| {
                art::draw_board(painter, default(), Some(Seat::First));
                contents(painter, default());
            },
        );
    });
}

/// Paints the checker at `height` on `from` as selected, with its `targets`.
fn draw_move_choice(
    painter: &mut Painter,
    layout: BoardLayout,
    sides: [&[(u8, u8)]; 2],
    (from, height): (u8, u8),
    targets: &[u8],
) {
    targets
        .iter()
        .for_each(|&to| art::draw_point_highlight(painter, layout, Seat::First, to, false));
    draw_checkers(painter, sides);
    art::draw_selection(painter, layout.get_slot_center(Seat::First, from, height));
    for &to in targets {
        let position = if to == OFF {
            layout.get_tray_rect(Seat::First).center()
        } else {
            layout.get_slot_center(Seat::First, to, 0)
        };
        art::draw_target(painter, position, false, 1.0);
    }
}

fn paint_moving(painter: &mut Painter) {
    draw_home_board(painter, |painter, layout| {
        draw_move_choice(
            painter,
            layout,
            [&[(6, 4), (13, 11)], &[(24, 2), (13, 13)]],
            (6, 3),
            &[5, 3, 2],
        );
        draw_dice(painter, layout.get_cup_center(Seat::First), [3, 1]);
    });
}

fn paint_hitting(painter: &mut Painter) {
    draw_home_board(painter, |painter, layout| {
        draw_move_choice(
            painter,
            layout,
            [&[(6, 3), (5, 2), (13, 10)], &[(23, 1), (BAR, 1), (13, 13)]],
            (6, 2),
            &[2],
        );
        draw_dice(painter, layout.get_cup_center(Seat::First), [4, 4]);
    });
}

fn paint_bearing_off(painter: &mut Painter) {
    draw_home_board(painter, |painter, layout| {
        draw_move_choice(
            painter,
            layout,
            [&[(6, 2), (5, 3), (4, 3), (3, 2), (2, 2)], &[(13, 15)]],
            (5, 2),
            &[OFF],
        );
        draw_dice(painter, layout.get_cup_center(Seat::First), [6, 5]);
    });
}

fn paint_doubling(painter: &mut Painter) {
    draw_home_board(painter, |painter, layout| {
        draw_checkers(painter, MIDDLE_GAME);
        art::draw_cube(painter, layout.get_cup_center(Seat::First), 2.0 * CUBE_EDGE, 2);
    });
}
