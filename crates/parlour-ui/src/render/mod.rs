//! The render-world part of the painter and the scene layer, and the renderer's configuration.

mod drawings;
mod pipeline;

use bevy::{
    light::cluster::GlobalClusterSettings,
    pbr::PbrPlugin,
    prelude::*,
    render::{
        Render, RenderApp, RenderStartup, RenderSystems,
        batching::gpu_preprocessing::{GpuPreprocessingMode, GpuPreprocessingSupport},
        init_gpu_resource,
        render_resource::{CachedPipelineState, PipelineCache},
        settings::{WgpuLimits, WgpuSettings},
    },
};

use crate::redraw::EventLoopWaker;

/// Returns a `PbrPlugin` without deferred lighting or GPU preprocessing.
pub fn configure_pbr_plugin() -> PbrPlugin {
    PbrPlugin {
        prepass_enabled: false,
        add_default_deferred_lighting_plugin: false,
        use_gpu_instance_buffer_builder: false,
        ..default()
    }
}

/// Limits the device to one without storage textures. `PbrPlugin` then omits
/// its atmosphere, light probe and occlusion pipelines, which it would compile at startup.
pub fn constrain_gpu_limits(settings: &mut WgpuSettings) {
    settings.constrained_limits = Some(WgpuLimits {
        max_texture_dimension_2d: u32::MAX,
        max_storage_textures_per_shader_stage: 0,
        max_sampled_textures_per_shader_stage: u32::MAX,
        ..default()
    });
}

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins(drawings::plugin).add_systems(Startup, disable_gpu_clustering);
    let waker = app.world().resource::<EventLoopWaker>().clone();
    if let Some(render_app) = app.get_sub_app_mut(RenderApp) {
        render_app
            .insert_resource(waker)
            .add_systems(
                RenderStartup,
                disable_gpu_preprocessing.after(init_gpu_resource::<GpuPreprocessingSupport>),
            )
            .add_systems(Render, wake_for_pending_pipelines.in_set(RenderSystems::Cleanup));
    }
}

/// Makes the render phases agree with [`configure_pbr_plugin`].
fn disable_gpu_preprocessing(mut support: ResMut<GpuPreprocessingSupport>) {
    support.max_supported_mode = GpuPreprocessingMode::None;
}

fn disable_gpu_clustering(settings: Option<ResMut<GlobalClusterSettings>>) {
    if let Some(mut settings) = settings {
        settings.gpu_clustering = None;
    }
}

/// Bevy loads its shader libraries asynchronously, and skips draws whose pipelines wait for them.
fn wake_for_pending_pipelines(cache: Res<PipelineCache>, waker: Res<EventLoopWaker>) {
    let is_pending = |index| {
        let pipeline = cache.pipelines().nth(index);
        pipeline.is_some_and(|pipeline| !matches!(pipeline.state, CachedPipelineState::Ok(_)))
    };
    if cache.waiting_pipelines().any(is_pending) {
        waker.wake();
    }
}
