//! Six-red rules and doubles.

use snooker_core::{Action, Ball, Choice, FoulKind, Illegal, Layout, Options, Seat, Seed, Vec2};

use crate::fixture::*;

fn start_six_red(layout: Layout) -> Fixture {
    Fixture::with_options(Options { reds: 6, six_red_rules: true, ..Options::default() }, layout)
}

fn miss_five_times(fixture: Fixture) -> Fixture {
    let replaced = (0..4).fold(fixture, |fixture, _| {
        assert!(!fixture.frame().is_at_miss_limit());
        fixture.apply_stroke(hit_first(&[])).choose(Choice::Replace)
    });
    replaced.apply_stroke(hit_first(&[]))
}

fn create_snookered_layout() -> Layout {
    with_positions(create_open_layout(1, YELLOW), &[(BLACK, 0.3, 2.5)])
}

#[test]
fn a_fifth_miss_in_six_red_gives_ball_in_hand_anywhere() {
    let fixture = miss_five_times(start_six_red(create_snookered_layout()));
    assert_eq!(fixture.view().choices(), [Choice::Play, Choice::PassBack, Choice::BallInHand]);
    let in_hand = fixture.choose(Choice::BallInHand);
    let (frame, table) = (in_hand.frame(), &in_hand.view().table);
    assert_eq!((frame.striker, frame.free_ball, in_hand.scores()), (B, false, (0, 20)));
    assert_eq!(frame.validate_white_position(table, Vec2::new(0.5, 3.2)), Ok(()));
    assert_eq!(frame.validate_white_position(table, Vec2::new(0.01, 3.2)), Err(Illegal::OffCloth));
    let in_off = in_hand.clone().apply_stroke(hit_first(&[RED]).with_potted(&[WHITE]));
    assert_eq!(
        in_off.frame().validate_white_position(table, Vec2::new(0.5, 3.2)),
        Err(Illegal::OutsideD)
    );

    assert!(miss_five_times(Fixture::new(create_snookered_layout())).is_miss());
}

#[test]
fn six_red_forbids_a_snooker_behind_the_nominated_colour() {
    let layout = with_positions(create_snookered_layout(), &[(red(1), 1.5, 3.0)]);
    let roll_up = |fixture: Fixture, ball: Ball| {
        fixture
            .apply_stroke(pot_ball(red(1)))
            .apply_stroke(hit_first(&[ball]).with_nominee(ball.colour()))
    };
    let fouled = roll_up(start_six_red(layout), BLACK);
    assert_eq!(
        (fouled.foul_kind(), fouled.scores()),
        (Some(FoulKind::SnookerBehindNominatedColour), (1, 7))
    );
    assert_eq!(roll_up(start_six_red(layout), PINK).foul_kind(), None);
    assert_eq!(roll_up(Fixture::new(layout), BLACK).foul_kind(), None);
}

fn create_doubles_options() -> Options {
    Options { doubles: true, best_of: 9, ..Options::default() }
}

fn get_player(fixture: &Fixture) -> (Seat, usize) {
    let side = fixture.frame().striker;
    (side, fixture.view().order.get_partner(side))
}

/// Plays `count` scoreless visits at `ball`, and returns the player of each.
fn play_visits(fixture: &mut Fixture, ball: Ball, count: usize) -> Vec<(Seat, usize)> {
    let mut play_visit = || {
        let player = get_player(fixture);
        *fixture = fixture.clone().apply_stroke(hit_first(&[ball]));
        player
    };
    (0..count).map(|_| play_visit()).collect()
}

#[test]
fn doubles_rotate_by_visit_and_an_offender_plays_again() {
    let mut fixture =
        Fixture::with_options(create_doubles_options(), create_open_layout(5, YELLOW));
    assert_eq!(play_visits(&mut fixture, RED, 5), [(A, 0), (B, 0), (A, 1), (B, 1), (A, 0)]);
    assert_eq!(get_player(&fixture.clone().apply_stroke(pot_ball(red(1)))), (B, 0));
    for choice in [Choice::PassBack, Choice::Replace] {
        let mut again = fixture.clone().apply_stroke(hit_first(&[])).choose(choice);
        assert_eq!(play_visits(&mut again, RED, 4), [(B, 0), (A, 1), (B, 1), (A, 0)]);
    }
}

#[test]
fn each_doubles_player_breaks_in_turn() {
    let mut fixture =
        Fixture::with_options(create_doubles_options(), create_open_layout(5, YELLOW));
    for expected in [(B, 0), (A, 1), (B, 1), (A, 0)] {
        fixture = fixture.play_action(Action::ConcedeFrame).play_action(Action::Rack);
        assert_eq!(get_player(&fixture), expected);
    }
}

#[test]
fn a_side_chooses_its_order_before_its_first_stroke_and_a_stalemate_keeps_it() {
    let mut fixture =
        Fixture::with_options(create_doubles_options(), create_open_layout(5, YELLOW))
            .play_action(Action::SwapPartners)
            .apply_stroke(hit_first(&[RED]))
            .play_action(Action::SwapPartners);
    assert_eq!(play_visits(&mut fixture, RED, 3), [(B, 1), (A, 0), (B, 0)]);
    assert_eq!(fixture.0.play(&Action::SwapPartners, &mut Seed(0).rng()), Err(Illegal::OrderFixed));
    let mut restarted = fixture.play_action(Action::OfferRerack).choose(Choice::Rerack);
    assert_eq!(play_visits(&mut restarted, RED, 4), [(A, 1), (B, 1), (A, 0), (B, 0)]);
}

#[test]
fn either_partner_may_open_a_respotted_black_and_the_rotation_continues() {
    let mut fixture = start_respotted_black(create_doubles_options());
    let mut swapped = fixture.clone().play_action(Action::SwapPartners);
    assert_eq!(play_visits(&mut fixture, BLACK, 3), [(B, 1), (A, 0), (B, 0)]);
    assert_eq!(play_visits(&mut swapped, BLACK, 3), [(B, 0), (A, 1), (B, 1)]);
}
