//! The evaluator and checker play.

use std::{array, cell::Cell, collections::HashMap};

use backgammon_core::{ai::*, *};
use game_core::testing::{check_computer_player, play_out};
use proptest::prelude::*;

use crate::common::*;

fn engine() -> &'static Engine {
    Engine::shipped()
}

fn find_best_play(position: Position, roll: &str, stakes: &Stakes) -> String {
    engine().rank(position, dice(roll), stakes, Search::MASTER)[0].play.to_string()
}

#[derive(serde::Deserialize)]
struct Row {
    id: String,
    dice: Dice,
    gnubg_0ply: String,
    equities: HashMap<String, f64>,
}

/// Returns the mean equity that `choose` loses, by GNU Backgammon's evaluations.
fn compute_mean_loss(mut choose: impl FnMut(&Row, Position) -> String) -> f64 {
    let losses = include_str!("data/equities.jsonl").lines().map(|line| {
        let row: Row = serde_json::from_str(line).unwrap();
        let chosen = row.equities[&choose(&row, row.id.parse().unwrap())];
        row.equities.values().copied().fold(f64::MIN, f64::max) - chosen
    });
    let losses: Vec<f64> = losses.collect();
    losses.iter().sum::<f64>() / losses.len() as f64
}

#[test]
fn each_level_loses_less_than_previous_and_master_less_than_gnubg_0_ply() {
    let (stakes, mut rng) = (Stakes::cubeless(), Seed(1).rng());
    let losses = Level::ALL.map(|level| {
        compute_mean_loss(|row, position| {
            engine().choose_play(position, row.dice, &stakes, level, &mut rng).after().to_string()
        })
    });
    assert!(
        losses.array_windows().all(|[weaker, stronger]| *weaker > 1.5 * stronger),
        "{losses:?}"
    );
    let gnubg = compute_mean_loss(|row, _| row.gnubg_0ply.clone());
    let network = compute_mean_loss(|row, position| {
        engine().rank(position, row.dice, &stakes, Search::NETWORK)[0].play.after().to_string()
    });
    assert!(losses[3] <= gnubg && network <= 2.0 * gnubg, "{losses:?} {network} {gnubg}");
}

/// A seed replays a match only if these stay the same to the last bit, on every processor.
#[test]
fn opening_chances_are_pinned() {
    let chances = <[f32; 5]>::from(engine().evaluate(Position::START));
    assert_eq!(chances, [0.5271938, 0.14926635, 0.007223936, 0.12503476, 0.005459347]);
}

#[test]
fn plays_the_undisputed_openings() {
    let stakes = Stakes::cubeless();
    for (roll, play) in [("31", "8/5 6/5"), ("42", "8/4 6/4"), ("61", "13/7 8/7"), ("65", "24/13")]
    {
        assert_eq!(find_best_play(Position::START, roll, &stakes), play);
    }
}

#[test]
fn last_roll_positions_have_exact_chances() {
    // The number of rolls, out of 36, that bear off all checkers.
    for (stacks, roll_count) in
        [(&[(6, 1)][..], 27.0), (&[(2, 2)], 26.0), (&[(5, 1), (2, 1)], 19.0), (&[(1, 4)], 6.0)]
    {
        let chances = engine().evaluate(position(stacks, &[(1, 1)]));
        assert!((chances.win - roll_count / 36.0).abs() < 1e-6, "{stacks:?} {chances:?}");
        assert_eq!(chances.win_gammon + chances.lose_gammon, 0.0);
    }
}

#[test]
fn finished_game_evaluates_to_its_result() {
    for (loser, points) in [([(6, 14)], 1.0), ([(6, 15)], 2.0), ([(19, 15)], 3.0)] {
        assert_eq!(engine().evaluate(position(&loser, &[])).equity(), -points);
        assert_eq!(engine().evaluate(position(&[], &loser)).equity(), points);
    }
}

