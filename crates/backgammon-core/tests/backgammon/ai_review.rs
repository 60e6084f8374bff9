//! Match analysis: errors, luck and the performance rating.

use backgammon_core::{ai::*, *};

use crate::common::*;

const MONEY: Length = Length::Unlimited;

fn assess(before: &Match, event: &Event) -> Assessment {
    Engine::shipped().review(before, event, Search::HINT).unwrap().assessment
}

fn get_loss(before: &Match, event: &Event) -> f32 {
    assess(before, event).decision.unwrap().loss
}

fn assess_opening_roll(first: u8, second: u8) -> (Match, Assessment) {
    let mut game = Match::new(Options::default()).unwrap();
    let event = Event::Opened(BySeat::new(first, second));
    let assessment = assess(&game, &event);
    game.apply(&event).unwrap();
    (game, assessment)
}

/// The first seat is on roll, and the second needs one roll to bear off.
fn create_last_roll(checkers: &[(u8, u8)], options: Options) -> Match {
    let sides = position(checkers, &[(1, 1)]);
    let checkers = BySeat::new(sides.mover(), sides.opponent());
    Match::new(Setup { checkers, phase: Phase::Roll(Seat::First), ..options.into() }).unwrap()
}

#[track_caller]
fn assert_thirty_sixths(actual: f32, expected: f32) {
    assert!((36.0 * actual - expected).abs() < 0.02, "{} is not {expected}", 36.0 * actual);
}

#[test]
fn the_best_play_loses_nothing_and_a_bad_one_is_a_blunder() {
    let (game, _) = assess_opening_roll(1, 3);
    let assess_play = |text| {
        let play = Position::START.parse_play(dice("31"), text).unwrap();
        assess(&game, &Event::Moved(play.steps().collect()))
    };
    let (good, bad) = (assess_play("8/5 6/5"), assess_play("6/3 6/5"));
    assert_eq!((good.seat, good.decision.unwrap().loss), (Seat::Second, 0.0));
    assert_eq!(bad.decision.unwrap().severity(), Some(Severity::Blunder));
    assert!(good.first_win_chance < 0.5 && good.first_win_chance < bad.first_win_chance);

    let get_pr = |length| {
        Performance::from_assessments(&[good, bad], &Options { length, ..Options::default() })
            .second
            .pr()
    };
    assert_eq!(get_pr(Length::Points(5)), 250.0 * bad.decision.unwrap().loss);
    assert!((get_pr(Length::Points(1)) / get_pr(MONEY) - 1.5).abs() < 1e-5);
}

#[test]
fn the_best_opening_roll_is_lucky() {
    assert!(assess_opening_roll(3, 1).1.luck > 0.1 + assess_opening_roll(4, 1).1.luck);
}

#[test]
fn the_opening_roll_has_zero_mean_luck_at_any_score() {
    for (score, crawford_game) in
        [([0, 0], false), ([3, 4], true), ([1, 4], false), ([3, 0], false)]
    {
        let score = BySeat::new(score[0], score[1]);
        let game = Match::new(Setup { score, crawford_game, ..Options::default().into() }).unwrap();
        let get_first_luck = |(first, second)| {
            let Assessment { seat, luck, .. } =
                assess(&game, &Event::Opened(BySeat::new(first, second)));
            if seat == Seat::First { luck } else { -luck }
        };
        let faces = (1..=6).flat_map(|first| (1..=6).map(move |second| (first, second)));
        let total: f32 = faces.filter(|(first, second)| first != second).map(get_first_luck).sum();
        assert!(total.abs() < 1e-3, "{score:?} {total}");
    }
}

#[test]
fn cube_errors_on_the_last_roll_match_exact_counts() {
    // The first seat wins 26 times in 36.
    let options = Options { length: MONEY, ..Options::default() };
    let mut game = create_last_roll(&[(2, 2)], options);
    let missed_double = assess(&game, &Event::Rolled(dice("21")));
    game.apply(&Event::Doubled).unwrap();
    let assessments = [missed_double, assess(&game, &Event::Dropped)];
    let BySeat { first, second } = Performance::from_assessments(&assessments, &options);
    assert_thirty_sixths(first.cube.loss, 16.0);
    assert_thirty_sixths(first.luck, -52.0);
    assert_thirty_sixths(second.pr() / 500.0, 4.0);
    assert_eq!(get_loss(&game, &Event::Took), 0.0);
}

#[test]
fn responses_to_a_beaver_are_measured_in_the_original_stake() {
    // At 4 the doubler expects 64/36 points, and at 8 twice that, but the opponent then takes.
    let options = Options { length: MONEY, beavers: true, raccoons: true, ..Options::default() };
    let mut game = create_last_roll(&[(2, 2)], options);
    [Event::Doubled, Event::Beavered].iter().for_each(|event| game.apply(event).unwrap());
    assert_eq!(get_loss(&game, &Event::Raccooned), 0.0);
    assert_thirty_sixths(get_loss(&game, &Event::Took), 64.0);
    assert_thirty_sixths(get_loss(&game, &Event::Dropped), 128.0 + 72.0);
}

#[test]
fn a_wrong_resignation_is_an_error_but_is_not_rated() {
    let game =
        create_last_roll(&[(2, 2)], Options { length: MONEY, cube: false, ..Options::default() });
    let assessment =
        assess(&game, &Event::Resigned(Resignation { seat: Seat::Second, win: Win::Single }));
    let decision = assessment.decision.unwrap();
    assert_eq!(
        (assessment.seat, decision.kind, decision.is_counted),
        (Seat::Second, DecisionKind::Resign, false)
    );
    assert_thirty_sixths(decision.loss, 20.0);
}

#[test]
fn obvious_decisions_are_not_counted() {
    // Three rolls are needed, so nothing that the first seat does matters.
    let mut game = create_last_roll(
        &[(6, 3), (5, 3), (4, 3)],
        Options { length: MONEY, ..Options::default() },
    );
    let roll = Event::Rolled(dice("21"));
    assert_eq!(assess(&game, &roll).decision, None);
    game.apply(&roll).unwrap();
    let play = game.position(Seat::First).plays(dice("21"))[0];
    assert!(!assess(&game, &Event::Moved(play.steps().collect())).decision.unwrap().is_counted);
}

#[test]
fn a_match_that_gnubg_played_has_few_errors_and_ends_in_certainty() {
    let file: MatFile = include_str!("data/match.mat").parse().unwrap();
    let assessments: Vec<_> = (file.transitions())
        .filter_map(|(before, event)| {
            Some(Engine::shipped().review(&before, event, Search::NETWORK)?.assessment)
        })
        .collect();
    let performance = Performance::from_assessments(&assessments, &file.setup().options).first;
    assert!(performance.overall().decision_count > 30 && performance.pr() < 7.5, "{performance:?}");
    assert_eq!(assessments.last().unwrap().first_win_chance, 0.0);
}

#[test]
fn any_event_of_any_match_can_be_reviewed() {
    for seed in 0..8 {
        for (before, event) in create_mat_file(&random_match(seed, |_| {}), ["", ""]).transitions()
        {
            let review = Engine::shipped().review(&before, event, Search::NETWORK);
            assert_eq!(review.is_none(), *event == Event::NextGame, "{event:?}");
            if let Some(Review { assessment, advice }) = review {
                assert!(
                    (0.0..=1.0).contains(&assessment.first_win_chance)
                        && assessment.luck.is_finite()
                );
                assert_eq!(
                    assessment.decision.is_some_and(|decision| decision.loss >= 0.0),
                    advice.is_some()
                );
            }
        }
    }
}
