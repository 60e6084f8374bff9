//! The volume sliders, and the list of sounds that the player can override with files.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use parlour_storage::{FileError, read_bytes};
use parlour_ui::{
    Button, TextStyle, Ui,
    layout::{NodeExt, row},
};

use super::{add_form, add_settings_page};
use crate::{
    assets::MAX_MEDIA_MEGABYTES,
    audio::{self, Sound, SoundOverrides},
    screens::ScreenContext,
    tasks::BackgroundTask,
};

pub(super) fn show_sound_tab(
    mut ui: ResMut<Ui>,
    mut context: ScreenContext,
    overrides: Res<SoundOverrides>,
    mut previewed_music: Local<Option<&'static Sound>>,
) {
    if context.screen.is_changed() {
        *previewed_music = None;
    }
    add_settings_page(&mut ui, &mut context, |ui, context| {
        let game_groups = context.catalog.iter().map(|game| (game.title, game.sounds));
        let groups: Vec<_> =
            [("Every game", audio::SHARED_SOUNDS)].into_iter().chain(game_groups).collect();
        add_form(ui, 6.0, |ui| {
            ui.add_heading("Volume");
            if add_volume_slider(ui, "Effects", &mut context.settings.effects_volume) {
                context.sounds.play(&audio::CLICK);
            }
            add_volume_slider(ui, "Music", &mut context.settings.music_volume);
            for (title, sounds) in groups {
                let node = Node { margin: UiRect::top(px(8)), ..default() };
                ui.add_container(node, |ui| ui.add_heading(title));
                for sound in sounds {
                    ui.with_id_scope((title, sound.id), |ui| {
                        let has_override = overrides.has_user_file(sound.id);
                        add_sound_row(ui, context, sound, has_override, &mut previewed_music);
                    });
                }
            }
        });
    });
    if let Some(music) = *previewed_music {
        context.sounds.request_music(music);
    }
}

fn add_volume_slider(ui: &mut Ui, label: &str, volume: &mut f32) -> bool {
    let volume_text = format!("{:.0}%", 100.0 * *volume);
    ui.add_slider(label, volume, 0.0..=1.0, 0.05, &volume_text)
}

fn add_sound_row(
    ui: &mut Ui,
    context: &mut ScreenContext,
    sound: &'static Sound,
    has_override: bool,
    previewed_music: &mut Option<&'static Sound>,
) {
    ui.add_container(row(8.0), |ui| {
        if ui.add_button(Button::from_icon("sound", &format!("Listen: {}", sound.label))) {
            if !sound.is_music() {
                context.sounds.play(sound);
            } else if previewed_music.take().is_none_or(|music| music.id != sound.id) {
                *previewed_music = Some(sound);
            }
        }
        ui.add_container(row(0.0).fill_remaining(), |ui| ui.add_text(TextStyle::Body, sound.label));
        if has_override {
            ui.add_text(TextStyle::Caption, "Your file");
            if ui.add_text_button("Restore") {
                context
                    .storage
                    .enqueue_task(|storage| _ = audio::back_up_overrides(storage, sound));
            }
        }
        if ui.add_text_button("Replace…") {
            context.chooser.request_file(sound.id, "Choose a sound", audio::SOUND_EXTENSIONS);
        }
    });
}

/// Validates each chosen file in the background, then copies it into the data directory. This
/// continues after the tab closes.
pub(super) fn install_chosen_sound(
    mut context: ScreenContext,
    mut validations: Local<
        Vec<(&'static Sound, PathBuf, Option<BackgroundTask<Result<Vec<u8>, FileError>>>)>,
    >,
) {
    let game_sounds = context.catalog.iter().flat_map(|game| game.sounds);
    for &sound in audio::SHARED_SOUNDS.iter().chain(game_sounds) {
        if let Some(path) = context.chooser.take_chosen_path(sound.id) {
            let task_path = path.clone();
            let task = BackgroundTask::spawn(&context.waker, move |_| read_valid_sound(&task_path));
            validations.push((sound, path, Some(task)));
        }
    }
    validations.retain_mut(|(sound, path, task)| {
        let Some(result) = BackgroundTask::take_result(task) else { return true };
        let (sound, path) = (*sound, path.clone());
        match result {
            Ok(bytes) => context
                .storage
                .enqueue_task(move |storage| audio::install_override(storage, sound, &path, bytes)),
            Err(error) => context.notifications.show_error(error.format_with_path(&path)),
        }
        false
    });
}

fn read_valid_sound(path: &Path) -> Result<Vec<u8>, FileError> {
    let bytes = read_bytes(path, MAX_MEDIA_MEGABYTES)?;
    audio::decode_sound(&bytes).map(|_| bytes)
}
