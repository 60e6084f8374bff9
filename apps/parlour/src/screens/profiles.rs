//! The screen that edits the profiles' names and portraits, and selects the active profile.

use bevy::prelude::*;
use game_core::Seat;
use image::RgbaImage;
use parlour_storage::{MAX_NAME_LENGTH, Profile, ProfileId, Profiles};
use parlour_ui::{
    Button, LayerDepth, Shortcut, TextStyle, Ui,
    layout::{NodeExt, column, row},
    theme,
};

use super::{Screen, ScreenContext, ScreenSystems, on_screen_keyboard::add_on_screen_keyboard};
use crate::{
    players::portraits::{self, PortraitError},
    tasks::BackgroundTask,
};

/// Identifies this screen's request to the file chooser.
pub(super) const PORTRAIT: &str = "portrait";

#[derive(Default)]
struct ProfilesPage {
    selected_id: ProfileId,
    decoding: Option<BackgroundTask<(ProfileId, Result<RgbaImage, PortraitError>)>>,
    error: Option<String>,
    is_confirming_removal: bool,
}

pub(super) fn plugin(app: &mut App) {
    // It runs on every screen, so that a portrait that is decoded after Back is still stored.
    app.add_systems(Update, show_profiles.in_set(ScreenSystems::Describe));
}

fn show_profiles(mut ui: ResMut<Ui>, mut context: ScreenContext, mut page: Local<ProfilesPage>) {
    match BackgroundTask::take_result(&mut page.decoding) {
        Some((id, Ok(pixels))) => context.portraits.set_portrait(&context.storage, id, pixels),
        Some((_, Err(error))) => page.error = Some(error.to_string()),
        None => {}
    }
    if **context.screen != Screen::Profiles {
        return;
    }
    let profile =
        context.profiles.get(page.selected_id).unwrap_or(context.profiles.get_active()).clone();
    page.selected_id = profile.id;
    let is_closed = ui.add_page(Screen::Profiles, "Players", |ui| {
        ui.add_container(row(16.0).fill_remaining().stretch_children(), |ui| {
            ui.add_card(column(10.0).with_width(270.0).with_padding(14.0), |ui| {
                page.add_profile_list(ui, &mut context);
            });
            ui.add_card(column(14.0).fill_remaining().with_padding(22.0), |ui| {
                ui.with_id_scope(profile.id, |ui| page.add_editor(ui, &mut context, profile));
            });
        });
    });
    if page.is_confirming_removal {
        page.add_removal_dialog(&mut ui, &mut context);
    }
    if is_closed {
        page.error = None;
        context.navigation.go_back();
    }
}

impl ProfilesPage {
    fn add_profile_list(&mut self, ui: &mut Ui, context: &mut ScreenContext) {
        ui.add_scroll_area(Node::default().fill_remaining(), 6.0, |ui| {
            for profile in context.profiles.as_slice() {
                let (display, id) =
                    (context.portraits.create_display(profile), profile.id.to_string());
                let is_selected = profile.id == self.selected_id;
                let button = Button::new(&display.name).with_id(&id).flat(true).align_left();
                if ui.add_custom_button(button.selected(is_selected), |ui, _| {
                    display.add_label(ui, 40.0);
                    if profile.id == context.profiles.get_active().id {
                        ui.add_spacer();
                        ui.add_icon("check", 18.0, ui.theme[theme::ACCENT]);
                    }
                }) {
                    (self.selected_id, self.error) = (profile.id, None);
                }
                if is_selected {
                    ui.set_initial_focus();
                }
            }
        });
        let can_add = context.profiles.as_slice().len() < Profiles::MAX_COUNT;
        if ui.add_button(Button::new("Add a player").with_icon("plus").enabled(can_add)) {
            (self.selected_id, self.error) = (context.profiles.add_profile(), None);
        }
    }

    fn add_editor(&mut self, ui: &mut Ui, context: &mut ScreenContext, mut profile: Profile) {
        let id = profile.id;
        if let Some(path) = context.chooser.take_chosen_path(PORTRAIT) {
            self.decode_portrait(context, id, move || portraits::read_from_file(&path));
        }
        ui.add_container(row(24.0), |ui| {
            context.portraits.create_display(&profile).add_portrait(
                ui,
                150.0,
                ui.theme[theme::BRASS],
            );
            ui.add_container(column(8.0).with_width(250.0), |ui| {
                self.add_portrait_buttons(ui, context, id);
            });
        });
        // The line always has its height, so that the keys below stay under the pointer.
        ui.add_container(Node { min_height: px(20), ..column(0.0) }, |ui| match &self.error {
            Some(error) => ui.add_error_text(error),
            None if self.decoding.is_some() => {
                ui.add_text(TextStyle::Caption, "Reading the picture…")
            }
            None => ui.add_text(TextStyle::Caption, "You can also drop a picture on this window."),
        });
        ui.add_container(column(8.0).with_width(465.0), |ui| {
            ui.add_heading("Name");
            ui.add_text_field("Name", &mut profile.name, MAX_NAME_LENGTH, row(0.0));
            add_on_screen_keyboard(ui, &mut profile.name, MAX_NAME_LENGTH);
        });
        context.profiles.rename_profile(id, &profile.name);

        ui.add_spacer();
        ui.add_container(row(8.0), |ui| {
            let is_active = context.profiles.get_active().id == id;
            let label = if is_active { "Playing as this player" } else { "Play as this player" };
            if ui.add_button(
                Button::new(label).with_id("seat").with_icon("person").selected(is_active),
            ) {
                context.profiles.assign_seat(Seat::First, id);
            }
            ui.add_spacer();
            let can_remove = context.profiles.as_slice().len() > Seat::BOTH.len();
            let button = Button::new("Remove…").with_icon("trash").enabled(can_remove);
            self.is_confirming_removal |= ui.add_button(button);
        });
    }

    fn add_portrait_buttons(&mut self, ui: &mut Ui, context: &mut ScreenContext, id: ProfileId) {
        let paste = Button::new("Paste a portrait").with_icon("paste").shortcut(Shortcut::Paste);
        if ui.add_button(paste.align_left()) {
            self.decode_portrait(context, id, portraits::read_from_clipboard);
        }
        if ui.add_button(Button::new("Choose a picture…").with_icon("folder").align_left()) {
            context.chooser.request_file(PORTRAIT, "Choose a picture", portraits::IMAGE_EXTENSIONS);
        }
        let remove = Button::new("Remove the portrait").with_icon("close").align_left();
        if ui.add_button(remove.enabled(context.portraits.get(id).is_some())) {
            context.portraits.remove_portrait(&context.storage, id);
        }
    }

    fn decode_portrait(
        &mut self,
        context: &ScreenContext,
        id: ProfileId,
        decode: impl FnOnce() -> Result<RgbaImage, PortraitError> + Send + 'static,
    ) {
        self.decoding = Some(BackgroundTask::spawn(&context.waker, move |_| (id, decode())));
        self.error = None;
    }

    fn add_removal_dialog(&mut self, ui: &mut Ui, context: &mut ScreenContext) {
        let text = "The name and the portrait are removed. Their scores and saved games stay.";
        let answer =
            ui.add_confirmation_dialog(LayerDepth::Dialog, "Remove this player?", text, "Remove");
        if answer == Some(true) {
            self.decoding = None;
            context.portraits.remove_portrait(&context.storage, self.selected_id);
            context.profiles.remove_profile(self.selected_id);
        }
        self.is_confirming_removal = answer.is_none();
    }
}
