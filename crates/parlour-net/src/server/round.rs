//! One game in a room: its moves, its randomness and its clock. It performs no I/O.

use std::time::{Duration, Instant};

use game_core::{BySeat, Clock, Outcome, Seat, Status};
use serde::{Deserialize, Serialize};

use crate::{
    Key,
    chance::{create_draw_rng, create_version_1_rng, resolve_without_chance},
    dyn_game::{DynGame, find_game_factory},
    protocol::{
        self, Draw, End, EndReason, ErrorCode, Json, Move, PendingMove, ProtocolError, RoomConfig,
        Share, VERSION,
    },
};

/// In an untimed round, at most this much of a move's duration counts as playing time.
const MAX_COUNTED_MOVE_TIME: Duration = Duration::from_mins(5);

/// The stored state of a round, apart from its moves.
#[derive(Clone, Serialize, Deserialize)]
pub struct RoundMetadata {
    pub number: u32,
    /// The protocol version under which the round began.
    #[serde(default)]
    pub version: u32,
    secret: Key,
    contributions: BySeat<Key>,
    /// Never stored for a game with hidden state, except under version 1.
    setup: Option<Json>,
    /// For a game with hidden state, stored only once the round has ended.
    #[serde(default)]
    deal_shares: Option<BySeat<Share>>,
    #[serde(default)]
    takeback_count: u32,
    #[serde(default)]
    pub result: Option<(Outcome, EndReason)>,
}

/// What an action leads to.
pub enum Resolution {
    Move(Move),
    /// The event depends on chance.
    NeedsDraw(PendingMove),
}

pub struct Round {
    pub metadata: RoundMetadata,
    pub pending_move: Option<PendingMove>,
    pub takeback_request: Option<Seat>,
    game: Box<dyn DynGame>,
    has_hidden_state: bool,
    /// In memory only, while `metadata` must not hold them.
    deal_shares: Option<BySeat<Share>>,
    moves: Vec<Move>,
    /// The number of the next draw, and the hashes that its shares must have.
    next_draw: (usize, BySeat<Key>),
    clock: Option<Clock>,
    /// `None` after a restart, until both players are connected.
    turn_started_at: Option<Instant>,
}

impl Round {
    /// Deals a new round from the players' `shares`.
    pub fn deal(
        config: &RoomConfig,
        number: u32,
        secret: Key,
        shares: BySeat<Share>,
    ) -> Result<Self, ProtocolError> {
        let factory = find_game_factory(&config.game)?;
        let is_public = !factory.has_hidden_state();
        let deal_setup =
            || factory.deal_setup(&config.options, &mut create_draw_rng(secret, shares));
        let metadata = RoundMetadata {
            number,
            version: VERSION,
            secret,
            contributions: shares.map(|share| share.value.commitment()),
            setup: is_public.then(deal_setup).transpose()?,
            deal_shares: is_public.then_some(shares),
            takeback_count: 0,
            result: None,
        };
        Self::start(config, metadata, Some(shares))
    }

    /// Creates the round before its first move. Without a stored setup or `deal_shares`, it can replay moves but not resolve actions.
    pub fn start(
        config: &RoomConfig,
        metadata: RoundMetadata,
        deal_shares: Option<BySeat<Share>>,
    ) -> Result<Self, ProtocolError> {
        let factory = find_game_factory(&config.game)?;
        let deal_shares = deal_shares.or(metadata.deal_shares);
        let hidden_setup = deal_shares
            .filter(|_| metadata.setup.is_none() && metadata.result.is_none())
            .map(|shares| {
                factory.deal_setup(&config.options, &mut create_draw_rng(metadata.secret, shares))
            })
            .transpose()?;
        let next_hashes = deal_shares.map(|shares| shares.map(|share| share.next));
        Ok(Self {
            game: factory
                .start_game(&config.options, metadata.setup.as_ref().or(hidden_setup.as_ref()))?,
            has_hidden_state: factory.has_hidden_state(),
            next_draw: next_hashes.map_or((0, metadata.contributions), |hashes| (1, hashes)),
            metadata,
            pending_move: None,
            takeback_request: None,
            deal_shares,
            moves: Vec::new(),
            clock: config.time_control.map(Clock::new),
            turn_started_at: None,
        })
    }

