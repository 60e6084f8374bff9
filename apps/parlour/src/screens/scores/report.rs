//! Selects what the scores screen shows. It runs on the I/O worker, so that a frame's cost does not
//! depend on the number of results.

use parlour_storage::{GameResult, Ranking, Results, Standing, Statistics};

use super::metric::Metric;
use crate::session::SortOrder;

const PAGE_LENGTH: usize = 25;
/// The number of most recent games in the chart.
pub const MAX_CHART_POINTS: usize = 100;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct ScoreQuery {
    /// `None` selects the most recently played variant.
    pub variant: Option<String>,
    pub metric: Option<Metric>,
    /// The page of past games, from the newest.
    pub page_index: usize,
}

pub(super) struct ScoreReport {
    /// Most recently played first.
    pub variants: Vec<String>,
    pub variant: String,
    pub statistics: Statistics,
    pub standings: Vec<Standing>,
    /// The metric of `records` and `chart_points`.
    pub metric: Option<Metric>,
    /// The best results and their values, best first.
    pub records: Vec<(GameResult, f64)>,
    /// The end times and values of the latest eligible results, oldest first.
    pub chart_points: Vec<(jiff::Timestamp, f64)>,
    /// One page, newest first.
    pub past_games: Vec<GameResult>,
    pub page_count: usize,
}

impl ScoreReport {
    /// Returns `None` if there are no results.
    pub fn compute(results: &Results, ranking: Ranking, query: &ScoreQuery) -> Option<Self> {
        let variants: Vec<_> = results.list_variants().into_iter().map(str::to_owned).collect();
        let requested = query.variant.as_ref().filter(|variant| variants.contains(variant));
        let variant = requested.or(variants.first())?.clone();

        let with_value = |result| Some((result, query.metric?.get_value(result, ranking)?));
        let mut eligible: Vec<_> = results.iter_variant(&variant).filter_map(with_value).collect();
        let recent = &eligible[eligible.len().saturating_sub(MAX_CHART_POINTS)..];
        let chart_points = recent.iter().map(|(result, value)| (result.ended, *value)).collect();
        // The sort is stable, so the earlier game wins a tie.
        eligible.sort_by(|(_, a), (_, b)| match query.metric.map(Metric::get_order) {
            Some(SortOrder::LowestFirst) => a.total_cmp(b),
            _ => b.total_cmp(a),
        });
        let records = eligible.into_iter().take(Results::HIGH_SCORE_COUNT);

        let statistics = results.compute_statistics(&variant);
        let past_games = results.iter_variant(&variant).rev().skip(query.page_index * PAGE_LENGTH);
        Some(Self {
            standings: results.compute_standings(&variant),
            metric: query.metric,
            records: records.map(|(result, value)| (result.clone(), value)).collect(),
            chart_points,
            past_games: past_games.take(PAGE_LENGTH).cloned().collect(),
            page_count: statistics.game_count.div_ceil(PAGE_LENGTH),
            statistics,
            variants,
            variant,
        })
    }
}
