//! Lost connections, restarts and damaged files.

use std::{
    collections::HashSet,
    fs,
    io::Write,
    path::{Path, PathBuf},
    process::Command,
    sync::{Arc, Mutex},
};

use parlour_net::{
    BACKGAMMON, Client, ConnectionState, Entry, FLAGS, Kind, NetworkRules, SNOOKER, Ticket,
    bot::Bot, protocol::ErrorCode,
};

use crate::{raw::start_proxy, support::*};

#[test]
fn every_message_is_lost_once_and_the_games_continue() {
    let server = start_server();
    let lost = Arc::new(Mutex::new(HashSet::new()));
    let [host, guest] = ["host", "guest"].map(|side| {
        let lost = lost.clone();
        start_proxy(server.address(), move |direction, text| {
            // The remaining claim time differs in every snapshot.
            let key = text.split("claim_wait_millis").next().unwrap().to_owned();
            let round = text.split_once("\"round\":{").map(|(_, round)| round.to_owned());
            let is_new = lost.lock().unwrap().insert((side, direction, round, key));
            (!is_new).then_some(text)
        })
    });
    let options = mines_core::flags::Options { width: 3, height: 2, mines: 3, bombs: false };
    let mut pair = Pair::start_with_addresses(&FLAGS, host, guest, options);
    pair.finish();
    pair.host.request_rematch();
    pair.guest.request_rematch();
    pair.wait_until(|client| client.game().unwrap().round() == 2);
    pair.host.resign();
    pair.wait_until(has_ended);
    pair.finish();
    assert_eq!(server.room_count(), 1, "`create` is idempotent");
    for client in [&mut pair.host, &mut pair.guest] {
        client.leave_room();
        wait_for_close(client);
    }
    wait_until("the room closes", || server.room_count() == 0);

    let lost = lost.lock().unwrap();
    for stage in [
        "create", "join", "resume", "welcome", "ready", "reveal", "act", "moved", "resign", "leave",
    ] {
        assert!(lost.iter().any(|(.., text)| text.contains(&format!("\"{stage}\""))), "{stage}");
    }
}

#[test]
fn a_restarted_client_resumes_from_its_stored_ticket() {
    let server = start_server();
    let mut pair = Pair::start(&BACKGAMMON, server.local(), Default::default());
    pair.play_to(20);
    let stored = serde_json::to_string(pair.guest.ticket()).unwrap();
    let ticket: Ticket = serde_json::from_str(&stored).unwrap();
    pair.guest = Client::connect(&BACKGAMMON, ticket, Entry::Resume, || {});
    pair.play_to(40);
    pair.guest.resign();
    pair.wait_until(has_ended);
    assert_eq!(pair.finish().entries.len(), 40);
}

/// The newest segment of the write-ahead log.
fn find_log_segment(directory: &Path) -> PathBuf {
    let paths = fs::read_dir(directory.join("rooms")).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "wal")).max().unwrap()
}

fn assert_survives_kill<R: NetworkRules<Options: Default> + Bot>(kind: &'static Kind<R>) {
    let directory = tempfile::tempdir().unwrap();
    let mut process = Process::start(SPARE_LOOPBACK, directory.path());
    let listen = process.socket_address.to_string();
    let mut pair = Pair::start(kind, process.address.clone(), Default::default());
    for count in [0, 3, 6] {
        pair.play_to(count);
        // The server is killed while this action is in flight, and in the middle of a write.
        pair.send_due_action();
        drop(process);
        let mut file =
            fs::OpenOptions::new().append(true).open(find_log_segment(directory.path())).unwrap();
        file.write_all(br#"{"seat":"Fi"#).unwrap();
        pair.wait_until(|client| matches!(client.connection_state(), ConnectionState::Retrying(_)));
        process = Process::start(&listen, directory.path());
        pair.wait_until(|client| {
            *client.connection_state() == ConnectionState::Online
                && count_moves(client) == count + 1
        });
    }
    // A move shows that the server has both shares of a hidden deal again, which verification needs.
    pair.play_to(8);
    pair.host.resign();
    pair.wait_until(has_ended);
    assert_eq!(pair.finish().entries.len(), 8);
}

#[test]
fn flags_survives_a_killed_server() {
    assert_survives_kill(&FLAGS);
}

#[test]
fn snooker_survives_a_killed_server() {
    assert_survives_kill(&SNOOKER);
}

#[test]
fn backgammon_survives_a_killed_server() {
    assert_survives_kill(&BACKGAMMON);
}

#[cfg(unix)]
#[test]
fn a_signal_stops_it_cleanly_and_logs_joins_and_leaves() {
    let directory = tempfile::tempdir().unwrap();
    let process = Process::start(SPARE_LOOPBACK, directory.path());
    let Pair { mut host, guest, .. } = Pair::start(&FLAGS, process.address.clone(), TINY);
    drop(guest);
    wait_for_client(&mut host, |host| {
        host.room().unwrap().presence.seats.second != host.room().unwrap().presence.seats.first
    });

    let log = process.terminate();
    wait_for_client(&mut host, is_retrying_after(ErrorCode::Stopping));
    let is_logged = |name, verb| log.lines().any(|line| line.contains(name) && line.contains(verb));
    assert!(is_logged("\"Host\"", "joined") && is_logged("\"Guest\"", "left"), "{log}");
    assert!(
        !log.contains(&host.ticket().code.to_string()),
        "the log must not contain a whole code"
    );
}

#[test]
fn startup_errors_name_their_cause() {
    let (directory, other) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let running = Process::start("127.0.0.1:0", directory.path());
    let taken = running.socket_address.to_string();
    for (flags, directory, error) in [
        (&["--listen", "127.0.0.1:0"][..], &directory, "another server is using that directory"),
        (
            &["--listen", "127.0.0.1:0", "--certificate", "absent.pem", "--key", "absent.pem"],
            &other,
            "cannot read a PEM certificate from \"absent.pem\"",
        ),
        (&["--listen", &taken], &other, "cannot listen on"),
        (&["--listen", "127.0.0.1:0", "--announce"], &other, "listen on 0.0.0.0"),
    ] {
        let run = Command::new(BINARY).args(flags).arg("--data-dir").arg(directory.path()).output();
        let run = run.unwrap();
        assert!(
            !run.status.success() && String::from_utf8_lossy(&run.stderr).contains(error),
            "{run:?}"
        );
    }
}
