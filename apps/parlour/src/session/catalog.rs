//! The metadata of every game, for code that is not generic over [`Game`](super::Game).

use std::path::Path;

use bevy::prelude::*;
use game_core::Seat;
use parlour_storage::{
    CodeError, ComputerLevel, FileError, GameKind, Ranking, Storage, has_extension, is_code_of_game,
};
use parlour_ui::{paint::Painter, theme::Swatch};

use super::{
    game::Game,
    preview::{SavePreview, load_preview},
};
use crate::audio::Sound;

/// Names a game on the command line and in file paths.
pub type GameId = &'static str;

pub struct GameInfo {
    pub id: GameId,
    pub title: &'static str,
    pub tagline: &'static str,
    /// Relative to `assets/` and to the data directory.
    pub preset_directory: &'static str,
    /// Whether the presets are levels, to be won in order.
    pub is_campaign: bool,
    /// [`Ranking::Wins`] makes it a two-player game.
    pub ranking: Ranking,
    /// The entries of [`ResultSummary::statistics`](super::ResultSummary::statistics) by which the
    /// scores screen ranks and charts results.
    pub statistics: &'static [StatisticInfo],
    /// The levels of [`Game::compute_ai_action`](super::Game::compute_ai_action), if any.
    pub computer_levels: &'static [ComputerLevel],
    pub hint_kind: HintKind,
    /// Whether playing time affects the result. The board is then hidden while paused.
    pub is_timed: bool,
    /// The initial [`BoardStatus::panel_placement`](super::BoardStatus::panel_placement).
    pub panel_placement: PanelPlacement,
    /// Paints a sample position at an aspect ratio near 4:3, for menus.
    pub paint_cover: fn(&mut Painter),
    /// Three or four.
    pub lessons: &'static [Lesson],
    /// Returns the game's own controls, as pairs of input and effect.
    pub list_controls: fn() -> Vec<(String, &'static str)>,
    pub swatches: &'static [Swatch],
    pub sounds: &'static [&'static Sound],
}

impl GameInfo {
    pub fn to_kind(&self) -> GameKind {
        GameKind { id: self.id, ranking: self.ranking }
    }

    pub fn get_seats(&self) -> &'static [Seat] {
        self.to_kind().get_seats()
    }
}

/// A number that a game stores with each result.
#[derive(Debug, PartialEq)]
pub struct StatisticInfo {
    /// The key in stored results, which must never change.
    pub key: &'static str,
    pub label: &'static str,
    pub order: SortOrder,
    pub decimal_count: usize,
    /// Appended to the number, such as "%".
    pub unit: &'static str,
}

/// Which values of a statistic are best.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SortOrder {
    HighestFirst,
    LowestFirst,
}

/// Which system handles [`HintRequested`](super::HintRequested).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HintKind {
    /// The session calls [`Game::compute_hint`](super::Game::compute_hint).
    Computed,
    /// The game's own, because its rules count hints as actions.
    Action,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PanelPlacement {
    /// A column beside the board.
    #[default]
    Side,
    /// A row under the board.
    Below,
    /// A low row under the board, which the result card replaces.
    Strip,
}

/// One step of How to play.
pub struct Lesson {
    pub title: &'static str,
    pub text: &'static str,
    pub paint: fn(&mut Painter),
}

/// A game, and the optional capabilities whose plugins it has added.
#[derive(Clone, Copy, Deref)]
pub struct CatalogEntry {
    #[deref]
    pub info: &'static GameInfo,
    /// The extensions of the files that it imports.
    pub file_extensions: &'static [&'static str],
    /// Whether it has game codes and a daily challenge.
    pub has_game_codes: bool,
    pub has_network_play: bool,
    /// Loads the preview of the save with the given id.
    pub load_preview: fn(&Storage, &str) -> Result<SavePreview, FileError>,
}

/// Every game, in the order of the home screen.
#[derive(Resource, Default, Deref)]
pub struct Catalog(Vec<CatalogEntry>);

impl Catalog {
    pub fn find_game(&self, id: &str) -> Option<CatalogEntry> {
        self.iter().find(|game| game.id == id).copied()
    }

    /// Returns the game whose id starts the game code `text`.
    ///
    /// # Errors
    /// If there is none.
    pub fn find_game_by_code(&self, text: &str) -> Result<CatalogEntry, CodeError> {
        let game = self.iter().find(|game| game.has_game_codes && is_code_of_game(game.id, text));
        game.copied().ok_or(CodeError::UnknownGame)
    }

    /// Returns the game that imports files with the extension of `path`.
    pub fn find_game_by_file(&self, path: &Path) -> Option<CatalogEntry> {
        self.iter().find(|game| has_extension(path, game.file_extensions)).copied()
    }

    pub(super) fn add_game<G: Game>(&mut self) {
        self.0.push(CatalogEntry {
            info: G::INFO,
            load_preview: load_preview::<G>,
            file_extensions: &[],
            has_game_codes: false,
            has_network_play: false,
        });
    }

    pub(super) fn get_entry_mut(&mut self, id: GameId) -> &mut CatalogEntry {
        let entry = self.0.iter_mut().find(|game| game.id == id);
        entry.expect("SessionPlugin must be added before a game's optional plugins")
    }
}
