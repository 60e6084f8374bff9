//! Temporal-difference learning from self-play, on the CPU.

mod learner;
mod optimizer;
mod self_play;
mod starts;

use alloc::{collections::VecDeque, vec::Vec};
use core::array;

use game_core::Seed;
use rand::RngExt;
use serde::{Deserialize, Serialize};

use self::{
    learner::{Learner, Trace},
    self_play::{Example, play_game},
};
use super::{
    Engine, Executor, WeightsError,
    cube_equity::compute_baseline_premiums,
    evaluation::{VALUE_COUNT, apply_sigmoid},
    weights::{decode_networks, encode_networks},
};
use crate::Position;

const GAMES_PER_ROUND: usize = 32;
const BATCH_LENGTH: usize = 2048;
/// The pruning network trains on this many examples of each batch.
const PRUNING_BATCH_LENGTH: usize = 512;
/// The mean number of times that an example is trained on.
const REPLAY_COUNT: usize = 4;
/// The replay buffer holds the newest sixteenth of all examples, within these limits.
const MIN_REPLAY_LENGTH: u64 = 50_000;
const MAX_REPLAY_LENGTH: u64 = 400_000;
const WARMUP_GAMES: f32 = 320.0;
/// The learning rate falls linearly to zero over this final fraction of the games.
const DECAY_FRACTION: f32 = 0.7;
/// The logits of an untrained network. Starting at one half for backgammons would slow training.
const INITIAL_LOGITS: [f32; 5] = [0.0, -2.0, -5.0, -2.0, -5.0];
/// A win counts twice, as it does in equity.
const LOSS_WEIGHTS: [f32; VALUE_COUNT] = [2.0, 1.0, 1.0, 1.0, 1.0, 0.25, 0.25, 0.25, 0.1];
/// The equity difference at which the pruning network's loss prefers a play by a factor of e.
const PRUNING_TEMPERATURE: f32 = 0.02;

/// A training run. Serialized, it is a checkpoint.
///
/// The same start, seed and number of games give the same weights on every processor and with
/// every [`Executor`].
#[derive(Clone, Serialize, Deserialize)]
pub struct Trainer {
    seed: Seed,
    peak_learning_rate: f32,
    game_count: u64,
    position_count: u64,
    /// The pruning, contact and race networks.
    learners: [Learner; 3],
    replay: VecDeque<Example>,
}

impl Trainer {
    /// Starts from random weights, with the network shapes of [`Engine::shipped`].
    pub fn new(seed: Seed) -> Self {
        let (mut trainer, mut rng) = (Self::from_engine(Engine::shipped(), seed), seed.rng());
        let initial_outputs: [&[f32]; 3] = [&[], &INITIAL_LOGITS, &INITIAL_LOGITS];
        for (learner, outputs) in trainer.learners.iter_mut().zip(initial_outputs) {
            learner.reset_weights(outputs, &mut rng);
        }
        trainer.with_learning_rate(1e-3)
    }

    /// Starts from the weights of `engine`, with a learning rate that suits trained networks.
    pub fn from_engine(engine: &Engine, seed: Seed) -> Self {
        let networks = decode_networks(&engine.to_bytes()).expect("an engine's weights are valid");
        Self {
            seed,
            peak_learning_rate: 5e-6,
            game_count: 0,
            position_count: 0,
            learners: networks.map(Learner::new),
            replay: VecDeque::new(),
        }
    }

    /// Sets the peak of the learning rate schedule.
    #[must_use]
    pub fn with_learning_rate(self, peak_learning_rate: f32) -> Self {
        Self { peak_learning_rate, ..self }
    }

    /// Returns an engine with the current weights.
    ///
    /// # Errors
    /// If the weights have diverged, as they do when the learning rate is far too high.
    pub fn to_engine(&self) -> Result<Engine, WeightsError> {
        Engine::from_bytes(&encode_networks(self.learners.each_ref().map(|it| &it.average[..])))
    }

    /// The number of games played.
    pub fn game_count(&self) -> u64 {
        self.game_count
    }

    /// The number of positions in those games.
    pub fn position_count(&self) -> u64 {
        self.position_count
    }

    /// Plays 32 games of a run that is to last `total_games`, and trains on them. Returns the mean
    /// squared error of the static equities in those games.
    ///
    /// # Errors
    /// If the weights have diverged.
    pub fn run_round(
        &mut self,
        executor: &impl Executor,
        total_games: u64,
    ) -> Result<f32, WeightsError> {
        let (engine, seed) = (self.to_engine()?, self.seed.child(self.game_count));
        let games = executor.map_indices(GAMES_PER_ROUND, |index| {
            let examples = play_game(&engine, &mut seed.child(index as u64).rng());
            let get_error = |it: &Example| {
                engine.evaluate(it.position.into()).equity() - it.target.chances.equity()
            };
            (examples.iter().map(get_error).map(|error| error * error).sum::<f32>(), examples)
        });
        let square_sum: f32 = games.iter().map(|game| game.0).sum();
        let new_count: usize = games.iter().map(|game| game.1.len()).sum();
        self.replay.extend(games.into_iter().flat_map(|game| game.1));
        self.game_count += GAMES_PER_ROUND as u64;
        self.position_count += new_count as u64;
        let length =
            (self.position_count / 16).clamp(MIN_REPLAY_LENGTH, MAX_REPLAY_LENGTH) as usize;
        self.replay.drain(..self.replay.len().saturating_sub(length));

        let remaining = total_games.saturating_sub(self.game_count) as f32;
        let decay = remaining / (DECAY_FRACTION * total_games as f32);
        let rate =
            self.peak_learning_rate * decay.min(self.game_count as f32 / WARMUP_GAMES).min(1.0);
        let mut rng = seed.rng();
        for _ in 0..(new_count * REPLAY_COUNT).div_ceil(BATCH_LENGTH) {
            let sample_example = |_| self.replay[rng.random_range(0..self.replay.len())];
            let batch: Vec<_> = (0..BATCH_LENGTH).map(sample_example).collect();
            self.train_batch(executor, &batch, rate);
        }
        Ok(square_sum / new_count as f32)
    }

