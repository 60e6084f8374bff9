//! One open game of any kind: its players, history, clock, computer opponent and save.
//!
//! A game adds [`SessionPlugin`], and its own systems to its [`GameUpdate`] schedule. Only the
//! session's own systems change the position; every other system sends them messages.

mod ai;
mod autosave;
mod catalog;
mod choices;
mod clock;
mod codes;
mod context;
mod ending;
mod files;
mod game;
mod hints;
mod history;
mod lifecycle;
mod loader;
mod local;
mod messages;
mod preview;
mod record;
pub mod remote;
mod schedule;
mod state;
mod time_control;

use std::marker::PhantomData;

use bevy::prelude::*;
pub use catalog::{
    Catalog, CatalogEntry, GameId, GameInfo, HintKind, Lesson, PanelPlacement, SortOrder,
    StatisticInfo,
};
pub use choices::{GameChoices, Presets};
pub(crate) use codes::plugin as game_code_plugin;
pub use codes::{GameCodeError, SharedDeal};
pub use context::{BoardStatus, BoardSurface, GameContext};
pub use ending::Ending;
pub(crate) use files::plugin as file_plugin;
pub use files::{Exporter, FileFormat, FileKind, ImportedGame};
pub use game::{Action, Event, Game, GameRules, Illegal, Options, ResultSummary, Setup, View};
pub use lifecycle::{
    DealRequest, Launch, LifecycleSystems, PendingDeal, PendingImport, PendingLaunch,
    SessionOpened, SessionState,
};
pub use messages::{
    ActionRejected, ActionRequested, AiActionPlanned, BoardInput, EventApplied, EventOrigin,
    HintReady, HintRequested, HistoryCommand, PartialMoveCancelled, Rejection, StateReset,
};
pub use preview::SavePreview;
pub use record::{OpenInformation, PublicRecord, get_history};
pub use schedule::{BOARD_SURFACE, GameSystems, GameUpdate, SessionSystems, run_game_update};
pub use state::{AnimationStatus, Session, StatusMessage};

/// Adds what all sessions share. It must precede every [`SessionPlugin`].
pub fn plugin(app: &mut App) {
    app.init_resource::<Catalog>()
        .init_resource::<BoardSurface>()
        .init_resource::<BoardStatus>()
        .add_plugins((messages::plugin, schedule::plugin, lifecycle::plugin, remote::plugin));
}

/// Lists game `G` in the [`Catalog`], and adds its [`GameUpdate`] schedule with local play, undo,
/// replay, hints, computer players, autosave and results.
pub struct SessionPlugin<G>(PhantomData<G>);

impl<G> Default for SessionPlugin<G> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<G: Game> Plugin for SessionPlugin<G> {
    fn build(&self, app: &mut App) {
        app.world_mut().resource_mut::<Catalog>().add_game::<G>();
        app.add_plugins((
            messages::game_plugin::<G>,
            schedule::game_plugin::<G>,
            choices::plugin::<G>,
            lifecycle::game_plugin::<G>,
            history::plugin::<G>,
            local::plugin::<G>,
            hints::plugin::<G>,
            ai::plugin::<G>,
            autosave::plugin::<G>,
            ending::plugin::<G>,
            time_control::plugin::<G>,
        ));
    }
}
