//! An in-memory room and its clients, for tests that modify every message.

use std::{
    net::{Ipv4Addr, SocketAddr},
    sync::Arc,
};

use async_channel::Receiver;
use futures_lite::future::block_on;
use game_core::{GameRng, Seed};
use rand::RngExt;
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    Client, ConnectionState, Entry, Fingerprint, Kind, Limits, NetworkRules, Player, Ticket,
    bot::Bot,
    client::connection::ConnectionEvent,
    protocol::{Command, ServerMessage, to_json},
    server::{
        outbox::{OutboundMessage, Outbox},
        registry::{JoinOutcome, RoomRegistry, SharedRoom},
    },
};

/// Gives two players and a watcher `turn_count` turns each, and returns the number of accepted
/// actions. Every message, in either direction, is replaced by the result of `tamper`.
///
/// # Panics
/// If the room is left in a state that an honest client cannot read.
pub fn simulate_room<R: NetworkRules + Bot>(
    kind: &'static Kind<R>,
    options: &R::Options,
    turn_count: usize,
    seed: Seed,
    mut tamper: impl FnMut(&str) -> String,
) -> usize {
    let registry = RoomRegistry::open(None, Limits::default(), false, Default::default())
        .expect("without a data directory there is no I/O");
    let (address, player) = (SocketAddr::from((Ipv4Addr::LOCALHOST, 0)), Player::named("A"));
    let host = Ticket::to_create(address.into());
    let guest = || Ticket::to_join(host.address.clone(), host.code);
    let (variant, options) = (String::from("Any"), options.clone());
    let create = Entry::Create { player: player.clone(), variant, options, listed: true };
    let mut clients =
        [(host.clone(), create), (guest(), Entry::Join(player)), (guest(), Entry::Watch)]
            .map(|(ticket, entry)| SimulatedClient::new(kind, ticket, entry));

    let (mut rng, mut action_count) = (seed.rng(), 0);
    for _ in 0..turn_count {
        for client in &mut clients {
            action_count += client.exchange_messages(&registry, &mut tamper);
            client.choose_command(&registry, &mut rng);
        }
    }

    let mut observer = SimulatedClient::new(kind, guest(), Entry::Watch);
    observer.exchange_messages(&registry, &mut str::to_owned);
    // A tampered request may have opened no room, or one for another game.
    let is_same_game = |connection: &SimulatedConnection| {
        block_on(connection.room.lock()).create_summary().game == kind.id
    };
    if observer.connection.as_ref().is_some_and(is_same_game) {
        assert_eq!(observer.client.connection_state(), &ConnectionState::Online);
    }
    action_count
}

struct SimulatedClient<R: NetworkRules> {
    kind: &'static Kind<R>,
    entry: Entry<R>,
    client: Client<R>,
    connection: Option<SimulatedConnection>,
}

struct SimulatedConnection {
    room: Arc<SharedRoom>,
    outbox: Outbox,
    messages: Receiver<OutboundMessage>,
    commands: Receiver<Command>,
}

impl<R: NetworkRules + Bot> SimulatedClient<R> {
    fn new(kind: &'static Kind<R>, ticket: Ticket, entry: Entry<R>) -> Self {
        let (client, _connection) = Client::new(kind, ticket, entry.clone(), || {});
        Self { kind, entry, client, connection: None }
    }

    fn connect(
        &mut self,
        registry: &RoomRegistry,
        tamper: &mut impl FnMut(&str) -> String,
    ) -> Option<SimulatedConnection> {
        let request =
            transmit(&self.client.ticket().create_request(self.kind, self.entry.clone()), tamper)?;
        let (outbox, messages) =
            Outbox::new(Ipv4Addr::LOCALHOST.into(), registry.limits.max_backlog);
        let Ok(JoinOutcome::Room(room)) = block_on(registry.handle_join_request(
            request,
            &outbox,
            Fingerprint::from_public_key(&[]),
        )) else {
            return None;
        };
        let (sender, commands) = async_channel::unbounded();
        self.client.handle_event(ConnectionEvent::Connected {
            commands: sender,
            authenticated: self.client.ticket().address.clone(),
        });
        Some(SimulatedConnection { room, outbox, messages, commands })
    }

