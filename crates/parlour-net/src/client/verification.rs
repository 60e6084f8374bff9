//! Checks that a finished round follows from what the server and the players committed to.

use game_core::{BySeat, Outcome, Record, Seat};

use super::{Game, Ticket};
use crate::{
    Key, NetworkRules,
    chance::{create_draw_rng, create_version_1_rng, resolve_without_chance},
    protocol::{End, EndReason, Share, VERSION},
};

/// A round could not be verified. See [`is_violation`](Self::is_violation).
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum VerificationError {
    /// The round has not ended.
    #[error("the server reveals its secret only when the game ends")]
    Unrevealed,
    /// The round ended before a restarted server had received both shares of the deal again.
    #[error("a player's secret was never sent to the restarted server")]
    MissingShares,
    /// The round began in an earlier release, and this release's rules do not reproduce it.
    #[error("it began in an earlier release, whose rules differ")]
    EarlierRules,
    /// The server's secret does not match its commitment.
    #[error("the server's secret is not the one that it promised")]
    Secret,
    /// A share is not this player's own, or does not match its commitment.
    #[error("the server replaced a player's part of the seed")]
    Contribution,
    /// The deal does not follow from the secrets.
    #[error("the deal does not follow from the seed")]
    Deal,
    /// The move at this index does not follow from the secrets.
    #[error("move {} does not follow from the seed", .0 + 1)]
    Move(usize),
    /// The outcome does not follow from the moves.
    #[error("the result does not follow from the moves")]
    Result,
    /// The server contradicted an earlier message.
    #[error("the server changed moves that had been played")]
    Rewritten,
}

impl VerificationError {
    /// Whether the server misbehaved, as opposed to the check being impossible.
    pub fn is_violation(self) -> bool {
        !matches!(self, Self::Unrevealed | Self::MissingShares | Self::EarlierRules)
    }
}

/// `player` is the verifying client's seat and ticket, unless it is watching.
pub fn verify_game<R: NetworkRules>(
    game: &Game<R>,
    options: &R::Options,
    player: Option<(Seat, &Ticket)>,
) -> Result<Record<R>, VerificationError> {
    use VerificationError::{Deal, EarlierRules, Move, Result};

    let end = game.end.ok_or(VerificationError::Unrevealed)?;
    game.violation.map_or(Ok(()), Err)?;
    if end.secret.commitment() != game.commitment {
        return Err(VerificationError::Secret);
    }
    verify_shares(game, end, player)?;
    replay_game(game, options, end).map_err(|error| match error {
        Deal | Move(_) | Result if game.version < VERSION => EarlierRules,
        error => error,
    })
}

/// Checks that each share has the hash that was published before the other player's was revealed.
fn verify_shares<R: NetworkRules>(
    game: &Game<R>,
    end: End,
    player: Option<(Seat, &Ticket)>,
) -> Result<(), VerificationError> {
    let is_valid = if game.has_predetermined_chance() {
        player.is_none_or(|(seat, ticket)| {
            game.contributions[seat] == ticket.derive_version_1_contribution(game.commitment)
        })
    } else {
        let deal_shares = get_deal_shares(game, end)?;
        let draws = [deal_shares]
            .into_iter()
            .chain(game.moves().iter().filter_map(|played| played.shares.as_deref().copied()));
        let mut hashes = game.contributions;
        draws.enumerate().all(|(number, shares)| {
            let expected_hashes: BySeat<Key> =
                std::mem::replace(&mut hashes, shares.map(|share| share.next));
            shares.map(|share| share.value.commitment()) == expected_hashes
                && player.is_none_or(|(seat, ticket)| {
                    shares[seat] == ticket.derive_share(game.commitment, game.round(), number)
                })
        })
    };
    is_valid.then_some(()).ok_or(VerificationError::Contribution)
}

fn get_deal_shares<R: NetworkRules>(
    game: &Game<R>,
    end: End,
) -> Result<BySeat<Share>, VerificationError> {
    match game.setup() {
        Some(_) => game.deal_shares.ok_or(VerificationError::Contribution),
        None => end.deal_shares.ok_or(VerificationError::MissingShares),
    }
}

fn replay_game<R: NetworkRules>(
    game: &Game<R>,
    options: &R::Options,
    end: End,
) -> Result<Record<R>, VerificationError> {
    let version_1_rng =
        |move_index| create_version_1_rng(end.secret, game.contributions, move_index);
    let mut deal_rng = match game.has_predetermined_chance() {
        true => version_1_rng(None),
        false => create_draw_rng(end.secret, get_deal_shares(game, end)?),
    };
    let setup = R::deal(options, &mut deal_rng).or(Err(VerificationError::Deal))?;
    if game.setup().is_some_and(|published| *published != setup) {
        return Err(VerificationError::Deal);
    }
    let mut state = R::start(&setup).or(Err(VerificationError::Deal))?;
    for (index, played) in game.moves().iter().enumerate() {
        let resolve = |rng: &mut _| state.resolve(played.seat, &played.action, rng).ok();
        let event = match &played.shares {
            _ if game.has_predetermined_chance() => resolve(&mut version_1_rng(Some(index))),
            Some(shares) => resolve(&mut create_draw_rng(end.secret, **shares)),
            None => resolve_without_chance(resolve).flatten(),
        };
        let event = event.filter(|event| *event == played.event);
        event.and_then(|event| state.apply(&event).ok()).ok_or(VerificationError::Move(index))?;
    }
    let is_consistent = match (end.reason, state.status().outcome()) {
        (reason, Some(outcome)) => reason == EndReason::Rules && outcome == end.outcome,
        (EndReason::Rules, None) => false,
        (EndReason::Abort, None) => game.moves().is_empty() && end.outcome == Outcome::Finished,
        (EndReason::Timeout, None) => {
            game.clock.is_some()
                && state.status().turn().map(|seat| Outcome::Won(seat.other())) == Some(end.outcome)
        }
        (EndReason::Resignation | EndReason::Absence, None) => {
            matches!(end.outcome, Outcome::Won(_))
        }
    };
    is_consistent.then(|| game.create_record(setup)).ok_or(VerificationError::Result)
}
