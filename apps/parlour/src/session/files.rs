//! The optional capability of importing and exporting other programs' files.

use std::{error::Error, path::Path};

use bevy::prelude::*;
use game_core::{BySeat, History, RECORD_VERSION, Record, Rules, Seed};
use parlour_storage::{FileError, read_bytes};

use super::{
    catalog::Catalog,
    game::Game,
    lifecycle::{Launch, LaunchError, Launcher, LifecycleSystems},
    state::Session,
};

const MAX_IMPORT_MEGABYTES: u64 = 16;

#[derive(Clone, Copy)]
pub struct FileKind {
    /// Such as "board" or "match".
    pub noun: &'static str,
    /// The extensions that can be imported. Exports use the first.
    pub extensions: &'static [&'static str],
}

/// A game from outside. One with events opens as a replay; one without is played.
pub struct ImportedGame<R: Rules> {
    pub options: R::Options,
    pub record: Record<R>,
    pub names: Option<BySeat<String>>,
    /// See [`Session::attachments`].
    pub attachments: Vec<String>,
}

impl<R: Rules> ImportedGame<R> {
    /// Creates a game that starts from `setup`, with a random seed.
    pub fn from_setup(options: R::Options, setup: R::Setup) -> Self {
        let (version, seed) = (RECORD_VERSION, Seed(rand::random()));
        let record = Record { version, seed, setup, entries: Vec::new() };
        Self { options, record, names: None, attachments: Vec::new() }
    }
}

/// A function with the contract of [`FileFormat::export_file`].
pub type Exporter<G> = fn(
    &Session<G>,
    &History<<G as Game>::Rules>,
) -> Result<Vec<u8>, <G as FileFormat>::ExportError>;

pub trait FileFormat: Game {
    type ImportError: Error;
    type ExportError: Error;

    const FILE_KIND: FileKind;
    /// The formats that can be saved besides that of [`export_file`](Self::export_file).
    const EXTRA_EXPORTS: &[(FileKind, Exporter<Self>)] = &[];

    /// Parses `bytes`, the contents of `path`. Runs on the I/O worker.
    ///
    /// # Errors
    /// If the file is not a valid game.
    fn import_file(
        path: &Path,
        bytes: &[u8],
    ) -> Result<ImportedGame<Self::Rules>, Self::ImportError>;

    /// Serializes `history`, which belongs to `session`.
    ///
    /// # Errors
    /// If the format cannot express the game in its current state.
    fn export_file(
        session: &Session<Self>,
        history: &History<Self::Rules>,
    ) -> Result<Vec<u8>, Self::ExportError>;
}

impl<G: FileFormat> Session<G> {
    /// Serializes the game with `exporter`. The file of an unfinished puzzle can reveal its
    /// solution, so this marks such a game as assisted.
    ///
    /// # Errors
    /// As [`FileFormat::export_file`].
    pub fn export_file(&mut self, exporter: Exporter<G>) -> Result<Vec<u8>, G::ExportError> {
        let bytes = exporter(self, &self.history)?;
        if G::INFO.get_seats().len() == 1 {
            self.mark_assisted();
        }
        Ok(bytes)
    }

    /// # Errors
    /// If [`export_file`](Self::export_file) would fail.
    pub fn check_export(&self, exporter: Exporter<G>) -> Result<(), G::ExportError> {
        exporter(self, &self.history).map(drop)
    }
}

/// Implements [`Launch::Import`].
pub(crate) fn plugin<G: FileFormat>(app: &mut App) {
    let mut catalog = app.world_mut().resource_mut::<Catalog>();
    catalog.get_entry_mut(G::INFO.id).file_extensions = G::FILE_KIND.extensions;
    app.add_systems(PreUpdate, start_import::<G>.in_set(LifecycleSystems::StartOptionalLaunch));
}

fn start_import<G: FileFormat>(mut launcher: Launcher<G>) {
    let launch = launcher.take_launch(|launch| matches!(launch, Launch::Import(_)));
    let Some(Launch::Import(path)) = launch else { return };
    launcher.load_session(move |loader, storage| {
        let imported = read_bytes(&path, MAX_IMPORT_MEGABYTES).and_then(|bytes| {
            G::import_file(&path, &bytes).map_err(|error| FileError::Invalid(error.to_string()))
        });
        loader.import_game(imported.map_err(|error| LaunchError::File { path, error })?, storage)
    });
}
