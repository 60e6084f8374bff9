//! Encryption, server authentication, and who may learn a code or create a room.

use std::{
    fs,
    io::{self, Read, Write},
    net::{SocketAddr, TcpListener, TcpStream},
    process::Command,
    sync::{Arc, Mutex},
    thread,
};

use parlour_net::{
    Address, Client, Config, Entry, FLAGS, Player, Server, Ticket, find_room, list_rooms,
    protocol::ErrorCode,
};

use crate::support::*;

/// Forwards TCP connections to `server`, and records what clients send.
fn start_recording_relay(server: SocketAddr) -> (Address, Arc<Mutex<Vec<u8>>>) {
    let (listener, recording) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::<Mutex<Vec<u8>>>::default());
    let result = (listener.local_addr().unwrap().into(), recording.clone());
    thread::spawn(move || {
        for mut client in listener.incoming().map(Result::unwrap) {
            let (mut upstream, recording) =
                (TcpStream::connect(server).unwrap(), recording.clone());
            let (mut source, mut target) =
                (upstream.try_clone().unwrap(), client.try_clone().unwrap());
            thread::spawn(move || io::copy(&mut source, &mut target));
            thread::spawn(move || -> io::Result<()> {
                let mut buffer = [0; 4096];
                while let count @ 1.. = client.read(&mut buffer)? {
                    recording.lock().unwrap().extend(&buffer[..count]);
                    upstream.write_all(&buffer[..count])?;
                }
                upstream.shutdown(std::net::Shutdown::Both)
            });
        }
    });
    result
}

#[test]
fn a_bare_address_uses_tls_and_pins_the_key_on_first_use() {
    let server = start_server();
    let (relay, recording) = start_recording_relay(server.address());
    let mut pair = Pair::start(&FLAGS, relay.to_string().parse().unwrap(), TINY);
    pair.finish();
    assert_eq!(pair.guest.ticket().address, relay.with_fingerprint(server.fingerprint()));
    let recording = recording.lock().unwrap();
    assert_eq!(recording[..2], [0x16, 0x03], "a TLS handshake record");
    assert!(!String::from_utf8_lossy(&recording).to_lowercase().contains("websocket"));
}

#[test]
fn a_server_with_another_key_receives_no_request() {
    let (server, other_server) = (start_server(), start_server());
    let address = other_server.local().with_fingerprint(server.fingerprint());
    assert_eq!(
        wait_for_close(&mut create_room(&FLAGS, address.clone(), TINY)),
        ErrorCode::WrongIdentity
    );
    assert_eq!(run_with_timeout(list_rooms(&address)).unwrap_err().code, ErrorCode::WrongIdentity);
    assert_eq!(other_server.room_count(), 0);
}

#[test]
fn a_seat_follows_only_the_key_that_it_pinned() {
    let (server, other_server) = (start_server(), start_server());
    let moved = "192.0.2.9:4000".parse::<Address>().unwrap().with_fingerprint(server.fingerprint());
    let ticket = Ticket::to_create(server.local());
    assert_eq!(ticket.relocate(&moved).unwrap().address, moved);
    for address in
        [other_server.local(), moved.without_fingerprint(), "wss://example.org".parse().unwrap()]
    {
        assert_eq!(ticket.relocate(&address), None, "{address}");
    }
}

#[test]
fn a_code_alone_finds_its_room_among_others_with_the_same_prefix() {
    let server = start_server();
    let create_ticket = || Ticket::to_create(server.local());
    let first = create_ticket();
    let has_same_prefix =
        |ticket: &Ticket| ticket.code.to_string()[..2] == first.code.to_string()[..2];
    let mut tickets: Vec<_> =
        std::iter::repeat_with(create_ticket).filter(has_same_prefix).take(4).collect();
    let absent_code = tickets.pop().unwrap().code;
    let mut hosts: Vec<_> = tickets
        .into_iter()
        .map(|ticket| Client::connect(&FLAGS, ticket, create_entry(TINY), || {}))
        .collect();
    hosts.iter_mut().for_each(|host| wait_for_client(host, |host| host.room().is_some()));

    let unpinned = server.local().without_fingerprint();
    for code in hosts.iter().map(|host| host.ticket().code) {
        let (address, room) = run_with_timeout(find_room(&unpinned, code)).unwrap();
        assert_eq!((address, room.code), (server.local(), code));
    }
    assert_eq!(
        run_with_timeout(find_room(&unpinned, absent_code)).unwrap_err().code,
        ErrorCode::NoRoom
    );
}

