//! Whole games.

use backgammon_core::Length;
use game_core::{History, Outcome, Seat, Status};
use parlour_net::{BACKGAMMON, Entry, FLAGS, Kind, NetworkRules, SNOOKER, Update, bot::Bot};

use crate::support::*;

fn assert_consistent_result<R: NetworkRules + Bot>(kind: &'static Kind<R>, options: R::Options) {
    let server = start_server();
    let mut pair = Pair::start(kind, server.local(), options);
    pair.play_to(5);
    let mut watcher = enter_room(server.local(), &pair.host, Entry::Watch);
    let record = pair.finish();
    wait_for_client(&mut watcher, has_ended);
    assert_eq!(watcher.verify().unwrap(), record);

    let replayed = History::replay(record).unwrap();
    let state = replayed.state();
    assert!(matches!(state.status(), Status::Over(Outcome::Won(_))));
    for client in [&pair.host, &pair.guest, &watcher] {
        let game = client.game().unwrap();
        assert_eq!(
            (game.status(), game.end().unwrap().get_forfeiting_seat()),
            (state.status(), None)
        );
        assert_eq!(format!("{:?}", game.view()), format!("{:?}", state.view(Seat::First)));
    }
}

#[test]
fn flags_ends_the_same_for_everyone() {
    assert_consistent_result(&FLAGS, Default::default());
}

#[test]
fn snooker_ends_the_same_for_everyone() {
    assert_consistent_result(&SNOOKER, snooker_core::Options { reds: 6, ..Default::default() });
}

#[test]
fn backgammon_ends_the_same_for_everyone() {
    let options = backgammon_core::Options { length: Length::Points(3), ..Default::default() };
    assert_consistent_result(&BACKGAMMON, options);
}

#[test]
fn a_rematch_follows_a_resignation_with_the_seats_swapped_and_a_new_deal() {
    let server = start_server();
    let mut pair = Pair::start(&FLAGS, server.local(), Default::default());
    pair.play_to(3);
    pair.guest.resign();
    pair.wait_until(has_ended);
    assert_eq!(pair.host.game().unwrap().status(), Status::Over(Outcome::Won(Seat::First)));
    let first = pair.finish();

    pair.host.request_rematch();
    pair.wait_until(|client| client.room().unwrap().presence.ready.first);
    assert!(has_ended(&pair.guest), "one request does not start a rematch");
    pair.guest.request_rematch();
    pair.wait_until(|client| client.game().unwrap().round() == 2);
    let room = pair.host.room().unwrap();
    assert_eq!(room.seat, Some(Seat::Second));
    assert_eq!(room.players.first.as_ref().unwrap().name, "Guest");
    assert_ne!(pair.finish().setup, first.setup);
}

#[test]
fn a_gesture_reaches_the_other_player() {
    let server = start_server();
    let mut pair = Pair::start(&SNOOKER, server.local(), Default::default());
    pair.host.send_gesture(&(0.5, "aim"));
    loop {
        if let Some(Update::Gesture(seat, gesture)) = run_with_timeout(pair.guest.next()) {
            assert_eq!((seat, gesture.get()), (Seat::First, r#"[0.5,"aim"]"#));
            break;
        }
    }
}

#[test]
fn only_two_player_games_have_a_kind() {
    assert_eq!(Kind::<snooker_core::Snooker>::find().map(|kind| kind.id), Some("snooker"));
    assert!(Kind::<mines_core::Minesweeper>::find().is_none());
}
