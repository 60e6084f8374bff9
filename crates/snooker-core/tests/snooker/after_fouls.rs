//! Playing again, in hand, the free ball, and foul and a miss.

use std::f64::consts::{FRAC_PI_2, TAU};

use game_core::Rules;
use snooker_core::{
    Action, Attempt, BallOn, Choice, Colour, FoulKind, FrameEnd, Illegal, Layout, Options, Phase,
    Seed, Strike, Stroke, Vec2,
};

use crate::fixture::*;

/// The white at (0.3, 2), and the black between it and the only red.
fn create_snookered_layout() -> Layout {
    with_positions(create_open_layout(1, YELLOW), &[(BLACK, 0.3, 2.5)])
}

fn start_after_foul(layout: Layout) -> Fixture {
    Fixture::new(layout).apply_stroke(hit_first(&[]))
}

fn hit_black_as_free_ball() -> ObservedStroke {
    hit_first(&[BLACK]).with_nominee(Colour::Black)
}

fn start_free_ball_on_yellow() -> Fixture {
    start_after_foul(with_positions(
        create_open_layout(0, YELLOW),
        &[(YELLOW, 0.3, 3.0), (BLACK, 0.3, 2.5)],
    ))
}

#[test]
fn the_offender_can_be_made_to_play_again() {
    let on_a_colour =
        Fixture::new(with_positions(create_snookered_layout(), &[(red(1), 1.5, 3.0)]))
            .apply_stroke(pot_ball(red(1)));
    let fouled = on_a_colour.apply_stroke(hit_first(&[PINK]).with_nominee(Colour::Blue));
    assert!(fouled.frame().free_ball);
    let fixture = fouled.choose(Choice::PassBack);
    let frame = fixture.frame();
    assert_eq!((frame.striker, frame.on, frame.free_ball), (A, BallOn::Red, false));
    let take_back = fixture.0.resolve(B, &Action::Choose(Choice::Play), &mut Seed(0).rng());
    assert_eq!(take_back, Err(Illegal::NotYourTurn));
    assert_eq!(fixture.apply_stroke(pot_ball(RED)).scores(), (2, 6));
}

#[test]
fn only_a_pocketed_white_is_in_hand() {
    let table = Fixture::new(create_open_layout(3, YELLOW));
    let from = |fixture: &Fixture, x, y| {
        let stroke =
            Stroke { white: Some(Vec2::new(x, y)), ..Strike::plain(-FRAC_PI_2, 0.2).into() };
        fixture.0.resolve(B, &Action::Stroke(stroke), &mut Seed(0).rng()).err()
    };
    let in_hand = table.clone().apply_stroke(hit_first(&[RED]).with_potted(&[WHITE]));
    assert_eq!([from(&in_hand, 0.75, 0.737), from(&in_hand, 0.889, 0.445)], [None; 2]);
    assert_eq!(
        [from(&in_hand, 0.75, 0.74), from(&in_hand, 0.889, 0.44)],
        [Some(Illegal::OutsideD); 2]
    );
    assert_eq!(from(&in_hand, 0.9415, 0.737), Some(Illegal::Touching));
    assert_eq!(from(&table.apply_stroke(hit_first(&[BLUE])), 0.75, 0.7), Some(Illegal::NotInHand));
}

#[test]
fn one_hidden_edge_gives_a_free_ball() {
    let black_at = |x| with_positions(create_open_layout(1, YELLOW), &[(BLACK, x, 2.725)]);
    // Halfway to the red, the line to its edge is 26 mm out and needs 52.5 mm more.
    assert!(start_after_foul(black_at(0.378)).frame().free_ball);
    assert!(!start_after_foul(black_at(0.380)).frame().free_ball);
    assert!(
        !start_after_foul(with_positions(create_snookered_layout(), &[(red(1), 0.1, 1.0)]))
            .frame()
            .free_ball
    );
}

