//! The totals of a library, and the widgets that show them.

use std::{cmp::Reverse, collections::HashMap};

use backgammon_core::{
    PositionClass,
    ai::{ErrorTotal, Grade, Performance},
};
use bevy::prelude::*;
use jiff::civil::Date;
use parlour_ui::{
    TextStyle, Ui,
    layout::{NodeExt, column, fixed_height, row},
    paint::Painter,
    theme,
};

use super::Library;
use crate::text_format::{capitalize_first, format_count, format_number};

/// The number of matches in each point of the trend line.
const TREND_WINDOW_LENGTH: usize = 10;

/// Covers the player's unassisted matches.
#[derive(Default)]
pub struct Progress {
    total: Performance,
    /// Oldest first.
    matches: Vec<(Date, ErrorTotal)>,
    /// Most played first.
    pub opponents: Vec<OpponentRecord>,
}

#[derive(Default)]
pub struct OpponentRecord {
    pub name: String,
    pub match_count: usize,
    pub win_count: usize,
    pub loss_count: usize,
    pub own_errors: ErrorTotal,
    pub opposing_errors: ErrorTotal,
}

impl Progress {
    pub fn from_library(library: &Library) -> Self {
        let (mut progress, mut opponents) =
            (Self::default(), HashMap::<String, OpponentRecord>::new());
        for entry in library.entries.iter().rev().filter(|entry| !entry.is_assisted) {
            let Some(seat) = library.find_own_seat(entry) else { continue };
            let (errors, name) = (entry.performance[seat].overall(), &entry.names[seat.other()]);
            progress.total = progress.total + entry.performance[seat];
            progress.matches.extend((errors.decision_count > 0).then_some((entry.date, errors)));
            let record = opponents
                .entry(name.to_lowercase())
                .or_insert_with(|| OpponentRecord { name: name.clone(), ..default() });
            record.match_count += 1;
            record.win_count += usize::from(entry.winner == Some(seat));
            record.loss_count += usize::from(entry.winner == Some(seat.other()));
            record.own_errors = record.own_errors + errors;
            record.opposing_errors =
                record.opposing_errors + entry.performance[seat.other()].overall();
        }
        progress.opponents = opponents.into_values().collect();
        progress
            .opponents
            .sort_by_cached_key(|record| (Reverse(record.match_count), record.name.to_lowercase()));
        progress
    }

    /// Returns the PR over the matches of the trend window that ends at `index`.
    fn compute_trend(&self, index: usize) -> f32 {
        let window = &self.matches[(index + 1).saturating_sub(TREND_WINDOW_LENGTH)..=index];
        window.iter().fold(ErrorTotal::default(), |sum, (_, errors)| sum + *errors).pr()
    }

    pub fn add_to(&self, ui: &mut Ui) {
        if self.matches.is_empty() {
            return ui.add_text(
                TextStyle::Body,
                "None of your own unassisted matches is in the library yet.",
            );
        }
        ui.add_scroll_area(Node::default().fill_remaining(), 10.0, |ui| {
            ui.add_container(Node { flex_shrink: 0.0, ..row(28.0).wrap_children() }, |ui| {
                let grade = Grade::from_pr(self.total.pr());
                ui.add_statistic(&format!("PR: {grade}"), format!("{:.1}", self.total.pr()));
                ui.add_statistic(&format!("Last {TREND_WINDOW_LENGTH}"), format!("{:.1}", self.compute_trend(self.matches.len() - 1)));
                ui.add_statistic("Checker", format!("{:.1}", self.total.checker().pr()));
                ui.add_statistic("Cube", format!("{:.1}", self.total.cube.pr()));
                ui.add_statistic("Matches", format_number(self.matches.len() as u64));
            });
            ui.add_text(TextStyle::Caption, format!("PR of each match, and of the last {TREND_WINDOW_LENGTH} as a line. Lower is better."));
            let height = (0.26 * ui.window_size.y).max(150.0);
            ui.add_canvas(Node { flex_shrink: 0.0, ..fixed_height(height) }, |painter| self.draw_chart(painter));
            ui.add_heading("Errors by kind of position");
            ui.add_container(Node { flex_shrink: 0.0, ..column(3.0) }, |ui| self.add_class_rows(ui));
        });
    }

