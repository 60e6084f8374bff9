//! Opening and saving other programs' files.

use std::{io, marker::PhantomData, path::PathBuf};

use bevy::prelude::*;
use parlour_storage::{Reply, has_extension, write_atomically};
use parlour_ui::{Button, Ui};

use super::{
    FileChooser, Hud, NewGameSlot, PlaySlot, Screen, ScreenContext, ScreenSystems, profiles,
};
use crate::{
    notifications::Notifications,
    session::{
        self, Exporter, FileFormat, FileKind, GameContext, GameUpdate, Launch, SessionSystems,
    },
    storage::StorageWorker,
};

/// The [`FileChooser`] purpose of an export. That of an import is the game's id.
const EXPORT_PURPOSE: &str = "export";

/// Lets game `G` open files from the new-game screen, a drop or `--open`, and save them from the
/// pause menu.
pub struct FilePlugin<G>(PhantomData<G>);

impl<G> Default for FilePlugin<G> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<G: FileFormat> Plugin for FilePlugin<G> {
    fn build(&self, app: &mut App) {
        app.add_plugins(session::file_plugin::<G>)
            .add_systems(
                Update,
                add_import_button::<G>
                    .run_if(in_state(Screen::NewGame(G::INFO.id)))
                    .in_set(ScreenSystems::FillSlots),
            )
            .add_systems(
                GameUpdate::for_game::<G>(),
                export_game::<G>.in_set(SessionSystems::Extensions),
            );
    }
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, open_chosen_files.in_set(ScreenSystems::Prepare));
}

fn add_import_button<G: FileFormat>(mut ui: ResMut<Ui>, mut chooser: ResMut<FileChooser>) {
    let FileKind { noun, extensions } = G::FILE_KIND;
    let other_nouns = G::EXTRA_EXPORTS
        .iter()
        .map(|(kind, _)| kind)
        .filter(|kind| !kind.noun.starts_with(noun) && extensions.contains(&kind.extensions[0]));
    let noun = other_nouns.fold(noun.to_owned(), |text, kind| format!("{text} or {}", kind.noun));
    let label = match extensions {
        [extension] => format!("Open a {noun} (.{extension})…"),
        _ => format!("Open a {noun}…"),
    };
    ui.fill_slot(NewGameSlot::FileLinks, |ui| {
        if ui.add_button(Button::new(&label).with_icon("folder")) {
            chooser.request_file(G::INFO.id, &format!("Open a {noun}"), extensions);
        }
    });
}

/// Opens a game's file that was chosen, and any file that was dropped on the window.
fn open_chosen_files(
    mut context: ScreenContext,
    mut drops: MessageReader<FileDragAndDrop>,
    mut ui: ResMut<Ui>,
) {
    for drop in drops.read() {
        let FileDragAndDrop::DroppedFile { path_buf: path, .. } = drop else { continue };
        let game = context.catalog.iter().find(|game| has_extension(path, game.file_extensions));
        let portrait = (**context.screen == Screen::Profiles).then_some(profiles::PORTRAIT);
        match game.map(|game| game.id).or(portrait) {
            Some(purpose) => context.chooser.set_chosen_path(purpose, path.clone()),
            None => context
                .notifications
                .show_error(format!("{}: no game here opens this kind of file.", path.display())),
        }
        ui.request_redraw();
    }
    for game in context.catalog.iter() {
        if let Some(path) = context.chooser.take_chosen_path(game.id) {
            context.launch.set(game.id, Launch::Import(path));
        }
    }
}

fn export_game<G: FileFormat>(
    mut context: GameContext<G>,
    mut hud: Hud,
    mut chooser: ResMut<FileChooser>,
    mut notifications: ResMut<Notifications>,
    storage: Res<StorageWorker>,
    mut pending_write: Local<Option<Reply<(PathBuf, io::Result<()>)>>>,
    mut chosen_index: Local<usize>,
) {
    let main_export: (FileKind, Exporter<G>) = (G::FILE_KIND, G::export_file);
    let mut exports = std::iter::once(main_export).chain(G::EXTRA_EXPORTS.iter().copied());
    hud.fill_menu_slot(PlaySlot::FileMenu, |ui| {
        let mut has_failed = false;
        for (index, (kind, exporter)) in exports.clone().enumerate() {
            let label = format!("Save this {}…", kind.noun);
            if ui.add_button(Button::new(&label).with_icon("save").align_left()) {
                *chosen_index = index;
                let outcome =
                    context.check_export(exporter).map_err(|error| context.show_error(error));
                has_failed = outcome
                    .map(|()| chooser.request_save_path(EXPORT_PURPOSE, kind, G::INFO.id))
                    .is_err();
            }
        }
        has_failed
    });
    if let Some(path) = chooser.take_chosen_path(EXPORT_PURPOSE) {
        hud.close_menu();
        let (_, exporter) = exports.nth(*chosen_index).unwrap_or(main_export);
        match context.export_file(exporter) {
            Ok(bytes) => {
                *pending_write = Some(storage.enqueue_task_with_result(move |_| {
                    let outcome = write_atomically(&path, &bytes);
                    (path, outcome)
                }));
            }
            Err(error) => context.show_error(error),
        }
    }
    let Some((path, outcome)) = Reply::take_if_ready(&mut pending_write) else { return };
    let name = path.file_name().unwrap_or_default().display();
    match outcome {
        Ok(()) => context.show_status_message(format!("saved as {name}")),
        Err(error) => {
            notifications.show_error(format!("{} could not be saved: {error}.", path.display()));
        }
    }
    hud.ui.request_redraw();
}
