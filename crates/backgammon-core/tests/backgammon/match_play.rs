use backgammon_core::{Seat::*, *};

use crate::common::*;

fn create_match(options: Options, score: [u32; 2]) -> Match {
    let score = BySeat::new(score[0], score[1]);
    Match::new(Setup { score, ..Options { real_dice: true, ..options }.into() }).unwrap()
}

fn apply_action(game: &mut Match, action: impl Into<Action>) -> Result<Event, Illegal> {
    game.act(action, &mut Seed(0).rng())
}

/// Plays an opening move, so that `seat` is next to roll.
fn play_opening_against(game: &mut Match, seat: Seat) {
    apply_action(game, if seat == First { Action::Enter(1, 3) } else { Action::Enter(3, 1) })
        .unwrap();
    apply_action(game, Position::START.parse_play(dice("31"), "8/5 6/5").unwrap()).unwrap();
}

fn lose_game(game: &mut Match, loser: Seat) {
    play_opening_against(game, loser);
    for action in [Action::Resign(Win::Single), Action::Accept, Action::NextGame] {
        apply_action(game, action).unwrap();
    }
}

const MONEY: Options = Options {
    length: Length::Unlimited,
    cube: true,
    crawford: true,
    jacoby: false,
    beavers: false,
    real_dice: false,
    raccoons: false,
    cube_limit: None,
    variant: Variant::Standard,
};

#[test]
fn random_matches_preserve_the_invariants() {
    for seed in 0..12 {
        random_match(seed, |game| {
            let BySeat { first, second } = game.now().checkers;
            assert!(Position::new(first, second).is_ok());
            for side in [first, second] {
                assert_eq!(side.stacks().map(|(_, count)| count).sum::<u8>(), CHECKER_COUNT);
            }
        });
    }
}

#[test]
fn a_seed_always_rolls_the_same() {
    let mut rng = Seed(1).rng();
    let rolls = [(); 6].map(|()| Dice::roll(&mut rng).to_string());
    assert_eq!(rolls, ["5-5", "5-1", "4-2", "6-4", "1-1", "6-3"]);
}

#[test]
fn dice_are_fair() {
    let (mut tally, mut rng) = (Tally::default(), Seed(2).rng());
    (0..36_000).for_each(|_| tally.record(Dice::roll(&mut rng)));
    assert_eq!(tally.sum_expected(|dice| dice.is_double().into()), 6000.0);
    let deviation = |roll: Dice| {
        let is_roll = |dice| u8::from(dice == roll);
        (tally.sum_observed(is_roll) as f64 - tally.sum_expected(is_roll)).powi(2)
            / tally.sum_expected(is_roll)
    };
    // Chi-squared with 20 degrees of freedom exceeds this once in a thousand.
    assert!(Dice::ALL.map(deviation).iter().sum::<f64>() < 45.3);
}

#[test]
fn the_higher_die_opens_and_ties_are_rolled_again() {
    let mut game = create_match(Options::default(), [0, 0]);
    assert_eq!(apply_action(&mut game, Action::Enter(4, 4)), Err(Illegal::OpeningTie));
    assert_eq!(apply_action(&mut game, Action::Enter(7, 4)), Err(DiceError.into()));
    assert_eq!(apply_action(&mut game, Action::Double), Err(Illegal::OutOfPhase(Phase::Opening)));
    apply_action(&mut game, Action::Enter(2, 5)).unwrap();
    assert_eq!(game.now().phase, Phase::Move(Second, dice("52")));
    assert_eq!(apply_action(&mut game, Action::Move(vec![])), Err(StepError::Unfinished(5).into()));

    let mut rolled = Match::new(Options::default()).unwrap();
    assert_eq!(apply_action(&mut rolled, Action::Enter(2, 5)), Err(Illegal::NoRealDice));
}

