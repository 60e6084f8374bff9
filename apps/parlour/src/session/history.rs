//! Undo, redo and replay.

use std::time::Duration;

use bevy::prelude::*;
use game_core::Status;
use parlour_storage::generate_game_id;

use super::{
    game::Game,
    messages::*,
    schedule::{GameUpdate, SessionSystems, UpdatePass},
    state::{Session, SessionMode, StatusMessage},
};
use crate::audio::{self, SoundQueue};

/// Present until the first pass of a session has sent its [`StateReset`].
#[derive(Resource)]
pub(super) struct InitialResetPending;

pub(super) fn plugin<G: Game>(app: &mut App) {
    app.add_systems(
        GameUpdate::for_game::<G>(),
        (
            (
                advance_replay::<G>.run_if(|| !G::HAS_REAL_TIME_REPLAY),
                advance_real_time_replay::<G>.run_if(|| G::HAS_REAL_TIME_REPLAY),
            )
                .in_set(SessionSystems::Automate),
            (
                send_initial_reset::<G>.run_if(resource_exists::<InitialResetPending>),
                handle_history_commands::<G>,
            )
                .chain()
                .in_set(SessionSystems::Navigate),
        ),
    );
}

fn send_initial_reset<G: Game>(mut commands: Commands, mut resets: MessageWriter<StateReset<G>>) {
    commands.remove_resource::<InitialResetPending>();
    resets.write(StateReset { before: None });
}

fn advance_replay<G: Game>(
    session: Res<Session<G>>,
    mut commands: ResMut<Messages<HistoryCommand>>,
) {
    if session.is_replay_playing() && session.is_auto_move_due() && commands.is_empty() {
        let cursor = session.cursor() + 1;
        commands.write(HistoryCommand::SeekReplay { cursor, is_playing: true });
    }
}

/// Advances the clock, and applies every event whose time it has reached.
fn advance_real_time_replay<G: Game>(
    mut session: ResMut<Session<G>>,
    mut events: MessageWriter<EventApplied<G>>,
    commands: Res<Messages<HistoryCommand>>,
    pass: Res<UpdatePass>,
) {
    if !session.is_replay_playing() || !commands.is_empty() {
        return;
    }
    let delta = Duration::from_secs_f32(pass.delta_seconds * session.replay_speed);
    let elapsed = session.clock.get_elapsed() + delta;
    while let Some(next) = session.history.undone().first() {
        if Duration::from_millis(next.millis) > elapsed {
            return session.clock.set_elapsed(elapsed);
        }
        events.write_batch(session.step_forward());
    }
    session.mode = SessionMode::Replay { is_playing: false };
}

fn handle_history_commands<G: Game>(
    mut session: ResMut<Session<G>>,
    mut commands: ResMut<Messages<HistoryCommand>>,
    mut actions: ResMut<Messages<ActionRequested<G>>>,
    mut events: MessageWriter<EventApplied<G>>,
    mut resets: MessageWriter<StateReset<G>>,
    mut sounds: ResMut<SoundQueue>,
) {
    let Some(command) = commands.drain().last() else { return };
    let previous_cursor = session.cursor();
    match command {
        HistoryCommand::Undo if session.can_undo() => match session.undo() {
            Some(reset) => {
                resets.write(reset);
                sounds.play(&audio::UNDO);
            }
            None => {
                let text = "You have no move to take back.".into();
                session.status_message = Some(StatusMessage { text, is_error: true });
                sounds.play(&audio::ACTION_REJECTED);
            }
        },
        HistoryCommand::Redo if session.can_redo() => {
            while let Some(event) = session.step_forward() {
                events.write(event);
                if session.is_person_to_act(session.status) {
                    break;
                }
            }
        }
        HistoryCommand::SeekReplay { cursor, is_playing }
            if session.is_replay() || session.ending.is_some() =>
        {
            let was_replay = session.is_replay();
            let is_playing = is_playing && cursor < session.event_count();
            session.mode = SessionMode::Replay { is_playing };
            if cursor == previous_cursor + 1 {
                events.write_batch(session.step_forward());
            } else if cursor != previous_cursor || !was_replay {
                resets.write(session.seek(cursor));
            }
        }
        HistoryCommand::CloseReplay => {
            if let Some(outcome) = session.ending.as_ref().map(|ending| ending.result.outcome) {
                resets.write(session.seek(usize::MAX));
                // A resignation through a server is not among the events.
                (session.status, session.mode) = (Status::Over(outcome), SessionMode::Play);
            }
        }
        _ => {}
    }
    if session.cursor() != previous_cursor {
        // They were requested in a position that is no longer on the board.
        actions.clear();
    }
}

impl<G: Game> Session<G> {
    fn undo(&mut self) -> Option<StateReset<G>> {
        let start = self.cursor();
        while self.history.undo().is_some() {
            if self.is_person_to_act_in_history() {
                // An unassisted result stays recorded, and play continues under a new id.
                if self.ending.take().is_some() && !self.is_assisted {
                    self.id = generate_game_id();
                }
                self.is_assisted = true;
                return Some(self.seek(self.cursor()));
            }
        }
        self.history.seek(start);
        None
    }

    fn step_forward(&mut self) -> Option<EventApplied<G>> {
        let event = self.history.redo()?.clone();
        Some(self.show_event(event, EventOrigin::Record))
    }
}
