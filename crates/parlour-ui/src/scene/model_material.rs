use std::borrow::Cow;

use bevy::{
    mesh::{MeshTag, MeshVertexBufferLayoutRef},
    pbr::{MaterialPipeline, MaterialPipelineKey},
    prelude::*,
    render::{
        render_resource::{AsBindGroup, RenderPipelineDescriptor, SpecializedMeshPipelineError},
        storage::ShaderBuffer,
    },
};

use super::resources::{ATLAS_IMAGE, INSTANCE_BUFFER, InstanceData, MaterialKey, load_shader};
use crate::{context::Ui, paint::Brush};

const SHADER_VARIANT: &str = "model_material";

/// An unlit 3D material with a custom shader that can sample the atlas and read [`ModelParams`].
/// Entities with the same mesh and material share a draw call.
///
/// Entities are blended back to front, so the shader can anti-alias its own edges. They also test
/// and write depth, so the shader should discard invisible fragments.
#[derive(Asset, TypePath, AsBindGroup, Clone)]
#[bind_group_data(MaterialKey)]
pub struct ModelMaterial {
    #[texture(0)]
    #[sampler(1)]
    atlas: Handle<Image>,
    #[storage(2, read_only)]
    instance_buffer: Handle<ShaderBuffer>,
    shader: &'static Brush,
}

impl ModelMaterial {
    /// `shader.wgsl` defines both stages, and may use `scene/model_prelude.wgsl`.
    pub fn new(shader: &'static Brush) -> Self {
        Self { atlas: ATLAS_IMAGE, instance_buffer: INSTANCE_BUFFER, shader }
    }
}

/// The shader parameters of one entity with a [`ModelMaterial`]. Changing them is cheap.
#[derive(Component, Clone, Debug, Default, PartialEq)]
#[require(MeshTag)]
pub struct ModelParams {
    /// `Instance::values` in the shader.
    pub values: [Vec4; 4],
    /// The name and texel size of the SVG image at `Instance::uv_rect`.
    pub image: Option<(Cow<'static, str>, UVec2)>,
}

impl From<&ModelMaterial> for MaterialKey {
    fn from(material: &ModelMaterial) -> Self {
        Self { variant: SHADER_VARIANT, brush_name: material.shader.name }
    }
}

impl Material for ModelMaterial {
    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Premultiplied
    }

    fn enable_prepass() -> bool {
        false
    }

    fn enable_shadows() -> bool {
        false
    }

    fn specialize(
        _pipeline: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _layout: &MeshVertexBufferLayoutRef,
        key: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        key.bind_group_data.configure_pipeline(descriptor);
        if let Some(depth_stencil) = &mut descriptor.depth_stencil {
            depth_stencil.depth_write_enabled = Some(true);
        }
        Ok(())
    }
}

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(MaterialPlugin::<ModelMaterial>::default());
}

/// Loads the materials' shaders, and writes the instance data that `model_prelude.wgsl` reads.
pub(super) fn update_models(
    mut models: Query<(&ModelParams, &InheritedVisibility, &mut MeshTag)>,
    materials: Res<Assets<ModelMaterial>>,
    mut ui: ResMut<Ui>,
    mut instance_data: ResMut<InstanceData>,
    mut shaders: ResMut<Assets<Shader>>,
) {
    for (_, material) in materials.iter() {
        let parts = [include_str!("model_prelude.wgsl"), ""];
        load_shader(&mut shaders, SHADER_VARIANT, material.shader, parts);
    }
    for (params, _, mut tag) in models.iter_mut().filter(|(_, visibility, _)| visibility.get()) {
        let uv_rect = (params.image.as_ref())
            .and_then(|(name, size)| ui.atlas.get_image_uv_rect(name, *size))
            .unwrap_or_default();
        let [first, second, third, fourth] = params.values;
        instance_data.push_instance(&mut tag, &[uv_rect, first, second, third, fourth]);
    }
}