#[test]
fn a_ball_with_a_hidden_edge_may_still_be_hit_full() {
    let has_full_contact_past = |x| {
        let fixture =
            Fixture::new(with_positions(create_open_layout(1, YELLOW), &[(BLACK, x, 2.725)]));
        assert!(fixture.frame().is_snookered(&fixture.view().table));
        fixture.frame().has_full_ball_contact(&fixture.view().table)
    };
    assert!(has_full_contact_past(0.353) && !has_full_contact_past(0.352));
}

#[test]
fn reds_and_jaws_do_not_snooker() {
    let in_line = with_positions(create_open_layout(1, YELLOW), &[(red(1), 0.3, 2.5)]);
    assert!(!start_after_foul(in_line).frame().free_ball);
    let angled =
        with_positions(create_open_layout(1, YELLOW), &[(WHITE, -0.005, 1.7845), (RED, 0.03, 3.0)]);
    assert!(!start_after_foul(angled).frame().free_ball);
}

#[test]
fn in_hand_a_free_ball_needs_a_snooker_from_the_whole_d() {
    let in_off = |layout| {
        Fixture::new(layout).apply_stroke(hit_first(&[RED]).with_potted(&[WHITE])).frame().free_ball
    };
    assert!(!in_off(with_positions(
        create_open_layout(1, YELLOW),
        &[(RED, 1.035, 3.0), (BLUE, 1.035, 1.0)]
    )));
    assert!(in_off(with_positions(create_open_layout(1, YELLOW), &[(RED, 0.889, 3.32)])));
}

#[test]
fn a_free_ball_stands_for_a_red() {
    let fixture = start_after_foul(create_snookered_layout())
        .apply_stroke(hit_black_as_free_ball().with_potted(&[BLACK]));
    assert_eq!((fixture.scores(), fixture.position(BLACK)), ((0, 5), Some(spot(BLACK))));
    assert_eq!(fixture.frame().on, BallOn::AnyColour);
    assert_eq!(
        start_after_foul(create_snookered_layout())
            .apply_stroke(hit_black_as_free_ball().with_potted(&[WHITE]))
            .scores(),
        (4, 4)
    );
    assert_eq!(
        start_after_foul(create_snookered_layout())
            .apply_stroke(hit_black_as_free_ball().with_potted(&[BLACK, RED]))
            .scores(),
        (0, 6)
    );
}

#[test]
fn a_free_ball_makes_155_possible() {
    let hidden = with_positions(create_open_layout(15, YELLOW), &[(WHITE, 0.889, 0.68)]);
    let fixture =
        start_after_foul(hidden).apply_stroke(pot_ball(BROWN)).apply_stroke(pot_ball(BLACK));
    let fixture = (0..15).fold(fixture, |fixture, i| {
        fixture.apply_stroke(pot_ball(red(i))).apply_stroke(pot_ball(BLACK))
    });
    let fixture = [YELLOW, GREEN, BROWN, BLUE, PINK, BLACK]
        .map(pot_ball)
        .into_iter()
        .fold(fixture, Fixture::apply_stroke);
    assert_eq!(fixture.view().highest_breaks[B], 155);
}

#[test]
fn a_free_ball_stands_for_a_colour_and_scores_once() {
    let alone =
        start_free_ball_on_yellow().apply_stroke(hit_black_as_free_ball().with_potted(&[BLACK]));
    assert_eq!((alone.scores(), alone.frame().on), ((0, 6), BallOn::Colour(Colour::Yellow)));
    let both = start_free_ball_on_yellow()
        .apply_stroke(hit_black_as_free_ball().with_potted(&[BLACK, YELLOW]));
    assert_eq!(
        (both.scores(), both.position(YELLOW), both.position(BLACK)),
        ((0, 6), None, Some(spot(BLACK)))
    );
}

