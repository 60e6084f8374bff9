//! The assets of one directory: the built-in files, and the player's, which add to or override them.

use std::{
    collections::BTreeMap,
    fs,
    marker::PhantomData,
    mem,
    ops::DerefMut,
    path::{Path, PathBuf},
    sync::Arc,
};

use bevy::{
    asset::{AssetLoadFailedEvent, AssetPath},
    ecs::component::Mutable,
    prelude::*,
};
use parlour_storage::{FileError, FileNotice, Reply, get_file_id, list_files};

use super::{
    EMBEDDED_FILES, PendingLoads, SyncLibraries,
    hot_reload::UserPathChanged,
    loader::{LibraryAsset, LibraryAssetLoader, Parser, describe_load_error},
    sources::{BUILT_IN_SOURCE, USER_SOURCE},
};
use crate::{notifications::Notifications, storage::StorageWorker};

/// Items by id, which is the file stem in lower case. A user file that becomes invalid keeps its
/// last valid contents, and the player is notified.
pub struct Library<T> {
    directory: &'static str,
    extensions: &'static [&'static str],
    parse: Parser<T>,
    get_order: fn(&T) -> i32,
    is_required_at_startup: bool,
    built_in_items: BTreeMap<String, Arc<T>>,
    user_files: BTreeMap<String, UserFile<T>>,
}

struct UserFile<T> {
    /// Relative to the data directory.
    path: PathBuf,
    /// `None` until the file has been valid once.
    item: Option<Arc<T>>,
}

impl<T> Library<T> {
    /// Describes the `.ron` files in `directory`, which are loaded before the first frame.
    /// `get_order` returns an item's sort key. Pass the library's owner to [`add_library`].
    pub fn new(
        directory: &'static str,
        parse: impl Fn(&Path, &[u8]) -> Result<T, FileError> + Send + Sync + 'static,
        get_order: fn(&T) -> i32,
    ) -> Self {
        Self {
            directory,
            extensions: &["ron"],
            parse: Arc::new(parse),
            get_order,
            is_required_at_startup: true,
            built_in_items: default(),
            user_files: default(),
        }
    }

    /// Selects files with other `extensions`, for which the first frame does not wait.
    pub fn with_media_extensions(self, extensions: &'static [&'static str]) -> Self {
        Self { extensions, is_required_at_startup: false, ..self }
    }

    pub fn get(&self, id: &str) -> Option<&T> {
        self.get_shared_item(id).map(Arc::as_ref)
    }

    /// Like [`get`](Self::get). The pointer changes when the file is reloaded.
    pub fn get_shared_item(&self, id: &str) -> Option<&Arc<T>> {
        self.user_files.get(id).and_then(|file| file.item.as_ref()).or(self.built_in_items.get(id))
    }

    /// Whether the player has a file for `id`, valid or not.
    pub fn has_user_file(&self, id: &str) -> bool {
        self.user_files.contains_key(id)
    }

    /// The items that are compiled into the binary, overridden or not.
    pub fn built_in_items(&self) -> &BTreeMap<String, Arc<T>> {
        &self.built_in_items
    }

    /// Returns each item with its id, sorted by order and then id.
    pub fn list_items(&self) -> Vec<(&str, &T)> {
        let user_ids = self.user_files.keys().filter(|id| !self.built_in_items.contains_key(*id));
        let ids = self.built_in_items.keys().chain(user_ids);
        let mut items: Vec<_> = ids.filter_map(|id| Some((id.as_str(), self.get(id)?))).collect();
        items.sort_by_key(|(id, item)| ((self.get_order)(item), *id));
        items
    }
}

/// Inserts `owner`, and keeps the library in it synchronized with its files.
pub fn add_library<R, T>(app: &mut App, owner: R)
where
    R: Resource + Component<Mutability = Mutable> + DerefMut<Target = Library<T>>,
    T: Send + Sync + 'static,
{
    // After a failed reload the asset server retries by extension, which RON files share.
    let extensions = if owner.extensions == ["ron"] { &[] } else { owner.extensions };
    let loader =
        LibraryAssetLoader::<R, T> { parse: owner.parse.clone(), extensions, owner: PhantomData };
    app.init_asset::<LibraryAsset<R, T>>()
        .register_asset_loader(loader)
        .insert_resource(owner)
        .add_systems(SyncLibraries, sync_library::<R, T>);
}

/// The progress of a library's loading.
struct LoadState<A: Asset> {
    /// Keeps each asset alive, so that it can be reloaded.
    handles: BTreeMap<(&'static str, PathBuf), Handle<A>>,
    /// The loads and reloads that have not finished.
    pending_ids: Vec<AssetId<A>>,
    /// The changes that no started load covers yet.
    changed_paths: Vec<PathBuf>,
    /// The directory listing in progress, and the changes that it covers.
    listing: Option<Reply<Vec<PathBuf>>>,
    listed_changes: Vec<PathBuf>,
}

impl<A: Asset> LoadState<A> {
    /// Starts to load the built-in files of `directory`, and marks all user files as changed.
    fn new(directory: &str, server: &AssetServer) -> Self {
        let mut state = Self {
            handles: default(),
            pending_ids: Vec::new(),
            changed_paths: vec![PathBuf::new()],
            listing: None,
            listed_changes: Vec::new(),
        };
        for file in EMBEDDED_FILES.get_dir(directory).into_iter().flat_map(|dir| dir.files()) {
            state.start_load(BUILT_IN_SOURCE, file.path(), server);
        }
        state
    }

