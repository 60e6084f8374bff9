//! The unfinished games of every kind, loaded on the I/O worker.

use std::cmp::Reverse;

use bevy::prelude::*;
use parlour_storage::{FileError, Reply, SaveSummary};

use crate::{
    session::{Catalog, CatalogEntry, SavePreview},
    storage::StorageWorker,
};

/// The saves of all games and profiles, most recently played first.
#[derive(Default, Deref, DerefMut)]
pub struct SaveList {
    #[deref]
    entries: Vec<SaveEntry>,
    loading: Option<Reply<Vec<(CatalogEntry, SaveSummary)>>>,
}

pub struct SaveEntry {
    pub game: CatalogEntry,
    pub summary: SaveSummary,
    /// A deleted save stays listed, so that the deletion can be undone.
    pub is_deleted: bool,
    preview: Option<Result<SavePreview, FileError>>,
    loading_preview: Option<Reply<Result<SavePreview, FileError>>>,
}

impl SaveList {
    pub fn reload(&mut self, catalog: &Catalog, storage: &StorageWorker) {
        let games = catalog.to_vec();
        self.loading = Some(storage.enqueue_task_with_result(move |storage| {
            let list_saves = |game: CatalogEntry| {
                storage.list_saves(game.to_kind()).into_iter().map(move |save| (game, save))
            };
            let mut saves: Vec<_> = games.into_iter().flat_map(list_saves).collect();
            saves.sort_by_key(|(_, save)| Reverse(save.modified));
            saves
        }));
    }

    /// Takes the result of [`reload`](Self::reload). Returns whether the entries are current.
    pub fn poll(&mut self) -> bool {
        if let Some(saves) = Reply::take_if_ready(&mut self.loading) {
            // Only entries that were on screen have a preview, so this search is short.
            let mut previous = std::mem::take(&mut self.entries);
            previous.retain(|entry| entry.preview.is_some());
            let create_entry = |(game, summary): (CatalogEntry, SaveSummary)| {
                let unchanged = previous
                    .iter_mut()
                    .find(|entry| entry.game.id == game.id && entry.summary == summary);
                let preview = unchanged.and_then(|entry| entry.preview.take());
                SaveEntry { game, summary, is_deleted: false, preview, loading_preview: None }
            };
            self.entries = saves.into_iter().map(create_entry).collect();
        }
        self.loading.is_none()
    }
}

impl SaveEntry {
    /// Starts or completes loading the [`preview`](Self::preview).
    pub fn poll_preview(&mut self, storage: &StorageWorker) {
        if self.preview.is_none() && self.loading_preview.is_none() {
            let (load_preview, id) = (self.game.load_preview, self.summary.id.clone());
            let reply = storage.enqueue_task_with_result(move |storage| load_preview(storage, &id));
            self.loading_preview = Some(reply);
        }
        self.preview = Reply::take_if_ready(&mut self.loading_preview).or(self.preview.take());
    }

    pub fn preview(&self) -> Option<&SavePreview> {
        self.preview.as_ref()?.as_ref().ok()
    }

    /// Why the save cannot be replayed.
    pub fn error(&self) -> Option<&FileError> {
        self.preview.as_ref()?.as_ref().err()
    }
}
