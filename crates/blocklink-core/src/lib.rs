#![doc = include_str!("../README.md")]
#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![deny(missing_docs, missing_debug_implementations, unnameable_types)]

extern crate alloc;

mod board;
mod cell;
mod deal;
mod error;
mod event;
mod game;
mod grid;
mod link;
mod options;
mod path;
mod play;
mod shape;
mod view;

pub use board::{Block, Board, Kind};
pub use cell::Cell;
pub use deal::Deal;
pub use error::{Illegal, LinkError, SetupError};
pub use event::{Action, Event};
pub use game::Game;
pub use game_core::{
    self, ComputerPlayer, GameRng, History, Level, Outcome, Playable, Record, Rules, Seat, Seed,
    Status, rand,
};
pub use grid::{Geometry, Grid, MAX_EDGE, MAX_FLAT_WIDTH};
pub use options::{Options, PICTURE_COUNT, Setup};
pub use path::{Path, PathError};
pub use shape::Shape;
pub use view::{CHAIN_MILLIS, Stage, View};
