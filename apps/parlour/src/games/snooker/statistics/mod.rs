//! The numbers that are stored with each result, and each profile's totals.

mod screen;

use std::collections::BTreeMap;

use bevy::prelude::*;
use game_core::{BySeat, Seat};
use parlour_storage::{GameResult, ProfileId};
pub(super) use screen::plugin;
use snooker_core::{Statistics, View};

use super::Snooker;
use crate::{
    screens::Screen,
    session::{Game, Session, SortOrder, StatisticInfo},
};

pub(super) const SCREEN: Screen = Screen::GameTool(Snooker::INFO.id, "statistics");
const SCORE_KEYS: BySeat<&str> = BySeat::new("first_score", "second_score");
const DRILL_SCORE_KEY: &str = "drill_score";

const fn define_metric(
    key: &'static str,
    label: &'static str,
    unit: &'static str,
) -> StatisticInfo {
    StatisticInfo { key, label, order: SortOrder::HighestFirst, decimal_count: 0, unit }
}

/// In the order of [`compute_metrics`].
pub(super) const METRICS: &[StatisticInfo] = &[
    define_metric("highest_break", "Highest break", ""),
    define_metric("pot_success", "Pot success", "%"),
    define_metric("long_pot_success", "Long-pot success", "%"),
    define_metric("safety_success", "Safety success", "%"),
];

/// A success rate is `None` if there was no attempt.
fn compute_metrics(counts: &Statistics) -> [Option<f64>; 4] {
    let to_percentage =
        |count: u32, total: u32| (total > 0).then(|| 100.0 * f64::from(count) / f64::from(total));
    [
        Some(counts.highest_break.into()),
        to_percentage(counts.pot_count, counts.pot_attempt_count),
        to_percentage(counts.long_pot_count, counts.long_pot_attempt_count),
        to_percentage(counts.safety_count, counts.safety_attempt_count),
    ]
}

/// Pairs each field of `counts` with its stored name, which must never change.
fn list_fields(counts: &mut Statistics) -> [(&'static str, &mut u32); 10] {
    [
        ("pot_attempts", &mut counts.pot_attempt_count),
        ("pots", &mut counts.pot_count),
        ("long_pot_attempts", &mut counts.long_pot_attempt_count),
        ("long_pots", &mut counts.long_pot_count),
        ("safety_attempts", &mut counts.safety_attempt_count),
        ("safeties", &mut counts.safety_count),
        ("fouls", &mut counts.foul_count),
        ("highest_break", &mut counts.highest_break),
        ("half_centuries", &mut counts.half_century_count),
        ("centuries", &mut counts.century_count),
    ]
}

fn format_profile_key(profile: ProfileId, name: &str) -> String {
    format!("profile_{profile}_{name}")
}

/// Returns the frames won or, in a match of one frame, the points.
pub(super) fn get_match_score(view: &View) -> BySeat<u32> {
    if view.options.best_of > 1 { view.frames_won.map(u32::from) } else { view.frame.scores }
}

/// Computes [`GameResult::statistics`] for the finished game in `session`.
pub(super) fn collect_statistics(session: &Session<Snooker>) -> BTreeMap<String, f64> {
    let (view, mut values) = (session.view(), BTreeMap::new());
    let get_profile = |seat| match session.get_own_seat() {
        // A network game's seats name no profile.
        Some(own_seat) => session.config().owner.filter(|_| seat == own_seat),
        None => session.get_player(seat).get_profile_id(),
    };
    if view.options.drill.is_some() {
        let key =
            get_profile(Seat::First).map(|profile| format_profile_key(profile, DRILL_SCORE_KEY));
        return key.into_iter().map(|key| (key, view.drill_progress.score.into())).collect();
    }
    let mut counts = Statistics::from_entries(session.record().setup(), session.record().played());
    let mut people_total = None;
    for seat in Seat::BOTH {
        values.insert(SCORE_KEYS[seat].into(), get_match_score(view)[seat].into());
        // The counts of a side in doubles belong to neither partner.
        if !view.options.doubles && session.is_person(seat) {
            *people_total.get_or_insert_default() += counts[seat];
            if let Some(profile) = get_profile(seat) {
                values.extend(
                    list_fields(&mut counts[seat]).map(|(name, count)| {
                        (format_profile_key(profile, name), f64::from(*count))
                    }),
                );
            }
        }
    }
    let metrics = METRICS.iter().zip(people_total.iter().flat_map(compute_metrics));
    values.extend(metrics.filter_map(|(metric, value)| Some((metric.key.into(), value?))));
    values
}

pub(super) fn read_match_score(result: &GameResult) -> BySeat<u32> {
    SCORE_KEYS.map(|key| result.statistics.get(key).map_or(0, |score| *score as u32))
}

fn read_profile_value(result: &GameResult, profile: ProfileId, name: &str) -> Option<u32> {
    let value =
        result.statistics.get(&format_profile_key(profile, name)).filter(|_| !result.assisted)?;
    // The limit keeps the sums of an edited file within `u32`.
    Some(u32::from(*value as u16))
}

/// Returns the score of `profile` in `result`, if that is an unassisted drill.
pub(super) fn read_drill_score(result: &GameResult, profile: ProfileId) -> Option<u32> {
    read_profile_value(result, profile, DRILL_SCORE_KEY)
}

/// Returns the counts of `profile` in `result`, if that is an unassisted singles match.
fn read_counts(result: &GameResult, profile: ProfileId) -> Option<Statistics> {
    let mut counts = Statistics::default();
    for (name, count) in list_fields(&mut counts) {
        *count = read_profile_value(result, profile, name)?;
    }
    Some(counts)
}

/// Returns text such as "75% (3 of 4)".
fn format_success_rate(success_count: u32, attempt_count: u32) -> String {
    match attempt_count {
        0 => "–".into(),
        _ => format!(
            "{:.0}% ({success_count} of {attempt_count})",
            100.0 * f64::from(success_count) / f64::from(attempt_count)
        ),
    }
}

/// Returns the label and the text of each row in a table of `counts`.
pub(super) fn format_rows(counts: &Statistics) -> [(&'static str, String); 7] {
    [
        ("Pots", format_success_rate(counts.pot_count, counts.pot_attempt_count)),
        ("Long pots", format_success_rate(counts.long_pot_count, counts.long_pot_attempt_count)),
        ("Safety", format_success_rate(counts.safety_count, counts.safety_attempt_count)),
        ("Fouls", counts.foul_count.to_string()),
        ("Highest break", counts.highest_break.to_string()),
        ("Breaks of 50 to 99", counts.half_century_count.to_string()),
        ("Centuries", counts.century_count.to_string()),
    ]
}
