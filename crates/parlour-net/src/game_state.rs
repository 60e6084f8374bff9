//! The state of a game as far as it is known, shared by the client and the server.

use game_core::{Rules, Seat, Status};

use crate::kind::HiddenState;

pub enum GameState<R: Rules + 'static> {
    Complete(R),
    /// The setup is hidden, so only the view can be followed.
    ViewOnly(&'static HiddenState<R>, R::View),
}

impl<R: Rules> GameState<R> {
    pub fn apply_event(&mut self, event: &R::Event) -> Result<(), R::Illegal> {
        match self {
            Self::Complete(state) => state.apply(event),
            Self::ViewOnly(hidden_state, view) => (hidden_state.apply_event)(view, event),
        }
    }

    pub fn get_status(&self) -> Status {
        match self {
            Self::Complete(state) => state.status(),
            Self::ViewOnly(hidden_state, view) => (hidden_state.get_status)(view),
        }
    }

    pub fn to_view(&self) -> R::View {
        match self {
            Self::Complete(state) => state.view(Seat::First),
            Self::ViewOnly(_, view) => view.clone(),
        }
    }
}
