//! Records the result of a game, and announces it after the last animation.

use bevy::prelude::*;
use game_core::{Outcome, Seat};
use parlour_net::protocol::EndReason;
use parlour_storage::{GameResult, Reply};

use super::{
    autosave::{Autosave, save_changes},
    game::{Game, ResultSummary},
    messages::GameEnded,
    schedule::{GameSystems, GameUpdate, SessionSystems},
    state::Session,
};
use crate::{
    audio::{self, SoundQueue},
    storage::StorageWorker,
};

pub struct Ending {
    pub headline: String,
    pub result: GameResult,
    /// The index among the high scores. Valid once [`is_announced`](Self::is_announced).
    pub rank: Option<usize>,
    pending_rank: Option<Reply<Option<usize>>>,
}

impl Ending {
    /// Whether the last move's animation has ended and the rank is known.
    pub fn is_announced(&self) -> bool {
        self.pending_rank.is_none()
    }
}

pub(super) fn plugin<G: Game>(app: &mut App) {
    app.add_systems(
        GameUpdate::for_game::<G>(),
        (
            announce_result::<G>.in_set(SessionSystems::Automate),
            record_result::<G>.after(save_changes::<G>).in_set(GameSystems::Persist),
        ),
    );
}

impl<G: Game> Session<G> {
    /// Changes the first player's name in the recorded result.
    pub fn rename_result(&mut self, name: String, storage: &StorageWorker) {
        let Some(Ending { result, .. }) = &mut self.ending else { return };
        result.names[0] = name;
        let result = result.clone();
        storage.enqueue_task(move |storage| storage.record_result(G::INFO.to_kind(), result));
    }

    pub(super) fn create_result(&self, outcome: Outcome, summary: ResultSummary) -> GameResult {
        let seats = if G::is_solo(self.options()) { &[Seat::First] } else { G::INFO.get_seats() };
        GameResult {
            names: seats.iter().map(|seat| self.get_side_name(*seat)).collect(),
            score: summary.score,
            millis: self.millis(),
            assisted: self.is_assisted,
            summary: summary.summary,
            statistics: summary.statistics,
            ..GameResult::new(&self.id, &self.config, self.history.record().seed, outcome)
        }
    }
}

fn record_result<G: Game>(
    mut session: ResMut<Session<G>>,
    mut autosave: ResMut<Autosave<G>>,
    mut endings: ResMut<Messages<GameEnded>>,
    storage: Res<StorageWorker>,
) {
    let Some(GameEnded { outcome, reason }) = endings.drain().next() else { return };
    if session.ending.is_some() {
        return;
    }
    let summary = summarize_ending(&session, outcome, reason);
    let headline = summary.headline.clone();
    let result = session.create_result(outcome, summary);
    let pending_rank = Some(match autosave.close(&session) {
        Some(handle) => handle.finish(result.clone()),
        None => {
            // A watcher and an aborted game record nothing.
            let result = session
                .get_own_seat()
                .filter(|_| reason != EndReason::Abort)
                .map(|_| result.clone());
            storage.enqueue_task_with_result(move |storage| {
                storage.record_result(G::INFO.to_kind(), result?);
                None
            })
        }
    });
    session.ending = Some(Ending { headline, result, rank: None, pending_rank });
}

fn summarize_ending<G: Game>(
    session: &Session<G>,
    outcome: Outcome,
    reason: EndReason,
) -> ResultSummary {
    let (winner, explanation) = match (outcome, reason) {
        (Outcome::Won(seat), EndReason::Resignation) => (seat, "resigned"),
        (Outcome::Won(seat), EndReason::Timeout) => (seat, "ran out of time"),
        (Outcome::Won(seat), EndReason::Absence) => (seat, "was away too long"),
        (_, EndReason::Rules) => return G::summarize_result(session),
        _ => {
            return ResultSummary {
                headline: "Game aborted".into(),
                summary: "It does not count.".into(),
                ..default()
            };
        }
    };
    ResultSummary {
        headline: format!("{} wins", session.get_name(winner)),
        summary: format!("{} {explanation}.", session.get_name(winner.other())),
        ..default()
    }
}

fn announce_result<G: Game>(mut session: ResMut<Session<G>>, mut sounds: ResMut<SoundQueue>) {
    if !session.is_animation_blocking()
        && let Some(ending) = &mut session.ending
        && let Some(rank) = Reply::take_if_ready(&mut ending.pending_rank)
    {
        ending.rank = rank;
        let is_success = match ending.result.outcome {
            Outcome::Won(seat) => session.has_person(seat),
            Outcome::Finished => rank == Some(0),
            Outcome::Draw | Outcome::Lost => false,
        };
        sounds.play(if is_success { &audio::WIN } else { &audio::GAME_OVER });
    }
}
