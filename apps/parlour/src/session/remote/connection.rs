//! The connection to one room, from the request until a round starts.

use std::{net::SocketAddr, sync::Arc};

use bevy::{ecs::system::SystemParam, prelude::*};
use game_core::{Seat, TimeControl};
use parlour_net::{
    Address, Client, ConnectionState, Entry, Kind, Player, RoomCode, Server, Ticket, Update,
    protocol::{ErrorCode, MAX_LABEL_CHARS, SeatStatus},
};
use parlour_storage::{generate_game_id, sanitize_name, sanitize_text};
use parlour_ui::{EventLoopWaker, Ui};

use super::{
    hosting::{HostedServer, NetworkScope},
    seats::{SavedSeat, SavedSeats},
};
use crate::{
    notifications::Notifications,
    players::{Portraits, portraits::encode_for_network},
    session::{Game, GameId, Launch, LifecycleSystems, lifecycle::Launcher},
    storage::{PlayerProfiles, StorageWorker},
};

/// How to enter a room.
#[derive(Clone)]
pub enum RoomRequest {
    /// Creates a room with the player's last choices, on `server` or else on this computer.
    Host {
        server: Option<Address>,
        listed: bool,
    },
    Join(Address, RoomCode),
    Watch(Address, RoomCode),
    Resume(Box<SavedSeat>),
}

impl RoomRequest {
    fn needs_hosted_server(&self) -> bool {
        match self {
            Self::Host { server, .. } => server.is_none(),
            Self::Resume(seat) => seat.hosted_port.is_some(),
            Self::Join(..) | Self::Watch(..) => false,
        }
    }
}

/// A [`PendingConnection`] has been set.
#[derive(Message)]
pub struct ConnectionStarted {
    pub game: GameId,
}

/// Holds a connection until its room has a round to show. Clearing it keeps the seat.
#[derive(Resource)]
pub struct PendingConnection<G: Game>(pub Option<RoomConnection<G>>);

pub struct RoomConnection<G: Game> {
    pub client: Client<G::Rules>,
    pub saved_seat: SavedSeat,
    /// Keeps this app's server running, if the room is on it.
    hosted_server: Option<Arc<Server>>,
    /// This computer's addresses on the local network, if it is the server.
    hosted_addresses: Vec<Address>,
}

impl<G: Game> RoomConnection<G> {
    /// Applies one event of the client, and updates the stored seat.
    pub(super) fn poll_update(&mut self, seats: &mut SavedSeats) -> Option<Update> {
        let update = self.client.poll()?;
        match (self.client.connection_state(), self.client.room(), self.client.seat()) {
            // Any other error may come from a server with the wrong files, so the seat is kept.
            (ConnectionState::Closed(error), ..)
                if matches!(error.code, ErrorCode::Left | ErrorCode::RoomClosed) =>
            {
                seats.remove_seat(&self.saved_seat.id);
            }
            (ConnectionState::Online, Some(room), Some(seat)) => {
                let has_ended = self.client.game().is_some_and(|game| game.end().is_some());
                if has_ended
                    && self.is_hosted()
                    && room.presence.seats[seat.other()] == SeatStatus::Disconnected
                {
                    seats.undelivered_result_port = self.saved_seat.hosted_port;
                }
                self.saved_seat.variant = sanitize_text(&room.variant);
                self.saved_seat.opponent = self.get_name(seat.other());
                self.saved_seat.ticket.clone_from(self.client.ticket());
                seats.store_seat(&self.saved_seat);
            }
            _ => {}
        }
        Some(update)
    }

    pub fn is_hosted(&self) -> bool {
        self.hosted_server.is_some()
    }

    /// Returns the name in `seat`. If both players have the same, the opponent's gets a prefix.
    pub fn get_name(&self, seat: Seat) -> Option<String> {
        let names =
            self.client.room()?.players.clone().map(|player| Some(sanitize_name(&player?.name)));
        // Each rematch swaps the seats.
        let is_swapped = self.client.game().is_some_and(|game| game.round().is_multiple_of(2));
        let creator_seat = if is_swapped { Seat::Second } else { Seat::First };
        let is_duplicate =
            names.first == names.second && seat != self.client.seat().unwrap_or(creator_seat);
        let name = Some(names[seat].as_deref()?.trim())
            .filter(|name| !name.is_empty())
            .unwrap_or("Player");
        Some(if is_duplicate { format!("Other {name}") } else { name.into() })
    }

    /// Returns the addresses at which other machines reach the server, pinned to its key.
    pub fn list_addresses(&self) -> &[Address] {
        match &self.hosted_addresses[..] {
            [] => std::slice::from_ref(&self.client.ticket().address),
            addresses => addresses,
        }
    }

    /// Formats the text to send to an opponent or a watcher.
    pub fn format_invitation(&self) -> String {
        format!("{} {}", self.list_addresses()[0], self.client.ticket().code)
    }

    /// Gives up the seat, whether or not the server can be reached.
    pub fn leave_room(&mut self, seats: &mut SavedSeats) {
        self.client.leave_room();
        seats.remove_seat(&self.saved_seat.id);
    }
}

