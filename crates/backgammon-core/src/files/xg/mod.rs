//! eXtreme Gammon's `.xg` matches and `.xgp` positions: an archive of fixed-size records.
//! Its player 1 is the first seat. The stored analysis is not read.

mod archive;
mod read;

pub(super) use read::parse_xg;

pub(super) const SIGNATURE: &[u8] = b"RGMH";

/// Reads the little-endian 32-bit integer at `offset`, or 0 past the end of `bytes`.
fn read_i32(bytes: &[u8], offset: usize) -> i32 {
    bytes.get(offset..).and_then(<[u8]>::first_chunk).copied().map_or(0, i32::from_le_bytes)
}

/// Reads a string that starts with a one-byte length.
fn read_short_string(bytes: &[u8]) -> &[u8] {
    bytes.split_first().and_then(|(&length, rest)| rest.get(..length.into())).unwrap_or_default()
}
