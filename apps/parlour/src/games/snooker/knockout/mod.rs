//! Knockout tournaments: one for each profile, stored in `knockouts/snooker.ron`.

mod bracket;
mod screen;

use std::collections::BTreeMap;

use bevy::{prelude::*, window::ExitSystems};
use bracket::{Bracket, MatchResult, Progress, simulate_match};
use game_core::{Outcome, Seed};
use parlour_storage::{Document, GameResult, PlayerKind, ProfileId, Stored, merge_value};
use parlour_ui::{Button, EventLoopWaker};
use serde::{Deserialize, Serialize};

use super::{AnimateSystems, OPEN_STATE, SCHEDULE, Snooker, pages, statistics};
use crate::{
    screens::{Hud, Navigation, PlaySlot, Screen},
    session::{BoardStatus, Game, GameSystems, Session},
    storage::{PlayerProfiles, StorageWorker},
    tasks::BackgroundTask,
};

pub(super) const SCREEN: Screen = Screen::GameTool(Snooker::INFO.id, "knockout");
const FILE_PATH: &str = "knockouts/snooker.ron";

#[derive(Clone, Default, PartialEq, Serialize, Deserialize, Deref, DerefMut)]
#[serde(transparent)]
struct BracketsByProfile(BTreeMap<ProfileId, Bracket>);

impl Document for BracketsByProfile {
    fn merge(base: &Self, local: &Self, remote: &Self) -> Self {
        let merge_entry = |id: &ProfileId| {
            Some((*id, merge_value(&base.get(id), &local.get(id), &remote.get(id))?.clone()))
        };
        Self(local.keys().chain(remote.keys()).filter_map(merge_entry).collect())
    }
}

#[derive(Resource, Deref, DerefMut)]
struct Knockouts(Stored<BracketsByProfile>);

/// The computer players' match in progress.
struct Simulation {
    /// Identifies the bracket.
    seed: Seed,
    match_index: usize,
    task: BackgroundTask<Option<MatchResult>>,
}

pub(super) fn plugin(app: &mut App) {
    let storage = app.world().resource::<StorageWorker>();
    let brackets = storage.enqueue_task_with_result(|storage| Stored::load(storage, FILE_PATH));
    app.insert_resource(Knockouts(brackets.wait()))
        .add_plugins(screen::plugin)
        .add_systems(
            PostUpdate,
            play_computer_matches.run_if(in_state(SCREEN).or_else(in_state(OPEN_STATE))),
        )
        .add_systems(
            SCHEDULE,
            (
                record_own_result.in_set(AnimateSystems::Start),
                show_bracket_button.in_set(GameSystems::Present),
            ),
        )
        .add_systems(Last, save_knockouts.after(ExitSystems));
}

fn save_knockouts(mut knockouts: ResMut<Knockouts>, storage: Res<StorageWorker>) {
    knockouts.apply_external_changes();
    knockouts.save(&storage);
}

fn play_computer_matches(
    mut knockouts: ResMut<Knockouts>,
    profiles: Res<PlayerProfiles>,
    waker: Res<EventLoopWaker>,
    mut simulation: Local<Option<Simulation>>,
) {
    if let Some(Simulation { seed, match_index, task }) = &mut *simulation {
        let bracket = knockouts.values_mut().find(|bracket| bracket.seed == *seed);
        match (bracket, task.poll_result().flatten()) {
            (Some(_), None) => return,
            (Some(bracket), Some(result)) => {
                bracket.set_result(*match_index, result);
                waker.wake();
            }
            // The knockout was abandoned. Dropping the task cancels it.
            (None, _) => {}
        }
    }
    *simulation = knockouts.get(&profiles.get_active().id).and_then(|bracket| {
        let (match_index, players) = bracket.find_computer_match()?;
        let (seed, options) = (bracket.seed, bracket.options);
        let task = BackgroundTask::spawn_thread(&waker, move |token| {
            simulate_match(&options, players, seed.child(match_index as u64), token)
        });
        Some(Simulation { seed, match_index, task })
    });
}

/// Enters `result` in `bracket` if it is that of the person's match.
fn apply_own_result(bracket: &mut Bracket, result: &GameResult) {
    if let (Progress::Next(index), Outcome::Won(winner)) = (bracket.get_progress(), result.outcome)
        && bracket.game_id.take_if(|id| *id == result.id).is_some()
    {
        bracket.set_result(
            index,
            MatchResult { winner, scores: statistics::read_match_score(result) },
        );
    }
}

fn record_own_result(
    session: Res<Session<Snooker>>,
    mut knockouts: ResMut<Knockouts>,
    mut board: ResMut<BoardStatus>,
) {
    board.has_result_actions = session
        .config()
        .seats
        .iter()
        .any(|player| matches!(player, PlayerKind::NamedComputer { .. }));
    if let Some(ending) = session.ending() {
        knockouts.values_mut().for_each(|bracket| apply_own_result(bracket, &ending.result));
    }
}

fn show_bracket_button(
    mut hud: Hud,
    mut navigation: ResMut<Navigation>,
    board: Res<BoardStatus>,
    mut was_shown: Local<bool>,
) {
    let should_take_focus = !*was_shown;
    *was_shown = board.has_result_actions
        && hud.ui.fill_slot(PlaySlot::ResultActions, |ui| {
            if ui.add_button(Button::new("Back to the knockout").with_icon("trophy").primary(true))
            {
                pages::leave_game_for(&mut navigation, SCREEN);
            }
            if should_take_focus {
                ui.request_focus();
            }
        });
}
