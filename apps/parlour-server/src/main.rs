//! Referees Parlour's games of snooker, Flags and backgammon.

use std::{
    io::Write,
    net::{Ipv4Addr, SocketAddr, ToSocketAddrs},
    path::PathBuf,
    process::ExitCode,
};

use anyhow::Context;
use async_signal::{Signal, Signals};
use clap::Parser;
use etcetera::BaseStrategy;
use futures_lite::{StreamExt, future};
use parlour_net::{CertificateFiles, Config, DEFAULT_PORT, Limits, Server};

/// Referees Parlour's games of snooker, Flags and backgammon over WebSocket.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// Where to listen, with or without a port; 0.0.0.0 lets other machines connect
    #[arg(long, value_name = "ADDRESS", value_parser = parse_listen_address)]
    #[arg(default_value_t = SocketAddr::from((Ipv4Addr::LOCALHOST, DEFAULT_PORT)))]
    listen: SocketAddr,
    /// Store rooms in this directory instead of the default
    #[arg(long = "data-dir", value_name = "DIR")]
    data_directory: Option<PathBuf>,
    /// Announce this server on the local network by multicast DNS
    #[arg(long)]
    announce: bool,
    /// Use this PEM certificate chain instead of a generated certificate
    #[arg(long, value_name = "FILE", requires = "key")]
    certificate: Option<PathBuf>,
    /// The PEM private key of --certificate
    #[arg(long, value_name = "FILE", requires = "certificate")]
    key: Option<PathBuf>,
    /// How many open rooms one address may have created
    #[arg(long, value_name = "N", default_value_t = Limits::default().max_rooms_per_address)]
    rooms_per_address: usize,
    /// How many connections one address may have open
    #[arg(long, value_name = "N", default_value_t = Limits::default().max_connections_per_address)]
    connections_per_address: usize,
}

/// File descriptors that connections may not use, so that rooms can always be saved.
const RESERVED_DESCRIPTORS: u64 = 32;

/// Accepts an IP address or a host name, with or without a port. IPv4 is preferred.
fn parse_listen_address(text: &str) -> anyhow::Result<SocketAddr> {
    let with_default_port = || (text.trim_matches(['[', ']']), DEFAULT_PORT).to_socket_addrs();
    let resolved = text.to_socket_addrs().or_else(|_| with_default_port()).ok();
    let address = resolved.and_then(|addresses| addresses.min_by_key(SocketAddr::is_ipv6));
    address.context("an address looks like 0.0.0.0, localhost or 127.0.0.1:7275")
}

fn main() -> ExitCode {
    match run_server(Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("parlour-server: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run_server(arguments: Arguments) -> anyhow::Result<()> {
    log::set_logger(&StderrLogger).expect("no other logger is installed");
    log::set_max_level(log::LevelFilter::Info);
    let get_default_directory = || {
        let base = etcetera::base_strategy::choose_native_strategy();
        base.map(|base| base.data_dir().join("parlour-server"))
    };
    let directory = arguments
        .data_directory
        .map_or_else(get_default_directory, Ok)
        .context("name a directory with --data-dir")?;
    let stop_signals: &[_] = if cfg!(unix) { &[Signal::Int, Signal::Term] } else { &[Signal::Int] };
    let mut signals = Signals::new(stop_signals)?;

    let limits = Limits {
        max_connections: get_connection_limit(),
        max_rooms_per_address: arguments.rooms_per_address,
        max_connections_per_address: arguments.connections_per_address,
        ..Limits::default()
    };
    let server = Server::start(Config {
        data_directory: Some(directory.clone()),
        certificate: arguments
            .certificate
            .zip(arguments.key)
            .map(|(chain_path, key_path)| CertificateFiles { chain_path, key_path }),
        announce: arguments.announce,
        limits,
        ..Config::new(arguments.listen)
    })?;
    // One write, because a script may close the pipe after reading the first line.
    let (address, fingerprint) = (server.address(), server.fingerprint());
    let banner = format!(
        "listening on ws://{address}\nother machines connect with TLS; fingerprint {fingerprint}\n"
    );
    std::io::stdout().write_all(banner.as_bytes())?;
    log::info!(
        "opened {} rooms from {directory:?}; accepting up to {} connections",
        server.room_count(),
        limits.max_connections
    );
    future::block_on(signals.next());
    drop(server);
    log::info!("stopped");
    Ok(())
}

/// Raises the file descriptor limit, which is often only 1,024, and returns how many connections fit under it.
fn get_connection_limit() -> usize {
    let default_limit = Limits::default().max_connections as u64;
    let descriptor_limit = rlimit::increase_nofile_limit(default_limit + RESERVED_DESCRIPTORS)
        .unwrap_or_else(|error| {
            log::warn!("cannot raise the file descriptor limit: {error}");
            256
        });
    descriptor_limit.saturating_sub(RESERVED_DESCRIPTORS).clamp(4, default_limit) as usize
}

struct StderrLogger;

impl log::Log for StderrLogger {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.target().starts_with("parlour")
    }

    fn log(&self, record: &log::Record) {
        if self.enabled(record.metadata()) {
            let line =
                format!("{:.0} {} {}\n", jiff::Timestamp::now(), record.level(), record.args());
            // A closed standard error must not stop the server.
            _ = std::io::stderr().write_all(line.as_bytes());
        }
    }

    fn flush(&self) {}
}
