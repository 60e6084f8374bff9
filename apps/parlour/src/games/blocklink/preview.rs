//! The picture and the summary of a position, for the lists of levels and of saved games.

use bevy::prelude::*;
use blocklink_core::{Cell, Kind, Seed, Stage, View};
use game_core::sampling::sample_below;
use parlour_ui::paint::Painter;

use super::{
    backdrop::draw_backdrop,
    orbit::Orbit,
    thumbnail::{PaintedBlock, draw_grid},
};
use crate::text_format::format_count;

pub(super) fn describe_progress(view: &View) -> String {
    let points = format_count(view.score.into(), "point");
    format!("{points}, {} left", format_count(view.board.pairs() as u64, "pair"))
}

/// Draws the remaining blocks without revealing their pictures: a level that has not started shows
/// unrelated ones, and any other shows none.
pub(super) fn draw_preview(view: &View, painter: &mut Painter) {
    draw_backdrop(painter, None);
    let grid = view.board.grid();
    let projector = Orbit::from_grid(grid).create_projector(painter.bounds().inflate(-6.0));
    let sample_kind = |cell: Cell| {
        let seed = cell.to_array().iter().fold(0, |seed, &value| 64 * seed + value as u64);
        Kind(sample_below(view.options.kinds.max(1).into(), &mut Seed(seed).rng()) as u16)
    };
    draw_grid(painter, &projector, grid, |cell| {
        PaintedBlock::new(cell, (view.stage == Stage::Welcome).then(|| sample_kind(cell)))
    });
}
