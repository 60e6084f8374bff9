//! Each profile's library of played and imported matches, with the progress that they show.

mod entry;
mod importer;
mod progress;
mod screen;

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use backgammon_core::{MatFile, Match};
use bevy::prelude::*;
pub use entry::LibraryEntry;
use game_core::{BySeat, Seat};
pub use importer::LibraryAddition;
use importer::{ImportQueue, MatchSource};
use jiff::civil::Date;
use parlour_storage::{
    Document, ProfileId, Reply, Storage, Stored, list_files, merge_list, merge_value,
};
use progress::Progress;
use serde::{Deserialize, Serialize};

use super::{LIBRARY_SCREEN, store};
use crate::{
    games::backgammon::Backgammon,
    screens::ScreenSystems,
    session::Game,
    storage::{PlayerProfiles, StorageWorker},
};

/// The library of the profile that last opened it.
#[derive(Resource, Default)]
pub struct Library {
    profile: Option<ProfileId>,
    loading: Option<Reply<LoadedLibrary>>,
    /// Newest first.
    pub entries: Vec<LibraryEntry>,
    /// `None` until the library has loaded.
    pub settings: Option<Stored<LibrarySettings>>,
    progress: Progress,
}

/// What a library holds besides its matches.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LibrarySettings {
    /// The player's names in imported matches, in lower case. `None` until they have been asked.
    own_names: Option<BTreeSet<String>>,
    /// The ids of the past games that have been added, or found to belong to another profile.
    scanned_game_ids: BTreeSet<String>,
    /// The trainer's schedule, by problem id.
    pub schedule: BTreeMap<String, Repetition>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Repetition {
    pub interval_days: u16,
    pub due_date: Date,
}

struct LoadedLibrary {
    /// `None` if they were in memory already.
    contents: Option<(Vec<LibraryEntry>, Stored<LibrarySettings>)>,
    /// Past games that have not been scanned, with their matches if the profile played in them.
    new_games: Vec<(String, Option<MatchSource>)>,
}

impl Document for LibrarySettings {
    fn merge(base: &Self, local: &Self, remote: &Self) -> Self {
        let [base_items, local_items, remote_items] =
            [base, local, remote].map(|settings| Vec::from_iter(settings.schedule.iter()));
        let schedule = merge_list(&base_items, &local_items, &remote_items, |item| item.0);
        Self {
            own_names: merge_value(&base.own_names, &local.own_names, &remote.own_names),
            scanned_game_ids: &local.scanned_game_ids | &remote.scanned_game_ids,
            schedule: schedule
                .into_iter()
                .map(|(id, repetition)| (id.clone(), *repetition))
                .collect(),
        }
    }
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Library>()
        .add_plugins((importer::plugin, screen::plugin))
        .add_systems(OnEnter(LIBRARY_SCREEN), start_loading)
        .add_systems(Update, finish_loading.in_set(ScreenSystems::Prepare));
}

/// Relative to the data directory. It has one file for each of the profile's matches.
fn get_entry_directory(profile: ProfileId) -> PathBuf {
    Path::new(store::LIBRARY_DIRECTORY).join(format!("profiles/{profile}"))
}

fn get_entry_path(profile: ProfileId, id: &str) -> PathBuf {
    get_entry_directory(profile).join(format!("{id}.ron"))
}

impl Library {
    /// Returns the player's seat in `entry`, if they played in it.
    pub fn find_own_seat(&self, entry: &LibraryEntry) -> Option<Seat> {
        let names = self.settings.as_ref().and_then(|settings| settings.own_names.as_ref());
        let is_own_name = |seat: &Seat| {
            names.is_some_and(|names| names.contains(&entry.names[*seat].to_lowercase()))
        };
        entry.own_seat.or_else(|| Seat::BOTH.into_iter().find(is_own_name))
    }