#[test]
fn saves_a_gammon_with_its_last_roll() {
    let losing = position(&[(8, 1), (6, 10), (1, 4)], &[(1, 2)]);
    assert_eq!(find_best_play(losing, "21", &Stakes::cubeless()), "8/6 1/off");
}

#[test]
fn weights_round_trip_and_invalid_files_are_rejected() {
    let bytes = engine().to_bytes();
    assert!(bytes.len() < 8_000_000);
    assert_eq!(&Engine::from_bytes(&bytes).unwrap(), engine());
    assert_eq!(Engine::from_bytes(&bytes[1..]), Err(WeightsError::Signature));
    assert_eq!(Engine::from_bytes(&bytes[..bytes.len() - 1]), Err(WeightsError::Length));
    assert_eq!(Engine::from_bytes(&[&bytes[..], &[0]].concat()), Err(WeightsError::Length));
    // The layer count, and the first layer's input count, width and scale.
    for offset in [4, 8, 12, 16] {
        let mut damaged = bytes.clone();
        damaged[offset..offset + 4].fill(0xff);
        assert_eq!(Engine::from_bytes(&damaged), Err(WeightsError::Shape("pruning")));
    }
}

#[test]
fn search_reaches_and_reports_each_depth_up_to_four() {
    let (race, stakes) = (position(&[(8, 1), (3, 1)], &[(9, 1), (2, 1)]), Stakes::cubeless());
    for plies in 0..=Search::MAX_PLIES {
        let search = Search { plies, min_candidates: 1 };
        assert_eq!(engine().rank(race, dice("21"), &stakes, search)[0].plies, plies);
        assert_eq!(engine().analyze_cube(race, &stakes, search).plies, plies);
    }
    let too_deep = Search { plies: u8::MAX, min_candidates: 1 };
    assert_eq!(engine().analyze_cube(race, &stakes, too_deep).plies, Search::MAX_PLIES);
}

#[test]
fn four_ply_search_solves_race_that_lasts_four_rolls() {
    let race = position(&[(7, 1), (1, 1)], &[(7, 1), (2, 1)]);
    let search = Search { plies: 4, min_candidates: 1 };
    let expected = solve_exactly(race, &mut HashMap::new());
    let actual = engine().analyze_cube(race, &Stakes::cubeless(), search).no_double;
    assert!((actual - expected.cubeless as f32).abs() < 1e-3, "{actual}");
}

#[test]
fn cancellation_stops_search_at_first_positive_poll() {
    let poll_count = Cell::new(0);
    let is_cancelled = || poll_count.replace(poll_count.get() + 1) >= 50;
    let search = Search { plies: 4, min_candidates: 5 };
    let engine = engine().with_cancellation(&is_cancelled);
    assert_eq!(engine.rank(Position::START, dice("43"), &Stakes::cubeless(), search), None);
    assert_eq!(poll_count.get(), 51);
}

#[test]
fn grandmaster_searches_three_plies() {
    let ranked = engine().rank(
        Position::START,
        dice("43"),
        &Stakes::cubeless(),
        Strength::Grandmaster.search(),
    );
    let play = engine().choose_play(
        Position::START,
        dice("43"),
        &Stakes::cubeless(),
        Strength::Grandmaster,
        &mut Seed(0).rng(),
    );
    assert_eq!((ranked[0].play, ranked[0].plies), (play, 3));
}

#[test]
fn match_implements_computer_player() {
    let options = Options { length: Length::Points(3), ..Options::default() };
    check_computer_player::<Match>(&options, Level::Hard, Seed(1), 2000);
}

#[test]
fn every_level_plays_only_legal_actions() {
    let money =
        Options { length: Length::Games(3), beavers: true, jacoby: true, ..Options::default() };
    let short = Options { length: Length::Points(2), ..Options::default() };
    for (level, options) in Level::ALL.into_iter().zip([money, Options::default(), money, short]) {
        let choose = |game: &Match, rng: &mut _| {
            let action = engine().action(game, level, rng).unwrap();
            game.clone().act(action.clone(), rng).unwrap();
            action
        };
        let history = play_out(&options, Seed(3), 5000, choose, |_| {});
        assert_eq!(engine().action(history.state(), level, &mut Seed(0).rng()), None);
    }
}