    fn draw_chart(&self, painter: &mut Painter) {
        let size = painter.bounds().size();
        let plot = Rect::new(34.0, 10.0, (size.x - 10.0).max(35.0), (size.y - 24.0).max(11.0));
        let trend: Vec<f32> =
            (0..self.matches.len()).map(|index| self.compute_trend(index)).collect();
        // Single matches above the axis are drawn at its top, so that outliers do not flatten the trend.
        let tick_step =
            (trend.iter().fold(0.0_f32, |max, pr| max.max(*pr)) * 1.6 / 20.0).ceil().max(1.0) * 5.0;
        let get_y = |pr: f32| plot.max.y - plot.height() * (pr / (4.0 * tick_step)).min(1.0);
        let get_x = |index: usize| {
            plot.min.x + plot.width() * (index as f32 + 0.5) / self.matches.len() as f32
        };
        let muted_color = painter.theme.get_muted_color();
        for pr in (0..=4).map(|tick| tick as f32 * tick_step) {
            painter.draw_line(
                vec2(plot.min.x, get_y(pr)),
                vec2(plot.max.x, get_y(pr)),
                1.0,
                painter.theme.get_neutral_color(0.14),
            );
            painter.draw_text(&format!("{pr:.0}"), vec2(15.0, get_y(pr)), 12.0, muted_color);
        }
        let [first, last] =
            [0, self.matches.len() - 1].map(|index| self.matches[index].0.to_string());
        painter.draw_text(&first, vec2(plot.min.x + 34.0, size.y - 9.0), 12.0, muted_color);
        painter.draw_text(&last, vec2(plot.max.x - 34.0, size.y - 9.0), 12.0, muted_color);

        let radius = (plot.width() / self.matches.len() as f32).clamp(1.5, 3.5);
        for (index, (_, errors)) in self.matches.iter().enumerate() {
            painter.fill_circle(
                vec2(get_x(index), get_y(errors.pr())),
                radius,
                painter.theme.get_neutral_color(0.5),
            );
        }
        for (index, pair) in trend.windows(2).enumerate() {
            painter.draw_line(
                vec2(get_x(index), get_y(pair[0])),
                vec2(get_x(index + 1), get_y(pair[1])),
                2.5,
                painter.theme[theme::ACCENT],
            );
        }
    }

    fn add_class_rows(&self, ui: &mut Ui) {
        let classes = PositionClass::ALL.iter().map(ToString::to_string).zip(self.total.by_class);
        let rows: Vec<_> = classes.chain([("cube".into(), self.total.cube)]).collect();
        let max_pr = rows.iter().fold(1.0_f32, |max, (_, errors)| max.max(errors.pr()));
        for (name, errors) in rows {
            ui.add_container(row(10.0), |ui| {
                ui.add_container(row(0.0).with_width(120.0), |ui| {
                    ui.add_text(TextStyle::Body, capitalize_first(&name))
                });
                ui.add_canvas(
                    Node { height: px(10), ..Node::default().fill_remaining() },
                    |painter| {
                        let bounds = painter.bounds();
                        painter.fill_rect(bounds, 5.0, painter.theme.get_neutral_color(0.08));
                        painter.fill_rect(
                            Rect::from_corners(
                                bounds.min,
                                bounds.max * vec2(errors.pr() / max_pr, 1.0),
                            ),
                            5.0,
                            painter.theme[theme::ACCENT],
                        );
                    },
                );
                ui.add_container(row(0.0).with_width(70.0), |ui| {
                    ui.add_text(
                        TextStyle::Body,
                        if errors.decision_count == 0 {
                            "–".into()
                        } else {
                            format!("PR {:.1}", errors.pr())
                        },
                    );
                });
                ui.add_container(row(0.0).with_width(120.0), |ui| {
                    ui.add_text(
                        TextStyle::Caption,
                        format_count(errors.decision_count.into(), "decision"),
                    );
                });
            });
        }
    }
}
