//! Imports and exports matches.

use std::path::Path;

use backgammon_core::{Date, Illegal, Import, MatError, MatFile, Match, SetupError};
use bevy::prelude::*;
use game_core::{BySeat, Entry, History};
use serde::{Deserialize, Serialize};

use super::Backgammon;
use crate::{
    notifications::Notifications,
    session::{Exporter, FileFormat, FileKind, ImportedGame, Session, SessionState},
};

/// What an imported file says beyond its events. It is the session's only attachment.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct ImportNotes {
    pub date: Option<Date>,
    /// Whether the file is a position to analyse, rather than a match.
    pub is_position: bool,
    notices: Vec<String>,
}

impl ImportNotes {
    pub fn from_session(session: &Session<Backgammon>) -> Self {
        session.attachments().first().and_then(|text| ron::from_str(text).ok()).unwrap_or_default()
    }

    fn from_import(import: &Import) -> Self {
        let warning = import.warnings.first().map(|warning| match import.warnings.len() - 1 {
            0 => format!("The file departs from the rules, and is kept as written: {warning}."),
            count => format!("The file departs from the rules, and is kept as written: {warning} (and {count} more)."),
        });
        let encoding_notice = import.has_undecodable_names().then(|| {
            "Some letters of the players' names are missing, because the match file is not UTF-8 \
             text. To keep them, save it as UTF-8 in a text editor and open it again."
                .to_owned()
        });
        Self {
            date: import.file.date,
            is_position: import.file.events().is_empty()
                && import.format != backgammon_core::FileFormat::Mat,
            notices: warning.into_iter().chain(encoding_notice).collect(),
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error(transparent)]
    Event(#[from] Illegal),
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(SessionState::for_game::<Backgammon>()), show_import_notices);
}

fn show_import_notices(
    session: Res<Session<Backgammon>>,
    mut notifications: ResMut<Notifications>,
) {
    // These replace the notices of the previous file.
    let notices = ImportNotes::from_session(&session).notices;
    if !notices.is_empty() && session.cursor() == 0 {
        notifications.show_launch_error(notices.join(" "));
    }
}

/// Converts the session's match. A replay is converted whole, wherever its cursor is.
pub fn create_mat_file(session: &Session<Backgammon>) -> Result<MatFile, ExportError> {
    let record = session.record();
    let entries = if session.is_replay() { record.entries() } else { record.played() };
    let events = entries.iter().map(|entry| entry.event.clone()).collect();
    let names = BySeat::from_fn(|seat| session.get_name(seat).to_owned());
    let mut file = MatFile::new(names, Match::new(*record.setup())?, events)?;
    file.date = ImportNotes::from_session(session).date;
    Ok(file)
}

impl FileFormat for Backgammon {
    type ImportError = MatError;
    type ExportError = ExportError;

    const FILE_KIND: FileKind =
        FileKind { noun: "match", extensions: &["mat", "sgf", "txt", "xg", "xgp"] };
    const EXTRA_EXPORTS: &[(FileKind, Exporter<Self>)] =
        &[(FileKind { noun: "match as SGF", extensions: &["sgf"] }, |session, _| {
            Ok(create_mat_file(session)?.to_sgf().into_bytes())
        })];

    fn import_file(_: &Path, bytes: &[u8]) -> Result<ImportedGame<Match>, MatError> {
        let import = Import::from_bytes(bytes)?;
        let (notes, file) = (ImportNotes::from_import(&import), import.file);
        let mut game = ImportedGame::<Match>::from_setup(file.setup().options, *file.setup());
        game.record.entries =
            file.events().iter().map(|event| Entry { millis: 0, event: event.clone() }).collect();
        game.attachments.extend(ron::to_string(&notes).ok().filter(|_| notes != default()));
        game.names = Some(file.names);
        Ok(game)
    }

    fn export_file(session: &Session<Self>, _: &History<Match>) -> Result<Vec<u8>, ExportError> {
        Ok(create_mat_file(session)?.to_string().into_bytes())
    }
}