#[test]
fn a_take_transfers_the_cube() {
    let mut game = create_match(MONEY, [0, 0]);
    play_opening_against(&mut game, First);
    apply_action(&mut game, Action::Double).unwrap();
    assert_eq!(game.status(), Status::Turn(Second));
    assert_eq!(apply_action(&mut game, Action::Beaver), Err(Illegal::NoBeavers));
    let mut dropped = game.clone();
    apply_action(&mut game, Action::Take).unwrap();
    assert_eq!(game.now().cube, Cube { value: 2, owner: Some(Second) });
    assert_eq!(game.check_double(First), Err(Illegal::CubeOwned));

    apply_action(&mut dropped, Action::Drop).unwrap();
    let stops = |game: &Match, seat| game.resolve(seat, &Action::Stop, &mut Seed(0).rng()).is_ok();
    assert!(stops(&dropped, Second) && !stops(&game, First) && !stops(&game, Second));
    apply_action(&mut dropped, Action::Stop).unwrap();
    assert_eq!(dropped.now().score, BySeat::new(1, 0));
    assert_eq!(dropped.status(), Status::Over(Outcome::Won(First)));
}

#[test]
fn a_beaver_quadruples() {
    let mut game = create_match(Options { beavers: true, ..MONEY }, [0, 0]);
    play_opening_against(&mut game, First);
    apply_action(&mut game, Action::Double).unwrap();
    apply_action(&mut game, Action::Beaver).unwrap();
    assert_eq!(game.now().cube, Cube { value: 4, owner: Some(Second) });
}

#[test]
fn the_crawford_game_comes_once() {
    let mut game = create_match(Options::default(), [3, 1]);
    let doubling = |game: &Match, seat| {
        let mut game = game.clone();
        play_opening_against(&mut game, seat);
        game.check_double(seat)
    };
    lose_game(&mut game, Second);
    assert_eq!(doubling(&game, Second), Err(Illegal::Crawford));
    for _ in 0..2 {
        lose_game(&mut game, First);
        assert_eq!(doubling(&game, Second), Ok(()));
        assert_eq!(doubling(&game, First), Err(Illegal::DeadCube));
    }
    lose_game(&mut game, First);
    assert!(!game.now().crawford_game);
}

#[test]
fn gammons_backgammons_and_jacoby() {
    let points = |loser: &[(u8, u8)], options: Options, cube| {
        let board = position(&[(1, 1)], loser);
        let checkers = BySeat::new(board.mover(), board.opponent());
        let phase = Phase::Move(First, dice("21"));
        let mut game = Match::new(Setup { checkers, phase, cube, ..options.into() }).unwrap();
        apply_action(&mut game, board.plays(dice("21"))[0]).unwrap();
        game.now().score.first
    };
    let turned = Cube { value: 2, owner: Some(First) };
    assert_eq!(points(&[(25, 14)], MONEY, Cube::CENTRED), 1);
    assert_eq!(points(&[(18, 15)], MONEY, Cube::CENTRED), 2);
    assert_eq!(points(&[(19, 1), (1, 14)], MONEY, Cube::CENTRED), 3);
    assert_eq!(points(&[(25, 1), (1, 14)], MONEY, turned), 6);
    let jacoby = Options { jacoby: true, ..MONEY };
    assert_eq!(points(&[(18, 15)], jacoby, Cube::CENTRED), 1);
    assert_eq!(points(&[(18, 15)], jacoby, turned), 4);
    assert_eq!(
        points(&[(18, 15)], Options { length: Length::Points(5), ..jacoby }, Cube::CENTRED),
        2
    );
}

#[test]
fn a_resignation_can_be_refused() {
    let mut game = create_match(Options::default(), [0, 0]);
    play_opening_against(&mut game, First);
    let before = game.clone();
    apply_action(&mut game, Action::Resign(Win::Single)).unwrap();
    assert_eq!(apply_action(&mut game, Action::Roll), Err(Illegal::ResignationPending));
    apply_action(&mut game, Action::Reject).unwrap();
    assert_eq!(game, before);
    apply_action(&mut game, Action::Resign(Win::Gammon)).unwrap();
    apply_action(&mut game, Action::Accept).unwrap();
    assert_eq!(game.now().score, BySeat::new(0, 2));
    assert_eq!(apply_action(&mut game, Action::Stop), Err(Illegal::MatchUnfinished));
}

/// The first seat has doubled from the centre, and the second has beavered.
fn create_beavered_match(options: Options) -> Match {
    let mut game = create_match(Options { beavers: true, ..options }, [0, 0]);
    play_opening_against(&mut game, First);
    apply_action(&mut game, Action::Double).unwrap();
    apply_action(&mut game, Action::Beaver).unwrap();
    game
}

