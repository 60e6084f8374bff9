//! The referee's calls and questions.

use super::*;

#[test]
fn the_referee_offers_a_replacement_warns_and_awards_the_frame() {
    let directory = tempdir().unwrap();
    let balls = [
        (Ball::WHITE, WHITE_POSITION),
        (RED, POT_POSITION),
        (OTHER_RED, [1.5, 3.0]),
        (Ball::BLACK, [0.9, 3.2]),
    ];
    let mut app = open_position(directory.path(), Options { best_of: 3, ..default() }, &balls);
    let start = app.get_snooker_view().frame.layout;
    for miss_count in 1..=2 {
        app.play_stroke(POT_POSITION, 45.0);
        assert!(app.has_visible_text("Foul and a miss, 4 away: the white hit no ball"));
        app.click_control("Put the balls back");
        assert_eq!(
            (app.get_snooker_view().frame.layout, app.get_frame_scores()),
            (start, (0, 4 * miss_count))
        );
    }
    assert!(app.has_visible_text("Another miss loses the frame"));
    // The cue has the previous stroke's setting.
    app.press_keys("Enter");
    app.skip_shot();
    assert_eq!(app.get_snooker_view().phase, Phase::FrameOver(Seat::Second, FrameEnd::ThreeMisses));
    app.click_control("Next frame");
    assert!(
        app.has_visible_text("Player 2 to break")
            && app.get_snooker_view().frame.layout.red_count() == 15
    );
}

#[test]
fn a_free_ball_and_the_colour_after_it_can_be_nominated() {
    let directory = tempdir().unwrap();
    let balls = [
        (Ball::WHITE, WHITE_POSITION),
        (Ball::PINK, POT_POSITION),
        (Ball::BLACK, [0.75, 2.1]),
        (RED, [0.75, 3.0]),
    ];
    let mut app = open_position(directory.path(), default(), &balls);
    app.play_stroke(POT_POSITION, 15.0);
    assert!(app.has_visible_text("Free ball"));
    app.click_control("Play from here");
    app.click_control("Nominate the pink");
    assert!(app.has_visible_text("Free ball: pink as red"));
    app.play_stroke(POT_POSITION, 100.0);
    assert_eq!(
        (app.get_frame_scores(), app.get_snooker_view().frame.on),
        ((0, 5), BallOn::AnyColour)
    );

    app.pull_cue([1.5, 0.3], 60.0);
    assert!(app.has_visible_text("Nominate a colour first") && !app.is_shot_playing());
    app.press_keys("7");
    assert_eq!(app.get_displayed_stroke().nominee, Some(Colour::Black));
    app.press_keys("Enter");
    app.skip_shot();
    assert_eq!(app.get_frame_scores(), (7, 5));
}

#[test]
fn level_scores_respot_the_black() {
    let directory = tempdir().unwrap();
    let balls =
        [(Ball::WHITE, WHITE_POSITION), (Ball::PINK, POT_POSITION), (Ball::BLACK, [0.81, 1.7845])];
    let mut app =
        open_position(directory.path(), Options { miss_rule: false, ..default() }, &balls);
    app.play_stroke([1.5, 1.7845], 30.0);
    app.click_control("Play from here");
    app.play_stroke(POT_POSITION, 15.0);
    app.click_control("Make the opponent play");
    app.play_stroke(POT_POSITION, 100.0);
    assert_eq!(app.get_frame_scores(), (6, 13));
    app.play_stroke([0.3, 0.3], 15.0);
    assert_eq!(
        (app.get_frame_scores(), app.get_snooker_view().phase),
        ((13, 13), Phase::AfterToss)
    );

    assert!(app.has_visible_text("Foul, 7 away") && app.has_visible_text("re-spotted"));
    let winner = app.get_snooker_view().frame.striker;
    app.tab_to("Make the opponent play");
    app.press_keys("Enter");
    let frame = app.get_snooker_view().frame;
    assert_eq!((frame.striker, frame.in_hand), (winner.other(), true));
    assert!(app.get_focused_label().starts_with("Table"), "{}", app.get_focused_label());
}

#[test]
fn the_menu_offers_a_re_rack_and_concedes() {
    let directory = tempdir().unwrap();
    let mut app = start_frame(directory.path(), NO_COMPUTERS);
    let first_rack = app.get_snooker_view().frame.layout;
    app.press_keys("Esc");
    app.click_control("Offer a re-rack");
    app.click_control("Agree to a re-rack");
    assert_ne!(app.get_snooker_view().frame.layout, first_rack);

    app.press_keys("Esc");
    app.click_control("Concede the frame…");
    app.click_control("Concede");
    app.wait_until(|app| app.has_visible_text("Player 2 wins"));
    assert_eq!(app.get_snooker_view().phase, Phase::MatchOver(Seat::Second, FrameEnd::Conceded));
}

#[test]
fn only_a_ball_that_cannot_be_hit_full_is_called_a_snooker() {
    for (x, is_snookered) in [(0.75, true), (0.81, false)] {
        let directory = tempdir().unwrap();
        let balls = [(Ball::WHITE, WHITE_POSITION), (Ball::BLACK, [x, 2.4]), (RED, [0.75, 3.0])];
        assert_eq!(
            open_position(directory.path(), default(), &balls).has_visible_text("Snookered"),
            is_snookered
        );
    }
}

#[test]
fn the_log_keeps_a_foul_and_the_statistics_count_a_pot() {
    let directory = tempdir().unwrap();
    let balls = [(Ball::WHITE, WHITE_POSITION), (RED, POT_POSITION), (Ball::BLACK, [0.9, 3.2])];
    let mut app = open_position(directory.path(), default(), &balls);
    app.play_stroke(POT_POSITION, 15.0);
    app.click_control("Play from here");
    app.play_stroke(POT_POSITION, 100.0);
    app.press_keys("l");
    assert!(app.has_visible_text("Player 1: Foul and a miss, 4 away: the white hit no ball"));
    assert!(app.has_visible_text("100% (1 of 1)"), "{:?}", app.list_texts());
}
