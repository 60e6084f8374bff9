//! Quits the app, after a confirmation if that would lose data that could not be written.

use bevy::{prelude::*, window::WindowCloseRequested};
use parlour_storage::Reply;
use parlour_ui::{LayerDepth, Shortcut, Ui};

use super::ScreenSystems;
use crate::storage::StorageWorker;

const WARNING: &str = "Some moves, results or settings could not be saved yet, and quitting loses \
    them. Parlour saves them as soon as it can, such as when the disk has space again.";

#[derive(Message, Default)]
pub(super) struct QuitRequested;

#[derive(Default)]
struct QuitProgress {
    /// Whether writes are pending after a last attempt.
    pending_check: Option<Reply<bool>>,
    is_confirming: bool,
}

pub(super) fn plugin(app: &mut App) {
    app.add_message::<QuitRequested>()
        .add_systems(Update, handle_quit_requests.in_set(ScreenSystems::Overlays));
}

fn handle_quit_requests(
    mut ui: ResMut<Ui>,
    mut quit_requests: MessageReader<QuitRequested>,
    mut close_requests: MessageReader<WindowCloseRequested>,
    mut exits: MessageWriter<AppExit>,
    storage: Res<StorageWorker>,
    mut progress: Local<QuitProgress>,
) {
    let request_count = quit_requests.read().count() + close_requests.read().count();
    if ui.take_global_shortcut(Shortcut::Quit) || request_count > 0 {
        progress.pending_check = Some(storage.enqueue_task_with_result(|storage| {
            storage.flush_pending_writes();
            storage.has_pending_writes()
        }));
    }
    let has_pending_writes = Reply::take_if_ready(&mut progress.pending_check);
    progress.is_confirming |= has_pending_writes == Some(true);
    let mut should_quit = has_pending_writes == Some(false);
    if progress.is_confirming {
        let title = "Quit without saving?";
        let answer =
            ui.add_confirmation_dialog(LayerDepth::NestedDialog, title, WARNING, "Quit anyway");
        progress.is_confirming = answer.is_none();
        should_quit |= answer == Some(true);
    }
    if should_quit {
        exits.write(AppExit::Success);
    }
}
