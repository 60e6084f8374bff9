//! The figures of a finished game, for the result and the panel.

use game_core::Outcome;
use mines_core::{analysis::Statistics, sweeper::View};
use parlour_ui::{Ui, layout::column};

use super::{Mines, trace::decode_samples};
use crate::{
    session::{ResultSummary, Session, SortOrder, StatisticInfo},
    text_format::format_precise_duration,
};

pub const RANKED_STATISTICS: &[StatisticInfo] = {
    use SortOrder::*;
    &[
        StatisticInfo {
            key: "no_flag_seconds",
            label: "No-flag time",
            order: LowestFirst,
            decimal_count: 2,
            unit: " s",
        },
        StatisticInfo {
            key: "bbbv_per_second",
            label: "3BV/s",
            order: HighestFirst,
            decimal_count: 2,
            unit: "",
        },
        StatisticInfo {
            key: "efficiency",
            label: "Efficiency",
            order: HighestFirst,
            decimal_count: 0,
            unit: "%",
        },
        StatisticInfo {
            key: "clicks",
            label: "Clicks",
            order: LowestFirst,
            decimal_count: 0,
            unit: "",
        },
        StatisticInfo {
            key: "wasted_clicks",
            label: "Wasted clicks",
            order: LowestFirst,
            decimal_count: 0,
            unit: "",
        },
    ]
};

/// Formats as `12.34 s`, or as `4:07.50` from 100 seconds.
pub fn format_time(millis: u64) -> String {
    match millis {
        ..100_000 => format!("{}.{:02} s", millis / 1000, millis % 1000 / 10),
        _ => format_precise_duration(millis),
    }
}

pub fn compute_cleared_percent(view: &View) -> usize {
    100 * view.open_count / (view.tiles.size().area() - view.mine_count)
}

pub fn summarize_result(session: &Session<Mines>) -> ResultSummary {
    let history = session.finished_history().expect("a result is summarized after the game's end");
    let statistics = Statistics::compute(history, &decode_samples(session.attachments()));
    let is_won = session.status().outcome() != Some(Outcome::Lost);
    let values = [
        ("bbbv", Some(statistics.bbbv as f64)),
        ("solved_bbbv", Some(statistics.solved_bbbv as f64)),
        ("bbbv_per_second", statistics.bbbv_per_second()),
        ("efficiency", statistics.efficiency().map(|efficiency| 100.0 * efficiency)),
        ("clicks", Some(statistics.click_count() as f64)),
        ("wasted_clicks", Some(statistics.wasted_clicks as f64)),
        // Hundredths are truncated, as in the result's text.
        ("no_flag_seconds", statistics.is_no_flag.then(|| (statistics.millis / 10) as f64 / 100.0)),
    ];
    ResultSummary {
        headline: if is_won { "Field cleared" } else { "You hit a mine" }.into(),
        summary: describe_result(&statistics, is_won),
        score: None,
        statistics: values
            .into_iter()
            .filter_map(|(key, value)| Some((key.into(), value?)))
            .collect(),
    }
}

fn describe_result(statistics: &Statistics, is_won: bool) -> String {
    let (Statistics { bbbv, solved_bbbv, .. }, time) = (statistics, format_time(statistics.millis));
    let style = if statistics.is_no_flag { ", no flags" } else { "" };
    match (is_won, statistics.bbbv_per_second(), statistics.estimate_total_millis()) {
        (true, Some(speed), _) => format!("{time}, 3BV {bbbv}, {speed:.2} 3BV/s{style}."),
        (true, None, _) => "One click was enough.".into(),
        (false, _, Some(total)) => {
            format!("3BV {solved_bbbv} of {bbbv} in {time}, on course for {}.", format_time(total))
        }
        (false, _, None) => format!("3BV {solved_bbbv} of {bbbv} in {time}."),
    }
}

pub fn add_statistics(ui: &mut Ui, statistics: &Statistics) {
    let Statistics { bbbv, solved_bbbv, left_clicks, right_clicks, chords, .. } = *statistics;
    let format_optional = |value: Option<String>| value.unwrap_or_else(|| "–".into());
    ui.add_container(column(4.0), |ui| {
        if solved_bbbv == bbbv {
            ui.add_labeled_value("3BV", bbbv);
        } else {
            ui.add_labeled_value("3BV solved", format!("{solved_bbbv} of {bbbv}"));
            let estimate = statistics.estimate_total_millis().map(format_time);
            ui.add_labeled_value("Estimated time", format_optional(estimate));
        }
        let speed = statistics.bbbv_per_second().map(|speed| format!("{speed:.2}"));
        ui.add_labeled_value("3BV/s", format_optional(speed));
        let efficiency = statistics.efficiency().map(|ratio| format!("{:.0}%", 100.0 * ratio));
        ui.add_labeled_value("Efficiency", format_optional(efficiency));
        ui.add_labeled_value(
            "Left, right, chord",
            format!("{left_clicks}, {right_clicks}, {chords}"),
        );
        let wasted = format!("{} of {}", statistics.wasted_clicks, statistics.click_count());
        ui.add_labeled_value("Wasted clicks", wasted);
        ui.add_labeled_value("Style", if statistics.is_no_flag { "No flags" } else { "Flags" });
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_result_gives_the_speed_of_a_win_and_the_estimate_of_a_loss() {
        let won = Statistics {
            millis: 12_349,
            bbbv: 30,
            solved_bbbv: 30,
            is_no_flag: true,
            ..Statistics::default()
        };
        assert_eq!(describe_result(&won, true), "12.34 s, 3BV 30, 2.43 3BV/s, no flags.");
        let lost = Statistics { solved_bbbv: 3, ..won };
        assert_eq!(describe_result(&lost, false), "3BV 3 of 30 in 12.34 s, on course for 2:03.49.");
    }
}
