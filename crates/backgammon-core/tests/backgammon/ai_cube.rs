//! The cube, the score and resignations.

use backgammon_core::{ai::*, *};
use proptest::prelude::*;

use crate::common::*;

const MONEY: Length = Length::Unlimited;

/// The first seat is to roll.
fn create_setup(length: Length, score: [u32; 2], position: Position) -> Setup {
    Setup {
        checkers: BySeat::new(position.mover(), position.opponent()),
        score: BySeat::new(score[0], score[1]),
        phase: Phase::Roll(Seat::First),
        ..Options { length, ..Options::default() }.into()
    }
}

fn get_master_action(setup: Setup) -> Action {
    let game = Match::new(setup).unwrap();
    Engine::shipped().action(&game, Level::Master, &mut Seed(0).rng()).unwrap()
}

fn get_double_and_response(setup: Setup) -> (Action, Action) {
    (
        get_master_action(setup),
        get_master_action(Setup { phase: Phase::Doubled(Seat::First), ..setup }),
    )
}

/// The opponent is off next turn.
fn create_last_roll(stacks: &[(u8, u8)]) -> Position {
    position(stacks, &[(1, 1)])
}

#[test]
fn last_roll_double_point_is_half_and_take_point_is_quarter() {
    let decide =
        |stacks| get_double_and_response(create_setup(MONEY, [0, 0], create_last_roll(stacks)));
    // They win 17, 19, 26 and 29 times in 36.
    assert_eq!(decide(&[(4, 1), (3, 1)]), (Action::Roll, Action::Take));
    assert_eq!(decide(&[(5, 1), (2, 1)]), (Action::Double, Action::Take));
    assert_eq!(decide(&[(2, 2)]), (Action::Double, Action::Take));
    assert_eq!(decide(&[(4, 1), (1, 1)]), (Action::Double, Action::Drop));
}

#[test]
fn score_moves_the_take_point() {
    // Two away each, a drop leaves 32%, and a take only 10 wins in 36.
    let level = create_setup(Length::Points(5), [3, 3], create_last_roll(&[(2, 2)]));
    assert_eq!(get_double_and_response(level), (Action::Double, Action::Drop));
}

#[test]
fn only_post_crawford_trailer_doubles_opening_position() {
    let start = |length, score| create_setup(length, score, Position::START);
    assert_eq!(get_double_and_response(start(MONEY, [0, 0])), (Action::Roll, Action::Take));
    assert_eq!(get_master_action(start(Length::Points(7), [0, 0])), Action::Roll);
    assert_eq!(
        get_double_and_response(start(Length::Points(7), [4, 6])),
        (Action::Double, Action::Take)
    );
    assert_eq!(get_master_action(start(Length::Points(7), [6, 4])), Action::Roll);
    assert_eq!(
        get_master_action(Setup { crawford_game: true, ..start(Length::Points(7), [4, 6]) }),
        Action::Roll
    );
}

#[test]
fn likely_gammon_plays_on_unless_it_would_not_count() {
    let closed_out = [(6, 3), (5, 3), (4, 3), (3, 2), (2, 2), (1, 2)];
    let mut setup =
        create_setup(MONEY, [0, 0], position(&closed_out, &[(BAR, 4), (13, 5), (8, 3), (6, 3)]));
    assert_eq!(get_double_and_response(setup), (Action::Roll, Action::Drop));
    setup.options.jacoby = true;
    assert_eq!(get_master_action(setup), Action::Double);
}

#[test]
fn plays_with_equal_cubeful_equity_are_ranked_by_chances() {
    let behind: Position = "TfdjAACu2yHAAA".parse().unwrap();
    let stakes = Stakes::new(&create_setup(MONEY, [0, 0], behind), Seat::First);
    for search in [Search::NETWORK, Search::HINT] {
        let ranked = Engine::shipped().rank(behind, dice("21"), &stakes, search);
        assert_eq!(ranked[1].equity, -1.0);
        let comparable = ranked.iter().filter(|it| it.plies == ranked[0].plies);
        let max_equity = comparable.map(|it| it.chances.equity()).fold(f32::MIN, f32::max);
        assert!(ranked[0].chances.equity() > max_equity - 1e-3, "{:?} {max_equity}", ranked[0]);
    }
}

#[test]
fn underdogs_double_is_beavered() {
    let mut setup = create_setup(MONEY, [0, 0], create_last_roll(&[(1, 4)]));
    setup.options.beavers = true;
    assert_eq!(get_double_and_response(setup), (Action::Roll, Action::Beaver));
}

#[test]
fn resignation_must_offer_what_the_game_is_worth() {
    let sure_gammon = position(&[(13, 15)], &[(1, 2)]);
    let answer = |length, score, win| {
        let resignation = Some(Resignation { seat: Seat::First, win });
        get_master_action(Setup { resignation, ..create_setup(length, score, sure_gammon) })
    };
    assert_eq!(answer(MONEY, [0, 0], Win::Single), Action::Reject);
    assert_eq!(answer(MONEY, [0, 0], Win::Gammon), Action::Accept);
    assert_eq!(answer(Length::Points(5), [2, 4], Win::Single), Action::Accept);
}

