//! Discovery, between two network namespaces that are joined to nothing but each other.
#![cfg(target_os = "linux")]

use std::{
    env,
    io::{BufRead, BufReader, Write},
    process::{Command, Stdio},
};

use parlour_net::{ServerBrowser, list_rooms};

use crate::support::*;

const IN_NAMESPACE_VARIABLE: &str = "PARLOUR_TEST_IN_NAMESPACE";

fn create_namespace_command(script: &str) -> Command {
    let mut command = Command::new("unshare");
    command.args(["--net", "sh", "-ec", &format!("PATH=$PATH:/usr/sbin:/sbin; {script}")]);
    command
}

#[test]
fn a_lobby_finds_an_announced_server_until_it_stops() {
    if env::var_os(IN_NAMESPACE_VARIABLE).is_some() {
        return run_lobby();
    }
    let probe = create_namespace_command("ip link add one type veth peer name two").output();
    if !probe.is_ok_and(|run| run.status.success()) {
        assert!(env::var_os("CI").is_none(), "CI must be able to create network namespaces");
        // Written directly, because the test harness captures `eprintln!`.
        let reason =
            "skipped discovery: it needs iproute2 and the right to make network namespaces";
        return writeln!(std::io::stderr(), "{reason}").unwrap();
    }

    let mut lobby = create_namespace_command(
        "echo apart; read _; ip link set lo up; ip addr add 192.0.2.2/24 dev guest
         ip link set guest up; exec \"$0\" --nocapture discovery::",
    );
    lobby.arg(env::current_exe().unwrap()).env(IN_NAMESPACE_VARIABLE, "1");
    let mut lobby = lobby.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut output_lines = BufReader::new(lobby.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(output_lines.next().unwrap(), "apart");

    let directory = tempfile::tempdir().unwrap();
    let mut server = create_namespace_command(
        "ip link set lo up; ip link add host type veth peer name guest netns \"$1\"
         ip addr add 192.0.2.1/24 dev host; ip link set host up
         exec \"$0\" --listen 0.0.0.0 --announce --data-dir \"$2\"",
    );
    let server =
        Process::spawn(server.arg(BINARY).arg(lobby.id().to_string()).arg(directory.path()));
    // The link between the two must outlast the server, to deliver its goodbye packet.
    let _namespace = std::fs::File::open(format!("/proc/{}/ns/net", server.child.id())).unwrap();
    writeln!(lobby.stdin.take().unwrap()).unwrap();

    assert!(output_lines.any(|line| line.ends_with("played")));
    server.terminate();
    output_lines.for_each(drop);
    assert!(lobby.wait().unwrap().success());
}

fn run_lobby() {
    let mut browser = ServerBrowser::start().unwrap();
    wait_until("the server is found", || !browser.list_servers().is_empty());
    let address: parlour_net::Address = "192.0.2.1".parse().unwrap();
    assert_eq!(browser.list_servers(), [[address.clone()]]);
    assert_eq!(run_with_timeout(list_rooms(&address)), Ok(Vec::new()));
    // Off loopback, an unencrypted request is refused whatever address it claims to forward.
    let response = crate::raw::fetch_http(
        "192.0.2.1:7275".parse().unwrap(),
        "/health",
        "X-Forwarded-For: 127.0.0.1\r\n",
    );
    assert!(response.starts_with("HTTP/1.1 426"), "{response}");
    assert_server_responsive(address);
    println!("played");
    wait_until("the server is forgotten", || browser.list_servers().is_empty());
}
