//! Drills: presets in `drills/snooker`, each with a target and a personal best.

mod screen;

use std::{collections::HashMap, path::Path};

use bevy::prelude::*;
use parlour_storage::{FileError, Preset, Reply, parse_preset};
use parlour_ui::{Button, Ui};
use snooker_core::{Drill, DrillGoal, Options, View};

use super::{OPEN_STATE, SCHEDULE, Snooker, pages, statistics};
use crate::{
    assets::{Library, add_library},
    screens::{Hud, Navigation, PlaySlot, Screen},
    session::{Game, GameSystems, ResultSummary, Session},
    storage::{PlayerProfiles, StorageWorker},
};

pub(super) const SCREEN: Screen = Screen::GameTool(Snooker::INFO.id, "drills");
const DIRECTORY: &str = "drills/snooker";

#[derive(Resource, Deref, DerefMut)]
struct DrillLibrary(Library<Preset<Options>>);

/// The active profile's highest score for each variant, before the open session.
#[derive(Resource, Default)]
pub(super) struct PersonalBests {
    scores: HashMap<String, u32>,
    loading: Option<Reply<HashMap<String, u32>>>,
}

pub(super) fn plugin(app: &mut App) {
    add_library(app, DrillLibrary(Library::new(DIRECTORY, parse_drill, |drill| drill.order)));
    let is_drill = |session: Res<Session<Snooker>>| session.options().drill.is_some();
    app.init_resource::<PersonalBests>()
        .add_plugins(screen::plugin)
        .add_systems(OnEnter(SCREEN), load_personal_bests)
        .add_systems(OnEnter(OPEN_STATE), load_personal_bests)
        .add_systems(PreUpdate, receive_personal_bests)
        .add_systems(SCHEDULE, show_drill_buttons.run_if(is_drill).in_set(GameSystems::Present));
}

fn parse_drill(path: &Path, bytes: &[u8]) -> Result<Preset<Options>, FileError> {
    let preset = parse_preset::<snooker_core::Snooker>(path, bytes)?;
    match preset.options.drill {
        Some(_) => Ok(preset),
        None => Err(FileError::from_line(1, "`options` has no `drill`")),
    }
}

impl DrillLibrary {
    /// Returns the name under which the results of `drill` are stored. An edited copy of a
    /// built-in drill does not share the original's personal best.
    fn get_variant(&self, drill: &Preset<Options>) -> String {
        let is_edited = self
            .built_in_items()
            .values()
            .any(|original| original.name == drill.name && original.options != drill.options);
        format!("Drill: {}{}", drill.name, if is_edited { " (edited)" } else { "" })
    }
}

impl PersonalBests {
    pub fn get_score(&self, variant: &str) -> Option<u32> {
        self.scores.get(variant).copied()
    }
}

fn load_personal_bests(
    mut bests: ResMut<PersonalBests>,
    profiles: Res<PlayerProfiles>,
    storage: Res<StorageWorker>,
) {
    let profile = profiles.get_active().id;
    bests.loading = Some(storage.enqueue_task_with_result(move |storage| {
        let mut scores = HashMap::new();
        for result in storage.load_results(Snooker::INFO.to_kind()).as_slice() {
            if let Some(score) = statistics::read_drill_score(result, profile) {
                let best = scores.entry(result.variant.clone()).or_default();
                *best = score.max(*best);
            }
        }
        scores
    }));
}

fn receive_personal_bests(mut bests: ResMut<PersonalBests>) {
    if let Some(scores) = Reply::take_if_ready(&mut bests.loading) {
        bests.scores = scores;
    }
}

fn show_drill_buttons(
    mut hud: Hud,
    mut navigation: ResMut<Navigation>,
    session: Res<Session<Snooker>>,
    bests: Res<PersonalBests>,
) {
    let mut add_button = |ui: &mut Ui, button| {
        let is_pressed = ui.add_button(button);
        if is_pressed {
            pages::leave_game_for(&mut navigation, SCREEN);
        }
        is_pressed
    };
    hud.fill_menu(|ui| add_button(ui, Button::new("Other drills").with_icon("cue").align_left()));
    let best = bests.get_score(&session.config().variant);
    let is_new_best =
        !session.is_assisted() && session.view().drill_progress.score > best.unwrap_or(0);
    hud.ui.fill_slot(PlaySlot::ResultButtons, |ui| {
        let button = if is_new_best {
            Button::new("New personal best").with_icon("trophy")
        } else {
            Button::new("Drills")
        };
        add_button(ui, button);
    });
}

pub(super) fn describe_goal(goal: DrillGoal) -> &'static str {
    match goal {
        DrillGoal::Break => "make the highest break",
        DrillGoal::Pot => "pot the ball on",
        DrillGoal::Safety => "hit the ball on, and stop the white in baulk",
        DrillGoal::Snooker => "hit the ball on, and leave a snooker",
        DrillGoal::Escape => "hit the ball on without a foul",
    }
}

/// Returns a phrase such as "a break of 30" or "6 of 10".
pub(super) fn format_score(drill: &Drill, score: u32) -> String {
    match drill.goal() {
        DrillGoal::Break => format!("a break of {score}"),
        _ => format!("{score} of {}", drill.attempt_count()),
    }
}

/// Returns a phrase such as "attempt 2 of 5".
pub(super) fn describe_attempt(drill: &Drill, view: &View) -> String {
    let count = drill.attempt_count();
    format!("attempt {} of {count}", count.min(view.drill_progress.completed_count + 1))
}

/// Describes the last stroke, if `is_after_stroke`, and the attempt that follows.
pub(super) fn list_announcements(drill: &Drill, view: &View, is_after_stroke: bool) -> Vec<String> {
    let mut sentences = Vec::from_iter(view.call.filter(|_| is_after_stroke).map(|call| {
        match (drill.goal(), view.drill_progress.was_successful) {
            _ if call.foul.is_some() => call.to_string(),
            (DrillGoal::Break, _) if call.break_total > 0 => call.to_string(),
            (_, true) => "well played".into(),
            (DrillGoal::Break | DrillGoal::Pot, false) => "no pot".into(),
            _ if call.points > 0 => "a pot does not count here".into(),
            (DrillGoal::Safety, false) => "the white is not in baulk".into(),
            (_, false) => "that is not a snooker".into(),
        }
    }));
    if view.status().turn().is_some() && view.frame.current_break == 0 {
        sentences.push(format!(
            "{}: {}",
            describe_attempt(drill, view),
            describe_goal(drill.goal())
        ));
        sentences.extend(view.frame.in_hand.then(|| "the white is in hand".into()));
    }
    sentences
}

pub(super) fn summarize_result(drill: &Drill, view: &View) -> ResultSummary {
    let (score, target) = (view.drill_progress.score, drill.target());
    ResultSummary {
        headline: if score >= target { "Target reached" } else { "Target missed" }.into(),
        summary: format!("Scored {}; the target is {target}.", format_score(drill, score)),
        score: Some(score.into()),
        ..default()
    }
}
