//! The screen that waits for the server or for an opponent.

use bevy::prelude::*;
use game_core::Seat;
use parlour_net::{ConnectionState, protocol::SeatStatus};
use parlour_storage::sanitize_text;
use parlour_ui::{
    Button, LayerDepth, Shortcut, TextStyle, Ui,
    layout::{NodeExt, column, fixed_size, row},
    theme,
};

use crate::{
    screens::{Navigation, Screen, ScreenContext, ScreenSystems},
    session::{
        Game, LifecycleSystems,
        remote::{ConnectionStarted, PendingConnection, RoomConnection, SavedSeats},
    },
    text_format::format_sentence,
};

#[derive(Default)]
struct RoomPage {
    has_copied: bool,
    is_confirming_forget: bool,
    should_leave: bool,
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, open_room_screen.in_set(LifecycleSystems::StartLaunch));
}

pub(super) fn game_plugin<G: Game>(app: &mut App) {
    let screen = Screen::Room(G::INFO.id);
    app.add_systems(
        Update,
        show_room::<G>.run_if(in_state(screen)).in_set(ScreenSystems::Describe),
    )
    .add_systems(OnExit(screen), |mut pending: ResMut<PendingConnection<G>>| pending.0 = None);
}

fn open_room_screen(
    mut starts: MessageReader<ConnectionStarted>,
    mut navigation: ResMut<Navigation>,
) {
    if let Some(started) = starts.read().last() {
        navigation.reset_to(Screen::Lobby);
        navigation.open_screen(Screen::Room(started.game));
    }
}

fn show_room<G: Game>(
    mut ui: ResMut<Ui>,
    mut context: ScreenContext,
    mut pending: ResMut<PendingConnection<G>>,
    mut seats: ResMut<SavedSeats>,
    mut page: Local<RoomPage>,
) {
    let Some(connection) = &mut pending.0 else {
        return context.navigation.reset_to(Screen::Lobby);
    };
    if context.screen.is_changed() {
        *page = default();
    }
    let is_closed = ui.add_page(Screen::Room(G::INFO.id), G::INFO.title, |ui| {
        ui.add_container(column(0.0).fill_remaining().center_children(), |ui| {
            ui.add_card(column(12.0).with_width(500.0).with_padding(24.0), |ui| {
                ui.add_container(row(0.0).center_children(), |ui| {
                    ui.add_canvas(fixed_size(200.0, 150.0), G::INFO.paint_cover)
                });
                if *connection.client.connection_state() == ConnectionState::Online {
                    page.add_invitation(ui, connection, &mut context);
                } else {
                    page.add_connection_state(ui, connection, &seats, &mut context);
                }
            });
        });
    });
    if page.is_confirming_forget {
        let text = "Your seat is given up, and you cannot come back to it.";
        let answer =
            ui.add_confirmation_dialog(LayerDepth::Dialog, "Forget this game?", text, "Forget");
        (page.should_leave, page.is_confirming_forget) = (answer == Some(true), answer.is_none());
    }
    if page.should_leave {
        connection.leave_room(&mut seats);
        // Dropped at once, so that a queued update cannot store the seat again.
        pending.0 = None;
    }
    if is_closed || page.should_leave {
        context.navigation.reset_to(Screen::Lobby);
    }
}

