//! Delays, clocks, claims, aborts, takebacks and chat.

use std::{
    io::{self, Read, Write},
    net::{TcpListener, TcpStream},
    sync::{Arc, Mutex},
    thread,
    time::Duration,
};

use game_core::{Outcome, Seat, Status, TimeControl};
use mines_core::Cell;
use parlour::games::mines::{TileGrid, TileKind};
use parlour_net::{Address, FLAGS, Limits};
use tempfile::tempdir;

use super::*;

/// Forwards one connection to `server`. The client's bytes are held while `gate` is locked.
fn start_relay(server: &Server, gate: Arc<Mutex<()>>) -> Address {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (address, mut upstream) =
        (listener.local_addr().unwrap(), TcpStream::connect(server.address()).unwrap());
    thread::spawn(move || -> io::Result<()> {
        let (mut client, mut buffer) = (listener.accept()?.0, [0; 4096]);
        let (mut source, mut target) = (upstream.try_clone()?, client.try_clone()?);
        thread::spawn(move || io::copy(&mut source, &mut target));
        while let count @ 1.. = client.read(&mut buffer)? {
            let _guard = gate.lock();
            upstream.write_all(&buffer[..count])?;
        }
        Ok(())
    });
    address.into()
}

/// The app hosts Flags at `address`, and so moves first. A bare client joins it on `server`.
fn host_against_bare_client(
    app: &mut TestApp,
    address: Address,
    server: &Server,
) -> Client<mines_core::Flags> {
    app.launch_game::<Flags>(Launch::Network(RoomRequest::Host {
        server: Some(address),
        listed: false,
    }));
    app.wait_for_text("Waiting for an opponent");
    let ticket = Ticket::to_join(server.local(), app.get_ticket().unwrap().code);
    let mut guest = Client::connect(&FLAGS, ticket, Entry::Join(Player::named("Guest")), || {});
    app.wait_until(|app| {
        drain_updates(&mut guest);
        guest.game().is_some() && app.has_visible_text("Your turn.")
    });
    app.run_frames(3);
    guest
}

#[test]
fn a_move_that_gets_no_answer_is_mentioned_and_then_played() {
    let (directory, server, gate) = (tempdir().unwrap(), start_server(), Arc::new(Mutex::new(())));
    let mut app = TestApp::new(directory.path());
    let _guest = host_against_bare_client(&mut app, start_relay(&server, gate.clone()), &server);
    let (before, guard) = (app.get_session::<Flags>().view().clone(), gate.lock());
    app.click_first_closed_cell();
    app.wait_for_text("No answer yet");
    drop(guard);
    app.wait_until(|app| *app.get_session::<Flags>().view() != before);
    assert!(!app.has_visible_text("No answer yet"));
}

#[test]
fn the_board_follows_the_game_under_the_menu_and_a_resignation_reveals_the_mines() {
    let (directory, server) = (tempdir().unwrap(), start_server());
    let mut host = create_bare_room(&FLAGS, &server, "Bare", default());
    let mut app = TestApp::join_room::<Flags>(directory.path(), &mut host);
    let count_tiles = |app: &mut TestApp, predicate: fn(TileKind) -> bool| {
        let mut boards = app.world_mut().query::<&TileGrid>();
        boards.single(app.world()).unwrap().iter().filter(|(_, tile)| predicate(**tile)).count()
    };
    app.click_control("Pause and menu");
    host.send_action(&flags::Action::Open(Cell::new(8, 8)));
    app.wait_until(|app| count_tiles(app, |tile| !tile.is_closed()) > 0);
    assert_eq!(count_tiles(&mut app, |tile| tile == TileKind::Mine), 0);
    app.click_control("Resume");

    host.resign();
    app.wait_for_text("Bare resigned");
    assert_eq!(
        count_tiles(&mut app, |tile| matches!(tile, TileKind::Mine | TileKind::Claimed(_))),
        51
    );
    assert!(app.has_visible_text("Blue has won") && !app.has_visible_text("to move"));
}

#[test]
fn the_server_ends_a_timed_game_and_both_clocks_are_shown() {
    let (directory, server) = (tempdir().unwrap(), start_server());
    let mut app = TestApp::new(directory.path());
    let mut choices = app.world_mut().resource_mut::<GameChoices<Flags>>();
    choices.time_control =
        Some(TimeControl::Increment { reserve_seconds: 2, increment_seconds: 0 });
    let _guest = host_against_bare_client(&mut app, server.local(), &server);
    assert_eq!(app.list_texts().iter().filter(|text| *text == "0:02").count(), 2);
    app.click_first_closed_cell();
    app.wait_for_text("ran out of time");
    assert!(app.has_visible_text("0:00") && app.has_visible_text("0:02"));
}

