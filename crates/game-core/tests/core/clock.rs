use game_core::{
    BySeat, Clock,
    Seat::{First, Second},
    TimeControl,
};
use proptest::prelude::*;

/// `First` makes the untimed first action at 50 s; `Second` then acts twice, after 8 s and 7 s.
fn play_turn_of_two_actions(control: TimeControl) -> Clock {
    let mut clock = Clock::new(control);
    assert_eq!(clock.find_expired_seat(u64::MAX), None);
    clock.record_action(50_000, Some(Second));
    clock.record_action(58_000, Some(Second));
    clock.record_action(65_000, Some(First));
    clock
}

#[test]
fn an_increment_is_added_once_for_each_turn() {
    let control = TimeControl::Increment { reserve_seconds: 60, increment_seconds: 3 };
    let clock = play_turn_of_two_actions(control);
    assert_eq!(clock.read_after(0).reserve_millis, BySeat::new(60_000, 48_000));
    assert_eq!(clock.find_expired_seat(59_999), None);
    assert_eq!(clock.find_expired_seat(60_000), Some(First));
    assert_eq!(control.to_string(), "1 min + 3 s");
}

#[test]
fn a_delay_is_shared_by_the_actions_of_a_turn() {
    let control = TimeControl::Delay { reserve_seconds: 120, delay_seconds: 12 };
    let clock = play_turn_of_two_actions(control);
    let reading = clock.read_after(5_000);
    assert_eq!(
        (reading.reserve_millis, reading.delay_millis),
        (BySeat::new(120_000, 117_000), 7_000)
    );
    assert_eq!(clock.get_allowance_millis(), Some(132_000));
    assert_eq!(control.to_string(), "2 min, 12 s delay");
}

#[test]
fn a_shot_clock_restarts_after_every_action() {
    let control = TimeControl::Shot { reserve_seconds: 30, shot_seconds: 7 };
    let mut clock = play_turn_of_two_actions(control);
    assert_eq!(clock.read_after(9_000).reserve_millis, BySeat::new(28_000, 29_000));
    clock.record_action(66_000, None);
    assert_eq!(clock.find_expired_seat(u64::MAX), None);
    assert_eq!(control.to_string(), "7 s a shot + 30 s");
}

#[test]
fn a_control_without_time_is_invalid() {
    assert!(!TimeControl::Increment { reserve_seconds: 0, increment_seconds: 5 }.is_valid());
    assert!(TimeControl::Shot { reserve_seconds: 0, shot_seconds: 5 }.is_valid());
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn without_a_delay_the_reserves_lose_exactly_the_playing_time(
        actions in prop::collection::vec((0..10_000u64, any::<bool>()), 0..40),
    ) {
        let mut clock = Clock::new(TimeControl::Delay { reserve_seconds: 400, delay_seconds: 0 });
        clock.record_action(0, Some(First));
        let mut playing_millis = 0;
        for (elapsed_millis, is_first_next) in actions {
            playing_millis += elapsed_millis;
            clock.record_action(playing_millis, Some(if is_first_next { First } else { Second }));
        }
        let reserves = clock.read_after(0).reserve_millis;
        prop_assert_eq!(reserves.first + reserves.second, 800_000 - playing_millis);
    }
}
