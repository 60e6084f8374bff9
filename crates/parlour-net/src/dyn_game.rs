//! A type-erased JSON interface to the rules, so that rooms are not generic over the game.

use std::{any::Any, time::Duration};

use chacha20::ChaCha20Rng;
use game_core::{Seat, Status};
use rand::SeedableRng;

use crate::{
    BACKGAMMON, FLAGS, Kind, NetworkRules, SNOOKER,
    game_state::GameState,
    protocol::{ErrorCode, Json, ProtocolError, parse_json, to_json},
};

static KINDS: [&dyn DynGameFactory; 3] = [&FLAGS, &SNOOKER, &BACKGAMMON];

impl<R: NetworkRules> Kind<R> {
    /// Returns the `Kind` for the rules `R`, or `None` if `R` has no network play.
    pub fn find() -> Option<&'static Self> {
        KINDS.iter().find_map(|&kind| (kind as &dyn Any).downcast_ref())
    }
}

pub fn find_game_factory(game_id: &str) -> Result<&'static dyn DynGameFactory, ProtocolError> {
    KINDS.into_iter().find(|kind| kind.id() == game_id).ok_or_else(|| {
        ErrorCode::BadOptions
            .with_message(format_args!("this server has no game called {game_id:.40}"))
    })
}

pub trait DynGameFactory: Any + Sync {
    fn id(&self) -> &'static str;
    fn has_hidden_state(&self) -> bool;
    /// Validates `options`, and serializes them on one line with all defaults filled in.
    fn normalize_options(&self, options: &Json) -> Result<Json, ProtocolError>;
    fn deal_setup(&self, options: &Json, rng: &mut ChaCha20Rng) -> Result<Json, ProtocolError>;
    /// Without `setup`, a game with hidden state can apply events but cannot resolve actions.
    fn start_game(
        &'static self,
        options: &Json,
        setup: Option<&Json>,
    ) -> Result<Box<dyn DynGame>, ProtocolError>;
}

pub trait DynGame: Send + Sync {
    /// Returns `action` in normal form and its event. The state is unchanged.
    fn resolve_action(
        &self,
        seat: Seat,
        action: &Json,
        rng: &mut ChaCha20Rng,
    ) -> Result<(Json, Json), ProtocolError>;
    fn apply_event(&mut self, event: &Json) -> Result<(), ProtocolError>;
    /// Must be called before `event` is applied.
    fn compute_playback_duration(&self, event: &Json) -> Duration;
    fn get_status(&self) -> Status;
}

impl<R: NetworkRules> DynGameFactory for Kind<R> {
    fn id(&self) -> &'static str {
        self.id
    }

    fn has_hidden_state(&self) -> bool {
        self.hidden_state.is_some()
    }

    fn normalize_options(&self, options: &Json) -> Result<Json, ProtocolError> {
        let options = parse_json("the options", options.get())?;
        self.check_options(&options).map_err(to_options_error)?;
        R::deal(&options, &mut ChaCha20Rng::from_seed([0; 32])).map_err(to_options_error)?;
        Ok(to_json(&options))
    }

    fn deal_setup(&self, options: &Json, rng: &mut ChaCha20Rng) -> Result<Json, ProtocolError> {
        let setup = R::deal(&parse_json("the options", options.get())?, rng);
        Ok(to_json(&setup.map_err(to_options_error)?))
    }

    fn start_game(
        &'static self,
        options: &Json,
        setup: Option<&Json>,
    ) -> Result<Box<dyn DynGame>, ProtocolError> {
        let state = match (setup, &self.hidden_state) {
            (Some(setup), _) => {
                R::start(&parse_json("the setup", setup.get())?).map(GameState::Complete)
            }
            (None, Some(hidden)) => {
                (hidden.create_view)(&parse_json("the options", options.get())?)
                    .map(|view| GameState::ViewOnly(hidden, view))
            }
            (None, None) => return Err(ErrorCode::Malformed.with_message("the round has no setup")),
        };
        Ok(Box::new(TypedGame { kind: self, state: state.map_err(to_options_error)? }))
    }
}

struct TypedGame<R: NetworkRules> {
    kind: &'static Kind<R>,
    state: GameState<R>,
}

impl<R: NetworkRules> DynGame for TypedGame<R> {
    fn resolve_action(
        &self,
        seat: Seat,
        action: &Json,
        rng: &mut ChaCha20Rng,
    ) -> Result<(Json, Json), ProtocolError> {
        let GameState::Complete(state) = &self.state else {
            return Err(ErrorCode::Stale
                .with_message("the game resumes when both players have reconnected"));
        };
        let action = parse_json("the action", action.get())?;
        let event = state
            .resolve(seat, &action, rng)
            .map_err(|error| ErrorCode::Illegal.with_message(error))?;
        Ok((to_json(&action), to_json(&event)))
    }

    fn apply_event(&mut self, event: &Json) -> Result<(), ProtocolError> {
        let event = parse_json("the event", event.get())?;
        self.state.apply_event(&event).map_err(|error| ErrorCode::Illegal.with_message(error))
    }

    fn compute_playback_duration(&self, event: &Json) -> Duration {
        let compute = |event| (self.kind.compute_playback_duration)(&self.state.to_view(), &event);
        serde_json::from_str(event.get()).map(compute).unwrap_or_default()
    }

    fn get_status(&self) -> Status {
        self.state.get_status()
    }
}

fn to_options_error(error: impl std::fmt::Display) -> ProtocolError {
    ErrorCode::BadOptions.with_message(error)
}
