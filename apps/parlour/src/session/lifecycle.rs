//! Opens and closes sessions.

use std::{error::Error, path::PathBuf};

use bevy::{ecs::system::SystemParam, prelude::*, state::state::StateTransitionSystems};
use game_core::{Outcome, Seed};
use jiff::civil::Date;
use parlour_storage::{CodeError, FileError, PlayerKind, Reply, Storage};
use parlour_ui::Ui;

use super::{
    autosave::Autosave,
    catalog::GameId,
    choices::{GameChoices, Presets},
    context::BoardStatus,
    files::ImportedGame,
    game::{Game, Options, ResultSummary},
    history::InitialResetPending,
    loader::{LoadResult, LoadedSession, SessionLoader},
    messages::clear_requests,
    remote::RoomRequest,
    state::{Session, SessionMode},
};
use crate::{
    notifications::Notifications,
    storage::{PlayerProfiles, StorageWorker},
    text_format::{format_duration, format_sentence},
};

/// Which game is open. Opening another session of the same game exits and re-enters the state, so
/// a game spawns its scene in `OnEnter` and marks it `DespawnOnExit`.
#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum SessionState {
    #[default]
    Closed,
    Open(GameId),
}

impl SessionState {
    pub const fn for_game<G: Game>() -> Self {
        Self::Open(G::INFO.id)
    }
}

/// The sets that open a session, in `PreUpdate`, in execution order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LifecycleSystems {
    /// Optional plugins take the [`Launch`] variants that they implement.
    StartOptionalLaunch,
    StartLaunch,
    /// Writes [`SessionOpened`].
    Open,
}

/// Removes the [`Session`], in `OnExit`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct RemoveSession;

/// Inserts the [`Session`], in `StateTransition`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct InsertSession;

/// How to open a game.
#[derive(Clone)]
pub enum Launch {
    /// The active profile's most recent unfinished game, or else a new one.
    Resume,
    /// The unfinished game with this id.
    Save(String),
    /// A new game with the player's last choices.
    New(Option<Seed>),
    /// A new game with the options and players of the open one. If that is a timed game in
    /// progress, it is recorded as unfinished.
    Restart,
    /// The past game with this id.
    Replay(String),
    /// The challenge of this date, continued if it is in progress.
    Daily(Date),
    /// A game code, as typed.
    Code(String),
    Import(PathBuf),
    Network(RoomRequest),
}

/// Set it to open a game. The open session stays until the new one has loaded.
#[derive(Resource, Default)]
pub struct PendingLaunch(Option<(GameId, Launch)>);

impl PendingLaunch {
    pub fn set(&mut self, game: GameId, launch: Launch) {
        self.0 = Some((game, launch));
    }
}

/// Set it to open a game from a position or a record in memory.
#[derive(Resource)]
pub struct PendingImport<G: Game>(Option<(ImportedGame<G::Rules>, bool)>);

impl<G: Game> PendingImport<G> {
    pub fn set(&mut self, game: ImportedGame<G::Rules>) {
        self.0 = Some((game, false));
    }

    /// Like [`set`](Self::set), and starts the replay.
    pub fn set_and_play(&mut self, game: ImportedGame<G::Rules>) {
        self.0 = Some((game, true));
    }
}

/// A new game whose players and options do not come from the new-game screen.
pub struct DealRequest<G: Game> {
    /// From [`generate_game_id`](parlour_storage::generate_game_id).
    pub id: String,
    pub options: Options<G>,
    pub seats: Vec<PlayerKind>,
    /// The name of the high-score table, if it is not to follow from `options`.
    pub variant: Option<String>,
}

/// Set it to open a [`DealRequest`].
#[derive(Resource)]
pub struct PendingDeal<G: Game>(Option<DealRequest<G>>);

impl<G: Game> PendingDeal<G> {
    pub fn set(&mut self, request: DealRequest<G>) {
        self.0 = Some(request);
    }
}

