//! The options and preferences of Minesweeper.

use std::ops::RangeInclusive;

use mines_core::{Deal, sweeper::Options};
use parlour_ui::{TextStyle, Ui};
use serde::{Deserialize, Serialize};

use crate::games::mines::forms::{add_size_fields, describe_size};

/// In physical pixels.
const CELL_SIZE_RANGE: RangeInclusive<usize> = 12..=160;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Preferences {
    #[serde(rename = "question_marks")]
    pub has_question_marks: bool,
    #[serde(rename = "click_chords")]
    pub has_left_click_chords: bool,
    #[serde(rename = "warn_of_flags")]
    pub has_flag_warnings: bool,
    is_cell_size_fixed: bool,
    cell_size: usize,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            has_question_marks: false,
            has_left_click_chords: true,
            has_flag_warnings: true,
            is_cell_size_fixed: false,
            cell_size: 24,
        }
    }
}

impl Preferences {
    pub fn get_fixed_cell_size(&self) -> Option<f32> {
        let cell_size = self.cell_size.clamp(*CELL_SIZE_RANGE.start(), *CELL_SIZE_RANGE.end());
        self.is_cell_size_fixed.then_some(cell_size as f32)
    }
}

pub fn describe_options(&Options { width, height, mines, deal }: &Options) -> String {
    describe_size(width, height, mines)
        + match deal {
            Deal::NoGuess => "",
            Deal::Opening => ", random with an opening",
            Deal::Safe => ", classic random",
            Deal::FairGuess => ", fair guesses",
        }
}

pub fn add_options_form(ui: &mut Ui, options: &mut Options) {
    add_size_fields(ui, &mut options.width, &mut options.height, &mut options.mines);
    let deals = [
        (Deal::NoGuess, "No guessing"),
        (Deal::FairGuess, "Fair guesses"),
        (Deal::Opening, "Random, with an opening"),
        (Deal::Safe, "Classic random"),
    ];
    ui.add_radio_group("Board", &mut options.deal, &deals);
    let explanation = match options.deal {
        Deal::NoGuess => "Some cell can always be proved safe.",
        Deal::FairGuess => {
            "A guess is always safe if no cell can be proved safe, and always loses if one can."
        }
        Deal::Opening => "The first click opens an area. You may have to guess.",
        Deal::Safe => "Only the first click is safe. You may have to guess.",
    };
    ui.add_text(TextStyle::Caption, explanation);
}

pub fn add_preferences_form(ui: &mut Ui, preferences: &mut Preferences) {
    ui.add_toggle("Question marks after flags", &mut preferences.has_question_marks);
    ui.add_toggle(
        "A left click on a number clears around it",
        &mut preferences.has_left_click_chords,
    );
    ui.add_toggle("Ring a number that has too many flags", &mut preferences.has_flag_warnings);
    ui.add_toggle("Fixed cell size", &mut preferences.is_cell_size_fixed);
    if preferences.is_cell_size_fixed {
        ui.add_number_field("Cell size in pixels", &mut preferences.cell_size, CELL_SIZE_RANGE);
    }
}
