//! The system parameter and the resources through which a game's systems use its session.

use std::ops::{Deref, DerefMut};

use bevy::{clipboard::Clipboard, ecs::system::SystemParam, prelude::*};
use game_core::Seat;

use super::{
    catalog::PanelPlacement,
    choices::GameChoices,
    game::{Action, Game},
    messages::ActionRequested,
    schedule::UpdatePass,
    state::{Session, StatusMessage},
};
use crate::{
    audio::{self, SoundQueue},
    storage::AppSettings,
};

/// The state of the board's UI surface in this frame.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub struct BoardSurface {
    /// In UI units, as are the positions in [`BoardInput`](super::BoardInput).
    pub size: Vec2,
    /// Whether it has the focus during keyboard navigation, so that its cursor should be drawn.
    pub is_focus_visible: bool,
}

/// What a game reports to the screen around its board. It is reset for each session. Update it in
/// [`GameSystems::Animate`](super::GameSystems::Animate), which precedes the screen's layout.
#[derive(Resource, Clone, Debug, Default, PartialEq)]
pub struct BoardStatus {
    /// Describes what is under the keyboard cursor, for screen readers.
    pub accessible_label: String,
    /// Whether Undo sends [`PartialMoveCancelled`](super::PartialMoveCancelled), because a move
    /// has been started but is not yet an event.
    pub has_partial_move: bool,
    /// Whether an animation has yet to reveal whose turn it is. Hint is then disabled.
    pub is_turn_hidden: bool,
    /// Whether a hint leaves the game eligible for the high scores.
    pub is_hint_free: bool,
    /// Whether the game fills the result card's action slot, in place of Play again.
    pub has_result_actions: bool,
    pub panel_placement: PanelPlacement,
}

/// Dereferences to the [`Session`], and adds what most of a game's systems also need.
#[derive(SystemParam)]
pub struct GameContext<'w, G: Game> {
    pub surface: Res<'w, BoardSurface>,
    pub sounds: ResMut<'w, SoundQueue>,
    pub choices: ResMut<'w, GameChoices<G>>,
    session: ResMut<'w, Session<G>>,
    actions: MessageWriter<'w, ActionRequested<G>>,
    settings: Res<'w, AppSettings>,
    pass: Res<'w, UpdatePass>,
    clipboard: ResMut<'w, Clipboard>,
}

impl<G: Game> Deref for GameContext<'_, G> {
    type Target = Session<G>;

    fn deref(&self) -> &Session<G> {
        &self.session
    }
}

impl<G: Game> DerefMut for GameContext<'_, G> {
    fn deref_mut(&mut self) -> &mut Session<G> {
        &mut self.session
    }
}

impl<G: Game> GameContext<'_, G> {
    /// Requests `action` for the person whose turn it is. The answer is an
    /// [`EventApplied`](super::EventApplied) or an [`ActionRejected`](super::ActionRejected).
    pub fn request_action(&mut self, action: Action<G>) {
        self.actions.write(ActionRequested { seat: None, action });
    }

    /// Requests `action` for `seat`, as for a resignation out of turn.
    pub fn request_action_as(&mut self, seat: Seat, action: Action<G>) {
        self.actions.write(ActionRequested { seat: Some(seat), action });
    }

    /// Shows `error` above the board until the next press, and plays the error sound.
    pub fn show_error(&mut self, error: impl ToString) {
        let text = self.format_sentence(error);
        self.session.status_message = Some(StatusMessage { text, is_error: true });
        self.sounds.play(&audio::ACTION_REJECTED);
    }

    pub fn preferences(&self) -> &G::Preferences {
        &self.choices.preferences
    }

    /// The time by which animations advance in this pass, scaled by
    /// [`animation_speed`](Self::animation_speed). It is zero while paused, and in all passes of
    /// a frame but the last.
    pub fn delta_seconds(&self) -> f32 {
        if self.is_paused() { 0.0 } else { self.pass.delta_seconds * self.animation_speed() }
    }

    pub fn animation_speed(&self) -> f32 {
        self.settings.animation_speed
    }

    /// Whether decorative animation is disabled.
    pub fn is_motion_reduced(&self) -> bool {
        self.settings.reduced_motion
    }

    /// Copies `text` to the clipboard. Returns false after showing an error.
    pub fn copy_text(&mut self, text: String) -> bool {
        let outcome = self.clipboard.set_text(text);
        outcome.map_err(|error| self.show_error(format!("copying failed: {error}"))).is_ok()
    }

    /// Returns the clipboard's text, or `None` after showing an error.
    pub fn paste_text(&mut self) -> Option<String> {
        let text = self.clipboard.fetch_text().poll_result().and_then(Result::ok);
        if text.is_none() {
            self.show_error("there is no text on the clipboard");
        }
        text
    }
}