/// The session opens in this frame's state transition.
#[derive(Message)]
pub struct SessionOpened {
    pub game: GameId,
    pub is_replay: bool,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum LaunchError {
    #[error("those options make no game: {0}")]
    InvalidOptions(Box<dyn Error + Send + Sync>),
    #[error("that game cannot be opened: {0}")]
    InvalidRecord(Box<dyn Error + Send + Sync>),
    #[error("that game code makes no game: {0}")]
    InvalidDeal(Box<dyn Error + Send + Sync>),
    #[error(transparent)]
    Code(#[from] CodeError),
    #[error("{}", error.format_with_path(path))]
    File { path: PathBuf, error: FileError },
    /// The game lacks the plugin for a [`Launch`].
    #[error("this game {0}")]
    Unsupported(&'static str),
}

/// The session that is loading, or that waits for the state transition.
#[derive(Resource)]
pub(super) struct NextSession<G: Game> {
    loading: Option<Reply<LoadResult<G>>>,
    loaded: Option<LoadedSession<G>>,
}

#[derive(SystemParam)]
pub(super) struct Launcher<'w, G: Game> {
    pub presets: Res<'w, Presets<G>>,
    pending_launch: ResMut<'w, PendingLaunch>,
    next_session: ResMut<'w, NextSession<G>>,
    choices: Res<'w, GameChoices<G>>,
    profiles: Res<'w, PlayerProfiles>,
    storage: Res<'w, StorageWorker>,
}

impl<G: Game> Launcher<'_, G> {
    /// Takes the pending launch if it is for `G` and satisfies `predicate`.
    pub fn take_launch(&mut self, predicate: impl FnOnce(&Launch) -> bool) -> Option<Launch> {
        let pending = &mut self.pending_launch.0;
        let taken = pending.take_if(|(game, launch)| *game == G::INFO.id && predicate(launch));
        taken.map(|(_, launch)| launch)
    }

    pub fn create_loader(&self) -> SessionLoader<G> {
        SessionLoader::new(&self.presets, &self.choices, &self.profiles)
    }

    /// Opens `session`, which has no save, in this frame.
    pub fn open_session(&mut self, session: Session<G>) {
        self.next_session.loading = None;
        self.next_session.loaded = Some(LoadedSession { session, save: None });
    }

    /// Runs `load` on the I/O worker, then sets the session's best result.
    pub fn load_session(
        &mut self,
        load: impl FnOnce(SessionLoader<G>, &mut Storage) -> LoadResult<G> + Send + 'static,
    ) {
        let loader = self.create_loader();
        self.next_session.loading = Some(self.storage.enqueue_task_with_result(move |storage| {
            let mut loaded = load(loader, storage)?;
            if G::INFO.get_seats().len() == 1 {
                let results = storage.load_results(G::INFO.to_kind());
                let high_scores = results.list_high_scores(&loaded.session.config.variant);
                loaded.session.best_result = high_scores.first().copied().cloned();
            }
            Ok(loaded)
        }));
    }
}

pub(super) fn plugin(app: &mut App) {
    use LifecycleSystems::*;
    app.init_state::<SessionState>()
        .init_resource::<PendingLaunch>()
        .add_message::<SessionOpened>()
        .configure_sets(PreUpdate, (StartOptionalLaunch, StartLaunch, Open).chain())
        .configure_sets(
            StateTransition,
            InsertSession.in_set(StateTransitionSystems::TransitionSchedules),
        );
}

pub(super) fn game_plugin<G: Game>(app: &mut App) {
    app.insert_resource(NextSession::<G> { loading: None, loaded: None })
        .insert_resource(PendingImport::<G>(None))
        .insert_resource(PendingDeal::<G>(None))
        .add_systems(PreUpdate, start_loading::<G>.in_set(LifecycleSystems::StartLaunch))
        .add_systems(PreUpdate, finish_loading::<G>.in_set(LifecycleSystems::Open))
        .add_systems(PostUpdate, defer_input_during_launch::<G>)
        .add_systems(StateTransition, insert_session::<G>.in_set(InsertSession))
        .add_systems(
            OnExit(SessionState::for_game::<G>()),
            remove_session::<G>.in_set(RemoveSession),
        );
}

fn start_loading<G: Game>(
    mut launcher: Launcher<G>,
    mut pending_import: ResMut<PendingImport<G>>,
    mut pending_deal: ResMut<PendingDeal<G>>,
    session: Option<Res<Session<G>>>,
    autosave: Option<ResMut<Autosave<G>>>,
) {
    if let Some((imported, is_playing)) = pending_import.0.take() {
        launcher.load_session(move |loader, storage| {
            let mut loaded = loader.import_game(imported, storage)?;
            if loaded.session.is_replay() {
                loaded.session.mode = SessionMode::Replay { is_playing };
            }
            Ok(loaded)
        });
    }
    if let Some(DealRequest { id, options, seats, variant }) = pending_deal.0.take() {
        launcher.load_session(move |mut loader, storage| {
            (loader.options, loader.seats, loader.variant) = (options, seats, variant);
            loader.time_control = None;
            loader.deal_game_with_id(id, None, storage)
        });
    }
    let Some(launch) = launcher.take_launch(|_| true) else { return };
    let restarted = session.filter(|_| matches!(launch, Launch::Restart));
    if let Some(session) = restarted.as_ref().filter(|_| G::INFO.is_timed)
        && let Some(save) = autosave.and_then(|mut autosave| autosave.close(session))
    {
        let summary = format!("Restarted after {}.", format_duration(session.millis()));
        let summary = ResultSummary { summary, ..default() };
        save.archive_unfinished(session.create_result(Outcome::Lost, summary));
    }
    let restarted_config = restarted.map(|session| session.config.clone());
    launcher.load_session(move |mut loader, storage| match launch {
        Launch::Resume => loader.resume_latest(storage),
        Launch::Save(id) => LoadedSession::open_save(&id, storage),
        Launch::New(seed) => loader.deal_game(seed, storage),
        Launch::Restart => {
            if let Some(config) = restarted_config {
                (loader.options, loader.seats) = (config.options, config.seats);
                loader.time_control = config.time_control;
                loader.variant = Some(config.variant)
                    .filter(|_| config.preset.is_none() && config.code.is_none());
            }
            loader.deal_game(None, storage)
        }
        Launch::Replay(id) => LoadedSession::open_replay(&id, storage),
        Launch::Daily(_) => Err(LaunchError::Unsupported("has no daily challenge")),
        Launch::Code(_) => Err(LaunchError::Unsupported("has no game codes")),
        Launch::Import(_) => Err(LaunchError::Unsupported("opens no files")),
        Launch::Network(_) => Err(LaunchError::Unsupported("has no network play")),
    });
}

fn finish_loading<G: Game>(
    mut next_session: ResMut<NextSession<G>>,
    mut next_state: ResMut<NextState<SessionState>>,
    mut openings: MessageWriter<SessionOpened>,
    mut notifications: ResMut<Notifications>,
) {
    match Reply::take_if_ready(&mut next_session.loading) {
        Some(Ok(loaded)) => next_session.loaded = Some(loaded),
        // A file name keeps its letter case.
        Some(Err(error @ LaunchError::File { .. })) => {
            notifications.show_launch_error(error.to_string());
        }
        Some(Err(error)) => notifications.show_launch_error(format_sentence(error)),
        None => {}
    }
    if let Some(LoadedSession { session, .. }) = &next_session.loaded {
        notifications.take_launch_error();
        NextState::set(&mut next_state, SessionState::for_game::<G>());
        openings.write(SessionOpened { game: G::INFO.id, is_replay: session.is_replay() });
    }
}

fn defer_input_during_launch<G: Game>(
    launch: Res<PendingLaunch>,
    import: Res<PendingImport<G>>,
    deal: Res<PendingDeal<G>>,
    next_session: Res<NextSession<G>>,
    mut ui: ResMut<Ui>,
) {
    if launch.0.is_some()
        || import.0.is_some()
        || deal.0.is_some()
        || next_session.loading.is_some()
    {
        ui.defer_input();
    }
}

/// Runs after the previous state's `OnExit` and before the new state's `OnEnter`.
fn insert_session<G: Game>(world: &mut World) {
    let loaded = world.resource_mut::<NextSession<G>>().loaded.take();
    // Another game that finished loading in the same frame may have taken the state.
    let is_open = *world.resource::<State<SessionState>>() == SessionState::for_game::<G>();
    let Some(LoadedSession { session, save }) = loaded.filter(|_| is_open) else { return };
    clear_requests::<G>(world);
    world.insert_resource(BoardStatus { panel_placement: G::INFO.panel_placement, ..default() });
    world.insert_resource(InitialResetPending);
    world.insert_resource(Autosave::new(save, &session));
    world.insert_resource(session);
}

fn remove_session<G: Game>(world: &mut World) {
    let history = world.remove_resource::<Session<G>>().map(|session| session.history);
    // Freeing a long history takes milliseconds.
    world.resource::<StorageWorker>().enqueue_task(|_| drop(history));
}