/// Money equities of the side on roll. The cubeful ones exclude an immediate double.
#[derive(Clone, Copy)]
struct Solution {
    cubeless: f64,
    owned: f64,
    unowned: f64,
    centred: f64,
}

/// Solves a race without gammons by exhaustive recursion.
fn solve_exactly(position: Position, cache: &mut HashMap<Position, Solution>) -> Solution {
    if position.get_loss().is_some() {
        return Solution { cubeless: -1.0, owned: -1.0, unowned: -1.0, centred: -1.0 };
    }
    if let Some(&solution) = cache.get(&position) {
        return solution;
    }
    let mut sums = [0.0; 4];
    for dice in Dice::ALL {
        let mut best = [f64::MIN; 4];
        for play in position.plays(dice) {
            let next = solve_exactly(play.after(), cache);
            let doubled = f64::min(2.0 * next.unowned, 1.0);
            let equities =
                [next.cubeless, next.unowned, next.owned.max(doubled), next.centred.max(doubled)];
            best = array::from_fn(|index| best[index].max(-equities[index]));
        }
        let probability = f64::from(dice.permutation_count()) / 36.0;
        sums = array::from_fn(|index| sums[index] + probability * best[index]);
    }
    let [cubeless, owned, unowned, centred] = sums;
    cache.insert(position, Solution { cubeless, owned, unowned, centred });
    cache[&position]
}

#[test]
fn one_sided_table_agrees_with_exhaustive_recursion() {
    let bear_off = position(&[(1, 3), (2, 3), (4, 2)], &[(1, 4), (3, 2), (5, 1)]);
    let expected = solve_exactly(bear_off, &mut HashMap::new()).cubeless;
    // A one-sided table does not adapt its plays to the opponent's position.
    assert!((f64::from(engine().evaluate(bear_off).equity()) - expected).abs() < 0.002);
}

proptest! {
    #![proptest_config(config(32))]

    #[test]
    fn two_sided_table_agrees_with_exhaustive_recursion(
        sides in prop::array::uniform2(prop_oneof![
            // Six checkers on high points would make the recursion slow.
            3 => prop::collection::vec((1..=6_u8, Just(1)), 1..=3),
            1 => prop::collection::vec((1..=3_u8, Just(1)), 6),
        ]),
    ) {
        let position = position(&sides[0], &sides[1]);
        let expected = solve_exactly(position, &mut HashMap::new());
        let get_equity = |value, owner| {
            let options = Options { length: Length::Unlimited, ..Options::default() };
            let setup = Setup { cube: Cube { value, owner }, ..options.into() };
            engine().analyze_cube(position, &Stakes::new(&setup, Seat::First), Search::NETWORK).no_double
        };
        for (actual, expected) in [
            (engine().evaluate(position).equity(), expected.cubeless),
            (get_equity(2, Some(Seat::First)), expected.owned),
            (get_equity(2, Some(Seat::Second)), expected.unowned),
            (get_equity(1, None), expected.centred),
        ] {
            prop_assert!((f64::from(actual) - expected).abs() < 1e-4, "{} {}", actual, expected);
        }
    }

    #[test]
    fn ranking_lists_every_play_with_the_chances_of_its_position(position in positions(), dice in rolls()) {
        let ranked = engine().rank(position, dice, &Stakes::cubeless(), Search::NETWORK);
        prop_assert_eq!(ranked.len(), position.plays(dice).len().max(1));
        for Candidate { play, chances, equity, .. } in ranked {
            let expected = engine().evaluate(play.after()).swapped();
            prop_assert!((chances.equity() - expected.equity()).abs() < 1e-5);
            prop_assert!((equity - chances.equity()).abs() < 1e-4);
            prop_assert!(chances.win_backgammon <= chances.win_gammon);
            prop_assert!(chances.win_gammon <= chances.win + 1e-6 && chances.win <= 1.0);
        }
    }
}
