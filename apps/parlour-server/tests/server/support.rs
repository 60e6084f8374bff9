//! Servers, and clients that play on them.

use std::{
    io::{BufRead, BufReader},
    net::SocketAddr,
    path::Path,
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use async_io::Timer;
use futures_lite::{FutureExt, future};
use game_core::{GameRng, Seed};
use mines_core::flags;
use parlour_net::{
    Address, Client, Config, ConnectionState, Entry, FLAGS, Kind, Limits, NetworkRules, Player,
    Server, Ticket, Update, bot::Bot, protocol::ErrorCode,
};

/// Other tests bind 127.0.0.1, so none can take a port of this address during a restart.
pub const SPARE_LOOPBACK: &str =
    if cfg!(target_os = "linux") { "127.0.0.2:0" } else { "127.0.0.1:0" };
/// Only a failing test waits this long.
pub const TEST_TIMEOUT: Duration = Duration::from_secs(60);
pub const BINARY: &str = env!("CARGO_BIN_EXE_parlour-server");
pub const TINY: flags::Options = flags::Options { width: 5, height: 4, mines: 9, bombs: false };

pub fn start_server() -> Server {
    start_server_with_limits(Limits::default())
}

pub fn start_server_with_limits(limits: Limits) -> Server {
    Server::start(Config { limits, ..Config::new("127.0.0.1:0".parse().unwrap()) }).unwrap()
}

/// The server binary. Dropping it sends SIGKILL.
pub struct Process {
    pub child: Child,
    /// Pinned to the fingerprint that the server printed.
    pub address: Address,
    pub socket_address: SocketAddr,
}

impl Process {
    pub fn start(listen: &str, directory: &Path) -> Self {
        let mut command = Command::new(BINARY);
        command.args(["--listen", listen, "--data-dir"]).arg(directory);
        Self::spawn(&mut command)
    }

    pub fn spawn(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines().take(2);
        let [listening, identity] = &lines.map(Result::unwrap).collect::<Vec<_>>()[..] else {
            panic!("the server did not start: {:?}", child.wait_with_output());
        };
        let socket_address: SocketAddr =
            listening.strip_prefix("listening on ws://").unwrap().parse().unwrap();
        let fingerprint = identity.rsplit(' ').next().unwrap().parse().unwrap();
        Self {
            child,
            address: Address::from(socket_address).with_fingerprint(fingerprint),
            socket_address,
        }
    }

    /// Kills it, and starts another on the same address.
    pub fn restart(self, directory: &Path) -> Self {
        let listen = self.socket_address.to_string();
        drop(self);
        Self::start(&listen, directory)
    }

    /// Stops it with SIGTERM, and returns its log.
    pub fn terminate(mut self) -> String {
        let pid = self.child.id().to_string();
        assert!(Command::new("sh").args(["-c", "kill -TERM $0", &pid]).status().unwrap().success());
        let log = std::io::read_to_string(self.child.stderr.take().unwrap()).unwrap();
        assert!(self.child.wait().unwrap().success(), "{log}");
        log
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

pub fn wait_until(description: &str, mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < TEST_TIMEOUT, "never happened: {description}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

pub fn run_with_timeout<T>(task: impl Future<Output = T>) -> T {
    let timeout = async {
        Timer::after(TEST_TIMEOUT).await;
        panic!("no event within `TEST_TIMEOUT`")
    };
    future::block_on(task.or(timeout))
}

async fn receive_update<R: NetworkRules>(client: &mut Client<R>) -> Update {
    client
        .next()
        .await
        .unwrap_or_else(|| panic!("the connection ended: {:?}", client.connection_state()))
}

pub fn wait_for_client<R: NetworkRules>(
    client: &mut Client<R>,
    condition: impl Fn(&Client<R>) -> bool,
) {
    while !condition(client) {
        run_with_timeout(receive_update(client));
    }
}

pub fn wait_for_close<R: NetworkRules>(client: &mut Client<R>) -> ErrorCode {
    loop {
        match client.connection_state() {
            ConnectionState::Closed(error) => return error.code,
            _ => _ = run_with_timeout(receive_update(client)),
        }
    }
}

pub fn create_room<R: NetworkRules>(
    kind: &'static Kind<R>,
    address: Address,
    options: R::Options,
) -> Client<R> {
    Client::connect(kind, Ticket::to_create(address), create_entry(options), || {})
}

pub fn create_entry<R: NetworkRules>(options: R::Options) -> Entry<R> {
    Entry::Create { player: Player::named("Host"), variant: "Test".into(), options, listed: true }
}

pub fn is_retrying_after<R: NetworkRules>(expected: ErrorCode) -> impl Fn(&Client<R>) -> bool {
    move |client| matches!(client.connection_state(), ConnectionState::Retrying(error) if error.code == expected)
}

pub fn enter_room<R: NetworkRules>(
    address: Address,
    room: &Client<R>,
    entry: Entry<R>,
) -> Client<R> {
    Client::connect(
        Kind::find().unwrap(),
        Ticket::to_join(address, room.ticket().code),
        entry,
        || {},
    )
}

pub fn count_moves<R: NetworkRules>(client: &Client<R>) -> usize {
    client.game().map_or(0, |game| game.moves().len())
}

pub fn has_ended<R: NetworkRules>(client: &Client<R>) -> bool {
    client.game().is_some_and(|game| game.end().is_some())
}

pub struct Pair<R: NetworkRules> {
    pub host: Client<R>,
    pub guest: Client<R>,
    rng: GameRng,
}

impl<R: NetworkRules + Bot> Pair<R> {
    pub fn start(kind: &'static Kind<R>, address: Address, options: R::Options) -> Self {
        Self::start_with_addresses(kind, address.clone(), address, options)
    }

    /// `host` and `guest` are two addresses of the same server.
    pub fn start_with_addresses(
        kind: &'static Kind<R>,
        host: Address,
        guest: Address,
        options: R::Options,
    ) -> Self {
        let mut host = create_room(kind, host, options);
        wait_for_client(&mut host, |host| host.room().is_some());
        let guest = enter_room(guest, &host, Entry::Join(Player::named("Guest")));
        Self::from_clients(host, guest)
    }

    pub fn resume(kind: &'static Kind<R>, tickets: [Ticket; 2]) -> Self {
        let [host, guest] =
            tickets.map(|ticket| Client::connect(kind, ticket, Entry::Resume, || {}));
        Self::from_clients(host, guest)
    }

    pub fn from_clients(host: Client<R>, guest: Client<R>) -> Self {
        let mut pair = Self { host, guest, rng: Seed(1).rng() };
        pair.wait_until(|client| client.game().is_some());
        pair
    }

    /// Polls both clients until `condition` holds for both.
    pub fn wait_until(&mut self, condition: impl Fn(&Client<R>) -> bool) {
        while !(condition(&self.host) && condition(&self.guest)) {
            self.poll_clients();
        }
    }

    /// Plays until both clients have `count` moves, or the round has ended.
    pub fn play_to(&mut self, count: usize) {
        while [&self.host, &self.guest]
            .iter()
            .any(|client| count_moves(client) < count && !has_ended(client))
        {
            self.send_action_below(count);
            self.poll_clients();
        }
    }

    pub fn send_due_action(&mut self) {
        self.send_action_below(usize::MAX);
    }

    fn send_action_below(&mut self, count: usize) {
        for client in [&mut self.host, &mut self.guest] {
            if client.can_act() && count_moves(client) < count {
                client.send_action(&R::choose_quick_action(
                    client.game().unwrap().view(),
                    &mut self.rng,
                ));
            }
        }
    }

    pub fn start_rematch(&mut self) {
        let round = self.host.game().unwrap().round();
        self.host.request_rematch();
        self.guest.request_rematch();
        self.wait_until(|client| client.game().unwrap().round() == round + 1);
    }

    /// Plays to the end, and returns the record that both clients verified.
    pub fn finish(&mut self) -> game_core::Record<R> {
        self.play_to(usize::MAX);
        self.finish_without_moves()
    }

    pub fn finish_without_moves(&mut self) -> game_core::Record<R> {
        self.wait_until(has_ended);
        let record = self.host.verify().unwrap();
        assert_eq!(self.guest.verify().unwrap(), record);
        record
    }

    pub fn receive_update(&mut self) -> Update {
        run_with_timeout(receive_update(&mut self.host).or(receive_update(&mut self.guest)))
    }

    fn poll_clients(&mut self) {
        if let Update::Rejected(error) = self.receive_update() {
            assert!(error.code.is_retryable(), "{error:?}");
        }
    }
}

/// Asserts that a whole game can be played on the server.
pub fn assert_server_responsive(address: Address) {
    Pair::start(&FLAGS, address, TINY).finish();
}
