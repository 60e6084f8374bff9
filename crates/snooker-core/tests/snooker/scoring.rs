//! Order of play, nomination, penalties, touching balls and spotting.

use std::f64::consts::{FRAC_PI_2, PI};

use game_core::Rules;
use snooker_core::{
    Action, BallOn, Colour, FoulKind, Illegal, Options, Seed, Snooker, Strike, Stroke, Vec2,
};

use crate::fixture::*;

fn start_with_reds(reds: usize) -> Fixture {
    Fixture::new(create_open_layout(reds, YELLOW))
}

fn start_after_red() -> Fixture {
    start_with_reds(5).apply_stroke(pot_ball(red(4)))
}

fn plain_stroke(aim: f64, power: f64) -> Action {
    Action::Stroke(Strike::plain(aim, power).into())
}

#[test]
fn two_reds_score_two_and_earn_one_colour() {
    let fixture = start_with_reds(5).apply_stroke(pot_ball(RED).with_potted(&[red(1)]));
    assert_eq!((fixture.scores(), fixture.frame().on), ((2, 0), BallOn::AnyColour));
    assert_eq!(fixture.apply_stroke(pot_ball(BLUE)).frame().on, BallOn::Red);
}

#[test]
fn the_colour_after_the_last_red_is_spotted() {
    let fixture = start_with_reds(1).apply_stroke(pot_ball(RED)).apply_stroke(pot_ball(BLACK));
    assert_eq!((fixture.scores(), fixture.position(BLACK)), ((8, 0), Some(spot(BLACK))));
    assert_eq!(fixture.frame().on, BallOn::Colour(Colour::Yellow));
}

#[test]
fn the_opponent_has_no_choice_after_the_last_red() {
    let fixture = start_with_reds(1)
        .apply_stroke(pot_ball(RED))
        .apply_stroke(hit_first(&[BLACK]).with_nominee(Colour::Black));
    assert_eq!((fixture.frame().striker, fixture.frame().on), (B, BallOn::Colour(Colour::Yellow)));
    assert!(fixture.frame().nominable_balls().is_empty());
}

#[test]
fn a_last_red_that_drops_in_a_foul_stays_down() {
    let fixture = start_with_reds(1).apply_stroke(pot_ball(RED).with_potted(&[WHITE]));
    assert_eq!((fixture.scores(), fixture.position(RED)), ((0, 4), None));
    assert_eq!(fixture.frame().on, BallOn::Colour(Colour::Yellow));
}

#[test]
fn the_wrong_ball_costs_the_higher_of_it_and_the_nominee() {
    for (named, hit, penalty) in
        [(Colour::Blue, PINK, 6), (Colour::Black, RED, 7), (Colour::Green, RED, 4)]
    {
        let fixture = start_after_red().apply_stroke(hit_first(&[hit]).with_nominee(named));
        assert_eq!(
            (fixture.scores(), fixture.foul_kind()),
            ((1, penalty), Some(FoulKind::WrongBallHit(hit.colour())))
        );
    }
}

#[test]
fn a_foul_before_nominating_or_a_second_red_costs_seven() {
    assert_eq!(start_after_red().apply_stroke(hit_first(&[])).scores(), (1, 7));
    assert_eq!(start_after_red().play_action(plain_stroke(FRAC_PI_2, 0.15)).scores(), (1, 7));
}

#[test]
fn an_obvious_colour_needs_no_nomination() {
    let fixture = start_after_red();
    let towards = |offset: f64| {
        (spot(PINK) + Vec2::new(offset, 0.0) - fixture.position(WHITE).unwrap()).angle()
    };
    let nominee = |aim| fixture.view().resolve_nominee(&Strike::plain(aim, 0.2).into());
    assert_eq!(nominee(towards(0.0)), Ok(Some(Colour::Pink)));
    assert_eq!(nominee(towards(0.1)), Ok(Some(Colour::Pink)));
    assert_eq!(nominee(PI), Err(Illegal::NominationNeeded));
    let red = Stroke { nominee: Some(Colour::Red), ..Strike::plain(PI, 0.2).into() };
    assert_eq!(fixture.view().resolve_nominee(&red), Err(Illegal::CannotNominate(Colour::Red)));
}

#[test]
fn a_red_that_drops_with_the_colour_is_a_foul() {
    let fixture = start_after_red().apply_stroke(pot_ball(PINK).with_potted(&[RED]));
    assert_eq!(
        (fixture.scores(), fixture.position(PINK), fixture.position(RED)),
        ((1, 6), Some(spot(PINK)), None)
    );
}

#[test]
fn only_the_highest_penalty_counts() {
    let fixture = start_with_reds(5).apply_stroke(hit_first(&[BLUE]).with_potted(&[BLACK, WHITE]));
    assert_eq!(
        (fixture.scores(), fixture.foul_kind()),
        ((0, 7), Some(FoulKind::WrongBallPotted(Colour::Black)))
    );
}

