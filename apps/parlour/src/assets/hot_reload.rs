//! Reports changes to the player's themes, presets, levels and sounds.
//!
//! Bevy's `FileWatcher` is unsuitable: its thread polls while the app is idle, it does not wake the
//! event loop, and the asset server ignores its renames, by which many editors save.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::{Mutex, mpsc},
    thread,
    time::Duration,
};

use bevy::prelude::*;
use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use parlour_ui::EventLoopWaker;

use super::sources::UserDirectory;
use crate::storage::StorageWorker;

const WATCHED_DIRECTORIES: [&str; 4] = ["themes", "presets", "levels", "sounds"];
/// Editors save in several steps, between which the file is invalid.
const DEBOUNCE_INTERVAL: Duration = Duration::from_millis(150);

/// A file or directory that was added, modified or removed, relative to the data directory.
#[derive(Message)]
pub(super) struct UserPathChanged(pub PathBuf);

#[derive(Resource)]
pub(super) struct UserFileWatcher {
    changed_paths: Mutex<mpsc::Receiver<Vec<PathBuf>>>,
    _watcher: RecommendedWatcher,
}

pub(super) fn start_watcher(
    mut commands: Commands,
    directory: Res<UserDirectory>,
    storage: Res<StorageWorker>,
    waker: Res<EventLoopWaker>,
) {
    match create_watcher(&directory, waker.clone()) {
        Ok(watcher) => commands.insert_resource(watcher),
        Err(error) => storage.enqueue_task(move |storage| {
            let path = storage.resolve_path(WATCHED_DIRECTORIES[0]);
            storage
                .report_error(&path, format!("changes will show only after a restart: {error}."));
        }),
    }
}

fn create_watcher(root: &Path, waker: EventLoopWaker) -> notify::Result<UserFileWatcher> {
    let (path_sender, path_receiver) = mpsc::channel();
    let absolute_root = std::path::absolute(root)?;
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        // Loading a file causes access events.
        let Some(event) = event.ok().filter(|event| !event.kind.is_access()) else { return };
        // The empty path stands for all files.
        let paths = event.need_rescan().then(PathBuf::new).into_iter().chain(event.paths);
        for path in paths {
            path_sender
                .send(path.strip_prefix(&absolute_root).map(Path::to_owned).unwrap_or_default())
                .ok();
        }
    })?;
    for directory in WATCHED_DIRECTORIES.map(|name| root.join(name)) {
        // A directory that cannot be created has no files to watch.
        if fs::create_dir_all(&directory).is_ok() {
            watcher.watch(&directory, RecursiveMode::Recursive)?;
        }
    }
    let (batch_sender, batch_receiver) = mpsc::channel();
    thread::spawn(move || {
        while let Ok(first_path) = path_receiver.recv() {
            let mut paths = vec![first_path];
            paths.extend(std::iter::from_fn(|| path_receiver.recv_timeout(DEBOUNCE_INTERVAL).ok()));
            paths.dedup();
            batch_sender.send(paths).ok();
            waker.wake();
        }
    });
    Ok(UserFileWatcher { changed_paths: Mutex::new(batch_receiver), _watcher: watcher })
}

pub(super) fn forward_changes(
    mut watcher: ResMut<UserFileWatcher>,
    mut changes: MessageWriter<UserPathChanged>,
) {
    let receiver = watcher.changed_paths.get_mut().expect("changed_paths is never locked");
    changes.write_batch(receiver.try_iter().flatten().map(UserPathChanged));
}
