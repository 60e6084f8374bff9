//! Computer players.

use bevy::prelude::*;
use game_core::Seat;
use parlour_storage::ComputerLevel;
use parlour_ui::EventLoopWaker;

use super::{
    context::GameContext,
    game::Game,
    messages::AiActionPlanned,
    schedule::{GameUpdate, SessionSystems},
    state::{Session, TurnPhase},
};
use crate::tasks::BackgroundTask;

pub(super) fn plugin<G: Game>(app: &mut App) {
    if !G::INFO.computer_levels.is_empty() {
        app.add_systems(
            GameUpdate::for_game::<G>(),
            run_computer_player::<G>.in_set(SessionSystems::Automate),
        );
    }
}

impl<G: Game> Session<G> {
    /// Whether a computer player is to act and has not started computing.
    pub(super) fn needs_ai_action(&self) -> bool {
        matches!(self.phase, TurnPhase::AwaitingAction) && self.get_computer_to_act().is_some()
    }

    fn get_computer_to_act(&self) -> Option<(Seat, ComputerLevel)> {
        let seat = self.status.turn().filter(|_| !self.is_replay())?;
        Some((seat, self.get_player(seat).get_computer_level()?))
    }
}

fn run_computer_player<G: Game>(
    mut context: GameContext<G>,
    mut plans: MessageWriter<AiActionPlanned<G>>,
    waker: Res<EventLoopWaker>,
) {
    let Some((seat, level)) = context.get_computer_to_act() else { return };
    let (is_blocking, is_due) = (context.is_animation_blocking(), context.is_auto_move_due());
    match &mut context.phase {
        TurnPhase::AwaitingAction => {
            let (view, mut rng) = (context.view.clone(), context.create_analysis_rng());
            let style = context.get_player(seat).get_style();
            let compute =
                move |token: &_| G::compute_styled_ai_action(&view, level, style, &mut rng, token);
            context.phase = TurnPhase::ComputingAiAction(BackgroundTask::spawn(&waker, compute));
        }
        // The search overlaps the previous move's animation, but its result is shown afterwards.
        TurnPhase::ComputingAiAction(task) if !is_blocking => match task.poll_result() {
            Some(Some((action, analysis))) => {
                context.phase = TurnPhase::AiActionPlanned(action.clone());
                plans.write(AiActionPlanned { action, analysis });
            }
            Some(None) => {
                context.phase = TurnPhase::AiFinished;
                context.show_error("the computer has no move to make");
            }
            None => {}
        },
        TurnPhase::AiActionPlanned(action) if is_due => {
            let action = action.clone();
            context.phase = TurnPhase::AiFinished;
            context.request_action_as(seat, action);
        }
        _ => {}
    }
}