#[test]
fn a_foul_costs_the_ball_on_and_at_least_four() {
    for (on, penalty) in [(PINK, 6), (YELLOW, 4)] {
        let fixture = Fixture::new(create_open_layout(0, on));
        assert_eq!(fixture.clone().apply_stroke(hit_first(&[])).scores(), (0, penalty));
        assert_eq!(
            fixture.apply_stroke(hit_first(&[on]).with_potted(&[WHITE])).scores(),
            (0, penalty)
        );
    }
}

#[test]
fn a_break_stands_after_a_foul() {
    let forty = (0..5).fold(start_with_reds(9), |fixture, i| {
        fixture.apply_stroke(pot_ball(red(i))).apply_stroke(pot_ball(BLACK))
    });
    let fixture = forty.apply_stroke(pot_ball(red(5)).with_potted(&[WHITE]));
    assert_eq!((fixture.scores(), fixture.view().highest_breaks[A]), ((40, 4), 40));
}

#[test]
fn a_colour_potted_in_a_foul_is_spotted_and_still_on() {
    let fixture = Fixture::new(create_open_layout(0, GREEN))
        .apply_stroke(pot_ball(GREEN).with_potted(&[WHITE]));
    assert_eq!((fixture.scores(), fixture.position(GREEN)), ((0, 4), Some(spot(GREEN))));
    assert_eq!(fixture.frame().on, BallOn::Colour(Colour::Green));
}

#[test]
fn only_two_reds_may_be_hit_at_once() {
    assert_eq!(start_with_reds(5).apply_stroke(hit_first(&[RED, red(1)])).foul_kind(), None);
    let pair =
        with_positions(create_open_layout(5, YELLOW), &[(RED, 0.27, 2.2), (BLACK, 0.33, 2.2)]);
    let fixture = Fixture::new(pair).play_action(plain_stroke(FRAC_PI_2, 0.1));
    assert_eq!(
        (fixture.scores(), fixture.foul_kind()),
        ((0, 7), Some(FoulKind::SimultaneousHit(Colour::Black)))
    );
}

#[test]
fn no_ball_need_reach_a_cushion() {
    let fixture = Fixture::new(with_positions(create_open_layout(5, YELLOW), &[(RED, 0.3, 2.1)]))
        .play_action(plain_stroke(FRAC_PI_2, 0.02));
    assert_eq!((fixture.foul_kind(), fixture.frame().striker), (None, B));
}

#[test]
fn leaving_the_table_and_jumping_are_fouls() {
    for (ball, penalty, returns_to) in [(PINK, 6, Some(spot(PINK))), (RED, 4, None)] {
        let mut observed = hit_first(&[RED]);
        observed.0.facts.off_table.insert(ball);
        let fixture = start_with_reds(5).apply_stroke(observed);
        assert_eq!((fixture.scores(), fixture.position(ball)), ((0, penalty), returns_to));
    }
    let mut jump = hit_first(&[BLUE]).with_nominee(Colour::Blue);
    jump.0.facts.jumped = true;
    assert_eq!(start_after_red().apply_stroke(jump).scores(), (1, 5));
}

#[test]
fn a_touching_red_is_played_away_from() {
    let fixture =
        Fixture::new(with_positions(create_open_layout(5, YELLOW), &[(RED, 0.3, 2.05255)]));
    assert_eq!(fixture.frame().find_touching_balls(&fixture.view().table), RED.into());
    assert_eq!(fixture.clone().play_action(plain_stroke(-FRAC_PI_2, 0.03)).foul_kind(), None);
    assert_eq!(fixture.clone().apply_stroke(hit_first(&[BLUE])).foul_kind(), None);
    let pushed = fixture.play_action(plain_stroke(FRAC_PI_2, 0.03));
    assert_eq!((pushed.scores(), pushed.foul_kind()), ((0, 4), Some(FoulKind::Push(Colour::Red))));
}

#[test]
fn a_touching_colour_counts_only_if_nominated() {
    let fixture = start_with_reds(5).apply_stroke(
        pot_ball(RED).with_rest_position(WHITE, spot(PINK) - Vec2::new(0.05255, 0.0)),
    );
    assert_eq!(fixture.clone().play_action(plain_stroke(PI, 0.03)).foul_kind(), None);
    assert_eq!(
        fixture.clone().apply_stroke(hit_first(&[]).with_nominee(Colour::Blue)).scores(),
        (1, 5)
    );
    assert_eq!(
        fixture.apply_stroke(hit_first(&[BLUE]).with_nominee(Colour::Blue)).foul_kind(),
        None
    );
}

