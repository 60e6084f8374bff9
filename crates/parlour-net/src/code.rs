use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::Key;

/// Crockford's base 32, which leaves out the letters that look like digits.
const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const LENGTH: usize = 10;

/// A room identifier of 50 random bits, formatted like `K7QF2-9XMPA`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct RoomCode([u8; LENGTH]);

/// The text is not a valid [`RoomCode`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a room's code has ten letters and digits, like K7QF2-9XMPA")]
pub struct RoomCodeError;

impl RoomCode {
    /// Derives the code from the creator's `token`, which makes `create` idempotent.
    pub(crate) fn from_token(token: Key) -> Self {
        let hash = token.derive("parlour 1 room code", &[]).0;
        Self(std::array::from_fn(|index| ALPHABET[usize::from(hash[index] % 32)]))
    }

    /// The first two characters, which a `locate` request discloses to select candidate rooms.
    pub(crate) fn get_prefix(&self) -> &str {
        str::from_utf8(&self.0[..2]).expect("`ALPHABET` is ASCII")
    }
}

impl FromStr for RoomCode {
    type Err = RoomCodeError;

    fn from_str(text: &str) -> Result<Self, RoomCodeError> {
        let parse_symbol = |typed: char| match typed.to_ascii_uppercase() {
            'O' => Some(b'0'),
            'I' | 'L' => Some(b'1'),
            other => u8::try_from(other).ok().filter(|byte| ALPHABET.contains(byte)),
        };
        let symbols: Option<Vec<u8>> =
            text.chars().filter(|typed| typed.is_alphanumeric()).map(parse_symbol).collect();
        symbols.and_then(|symbols| symbols.try_into().ok()).map(Self).ok_or(RoomCodeError)
    }
}

impl fmt::Display for RoomCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (head, tail) = self.0.split_at(LENGTH / 2);
        write!(f, "{}-{}", head.escape_ascii(), tail.escape_ascii())
    }
}

impl TryFrom<String> for RoomCode {
    type Error = RoomCodeError;

    fn try_from(text: String) -> Result<Self, RoomCodeError> {
        text.parse()
    }
}

impl From<RoomCode> for String {
    fn from(code: RoomCode) -> Self {
        code.to_string()
    }
}
