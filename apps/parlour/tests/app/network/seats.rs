//! A seat lasts through restarts, moves and a server with the wrong files.

use std::net::TcpListener;

use game_core::Seat;
use parlour::screens::Screen;
use tempfile::tempdir;

use super::*;

#[test]
fn two_apps_play_flags_through_restarts_of_both_and_have_a_rematch() {
    let directories = [tempdir().unwrap(), tempdir().unwrap()];
    let [mut host, mut guest] =
        directories.each_ref().map(|directory| TestApp::new(directory.path()));
    host.world_mut().resource_mut::<GameChoices<Flags>>().custom = Some(SMALL_FLAGS);
    for label in ["Network play", "Host Minesweeper Flags", "Open the room"] {
        host.click_control(label);
    }
    host.wait_for_text("Waiting for an opponent");
    let ticket = host.get_ticket().unwrap();
    assert!(host.has_visible_text(&ticket.code.to_string()));

    guest.click_control("Network play");
    guest.fill_field("Address", &ticket.address.without_fingerprint().to_string());
    guest.press_keys("Enter");
    guest.wait_for_text("Player 1 is waiting");
    guest.click_control("Join Minesweeper Flags: Player 1 is waiting");
    guest.wait_with(&mut host, |app| app.is_playing::<Flags>());
    assert_eq!(
        guest.get_ticket().unwrap().address,
        ticket.address,
        "the key is pinned on first use"
    );
    assert!(
        ["Other Player 1", "Player 1 (you)", "Connected", "Series 0–0"]
            .iter()
            .all(|text| guest.has_visible_text(text))
    );
    host.wait_for_text("Your turn.");
    guest.wait_for_text("Other Player 1 to play.");
    open_next_cell(&mut host, &mut guest);
    for assistance in ["h", "Ctrl+z"] {
        host.press_keys(assistance);
    }
    assert!(
        !host.get_session::<Flags>().is_computing() && host.get_session::<Flags>().hint().is_none()
    );
    assert_eq!(host.get_session::<Flags>().view(), guest.get_session::<Flags>().view());

    drop(guest);
    host.wait_for_text("is away");
    let mut guest = TestApp::continue_flags(directories[1].path());
    drop(host);
    guest.wait_for_text("Trying again");
    let mut host = TestApp::continue_flags(directories[0].path());
    guest.wait_for_text("Connected");
    while host.get_session::<Flags>().status().turn().is_some() {
        open_next_cell(&mut host, &mut guest);
    }

    host.wait_for_text("This computer knew them");
    guest.wait_for_text("Checked");
    assert!(guest.has_visible_text("The server at 127.0.0.1:"));
    let records = [&host, &guest].map(|app| app.get_history::<Flags>().record());
    assert_eq!(records[0], records[1]);
    assert!(records[0].entries.len() >= 3);
    for directory in &directories {
        assert_eq!(directory.path().join("replays/flags").read_dir().unwrap().count(), 1);
    }

    host.click_control("Rematch");
    guest.wait_for_text("offers a rematch");
    guest.click_control("Rematch");
    guest.wait_with(&mut host, |app| app.get_session::<Flags>().ending().is_none());
    assert_eq!(guest.get_session::<Flags>().get_own_seat(), Some(Seat::First));
    assert!(guest.has_visible_text("Series 1–0") || guest.has_visible_text("Series 0–1"));
    guest.choose_from_menu(&["Resign the game…", "Resign"]);
    host.wait_for_text("Other Player 1 resigned");
    guest.wait_for_text("Player 1 resigned");
    guest.click_control("Home");
    assert_eq!(guest.get_ticket(), None);
    host.wait_for_text("has left");
    host.click_control("Back to the lobby");
    assert_eq!((host.get_screen(), host.get_ticket()), (Screen::Lobby, None));
}

