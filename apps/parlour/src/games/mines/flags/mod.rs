//! Flags, which is Minesweeper for two.

mod hud;
mod input;
pub mod scene;

use bevy::prelude::*;
use game_core::{ComputerPlayer, GameRng, Level, Outcome, Seat};
use mines_core::{
    Grid,
    flags::{Action, Options, Tile, View},
};
use parlour_storage::{ComputerLevel, Ranking};
use parlour_ui::{Ui, key_bindings::KeyBindings, paint::Painter};
use serde::{Deserialize, Serialize};

use super::{
    board::{self, MineGame, TileKind, art, input::KeyAction},
    forms, lessons, sounds,
};
use crate::{
    screens::{GameScreensPlugin, NetworkPlugin},
    session::{Game, GameInfo, HintKind, PanelPlacement, ResultSummary, Session, SessionPlugin},
    tasks::CancellationToken,
    text_format::format_count,
};

pub fn plugin(app: &mut App) {
    app.add_plugins((
        SessionPlugin::<Flags>::default(),
        GameScreensPlugin::<Flags> { add_options_form, add_preferences_form },
        NetworkPlugin::<Flags>::default(),
        board::plugin::<Flags>,
        input::plugin,
        scene::plugin,
        hud::plugin,
    ));
}

pub struct Flags;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Preferences {
    #[serde(rename = "last_moves")]
    marks_last_moves: bool,
}

impl Default for Preferences {
    fn default() -> Self {
        Self { marks_last_moves: true }
    }
}

fn add_options_form(ui: &mut Ui, options: &mut Options) {
    forms::add_size_fields(ui, &mut options.width, &mut options.height, &mut options.mines);
    ui.add_toggle("One bomb each", &mut options.bombs);
}

fn add_preferences_form(ui: &mut Ui, preferences: &mut Preferences) {
    ui.add_toggle("Mark each player's last move", &mut preferences.marks_last_moves);
}

fn get_color_name(seat: Seat) -> &'static str {
    art::PLAYER_SWATCHES[seat as usize].label
}

impl Game for Flags {
    type Rules = mines_core::Flags;
    type Hint = Action;
    type Playback = ();
    type Preferences = Preferences;

    const INFO: &'static GameInfo = &GameInfo {
        id: "flags",
        title: "Minesweeper Flags",
        tagline: "Find more mines than your rival.",
        preset_directory: "presets/flags",
        is_campaign: false,
        ranking: Ranking::Wins,
        statistics: &[],
        computer_levels: &ComputerLevel::STANDARD,
        hint_kind: HintKind::Computed,
        is_timed: false,
        panel_placement: PanelPlacement::Side,
        paint_cover: lessons::paint_flags_cover,
        lessons: lessons::FLAGS,
        list_controls: || Self::KEY_BINDINGS.get_help_rows(),
        swatches: &art::PLAYER_SWATCHES,
        sounds: sounds::FLAGS,
    };

    fn describe_options(&Options { width, height, mines, bombs }: &Options) -> String {
        forms::describe_size(width, height, mines) + if bombs { ", a bomb each" } else { "" }
    }

    fn describe_progress(view: &View) -> String {
        format!("{}–{}, first to {}", view.scores.first, view.scores.second, view.target_score())
    }

    fn draw_preview(view: &View, painter: &mut Painter) {
        art::draw_static_board(painter, &Self::create_tiles(view), &[], |_| {});
    }

    fn summarize_result(session: &Session<Self>) -> ResultSummary {
        let scores = session.view().scores;
        let (headline, summary) = match session.status().outcome() {
            Some(Outcome::Won(seat)) => {
                let [winner, loser] = [seat, seat.other()].map(|seat| session.get_name(seat));
                let (high, low) = (scores[seat], scores[seat.other()]);
                (
                    format!("{} wins", get_color_name(seat)),
                    format!("{winner} beat {loser} by {high} to {low}."),
                )
            }
            _ => (
                "A draw".into(),
                format!("Each found {}.", format_count(scores.first as u64, "mine")),
            ),
        };
        ResultSummary { headline, summary, ..default() }
    }

    fn compute_hint(view: &View, rng: &mut GameRng, token: &CancellationToken) -> Option<Action> {
        Self::Rules::choose_action(view, Level::Master, rng, &|| token.is_cancelled())
    }

    fn compute_ai_action(
        view: &View,
        level: ComputerLevel,
        rng: &mut GameRng,
        token: &CancellationToken,
    ) -> Option<(Action, Option<Action>)> {
        let action =
            Self::Rules::choose_action(view, level.to_level(), rng, &|| token.is_cancelled())?;
        Some((action, None))
    }
}

impl MineGame for Flags {
    const KEY_BINDINGS: KeyBindings<KeyAction> = input::KEY_BINDINGS;

    fn create_tiles(view: &View) -> Grid<TileKind> {
        view.tiles.map(|tile| match *tile {
            Tile::Closed => TileKind::Closed,
            Tile::Open(number) => TileKind::Open(number),
            Tile::Flag(seat) => TileKind::Claimed(seat),
        })
    }
}
