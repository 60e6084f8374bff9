//! Appends every change of a local game to its save.

use bevy::{prelude::*, window::ExitSystems};
use parlour_storage::{SaveHandle, SaveRecord};

use super::{
    game::Game,
    lifecycle::{RemoveSession, SessionState},
    messages::{EventApplied, EventOrigin, StateReset},
    schedule::{GameSystems, GameUpdate},
    state::Session,
};
use crate::storage::StorageWorker;

/// The open save of a [`Session`], and the values that it would load with.
#[derive(Resource)]
pub(super) struct Autosave<G: Game> {
    /// `None` for a replay, an ended game and a network game.
    handle: Option<SaveHandle<G::Rules>>,
    is_assisted: bool,
    attachment_count: usize,
    millis: u64,
}

impl<G: Game> Autosave<G> {
    pub fn new(handle: Option<SaveHandle<G::Rules>>, session: &Session<G>) -> Self {
        Self {
            handle,
            is_assisted: session.is_assisted,
            attachment_count: session.attachments.len(),
            millis: session.millis(),
        }
    }

    /// Writes what is outstanding, and returns the handle.
    pub fn close(&mut self, session: &Session<G>) -> Option<SaveHandle<G::Rules>> {
        self.save_annotations(session);
        self.save_clock(session);
        self.handle.take()
    }

    /// Appends the assisted flag and the attachments, which any system can change.
    fn save_annotations(&mut self, session: &Session<G>) {
        let Some(handle) = &self.handle else { return };
        if session.is_assisted && !self.is_assisted {
            handle.append(SaveRecord::Assisted);
        }
        for text in &session.attachments[self.attachment_count..] {
            handle.append(SaveRecord::Attachment(text.clone()));
        }
        (self.is_assisted, self.attachment_count) =
            (session.is_assisted, session.attachments.len());
    }

    fn save_clock(&mut self, session: &Session<G>) {
        if let Some(handle) = self.handle.as_ref().filter(|_| self.millis != session.millis()) {
            self.millis = session.millis();
            handle.append(SaveRecord::Clock(self.millis));
        }
    }
}

pub(super) fn plugin<G: Game>(app: &mut App) {
    let is_open = resource_exists::<Session<G>>;
    app.add_systems(GameUpdate::for_game::<G>(), save_changes::<G>.in_set(GameSystems::Persist))
        .add_systems(Last, save_idle_state::<G>.run_if(is_open).after(ExitSystems))
        .add_systems(OnExit(SessionState::for_game::<G>()), close_save::<G>.before(RemoveSession));
}

pub(super) fn save_changes<G: Game>(
    session: Res<Session<G>>,
    mut autosave: ResMut<Autosave<G>>,
    mut events: MessageReader<EventApplied<G>>,
    mut resets: MessageReader<StateReset<G>>,
    storage: Res<StorageWorker>,
) {
    let mut has_cursor_moved = resets.read().filter(|reset| reset.before.is_some()).count() > 0;
    autosave.save_annotations(&session);
    let Autosave { handle, millis, .. } = &mut *autosave;
    for applied in events.read() {
        match (applied.origin, &handle) {
            (EventOrigin::Action, Some(handle)) => {
                handle.append(SaveRecord::Move(applied.millis, applied.event.clone()));
                *millis = applied.millis;
            }
            (EventOrigin::Action, None) => {}
            (EventOrigin::Record, _) => has_cursor_moved = true,
        }
    }
    if !has_cursor_moved {
        return;
    }
    if let Some(handle) = handle {
        handle.append(SaveRecord::Seek(session.cursor()));
        *millis = session.millis();
    } else if session.can_redo() {
        // Undo has reopened a game whose save was archived.
        let handle = storage.create_save(G::INFO.to_kind(), session.to_saved_game());
        *autosave = Autosave::new(Some(handle), &session);
    }
}

/// Saves the frame's annotations, and the playing time if the clock has stopped or the app exits.
fn save_idle_state<G: Game>(
    session: Res<Session<G>>,
    mut autosave: ResMut<Autosave<G>>,
    mut exits: MessageReader<AppExit>,
) {
    autosave.save_annotations(&session);
    if exits.read().count() > 0 || !session.clock.is_running() {
        autosave.save_clock(&session);
    }
}

fn close_save<G: Game>(session: Res<Session<G>>, mut autosave: ResMut<Autosave<G>>) {
    autosave.close(&session);
}