#[test]
fn an_aborted_game_is_not_recorded_and_an_abandoned_one_can_be_claimed() {
    let limits = Limits { claim_timeout: Duration::from_millis(300), ..default() };
    let server =
        Server::start(Config { limits, ..Config::new("127.0.0.1:0".parse().unwrap()) }).unwrap();
    let directory = tempdir().unwrap();
    let mut app = TestApp::new(directory.path());
    let mut guest = host_against_bare_client(&mut app, server.local(), &server);
    app.choose_from_menu(&["Abort the game"]);
    app.wait_for_text("Game aborted");
    assert!(
        !directory.path().join("replays").exists()
            && !directory.path().join("results/flags.ron").exists()
    );

    app.click_control("Rematch");
    drain_updates(&mut guest);
    guest.request_rematch();
    app.wait_until(|app| {
        drain_updates(&mut guest);
        app.has_visible_text("Guest to play.")
    });
    drop(guest);
    app.wait_for_text("Claim the win");
    app.click_control("Claim the win");
    app.wait_for_text("Guest was away too long");
    assert_eq!(app.get_session::<Flags>().status(), Status::Over(Outcome::Won(Seat::Second)));
    assert!(
        app.has_visible_text("Series 0–1") && directory.path().join("results/flags.ron").exists()
    );
}

#[test]
fn a_takeback_can_be_requested_and_granted_on_either_side() {
    let (directory, server) = (tempdir().unwrap(), start_server());
    let mut host = create_bare_room(&FLAGS, &server, "Bare", default());
    let mut app = TestApp::join_room::<Flags>(directory.path(), &mut host);
    let initial = app.get_session::<Flags>().view().clone();
    host.send_action(&flags::Action::Open(Cell::new(8, 8)));
    while host.has_pending_action() {
        bevy::tasks::block_on(host.next()).unwrap();
    }
    host.request_takeback();
    app.wait_for_text("Allow a takeback?");
    app.click_control("Allow");
    app.wait_until(|app| *app.get_session::<Flags>().view() == initial);

    let mut guest = host_against_bare_client(&mut app, server.local(), &server);
    app.click_first_closed_cell();
    app.wait_until(|app| *app.get_session::<Flags>().view() != initial);
    app.choose_from_menu(&["Ask for a takeback"]);
    while guest.room().unwrap().presence.takeback.is_none() {
        bevy::tasks::block_on(guest.next()).unwrap();
    }
    guest.answer_takeback(false);
    app.wait_for_text("The takeback was declined.");
    app.choose_from_menu(&["Ask for a takeback"]);
    // The first presence withdraws the old request, and the second makes the new one.
    for is_requested in [false, true] {
        while guest.room().unwrap().presence.takeback.is_some() != is_requested {
            bevy::tasks::block_on(guest.next()).unwrap();
        }
    }
    guest.answer_takeback(true);
    app.wait_until(|app| *app.get_session::<Flags>().view() == initial);
    guest.resign();
    app.wait_for_text("Checked");
}

#[test]
fn chat_is_shown_as_text_unless_it_is_muted() {
    let (directory, server) = (tempdir().unwrap(), start_server());
    let mut host = create_bare_room(&FLAGS, &server, "Bare", default());
    let mut app = TestApp::join_room::<Flags>(directory.path(), &mut host);
    host.send_chat("<b>Zoë\u{200b}</b> {name}");
    app.wait_for_text("<b>Zoë</b> {name}");

    app.click_control("Chat");
    app.type_text("pp hi");
    app.press_keys("Enter");
    app.click_control("Mute the other player");
    assert!(!app.has_visible_text("Zoë"));
    app.click_control("Good luck!");
    host.send_chat("Muted words");
    while host.room().unwrap().chat.len() < 4 {
        bevy::tasks::block_on(host.next()).unwrap();
    }
    let chat = host.room().unwrap().chat.iter().filter(|message| message.seat == Seat::Second);
    assert!(chat.map(|message| &message.text).eq(["pp hi", "Good luck!"]));
    host.resign();
    app.wait_for_text("Bare resigned");
    assert!(!app.has_visible_text("Muted words"));
}
