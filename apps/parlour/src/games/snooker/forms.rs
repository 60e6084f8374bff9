//! The options of a match, and the player's preferences.

use parlour_ui::Ui;
use serde::{Deserialize, Serialize};
use snooker_core::{Options, TableSpec};

use super::drills;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum GuideLevel {
    Off,
    GhostBall,
    #[default]
    Directions,
    FullPaths,
}

impl GuideLevel {
    const ALL: [(Self, &str); 4] = [
        (Self::Off, "None"),
        (Self::GhostBall, "Ghost ball"),
        (Self::Directions, "Directions"),
        (Self::FullPaths, "Full paths"),
    ];

    pub fn next(self) -> Self {
        Self::ALL[(self as usize + 1) % Self::ALL.len()].0
    }

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }
}

/// The size of the 3D view down the cue.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum CueViewMode {
    #[default]
    Off,
    Inset,
    /// The overhead table becomes the inset.
    Full,
}

impl CueViewMode {
    pub const ALL: [(Self, &str); 3] =
        [(Self::Off, "Off"), (Self::Inset, "Inset"), (Self::Full, "Full size")];

    pub fn next(self) -> Self {
        Self::ALL[(self as usize + 1) % Self::ALL.len()].0
    }

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Preferences {
    pub(super) guides: GuideLevel,
    #[serde(rename = "values")]
    pub(super) shows_values: bool,
    #[serde(rename = "brisk")]
    pub(super) accelerates_endings: bool,
    pub(super) cue_view: CueViewMode,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            guides: GuideLevel::default(),
            shows_values: false,
            accelerates_endings: true,
            cue_view: CueViewMode::default(),
        }
    }
}

pub(super) fn add_preferences_form(ui: &mut Ui, preferences: &mut Preferences) {
    ui.add_radio_group("Aiming guides", &mut preferences.guides, &GuideLevel::ALL);
    ui.add_radio_group("View down the cue", &mut preferences.cue_view, &CueViewMode::ALL);
    ui.add_toggle("Values on the balls", &mut preferences.shows_values);
    ui.add_toggle("Speed up the end of each shot", &mut preferences.accelerates_endings);
}

pub(super) fn describe_options(options: &Options) -> String {
    let Options { reds, best_of, miss_rule, practice, table, six_red_rules, doubles, drill } =
        *options;
    if let Some(drill) = &drill {
        return format!(
            "a drill: {}, with a target of {}",
            drills::describe_goal(drill.goal()),
            drill.target()
        );
    }
    let mut parts = vec![format!("{reds} reds")];
    parts.push(match best_of {
        _ if practice => "alone, with the balls anywhere".into(),
        1 => "one frame".into(),
        _ => format!("best of {best_of}"),
    });
    parts.extend((doubles && !practice).then(|| "doubles".into()));
    parts.extend((six_red_rules && !practice).then(|| "six-red rules".into()));
    parts.extend((!miss_rule && !practice).then(|| "no miss rule".into()));
    if table.corner_width != TableSpec::TOURNAMENT.corner_width {
        parts.push(format!("{:.0} mm pockets", 1000.0 * table.corner_width));
    } else if table != TableSpec::TOURNAMENT {
        parts.push("a custom table".into());
    }
    parts.join(", ")
}

pub(super) fn add_options_form(ui: &mut Ui, options: &mut Options) {
    ui.add_heading("Make it your own");
    ui.add_radio_group("Reds", &mut options.reds, &[(15, "15"), (10, "10"), (6, "6")]);
    if !options.practice {
        let frame_counts =
            [(1, "1"), (3, "3"), (5, "5"), (7, "7"), (9, "9"), (11, "11"), (19, "19"), (35, "35")];
        ui.add_radio_group("Best of this many frames", &mut options.best_of, &frame_counts);
        ui.add_toggle("Call “foul and a miss”", &mut options.miss_rule);
        ui.add_toggle("Six-red rules", &mut options.six_red_rules);
        ui.add_toggle("Doubles", &mut options.doubles);
    }
    let (tournament, table) = (TableSpec::TOURNAMENT, &mut options.table);
    let mut widths = (table.corner_width, table.middle_width);
    let choices = [
        ((tournament.corner_width, tournament.middle_width), "Tight"),
        ((0.098, 0.115), "Club"),
        ((0.115, 0.13), "Generous"),
    ];
    ui.add_radio_group("Pockets", &mut widths, &choices);
    (table.corner_width, table.middle_width) = widths;
}