    /// Delivers all queued messages, and returns the number of actions that the server accepted.
    fn exchange_messages(
        &mut self,
        registry: &RoomRegistry,
        tamper: &mut impl FnMut(&str) -> String,
    ) -> usize {
        self.connection = self.connection.take().or_else(|| self.connect(registry, tamper));
        let Some(SimulatedConnection { room, outbox, messages, commands }) = &self.connection
        else {
            return 0;
        };
        let mut action_count = 0;
        while let Ok(command) = commands.try_recv() {
            let Some(command) = transmit(&command, tamper) else { continue };
            let is_action = matches!(command, Command::Act { .. });
            match block_on(block_on(room.lock()).handle_command(outbox, command)) {
                Ok(_) => action_count += usize::from(is_action),
                Err(error) => {
                    outbox.send(&crate::protocol::to_text(&ServerMessage::Rejected(error)))
                }
            }
        }
        while let Ok(OutboundMessage::Text(text)) = messages.try_recv() {
            if let Ok(message) = serde_json::from_str(&tamper(&text)) {
                self.client.handle_event(ConnectionEvent::Message(message));
            }
        }
        action_count
    }

    fn choose_command(&mut self, registry: &RoomRegistry, rng: &mut GameRng) {
        let is_closed = matches!(self.client.connection_state(), ConnectionState::Closed(_));
        // Only a reconnection recovers from a message that was made unparsable.
        if is_closed || rng.random_ratio(1, 8) {
            self.connection.take().inspect(|connection| {
                block_on(registry.handle_disconnect(&connection.room, &connection.outbox))
            });
        }
        if is_closed {
            *self = Self::new(self.kind, self.client.ticket().clone(), self.entry.clone());
        }
        let Some(game) = self.client.game() else { return };
        if game.end().is_some() {
            _ = self.client.verify();
            self.client.request_rematch();
        } else if rng.random_ratio(1, 60) {
            self.client.resign();
        } else if self.client.room().is_some_and(|room| room.presence.takeback.is_some())
            && rng.random()
        {
            self.client.answer_takeback(rng.random());
        } else if rng.random_ratio(1, 20) {
            self.client.request_takeback();
            self.client.send_chat("Oops");
            self.client.claim_win();
        } else if self.client.can_act() {
            let action = R::choose_quick_action(game.view(), rng);
            self.client.send_gesture(&action);
            self.client.send_action(&action);
        }
    }
}

fn transmit<T: Serialize + DeserializeOwned>(
    message: &T,
    tamper: &mut impl FnMut(&str) -> String,
) -> Option<T> {
    serde_json::from_str(&tamper(to_json(message).get())).ok()
}

#[cfg(test)]
mod tests {
    use game_core::testing::mutate_text;

    use super::*;
    use crate::{BACKGAMMON, FLAGS, SNOOKER};

    fn simulate_with_mutations<R: NetworkRules + Bot>(kind: &'static Kind<R>, options: R::Options) {
        let play = |seed| {
            let mut rng = Seed(seed).rng();
            simulate_room(kind, &options, 40, Seed(seed), |text| {
                if rng.random_ratio(1, 12) { mutate_text(text, &mut rng) } else { text.into() }
            })
        };
        assert!(
            (0..20).map(play).sum::<usize>() > 40,
            "unmodified messages must still advance the game"
        );
    }

    #[test]
    fn damaged_messages_harm_neither_the_server_nor_a_client() {
        simulate_with_mutations(
            &FLAGS,
            mines_core::flags::Options { width: 6, height: 5, mines: 7, bombs: true },
        );
        simulate_with_mutations(&SNOOKER, snooker_core::Options { reds: 6, ..Default::default() });
        simulate_with_mutations(&BACKGAMMON, Default::default());
    }
}
