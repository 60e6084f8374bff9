#![doc = include_str!("../README.md")]
#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![deny(missing_docs, unnameable_types)]

extern crate alloc;

#[cfg(feature = "ai")]
pub mod ai;
mod checkers;
mod diagram;
mod dice;
mod event;
mod files;
mod game;
mod generate;
mod id;
mod notation;
mod options;
mod play;
mod playable;
mod position;
mod position_class;
mod setup;
mod tally;
mod turn;

pub use checkers::{BAR, CHECKER_COUNT, Checkers, OFF, Stage};
pub use dice::{Dice, DiceError};
pub use event::{Action, Event, Illegal};
pub use files::{Date, FileFormat, Import, MAX_MAT_BYTES, MatError, MatErrorKind, MatFile};
pub use game::Match;
pub use game_core::{
    self, BySeat, ComputerPlayer, GameRng, History, Level, Outcome, Playable, Record, Rules, Seat,
    Seed, Status, rand,
};
pub use id::IdError;
pub use notation::{Notation, NotationError};
pub use options::{Length, MAX_LENGTH, Options, Variant};
pub use play::{Play, Step};
pub use position::{Position, PositionError, Win};
pub use position_class::PositionClass;
pub use setup::{Cube, Ending, GameResult, MAX_CUBE, Phase, Resignation, Setup, SetupError};
pub use tally::Tally;
pub use turn::{Route, StepError, Turn};