#[test]
fn a_beaver_can_be_dropped_until_it_is_taken_or_the_dice_are_rolled() {
    let mut game = create_beavered_match(MONEY);
    assert_eq!(apply_action(&mut game, Action::Raccoon), Err(Illegal::NoRaccoons));
    for acceptance in [Action::Roll, Action::Take] {
        let mut game = game.clone();
        apply_action(&mut game, acceptance).unwrap();
        assert!(apply_action(&mut game, Action::Drop).is_err());
        assert_eq!(game.now().cube, Cube { value: 4, owner: Some(Second) });
    }
    apply_action(&mut game, Action::Drop).unwrap();
    assert_eq!(game.now().score, BySeat::new(0, 2));
}

#[test]
fn a_raccoon_is_taken_for_8_or_dropped_for_4() {
    let mut game = create_beavered_match(Options { raccoons: true, ..MONEY });
    apply_action(&mut game, Action::Raccoon).unwrap();
    assert_eq!(game.status(), Status::Turn(Second));
    assert_eq!(apply_action(&mut game, Action::Beaver), Err(Illegal::RaccoonPending));
    let mut dropped = game.clone();
    apply_action(&mut dropped, Action::Drop).unwrap();
    assert_eq!(dropped.now().score, BySeat::new(4, 0));
    apply_action(&mut game, Action::Take).unwrap();
    assert_eq!(
        (game.now().cube, game.now().phase),
        (Cube { value: 8, owner: Some(Second) }, Phase::Roll(First))
    );

    let mut limited =
        create_beavered_match(Options { raccoons: true, cube_limit: Some(4), ..MONEY });
    assert_eq!(apply_action(&mut limited, Action::Raccoon), Err(Illegal::CubeLimit(4)));
}

#[test]
fn every_game_of_nackgammon_starts_with_194_pips() {
    let mut game = create_match(Options { variant: Variant::Nackgammon, ..MONEY }, [0, 0]);
    assert_eq!(game.now().position_id(), "4Dl4ADbgOXgANg");
    lose_game(&mut game, First);
    assert_eq!(game.now().checkers.map(Checkers::pip_count), BySeat::new(194, 194));
}

#[test]
fn generic_programs_can_play() {
    let money = Options { beavers: true, raccoons: true, ..MONEY };
    for (seed, options) in (0..).zip([Options::default(), money, money, money]) {
        game_core::testing::check_playable::<Match>(&options, Seed(seed), 300);
    }
}

#[test]
fn every_state_deserializes_and_invalid_ones_do_not() {
    for seed in 0..8 {
        random_match(seed, |game| {
            let json = serde_json::to_string(game).unwrap();
            assert_eq!(&serde_json::from_str::<Match>(&json).unwrap(), game);
        });
    }
    let json = serde_json::to_string(&create_match(Options::default(), [1, 0])).unwrap();
    for (original, replacement) in [
        ("\"first\":1", "\"first\":5"),
        ("\"value\":1", "\"value\":3"),
        ("\"game\":1", "\"game\":0"),
        ("\"stopped\":false", "\"stopped\":true"),
    ] {
        assert!(
            serde_json::from_str::<Match>(&json.replace(original, replacement)).is_err(),
            "{replacement}"
        );
    }
}

#[test]
fn a_match_displays_as_a_diagram() {
    let xgid = "XGID=a-----G-C---eE---c-e------:1:1:-1:64:2:4:0:7:10";
    let game = Match::new(Setup::from_id(xgid, Options::default()).unwrap()).unwrap();
    let expected = "
+13-14-15-16-17-18-+-19-20-21-22-23-24+
| X           O    |  O               |
| X           O    |  O               |
| X           O    |  O               |
| X                |  O               |
| X                |  O               |
|                  |                  |
| O                |  7               |
| O                |  X               |
| O           X    |  X               |
| O           X    |  X               |
| O           X    |  X               |
+12-11-10--9--8--7-+--6--5--4--3--2--1+
O: score 4, pips 144, bar 1, off 1
X: score 2, pips 131, bar 0, off 0
Cube 2, owned by X. O to play 6-4";
    assert_eq!(game.to_string(), format!("{xgid}{expected}"));
}
