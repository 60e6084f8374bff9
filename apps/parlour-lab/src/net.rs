//! A load test for a running server.

use std::{
    cell::RefCell,
    time::{Duration, Instant},
};

use anyhow::{Context, bail, ensure};
use async_executor::LocalExecutor;
use async_io::Timer;
use futures_lite::{FutureExt, future};
use game_core::{GameRng, Seed};
use parlour_net::{
    Address, BACKGAMMON, Client, ConnectionState, Entry, FLAGS, Kind, NetworkRules, Player,
    SNOOKER, Ticket, Update, bot::Bot,
};
use serde_json::json;

use crate::run::print_json;

/// A room fails if the server sends nothing for this long.
const RESPONSE_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(clap::Subcommand)]
pub enum Command {
    /// Play many games at once, and time the server's answers
    Soak(Soak),
}

#[derive(clap::Args)]
pub struct Soak {
    /// The server, such as 127.0.0.1:7275 (TLS) or ws://127.0.0.1:7275 (unencrypted)
    #[arg(long)]
    url: Address,
    /// Games at once, spread over Flags, snooker and backgammon
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=10_000))]
    rooms: u32,
    /// How long a player waits before acting
    #[arg(long, value_name = "MS", default_value_t = 250)]
    wait_ms: u64,
    /// A player resigns after this many actions
    #[arg(long, value_name = "N", default_value_t = 100)]
    actions: u32,
    /// Seeds the players' choices, but not the deals and rolls
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        let Command::Soak(soak) = self;
        rlimit::increase_nofile_limit(u64::MAX)?;
        async_io::block_on(parlour_net::list_rooms(&soak.url))
            .with_context(|| format!("cannot use {}", soak.url))?;

        let (started, latencies) = (Instant::now(), RefCell::default());
        let run = SoakRun { soak: &soak, latencies: &latencies };
        let executor = LocalExecutor::new();
        let rooms: Vec<_> =
            (0..soak.rooms).map(|room| executor.spawn(run.run_room(room))).collect();
        let results = rooms.into_iter().map(|room| async_io::block_on(executor.run(room)));
        let failures: Vec<_> = results.filter_map(Result::err).collect();

        let mut latencies = latencies.take();
        latencies.sort_unstable();
        let get_percentile = |percent: usize| {
            let rank = (latencies.len() * percent).div_ceil(100).checked_sub(1)?;
            Some(latencies[rank].as_micros() as f64 / 1000.0)
        };
        print_json(&json!({
            "finished": soak.rooms as usize - failures.len(),
            "failed": failures.len(),
            "actions": latencies.len(),
            "p50_ms": get_percentile(50),
            "p99_ms": get_percentile(99),
            "max_ms": get_percentile(100),
            "seconds": started.elapsed().as_millis() as f64 / 1000.0,
        }))?;
        failures.into_iter().next().map_or(Ok(()), |first| Err(first.context("the first failure")))
    }
}

#[derive(Clone, Copy)]
struct SoakRun<'a> {
    soak: &'a Soak,
    /// From each action to its event.
    latencies: &'a RefCell<Vec<Duration>>,
}

impl SoakRun<'_> {
    async fn run_room(self, number: u32) -> anyhow::Result<()> {
        // Staggers the connections by 1 ms for each room.
        Timer::after(Duration::from_millis(number.into())).await;
        let seed = Seed(self.soak.seed).child(number.into());
        match number % 3 {
            0 => self.run_game(&FLAGS, seed).await,
            1 => self.run_game(&SNOOKER, seed).await,
            _ => self.run_game(&BACKGAMMON, seed).await,
        }
    }

    async fn run_game<R: NetworkRules<Options: Default> + Bot>(
        self,
        kind: &'static Kind<R>,
        seed: Seed,
    ) -> anyhow::Result<()> {
        let (player, options) = (Player::named("First"), R::Options::default());
        let entry = Entry::Create { player, variant: "Soak".into(), options, listed: false };
        let ticket = Ticket::to_create(self.soak.url.clone());
        let invitation = Ticket::to_join(ticket.address.clone(), ticket.code);
        let (mut host, host_task) = Client::new(kind, ticket, entry, || {});
        let (mut guest, guest_task) =
            Client::new(kind, invitation, Entry::Join(Player::named("Second")), || {});

        let (opened, is_open) = async_channel::bounded::<()>(1);
        let guest_task = async {
            _ = is_open.recv().await;
            guest_task.await;
        };
        let connection_tasks = async {
            future::zip(host_task, guest_task).await;
            future::pending().await
        };
        let games = async {
            while host.room().is_none() {
                receive_update(&mut host).await?;
            }
            drop(opened);
            let (first, second) = (seed.child(0).rng(), seed.child(1).rng());
            future::try_zip(self.run_player(&mut host, first), self.run_player(&mut guest, second))
                .await?;
            let [first, second] = [&host, &guest].map(|client| {
                let moves = client.game().into_iter().flat_map(|game| game.moves());
                moves.map(|played| &played.event)
            });
            ensure!(first.eq(second), "the two players saw different games");
            for client in [&mut host, &mut guest] {
                client.leave_room();
                while receive_update(client).await.is_ok() {}
            }
            Ok(())
        };
        connection_tasks.or(games).await
    }

    async fn run_player<R: NetworkRules + Bot>(
        self,
        client: &mut Client<R>,
        mut rng: GameRng,
    ) -> anyhow::Result<()> {
        let (mut action_count, mut sent_at) = (0, None);
        while client.game().is_none_or(|game| game.end().is_none()) {
            if let Some(game) = client.game().filter(|_| client.can_act()) {
                Timer::after(Duration::from_millis(self.soak.wait_ms)).await;
                if action_count < self.soak.actions {
                    client.send_action(&R::choose_quick_action(game.view(), &mut rng));
                    sent_at = Some(Instant::now());
                } else if action_count == self.soak.actions {
                    client.resign();
                }
                action_count += 1;
            }
            if let Update::Moved = receive_update(client).await? {
                self.latencies.borrow_mut().extend(sent_at.take().map(|time| time.elapsed()));
            }
        }
        Ok(())
    }
}

/// Even a lost connection is a failure here, though a client would recover from it.
async fn receive_update<R: NetworkRules>(client: &mut Client<R>) -> anyhow::Result<Update> {
    let timeout = async {
        Timer::after(RESPONSE_TIMEOUT).await;
        None
    };
    let update = client.next().or(timeout).await;
    match (update, client.connection_state()) {
        (_, ConnectionState::Retrying(error) | ConnectionState::Closed(error)) => bail!("{error}"),
        (Some(Update::Rejected(error)), _) => bail!("an action was refused: {error}"),
        (update, _) => update.context("the server sent nothing for 30 s"),
    }
}
