//! The messages, each one JSON text in a WebSocket message. A client sends a [`Hello`] and then
//! [`Command`]s; the server sends [`ServerMessage`]s.
#![allow(missing_docs, reason = "docs/protocol.md explains each field")]

use std::fmt;

use game_core::{BySeat, Outcome, Seat, TimeControl};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::{Key, RoomCode};

/// Incremented on any change to these messages, or to the event that an action resolves to.
pub const VERSION: u32 = 2;

pub const MAX_MESSAGE_BYTES: usize = 64 << 10;
pub const MAX_PORTRAIT_BYTES: usize = 24 << 10;
pub const MAX_GESTURE_BYTES: usize = 1 << 10;
/// The maximum length of a name or a variant.
pub const MAX_LABEL_CHARS: usize = 80;
pub const MAX_CHAT_CHARS: usize = 200;
/// How many chat messages a room keeps.
pub const MAX_CHAT_HISTORY: usize = 50;

/// A game-specific value, such as an action, which only that game's rules parse.
pub type Json = Box<RawValue>;

pub(crate) fn to_json(value: &impl Serialize) -> Json {
    serde_json::value::to_raw_value(value).expect("every map in the protocol has string keys")
}

pub(crate) fn to_text(value: &impl Serialize) -> tungstenite::Utf8Bytes {
    String::from(Box::<str>::from(to_json(value))).into()
}

/// Parses `text`. An error's message begins with `subject`.
pub(crate) fn parse_json<'a, T: Deserialize<'a>>(
    subject: &str,
    text: &'a str,
) -> Result<T, ProtocolError> {
    serde_json::from_str(text).map_err(|error| {
        // The error can quote the whole input, so it is truncated.
        ErrorCode::Malformed
            .with_message(format_args!("{subject} cannot be read: {:.300}", error.to_string()))
    })
}

/// Trims `text`, which other clients will display, and checks that it is one line of at most `max_chars` characters.
pub(crate) fn validate_line(
    subject: &str,
    text: &str,
    max_chars: usize,
) -> Result<String, ProtocolError> {
    let is_forbidden = |character: char| {
        // Line and paragraph separators, bidirectional embeddings, overrides and isolates.
        character.is_control()
            || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let text = text.trim();
    if text.chars().count() > max_chars {
        Err(ErrorCode::TooLarge
            .with_message(format_args!("{subject} may have at most {max_chars} characters")))
    } else if text.is_empty() || text.contains(is_forbidden) {
        Err(ErrorCode::Malformed.with_message(format_args!("{subject} must be one line of text")))
    } else {
        Ok(text.to_owned())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Hello {
    pub version: u32,
    pub request: Request,
}

/// The purpose of a connection.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    List,
    /// Asks for a [`CodeProof`] for the room at `index` among those whose code starts with `prefix`.
    Locate {
        prefix: String,
        index: usize,
        challenge: Vec<u8>,
    },
    Find {
        code: RoomCode,
    },
    Create {
        #[serde(rename = "terms")]
        config: RoomConfig,
        player: Player,
        token: Key,
    },
    Join {
        code: RoomCode,
        player: Player,
        token: Key,
    },
    Resume {
        code: RoomCode,
        token: Key,
    },
    Watch {
        code: RoomCode,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    /// Agrees to the next round. `contribution` commits to the player's share of its deal.
    Ready {
        commitment: Key,
        contribution: Key,
    },
    /// Answers a [`Draw`].
    Reveal {
        round: u32,
        number: usize,
        share: Share,
    },
    /// `round` and `index` prevent a late or repeated action from being applied.
    Act {
        round: u32,
        index: usize,
        action: Json,
    },
    Resign {
        round: u32,
    },
    /// Ends a round without a result, before its first move.
    Abort {
        round: u32,
    },
    /// Wins a round whose other player is absent.
    Claim {
        round: u32,
    },
    /// Proposes to undo the sender's last move. `index` is the number of moves.
    RequestTakeback {
        round: u32,
        index: usize,
    },
    AnswerTakeback {
        round: u32,
        index: usize,
        accept: bool,
    },
    /// Confirms that the round's [`End`] was received, so that the room can expire early.
    AcknowledgeEnd {
        round: u32,
    },
    Chat(String),
    /// Forwarded to the other clients without being validated or stored.
    Gesture(Json),
    /// Gives up the seat permanently.
    Leave,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ServerMessage {
    Rooms(Vec<RoomSummary>),
    Located {
        proof: CodeProof,
        candidate_count: usize,
    },
    /// The whole room: on entering it, when a round starts or resumes, and after a takeback.
    Welcome(Box<Snapshot>),
    Arrived {
        seat: Seat,
        player: Player,
    },
    Presence(Box<Presence>),
    Moved {
        played: Box<Move>,
    },
    Ended(Box<End>),
    Chat(ChatMessage),
    Gesture {
        seat: Seat,
        gesture: Json,
    },
    /// A command changed nothing. The connection stays open.
    #[serde(rename = "refused")]
    Rejected(ProtocolError),
    /// The last message of a connection.
    Closed(ProtocolError),
}

/// The server's SPAKE2 message, and a confirmation of the key that it derived.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CodeProof {
    pub message: Vec<u8>,
    pub confirmation: Key,
}

/// The game and the settings of a room.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RoomConfig {
    pub game: String,
    pub variant: String,
    pub options: Json,
    pub listed: bool,
    #[serde(default)]
    pub time_control: Option<TimeControl>,
}

/// A player's public profile.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Player {
    pub name: String,
    /// A JPEG file.
    #[serde(default)]
    pub portrait: Option<Portrait>,
}

impl Player {
    /// Creates a player without a portrait.
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), portrait: None }
    }
}

