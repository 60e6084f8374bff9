//! A move is acknowledged only once it is stored.
#![cfg(target_os = "linux")]

use std::{fs, net::TcpStream, process::Command};

use parlour_net::{BACKGAMMON, Client, ConnectionState, Entry, FLAGS, Update, protocol::ErrorCode};

use crate::{raw::fetch_http, support::*};

fn set_file_size_limit(process: &Process, limit: u64) {
    let pid = process.child.id() as i32;
    rlimit::prlimit(pid, rlimit::Resource::FSIZE, Some((limit, rlimit::INFINITY)), None).unwrap();
}

/// Starts the server through `sh`, after `script`.
fn start_after_script(script: &str, directory: &std::path::Path) -> Process {
    let script = format!("{script}; exec \"$0\" --listen {SPARE_LOOPBACK} --data-dir \"$1\"");
    Process::spawn(Command::new("sh").args(["-c", &script, BINARY]).arg(directory))
}

#[test]
fn a_move_that_cannot_be_stored_is_refused_and_played_once_it_can() {
    let directory = tempfile::tempdir().unwrap();
    // With SIGXFSZ ignored, a write past the file size limit fails as it does on a full disk.
    let process = start_after_script("trap '' XFSZ", directory.path());
    let mut pair = Pair::start(&FLAGS, process.address.clone(), Default::default());
    pair.play_to(4);
    set_file_size_limit(&process, 7);
    pair.send_due_action();
    let error = loop {
        if let Update::Rejected(error) = pair.receive_update() {
            break error;
        }
    };
    assert_eq!((error.code, error.code.is_retryable()), (ErrorCode::Storage, true));
    assert_eq!([&pair.host, &pair.guest].map(count_moves), [4, 4]);
    assert!(fetch_http(process.socket_address, "/health", "").starts_with("HTTP/1.1 503"));

    set_file_size_limit(&process, rlimit::INFINITY);
    pair.wait_until(|client| count_moves(client) == 5);
    assert!(fetch_http(process.socket_address, "/health", "").starts_with("HTTP/1.1 200"));
    let _process = process.restart(directory.path());
    pair.wait_until(|client| *client.connection_state() != ConnectionState::Online);
    pair.play_to(7);
    pair.host.resign();
    assert_eq!(pair.finish_without_moves().entries.len(), 7);
}

#[test]
fn idle_connections_cannot_use_the_descriptors_that_saving_needs() {
    let directory = tempfile::tempdir().unwrap();
    let process = start_after_script("ulimit -n 64", directory.path());
    let mut pair = Pair::start(&BACKGAMMON, process.address.clone(), Default::default());
    let _idle: Vec<_> =
        (0..100).map(|_| TcpStream::connect(process.socket_address).unwrap()).collect();
    pair.play_to(13);
    let room_file = directory.path().join(format!("rooms/{}.jsonl", pair.host.ticket().code));
    wait_until("the checkpoint has written all moves", || {
        fs::read_to_string(&room_file).is_ok_and(|text| text.matches("\"event\"").count() == 13)
    });

    let _process = process.restart(directory.path());
    let mut host = Client::connect(&BACKGAMMON, pair.host.ticket().clone(), Entry::Resume, || {});
    drop(pair);
    wait_for_client(&mut host, |host| host.game().is_some());
    assert_eq!(count_moves(&host), 13);
}

#[test]
fn a_seat_survives_a_server_that_runs_with_the_wrong_directory() {
    let [directory, empty_directory] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let process = Process::start(SPARE_LOOPBACK, directory.path());
    let plain_address = format!("ws://{}", process.socket_address).parse().unwrap();
    let mut pair = Pair::start_with_addresses(&FLAGS, process.address.clone(), plain_address, TINY);
    pair.play_to(1);

    let process = process.restart(empty_directory.path());
    wait_for_client(&mut pair.host, is_retrying_after(ErrorCode::WrongIdentity));
    wait_for_client(&mut pair.guest, is_retrying_after(ErrorCode::NoRoom));
    let _process = process.restart(directory.path());
    pair.finish();
}

#[test]
fn repeating_create_does_not_overwrite_an_unreadable_room() {
    let directory = tempfile::tempdir().unwrap();
    let mut ticket = parlour_net::Ticket::to_create("localhost".parse().unwrap());
    let (path, contents) =
        (directory.path().join(format!("rooms/{}.jsonl", ticket.code)), "{\"version\":99}\n");
    fs::create_dir(path.parent().unwrap()).unwrap();
    fs::write(&path, contents).unwrap();
    let process = Process::start(SPARE_LOOPBACK, directory.path());
    ticket.address = process.address.clone();
    let mut client = Client::connect(&FLAGS, ticket, create_entry(TINY), || {});
    assert_eq!(wait_for_close(&mut client), ErrorCode::NotAllowed);
    process.terminate();
    assert_eq!(fs::read_to_string(path).unwrap(), contents);
}
