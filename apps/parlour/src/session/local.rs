//! Resolves [`ActionRequested`] with the rules in this process.

use bevy::prelude::*;
use game_core::{Entry, Seat};
use parlour_net::protocol::EndReason;
use parlour_storage::PlayerKind;
use parlour_ui::EventLoopWaker;

use super::{
    game::{Game, Illegal, Resolution},
    messages::*,
    schedule::{GameSystems, GameUpdate},
    state::{Authority, Session, TurnPhase},
};
use crate::tasks::BackgroundTask;

pub(super) fn plugin<G: Game>(app: &mut App) {
    let is_local = |session: Res<Session<G>>| session.authority == Authority::Local;
    app.add_systems(
        GameUpdate::for_game::<G>(),
        resolve_actions::<G>.run_if(is_local).in_set(GameSystems::Resolve),
    );
}

fn resolve_actions<G: Game>(
    mut session: ResMut<Session<G>>,
    mut requests: ResMut<Messages<ActionRequested<G>>>,
    mut events: MessageWriter<EventApplied<G>>,
    mut rejections: MessageWriter<ActionRejected<G>>,
    mut endings: MessageWriter<GameEnded>,
    waker: Res<EventLoopWaker>,
) {
    let mut report = |outcome: Result<_, Rejection<G>>| match outcome {
        Ok(event) => _ = events.write(event),
        Err(rejection) => _ = rejections.write(ActionRejected(rejection)),
    };
    if let TurnPhase::ResolvingAction(task) = &mut session.phase
        && let Some(resolution) = task.poll_result()
    {
        session.phase = TurnPhase::AwaitingAction;
        report(session.apply_resolution(resolution));
    }
    for ActionRequested { seat, action } in requests.drain() {
        let seat = match session.select_acting_seat(seat) {
            Ok(Some(seat)) => seat,
            Ok(None) => continue,
            Err(rejection) => {
                report(Err(rejection));
                continue;
            }
        };
        let mut rng = session.history.next_seed().rng();
        if G::is_slow_action(&session.view, &action) {
            let state = session.history.state().clone();
            session.phase = TurnPhase::ResolvingAction(BackgroundTask::spawn(&waker, move |_| {
                G::resolve_action(&state, seat, &action, &mut rng)
            }));
        } else {
            let resolution = G::resolve_action(session.history.state(), seat, &action, &mut rng);
            report(session.apply_resolution(resolution));
        }
    }
    if let Some(outcome) = session.status.outcome()
        && session.ending.is_none()
        && !session.is_replay()
    {
        endings.write(GameEnded { outcome, reason: EndReason::Rules });
    }
}

impl<G: Game> Session<G> {
    /// Returns the seat for an [`ActionRequested`], or `Ok(None)` if it is to be ignored.
    pub(super) fn select_acting_seat(
        &self,
        requested_seat: Option<Seat>,
    ) -> Result<Option<Seat>, Rejection<G>> {
        // After a timeout, the rules would still accept an action.
        let has_timed_out = self.config.time_control.is_some() && self.status.turn().is_none();
        if self.is_replay() || has_timed_out || matches!(self.phase, TurnPhase::ResolvingAction(_))
        {
            return Ok(None);
        }
        let (None, Some(seat)) = (requested_seat, self.status.turn()) else {
            return Ok(requested_seat);
        };
        match self.get_player(seat) {
            PlayerKind::Person { .. } => Ok(self.can_act().then_some(seat)),
            PlayerKind::Computer(_) | PlayerKind::NamedComputer { .. } => {
                Err(Rejection::ComputerTurn)
            }
            PlayerKind::Remote { name } => Err(Rejection::OpponentTurn(name.clone())),
        }
    }

    fn apply_resolution(
        &mut self,
        resolution: Result<Resolution<G>, Illegal<G>>,
    ) -> Result<EventApplied<G>, Rejection<G>> {
        let (event, playback) = resolution.map_err(Rejection::Illegal)?;
        let entry = Entry { millis: self.millis(), event: event.clone() };
        self.history.push(entry).map_err(Rejection::Illegal)?;
        Ok(EventApplied { playback, ..self.show_event(event, EventOrigin::Action) })
    }
}
