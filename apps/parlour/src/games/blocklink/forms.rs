//! The options and the preferences.

use blocklink_core::{MAX_EDGE, MAX_FLAT_WIDTH, Options, PICTURE_COUNT, Shape};
use parlour_ui::{Ui, layout::column};
use serde::{Deserialize, Serialize};

use super::editor::LevelDraft;
use crate::text_format::{format_count, format_duration};

const DEFAULT_TIME_LIMIT_SECONDS: u32 = 300;
const MAX_MINUTES: u32 = 240;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Preferences {
    pub(super) music: bool,
    pub(super) backdrop: bool,
    pub(super) relaxed: bool,
    /// The level in the editor.
    pub(super) draft: Option<LevelDraft>,
}

impl Default for Preferences {
    fn default() -> Self {
        Self { music: true, backdrop: true, relaxed: false, draft: None }
    }
}

pub(super) fn format_time_limit(seconds: u32) -> String {
    format_duration(u64::from(seconds) * 1000)
}

pub(super) fn describe_options(options: &Options) -> String {
    let shape = match &options.shape {
        Shape::Cube(edge) => format!("Cube of {edge}"),
        Shape::Box(width, height, depth) => format!("{width} × {height} × {depth}"),
        Shape::HollowCube(edge) => format!("Hollow cube of {edge}"),
        Shape::Pyramid(edge) => format!("Pyramid of {edge}"),
        Shape::Ball(edge) => format!("Ball of {edge}"),
        Shape::Layers(layers) => {
            let rows = layers.iter().flatten();
            format_count(rows.map(|row| row.matches('#').count() as u64).sum(), "block")
        }
        Shape::Flat { width, height, .. } => format!("Flat {width} × {height}"),
    };
    let parts = [
        Some(shape),
        matches!(options.shape, Shape::Box(_, _, 1)).then(|| "links in 3D".into()),
        matches!(options.shape, Shape::Flat { gravity: true, .. }).then(|| "gravity".into()),
        Some(format_count(options.kinds.into(), "picture")),
        Some(options.seconds.map_or("untimed".into(), format_time_limit)),
        options.hints.map(|hint_count| format_count(hint_count.into(), "hint")),
        options.auto_rotate.then(|| "turning".into()),
        options.penalty.then(|| "penalties".into()),
        (!options.keyboard_rotation).then(|| "no turning by key".into()),
    ];
    // Lines may break only between the parts.
    let parts: Vec<_> = parts.iter().flatten().map(|part| part.replace(' ', "\u{a0}")).collect();
    parts.join(", ")
}

pub(super) fn add_options_form(ui: &mut Ui, options: &mut Options) {
    ui.add_heading("Change the level");
    match &mut options.shape {
        Shape::Cube(edge) | Shape::HollowCube(edge) | Shape::Pyramid(edge) | Shape::Ball(edge) => {
            ui.add_number_field("Size", edge, 2..=MAX_EDGE.into());
        }
        Shape::Flat { width, height, gravity } => {
            ui.add_number_field("Columns", width, 2..=MAX_FLAT_WIDTH.into());
            ui.add_number_field("Rows", height, 1..=MAX_EDGE.into());
            ui.add_toggle("Gravity", gravity);
        }
        Shape::Box(..) | Shape::Layers(_) => {}
    }
    add_rule_fields(ui, options);
}

/// Adds the fields of every option but the shape.
pub(super) fn add_rule_fields(ui: &mut Ui, options: &mut Options) {
    ui.add_number_field("Pictures", &mut options.kinds, 1..=PICTURE_COUNT);
    let mut is_timed = options.seconds.is_some();
    if ui.add_toggle("Time limit", &mut is_timed) {
        options.seconds = is_timed.then_some(DEFAULT_TIME_LIMIT_SECONDS);
    }
    if let Some(total_seconds) = &mut options.seconds {
        let (mut minutes, mut seconds) = (*total_seconds / 60, *total_seconds % 60);
        let is_changed = ui.add_number_field("Minutes", &mut minutes, 0..=MAX_MINUTES)
            | ui.add_number_field("Seconds", &mut seconds, 0..=59);
        if is_changed {
            *total_seconds = (60 * minutes).saturating_add(seconds);
        }
    }
    if !matches!(options.shape, Shape::Flat { .. }) {
        ui.add_toggle("Turns by itself", &mut options.auto_rotate);
    }
    ui.add_toggle("A wrong link adds blocks", &mut options.penalty);
}

pub(super) fn add_preferences_form(ui: &mut Ui, preferences: &mut Preferences) {
    ui.add_container(column(2.0), |ui| {
        ui.add_toggle("Music", &mut preferences.music);
        ui.add_toggle("Moving backdrop", &mut preferences.backdrop);
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_description_says_where_links_may_run() {
        let describe = |shape| {
            let options = Options { shape, seconds: Some(210), ..Options::default() };
            describe_options(&options).replace('\u{a0}', " ")
        };
        assert_eq!(describe(Shape::Box(8, 8, 1)), "8 × 8 × 1, links in 3D, 7 pictures, 3:30");
        assert_eq!(
            describe(Shape::Flat { width: 18, height: 8, gravity: true }),
            "Flat 18 × 8, gravity, 7 pictures, 3:30"
        );
    }
}
