use game_core::{
    ComputerPlayer, Level, Playable, Rules, Seat, Seed,
    rand::Rng,
    testing::{check_computer_player, check_playable},
};

use crate::game::Guess;

/// Bisects the range. The view does not say that the game is over, so this player violates the
/// contract at the end; at `Level::Easy` it also ignores cancellation.
impl ComputerPlayer for Guess {
    fn choose_action(
        view: &Self::View,
        level: Level,
        _: &mut impl Rng,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Option<u32> {
        (!is_cancelled() || level == Level::Easy).then(|| view.start().midpoint(*view.end()))
    }
}

#[test]
fn the_example_game_is_playable_to_its_end() {
    for seed in (0..20).map(Seed) {
        let game = check_playable::<Guess>(&100, seed, 101);
        assert!(game.status().outcome().is_some());
        assert_eq!(game.score(Seat::First) + game.score(Seat::Second), 1);
    }
}

#[test]
fn a_computer_player_that_follows_the_contract_passes() {
    let game = check_computer_player::<Guess>(&1023, Level::Hard, Seed(1), 3);
    assert!((127..=128).contains(&game.view(Seat::First).count()));
}

#[test]
#[should_panic(expected = "after the end")]
fn an_action_after_the_end_is_detected() {
    check_computer_player::<Guess>(&1023, Level::Hard, Seed(1), 11);
}

#[test]
#[should_panic(expected = "cancelled search")]
fn ignored_cancellation_is_detected() {
    check_computer_player::<Guess>(&1023, Level::Easy, Seed(1), 3);
}