#[test]
fn the_free_ball_must_be_hit_first() {
    assert_eq!(
        start_free_ball_on_yellow()
            .apply_stroke(hit_black_as_free_ball().with_potted(&[YELLOW]))
            .scores(),
        (0, 6)
    );
    assert_eq!(
        start_free_ball_on_yellow()
            .apply_stroke(hit_first(&[YELLOW]).with_nominee(Colour::Black))
            .scores(),
        (4, 4)
    );
    let together = hit_first(&[YELLOW, BLACK])
        .with_nominee(Colour::Black)
        .with_rest_position(BLACK, [1.5, 2.5]);
    assert_eq!(start_free_ball_on_yellow().apply_stroke(together).foul_kind(), None);
    assert_eq!(start_free_ball_on_yellow().apply_stroke(hit_first(&[YELLOW])).foul_kind(), None);
}

#[test]
fn no_snooker_may_be_laid_behind_the_free_ball_until_the_pink() {
    assert_eq!(
        start_after_foul(create_snookered_layout())
            .apply_stroke(hit_black_as_free_ball())
            .foul_kind(),
        Some(FoulKind::SnookerBehindFreeBall)
    );
    assert_eq!(
        start_after_foul(create_snookered_layout())
            .apply_stroke(hit_black_as_free_ball().with_rest_position(BLUE, [0.3, 2.2]))
            .foul_kind(),
        None
    );
    let last_two =
        with_positions(create_open_layout(0, PINK), &[(PINK, 0.3, 3.0), (BLACK, 0.3, 2.5)]);
    assert_eq!(start_after_foul(last_two).apply_stroke(hit_black_as_free_ball()).foul_kind(), None);
}

#[test]
fn a_miss_gives_three_choices_and_the_penalty_stands() {
    let fixture = Fixture::new(create_open_layout(5, YELLOW))
        .apply_stroke(hit_first(&[]).with_rest_position(WHITE, [1.5, 1.5]));
    assert_eq!(fixture.view().choices(), [Choice::Play, Choice::PassBack, Choice::Replace]);
    let replaced = fixture.choose(Choice::Replace);
    assert_eq!(
        (replaced.frame().layout, replaced.frame().striker),
        (create_open_layout(5, YELLOW), A)
    );
    assert_eq!(replaced.scores(), (0, 4));

    let without_miss_rule = Fixture::with_options(
        Options { miss_rule: false, ..Options::default() },
        create_open_layout(5, YELLOW),
    );
    assert_eq!(
        without_miss_rule.apply_stroke(hit_first(&[])).view().choices(),
        [Choice::Play, Choice::PassBack]
    );
}

#[test]
fn replacement_brings_back_reds_and_the_choice_of_colour() {
    let before = Fixture::new(create_open_layout(5, YELLOW)).apply_stroke(pot_ball(RED));
    let layout = before.frame().layout;
    let fixture = before
        .apply_stroke(hit_first(&[red(1)]).with_potted(&[red(1)]).with_nominee(Colour::Blue))
        .choose(Choice::Replace);
    assert_eq!((fixture.frame().layout, fixture.frame().on), (layout, BallOn::AnyColour));
    assert_eq!(fixture.apply_stroke(pot_ball(BLACK)).scores(), (8, 5));
}

#[test]
fn an_in_off_from_the_ball_on_is_no_miss() {
    assert!(
        !Fixture::new(create_open_layout(5, YELLOW))
            .apply_stroke(hit_first(&[RED]).with_potted(&[WHITE]))
            .is_miss()
    );
}

#[test]
fn no_miss_is_called_once_penalty_points_are_needed() {
    // With the blue on there are 18 points left, and each foul is five.
    let is_miss_at = |(a, b), attempt| {
        let fixture = Fixture::new(create_open_layout(0, BLUE));
        let mut frame = *fixture.frame();
        (frame.scores[A], frame.scores[B]) = (a, b);
        let facts = hit_first(&[]).with_attempt(attempt).0.facts;
        frame
            .judge(&fixture.view().table, true, None, &facts, &frame.layout)
            .call
            .foul
            .unwrap()
            .miss
    };
    assert!(is_miss_at((0, 13), Attempt::Ordinary) && is_miss_at((18, 0), Attempt::Ordinary));
    assert!(!is_miss_at((0, 14), Attempt::Ordinary) && !is_miss_at((19, 0), Attempt::Ordinary));
    assert!(is_miss_at((0, 14), Attempt::Deliberate));
}

