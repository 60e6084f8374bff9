//! Limits for each address, the health check and the metrics.

use parlour_net::{Config, FLAGS, Limits, Server};
use serde_json::json;

use crate::{
    raw::{RawClient, fetch_http, format_create_request},
    support::*,
};

fn create_room_as(server: &Server, client_ip: &str) -> RawClient {
    let client = RawClient::connect_as(server.address(), Some(client_ip)).unwrap();
    client.with_request(format_create_request("flags", json!({}), json!({"name": "A"})))
}

#[test]
fn one_address_cannot_take_all_rooms_even_across_a_restart() {
    let directory = tempfile::tempdir().unwrap();
    let config = Config {
        data_directory: Some(directory.path().into()),
        ..Config::new("127.0.0.1:0".parse().unwrap())
    };
    let server = Server::start(config.clone()).unwrap();
    for _ in 0..Limits::default().max_rooms_per_address {
        create_room_as(&server, "192.0.2.1").expect("welcome");
    }
    drop(server);
    let server = Server::start(config).unwrap();
    // A client cannot choose its address: the proxy appends the true one.
    create_room_as(&server, "192.0.2.2, 192.0.2.1").assert_error(
        "closed",
        "busy",
        "at most 64 open rooms",
    );
    create_room_as(&server, "192.0.2.2").expect("welcome");
    assert_server_responsive(server.local());
}

#[test]
fn one_address_cannot_take_all_connections() {
    let server =
        start_server_with_limits(Limits { max_connections_per_address: 3, ..Limits::default() });
    let connect_as = |ip| RawClient::connect_as(server.address(), Some(ip));
    let idle: Vec<_> = (0..10).filter_map(|_| connect_as("192.0.2.1")).collect();
    assert_eq!(idle.len(), 3);
    create_room_as(&server, "192.0.2.2").expect("welcome");
    drop(idle);
    wait_until("a connection is accepted again", || connect_as("192.0.2.1").is_some());
}

#[cfg(target_os = "linux")]
#[test]
fn a_flood_from_one_loopback_address_leaves_half_of_the_connections() {
    let server = start_server_with_limits(Limits { max_connections: 20, ..Limits::default() });
    let connect_from_other_address = |_| {
        let socket =
            socket2::Socket::new(socket2::Domain::IPV4, socket2::Type::STREAM, None).unwrap();
        socket.bind(&"127.0.0.3:0".parse::<std::net::SocketAddr>().unwrap().into()).unwrap();
        socket.connect(&server.address().into()).map(|()| socket).unwrap()
    };
    let _idle: Vec<_> = (0..40).map(connect_from_other_address).collect();
    assert_server_responsive(server.local());
    assert!(
        fetch_http(server.address(), "/metrics", "")
            .contains("parlour_connections_rejected_total 30\n")
    );
}

#[test]
fn health_is_public_and_metrics_are_for_loopback_only() {
    let directory = tempfile::tempdir().unwrap();
    let process = Process::start("127.0.0.1:0", directory.path());
    let mut pair = Pair::start(&FLAGS, process.address.clone(), Default::default());
    pair.play_to(3);
    let fetch = |path, headers| fetch_http(process.socket_address, path, headers);
    wait_until("all actions are counted", || {
        fetch("/metrics", "").contains("\nparlour_actions_total 3\n")
    });
    let metrics = fetch("/metrics", "");
    for line in [
        "HTTP/1.1 200 OK",
        "# TYPE parlour_rooms gauge",
        "parlour_rooms 1",
        "parlour_storage_failed_writes_total 0",
    ] {
        assert!(metrics.lines().any(|actual| actual == line), "{line} in {metrics}");
    }
    let forwarded = "X-Forwarded-For: 192.0.2.1\r\n";
    assert!(fetch("/metrics", forwarded).starts_with("HTTP/1.1 403"));
    assert!(fetch("/health", forwarded).ends_with("\r\n\r\nok\n"));
    assert!(fetch("/", "").starts_with("HTTP/1.1 404"));
}
