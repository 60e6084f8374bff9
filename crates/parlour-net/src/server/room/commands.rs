//! Validation and handling of the clients' commands.

use std::time::Instant;

use game_core::{Outcome, Seat};

use super::Room;
use crate::{
    Key,
    protocol::{
        ChatMessage, Command, EndReason, ErrorCode, Json, MAX_CHAT_CHARS, MAX_CHAT_HISTORY,
        MAX_GESTURE_BYTES, ProtocolError, ServerMessage, Share, to_text, validate_line,
    },
    server::{
        outbox::Outbox,
        round::{Resolution, Round},
    },
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CommandEffect {
    /// An action or a share was accepted. The rules bound how often that can happen.
    AdvancedGame,
    Other,
}

impl Room {
    pub async fn handle_command(
        &mut self,
        sender: &Outbox,
        command: Command,
    ) -> Result<CommandEffect, ProtocolError> {
        if self.is_closed {
            return Ok(CommandEffect::Other);
        }
        // A command that arrives after a clock has expired must not be applied.
        if self.find_expired_seat().is_some() {
            self.apply_due_transitions().await?;
        }
        let result = self.dispatch_command(sender, command).await;
        self.advance().await;
        result
    }

    async fn dispatch_command(
        &mut self,
        sender: &Outbox,
        command: Command,
    ) -> Result<CommandEffect, ProtocolError> {
        match (self.find_seat(sender), command) {
            (seat, Command::Leave) => {
                if let Some(seat) = seat {
                    self.vacate_seat(seat).await?;
                }
                sender.close(ErrorCode::Left.with_message("you have left the room"));
                self.handle_disconnect(sender);
            }
            (None, _) => {
                return Err(ErrorCode::Watching.with_message("only the players can do that"));
            }
            (Some(seat), Command::Ready { commitment, contribution }) => {
                self.set_ready(seat, commitment, contribution).await?
            }
            (Some(seat), Command::Reveal { round, number, share }) => {
                return self.receive_share(seat, round, number, share);
            }
            (Some(seat), Command::Act { round, index, action }) => {
                return self
                    .play_action(seat, round, index, &action)
                    .await
                    .map(|()| CommandEffect::AdvancedGame);
            }
            (Some(seat), Command::Resign { round }) => {
                self.check_round(round)?;
                self.end_round(Outcome::Won(seat.other()), EndReason::Resignation).await?;
            }
            (Some(_), Command::Abort { round }) => {
                let round = self.check_round(round)?;
                if !round.moves().is_empty() || round.pending_move.is_some() {
                    return Err(ErrorCode::NotAllowed
                        .with_message("a game can be aborted only before its first move"));
                }
                self.end_round(Outcome::Finished, EndReason::Abort).await?;
            }
            (Some(seat), Command::Claim { round }) => {
                self.check_round(round)?;
                if self.get_claim_wait(seat).is_none_or(|wait| !wait.is_zero()) {
                    let seconds = self.limits.claim_timeout.as_secs();
                    return Err(ErrorCode::NotAllowed.with_message(format_args!(
                        "a game can be claimed only from an opponent who has been away for {seconds} seconds"
                    )));
                }
                self.end_round(Outcome::Won(seat), EndReason::Absence).await?;
            }
            (Some(seat), Command::RequestTakeback { round, index }) => {
                let round = self.check_position(round, index)?;
                round.find_takeback_index(seat)?;
                round.takeback_request.get_or_insert(seat);
                self.broadcast_presence();
            }
            (Some(seat), Command::AnswerTakeback { round, index, accept }) => {
                self.answer_takeback(seat, round, index, accept).await?
            }
            (Some(seat), Command::AcknowledgeEnd { round: number }) => {
                let has_ended =
                    |round: &Round| round.metadata.number == number && !round.is_in_play();
                self.has_acknowledged_end[seat] |= self.round.as_ref().is_some_and(has_ended);
            }
            (Some(seat), Command::Chat(text)) => self.broadcast_chat(seat, &text)?,
            (Some(_), Command::Gesture(gesture)) if gesture.get().len() > MAX_GESTURE_BYTES => {
                return Err(ErrorCode::TooLarge.with_message(format_args!(
                    "a gesture may have at most {MAX_GESTURE_BYTES} bytes"
                )));
            }
            (Some(seat), Command::Gesture(gesture)) => {
                let text = to_text(&ServerMessage::Gesture { seat, gesture });
                self.iter_outboxes()
                    .filter(|outbox| *outbox != sender)
                    .for_each(|outbox| outbox.send_if_idle(&text));
            }
        }
        Ok(CommandEffect::Other)
    }

    async fn set_ready(
        &mut self,
        seat: Seat,
        commitment: Key,
        contribution: Key,
    ) -> Result<(), ProtocolError> {
        let presence = self.get_presence();
        if presence.commitment != Some(commitment) {
            return Err(ErrorCode::Stale.with_message("that game is not on offer"));
        }
        if !presence.ready[seat] {
            self.update_metadata(|metadata| {
                metadata.members[seat]
                    .iter_mut()
                    .for_each(|member| member.contribution = Some(contribution));
            })
            .await?;
            self.broadcast_presence();
        }
        Ok(())
    }

    /// Ignores a share that is late or repeated, because clients answer every `Draw` that they see.
    fn receive_share(
        &mut self,
        seat: Seat,
        round: u32,
        number: usize,
        share: Share,
    ) -> Result<CommandEffect, ProtocolError> {
        let draw = self
            .get_draw()
            .filter(|draw| (draw.round, draw.number) == (round, number) && draw.missing[seat]);
        let Some(draw) = draw else { return Ok(CommandEffect::Other) };
        if share.value.commitment() != draw.share_hashes[seat] {
            return Err(
                ErrorCode::NotAllowed.with_message("that share does not match its commitment")
            );
        }
        self.received_shares[seat] = Some(share);
        Ok(CommandEffect::AdvancedGame)
    }

    async fn play_action(
        &mut self,
        seat: Seat,
        round: u32,
        index: usize,
        action: &Json,
    ) -> Result<(), ProtocolError> {
        let max_moves = self.limits.max_moves;
        let round = self.check_position(round, index)?;
        if index >= max_moves {
            return Err(ErrorCode::TooLarge
                .with_message(format_args!("a game has at most {max_moves} moves")));
        }
        let result = match round.resolve_action(seat, action)? {
            Resolution::Move(played) => self.commit_move(played).await,
            Resolution::NeedsDraw(pending) => self.append_line(&pending).await.map(|()| {
                if let Some(round) = &mut self.round {
                    (round.pending_move, round.takeback_request) = (Some(pending), None);
                }
                for seat in Seat::BOTH.into_iter().filter(|&seat| self.players[seat].is_some()) {
                    self.awaited_since[seat] = Instant::now();
                }
                self.broadcast_presence();
            }),
        };
        // A player must not lose on time because the server cannot save.
        if let Some(round) = self
            .round
            .as_mut()
            .filter(|round| result.is_err() && round.get_clock_deadline().is_some())
        {
            round.restart_turn_timer();
            self.broadcast_presence();
        }
        result
    }

    async fn answer_takeback(
        &mut self,
        seat: Seat,
        round: u32,
        index: usize,
        accept: bool,
    ) -> Result<(), ProtocolError> {
        let config = self.metadata.config.clone();
        let round = self.check_position(round, index)?;
        if round.takeback_request != Some(seat.other()) {
            return Err(ErrorCode::Stale.with_message("your opponent has not asked for a takeback"));
        }
        if !accept {
            round.takeback_request = None;
            self.broadcast_presence();
            return Ok(());
        }
        let mut earlier = round.take_back_move(&config, seat.other())?;
        self.journal.rewrite(&self.metadata, Some(&earlier.metadata), Some(&earlier)).await?;
        earlier.restart_turn_timer();
        self.round = Some(earlier);
        self.broadcast_snapshot();
        Ok(())
    }

    fn broadcast_chat(&mut self, seat: Seat, text: &str) -> Result<(), ProtocolError> {
        let text = validate_line("a chat message", text, MAX_CHAT_CHARS)
            .map_err(|error| ErrorCode::NotAllowed.with_message(error))?;
        if !self.chat_limiters[seat].try_take_token() {
            return Err(ErrorCode::NotAllowed.with_message("too many chat messages: wait a moment"));
        }
        if self.chat_history.len() == MAX_CHAT_HISTORY {
            self.chat_history.pop_front();
        }
        let message = ChatMessage { seat, text };
        self.chat_history.push_back(message.clone());
        self.broadcast_message(&ServerMessage::Chat(message));
        Ok(())
    }

    async fn vacate_seat(&mut self, seat: Seat) -> Result<(), ProtocolError> {
        self.end_round(Outcome::Won(seat.other()), EndReason::Resignation).await?;
        self.update_metadata(|metadata| {
            if let Some(member) = &mut metadata.members[seat] {
                (member.has_left, member.contribution) = (true, None);
            }
        })
        .await
    }

    /// Returns the round `number` if it is in play.
    fn check_round(&mut self, number: u32) -> Result<&mut Round, ProtocolError> {
        let round = self
            .round
            .as_mut()
            .filter(|round| round.metadata.number == number && round.is_in_play());
        round.ok_or_else(|| ErrorCode::Stale.with_message("that game is not being played"))
    }

    /// Returns the round `number` if it has exactly `index` moves and awaits an action.
    fn check_position(&mut self, number: u32, index: usize) -> Result<&mut Round, ProtocolError> {
        let round = self.check_round(number)?;
        if index != round.moves().len() || round.pending_move.is_some() {
            return Err(ErrorCode::Stale.with_message("the game has moved on"));
        }
        if round.needs_deal_shares() {
            return Err(ErrorCode::Stale
                .with_message("the game resumes when both players have reconnected"));
        }
        Ok(round)
    }
}
