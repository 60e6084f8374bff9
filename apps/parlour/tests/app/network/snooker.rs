use game_core::Seat;
use parlour::games::snooker::Snooker;
use parlour_net::SNOOKER;
use snooker_core::{Action, Strike, Stroke};
use tempfile::tempdir;

use super::*;

#[test]
fn each_cue_is_seen_aiming_at_the_other_end() {
    let (directory, server) = (tempdir().unwrap(), start_server());
    let mut bare = create_bare_room(&SNOOKER, &server, "Bare", default());
    let mut app = TestApp::join_room::<Snooker>(directory.path(), &mut bare);

    let stroke = Stroke::from(Strike::plain(4.0, 0.02));
    bare.send_gesture(&stroke);
    app.wait_until(|app| app.get_displayed_stroke() == stroke);
    bare.send_gesture(&Stroke::from(Strike::plain(1.0, 1e30)));
    bare.send_gesture(&"no stroke");
    app.run_frames(3);
    assert_eq!(app.get_displayed_stroke(), stroke);

    bare.send_action(&Action::Stroke(stroke));
    app.wait_until(|app| app.get_session::<Snooker>().can_act());
    app.wait_until(|app| !app.is_shot_playing());
    let mut received = None;
    app.wait_until(|app| {
        for update in drain_updates(&mut bare) {
            if let Update::Gesture(Seat::Second, aim) = update {
                received = serde_json::from_str(aim.get()).ok();
            }
        }
        received == Some(app.get_displayed_stroke())
    });
}

#[test]
fn shots_that_arrive_together_are_shown_one_after_another() {
    let (directory, server) = (tempdir().unwrap(), start_server());
    let mut host = create_bare_room(&SNOOKER, &server, "Bare", default());
    let Ticket { address, code, .. } = host.ticket().clone();
    let entry = Entry::Join(Player::named("Guest"));
    let mut guest = Client::connect(&SNOOKER, Ticket::to_join(address.clone(), code), entry, || {});
    let mut watcher = TestApp::new(directory.path());
    watcher.launch_game::<Snooker>(Launch::Network(RoomRequest::Watch(address, code)));
    watcher.wait_until(|watcher| {
        _ = (drain_updates(&mut host), drain_updates(&mut guest));
        host.game().is_some() && guest.game().is_some() && watcher.is_playing::<Snooker>()
    });

    let mut strokes = Vec::new();
    for aim in [1.0, 2.0, 3.0] {
        let stroke = Stroke::from(Strike::plain(aim, 0.01));
        let striker = if host.can_act() { &mut host } else { &mut guest };
        striker.send_action(&Action::Stroke(stroke));
        strokes.push(stroke);
        for client in [&mut host, &mut guest] {
            while client.game().unwrap().moves().len() < strokes.len() {
                let update = bevy::tasks::block_on(client.next()).unwrap();
                assert!(!matches!(update, Update::Rejected(_)), "{update:?}");
            }
        }
    }
    let mut displayed_strokes = Vec::new();
    watcher.wait_until(|watcher| {
        displayed_strokes.extend(watcher.is_shot_playing().then(|| watcher.get_displayed_stroke()));
        !watcher.is_shot_playing()
            && watcher.get_session::<Snooker>().view() == host.game().unwrap().view()
    });
    for stroke in strokes {
        assert!(displayed_strokes.iter().filter(|displayed| **displayed == stroke).count() > 3);
    }
    assert!(watcher.has_visible_text("Watching") && watcher.get_ticket().is_none());
}

#[test]
fn a_room_opens_at_the_whole_address_however_fast_it_is_typed() {
    let (directory, server) = (tempdir().unwrap(), start_server());
    let mut app = TestApp::new(directory.path());
    for label in ["Network play", "Host Snooker", "On a server", "The server's address"] {
        app.click_control(label);
    }
    assert!(!app.has_visible_text("Practice"));
    server
        .address()
        .to_string()
        .chars()
        .for_each(|character| app.queue_keys(&character.to_string()));
    app.queue_keys("Enter");
    app.wait_for_text("Waiting for an opponent");
    assert_eq!(server.room_count(), 1);
}
