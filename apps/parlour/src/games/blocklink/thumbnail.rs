//! Blocks drawn by the painter, for pictures inside menus and for overlays.

use std::cmp::Reverse;

use bevy::{math::FloatOrd, prelude::*};
use blocklink_core::{Cell, Grid, Kind};
use parlour_ui::paint::{Brush, Model, Painter, Shape};

use super::{block, orbit::Projector, visibility::compute_contacts};

static MODEL: Model = Model {
    brush: Brush {
        name: "block-thumbnail",
        wgsl: concat!(include_str!("block_thumbnail.wgsl"), include_str!("block_shading.wgsl")),
    },
    create_mesh: block::create_mesh,
};

#[derive(Clone, Copy)]
pub(super) struct PaintedBlock {
    pub cell: Cell,
    /// `None` for a blank block.
    pub kind: Option<Kind>,
    pub scale: f32,
    /// Its alpha is its strength.
    pub glow: Color,
    /// See [`compute_contacts`].
    pub contacts: u32,
}

impl PaintedBlock {
    pub fn new(cell: Cell, kind: Option<Kind>) -> Self {
        Self { cell, kind, scale: 1.0, glow: Color::NONE, contacts: 0 }
    }
}

pub(super) fn draw_block(painter: &mut Painter, projector: &Projector, block: PaintedBlock) {
    let block_size = projector.get_block_size(Vec3::ZERO) / painter.pixel_size();
    let uv_rect = block.kind.and_then(|kind| {
        painter
            .get_image_uv_rect(block::get_image_name(kind), block::compute_picture_size(block_size))
    });
    let hue = block::get_hue(block.kind.unwrap_or_default());
    let shape = Shape {
        center: projector.center,
        half_size: vec2(projector.focal_length, block.contacts as f32),
        color: hue.with_alpha(f32::from(uv_rect.is_some())),
        secondary_color: block.glow,
        params_a: projector.rotation.into(),
        params_b: projector.to_view_space(projector.get_position(block.cell)).extend(block.scale),
        angle: 0.0,
    };
    painter.draw_model(&MODEL, uv_rect.unwrap_or_default(), shape);
}

/// Draws the visible blocks of `grid`, each as `describe_block` returns it.
pub(super) fn draw_grid(
    painter: &mut Painter,
    projector: &Projector,
    grid: &Grid,
    describe_block: impl Fn(Cell) -> PaintedBlock,
) {
    let eye = projector.get_eye();
    let mut blocks: Vec<_> = (grid.blocks())
        .filter_map(|cell| {
            let to_eye = eye - projector.get_position(cell);
            let is_touching =
                |other: Cell| grid.has_block(other) && projector.are_layers_joined(other.y, cell.y);
            let contacts = compute_contacts(cell, to_eye, is_touching)?;
            Some((to_eye.length_squared(), PaintedBlock { contacts, ..describe_block(cell) }))
        })
        .collect();
    // For equal cubes on a grid, back to front by distance is exact.
    blocks.sort_by_key(|&(distance, _)| Reverse(FloatOrd(distance)));
    blocks.into_iter().for_each(|(_, block)| draw_block(painter, projector, block));
}