    /// Applies `edit` to the settings and saves them.
    pub fn edit_settings(
        &mut self,
        storage: &StorageWorker,
        edit: impl FnOnce(&mut LibrarySettings),
    ) {
        if let Some(settings) = &mut self.settings {
            settings.apply_external_changes();
            edit(settings);
            settings.save(storage);
        }
    }

    /// Call it after a change of the entries or the player's names.
    fn update_progress(&mut self) {
        self.entries.sort_by(|first, second| second.get_sort_key().cmp(&first.get_sort_key()));
        self.progress = Progress::from_library(self);
    }
}

fn start_loading(
    mut library: ResMut<Library>,
    profiles: Res<PlayerProfiles>,
    storage: Res<StorageWorker>,
) {
    let profile = profiles.get_active().id;
    if library.profile != Some(profile) {
        *library = Library { profile: Some(profile), ..default() };
    }
    let known_game_ids =
        library.settings.as_ref().map(|settings| settings.scanned_game_ids.clone());
    library.loading = Some(storage.enqueue_task_with_result(move |storage| {
        let contents = known_game_ids.is_none().then(|| {
            let settings = Stored::<LibrarySettings>::load(
                storage,
                get_entry_directory(profile).with_extension("ron"),
            );
            (read_entries(storage, profile), settings)
        });
        let scanned_ids = known_game_ids
            .as_ref()
            .or(contents.as_ref().map(|(_, settings)| &settings.scanned_game_ids));
        let new_games = list_new_games(storage, profile, scanned_ids.unwrap_or(&default()));
        LoadedLibrary { contents, new_games }
    }));
}

fn read_entries(storage: &Storage, profile: ProfileId) -> Vec<LibraryEntry> {
    let paths = list_files(&storage.resolve_path(get_entry_directory(profile)), &["ron"]);
    let read_entry = |path: PathBuf| {
        store::read_record(&path)
            .map_err(|error| storage.report_error(&path, format!("{error}.")))
            .ok()
    };
    paths.into_iter().filter_map(read_entry).collect()
}

fn list_new_games(
    storage: &mut Storage,
    profile: ProfileId,
    scanned_ids: &BTreeSet<String>,
) -> Vec<(String, Option<MatchSource>)> {
    let kind = Backgammon::INFO.to_kind();
    let results = storage
        .load_results(kind)
        .as_slice()
        .iter()
        .filter(|result| !scanned_ids.contains(&result.id));
    let results: Vec<_> = results.cloned().collect();
    let read_game = |result: &parlour_storage::GameResult| {
        let saved = storage.read_replay::<Match>(kind, &result.id).ok()?;
        let own_seat = Seat::BOTH
            .into_iter()
            .find(|&seat| saved.config.get_player(seat).get_profile_id() == Some(profile))?;
        let names = BySeat::new(result.names.first()?.clone(), result.names.get(1)?.clone());
        let events = saved.history.played().iter().map(|entry| entry.event.clone()).collect();
        let file =
            MatFile::new(names, Match::new(saved.history.record().setup).ok()?, events).ok()?;
        Some(MatchSource::Played {
            file: Box::new(file),
            game_id: result.id.clone(),
            own_seat,
            is_assisted: result.assisted,
            end_time: result.ended,
        })
    };
    results.iter().map(|result| (result.id.clone(), read_game(result))).collect()
}

fn finish_loading(
    mut library: ResMut<Library>,
    mut queue: ResMut<ImportQueue>,
    storage: Res<StorageWorker>,
) {
    let Some(LoadedLibrary { contents, new_games }) = Reply::take_if_ready(&mut library.loading)
    else {
        return;
    };
    if let Some((entries, settings)) = contents {
        (library.entries, library.settings) = (entries, Some(settings));
        library.update_progress();
    }
    let profile = library.profile.expect("start_loading sets the profile");
    library.edit_settings(&storage, |settings| {
        for (game_id, source) in new_games {
            match source {
                Some(source) => queue.push(profile, source),
                None => _ = settings.scanned_game_ids.insert(game_id),
            }
        }
    });
}
