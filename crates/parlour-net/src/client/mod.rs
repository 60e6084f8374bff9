//! Client-side replica of one room. Commands stay in `PendingCommands` until acknowledged, and are
//! resent after a reconnection or a retryable error.

pub(crate) mod connection;
mod game;
mod messages;
mod query;
mod ticket;
mod verification;

use std::time::{Duration, Instant};

use async_channel::{Receiver, Sender};
use connection::{ConnectionEvent, ConnectionTask};
pub use game::Game;
use game_core::{BySeat, ClockReading, Record, Seat, TimeControl};
pub(crate) use query::fetch_room_list;
pub use query::{find_room, list_rooms};
use serde::Serialize;
pub use ticket::{Entry, Ticket};
pub use verification::VerificationError;

use crate::{
    Address, Kind, NetworkRules, Player,
    protocol::{ChatMessage, Command, Draw, EndReason, Json, Presence, ProtocolError, to_json},
};

/// Capacity of the event queue. When it is full, the socket is not read.
const EVENT_QUEUE_CAPACITY: usize = 64;

/// The state of a client's connection.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ConnectionState {
    /// The first attempt is in progress.
    Connecting,
    /// The client is in the room.
    Online,
    /// The last attempt failed, and another will follow.
    Retrying(ProtocolError),
    /// The connection has ended permanently.
    Closed(ProtocolError),
}

/// A room's settings and participants.
#[derive(Clone, Debug)]
pub struct Room<R: NetworkRules> {
    /// A short description of `options`.
    pub variant: String,
    /// The game's options.
    pub options: R::Options,
    /// Whether the server lists the room.
    pub listed: bool,
    /// The clock of every round.
    pub time_control: Option<TimeControl>,
    /// This client's seat, unless it is watching. A rematch swaps the seats.
    pub seat: Option<Seat>,
    /// The player in each seat.
    pub players: BySeat<Option<Player>>,
    /// Who is connected, and what the room is waiting for.
    pub presence: Presence,
    /// The latest chat messages, oldest first.
    pub chat: Vec<ChatMessage>,
}

/// What an event changed in a [`Client`].
#[derive(Debug)]
pub enum Update {
    /// The [`ConnectionState`] or the [`Room`] may have changed.
    Room,
    /// The [`Game`] has one more move.
    Moved,
    /// The [`Game`] is a new round, or has changed by more than one new move.
    Reset,
    /// The [`Game`] has ended.
    Ended,
    /// [`Room::chat`] has one more message.
    Chat,
    /// The other player sent a gesture.
    Gesture(Seat, Json),
    /// The server rejected a command. If the error [is retryable](crate::protocol::ErrorCode::is_retryable), the client resends it.
    Rejected(ProtocolError),
}

/// A connection to one room. Dropping it keeps the seat.
///
/// Its state changes only in [`poll`](Self::poll) and [`next`](Self::next). These also send the
/// player's share of each roll, so a client must be polled during the opponent's turn too.
pub struct Client<R: NetworkRules> {
    kind: &'static Kind<R>,
    ticket: Ticket,
    events: Receiver<ConnectionEvent>,
    /// The current connection's command queue and authenticated address.
    connection: Option<(Sender<Command>, Address)>,
    connection_state: ConnectionState,
    room: Option<Room<R>>,
    game: Option<Game<R>>,
    pending: PendingCommands,
    /// The last draw that this client revealed a share for, until its result has been checked.
    answered_draw: Option<Draw>,
    /// Whether this player has requested or accepted a takeback of the current position.
    has_agreed_to_takeback: bool,
    /// When the running clock started, which can be in the future.
    turn_started_at: Option<Instant>,
    claimable_at: Option<Instant>,
    stop_sender: Sender<()>,
}

#[derive(Default)]
struct PendingCommands {
    action: Option<Json>,
    resign: bool,
    rematch: bool,
    leave: bool,
}