#[test]
fn an_impossible_shot_played_hard_enough_is_no_miss() {
    let around = |(ball, step): (_, u32)| {
        let position = Vec2::new(0.3, 2.0) + Vec2::from_angle(TAU * f64::from(step) / 5.0) * 0.06;
        (ball, position.x, position.y)
    };
    let ring = [(YELLOW, 0), (GREEN, 1), (BROWN, 2), (BLUE, 3), (PINK, 4)].map(around);
    let played = |layout, power| {
        Fixture::new(layout).play_action(Action::Stroke(Strike::plain(FRAC_PI_2, power).into()))
    };
    let enclosed = with_positions(create_open_layout(1, YELLOW), &ring);
    assert!(played(enclosed, 0.15).foul_kind().is_some() && !played(enclosed, 0.15).is_miss());
    assert!(played(enclosed, 0.02).is_miss());
    assert!(played(create_snookered_layout(), 0.15).is_miss());
}

#[test]
fn a_third_miss_in_full_view_loses_the_frame() {
    // The second and third misses leave A needing penalty points, and are called all the same.
    let miss_and_replace =
        |fixture: Fixture| fixture.apply_stroke(hit_first(&[])).choose(Choice::Replace);
    let first = miss_and_replace(
        Fixture::new(create_open_layout(0, PINK))
            .apply_stroke(hit_first(&[]))
            .choose(Choice::PassBack),
    );
    assert!(!first.frame().is_warned());
    let second = miss_and_replace(first);
    assert!(second.frame().is_warned());
    assert_eq!(second.clone().apply_stroke(hit_first(&[PINK])).view().phase, Phase::Stroke);
    assert_eq!(
        second.apply_stroke(hit_first(&[])).view().phase,
        Phase::MatchOver(B, FrameEnd::ThreeMisses)
    );
}

#[test]
fn misses_without_full_ball_contact_never_forfeit() {
    let partly_hidden = with_positions(create_open_layout(1, YELLOW), &[(BLACK, 0.34, 2.725)]);
    for layout in [create_snookered_layout(), partly_hidden] {
        let fixture = (0..5).fold(Fixture::new(layout), |fixture, _| {
            fixture.apply_stroke(hit_first(&[])).choose(Choice::Replace)
        });
        assert_eq!((fixture.view().phase, fixture.scores()), (Phase::Stroke, (0, 20)));
    }
    let choices = [Choice::Replace, Choice::PassBack, Choice::Replace, Choice::Replace];
    let fixture = choices.into_iter().fold(Fixture::new(create_open_layout(5, YELLOW)), |s, c| {
        s.apply_stroke(hit_first(&[])).choose(c)
    });
    assert_eq!(fixture.view().phase, Phase::Stroke);
}

#[test]
fn misses_from_behind_a_jaw_never_forfeit() {
    let mut fixture = Fixture::new(create_angled_layout());
    assert!(!fixture.frame().has_full_ball_contact(&fixture.view().table));
    for _ in 0..4 {
        fixture = fixture.play_action(Action::Stroke(Strike::plain(0.0, 0.02).into()));
        fixture = fixture.choose(Choice::Replace);
        assert!(!fixture.frame().is_warned());
    }
    assert_eq!(fixture.scores(), (0, 16));
}

#[test]
fn a_path_along_a_cushion_passes_the_middle_pocket() {
    let layout = with_positions(
        create_open_layout(1, YELLOW),
        &[(WHITE, 0.02625, 1.0), (RED, 0.02625, 2.5)],
    );
    let fixture = Fixture::new(layout);
    assert!(fixture.frame().has_full_ball_contact(&fixture.view().table));
}
