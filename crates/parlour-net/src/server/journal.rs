//! The file format of a room: JSON lines, with a header followed by the moves of its round.

use std::{io, net::IpAddr, sync::Arc};

use game_core::{BySeat, Outcome, Seat};
use serde::{Deserialize, Serialize, de::IgnoredAny};

use super::{
    round::{Round, RoundMetadata},
    store::{FileChange, Store},
};
use crate::{
    Key, Player, RoomCode,
    protocol::{EndReason, ErrorCode, PendingMove, ProtocolError, RoomConfig, to_json},
};

const FORMAT_VERSION: u32 = 2;

#[derive(Serialize, Deserialize)]
struct Header<R, D> {
    version: u32,
    room: R,
    round: Option<D>,
}

/// The stored state of a room, apart from its round.
#[derive(Clone, Serialize, Deserialize)]
pub struct RoomMetadata {
    pub code: RoomCode,
    #[serde(rename = "terms")]
    pub config: RoomConfig,
    pub members: BySeat<Option<Member>>,
    pub next_secret: Key,
    /// The address whose room limit this room counts against.
    #[serde(default)]
    pub creator_address: Option<IpAddr>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Member {
    pub player: Player,
    /// A hash, so that neither the file nor the timing of a comparison discloses the token.
    pub token_hash: Key,
    /// The commitment to this player's share of the next round's deal.
    pub contribution: Option<Key>,
    #[serde(rename = "left")]
    pub has_left: bool,
    #[serde(default)]
    pub win_count: u32,
}

impl Member {
    pub fn new(player: Player, token: Key) -> Self {
        Self {
            player,
            token_hash: token.commitment(),
            contribution: None,
            has_left: false,
            win_count: 0,
        }
    }
}

/// A room file cannot be loaded.
#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it has no complete line")]
    Empty,
    #[error("a later release wrote it, in format version {0}")]
    NewerVersion(u32),
    #[error("line {0}: {1}")]
    Syntax(usize, serde_json::Error),
    #[error("line {0}: {1}")]
    Rules(usize, ProtocolError),
    #[error("it has moves but no round")]
    MissingRound,
}

pub struct LoadedRoom {
    pub metadata: RoomMetadata,
    pub round: Option<Round>,
    /// The length of the complete lines, unless the file has an earlier format.
    pub file_length: Option<u64>,
}

pub fn parse_room_file(bytes: &[u8]) -> Result<LoadedRoom, LoadError> {
    // An unterminated last line is a torn write, which was never acknowledged.
    let end = bytes.iter().rposition(|&byte| byte == b'\n').ok_or(LoadError::Empty)?;
    let mut lines = bytes[..end].split(|&byte| byte == b'\n');
    let first_line = lines.next().unwrap_or_default();
    let Header::<Option<IgnoredAny>, IgnoredAny> { version, .. } =
        serde_json::from_slice(first_line).map_err(|error| LoadError::Syntax(1, error))?;
    if version > FORMAT_VERSION {
        return Err(LoadError::NewerVersion(version));
    }
    let mut header: Header<RoomMetadata, RoundMetadata> =
        serde_json::from_slice(first_line).map_err(|error| LoadError::Syntax(1, error))?;
    if version == 1 {
        migrate_version_1(&mut header, first_line).map_err(|error| LoadError::Syntax(1, error))?;
    }

    let start_round = |metadata| Round::start(&header.room.config, metadata, None);
    let mut round =
        header.round.map(start_round).transpose().map_err(|error| LoadError::Rules(1, error))?;
    for (line_number, line) in (2..).zip(lines) {
        let round = round.as_mut().ok_or(LoadError::MissingRound)?;
        match serde_json::from_slice(line) {
            Ok(played) => {
                round.push_move(played).map_err(|error| LoadError::Rules(line_number, error))?
            }
            Err(error) => {
                let pending = serde_json::from_slice::<PendingMove>(line);
                round.pending_move = Some(pending.or(Err(LoadError::Syntax(line_number, error)))?);
            }
        }
    }
    let file_length = (version == FORMAT_VERSION).then_some(end as u64 + 1);
    Ok(LoadedRoom { metadata: header.room, round, file_length })
}

fn migrate_version_1(
    header: &mut Header<RoomMetadata, RoundMetadata>,
    line: &[u8],
) -> serde_json::Result<()> {
    #[derive(Deserialize)]
    struct Version1Round {
        resigned: Option<Seat>,
    }

    let original: Header<IgnoredAny, Version1Round> = serde_json::from_slice(line)?;
    let winner = original.round.and_then(|round| round.resigned).map(Seat::other);
    if let Some(round) = &mut header.round {
        round.version = 1;
        round.result = winner.map(|seat| (Outcome::Won(seat), EndReason::Resignation));
    }
    for seat in Seat::BOTH {
        if let Some(member) = &mut header.room.members[seat] {
            // A version 1 contribution is not a commitment, so the player must send a new one.
            member.contribution = None;
            member.win_count = (winner == Some(seat)).into();
        }
    }
    Ok(())
}

/// Writes one room's file. Each write resolves once it is durable; after an error the file is unchanged.
pub struct Journal {
    /// `None` on a server without a data directory.
    store: Option<Arc<Store>>,
    code: RoomCode,
    file_length: Option<u64>,
}

impl Journal {
    pub fn new(store: Option<Arc<Store>>, code: RoomCode, file_length: Option<u64>) -> Self {
        Self { store, code, file_length }
    }

    /// Whether the file is missing or has an earlier format, so that it cannot be appended to.
    pub fn needs_rewrite(&self) -> bool {
        self.file_length.is_none()
    }

    pub async fn append_line(
        &mut self,
        value: &(impl Serialize + Sync),
    ) -> Result<(), ProtocolError> {
        let offset = self.file_length.expect("the caller checks `needs_rewrite`");
        let mut bytes = Vec::new();
        push_line(&mut bytes, value);
        self.write(FileChange { offset, bytes }).await
    }

    /// Replaces the file. The moves come from `round`, but its metadata from `round_metadata`.
    pub async fn rewrite(
        &mut self,
        room: &RoomMetadata,
        round_metadata: Option<&RoundMetadata>,
        round: Option<&Round>,
    ) -> Result<(), ProtocolError> {
        let mut bytes = Vec::new();
        push_line(&mut bytes, &Header { version: FORMAT_VERSION, room, round: round_metadata });
        if let Some(round) = round {
            round.moves().iter().for_each(|played| push_line(&mut bytes, played));
            round.pending_move.iter().for_each(|pending| push_line(&mut bytes, pending));
        }
        self.write(FileChange { offset: 0, bytes }).await
    }

    /// Does not wait: a room that reappears after a failure expires again.
    pub fn remove_file(&mut self) {
        if let Some(store) = self.store.take() {
            drop(store.write(self.code, &FileChange { offset: 0, bytes: Vec::new() }));
        }
    }

    async fn write(&mut self, change: FileChange) -> Result<(), ProtocolError> {
        if let Some(store) = &self.store {
            store.write(self.code, &change).await.map_err(|kind| {
                ErrorCode::Storage
                    .with_message(format_args!("the server cannot save the game ({kind})"))
            })?;
        }
        self.file_length = Some(change.offset + change.bytes.len() as u64);
        Ok(())
    }
}

fn push_line(bytes: &mut Vec<u8>, value: &impl Serialize) {
    bytes.extend(to_json(value).get().as_bytes());
    bytes.push(b'\n');
}