impl<R: NetworkRules> Client<R> {
    /// Connects on a new thread, which calls `wake` whenever there is an event to poll.
    pub fn connect(
        kind: &'static Kind<R>,
        ticket: Ticket,
        entry: Entry<R>,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> Self {
        let (client, connection) = Self::new(kind, ticket, entry, wake);
        std::thread::spawn(|| async_io::block_on(connection));
        client
    }

    /// Like [`connect`](Self::connect), but returns the connection as a future for the caller to run.
    pub fn new<W: Fn() + Send + Sync + 'static>(
        kind: &'static Kind<R>,
        ticket: Ticket,
        entry: Entry<R>,
        wake: W,
    ) -> (Self, impl Future<Output = ()> + Send + use<R, W>) {
        let (event_sender, events) = async_channel::bounded(EVENT_QUEUE_CAPACITY);
        let (stop_sender, stop_signal) = async_channel::bounded(1);
        let (address, request) = (ticket.address.clone(), ticket.create_request(kind, entry));
        let client = Self {
            kind,
            ticket,
            events,
            connection: None,
            connection_state: ConnectionState::Connecting,
            room: None,
            game: None,
            pending: PendingCommands::default(),
            answered_draw: None,
            has_agreed_to_takeback: false,
            turn_started_at: None,
            claimable_at: None,
            stop_sender,
        };
        let task = ConnectionTask { address, request, events: event_sender, wake, stop_signal };
        (client, task.run_with_reconnect())
    }

    /// The credentials to store for [`Entry::Resume`]. Entering the room pins its address.
    pub fn ticket(&self) -> &Ticket {
        &self.ticket
    }

    /// The state of the connection.
    pub fn connection_state(&self) -> &ConnectionState {
        &self.connection_state
    }

    /// The room, once it has been entered.
    pub fn room(&self) -> Option<&Room<R>> {
        self.room.as_ref()
    }

    /// The room's latest round, once one has started.
    pub fn game(&self) -> Option<&Game<R>> {
        self.game.as_ref()
    }

    /// This client's seat, unless it is watching or has not entered the room.
    pub fn seat(&self) -> Option<Seat> {
        self.room()?.seat
    }

    /// Whether an action has been neither applied nor rejected yet.
    pub fn has_pending_action(&self) -> bool {
        self.pending.action.is_some()
    }

    /// Whether the server is waiting for an action from this client.
    pub fn can_act(&self) -> bool {
        let turn = self.game().and_then(|game| game.status().turn());
        turn.is_some()
            && turn == self.seat()
            && !self.has_pending_action()
            && self.get_draw().is_none()
    }

    /// Whether this client has requested a rematch.
    pub fn has_requested_rematch(&self) -> bool {
        let is_ready = |room: &Room<R>| room.seat.is_some_and(|seat| room.presence.ready[seat]);
        self.pending.rematch || self.room().is_some_and(is_ready)
    }

    /// Returns the clocks of a timed round, as estimated from the server's last message.
    pub fn read_clock(&self) -> Option<ClockReading> {
        let game = self.game()?;
        let last_millis = game.moves().last().map_or(0, |played| played.millis);
        let pending_move = self.get_draw().and_then(|draw| draw.pending.as_ref());
        let elapsed_millis = match (pending_move, self.turn_started_at) {
            _ if game.end.is_some_and(|end| end.reason == EndReason::Timeout) => u64::MAX,
            (Some(pending), _) => pending.millis.saturating_sub(last_millis),
            (None, started_at) => started_at.map_or(0, |time| time.elapsed().as_millis() as u64),
        };
        let mut reading = game.clock?.read_after(elapsed_millis);
        reading.running_seat.take_if(|_| self.turn_started_at.is_none());
        Some(reading)
    }

    /// Returns how long until [`claim_win`](Self::claim_win) is allowed, while the opponent is absent.
    pub fn get_claim_wait(&self) -> Option<Duration> {
        let is_online = self.connection_state == ConnectionState::Online;
        Some(self.claimable_at.filter(|_| is_online)? - Instant::now())
    }

    /// Requests `action` in the current position. It is resent after a reconnection, and applied at most once.
    pub fn send_action(&mut self, action: &R::Action) {
        self.pending.action = Some(to_json(action));
        self.send_pending_action();
    }

    /// Resigns the round.
    pub fn resign(&mut self) {
        self.pending.resign = true;
        self.send_pending_resignation();
    }

    /// Ends the round without a result. The server allows it only before the first move.
    pub fn abort_game(&self) {
        self.send_round_command(|round, _| Command::Abort { round });
    }

