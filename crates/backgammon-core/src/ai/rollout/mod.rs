//! Rollouts: estimates of equity from many games that the engine plays against itself.

mod trial;

use alloc::{vec, vec::Vec};

use game_core::Seed;

use self::trial::{Start, run_trial};
use super::{
    Chances, CubeAdvice, Engine, Executor, Search, Sequential, Stakes,
    tree::{Searcher, Value},
};
use crate::{Play, Position, Win};

/// The number of trials in a batch: one for each first roll.
const BATCH_LENGTH: u32 = 36;
/// Fewer trials than this estimate a standard error too poorly to stop on significance.
const MIN_SIGNIFICANT_TRIALS: usize = 108;

/// The settings of a [`Rollout`]. The default is 1,296 full games with static plays.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct RolloutOptions {
    /// The number of games for each alternative, from 1 to [`MAX_TRIAL_COUNT`](Self::MAX_TRIAL_COUNT).
    /// A multiple of 36 gives every first roll its exact frequency.
    pub trial_count: u32,
    /// Determines the dice.
    pub seed: Seed,
    /// The number of turns after which a trial ends with an evaluation, or `None` for full games.
    pub truncation: Option<u16>,
    /// The search depth of the plays and cube decisions in a trial, at most [`Search::MAX_PLIES`].
    pub plies: u8,
    /// If set, an alternative stops once it trails the best by this many standard errors of their
    /// difference, and the rollout ends when the decision is clear. It must be positive.
    pub significance: Option<f32>,
}

impl RolloutOptions {
    /// The largest [`trial_count`](Self::trial_count).
    pub const MAX_TRIAL_COUNT: u32 = 1_000_000;
}

impl Default for RolloutOptions {
    fn default() -> Self {
        Self { trial_count: 1296, seed: Seed(0), truncation: None, plies: 0, significance: None }
    }
}

/// Why a [`Rollout`] cannot start.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum RolloutError {
    /// [`RolloutOptions::trial_count`] is out of range.
    #[error("trial_count is {0}, but must be from 1 to {max}", max = RolloutOptions::MAX_TRIAL_COUNT)]
    TrialCount(u32),
    /// [`RolloutOptions::plies`] is out of range.
    #[error("plies is {0}, but must be at most {max}", max = Search::MAX_PLIES)]
    Plies(u8),
    /// [`RolloutOptions::significance`] is not a positive number.
    #[error("significance is {0}, but must be positive")]
    Significance(f32),
    /// The list of plays is empty.
    #[error("there are no plays to roll out")]
    NoPlays,
}

/// The result so far for one alternative of a [`Rollout`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Estimate {
    /// The mean equity, on the scale of [`Stakes`].
    pub equity: f32,
    /// The standard error of `equity`. It is infinite with fewer than two trials.
    pub standard_error: f32,
    /// The mean cubeless chances.
    pub chances: Chances,
    /// The number of completed trials.
    pub trial_count: u32,
}

#[derive(Clone)]
struct Alternative {
    start: Start,
    results: Vec<Value>,
    is_active: bool,
}

/// A rollout in progress, of a position, of several plays or of a cube decision.
///
/// The [`Stakes`] make it cubeless or cubeful, and for money or a match. Each roll's luck is
/// subtracted from the result, and all alternatives get the same dice. The estimates depend only
/// on the inputs, never on the number of threads.
///
/// ```
/// use backgammon_core::ai::{Engine, Rollout, RolloutOptions, Stakes};
/// use backgammon_core::{Dice, Position};
///
/// let dice = Dice::new(3, 1)?;
/// let plays = [Position::START.parse_play(dice, "8/5 6/5")?, Position::START.parse_play(dice, "13/9")?];
/// let options = RolloutOptions { truncation: Some(3), significance: Some(3.0), ..Default::default() };
/// let mut rollout = Rollout::from_plays(Engine::shipped(), &plays, &Stakes::cubeless(), options)?;
/// while rollout.run_batch(&|| false) {
///     println!("{:.0}%", 100.0 * rollout.progress());
/// }
/// let estimates = rollout.estimates();
/// assert!(estimates[0].equity > estimates[1].equity + 0.1 && estimates[0].trial_count < 1296);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Rollout<'a> {
    engine: &'a Engine,
    stakes: Stakes,
    options: RolloutOptions,
    alternatives: Vec<Alternative>,
    is_cube_decision: bool,
    completed_count: u32,
}

