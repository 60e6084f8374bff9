//! Counters for the health check and for Prometheus.

use std::{
    fmt::Write,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

/// How long a failed write makes the server unhealthy, unless a later write succeeds.
const UNHEALTHY_DURATION: Duration = Duration::from_secs(30);

#[derive(Default)]
pub struct Counter(AtomicU64);

impl Counter {
    pub fn add(&self, amount: usize) {
        self.0.fetch_add(amount as u64, Relaxed);
    }
}

#[derive(Default)]
pub struct Metrics {
    pub accepted_connections: Counter,
    pub rejected_connections: Counter,
    pub actions: Counter,
    writes: Counter,
    failed_writes: Counter,
    syncs: Counter,
    write_failed_at: Mutex<Option<Instant>>,
}

impl Metrics {
    pub fn record_write_batch(&self, write_count: usize, is_durable: bool) {
        if is_durable { &self.writes } else { &self.failed_writes }.add(write_count);
        self.syncs.add(is_durable.into());
        *self.write_failed_at.lock().unwrap_or_else(PoisonError::into_inner) =
            (!is_durable).then(Instant::now);
    }

    pub fn is_storage_healthy(&self) -> bool {
        let failed_at = *self.write_failed_at.lock().unwrap_or_else(PoisonError::into_inner);
        failed_at.is_none_or(|time| time.elapsed() >= UNHEALTHY_DURATION)
    }

    /// Formats the metrics in Prometheus's text exposition format.
    pub fn format_exposition(&self, room_count: usize, connection_count: usize) -> String {
        let gauges = [
            ("rooms", "Open rooms.", room_count as u64),
            ("connections", "Open connections.", connection_count as u64),
        ];
        let counters = [
            ("connections_accepted_total", "Accepted connections.", &self.accepted_connections),
            ("connections_rejected_total", "Connections over a limit.", &self.rejected_connections),
            ("actions_total", "Accepted game actions.", &self.actions),
            ("storage_writes_total", "Room changes made durable.", &self.writes),
            (
                "storage_failed_writes_total",
                "Room changes that could not be stored.",
                &self.failed_writes,
            ),
            ("storage_syncs_total", "Batches synchronized to disk.", &self.syncs),
        ]
        .map(|(name, help, counter)| (name, help, counter.0.load(Relaxed)));
        let mut text = String::new();
        for (metric_type, metrics) in [("gauge", &gauges[..]), ("counter", &counters)] {
            for (name, help, value) in metrics {
                _ = writeln!(
                    text,
                    "# HELP parlour_{name} {help}\n# TYPE parlour_{name} {metric_type}\nparlour_{name} {value}"
                );
            }
        }
        text
    }
}
