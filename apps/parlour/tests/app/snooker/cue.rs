//! Aiming, striking and placing balls.

use super::*;

#[test]
fn a_pot_by_mouse_is_scored_after_its_playback_and_reaches_the_ball_return() {
    let directory = tempdir().unwrap();
    let balls = [(Ball::WHITE, WHITE_POSITION), (RED, POT_POSITION), (Ball::BLACK, [0.9, 3.2])];
    let mut app = open_position(directory.path(), Options { reds: 6, ..default() }, &balls);
    let initial_count = app.list_returned_balls().len();
    app.pull_cue(POT_POSITION, 100.0);
    assert_eq!(app.get_frame_scores(), (1, 0));
    assert!(app.is_shot_playing() && !app.has_visible_text("Break"));

    app.wait_until(|app| app.has_visible_text("Break of 1"));
    assert!(app.has_visible_text("14 points remaining"));
    // It stops against the other balls, which are one diameter apart.
    app.run_frames(45);
    let returned_balls = app.list_returned_balls();
    assert_eq!((returned_balls.len(), returned_balls[initial_count].0), (initial_count + 1, RED));
    assert!(
        (returned_balls[initial_count].1 - initial_count as f32 - 0.5).abs() < 0.2,
        "{returned_balls:?}"
    );

    let after = app.get_snooker_view();
    app.press_keys("r");
    assert!(app.is_shot_playing());
    // The third press arrives after the repeat, and must not play a stroke.
    (0..3).for_each(|_| app.press_keys("Space"));
    assert_eq!(app.get_snooker_view(), after);
}

#[test]
fn the_keyboard_places_the_white_and_sets_aim_power_and_spin() {
    let directory = tempdir().unwrap();
    let mut app = start_frame(directory.path(), NO_COMPUTERS);
    let white = app.get_snooker_view().frame.layout.get(Ball::WHITE).unwrap();
    // Right would leave the D, so it has no effect.
    ["m", "Right", "Left", "Down", "Enter", "n"].iter().for_each(|key| app.press_keys(key));
    let start = app.get_displayed_stroke();
    assert!(start.white.unwrap().distance(white + Point::new(0.02, -0.02)) < 1e-6);

    ["Left", "Shift+Right", "Up", "w", "d", "Enter"].iter().for_each(|key| app.press_keys(key));
    let played = app.get_last_stroke();
    let strike = played.stroke.strike;
    assert!(((strike.aim - start.strike.aim).to_degrees() - 0.18).abs() < 1e-9);
    assert!((strike.power - 0.57 * 0.57).abs() < 1e-9);
    assert_eq!((strike.tip, played.stroke.white), (Point::new(0.1, 0.1), start.white));
}

#[test]
fn a_click_locks_the_aim_for_the_panel_and_a_drag_can_be_cancelled() {
    let directory = tempdir().unwrap();
    let mut app = start_frame(directory.path(), NO_COMPUTERS);
    let white = app.get_snooker_view().frame.layout.get(Ball::WHITE).unwrap();
    app.drag_ball(white, [1.4, 0.737]);
    assert!(
        app.has_visible_text("must not touch another ball")
            && app.get_displayed_stroke().white.is_none()
    );
    app.drag_ball(white, [0.889, 0.1]);
    assert!(app.get_displayed_stroke().white.unwrap().distance(Point::new(0.889, 0.445)) < 1e-4);

    let (target, far_position) =
        (app.project_table_position([1.0, 2.9]), app.project_table_position([0.3, 1.0]));
    app.click_at(target, MouseButton::Left);
    let locked = app.get_displayed_stroke();
    app.queue_mouse_button(MouseButton::Left, ButtonState::Pressed);
    app.queue_pointer_move(far_position);
    app.run_frames(2);
    assert!(app.get_displayed_stroke().strike.power > 0.9);
    app.click_at(far_position, MouseButton::Right);
    app.queue_mouse_button(MouseButton::Left, ButtonState::Released);
    app.run_frames(2);
    assert_eq!((app.get_displayed_stroke(), app.is_shot_playing()), (locked, false));

    let (wheel, spin) =
        (app.get_control_rect("Fine aim").center(), app.get_control_rect("Spin: no spin"));
    app.drag_with_button(wheel, wheel - Vec2::X * 40.0, MouseButton::Left);
    app.click_at(spin.center() + Vec2::Y * 33.0, MouseButton::Left);
    app.click_control("Strike");
    let strike = app.get_displayed_stroke().strike;
    assert!(app.is_shot_playing());
    assert!(((strike.aim - locked.strike.aim).to_degrees() - 0.2).abs() < 1e-4);
    assert!(strike.tip.distance(Point::new(0.0, -0.5)) < 1e-6);
}