impl<'a> Rollout<'a> {
    /// Rolls out `position` for the side on roll, which may double first. It has one estimate.
    ///
    /// # Errors
    /// If a field of `options` is out of range.
    pub fn from_position(
        engine: &'a Engine,
        position: Position,
        stakes: &Stakes,
        options: RolloutOptions,
    ) -> Result<Self, RolloutError> {
        let start =
            Start { position, cube: stakes.root_cube(), may_double: true, is_swapped: false };
        Self::new(engine, vec![start], stakes, options)
    }

    /// Rolls out each of `plays`. The `stakes` and the estimates are those of the side that moves.
    ///
    /// # Errors
    /// If `plays` is empty, or a field of `options` is out of range.
    pub fn from_plays(
        engine: &'a Engine,
        plays: &[Play],
        stakes: &Stakes,
        options: RolloutOptions,
    ) -> Result<Self, RolloutError> {
        let cube = stakes.root_cube().swapped();
        let to_start = |play: &Play| Start {
            position: play.after(),
            cube,
            may_double: true,
            is_swapped: true,
        };
        Self::new(engine, plays.iter().map(to_start).collect(), stakes, options)
    }

    /// Rolls out a double by the side on roll. The estimates are for no double, then double and take.
    ///
    /// # Errors
    /// If a field of `options` is out of range.
    pub fn from_cube(
        engine: &'a Engine,
        position: Position,
        stakes: &Stakes,
        options: RolloutOptions,
    ) -> Result<Self, RolloutError> {
        let cubes = [stakes.root_cube(), stakes.root_cube().doubled()];
        let starts =
            cubes.map(|cube| Start { position, cube, may_double: false, is_swapped: false });
        Ok(Self { is_cube_decision: true, ..Self::new(engine, starts.into(), stakes, options)? })
    }

    fn new(
        engine: &'a Engine,
        starts: Vec<Start>,
        stakes: &Stakes,
        options: RolloutOptions,
    ) -> Result<Self, RolloutError> {
        if !(1..=RolloutOptions::MAX_TRIAL_COUNT).contains(&options.trial_count) {
            return Err(RolloutError::TrialCount(options.trial_count));
        }
        if options.plies > Search::MAX_PLIES {
            return Err(RolloutError::Plies(options.plies));
        }
        if let Some(significance) = options.significance.filter(|it| it.is_nan() || *it <= 0.0) {
            return Err(RolloutError::Significance(significance));
        }
        if starts.is_empty() {
            return Err(RolloutError::NoPlays);
        }
        let to_alternative = |start| Alternative { start, results: Vec::new(), is_active: true };
        Ok(Self {
            engine,
            stakes: stakes.clone(),
            options,
            alternatives: starts.into_iter().map(to_alternative).collect(),
            is_cube_decision: false,
            completed_count: 0,
        })
    }

    /// Runs the next 36 trials of each alternative on this thread.
    ///
    /// Returns `false`, and changes nothing, if the rollout is finished or `is_cancelled` returned
    /// `true`. A cancelled rollout can be resumed.
    pub fn run_batch(&mut self, is_cancelled: &(dyn Fn() -> bool + Sync)) -> bool {
        self.run_batch_on(&Sequential, is_cancelled)
    }

    /// Like [`run_batch`](Self::run_batch), but runs the trials on `executor`.
    pub fn run_batch_on(
        &mut self,
        executor: &impl Executor,
        is_cancelled: &(dyn Fn() -> bool + Sync),
    ) -> bool {
        if self.is_finished() {
            return false;
        }
        let length = BATCH_LENGTH.min(self.options.trial_count - self.completed_count) as usize;
        let active: Vec<_> = self.alternatives.iter().filter(|it| it.is_active).collect();
        let results = executor.map_indices(active.len() * length, |index| {
            let mut searcher = Searcher::new(self.engine, &self.stakes, is_cancelled);
            let trial_index = self.completed_count + (index % length) as u32;
            run_trial(&mut searcher, active[index / length].start, &self.options, trial_index)
        });
        let Some(results) = results.into_iter().collect::<Option<Vec<_>>>() else { return false };
        let active = self.alternatives.iter_mut().filter(|it| it.is_active);
        for (alternative, results) in active.zip(results.chunks(length)) {
            alternative.results.extend(results);
        }
        self.completed_count += length as u32;
        if let Some(significance) = self.options.significance
            && self.completed_count as usize >= MIN_SIGNIFICANT_TRIALS
            && self.alternatives.len() > 1
        {
            self.stop_decided_alternatives(significance);
        }
        true
    }

