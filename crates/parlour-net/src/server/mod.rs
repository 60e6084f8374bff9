//! The server: a small thread pool that runs one task for each connection.

mod connection;
mod http;
mod journal;
mod limits;
mod metrics;
pub(crate) mod outbox;
pub(crate) mod registry;
mod room;
mod round;
mod store;

use std::{
    io,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener},
    num::NonZero,
    path::PathBuf,
    sync::Arc,
    thread::{self, JoinHandle},
    time::Duration,
};

use async_channel::{Receiver, Sender};
use async_executor::Executor;
use async_io::{Async, Timer};
use futures_lite::{FutureExt, future};
use limits::ConnectionLimiter;
pub use limits::Limits;
use metrics::Metrics;
use registry::RoomRegistry;
use socket2::{Domain, Type};

use crate::{
    Address, CertificateFiles, DiscoveryError, Fingerprint, IdentityError, RoomCode,
    discovery::Announcement, tls::Identity,
};

const MAX_THREADS: usize = 8;
/// By default the kernel would buffer megabytes for each client that does not read.
const SEND_BUFFER_BYTES: usize = 64 << 10;
/// After a restart, all clients reconnect at about the same time.
const LISTEN_BACKLOG: i32 = 4096;
const ACCEPT_RETRY_DELAY: Duration = Duration::from_millis(250);
const MAX_EXPIRY_INTERVAL: Duration = Duration::from_mins(1);

/// The configuration of a [`Server`].
#[derive(Clone, Debug)]
pub struct Config {
    /// The address to listen on. Port 0 selects a free port.
    pub listen: SocketAddr,
    /// Where rooms and the generated TLS key are stored. Without it, both last only as long as the server.
    pub data_directory: Option<PathBuf>,
    /// A certificate to use instead of the generated one.
    pub certificate: Option<CertificateFiles>,
    /// Whether to announce the server by multicast DNS.
    pub announce: bool,
    /// Whether only the rooms that were passed to [`Server::allow_room`] can be created.
    pub is_private: bool,
    /// Resource limits.
    pub limits: Limits,
}

impl Config {
    /// Configures a server that stores nothing and is not announced.
    pub fn new(listen: SocketAddr) -> Self {
        Self {
            listen,
            data_directory: None,
            certificate: None,
            announce: false,
            is_private: false,
            limits: Limits::default(),
        }
    }
}

