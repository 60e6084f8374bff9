//! Meshes that are drawn in painter's order like shapes, for 3D thumbnails inside UI nodes.

use bevy::{
    mesh::VertexBufferLayout,
    prelude::*,
    render::{render_phase::TrackedRenderPass, render_resource::*, renderer::RenderDevice},
};

use super::{brush::Brush, drawing::ShapeInstance};

/// A mesh whose `brush` defines both shader stages and is compiled without the prelude.
///
/// The vertex stage receives the instance attributes of `render/drawing.wgsl`, with an atlas UV
/// rectangle in place of the axes, followed by the mesh's position, normal and UV. Back faces are
/// culled and there is no depth buffer, so convex meshes must be drawn back to front.
pub struct Model {
    pub brush: Brush,
    /// Returns a triangle list with 16-bit indices and exactly those three attributes.
    pub create_mesh: fn() -> Mesh,
}

pub(crate) struct MeshBuffers {
    vertices: Buffer,
    indices: Buffer,
    index_count: u32,
}

impl MeshBuffers {
    pub fn new(mesh: &Mesh, device: &RenderDevice) -> Self {
        let create_buffer = |contents, usage| {
            device.create_buffer_with_data(&BufferInitDescriptor {
                label: Some("model"),
                contents,
                usage,
            })
        };
        let vertices = mesh.create_packed_vertex_buffer_data();
        let indices = mesh.get_index_buffer_bytes().expect("model mesh has no indices");
        Self {
            vertices: create_buffer(&vertices, BufferUsages::VERTEX),
            indices: create_buffer(indices, BufferUsages::INDEX),
            index_count: (indices.len() / size_of::<u16>()) as u32,
        }
    }

    /// Adds the mesh's vertex layout and back-face culling to `pipeline`.
    pub fn configure_pipeline(pipeline: &mut RenderPipelineDescriptor) {
        let formats = [VertexFormat::Float32x3, VertexFormat::Float32x3, VertexFormat::Float32x2];
        let layout = VertexBufferLayout::from_vertex_formats(VertexStepMode::Vertex, formats);
        pipeline
            .vertex
            .buffers
            .push(layout.offset_locations_by(size_of::<ShapeInstance>() as u32 / 16));
        pipeline.primitive = PrimitiveState { cull_mode: Some(Face::Back), ..default() };
    }

    pub fn draw_instances<'w>(
        &'w self,
        pass: &mut TrackedRenderPass<'w>,
        instances: std::ops::Range<u32>,
    ) {
        pass.set_vertex_buffer(1, self.vertices.slice(..));
        pass.set_index_buffer(self.indices.slice(..), IndexFormat::Uint16);
        pass.draw_indexed(0..self.index_count, 0, instances);
    }
}
