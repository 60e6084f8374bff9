use alloc::vec::Vec;

use crate::{Rules, Seed};

/// The format version of the records that this crate writes, and the newest that it reads.
pub const RECORD_VERSION: u32 = 1;

/// A whole game as unvalidated data. [`History::replay`](crate::History::replay) validates it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(bound(
        serialize = "R::Setup: serde::Serialize, R::Event: serde::Serialize",
        deserialize = "R::Setup: serde::Deserialize<'de>, R::Event: serde::Deserialize<'de>"
    ))
)]
pub struct Record<R: Rules> {
    /// [`RECORD_VERSION`] when the record was written.
    pub version: u32,
    /// Seeds the random outcomes of future actions. Recorded events do not depend on it.
    pub seed: Seed,
    /// The starting position.
    pub setup: R::Setup,
    /// The events, in order.
    pub entries: Vec<Entry<R::Event>>,
}

/// An event with its timestamp.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Entry<E> {
    /// Playing time since the start, in milliseconds, by the caller's clock.
    pub millis: u64,
    /// The event.
    pub event: E,
}
