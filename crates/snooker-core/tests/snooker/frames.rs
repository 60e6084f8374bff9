//! How frames and matches end, and the practice table.

use game_core::{Outcome, Rules, Status};
use snooker_core::{
    Action, BallOn, BySeat, Choice, Colour, Event, Frame, FrameEnd, FrameStatus, Illegal, Options,
    Phase, Seed, Strike, Table, Vec2,
};

use crate::fixture::*;

/// The frame's status after A's stroke at scores `(a, b)`, with the colours from `lowest` up.
fn judge_status(
    lowest: snooker_core::Ball,
    (a, b): (u32, u32),
    observed: ObservedStroke,
) -> FrameStatus {
    let frame = Frame { scores: BySeat::new(a, b), ..Frame::new(create_open_layout(0, lowest), A) };
    frame.judge(&Table::tournament(), true, None, &observed.0.facts, &frame.layout).status
}

fn get_rejection(fixture: &Fixture, action: Action) -> Illegal {
    fixture.0.clone().play(&action, &mut Seed(0).rng()).unwrap_err()
}

#[test]
fn the_first_pot_or_foul_on_the_black_ends_the_frame() {
    let won = |seat| FrameStatus::Won(seat, FrameEnd::Points);
    assert_eq!(judge_status(BLACK, (50, 53), pot_ball(BLACK)), won(A));
    assert_eq!(judge_status(BLACK, (53, 50), hit_first(&[])), won(B));
    assert_eq!(judge_status(BLACK, (58, 50), hit_first(&[BLACK]).with_potted(&[WHITE])), won(A));
    assert_eq!(judge_status(BLACK, (53, 50), hit_first(&[BLACK])), FrameStatus::InProgress);
}

#[test]
fn a_tie_respots_the_black_and_lots_decide_who_chooses() {
    // A fouls by hitting the black, B fails to pot, and A pots the pink and the black: 13-13.
    let fouls = Fixture::new(create_open_layout(0, PINK))
        .apply_stroke(hit_first(&[BLACK]))
        .choose(Choice::PassBack);
    let fixture = fouls
        .apply_stroke(hit_first(&[]))
        .apply_stroke(hit_first(&[PINK]))
        .apply_stroke(pot_ball(PINK).with_rest_position(BLACK, [1.5, 3.0]));
    let mut last = pot_ball(BLACK);
    assert_eq!(fixture.0.clone().apply(&Event::Stroke(last.0.clone())), Err(Illegal::Inconsistent));
    last.0.toss = Some(B);
    let tied = fixture.apply_stroke(last);
    assert_eq!(
        (tied.scores(), tied.position(BLACK), tied.frame().in_hand),
        ((13, 13), Some(spot(BLACK)), true)
    );
    assert_eq!((tied.0.status(), tied.view().phase), (Status::Turn(B), Phase::AfterToss));
    let decided = tied.choose(Choice::PassBack).apply_stroke(hit_first(&[]));
    assert_eq!(decided.view().phase, Phase::MatchOver(B, FrameEnd::Points));
    assert_eq!(judge_status(BLACK, (57, 50), hit_first(&[])), FrameStatus::Tied);
}

#[test]
fn more_than_seven_ahead_on_the_black_takes_the_frame() {
    assert_eq!(judge_status(PINK, (30, 44), pot_ball(PINK)), FrameStatus::Won(B, FrameEnd::Points));
    assert_eq!(judge_status(PINK, (30, 43), pot_ball(PINK)), FrameStatus::InProgress);
    assert_eq!(
        judge_status(BLACK, (58, 50), hit_first(&[BLACK])),
        FrameStatus::Won(A, FrameEnd::Points)
    );
    assert_eq!(judge_status(BLACK, (57, 50), hit_first(&[BLACK])), FrameStatus::InProgress);
    assert_eq!(
        judge_status(PINK, (134, 0), pot_ball(PINK)),
        FrameStatus::InProgress,
        "a break may be finished"
    );
}

#[test]
fn a_stalemate_keeps_the_breaker_and_a_new_frame_changes_them() {
    let options = Options { best_of: 3, reds: 6, ..Options::default() };
    let offered = Fixture::with_options(options, create_open_layout(3, YELLOW))
        .apply_stroke(pot_ball(RED))
        .play_action(Action::OfferRerack);
    assert_eq!(offered.0.status(), Status::Turn(B));
    let refused = offered.clone().choose(Choice::PlayOn);
    assert_eq!(
        (refused.scores(), get_rejection(&refused, Action::OfferRerack)),
        ((1, 0), Illegal::RerackRefused)
    );

    let again = offered.choose(Choice::Rerack);
    assert_eq!(
        (again.scores(), again.frame().striker, again.frame().layout.red_count()),
        ((0, 0), A, 6)
    );
    assert_eq!(get_rejection(&again, Action::Rack), Illegal::FrameInPlay);
    let second = again.play_action(Action::ConcedeFrame).play_action(Action::Rack);
    assert_eq!((second.frame().striker, second.view().frames_won), (B, BySeat::new(0, 1)));
    let third = second.play_action(Action::ConcedeFrame).play_action(Action::Rack);
    assert_eq!((third.frame().striker, third.frame().in_hand), (A, true));
    assert_eq!(third.play_action(Action::ConcedeFrame).0.status(), Status::Over(Outcome::Won(B)));
}