/// A server failed to start.
#[derive(Debug, thiserror::Error)]
pub enum StartError {
    /// The address is in use, or does not belong to this machine.
    #[error("cannot listen on {0}: {1}")]
    Listen(SocketAddr, io::Error),
    /// The data directory is inaccessible or locked.
    #[error("cannot keep rooms in {0:?}: {1}")]
    DataDirectory(PathBuf, io::Error),
    /// The TLS certificate or key is unusable.
    #[error(transparent)]
    Identity(#[from] IdentityError),
    /// `announce` is set, but `listen` is a loopback address.
    #[error("other machines cannot reach {0}, so it cannot be announced; listen on 0.0.0.0")]
    Loopback(SocketAddr),
    /// The announcement failed.
    #[error(transparent)]
    Announce(#[from] DiscoveryError),
}

/// The state that all connection tasks share.
struct ServerState {
    registry: RoomRegistry,
    identity: Identity,
    limiter: Arc<ConnectionLimiter>,
    metrics: Arc<Metrics>,
    /// Closes when the server is dropped.
    stop_signal: Receiver<()>,
}

/// A running server. Dropping it notifies the clients, and blocks until it has stopped.
pub struct Server {
    address: SocketAddr,
    state: Arc<ServerState>,
    stop_sender: Sender<()>,
    threads: Vec<JoinHandle<()>>,
    _announcement: Option<Announcement>,
}

impl Server {
    /// Loads the stored rooms and the TLS identity, and starts listening.
    ///
    /// # Errors
    /// If the address, the data directory or the certificate in `config` cannot be used.
    pub fn start(config: Config) -> Result<Self, StartError> {
        let Config { listen, data_directory, certificate, announce, is_private, limits } = config;
        if announce && listen.ip().is_loopback() {
            return Err(StartError::Loopback(listen));
        }
        let (listener, address) =
            bind_listener(listen).map_err(|error| StartError::Listen(listen, error))?;
        let (data_directory, metrics) = (data_directory.as_deref(), Arc::<Metrics>::default());
        // This locks the directory, so no other server can generate a key in it.
        let registry = RoomRegistry::open(data_directory, limits, is_private, metrics.clone())
            .map_err(|error| {
                StartError::DataDirectory(
                    data_directory.map(PathBuf::from).unwrap_or_default(),
                    error,
                )
            })?;
        let identity = match &certificate {
            Some(files) => Identity::from_files(files)?,
            None => Identity::load_or_generate(data_directory)?,
        };
        let announcement = announce.then(|| Announcement::start(address)).transpose()?;

        let (stop_sender, stop_signal) = async_channel::bounded(1);
        let limiter = Arc::new(ConnectionLimiter::new(limits));
        let state = Arc::new(ServerState { registry, identity, limiter, metrics, stop_signal });
        // Every task holds a `task_guard`, so the channel closes when the last task has ended.
        let (task_guard, tasks_ended) = async_channel::bounded::<()>(1);
        let executor = Arc::new(Executor::new());
        executor
            .spawn(run_listener(listener, state.clone(), executor.clone(), task_guard))
            .detach();
        let spawn_thread = |_| {
            let (executor, tasks_ended) = (executor.clone(), tasks_ended.clone());
            thread::spawn(move || _ = async_io::block_on(executor.run(tasks_ended.recv())))
        };
        let core_count = thread::available_parallelism().map_or(1, NonZero::get);
        let threads = (0..core_count.clamp(2, MAX_THREADS)).map(spawn_thread).collect();
        Ok(Self { address, state, stop_sender, threads, _announcement: announcement })
    }

    /// The address that it listens on.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// The fingerprint of its TLS key.
    pub fn fingerprint(&self) -> Fingerprint {
        self.state.identity.fingerprint
    }

    /// The pinned address for a client on this machine.
    pub fn local(&self) -> Address {
        let ip = match self.address.ip() {
            IpAddr::V4(Ipv4Addr::UNSPECIFIED) => Ipv4Addr::LOCALHOST.into(),
            IpAddr::V6(Ipv6Addr::UNSPECIFIED) => Ipv6Addr::LOCALHOST.into(),
            ip => ip,
        };
        Address::from(SocketAddr::new(ip, self.address.port())).with_fingerprint(self.fingerprint())
    }

    /// Lets the holder of the [`Ticket`](crate::Ticket) for `code` create that room on a private server.
    pub fn allow_room(&self, code: RoomCode) {
        self.state.registry.allow_room(code);
    }

    /// The number of open rooms.
    pub fn room_count(&self) -> usize {
        self.state.registry.room_count()
    }

    /// The number of open connections.
    pub fn connection_count(&self) -> usize {
        self.state.limiter.connection_count()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.stop_sender.close();
        self.threads.drain(..).for_each(|thread| _ = thread.join());
    }
}

fn bind_listener(address: SocketAddr) -> io::Result<(Async<TcpListener>, SocketAddr)> {
    let socket = socket2::Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    // On Windows this option would let two servers share a port.
    socket.set_reuse_address(cfg!(unix))?;
    socket.set_send_buffer_size(SEND_BUFFER_BYTES)?;
    socket.bind(&address.into())?;
    socket.listen(LISTEN_BACKLOG)?;
    let listener = TcpListener::from(socket);
    let address = listener.local_addr()?;
    Ok((Async::new(listener)?, address))
}

async fn run_listener(
    listener: Async<TcpListener>,
    state: Arc<ServerState>,
    executor: Arc<Executor<'static>>,
    task_guard: Sender<()>,
) {
    let accept_connections = async {
        loop {
            match listener.accept().await {
                Ok((tcp, peer)) => {
                    let peer = peer.ip().to_canonical();
                    if let Some(permit) = state.limiter.try_acquire(peer) {
                        state.metrics.accepted_connections.add(1);
                        let (state, task_guard) = (state.clone(), task_guard.clone());
                        let task = async move {
                            connection::serve_connection(tcp, peer, permit, &state).await;
                            drop((state, task_guard));
                        };
                        executor.spawn(task).detach();
                    } else {
                        state.metrics.rejected_connections.add(1);
                    }
                }
                Err(error) => {
                    log::warn!("cannot accept a connection: {error}");
                    Timer::after(ACCEPT_RETRY_DELAY).await;
                }
            }
            future::yield_now().await;
        }
    };
    let expire_rooms = async {
        loop {
            Timer::after(state.registry.limits.unused_room_lifetime.min(MAX_EXPIRY_INTERVAL)).await;
            state.registry.remove_expired_rooms().await;
            state.limiter.remove_idle_addresses();
        }
    };
    _ = state.stop_signal.recv().or(expire_rooms).or(accept_connections).await;
}
