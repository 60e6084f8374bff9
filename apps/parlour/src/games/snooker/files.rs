//! Matches as files: a record of the rules crate, in RON.

use std::path::Path;

use bevy::prelude::*;
use game_core::{BySeat, Entry, History, Record, Seat, Seed};
use parlour_storage::{FileError, MAX_NAME_LENGTH, decode_text, parse_ron};
use parlour_ui::{Button, Ui};
use ron::ser::PrettyConfig;
use serde::{Deserialize, Serialize};
use snooker_core::{Event, Setup};

use super::{Snooker, pages};
use crate::{
    assets::get_embedded_file,
    screens::{NewGameSlot, ScreenSystems},
    session::{FileFormat, FileKind, ImportedGame, PendingImport, Session},
};

type Rules = snooker_core::Snooker;

/// A [`Record`] with the players' names, which a reader of plain records ignores.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Record")]
struct MatchFile {
    version: u32,
    #[serde(default)]
    names: Option<BySeat<String>>,
    seed: Seed,
    setup: Setup,
    entries: Vec<Entry<Event>>,
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        show_maximum_link
            .run_if(in_state(pages::NEW_GAME_SCREEN))
            .after(pages::show_links)
            .in_set(ScreenSystems::FillSlots),
    );
}

fn show_maximum_link(mut ui: ResMut<Ui>, mut import: ResMut<PendingImport<Snooker>>) {
    ui.fill_slot(NewGameSlot::GameLinks, |ui| {
        if ui.add_button(Button::new("Watch a 147").with_icon("replay")) {
            let game = parse_match(get_embedded_file("replays/snooker-147.ron"))
                .expect("the embedded replay is valid");
            import.set_and_play(ImportedGame {
                names: Some(BySeat::new("Computer 1", "Computer 2").map(Into::into)),
                ..game
            });
        }
    });
}

/// A file without strokes is a position, which the players at this computer take over.
fn parse_match(bytes: &[u8]) -> Result<ImportedGame<Rules>, FileError> {
    let MatchFile { version, names, seed, setup, entries } = parse_ron(&decode_text(bytes)?)?;
    let names =
        names.unwrap_or_else(|| BySeat::new("First player", "Second player").map(Into::into));
    let names = Some(names.map(|name| name.chars().take(MAX_NAME_LENGTH).collect()))
        .filter(|_| !entries.is_empty());
    Ok(ImportedGame {
        options: setup.options,
        record: Record { version, seed, setup, entries },
        names,
        attachments: Vec::new(),
    })
}

impl FileFormat for Snooker {
    type ImportError = FileError;
    type ExportError = ron::Error;

    const FILE_KIND: FileKind = FileKind { noun: "match", extensions: &["snooker"] };

    fn import_file(_: &Path, bytes: &[u8]) -> Result<ImportedGame<Rules>, FileError> {
        parse_match(bytes)
    }

    fn export_file(
        session: &Session<Self>,
        history: &History<Rules>,
    ) -> Result<Vec<u8>, ron::Error> {
        let Record { version, seed, setup, mut entries } = history.record().clone();
        // A replay is saved whole, wherever its cursor is.
        if !session.is_replay() {
            entries.truncate(history.cursor());
        }
        let names = Some(BySeat::from_fn(|seat: Seat| session.get_side_name(seat)));
        let file = MatchFile { version, names, seed, setup, entries };
        ron::ser::to_string_pretty(&file, PrettyConfig::new().depth_limit(2))
            .map(String::into_bytes)
    }
}
