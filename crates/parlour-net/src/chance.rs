//! Secrets, commitments, and the random generators that are derived from them.

use std::fmt;

use chacha20::ChaCha20Rng;
use data_encoding::HEXLOWER_PERMISSIVE as HEX;
use game_core::BySeat;
use rand::SeedableRng;
use serde::{Deserialize, Serialize};

use crate::protocol::Share;

/// A secret or the hash of one: 32 bytes, written in hexadecimal.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Key(pub(crate) [u8; 32]);

/// The text is not a valid [`Key`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a key is 64 hexadecimal digits")]
pub struct KeyError;

impl Key {
    /// Generates a secret from the system's entropy.
    pub fn random() -> Self {
        Self(rand::random())
    }

    /// Returns the BLAKE3 hash, which commits to this secret without revealing it.
    #[must_use]
    pub fn commitment(self) -> Self {
        Self(blake3::hash(&self.0).into())
    }

    pub(crate) fn derive(self, context: &str, parts: &[&[u8]]) -> Self {
        Self(blake3::derive_key(context, &[&self.0, &parts.concat()[..]].concat()))
    }
}

/// Keeps secrets out of logs.
impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Key(..)")
    }
}

impl TryFrom<String> for Key {
    type Error = KeyError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let bytes = HEX.decode(text.as_bytes()).ok().and_then(|bytes| bytes.try_into().ok());
        bytes.map(Self).ok_or(KeyError)
    }
}

impl From<Key> for String {
    fn from(key: Key) -> Self {
        HEX.encode(&key.0)
    }
}

/// Returns the generator of one draw: a deal, or a move that involves chance.
pub(crate) fn create_draw_rng(secret: Key, shares: BySeat<Share>) -> ChaCha20Rng {
    let parts: [&[u8]; 2] = [&shares.first.value.0, &shares.second.value.0];
    ChaCha20Rng::from_seed(secret.derive("parlour 2 chance", &parts).0)
}

/// Returns a generator of a round that began under protocol version 1, whose randomness was all
/// fixed at its start. `move_index` is `None` for the deal.
pub(crate) fn create_version_1_rng(
    secret: Key,
    contributions: BySeat<Key>,
    move_index: Option<usize>,
) -> ChaCha20Rng {
    let parts: [&[u8]; 2] = [&contributions.first.0, &contributions.second.0];
    let mut rng = ChaCha20Rng::from_seed(secret.derive("parlour 1 chance", &parts).0);
    rng.set_stream(move_index.map_or(0, |index| index as u64 + 1));
    rng
}

/// Calls `resolve` with a placeholder generator. Returns `None` if `resolve` used it, which means
/// that the result depends on chance.
pub(crate) fn resolve_without_chance<T>(resolve: impl FnOnce(&mut ChaCha20Rng) -> T) -> Option<T> {
    let mut rng = ChaCha20Rng::from_seed([0; 32]);
    let initial_position = rng.get_word_pos();
    let result = resolve(&mut rng);
    (rng.get_word_pos() == initial_position).then_some(result)
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;

    #[test]
    fn any_use_of_the_placeholder_generator_is_detected() {
        assert_eq!(resolve_without_chance(|_| 7), Some(7));
        for word_count in 1..=130 {
            assert_eq!(
                resolve_without_chance(|rng| (0..word_count).for_each(|_| _ = rng.next_u32())),
                None
            );
        }
    }
}
