//! The screen on which network games are hosted, found, joined and continued.

use bevy::prelude::*;
use parlour_net::{DiscoveredRoom, RoomDiscovery, ServerBrowser};
use parlour_storage::{sanitize_name, sanitize_text};
use parlour_ui::{
    Button, EventLoopWaker, TextStyle, Ui,
    layout::{NodeExt, column, fixed_size, row},
    theme,
};

use super::{
    FieldKeyboard,
    invitation::{Invitation, InvitationError},
};
use crate::{
    screens::{Screen, ScreenContext, ScreenSystems},
    session::{
        GameInfo, Launch,
        remote::{NetworkScope, RoomRequest, SavedSeat, SavedSeats},
    },
    text_format::{format_count, format_sentence},
};

const MAX_SHOWN_ROOMS: usize = 40;

/// Exists only while the lobby is on screen, so that the app searches at no other time.
#[derive(Resource)]
struct LobbyPage {
    discovery: RoomDiscovery,
    address: String,
    code: String,
    keyboard: FieldKeyboard,
    /// Until then, `address` is only the last one used, and its errors are not shown.
    has_submitted: bool,
    is_searching: bool,
    error: Option<String>,
    /// A room that was found by its code, and has no free seat.
    full_room: Option<DiscoveredRoom>,
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Lobby), start_discovery)
        .add_systems(OnExit(Screen::Lobby), |mut commands: Commands| {
            commands.remove_resource::<LobbyPage>()
        })
        .add_systems(
            Update,
            show_lobby.run_if(in_state(Screen::Lobby)).in_set(ScreenSystems::Describe),
        );
}

fn start_discovery(
    mut commands: Commands,
    seats: Res<SavedSeats>,
    scope: Res<NetworkScope>,
    waker: Res<EventLoopWaker>,
) {
    let browser = (*scope == NetworkScope::LocalNetwork).then(ServerBrowser::start).transpose();
    let (error, waker) = (browser.as_ref().err().map(format_sentence), waker.clone());
    let mut discovery = RoomDiscovery::start(browser.ok().flatten(), move || waker.wake());
    discovery.set_named_server(seats.last_address.parse().ok());
    commands.insert_resource(LobbyPage {
        discovery,
        address: seats.last_address.clone(),
        code: String::new(),
        keyboard: default(),
        has_submitted: false,
        is_searching: false,
        error,
        full_room: None,
    });
}

fn show_lobby(
    mut ui: ResMut<Ui>,
    mut context: ScreenContext,
    mut page: ResMut<LobbyPage>,
    mut seats: ResMut<SavedSeats>,
) {
    match page.discovery.poll() {
        Some(Ok(found)) => page.handle_found_room(found, &seats, &mut context),
        Some(Err(error)) => (page.is_searching, page.error) = (false, Some(format_sentence(error))),
        None => {}
    }
    let rooms = page.discovery.list_rooms();
    let is_closed = ui.add_page(Screen::Lobby, "Network play", |ui| {
        ui.add_container(row(16.0).fill_remaining().stretch_children(), |ui| {
            ui.add_card(column(0.0).fill_remaining().with_padding(20.0), |ui| {
                ui.add_scroll_area(Node::default().fill_remaining(), 10.0, |ui| {
                    add_own_games(ui, &rooms, &seats, &mut context);
                    page.add_open_games(ui, rooms, &seats, &mut context);
                });
            });
            ui.add_card(column(0.0).with_width(380.0).with_padding(20.0), |ui| {
                ui.add_scroll_area(Node::default().fill_remaining(), 10.0, |ui| {
                    add_own_profile(ui, &mut context);
                    add_host_buttons(ui, &mut context);
                    page.add_join_form(ui, &mut seats, &mut context);
                });
            });
        });
    });
    if is_closed {
        context.navigation.go_back();
    }
}

fn add_own_profile(ui: &mut Ui, context: &mut ScreenContext) {
    let display = context.portraits.create_display(context.profiles.get_active());
    ui.add_container(row(10.0), |ui| {
        display.add_portrait(ui, 44.0, ui.theme[theme::BRASS]);
        ui.add_container(column(0.0).fill_remaining(), |ui| {
            ui.add_text(TextStyle::Caption, "Others see you as");
            ui.add_text(TextStyle::Strong, &display.name);
        });
        if ui.add_button(Button::new("Change").flat(true)) {
            context.navigation.open_screen(Screen::Profiles);
        }
    });
}

