//! Clients that violate the protocol. Another game must continue beside each.

use std::{
    io::{Read, Write},
    net::TcpStream,
    time::Duration,
};

use mines_core::Flags;
use parlour_net::{Entry, FLAGS, Limits, Server};
use serde_json::{Value, json};
use tungstenite::Message;

use crate::{raw::RawClient, support::*};

fn run_beside_game(send_bad_input: impl FnOnce(&Server)) {
    let server = start_server();
    let mut bystanders = Pair::start(&FLAGS, server.local(), TINY);
    bystanders.play_to(2);
    send_bad_input(&server);
    bystanders.finish();
    wait_until("only the two players are left", || server.connection_count() == 2);
    assert_server_responsive(server.local());
}

#[test]
fn a_repeated_or_untimely_action_is_refused_and_changes_nothing() {
    run_beside_game(|server| {
        let [mut host, mut guest] = RawClient::start_pair(server, "backgammon", json!({}));
        guest.send_action(0, json!("Roll"));
        guest.assert_error("refused", "illegal", "the other player's turn");
        host.send_action(0, json!({"Enter": [6, 5]}));
        host.assert_error("refused", "illegal", "not played with real dice");
        host.send_action(0, json!({"Open": {"x": 0, "y": 0}}));
        host.assert_error("refused", "malformed", "the action cannot be read");
        host.send_action(1, json!("Roll"));
        host.assert_error("refused", "stale", "moved on");

        host.send_action(0, json!("Roll"));
        host.answer_draw();
        guest.answer_draw();
        assert_eq!(host.expect("moved"), guest.expect("moved"));
        host.send_action(0, json!("Roll"));
        host.assert_error("refused", "stale", "moved on");
        host.send(json!({"resign": {"round": 7}}));
        host.assert_error("refused", "stale", "not being played");
        host.send(json!({"resign": {"round": 1}}));
        assert_eq!(guest.expect("ended")["outcome"], json!({"Won": "Second"}));
        guest.send_action(1, json!("Roll"));
        guest.assert_error("refused", "stale", "not being played");
    });
}

#[test]
fn a_version_mismatch_names_the_side_to_update() {
    run_beside_game(|server| {
        for (version, expected_text) in
            [(0, "your Parlour needs"), (1, "your Parlour needs"), (3, "the server needs")]
        {
            let mut raw = RawClient::connect(server);
            raw.send(json!({"version": version, "request": "something else altogether"}));
            raw.assert_error("closed", "version", expected_text);
        }
    });
}

