use std::{fs, path::Path};

use backgammon_core::{BAR, BySeat, Dice, Length, OFF, Options, Phase, Seat, Setup};
use bevy::{input::ButtonState, prelude::*};
use bevy_rapier2d::prelude::Velocity;
use parlour::{
    games::backgammon::{Backgammon, BoardLayout},
    physics::FollowsBody,
    session::{GameChoices, Launch},
};
use tempfile::tempdir;

use crate::harness::TestApp;

pub const START_POSITION: &str = "-b----E-C---eE---c-e----B-";

/// Writes a match file that starts from an XGID and has no moves yet, so that it opens to be played.
pub fn write_position_file(directory: &Path, xgid: &str) -> Launch {
    let setup = Setup::from_id(xgid, default()).unwrap();
    let BySeat { first, second } = setup.score;
    let path = directory.join("position.mat");
    let text =
        format!("; [XGID \"{xgid}\"]\n5 point match\nGame 1\nAnn : {first}  Bo : {second}\n");
    fs::write(&path, text).unwrap();
    Launch::Import(path)
}

impl TestApp {
    pub fn open_position(directory: &Path, xgid: &str) -> Self {
        let mut app = Self::new(directory);
        app.launch_game::<Backgammon>(write_position_file(directory, xgid));
        app
    }

    pub fn get_setup(&self) -> Setup {
        *self.get_session::<Backgammon>().view().now()
    }

    fn get_board_position(&mut self, get_position: impl Fn(BoardLayout) -> Vec2) -> Vec2 {
        let board = self.get_board_rect();
        let layout = BoardLayout::default().fitted_to(board.size());
        board.min + layout.to_surface(board.size()).transform_point2(get_position(layout))
    }

    /// `point` is in the first seat's numbering.
    fn get_point_position(&mut self, point: u8) -> Vec2 {
        self.get_board_position(|layout| layout.get_slot_center(Seat::First, point, 0))
    }

    pub fn click_points(&mut self, points: &[u8]) {
        for &point in points {
            let position = self.get_point_position(point);
            self.click_at(position, MouseButton::Left);
        }
    }

    fn drag_pointer(&mut self, from: Vec2, to: Vec2) {
        self.queue_pointer_move(from);
        self.queue_mouse_button(MouseButton::Left, ButtonState::Pressed);
        self.run_frames(1);
        self.queue_pointer_move(to);
        self.queue_mouse_button(MouseButton::Left, ButtonState::Released);
        self.run_frames(3);
    }
}

#[test]
fn checkers_move_by_click_and_drag_and_can_be_taken_back() {
    let directory = tempdir().unwrap();
    let mut app = TestApp::open_position(
        directory.path(),
        &format!("XGID={START_POSITION}:0:0:1:31:0:0:0:5:10"),
    );
    app.click_points(&[13, 12]);
    assert!(app.has_visible_text("Point 12 is blocked"));
    app.click_points(&[9]);
    assert!(app.has_visible_text("163 pips"));
    app.press_keys("Ctrl+z");
    app.click_control("Take back (Backspace)");
    assert!(!app.has_visible_text("163 pips") && !app.has_visible_text("164 pips"));

    app.click_points(&[8, 5]);
    let (from, to) = (app.get_point_position(6), app.get_point_position(5));
    app.drag_pointer(from, to);
    assert_eq!(app.get_setup().checkers.first.count_on(5), 0);
    app.click_control("Done");
    assert_eq!(
        (app.get_setup().checkers.first.count_on(5), app.get_setup().phase),
        (2, Phase::Roll(Seat::Second))
    );
    assert!(app.has_visible_text("3-1: 8/5 6/5"));

    app.click_control("Double");
    app.press_keys("Enter");
    assert_eq!(app.get_setup().cube.value, 2);
}

