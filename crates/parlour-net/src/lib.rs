#![doc = include_str!("../README.md")]
#![deny(missing_docs)]

mod address;
pub mod bot;
mod chance;
mod client;
mod code;
mod code_proof;
mod discovery;
mod dyn_game;
mod file;
mod game_state;
mod kind;
pub mod protocol;
mod room_discovery;
mod server;
#[cfg(any(test, feature = "testing"))]
pub mod simulation;
mod socket;
mod tls;

pub use address::{Address, AddressError, DEFAULT_PORT, Fingerprint};
pub use chance::{Key, KeyError};
pub use client::{
    Client, ConnectionState, Entry, Game, Room, Ticket, Update, VerificationError, find_room,
    list_rooms,
};
pub use code::{RoomCode, RoomCodeError};
pub use discovery::{DiscoveryError, ServerBrowser, get_local_ip_addresses};
pub use kind::{BACKGAMMON, FLAGS, Kind, LocalOnlyError, NetworkRules, SNOOKER};
pub use protocol::Player;
pub use room_discovery::{DiscoveredRoom, RoomDiscovery};
pub use server::{Config, Limits, Server, StartError};
pub use tls::{CertificateFiles, IdentityError};
