use alloc::{vec, vec::Vec};

use crate::{BoardError, Cell, Field, MAX_SIDE, Size};

const HEADER_BYTES: usize = 4;

/// No board that this crate accepts has a longer `.mbf` file.
pub const MAX_MBF_BYTES: usize = HEADER_BYTES + 2 * MAX_SIDE * MAX_SIDE;

/// The error for bytes that are not a valid `.mbf` board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MbfError {
    /// The file is shorter than the header. The value is its length.
    #[error("an .mbf board has a header of {HEADER_BYTES} bytes, and this file has only {0}")]
    Header(usize),
    /// The file length does not match the mine count.
    #[error("an .mbf board of {mine_count} mines has {} bytes, and this file has {byte_count}", HEADER_BYTES + 2 * mine_count)]
    Length {
        /// The count in the header.
        mine_count: usize,
        /// The file's length.
        byte_count: usize,
    },
    /// The board that it describes is invalid.
    #[error(transparent)]
    Board(#[from] BoardError),
}

impl Field {
    /// Reads an `.mbf` file: a width byte, a height byte, a big-endian 16-bit mine count, then an
    /// x and a y byte for each mine, from zero.
    ///
    /// # Errors
    /// If the bytes are not exactly that, or the board is invalid.
    pub fn from_mbf(bytes: &[u8]) -> Result<Self, MbfError> {
        let byte_count = bytes.len();
        let (&[width, height, high, low], pairs) =
            bytes.split_first_chunk::<HEADER_BYTES>().ok_or(MbfError::Header(byte_count))?;
        let mine_count = usize::from(u16::from_be_bytes([high, low]));
        if pairs.len() != 2 * mine_count {
            return Err(MbfError::Length { mine_count, byte_count });
        }
        let size = Size::new(width.into(), height.into())?;
        Ok(Self::new(size, pairs.as_chunks().0.iter().map(|&[x, y]| Cell { x, y }))?)
    }

    /// The bytes that [`from_mbf`](Self::from_mbf) reads.
    pub fn to_mbf(&self) -> Vec<u8> {
        let mut bytes = vec![self.size().width() as u8, self.size().height() as u8];
        bytes.extend((self.mine_count() as u16).to_be_bytes());
        bytes.extend(self.mines().flat_map(|mine| [mine.x, mine.y]));
        bytes
    }
}
