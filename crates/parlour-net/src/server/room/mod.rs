//! A room: two seats, its watchers and its round. Every change is durable before it is applied or
//! sent, so a failed write changes nothing.

mod commands;
mod progress;
mod snapshot;

use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};

pub use commands::CommandEffect;
use game_core::{BySeat, Seat};
use serde::Serialize;

use super::{
    Limits,
    journal::{Journal, Member, RoomMetadata},
    limits::RateLimiter,
    outbox::Outbox,
    round::Round,
};
use crate::{
    Key, Player,
    protocol::{ChatMessage, ErrorCode, ProtocolError, SeatStatus, ServerMessage, Share, to_text},
};

/// The minimum time that players have to reconnect after a server restart.
const MIN_LIFETIME_AFTER_RESTART: Duration = Duration::from_mins(10);
const CHAT_MESSAGES_PER_SECOND: f32 = 1.0;

pub struct Room {
    metadata: RoomMetadata,
    round: Option<Round>,
    journal: Journal,
    limits: Limits,
    players: BySeat<Option<Outbox>>,
    watchers: Vec<Outbox>,
    /// The shares of the current draw. They are never stored.
    received_shares: BySeat<Option<Share>>,
    /// When each seat last disconnected or was asked for a share, or else when the room was loaded.
    awaited_since: BySeat<Instant>,
    has_acknowledged_end: BySeat<bool>,
    chat_history: VecDeque<ChatMessage>,
    chat_limiters: BySeat<RateLimiter>,
    /// Applies only while neither player is connected.
    expires_at: Instant,
    is_closed: bool,
}

pub fn no_room_error() -> ProtocolError {
    ErrorCode::NoRoom
        .with_message("the server has no such room: the code is wrong, or the room has closed")
}

impl Room {
    /// `idle_time` is how long ago the room was last changed.
    pub fn new(
        metadata: RoomMetadata,
        round: Option<Round>,
        journal: Journal,
        limits: Limits,
        idle_time: Duration,
    ) -> Self {
        let now = Instant::now();
        let create_chat_limiter =
            || RateLimiter::new(CHAT_MESSAGES_PER_SECOND, limits.max_chat_burst.into());
        let mut room = Self {
            metadata,
            round,
            journal,
            limits,
            players: BySeat::default(),
            watchers: Vec::new(),
            received_shares: BySeat::default(),
            awaited_since: BySeat::new(now, now),
            has_acknowledged_end: BySeat::default(),
            chat_history: VecDeque::new(),
            chat_limiters: BySeat::new(create_chat_limiter(), create_chat_limiter()),
            expires_at: now,
            is_closed: false,
        };
        let lifetime = room.get_lifetime();
        room.expires_at +=
            lifetime.saturating_sub(idle_time).max(lifetime.min(MIN_LIFETIME_AFTER_RESTART));
        room
    }

    pub fn metadata(&self) -> &RoomMetadata {
        &self.metadata
    }

    /// Connects `outbox` to the seat of `token`, or else seats `new_player` in the free seat.
    pub async fn take_seat(
        &mut self,
        token: Key,
        new_player: Option<Player>,
        outbox: &Outbox,
    ) -> Result<(), ProtocolError> {
        let (members, token_hash) = (&self.metadata.members, token.commitment());
        let has_token = |member: &Member| member.token_hash == token_hash && !member.has_left;
        let own_seat =
            Seat::BOTH.into_iter().find(|&seat| members[seat].as_ref().is_some_and(has_token));
        let seat = match (own_seat, new_player) {
            _ if self.is_closed || self.is_abandoned() => return Err(no_room_error()),
            (Some(seat), _) => {
                if self.round.is_none() && self.journal.needs_rewrite() {
                    self.update_metadata(|_| {}).await?;
                }
                seat
            }
            (None, None) => {
                return Err(
                    ErrorCode::WrongToken.with_message("that token holds no seat in this room")
                );
            }
            (None, Some(_)) if members.second.is_some() => {
                return Err(
                    ErrorCode::SeatsTaken.with_message("both seats are taken, but you may watch")
                );
            }
            (None, Some(player)) => {
                let member = Some(Member::new(player.clone(), token));
                self.update_metadata(|metadata| metadata.members.second = member).await?;
                self.broadcast_message(&ServerMessage::Arrived { seat: Seat::Second, player });
                Seat::Second
            }
        };
        if let Some(earlier) = self.players[seat].replace(outbox.clone()) {
            earlier.close(
                ErrorCode::Replaced.with_message("your seat has been opened somewhere else"),
            );
        }
        self.resume_turn_timer();
        self.welcome_client(Some(seat), outbox);
        self.advance().await;
        Ok(())
    }

    pub fn add_watcher(&mut self, outbox: &Outbox) -> Result<(), ProtocolError> {
        if self.is_closed {
            return Err(no_room_error());
        }
        if self.watchers.len() >= self.limits.max_watchers {
            return Err(
                ErrorCode::Busy.with_message("the room has as many watchers as it can take")
            );
        }
        self.watchers.push(outbox.clone());
        self.welcome_client(None, outbox);
        Ok(())
    }

