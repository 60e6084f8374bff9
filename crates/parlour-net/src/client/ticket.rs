use game_core::{Rules, TimeControl};
use serde::{Deserialize, Deserializer, Serialize, de::Error};

use crate::{
    Address, Key, Kind, NetworkRules, Player, RoomCode,
    address::Trust,
    protocol::{Request, RoomConfig, Share, to_json},
};

/// The credentials for a seat. Anyone who has them can play in that seat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ticket {
    /// The server. [`Client::ticket`](crate::Client::ticket) pins it once the room has been entered.
    #[serde(deserialize_with = "deserialize_address")]
    pub address: Address,
    /// The room.
    pub code: RoomCode,
    /// Never sent. The token and all shares are derived from it.
    key: Key,
}

/// How to enter a room.
#[derive(Clone, Debug)]
pub enum Entry<R: Rules> {
    /// Creates the room, without a clock, and takes the first seat.
    Create {
        /// The creator.
        player: Player,
        /// A short description of `options`.
        variant: String,
        /// The game's options.
        options: R::Options,
        /// Whether the server lists the room, so that anyone can join or watch it.
        listed: bool,
    },
    /// Like [`Create`](Self::Create), with a clock.
    CreateTimed {
        /// The creator.
        player: Player,
        /// A short description of `options`.
        variant: String,
        /// The game's options.
        options: R::Options,
        /// Whether the server lists the room.
        listed: bool,
        /// The clock of every round.
        time_control: TimeControl,
    },
    /// Takes the free seat.
    Join(Player),
    /// Returns to the ticket's seat.
    Resume,
    /// Takes no seat.
    Watch,
}

impl Ticket {
    /// Generates the ticket for a new room.
    pub fn to_create(address: Address) -> Self {
        let key = Key::random();
        Self { address, code: RoomCode::from_token(derive_token(key)), key }
    }

    /// Generates a ticket for the existing room `code`.
    pub fn to_join(address: Address, code: RoomCode) -> Self {
        Self { address, code, key: Key::random() }
    }

    /// Returns the ticket for a server that has moved to `address`, if `address` is pinned to the
    /// same key. Otherwise the token could reach another server.
    pub fn relocate(&self, address: &Address) -> Option<Self> {
        (self.address.fingerprint()? == address.fingerprint()?)
            .then(|| Self { address: address.clone(), ..self.clone() })
    }

    /// Derives this player's share of draw `number` in `round`, whose commitment is `commitment`.
    pub(super) fn derive_share(&self, commitment: Key, round: u32, number: usize) -> Share {
        let derive_value = |number: u64| {
            self.key.derive(
                "parlour 2 share",
                &[&commitment.0, &round.to_le_bytes(), &number.to_le_bytes()],
            )
        };
        Share {
            value: derive_value(number as u64),
            next: derive_value(number as u64 + 1).commitment(),
        }
    }

    pub(super) fn derive_version_1_contribution(&self, commitment: Key) -> Key {
        self.key.derive("parlour 1 contribution", &[&commitment.0])
    }

    pub(crate) fn create_request<R: NetworkRules>(
        &self,
        kind: &Kind<R>,
        entry: Entry<R>,
    ) -> Request {
        let (code, token) = (self.code, derive_token(self.key));
        let create_room = |player, variant, options, listed, time_control| {
            let config = RoomConfig {
                game: kind.id.into(),
                variant,
                options: to_json(&options),
                listed,
                time_control,
            };
            Request::Create { config, player, token }
        };
        match entry {
            Entry::Create { player, variant, options, listed } => {
                create_room(player, variant, options, listed, None)
            }
            Entry::CreateTimed { player, variant, options, listed, time_control } => {
                create_room(player, variant, options, listed, Some(time_control))
            }
            Entry::Join(player) => Request::Join { code, player, token },
            Entry::Resume => Request::Resume { code, token },
            Entry::Watch => Request::Watch { code },
        }
    }
}

fn derive_token(key: Key) -> Key {
    key.derive("parlour 1 token", &[])
}

/// Upgrades a version 1 address to TLS, also on loopback. Only version 1 wrote a trailing slash.
fn deserialize_address<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Address, D::Error> {
    let text = String::deserialize(deserializer)?;
    let address: Address = text.parse().map_err(D::Error::custom)?;
    let is_upgraded = address.trust() == Trust::Loopback && text == format!("{address}/");
    Ok(if is_upgraded { address.with_trust(Trust::FirstUse) } else { address })
}
