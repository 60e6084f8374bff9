//! Games that a server referees.

mod connection;
mod gestures;
mod hosting;
mod replica;
mod seats;
mod systems;

use bevy::prelude::*;
pub use connection::{ConnectionStarted, PendingConnection, RoomConnection, RoomRequest};
pub use gestures::Gestures;
pub use hosting::{HostedServer, NetworkScope};
pub use replica::RemoteSession;
pub use seats::{SavedSeat, SavedSeats};

use super::{catalog::Catalog, game::Game};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Gestures>()
        .add_message::<ConnectionStarted>()
        .add_plugins((seats::plugin, hosting::plugin));
}

/// Implements [`Launch::Network`](super::Launch::Network) for `G`.
pub(crate) fn game_plugin<G: Game>(app: &mut App) {
    app.world_mut().resource_mut::<Catalog>().get_entry_mut(G::INFO.id).has_network_play = true;
    app.add_plugins((connection::plugin::<G>, systems::plugin::<G>));
}
