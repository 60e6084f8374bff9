//! Network games, between two apps or against a bare client. All traffic stays on loopback.

mod backgammon;
mod lobby;
mod playing;
mod seats;
mod snooker;

use std::path::Path;

use bevy::prelude::*;
use mines_core::flags::{self, Tile};
use parlour::{
    games::mines::{Flags, get_cell_position},
    session::{
        Game, GameChoices, Launch, Session,
        remote::{RoomRequest, SavedSeats},
    },
};
use parlour_net::{Client, Config, Entry, Kind, NetworkRules, Player, Server, Ticket, Update};

use crate::harness::TestApp;

const SMALL_FLAGS: flags::Options = flags::Options { width: 3, height: 3, mines: 5, bombs: false };

impl TestApp {
    fn is_playing<G: Game>(&self) -> bool {
        self.world().contains_resource::<Session<G>>()
    }

    fn get_ticket(&self) -> Option<Ticket> {
        Some(self.world().resource::<SavedSeats>().seats.last()?.ticket.clone())
    }

    fn fill_field(&mut self, label: &str, text: &str) {
        self.click_control(label);
        text.chars().for_each(|character| self.queue_keys(&character.to_string()));
        self.wait_until(|app| app.is_asleep());
    }

    #[track_caller]
    fn wait_for_text(&mut self, text: &str) {
        self.wait_until(|app| app.has_visible_text(text));
        self.run_frames(2);
    }

    /// Runs both apps until `condition` holds for both.
    #[track_caller]
    fn wait_with(&mut self, other: &mut Self, mut condition: impl FnMut(&mut Self) -> bool) {
        self.wait_until(|app| {
            other.run_frames(1);
            condition(app) && condition(other)
        });
        self.run_frames(3);
        other.run_frames(3);
    }

    fn continue_flags(directory: &Path) -> Self {
        let mut app = Self::new(directory);
        app.click_control("Continue Minesweeper Flags");
        app.wait_until(|app| app.is_playing::<Flags>());
        app
    }

    /// Joins the room of `host`, a bare client.
    fn join_room<G: Game>(directory: &Path, host: &mut Client<G::Rules>) -> Self {
        let (mut app, Ticket { address, code, .. }) = (Self::new(directory), host.ticket().clone());
        app.launch_game::<G>(Launch::Network(RoomRequest::Join(address, code)));
        app.wait_until(|app| {
            drain_updates(host);
            host.game().is_some() && app.is_playing::<G>()
        });
        app.run_frames(3);
        app
    }

    /// Hosts a private room of Flags on this app's own server.
    fn host_flags(&mut self, options: flags::Options) -> Ticket {
        self.world_mut().resource_mut::<GameChoices<Flags>>().custom = Some(options);
        self.launch_game::<Flags>(Launch::Network(RoomRequest::Host {
            server: None,
            listed: false,
        }));
        self.wait_for_text("Waiting for an opponent");
        self.get_ticket().unwrap()
    }

    fn click_first_closed_cell(&mut self) {
        self.wait_until(|app| app.get_session::<Flags>().can_act());
        let tiles = &self.get_session::<Flags>().view().tiles;
        let (cell, _) = tiles.iter().find(|(_, tile)| **tile == Tile::Closed).unwrap();
        self.click_board(get_cell_position(self.world(), cell), MouseButton::Left);
    }

    fn choose_from_menu(&mut self, labels: &[&str]) {
        self.click_control("Pause and menu");
        labels.iter().for_each(|label| self.click_control(label));
    }
}

/// The player to act opens the first closed cell, and both apps show it.
fn open_next_cell(first: &mut TestApp, second: &mut TestApp) {
    let before = first.get_session::<Flags>().view().clone();
    let is_first_to_act = before.status.turn() == first.get_session::<Flags>().get_own_seat();
    let (mover, other) = if is_first_to_act { (first, second) } else { (second, first) };
    mover.wait_until(|app| {
        other.run_frames(1);
        app.get_session::<Flags>().can_act()
    });
    mover.click_first_closed_cell();
    mover.wait_until(|app| *app.get_session::<Flags>().view() != before);
    other
        .wait_until(|app| app.get_session::<Flags>().view() == mover.get_session::<Flags>().view());
}

fn start_server() -> Server {
    Server::start(Config::new("127.0.0.1:0".parse().unwrap())).unwrap()
}

fn create_bare_room<R: NetworkRules>(
    kind: &'static Kind<R>,
    server: &Server,
    name: &str,
    options: R::Options,
) -> Client<R> {
    let entry = Entry::Create {
        player: Player::named(name),
        variant: "Any".into(),
        options,
        listed: false,
    };
    let mut client = Client::connect(kind, Ticket::to_create(server.local()), entry, || {});
    while client.room().is_none() {
        bevy::tasks::block_on(client.next()).unwrap();
    }
    client
}

fn drain_updates<R: NetworkRules>(client: &mut Client<R>) -> Vec<Update> {
    std::iter::from_fn(|| client.poll()).collect()
}
