use alloc::vec::Vec;

use rand::Rng;

use crate::{Level, Rules, Seat, sampling};

/// What a generic program needs to play a game: its actions, its score and an in-place step.
///
/// Every method concerns the seat that [`Rules::status`] names. Resignations, offers and other
/// actions that do not advance play are legal, but are neither listed nor sampled.
///
/// ```
/// use game_core::{Playable, Seat, Seed};
///
/// /// Plays any game to its end at random, and returns the first seat's score.
/// fn play_randomly<G: Playable>(mut game: G, seed: Seed) -> Result<i64, G::Illegal> {
///     let mut rng = seed.rng();
///     while let Some(action) = game.sample_action(&mut rng) {
///         game.step(&action, &mut rng)?;
///     }
///     Ok(game.score(Seat::First))
/// }
/// ```
pub trait Playable: Rules {
    /// The number of seats in use: 1 or 2.
    fn player_count(&self) -> usize;

    /// The current score of `seat`, in the game's own unit. Higher is better.
    fn score(&self, seat: Seat) -> i64;

    /// Lists the legal actions in a fixed order, including a pass where it is the only one.
    ///
    /// The list is empty only if the game is over. Returns `None` if the actions are continuous,
    /// as snooker strokes are; [`sample_action`](Self::sample_action) works in either case.
    fn legal_actions(&self) -> Option<Vec<Self::Action>>;

    /// Returns a random legal action, or `None` if the game is over.
    ///
    /// The default is uniform over [`legal_actions`](Self::legal_actions). A game with continuous
    /// actions must override it.
    fn sample_action(&self, rng: &mut impl Rng) -> Option<Self::Action> {
        sampling::choose(&self.legal_actions()?, rng).cloned()
    }

    /// Resolves `action` for the seat to act, applies the event and returns it.
    ///
    /// # Errors
    /// If `action` is illegal or the game is over. The state is then unchanged.
    fn step(
        &mut self,
        action: &Self::Action,
        rng: &mut impl Rng,
    ) -> Result<Self::Event, Self::Illegal> {
        let seat = self.status().turn().unwrap_or(Seat::First);
        let event = self.resolve(seat, action, rng)?;
        self.apply(&event)?;
        Ok(event)
    }
}

/// A game's built-in computer player. It receives a view, so it cannot use hidden state.
///
/// ```
/// use std::time::{Duration, Instant};
///
/// use game_core::{ComputerPlayer, GameRng, Level};
///
/// /// Returns the computer's action, or `None` if it needs more than a second.
/// fn choose_with_timeout<G: ComputerPlayer>(game: &G, rng: &mut GameRng) -> Option<G::Action> {
///     let view = game.view(game.status().turn()?);
///     let deadline = Instant::now() + Duration::from_secs(1);
///     G::choose_action(&view, Level::Master, rng, &|| Instant::now() > deadline)
/// }
/// ```
pub trait ComputerPlayer: Rules {
    /// Chooses an action for the seat to act in `view`. A game with one strength ignores `level`.
    ///
    /// A long search polls `is_cancelled`. Returns `None` if the game is over, or once
    /// `is_cancelled` has returned `true`.
    fn choose_action(
        view: &Self::View,
        level: Level,
        rng: &mut impl Rng,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Option<Self::Action>;
}
