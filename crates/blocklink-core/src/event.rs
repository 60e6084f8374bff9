use alloc::vec::Vec;

use crate::{Cell, Kind, LinkError, Path};

/// The player's action.
///
/// The crate has no clock, so each action has a timestamp: `millis` on any clock that stops
/// during pauses. A time before the previous event's counts as that event's. Once the limit is
/// reached, any action results in [`Event::TimeUp`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Action {
    /// Start the level and its clock.
    Start {
        /// Whether to play the level [relaxed](crate::Options::relaxed).
        relaxed: bool,
        /// The timestamp.
        millis: u64,
    },
    /// Link two blocks.
    Link {
        /// The block chosen first.
        from: Cell,
        /// Its partner.
        to: Cell,
        /// The timestamp.
        millis: u64,
    },
    /// Spend a hint.
    Hint {
        /// The timestamp.
        millis: u64,
    },
    /// Report that [`View::time_left`](crate::View::time_left) has reached zero.
    TimeUp {
        /// The timestamp.
        millis: u64,
    },
}

/// The outcome of an action.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Event {
    /// The level began.
    Started {
        /// Whether its options became [relaxed](crate::Options::relaxed).
        relaxed: bool,
        /// The timestamp.
        millis: u64,
    },
    /// A pair was removed.
    Linked {
        /// The path that joined it.
        path: Path,
        /// If that left no link, the new kind of each remaining block, in the order of
        /// [`Board::blocks`](crate::Board::blocks).
        #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Option::is_none"))]
        reshuffle: Option<Vec<Kind>>,
        /// The timestamp.
        millis: u64,
    },
    /// An invalid link was tried in a level with a penalty. Other levels reject the action.
    Missed {
        /// The two blocks.
        pair: [Cell; 2],
        /// Why they cannot be linked.
        #[cfg_attr(feature = "serde", serde(rename = "why"))]
        error: LinkError,
        /// The pair that was added, unless the shape had no empty cells.
        added: Option<([Cell; 2], Kind)>,
        /// The timestamp.
        millis: u64,
    },
    /// A hint was spent.
    Hinted {
        /// A link that can be made.
        path: Path,
        /// The timestamp.
        millis: u64,
    },
    /// The time limit was reached.
    TimeUp,
}
