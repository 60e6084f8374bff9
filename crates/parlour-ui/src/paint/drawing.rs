use std::ops::Range;

use bevy::prelude::*;
use bytemuck::{Pod, Zeroable};

use super::brush::Brush;

/// The output of a [`Painter`](super::Painter), in physical pixels from its top left corner.
#[derive(Component, Default)]
pub struct Drawing {
    pub(crate) instances: Vec<ShapeInstance>,
    pub(crate) batches: Vec<ShapeBatch>,
}

/// Consecutive shapes that are rendered with one draw call.
pub(crate) struct ShapeBatch {
    pub brush: &'static Brush,
    /// Creates the geometry of each instance. `None` selects a quad.
    pub create_mesh: Option<fn() -> Mesh>,
    pub clip_rect: Rect,
    pub instances: Range<u32>,
}

/// The per-instance vertex input of `render/drawing.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct ShapeInstance {
    /// The columns of the matrix from the shape's units to pixels.
    pub axes: [f32; 4],
    pub center: [f32; 2],
    pub half_size: [f32; 2],
    pub color: [f32; 4],
    pub secondary_color: [f32; 4],
    pub params_a: [f32; 4],
    pub params_b: [f32; 4],
    pub pixel_size: f32,
    pub opacity: f32,
    pub target_size: [f32; 2],
}

impl Drawing {
    pub fn is_empty(&self) -> bool {
        self.instances.is_empty()
    }

    pub(super) fn push_instance(
        &mut self,
        brush: &'static Brush,
        create_mesh: Option<fn() -> Mesh>,
        clip_rect: Rect,
        instance: ShapeInstance,
    ) {
        let index = self.instances.len() as u32;
        self.instances.push(instance);
        match self.batches.last_mut() {
            Some(batch) if batch.brush.name == brush.name && batch.clip_rect == clip_rect => {
                batch.instances.end += 1;
            }
            _ => {
                let instances = index..index + 1;
                self.batches.push(ShapeBatch { brush, create_mesh, clip_rect, instances });
            }
        }
    }
}
