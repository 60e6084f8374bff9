//! Applies connection events and server messages to a `Client`.

use std::time::{Duration, Instant};

use game_core::BySeat;

use super::{
    Client, ConnectionState, Game, PendingCommands, Room, Update, VerificationError,
    connection::ConnectionEvent, game::to_malformed_error,
};
use crate::{
    NetworkRules,
    protocol::{
        Command, Draw, EndReason, ErrorCode, MAX_CHAT_HISTORY, ProtocolError, ServerMessage,
        Snapshot, VERSION, parse_json, to_json,
    },
};

impl<R: NetworkRules> Client<R> {
    pub(crate) fn handle_event(&mut self, event: ConnectionEvent) -> Update {
        match event {
            _ if matches!(self.connection_state, ConnectionState::Closed(_)) => {}
            ConnectionEvent::Connected { commands, authenticated } => {
                self.connection = Some((commands, authenticated))
            }
            ConnectionEvent::ResendDue => self.send_pending_commands(),
            ConnectionEvent::Lost { error, will_retry } => {
                let has_left = self.pending.leave && error.code == ErrorCode::NoRoom;
                if will_retry && !has_left {
                    self.connection_state = ConnectionState::Retrying(error);
                } else {
                    self.close_connection(error);
                }
            }
            ConnectionEvent::Message(message) => match self.handle_server_message(message) {
                Ok(update) => return update,
                Err(error) => self.close_connection(to_malformed_error(format_args!(
                    "the server sent something impossible: {error}"
                ))),
            },
        }
        Update::Room
    }

    fn close_connection(&mut self, error: ProtocolError) {
        self.connection_state = ConnectionState::Closed(error);
        self.stop_sender.close();
    }

    fn handle_server_message(&mut self, message: ServerMessage) -> Result<Update, ProtocolError> {
        Ok(match (message, &mut self.room, &mut self.game) {
            (ServerMessage::Welcome(snapshot), ..) => self.load_snapshot(*snapshot)?,
            (ServerMessage::Arrived { seat, player }, Some(room), _) => {
                room.players[seat] = Some(player);
                Update::Room
            }
            (ServerMessage::Presence(presence), Some(room), _) => {
                let is_new_offer = room.presence.commitment != presence.commitment;
                room.presence = *presence;
                if is_new_offer {
                    self.send_readiness();
                }
                self.handle_presence();
                Update::Room
            }
            (ServerMessage::Moved { played }, Some(room), Some(game)) if game.end.is_none() => {
                let playback = game.push_move(&played)?;
                (room.presence.draw, room.presence.takeback) = (None, None);
                let is_timed = game.clock.is_some() && game.status().turn().is_some();
                self.turn_started_at = is_timed.then(|| Instant::now() + playback);
                (self.pending.action, self.claimable_at, self.has_agreed_to_takeback) =
                    (None, None, false);
                self.check_answered_draw();
                Update::Moved
            }
            (ServerMessage::Ended(end), _, Some(game)) => {
                game.end = Some(*end);
                (self.turn_started_at, self.claimable_at) = (None, None);
                self.handle_end();
                Update::Ended
            }
            (ServerMessage::Chat(message), Some(room), _) => {
                room.chat.drain(..room.chat.len().saturating_sub(MAX_CHAT_HISTORY - 1));
                room.chat.push(message);
                Update::Chat
            }
            (ServerMessage::Gesture { seat, gesture }, ..) => Update::Gesture(seat, gesture),
            (ServerMessage::Rejected(error), ..) => {
                // Whatever made an action stale has cancelled it, and a newer one may be pending.
                if !(error.code.is_retryable()
                    || matches!(error.code, ErrorCode::Stale | ErrorCode::NotAllowed))
                {
                    self.pending.action = None;
                }
                Update::Rejected(error)
            }
            _ => return Err(to_malformed_error("a message is out of order")),
        })
    }

    fn load_snapshot(&mut self, snapshot: Snapshot) -> Result<Update, ProtocolError> {
        let Snapshot { config, seat, players, presence, round, chat, .. } = snapshot;
        if config.game != self.kind.id {
            return Err(to_malformed_error("the room plays another game"));
        }
        let (options, time_control) =
            (parse_json("the options", config.options.get())?, config.time_control);
        let mut game = round
            .map(|round| Game::from_round(self.kind, &options, time_control, round))
            .transpose()?;
        let update = game.as_mut().map_or(Update::Room, |game| self.compare_game(game));
        let (variant, listed) = (config.variant, config.listed);
        self.room =
            Some(Room { variant, options, listed, time_control, seat, players, presence, chat });
        (self.game, self.connection_state) = (game, ConnectionState::Online);
        if let Some((_, authenticated)) = &self.connection {
            self.ticket.address = authenticated.clone();
        }

        self.check_answered_draw();
        self.handle_presence();
        self.handle_end();
        self.send_pending_commands();
        Ok(update)
    }