#[test]
fn match_chance_increases_with_score() {
    for length in [3, 25, 26, 40] {
        let chance = |score, equity| {
            let setup = create_setup(Length::Points(length), score, Position::START);
            Stakes::new(&setup, Seat::First).to_match_chance(equity).unwrap()
        };
        assert!((chance([0, 0], 0.0) - 0.5).abs() < 1e-6);
        for lead in 0..u32::from(length) {
            assert!(chance([0, lead], 1.0) > chance([0, lead], -1.0), "{length} {lead}");
        }
    }
}

#[test]
fn should_double_is_false_wherever_double_is_illegal() {
    let favourite = create_last_roll(&[(2, 2)]);
    let (money, match_point) = (
        create_setup(MONEY, [0, 0], favourite),
        create_setup(Length::Points(5), [2, 4], favourite),
    );
    let get_advice = |setup: Setup| {
        Engine::shipped().analyze_cube(favourite, &Stakes::new(&setup, Seat::First), Search::MASTER)
    };
    assert!(get_advice(money).should_double() && get_advice(match_point).should_double());
    let cube = |owner| Cube { value: 2, owner: Some(owner) };
    for setup in [
        Setup { crawford_game: true, ..match_point },
        Setup { cube: cube(Seat::Second), ..money },
        Setup { options: Options { cube: false, ..money.options }, ..money },
        Setup {
            cube: cube(Seat::First),
            options: Options { cube_limit: Some(2), ..money.options },
            ..money
        },
        Setup { score: BySeat::new(4, 2), ..match_point },
    ] {
        let advice = get_advice(setup);
        assert!(!advice.can_double && !advice.should_double(), "{setup:?}");
    }
}

#[test]
fn beavered_doubler_drops_accepts_or_raccoons() {
    let respond = |stacks: &[(u8, u8)]| {
        let mut setup = create_setup(MONEY, [0, 0], create_last_roll(stacks));
        (setup.options.beavers, setup.options.raccoons, setup.is_beavered) = (true, true, true);
        get_master_action(Setup { cube: Cube { value: 4, owner: Some(Seat::Second) }, ..setup })
    };
    // They win 6, 17 and 26 times in 36.
    assert_eq!(respond(&[(1, 4)]), Action::Drop);
    assert_eq!(respond(&[(4, 1), (3, 1)]), Action::Roll);
    assert_eq!(respond(&[(2, 2)]), Action::Raccoon);
}

#[test]
fn plays_inside_search_are_best_for_cube_and_score() {
    let position: Position = "sGfwATDgc/ABMA".parse().unwrap();
    for (length, score) in
        [(MONEY, [0, 0]), (Length::Points(5), [1, 3]), (Length::Points(1), [0, 0])]
    {
        let stakes = Stakes::new(&create_setup(length, score, position), Seat::First);
        let get_term = |dice: Dice| {
            let best = Engine::shipped().rank(position, dice, &stakes, Search::NETWORK)[0];
            f32::from(dice.permutation_count()) / 36.0 * best.equity
        };
        let expected: f32 = Dice::ALL.map(get_term).iter().sum();
        let search = Search { plies: 1, min_candidates: 1 };
        let actual = Engine::shipped().analyze_cube(position, &stakes, search).no_double;
        assert!((actual - expected).abs() < 0.003, "{length:?} {actual} {expected}");
    }
}

#[test]
fn advice_serializes() {
    let game = Match::new(create_setup(MONEY, [0, 0], create_last_roll(&[(2, 2)]))).unwrap();
    let advice = serde_json::to_value(Engine::shipped().advise(&game, Search::HINT)).unwrap();
    assert_eq!(advice["Cube"]["drop"], 1.0);
    let ranked =
        Engine::shipped().rank(Position::START, dice("31"), &Stakes::cubeless(), Search::NETWORK);
    assert_eq!(serde_json::to_value(ranked[0]).unwrap()["plies"], 0);
}

proptest! {
    #![proptest_config(config(256))]

    #[test]
    fn equities_are_finite_and_owning_the_cube_never_hurts(
        position in positions(),
        length in prop_oneof![2..=30_u16, Just(MAX_LENGTH)],
        score in prop::array::uniform2(any::<u32>()),
        turns in 1..=12_u32,
    ) {
        let setup = create_setup(Length::Points(length), score.map(|n| n % u32::from(length)), position);
        let [owned, unowned] = Seat::BOTH.map(|owner| {
            let cube = Cube { value: 1 << turns, owner: Some(owner) };
            let stakes = Stakes::new(&Setup { cube, ..setup }, Seat::First);
            Engine::shipped().analyze_cube(position, &stakes, Search::NETWORK).no_double
        });
        prop_assert!(owned.is_finite() && unowned.is_finite());
        prop_assert!(owned >= unowned - 1e-3, "{} {}", owned, unowned);
    }
}
