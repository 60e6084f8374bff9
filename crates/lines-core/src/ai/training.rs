//! Temporal-difference learning from self-play.

use alloc::{boxed::Box, collections::VecDeque, vec, vec::Vec};
use core::{array, fmt};

use game_core::{GameRng, Seed};
use rand::RngExt;

use super::{
    Network,
    features::{Features, INPUT_COUNT},
    network::{DISCOUNT, FULL_OCCUPANCY, HIDDEN_COUNT, ROW_COUNT, Row, add_scaled},
    position::{Grid, Position},
    search::Search,
};
use crate::{Game, Options, Preview};

/// The lambda of TD(lambda): the weight of observed returns against the network's estimates.
const LAMBDA: f32 = 0.5;
const EPISODE_MOVE_COUNT: usize = 50;
/// The number of moves evaluated for each move played in training.
const EPISODE_WIDTH: usize = 16;
const REPLAY_BUFFER_CAPACITY: usize = 40_000;
const EPISODES_PER_STEP: usize = 12;
/// The mean number of times that an episode is sampled.
const SAMPLES_PER_EPISODE: usize = 10;
const INITIAL_LEARNING_RATE: f32 = 0.002;
const FINAL_LEARNING_RATE: f32 = 0.000_02;
const WEIGHT_DECAY: f32 = 0.02;

/// A short sequence of moves from a random board with up to half of its cells occupied.
pub struct Episode {
    /// The position after each move.
    positions: Vec<Features>,
    is_lost: bool,
}

impl fmt::Debug for Episode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Episode").finish_non_exhaustive()
    }
}

impl Episode {
    /// Lets `network` play, mostly by the rules of Lines 98.
    pub fn play(network: &Network, seed: Seed) -> Self {
        let mut rng = seed.rng();
        let options = sample_options(&mut rng);
        let mut game = Game::new(&options, &mut rng).expect("sampled options are invalid");
        let grid = Grid::<2, 12>::new(options, &game.position().board);
        let mut search = Search::new(network, &grid);
        let mut positions = Vec::with_capacity(EPISODE_MOVE_COUNT);
        while positions.len() < EPISODE_MOVE_COUNT && !game.position().is_over() {
            let view = game.position();
            let mut position = Position::new(&grid, &view.board);
            let action = search.rank_moves(&position, &view.next, EPISODE_WIDTH)[0].action;
            position.play(action, &view.next);
            positions.push(search.extract_features(&position).clone());
            game.play(action, &mut rng).expect("the search returned an illegal move");
        }
        Self { positions, is_lost: game.position().is_over() }
    }
}

/// Three in five are Lines 98, one is classic, and one is a custom game on a small board.
fn sample_options(rng: &mut GameRng) -> Options {
    let mut options = match rng.random_range(0..5_u32) {
        0 => Options::CLASSIC,
        1 => Options {
            width: rng.random_range(6..=11),
            height: rng.random_range(6..=10),
            colours: rng.random_range(4..=9),
            line_length: rng.random_range(3..=7),
            balls_per_turn: rng.random_range(1..=4),
            preview: if rng.random() { Preview::Colours } else { Preview::ColoursAndCells },
            ..Options::CLASSIC
        },
        _ => Options::LINES98,
    };
    options.line_length = options.line_length.min(*options.line_lengths().end());
    let max_ball_count = *options.starting_ball_counts().end();
    options.starting_balls = rng.random_range(max_ball_count / 5..=max_ball_count);
    options
}

/// Fits a [`Network`] to episodes with Adam, revisiting recent ones.
pub struct Trainer {
    network: Box<Network>,
    episodes: VecDeque<Episode>,
    /// Running means of each weight's gradient and of its square.
    moments: Vec<(f32, f32)>,
    rng: GameRng,
}

impl fmt::Debug for Trainer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Trainer").finish_non_exhaustive()
    }
}

impl Trainer {
    /// Starts from small random weights.
    pub fn new(seed: Seed) -> Self {
        let mut rng = seed.rng();
        let mut rows = array::from_fn(|_| array::from_fn(|_| rng.random_range(-0.02..0.02)));
        rows[INPUT_COUNT] = array::from_fn(|unit| if unit % 2 == 0 { 0.1 } else { -0.1 });
        let moments = vec![(0.0, 0.0); ROW_COUNT * HIDDEN_COUNT];
        Self { network: Box::new(Network { rows }), episodes: VecDeque::new(), moments, rng }
    }

    /// The network with the current weights.
    pub fn network(&self) -> &Network {
        &self.network
    }

    /// Learns from new episodes. `progress` runs from 0 to 1 over the training, and lowers the learning rate.
    pub fn learn(&mut self, episodes: Vec<Episode>, progress: f32) {
        let step_count = episodes.len() * SAMPLES_PER_EPISODE / EPISODES_PER_STEP;
        self.episodes.extend(episodes);
        self.episodes.drain(..self.episodes.len().saturating_sub(REPLAY_BUFFER_CAPACITY));
        let learning_rate =
            FINAL_LEARNING_RATE + INITIAL_LEARNING_RATE * (1.0 - progress) * (1.0 - progress);
        let mut gradient = vec![[0.0; HIDDEN_COUNT]; ROW_COUNT];
        for _ in 0..step_count {
            gradient.fill([0.0; HIDDEN_COUNT]);
            for _ in 0..EPISODES_PER_STEP {
                // The later of two samples, since recent episodes come from a better player.
                let mut sample_index = || self.rng.random_range(0..self.episodes.len());
                add_gradient(
                    &self.network,
                    &self.episodes[sample_index().max(sample_index())],
                    &mut gradient,
                );
            }
            self.apply_adam_step(gradient.as_flattened(), learning_rate);
        }
    }

    fn apply_adam_step(&mut self, gradient: &[f32], learning_rate: f32) {
        // Keeps the moments of unused inputs clear of slow subnormal numbers.
        const FLOOR: f32 = 1e-15;
        let weights = self.network.rows.as_flattened_mut().iter_mut();
        for ((weight, derivative), (mean, square)) in weights.zip(gradient).zip(&mut self.moments) {
            *mean += 0.1 * (derivative + FLOOR - *mean);
            *square += 0.005 * (derivative * derivative + FLOOR - *square);
            *weight -=
                learning_rate * (*mean / (libm::sqrtf(*square) + 0.05) + WEIGHT_DECAY * *weight);
        }
    }
}

/// Adds the gradient of the squared error against the lambda-return, over one episode.
fn add_gradient(network: &Network, episode: &Episode, gradient: &mut [Row]) {
    let mut next_return = episode.is_lost.then_some(FULL_OCCUPANCY);
    for features in episode.positions.iter().rev() {
        let hidden = network.compute_hidden(features);
        let estimate = network.compute_output(features, &hidden);
        let target = next_return.map_or(estimate, |next_return| {
            DISCOUNT * next_return + (1.0 - DISCOUNT) * FULL_OCCUPANCY * features.fill
        });
        next_return = Some(estimate + LAMBDA * (target - estimate));

        let error = estimate - target;
        add_scaled(&mut gradient[INPUT_COUNT], &hidden, error);
        let derivatives = array::from_fn(|unit| {
            if hidden[unit] == 0.0 { 0.0 } else { error * network.rows[INPUT_COUNT][unit] }
        });
        features.for_each(|input, value| add_scaled(&mut gradient[input], &derivatives, value));
    }
}