/// Bytes that are serialized in base 64.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Portrait(pub Vec<u8>);

impl TryFrom<String> for Portrait {
    type Error = data_encoding::DecodeError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        data_encoding::BASE64.decode(text.as_bytes()).map(Self)
    }
}

impl From<Portrait> for String {
    fn from(portrait: Portrait) -> Self {
        data_encoding::BASE64.encode(&portrait.0)
    }
}

/// A room's entry in a list.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoomSummary {
    pub code: RoomCode,
    pub game: String,
    pub variant: String,
    pub time_control: Option<TimeControl>,
    /// One name while a seat is free.
    pub names: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Snapshot {
    pub code: RoomCode,
    #[serde(rename = "terms")]
    pub config: RoomConfig,
    /// The recipient's seat; `None` for a watcher.
    pub seat: Option<Seat>,
    pub players: BySeat<Option<Player>>,
    pub presence: Presence,
    pub round: Option<Round>,
    pub chat: Vec<ChatMessage>,
}

/// Who is connected, and what the room is waiting for.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Presence {
    pub seats: BySeat<SeatStatus>,
    pub ready: BySeat<bool>,
    pub watchers: usize,
    /// The commitment to the next round's secret, while no round is in play.
    pub commitment: Option<Key>,
    /// The series score: the rounds that each seat's present player has won.
    pub wins: BySeat<u32>,
    /// The seat whose takeback request awaits an answer.
    pub takeback: Option<Seat>,
    pub draw: Option<Draw>,
    /// How long until each seat may claim the round, while its opponent is absent.
    pub claim_wait_millis: BySeat<Option<u32>>,
    /// The clock time used since the last move; negative while that move is animated. `None` while
    /// no clock runs.
    pub turn_elapsed_millis: Option<i32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SeatStatus {
    Free,
    #[serde(rename = "here")]
    Connected,
    /// The seat is kept for its player.
    #[serde(rename = "away")]
    Disconnected,
    Left,
}