impl RoomPage {
    fn add_invitation<G: Game>(
        &mut self,
        ui: &mut Ui,
        connection: &RoomConnection<G>,
        context: &mut ScreenContext,
    ) {
        let Some(room) = connection.client.room() else { return };
        let absent_seat =
            Seat::BOTH.into_iter().find(|seat| room.presence.seats[*seat] != SeatStatus::Connected);
        let title = match absent_seat.map(|seat| connection.get_name(seat)) {
            Some(Some(name)) => format!("Waiting for {name}"),
            Some(None) => "Waiting for an opponent".into(),
            None => "Starting…".into(),
        };
        add_centered_text(ui, TextStyle::Title, &title);
        let clock = room.time_control.map(|control| format!(" · {control}")).unwrap_or_default();
        add_centered_text(
            ui,
            TextStyle::Caption,
            &format!("{}{clock}", sanitize_text(&room.variant)),
        );
        let (fill_color, border_color) =
            (ui.theme.get_neutral_color(0.04), ui.theme.get_neutral_color(0.12));
        ui.add_panel(column(6.0).with_padding(14.0), fill_color, border_color, |ui| {
            let code = connection.client.ticket().code.to_string();
            ui.add_justified_text(
                TextStyle::LargeNumber,
                code,
                ui.theme[theme::ACCENT],
                Justify::Center,
            );
            let addresses = connection.list_addresses();
            let locations: Vec<_> = addresses
                .iter()
                .take(3)
                .map(|address| address.without_fingerprint().to_string())
                .collect();
            add_centered_text(ui, TextStyle::Body, &format!("at {}", locations.join(" or ")));
            if let Some(fingerprint) = addresses[0].fingerprint() {
                add_centered_text(
                    ui,
                    TextStyle::Caption,
                    &format!("Encrypted · fingerprint {fingerprint}"),
                );
            }
        });
        let advice = match (room.listed, connection.is_hosted()) {
            (true, true) => "Anyone on your network finds this game under Network play.",
            (true, false) => "Anyone who asks that server finds this game under Network play.",
            (false, _) => "Your opponent enters the address and the code under Network play.",
        };
        add_centered_text(ui, TextStyle::Caption, advice);
        ui.add_container(row(8.0), |ui| {
            let label =
                if room.seat == Some(Seat::First) { "Close the room" } else { "Leave the room" };
            self.should_leave = ui.add_button(Button::new(label).fill_remaining());
            let (label, icon) =
                if self.has_copied { ("Copied", "check") } else { ("Copy the invitation", "copy") };
            let button =
                Button::new(label).with_id("copy").with_icon(icon).shortcut(Shortcut::Copy);
            if ui.add_button(button.primary(true).fill_remaining()) {
                self.has_copied =
                    context.clipboard.set_text(connection.format_invitation()).is_ok();
            }
            ui.set_initial_focus();
        });
    }

    fn add_connection_state<G: Game>(
        &mut self,
        ui: &mut Ui,
        connection: &RoomConnection<G>,
        seats: &SavedSeats,
        context: &mut ScreenContext,
    ) {
        let address = connection.client.ticket().address.without_fingerprint();
        match connection.client.connection_state() {
            ConnectionState::Closed(error) => {
                add_centered_text(ui, TextStyle::Title, "You cannot enter this room");
                ui.add_error_text(format_sentence(sanitize_text(&error.message)));
            }
            ConnectionState::Retrying(error) => {
                add_centered_text(ui, TextStyle::Title, "Still trying to connect…");
                add_centered_text(
                    ui,
                    TextStyle::Body,
                    &format!("{address}: {}.", sanitize_text(&error.message)),
                );
            }
            ConnectionState::Connecting | ConnectionState::Online => {
                add_centered_text(ui, TextStyle::Title, "Connecting…");
                add_centered_text(ui, TextStyle::Body, &address.to_string());
            }
        }
        let has_seat = seats.contains_seat(&connection.saved_seat.id);
        if has_seat {
            add_centered_text(
                ui,
                TextStyle::Caption,
                "Your seat is kept. You can also come back later.",
            );
        }
        ui.add_container(row(8.0), |ui| {
            self.is_confirming_forget |=
                has_seat && ui.add_button(Button::new("Forget this game…").fill_remaining());
            if ui.add_button(Button::new("Back to the lobby").primary(true).fill_remaining()) {
                context.navigation.reset_to(Screen::Lobby);
            }
            ui.set_initial_focus();
        });
    }
}

fn add_centered_text(ui: &mut Ui, style: TextStyle, text: &str) {
    let color = if style == TextStyle::Caption {
        ui.theme.get_muted_color()
    } else {
        ui.theme[theme::TEXT]
    };
    ui.add_justified_text(style, text, color, Justify::Center);
}
