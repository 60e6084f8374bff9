//! Color Lines.

mod animation;
mod art;
mod forms;
mod hud;
mod input;
mod layout;
mod lessons;
mod scene;
mod sounds;

pub use art::get_tile_color;
use bevy::prelude::*;
pub use forms::Preferences;
use game_core::GameRng;
pub use layout::GridLayout;
use lines_core::{Move, Options, View};
use parlour_storage::Ranking;
use parlour_ui::paint::Painter;

use crate::{
    screens::{GameCodePlugin, GameScreensPlugin},
    session::{
        Game, GameInfo, HintKind, PanelPlacement, ResultSummary, Session, SessionPlugin, SharedDeal,
    },
    tasks::CancellationToken,
    text_format::format_count,
};

pub fn plugin(app: &mut App) {
    app.add_plugins((
        SessionPlugin::<Lines>::default(),
        GameScreensPlugin::<Lines> {
            add_options_form: forms::add_options_form,
            add_preferences_form: forms::add_preferences_form,
        },
        GameCodePlugin::<Lines>::default(),
        input::plugin,
        animation::plugin,
        scene::plugin,
        hud::plugin,
    ));
}

pub struct Lines;

impl Game for Lines {
    type Rules = lines_core::Game;
    type Hint = Move;
    type Playback = ();
    type Preferences = Preferences;

    const INFO: &'static GameInfo = &GameInfo {
        id: "lines",
        title: "Color Lines",
        tagline: "Line up five before the board fills.",
        preset_directory: "presets/lines",
        is_campaign: false,
        ranking: Ranking::HighestScore,
        statistics: &[],
        computer_levels: &[],
        hint_kind: HintKind::Computed,
        is_timed: false,
        panel_placement: PanelPlacement::Side,
        paint_cover: lessons::paint_cover,
        lessons: lessons::LESSONS,
        list_controls: || input::KEY_BINDINGS.get_help_rows(),
        swatches: &art::BALL_SWATCHES,
        sounds: sounds::ALL,
    };

    fn describe_options(options: &Options) -> String {
        forms::describe_options(options)
    }

    fn describe_progress(view: &View) -> String {
        format_count(view.score, "point")
    }

    fn draw_preview(view: &View, painter: &mut Painter) {
        lessons::draw_position(painter, &view.board, |_, _| {});
    }

    fn summarize_result(session: &Session<Self>) -> ResultSummary {
        let View { score, moves, .. } = *session.view();
        ResultSummary {
            headline: "The board is full".into(),
            summary: format!(
                "{} in {}.",
                format_count(score, "point"),
                format_count(moves, "move")
            ),
            score: Some(score),
            ..default()
        }
    }

    fn compute_hint(view: &View, _: &mut GameRng, _: &CancellationToken) -> Option<Move> {
        view.hint()
    }
}

impl SharedDeal for Lines {
    const DAILY_PRESET: &'static str = "classic";
}
