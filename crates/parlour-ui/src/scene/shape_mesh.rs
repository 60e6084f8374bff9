use std::borrow::Cow;

use bevy::{
    asset::uuid_handle,
    camera::visibility::NoFrustumCulling,
    mesh::{MeshTag, MeshVertexBufferLayoutRef},
    platform::collections::HashMap,
    prelude::*,
    render::{
        render_resource::{
            AsBindGroup, CompareFunction, RenderPipelineDescriptor, SpecializedMeshPipelineError,
        },
        storage::ShaderBuffer,
    },
    sprite_render::{AlphaMode2d, Material2d, Material2dKey, Material2dPlugin},
};

use super::{
    board::BoardHierarchy,
    resources::{
        ATLAS_IMAGE, INSTANCE_BUFFER, InstanceData, MaterialKey, insert_asset, load_shader,
    },
};
use crate::{
    context::Ui,
    paint::{Brush, Shape, brush},
};

const QUAD_MESH: Handle<Mesh> = uuid_handle!("2c7a9e64-0b3d-4e85-9f12-d4a6c85b7e90");
const SHADER_VARIANT: &str = "shape_mesh";

/// One [`Shape`] as a `Mesh2d` entity below a [`BoardRoot`](super::BoardRoot), in the entity's local
/// coordinates. A piece of several shapes is a parent entity with one child for each.
///
/// Changing any field is cheap. Entities that are adjacent in z and have the same brush share a
/// draw call. The order of entities with equal z is unspecified.
#[derive(Component, Clone, Debug)]
#[require(
    Mesh2d(QUAD_MESH),
    MeshMaterial2d<ShapeMaterial>,
    MeshTag,
    NoFrustumCulling,
    QueuedDepth
)]
pub struct ShapeMesh {
    pub brush: &'static Brush,
    pub shape: Shape,
    /// From 0 to 1. Children do not inherit it.
    pub opacity: f32,
    /// The name of an SVG image, whose atlas UV rectangle replaces `shape.params_a`.
    pub image: Option<Cow<'static, str>>,
}

impl ShapeMesh {
    pub fn new(brush: &'static Brush, shape: Shape) -> Self {
        Self { brush, shape, opacity: 1.0, image: None }
    }

    /// A filled circle at the origin.
    pub fn from_circle(radius: f32, color: Color) -> Self {
        Self::new(
            &brush::BOX,
            Shape::from_circle(Vec2::ZERO, radius, color).with_corner_radius(radius),
        )
    }

    /// A circle at the origin whose edge fades over `blur` on each side, for shadows and glows.
    pub fn from_blurred_circle(radius: f32, blur: f32, color: Color) -> Self {
        Self::new(&brush::BOX, Self::from_circle(radius, color).shape.with_blur(blur))
    }

    /// A glossy sphere at the origin.
    pub fn from_ball(radius: f32, color: Color) -> Self {
        Self::new(&brush::BALL, Shape::from_circle(Vec2::ZERO, radius, color))
    }

    /// The SVG image `name`, centered on the origin and multiplied by `tint`.
    pub fn from_image(name: impl Into<Cow<'static, str>>, size: Vec2, tint: Color) -> Self {
        let shape = Shape::new(Rect::from_center_size(Vec2::ZERO, size), tint);
        Self { image: Some(name.into()), ..Self::new(&brush::IMAGE, shape) }
    }

    /// Sets both colors of the shape.
    pub fn set_color(&mut self, color: Color) {
        (self.shape.color, self.shape.secondary_color) = (color, color);
    }
}

/// The global z with which Bevy last sorted the entity.
#[derive(Component, Default, PartialEq)]
pub(super) struct QueuedDepth(f32);

/// There is one for each brush. All per-entity values are in the instance buffer.
#[derive(Asset, TypePath, AsBindGroup, Clone)]
#[bind_group_data(MaterialKey)]
pub(super) struct ShapeMaterial {
    #[texture(0)]
    #[sampler(1)]
    atlas: Handle<Image>,
    #[storage(2, read_only)]
    instance_buffer: Handle<ShaderBuffer>,
    brush_name: &'static str,
}

