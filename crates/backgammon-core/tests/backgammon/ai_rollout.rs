//! Rollouts.

use std::{
    sync::atomic::{AtomicU32, Ordering},
    thread,
};

use backgammon_core::{ai::*, *};

use crate::common::*;

/// Runs each task on its own thread.
struct ThreadPerTask;

impl Executor for ThreadPerTask {
    fn map_indices<T: Send>(&self, count: usize, task: impl Fn(usize) -> T + Sync) -> Vec<T> {
        let task = &task;
        thread::scope(|scope| {
            let handles: Vec<_> =
                (0..count).map(|index| scope.spawn(move || task(index))).collect();
            handles.into_iter().map(|handle| handle.join().unwrap()).collect()
        })
    }
}

fn create_options(trial_count: u32, truncation: Option<u16>) -> RolloutOptions {
    RolloutOptions { trial_count, truncation, ..RolloutOptions::default() }
}

fn create_stakes(length: Length, score: [u32; 2]) -> Stakes {
    let options = Options { length, ..Options::default() };
    Stakes::new(&Setup { score: BySeat::new(score[0], score[1]), ..options.into() }, Seat::First)
}

fn start_rollout(
    position: Position,
    options: RolloutOptions,
) -> Result<Rollout<'static>, RolloutError> {
    Rollout::from_position(Engine::shipped(), position, &Stakes::cubeless(), options)
}

fn run_to_end(rollout: Result<Rollout, RolloutError>) -> Vec<Estimate> {
    let mut rollout = rollout.unwrap();
    while rollout.run_batch(&|| false) {}
    assert!(rollout.is_finished() && rollout.progress() == 1.0);
    rollout.estimates()
}

#[test]
fn result_depends_on_seed_but_not_on_threads_or_cancellation() {
    let options = create_options(50, Some(4));
    let expected = run_to_end(start_rollout(Position::START, options));
    assert_eq!(expected[0].trial_count, 50);
    assert_ne!(
        run_to_end(start_rollout(Position::START, RolloutOptions { seed: Seed(1), ..options })),
        expected
    );

    let mut rollout = start_rollout(Position::START, options).unwrap();
    assert!(rollout.run_batch_on(&ThreadPerTask, &|| false));
    let poll_count = AtomicU32::new(0);
    assert!(!rollout.run_batch(&|| poll_count.fetch_add(1, Ordering::Relaxed) > 10));
    assert_eq!(rollout.progress(), 36.0 / 50.0);
    assert!(rollout.run_batch_on(&ThreadPerTask, &|| false));
    assert_eq!(rollout.estimates(), expected);
}

#[test]
fn full_rollout_of_opening_has_published_equity_and_small_error() {
    // The published cubeless equity after 3-1 is about 0.165. Without the subtraction of luck, 36
    // games would have a standard error of about 0.22.
    let play = Position::START.parse_play(dice("31"), "8/5 6/5").unwrap();
    let rollout = Rollout::from_plays(
        Engine::shipped(),
        &[play],
        &Stakes::cubeless(),
        create_options(36, None),
    );
    let estimate = run_to_end(rollout)[0];
    assert!(estimate.standard_error < 0.03, "{estimate:?}");
    assert!((estimate.equity - 0.165).abs() < 4.0 * estimate.standard_error, "{estimate:?}");
    assert!((estimate.chances.equity() - estimate.equity).abs() < 0.005, "{estimate:?}");
}

#[test]
fn cube_rollout_of_last_roll_is_exact_for_money_and_match() {
    // The mover wins 26 times in 36.
    let (last_roll, equity) = (position(&[(2, 2)], &[(1, 1)]), 16.0 / 36.0);
    // At two away each, a single win gives 67.736% of the match and a doubled one all of it.
    for (stakes, expected_take, expected_response) in [
        (create_stakes(Length::Unlimited, [0, 0]), 2.0 * equity, Action::Take),
        (create_stakes(Length::Points(5), [3, 3]), 0.5 / 0.17736 * equity, Action::Drop),
    ] {
        let mut rollout =
            Rollout::from_cube(Engine::shipped(), last_roll, &stakes, create_options(36, None))
                .unwrap();
        assert_eq!(rollout.cube_advice(), None);
        rollout.run_batch(&|| false);
        let advice = rollout.cube_advice().unwrap();
        assert!((advice.no_double - equity).abs() < 1e-3, "{advice:?}");
        assert!((advice.take - expected_take).abs() < 1e-3, "{advice:?}");
        assert!(advice.should_double() && advice.best_response() == expected_response);
    }
}

#[test]
fn cubeful_rollout_agrees_with_deep_search_of_short_race() {
    let race = position(&[(1, 3), (2, 2), (3, 1), (5, 1)], &[(1, 3), (2, 3), (4, 1)]);
    for stakes in
        [create_stakes(Length::Unlimited, [0, 0]), create_stakes(Length::Points(7), [2, 4])]
    {
        let expected =
            Engine::shipped().analyze_cube(race, &stakes, Search { plies: 3, min_candidates: 1 });
        let options = RolloutOptions { plies: 1, ..create_options(108, None) };
        let estimates = run_to_end(Rollout::from_cube(Engine::shipped(), race, &stakes, options));
        for (estimate, expected) in estimates.iter().zip([expected.no_double, expected.take]) {
            assert!((estimate.equity - expected).abs() < 0.02, "{estimate:?} {expected}");
        }
    }
}

#[test]
fn alternatives_share_dice_and_stop_when_significantly_worse() {
    let plays = ["8/5 6/5", "8/5 6/5", "6/3 6/5"]
        .map(|text| Position::START.parse_play(dice("31"), text).unwrap());
    let options = RolloutOptions { significance: Some(3.0), ..create_options(144, Some(2)) };
    let estimates =
        run_to_end(Rollout::from_plays(Engine::shipped(), &plays, &Stakes::cubeless(), options));
    assert_eq!(estimates[0], estimates[1]);
    assert_eq!((estimates[0].trial_count, estimates[2].trial_count), (144, 108));
}

#[test]
fn finished_and_deadlocked_games_terminate() {
    let lost = run_to_end(start_rollout(position(&[(6, 15)], &[]), create_options(2, None)));
    assert_eq!((lost[0].equity, lost[0].standard_error), (-2.0, 0.0));
    let closed = [(1, 2), (2, 2), (3, 2), (4, 2), (5, 2), (6, 2), (BAR, 1)];
    let deadlocked = run_to_end(start_rollout(position(&closed, &closed), create_options(1, None)));
    assert!(deadlocked[0].equity.is_finite() && deadlocked[0].standard_error.is_infinite());
}

#[test]
fn invalid_options_are_rejected() {
    let get_error = |options| start_rollout(Position::START, options).err();
    let default = RolloutOptions::default();
    assert_eq!(get_error(create_options(0, None)), Some(RolloutError::TrialCount(0)));
    assert_eq!(get_error(RolloutOptions { plies: 5, ..default }), Some(RolloutError::Plies(5)));
    assert_eq!(
        get_error(RolloutOptions { significance: Some(0.0), ..default }),
        Some(RolloutError::Significance(0.0))
    );
    let rollout = Rollout::from_plays(Engine::shipped(), &[], &Stakes::cubeless(), default);
    assert_eq!(rollout.err(), Some(RolloutError::NoPlays));
}