    /// Returns the round rebuilt from the `deal_shares` that the players have sent again.
    pub fn restore_hidden_state(
        &self,
        config: &RoomConfig,
        deal_shares: BySeat<Share>,
    ) -> Result<Self, ProtocolError> {
        let mut round = self.replay(config, Some(deal_shares), self.moves.len())?;
        round.pending_move.clone_from(&self.pending_move);
        Ok(round)
    }

    /// Returns the round as it was before the last move of `seat`.
    pub fn take_back_move(&self, config: &RoomConfig, seat: Seat) -> Result<Self, ProtocolError> {
        let mut round = self.replay(config, self.deal_shares, self.find_takeback_index(seat)?)?;
        round.metadata.takeback_count += 1;
        Ok(round)
    }

    /// Returns the index of the last move of `seat`, if it can be taken back.
    pub fn find_takeback_index(&self, seat: Seat) -> Result<usize, ProtocolError> {
        let refuse = |message| Err(ErrorCode::NotAllowed.with_message(message));
        let Some(index) = self.moves.iter().rposition(|played| played.seat == seat) else {
            return refuse("you have made no move to take back");
        };
        if self.metadata.version == 1 {
            refuse("a game that began in an earlier release has no takebacks")
        } else if self.pending_move.is_some()
            || self.moves[index..].iter().any(|played| played.shares.is_some())
        {
            refuse("a roll, a toss or a rack cannot be taken back")
        } else {
            Ok(index)
        }
    }

    fn replay(
        &self,
        config: &RoomConfig,
        deal_shares: Option<BySeat<Share>>,
        move_count: usize,
    ) -> Result<Self, ProtocolError> {
        let mut round = Self::start(config, self.metadata.clone(), deal_shares)?;
        self.moves[..move_count].iter().try_for_each(|played| round.push_move(played.clone()))?;
        Ok(round)
    }

    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    pub fn get_status(&self) -> Status {
        self.game.get_status()
    }

    pub fn is_in_play(&self) -> bool {
        self.metadata.result.is_none()
    }

    /// Whether the hidden state was lost in a restart, and must be dealt again.
    pub fn needs_deal_shares(&self) -> bool {
        self.metadata.setup.is_none() && self.deal_shares.is_none()
    }

    /// Returns the draw that the round is waiting for, with all shares marked as missing.
    pub fn get_draw(&self) -> Option<Draw> {
        let ((number, share_hashes), pending) = match &self.pending_move {
            _ if !self.is_in_play() => return None,
            _ if self.needs_deal_shares() => ((0, self.metadata.contributions), None),
            pending => (self.next_draw, Some(pending.clone()?)),
        };
        let (round, commitment) = (self.metadata.number, self.metadata.secret.commitment());
        Some(Draw {
            round,
            number,
            commitment,
            share_hashes,
            missing: BySeat::new(true, true),
            pending,
        })
    }

    pub fn resolve_action(&self, seat: Seat, action: &Json) -> Result<Resolution, ProtocolError> {
        let elapsed = self.turn_started_at.map_or(Duration::ZERO, |time| time.elapsed());
        let counted =
            if self.clock.is_some() { elapsed } else { elapsed.min(MAX_COUNTED_MOVE_TIME) };
        let millis = self
            .moves
            .last()
            .map_or(0, |last| last.millis)
            .saturating_add(counted.as_millis() as u64);
        let (RoundMetadata { version, secret, contributions, .. }, index) =
            (&self.metadata, self.moves.len());

        let mut normalized_action = None;
        let mut resolve = |rng: &mut _| {
            let (action, event) = self.game.resolve_action(seat, action, rng)?;
            normalized_action = Some(action);
            Ok::<_, ProtocolError>(event)
        };
        let event = match version {
            1 => Some(resolve(&mut create_version_1_rng(*secret, *contributions, Some(index)))),
            _ => resolve_without_chance(resolve),
        };
        let event = event.transpose()?;
        let action = normalized_action
            .ok_or_else(|| ErrorCode::Illegal.with_message("that action is illegal"))?;
        Ok(match event {
            Some(event) => Resolution::Move(Move { seat, millis, action, event, shares: None }),
            None => Resolution::NeedsDraw(PendingMove { index, seat, millis, action }),
        })
    }

