//! The page of one profile's totals over all matches, with a chart of each success rate.

use bevy::prelude::*;
use jiff::Timestamp;
use parlour_storage::{GameResult, ProfileId, Reply};
use parlour_ui::{
    Button, TextStyle, Ui,
    layout::{NodeExt, column, row},
};
use snooker_core::Statistics;

use super::{METRICS, SCREEN, compute_metrics, format_rows, read_counts};
use crate::{
    games::snooker::Snooker,
    screens::{MAX_CHART_POINTS, Metric, ScreenContext, ScreenSystems, add_chart},
    session::Game,
};

#[derive(Default)]
struct Career {
    match_count: usize,
    totals: Statistics,
    /// For each of [`METRICS`], its value in the latest matches, oldest first.
    chart_points: [Vec<(Timestamp, f64)>; 4],
}

#[derive(Default)]
struct StatisticsPage {
    profile: ProfileId,
    career: Career,
    loading: Option<Reply<Career>>,
}

pub fn plugin(app: &mut App) {
    app.add_systems(Update, show_page.run_if(in_state(SCREEN)).in_set(ScreenSystems::Describe));
}

impl Career {
    fn from_results(results: &[GameResult], profile: ProfileId) -> Self {
        let mut career = Self::default();
        for (result, counts) in
            results.iter().filter_map(|result| Some((result, read_counts(result, profile)?)))
        {
            career.match_count += 1;
            career.totals += counts;
            for (points, value) in career.chart_points.iter_mut().zip(compute_metrics(&counts)) {
                points.extend(value.map(|value| (result.ended, value)));
            }
        }
        for points in &mut career.chart_points {
            points.drain(..points.len().saturating_sub(MAX_CHART_POINTS));
        }
        career
    }
}

impl StatisticsPage {
    fn load_career(&mut self, context: &ScreenContext, profile: ProfileId) {
        self.profile = profile;
        self.loading = Some(context.storage.enqueue_task_with_result(move |storage| {
            Career::from_results(storage.load_results(Snooker::INFO.to_kind()).as_slice(), profile)
        }));
    }

    fn add_totals(&mut self, ui: &mut Ui, context: &ScreenContext) {
        ui.add_container(row(6.0).wrap_children(), |ui| {
            for profile in context.profiles.as_slice() {
                let display = context.portraits.create_display(profile);
                let button = Button::new(&display.name).selected(profile.id == self.profile);
                if ui.add_custom_button(button, |ui, _| display.add_label(ui, 24.0)) {
                    self.load_career(context, profile.id);
                }
                if profile.id == self.profile {
                    ui.set_initial_focus();
                }
            }
        });
        ui.add_labeled_value("Matches", self.career.match_count);
        for (label, text) in format_rows(&self.career.totals) {
            ui.add_labeled_value(label, text);
        }
        ui.add_text(
            TextStyle::Caption,
            "Singles matches count, unless they had a hint or an undo.",
        );
    }

    fn add_charts(&self, ui: &mut Ui) {
        if self.career.match_count < 2 {
            return ui.add_card(column(0.0).fill_remaining().center_children(), |ui| {
                ui.add_text(TextStyle::Caption, "Charts appear here after two matches.");
            });
        }
        ui.add_scroll_area(Node::default().fill_remaining(), 10.0, |ui| {
            for (metric, points) in METRICS.iter().zip(&self.career.chart_points) {
                add_chart(ui, Metric::Statistic(metric), points);
            }
        });
    }
}

fn show_page(mut ui: ResMut<Ui>, mut context: ScreenContext, mut page: Local<StatisticsPage>) {
    if context.screen.is_changed() {
        page.load_career(&context, context.profiles.get_active().id);
    }
    if let Some(career) = Reply::take_if_ready(&mut page.loading) {
        page.career = career;
    }
    let is_closed = ui.add_page(SCREEN, "Snooker statistics", |ui| {
        ui.add_container(row(12.0).fill_remaining().stretch_children(), |ui| {
            ui.add_card(column(0.0).with_width(340.0).with_padding(16.0), |ui| {
                ui.add_scroll_area(Node::default().fill_remaining(), 14.0, |ui| {
                    page.add_totals(ui, &context)
                });
            });
            page.add_charts(ui);
        });
    });
    if page.loading.is_some() {
        ui.defer_input();
    }
    if is_closed {
        context.navigation.go_back();
    }
}
