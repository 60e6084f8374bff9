use super::*;

fn get_press_positions(log: &FrameLog) -> Vec<Vec2> {
    let get_position = |event: &SurfaceEvent| match event.input {
        SurfaceInput::Pressed(position, _) => Some(position),
        _ => None,
    };
    log.events.iter().filter_map(get_position).collect()
}

#[test]
fn all_pending_clicks_arrive_in_one_frame_in_order() {
    let mut app = TestApp::new();
    let positions: Vec<_> = (0..200).map(|index| vec2(100.0 + index as f32, 300.0)).collect();
    positions.iter().for_each(|position| app.send_click(BOARD_ORIGIN + position));
    assert_eq!(get_press_positions(app.run_frame()), positions);
    assert!(app.run_frame().events.is_empty());
}

#[test]
fn each_event_has_the_modifiers_and_pointer_position_of_its_time() {
    let mut app = TestApp::new();
    app.send_pointer_move(BOARD_ORIGIN + 200.0);
    app.send_key(KeyCode::ShiftLeft, Key::Shift, ButtonState::Pressed);
    app.send_key(KeyCode::ArrowUp, Key::ArrowUp, ButtonState::Pressed);
    app.send_key(KeyCode::ShiftLeft, Key::Shift, ButtonState::Released);
    app.send_pointer_move(BOARD_ORIGIN + 300.0);
    app.send_key(KeyCode::ArrowUp, Key::ArrowUp, ButtonState::Pressed);
    let states: Vec<_> = (app.run_frame().events.iter())
        .filter(|event| matches!(&event.input, SurfaceInput::KeyPressed(press) if press.key == Key::ArrowUp))
        .map(|event| (event.modifiers.shift, event.pointer_position))
        .collect();
    assert_eq!(states, [(true, Some(Vec2::splat(200.0))), (false, Some(Vec2::splat(300.0)))]);
}

#[test]
fn a_shortcut_keeps_its_order_and_queued_input_keeps_its_arrival_time() {
    let mut app = TestApp::new();
    (0..50).for_each(|_| app.send_click(BOARD_ORIGIN + 200.0));
    app.send_key(KeyCode::KeyP, Key::Character("p".into()), ButtonState::Pressed);
    app.send_click(BOARD_ORIGIN + 300.0);

    let log = app.run_frame();
    assert_eq!((get_press_positions(log).len(), log.pause_time), (50, None));
    let arrival_time = log.events[0].arrival_time;
    let log = app.run_frame();
    assert_eq!((log.events.len(), log.pause_time), (0, Some(arrival_time)));
    assert!(app.run_frame().events.is_empty(), "input is deferred while the layout changes");
    let log = app.run_frame();
    assert_eq!(get_press_positions(log), [Vec2::splat(300.0)]);
    assert_eq!(log.events[0].arrival_time, arrival_time);
}

#[test]
fn arrival_times_do_not_lag_at_twenty_inputs_and_five_frames_per_second() {
    let mut app = TestApp::new();
    let mut arrival_times = Vec::new();
    for _ in 0..10 {
        (0..4).for_each(|_| app.send_click(BOARD_ORIGIN + 200.0));
        arrival_times.extend(app.run_frame().events.iter().map(|event| event.arrival_time));
    }
    assert_eq!(arrival_times.len(), 10 * 4 * 3);
    assert_eq!(arrival_times[119] - arrival_times[0], 9 * FRAME_DURATION);
}

#[test]
fn board_input_and_button_clicks_never_reach_each_other() {
    let mut app = TestApp::new();
    app.send_click(BOARD_ORIGIN + 200.0);
    app.send_key(KeyCode::Enter, Key::Enter, ButtonState::Pressed);
    app.send_click(BUTTON_POSITION);
    app.send_click(BOARD_ORIGIN + 300.0);
    app.send_pointer_move(BUTTON_POSITION);
    let mut received = Vec::new();
    for _ in 0..8 {
        let log = app.run_frame();
        received.extend(get_press_positions(log).into_iter().map(Some));
        received.extend(log.is_button_activated.then_some(None));
    }
    assert_eq!(received, [Some(Vec2::splat(200.0)), None, Some(Vec2::splat(300.0))]);
}

#[test]
fn a_press_captures_the_pointer_until_its_release() {
    let mut app = TestApp::new();
    app.send_pointer_move(BOARD_ORIGIN + 200.0);
    app.send_mouse_button(ButtonState::Pressed);
    app.send_pointer_move(BOARD_ORIGIN - 50.0);
    app.send_mouse_button(ButtonState::Released);
    let inputs: Vec<_> = app.run_frame().events.iter().map(|event| event.input.clone()).collect();
    let outside = Vec2::splat(-50.0);
    let expected = [
        SurfaceInput::Moved(outside),
        SurfaceInput::Released(outside, MouseButton::Left),
        SurfaceInput::PointerLeft,
    ];
    assert_eq!(inputs[2..], expected);
}
