//! A file dialog inside the window, which works by keyboard and needs no desktop portal.

use std::{
    io,
    path::{Path, PathBuf},
};

use bevy::prelude::*;
use parlour_storage::{Reply, has_extension, is_hidden, sanitize_text};
use parlour_ui::{
    Button, LayerDepth, TextStyle, Ui,
    layout::{NodeExt, fixed_height, row},
};

use super::ScreenSystems;
use crate::{session::FileKind, storage::StorageWorker};

const PAGE_LENGTH: usize = 60;
const MAX_PATH_LENGTH: usize = 1024;

/// Each request has a `purpose`, by which its sender takes the result.
#[derive(Resource, Default)]
pub struct FileChooser {
    dialog: Option<Dialog>,
    chosen_path: Option<(&'static str, PathBuf)>,
    last_directory: Option<PathBuf>,
}

#[derive(Default)]
struct Dialog {
    purpose: &'static str,
    title: String,
    filter: FileFilter,
    /// Whether a button chooses the listed directory itself.
    accepts_directory: bool,
    listing: DirectoryListing,
    /// The index in `listing.entries` of the first entry on display.
    page_start: usize,
    path_text: String,
    /// Incrementing it replaces the text field, which otherwise keeps its text while focused.
    field_generation: u32,
    error: Option<String>,
    /// An existing file that the player must confirm overwriting.
    overwrite_path: Option<PathBuf>,
    /// The path that the player chose, until its lookup starts.
    requested_path: Option<PathBuf>,
    lookup: Option<Reply<Result<PathTarget, LookupError>>>,
    /// Whether the last requested path came from `path_text`.
    is_lookup_typed: bool,
}

#[derive(Clone, Default)]
struct FileFilter {
    /// When saving, the first is appended to a path that has none of them.
    extensions: Vec<&'static str>,
    is_saving: bool,
}

#[derive(Default)]
struct DirectoryListing {
    directory: PathBuf,
    /// Directories first, each kind sorted by name.
    entries: Vec<DirectoryEntry>,
}

struct DirectoryEntry {
    path: PathBuf,
    is_directory: bool,
}

enum PathTarget {
    Directory(DirectoryListing),
    ExistingFile(PathBuf),
    NewFile(PathBuf),
}

#[derive(Debug, thiserror::Error)]
enum LookupError {
    #[error("There is no {}.", .0.display())]
    NotFound(PathBuf),
    #[error("{} cannot be opened: {}.", .0.display(), .1)]
    Unreadable(PathBuf, io::Error),
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<FileChooser>()
        .add_systems(Update, show_chooser.in_set(ScreenSystems::Overlays));
}

impl FileChooser {
    /// Asks for an existing file, and lists those that have one of `extensions`.
    pub fn request_file(
        &mut self,
        purpose: &'static str,
        title: &str,
        extensions: &[&'static str],
    ) {
        let filter = FileFilter { extensions: extensions.into(), is_saving: false };
        self.start_dialog(Dialog { purpose, title: title.into(), filter, ..default() });
    }

    /// Like [`request_file`](Self::request_file), but the player can also choose a directory.
    pub fn request_file_or_directory(
        &mut self,
        purpose: &'static str,
        title: &str,
        extensions: &[&'static str],
    ) {
        self.request_file(purpose, title, extensions);
        if let Some(dialog) = &mut self.dialog {
            dialog.accepts_directory = true;
        }
    }

    /// Asks where to save a file of `kind`, and suggests `stem` with the current time.
    pub fn request_save_path(&mut self, purpose: &'static str, kind: FileKind, stem: &str) {
        let (timestamp, extension) =
            (jiff::Zoned::now().strftime("%Y-%m-%d-%H%M"), kind.extensions[0]);
        self.start_dialog(Dialog {
            purpose,
            title: format!("Save this {}", kind.noun),
            filter: FileFilter { extensions: vec![extension], is_saving: true },
            path_text: format!("{stem}-{timestamp}.{extension}"),
            ..default()
        });
    }

    /// Returns the path that the player chose for `purpose`, once.
    pub fn take_chosen_path(&mut self, purpose: &str) -> Option<PathBuf> {
        self.chosen_path.take_if(|(chosen_for, _)| *chosen_for == purpose).map(|(_, path)| path)
    }

    /// Delivers `path` as if the player had chosen it for `purpose`.
    pub fn set_chosen_path(&mut self, purpose: &'static str, path: PathBuf) {
        self.chosen_path = Some((purpose, path));
    }

    fn start_dialog(&mut self, dialog: Dialog) {
        let directory = self.last_directory.clone().or_else(std::env::home_dir);
        self.dialog = Some(Dialog { requested_path: directory.or(Some(".".into())), ..dialog });
    }
}

fn show_chooser(mut chooser: ResMut<FileChooser>, mut ui: ResMut<Ui>, storage: Res<StorageWorker>) {
    let Some(dialog) = &mut chooser.dialog else { return };
    let (mut chosen_path, mut is_closed) = (dialog.finish_lookup(), false);
    if let Some(path) = &dialog.overwrite_path {
        let (depth, text) =
            (LayerDepth::NestedDialog, format!("{} exists already.", path.display()));
        if let Some(is_confirmed) =
            ui.add_confirmation_dialog(depth, "Replace the file?", &text, "Replace")
        {
            chosen_path = dialog.overwrite_path.take().filter(|_| is_confirmed);
        }
    } else if chosen_path.is_none() {
        is_closed = ui.add_dialog(LayerDepth::NestedDialog, &dialog.title.clone(), 620.0, |ui| {
            dialog.add_listing(ui);
            dialog.add_path_field(ui);
            if dialog.accepts_directory && ui.add_text_button("Choose this whole folder") {
                chosen_path = Some(dialog.listing.directory.clone());
            }
        });
    }
    if let Some(path) = dialog.requested_path.take() {
        let filter = dialog.filter.clone();
        dialog.lookup =
            Some(storage.enqueue_task_with_result(move |_| look_up_path(path, &filter)));
    }
    if let Some(dialog) = chooser.dialog.take_if(|_| is_closed || chosen_path.is_some()) {
        let directory = chosen_path.as_deref().and_then(Path::parent).map(Path::to_owned);
        chooser.last_directory =
            directory.or(Some(dialog.listing.directory)).filter(|path| path.is_absolute());
        chooser.chosen_path = chosen_path.map(|path| (dialog.purpose, path));
        ui.defer_input();
    }
}

impl Dialog {
    /// Applies the result of a finished lookup. Returns the chosen file, if there is one.
    fn finish_lookup(&mut self) -> Option<PathBuf> {
        match Reply::take_if_ready(&mut self.lookup)? {
            Ok(PathTarget::Directory(listing)) => {
                (self.listing, self.page_start, self.error) = (listing, 0, None);
                if self.is_lookup_typed {
                    self.path_text.clear();
                    self.field_generation += 1;
                }
            }
            Ok(PathTarget::ExistingFile(path)) if self.filter.is_saving => {
                self.overwrite_path = Some(path);
            }
            Ok(PathTarget::ExistingFile(path) | PathTarget::NewFile(path)) => return Some(path),
            Err(error) => self.error = Some(error.to_string()),
        }
        None
    }

    fn add_listing(&mut self, ui: &mut Ui) {
        let DirectoryListing { directory, entries } = &self.listing;
        let mut clicked_path = None;
        ui.add_container(row(10.0), |ui| {
            let parent = directory.parent();
            let button = Button::from_icon("up", "The folder above").flat(false);
            if ui.add_button(button.enabled(parent.is_some())) {
                clicked_path = parent;
            }
            ui.add_text(TextStyle::Caption, sanitize_text(&directory.to_string_lossy()));
        });
        ui.with_id_scope((directory, self.page_start), |ui| {
            ui.add_scroll_area(fixed_height(330.0), 0.0, |ui| {
                for entry in entries.iter().skip(self.page_start).take(PAGE_LENGTH) {
                    let name = sanitize_text(
                        &entry.path.file_name().unwrap_or_default().to_string_lossy(),
                    );
                    let icon = if entry.is_directory { "folder" } else { "file" };
                    let button = Button::new(&name).with_icon(icon).flat(true).align_left();
                    // The second click on a directory must not choose an entry of that directory.
                    if ui.add_button(button) && !ui.is_double_click() {
                        clicked_path = Some(&entry.path);
                    }
                }
                if entries.is_empty() && self.lookup.is_none() && self.requested_path.is_none() {
                    let extensions = self.filter.extensions.join(", .");
                    ui.add_text(
                        TextStyle::Caption,
                        format!("No folders or .{extensions} files here."),
                    );
                } else if entries.len() > PAGE_LENGTH && ui.add_text_button("More") {
                    let next_start = self.page_start + PAGE_LENGTH;
                    self.page_start = if next_start < entries.len() { next_start } else { 0 };
                }
            });
        });
        if let Some(path) = clicked_path {
            (self.requested_path, self.is_lookup_typed) = (Some(path.to_owned()), false);
        }
    }

    fn add_path_field(&mut self, ui: &mut Ui) {
        if let Some(error) = &self.error {
            ui.add_error_text(error);
        }
        ui.with_id_scope(self.field_generation, |ui| {
            ui.add_container(row(8.0), |ui| {
                ui.add_text(TextStyle::Body, "Name or path");
                let node = Node::default().fill_remaining();
                ui.add_text_field("Name or path", &mut self.path_text, MAX_PATH_LENGTH, node);
                ui.set_initial_focus();
                // Windows Explorer copies a path with quotation marks.
                let text = self.path_text.trim().trim_matches('"');
                let button = Button::new(if self.filter.is_saving { "Save" } else { "Open" });
                if ui.add_button(button.primary(true).enabled(!text.is_empty()))
                    || ui.take_submit() && !text.is_empty()
                {
                    let path = match (Path::new(text).strip_prefix("~"), std::env::home_dir()) {
                        (Ok(relative_path), Some(home)) => home.join(relative_path),
                        _ => self.listing.directory.join(text),
                    };
                    (self.requested_path, self.is_lookup_typed) = (Some(path), true);
                }
            });
        });
    }
}

/// Performs the dialog's file I/O, on the I/O worker.
fn look_up_path(mut path: PathBuf, filter: &FileFilter) -> Result<PathTarget, LookupError> {
    if path.is_dir() {
        let listing = list_directory(&path, &filter.extensions);
        return listing
            .map(PathTarget::Directory)
            .map_err(|error| LookupError::Unreadable(path, error));
    }
    if filter.is_saving && !has_extension(&path, &filter.extensions) {
        path.add_extension(filter.extensions[0]);
    }
    match path.parent().filter(|_| filter.is_saving) {
        _ if path.exists() => Ok(PathTarget::ExistingFile(path)),
        Some(parent) if parent.is_dir() => Ok(PathTarget::NewFile(path)),
        Some(parent) => Err(LookupError::NotFound(parent.to_owned())),
        None => Err(LookupError::NotFound(path)),
    }
}

fn list_directory(directory: &Path, extensions: &[&str]) -> io::Result<DirectoryListing> {
    let directory = directory.canonicalize()?;
    let mut entries: Vec<_> = (directory.read_dir()?.flatten())
        .map(|entry| entry.path())
        .filter(|path| !is_hidden(path))
        .map(|path| DirectoryEntry { is_directory: path.is_dir(), path })
        .filter(|entry| entry.is_directory || has_extension(&entry.path, extensions))
        .collect();
    entries.sort_by_cached_key(|entry| {
        (!entry.is_directory, entry.path.to_string_lossy().to_lowercase())
    });
    Ok(DirectoryListing { directory, entries })
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_listing_has_directories_first_and_only_matching_files() {
        let directory = tempfile::tempdir().unwrap();
        fs::create_dir(directory.path().join("z")).unwrap();
        for name in ["B.MAT", "a.mat", ".hidden.mat", "notes.txt"] {
            fs::write(directory.path().join(name), "").unwrap();
        }
        let listing = list_directory(directory.path(), &["mat"]).unwrap();
        let names: Vec<_> =
            listing.entries.iter().map(|entry| entry.path.file_name().unwrap()).collect();
        assert_eq!(names, ["z", "a.mat", "B.MAT"]);
    }

    #[test]
    fn saving_adds_the_extension_before_checking_for_an_existing_file() {
        let directory = tempfile::tempdir().unwrap();
        fs::write(directory.path().join("old.mat"), "").unwrap();
        let filter = FileFilter { extensions: vec!["mat"], is_saving: true };
        let look_up = |name| look_up_path(directory.path().join(name), &filter);
        assert!(
            matches!(look_up("old"), Ok(PathTarget::ExistingFile(path)) if path.ends_with("old.mat"))
        );
        assert!(
            matches!(look_up("v1.2"), Ok(PathTarget::NewFile(path)) if path.ends_with("v1.2.mat"))
        );
        assert!(
            matches!(look_up("missing/new"), Err(LookupError::NotFound(path)) if path.ends_with("missing"))
        );
    }
}
