//! The options of a match, and the player's preferences.

use backgammon_core::{Length, MAX_LENGTH, Options, Setup, Variant, ai::Severity};
use game_core::Seat;
use parlour_ui::Ui;
use serde::{Deserialize, Serialize};

use super::BoardLayout;
use crate::text_format::format_count;

/// The errors at which the tutor intervenes.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum TutorThreshold {
    #[default]
    Off,
    Blunders,
    Mistakes,
}

impl TutorThreshold {
    pub(super) fn includes(self, severity: Severity) -> bool {
        match self {
            Self::Off => false,
            Self::Blunders => severity >= Severity::Blunder,
            Self::Mistakes => severity >= Severity::Mistake,
        }
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Preferences {
    pub home_on_left: bool,
    pub near_side: Seat,
    pub light_side: Seat,
    pub point_numbers: bool,
    pub pip_counts: bool,
    pub play_forced_moves: bool,
    pub bear_off_automatically: bool,
    pub tutor: TutorThreshold,
    /// Whether a click moves a checker by the next die, rather than selecting it.
    pub move_on_click: bool,
    /// Whether the points are numbered for the player at the bottom, rather than the one on roll.
    pub fixed_numbering: bool,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            home_on_left: false,
            near_side: Seat::First,
            light_side: Seat::First,
            point_numbers: true,
            pip_counts: true,
            play_forced_moves: false,
            bear_off_automatically: false,
            tutor: TutorThreshold::Off,
            move_on_click: false,
            fixed_numbering: false,
        }
    }
}

impl Preferences {
    /// Returns the seat for which the points of `setup` are numbered, if they are numbered.
    pub(super) fn get_numbering_seat(&self, layout: BoardLayout, setup: &Setup) -> Option<Seat> {
        let mover = setup.phase.on_roll().filter(|_| !self.fixed_numbering);
        self.point_numbers.then_some(mover.unwrap_or(layout.near_seat))
    }
}

pub(super) fn add_preferences_form(ui: &mut Ui, preferences: &mut Preferences) {
    let players = [(Seat::First, "First player"), (Seat::Second, "Second player")];
    ui.add_radio_group(
        "Home boards",
        &mut preferences.home_on_left,
        &[(true, "On the left"), (false, "On the right")],
    );
    ui.add_radio_group("At the bottom", &mut preferences.near_side, &players);
    ui.add_radio_group("Light checkers", &mut preferences.light_side, &players);
    let thresholds = [
        (TutorThreshold::Off, "Never"),
        (TutorThreshold::Blunders, "At blunders"),
        (TutorThreshold::Mistakes, "At mistakes"),
    ];
    ui.add_radio_group("The tutor speaks", &mut preferences.tutor, &thresholds);
    ui.add_toggle("Number the points", &mut preferences.point_numbers);
    ui.add_toggle("Keep the numbers on my side", &mut preferences.fixed_numbering);
    ui.add_toggle("One click moves a checker by the next die", &mut preferences.move_on_click);
    ui.add_toggle("Show pip counts", &mut preferences.pip_counts);
    ui.add_toggle("Play forced moves automatically", &mut preferences.play_forced_moves);
    ui.add_toggle("Bear off automatically in a race", &mut preferences.bear_off_automatically);
}

pub(super) fn add_options_form(ui: &mut Ui, options: &mut Options) {
    let number = match options.length {
        Length::Points(number) | Length::Games(number) => number,
        Length::Unlimited => 5,
    };
    let lengths = [
        (Length::Points(number), "Match"),
        (Length::Games(number), "Set games"),
        (Length::Unlimited, "Open-ended"),
    ];
    ui.add_heading("Make it your own");
    ui.add_radio_group("", &mut options.length, &lengths);
    match &mut options.length {
        Length::Points(points) => ui.add_number_field("Points to win", points, 1..=MAX_LENGTH),
        Length::Games(games) => ui.add_number_field("Games", games, 1..=MAX_LENGTH),
        Length::Unlimited => false,
    };
    let variants = [(Variant::Standard, "Standard"), (Variant::Nackgammon, "Nackgammon")];
    ui.add_radio_group("Starting position", &mut options.variant, &variants);
    ui.add_toggle("Doubling cube", &mut options.cube);
    if options.cube && options.is_money() {
        ui.add_toggle("Jacoby rule", &mut options.jacoby);
        ui.add_toggle("Beavers", &mut options.beavers);
        if options.beavers {
            ui.add_toggle("Raccoons", &mut options.raccoons);
        }
    } else if options.cube {
        ui.add_toggle("Crawford rule", &mut options.crawford);
    }
    ui.add_toggle("Enter real dice by hand", &mut options.real_dice);
}

pub(super) fn describe_options(options: &Options) -> String {
    let length = match options.length {
        Length::Points(points) => format!("Match to {points}"),
        Length::Games(games) => format_count(games.into(), "game"),
        Length::Unlimited => "Money play".into(),
    };
    let rules = [
        (options.variant == Variant::Nackgammon, "Nackgammon"),
        (!options.cube, "no cube"),
        (options.cube && !options.is_money() && !options.crawford, "no Crawford"),
        (options.uses_jacoby(), "Jacoby"),
        (options.uses_beavers(), "beavers"),
        (options.uses_raccoons(), "raccoons"),
        (options.real_dice, "real dice"),
    ];
    let rules = rules.into_iter().filter(|(applies, _)| *applies).map(|(_, rule)| rule.to_owned());
    // Most files state a limit that no match reaches.
    let max_useful_cube = options.length.points().unwrap_or(1024);
    let limit = options.cube_limit.filter(|&limit| options.cube && limit < max_useful_cube);
    let limit = limit.map(|limit| format!("cube up to {limit}"));
    [length].into_iter().chain(rules).chain(limit).collect::<Vec<_>>().join(", ")
}
