//! Computer players and the coach.

use super::*;

#[test]
fn the_coach_sets_the_cue_to_a_pot() {
    let directory = tempdir().unwrap();
    let balls = [(Ball::WHITE, [0.6, 1.6]), (RED, POT_POSITION), (Ball::BLACK, [0.9, 3.2])];
    let mut app = open_position(directory.path(), default(), &balls);
    app.press_keys("h");
    app.wait_until(|app| {
        app.has_visible_text("Pot the red into the middle") && app.has_visible_text("Chance")
    });
    app.run_frames(2);
    app.click_control("Set the cue (H)");
    app.press_keys("Enter");
    assert_eq!(app.get_frame_scores(), (1, 0));
}

#[test]
fn the_computer_animates_its_aim_before_it_strikes_and_undo_cancels_it() {
    let directory = tempdir().unwrap();
    let mut app = start_frame(directory.path(), BySeat::new(None, Some(ComputerLevel::Master)));
    let start = app.get_snooker_view();
    app.play_stroke([0.9, 1.2], 15.0);
    let mut aims = vec![app.get_displayed_stroke().strike.aim];
    app.wait_until(|app| {
        aims.push(app.get_displayed_stroke().strike.aim);
        aims.dedup();
        aims.len() > 6 || app.get_history::<Snooker>().cursor() > 1
    });
    assert_eq!(app.get_history::<Snooker>().cursor(), 1);
    app.press_keys("Ctrl+z");
    app.run_frames(30);
    assert_eq!(app.get_snooker_view(), start);
}

#[test]
fn a_new_aim_replaces_the_colour_that_the_coach_nominated() {
    let directory = tempdir().unwrap();
    let balls = [
        (Ball::WHITE, WHITE_POSITION),
        (RED, POT_POSITION),
        (Ball::PINK, [1.2, 1.0]),
        (Ball::BLACK, [0.9, 3.2]),
    ];
    let mut app = open_position(directory.path(), default(), &balls);
    app.play_stroke(POT_POSITION, 100.0);
    assert_eq!(app.get_snooker_view().frame.on, BallOn::AnyColour, "{:?}", app.list_texts());
    app.press_keys("h");
    app.wait_until(|app| app.has_visible_text("Chance"));
    app.press_keys("h");
    let advised = app.get_snooker_view().resolve_nominee(&app.get_displayed_stroke()).unwrap();
    let mut nominees = Vec::new();
    for _ in 0..2 {
        app.press_keys("n");
        nominees.push(app.get_snooker_view().resolve_nominee(&app.get_displayed_stroke()).unwrap());
    }
    assert!(advised.is_some() && nominees[0] != nominees[1], "{advised:?}, then {nominees:?}");
}

#[test]
fn a_key_press_skips_the_computers_aiming() {
    let directory = tempdir().unwrap();
    let mut app = start_frame(directory.path(), BySeat::new(Some(ComputerLevel::Master), None));
    let aim = app.get_displayed_stroke().strike.aim;
    app.wait_until(|app| app.get_displayed_stroke().strike.aim != aim);
    app.press_keys("Space");
    app.run_frames(5);
    assert!(app.is_shot_playing());
}

#[test]
fn undo_restores_the_cue_after_the_computer_has_played() {
    let directory = tempdir().unwrap();
    let mut app = start_frame(directory.path(), BySeat::new(None, Some(ComputerLevel::Easy)));
    ["Up", "w"].iter().for_each(|key| app.press_keys(key));
    let stroke = app.get_displayed_stroke();
    app.press_keys("Enter");
    app.skip_shot();
    app.wait_until(|app| app.is_shot_playing());
    app.press_keys("Ctrl+z");
    assert_eq!(app.get_displayed_stroke(), stroke);
}

#[test]
fn two_computers_take_turns() {
    let directory = tempdir().unwrap();
    let mut app = start_frame(
        directory.path(),
        BySeat::new(Some(ComputerLevel::Easy), Some(ComputerLevel::Easy)),
    );
    app.wait_until(|app| {
        app.press_keys("Space");
        app.get_snooker_view().call.is_some_and(|call| call.striker == Seat::Second)
    });
    assert!(!app.get_session::<Snooker>().can_act());
}
