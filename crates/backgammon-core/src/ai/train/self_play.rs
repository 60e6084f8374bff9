//! One game of the engine against itself, converted to training examples.

use alloc::vec::Vec;

use rand::{Rng, RngExt, seq::IndexedRandom};
use serde::{Deserialize, Serialize};

use super::starts::sample_start;
use crate::{
    Checkers, Dice, Position,
    ai::{
        Engine,
        evaluation::Evaluation,
        evaluator::{PlayEvaluator, is_exact, list_plays},
    },
};

/// The fraction of the next position's correction that is added to a target.
const LAMBDA: f32 = 0.8;
/// The fraction of turns whose play is chosen with noise, and that noise. The networks must also
/// learn the positions that they reject.
const EXPLORATION_FRACTION: f32 = 0.12;
const EXPLORATION_NOISE: f32 = 0.25;
/// Untrained networks can hit each other's checkers almost indefinitely.
const MAX_TURN_COUNT: usize = 500;

/// A position in a compact serialized form.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct StoredPosition([Checkers; 2]);

impl From<Position> for StoredPosition {
    fn from(position: Position) -> Self {
        Self([position.mover, position.opponent])
    }
}

impl From<StoredPosition> for Position {
    fn from(StoredPosition([mover, opponent]): StoredPosition) -> Self {
        Self { mover, opponent }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Example {
    pub position: StoredPosition,
    pub target: Evaluation,
    /// For the pruning network: the results of the best play and of a random play of one roll,
    /// each with its cubeless equity for the side then on roll.
    pub plays: [(StoredPosition, f32); 2],
}

/// Plays a cubeless game. Each target is the mean over all 21 rolls, so it contains no luck.
pub(super) fn play_game(engine: &Engine, rng: &mut impl Rng) -> Vec<Example> {
    let (mut position, mut plays) = (sample_start(rng), Vec::new());
    let (mut examples, mut predictions) = (Vec::new(), Vec::new());
    while position.get_loss().is_none() && examples.len() < MAX_TURN_COUNT {
        let evaluator = PlayEvaluator::new(engine, position);
        let target = if is_exact(position) {
            engine.evaluate_with_cube(position)
        } else {
            Evaluation::from_roll_mean(evaluator.shortlist_plays(&mut plays).map(|shortlist| {
                Evaluation::from_best_plays(shortlist.iter().map(|it| evaluator.evaluate_play(it)))
            }))
        };

        list_plays(position, Dice::roll(rng), &mut plays);
        let results: Vec<_> =
            plays.iter().map(|it| (it.after(), evaluator.evaluate_play(it))).collect();
        let noise =
            if rng.random::<f32>() < EXPLORATION_FRACTION { EXPLORATION_NOISE } else { 0.0 };
        let [best, chosen] = [0.0, noise].map(|noise| {
            let scored =
                results.iter().map(|it| (it.1.chances.equity() + noise * rng.random::<f32>(), it));
            scored.min_by(|left, right| left.0.total_cmp(&right.0)).map_or(results[0], |it| *it.1)
        });
        let pair = [best, *results.choose(rng).unwrap_or(&best)];
        let plays = pair.map(|(after, evaluation)| (after.into(), evaluation.chances.equity()));
        examples.push(Example { position: position.into(), target, plays });
        predictions.push((chosen.0 == best.0).then_some(chosen.1));
        position = chosen.0;
    }
    for turn in (1..examples.len()).rev() {
        if let Some(prediction) = predictions[turn - 1] {
            let correction = Evaluation::from_best_plays([examples[turn].target])
                .add_scaled(-1.0, Evaluation::from_best_plays([prediction]));
            let target = &mut examples[turn - 1].target;
            *target = target.add_scaled(LAMBDA, correction);
            target.chances = target.chances.to_consistent();
        }
    }
    examples
}
