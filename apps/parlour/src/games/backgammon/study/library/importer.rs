//! Adds matches to a library in the background, one after another, each analysed on all cores.

use std::{
    collections::{HashSet, VecDeque},
    path::{Path, PathBuf},
    sync::atomic::AtomicUsize,
};

use backgammon_core::{FileFormat, Import, MAX_MAT_BYTES, MatFile};
use bevy::prelude::*;
use game_core::Seat;
use jiff::Timestamp;
use parlour_storage::{FileError, ProfileId, is_hidden, read_bytes};
use parlour_ui::EventLoopWaker;
use walkdir::WalkDir;

use super::{Library, LibraryEntry, get_entry_path};
use crate::{
    games::backgammon::study::store::{self, Assessments},
    screens::ScreenSystems,
    storage::{PlayerProfiles, StorageWorker},
    tasks::{BackgroundTask, CancellationToken},
};

/// A directory is searched through at most this many entries, and this many levels down.
const MAX_DIRECTORY_ENTRY_COUNT: usize = 200_000;
const MAX_DIRECTORY_DEPTH: usize = 8;

/// Adds a match that is in memory to the active profile's library.
#[derive(Message)]
pub struct LibraryAddition(pub MatFile);

pub enum MatchSource {
    /// A match file, or a directory to search for them.
    Path(PathBuf),
    Opened(Box<MatFile>),
    Played {
        file: Box<MatFile>,
        game_id: String,
        own_seat: Seat,
        is_assisted: bool,
        end_time: Timestamp,
    },
}

enum ImportOutcome {
    Added(Box<(LibraryEntry, MatFile, Assessments)>),
    Duplicate,
    /// The source was a directory with these match files.
    Directory(Vec<PathBuf>),
    /// A sentence that names the file and the error.
    Failed(String),
    Cancelled,
}

#[derive(Resource, Default)]
pub struct ImportQueue {
    sources: VecDeque<(ProfileId, MatchSource)>,
    /// With its profile, and the game id of a played match.
    current: Option<(ProfileId, Option<String>, BackgroundTask<ImportOutcome>)>,
    pub report: ImportReport,
}

/// The outcomes since the queue was last empty.
#[derive(Default)]
pub struct ImportReport {
    pub added_count: usize,
    pub duplicate_count: usize,
    pub errors: Vec<String>,
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<ImportQueue>()
        .add_message::<LibraryAddition>()
        .add_systems(Update, advance_import.after(ScreenSystems::FillSlots));
}

impl ImportQueue {
    pub fn push(&mut self, profile: ProfileId, source: MatchSource) {
        if !self.is_running() {
            self.report = default();
        }
        let is_queued = |id: &String| {
            self.current.as_ref().is_some_and(|(_, current_id, _)| current_id.as_ref() == Some(id))
                || self.sources.iter().any(|(_, queued)| queued.get_game_id() == Some(id))
        };
        if !source.get_game_id().is_some_and(is_queued) {
            self.sources.push_back((profile, source));
        }
    }

    pub fn is_running(&self) -> bool {
        self.current.is_some() || !self.sources.is_empty()
    }

    pub fn cancel(&mut self) {
        (self.sources, self.current) = default();
    }

    /// Returns the number of finished sources, and the number of all.
    pub fn get_progress(&self) -> (usize, usize) {
        let finished_count =
            self.report.added_count + self.report.duplicate_count + self.report.errors.len();
        (finished_count, finished_count + self.sources.len() + usize::from(self.current.is_some()))
    }
}

impl MatchSource {
    fn get_game_id(&self) -> Option<&String> {
        if let Self::Played { game_id, .. } = self { Some(game_id) } else { None }
    }
}

