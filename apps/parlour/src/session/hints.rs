//! Computes hints on another thread.

use bevy::prelude::*;
use parlour_ui::{EventLoopWaker, Ui};

use super::{
    catalog::HintKind,
    game::Game,
    messages::{HintReady, HintRequested},
    schedule::{GameUpdate, SessionSystems},
    state::{Session, TurnPhase},
};
use crate::{
    audio::{self, SoundQueue},
    tasks::BackgroundTask,
};

pub(super) fn plugin<G: Game>(app: &mut App) {
    if G::INFO.hint_kind == HintKind::Computed {
        app.add_systems(
            GameUpdate::for_game::<G>(),
            (
                collect_hint::<G>.in_set(SessionSystems::Automate),
                start_hint::<G>.in_set(SessionSystems::EndFrame),
            ),
        );
    }
}

fn start_hint<G: Game>(
    mut session: ResMut<Session<G>>,
    mut requests: MessageReader<HintRequested>,
    mut ready: MessageWriter<HintReady>,
    mut ui: ResMut<Ui>,
    waker: Res<EventLoopWaker>,
) {
    if requests.read().count() > 0 && session.can_act() && session.allows_assistance() {
        match session.phase {
            TurnPhase::ShowingHint(_) => _ = ready.write_default(),
            TurnPhase::ComputingHint(_) => {}
            _ => {
                let (view, mut rng) = (session.view.clone(), session.create_analysis_rng());
                let compute = move |token: &_| G::compute_hint(&view, &mut rng, token);
                session.phase = TurnPhase::ComputingHint(BackgroundTask::spawn(&waker, compute));
            }
        }
    }
    // A hint moves the keyboard cursor, and an Enter that follows it applies to the new cell.
    if matches!(session.phase, TurnPhase::ComputingHint(_)) && !session.is_paused {
        ui.defer_input();
    }
}

fn collect_hint<G: Game>(
    mut session: ResMut<Session<G>>,
    mut ready: MessageWriter<HintReady>,
    mut sounds: ResMut<SoundQueue>,
) {
    let TurnPhase::ComputingHint(task) = &mut session.phase else { return };
    match task.poll_result() {
        Some(Some(hint)) => {
            session.phase = TurnPhase::ShowingHint(hint);
            session.mark_assisted();
            sounds.play(&audio::HINT);
            ready.write_default();
        }
        Some(None) => {
            session.phase = TurnPhase::AwaitingAction;
            session.show_status_message("there is no hint to give here");
        }
        None => {}
    }
}
