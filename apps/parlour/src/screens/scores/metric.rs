//! The numbers by which a game's results can be ranked and charted.

use parlour_storage::{GameResult, Ranking};

use crate::{
    session::{GameInfo, SortOrder, StatisticInfo},
    text_format::{format_number, format_precise_duration},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Metric {
    Score,
    Time,
    Statistic(&'static StatisticInfo),
}

impl Metric {
    /// Lists the metric of the game's high scores, if it has any, and then its own statistics.
    pub fn list_for_game(game: &GameInfo) -> Vec<Self> {
        let primary = match game.ranking {
            Ranking::HighestScore => Some(Self::Score),
            Ranking::FastestWin => Some(Self::Time),
            Ranking::Wins => None,
        };
        primary.into_iter().chain(game.statistics.iter().map(Self::Statistic)).collect()
    }

    pub fn get_label(self) -> &'static str {
        match self {
            Self::Score => "Score",
            Self::Time => "Time",
            Self::Statistic(statistic) => statistic.label,
        }
    }

    pub fn get_order(self) -> SortOrder {
        match self {
            Self::Score => SortOrder::HighestFirst,
            Self::Time => SortOrder::LowestFirst,
            Self::Statistic(statistic) => statistic.order,
        }
    }

    /// Returns the value of `result`, if it has one and is eligible for a record under `ranking`.
    pub fn get_value(self, result: &GameResult, ranking: Ranking) -> Option<f64> {
        let is_eligible = !result.assisted
            && !result.unfinished
            && (ranking != Ranking::FastestWin || result.is_win());
        let value = match self {
            Self::Score => result.score? as f64,
            Self::Time => result.millis as f64,
            Self::Statistic(statistic) => *result.statistics.get(statistic.key)?,
        };
        (is_eligible && value.is_finite()).then_some(value)
    }

    pub fn format_value(self, value: f64) -> String {
        match self {
            Self::Score => format_number(value.round() as u64),
            Self::Time => format_precise_duration(value.round() as u64),
            Self::Statistic(StatisticInfo { decimal_count, unit, .. }) => {
                format!("{value:.decimal_count$}{unit}")
            }
        }
    }
}
