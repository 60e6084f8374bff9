use std::time::{Duration, Instant};

/// Playing time, measured between input arrival times and so independent of the frame rate.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct GameClock {
    /// The playing time at `running_since`.
    base: Duration,
    running_since: Option<Instant>,
    now: Option<Instant>,
}

impl GameClock {
    pub fn from_millis(millis: u64) -> Self {
        Self { base: Duration::from_millis(millis), ..Self::default() }
    }

    pub fn get_elapsed(&self) -> Duration {
        let interval = self.running_since.zip(self.now);
        self.base + interval.map_or(Duration::ZERO, |(start, now)| now.duration_since(start))
    }

    pub fn is_running(&self) -> bool {
        self.running_since.is_some()
    }

    /// Sets the current time. It can precede the previous value, for input that was queued.
    pub fn set_now(&mut self, now: Instant) {
        self.now = Some(now);
    }

    pub fn set_running(&mut self, is_running: bool) {
        if is_running != self.is_running() {
            self.base = self.get_elapsed();
            self.running_since = self.now.filter(|_| is_running);
        }
    }

    /// Sets the playing time to `elapsed`. No later [`set_now`](Self::set_now) can reduce it.
    pub fn set_elapsed(&mut self, elapsed: Duration) {
        self.base = elapsed;
        self.running_since = self.running_since.map(|start| self.now.unwrap_or(start).max(start));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    #[test]
    fn time_counts_only_while_running() {
        let (start, mut clock) = (Instant::now(), GameClock::from_millis(500));
        for (seconds, is_running) in [(1, true), (3, false), (10, true), (11, true)] {
            clock.set_now(start + seconds * SECOND);
            clock.set_running(is_running);
        }
        assert_eq!(clock.get_elapsed(), Duration::from_millis(3500));
    }

    #[test]
    fn queued_input_is_timed_by_its_arrival_but_never_before_the_last_move() {
        let (start, mut clock) = (Instant::now(), GameClock::default());
        clock.set_now(start);
        clock.set_running(true);
        clock.set_now(start + 5 * SECOND);
        clock.set_now(start + 2 * SECOND);
        assert_eq!(clock.get_elapsed(), 2 * SECOND);

        clock.set_elapsed(clock.get_elapsed());
        clock.set_now(start + SECOND);
        assert_eq!(clock.get_elapsed(), 2 * SECOND);
        clock.set_now(start + 6 * SECOND);
        assert_eq!(clock.get_elapsed(), 6 * SECOND);
    }
}
