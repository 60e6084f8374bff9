//! Replays, saves and match files.

use super::*;

#[test]
fn the_147_plays_from_the_new_game_screen() {
    let directory = tempdir().unwrap();
    let mut app = TestApp::new(directory.path());
    app.world_mut().resource_mut::<Navigation>().open_screen(Screen::NewGame("snooker"));
    app.run_frames(4);
    app.click_control("Watch a 147");
    app.wait_until(|app| app.is_shot_playing());
    app.press_keys("End");
    assert!(app.has_visible_text("147"));
    let breaks = app.get_snooker_view().highest_breaks;
    assert_eq!(breaks.first.max(breaks.second), 147);
    assert_eq!(app.list_returned_balls().last().unwrap().0, Ball::BLACK);
}

#[test]
fn a_match_file_opens_as_a_replay_and_a_malformed_one_reports_its_line() {
    let directory = tempdir().unwrap();
    let text = String::from_utf8_lossy(get_embedded_file("replays/snooker-147.ron"));
    let (path, mut app) = (directory.path().join("Final.SNOOKER"), TestApp::new(directory.path()));
    std::fs::write(&path, text.replacen("seed", "sead", 1)).unwrap();
    app.drop_file(&path);
    assert!(app.list_notifications()[0].contains("line"), "{:?}", app.list_notifications());

    std::fs::write(&path, format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap();
    app.drop_file(&path);
    assert!(app.get_session::<Snooker>().is_replay());
}

#[test]
fn the_last_shot_can_be_repeated_after_a_restart() {
    let directory = tempdir().unwrap();
    let mut app = start_frame(directory.path(), NO_COMPUTERS);
    ["Up", "w", "Enter"].iter().for_each(|key| app.press_keys(key));
    let stroke = app.get_displayed_stroke();
    drop(app);

    let mut app = TestApp::new(directory.path());
    app.click_control("Continue Snooker");
    app.run_frames(6);
    app.click_control("See the last shot again (R)");
    assert!(app.is_shot_playing());
    assert_eq!(app.get_displayed_stroke(), stroke);
}

#[test]
fn a_match_file_keeps_the_names_as_they_are_written() {
    let directory = tempdir().unwrap();
    let mut app = create_app(directory.path(), NO_COMPUTERS);
    let mut profiles = app.world_mut().resource_mut::<PlayerProfiles>();
    let first = profiles.get_seated(Seat::First).id;
    profiles.rename_profile(first, "de Zoë");
    app.launch_game::<Snooker>(Launch::New(Some(Seed(1))));
    assert!(app.has_visible_text("de Zoë to break"));
    app.press_keys("Enter");
    let record = app.get_history::<Snooker>().record().clone();

    app.click_control("Pause and menu");
    app.click_control("Save this match…");
    let path = directory.path().join("final.snooker");
    app.type_text(path.to_str().unwrap());
    app.click_control("Save");
    let parsed: Record<snooker_core::Snooker> =
        ron::from_str(&std::fs::read_to_string(&path).unwrap()).unwrap();
    assert_eq!(parsed, record);
    let other_directory = tempdir().unwrap();
    let mut reader = TestApp::new(other_directory.path());
    reader.drop_file(&path);
    assert!(reader.has_visible_text("de Zoë") && reader.has_visible_text("Player 2"));
}