/// A mock server with its own key, which records each request and forwards it to `upstream`.
#[test]
fn a_server_that_relays_the_proof_is_not_told_the_code() {
    let upstream = start_server();
    let mut host = create_room(&FLAGS, upstream.local(), TINY);
    wait_for_client(&mut host, |host| host.room().is_some());
    let code = host.ticket().code;

    let identity = rcgen::generate_simple_self_signed(["localhost".into()]).unwrap();
    let key = rustls::pki_types::PrivateKeyDer::Pkcs8(identity.signing_key.serialize_der().into());
    #[expect(deprecated, reason = "it selects the only provider that is compiled in")]
    let config = rustls::ServerConfig::builder()
        .with_no_client_auth()
        .with_single_cert(vec![identity.cert.into()], key)
        .unwrap();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (address, upstream_address) = (listener.local_addr().unwrap().into(), upstream.address());
    let (sender, requests) = std::sync::mpsc::channel();
    thread::spawn(move || {
        for tcp in listener.incoming().map(Result::unwrap) {
            let connection = rustls::ServerConnection::new(Arc::new(config.clone())).unwrap();
            let mut socket =
                tungstenite::accept(rustls::StreamOwned::new(connection, tcp)).unwrap();
            let request = socket.read().unwrap();
            sender.send(request.to_string()).unwrap();
            let mut forwarded =
                crate::raw::RawClient::connect_as(upstream_address, None).unwrap().socket;
            forwarded.send(request).unwrap();
            socket.send(forwarded.read().unwrap()).unwrap();
        }
    });

    assert_eq!(run_with_timeout(find_room(&address, code)).unwrap_err().code, ErrorCode::NoRoom);
    let requests: Vec<_> = requests.try_iter().collect();
    assert!(requests.len() == 1 && requests[0].contains("locate"), "{requests:?}");
    assert!(!requests[0].contains(&code.to_string()[6..]), "{requests:?}");
}

#[test]
fn a_private_server_creates_only_its_owners_rooms() {
    let server =
        Server::start(Config { is_private: true, ..Config::new("127.0.0.1:0".parse().unwrap()) })
            .unwrap();
    assert_eq!(
        wait_for_close(&mut create_room(&FLAGS, server.local(), TINY)),
        ErrorCode::NotAllowed
    );
    let ticket = Ticket::to_create(server.local());
    server.allow_room(ticket.code);
    let mut host = Client::connect(&FLAGS, ticket, create_entry(TINY), || {});
    wait_for_client(&mut host, |host| host.room().is_some());
    let guest = enter_room(server.local(), &host, Entry::Join(Player::named("Guest")));
    Pair::from_clients(host, guest).finish();
}

#[test]
fn the_generated_key_is_private_and_survives_a_restart() {
    let directory = tempfile::tempdir().unwrap();
    let process = Process::start(SPARE_LOOPBACK, directory.path());
    let address = process.address.clone();
    assert_eq!(process.restart(directory.path()).address, address);
    #[cfg(unix)]
    {
        let permissions = directory.path().join("identity.pem").metadata().unwrap().permissions();
        assert_eq!(std::os::unix::fs::PermissionsExt::mode(&permissions) & 0o077, 0);
    }
}

/// The roots are read once for each process, so the client runs in a child process.
#[test]
fn an_operators_certificate_is_verified_against_the_trusted_roots() {
    const PORT_VARIABLE: &str = "PARLOUR_TEST_TRUSTED_PORT";
    if let Ok(port) = std::env::var(PORT_VARIABLE) {
        let url: Address = format!("wss://localhost:{port}").parse().unwrap();
        let bare = format!("localhost:{port}").parse().unwrap();
        let mut pair = Pair::start_with_addresses(&FLAGS, url.clone(), bare, TINY);
        assert_eq!(pair.guest.ticket().address, url, "a renewed certificate must stay acceptable");
        pair.finish();
        return;
    }
    let directory = tempfile::tempdir().unwrap();
    let identity = rcgen::generate_simple_self_signed(["localhost".into()]).unwrap();
    let [certificate_path, key_path] =
        ["certificate.pem", "key.pem"].map(|name| directory.path().join(name));
    fs::write(&certificate_path, identity.cert.pem()).unwrap();
    fs::write(&key_path, identity.signing_key.serialize_pem()).unwrap();
    let mut command = Command::new(BINARY);
    command.args(["--listen", "localhost:0", "--data-dir"]).arg(directory.path());
    let process = Process::spawn(
        command.arg("--certificate").arg(&certificate_path).arg("--key").arg(key_path),
    );
    let port = process.socket_address.port();

    let error = run_with_timeout(list_rooms(&format!("wss://localhost:{port}").parse().unwrap()))
        .unwrap_err();
    assert!(error.message.contains("certificate is untrusted"), "{error}");
    let mut client = Command::new(std::env::current_exe().unwrap());
    client
        .arg("security::an_operators_certificate")
        .env(PORT_VARIABLE, port.to_string())
        .env("SSL_CERT_FILE", certificate_path);
    let output = client.output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("1 passed"), "{output:?}");
}