#[test]
fn practice_places_balls_and_retakes_a_shot() {
    let directory = tempdir().unwrap();
    let balls = [(Ball::WHITE, [0.4, 0.4]), (RED, [1.2, 2.5]), (Ball::BLACK, [0.9, 3.2])];
    let mut app =
        open_position(directory.path(), Options { practice: true, reds: 6, ..default() }, &balls);
    app.drag_ball([0.4, 0.4], WHITE_POSITION);
    app.click_control("Arrange");
    app.drag_ball([1.2, 2.5], POT_POSITION);
    app.drag_ball([0.9, 3.2], [-0.2, 3.2]);
    app.click_control("Arrange");
    // The ball after the white is the yellow, from the ball return.
    ["m", "n", "Right", "Enter"].iter().for_each(|key| app.press_keys(key));
    let layout = app.get_snooker_view().frame.layout;
    assert_eq!(layout.balls(), [Ball::WHITE, Ball::YELLOW, RED].into_iter().collect());

    app.play_stroke(POT_POSITION, 100.0);
    assert_eq!(app.get_frame_scores(), (1, 0));
    app.click_control("Retake");
    assert_eq!((app.get_snooker_view().frame.layout, app.get_frame_scores()), (layout, (0, 0)));
    app.press_keys("Enter");
    assert_eq!(app.get_frame_scores(), (1, 0));

    ["Rack", "Arrange", "No reds"].iter().for_each(|label| app.click_control(label));
    assert_eq!(app.get_snooker_view().frame.layout.balls().len(), 7);
}

#[test]
fn the_cue_is_raised_by_keys_and_by_a_ball_behind_the_white() {
    let directory = tempdir().unwrap();
    let balls =
        [(Ball::WHITE, WHITE_POSITION), (RED, POT_POSITION), (Ball::BLACK, [0.8065, 1.7845])];
    let mut app = open_position(directory.path(), default(), &balls);
    (0..5).for_each(|_| app.press_keys("s"));
    let forced = app.get_elevated_stroke();
    // The tip is relative to the raised cue. It cannot reach below the white's equator.
    let contact_latitude = forced.elevation + forced.stroke.strike.tip.y.asin();
    assert!(forced.stroke.strike.tip.y > -0.4 && contact_latitude > 0.0, "{forced:?}");

    // At right angles to the black, the cue is level until it is raised.
    let target = app.project_table_position([0.75, 0.5]);
    app.click_at(target, MouseButton::Left);
    assert_eq!(app.get_elevated_stroke().elevation, 0.0);
    ["e", "e", "e", "q", "Enter"].iter().for_each(|key| app.press_keys(key));
    assert!((app.get_last_stroke().elevation.to_degrees() - 10.0).abs() < 1e-9);
}

#[test]
fn a_right_drag_and_the_cue_view_aim_by_a_hundredth_of_a_degree_for_each_pixel() {
    let directory = tempdir().unwrap();
    let balls = [(Ball::WHITE, WHITE_POSITION), (RED, POT_POSITION), (Ball::BLACK, [0.9, 3.2])];
    let mut app = open_position(directory.path(), default(), &balls);
    let start = app.project_table_position(POT_POSITION);
    app.click_at(start, MouseButton::Left);
    let initial_aim = app.get_displayed_stroke().strike.aim;
    let get_rotation = |app: &TestApp| {
        (app.get_displayed_stroke().strike.aim - initial_aim).sin().asin().to_degrees()
    };
    app.drag_with_button(start, start + Vec2::X * 2.0, MouseButton::Right);
    let rotation = get_rotation(&app);
    assert!((rotation.abs() - 0.02).abs() < 1e-4, "{rotation}");

    app.press_keys("v");
    let center = app.get_control_rect("View down the cue: drag to aim").center();
    app.drag_with_button(center, center - Vec2::X * 2.0, MouseButton::Left);
    assert!((get_rotation(&app) - rotation - 0.02).abs() < 1e-4);
}