    fn stop_decided_alternatives(&mut self, significance: f32) {
        let estimates = self.estimates();
        let is_significant = |(mean, error): (f32, f32)| mean.abs() > significance * error;
        let compare = |left: usize, right: usize| {
            let pairs =
                self.alternatives[left].results.iter().zip(&self.alternatives[right].results);
            compute_mean_and_error(pairs.map(|(left, right)| left.equity - right.equity))
        };
        let active = (0..estimates.len()).filter(|&index| self.alternatives[index].is_active);
        let mut remaining: Vec<_> = active.collect();
        if self.is_cube_decision {
            let cash = self.stakes.get_win_points(self.stakes.root_cube(), Win::Single);
            let [no_double, take] =
                [0, 1].map(|it| (estimates[it].equity - cash, estimates[it].standard_error));
            let double = if take.0 < 0.0 { compare(0, 1) } else { no_double };
            remaining.retain(|_| !(is_significant(take) && is_significant(double)));
        } else {
            let by_equity = |left: &usize, right: &usize| {
                estimates[*left].equity.total_cmp(&estimates[*right].equity)
            };
            let best = remaining.iter().copied().max_by(by_equity).unwrap_or(0);
            remaining.retain(|&index| !is_significant(compare(best, index)));
        }
        for (index, alternative) in self.alternatives.iter_mut().enumerate() {
            alternative.is_active = remaining.len() > 1 && remaining.contains(&index);
        }
    }

    /// Whether all trials have run, or the decision is significant.
    pub fn is_finished(&self) -> bool {
        self.completed_count == self.options.trial_count
            || !self.alternatives.iter().any(|alternative| alternative.is_active)
    }

    /// The completed fraction of the trials, which is 1 once the rollout is finished.
    pub fn progress(&self) -> f32 {
        if self.is_finished() {
            1.0
        } else {
            self.completed_count as f32 / self.options.trial_count as f32
        }
    }

    /// The estimate for each alternative, in the order that the constructor describes.
    pub fn estimates(&self) -> Vec<Estimate> {
        let estimate = |Alternative { results, .. }: &Alternative| {
            let (equity, standard_error) =
                compute_mean_and_error(results.iter().map(|it| it.equity));
            let chances = Chances::from(core::array::from_fn(|index| {
                compute_mean_and_error(results.iter().map(|it| <[f32; 5]>::from(it.chances)[index]))
                    .0
            }));
            let trial_count = results.len() as u32;
            Estimate { equity, standard_error, chances: chances.to_consistent(), trial_count }
        };
        self.alternatives.iter().map(estimate).collect()
    }

    /// The estimates of a rollout [`from_cube`](Self::from_cube), as advice. Returns `None` for
    /// other rollouts, and before the first batch.
    pub fn cube_advice(&self) -> Option<CubeAdvice> {
        (self.is_cube_decision && self.completed_count > 0).then(|| {
            let (estimates, stakes) = (self.estimates(), &self.stakes);
            let no_double = Value { chances: estimates[0].chances, equity: estimates[0].equity };
            CubeAdvice::new(
                stakes,
                stakes.root_cube(),
                no_double,
                estimates[1].equity,
                self.options.plies,
            )
        })
    }
}

/// Returns the mean of `samples`, or 0 if there are none, and its standard error.
fn compute_mean_and_error(samples: impl ExactSizeIterator<Item = f32> + Clone) -> (f32, f32) {
    let (count, samples) = (samples.len() as f64, samples.map(f64::from));
    let mean = samples.clone().sum::<f64>() / count.max(1.0);
    let square_sum: f64 = samples.map(|sample| (sample - mean) * (sample - mean)).sum();
    let variance = if count > 1.0 { square_sum / (count - 1.0) / count } else { f64::INFINITY };
    (mean as f32, libm::sqrt(variance) as f32)
}
