use backgammon_core::{Action, Length, Match, Options, Phase, Win};
use game_core::{Outcome, Seat, Seed, Status};
use parlour::games::backgammon::Backgammon;
use parlour_net::{BACKGAMMON, bot::Bot};
use tempfile::tempdir;

use super::*;

#[test]
fn the_server_rolls_and_its_dice_are_checked_at_the_end() {
    let (directory, server) = (tempdir().unwrap(), start_server());
    let mut bare = create_bare_room(&BACKGAMMON, &server, "Bare", default());
    let mut app = TestApp::join_room::<Backgammon>(directory.path(), &mut bare);
    app.wait_until(|app| {
        drain_updates(&mut bare);
        if bare.can_act() {
            bare.send_action(&Match::choose_quick_action(
                bare.game().unwrap().view(),
                &mut Seed(1).rng(),
            ));
        }
        let session = app.get_session::<Backgammon>();
        session.can_act() && session.view() == bare.game().unwrap().view()
    });

    bare.resign();
    app.wait_for_text("No machine knew it in advance");
    assert!(app.has_visible_text("Checked") && app.has_visible_text("Bare resigned"));
    assert_eq!(app.get_session::<Backgammon>().status(), Status::Over(Outcome::Won(Seat::Second)));
    app.click_control("Replay");
    app.wait_until(|app| app.get_history::<Backgammon>().undone().is_empty());
}

#[test]
fn the_guest_takes_a_step_back_and_stops_an_open_session() {
    let (directory, server) = (tempdir().unwrap(), start_server());
    let mut bare = create_bare_room(
        &BACKGAMMON,
        &server,
        "bare",
        Options { length: Length::Unlimited, ..default() },
    );
    let mut app = TestApp::join_room::<Backgammon>(directory.path(), &mut bare);
    app.wait_for_text("bare throws to see who starts");
    app.wait_until(|app| {
        drain_updates(&mut bare);
        let game = bare.game().unwrap().view();
        match game.now().phase {
            _ if !bare.can_act() => {}
            Phase::Move(..) => {
                bare.send_action(&Match::choose_quick_action(game, &mut Seed(1).rng()))
            }
            _ => bare.send_action(&Action::Roll),
        }
        if app.get_session::<Backgammon>().can_act()
            && app.get_setup().phase == Phase::Roll(Seat::Second)
        {
            app.press_keys("r");
        }
        matches!(app.get_setup().phase, Phase::Move(Seat::Second, _))
    });
    ["Enter", "Enter"].into_iter().for_each(|key| app.press_keys(key));
    assert!(app.has_visible_text("Done"));
    app.press_keys("Ctrl+z");
    assert!(!app.has_visible_text("Done"));

    while bare.game().unwrap().view() != app.get_session::<Backgammon>().view() {
        bevy::tasks::block_on(bare.next()).unwrap();
    }
    bare.send_action(&Action::Resign(Win::Single));
    app.wait_for_text("accept 1 point");
    assert_eq!(app.get_focused_label(), "Play on");
    app.click_control("Accept");
    app.wait_for_text("bare starts the next game");
    app.click_control("Stop here");
    app.wait_for_text("Checked");
    assert_eq!(app.get_session::<Backgammon>().status(), Status::Over(Outcome::Won(Seat::Second)));
}