    fn train_batch(&mut self, executor: &impl Executor, batch: &[Example], learning_rate: f32) {
        let [pruning, contact, race] = &mut self.learners;
        let pairs = executor.map_indices(batch.len().min(PRUNING_BATCH_LENGTH), |index| {
            trace_plays(pruning, &batch[index])
        });
        pruning.apply_gradients(executor, pairs.as_flattened(), learning_rate);
        for (learner, is_race) in [(contact, false), (race, true)] {
            let examples: Vec<_> = batch
                .iter()
                .filter(|it| Position::from(it.position).is_race() == is_race)
                .collect();
            let traces = executor
                .map_indices(examples.len(), |index| trace_values(learner, examples[index]));
            learner.apply_gradients(executor, &traces, learning_rate);
        }
    }
}

/// Backpropagates cross-entropy for the chances, and squared error for the cube premiums.
fn trace_values(learner: &Learner, example: &Example) -> Trace {
    let trace = learner.run_forward(example.position.into());
    let (outputs, chances) = (trace.outputs(), <[f32; 5]>::from(example.target.chances));
    let baseline = compute_baseline_premiums(example.target.chances);
    let gradient: [f32; VALUE_COUNT] = array::from_fn(|index| {
        let error = match index.checked_sub(chances.len()) {
            None => apply_sigmoid(outputs[index]) - chances[index],
            Some(access) => {
                baseline[access] + outputs[index] - example.target.cube_premiums[access]
            }
        };
        LOSS_WEIGHTS[index] * error
    });
    learner.backpropagate(trace, &gradient)
}

/// Backpropagates the cross-entropy of the pruning network's choice between two plays.
fn trace_plays(learner: &Learner, example: &Example) -> [Trace; 2] {
    let [first, second] = example.plays.map(|(position, _)| learner.run_forward(position.into()));
    let to_preference = |difference: f32| apply_sigmoid(difference / PRUNING_TEMPERATURE);
    let error = to_preference(first.outputs()[0] - second.outputs()[0])
        - to_preference(example.plays[0].1 - example.plays[1].1);
    [learner.backpropagate(first, &[error]), learner.backpropagate(second, &[-error])]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ai::{evaluation::Evaluation, evaluator::is_exact};

    #[test]
    fn quantized_networks_agree_with_floating_point() {
        let (engine, mut rng) = (Engine::shipped(), Seed(1).rng());
        let trainer = Trainer::from_engine(engine, Seed(0));
        let examples = (0..10).flat_map(|_| play_game(engine, &mut rng));
        let positions = examples.map(|it| Position::from(it.position)).filter(|it| !is_exact(*it));
        let compute_error = |position: Position| {
            let trace = trainer.learners[1 + usize::from(position.is_race())].run_forward(position);
            let expected = Evaluation::from_outputs(position, trace.outputs().try_into().unwrap());
            (engine.evaluate(position).equity() - expected.chances.equity()).abs()
        };
        let errors: Vec<_> = positions.map(compute_error).collect();
        let mean = errors.iter().sum::<f32>() / errors.len() as f32;
        assert!(mean < 0.001 && errors.iter().all(|&error| error < 0.01), "{mean} {errors:?}");
    }

    #[test]
    fn training_fits_a_fixed_batch() {
        let batch = play_game(Engine::shipped(), &mut Seed(2).rng());
        let mut trainer = Trainer::new(Seed(0));
        let measure_errors = |trainer: &Trainer| {
            let engine = trainer.to_engine().unwrap();
            let get_value_error = |it: &Example| {
                (engine.evaluate(it.position.into()).equity() - it.target.chances.equity()).abs()
            };
            let get_pruning_error =
                |it: &Example| trace_plays(&trainer.learners[0], it)[0].outputs()[0].abs();
            [
                batch.iter().map(get_value_error).sum::<f32>(),
                batch.iter().map(get_pruning_error).sum(),
            ]
        };
        let before = measure_errors(&trainer);
        for _ in 0..80 {
            trainer.train_batch(&crate::ai::Sequential, &batch, 5e-4);
        }
        let after = measure_errors(&trainer);
        assert!(after[0] < 0.5 * before[0] && after[1] < 0.5 * before[1], "{before:?} {after:?}");
    }
}
