//! Rooms and seats that version 1 stored.

use std::{fs, path::Path};

use parlour_net::{
    BACKGAMMON, Client, Config, Entry, FLAGS, Key, Kind, NetworkRules, SNOOKER, Server, Ticket,
    VerificationError, bot::Bot,
};
use serde_json::{Value, json};

use crate::{raw::RawClient, support::*};

fn copy_rooms(
    fixture_directory: &str,
    data_directory: &Path,
    transform: impl Fn(String) -> String,
) {
    let rooms = data_directory.join("rooms");
    fs::create_dir(&rooms).unwrap();
    for entry in fs::read_dir(Path::new("tests/server").join(fixture_directory)).unwrap() {
        let path = entry.unwrap().path();
        fs::write(
            rooms.join(path.file_name().unwrap()),
            transform(fs::read_to_string(&path).unwrap()),
        )
        .unwrap();
    }
}

fn start_with_directory(directory: &Path) -> Server {
    let config = Config::new("127.0.0.1:0".parse().unwrap());
    Server::start(Config { data_directory: Some(directory.into()), ..config }).unwrap()
}

fn watch_room<R: NetworkRules>(
    kind: &'static Kind<R>,
    address: &parlour_net::Address,
    code: &str,
) -> Client<R> {
    let ticket = Ticket::to_join(address.clone(), code.parse().unwrap());
    let mut watcher = Client::connect(kind, ticket, Entry::Watch, || {});
    wait_for_client(&mut watcher, |watcher| watcher.game().is_some());
    watcher
}

#[cfg(unix)]
#[test]
fn rooms_of_format_1_open_and_a_damaged_one_is_reported_and_kept() {
    let directory = tempfile::tempdir().unwrap();
    copy_rooms("rooms-v1", directory.path(), |text| text);
    let rooms = directory.path().join("rooms");
    fs::write(rooms.join("damaged.jsonl"), "{\"version\":1,\n").unwrap();
    fs::write(rooms.join("newer.jsonl"), "{\"version\":3}\n").unwrap();

    let process = Process::start("127.0.0.1:0", directory.path());
    assert_eq!(count_moves(&watch_room(&FLAGS, &process.address, "X0C9J-9M6GC")), 6);
    assert_eq!(count_moves(&watch_room(&SNOOKER, &process.address, "JVYG6-QZBQS")), 6);
    assert_eq!(count_moves(&watch_room(&BACKGAMMON, &process.address, "4SZB7-QQNT3")), 6);
    let log = process.terminate();
    assert!(log.contains("opened 3 rooms"), "{log}");
    assert!(log.contains("damaged.jsonl\": line 1") && log.contains("a later release"), "{log}");
    assert!(rooms.join("damaged.jsonl").exists() && rooms.join("newer.jsonl").exists());
}

fn assert_old_seats_finish<R: NetworkRules + Bot>(kind: &'static Kind<R>) {
    let directory = tempfile::tempdir().unwrap();
    copy_rooms("seats-v1", directory.path(), |text| text);
    let mut process = Process::start(SPARE_LOOPBACK, directory.path());
    let tickets = include_str!("seats-v1/tickets.json")
        .replace("127.0.0.1:41057", &process.socket_address.to_string());
    let tickets: [Ticket; 2] =
        serde_json::from_value(serde_json::from_str::<Value>(&tickets).unwrap()[kind.id].take())
            .unwrap();
    assert!(tickets[0].address.is_unpinned());
    let mut pair = Pair::resume(kind, tickets);
    assert_eq!(
        pair.guest.ticket().address,
        process.address,
        "the seat has upgraded to TLS, and is pinned"
    );

    pair.play_to(5);
    process = process.restart(directory.path());
    pair.play_to(12);
    pair.guest.resign();
    assert_eq!(pair.finish_without_moves().entries.len(), 12);
    assert!(pair.host.game().unwrap().has_predetermined_chance());

    pair.start_rematch();
    pair.play_to(3);
    pair.guest.resign();
    pair.finish_without_moves();
    assert!(!pair.host.game().unwrap().has_predetermined_chance());
    drop(process);
}

#[test]
fn old_flags_seats_finish_their_round() {
    assert_old_seats_finish(&FLAGS);
}

#[test]
fn old_backgammon_seats_finish_their_round() {
    assert_old_seats_finish(&BACKGAMMON);
}

/// Resigns the stored snooker round after `transform` has been applied to its file, and verifies it as a watcher.
fn verify_old_snooker_round(transform: fn(String) -> String) -> Result<usize, VerificationError> {
    let (directory, token) = (tempfile::tempdir().unwrap(), Key::random());
    copy_rooms("rooms-v1", directory.path(), |mut text| {
        let start = text.find("\"token_hash\":\"").unwrap() + 14;
        text.replace_range(start..start + 64, &String::from(token.commitment()));
        transform(text)
    });
    let server = start_with_directory(directory.path());
    let mut watcher = watch_room(&SNOOKER, &server.local(), "JVYG6-QZBQS");
    let mut player =
        RawClient::request(&server, json!({"resume": {"code": "JVYG6-QZBQS", "token": token}}));
    player.send(json!({"resign": {"round": 1}}));
    wait_for_client(&mut watcher, has_ended);
    watcher.verify().map(|record| record.entries.len())
}

#[test]
fn an_old_round_is_never_called_unfair_because_the_rules_have_changed() {
    assert!(matches!(
        verify_old_snooker_round(|text| text),
        Ok(6) | Err(VerificationError::EarlierRules)
    ));
    // Another resting position stands in for a change of the physics.
    let error =
        verify_old_snooker_round(|text| text.replace("1.57981614554505", "1.57")).unwrap_err();
    assert_eq!((error, error.is_violation()), (VerificationError::EarlierRules, false));
}
