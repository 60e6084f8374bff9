use std::collections::BTreeSet;

use backgammon_core::*;
use proptest::prelude::*;

use crate::common::*;

fn collect_results(
    mut turn: Turn,
    visited: &mut BTreeSet<(usize, Position, Vec<u8>)>,
    results: &mut BTreeSet<Position>,
) {
    if !visited.insert((turn.steps().count(), turn.position(), turn.remaining_dice().collect())) {
        return;
    }
    results.extend(turn.finish().map(|play| play.after()));
    for step in turn.next_steps() {
        let before = turn;
        assert_eq!(turn.step(step.from, step.die), Ok(step));
        collect_results(turn, visited, results);
        assert_eq!(turn.undo_step(), Some(step));
        assert_eq!(turn, before);
    }
}

proptest! {
    #![proptest_config(config(1000))]

    #[test]
    fn steps_reach_exactly_the_complete_plays(position in positions(), dice in rolls()) {
        let mut results = BTreeSet::new();
        collect_results(Turn::new(position, dice), &mut BTreeSet::new(), &mut results);
        let mut expected: BTreeSet<_> = position.plays(dice).iter().map(Play::after).collect();
        if expected.is_empty() {
            expected.insert(position.swapped());
        }
        prop_assert_eq!(results, expected);
    }

    #[test]
    fn a_checker_has_routes_exactly_when_it_has_a_step(position in positions(), dice in rolls(), to in 0..30_u8) {
        let turn = Turn::new(position, dice);
        for from in 0..30 {
            let routes = turn.find_routes(from);
            prop_assert_eq!(routes.is_ok(), turn.next_steps().any(|step| step.from == from));
            let reaches = routes.iter().flatten().any(|route| route.to() == to);
            prop_assert_eq!(turn.find_routes_between(from, to).is_ok(), reaches);
        }
    }
}

fn list_targets(turn: &Turn, from: u8) -> Vec<u8> {
    turn.find_routes(from).unwrap().iter().map(Route::to).collect()
}

#[test]
fn targets_include_combined_moves_and_bearing_off() {
    assert_eq!(list_targets(&Turn::new(Position::START, dice("31")), 8), [5, 7, 4]);
    assert_eq!(list_targets(&Turn::new(Position::START, dice("22")), 13), [11, 9, 7, 5]);
    assert_eq!(
        list_targets(&Turn::new(position(&[(8, 1)], &[(1, 1)]), dice("62")), 8),
        [2, 6, OFF]
    );
}

#[test]
fn only_a_hit_makes_two_routes() {
    let routes =
        |opponent| Turn::new(position(&[(13, 2)], opponent), dice("31")).find_routes_between(13, 9);
    assert_eq!(routes(&[(1, 1)]).unwrap().len(), 1);
    assert_eq!(routes(&[(15, 1)]).unwrap().len(), 2);
    assert_eq!(routes(&[(15, 1), (13, 2)]).unwrap().len(), 1);
    assert_eq!(routes(&[(15, 2), (13, 2)]), Err(StepError::BothBlocked(10, 12)));
}

#[test]
fn step_errors_name_the_rule() {
    let get_error = |mover, opponent, roll, from, to| {
        Turn::new(position(mover, opponent), dice(roll)).find_routes_between(from, to).unwrap_err()
    };
    let no_contact = &[(1, 2)][..];
    assert_eq!(get_error(&[(25, 1), (8, 1)], no_contact, "31", 8, 5), StepError::MustEnter);
    assert_eq!(get_error(&[(8, 1)], no_contact, "31", 8, 9), StepError::Backwards);
    assert_eq!(get_error(&[(8, 1)], no_contact, "31", 8, 6), StepError::NoSuchDie(2));
    assert_eq!(get_error(&[(8, 1), (3, 1)], no_contact, "31", 3, OFF), StepError::NotAllHome);
    assert_eq!(get_error(&[(5, 3), (3, 1)], no_contact, "64", 3, OFF), StepError::HigherChecker);
    // Either die can be played, but not both.
    assert_eq!(get_error(&[(24, 1)], &[(12, 2)], "65", 24, 19), StepError::LargerDie(6));
    // The 6 can be played only by the checker that first takes the 1.
    assert_eq!(get_error(&[(24, 1), (3, 1)], &[(7, 2)], "61", 3, 2), StepError::WastesDie(6));
}

#[test]
fn the_last_checker_may_go_straight_off() {
    let mut turn = Turn::new(position(&[(3, 1)], &[(1, 1)]), dice("61"));
    turn.step(3, 6).unwrap();
    assert_eq!(turn.finish().unwrap().after().get_loss(), Some(Win::Single));
}

#[test]
fn forced_plays_and_full_bear_offs() {
    let turn = |mover, opponent, roll| Turn::new(position(mover, opponent), dice(roll));
    let text = |play: Option<Play>| play.map(|play| play.to_string());
    assert_eq!(text(turn(&[(25, 1)], &[(6, 2)], "66").find_forced_play()).unwrap(), "");
    assert_eq!(text(turn(&[(20, 1)], &[(1, 2)], "21").find_forced_play()).unwrap(), "20/17");
    assert_eq!(Turn::new(Position::START, dice("31")).find_forced_play(), None);

    let home = &[(6, 2), (4, 2), (1, 2)][..];
    assert_eq!(text(turn(home, &[(1, 2)], "61").find_full_bear_off()).unwrap(), "6/off 1/off");
    assert_eq!(turn(home, &[(1, 2)], "62").find_full_bear_off(), None);
    assert_eq!(turn(home, &[(25, 1)], "61").find_full_bear_off(), None);
}
