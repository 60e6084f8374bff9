//! A flat Monte Carlo player for any [`Playable`] game.

use game_core::{GameRng, Outcome, Playable, Seat};

const CANDIDATE_COUNT: usize = 12;
const ROLLOUT_COUNT: usize = 4;
const ROLLOUT_DEPTH: usize = 8;
/// The value of a win, which outweighs any difference in score.
const WIN_VALUE: i64 = 1_000_000;

/// Samples actions, and returns the one whose random rollouts end best for the seat to act.
///
/// Rollouts run on clones of the full state, so in Minesweeper and Flags they use the true mines.
pub fn choose_action<G: Playable>(game: &G, rng: &mut GameRng) -> Option<G::Action> {
    let seat = game.status().turn()?;
    let candidates: Vec<_> = (0..CANDIDATE_COUNT).filter_map(|_| game.sample_action(rng)).collect();
    candidates.into_iter().max_by_key(|action| {
        (0..ROLLOUT_COUNT).map(|_| evaluate(&roll_out(game, action, rng), seat)).sum::<i64>()
    })
}

/// Returns the state after `first_action` and up to [`ROLLOUT_DEPTH`] random actions.
fn roll_out<G: Playable>(game: &G, first_action: &G::Action, rng: &mut GameRng) -> G {
    let mut game = game.clone();
    game.step(first_action, rng).expect("a sampled action is illegal");
    for _ in 0..ROLLOUT_DEPTH {
        let Some(action) = game.sample_action(rng) else { break };
        game.step(&action, rng).expect("a sampled action is illegal");
    }
    game
}

fn evaluate<G: Playable>(game: &G, seat: Seat) -> i64 {
    let opponent_score = if game.player_count() == 2 { game.score(seat.other()) } else { 0 };
    let outcome_value = match game.status().outcome() {
        Some(Outcome::Won(winner)) if winner == seat => WIN_VALUE,
        Some(Outcome::Won(_) | Outcome::Lost) => -WIN_VALUE,
        Some(Outcome::Draw | Outcome::Finished) | None => 0,
    };
    outcome_value + game.score(seat) - opponent_score
}