    pub fn handle_disconnect(&mut self, outbox: &Outbox) {
        let seat = self.find_seat(outbox);
        if let Some(seat) = seat {
            // Reconnecting must not extend the time to send a share.
            if self.get_claim_wait(seat.other()).is_none() {
                self.awaited_since[seat] = Instant::now();
            }
            self.players[seat] = None;
            self.expires_at = Instant::now() + self.get_lifetime();
        } else if self.watchers.extract_if(.., |watcher| watcher == outbox).count() == 0 {
            return;
        }
        self.log_client_event(seat, outbox, "left");
        self.broadcast_presence();
    }

    /// Closes the room if it has expired or been abandoned. Returns whether this call closed it.
    pub fn close_if_unused(&mut self) -> bool {
        let has_expired = !self.has_connected_player() && self.expires_at <= Instant::now();
        if self.is_closed || !(has_expired || self.is_abandoned()) {
            return false;
        }
        self.is_closed = true;
        self.journal.remove_file();
        let error = ErrorCode::RoomClosed.with_message("the room has closed");
        self.iter_outboxes().for_each(|outbox| outbox.close(error.clone()));
        log::info!(
            "room {} {}",
            self.format_log_name(),
            if has_expired { "expired" } else { "closed" }
        );
        true
    }

    async fn update_metadata(
        &mut self,
        change: impl FnOnce(&mut RoomMetadata),
    ) -> Result<(), ProtocolError> {
        let mut metadata = self.metadata.clone();
        change(&mut metadata);
        let round = self.round.as_ref();
        self.journal.rewrite(&metadata, round.map(|round| &round.metadata), round).await?;
        self.metadata = metadata;
        Ok(())
    }

    async fn append_line(&mut self, value: &(impl Serialize + Sync)) -> Result<(), ProtocolError> {
        if self.journal.needs_rewrite() {
            self.update_metadata(|_| {}).await?;
        }
        self.journal.append_line(value).await
    }

    /// After a restart, no clock runs until both players are connected.
    fn resume_turn_timer(&mut self) {
        if let (Some(round), BySeat { first: Some(_), second: Some(_) }) =
            (&mut self.round, &self.players)
            && round.is_turn_timer_stopped()
        {
            round.restart_turn_timer();
        }
    }

    fn get_round_in_play(&self) -> Option<&Round> {
        self.round.as_ref().filter(|round| round.is_in_play())
    }

    fn has_connected_player(&self) -> bool {
        self.players.first.is_some() || self.players.second.is_some()
    }

    /// Whether no round can start, and no player has a result left to receive.
    fn is_abandoned(&self) -> bool {
        let has_left = |seat: &Seat| self.get_seat_status(*seat) == SeatStatus::Left;
        if self.round.is_some() {
            Seat::BOTH.iter().all(has_left)
        } else {
            Seat::BOTH.iter().any(has_left)
        }
    }

    fn get_lifetime(&self) -> Duration {
        let has_result = |&seat: &Seat| {
            self.has_acknowledged_end[seat] || self.get_seat_status(seat) == SeatStatus::Left
        };
        if self.round.is_none() || Seat::BOTH.iter().all(has_result) {
            self.limits.unused_room_lifetime
        } else {
            self.limits.abandoned_room_lifetime
        }
    }

    fn get_seat_status(&self, seat: Seat) -> SeatStatus {
        match &self.metadata.members[seat] {
            None => SeatStatus::Free,
            Some(member) if member.has_left => SeatStatus::Left,
            Some(_) if self.players[seat].is_some() => SeatStatus::Connected,
            Some(_) => SeatStatus::Disconnected,
        }
    }

    fn find_seat(&self, outbox: &Outbox) -> Option<Seat> {
        Seat::BOTH.into_iter().find(|&seat| self.players[seat].as_ref() == Some(outbox))
    }

    fn iter_outboxes(&self) -> impl Iterator<Item = &Outbox> {
        self.players.first.iter().chain(&self.players.second).chain(&self.watchers)
    }

    fn welcome_client(&self, seat: Option<Seat>, outbox: &Outbox) {
        self.log_client_event(seat, outbox, "joined");
        outbox.send(&to_text(&self.create_snapshot(seat)));
        let presence = to_text(&ServerMessage::Presence(self.get_presence().into()));
        self.iter_outboxes()
            .filter(|other| *other != outbox)
            .for_each(|other| other.send(&presence));
    }

    fn broadcast_message(&self, message: &ServerMessage) {
        let text = to_text(message);
        self.iter_outboxes().for_each(|outbox| outbox.send(&text));
    }

    fn broadcast_presence(&self) {
        self.broadcast_message(&ServerMessage::Presence(self.get_presence().into()));
    }

    fn broadcast_snapshot(&self) {
        self.iter_outboxes().for_each(|outbox| {
            outbox.send(&to_text(&self.create_snapshot(self.find_seat(outbox))))
        });
    }

    /// Half of the code, which identifies the room in a log but is not enough to enter it.
    fn format_log_name(&self) -> String {
        format!("{:.5} ({})", self.metadata.code.to_string(), self.metadata.config.game)
    }

    fn log_client_event(&self, seat: Option<Seat>, outbox: &Outbox, verb: &str) {
        let member = seat.and_then(|seat| self.metadata.members[seat].as_ref());
        let name = member.map_or("a watcher".into(), |member| format!("{:?}", member.player.name));
        log::info!("{name} at {} {verb} room {}", outbox.address, self.format_log_name());
    }
}
