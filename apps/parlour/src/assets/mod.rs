//! Fonts and images, which are compiled into the binary, and levels, presets, themes and sounds,
//! which are Bevy assets that the player's files add to or override.

mod hot_reload;
mod library;
mod loader;
mod sources;

use std::{thread, time::Duration};

use bevy::{
    asset::{AssetTrackingSystems, handle_internal_asset_events},
    ecs::schedule::ScheduleLabel,
    prelude::*,
};
use include_dir::{Dir, include_dir};
pub use library::{Library, add_library};
use parlour_ui::{Ui, UiAssets};
pub use sources::{MAX_MEDIA_MEGABYTES, register_asset_sources};

/// The asset server cannot wake the event loop, so unfinished loads are polled at this interval.
const POLL_INTERVAL_SECONDS: f32 = 0.05;

static EMBEDDED_FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../assets");

/// Copies loaded assets into each [`Library`], and starts to load changed files.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct SyncLibraries;

/// Whether any library had unfinished loads after the last run of [`SyncLibraries`].
#[derive(Resource, Default)]
struct PendingLoads {
    has_any: bool,
    /// Only counts the libraries that the first frame needs.
    has_required: bool,
}

/// Requires [`register_asset_sources`].
pub fn plugin(app: &mut App) {
    app.init_schedule(SyncLibraries)
        .add_message::<hot_reload::UserPathChanged>()
        .add_systems(PreStartup, (hot_reload::start_watcher, load_required_libraries).chain())
        .add_systems(
            PreUpdate,
            (
                hot_reload::forward_changes.run_if(resource_exists::<hot_reload::UserFileWatcher>),
                sync_libraries,
            )
                .chain()
                .after(AssetTrackingSystems),
        );
}

/// Blocks before the first frame, which needs the theme, and the presets to open a game.
fn load_required_libraries(world: &mut World) {
    loop {
        sync_libraries(world);
        if !world.resource::<PendingLoads>().has_required {
            return;
        }
        thread::sleep(Duration::from_millis(1));
        handle_internal_asset_events(world);
    }
}

fn sync_libraries(world: &mut World) {
    world.insert_resource(PendingLoads::default());
    world.run_schedule(SyncLibraries);
    if world.resource::<PendingLoads>().has_any {
        world.resource_mut::<Ui>().request_redraw_after(POLL_INTERVAL_SECONDS);
    }
}

/// Returns the contents of the embedded file at `path` in `assets/`.
///
/// # Panics
/// If there is no such file.
pub fn get_embedded_file(path: &str) -> &'static [u8] {
    EMBEDDED_FILES
        .get_file(path)
        .unwrap_or_else(|| panic!("assets/{path} is not embedded"))
        .contents()
}

/// Returns the contents of the embedded file `images/NAME.svg`.
pub fn get_embedded_svg(name: &str) -> &'static [u8] {
    get_embedded_file(&format!("images/{name}.svg"))
}

pub fn get_ui_assets() -> UiAssets {
    UiAssets {
        regular_font: get_embedded_file("fonts/Inter-Regular.otf"),
        semibold_font: get_embedded_file("fonts/Inter-SemiBold.otf"),
        display_font: get_embedded_file("fonts/Vollkorn-SemiBold.ttf"),
        get_svg: get_embedded_svg,
    }
}
