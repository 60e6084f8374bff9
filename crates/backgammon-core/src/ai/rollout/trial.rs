//! One game of a rollout.

use game_core::{Seed, sampling::sample_below};

use super::RolloutOptions;
use crate::{
    Dice, Position,
    ai::{
        Search,
        evaluation::get_probability,
        stakes::CubeState,
        tree::{Searcher, Value},
    },
};

/// Ends a trial in a position where neither side can ever move.
const MAX_TURN_COUNT: u16 = 2000;

#[derive(Clone, Copy)]
pub struct Start {
    pub position: Position,
    pub cube: CubeState,
    /// Whether the side on roll may double before its first roll.
    pub may_double: bool,
    /// Whether the result is for the opponent of the side on roll.
    pub is_swapped: bool,
}

/// Returns the dice of trial `index`. Each 36 trials have every first roll once, and each 1,296
/// every pair of first and second rolls.
fn generate_dice(seed: Seed, index: u32) -> impl Iterator<Item = Dice> {
    let (mut shared_rng, mut rng) = (seed.rng(), seed.child(index.into()).rng());
    // Multipliers that are coprime to 36 spread a partial batch over the faces.
    let stratified = [7 * index, 11 * index + 13 * (index / 36)]
        .map(|outcome| (outcome + sample_below(36, &mut shared_rng)) % 36)
        .map(|outcome| Dice::new(1 + (outcome / 6) as u8, 1 + (outcome % 6) as u8));
    stratified.into_iter().flatten().chain(core::iter::repeat_with(move || Dice::roll(&mut rng)))
}

/// Plays trial `index` and returns its result minus its luck, or `None` if cancelled.
pub fn run_trial(
    searcher: &mut Searcher,
    start: Start,
    options: &RolloutOptions,
    index: u32,
) -> Option<Value> {
    let search = Search { plies: options.plies, min_candidates: 0 };
    let turn_limit = options.truncation.unwrap_or(MAX_TURN_COUNT).min(MAX_TURN_COUNT);
    let (mut node, mut cube) = (searcher.create_node(start.position), start.cube);
    let (mut may_double, mut is_swapped) = (start.may_double, start.is_swapped);
    let orient = |value: Value, is_swapped: bool| if is_swapped { value.swapped() } else { value };
    let mut luck = Value::default();

    for dice in generate_dice(options.seed, index).take(turn_limit.into()) {
        if searcher.is_cancelled() {
            return None;
        }
        if searcher.is_solved(node.position, cube) {
            break;
        }
        if may_double && searcher.stakes.may_double(cube) {
            let advice = searcher.analyze_cube(&node, cube, search)?;
            if advice.should_double() && advice.take >= advice.drop {
                let result = Value { chances: advice.chances, equity: advice.drop };
                return Some(orient(result, is_swapped).add_scaled(-1.0, luck));
            }
            if advice.should_double() {
                cube = cube.doubled();
            }
        }

        // The luck's mean over the rolls is zero whatever the evaluator's errors, so subtracting it
        // removes variance and adds no bias.
        let replies = searcher.find_replies(node.position, cube);
        for (roll, reply) in Dice::ALL.into_iter().zip(&replies) {
            let weight = f32::from(roll == dice) - get_probability(roll);
            luck = luck.add_scaled(weight, orient(reply.value, is_swapped));
        }
        node = if options.plies == 0 {
            replies[dice.index()].node
        } else {
            let best = searcher.rank_plays(node.position, dice, cube, search, None)?[0];
            searcher.create_node(best.play.after())
        };
        (cube, may_double, is_swapped) = (cube.swapped(), true, !is_swapped);
    }
    let result = if may_double {
        searcher.search_node(&node, cube, options.plies)?
    } else {
        searcher.search_without_double(&node, cube, options.plies)?
    };
    Some(orient(result, is_swapped).add_scaled(-1.0, luck))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn first_two_rolls_of_1296_trials_have_their_exact_frequencies() {
        let mut counts = [[0; 21]; 21];
        for index in 0..1296 {
            let mut rolls = generate_dice(Seed(5), index).map(Dice::index);
            counts[rolls.next().unwrap()][rolls.next().unwrap()] += 1;
        }
        let expected = Dice::ALL.map(|first| {
            Dice::ALL.map(|second| first.permutation_count() * second.permutation_count())
        });
        assert_eq!(counts, expected);
    }
}
