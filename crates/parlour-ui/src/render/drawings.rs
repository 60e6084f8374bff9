//! Renders each [`Drawing`]: a UI node's in the UI pass, and a board layer's in the 2D pass or
//! before the 3D pass.

use std::{mem, ops::Range};

use bevy::{
    asset::AssetEventSystems,
    core_pipeline::{Core3d, Core3dSystems, core_2d::Transparent2d},
    ecs::system::{SystemParamItem, lifetimeless::SRes},
    math::FloatOrd,
    platform::collections::HashMap,
    prelude::*,
    render::{
        Extract, MainWorld, Render, RenderApp, RenderSystems,
        render_asset::RenderAssets,
        render_phase::*,
        render_resource::*,
        renderer::{RenderContext, RenderDevice, RenderQueue, ViewQuery},
        storage::GpuShaderBuffer,
        sync_world::MainEntity,
        texture::GpuImage,
        view::{ExtractedView, ViewTarget},
    },
    ui::{CalculatedClip, ComputedStackIndex},
    ui_render::{TransparentUi, UiCameraView, stack_z_offsets},
};
use image::RgbaImage;

use super::pipeline::{BrushPipeline, BrushPipelineKey, load_brush_shader};
use crate::{
    context::Ui,
    paint::{Drawing, MeshBuffers, ShapeInstance},
    scene::{
        ATLAS_IMAGE, Background, BoardCamera3d, BoardHierarchy, BoardLayer, INSTANCE_BUFFER,
        InstanceData,
    },
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        PostUpdate,
        load_brush_shaders.after(TransformSystems::Propagate).before(AssetEventSystems),
    );
    let Some(render_app) = app.get_sub_app_mut(RenderApp) else {
        app.add_systems(Last, |mut ui: ResMut<Ui>| ui.atlas.pending_uploads.clear());
        return;
    };
    render_app
        .add_render_command::<TransparentUi, DrawDrawing>()
        .add_render_command::<Transparent2d, DrawDrawing>()
        .init_resource::<BrushPipeline>()
        .init_resource::<SpecializedRenderPipelines<BrushPipeline>>()
        .init_resource::<DrawingRenderer>()
        .add_systems(ExtractSchedule, (extract_uploads, extract_drawings))
        .add_systems(
            Render,
            (
                queue_drawings.in_set(RenderSystems::Queue),
                upload_data.in_set(RenderSystems::PrepareResources),
            ),
        )
        .add_systems(Core3d, render_backdrop.before(Core3dSystems::MainPass));
}

fn load_brush_shaders(
    nodes: Query<&Drawing>,
    layers: Query<&BoardLayer>,
    background: Single<&Background>,
    mut shaders: ResMut<Assets<Shader>>,
) {
    let drawings = nodes.iter().chain(layers.iter().map(|layer| &layer.drawing));
    for batch in drawings.chain([&background.0]).flat_map(|drawing| &drawing.batches) {
        load_brush_shader(&mut shaders, batch.brush, batch.create_mesh.is_some());
    }
}

#[derive(Resource)]
struct DrawingRenderer {
    atlas_uploads: Vec<(UVec2, RgbaImage)>,
    /// The bytes of this frame's [`InstanceData`].
    mesh_instance_data: Vec<u8>,
    atlas_bind_group: Option<BindGroup>,
    instances: RawBufferVec<ShapeInstance>,
    model_meshes: HashMap<&'static str, MeshBuffers>,
    /// In ascending order of `sort_key`.
    drawings: Vec<ExtractedDrawing>,
    target_size: UVec2,
    is_backdrop_pending: bool,
}

