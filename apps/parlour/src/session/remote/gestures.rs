use bevy::prelude::*;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

/// Transient state, such as an aim, that the player to act shows to the others in a network game.
/// In a local game nothing is sent or received.
#[derive(Resource, Default)]
pub struct Gestures {
    pub(super) outgoing: Option<Value>,
    pub(super) is_sent: bool,
    pub(super) incoming: Option<Value>,
    /// Becomes `incoming` once the board shows the position that it belongs to.
    pub(super) withheld: Option<Value>,
}

impl Gestures {
    /// Sets this player's gesture. Only changes are sent, at a limited rate.
    pub fn set_outgoing(&mut self, gesture: &impl Serialize) {
        let gesture = serde_json::to_value(gesture).ok();
        if self.outgoing != gesture {
            (self.outgoing, self.is_sent) = (gesture, false);
        }
    }

    /// Takes the latest gesture of the remote player to act. It has not been validated.
    pub fn take_incoming<T: DeserializeOwned>(&mut self) -> Option<T> {
        serde_json::from_value(self.incoming.take()?).ok()
    }
}
