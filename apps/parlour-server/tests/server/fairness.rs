//! Confidentiality of hidden state, and detection of a dishonest server.

use std::{
    fs,
    sync::{Arc, Mutex},
};

use game_core::{History, Rules, Seat};
use mines_core::{Cell, flags::Tile};
use parlour_net::{BACKGAMMON, Client, ConnectionState, Entry, FLAGS, Key, VerificationError};
use serde_json::{Value, json};

use crate::{
    raw::{Direction, RawClient, start_proxy},
    support::*,
};

/// Every field that a Flags client receives before the end. Check that a new one discloses nothing.
const PUBLIC_FIELDS: &str = "welcome code terms game variant options width height mines bombs listed \
    time_control seat players first second name portrait presence seats ready watchers commitment wins \
    takeback draw share_hashes missing pending claim_wait_millis turn_elapsed_millis round number version \
    contributions setup deal_shares moves takeback_count end chat moved played millis action event Open cells";

fn visit_fields(value: &Value, visit: &mut impl FnMut(&str, &Value)) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| visit_fields(item, visit)),
        Value::Object(fields) => fields.iter().for_each(|(key, field)| {
            visit(key, field);
            visit_fields(field, visit);
        }),
        _ => {}
    }
}

fn list_secrets<R: parlour_net::NetworkRules>(client: &Client<R>) -> [String; 3] {
    let end = client.game().unwrap().end().unwrap();
    let shares = end.deal_shares.unwrap();
    [shares.first.value, shares.second.value, end.secret].map(String::from)
}