fn add_host_buttons(ui: &mut Ui, context: &mut ScreenContext) {
    add_section_heading(ui, "Host a game");
    ui.add_container(row(6.0).wrap_children(), |ui| {
        for game in context.catalog.iter().filter(|game| game.has_network_play) {
            let label = format!("Host {}", game.title);
            let add_title =
                |ui: &mut Ui, color| ui.add_colored_text(TextStyle::Strong, game.title, color);
            if ui.add_custom_button(Button::new(&label).fill_remaining(), add_title) {
                context.navigation.open_screen(Screen::Host(game.id));
            }
            ui.set_initial_focus();
        }
    });
}

fn add_own_games(
    ui: &mut Ui,
    rooms: &[DiscoveredRoom],
    seats: &SavedSeats,
    context: &mut ScreenContext,
) {
    if !seats.seats.is_empty() {
        ui.add_heading("Your games");
    }
    for seat in seats.seats.iter().rev() {
        let Some(game) = context.catalog.find_game(&seat.game) else { continue };
        let players = seat
            .opponent
            .as_ref()
            .map_or("Nobody has joined yet".into(), |name| format!("Against {name}"));
        let detail = format!("{:.40} · {}", seat.variant, seat.ticket.code);
        if add_room_row(ui, &seat.id, &game, &players, &detail, "Continue") {
            let mut listings = rooms.iter().filter(|(_, room)| room.code == seat.ticket.code);
            let relocated = listings.find_map(|(address, _)| seat.ticket.relocate(address));
            let seat =
                SavedSeat { ticket: relocated.unwrap_or(seat.ticket.clone()), ..seat.clone() };
            context.launch.set(game.id, Launch::Network(RoomRequest::Resume(seat.into())));
        }
    }
}

impl LobbyPage {
    fn add_open_games(
        &self,
        ui: &mut Ui,
        mut rooms: Vec<DiscoveredRoom>,
        seats: &SavedSeats,
        context: &mut ScreenContext,
    ) {
        rooms.retain(|(_, room)| {
            let is_own = seats.seats.iter().any(|seat| seat.ticket.code == room.code);
            !is_own && self.full_room.as_ref().is_none_or(|(_, full)| full.code != room.code)
        });
        if seats.seats.is_empty() {
            ui.add_heading("Open games")
        } else {
            add_section_heading(ui, "Open games")
        }
        if rooms.is_empty() && self.full_room.is_none() {
            ui.add_container(Node { min_height: px(240), ..column(8.0).center_children() }, |ui| {
                ui.add_icon("network", 56.0, ui.theme.get_neutral_color(0.3));
                ui.add_text(TextStyle::Strong, "Looking for games on your network…");
                let text = "A game shows here as soon as someone nearby hosts it.";
                ui.add_justified_text(
                    TextStyle::Body,
                    text,
                    ui.theme.get_muted_color(),
                    Justify::Center,
                );
            });
        }
        for found @ (address, room) in self.full_room.iter().chain(&rooms).take(MAX_SHOWN_ROOMS) {
            let Some(game) = context.catalog.find_game(&room.game) else { continue };
            let (players, verb) =
                match &room.names.iter().map(|name| sanitize_name(name)).collect::<Vec<_>>()[..] {
                    [host] => (format!("{host} is waiting"), "Join"),
                    [first, second] => (format!("{first} against {second}"), "Watch"),
                    _ => continue,
                };
            let clock =
                room.time_control.map(|control| format!(" · {control}")).unwrap_or_default();
            let detail = format!(
                "{:.40}{clock} · {}",
                sanitize_text(&room.variant),
                address.without_fingerprint()
            );
            if add_room_row(ui, (room.code, address), &game, &players, &detail, verb) {
                enter_room(found, &game, context);
            }
        }
    }

    fn add_join_form(&mut self, ui: &mut Ui, seats: &mut SavedSeats, context: &mut ScreenContext) {
        add_section_heading(ui, "Join by address and code");
        self.keyboard.add_address_field(ui, "Address", &mut self.address);
        self.keyboard.add_address_field(ui, "Code", &mut self.code);
        ui.add_container(row(6.0), |ui| {
            if ui.add_button(Button::new("Paste").with_icon("paste").fill_remaining()) {
                let text = context.clipboard.fetch_text().poll_result().and_then(Result::ok);
                self.error = self
                    .paste_invitation(&text.unwrap_or_default(), seats)
                    .err()
                    .map(format_sentence);
            }
            let [has_address, has_code] =
                [&self.address, &self.code].map(|text| !text.trim().is_empty());
            let label = if has_address && !has_code { "List its games" } else { "Join" };
            let button =
                Button::new(label).with_id("submit").primary(true).enabled(has_address || has_code);
            if ui.add_button(button.fill_remaining()) || ui.take_submit() {
                self.error = self.start_search(seats).err().map(format_sentence);
            }
        });
        match (&self.error, self.discovery.get_named_server_status()) {
            (Some(error), _) => ui.add_error_text(sanitize_text(error)),
            _ if self.is_searching => ui.add_text(TextStyle::Caption, "Asking for that room…"),
            (_, Some(Err(error))) if self.has_submitted => {
                ui.add_error_text(format_sentence(sanitize_text(&error.message)))
            }
            (_, Some(Ok(count))) => ui.add_text(
                TextStyle::Caption,
                format!("That server lists {}.", format_count(count as u64, "game")),
            ),
            _ => ui.add_text(TextStyle::Caption, "On your own network the code is enough."),
        }
    }

