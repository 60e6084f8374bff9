//! The archive at the end of an XG file: zlib streams, their index, and a trailer.

use alloc::vec::Vec;

use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;

use super::{read_i32, read_short_string};

const TRAILER_BYTES: usize = 36;
const INDEX_ENTRY_BYTES: usize = 532;
/// The limit of a decompressed stream: 52,000 records, or several hundred games.
const MAX_STREAM_BYTES: usize = 128 << 20;
/// The archive member that holds the match records.
const RECORDS_NAME: &[u8] = b"temp.xg";

/// Returns the decompressed records, or `None` if the archive is malformed or too large.
pub fn extract_records(file: &[u8]) -> Option<Vec<u8>> {
    let read_size = |bytes: &[u8], offset| usize::try_from(read_i32(bytes, offset)).ok();
    let decompress = |bytes| decompress_to_vec_zlib_with_limit(bytes, MAX_STREAM_BYTES).ok();
    let (body, trailer) = file.split_last_chunk::<TRAILER_BYTES>()?;
    let (body, index) = body.split_at(body.len().checked_sub(read_size(trailer, 12)?)?);
    let members = &body[body.len().checked_sub(read_size(trailer, 16)?)?..];
    let index = if read_i32(trailer, 20) != 0 { decompress(index)? } else { index.to_vec() };

    let entry = index
        .chunks_exact(INDEX_ENTRY_BYTES)
        .find(|entry| read_short_string(entry) == RECORDS_NAME)?;
    let member = members.get(read_size(entry, 520)?..)?.get(..read_size(entry, 516)?)?;
    // A status byte of 0 marks a compressed member.
    if entry[528] == 0 { decompress(member) } else { Some(member.to_vec()) }
}
