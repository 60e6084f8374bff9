//! The atlas texture, instance buffer and shaders that all board materials share.

use std::hash::BuildHasher;

use bevy::{
    asset::{RenderAssetUsages, uuid::Uuid, uuid_handle},
    image::ImageSampler,
    mesh::MeshTag,
    platform::hash::FixedHasher,
    prelude::*,
    render::{
        render_resource::{
            BlendState, Extent3d, RenderPipelineDescriptor, TextureDimension, TextureFormat,
        },
        storage::ShaderBuffer,
    },
};

use crate::paint::{ATLAS_SIZE, Brush};

/// The GPU texture of the [`Atlas`](crate::paint::Atlas).
pub(crate) const ATLAS_IMAGE: Handle<Image> = uuid_handle!("5f0d7c1e-93a4-4b62-8d1f-6c2e0a7b4431");
/// The GPU copy of [`InstanceData`].
pub(crate) const INSTANCE_BUFFER: Handle<ShaderBuffer> =
    uuid_handle!("b8e41a52-27c6-4f09-a3d7-915e6f3c08d2");

/// In `Vec4`s: enough for 18,000 shapes or 26,000 models. The capacity is fixed because a new
/// buffer would invalidate every material's bind group.
const INSTANCE_BUFFER_CAPACITY: usize = 1 << 17;

/// This frame's per-entity shader parameters. An entity's `MeshTag` is the index of its first one.
#[derive(Resource, Default)]
pub(crate) struct InstanceData(Vec<[f32; 4]>);

impl InstanceData {
    /// Appends `values`, and sets `tag` to their index. If the buffer is full, `tag` selects zeros,
    /// which hide the entity.
    pub fn push_instance(&mut self, tag: &mut Mut<MeshTag>, values: &[Vec4]) {
        if self.0.len() + values.len() > INSTANCE_BUFFER_CAPACITY {
            error_once!("board instance data exceeds {INSTANCE_BUFFER_CAPACITY} vectors");
            tag.set_if_neq(MeshTag(0));
            return;
        }
        tag.set_if_neq(MeshTag(self.0.len() as u32));
        self.0.extend(values.iter().map(Vec4::to_array));
    }

    pub fn as_bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.0)
    }
}

pub(super) fn plugin(app: &mut App) {
    let usage = RenderAssetUsages::RENDER_WORLD;
    let size = Extent3d { width: ATLAS_SIZE, height: ATLAS_SIZE, depth_or_array_layers: 1 };
    let mut atlas = Image::new_uninit(size, TextureDimension::D2, TextureFormat::Rgba8Unorm, usage);
    atlas.sampler = ImageSampler::linear();
    let buffer = ShaderBuffer::with_size(INSTANCE_BUFFER_CAPACITY * size_of::<Vec4>(), usage);
    let world = app.init_resource::<InstanceData>().world_mut();
    insert_asset(&mut world.resource_mut(), &ATLAS_IMAGE, atlas);
    insert_asset(&mut world.resource_mut(), &INSTANCE_BUFFER, buffer);
}

/// Leaves one instance of zeros at index 0.
pub(super) fn clear_instance_data(mut instance_data: ResMut<InstanceData>) {
    instance_data.0.clear();
    instance_data.0.resize(8, [0.0; 4]);
}

pub(super) fn insert_asset<A: Asset>(assets: &mut Assets<A>, handle: &Handle<A>, asset: A) {
    assets.insert(handle, asset).expect("handle must be a UUID handle");
}

/// Returns the handle of the shader that [`load_shader`] adds for `variant` and `brush_name`.
pub(crate) fn get_shader_handle(variant: &str, brush_name: &str) -> Handle<Shader> {
    Uuid::from_u64_pair(FixedHasher.hash_one(variant), FixedHasher.hash_one(brush_name)).into()
}

/// Adds the shader that consists of `prefix`, the source of `brush` and `suffix`, unless it exists.
/// Unlike the asset server this is synchronous, so the shader is usable in the same frame.
pub(crate) fn load_shader(
    shaders: &mut ResMut<Assets<Shader>>,
    variant: &str,
    brush: &Brush,
    [prefix, suffix]: [&str; 2],
) {
    let handle = get_shader_handle(variant, brush.name);
    if !shaders.contains(&handle) {
        let path = format!("{variant}/{}.wgsl", brush.name);
        insert_asset(
            shaders,
            &handle,
            Shader::from_wgsl([prefix, brush.wgsl, suffix].concat(), path),
        );
    }
}

/// Selects the shader of a board material's pipeline.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct MaterialKey {
    pub(super) variant: &'static str,
    pub(super) brush_name: &'static str,
}

impl MaterialKey {
    /// Sets both shader stages of `descriptor`, and premultiplied alpha blending.
    pub(super) fn configure_pipeline(self, descriptor: &mut RenderPipelineDescriptor) {
        let shader = get_shader_handle(self.variant, self.brush_name);
        descriptor.vertex.shader = shader.clone();
        if let Some(fragment) = &mut descriptor.fragment {
            fragment.shader = shader;
            for target in fragment.targets.iter_mut().flatten() {
                target.blend = Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING);
            }
        }
    }
}
