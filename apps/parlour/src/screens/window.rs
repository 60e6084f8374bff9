//! The window, and the shortcuts and settings that apply on every screen.

use bevy::{
    prelude::*,
    window::{Monitor, WindowMode, WindowResizeConstraints, WindowResized},
};
use parlour_ui::{Shortcut, Ui};

use super::ScreenSystems;
use crate::{
    audio::{self, SoundQueue},
    storage::{AppSettings, Settings},
};

/// In physical pixels: at scale 2, 600 logical pixels would not fit a monitor 1080 pixels high.
const MIN_SIZE: UVec2 = uvec2(800, 600);
/// The largest texture size that wgpu's default limits guarantee.
const MAX_SIZE: UVec2 = uvec2(8192, 8192);

pub fn create_primary_window(settings: &Settings) -> Window {
    Window {
        title: "Parlour".into(),
        name: Some("parlour".into()),
        resolution: UVec2::from(settings.window_size).clamp(MIN_SIZE, MAX_SIZE).into(),
        mode: get_window_mode(settings),
        ..default()
    }
}

fn get_window_mode(settings: &Settings) -> WindowMode {
    match settings.full_screen {
        true => WindowMode::BorderlessFullscreen(MonitorSelection::Current),
        false => WindowMode::Windowed,
    }
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (handle_global_input, fit_to_monitor, synchronize_window)
            .chain()
            .in_set(ScreenSystems::Overlays),
    );
}

fn handle_global_input(
    mut ui: ResMut<Ui>,
    mut settings: ResMut<AppSettings>,
    mut sounds: ResMut<SoundQueue>,
) {
    if ui.was_button_clicked() {
        sounds.play(&audio::CLICK);
    }
    settings.full_screen ^= ui.take_global_shortcut(Shortcut::FullScreen);
    ui.reduced_motion = settings.reduced_motion;
}

/// Shrinks the window once, because its stored size may come from a larger monitor.
fn fit_to_monitor(
    monitors: Query<&Monitor>,
    mut window: Single<&mut Window>,
    mut has_run: Local<bool>,
) {
    let max_size = monitors.iter().map(Monitor::physical_size).reduce(UVec2::max);
    let Some(max_size) = max_size else { return };
    let size = window.physical_size();
    if !std::mem::replace(&mut *has_run, true) && size.cmpgt(max_size).any() {
        window.resolution.set_physical_resolution(size.x.min(max_size.x), size.y.min(max_size.y));
    }
}

fn synchronize_window(
    mut window: Single<&mut Window>,
    mut resizes: MessageReader<WindowResized>,
    mut settings: ResMut<AppSettings>,
) {
    let (min_width, min_height) = (MIN_SIZE.as_vec2() / window.scale_factor()).into();
    let constraints = WindowResizeConstraints { min_width, min_height, ..default() };
    if window.resize_constraints != constraints {
        window.resize_constraints = constraints;
    }
    if window.mode != get_window_mode(&settings) {
        window.mode = get_window_mode(&settings);
    }
    // Windows reports a size of zero for a minimized window.
    let resize = resizes.read().last().filter(|resize| resize.width * resize.height > 0.0);
    if let Some(resize) = resize.filter(|_| !settings.full_screen) {
        settings.window_size = (resize.width as u32, resize.height as u32);
    }
}
