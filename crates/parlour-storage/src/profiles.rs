use game_core::{BySeat, Seat};
use serde::{Deserialize, Serialize};

use crate::{Document, PlayerKind, merge_list, merge_value, sanitize_name};

/// Identifies a [`Profile`] in saves and in the name of its portrait.
pub type ProfileId = u32;

/// Sequential ids, as format version 1 assigned them, are below this.
const MIN_RANDOM_ID: ProfileId = 1_000_000;

/// A person who plays on this computer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Profile {
    /// Never reused.
    pub id: ProfileId,
    /// Empty until the person enters one.
    pub name: String,
    /// The N of the default name "Player N", if it is not `id`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    number: Option<u32>,
}

impl Profile {
    /// Returns the trimmed name, or "Player N" if that is empty.
    pub fn get_display_name(&self) -> String {
        match self.name.trim() {
            "" => format!("Player {}", self.get_number()),
            name => name.to_owned(),
        }
    }

    /// Returns the path of the portrait of profile `id`, relative to the data directory.
    pub fn get_portrait_path(id: ProfileId) -> String {
        format!("portraits/{id}.png")
    }

    /// Converts to a seat's occupant.
    pub fn to_player(&self) -> PlayerKind {
        PlayerKind::Person { profile: Some(self.id), name: self.get_display_name() }
    }

    fn get_number(&self) -> u32 {
        self.number.unwrap_or(self.id)
    }
}

/// The contents of `profiles.ron`. There are always at least two profiles, one in each seat.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Profiles {
    pub(crate) profiles: Vec<Profile>,
    pub(crate) seated: BySeat<ProfileId>,
}

impl Default for Profiles {
    fn default() -> Self {
        let profiles = [1, 2].map(|id| Profile { id, name: String::new(), number: None }).into();
        Self { profiles, seated: BySeat::new(1, 2) }
    }
}

impl Profiles {
    /// The number of profiles at which the app stops offering to add one.
    pub const MAX_COUNT: usize = 12;

    /// All profiles, oldest first.
    pub fn as_slice(&self) -> &[Profile] {
        &self.profiles
    }

    /// Returns the profile with this `id`.
    pub fn get(&self, id: ProfileId) -> Option<&Profile> {
        self.profiles.iter().find(|profile| profile.id == id)
    }

    /// Returns the profile that takes `seat` in a new game.
    pub fn get_seated(&self, seat: Seat) -> &Profile {
        self.get(self.seated[seat]).expect("`normalize` fills both seats")
    }

    /// Returns the profile that is using the app, which owns the games that it starts.
    pub fn get_active(&self) -> &Profile {
        self.get_seated(Seat::First)
    }

    /// Adds a profile without a name, and returns its id. The id is random, so that two windows
    /// never assign the same one and no new profile inherits a portrait or a save.
    pub fn add_profile(&mut self) -> ProfileId {
        let id = rand::random_range(MIN_RANDOM_ID..=ProfileId::MAX);
        let number = Some(find_unused_number(&self.profiles));
        self.profiles.push(Profile { id, name: String::new(), number });
        id
    }

    /// Removes profile `id`, and gives its seat to another.
    pub fn remove_profile(&mut self, id: ProfileId) {
        self.profiles.retain(|profile| profile.id != id);
        self.normalize();
    }

    /// Sets the name of profile `id` to the [sanitized](sanitize_name) `name`.
    pub fn rename_profile(&mut self, id: ProfileId, name: &str) {
        if let Some(profile) = self.profiles.iter_mut().find(|profile| profile.id == id) {
            profile.name = sanitize_name(name);
        }
    }

    /// Puts profile `id` in `seat`. If it has the other seat, the two profiles swap.
    pub fn assign_seat(&mut self, seat: Seat, id: ProfileId) {
        if self.seated[seat.other()] == id {
            self.seated[seat.other()] = self.seated[seat];
        }
        self.seated[seat] = id;
        self.normalize();
    }
}

fn find_unused_number(profiles: &[Profile]) -> u32 {
    let is_unused = |number: &u32| profiles.iter().all(|other| other.get_number() != *number);
    (1..).find(is_unused).expect("the range is unbounded")
}

impl Document for Profiles {
    fn merge(base: &Self, local: &Self, remote: &Self) -> Self {
        Self {
            profiles: merge_list(&base.profiles, &local.profiles, &remote.profiles, |item| item.id),
            seated: merge_value(&base.seated, &local.seated, &remote.seated),
        }
    }

    fn normalize(&mut self) {
        for mut profile in std::mem::take(&mut self.profiles) {
            profile.name = sanitize_name(&profile.name);
            if self.profiles.iter().any(|other| other.get_number() == profile.get_number()) {
                profile.number = Some(find_unused_number(&self.profiles));
            }
            if self.get(profile.id).is_none() {
                self.profiles.push(profile);
            }
        }
        // Fixed ids, so that every process and every start arrives at the same profiles.
        for mut profile in Self::default().profiles {
            if self.profiles.len() < Seat::BOTH.len() && self.get(profile.id).is_none() {
                profile.number = Some(find_unused_number(&self.profiles));
                self.profiles.push(profile);
            }
        }
        for seat in Seat::BOTH.into_iter().rev() {
            let other_id = self.seated[seat.other()];
            if self.get(self.seated[seat]).is_none() || self.seated[seat] == other_id {
                let replacement = self.profiles.iter().find(|profile| profile.id != other_id);
                self.seated[seat] = replacement.expect("there are two distinct profiles").id;
            }
        }
    }
}