    /// Loads `path`, or reloads it if it has a handle.
    fn start_load(&mut self, source: &'static str, path: &Path, server: &AssetServer) {
        let asset_path = AssetPath::from_path_buf(path.to_owned()).with_source(source);
        let handle = (self.handles.entry((source, path.to_owned())))
            .and_modify(|_| server.reload(&asset_path))
            .or_insert_with(|| server.load(&asset_path));
        self.pending_ids.push(handle.id());
    }

    /// Marks the load of `id` as finished, and returns its source and path.
    fn finish_load(&mut self, id: AssetId<A>) -> Option<&(&'static str, PathBuf)> {
        self.pending_ids.retain(|pending_id| *pending_id != id);
        self.handles.iter().find(|(_, handle)| handle.id() == id).map(|(key, _)| key)
    }
}

fn sync_library<R, T>(
    mut owner: ResMut<R>,
    mut changes: MessageReader<UserPathChanged>,
    mut events: MessageReader<AssetEvent<LibraryAsset<R, T>>>,
    mut failures: MessageReader<AssetLoadFailedEvent<LibraryAsset<R, T>>>,
    mut pending_loads: ResMut<PendingLoads>,
    mut notifications: ResMut<Notifications>,
    assets: Res<Assets<LibraryAsset<R, T>>>,
    server: Res<AssetServer>,
    storage: Res<StorageWorker>,
    mut state: Local<Option<LoadState<LibraryAsset<R, T>>>>,
) where
    R: Resource + Component<Mutability = Mutable> + DerefMut<Target = Library<T>>,
    T: Send + Sync + 'static,
{
    let (directory, extensions) = (owner.directory, owner.extensions);
    let state = state.get_or_insert_with(|| LoadState::new(directory, &server));
    let mut set_notice = |path: &Path, error: Option<String>| {
        let message = error.map(|error| format!("{}: {error}.", path.display()));
        notifications
            .apply_file_notice(FileNotice { path: storage.data_directory().join(path), message });
    };

    for event in events.read() {
        if let AssetEvent::LoadedWithDependencies { id } = *event
            && let Some((source, path)) = state.finish_load(id)
            && let Some(LibraryAsset(item, _)) = assets.get(id)
        {
            if *source == BUILT_IN_SOURCE {
                owner.built_in_items.insert(get_file_id(path), item.clone());
            } else if let Some(file) = owner.user_files.get_mut(&get_file_id(path)) {
                file.item = Some(item.clone());
                set_notice(path, None);
            }
        }
    }
    for failure in failures.read() {
        if let Some((source, path)) = state.finish_load(failure.id) {
            let message = describe_load_error(&failure.error);
            assert!(
                *source == USER_SOURCE,
                "built-in asset {} is invalid: {message}",
                path.display()
            );
            set_notice(path, Some(message));
        }
    }

    if let Some(paths) = Reply::take_if_ready(&mut state.listing) {
        let listed_changes = mem::take(&mut state.listed_changes);
        let mut previous_files = mem::take(&mut owner.user_files);
        for path in paths {
            let id = get_file_id(&path);
            if owner.user_files.contains_key(&id) {
                continue;
            }
            let previous = previous_files.remove(&id);
            let is_new = previous.as_ref().is_none_or(|file| file.path != path);
            if is_new || listed_changes.iter().any(|changed| path.starts_with(changed)) {
                state.start_load(USER_SOURCE, &path, &server);
            }
            owner
                .user_files
                .insert(id, UserFile { path, item: previous.and_then(|file| file.item) });
        }
        state.handles.retain(|(source, path), _| {
            let is_current = |file: &UserFile<T>| file.path == *path;
            let is_removed = *source == USER_SOURCE && !owner.user_files.values().any(is_current);
            if is_removed {
                set_notice(path, None);
            }
            !is_removed
        });
    }

    let is_relevant =
        |path: &&PathBuf| path.starts_with(directory) || Path::new(directory).starts_with(path);
    state.changed_paths.extend(changes.read().map(|change| &change.0).filter(is_relevant).cloned());
    // Overlapping loads of one file could finish out of order.
    let is_loading = state.listing.is_some() || !state.pending_ids.is_empty();
    if !is_loading && !state.changed_paths.is_empty() {
        state.listed_changes = mem::take(&mut state.changed_paths);
        state.listing = Some(storage.enqueue_task_with_result(move |storage| {
            let full_path = storage.resolve_path(directory);
            // An empty directory shows the player where these files go.
            fs::create_dir_all(&full_path).ok();
            let paths = list_files(&full_path, extensions);
            paths
                .iter()
                .filter_map(|path| Some(Path::new(directory).join(path.file_name()?)))
                .collect()
        }));
    }
    if state.listing.is_some() || !state.pending_ids.is_empty() {
        pending_loads.has_any = true;
        pending_loads.has_required |= owner.is_required_at_startup;
    }
}
