//! The player's seats in network games, stored in `network.ron`.

use bevy::{prelude::*, window::WindowFocused};
use parlour_net::Ticket;
use parlour_storage::{Document, ProfileId, Stored, merge_list, merge_value};
use serde::{Deserialize, Serialize};

use crate::storage::StorageWorker;

const FILE_NAME: &str = "network.ron";

/// A seat that the player holds. The game itself is stored by its server.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedSeat {
    /// Sorts by age among the ids of saves, and prefixes the ids of the room's results.
    pub id: String,
    pub game: String,
    pub variant: String,
    pub opponent: Option<String>,
    /// The port, if this app is the server.
    #[serde(rename = "hosted")]
    pub hosted_port: Option<u16>,
    pub ticket: Ticket,
    /// The active profile when the seat was taken.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub owner: Option<ProfileId>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct NetworkDocument {
    /// The server address that the player last typed.
    #[serde(rename = "address")]
    pub last_address: String,
    /// Oldest first.
    pub seats: Vec<SavedSeat>,
    pub is_chat_muted: bool,
    /// The port of this app's server, while it has a result that a guest has yet to receive.
    pub undelivered_result_port: Option<u16>,
}

impl Document for NetworkDocument {
    const IS_PRIVATE: bool = true;

    fn merge(base: &Self, local: &Self, remote: &Self) -> Self {
        Self {
            last_address: merge_value(
                &base.last_address,
                &local.last_address,
                &remote.last_address,
            ),
            seats: merge_list(&base.seats, &local.seats, &remote.seats, |seat| seat.id.clone()),
            is_chat_muted: merge_value(
                &base.is_chat_muted,
                &local.is_chat_muted,
                &remote.is_chat_muted,
            ),
            undelivered_result_port: merge_value(
                &base.undelivered_result_port,
                &local.undelivered_result_port,
                &remote.undelivered_result_port,
            ),
        }
    }

    fn normalize(&mut self) {
        self.seats.sort_by(|a, b| a.id.cmp(&b.id));
    }
}

#[derive(Resource, Deref, DerefMut)]
pub struct SavedSeats(Stored<NetworkDocument>);

impl SavedSeats {
    /// Returns the newest seat in `game` that belongs to `profile` or has no owner.
    pub fn find_newest_seat(&self, game: &str, profile: ProfileId) -> Option<&SavedSeat> {
        self.seats
            .iter()
            .rev()
            .find(|seat| seat.game == game && seat.owner.is_none_or(|owner| owner == profile))
    }

    pub fn contains_seat(&self, id: &str) -> bool {
        self.seats.iter().any(|seat| seat.id == id)
    }

    pub(super) fn store_seat(&mut self, seat: &SavedSeat) {
        if !self.seats.contains(seat) {
            self.remove_seat(&seat.id);
            self.seats.push(seat.clone());
            self.normalize();
        }
    }

    pub(super) fn remove_seat(&mut self, id: &str) {
        self.seats.retain(|seat| seat.id != id);
    }
}

pub(super) fn plugin(app: &mut App) {
    let storage = app.world().resource::<StorageWorker>();
    let document = storage.enqueue_task_with_result(|storage| Stored::load(storage, FILE_NAME));
    app.insert_resource(SavedSeats(document.wait())).add_systems(Last, synchronize_seats);
}

fn synchronize_seats(
    mut seats: ResMut<SavedSeats>,
    mut focus_changes: MessageReader<WindowFocused>,
    storage: Res<StorageWorker>,
) {
    seats.apply_external_changes();
    if focus_changes.read().any(|change| change.focused) {
        seats.synchronize(&storage);
    }
    seats.save(&storage);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn create_document(ids: &[&str], ticket: &Ticket) -> NetworkDocument {
        let create_seat = |id: &&str| {
            let ([game, variant], ticket) = (<[String; 2]>::default(), ticket.clone());
            SavedSeat {
                id: id.to_string(),
                game,
                variant,
                opponent: None,
                hosted_port: None,
                ticket,
                owner: None,
            }
        };
        NetworkDocument { seats: ids.iter().map(create_seat).collect(), ..default() }
    }

    #[test]
    fn two_windows_keep_each_others_seats() {
        let ticket = Ticket::to_create("example.org".parse().unwrap());
        let [base, local, remote] =
            [&["1", "2"], &["2", "3"], &["1", "4"]].map(|ids| create_document(ids, &ticket));
        let mut merged = NetworkDocument::merge(&base, &local, &remote);
        merged.normalize();
        assert!(merged == create_document(&["3", "4"], &ticket));
    }
}