#[test]
fn stray_clicks_neither_move_a_checker_nor_roll_for_the_next_player() {
    let directory = tempdir().unwrap();
    let mut app = TestApp::open_position(
        directory.path(),
        &format!("XGID={START_POSITION}:0:0:1:31:0:0:0:5:10"),
    );
    let lane = app.get_board_position(|layout| vec2(layout.get_point_base(Seat::First, 6).x, 0.3));
    app.click_at(lane, MouseButton::Right);
    assert!(!app.has_visible_text("164 pips"));

    app.click_points(&[8, 4]);
    let done = app.get_board_position(|layout| layout.get_cup_center(Seat::Second));
    app.queue_pointer_move(done);
    for state in [ButtonState::Pressed, ButtonState::Released].repeat(2) {
        app.queue_mouse_button(MouseButton::Left, state);
        app.run_frames(1);
    }
    app.run_frames(5);
    assert_eq!(app.get_setup().phase, Phase::Roll(Seat::Second));
    app.click_at(done, MouseButton::Left);
    assert!(matches!(app.get_setup().phase, Phase::Move(Seat::Second, _)));
}

#[test]
fn the_player_chooses_between_a_hitting_route_and_another() {
    let directory = tempdir().unwrap();
    let mut app = TestApp::open_position(
        directory.path(),
        "XGID=-a----E-C-a-eE---c-e----B-:0:0:1:31:0:0:0:5:10",
    );
    // The other route is blocked, so this is no choice.
    app.click_points(&[13, 9]);
    assert!(app.has_visible_text("163 pips"));

    let mut app = TestApp::open_position(
        directory.path(),
        "XGID=-a----EaC---eE---c-e----B-:0:0:1:31:0:0:0:5:10",
    );
    app.click_points(&[8, 4]);
    assert!(app.has_visible_text("by point 5 or hitting on 7"));
    app.click_points(&[7]);
    app.press_keys("Enter");
    let checkers = app.get_setup().checkers;
    assert_eq!((checkers.first.count_on(4), checkers.second.count_on(BAR)), (1, 1));
}

#[test]
fn a_game_is_played_by_keyboard_and_the_cube_decides_it() {
    let directory = tempdir().unwrap();
    let mut app = TestApp::open_position(
        directory.path(),
        &format!("XGID={START_POSITION}:0:0:1:65:0:0:0:5:10"),
    );
    ["6", "Right", "Enter", "Enter", "Enter"].into_iter().for_each(|key| app.press_keys(key));
    assert_eq!(app.get_setup().phase, Phase::Roll(Seat::Second));
    assert_eq!(app.get_setup().checkers.first.pip_count(), 156);

    app.press_keys("d");
    assert!(app.has_visible_text("Bo doubles to 2"));
    assert_eq!(app.get_focused_label(), "Take");
    app.press_keys("Right");
    app.press_keys("Enter");
    app.wait_until(|app| app.get_focused_label() == "Next game");
    assert!(app.has_visible_text("Bo wins 1 point"));
    ["F1", "Esc"].into_iter().for_each(|key| app.press_keys(key));
    assert_eq!(app.get_focused_label(), "Next game");
    app.press_keys("Enter");
    app.run_frames(2);
    app.press_keys("Space");
    assert!(matches!(app.get_setup().phase, Phase::Move(..)));
    assert_eq!(app.get_setup().score, BySeat::new(0, 1));
}

#[test]
fn a_flick_of_the_cup_rolls_and_undo_does_not_reroll() {
    let directory = tempdir().unwrap();
    let mut app = TestApp::start_game::<Backgammon>(directory.path(), 1);
    let cup = app.get_board_position(|layout| layout.get_cup_center(Seat::First));
    app.drag_pointer(cup, cup + vec2(-90.0, 40.0));
    let rolled = app.get_setup().phase;
    assert!(matches!(rolled, Phase::Move(..)));
    app.press_keys("Ctrl+z");
    assert_eq!(app.get_setup().phase, Phase::Opening);
    app.click_control("Roll");
    assert_eq!(app.get_setup().phase, rolled);
}