    fn paste_invitation(
        &mut self,
        text: &str,
        seats: &mut SavedSeats,
    ) -> Result<(), InvitationError> {
        self.fill_fields(&Invitation::from_clipboard(text)?);
        self.start_search(seats)
    }

    fn fill_fields(&mut self, invitation: &Invitation) {
        invitation.address.iter().for_each(|address| self.address = address.to_string());
        invitation.code.iter().for_each(|code| self.code = code.to_string());
    }

    fn start_search(&mut self, seats: &mut SavedSeats) -> Result<(), InvitationError> {
        let invitation = Invitation::from_fields(&self.address, &self.code)?;
        self.fill_fields(&invitation);
        // The next code may be for another server, so an invitation's fingerprint is not remembered.
        let address = invitation.address.as_ref().map(parlour_net::Address::without_fingerprint);
        seats.last_address = address.as_ref().map(ToString::to_string).unwrap_or_default();
        self.discovery.set_named_server(invitation.address);
        invitation.code.into_iter().for_each(|code| self.discovery.find_room(code));
        (self.has_submitted, self.is_searching, self.full_room) =
            (true, invitation.code.is_some(), None);
        Ok(())
    }

    fn handle_found_room(
        &mut self,
        found: DiscoveredRoom,
        seats: &SavedSeats,
        context: &mut ScreenContext,
    ) {
        let (address, room) = &found;
        self.is_searching = false;
        match (
            context.catalog.find_game(&room.game),
            seats.seats.iter().find(|seat| seat.ticket.code == room.code),
        ) {
            (None, _) => {
                self.error = Some("That room plays a game that this Parlour lacks.".into())
            }
            (Some(game), Some(seat)) => {
                let mut seat = seat.clone();
                // A seat from before TLS has no key to compare, so it follows only a typed address.
                let is_typed = self.address.parse().is_ok_and(|typed: parlour_net::Address| {
                    typed.without_fingerprint() == address.without_fingerprint()
                });
                if seat.ticket.address.is_unpinned() && is_typed {
                    seat.ticket.address = address.clone();
                }
                seat.ticket = seat.ticket.relocate(address).unwrap_or(seat.ticket);
                context.launch.set(game.id, Launch::Network(RoomRequest::Resume(seat.into())));
            }
            (Some(game), None) if room.names.len() < 2 => enter_room(&found, &game, context),
            (Some(_), None) => {
                self.error = Some("Both seats are taken, but you may watch.".into());
                self.full_room = Some(found);
            }
        }
    }
}

fn enter_room((address, room): &DiscoveredRoom, game: &GameInfo, context: &mut ScreenContext) {
    let create_request = if room.names.len() < 2 { RoomRequest::Join } else { RoomRequest::Watch };
    context.launch.set(game.id, Launch::Network(create_request(address.clone(), room.code)));
}

fn add_section_heading(ui: &mut Ui, title: &str) {
    ui.add_container(Node { margin: UiRect::top(px(12)), ..row(0.0) }, |ui| ui.add_heading(title));
}

/// Returns whether its button, labelled `verb`, was pressed.
fn add_room_row(
    ui: &mut Ui,
    key: impl std::hash::Hash,
    game: &GameInfo,
    players: &str,
    detail: &str,
    verb: &str,
) -> bool {
    let mut is_pressed = false;
    let (fill_color, border_color) =
        (ui.theme.get_neutral_color(0.04), ui.theme.get_neutral_color(0.12));
    ui.with_id_scope(key, |ui| {
        ui.add_panel(row(14.0).with_padding(10.0), fill_color, border_color, |ui| {
            ui.add_canvas(fixed_size(88.0, 66.0), game.paint_cover);
            ui.add_container(column(1.0).fill_remaining(), |ui| {
                ui.add_text(TextStyle::Strong, game.title);
                ui.add_text(TextStyle::Body, players);
                ui.add_text(TextStyle::Caption, detail);
            });
            let label = format!("{verb} {}: {players}", game.title);
            let button = Button::new(&label).with_id("enter").primary(verb != "Watch");
            is_pressed = ui.add_custom_button(button, |ui, color| {
                ui.add_colored_text(TextStyle::Strong, verb, color)
            });
        });
    });
    is_pressed
}