pub(super) fn plugin<G: Game>(app: &mut App) {
    app.insert_resource(PendingConnection::<G>(None)).add_systems(
        PreUpdate,
        start_connection::<G>.in_set(LifecycleSystems::StartOptionalLaunch),
    );
}

#[derive(SystemParam)]
pub(super) struct Connector<'w, G: Game> {
    launcher: Launcher<'w, G>,
    server: ResMut<'w, HostedServer>,
    seats: Res<'w, SavedSeats>,
    scope: Res<'w, NetworkScope>,
    storage: Res<'w, StorageWorker>,
    profiles: Res<'w, PlayerProfiles>,
    portraits: Res<'w, Portraits>,
    waker: Res<'w, EventLoopWaker>,
}

pub(super) fn start_connection<G: Game>(
    mut connector: Connector<G>,
    mut pending: ResMut<PendingConnection<G>>,
    mut starts: MessageWriter<ConnectionStarted>,
    mut notifications: ResMut<Notifications>,
    mut ui: ResMut<Ui>,
    mut waiting_request: Local<Option<RoomRequest>>,
) {
    if let Some(Launch::Network(request)) =
        connector.launcher.take_launch(|launch| matches!(launch, Launch::Network(_)))
    {
        *waiting_request = Some(request);
    }
    let Some(request) = waiting_request.take() else { return };
    let mut server = None;
    if request.needs_hosted_server() {
        match connector.server.poll_server(&connector.seats, *connector.scope, &connector.storage) {
            Some(Ok(running)) => server = Some(running),
            Some(Err(error)) => {
                return notifications
                    .show_launch_error(format!("This computer cannot host: {error}."));
            }
            None => {
                *waiting_request = Some(request);
                return ui.defer_input();
            }
        }
    }
    notifications.take_launch_error();
    pending.0 = Some(connector.connect(request, server));
    starts.write(ConnectionStarted { game: G::INFO.id });
}

impl<G: Game> Connector<'_, G> {
    fn connect(
        &self,
        request: RoomRequest,
        hosted_server: Option<Arc<Server>>,
    ) -> RoomConnection<G> {
        let profile = self.profiles.get_active();
        let hosted_port = hosted_server.as_ref().map(|server| server.address().port());
        let local_address = hosted_server.as_ref().map(|server| server.local());
        let create_seat = |ticket| SavedSeat {
            id: generate_game_id(),
            game: G::INFO.id.into(),
            variant: String::new(),
            opponent: None,
            hosted_port,
            ticket,
            owner: Some(profile.id),
        };
        let portrait = self.portraits.get(profile.id).as_ref().and_then(encode_for_network);
        let player = Player { name: profile.get_display_name(), portrait };
        let (saved_seat, entry) = match request {
            RoomRequest::Host { server, listed } => {
                let ticket = Ticket::to_create(
                    server.or(local_address).expect("`needs_hosted_server` has started one"),
                );
                hosted_server.iter().for_each(|server| server.allow_room(ticket.code));
                let loader = self.launcher.create_loader();
                let config = loader.create_config(loader.options.clone());
                (
                    create_seat(ticket),
                    create_entry::<G>(
                        player,
                        &config.variant,
                        config.options,
                        listed,
                        loader.time_control,
                    ),
                )
            }
            RoomRequest::Join(address, code) => {
                (create_seat(Ticket::to_join(address, code)), Entry::Join(player))
            }
            RoomRequest::Watch(address, code) => {
                (create_seat(Ticket::to_join(address, code)), Entry::Watch)
            }
            RoomRequest::Resume(mut seat) => {
                // This app's server may have had to take another port.
                seat.ticket.address = local_address.unwrap_or(seat.ticket.address);
                (SavedSeat { hosted_port, ..*seat }, Entry::Resume)
            }
        };
        let reachable_server =
            hosted_server.as_deref().filter(|_| *self.scope == NetworkScope::LocalNetwork);
        let hosted_addresses = reachable_server.map(list_server_addresses).unwrap_or_default();
        let kind = Kind::find().expect("only games with a `Kind` add the network plugin");
        let waker = self.waker.clone();
        let client = Client::connect(kind, saved_seat.ticket.clone(), entry, move || waker.wake());
        RoomConnection { client, saved_seat, hosted_server, hosted_addresses }
    }
}

fn create_entry<G: Game>(
    player: Player,
    variant: &str,
    options: crate::session::Options<G>,
    listed: bool,
    time_control: Option<TimeControl>,
) -> Entry<G::Rules> {
    let variant = variant.chars().take(MAX_LABEL_CHARS).collect();
    match time_control {
        Some(time_control) => Entry::CreateTimed { player, variant, options, listed, time_control },
        None => Entry::Create { player, variant, options, listed },
    }
}

fn list_server_addresses(server: &Server) -> Vec<Address> {
    let to_address = |ip| {
        Address::from(SocketAddr::new(ip, server.address().port()))
            .with_fingerprint(server.fingerprint())
    };
    parlour_net::get_local_ip_addresses().into_iter().map(to_address).collect()
}
