//! The screen of a game's totals, chart, records and past games.

mod chart;
mod metric;
mod report;
mod tables;

use bevy::prelude::*;
use parlour_storage::{Ranking, Reply, Results};
use parlour_ui::{
    Button, TextStyle, Ui,
    layout::{NodeExt, column, fixed_size, row},
};

use self::report::{ScoreQuery, ScoreReport};
pub use self::{chart::add_chart, metric::Metric, report::MAX_CHART_POINTS};
use super::{Screen, ScreenContext, ScreenSystems, is_on_screen, pagination::add_page_buttons};
use crate::session::{CatalogEntry, GameId, Launch};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Tab {
    Standings,
    Records,
    PastGames,
}

#[derive(Default)]
struct ScoresPage {
    query: ScoreQuery,
    /// `None` selects the first tab that has entries.
    tab: Option<Tab>,
    report: Option<ScoreReport>,
    loading: Option<Reply<Option<ScoreReport>>>,
    /// Set while a replay that this screen opened is shown, so that the selection is kept.
    replayed_game: Option<GameId>,
}

pub(super) fn plugin(app: &mut App) {
    let is_shown = is_on_screen(|screen| matches!(screen, Screen::Scores(_)));
    app.add_systems(Update, show_scores.run_if(is_shown).in_set(ScreenSystems::Describe));
}

fn show_scores(mut ui: ResMut<Ui>, mut context: ScreenContext, mut page: Local<ScoresPage>) {
    let screen @ Screen::Scores(id) = **context.screen else { return };
    let Some(game) = context.catalog.find_game(id) else { return };
    if context.screen.is_changed() {
        if page.replayed_game.take() != Some(id) || !ui.should_restore_focus {
            let metric = Metric::list_for_game(&game).first().copied();
            *page = ScoresPage { query: ScoreQuery { metric, ..default() }, ..default() };
        }
        page.load_report(&context, game);
    }
    if let Some(report) = Reply::take_if_ready(&mut page.loading) {
        page.query.variant = report.as_ref().map(|report| report.variant.clone());
        page.report = report;
    }
    if page.loading.is_some() {
        ui.defer_input();
        if page.report.is_none() {
            return;
        }
    }

    let (previous_query, report) = (page.query.clone(), page.report.take());
    let is_closed = ui.add_page(screen, &format!("{} scores", game.title), |ui| match &report {
        Some(report) => page.add_contents(ui, &mut context, game, report),
        None => add_empty_state(ui, &mut context, game),
    });
    page.report = report;
    if page.query != previous_query {
        page.load_report(&context, game);
    }
    if is_closed {
        context.navigation.go_back();
    }
}

impl ScoresPage {
    fn load_report(&mut self, context: &ScreenContext, game: CatalogEntry) {
        let mut query = self.query.clone();
        let is_game_open = context.navigation.contains(Screen::Play(game.id));
        self.loading = Some(context.storage.enqueue_task_with_result(move |storage| {
            let results = storage.load_results(game.to_kind());
            if query.variant.is_none() && !is_game_open {
                query.variant = find_variant_with_high_scores(results);
            }
            ScoreReport::compute(results, game.ranking, &query)
        }));
    }

    fn add_contents(
        &mut self,
        ui: &mut Ui,
        context: &mut ScreenContext,
        game: CatalogEntry,
        report: &ScoreReport,
    ) {
        let totals = Node {
            justify_content: JustifyContent::SpaceBetween,
            padding: UiRect::axes(px(16), px(12)),
            ..row(16.0).wrap_children()
        };
        ui.add_container(row(12.0).fill_remaining().stretch_children(), |ui| {
            ui.add_card(column(0.0).with_width(210.0).with_padding(14.0), |ui| {
                ui.add_scroll_area(Node::default().fill_remaining(), 6.0, |ui| {
                    self.add_variant_buttons(ui, report);
                });
            });
            ui.add_container(column(12.0).fill_remaining(), |ui| {
                ui.add_card(totals, |ui| tables::add_totals(ui, game.ranking, &report.statistics));
                ui.add_card(column(10.0).fill_remaining().with_padding(16.0), |ui| {
                    if let Some(id) = self.add_tabs(ui, game, report) {
                        context.launch.set(game.id, Launch::Replay(id.to_owned()));
                        self.replayed_game = Some(game.id);
                    }
                });
                if let Some(metric) = report.metric {
                    chart::add_chart(ui, metric, &report.chart_points);
                }
            });
        });
    }

