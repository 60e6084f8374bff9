//! [`parlour_storage`] as Bevy resources. All file I/O goes through the [`StorageWorker`].

use std::path::{Path, PathBuf};

use bevy::{
    prelude::*,
    window::{ExitSystems, WindowFocused},
};
use parlour_storage::{IoWorker, Profiles, Stored};
use parlour_ui::{EventLoopWaker, RedrawSystems, Ui, theme::ColorOverrides};

/// Documents are written once they have been unchanged for this long, not at each step of a drag.
const SAVE_DELAY_SECONDS: f32 = 0.3;

pub type Settings = parlour_storage::Settings<ColorOverrides>;

#[derive(Resource, Deref)]
pub struct StorageWorker {
    #[deref]
    worker: IoWorker,
    data_directory: PathBuf,
}

impl StorageWorker {
    pub fn spawn(storage: parlour_storage::Storage, waker: EventLoopWaker) -> Self {
        let data_directory = storage.directory().to_owned();
        Self { worker: IoWorker::spawn(storage, move || waker.wake()), data_directory }
    }

    pub fn data_directory(&self) -> &Path {
        &self.data_directory
    }
}

#[derive(Resource, Deref, DerefMut)]
pub struct AppSettings(pub Stored<Settings>);

#[derive(Resource, Deref, DerefMut)]
pub struct PlayerProfiles(pub Stored<Profiles>);

pub fn plugin(app: &mut App) {
    app.add_systems(Last, synchronize_documents.after(ExitSystems).before(RedrawSystems));
}

/// Saves edits after [`SAVE_DELAY_SECONDS`], and adopts another window's when this one gets focus.
fn synchronize_documents(
    mut settings: ResMut<AppSettings>,
    mut profiles: ResMut<PlayerProfiles>,
    mut exits: MessageReader<AppExit>,
    mut focus_changes: MessageReader<WindowFocused>,
    mut ui: ResMut<Ui>,
    storage: Res<StorageWorker>,
    time: Res<Time<Real>>,
    mut last_edit: Local<(Settings, Profiles, f32)>,
) {
    if settings.apply_external_changes() | profiles.apply_external_changes() {
        ui.request_redraw();
    }
    if focus_changes.read().last().is_some_and(|change| change.focused) {
        settings.synchronize(&storage);
        profiles.synchronize(&storage);
    }
    if !settings.is_dirty() && !profiles.is_dirty() {
        return;
    }
    if last_edit.0 != *settings.0 || last_edit.1 != *profiles.0 {
        *last_edit = (Settings::clone(&settings), Profiles::clone(&profiles), time.elapsed_secs());
    }
    let remaining_seconds = last_edit.2 + SAVE_DELAY_SECONDS - time.elapsed_secs();
    if remaining_seconds > 0.0 && exits.read().count() == 0 {
        ui.request_redraw_after(remaining_seconds);
    } else {
        settings.save(&storage);
        profiles.save(&storage);
    }
}