#[test]
fn a_turn_with_no_move_passes_and_can_be_undone() {
    let directory = tempdir().unwrap();
    let mut app = TestApp::open_position(
        directory.path(),
        "XGID=------E-C---cE-----bbbbbbB:0:0:1:00:0:0:0:5:10",
    );
    app.press_keys("r");
    let blocked_phase = app.get_setup().phase;
    app.wait_until(|app| app.has_visible_text("Ann has no legal move"));
    app.wait_until(|app| app.get_setup().phase == Phase::Roll(Seat::Second));
    app.press_keys("Ctrl+z");
    app.run_frames(15);
    assert_eq!(app.get_setup().phase, blocked_phase);
    app.click_control("Pass");
    assert!(app.has_visible_text("Ann could not move"));
}

#[test]
fn bearing_off_wins_the_match_by_hand_or_automatically() {
    let xgid = "XGID=-A-A---------------eee----:1:1:1:43:3:0:0:5:10";
    let directory = tempdir().unwrap();
    let mut app = TestApp::open_position(directory.path(), xgid);
    app.click_points(&[3, OFF, 1, OFF]);
    app.click_control("Done");
    app.wait_until(|app| app.has_visible_text("Ann wins the match"));
    assert!(app.has_visible_text("Ann wins 4 points and the match"));
    assert!(app.has_visible_text("A gammon, with the cube at 2: 4 points. The final score is 7–0"));

    let mut choices = app.world_mut().resource_mut::<GameChoices<Backgammon>>();
    choices.preferences.bear_off_automatically = true;
    app.launch_game::<Backgammon>(write_position_file(
        directory.path(),
        "XGID=-B-----------------eee----:1:1:1:00:3:0:0:5:10",
    ));
    app.press_keys("r");
    app.wait_until(|app| app.get_setup().score.first == 7);
}

#[test]
fn real_dice_are_entered_and_counted() {
    let directory = tempdir().unwrap();
    let mut app = TestApp::new(directory.path());
    let options = Options { real_dice: true, ..default() };
    let mut choices = app.world_mut().resource_mut::<GameChoices<Backgammon>>();
    (choices.custom, choices.computers) = (Some(options), Some(default()));
    app.launch_game::<Backgammon>(Launch::New(None));
    app.type_text("33");
    assert!(app.has_visible_text("rolled again"));
    app.type_text("6565");
    app.press_keys("Enter");
    app.press_keys("Enter");
    assert_eq!(app.get_setup().phase, Phase::Roll(Seat::Second));
    app.click_control("Die 2");
    app.click_control("Undo");
    app.click_control("Die 4");
    app.click_control("Die 4");
    assert!(!app.get_session::<Backgammon>().is_assisted());
    assert_eq!(app.get_setup().phase, Phase::Move(Seat::Second, Dice::new(4, 4).unwrap()));
    app.click_control("Dice so far");
    assert!(app.has_visible_text("16  (expected 8.2)"));
}

#[test]
fn a_match_file_opens_as_a_replay_and_an_invalid_one_is_reported() {
    let text = include_str!("../../../../crates/backgammon-core/tests/backgammon/data/match.mat");
    let directory = tempdir().unwrap();
    let path = directory.path().join("club.mat");
    let mut app = TestApp::new(directory.path());
    fs::write(&path, text.replace("43: 13/9", "43: 13/8")).unwrap();
    app.launch_game::<Backgammon>(Launch::Import(path.clone()));
    assert!(app.list_notifications()[0].contains("game 2, line 25"));

    fs::write(&path, format!("\u{feff}{}", text.replace("alice", "Zoë Ann").replace('\n', "\r\n")))
        .unwrap();
    app.launch_game::<Backgammon>(Launch::Import(path));
    ["Right", "Right"].into_iter().for_each(|key| app.press_keys(key));
    assert!(app.has_visible_text("Zoë Ann") && app.has_visible_text("2-1: 24/23 13/11"));
    let get_game_phase = |app: &TestApp| {
        (app.get_session::<Backgammon>().view().game_number(), app.get_setup().phase)
    };
    app.click_control("On a game (Page Down)");
    assert_eq!(get_game_phase(&app), (2, Phase::Opening));
    app.press_keys("PageUp");
    assert_eq!(get_game_phase(&app), (1, Phase::Opening));
    app.press_keys("End");
    assert_eq!(app.get_setup().score, BySeat::new(2, 10));
}