    /// Classifies how `game` differs from the current one, and drops obsolete pending commands.
    fn compare_game(&mut self, game: &mut Game<R>) -> Update {
        let Some(known) = self.game.as_ref().filter(|known| known.round() == game.round()) else {
            // A round that this client saw begin must not claim to be exempt from today's checks.
            let is_downgraded = self.room.is_some() && game.version != VERSION;
            game.violation = is_downgraded.then_some(VerificationError::Rewritten);
            self.pending =
                PendingCommands { leave: self.pending.leave, ..PendingCommands::default() };
            self.has_agreed_to_takeback = false;
            return Update::Reset;
        };
        let (old, new) = (known.moves(), game.moves());
        let is_takeback = game.takeback_count != known.takeback_count;
        let common_length = old
            .iter()
            .zip(new)
            .take_while(|(old, new)| old.event == new.event && old.shares == new.shares)
            .count();
        let is_permitted = match &old[common_length..] {
            [] => true,
            removed => {
                is_takeback
                    && (self.has_agreed_to_takeback || self.seat().is_none())
                    && removed.iter().all(|played| played.shares.is_none())
            }
        };
        let get_commitments =
            |game: &Game<R>| (game.version, game.commitment, game.contributions, game.deal_shares);
        let keeps_end = known.end.is_none() || (game.end == known.end && new.len() == old.len());
        let is_consistent =
            is_permitted && keeps_end && get_commitments(known) == get_commitments(game);
        let new_move_count = (is_consistent && !is_takeback).then(|| new.len() - old.len());
        let update = match (new_move_count, game.end == known.end) {
            (Some(0), true) => Update::Room,
            (Some(0), false) => Update::Ended,
            (Some(1), true) => Update::Moved,
            _ => Update::Reset,
        };
        game.violation =
            known.violation.or((!is_consistent).then_some(VerificationError::Rewritten));
        if !matches!(update, Update::Room) {
            (self.pending.action, self.has_agreed_to_takeback) = (None, false);
        }
        update
    }

    /// Updates the timers, and answers any draw.
    fn handle_presence(&mut self) {
        let Some(Room { seat, presence, .. }) = &self.room else { return };
        let (now, to_duration) =
            (Instant::now(), |millis: u32| Duration::from_millis(millis.into()));
        self.turn_started_at = presence.turn_elapsed_millis.and_then(|millis| match millis {
            ..0 => now.checked_add(to_duration(millis.unsigned_abs())),
            _ => now.checked_sub(to_duration(millis.unsigned_abs())),
        });
        let Some(seat) = *seat else { return };
        self.claimable_at =
            presence.claim_wait_millis[seat].map(|millis| now + to_duration(millis));
        self.has_agreed_to_takeback |= presence.takeback == Some(seat);
        if let Some(draw) =
            presence.draw.clone().filter(|draw| draw.missing[seat] && self.is_next_draw(draw))
        {
            self.answer_draw(draw);
        }
    }

    /// Whether `draw` is the one that the current position calls for. A share for any later draw
    /// would let the server see a roll in advance.
    fn is_next_draw(&self, draw: &Draw) -> bool {
        match (self.game().filter(|game| game.end.is_none()), &draw.pending) {
            (None, pending) => {
                (draw.round, draw.number) == (self.get_next_round_number(), 0) && pending.is_none()
            }
            (Some(game), _) if (draw.round, draw.commitment) != (game.round(), game.commitment) => {
                false
            }
            (Some(game), None) => draw.number == 0 && draw.share_hashes == game.contributions,
            (Some(game), Some(pending)) => {
                (draw.number, pending.index) == (game.count_draws() + 1, game.moves().len())
            }
        }
    }

    fn answer_draw(&mut self, draw: Draw) {
        let Draw { round, number, commitment, .. } = draw;
        self.send_command(Command::Reveal {
            round,
            number,
            share: self.ticket.derive_share(commitment, round, number),
        });
        // The first version of a draw is the binding one.
        if self
            .answered_draw
            .as_ref()
            .is_none_or(|answered| (answered.round, answered.number) != (round, number))
        {
            self.answered_draw = Some(draw);
        }
    }

    /// Checks that the draw that this client answered was applied to the action and the commitments that it named.
    fn check_answered_draw(&mut self) {
        let (Some(draw), Some(game)) = (&self.answered_draw, &mut self.game) else { return };
        let is_honored = match &draw.pending {
            _ if draw.round != game.round() => return,
            None => {
                // A rematch swaps the seats after the draw.
                let swapped = BySeat::new(draw.share_hashes.second, draw.share_hashes.first);
                draw.commitment == game.commitment
                    && [draw.share_hashes, swapped].contains(&game.contributions)
            }
            Some(pending) => match (game.moves().get(pending.index), game.end) {
                (Some(played), _) => {
                    played.shares.is_some()
                        && played.seat == pending.seat
                        && to_json(&played.action).get() == pending.action.get()
                }
                (None, Some(end)) => end.reason != EndReason::Abort,
                (None, None) if game.moves().len() == pending.index => return,
                (None, None) => false,
            },
        };
        game.violation = game.violation.or((!is_honored).then_some(VerificationError::Rewritten));
        self.answered_draw = None;
    }

    fn handle_end(&mut self) {
        let Some(round) = self.game().filter(|game| game.end.is_some()).map(Game::round) else {
            return;
        };
        (self.pending.action, self.pending.resign) = (None, false);
        self.check_answered_draw();
        if self.seat().is_some() {
            self.send_command(Command::AcknowledgeEnd { round });
        }
    }
}
