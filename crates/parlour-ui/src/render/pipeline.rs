//! The render pipelines of [`Drawing`](crate::paint::Drawing) batches.

use bevy::{
    core_pipeline::core_2d::CORE_2D_DEPTH_FORMAT,
    mesh::VertexBufferLayout,
    prelude::*,
    render::render_resource::{binding_types::*, *},
    shader::ShaderDefVal,
};

use crate::{
    paint::{Brush, MeshBuffers, ShapeInstance},
    scene::{get_shader_handle, load_shader},
};

const SHADER_VARIANT: &str = "drawing";

/// Loads the shader of `brush`. A model's brush defines its own stages.
pub(super) fn load_brush_shader(
    shaders: &mut ResMut<Assets<Shader>>,
    brush: &Brush,
    is_model: bool,
) {
    let parts = [include_str!("../paint/brushes/prelude.wgsl"), include_str!("drawing.wgsl")];
    load_shader(shaders, SHADER_VARIANT, brush, if is_model { ["", ""] } else { parts });
}

#[derive(Resource)]
pub(super) struct BrushPipeline {
    pub atlas_layout: BindGroupLayoutDescriptor,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct BrushPipelineKey {
    pub brush_name: &'static str,
    pub is_model: bool,
    /// Whether the render pass has a depth attachment, which the pipeline ignores.
    pub has_depth_attachment: bool,
    pub format: TextureFormat,
}

impl Default for BrushPipeline {
    fn default() -> Self {
        let entries = BindGroupLayoutEntries::sequential(
            ShaderStages::FRAGMENT,
            (
                texture_2d(TextureSampleType::Float { filterable: true }),
                sampler(SamplerBindingType::Filtering),
            ),
        );
        Self { atlas_layout: BindGroupLayoutDescriptor::new("atlas", &entries) }
    }
}

impl SpecializedRenderPipeline for BrushPipeline {
    type Key = BrushPipelineKey;

    fn specialize(&self, key: BrushPipelineKey) -> RenderPipelineDescriptor {
        let shader = get_shader_handle(SHADER_VARIANT, key.brush_name);
        let shader_defs = vec![ShaderDefVal::UInt("MATERIAL_BIND_GROUP".into(), 0)];
        let attributes = [VertexFormat::Float32x4; size_of::<ShapeInstance>() / 16];
        let target = ColorTargetState {
            format: key.format,
            blend: Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            write_mask: ColorWrites::ALL,
        };
        let mut descriptor = RenderPipelineDescriptor {
            label: Some("brush".into()),
            layout: vec![self.atlas_layout.clone()],
            vertex: VertexState {
                shader: shader.clone(),
                shader_defs: shader_defs.clone(),
                buffers: vec![VertexBufferLayout::from_vertex_formats(
                    VertexStepMode::Instance,
                    attributes,
                )],
                ..default()
            },
            fragment: Some(FragmentState {
                shader,
                shader_defs,
                targets: vec![Some(target)],
                ..default()
            }),
            primitive: PrimitiveState { topology: PrimitiveTopology::TriangleStrip, ..default() },
            depth_stencil: key.has_depth_attachment.then(|| DepthStencilState {
                format: CORE_2D_DEPTH_FORMAT,
                depth_write_enabled: Some(false),
                depth_compare: Some(CompareFunction::Always),
                stencil: default(),
                bias: default(),
            }),
            ..default()
        };
        if key.is_model {
            MeshBuffers::configure_pipeline(&mut descriptor);
        }
        descriptor
    }
}