impl Default for DrawingRenderer {
    fn default() -> Self {
        Self {
            atlas_uploads: Vec::new(),
            mesh_instance_data: Vec::new(),
            atlas_bind_group: None,
            instances: RawBufferVec::new(BufferUsages::VERTEX),
            model_meshes: default(),
            drawings: Vec::new(),
            target_size: UVec2::ZERO,
            is_backdrop_pending: false,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum DrawingPass {
    /// Before the main pass of the first 3D camera.
    Backdrop,
    Transparent2d,
    Ui,
}

struct ExtractedDrawing {
    main_entity: MainEntity,
    pass: DrawingPass,
    sort_key: FloatOrd,
    batches: Vec<ExtractedBatch>,
}

struct ExtractedBatch {
    brush_name: &'static str,
    is_model: bool,
    pipeline: CachedRenderPipelineId,
    scissor_rect: URect,
    instances: Range<u32>,
}

impl DrawingRenderer {
    /// Appends the instances of `drawing`, offset by `origin`, and returns its visible batches.
    fn extract_batches(
        &mut self,
        drawing: &Drawing,
        origin: Vec2,
        clip_rect: Rect,
        device: &RenderDevice,
    ) -> Vec<ExtractedBatch> {
        let target_size = self.target_size.as_vec2();
        let clip_rect = clip_rect.intersect(Rect::from_corners(Vec2::ZERO, target_size));
        let base_index = self.instances.len() as u32;
        self.instances.extend(drawing.instances.iter().map(|instance| ShapeInstance {
            center: [instance.center[0] + origin.x, instance.center[1] + origin.y],
            target_size: target_size.into(),
            ..*instance
        }));
        let batches = drawing.batches.iter().map(|batch| {
            if let Some(create_mesh) = batch.create_mesh {
                let entry = self.model_meshes.entry(batch.brush.name);
                entry.or_insert_with(|| MeshBuffers::new(&create_mesh(), device));
            }
            let [min, max] =
                [batch.clip_rect.min, batch.clip_rect.max].map(|corner| (corner + origin).round());
            ExtractedBatch {
                brush_name: batch.brush.name,
                is_model: batch.create_mesh.is_some(),
                pipeline: CachedRenderPipelineId::INVALID,
                scissor_rect: Rect { min, max }.intersect(clip_rect).as_urect(),
                instances: base_index + batch.instances.start..base_index + batch.instances.end,
            }
        });
        batches.filter(|batch| !batch.scissor_rect.is_empty()).collect()
    }

    fn render_drawing<'w>(
        &'w self,
        drawing: &ExtractedDrawing,
        cache: &'w PipelineCache,
        pass: &mut TrackedRenderPass<'w>,
    ) {
        let (Some(buffer), Some(bind_group)) = (self.instances.buffer(), &self.atlas_bind_group)
        else {
            return;
        };
        pass.set_bind_group(0, bind_group, &[]);
        pass.set_vertex_buffer(0, buffer.slice(..));
        for batch in &drawing.batches {
            let Some(pipeline) = cache.get_render_pipeline(batch.pipeline) else { continue };
            let rect = batch.scissor_rect;
            pass.set_render_pipeline(pipeline);
            pass.set_scissor_rect(rect.min.x, rect.min.y, rect.width(), rect.height());
            if batch.is_model {
                self.model_meshes[batch.brush_name].draw_instances(pass, batch.instances.clone());
            } else {
                pass.draw(0..4, batch.instances.clone());
            }
        }
        pass.set_scissor_rect(0, 0, self.target_size.x, self.target_size.y);
    }
}

fn extract_uploads(mut main_world: ResMut<MainWorld>, mut renderer: ResMut<DrawingRenderer>) {
    renderer.atlas_uploads.append(&mut main_world.resource_mut::<Ui>().atlas.pending_uploads);
    main_world.resource::<InstanceData>().as_bytes().clone_into(&mut renderer.mesh_instance_data);
}

fn extract_drawings(
    mut renderer: ResMut<DrawingRenderer>,
    device: Res<RenderDevice>,
    ui: Extract<Res<Ui>>,
    hierarchy: Extract<BoardHierarchy>,
    main_cameras: Extract<Query<(Entity, &Camera, &Background)>>,
    cameras_3d: Extract<Query<&Camera, With<BoardCamera3d>>>,
    layers: Extract<Query<(Entity, &BoardLayer, &GlobalTransform, &InheritedVisibility)>>,
    nodes: Extract<
        Query<(
            Entity,
            &Drawing,
            &ComputedNode,
            &ComputedStackIndex,
            &UiGlobalTransform,
            Option<&CalculatedClip>,
        )>,
    >,
) {
    renderer.instances.clear();
    renderer.drawings.clear();
    let Ok((camera_entity, camera, background)) = main_cameras.single() else { return };
    renderer.target_size = camera.physical_target_size().unwrap_or_default();
    let window_rect = Rect::from_corners(Vec2::ZERO, renderer.target_size.as_vec2());
    let has_camera_3d = cameras_3d.iter().any(|camera| camera.is_active);
    renderer.is_backdrop_pending = has_camera_3d;
    let get_board_pass = |z: f32| match has_camera_3d && z < 0.0 {
        true => DrawingPass::Backdrop,
        false => DrawingPass::Transparent2d,
    };

    let mut add_drawing = |entity: Entity, drawing: &Drawing, pass, sort_key, origin, clip_rect| {
        let batches = renderer.extract_batches(drawing, origin, clip_rect, &device);
        if !batches.is_empty() {
            let (main_entity, sort_key) = (entity.into(), FloatOrd(sort_key));
            renderer.drawings.push(ExtractedDrawing { main_entity, pass, sort_key, batches });
        }
    };
    let pass = get_board_pass(f32::MIN);
    add_drawing(camera_entity, &background.0, pass, f32::MIN, Vec2::ZERO, window_rect);
    for (entity, layer, transform, visibility) in &layers {
        if visibility.get()
            && let Some((origin, clip_rect)) =
                hierarchy.get_origin_and_clip(entity, ui.scale_factor)
        {
            let z = transform.translation().z;
            add_drawing(entity, &layer.drawing, get_board_pass(z), z, origin, clip_rect);
        }
    }
    for (entity, drawing, node, stack_index, transform, clip) in &nodes {
        let sort_key = stack_index.0 as f32 + stack_z_offsets::MATERIAL;
        let origin = transform.translation - node.size() / 2.0;
        let clip_rect = clip.map_or(window_rect, |clip| clip.clip);
        add_drawing(entity, drawing, DrawingPass::Ui, sort_key, origin, clip_rect);
    }
    renderer.drawings.sort_by_key(|drawing| drawing.sort_key);
}

fn queue_drawings(
    mut renderer: ResMut<DrawingRenderer>,
    mut pipelines: ResMut<SpecializedRenderPipelines<BrushPipeline>>,
    mut phases_ui: ResMut<ViewSortedRenderPhases<TransparentUi>>,
    mut phases_2d: ResMut<ViewSortedRenderPhases<Transparent2d>>,
    main_camera: Single<(&ExtractedView, &UiCameraView), With<Camera2d>>,
    views: Query<&ExtractedView>,
    brush_pipeline: Res<BrushPipeline>,
    cache: Res<PipelineCache>,
    draw_functions_ui: Res<DrawFunctions<TransparentUi>>,
    draw_functions_2d: Res<DrawFunctions<Transparent2d>>,
) {
    let (view, ui_camera_view) = *main_camera;
    let Ok(ui_view) = views.get(ui_camera_view.0) else { return };
    let (Some(phase_ui), Some(phase_2d)) = (
        phases_ui.get_mut(&ui_view.retained_view_entity),
        phases_2d.get_mut(&view.retained_view_entity),
    ) else {
        return;
    };
    let draw_function_ui = draw_functions_ui.read().id::<DrawDrawing>();
    let draw_function_2d = draw_functions_2d.read().id::<DrawDrawing>();
    for (index, drawing) in renderer.drawings.iter_mut().enumerate() {
        for batch in &mut drawing.batches {
            let key = BrushPipelineKey {
                brush_name: batch.brush_name,
                is_model: batch.is_model,
                has_depth_attachment: drawing.pass == DrawingPass::Transparent2d,
                format: view.target_format,
            };
            batch.pipeline = pipelines.specialize(&cache, &brush_pipeline, key);
        }
        let entity = (Entity::PLACEHOLDER, drawing.main_entity);
        let (pipeline, sort_key) = (drawing.batches[0].pipeline, drawing.sort_key);
        let (batch_range, extra_index) = (0..1, PhaseItemExtraIndex::None);
        match drawing.pass {
            DrawingPass::Backdrop => {}
            DrawingPass::Transparent2d => phase_2d.add_transient(Transparent2d {
                draw_function: draw_function_2d,
                extracted_index: index,
                indexed: false,
                entity,
                pipeline,
                sort_key,
                batch_range,
                extra_index,
            }),
            DrawingPass::Ui => phase_ui.add_transient(TransparentUi {
                draw_function: draw_function_ui,
                index,
                indexed: false,
                entity,
                pipeline,
                sort_key,
                batch_range,
                extra_index,
            }),
        }
    }
}

fn upload_data(
    mut renderer: ResMut<DrawingRenderer>,
    images: Res<RenderAssets<GpuImage>>,
    buffers: Res<RenderAssets<GpuShaderBuffer>>,
    brush_pipeline: Res<BrushPipeline>,
    cache: Res<PipelineCache>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
) {
    renderer.instances.write_buffer(&device, &queue);
    if let Some(instance_buffer) = buffers.get(&INSTANCE_BUFFER) {
        queue.write_buffer(&instance_buffer.buffer, 0, &renderer.mesh_instance_data);
    }
    let Some(atlas) = images.get(&ATLAS_IMAGE) else { return };
    renderer.atlas_bind_group.get_or_insert_with(|| {
        device.create_bind_group(
            "atlas",
            &cache.get_bind_group_layout(&brush_pipeline.atlas_layout),
            &BindGroupEntries::sequential((&atlas.texture_view, &atlas.sampler)),
        )
    });
    for (corner, image) in renderer.atlas_uploads.drain(..) {
        let (width, height) = image.dimensions();
        let origin = Origin3d { x: corner.x, y: corner.y, z: 0 };
        queue.write_texture(
            TexelCopyTextureInfo { origin, ..atlas.texture.as_image_copy() },
            &image,
            TexelCopyBufferLayout {
                offset: 0,
                bytes_per_row: Some(4 * width),
                rows_per_image: None,
            },
            Extent3d { width, height, depth_or_array_layers: 1 },
        );
    }
}

/// Draws the background and the layers with negative z, ignoring the 3D camera's viewport.
fn render_backdrop(
    view: ViewQuery<&ViewTarget>,
    mut renderer: ResMut<DrawingRenderer>,
    cache: Res<PipelineCache>,
    mut context: RenderContext,
) {
    if !mem::take(&mut renderer.is_backdrop_pending) {
        return;
    }
    let mut attachment = view.into_inner().get_color_attachment();
    attachment.ops.load = LoadOp::Clear(default());
    let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
        label: Some("backdrop"),
        color_attachments: &[Some(attachment)],
        ..default()
    });
    for drawing in renderer.drawings.iter().filter(|drawing| drawing.pass == DrawingPass::Backdrop)
    {
        renderer.render_drawing(drawing, &cache, &mut pass);
    }
}

/// A phase item that refers to an element of `DrawingRenderer::drawings`.
trait DrawingItem: PhaseItem {
    fn get_drawing_index(&self) -> usize;
}

impl DrawingItem for TransparentUi {
    fn get_drawing_index(&self) -> usize {
        self.index
    }
}

impl DrawingItem for Transparent2d {
    fn get_drawing_index(&self) -> usize {
        self.extracted_index
    }
}

struct DrawDrawing;

impl<P: DrawingItem> RenderCommand<P> for DrawDrawing {
    type Param = (SRes<DrawingRenderer>, SRes<PipelineCache>);
    type ViewQuery = ();
    type ItemQuery = ();

    fn render<'w>(
        item: &P,
        _view: (),
        _entity: Option<()>,
        (renderer, cache): SystemParamItem<'w, '_, Self::Param>,
        pass: &mut TrackedRenderPass<'w>,
    ) -> RenderCommandResult {
        let renderer = renderer.into_inner();
        renderer.render_drawing(
            &renderer.drawings[item.get_drawing_index()],
            cache.into_inner(),
            pass,
        );
        RenderCommandResult::Success
    }
}