/// A request for both players' [`Share`]s of one random outcome.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Draw {
    pub round: u32,
    /// 0 for the deal, then 1, 2, … for the moves that involve chance.
    pub number: usize,
    /// The round's commitment.
    pub commitment: Key,
    /// The hash that each seat's `Share::value` must have.
    pub share_hashes: BySeat<Key>,
    pub missing: BySeat<bool>,
    /// The action that the outcome applies to; `None` for the deal.
    pub pending: Option<PendingMove>,
}

/// One player's part of the seed of a [`Draw`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Share {
    pub value: Key,
    /// The hash of the `value` for the next draw.
    pub next: Key,
}

/// An action that is final, but whose event awaits a [`Draw`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PendingMove {
    pub index: usize,
    pub seat: Seat,
    pub millis: u64,
    pub action: Json,
}

/// One game in a room. A rematch is the next round.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Round {
    pub number: u32,
    /// The protocol version under which the round began.
    pub version: u32,
    pub commitment: Key,
    pub contributions: BySeat<Key>,
    /// `None` for a game with hidden state.
    pub setup: Option<Json>,
    /// `None` for a game with hidden state, and under version 1.
    pub deal_shares: Option<BySeat<Share>>,
    pub moves: Vec<Move>,
    pub takeback_count: u32,
    pub end: Option<End>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Move<A = Json, E = Json> {
    pub seat: Seat,
    /// Playing time since the start of the round, by the server's clock.
    pub millis: u64,
    pub action: A,
    pub event: E,
    /// Present if the move involved chance.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shares: Option<Box<BySeat<Share>>>,
}

impl Move {
    pub(crate) fn parse<'a, A: Deserialize<'a>, E: Deserialize<'a>>(
        &'a self,
    ) -> Result<Move<A, E>, ProtocolError> {
        Ok(Move {
            seat: self.seat,
            millis: self.millis,
            action: parse_json("the action", self.action.get())?,
            event: parse_json("the event", self.event.get())?,
            shares: self.shares.clone(),
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct End {
    /// [`Outcome::Finished`] for an aborted round.
    pub outcome: Outcome,
    pub reason: EndReason,
    pub secret: Key,
    /// `None` under version 1, or if a restarted server never received both again.
    pub deal_shares: Option<BySeat<Share>>,
}

impl End {
    /// The seat that lost by resignation, on time or by absence.
    pub fn get_forfeiting_seat(&self) -> Option<Seat> {
        match self.outcome {
            Outcome::Won(winner) if self.reason != EndReason::Rules => Some(winner.other()),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EndReason {
    /// The last move ended the game.
    Rules,
    Resignation,
    Timeout,
    /// The winner claimed the round from an absent opponent.
    Absence,
    Abort,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChatMessage {
    /// The sender's present seat.
    pub seat: Seat,
    pub text: String,
}

/// A machine-readable `code` and a human-readable `message`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct ProtocolError {
    #[serde(rename = "reason")]
    pub code: ErrorCode,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
    Version,
    Malformed,
    TooLarge,
    BadOptions,
    NoRoom,
    /// The room was deleted while this client was in it.
    RoomClosed,
    SeatsTaken,
    WrongToken,
    Illegal,
    Stale,
    Watching,
    /// The request or command is valid, but is not permitted here or now.
    NotAllowed,
    Replaced,
    Left,
    Busy,
    Flood,
    Slow,
    Stopping,
    /// The server could not store the change, and so did not make it.
    Storage,
    /// Never sent: the client reports it when the server cannot be reached.
    Unreachable,
    /// Never sent: the client reports it when the server's key is not the pinned one.
    WrongIdentity,
}

impl ErrorCode {
    /// Whether a later attempt can succeed.
    pub fn is_retryable(self) -> bool {
        matches!(
            self,
            Self::Busy
                | Self::Flood
                | Self::Slow
                | Self::Stopping
                | Self::Storage
                | Self::Unreachable
        )
    }

    pub(crate) fn with_message(self, message: impl fmt::Display) -> ProtocolError {
        ProtocolError { code: self, message: message.to_string() }
    }
}
