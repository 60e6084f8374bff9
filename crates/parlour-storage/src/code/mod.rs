//! Game codes: a short text, such as `LINES-6DLV7-MXCQH-UAW`, that gives anyone the same deal.
//!
//! A code is the game's id and a payload in base 32. Options that the first release had are always
//! written in [`version_1`]. Any others need a versioned code, whose payload follows a `9`, which
//! is not a base 32 digit.

mod version_1;
mod version_2;

use data_encoding::BASE32_NOPAD_VISUAL as BASE32;
use game_core::Seed;
use serde::{Serialize, de::DeserializeOwned};

/// The maximum number of letters and digits in a code, enough for the largest custom level.
pub const MAX_CODE_LENGTH: usize = 10_000;
/// The newest code version that this release reads.
pub const CODE_VERSION: u8 = 2;

const GROUP_LENGTH: usize = 5;
const VERSION_MARKER: char = '9';

type Checksum = [u8; 3];

/// Everything that determines a deal. `O` is the game's options.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct GameCode<O> {
    /// The game's options.
    pub options: O,
    /// The game's seed.
    pub seed: Seed,
    /// Numbers that the game defines, for a deal that play completes, such as a first click.
    pub details: Vec<u32>,
}

/// Why a text is not a usable game code.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CodeError {
    /// The text does not start with the game's id.
    #[error("that is not a game code. One starts with its game, like LINES-6DLV7-MXCQH-UAW")]
    UnknownGame,
    /// The checksum does not match.
    #[error("that game code is mistyped or incomplete")]
    Mistyped,
    /// The code has this version, which is above [`CODE_VERSION`].
    #[error(
        "that game code is from a newer Parlour (code version {0}; this one reads up to {CODE_VERSION})"
    )]
    NewerVersion(u8),
    /// The code sets this option, or a value of it, that this release does not have.
    #[error("that game code is from a newer Parlour: this one does not know its option `{0}`")]
    NewerOption(String),
}

/// Whether `text` starts with `game_id`, ignoring letter case and punctuation.
pub fn is_code_of_game(game_id: &str, text: &str) -> bool {
    extract_payload(game_id, text).is_some()
}

fn extract_payload(game_id: &str, text: &str) -> Option<String> {
    let symbols = text.chars().filter(|symbol| symbol.is_alphanumeric()).take(MAX_CODE_LENGTH);
    let symbols = symbols.collect::<String>().to_ascii_uppercase();
    symbols.strip_prefix(&game_id.to_ascii_uppercase()).map(str::to_owned)
}

impl<O: Serialize + DeserializeOwned + PartialEq> GameCode<O> {
    /// Formats the code, in the oldest version that can express its options.
    pub fn encode(&self, game_id: &str) -> String {
        let payload = match version_1::encode(game_id, self) {
            Some(bytes) => BASE32.encode(&bytes),
            None => {
                let mut bytes = [vec![CODE_VERSION], version_2::encode(game_id, self)].concat();
                bytes.extend(compute_checksum(game_id, &bytes));
                format!("{VERSION_MARKER}{}", BASE32.encode(&bytes))
            }
        };
        let mut text = game_id.to_ascii_uppercase();
        for (index, symbol) in payload.char_indices() {
            text.extend((index % GROUP_LENGTH == 0).then_some('-').into_iter().chain([symbol]));
        }
        text
    }

    /// Parses a code of the game `game_id`, ignoring letter case and punctuation.
    ///
    /// # Errors
    /// If `text` is mistyped, or needs a newer release.
    pub fn decode(game_id: &str, text: &str) -> Result<Self, CodeError> {
        let payload = extract_payload(game_id, text).ok_or(CodeError::UnknownGame)?;
        let decode_base32 =
            |symbols: &str| BASE32.decode(symbols.as_bytes()).map_err(|_| CodeError::Mistyped);
        let Some(payload) = payload.strip_prefix(VERSION_MARKER) else {
            return version_1::decode(game_id, decode_base32(&payload)?).ok_or(CodeError::Mistyped);
        };
        // Every version keeps this envelope, so that a typo is never taken for a newer code.
        let bytes = decode_base32(payload)?;
        let (body, checksum) = bytes.split_last_chunk().ok_or(CodeError::Mistyped)?;
        match body {
            _ if compute_checksum(game_id, &body) != *checksum => Err(CodeError::Mistyped),
            [2, fields @ ..] => version_2::decode(game_id, fields),
            [version, ..] if *version > CODE_VERSION => Err(CodeError::NewerVersion(*version)),
            _ => Err(CodeError::Mistyped),
        }
    }
}

fn to_bytes(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).expect("code fields serialize to postcard")
}

fn compute_checksum(game_id: &str, value: &impl Serialize) -> Checksum {
    let [checksum @ .., _] = crc32fast::hash(&to_bytes(&(game_id, value))).to_le_bytes();
    checksum
}
