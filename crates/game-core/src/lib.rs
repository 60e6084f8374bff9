#![doc = include_str!("../README.md")]
#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![deny(missing_docs, missing_debug_implementations, unnameable_types)]

extern crate alloc;

mod cell;
mod clock;
mod history;
mod level;
mod play;
mod record;
mod rules;
pub mod sampling;
mod seat;
mod seed;
#[cfg(feature = "testing")]
pub mod testing;

pub use cell::Cell;
pub use clock::{Clock, ClockReading, TimeControl};
pub use history::{History, ReplayError};
pub use level::{Level, ParseLevelError};
pub use play::{ComputerPlayer, Playable};
pub use rand;
pub use record::{Entry, RECORD_VERSION, Record};
pub use rules::{Outcome, Rules, Status};
pub use seat::{BySeat, Seat};
pub use seed::{GameRng, Seed};
