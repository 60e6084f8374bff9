#![doc = include_str!("../README.md")]
#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![deny(missing_docs, missing_debug_implementations, unnameable_types)]

extern crate alloc;

pub mod analysis;
mod field;
pub mod flags;
mod generator;
mod grid;
mod hint;
mod mbf;
mod position;
pub mod replay;
mod solver;
pub mod sweeper;

pub use field::{BoardError, Field};
pub use flags::Flags;
pub use game_core::{
    self, BySeat, Cell, ComputerPlayer, GameRng, History, Level, Outcome, Playable, Record, Rules,
    Seat, Seed, Status, rand,
};
pub use generator::Deal;
pub use grid::{Grid, MAX_SIDE, Size};
pub use hint::{Hint, Reason, Review};
pub use mbf::{MAX_MBF_BYTES, MbfError};
pub use position::{Budget, Clue, InconsistencyError, Odds, Position};
pub use sweeper::Minesweeper;
