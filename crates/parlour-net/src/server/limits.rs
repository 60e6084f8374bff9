//! Resource limits, in total and for each client address.

use std::{
    collections::HashMap,
    net::{IpAddr, Ipv6Addr},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use crate::socket::DEFAULT_IDLE_TIMEOUT;

const CONNECTIONS_PER_SECOND: f32 = 20.0;
const CONNECTION_BURST: f32 = 200.0;

/// Bounds on a server's memory and time.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Open rooms.
    pub max_rooms: usize,
    /// Open rooms that one address has created. A loopback address may use half of `max_rooms`.
    pub max_rooms_per_address: usize,
    /// Open connections. Keep it below the process's file descriptor limit.
    pub max_connections: usize,
    /// Open connections from one address. A loopback address may use half of `max_connections`.
    pub max_connections_per_address: usize,
    /// Watchers in one room.
    pub max_watchers: usize,
    /// Moves in one round.
    pub max_moves: usize,
    /// Messages queued for one client. A client that exceeds it is disconnected.
    pub max_backlog: usize,
    /// Chat messages that one seat may send at once. Keep it below `max_backlog`, or one player
    /// can disconnect the other.
    pub max_chat_burst: u16,
    /// How long a client may send nothing, including answers to pings.
    pub idle_timeout: Duration,
    /// How long a player must be absent before the opponent may claim the round.
    pub claim_timeout: Duration,
    /// How long a room without connected players is kept, if no round has begun or if both players
    /// have received the result.
    pub unused_room_lifetime: Duration,
    /// How long any other room without connected players is kept.
    pub abandoned_room_lifetime: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            max_rooms: 10_000,
            max_rooms_per_address: 64,
            max_connections: 25_000,
            max_connections_per_address: 128,
            max_watchers: 32,
            max_moves: 20_000,
            max_backlog: 256,
            max_chat_burst: 64,
            idle_timeout: DEFAULT_IDLE_TIMEOUT,
            claim_timeout: Duration::from_mins(2),
            unused_room_lifetime: Duration::from_hours(1),
            abandoned_room_lifetime: Duration::from_hours(14 * 24),
        }
    }
}

impl Limits {
    pub(super) fn get_room_limit(&self, address: IpAddr) -> usize {
        if address.is_loopback() { self.max_rooms.div_ceil(2) } else { self.max_rooms_per_address }
    }

    fn get_connection_limit(&self, address: IpAddr) -> usize {
        let half = self.max_connections.div_ceil(2);
        if address.is_loopback() { half } else { self.max_connections_per_address.min(half) }
    }
}

/// Returns the address that limits apply to: an IPv4 address, or the /64 network of an IPv6 address.
pub fn to_limited_address(ip: IpAddr) -> IpAddr {
    match ip.to_canonical() {
        IpAddr::V6(ip) if !ip.is_loopback() => Ipv6Addr::from_bits(ip.to_bits() >> 64 << 64).into(),
        ip => ip,
    }
}

/// A token bucket.
pub struct RateLimiter {
    tokens_per_second: f32,
    capacity: f32,
    token_count: f32,
    refilled_at: Instant,
}

impl RateLimiter {
    pub fn new(tokens_per_second: f32, capacity: f32) -> Self {
        Self { tokens_per_second, capacity, token_count: capacity, refilled_at: Instant::now() }
    }

    /// Returns whether a token was available.
    pub fn try_take_token(&mut self) -> bool {
        self.refill();
        let is_available = self.token_count >= 1.0;
        self.token_count -= f32::from(is_available);
        is_available
    }

    pub fn return_token(&mut self) {
        self.token_count += 1.0;
    }

    fn refill(&mut self) {
        let elapsed = std::mem::replace(&mut self.refilled_at, Instant::now()).elapsed();
        self.token_count =
            self.capacity.min(self.token_count + elapsed.as_secs_f32() * self.tokens_per_second);
    }
}

/// Counts open connections, and limits their number and rate.
pub struct ConnectionLimiter {
    limits: Limits,
    usage: Mutex<Usage>,
}

#[derive(Default)]
struct Usage {
    connection_count: usize,
    by_address: HashMap<IpAddr, (usize, RateLimiter)>,
}

/// One open connection. Dropping it releases the slot.
pub struct ConnectionPermit {
    limiter: Arc<ConnectionLimiter>,
    address: IpAddr,
}

impl ConnectionLimiter {
    pub fn new(limits: Limits) -> Self {
        Self { limits, usage: Mutex::default() }
    }

    /// Returns `None` if a connection from `ip` would exceed a limit.
    pub fn try_acquire(self: &Arc<Self>, ip: IpAddr) -> Option<ConnectionPermit> {
        let (address, mut usage) = (to_limited_address(ip), self.lock_usage());
        if usage.connection_count >= self.limits.max_connections {
            return None;
        }
        // A raised connection limit raises the rate in proportion.
        let scale = (self.limits.max_connections_per_address as f32 / 128.0).max(1.0);
        let create_entry =
            || (0, RateLimiter::new(CONNECTIONS_PER_SECOND * scale, CONNECTION_BURST * scale));
        let (count, rate_limiter) = usage.by_address.entry(address).or_insert_with(create_entry);
        if *count >= self.limits.get_connection_limit(address)
            || !(address.is_loopback() || rate_limiter.try_take_token())
        {
            return None;
        }
        *count += 1;
        usage.connection_count += 1;
        Some(ConnectionPermit { limiter: self.clone(), address })
    }

    pub fn connection_count(&self) -> usize {
        self.lock_usage().connection_count
    }

    pub fn remove_idle_addresses(&self) {
        self.lock_usage().by_address.retain(|_, (count, rate_limiter)| {
            rate_limiter.refill();
            *count > 0 || rate_limiter.token_count < rate_limiter.capacity
        });
    }

    fn lock_usage(&self) -> MutexGuard<'_, Usage> {
        self.usage.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for ConnectionPermit {
    fn drop(&mut self) {
        let mut usage = self.limiter.lock_usage();
        usage.connection_count -= 1;
        usage.by_address.entry(self.address).and_modify(|(count, _)| *count -= 1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ipv6_network_counts_as_one_address() {
        let limiter = Arc::new(ConnectionLimiter::new(Limits {
            max_connections_per_address: 1,
            ..Limits::default()
        }));
        let acquire = |text: &str| limiter.try_acquire(text.parse().unwrap());
        let permits =
            ["2001:db8::1", "2001:db8:0:1::1", "192.0.2.1"].map(|ip| acquire(ip).unwrap());
        assert!(acquire("2001:db8::2").is_none() && acquire("::ffff:192.0.2.1").is_none());
        drop(permits);
        assert!(acquire("2001:db8::2").is_some());
        assert_eq!(limiter.connection_count(), 0);
    }

    #[test]
    fn short_connections_are_limited_by_rate() {
        let limiter = Arc::new(ConnectionLimiter::new(Limits::default()));
        let count_accepted =
            |ip: [u8; 4]| (0..5000).filter_map(|_| limiter.try_acquire(ip.into())).count();
        assert!((200..2500).contains(&count_accepted([192, 0, 2, 1])));
        assert_eq!(count_accepted([127, 0, 0, 1]), 5000);
    }
}