#[test]
fn either_player_may_concede() {
    let mut fixture = Fixture::with_options(
        Options { best_of: 9, ..Options::default() },
        create_open_layout(3, YELLOW),
    );
    let event = fixture.0.resolve(B, &Action::ConcedeMatch, &mut Seed(0).rng()).unwrap();
    fixture.0.apply(&event).unwrap();
    assert_eq!(fixture.0.status(), Status::Over(Outcome::Won(A)));
}

#[test]
fn points_remaining_and_snookers_needed() {
    let fixture = Fixture::new(create_open_layout(15, YELLOW));
    assert_eq!(fixture.frame().points_remaining(), 147);
    assert_eq!(fixture.apply_stroke(pot_ball(RED)).frame().points_remaining(), 8 * 14 + 27 + 7);
    let needed = |lowest, behind| {
        Frame { scores: BySeat::new(0, behind), ..Frame::new(create_open_layout(0, lowest), A) }
            .snookers_needed(A)
    };
    assert_eq!([27, 28, 31, 32].map(|behind| needed(YELLOW, behind)), [0, 1, 1, 2]);
    assert_eq!([19, 20].map(|behind| needed(PINK, behind)), [1, 2]);
}

#[test]
fn the_practice_table_lets_balls_be_placed_and_strokes_retaken() {
    let place_ball = |ball, x, y| Action::Place(ball, Some(Vec2::new(x, y)));
    let layout = create_open_layout(1, YELLOW);
    assert_eq!(
        get_rejection(&Fixture::new(layout), place_ball(RED, 1.0, 1.0)),
        Illegal::PracticeOnly
    );
    let table = Fixture::with_options(Options { practice: true, ..Options::default() }, layout);
    assert_eq!(get_rejection(&table, place_ball(RED, 0.3, 2.05)), Illegal::Occupied);
    assert_eq!(get_rejection(&table, place_ball(RED, 0.01, 1.0)), Illegal::OffCloth);
    assert_eq!(get_rejection(&table, Action::Place(WHITE, None)), Illegal::WhiteNeeded);
    assert_eq!(get_rejection(&table, Action::Retake), Illegal::NothingToRetake);

    let set = table.play_action(Action::Place(RED, None)).play_action(place_ball(YELLOW, 1.5, 1.5));
    assert_eq!(set.frame().on, BallOn::Colour(Colour::Yellow));
    let fouled = set.clone().play_action(Action::Stroke(Strike::plain(1.0, 0.03).into()));
    assert_eq!((fouled.0.status(), fouled.view().choices()), (Status::Turn(A), &[][..]));
    assert_eq!(fouled.play_action(Action::Retake).frame(), set.frame());
}

#[test]
fn a_practice_frame_is_never_tied() {
    let table = Fixture::with_options(
        Options { practice: true, ..Options::default() },
        create_open_layout(0, BLACK),
    );
    let seven = table
        .apply_stroke(pot_ball(BLACK))
        .play_action(Action::Place(BLACK, Some(Vec2::new(1.5, 3.0))));
    let fouled = seven.clone().apply_stroke(hit_first(&[]));
    assert_eq!((fouled.scores(), fouled.frame().layout), ((7, 0), seven.frame().layout));
}

#[test]
fn a_stalemate_on_a_respotted_black_respots_only_the_black() {
    let opened = start_respotted_black(Options::default()).choose(Choice::PassBack);
    let offered = opened
        .apply_stroke(hit_first(&[BLACK]).with_rest_position(BLACK, [0.1, 3.0]))
        .play_action(Action::OfferRerack);
    let restarted = offered.clone().choose(Choice::Rerack);
    let frame = restarted.frame();
    assert_eq!((restarted.scores(), frame.striker, frame.in_hand), ((13, 13), A, true));
    assert_eq!((frame.layout.balls().len(), restarted.position(BLACK)), (2, Some(spot(BLACK))));

    // Release 0.1.0 stored a full rack here, which must still apply.
    let (mut stored, rack) = (offered, Table::tournament().rack(15, &mut Seed(0).rng()));
    stored.0.apply(&Event::Racked(rack.into())).unwrap();
    assert_eq!((stored.scores(), stored.frame().layout), ((0, 0), rack));
}
