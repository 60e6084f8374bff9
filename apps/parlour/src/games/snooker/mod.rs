//! Snooker.

mod ai_aim;
mod animation;
mod announcements;
mod art;
mod ball_return;
mod coach;
mod cue;
mod cue_view;
mod drills;
mod files;
mod forms;
mod guides;
mod hud;
mod input;
mod knockout;
mod layout;
mod lessons;
mod notices;
mod pages;
mod preview;
mod scene;
mod shot;
mod sounds;
mod statistics;

pub use animation::TableAnimation;
pub use art::to_scene_position;
pub use ball_return::ReturnedBall;
use bevy::prelude::*;
use coach::Analysis;
pub use cue::Cue;
use game_core::{GameRng, Seat, TimeControl};
use parlour_storage::{ComputerLevel, PlayStyle, Ranking};
use parlour_ui::paint::Painter;
use snooker_core::{
    Action, Event, Illegal, Options, Timeline, View,
    ai::{Computer, Style},
};

use crate::{
    screens::{FilePlugin, GameScreensPlugin, NetworkPlugin},
    session::{
        Game, GameInfo, GameSystems, GameUpdate, HintKind, OpenInformation, PanelPlacement,
        ResultSummary, Session, SessionPlugin, SessionState,
    },
    tasks::CancellationToken,
};

const SCHEDULE: GameUpdate = GameUpdate::for_game::<Snooker>();
const OPEN_STATE: SessionState = SessionState::for_game::<Snooker>();

/// The steps of [`GameSystems::Animate`], in execution order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum AnimateSystems {
    /// Reacts to a new position.
    Start,
    /// Advances the shot and the computer's aim.
    Advance,
    /// Updates the cue and its guides.
    Aim,
    /// Updates the components that depend on the steps above.
    Pose,
}

pub fn plugin(app: &mut App) {
    use AnimateSystems::*;
    app.add_plugins((
        SessionPlugin::<Snooker>::default(),
        GameScreensPlugin::<Snooker> {
            add_options_form: forms::add_options_form,
            add_preferences_form: forms::add_preferences_form,
        },
        FilePlugin::<Snooker>::default(),
        NetworkPlugin::<Snooker>::default(),
    ))
    .configure_sets(SCHEDULE, (Start, Advance, Aim, Pose).chain().in_set(GameSystems::Animate))
    .add_plugins((
        layout::plugin,
        input::plugin,
        animation::plugin,
        cue::plugin,
        guides::plugin,
        coach::plugin,
        announcements::plugin,
        notices::plugin,
        ball_return::plugin,
        scene::plugin,
        cue_view::plugin,
        hud::plugin,
        files::plugin,
        pages::plugin,
    ));
}

/// Replaces the resource `R` with its default whenever a snooker session opens.
fn reset_on_open<R: Resource + Default>(app: &mut App) {
    app.add_systems(OnEnter(OPEN_STATE), |mut commands: Commands| {
        commands.insert_resource(R::default());
    });
}

fn create_computer(level: ComputerLevel, style: PlayStyle) -> Computer {
    Computer::at(level.to_level()).with_style(match style {
        PlayStyle::Balanced => Style::Balanced,
        PlayStyle::Attacking => Style::Attacking,
        PlayStyle::Safe => Style::Safe,
    })
}

pub struct Snooker;

impl OpenInformation for Snooker {}

impl Game for Snooker {
    type Rules = snooker_core::Snooker;
    type Hint = Analysis;
    type Playback = Timeline;
    type Preferences = forms::Preferences;

    const NOUN: &'static str = "match";
    const TIME_CONTROLS: &'static [TimeControl] = &[
        TimeControl::Shot { reserve_seconds: 30, shot_seconds: 15 },
        TimeControl::Shot { reserve_seconds: 120, shot_seconds: 30 },
        TimeControl::Shot { reserve_seconds: 300, shot_seconds: 60 },
    ];

    const INFO: &'static GameInfo = &GameInfo {
        id: "snooker",
        title: "Snooker",
        tagline: "Build a break on a full-size table.",
        preset_directory: "presets/snooker",
        is_campaign: false,
        ranking: Ranking::Wins,
        statistics: statistics::METRICS,
        computer_levels: &ComputerLevel::STANDARD,
        hint_kind: HintKind::Computed,
        is_timed: false,
        panel_placement: PanelPlacement::Strip,
        paint_cover: lessons::paint_cover,
        lessons: lessons::LESSONS,
        list_controls: || input::KEY_BINDINGS.get_help_rows(),
        swatches: &art::SWATCHES,
        sounds: sounds::ALL,
    };

    fn describe_options(options: &Options) -> String {
        forms::describe_options(options)
    }

    fn describe_progress(view: &View) -> String {
        preview::describe_progress(view)
    }

    fn draw_preview(view: &View, painter: &mut Painter) {
        preview::draw_layout(painter, &view.table, &view.frame.layout);
    }

    fn summarize_result(session: &Session<Self>) -> ResultSummary {
        let summary = match &session.options().drill {
            Some(drill) => drills::summarize_result(drill, session.view()),
            None => announcements::summarize_result(session),
        };
        ResultSummary { statistics: statistics::collect_statistics(session), ..summary }
    }

    fn is_solo(options: &Options) -> bool {
        options.is_solo()
    }

    fn has_partners(options: &Options) -> bool {
        options.doubles && !options.is_solo()
    }

    fn get_partner_index(view: &View, seat: Seat) -> usize {
        if Self::has_partners(&view.options) { view.order.get_partner(seat) } else { 0 }
    }

    fn get_segment_noun(event: &Event) -> Option<&'static str> {
        matches!(event, Event::Racked(_)).then_some("frame")
    }

    fn resolve_action(
        state: &Self::Rules,
        seat: Seat,
        action: &Action,
        rng: &mut GameRng,
    ) -> Result<(Event, Option<Timeline>), Illegal> {
        state.resolve_with_timeline(seat, action, rng)
    }

    fn compute_hint(view: &View, rng: &mut GameRng, token: &CancellationToken) -> Option<Analysis> {
        coach::compute_advice(view, rng, token)
    }

    fn compute_styled_ai_action(
        view: &View,
        level: ComputerLevel,
        style: PlayStyle,
        rng: &mut GameRng,
        token: &CancellationToken,
    ) -> Option<(Action, Option<Analysis>)> {
        let computer = create_computer(level, style);
        let decision = computer.decide_cancellable(view, rng, || token.is_cancelled())?;
        Some((decision.action, Some(Analysis { decision, human_success_probability: None })))
    }
}
