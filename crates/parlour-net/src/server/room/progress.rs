//! Transitions that the server makes itself: completing a draw, and ending a round.

use std::time::{Duration, Instant};

use game_core::{BySeat, Outcome, Seat};

use super::Room;
use crate::{
    Key,
    protocol::{Draw, EndReason, ErrorCode, Move, ProtocolError, ServerMessage, Share},
    server::round::Round,
};

const STORAGE_RETRY_DELAY: Duration = Duration::from_secs(1);

impl Room {
    /// Applies the transitions that are due, and schedules the next call.
    pub async fn advance(&mut self) {
        let deadline = match self.apply_due_transitions().await {
            Ok(()) => self.round.as_ref().and_then(Round::get_clock_deadline).map(|(_, time)| time),
            Err(error) => {
                self.broadcast_message(&ServerMessage::Rejected(error.clone()));
                (error.code == ErrorCode::Storage).then(|| Instant::now() + STORAGE_RETRY_DELAY)
            }
        };
        if let Some(deadline) = deadline {
            self.players
                .first
                .iter()
                .chain(&self.players.second)
                .for_each(|outbox| outbox.set_deadline(deadline));
        }
    }

    pub(super) async fn apply_due_transitions(&mut self) -> Result<(), ProtocolError> {
        if let BySeat { first: Some(first), second: Some(second) } = self.received_shares
            && let Some(draw) = self.get_draw()
        {
            self.complete_draw(draw, BySeat::new(first, second)).await?;
        }
        let round = self.get_round_in_play().filter(|round| !round.needs_deal_shares());
        if let Some(outcome) = round.and_then(|round| round.get_status().outcome()) {
            self.end_round(outcome, EndReason::Rules).await?;
        } else if let Some(seat) = self.find_expired_seat() {
            self.end_round(Outcome::Won(seat.other()), EndReason::Timeout).await?;
        }
        Ok(())
    }

    pub(super) fn find_expired_seat(&self) -> Option<Seat> {
        let (seat, deadline) = self.round.as_ref()?.get_clock_deadline()?;
        (deadline <= Instant::now()).then_some(seat)
    }

    async fn complete_draw(
        &mut self,
        draw: Draw,
        shares: BySeat<Share>,
    ) -> Result<(), ProtocolError> {
        match (self.get_round_in_play(), draw.pending) {
            (Some(round), Some(pending)) => {
                return self.commit_move(round.resolve_pending_move(pending, shares)?).await;
            }
            (Some(round), None) => {
                self.round = Some(round.restore_hidden_state(&self.metadata.config, shares)?)
            }
            (None, _) => self.start_round(draw.round, shares).await?,
        }
        self.received_shares = BySeat::default();
        self.resume_turn_timer();
        self.broadcast_snapshot();
        Ok(())
    }

    /// A rematch swaps the seats.
    async fn start_round(
        &mut self,
        number: u32,
        mut shares: BySeat<Share>,
    ) -> Result<(), ProtocolError> {
        let (mut metadata, is_rematch) = (self.metadata.clone(), self.round.is_some());
        if is_rematch {
            swap_seats(&mut shares);
            swap_seats(&mut metadata.members);
        }
        let secret = std::mem::replace(&mut metadata.next_secret, Key::random());
        for seat in Seat::BOTH {
            metadata.members[seat].iter_mut().for_each(|member| member.contribution = None);
        }
        let round = Round::deal(&metadata.config, number, secret, shares)?;
        self.journal.rewrite(&metadata, Some(&round.metadata), None).await?;

        (self.metadata, self.round) = (metadata, Some(round));
        self.has_acknowledged_end = BySeat::default();
        if is_rematch {
            swap_seats(&mut self.players);
            swap_seats(&mut self.awaited_since);
            self.chat_history.iter_mut().for_each(|message| message.seat = message.seat.other());
        }
        Ok(())
    }

    pub(super) async fn commit_move(&mut self, played: Move) -> Result<(), ProtocolError> {
        self.append_line(&played).await?;
        self.round.as_mut().map(|round| round.play_move(played.clone())).transpose()?;
        self.received_shares = BySeat::default();
        self.broadcast_message(&ServerMessage::Moved { played: played.into() });
        // On a move, clients assume that both players are present.
        if Seat::BOTH.iter().any(|&seat| self.players[seat].is_none()) {
            self.broadcast_presence();
        }
        Ok(())
    }

    /// Ends the round in play, if there is one. A result on the board overrides `outcome` and `reason`.
    pub(super) async fn end_round(
        &mut self,
        outcome: Outcome,
        reason: EndReason,
    ) -> Result<(), ProtocolError> {
        let Some(round) = self.round.as_mut().filter(|round| round.is_in_play()) else {
            return Ok(());
        };
        let result = round
            .get_status()
            .outcome()
            .map_or((outcome, reason), |outcome| (outcome, EndReason::Rules));
        let (mut metadata, round_metadata) =
            (self.metadata.clone(), round.to_ended_metadata(result));
        if let (Outcome::Won(seat), _) = result {
            metadata.members[seat].iter_mut().for_each(|member| member.win_count += 1);
        }
        self.journal.rewrite(&metadata, Some(&round_metadata), Some(round)).await?;

        (self.metadata, round.metadata) = (metadata, round_metadata);
        self.received_shares = BySeat::default();
        if let Some(end) = round.get_end() {
            self.broadcast_message(&ServerMessage::Ended(end.into()));
        }
        self.broadcast_presence();
        Ok(())
    }
}

fn swap_seats<T>(values: &mut BySeat<T>) {
    std::mem::swap(&mut values.first, &mut values.second);
}
