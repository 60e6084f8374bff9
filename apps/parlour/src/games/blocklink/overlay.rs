//! The layer painted over the blocks: outlines, the hint, link effects and the ending.

use std::f32::consts::{PI, TAU};

use bevy::prelude::*;
use blocklink_core::{Cell, Kind, Stage};
use game_core::Seed;
use parlour_ui::{
    Ui,
    paint::Painter,
    scene::{BoardLayer, BoardRoot},
    theme,
};
use rand::RngExt;

use super::{
    BlockLink,
    animation::{ENDING_SECONDS, LinkEffect, Timeline, compute_progress},
    block,
    camera::BoardCamera,
    effects::{self, OutlineStyle, draw_outline},
    orbit::{Orbit, Projector},
    selection::Selection,
    thumbnail::{PaintedBlock, draw_block},
    visibility::is_block_visible,
};
use crate::session::{BOARD_SURFACE, GameContext, GameSystems, GameUpdate, SessionState};

const CROWN: Kind = Kind(26);
const FIREWORK_COUNT: u8 = 12;
const FIREWORK_SECONDS: f32 = 1.3;

#[derive(Component)]
#[require(BoardLayer, Transform::from_xyz(0.0, 0.0, 1.0))]
struct Overlay;

pub(super) fn plugin(app: &mut App) {
    let state = SessionState::for_game::<BlockLink>();
    app.add_systems(OnEnter(state), move |mut commands: Commands| {
        let root = (Name::new("Overlay"), BoardRoot::new(BOARD_SURFACE), DespawnOnExit(state));
        commands.spawn((root, children![Overlay]));
    })
    .add_systems(GameUpdate::for_game::<BlockLink>(), paint_overlay.in_set(GameSystems::Present));
}

fn paint_overlay(
    context: GameContext<BlockLink>,
    mut ui: ResMut<Ui>,
    mut layer: Single<&mut BoardLayer, With<Overlay>>,
    camera: Res<BoardCamera>,
    selection: Res<Selection>,
    timeline: Res<Timeline>,
    link_effects: Query<&LinkEffect>,
) {
    let projector = camera.create_projector(context.surface.size);
    let is_motion_reduced = context.is_motion_reduced();
    layer.paint(&mut ui, BOARD_SURFACE, |painter| {
        draw_guides(painter, &projector, &context, &selection, &timeline);
        for effect in &link_effects {
            effects::draw_link_effect(painter, &projector, effect, is_motion_reduced);
        }
        match (context.view().stage, timeline.ending_age) {
            (Stage::Cleared, Some(age @ 0.0..)) => {
                draw_celebration(painter, if is_motion_reduced { ENDING_SECONDS } else { age });
            }
            (Stage::GameOver, Some(age)) => {
                let color = Color::BLACK.with_alpha(0.85 * compute_progress(age, 0.0, 1.0));
                painter.fill_rect(painter.bounds(), 12.0, color);
            }
            _ => {}
        }
    });
}

fn draw_guides(
    painter: &mut Painter,
    projector: &Projector,
    context: &GameContext<BlockLink>,
    selection: &Selection,
    timeline: &Timeline,
) {
    let (board, theme) = (&context.view().board, painter.theme);
    let is_opaque = |cell| board.grid().has_block(cell) && !timeline.occluders.contains(&cell);
    if let Some(cell) = selection.hovered_cell {
        draw_outline(painter, projector, cell, is_opaque, Color::WHITE, OutlineStyle::Thin);
    }
    if let Some(path) = &context.view().hint {
        let color = theme[theme::HINT];
        effects::draw_path(painter, projector, path, color);
        for cell in path.ends() {
            draw_outline(painter, projector, cell, is_opaque, color, OutlineStyle::Glowing);
        }
    }
    if let Some((cell, kind)) =
        selection.selected_cell.and_then(|cell| Some((cell, board.kind(cell)?)))
    {
        // It shows through other blocks, so that the player can look for its partner on any side.
        let is_hidden = !is_block_visible(board.grid(), projector, cell);
        if is_hidden {
            let glow = theme[theme::HIGHLIGHT].with_alpha(0.5);
            let block = PaintedBlock { glow, ..PaintedBlock::new(cell, Some(kind)) };
            painter.with_opacity(0.55, |painter| draw_block(painter, projector, block));
        }
        let is_opaque = |cell| !is_hidden && is_opaque(cell);
        draw_outline(
            painter,
            projector,
            cell,
            is_opaque,
            theme[effects::LINK],
            OutlineStyle::Glowing,
        );
    }
    if let Some(cell) = selection.get_visible_cursor(context) {
        draw_outline(painter, projector, cell, is_opaque, Color::WHITE, OutlineStyle::Brackets);
    }
}

/// Draws fireworks around a block with a crown, which spins in and stops.
fn draw_celebration(painter: &mut Painter, age: f32) {
    let bounds = painter.bounds();
    let (mut rng, side) = (Seed(3).rng(), bounds.size().min_element());
    for index in 0..FIREWORK_COUNT {
        let offset = vec2(rng.random_range(-0.4..0.4), rng.random_range(-0.4..0.15));
        let start_time =
            f32::from(index) * (ENDING_SECONDS - FIREWORK_SECONDS) / f32::from(FIREWORK_COUNT);
        let progress = compute_progress(age, start_time, start_time + FIREWORK_SECONDS);
        if progress > 0.0 && progress < 1.0 {
            let center = bounds.center() + offset * bounds.size();
            let color = block::get_hue(Kind((index % 7).into()));
            effects::draw_sparks(painter, center, 0.2 * side, progress, color, Seed(index.into()));
        }
    }
    let area =
        Rect::from_center_size(bounds.center() - Vec2::Y * 0.13 * side, Vec2::splat(0.46 * side));
    let progress = EaseFunction::CubicOut.sample_clamped(age / 2.0);
    let glow_color = painter.theme[theme::ACCENT].with_alpha(0.2 * progress);
    painter.fill_blurred_circle(area.center(), 0.15 * side, 0.15 * side, glow_color);

    let mut orbit = Orbit::from_size([1; 3]);
    orbit.current.angles = vec2(PI / 7.0 + 1.5 * TAU * (1.0 - progress), 0.35);
    orbit.current.zoom = 0.8;
    let scale = EaseFunction::BackOut.sample_clamped(age / 0.6).max(0.01);
    let block = PaintedBlock { scale, ..PaintedBlock::new(Cell::default(), Some(CROWN)) };
    draw_block(painter, &orbit.create_projector(area), block);
}
