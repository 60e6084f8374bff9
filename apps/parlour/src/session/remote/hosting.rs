//! The server that runs inside the app while the player hosts a room.

use std::{
    net::{Ipv4Addr, SocketAddr},
    sync::Arc,
};

use bevy::prelude::*;
use parlour_net::{Config, DEFAULT_PORT, Limits, Server, StartError};
use parlour_storage::Reply;

use super::seats::SavedSeats;
use crate::storage::StorageWorker;

const DIRECTORY_NAME: &str = "hosted";
/// Far below the usual limit of 1,024 file descriptors, which the app's own files share.
const MAX_CONNECTIONS: usize = 200;

/// Which interfaces the app may use.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq)]
pub enum NetworkScope {
    /// No multicast DNS, and the hosted server listens on loopback. For tests.
    Loopback,
    LocalNetwork,
}

/// It starts and stops on the I/O worker, which orders both against the lock on its directory.
#[derive(Resource, Default)]
pub struct HostedServer {
    running: Option<Arc<Server>>,
    starting: Option<Reply<Result<Server, StartError>>>,
}

impl HostedServer {
    /// Returns the server, or `None` while it is starting. Each `Arc` keeps it running.
    pub(super) fn poll_server(
        &mut self,
        seats: &SavedSeats,
        scope: NetworkScope,
        storage: &StorageWorker,
    ) -> Option<Result<Arc<Server>, StartError>> {
        match Reply::take_if_ready(&mut self.starting) {
            Some(Ok(server)) => self.running = Some(Arc::new(server)),
            Some(Err(error)) => return Some(Err(error)),
            None if self.running.is_none() && self.starting.is_none() => {
                // Guests reconnect to the port that they know.
                let known_port = seats
                    .seats
                    .iter()
                    .find_map(|seat| seat.hosted_port)
                    .or(seats.undelivered_result_port);
                let start = move |storage: &mut parlour_storage::Storage| {
                    start_server(storage.resolve_path(DIRECTORY_NAME), scope, known_port)
                };
                self.starting = Some(storage.enqueue_task_with_result(start));
            }
            None => {}
        }
        self.running.clone().map(Ok)
    }
}

fn start_server(
    directory: std::path::PathBuf,
    scope: NetworkScope,
    known_port: Option<u16>,
) -> Result<Server, StartError> {
    let (ip, default_port) = match scope {
        NetworkScope::Loopback => (Ipv4Addr::LOCALHOST, 0),
        NetworkScope::LocalNetwork => (Ipv4Addr::UNSPECIFIED, DEFAULT_PORT),
    };
    let start_on_port = |port| {
        Server::start(Config {
            data_directory: Some(directory.clone()),
            announce: scope == NetworkScope::LocalNetwork,
            is_private: true,
            limits: Limits {
                max_connections: MAX_CONNECTIONS,
                max_connections_per_address: 16,
                ..default()
            },
            ..Config::new(SocketAddr::from((ip, port)))
        })
    };
    match start_on_port(known_port.unwrap_or(default_port)) {
        Err(StartError::Listen(..)) => start_on_port(0),
        result => result,
    }
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<HostedServer>()
        .add_systems(PostUpdate, (serve_undelivered_result, stop_idle_server).chain());
}

/// Runs the server from startup until a guest who was away at the end has received the result.
fn serve_undelivered_result(
    mut server: ResMut<HostedServer>,
    mut seats: ResMut<SavedSeats>,
    scope: Res<NetworkScope>,
    storage: Res<StorageWorker>,
    mut has_failed: Local<bool>,
) {
    if seats.undelivered_result_port.is_none() || *has_failed {
        return;
    }
    match server.poll_server(&seats, *scope, &storage) {
        Some(Ok(server)) => {
            let own_room_count =
                seats.seats.iter().filter(|seat| seat.hosted_port.is_some()).count();
            // A connection that holds the server may still be showing that result.
            let is_delivered =
                Arc::strong_count(&server) == 2 && server.room_count() <= own_room_count;
            seats.undelivered_result_port.take_if(|_| is_delivered);
        }
        // Another window is running the server.
        Some(Err(_)) => *has_failed = true,
        None => {}
    }
}

fn stop_idle_server(mut server: ResMut<HostedServer>, storage: Res<StorageWorker>) {
    let is_idle = |server: &mut Arc<Server>| {
        Arc::strong_count(server) == 1 && server.room_count() == 0 && server.connection_count() == 0
    };
    if let Some(server) = server.running.take_if(is_idle) {
        storage.enqueue_task(|_| drop(server));
    }
}
