//! The queue between a client and its board. An update waits until the board can show it.

use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};

use bevy::prelude::*;
use game_core::{Entry, History, Seat, Seed, Status};
use parlour_net::{Client, ConnectionState, Update, VerificationError, protocol::ErrorCode};

use super::{Gestures, connection::RoomConnection, seats::SavedSeats};
use crate::session::{Event, Game, View};

/// A lost connection takes many seconds to detect, so a slow response is reported sooner.
pub(super) const SLOW_RESPONSE_TIME: Duration = Duration::from_millis(1500);
/// With more queued updates than this, the board skips to the current position.
const MAX_QUEUED_UPDATES: usize = 48;

/// The network side of the open [`Session`](crate::session::Session), if a server referees it.
#[derive(Resource)]
pub struct RemoteSession<G: Game> {
    pub connection: RoomConnection<G>,
    /// The result of checking the server, once the round has ended on this board.
    pub verification: Option<Result<(), VerificationError>>,
    /// When the latest chat message arrived, unless the player has opened the chat since.
    pub unread_chat_time: Option<Instant>,
    pub(super) round: u32,
    pub(super) updates: VecDeque<BoardUpdate<G>>,
    pub(super) action_sent_at: Instant,
    pub(super) gesture_sent_at: Option<Instant>,
}

pub(super) enum BoardUpdate<G: Game> {
    Moved { seat: Seat, entry: Entry<Event<G>>, after: View<G>, status: Status },
    Reset(Box<Position<G>>),
    Ended,
    Rejected(String),
}

pub(super) struct Position<G: Game> {
    /// A placeholder without events while the setup is hidden.
    pub history: History<G::Rules>,
    pub view: View<G>,
    pub status: Status,
    pub millis: u64,
}

impl<G: Game> Position<G> {
    pub fn from_client(client: &Client<G::Rules>) -> Option<Self> {
        let game = client.game()?;
        let history = match game.record() {
            Some(record) => History::replay(record).ok()?,
            None => History::deal(&client.room()?.options, Seed::default()).ok()?,
        };
        let millis = game.moves().last().map_or(0, |played| played.millis);
        Some(Self { history, view: game.view().clone(), status: game.status(), millis })
    }
}

/// What [`RemoteSession::receive_updates`] found, apart from board updates.
#[derive(Default)]
pub(super) struct Received {
    pub has_new_round: bool,
    /// The opponent has sent a chat message or a takeback request.
    pub needs_attention: bool,
}

impl<G: Game> RemoteSession<G> {
    /// Returns `None` until the room has a round.
    pub(super) fn new(connection: RoomConnection<G>) -> Option<Self> {
        let game = connection.client.game()?;
        Some(Self {
            round: game.round(),
            updates: game.end().map(|_| BoardUpdate::Ended).into_iter().collect(),
            connection,
            verification: None,
            unread_chat_time: None,
            action_sent_at: Instant::now(),
            gesture_sent_at: None,
        })
    }

    pub fn client(&self) -> &Client<G::Rules> {
        &self.connection.client
    }

    pub fn client_mut(&mut self) -> &mut Client<G::Rules> {
        &mut self.connection.client
    }

    /// Whether the player's action should have been answered by now.
    pub fn is_response_overdue(&self) -> bool {
        self.client().has_pending_action() && self.action_sent_at.elapsed() >= SLOW_RESPONSE_TIME
    }

    /// Whether the board shows the client's current position.
    pub fn is_board_current(&self) -> bool {
        self.updates.is_empty()
    }

    /// Whether the server awaits this player's action in the position on the board.
    pub(super) fn is_ready(&self) -> bool {
        let is_closed = matches!(self.client().connection_state(), ConnectionState::Closed(_));
        self.is_board_current() && self.client().can_act() && !is_closed
    }

    /// Drains the client's events into `updates`. It stops early if the room starts another round.
    pub(super) fn receive_updates(
        &mut self,
        seats: &mut SavedSeats,
        gestures: &mut Gestures,
    ) -> Received {
        let get_takeback = |client: &Client<G::Rules>| client.room()?.presence.takeback;
        let (mut received, previous_takeback) = (Received::default(), get_takeback(self.client()));
        while let Some(update) = self.connection.poll_update(seats) {
            let client = &self.connection.client;
            let Some(game) = client.game().filter(|game| game.round() == self.round) else {
                received.has_new_round = client.game().is_some();
                return received;
            };
            match (update, game.moves().last()) {
                (Update::Moved, Some(played)) if self.updates.len() < MAX_QUEUED_UPDATES => {
                    let entry = Entry { millis: played.millis, event: played.event.clone() };
                    let (seat, after, status) = (played.seat, game.view().clone(), game.status());
                    self.updates.push_back(BoardUpdate::Moved { seat, entry, after, status });
                    *gestures = default();
                }
                (Update::Moved | Update::Reset, _) => {
                    let reset = Position::from_client(client)
                        .map(|position| BoardUpdate::Reset(position.into()));
                    self.updates =
                        reset.into_iter().chain(game.end().map(|_| BoardUpdate::Ended)).collect();
                    *gestures = default();
                }
                (Update::Ended, _) => self.updates.push_back(BoardUpdate::Ended),
                (Update::Gesture(seat, gesture), _) if game.status() == Status::Turn(seat) => {
                    gestures.withheld = serde_json::from_str(gesture.get()).ok();
                }
                // The update that made the action stale explains itself.
                (Update::Rejected(error), _) if error.code != ErrorCode::Stale => {
                    self.updates.retain(|update| !matches!(update, BoardUpdate::Rejected(_)));
                    self.updates.push_back(BoardUpdate::Rejected(parlour_storage::sanitize_text(
                        &error.message,
                    )));
                }
                (Update::Chat, _) => {
                    let sender =
                        client.room().and_then(|room| room.chat.last()).map(|message| message.seat);
                    let is_unread = sender != client.seat() && !seats.is_chat_muted;
                    self.unread_chat_time = is_unread.then(Instant::now).or(self.unread_chat_time);
                    received.needs_attention |= is_unread;
                }
                // A client that has just joined has not seen the gesture.
                (Update::Room, _) => gestures.is_sent = false,
                _ => {}
            }
        }
        let takeback = get_takeback(self.client());
        // An accepted request, or a move, would have queued an update.
        let was_requested =
            previous_takeback.is_some() && previous_takeback == self.client().seat();
        if was_requested && takeback.is_none() && self.updates.is_empty() {
            self.updates.push_back(BoardUpdate::Rejected("the takeback was declined".into()));
        }
        received.needs_attention |= takeback != previous_takeback
            && takeback.is_some()
            && takeback.map(Seat::other) == self.client().seat();
        received
    }
}