    /// Wins the round from an absent opponent. See [`get_claim_wait`](Self::get_claim_wait).
    pub fn claim_win(&self) {
        self.send_round_command(|round, _| Command::Claim { round });
    }

    /// Asks the opponent to undo this player's last move, and any moves after it.
    pub fn request_takeback(&mut self) {
        self.has_agreed_to_takeback = true;
        self.send_round_command(|round, index| Command::RequestTakeback { round, index });
    }

    /// Answers the request in [`Presence::takeback`].
    pub fn answer_takeback(&mut self, accept: bool) {
        self.has_agreed_to_takeback = accept;
        self.send_round_command(|round, index| Command::AnswerTakeback { round, index, accept });
    }

    /// Offers or accepts another round, once this one has ended.
    pub fn request_rematch(&mut self) {
        self.pending.rematch = true;
        self.send_readiness();
    }

    /// Gives up the seat permanently, and resigns any round in play.
    pub fn leave_room(&mut self) {
        self.pending.leave = true;
        self.send_command(Command::Leave);
    }

    /// Sends one line of `text` to everyone in the room. It is dropped while the client is offline.
    pub fn send_chat(&self, text: &str) {
        self.send_command(Command::Chat(text.into()));
    }

    /// Sends transient data, such as a cue's aim, to the other clients. Delivery is not guaranteed.
    pub fn send_gesture(&self, gesture: &impl Serialize) {
        self.send_command(Command::Gesture(to_json(gesture)));
    }

    /// Replays a finished round from the revealed secrets, and returns its whole record.
    ///
    /// # Errors
    /// If the deal, a move or the result does not follow from the commitments, or cannot be checked.
    pub fn verify(&self) -> Result<Record<R>, VerificationError> {
        let (room, game) = self.room().zip(self.game()).ok_or(VerificationError::Unrevealed)?;
        verification::verify_game(game, &room.options, room.seat.map(|seat| (seat, &self.ticket)))
    }

    /// Applies one queued event, if there is one.
    pub fn poll(&mut self) -> Option<Update> {
        self.events.try_recv().ok().map(|event| self.handle_event(event))
    }

    /// Waits for one event and applies it. Returns `None` after [`ConnectionState::Closed`].
    pub async fn next(&mut self) -> Option<Update> {
        self.events.recv().await.ok().map(|event| self.handle_event(event))
    }

    fn get_draw(&self) -> Option<&Draw> {
        self.room()?.presence.draw.as_ref()
    }

    fn send_pending_commands(&mut self) {
        self.send_pending_action();
        self.send_pending_resignation();
        self.send_readiness();
        if self.pending.leave {
            self.send_command(Command::Leave);
        }
    }

    fn send_pending_action(&self) {
        if let Some(action) = self.pending.action.clone().filter(|_| self.get_draw().is_none()) {
            self.send_round_command(|round, index| Command::Act { round, index, action });
        }
    }

    fn send_pending_resignation(&self) {
        if self.pending.resign {
            self.send_round_command(|round, _| Command::Resign { round });
        }
    }

    fn send_readiness(&self) {
        if let Some(Room { seat: Some(seat), presence, .. }) = &self.room
            && let Some(commitment) = presence.commitment
            && !presence.ready[*seat]
            && (self.game.is_none() || self.pending.rematch)
        {
            let share = self.ticket.derive_share(commitment, self.get_next_round_number(), 0);
            self.send_command(Command::Ready {
                commitment,
                contribution: share.value.commitment(),
            });
        }
    }

    fn get_next_round_number(&self) -> u32 {
        self.game().map_or(1, |game| game.round().wrapping_add(1))
    }

    /// Passes the round's number and move count to `create_command`, if a round is in play.
    fn send_round_command(&self, create_command: impl FnOnce(u32, usize) -> Command) {
        if let Some(game) = self.game().filter(|game| game.end.is_none()) {
            self.send_command(create_command(game.round(), game.moves().len()));
        }
    }

    fn send_command(&self, command: Command) {
        if let (ConnectionState::Online, Some((commands, _))) =
            (&self.connection_state, &self.connection)
        {
            _ = commands.try_send(command);
        }
    }
}
