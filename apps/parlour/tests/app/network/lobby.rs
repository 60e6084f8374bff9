use parlour::screens::Screen;
use tempfile::tempdir;

use super::*;

#[test]
fn the_lobby_says_what_is_wrong_with_an_address_or_a_code() {
    let (directory, server) = (tempdir().unwrap(), start_server());
    let mut app = TestApp::new(directory.path());
    app.click_control("Network play");
    app.fill_field("Code", "12345");
    app.press_keys("Enter");
    app.wait_for_text("ten letters and digits");
    app.type_text("67890");
    app.press_keys("Enter");
    app.wait_for_text("its address is needed too");
    app.fill_field("Address", &server.address().to_string());
    app.press_keys("Enter");
    app.wait_for_text("no such room");
    assert_eq!(app.get_screen(), Screen::Lobby);
}

#[test]
fn an_invitation_with_another_fingerprint_is_refused() {
    let (directory, server, other_server) = (tempdir().unwrap(), start_server(), start_server());
    let host = create_bare_room(&parlour_net::FLAGS, &server, "Bare", default());
    let address = server.local().with_fingerprint(other_server.fingerprint());
    let mut app = TestApp::new(directory.path());
    app.click_control("Network play");
    app.fill_field("Code", &format!("{address} {}", host.ticket().code));
    app.press_keys("Enter");
    app.wait_for_text("has another key than expected");
    assert_eq!(app.get_ticket(), None);
}

#[test]
fn the_apps_own_server_refuses_other_peoples_rooms() {
    let directory = tempdir().unwrap();
    let mut app = TestApp::new(directory.path());
    let address = app.host_flags(SMALL_FLAGS).address;
    let entry = Entry::Create {
        player: Player::named("Bare"),
        variant: "Any".into(),
        options: SMALL_FLAGS,
        listed: true,
    };
    let mut client = Client::connect(&parlour_net::FLAGS, Ticket::to_create(address), entry, || {});
    while bevy::tasks::block_on(client.next()).is_some() {
        assert!(client.room().is_none());
    }
    assert!(format!("{:?}", client.connection_state()).contains("only its owner's rooms"));
}
