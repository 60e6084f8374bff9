//! Block Link 3D, and flat Shisen-Sho.

mod animation;
mod backdrop;
pub mod block;
mod camera;
mod cursor;
mod editor;
mod effects;
mod forms;
mod hud;
mod input;
mod keys;
mod lessons;
mod orbit;
mod overlay;
mod preview;
mod scene;
mod selection;
mod sounds;
mod thumbnail;
mod visibility;

use bevy::prelude::*;
use blocklink_core::{Options, Shape, Stage, View};
pub use camera::BoardCamera;
pub use forms::Preferences;
use parlour_storage::Ranking;
use parlour_ui::paint::Painter;
pub use selection::Selection;

use crate::{
    screens::{GameCodePlugin, GameScreensPlugin},
    session::{
        Game, GameInfo, HintKind, OpenInformation, PanelPlacement, ResultSummary, Session,
        SessionPlugin, SharedDeal,
    },
    text_format::{format_count, format_duration, format_number},
};

pub fn plugin(app: &mut App) {
    app.add_plugins((
        SessionPlugin::<BlockLink>::default(),
        GameScreensPlugin::<BlockLink> {
            add_options_form: forms::add_options_form,
            add_preferences_form: forms::add_preferences_form,
        },
        GameCodePlugin::<BlockLink>::default(),
        input::plugin,
        selection::plugin,
        camera::plugin,
        animation::plugin,
        scene::plugin,
        backdrop::plugin,
        overlay::plugin,
        hud::plugin,
        sounds::plugin,
        editor::plugin,
    ));
}

pub struct BlockLink;

impl Game for BlockLink {
    type Rules = blocklink_core::Game;
    /// The rules count hints, so they are actions.
    type Hint = ();
    type Playback = ();
    type Preferences = Preferences;

    const INFO: &'static GameInfo = &GameInfo {
        id: "blocklink",
        title: "Block Link 3D",
        tagline: "Turn the cube and link matching pictures.",
        preset_directory: "levels",
        is_campaign: true,
        ranking: Ranking::HighestScore,
        computer_levels: &[],
        hint_kind: HintKind::Action,
        is_timed: true,
        panel_placement: PanelPlacement::Side,
        paint_cover: lessons::paint_cover,
        lessons: lessons::LESSONS,
        list_controls: || keys::KEY_BINDINGS.get_help_rows(),
        swatches: &[backdrop::SKY, effects::LINK],
        sounds: sounds::ALL,
        statistics: &[],
    };

    fn describe_options(options: &Options) -> String {
        forms::describe_options(options)
    }

    fn describe_progress(view: &View) -> String {
        preview::describe_progress(view)
    }

    fn draw_preview(view: &View, painter: &mut Painter) {
        preview::draw_preview(view, painter);
    }

    fn summarize_result(session: &Session<Self>) -> ResultSummary {
        let view = session.view();
        let points = format_number(view.score.into());
        if view.stage == Stage::Cleared {
            let duration = format_duration(view.elapsed(session.millis()));
            ResultSummary {
                headline: "Well done".into(),
                summary: format!("{points} points in {duration}."),
                score: Some(view.score.into()),
                ..default()
            }
        } else {
            let pairs = format_count(view.board.pairs() as u64, "pair");
            let summary = format!("{points} points, with {pairs} left.");
            ResultSummary { headline: "Out of time".into(), summary, ..default() }
        }
    }

    fn is_campaign_level(options: &Options) -> bool {
        !matches!(options.shape, Shape::Flat { .. })
    }

    fn is_clock_running(view: &View) -> bool {
        view.stage == Stage::Playing
    }
}

impl OpenInformation for BlockLink {}

impl SharedDeal for BlockLink {
    const DAILY_PRESET: &'static str = "pyramid";
}
