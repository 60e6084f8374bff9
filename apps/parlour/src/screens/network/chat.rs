//! The chat button and its dialog.

use bevy::prelude::*;
use parlour_net::{ConnectionState, protocol::MAX_CHAT_CHARS};
use parlour_storage::sanitize_text;
use parlour_ui::{
    Button, LayerDepth, TextStyle, Ui,
    layout::{NodeExt, column, row},
    theme,
};

use super::FieldKeyboard;
use crate::{
    screens::{Hud, PlaySlot},
    session::{
        Game, Session,
        remote::{RemoteSession, SavedSeats},
    },
};

const PRESET_PHRASES: [&str; 6] =
    ["Hello!", "Good luck!", "Well played!", "Oops!", "Thanks!", "Good game!"];

#[derive(Default)]
pub(super) struct ChatDialog {
    /// The id of the session in which the dialog is open.
    open_session_id: Option<String>,
    draft: String,
    keyboard: FieldKeyboard,
}

pub(super) fn show_chat<G: Game>(
    mut hud: Hud,
    mut remote: ResMut<RemoteSession<G>>,
    mut seats: ResMut<SavedSeats>,
    session: Res<Session<G>>,
    mut dialog: Local<ChatDialog>,
) {
    hud.ui.fill_slot(PlaySlot::Toolbar, |ui| {
        if ui.add_button(
            Button::from_icon("chat", "Chat").selected(remote.unread_chat_time.is_some()),
        ) {
            dialog.open_session_id = Some(session.id().into());
        }
    });
    if dialog.open_session_id.as_deref() != Some(session.id()) {
        return;
    }
    remote.unread_chat_time = None;
    let mut is_preset_sent = false;
    let is_closed = hud.ui.add_dialog(LayerDepth::Dialog, "Chat", 520.0, |ui| {
        add_messages(ui, &remote, &session, seats.is_chat_muted);
        if remote.client().seat().is_some() {
            is_preset_sent = dialog.add_composer(ui, &remote);
        }
        ui.add_toggle("Mute the other player", &mut seats.is_chat_muted);
    });
    dialog.open_session_id.take_if(|_| is_closed || is_preset_sent);
}

/// Lists the newest message first, so that it is visible without scrolling.
fn add_messages<G: Game>(
    ui: &mut Ui,
    remote: &RemoteSession<G>,
    session: &Session<G>,
    is_muted: bool,
) {
    let messages = remote.client().room().into_iter().flat_map(|room| room.chat.iter().rev());
    let mut messages =
        messages.filter(|message| !is_muted || session.is_person(message.seat)).peekable();
    let (fill_color, border_color) =
        (ui.theme.get_neutral_color(0.04), ui.theme.get_neutral_color(0.12));
    ui.add_panel(
        Node { height: px(170), ..column(0.0).with_padding(10.0) },
        fill_color,
        border_color,
        |ui| {
            ui.add_scroll_area(Node::default().fill_remaining(), 6.0, |ui| {
                if messages.peek().is_none() {
                    ui.add_text(
                        TextStyle::Caption,
                        if is_muted { "Chat is muted." } else { "No messages yet." },
                    );
                }
                for message in messages {
                    ui.add_container(column(0.0), |ui| {
                        let color = if session.is_person(message.seat) {
                            ui.theme.get_muted_color()
                        } else {
                            ui.theme[theme::ACCENT]
                        };
                        ui.add_colored_text(
                            TextStyle::Caption,
                            session.get_name(message.seat),
                            color,
                        );
                        ui.add_text(TextStyle::Body, sanitize_text(&message.text));
                    });
                }
            });
        },
    );
}

impl ChatDialog {
    /// Returns whether a preset phrase was sent.
    fn add_composer<G: Game>(&mut self, ui: &mut Ui, remote: &RemoteSession<G>) -> bool {
        let (client, mut is_preset_sent) = (remote.client(), false);
        let is_online = *client.connection_state() == ConnectionState::Online;
        let grid = Node {
            display: Display::Grid,
            grid_template_columns: RepeatedGridTrack::flex(3, 1.0),
            ..row(6.0)
        };
        ui.add_container(grid, |ui| {
            for phrase in PRESET_PHRASES {
                if ui.add_button(Button::new(phrase).enabled(is_online)) {
                    client.send_chat(phrase);
                    is_preset_sent = true;
                }
            }
        });
        self.keyboard.has_initial_focus = true;
        ui.add_container(Node { align_items: AlignItems::End, ..row(6.0) }, |ui| {
            ui.add_container(column(0.0).fill_remaining(), |ui| {
                self.keyboard.add_field(
                    ui,
                    "Message",
                    &mut self.draft,
                    MAX_CHAT_CHARS,
                    &[",", "?", "!"],
                );
            });
            let text = sanitize_text(&self.draft);
            let can_send = is_online && !text.trim().is_empty();
            if ui.add_button(Button::new("Send").primary(true).enabled(can_send))
                || (ui.take_submit() && can_send)
            {
                client.send_chat(&text);
                self.draft.clear();
            }
        });
        is_preset_sent
    }
}
