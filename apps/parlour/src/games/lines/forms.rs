//! The options and the preferences.

use lines_core::{Options, Preview, Scoring};
use parlour_ui::Ui;
use serde::{Deserialize, Serialize};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Preferences {
    pub(super) symbols: bool,
    pub(super) path_preview: bool,
    pub(super) mark_unreachable: bool,
}

impl Default for Preferences {
    fn default() -> Self {
        Self { symbols: true, path_preview: true, mark_unreachable: true }
    }
}

pub(super) fn describe_options(options: &Options) -> String {
    let Options {
        width,
        height,
        colours,
        line_length,
        starting_balls,
        balls_per_turn,
        scoring,
        preview,
    } = *options;
    let classic = Options::CLASSIC;
    let parts = [
        Some(format!("{width}×{height}, {colours} colours")),
        (line_length != classic.line_length).then(|| format!("lines of {line_length}")),
        (starting_balls != classic.starting_balls).then(|| format!("{starting_balls} to start")),
        (balls_per_turn != classic.balls_per_turn).then(|| format!("{balls_per_turn} a turn")),
        (scoring == Scoring::Lines98).then(|| "lines score more".into()),
        (preview == Preview::Hidden).then(|| "next hidden".into()),
        (preview == Preview::ColoursAndCells).then(|| "next cells shown".into()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

pub(super) fn add_options_form(ui: &mut Ui, options: &mut Options) {
    ui.add_heading("Make it your own");
    ui.add_number_field("Columns", &mut options.width, Options::SIDES);
    ui.add_number_field("Rows", &mut options.height, Options::SIDES);
    ui.add_number_field("Colours", &mut options.colours, Options::COLOURS);
    let (line_lengths, ball_counts) = (options.line_lengths(), options.starting_ball_counts());
    ui.add_number_field("Balls in a line", &mut options.line_length, line_lengths);
    ui.add_number_field(
        "New balls each turn",
        &mut options.balls_per_turn,
        Options::BALLS_PER_TURN,
    );
    ui.add_number_field("Balls at the start", &mut options.starting_balls, ball_counts);
    let scorings = [(Scoring::Classic, "Moves and lines"), (Scoring::Lines98, "Lines only")];
    ui.add_radio_group("Points for", &mut options.scoring, &scorings);
    let previews = [
        (Preview::Hidden, "Nothing"),
        (Preview::Colours, "Colours"),
        (Preview::ColoursAndCells, "Colours and cells"),
    ];
    ui.add_radio_group("Of the next balls, show", &mut options.preview, &previews);
}

pub(super) fn add_preferences_form(ui: &mut Ui, preferences: &mut Preferences) {
    ui.add_toggle("Symbols on the balls", &mut preferences.symbols);
    ui.add_toggle("Preview the ball's path", &mut preferences.path_preview);
    ui.add_toggle("Mark the cells that it cannot reach", &mut preferences.mark_unreachable);
}
