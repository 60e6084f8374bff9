//! Conformance checks for implementations of [`Rules`](crate::Rules), [`Playable`](crate::Playable)
//! and [`ComputerPlayer`](crate::ComputerPlayer), and the mutation of serialized data that they use.

mod conformance;
mod mutation;
mod playout;

pub use conformance::{check_computer_player, check_playable};
pub use mutation::{mutate_text, mutate_value};
pub use playout::{apply_untrusted, assert_ron_round_trip, play_out};
use serde::{Serialize, de::DeserializeOwned};

/// A type that can be serialized and deserialized.
pub trait Serializable: Serialize + DeserializeOwned {}

impl<T: Serialize + DeserializeOwned> Serializable for T {}