fn advance_import(
    mut queue: ResMut<ImportQueue>,
    mut library: ResMut<Library>,
    mut additions: MessageReader<LibraryAddition>,
    profiles: Res<PlayerProfiles>,
    storage: Res<StorageWorker>,
    waker: Res<EventLoopWaker>,
) {
    for LibraryAddition(file) in additions.read() {
        queue.push(profiles.get_active().id, MatchSource::Opened(Box::new(file.clone())));
    }
    if let Some(outcome) = queue.current.as_mut().and_then(|(.., task)| task.poll_result()) {
        let (profile, game_id, _) = queue.current.take().expect("its result was just taken");
        let is_library_open = library.profile == Some(profile);
        match outcome {
            ImportOutcome::Added(added) => {
                let (entry, file, assessments) = *added;
                if is_library_open && library.settings.is_some() {
                    library.entries.push(entry.clone());
                    library.update_progress();
                }
                storage.enqueue_task(move |storage| {
                    store::write_match(storage, &entry.id, &file, assessments);
                    store::write_record(storage, &get_entry_path(profile, &entry.id), &entry);
                });
                queue.report.added_count += 1;
            }
            ImportOutcome::Duplicate => queue.report.duplicate_count += 1,
            ImportOutcome::Directory(paths) => queue
                .sources
                .extend(paths.into_iter().map(|path| (profile, MatchSource::Path(path)))),
            ImportOutcome::Failed(message) => queue.report.errors.push(message),
            ImportOutcome::Cancelled => {}
        }
        if let Some(game_id) = game_id.filter(|_| is_library_open) {
            library
                .edit_settings(&storage, |settings| _ = settings.scanned_game_ids.insert(game_id));
        }
        // The screen was described before this change.
        waker.wake();
    }
    if queue.current.is_none()
        && let Some((profile, source)) = queue.sources.pop_front()
    {
        let entries = library.entries.iter().filter(|_| library.profile == Some(profile));
        let known_ids: HashSet<_> = entries.map(|entry| entry.id.clone()).collect();
        let (game_id, data_directory) =
            (source.get_game_id().cloned(), storage.data_directory().to_owned());
        let task = BackgroundTask::spawn(&waker, move |token| {
            let is_known = |id: &str| {
                known_ids.contains(id) || data_directory.join(get_entry_path(profile, id)).exists()
            };
            import_source(source, &data_directory, is_known, token)
        });
        queue.current = Some((profile, game_id, task));
    }
}

fn import_source(
    source: MatchSource,
    data_directory: &Path,
    is_known: impl Fn(&str) -> bool,
    token: &CancellationToken,
) -> ImportOutcome {
    let (file, own_seat, is_assisted, time) = match source {
        MatchSource::Path(path) if path.is_dir() => {
            return match list_match_files(&path) {
                paths if paths.is_empty() => {
                    ImportOutcome::Failed(format!("{} holds no match files.", path.display()))
                }
                paths => ImportOutcome::Directory(paths),
            };
        }
        MatchSource::Path(path) => match read_match_file(&path) {
            Ok(file) => (file, None, false, Timestamp::now()),
            Err(error) => return ImportOutcome::Failed(error.format_with_path(&path)),
        },
        MatchSource::Opened(file) => (*file, None, false, Timestamp::now()),
        MatchSource::Played { file, own_seat, is_assisted, end_time, .. } => {
            (*file, Some(own_seat), is_assisted, end_time)
        }
    };
    let id = store::compute_match_id(&file);
    if is_known(&id) {
        return ImportOutcome::Duplicate;
    }
    // Other profiles index the events of the stored copy, so only a further result replaces it.
    let sum_scores = |file: &MatFile| {
        let score = file.final_state().now().score;
        score.first + score.second
    };
    let (file, assessments) = match store::read_match(data_directory, &id) {
        Ok(stored) if sum_scores(&stored.0) >= sum_scores(&file) => stored,
        _ => match store::analyse_match(&file, &AtomicUsize::new(0), token) {
            Some(assessments) => (file, assessments),
            None => return ImportOutcome::Cancelled,
        },
    };
    let entry =
        LibraryEntry { own_seat, is_assisted, ..LibraryEntry::new(id, &file, &assessments, time) };
    ImportOutcome::Added(Box::new((entry, file, assessments)))
}

fn list_match_files(directory: &Path) -> Vec<PathBuf> {
    let walker =
        WalkDir::new(directory).max_depth(MAX_DIRECTORY_DEPTH).sort_by_file_name().into_iter();
    let entries = walker
        .filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.path()))
        .flatten()
        .take(MAX_DIRECTORY_ENTRY_COUNT);
    let files = entries.filter(|entry| {
        entry.path().is_file()
            && FileFormat::has_match_extension(&entry.file_name().to_string_lossy())
    });
    files.map(walkdir::DirEntry::into_path).collect()
}

fn read_match_file(path: &Path) -> Result<MatFile, FileError> {
    let bytes = read_bytes(path, MAX_MAT_BYTES as u64 >> 20)?;
    let file =
        Import::from_bytes(&bytes).map_err(|error| FileError::Invalid(error.to_string()))?.file;
    if file.events().is_empty() {
        Err(FileError::Invalid("it holds a position, but no moves".into()))
    } else {
        Ok(file)
    }
}