#[test]
fn malformed_messages_are_refused() {
    run_beside_game(|server| {
        let deep = "[".repeat(50_000);
        let texts = ["", "hello", "{}", r#"{"version":2}"#, r#"{"version":2,"request":7}"#, &deep];
        for message in texts.map(Message::text).into_iter().chain([Message::binary(vec![0, 159])]) {
            let mut newcomer = RawClient::connect(server);
            newcomer.socket.send(message.clone()).unwrap();
            newcomer.assert_error("closed", "malformed", "");
            let [mut player, _other] = RawClient::start_pair(server, "flags", json!({}));
            player.socket.send(message).unwrap();
            player.assert_error("closed", "malformed", "");
        }

        let mut broken_frames = RawClient::connect(server);
        broken_frames.socket.get_mut().write_all(&[0xf3, 0x80, 1, 2, 3, 4]).unwrap();
        broken_frames.assert_error("closed", "malformed", "");
        for bytes in [&b"\x00 no handshake\r\n\r\n"[..], b"\x16\x03\x01\x00\x04\xff\x00\x00\x00"] {
            let (mut tcp, mut response) =
                (TcpStream::connect(server.address()).unwrap(), Vec::new());
            tcp.write_all(bytes).unwrap();
            _ = tcp.read_to_end(&mut response);
            assert!(
                response.first().is_none_or(|&record_type| record_type == 0x15),
                "at most a TLS alert"
            );
        }
    });
}

#[test]
fn oversized_input_and_invalid_options_are_refused_by_name() {
    run_beside_game(|server| {
        let mut raw = RawClient::connect(server);
        raw.send(Value::String("x".repeat(1 << 20)));
        raw.assert_error("closed", "too_large", "65536 bytes");

        let portrait = "AAAA".repeat((8 << 10) + 1);
        for (player, reason, expected_text) in [
            (json!({"name": "A", "portrait": portrait}), "too_large", "portrait"),
            (json!({"name": "A".repeat(81)}), "too_large", "80 characters"),
            (json!({"name": "A\nforged log line"}), "malformed", "one line"),
        ] {
            RawClient::create_room(server, "flags", json!({}), player).assert_error(
                "closed",
                reason,
                expected_text,
            );
        }
        for (game, options, expected_text) in [
            ("chess", json!({}), "no game called chess"),
            ("flags", json!({"width": 1_000_000}), "each side must have"),
            ("snooker", json!({"practice": true}), "for one player"),
            ("backgammon", json!({"real_dice": true}), "the server throws the dice"),
        ] {
            let mut raw = RawClient::create_room(server, game, options, json!({"name": "A"}));
            raw.assert_error("closed", "bad_options", expected_text);
        }

        let [mut player, _other] = RawClient::start_pair(server, "snooker", json!({}));
        player.send(json!({"gesture": "x".repeat(2000)}));
        player.assert_error("refused", "too_large", "gesture");
    });
}

#[test]
fn a_message_flood_closes_the_connection() {
    run_beside_game(|server| {
        let [mut flooder, _other] = RawClient::start_pair(server, "snooker", json!({}));
        for _ in 0..10_000 {
            if flooder.socket.write(Message::text(r#"{"gesture":0}"#)).is_err() {
                break;
            }
        }
        _ = flooder.socket.flush();
        flooder.assert_error("closed", "flood", "60 messages a second");
    });
}

#[test]
fn a_client_that_never_reads_is_dropped_with_its_backlog() {
    let server = start_server_with_limits(Limits {
        max_backlog: 16,
        max_chat_burst: u16::MAX,
        idle_timeout: Duration::from_secs(5),
        ..Limits::default()
    });
    let mut pair = Pair::<Flags>::start(&FLAGS, server.local(), Default::default());
    let mut non_reader =
        RawClient::request(&server, json!({"watch": {"code": pair.host.ticket().code}}));
    // A fixed size stops the kernel from growing the buffer until all messages fit.
    socket2::SockRef::from(non_reader.socket.get_ref()).set_recv_buffer_size(16 << 10).unwrap();
    let watchers = |client: &parlour_net::Client<Flags>| client.room().unwrap().presence.watchers;
    pair.wait_until(|client| watchers(client) == 1);
    // Each message holds 600 bytes, so together they exceed the socket buffers.
    let (text, message_count) = ("€".repeat(200), 700);
    for count in 0..message_count {
        let text = format!("{count:04}{}", &text[12..]);
        [&pair.host, &pair.guest][count % 2].send_chat(&text);
        pair.wait_until(|client| {
            client.room().unwrap().chat.last().is_some_and(|last| last.text == text)
        });
        // Pongs keep the idle timeout from being the cause.
        _ = non_reader.socket.send(Message::Pong(Default::default()));
    }
    pair.wait_until(|client| watchers(client) == 0);

    let received =
        std::iter::from_fn(|| non_reader.socket.read().ok()).filter(Message::is_text).count();
    assert!(received < message_count, "the server kept all {received} messages for it");
    pair.play_to(2);
    wait_for_client(&mut enter_room(server.local(), &pair.host, Entry::Watch), |watcher| {
        count_moves(watcher) == 2
    });
}

#[test]
fn idle_connections_are_dropped() {
    let server = start_server_with_limits(Limits {
        idle_timeout: Duration::from_secs(2),
        ..Limits::default()
    });
    let _no_handshake = TcpStream::connect(server.address()).unwrap();
    let _no_request = RawClient::connect(&server);
    let mut no_pongs = RawClient::create_room(&server, "flags", json!({}), json!({"name": "A"}));
    no_pongs.expect("welcome");
    wait_until("all three are dropped", || server.connection_count() == 0);
}

#[test]
fn moves_and_watchers_are_limited() {
    let server =
        start_server_with_limits(Limits { max_moves: 1, max_watchers: 0, ..Limits::default() });
    let [mut host, mut guest] = RawClient::start_pair(&server, "backgammon", json!({}));
    host.send_action(0, json!("Roll"));
    host.answer_draw();
    guest.answer_draw();
    host.expect("moved");
    host.send_action(1, json!({"Resign": "Single"}));
    host.assert_error("refused", "too_large", "at most 1 moves");

    let mut host = RawClient::create_room(&server, "flags", json!({}), json!({"name": "A"}));
    let code = &host.expect("welcome")["code"];
    RawClient::request(&server, json!({"watch": {"code": code}}))
        .assert_error("closed", "busy", "watchers");
}
