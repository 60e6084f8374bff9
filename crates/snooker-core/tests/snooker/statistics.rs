//! Classification of strokes and breaks.

use snooker_core::{
    Action, History, Layout, Options, Rules, Seed, Setup, Snooker, Statistics, Strike,
};

use crate::fixture::*;

/// Plays each `(aim, power)` from `layout`, and returns A's statistics.
fn compute_statistics(layout: Layout, strikes: &[(f64, f64)]) -> Statistics {
    let setup = Setup { options: Options::default(), breaker: A, layout };
    let mut history = History::<Snooker>::start(setup, Seed(0)).unwrap();
    for &(aim, power) in strikes {
        let seat = history.state().status().turn().unwrap();
        history.act(seat, &Action::Stroke(Strike::plain(aim, power).into()), 0).unwrap();
    }
    Statistics::from_history(&history).first
}

#[test]
fn strokes_are_classified_as_pots_long_pots_or_safety_shots() {
    let middle =
        with_positions(create_open_layout(1, BLACK), &[(WHITE, 0.6, 1.7845), (RED, 1.2, 1.7845)]);
    let get_counts = |statistics: Statistics| {
        [
            statistics.pot_attempt_count,
            statistics.pot_count,
            statistics.long_pot_attempt_count,
            statistics.safety_attempt_count,
        ]
    };
    assert_eq!(get_counts(compute_statistics(middle, &[(0.0, 0.12)])), [1, 1, 0, 0]);
    assert_eq!(get_counts(compute_statistics(middle, &[(0.013, 0.12)])), [1, 0, 0, 0]);
    assert_eq!(get_counts(compute_statistics(middle, &[(0.06, 0.12)])), [0, 0, 0, 1]);
    let diagonal = with_positions(middle, &[(WHITE, 0.08, 1.871), (RED, 1.278, 3.069)]);
    assert_eq!(
        get_counts(compute_statistics(diagonal, &[(45f64.to_radians(), 0.2)])),
        [1, 1, 1, 0]
    );
}

#[test]
fn a_safety_fails_if_the_reply_scores() {
    let layout =
        with_positions(create_open_layout(1, BLACK), &[(WHITE, 1.0, 1.7845), (RED, 1.1, 1.7845)]);
    assert_eq!(compute_statistics(layout, &[(0.0, 0.025)]).safety_count, 1);
    let answered = compute_statistics(layout, &[(0.0, 0.025), (0.0, 0.12)]);
    assert_eq!((answered.safety_attempt_count, answered.safety_count), (1, 0));
}

#[test]
fn a_maximum_is_one_century_and_36_pots() {
    let record = ron::from_str(include_str!("data/version-1-maximum.ron")).unwrap();
    let actual = Statistics::from_history(&History::replay(record).unwrap()).first;
    assert_eq!([actual.pot_count, actual.pot_attempt_count], [36, 36]);
    assert_eq!(
        [actual.highest_break, actual.century_count, actual.half_century_count],
        [147, 1, 0]
    );
}