#[test]
fn a_game_continues_when_its_host_comes_back_on_another_port() {
    let directories = [tempdir().unwrap(), tempdir().unwrap()];
    let [mut host, mut guest] =
        directories.each_ref().map(|directory| TestApp::new(directory.path()));
    let Ticket { address, code, .. } = host.host_flags(default());
    guest.click_control("Network play");
    guest.fill_field("Code", &format!("Come and play at {address} {code}!"));
    guest.press_keys("Enter");
    guest.wait_with(&mut host, |app| app.is_playing::<Flags>());
    open_next_cell(&mut host, &mut guest);
    drop((host, guest));
    #[cfg(unix)]
    for directory in &directories {
        let permissions = directory.path().join("network.ron").metadata().unwrap().permissions();
        assert_eq!(std::os::unix::fs::PermissionsExt::mode(&permissions) & 0o077, 0);
    }

    let _occupier = TcpListener::bind(address.without_fingerprint().to_string()).unwrap();
    let mut host = TestApp::continue_flags(directories[0].path());
    let new_address = host.get_ticket().unwrap().address;
    assert_ne!(new_address, address);
    let mut guest = TestApp::new(directories[1].path());
    guest.click_control("Network play");
    guest.fill_field("Code", &format!("{} {code}", new_address.without_fingerprint()));
    guest.press_keys("Enter");
    guest.wait_with(&mut host, |app| app.is_playing::<Flags>());
    open_next_cell(&mut host, &mut guest);
    assert_eq!(guest.get_ticket().unwrap().address, new_address);
}

#[test]
fn a_seat_survives_a_server_that_runs_with_the_wrong_directory() {
    let [directory, rooms, no_rooms] = [(); 3].map(|()| tempdir().unwrap());
    let start_with_directory = |listen, directory: &Path| {
        Server::start(Config { data_directory: Some(directory.into()), ..Config::new(listen) })
            .unwrap()
    };
    let server = start_with_directory("127.0.0.1:0".parse().unwrap(), rooms.path());
    let (listen, mut host) =
        (server.address(), create_bare_room(&parlour_net::FLAGS, &server, "Bare", default()));
    drop(TestApp::join_room::<Flags>(directory.path(), &mut host));
    drop(server);

    // With the right key, the server gets as far as `no_room`.
    std::fs::copy(rooms.path().join("identity.pem"), no_rooms.path().join("identity.pem")).unwrap();
    let server = start_with_directory(listen, no_rooms.path());
    let mut app = TestApp::new(directory.path());
    app.click_control("Continue Minesweeper Flags");
    app.wait_for_text("no such room");
    assert!(app.get_ticket().is_some() && app.has_visible_text("Your seat is kept"));
    drop(server);
    let _server = start_with_directory(listen, rooms.path());
    app.wait_until(|app| app.is_playing::<Flags>());
}

#[test]
fn a_guest_who_was_away_at_the_end_gets_the_result_after_the_host_has_restarted() {
    let directories = [tempdir().unwrap(), tempdir().unwrap()];
    let [mut host, mut guest] =
        directories.each_ref().map(|directory| TestApp::new(directory.path()));
    let Ticket { address, code, .. } = host.host_flags(SMALL_FLAGS);
    guest.launch_game::<Flags>(Launch::Network(RoomRequest::Join(address, code)));
    guest.wait_with(&mut host, |app| app.is_playing::<Flags>());
    drop(guest);
    host.wait_for_text("You can claim the win in");
    host.choose_from_menu(&["Resign the game…", "Resign"]);
    host.wait_for_text("Player 1 resigned");
    host.click_control("Home");
    assert_eq!(host.get_ticket(), None);
    drop(host);

    let mut host = TestApp::new(directories[0].path());
    let mut guest = TestApp::continue_flags(directories[1].path());
    guest.wait_for_text("Other Player 1 resigned");
    guest.click_control("Home");
    host.wait_until(|host| host.world().resource::<SavedSeats>().undelivered_result_port.is_none());
}

#[test]
fn seats_of_format_1_are_offered_again() {
    let (directory, key) = (tempdir().unwrap(), "5c".repeat(32));
    let seat = format!(
        r#"(id: "20270102-181044061-6b63", game: "flags", variant: "Classic",
            opponent: Some("Zoë"), hosted: Some(7275),
            ticket: (address: "ws://127.0.0.1:7275/", code: "31E4W-BBRTC", key: "{key}"))"#
    );
    let contents = format!(r#"(version: 1, data: (address: "", seats: [{seat}]))"#);
    std::fs::write(directory.path().join("network.ron"), contents).unwrap();
    let mut app = TestApp::new(directory.path());
    assert!(app.has_visible_text("Continue") && app.get_ticket().unwrap().address.is_unpinned());
    app.click_control("Network play");
    assert!(app.has_visible_text("Against Zoë") && app.list_notifications().is_empty());
}