    fn add_variant_buttons(&mut self, ui: &mut Ui, report: &ScoreReport) {
        for variant in &report.variants {
            let is_selected = self.query.variant.as_ref() == Some(variant);
            if ui.add_button(Button::new(variant).flat(true).align_left().selected(is_selected)) {
                (self.query.variant, self.query.page_index) = (Some(variant.clone()), 0);
            }
            if is_selected {
                ui.set_initial_focus();
            }
        }
    }

    /// Returns the id of the game whose replay the player requested.
    fn add_tabs<'a>(
        &mut self,
        ui: &mut Ui,
        game: CatalogEntry,
        report: &'a ScoreReport,
    ) -> Option<&'a str> {
        let (metrics, is_duel) = (Metric::list_for_game(&game), game.ranking == Ranking::Wins);
        let mut tab = self.tab.unwrap_or(match is_duel {
            true if !report.standings.is_empty() => Tab::Standings,
            false if !report.records.is_empty() => Tab::Records,
            _ => Tab::PastGames,
        });
        let tabs = [
            is_duel.then_some((Tab::Standings, "Standings")),
            metrics
                .first()
                .map(|_| (Tab::Records, if is_duel { "Records" } else { "High scores" })),
            Some((Tab::PastGames, "Past games")),
        ];
        if ui.add_radio_group("", &mut tab, &Vec::from_iter(tabs.into_iter().flatten())) {
            self.tab = Some(tab);
        }
        if tab == Tab::Records && (metrics.len() > 1 || is_duel) {
            self.add_metric_buttons(ui, &metrics);
        }
        let primary_metric = metrics.first().copied().filter(|_| !is_duel);
        let mut requested_id = None;
        // A new scope starts each list at the top.
        ui.with_id_scope((tab as u8, &report.variant, self.query.page_index), |ui| {
            ui.add_scroll_area(Node::default().fill_remaining(), 2.0, |ui| match tab {
                Tab::Standings => tables::add_standings(ui, report),
                Tab::Records => {
                    requested_id = tables::add_records(ui, report, primary_metric, game.ranking);
                }
                Tab::PastGames => requested_id = tables::add_past_games(ui, report),
            });
        });
        if tab == Tab::PastGames {
            add_page_buttons(ui, &mut self.query.page_index, report.page_count);
        }
        requested_id
    }

    fn add_metric_buttons(&mut self, ui: &mut Ui, metrics: &[Metric]) {
        ui.add_container(row(4.0).wrap_children(), |ui| {
            ui.add_container(Node { margin: UiRect::right(px(4)), ..row(0.0) }, |ui| {
                ui.add_text(TextStyle::Caption, "Ranked by");
            });
            for &metric in metrics {
                let label = format!("Rank by {}", metric.get_label());
                let button =
                    Button::new(&label).flat(true).selected(self.query.metric == Some(metric));
                let node = Node { padding: UiRect::axes(px(9), px(5)), ..row(0.0) };
                if ui.add_custom_button(button.with_node(node), |ui, color| {
                    ui.add_colored_text(TextStyle::Caption, metric.get_label(), color);
                }) {
                    (self.query.metric, self.tab) = (Some(metric), Some(Tab::Records));
                }
            }
        });
    }
}

/// Returns the most recently played variant that has a high score.
fn find_variant_with_high_scores(results: &Results) -> Option<String> {
    let mut variants = results.list_variants().into_iter();
    variants.find(|variant| !results.list_high_scores(variant).is_empty()).map(str::to_owned)
}

fn add_empty_state(ui: &mut Ui, context: &mut ScreenContext, game: CatalogEntry) {
    ui.add_card(column(10.0).fill_remaining().center_children(), |ui| {
        ui.add_canvas(fixed_size(320.0, 240.0), game.paint_cover);
        ui.add_text(TextStyle::Title, "No finished games yet");
        ui.add_text(TextStyle::Caption, "Scores, statistics and replays appear here.");
        let button = Button::new("Play").with_icon("play").primary(true);
        if !context.navigation.contains(Screen::Play(game.id)) && ui.add_button(button) {
            context.launch.set(game.id, Launch::Resume);
        }
        ui.set_initial_focus();
    });
}
