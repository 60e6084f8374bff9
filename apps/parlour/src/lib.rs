//! The Parlour app. It is a library so that tests can drive it without a window.
//!
//! Imports point one way: `games` → `screens` → `session` → the other modules.

pub mod assets;
pub mod audio;
pub mod games;
pub mod graphics;
pub mod notifications;
pub mod physics;
pub mod players;
pub mod screens;
pub mod session;
pub mod storage;
pub mod tasks;
pub mod text_format;

use std::path::PathBuf;

use bevy::{
    app::PluginGroupBuilder,
    ecs::schedule::SingleThreadedExecutor,
    log::LogPlugin,
    prelude::*,
    render::{RenderPlugin, pipelined_rendering::PipelinedRenderingPlugin, settings::WgpuSettings},
    winit::WinitPlugin,
};
use parlour_storage::Storage;
use parlour_ui::{EventLoopWaker, ParlourUiPlugin};

use crate::{
    session::remote::NetworkScope,
    storage::{AppSettings, PlayerProfiles, StorageWorker},
};

#[derive(Clone, Copy, PartialEq)]
pub enum DisplayMode {
    Window,
    /// Lays out the interface and accepts input, but opens no window or audio device, and uses
    /// only the loopback interface.
    Headless,
}

/// Builds the whole app, with the player's files in `data_directory`.
pub fn create_app(data_directory: PathBuf, mode: DisplayMode) -> App {
    let mut storage = Storage::new(data_directory.clone());
    let (settings, profiles) = storage.load_settings();

    let mut app = App::new();
    assets::register_asset_sources(&mut app, data_directory);
    app.add_plugins(configure_default_plugins(screens::create_primary_window(&settings), mode));
    let waker = EventLoopWaker::from_world(app.world_mut());
    app.insert_resource(StorageWorker::spawn(storage, waker))
        .insert_resource(match mode {
            DisplayMode::Window => NetworkScope::LocalNetwork,
            DisplayMode::Headless => NetworkScope::Loopback,
        })
        .insert_resource(AppSettings(settings))
        .insert_resource(PlayerProfiles(profiles))
        .add_plugins((
            ParlourUiPlugin { assets: assets::get_ui_assets() },
            physics::plugin,
            storage::plugin,
            assets::plugin,
            players::plugin,
            session::plugin,
            screens::plugin,
            games::plugin,
        ));
    let catalog = app.world().resource::<session::Catalog>();
    let game_sounds: Vec<_> = catalog.iter().flat_map(|game| game.sounds).copied().collect();
    audio::plugin(&mut app, &game_sounds, mode == DisplayMode::Window);

    // With this channel, a frame's time is that of the previous frame's end, so the first frame
    // after a sleep would have a time before the sleep.
    app.world_mut().remove_resource::<bevy::time::TimeReceiver>();
    // Each system takes less time than dispatching it to another thread.
    for sub_app in app.sub_apps_mut().iter_mut() {
        for (_, schedule) in sub_app.world_mut().resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
    }
    app
}

fn configure_default_plugins(window: Window, mode: DisplayMode) -> PluginGroupBuilder {
    let mut gpu_settings = WgpuSettings::default();
    parlour_ui::constrain_gpu_limits(&mut gpu_settings);
    gpu_settings.backends = gpu_settings.backends.filter(|_| mode == DisplayMode::Window);
    // On four cores the pool would have one thread, and a sound would wait for a computer's move.
    let mut task_pool_options = TaskPoolOptions::default();
    task_pool_options.async_compute.min_threads = task_pool_options.async_compute.max_threads;
    // The app draws only after a change, so a frame cannot leave work for the next one.
    let plugins = DefaultPlugins
        .set(WindowPlugin {
            primary_window: Some(window),
            close_when_requested: false,
            ..default()
        })
        .set(RenderPlugin {
            render_creation: gpu_settings.into(),
            synchronous_pipeline_compilation: true,
            ..default()
        })
        .set(TaskPoolPlugin { task_pool_options })
        .set(LogPlugin {
            level: bevy::log::Level::WARN,
            // These modules warn that `constrain_gpu_limits` has disabled them.
            filter: format!(
                "{}bevy_pbr::atmosphere=error,bevy_pbr::ssao=error",
                bevy::log::DEFAULT_FILTER
            ),
            ..default()
        })
        .set(parlour_ui::configure_pbr_plugin())
        .disable::<PipelinedRenderingPlugin>();
    match mode {
        DisplayMode::Window => plugins,
        // Despawning a camera needs `SyncWorldPlugin`, which Bevy adds only with a GPU backend.
        DisplayMode::Headless => (plugins.disable::<WinitPlugin>().disable::<LogPlugin>())
            .add(bevy::render::sync_world::SyncWorldPlugin),
    }
}
