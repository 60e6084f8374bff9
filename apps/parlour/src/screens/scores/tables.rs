//! The totals, records, standings and past games of one variant.

use bevy::prelude::*;
use parlour_storage::{GameResult, Ranking, Statistics};
use parlour_ui::{
    Button, TextStyle, Ui,
    layout::{NodeExt, column, row},
    theme,
};

use super::{metric::Metric, report::ScoreReport};
use crate::text_format::{format_date, format_duration, format_number, format_precise_duration};

pub(super) fn add_totals(ui: &mut Ui, ranking: Ranking, statistics: &Statistics) {
    ui.add_statistic("Played", format_number(statistics.game_count as u64));
    ui.add_statistic("With help", format_number(statistics.assisted_count as u64));
    if let Some(percentage) = statistics.win_percentage {
        ui.add_statistic("Won", format!("{percentage}%"));
        ui.add_statistic("Best streak", statistics.best_streak);
    }
    let (label, format_average): (_, fn(u64) -> String) = match ranking {
        Ranking::HighestScore => ("Average score", format_number),
        Ranking::FastestWin => ("Average time to win", format_precise_duration),
        Ranking::Wins => ("Average game length", format_duration),
    };
    ui.add_statistic(label, statistics.average.map_or_else(|| "–".into(), format_average));
    ui.add_statistic("Time played", format_duration(statistics.total_millis));
}

/// Returns the id of the game whose replay the player requested.
pub(super) fn add_records<'a>(
    ui: &mut Ui,
    report: &'a ScoreReport,
    primary_metric: Option<Metric>,
    ranking: Ranking,
) -> Option<&'a str> {
    let metric = report.metric?;
    if report.records.is_empty() {
        ui.add_text(TextStyle::Caption, "None yet. Games with a hint or an undo do not count.");
    }
    let mut requested_id = None;
    for (rank, (result, value)) in (1..).zip(&report.records) {
        let is_requested = add_result_row(ui, result, |ui| {
            ui.add_container(row(0.0).with_width(26.0), |ui| match rank {
                1 => ui.add_icon("trophy", 18.0, ui.theme[theme::ACCENT]),
                _ => ui.add_heading(&rank.to_string()),
            });
            ui.add_container(row(0.0).fill_remaining(), |ui| {
                ui.add_text(TextStyle::Body, result.names.join(" and "));
            });
            if let Some(primary) = primary_metric.filter(|primary| *primary != metric)
                && let Some(value) = primary.get_value(result, ranking)
            {
                ui.add_text(TextStyle::Caption, primary.format_value(value));
            }
            ui.add_text(TextStyle::Strong, metric.format_value(*value));
        });
        requested_id = requested_id.or(is_requested.then_some(result.id.as_str()));
    }
    requested_id
}

pub(super) fn add_standings(ui: &mut Ui, report: &ScoreReport) {
    if report.standings.is_empty() {
        ui.add_text(TextStyle::Caption, "None yet. Games with a hint or an undo do not count.");
    }
    for standing in &report.standings {
        let record = format!("won {} of {}", standing.win_count, standing.game_count);
        ui.add_container(column(0.0).with_padding(8.0), |ui| {
            ui.add_labeled_value(&standing.name, record);
        });
    }
}

/// Returns the id of the game whose replay the player requested.
pub(super) fn add_past_games<'a>(ui: &mut Ui, report: &'a ScoreReport) -> Option<&'a str> {
    let text = Node { padding: UiRect::vertical(px(4)), ..column(0.0).fill_remaining() };
    let mut requested_id = None;
    for result in &report.past_games {
        let notes = [(result.unfinished, ", unfinished"), (result.assisted, ", with help")];
        let notes: String =
            notes.into_iter().filter_map(|(is_set, note)| is_set.then_some(note)).collect();
        let is_requested = add_result_row(ui, result, |ui| {
            ui.add_container(text.clone(), |ui| {
                ui.add_text(TextStyle::Body, &result.summary);
                ui.add_text(TextStyle::Caption, result.names.join(" and ") + &notes);
            });
        });
        requested_id = requested_id.or(is_requested.then_some(result.id.as_str()));
    }
    requested_id
}

/// Adds a row that ends with the date and a replay button. Returns whether that was activated.
fn add_result_row(ui: &mut Ui, result: &GameResult, add_columns: impl FnOnce(&mut Ui)) -> bool {
    let mut is_activated = false;
    ui.add_container(row(12.0), |ui| {
        add_columns(ui);
        let date = Node { justify_content: JustifyContent::End, ..row(0.0).with_width(100.0) };
        ui.add_container(date, |ui| ui.add_text(TextStyle::Caption, format_date(result.ended)));
        is_activated =
            ui.add_button(Button::from_icon("replay", "Watch the replay").with_id(&result.id));
    });
    is_activated
}