impl From<&ShapeMaterial> for MaterialKey {
    fn from(material: &ShapeMaterial) -> Self {
        Self { variant: SHADER_VARIANT, brush_name: material.brush_name }
    }
}

impl Material2d for ShapeMaterial {
    fn alpha_mode(&self) -> AlphaMode2d {
        AlphaMode2d::Blend
    }

    fn specialize(
        descriptor: &mut RenderPipelineDescriptor,
        _layout: &MeshVertexBufferLayoutRef,
        key: Material2dKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        key.bind_group_data.configure_pipeline(descriptor);
        if let Some(depth_stencil) = &mut descriptor.depth_stencil {
            depth_stencil.depth_compare = Some(CompareFunction::Always);
        }
        Ok(())
    }
}

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(Material2dPlugin::<ShapeMaterial>::default());
    insert_asset(&mut app.world_mut().resource_mut(), &QUAD_MESH, Rectangle::new(2.0, 2.0).into());
}

/// Assigns materials, and writes the instance data that `shape_mesh.wgsl` reads.
pub(super) fn update_shape_meshes(
    mut meshes: Query<(
        Entity,
        &ShapeMesh,
        &GlobalTransform,
        &InheritedVisibility,
        &mut MeshMaterial2d<ShapeMaterial>,
        &mut MeshTag,
        &mut QueuedDepth,
    )>,
    hierarchy: BoardHierarchy,
    ui_scale: Res<UiScale>,
    mut ui: ResMut<Ui>,
    mut instance_data: ResMut<InstanceData>,
    mut materials: ResMut<Assets<ShapeMaterial>>,
    mut shaders: ResMut<Assets<Shader>>,
    mut materials_by_brush: Local<HashMap<&'static str, Handle<ShapeMaterial>>>,
) {
    for (entity, mesh, transform, visibility, mut material, mut tag, mut depth) in &mut meshes {
        let handle = materials_by_brush.entry(mesh.brush.name).or_insert_with(|| {
            let parts = [
                concat!(
                    "#import bevy_sprite::{mesh2d_bindings, mesh2d_view_bindings}\n",
                    include_str!("../paint/brushes/prelude.wgsl")
                ),
                include_str!("shape_mesh.wgsl"),
            ];
            load_shader(&mut shaders, SHADER_VARIANT, mesh.brush, parts);
            let brush_name = mesh.brush.name;
            materials.add(ShapeMaterial {
                atlas: ATLAS_IMAGE,
                instance_buffer: INSTANCE_BUFFER,
                brush_name,
            })
        });
        // Bevy recomputes the sort key of a retained item only when its mesh or material changes.
        if depth.set_if_neq(QueuedDepth(transform.translation().z)) || material.0 != *handle {
            material.0 = handle.clone();
        }

        let axes = transform.affine().matrix3;
        let pixels_per_unit =
            axes.x_axis.length().max(axes.y_axis.length()) / ui_scale.0 * ui.scale_factor;
        let is_visible = visibility.get() && mesh.opacity > 0.0 && pixels_per_unit > 0.0;
        let ShapeMesh { shape, .. } = mesh;
        let values = is_visible.then_some(entity).and_then(|entity| {
            let (_, clip_rect) = hierarchy.get_origin_and_clip(entity, ui.scale_factor)?;
            let pixel_size = 2.0 * shape.half_size * pixels_per_unit;
            let params_a = match &mesh.image {
                Some(name) => ui.atlas.get_scaled_image_uv_rect(name, pixel_size)?,
                None => shape.params_a,
            };
            Some([
                Vec4::from((shape.center, shape.half_size)),
                Vec4::from((
                    Vec2::from_angle(shape.angle),
                    pixels_per_unit.recip(),
                    mesh.opacity.min(1.0),
                )),
                shape.color.to_linear().to_vec4(),
                shape.secondary_color.to_linear().to_vec4(),
                params_a,
                shape.params_b,
                Vec4::from((clip_rect.min, clip_rect.max)),
            ])
        });
        match values {
            Some(values) => instance_data.push_instance(&mut tag, &values),
            None => _ = tag.set_if_neq(MeshTag(0)),
        }
    }
}
