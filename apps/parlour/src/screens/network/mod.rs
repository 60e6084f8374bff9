//! The screens of network play, and its additions to the play screen.

mod chat;
mod host_form;
mod invitation;
mod lobby;
mod menu;
mod result;
mod room;
mod status;

use std::marker::PhantomData;

use bevy::prelude::*;
pub(super) use host_form::HostForm;
use parlour_ui::{
    Button, LayerDepth, TextStyle, Ui,
    layout::{NodeExt, column, row},
};

use super::on_screen_keyboard::add_on_screen_keyboard;
use crate::session::{
    Game, GameSystems, GameUpdate, SessionSystems,
    remote::{self, RemoteSession},
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<HostForm>().add_plugins((lobby::plugin, room::plugin));
}

/// Gives game `G` network play. Its rules must have a [`parlour_net::Kind`].
pub struct NetworkPlugin<G>(PhantomData<G>);

impl<G> Default for NetworkPlugin<G> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<G: Game> Plugin for NetworkPlugin<G> {
    fn build(&self, app: &mut App) {
        app.add_plugins((remote::game_plugin::<G>, room::game_plugin::<G>)).add_systems(
            GameUpdate::for_game::<G>(),
            (
                status::update_notice::<G>
                    .after(GameSystems::Animate)
                    .before(SessionSystems::Layout),
                (
                    status::show_connection_state::<G>,
                    status::show_prompt::<G>,
                    chat::show_chat::<G>,
                    menu::show_menu_entries::<G>,
                    result::show_result_actions::<G>,
                )
                    .chain()
                    .in_set(SessionSystems::Extensions),
            )
                .run_if(resource_exists::<RemoteSession<G>>),
        );
    }
}

/// Text fields that can also be filled in with the mouse.
#[derive(Default)]
struct FieldKeyboard {
    /// The label of the field whose on-screen keyboard is open.
    open_label: Option<&'static str>,
    /// Whether the first field takes the focus when its layer opens.
    has_initial_focus: bool,
}

impl FieldKeyboard {
    /// Adds a field and its keyboard button. The keyboard also has a key for each of `extra_keys`.
    fn add_field(
        &mut self,
        ui: &mut Ui,
        label: &'static str,
        text: &mut String,
        max_length: usize,
        extra_keys: &[&str],
    ) {
        ui.add_container(column(4.0), |ui| {
            ui.add_text(TextStyle::Caption, label);
            ui.add_container(row(6.0), |ui| {
                ui.add_text_field(label, text, max_length, row(0.0).fill_remaining());
                if self.has_initial_focus {
                    ui.set_initial_focus();
                }
                let button = Button::from_icon("keyboard", "Type by mouse").with_id(label);
                if ui.add_button(button.flat(false).without_tab_stop()) {
                    self.open_label = Some(label);
                }
            });
        });
        if self.open_label != Some(label) {
            return;
        }
        let mut is_done = false;
        let is_closed = ui.add_dialog(LayerDepth::NestedDialog, label, 520.0, |ui| {
            ui.add_text_field(label, text, max_length, row(0.0));
            add_on_screen_keyboard(ui, text, max_length);
            ui.add_container(row(5.0), |ui| {
                for key in extra_keys {
                    if ui.add_button(Button::new(key).without_tab_stop().fill_remaining())
                        && text.chars().count() + key.len() <= max_length
                    {
                        text.push_str(key);
                    }
                }
                is_done = ui.add_button(Button::new("Done").primary(true).fill_remaining())
                    || ui.take_submit();
            });
        });
        self.open_label.take_if(|_| is_closed || is_done);
    }

    /// The field is long enough for a whole invitation among other words.
    fn add_address_field(&mut self, ui: &mut Ui, label: &'static str, text: &mut String) {
        self.add_field(ui, label, text, 300, &["wss://", ":", "/", "#"]);
    }
}
