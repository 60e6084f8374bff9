use std::collections::BTreeSet;

use backgammon_core::*;
use proptest::prelude::*;

use crate::common::*;

#[test]
fn counts_agree_with_gnubg() {
    #[derive(serde::Deserialize)]
    struct Row {
        id: String,
        dice: Dice,
        count: usize,
    }
    for line in include_str!("data/legal-moves.jsonl").lines() {
        let row: Row = serde_json::from_str(line).unwrap();
        assert_eq!(row.id.parse::<Position>().unwrap().plays(row.dice).len(), row.count, "{line}");
    }
}

type Board = [[u8; 26]; 2];

/// Reference generator: collects every board that a prefix of `dice` reaches, with the pips used.
fn generate_reference_plays(
    board: Board,
    dice: &[u8],
    used: u8,
    results: &mut BTreeSet<(u8, Board)>,
) {
    results.insert((used, board));
    let Some((&die, rest)) = dice.split_first() else { return };
    let [mover, opponent] = board;
    let rearmost = (1..=25).rfind(|&point| mover[point] > 0).unwrap_or(0);
    for from in (1..=25).filter(|&from| mover[from] > 0 && (mover[25] == 0 || from == 25)) {
        let to = from.saturating_sub(die.into());
        let legal = match to {
            0 => rearmost <= 6 && (from == usize::from(die) || from == rearmost),
            _ => opponent[25 - to] < 2,
        };
        if legal {
            let [mut mover, mut opponent] = board;
            mover[from] -= 1;
            mover[to] += 1;
            if to > 0 {
                opponent[25] += std::mem::take(&mut opponent[25 - to]);
            }
            generate_reference_plays([mover, opponent], rest, used + die, results);
        }
    }
}

fn to_board(position: Position) -> Board {
    [position.mover().into(), position.opponent().into()]
}

proptest! {
    #![proptest_config(config(3000))]

    #[test]
    fn plays_match_the_reference_generator_without_duplicates(position in positions(), dice in rolls()) {
        let mut order: Vec<u8> = dice.step_distances().collect();
        let mut results = BTreeSet::new();
        generate_reference_plays(to_board(position), &order, 0, &mut results);
        if !dice.is_double() {
            order.reverse();
            generate_reference_plays(to_board(position), &order, 0, &mut results);
        }
        let max_pips_used = results.last().unwrap().0;
        let expected: Vec<_> = results.iter().filter(|end| end.0 == max_pips_used && max_pips_used > 0).map(|end| end.1).collect();

        let mut actual: Vec<_> = position.plays(dice).iter().map(|play| to_board(play.after().swapped())).collect();
        actual.sort();
        prop_assert!(actual.iter().flatten().all(|side| side.iter().sum::<u8>() == CHECKER_COUNT));
        prop_assert_eq!(actual, expected);
    }
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn notation_round_trips(position in positions(), dice in rolls()) {
        for play in position.plays(dice).into_iter().take(60) {
            prop_assert_eq!(position.parse_play(dice, &play.to_string()), Ok(play), "{}", play);
        }
    }

    #[test]
    fn any_text_is_a_play_or_an_error(text in "[0-9barof/*() é]{0,20}", dice in rolls()) {
        if let Ok(play) = Position::START.parse_play(dice, &text) {
            prop_assert!(Position::START.plays(dice).contains(&play));
        }
    }
}

#[test]
fn notation_is_standard() {
    let normalize =
        |position: Position, roll, text| position.parse_play(dice(roll), text).unwrap().to_string();
    assert_eq!(normalize(Position::START, "33", "6/3 8/5 6/3 8/5"), "8/5(2) 6/3(2)");
    assert_eq!(normalize(Position::START, "65", "18/13, 24/18"), "24/13");
    assert_eq!(normalize(Position::START, "44", "24/20(2) 20/16(2)"), "24/16(2)");

    let blots = position(&[(25, 1), (8, 2)], &[(5, 1), (20, 1)]);
    assert_eq!(normalize(blots, "53", "25/20 8/5"), "bar/20* 8/5*");
    assert_eq!(normalize(blots, "53", "Bar/20*/17"), "bar/20*/17");
    assert_eq!(normalize(blots, "53", "bar/17"), "bar/17");
    assert_eq!(normalize(blots, "33", "bar/19 8/5(2)*"), "bar/19 8/5*(2)");
    assert_eq!(normalize(position(&[(6, 2)], &[(1, 1)]), "66", "6/0 6/OFF"), "6/off(2)");
}

#[test]
fn invalid_notation_returns_specific_errors() {
    let get_error = |text| Position::START.parse_play(dice("31"), text).unwrap_err();
    assert_eq!(get_error("8/5"), NotationError::Illegal(dice("31")));
    assert_eq!(get_error(""), NotationError::Illegal(dice("31")));
    assert_eq!(get_error("9/5"), NotationError::NoChecker(9));
    assert_eq!(get_error("13/12 13/10"), NotationError::Blocked(12));
    assert_eq!(get_error("8/5* 6/5"), NotationError::NoBlot(5));
    assert_eq!(get_error("5/8"), NotationError::Syntax("5/8".into()));

    let two_blots = position(&[(13, 1)], &[(13, 1), (15, 1)]);
    assert_eq!(two_blots.parse_play(dice("31"), "13/9"), Err(NotationError::Ambiguous));
}

#[test]
fn stages_pips_and_races() {
    assert_eq!(Checkers::START.pip_count(), 167);
    let stage = |point| Checkers::new([(point, 1)]).unwrap().stage();
    assert_eq!(
        [25, 7, 6, 0].map(stage),
        [Stage::Entering, Stage::Normal, Stage::AllHome, Stage::Won]
    );
    assert!(position(&[(12, 1)], &[(12, 1)]).is_race());
    assert!(!position(&[(13, 1)], &[(13, 1)]).is_race());
    assert_eq!(Checkers::new([(6, 15), (5, 1)]), Err(PositionError::TooManyCheckers));
    assert_eq!(Checkers::new([(26, 1)]), Err(PositionError::NoSuchPoint(26)));
}

#[test]
fn positions_are_classified_for_either_side() {
    let developed = &[(13, 3), (8, 2), (6, 4), (5, 2), (4, 2), (3, 2)][..];
    for (mover, opponent, expected) in [
        (&[(6, 15)][..], &[(6, 15)][..], PositionClass::Race),
        (&[(24, 2), (23, 2), (13, 5), (6, 6)], developed, PositionClass::Backgame),
        (&[(25, 1), (24, 1), (13, 5), (6, 8)], developed, PositionClass::Blitz),
        (&[(24, 2), (6, 13)], &[(8, 3), (7, 3), (6, 3), (5, 3), (4, 3)], PositionClass::Prime),
        (&[(18, 2), (13, 3), (6, 10)], developed, PositionClass::HoldingGame),
        (&[(24, 1), (13, 3), (6, 11)], developed, PositionClass::MiddleGame),
    ] {
        let position = position(mover, opponent);
        assert_eq!([position.classify(), position.swapped().classify()], [expected; 2]);
    }
}
