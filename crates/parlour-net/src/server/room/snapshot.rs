//! The room's state in the forms that clients receive.

use std::time::{Duration, Instant};

use game_core::{BySeat, Seat};

use super::Room;
use crate::{
    protocol::{Draw, Presence, RoomSummary, ServerMessage, Snapshot},
    server::{journal::RoomMetadata, round::Round},
};

impl Room {
    pub fn create_summary(&self) -> RoomSummary {
        let RoomMetadata { code, config, members, .. } = &self.metadata;
        let get_name = |&seat: &Seat| Some(members[seat].as_ref()?.player.name.clone());
        RoomSummary {
            code: *code,
            game: config.game.clone(),
            variant: config.variant.clone(),
            time_control: config.time_control,
            names: Seat::BOTH.iter().filter_map(get_name).collect(),
        }
    }

    /// Returns the summary if the room is listed, attended and not finished.
    pub fn create_listing(&self) -> Option<RoomSummary> {
        let is_active =
            self.has_connected_player() && self.round.as_ref().is_none_or(Round::is_in_play);
        (self.metadata.config.listed && is_active).then(|| self.create_summary())
    }

    pub(super) fn create_snapshot(&self, seat: Option<Seat>) -> ServerMessage {
        let RoomMetadata { code, config, members, .. } = self.metadata.clone();
        ServerMessage::Welcome(Box::new(Snapshot {
            code,
            config,
            seat,
            players: members.map(|member| Some(member?.player)),
            presence: self.get_presence(),
            round: self.round.as_ref().map(Round::to_public),
            chat: self.chat_history.iter().cloned().collect(),
        }))
    }

    pub(super) fn get_presence(&self) -> Presence {
        let (members, round) = (&self.metadata.members, self.get_round_in_play());
        Presence {
            seats: BySeat::from_fn(|seat| self.get_seat_status(seat)),
            ready: BySeat::from_fn(|seat| {
                members[seat].as_ref().is_some_and(|member| member.contribution.is_some())
            }),
            watchers: self.watchers.len(),
            commitment: round.is_none().then(|| self.metadata.next_secret.commitment()),
            wins: BySeat::from_fn(|seat| {
                members[seat].as_ref().map_or(0, |member| member.win_count)
            }),
            takeback: round.and_then(|round| round.takeback_request),
            draw: self.get_draw(),
            // Rounded up, so that a client that waits this long is not refused.
            claim_wait_millis: BySeat::from_fn(|seat| {
                Some(self.get_claim_wait(seat)?.as_micros().div_ceil(1000) as u32)
            }),
            turn_elapsed_millis: round.and_then(Round::get_turn_elapsed_millis),
        }
    }

    /// Returns the draw of the round in play, or else the deal of the next round once both players are ready.
    pub(super) fn get_draw(&self) -> Option<Draw> {
        let missing = self.received_shares.map(|share| share.is_none());
        if let Some(round) = self.get_round_in_play() {
            return Some(Draw { missing, ..round.get_draw()? });
        }
        let get_contribution = |seat| self.metadata.members[seat].as_ref()?.contribution;
        Some(Draw {
            share_hashes: BySeat::new(
                get_contribution(Seat::First)?,
                get_contribution(Seat::Second)?,
            ),
            round: self.round.as_ref().map_or(1, |round| round.metadata.number.wrapping_add(1)),
            number: 0,
            commitment: self.metadata.next_secret.commitment(),
            missing,
            pending: None,
        })
    }

    /// Returns how long `seat` must wait to claim the round, if its opponent is disconnected or is withholding a share.
    pub(super) fn get_claim_wait(&self, seat: Seat) -> Option<Duration> {
        let (round, opponent) = (self.get_round_in_play()?, seat.other());
        let is_drawing = round.pending_move.is_some() || round.needs_deal_shares();
        let is_absent = self.players[opponent].is_none()
            || (is_drawing && self.received_shares[opponent].is_none());
        is_absent.then(|| self.awaited_since[opponent] + self.limits.claim_timeout - Instant::now())
    }
}