#[test]
fn touching_a_ball_that_is_not_on_excuses_nothing() {
    let fixture =
        Fixture::new(with_positions(create_open_layout(5, YELLOW), &[(BLUE, 0.3, 1.94745)]));
    assert_eq!(
        fixture.clone().play_action(plain_stroke(FRAC_PI_2, 0.02)).foul_kind(),
        Some(FoulKind::NoContact)
    );
    assert_eq!(fixture.play_action(plain_stroke(FRAC_PI_2, 0.12)).foul_kind(), None);
}

#[test]
fn a_covered_spot_sends_a_colour_to_the_highest_free_one() {
    let beside_spot = spot(BLUE) + Vec2::new(0.0525, 0.0);
    let observed = pot_ball(BLUE)
        .with_rest_position(WHITE, beside_spot)
        .with_rest_position(PINK, [1.5, 2.0])
        .with_rest_position(GREEN, [1.5, 1.0]);
    assert_eq!(start_after_red().apply_stroke(observed).position(BLUE), Some(spot(PINK)));
}

#[test]
fn own_spots_are_filled_first_and_then_the_highest_colour_chooses() {
    let observed = hit_first(&[RED])
        .with_potted(&[BLACK, PINK, BLUE])
        .with_rest_position(RED, spot(BLACK))
        .with_rest_position(red(1), spot(BLUE));
    let fixture = start_with_reds(5).apply_stroke(
        observed.with_rest_position(GREEN, [1.5, 1.0]).with_rest_position(YELLOW, [1.5, 1.2]),
    );
    assert_eq!(
        [PINK, BLACK, BLUE].map(|ball| fixture.position(ball)),
        [PINK, GREEN, YELLOW].map(|b| Some(spot(b)))
    );
}

#[test]
fn with_every_spot_covered_a_colour_goes_as_near_its_own_as_it_can() {
    let fixture = start_with_reds(9).apply_stroke(pot_ball(red(8)));
    let blue = fixture
        .clone()
        .apply_stroke(pot_ball(BLUE).with_rest_position(RED, spot(BLUE)))
        .position(BLUE)
        .unwrap()
        - spot(BLUE);
    assert!(blue.x == 0.0 && (0.0526..0.053).contains(&blue.y), "{blue:?}");

    let column = |observed: ObservedStroke, i: usize| {
        observed.with_rest_position(red(i), spot(BLACK) + Vec2::new(0.0, 0.098 * i as f64))
    };
    let blocked = (0..4).fold(pot_ball(BLACK), column).with_rest_position(red(7), [1.5, 1.0]);
    let black = fixture.apply_stroke(blocked).position(BLACK).unwrap() - spot(BLACK);
    assert!(black.x == 0.0 && (0.0526..0.053).contains(&-black.y), "{black:?}");
}

#[test]
fn the_pink_fits_back_in_front_of_an_untouched_pack() {
    for seed in 0..50 {
        let rack = Snooker::deal(&Options::default(), &mut Seed(seed).rng()).unwrap().layout;
        assert_eq!(
            Fixture::new(rack)
                .apply_stroke(pot_ball(red(14)))
                .apply_stroke(pot_ball(PINK))
                .position(PINK),
            Some(spot(PINK))
        );
    }
}

#[test]
fn targets_follow_the_nomination() {
    let stroke = |nominee| Stroke { nominee, ..Strike::plain(3.0, 0.1).into() };
    let fixture = Fixture::new(create_open_layout(2, YELLOW));
    assert_eq!(
        fixture.view().find_target_balls(&stroke(None)),
        [RED, red(1)].into_iter().collect()
    );
    let fixture = fixture.apply_stroke(pot_ball(RED));
    assert_eq!(fixture.view().find_target_balls(&stroke(None)), snooker_core::BallSet::COLOURS);
    assert_eq!(fixture.view().find_target_balls(&stroke(Some(Colour::Pink))), PINK.into());
}

#[test]
fn only_a_fine_edge_of_an_almost_touching_ball_is_fair() {
    let get_foul = |gap: f64, cut_degrees: f64| {
        let layout = with_positions(create_open_layout(5, YELLOW), &[(RED, 0.3, 2.0525 + gap)]);
        let angle = (cut_degrees.to_radians().sin() * 0.0525 / (0.0525 + gap)).asin();
        Fixture::new(layout).play_action(plain_stroke(FRAC_PI_2 - angle, 0.05)).foul_kind()
    };
    let push = Some(FoulKind::Push(Colour::Red));
    for gap in [0.0002, 0.0029] {
        assert_eq!(
            [0.0, 30.0, 65.0, 75.0, 85.0].map(|cut| get_foul(gap, cut)),
            [push, push, push, None, None]
        );
    }
    assert_eq!(get_foul(0.004, 0.0), None);
}
