//! Minesweeper.

mod codes;
mod files;
mod forms;
mod hints;
mod hud;
mod input;
mod review;
mod scene;
mod statistics;
mod trace;

use bevy::prelude::*;
use game_core::GameRng;
use mines_core::{
    Deal, Grid, Hint, Minesweeper,
    sweeper::{Action, Mark, Options, Tile, View},
};
use parlour_storage::Ranking;
use parlour_ui::{key_bindings::KeyBindings, paint::Painter};

use self::forms::Preferences;
use super::{
    board::{self, MineGame, TileKind, art, input::KeyAction},
    lessons, sounds,
};
use crate::{
    screens::{FilePlugin, GameCodePlugin, GameScreensPlugin},
    session::{Game, GameInfo, HintKind, PanelPlacement, ResultSummary, Session, SessionPlugin},
    tasks::CancellationToken,
};

pub fn plugin(app: &mut App) {
    app.add_plugins((
        SessionPlugin::<Mines>::default(),
        GameScreensPlugin::<Mines> {
            add_options_form: forms::add_options_form,
            add_preferences_form: forms::add_preferences_form,
        },
        GameCodePlugin::<Mines>::default(),
        FilePlugin::<Mines>::default(),
        board::plugin::<Mines>,
        input::plugin,
        hints::plugin,
        trace::plugin,
        review::plugin,
        scene::plugin,
        hud::plugin,
    ));
}

pub struct Mines;

impl Game for Mines {
    type Rules = Minesweeper;
    type Hint = Hint;
    type Playback = ();
    type Preferences = Preferences;

    const INFO: &'static GameInfo = &GameInfo {
        id: "mines",
        title: "Minesweeper",
        tagline: "Clear the field by logic alone.",
        preset_directory: "presets/mines",
        is_campaign: false,
        ranking: Ranking::FastestWin,
        statistics: statistics::RANKED_STATISTICS,
        computer_levels: &[],
        hint_kind: HintKind::Computed,
        is_timed: true,
        panel_placement: PanelPlacement::Side,
        paint_cover: lessons::paint_sweeper_cover,
        lessons: lessons::SWEEPER,
        list_controls: || Self::KEY_BINDINGS.get_help_rows(),
        swatches: art::BOARD_SWATCHES,
        sounds: sounds::SWEEPER,
    };

    const HAS_REAL_TIME_REPLAY: bool = true;

    fn describe_options(options: &Options) -> String {
        forms::describe_options(options)
    }

    fn describe_progress(view: &View) -> String {
        format!("{}% cleared", statistics::compute_cleared_percent(view))
    }

    fn draw_preview(view: &View, painter: &mut Painter) {
        let hide_number = |&tile: &TileKind| match tile {
            TileKind::Open(_) if view.status.turn().is_some() => TileKind::Open(0),
            _ => tile,
        };
        art::draw_static_board(painter, &Self::create_tiles(view).map(hide_number), &[], |_| {});
    }

    fn summarize_result(session: &Session<Self>) -> ResultSummary {
        statistics::summarize_result(session)
    }

    fn is_clock_running(view: &View) -> bool {
        view.open_count > 0
    }

    /// A no-guess board of an ordinary shape and density is generated within a millisecond.
    fn is_slow_action(view: &View, action: &Action) -> bool {
        let size = view.tiles.size();
        let is_ordinary = size.area() <= 1000
            && size.width().min(size.height()) >= 8
            && 3 * view.mine_count <= size.area();
        let generates_mines =
            matches!(action, Action::Open(_)) && view.open_count == 0 && view.start.is_none();
        generates_mines && view.deal == Deal::NoGuess && !is_ordinary
    }

    fn compute_hint(view: &View, _: &mut GameRng, _: &CancellationToken) -> Option<Hint> {
        view.hint(view.last_cell.unwrap_or_default())
    }
}

impl MineGame for Mines {
    const KEY_BINDINGS: KeyBindings<KeyAction> = input::KEY_BINDINGS;

    fn create_tiles(view: &View) -> Grid<TileKind> {
        view.tiles.map(|tile| match *tile {
            Tile::Closed(Mark::Clear) => TileKind::Closed,
            Tile::Closed(Mark::Flag) => TileKind::Flag,
            Tile::Closed(Mark::Question) => TileKind::Question,
            Tile::Open(number) => TileKind::Open(number),
            Tile::Mine => TileKind::Mine,
            Tile::Exploded => TileKind::Exploded,
            Tile::WrongFlag => TileKind::WrongFlag,
        })
    }

    fn get_fixed_cell_size(preferences: &Preferences) -> Option<f32> {
        preferences.get_fixed_cell_size()
    }
}
