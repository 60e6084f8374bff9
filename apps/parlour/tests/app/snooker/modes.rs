//! Snooker's doubles, drills, knockouts and statistics.

use parlour_storage::{PlayerChoice, PlayerKind};

use super::*;
use crate::harness::write_user_file;

fn open_page(app: &mut TestApp, label: &str) {
    app.world_mut().resource_mut::<Navigation>().reset_to(Screen::NewGame("snooker"));
    app.run_frames(3);
    app.click_control(label);
}

fn concede_frame(app: &mut TestApp) {
    app.press_keys("Esc");
    app.click_control("Concede the frame…");
    app.click_control("Concede");
    app.wait_until(|app| app.has_visible_text("Replay"));
}

#[test]
fn doubles_rotate_through_people_and_computers_and_survive_a_restart() {
    let directory = tempdir().unwrap();
    let mut app = create_app(directory.path(), NO_COMPUTERS);
    let mut profiles = app.world_mut().resource_mut::<PlayerProfiles>();
    let partner = profiles.add_profile();
    profiles.rename_profile(partner, "Third");
    let mut choices = app.world_mut().resource_mut::<GameChoices<Snooker>>();
    choices.preset = "doubles".into();
    choices.partners = Some(BySeat::new(
        PlayerChoice::Profile(partner),
        PlayerChoice::Computer(ComputerLevel::Easy),
    ));
    app.launch_game::<Snooker>(Launch::New(Some(Seed(1))));
    let get_striker = |app: &TestApp| {
        app.get_session::<Snooker>().get_name(app.get_snooker_view().frame.striker).to_owned()
    };

    app.click_control("Let Third play first");
    // Each stroke is too soft to reach a ball, so it ends the turn.
    for expected in ["Third", "Player 2", "Player 1"] {
        assert_eq!(get_striker(&app), expected);
        if !app.get_snooker_view().choices().is_empty() {
            app.click_control("Play from here");
        }
        app.play_stroke([1.0, 2.0], 15.0);
        if expected == "Player 2" {
            drop(app);
            app = TestApp::new(directory.path());
            app.launch_game::<Snooker>(Launch::Resume);
        }
    }
    app.wait_until(|app| app.get_history::<Snooker>().cursor() > 6);
    app.press_keys("Ctrl+z");
    assert_eq!(get_striker(&app), "Player 1");
    concede_frame(&mut app);
    assert!(app.has_visible_text("Player 2 & Computer (easy) win"), "{:?}", app.list_texts());
}

#[test]
fn a_players_own_drill_is_scored_and_keeps_a_personal_best() {
    let directory = tempdir().unwrap();
    let drill = "(name: \"Sitter\", order: 0, options: (drill: (goal: Pot, target: 1, \
                 whites: [(0.75, 1.7845), (0.75, 1.7845)], balls: [(Pink, (0.15, 1.7845))])))";
    write_user_file(directory.path(), "drills/snooker/sitter.ron", drill);
    write_user_file(directory.path(), "drills/snooker/match.ron", "(options: (reds: 6))");
    let mut app = TestApp::new(directory.path());
    assert!(app.list_notifications()[0].contains("no `drill`"), "{:?}", app.list_notifications());
    open_page(&mut app, "Drills");
    app.click_control("Sitter");
    app.wait_until(|app| app.has_visible_text("Attempt 1 of 2: pot the ball on"));
    app.play_stroke(POT_POSITION, 100.0);
    app.play_stroke(POT_POSITION, 15.0);
    app.wait_until(|app| app.has_visible_text("Target reached"));
    assert!(app.has_visible_text("Scored 1 of 2"));

    app.click_control("Play again");
    app.wait_until(|app| app.has_visible_text("Attempt 1 of 2 · target 1 · best 1"));
    app.click_control("Pause and menu");
    app.click_control("Other drills");
    app.wait_until(|app| app.has_visible_text("Target: 1 of 2 · Best: 1"));
}

#[test]
fn a_knockout_is_saved_between_matches_and_played_to_its_end() {
    let directory = tempdir().unwrap();
    let mut app = TestApp::new(directory.path());
    open_page(&mut app, "Knockout");
    for label in ["4", "Easy", "6", "Make the draw", "Play the match"] {
        app.click_control(label);
    }
    app.wait_until(|app| app.get_screen() == Screen::Play("snooker"));
    let session = app.get_session::<Snooker>();
    let is_opponent =
        |seat: &Seat| matches!(session.get_player(*seat), PlayerKind::NamedComputer { .. });
    let opponent = session.get_name(Seat::BOTH.into_iter().find(is_opponent).unwrap()).to_owned();
    drop(app);

    let mut app = TestApp::new(directory.path());
    open_page(&mut app, "Knockout");
    assert!(app.has_visible_text(&format!("Semi-final: Player 1 plays {opponent}")));
    app.click_control("Continue the match");
    app.wait_until(|app| app.get_screen() == Screen::Play("snooker"));
    concede_frame(&mut app);
    app.click_control("Back to the knockout");
    assert!(app.has_visible_text("Player 1 lost in the semi-final"));
    app.wait_until(|app| app.has_visible_text("is the champion"));
    app.click_control("New knockout");
    assert!(app.has_visible_text("Make the draw"));
}

#[test]
fn each_profile_accumulates_its_own_statistics() {
    let directory = tempdir().unwrap();
    let mut app = create_app(directory.path(), NO_COMPUTERS);
    for _ in 0..2 {
        app.launch_game::<Snooker>(Launch::New(None));
        app.play_stroke([1.0, 2.0], 15.0);
        concede_frame(&mut app);
    }
    open_page(&mut app, "Statistics");
    assert!(
        app.has_visible_text("0% (0 of 2)") && app.has_visible_text("Safety success in 2 games")
    );
    app.click_control("Player 2");
    assert!(!app.has_visible_text("of 2)") && app.has_visible_text("Highest break in 2 games"));
}