#[test]
fn nothing_sent_to_a_flags_client_discloses_a_hidden_mine() {
    let server = start_server();
    let messages = Arc::new(Mutex::new(Vec::new()));
    let recorder = messages.clone();
    let recording_proxy = start_proxy(server.address(), move |direction, text| {
        recorder.lock().ok()?.extend((direction == Direction::ToClient).then(|| text.clone()));
        Some(text)
    });
    let mut pair =
        Pair::start_with_addresses(&FLAGS, server.local(), recording_proxy, Default::default());
    pair.play_to(20);
    pair.guest = Client::connect(&FLAGS, pair.guest.ticket().clone(), Entry::Resume, || {});
    pair.wait_until(|client| client.game().is_some());
    assert_eq!(pair.host.verify().unwrap_err(), VerificationError::Unrevealed);
    let mut history = History::replay(pair.finish()).unwrap();
    let secrets = list_secrets(&pair.guest);

    let (mut move_count, mut event_count) = (0, 0);
    for text in messages.lock().unwrap().iter().take_while(|text| !text.starts_with(r#"{"ended""#))
    {
        assert!(
            !secrets.iter().any(|secret| text.contains(secret)) && !text.contains('*'),
            "{text}"
        );
        let message: Value = serde_json::from_str(text).unwrap();
        move_count += usize::from(message.get("moved").is_some());
        move_count = message["welcome"]["round"]["moves"].as_array().map_or(move_count, Vec::len);
        history.seek(move_count);
        let view = history.state().view(Seat::First);
        visit_fields(&message, &mut |key, field| {
            assert!(PUBLIC_FIELDS.split_whitespace().any(|known| known == key), "{key} in {text}");
            assert!(!["setup", "deal_shares"].contains(&key) || field.is_null(), "{text}");
            if key == "event" {
                let event: mines_core::flags::Event =
                    serde_json::from_value(field.clone()).unwrap();
                let mut cells = event.cells.iter().map(|&(cell, _)| cell).chain(event.mines);
                assert!(cells.all(|cell: Cell| view.tiles[cell] != Tile::Closed), "{text}");
                event_count += 1;
            }
        });
    }
    assert!(event_count >= history.record().entries.len() + 20);
}

#[cfg(unix)]
#[test]
fn the_servers_files_hold_neither_the_mines_nor_the_players_secrets() {
    let directory = tempfile::tempdir().unwrap();
    let process = Process::start(SPARE_LOOPBACK, directory.path());
    let listen = process.socket_address.to_string();
    let mut pair = Pair::start(&FLAGS, process.address.clone(), Default::default());
    pair.play_to(6);
    let (view, tickets) = (
        pair.host.game().unwrap().view().clone(),
        [&pair.host, &pair.guest].map(|client| client.ticket().clone()),
    );
    drop(pair);
    process.terminate();
    let stored =
        fs::read_to_string(directory.path().join(format!("rooms/{}.jsonl", tickets[0].code)))
            .unwrap();

    // With one player, the restarted server can show the board but cannot open a cell.
    let _process = Process::start(&listen, directory.path());
    let mut host = Client::connect(&FLAGS, tickets[0].clone(), Entry::Resume, || {});
    wait_for_client(&mut host, |host| host.game().is_some());
    assert!(host.game().unwrap().view() == &view && host.room().unwrap().presence.draw.is_some());
    let mut pair =
        Pair::from_clients(host, Client::connect(&FLAGS, tickets[1].clone(), Entry::Resume, || {}));
    pair.finish();
    assert!(
        !stored.contains('*')
            && !list_secrets(&pair.host)[..2].iter().any(|secret| stored.contains(secret)),
        "{stored}"
    );
}

#[test]
fn a_roll_needs_a_matching_share_from_each_player() {
    let server = start_server();
    let [mut host, mut guest] = RawClient::start_pair(&server, "backgammon", json!({}));
    host.send_action(0, json!("Roll"));
    host.answer_draw();
    assert_eq!(guest.wait_for_draw()["pending"]["action"], "Roll");
    let share = json!({"value": Key::random(), "next": Key::random()});
    guest.send(json!({"reveal": {"round": 1, "number": 1, "share": share}}));
    // `assert_error` would fail on a `moved` message.
    guest.assert_error("refused", "not_allowed", "does not match its commitment");
    host.send_action(0, json!({"Resign": "Single"}));
    host.assert_error("refused", "stale", "moved on");
}

#[test]
fn a_pending_roll_survives_a_restart() {
    let directory = tempfile::tempdir().unwrap();
    let process = Process::start(SPARE_LOOPBACK, directory.path());
    let mut pair = Pair::start(&BACKGAMMON, process.address.clone(), Default::default());
    pair.send_due_action();
    wait_for_client(&mut pair.host, |host| host.room().unwrap().presence.draw.is_some());
    let tickets = [&pair.host, &pair.guest].map(|client| client.ticket().clone());
    drop(pair);
    let _process = process.restart(directory.path());
    Pair::resume(&BACKGAMMON, tickets).wait_until(|client| count_moves(client) == 1);
}

#[test]
fn a_client_reveals_no_share_of_a_later_roll() {
    let (server, revealed_numbers) = (start_server(), Arc::new(Mutex::new(Vec::new())));
    let recorder = revealed_numbers.clone();
    let proxy = start_proxy(server.address(), move |_, text| {
        let mut message: Value = serde_json::from_str(&text).unwrap();
        recorder.lock().unwrap().extend(message["reveal"]["number"].as_u64());
        replace_field("/presence/draw/number", |number| json!(number.as_u64().unwrap() * 2))(
            &mut message,
        );
        Some(message.to_string())
    });
    let mut pair =
        Pair::start_with_addresses(&BACKGAMMON, server.local(), proxy, Default::default());
    pair.send_due_action();
    pair.wait_until(|client| client.room().unwrap().presence.draw.is_some());
    pair.guest.resign();
    pair.wait_until(has_ended);
    assert!(revealed_numbers.lock().unwrap().iter().all(|&number| number == 0));
}

#[test]
fn a_client_rejects_a_move_after_the_end() {
    let server = start_server();
    let mut last_move: Option<String> = None;
    let mut has_sent_end = false;
    let proxy = start_proxy(server.address(), move |_, text| {
        if has_sent_end && text.starts_with(r#"{"presence""#) {
            return last_move.clone();
        }
        has_sent_end |= text.starts_with(r#"{"ended""#);
        if text.starts_with(r#"{"moved""#) {
            last_move = Some(text.clone());
        }
        Some(text)
    });
    let mut pair =
        Pair::start_with_addresses(&BACKGAMMON, server.local(), proxy, Default::default());
    pair.play_to(1);
    pair.host.resign();
    wait_until("the guest closes its connection", || {
        while pair.guest.poll().is_some() {}
        matches!(pair.guest.connection_state(), ConnectionState::Closed(_))
    });
    let state = format!("{:?}", pair.guest.connection_state());
    assert!(state.contains("a message is out of order"), "{state}");
    assert!(pair.guest.verify().is_ok());
}

/// Returns the guest's verification error for a short game in which `forge` modifies the messages.
fn verify_forged_game(forge: impl Fn(&mut Value) + Send + 'static) -> VerificationError {
    let server = start_server();
    let forging_proxy = start_proxy(server.address(), move |_, text| {
        let mut message = serde_json::from_str(&text).unwrap();
        forge(&mut message);
        Some(message.to_string())
    });
    let mut pair =
        Pair::start_with_addresses(&BACKGAMMON, server.local(), forging_proxy, Default::default());
    pair.play_to(1);
    pair.host.resign();
    pair.wait_until(has_ended);
    assert!(pair.host.verify().is_ok());
    pair.guest.verify().unwrap_err()
}

fn replace_field(pointer: &'static str, replace: fn(&Value) -> Value) -> impl Fn(&mut Value) {
    move |message| {
        message.pointer_mut(pointer).into_iter().for_each(|field| *field = replace(field))
    }
}

#[test]
fn a_client_detects_each_kind_of_forgery() {
    use VerificationError::{Contribution, Deal, Move, Result, Rewritten, Secret};

    let other_key = |_: &Value| json!(Key::random());
    let cases: [(&str, fn(&Value) -> Value, _); 11] = [
        (
            "/moved/played/event/Opened",
            |dice| json!({"first": dice["second"], "second": dice["first"]}),
            Move(0),
        ),
        ("/ended/secret", other_key, Secret),
        ("/moved/played/shares/first/value", other_key, Contribution),
        ("/moved/played/shares/second/next", other_key, Contribution),
        ("/welcome/round/deal_shares/first/value", other_key, Contribution),
        ("/welcome/round/contributions/second", other_key, Rewritten),
        ("/moved/played/shares", |_| Value::Null, Rewritten),
        // The server asks for a share for one action, and then plays another.
        ("/presence/draw/pending/action", |_| json!("Double"), Rewritten),
        ("/welcome/round/version", |_| json!(1), Rewritten),
        ("/welcome/round/setup/score/first", |_| json!(2), Deal),
        ("/ended/reason", |_| json!("rules"), Result),
    ];
    for (pointer, replace, expected) in cases {
        let error = verify_forged_game(replace_field(pointer, replace));
        assert_eq!((error, error.is_violation()), (expected, true), "{pointer}");
    }
}