#[test]
fn undecodable_names_are_reported() {
    let directory = tempdir().unwrap();
    let path = directory.path().join("latin.mat");
    let text = "5 point match\nGame 1\nZoë : 0  Bo : 0\n 1) 31: 8/5 6/5\n";
    let mut app = TestApp::new(directory.path());
    fs::write(&path, text).unwrap();
    app.launch_game::<Backgammon>(Launch::Import(path.clone()));
    assert!(app.has_visible_text("Zoë") && app.list_notifications().is_empty());

    fs::write(&path, text.chars().map(|letter| letter as u8).collect::<Vec<_>>()).unwrap();
    app.launch_game::<Backgammon>(Launch::Import(path));
    assert!(app.list_notifications()[0].contains("not UTF-8"));
    assert_eq!(app.get_history::<Backgammon>().record().entries.len(), 2);
}

#[test]
fn thrown_dice_are_bodies_that_stay_in_their_half_and_are_despawned() {
    let directory = tempdir().unwrap();
    let mut app = TestApp::open_position(
        directory.path(),
        "XGID=-b---BD-B---eE---c-e----B-:0:0:1:00:0:0:0:5:10",
    );
    let bounds =
        BoardLayout::default().fitted_to(app.get_board_rect().size()).get_half_rect(Seat::First);
    let mut bodies = app.world_mut().query_filtered::<&Transform, With<Velocity>>();
    let mut positions = Vec::new();
    app.queue_keys("r");
    for _ in 0..20 {
        app.run_frames(1);
        positions.extend(bodies.iter(app.world()).map(|transform| transform.translation.xy()));
    }
    assert!(positions.iter().all(|position| bounds.contains(*position)), "{positions:?}");
    assert!(positions.iter().any(|position| position.distance(positions[0]) > 2.0));
    assert_eq!(bodies.iter(app.world()).count(), 0);
    assert_eq!(app.world_mut().query::<&FollowsBody>().iter(app.world()).count(), 0);
    app.wait_until(|app| app.is_asleep());
}

#[test]
fn one_click_plays_the_left_die_and_a_click_on_the_dice_swaps_them() {
    let directory = tempdir().unwrap();
    let mut app = TestApp::open_position(
        directory.path(),
        &format!("XGID={START_POSITION}:0:0:1:31:0:0:0:5:10"),
    );
    app.world_mut().resource_mut::<GameChoices<Backgammon>>().preferences.move_on_click = true;
    app.click_points(&[8]);
    assert!(app.has_visible_text("164 pips"));
    app.press_keys("Backspace");

    let dice = app.get_board_position(|layout| layout.get_cup_center(Seat::First));
    app.click_at(dice, MouseButton::Left);
    app.click_points(&[6]);
    assert!(app.has_visible_text("166 pips"));
    app.click_points(&[8]);
    app.click_at(dice, MouseButton::Left);
    assert_eq!(app.get_setup().checkers.first.count_on(5), 2);
}

#[test]
fn a_beaver_can_be_dropped_or_raccooned() {
    let directory = tempdir().unwrap();
    let mut app = TestApp::new(directory.path());
    let options = Options {
        length: Length::Unlimited,
        beavers: true,
        raccoons: true,
        real_dice: true,
        ..default()
    };
    let mut choices = app.world_mut().resource_mut::<GameChoices<Backgammon>>();
    (choices.custom, choices.computers) = (Some(options), Some(default()));
    app.launch_game::<Backgammon>(Launch::New(None));
    app.type_text("6565");
    ["Enter", "Enter", "d"].into_iter().for_each(|key| app.press_keys(key));
    app.click_control("Beaver");
    app.click_control("Drop");
    assert_eq!(app.get_setup().score, BySeat::new(2, 0));

    app.press_keys("Ctrl+z");
    app.click_control("Raccoon");
    app.click_control("Take");
    assert_eq!((app.get_setup().cube.value, app.get_setup().cube.owner), (8, Some(Seat::First)));
}
