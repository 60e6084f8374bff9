//! The games with network play, and the per-game data that the protocol needs.

use std::time::Duration;

use backgammon_core::Match;
use game_core::{Rules, Status};
use mines_core::{Flags, flags};
use serde::{Serialize, de::DeserializeOwned};
use snooker_core::Snooker;

/// Rules whose options, setups, actions and events are serializable.
pub trait NetworkRules:
    Rules<Options: Data, Setup: Data, Action: Data, Event: Data, View: Send + Sync>
    + Send
    + Sync
    + 'static
{
}

impl<R> NetworkRules for R where
    R: Rules<Options: Data, Setup: Data, Action: Data, Event: Data, View: Send + Sync>
        + Send
        + Sync
        + 'static
{
}

pub trait Data: Serialize + DeserializeOwned + Send + Sync {}
impl<T: Serialize + DeserializeOwned + Send + Sync> Data for T {}

/// A game that the server offers.
pub struct Kind<R: Rules> {
    /// The game's identifier in the protocol.
    pub id: &'static str,
    find_local_only_mode: fn(&R::Options) -> Option<LocalOnlyError>,
    /// If set, the setup stays on the server, and clients derive their view from the events.
    pub(crate) hidden_state: Option<HiddenState<R>>,
    /// How long clients animate an event, given the view before it. Game clocks pause meanwhile.
    pub(crate) compute_playback_duration: fn(&R::View, &R::Event) -> Duration,
}

/// Follows a game from its events alone. The events must disclose nothing that is hidden.
pub(crate) struct HiddenState<R: Rules> {
    pub create_view: fn(&R::Options) -> Result<R::View, R::SetupError>,
    pub apply_event: fn(&mut R::View, &R::Event) -> Result<(), R::Illegal>,
    pub get_status: fn(&R::View) -> Status,
}

/// Minesweeper for two.
pub static FLAGS: Kind<Flags> = Kind {
    id: "flags",
    find_local_only_mode: |_| None,
    hidden_state: Some(HiddenState {
        create_view: flags::View::new,
        apply_event: flags::View::apply,
        get_status: |view| view.status,
    }),
    compute_playback_duration: |_, _| Duration::ZERO,
};

/// Snooker.
pub static SNOOKER: Kind<Snooker> = Kind {
    id: "snooker",
    find_local_only_mode: |options| {
        let doubles_error = options.doubles.then_some(LocalOnlyError::Doubles);
        options.is_solo().then_some(LocalOnlyError::Practice).or(doubles_error)
    },
    hidden_state: None,
    compute_playback_duration: |view, event| {
        let snooker_core::Event::Stroke(played) = event else { return Duration::ZERO };
        let seconds = view.replay_timeline(played).map_or(0.0, |timeline| timeline.duration());
        Duration::try_from_secs_f64(seconds).unwrap_or_default()
    },
};

/// Backgammon.
pub static BACKGAMMON: Kind<Match> = Kind {
    id: "backgammon",
    find_local_only_mode: |options| options.real_dice.then_some(LocalOnlyError::RealDice),
    hidden_state: None,
    compute_playback_duration: |_, _| Duration::ZERO,
};

impl<R: NetworkRules> Kind<R> {
    /// Checks that `options` can be played over a network.
    ///
    /// # Errors
    /// If `options` select a mode that exists only for local play.
    pub fn check_options(&self, options: &R::Options) -> Result<(), LocalOnlyError> {
        (self.find_local_only_mode)(options).map_or(Ok(()), Err)
    }

    /// Whether the server holds state that the players may not see, such as mines.
    pub fn has_hidden_state(&self) -> bool {
        self.hidden_state.is_some()
    }
}

/// The options select a mode that exists only for local play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LocalOnlyError {
    /// Snooker's `practice` or `drill` option is set.
    #[error("the practice table is for one player")]
    Practice,
    /// Snooker's `doubles` option is set.
    #[error("doubles are played at one computer")]
    Doubles,

    /// Backgammon's `real_dice` option is set.
    #[error("over a network the server throws the dice")]
    RealDice,
}
