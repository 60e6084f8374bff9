#![doc = include_str!("../README.md")]
#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![deny(missing_docs, missing_debug_implementations, unnameable_types)]

extern crate alloc;

#[cfg(feature = "ai")]
pub mod ai;
mod ball;
mod bitboard;
mod board;
mod error;
mod game;
mod options;
mod path;
mod play;
mod spawn;
mod turn;
mod view;

pub use ball::{Ball, Colour, NextBall};
pub use board::{Board, BoardError, CellSet};
pub use error::{Illegal, SetupError};
pub use game::{Game, Setup};
pub use game_core::{
    self, Cell, ComputerPlayer, GameRng, History, Level, Outcome, Playable, Record, Rules, Seat,
    Seed, Status, rand,
};
pub use options::{Options, Preview, Scoring};
pub use path::Path;
pub use turn::{Arrival, Move, Turn};
pub use view::View;
