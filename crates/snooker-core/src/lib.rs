#![doc = include_str!("../README.md")]
#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![deny(missing_docs, missing_debug_implementations, unnameable_types)]

extern crate alloc;

#[cfg(feature = "ai")]
pub mod ai;
mod ball;
mod layout;
mod physics;
mod range;
mod rules;
mod statistics;
mod table;
mod vec2;

pub use ball::{Ball, BallSet, BallSetIter, Colour, InvalidBallIndex};
pub use game_core::{
    self, BySeat, ComputerPlayer, GameRng, History, Level, Outcome, Playable, Record, Rules, Seat,
    Seed, Status, rand,
};
pub use layout::{Layout, LayoutError};
pub use physics::{
    BallPath, BallState, Ghost, Guide, Impact, ImpactKind, Pot, Shot, Strike, StrikeError, Timeline,
};
pub use range::RangeError;
pub use rules::{
    Action, Attempt, BallOn, Call, Choice, Drill, DrillError, DrillGoal, DrillProgress, DrillSpec,
    ElevatedStroke, Event, Facts, Foul, FoulKind, Frame, FrameEnd, FrameStatus, Illegal, Options,
    Phase, PlayedStroke, PlayingOrder, Ruling, Setup, SetupError, Snooker, Stroke,
    TOUCHING_DISTANCE, View,
};
pub use statistics::Statistics;
pub use table::{Cushion, Jaw, Pocket, Table, TableSpec};
pub use vec2::Vec2;
