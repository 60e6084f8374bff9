//! A computer player and analyzer, trained by self-play only.
//!
//! ```
//! use backgammon_core::ai::{Engine, Search, Stakes};
//! use backgammon_core::{Dice, Position};
//!
//! let ranked = Engine::shipped().rank(Position::START, Dice::new(3, 1)?, &Stakes::cubeless(), Search::HINT);
//! assert_eq!(ranked[0].play.to_string(), "8/5 6/5");
//! assert!(ranked[0].chances.win > 0.54);
//! # Ok::<(), backgammon_core::DiceError>(())
//! ```
//!
//! [`Engine::action`] plays a whole [`Match`](crate::Match) at any level, [`Engine::advise`] gives
//! hints, and [`Engine::review`] analyzes recorded events. [`Rollout`] estimates equities by
//! playing many games.

mod bearoff;
mod chances;
mod cube_equity;
mod evaluation;
mod evaluator;
mod executor;
mod features;
mod inputs;
mod match_equity;
mod network;
mod performance;
mod player;
mod review;
mod rollout;
mod search;
mod stakes;
mod strength;
#[cfg(feature = "train")]
mod train;
mod tree;
mod weights;

#[cfg(feature = "train")]
pub use bearoff::generate_bearoff_tables;
pub use chances::Chances;
pub use evaluator::Engine;
pub use executor::{Executor, Sequential};
pub use game_core::Level;
pub use performance::{
    Assessment, Decision, DecisionKind, ErrorTotal, Grade, Performance, Severity,
};
pub use player::Advice;
pub use review::Review;
pub use rollout::{Estimate, Rollout, RolloutError, RolloutOptions};
pub use search::{CancellableEngine, Candidate, CubeAdvice, Search};
pub use stakes::Stakes;
pub use strength::{ParseStrengthError, Strength};
#[cfg(feature = "train")]
pub use train::Trainer;
pub use weights::WeightsError;
