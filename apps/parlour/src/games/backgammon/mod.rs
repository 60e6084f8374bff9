//! Backgammon: the game itself, and the screens for studying it.

mod advice;
mod board;
mod descriptions;
mod files;
mod forms;
mod lessons;
mod pending_turn;
mod play;
mod sounds;
pub mod study;

use backgammon_core::{
    Action, Event, Match, Options,
    ai::{Advice, Engine, Search, Strength},
};
use bevy::prelude::*;
use board::art;
pub use board::art::get_checker_edge_color;
pub use board::layout::BoardLayout;
pub use forms::{Preferences, TutorThreshold};
use game_core::{GameRng, TimeControl};
use parlour_storage::{ComputerLevel, Ranking};
use parlour_ui::paint::Painter;

use crate::{
    screens::{FilePlugin, GameScreensPlugin, NetworkPlugin},
    session::{
        Game, GameInfo, HintKind, OpenInformation, PanelPlacement, ResultSummary, Session,
        SessionPlugin,
    },
    tasks::CancellationToken,
};

pub fn plugin(app: &mut App) {
    app.add_plugins((
        SessionPlugin::<Backgammon>::default(),
        GameScreensPlugin::<Backgammon> {
            add_options_form: forms::add_options_form,
            add_preferences_form: forms::add_preferences_form,
        },
        FilePlugin::<Backgammon>::default(),
        NetworkPlugin::<Backgammon>::default(),
        board::plugin,
        files::plugin,
        play::plugin,
        study::plugin,
    ));
}

pub struct Backgammon;

impl Game for Backgammon {
    type Rules = Match;
    type Hint = Advice;
    type Playback = ();
    type Preferences = Preferences;

    const NOUN: &'static str = "match";
    const TIME_CONTROLS: &'static [TimeControl] = &[
        TimeControl::Delay { reserve_seconds: 120, delay_seconds: 10 },
        TimeControl::Delay { reserve_seconds: 600, delay_seconds: 12 },
        TimeControl::Increment { reserve_seconds: 180, increment_seconds: 5 },
    ];

    const INFO: &'static GameInfo = &GameInfo {
        id: "backgammon",
        title: "Backgammon",
        tagline: "Race your checkers home, and know when to double.",
        preset_directory: "presets/backgammon",
        is_campaign: false,
        ranking: Ranking::Wins,
        statistics: &[],
        computer_levels: &[
            ComputerLevel::Easy,
            ComputerLevel::Normal,
            ComputerLevel::Hard,
            ComputerLevel::Master,
            ComputerLevel::Grandmaster,
        ],
        hint_kind: HintKind::Computed,
        is_timed: false,
        panel_placement: PanelPlacement::Side,
        paint_cover: lessons::paint_cover,
        lessons: lessons::LESSONS,
        list_controls: || pending_turn::KEY_BINDINGS.get_help_rows(),
        swatches: &[art::LIGHT, art::DARK, art::EVEN_POINTS, art::ODD_POINTS, art::TARGET],
        sounds: sounds::ALL,
    };

    fn describe_options(options: &Options) -> String {
        forms::describe_options(options)
    }

    fn describe_progress(game: &Match) -> String {
        let score = game.now().score;
        format!("{}–{}, game {}", score.first, score.second, game.game_number())
    }

    fn draw_preview(game: &Match, painter: &mut Painter) {
        art::draw_position(painter, default(), game.now(), None);
    }

    fn summarize_result(session: &Session<Self>) -> ResultSummary {
        descriptions::summarize_result(session)
    }

    fn get_segment_noun(event: &Event) -> Option<&'static str> {
        (*event == Event::NextGame).then_some("game")
    }

    fn compute_hint(game: &Match, _: &mut GameRng, token: &CancellationToken) -> Option<Advice> {
        Engine::shipped().with_cancellation(&|| token.is_cancelled()).advise(game, Search::HINT)
    }

    fn compute_ai_action(
        game: &Match,
        level: ComputerLevel,
        rng: &mut GameRng,
        token: &CancellationToken,
    ) -> Option<(Action, Option<Advice>)> {
        let strength = match level {
            ComputerLevel::Grandmaster => Strength::Grandmaster,
            _ => level.to_level().into(),
        };
        let is_cancelled = || token.is_cancelled();
        Some((
            Engine::shipped().with_cancellation(&is_cancelled).action(game, strength, rng)?,
            None,
        ))
    }
}

impl OpenInformation for Backgammon {}
