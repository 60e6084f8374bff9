//! A criterion group of implementations of one operation, with the ratios between their times.

use std::{
    env,
    hint::black_box,
    time::{Duration, Instant},
};

use cpu_time::ThreadTime;
use criterion::{Criterion, SamplingMode, Throughput};

/// Short enough that some samples are not preempted on a busy machine.
const MIN_SAMPLE_DURATION: Duration = Duration::from_micros(500);
const MIN_ROUND_COUNT: usize = 5;
const DURATION_PER_ENTRY: Duration = Duration::from_millis(300);

/// Implementations of the same operation, each of which becomes a criterion benchmark.
///
/// Criterion times them one after another, so a change in machine load would distort a ratio of
/// its results. The ratios come from a second, interleaved measurement of the entries that the
/// command line's filter selected.
pub struct Comparison<'a> {
    id: String,
    item_count: usize,
    clock: Clock,
    check: Option<Box<dyn FnOnce() + 'a>>,
    entries: Vec<Entry<'a>>,
}

struct Entry<'a> {
    name: &'a str,
    /// Runs the given number of iterations and returns their total time.
    measure: Box<dyn FnMut(Clock, u64) -> Duration + 'a>,
    /// The shortest time of one iteration so far, or `None` if criterion has not run the entry.
    min_seconds: Option<f64>,
}

impl<'a> Comparison<'a> {
    /// Creates the criterion group `id`, in which one iteration processes `item_count` items.
    pub fn new(id: impl Into<String>, item_count: usize) -> Self {
        Self { id: id.into(), item_count, clock: Clock::Wall, check: None, entries: Vec::new() }
    }

    /// Measures this thread's CPU time, which varies less on a busy machine. It is wrong for an
    /// entry that waits for another thread or process.
    #[must_use]
    pub fn with_thread_clock(mut self) -> Self {
        self.clock = Clock::Thread;
        self
    }

    /// Calls `check` once before the first measurement, to assert that the entries agree.
    #[must_use]
    pub fn with_check(mut self, check: impl FnOnce() + 'a) -> Self {
        self.check = Some(Box::new(check));
        self
    }

    /// Adds an entry, of which one call is one iteration. The first entry is the baseline.
    #[must_use]
    pub fn with_entry<T>(self, name: &'a str, mut iterate: impl FnMut() -> T + 'a) -> Self {
        self.push_entry(name, move |clock, iteration_count| {
            clock.measure_iterations(iteration_count, &mut iterate)
        })
    }

    /// Adds an entry that times itself, such as an external program. `measure` receives a number
    /// of iterations and returns their total time.
    #[must_use]
    pub fn with_timed_entry(
        self,
        name: &'a str,
        mut measure: impl FnMut(u64) -> Duration + 'a,
    ) -> Self {
        self.push_entry(name, move |_, iteration_count| measure(iteration_count))
    }

    /// Runs the entries that `criterion` selects. If there are several, prints each one's shortest
    /// time for one item, and its ratio to the first.
    pub fn run(mut self, criterion: &mut Criterion) {
        let mut group = criterion.benchmark_group(&self.id);
        group.throughput(Throughput::Elements(self.item_count as u64));
        // Linear sampling needs hundreds of iterations, which takes minutes for a slow peer.
        group.sampling_mode(SamplingMode::Flat);
        for entry in &mut self.entries {
            group.bench_function(entry.name, |bencher| {
                if let Some(check) = self.check.take() {
                    check();
                }
                bencher.iter_custom(|iteration_count| entry.sample(self.clock, iteration_count));
            });
        }
        group.finish();

        self.entries.retain(|entry| entry.min_seconds.is_some());
        if self.entries.len() > 1 && is_measuring() {
            self.print_ratios();
        }
    }

    fn push_entry(
        mut self,
        name: &'a str,
        measure: impl FnMut(Clock, u64) -> Duration + 'a,
    ) -> Self {
        self.entries.push(Entry { name, measure: Box::new(measure), min_seconds: None });
        self
    }

    fn print_ratios(&mut self) {
        let estimates: Vec<f64> =
            self.entries.iter_mut().filter_map(|entry| entry.min_seconds.take()).collect();
        // Samples have equal durations, or only those of the slow entries would be preempted.
        let sample_seconds =
            estimates.iter().copied().fold(MIN_SAMPLE_DURATION.as_secs_f64(), f64::max);
        let deadline = Instant::now() + DURATION_PER_ENTRY * self.entries.len() as u32;
        for _ in (0..).take_while(|&round| round < MIN_ROUND_COUNT || Instant::now() < deadline) {
            for (entry, estimate) in self.entries.iter_mut().zip(&estimates) {
                entry.sample(self.clock, (sample_seconds / estimate).round() as u64);
            }
        }

        println!("{}: interleaved, shortest time per item", self.id);
        let seconds: Vec<f64> = self.entries.iter().filter_map(|entry| entry.min_seconds).collect();
        for (entry, entry_seconds) in self.entries.iter().zip(&seconds) {
            let nanoseconds = entry_seconds * 1e9 / self.item_count as f64;
            let ratio = entry_seconds / seconds[0];
            println!("  {:<32}{nanoseconds:>14.1} ns{ratio:>10.1}x", entry.name);
        }
        println!();
    }
}

impl Entry<'_> {
    fn sample(&mut self, clock: Clock, iteration_count: u64) -> Duration {
        let elapsed = (self.measure)(clock, iteration_count).max(Duration::from_nanos(1));
        let seconds = elapsed.as_secs_f64() / iteration_count as f64;
        self.min_seconds = Some(self.min_seconds.map_or(seconds, |min| min.min(seconds)));
        elapsed
    }
}

/// Like [`Criterion::bench_function`], for one implementation, by this thread's CPU time.
pub fn bench_cpu_time<T>(criterion: &mut Criterion, id: &str, mut iterate: impl FnMut() -> T) {
    criterion.bench_function(id, |bencher| {
        bencher.iter_custom(|count| Clock::Thread.measure_iterations(count, &mut iterate));
    });
}

/// Whether criterion is taking measurements, and not testing or profiling the benchmarks.
fn is_measuring() -> bool {
    let has_flag = |flag| env::args().any(|argument| argument.split('=').next() == Some(flag));
    has_flag("--bench") && !has_flag("--test") && !has_flag("--profile-time")
}

#[derive(Clone, Copy)]
enum Clock {
    Wall,
    Thread,
}

impl Clock {
    fn measure_iterations<T>(self, count: u64, iterate: &mut impl FnMut() -> T) -> Duration {
        let (thread_start, wall_start) = (ThreadTime::now(), Instant::now());
        (0..count).for_each(|_| drop(black_box(iterate())));
        let wall_time = wall_start.elapsed();
        match self {
            Clock::Wall => wall_time,
            // A coarse thread clock may not have ticked, and zero would stay the shortest time.
            Clock::Thread => Some(thread_start.elapsed())
                .filter(|thread_time| !thread_time.is_zero())
                .unwrap_or(wall_time),
        }
    }
}