    pub fn resolve_pending_move(
        &self,
        pending: PendingMove,
        shares: BySeat<Share>,
    ) -> Result<Move, ProtocolError> {
        let PendingMove { seat, millis, action, .. } = pending;
        let mut rng = create_draw_rng(self.metadata.secret, shares);
        let (action, event) = self.game.resolve_action(seat, &action, &mut rng)?;
        Ok(Move { seat, millis, action, event, shares: Some(shares.into()) })
    }

    /// Applies a stored move.
    pub fn push_move(&mut self, played: Move) -> Result<(), ProtocolError> {
        self.game.apply_event(&played.event)?;
        if let Some(clock) = &mut self.clock {
            clock.record_action(played.millis, self.game.get_status().turn());
        }
        if let Some(shares) = &played.shares {
            self.next_draw = (self.next_draw.0 + 1, shares.map(|share| share.next));
        }
        (self.pending_move, self.takeback_request) = (None, None);
        self.moves.push(played);
        Ok(())
    }

    /// Applies a new move, and starts the next turn once the clients have animated it.
    pub fn play_move(&mut self, played: Move) -> Result<(), ProtocolError> {
        let playback = self.clock.map(|_| self.game.compute_playback_duration(&played.event));
        self.push_move(played)?;
        self.turn_started_at = Some(Instant::now() + playback.unwrap_or_default());
        Ok(())
    }

    pub fn is_turn_timer_stopped(&self) -> bool {
        self.turn_started_at.is_none()
    }

    pub fn restart_turn_timer(&mut self) {
        self.turn_started_at = Some(Instant::now());
    }

    /// Returns the seat whose clock runs, and when its time expires.
    pub fn get_clock_deadline(&self) -> Option<(Seat, Instant)> {
        let is_running =
            self.is_in_play() && self.pending_move.is_none() && !self.needs_deal_shares();
        let allowance =
            Duration::from_millis(self.clock.filter(|_| is_running)?.get_allowance_millis()?);
        Some((self.get_status().turn()?, self.turn_started_at? + allowance))
    }

    pub fn get_turn_elapsed_millis(&self) -> Option<i32> {
        let (started_at, now) =
            (self.get_clock_deadline().and(self.turn_started_at)?, Instant::now());
        Some((now - started_at).as_millis() as i32 - (started_at - now).as_millis() as i32)
    }

    /// Returns the metadata of this round once it has ended with `result`.
    pub fn to_ended_metadata(&self, result: (Outcome, EndReason)) -> RoundMetadata {
        RoundMetadata {
            result: Some(result),
            deal_shares: self.deal_shares,
            ..self.metadata.clone()
        }
    }

    /// The only function that discloses the secrets.
    pub fn get_end(&self) -> Option<End> {
        let RoundMetadata { secret, deal_shares, result, .. } = self.metadata;
        result.map(|(outcome, reason)| End { outcome, reason, secret, deal_shares })
    }

    /// Returns what every client in the room may know.
    pub fn to_public(&self) -> protocol::Round {
        let RoundMetadata { number, version, secret, contributions, takeback_count, .. } =
            self.metadata;
        protocol::Round {
            number,
            version,
            commitment: secret.commitment(),
            contributions,
            setup: self.metadata.setup.as_ref().filter(|_| !self.has_hidden_state).cloned(),
            deal_shares: self.deal_shares.filter(|_| !self.has_hidden_state),
            moves: self.moves.clone(),
            takeback_count,
            end: self.get_end(),
        }
    }
}
