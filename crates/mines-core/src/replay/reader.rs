//! A bounds-checked cursor over big-endian binary data.

use alloc::vec::Vec;

use super::ReplayFormatError;
use crate::{Cell, Field, Size};

pub type Result<T> = core::result::Result<T, ReplayFormatError>;

#[derive(Clone, Copy)]
pub struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn read_bytes(&mut self, len: usize) -> Result<&'a [u8]> {
        self.0.split_off(..len).ok_or(ReplayFormatError::Truncated)
    }

    pub fn read_array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (array, rest) = self.0.split_first_chunk().ok_or(ReplayFormatError::Truncated)?;
        self.0 = rest;
        Ok(*array)
    }

    pub fn read_u8(&mut self) -> Result<u8> {
        self.read_array().map(u8::from_be_bytes)
    }

    pub fn read_u16(&mut self) -> Result<u16> {
        self.read_array().map(u16::from_be_bytes)
    }

    pub fn read_i16(&mut self) -> Result<i16> {
        self.read_array().map(i16::from_be_bytes)
    }

    pub fn read_u24(&mut self) -> Result<u32> {
        self.read_array().map(|[high, middle, low]| u32::from_be_bytes([0, high, middle, low]))
    }

    pub fn read_u32(&mut self) -> Result<u32> {
        self.read_array().map(u32::from_be_bytes)
    }

    /// Reads up to `terminator`, which is consumed but not returned.
    pub fn read_until(&mut self, terminator: u8) -> Result<&'a [u8]> {
        let len = self.0.iter().position(|&byte| byte == terminator);
        let bytes = self.read_bytes(len.ok_or(ReplayFormatError::Truncated)?)?;
        self.read_u8()?;
        Ok(bytes)
    }

    /// Reads a length byte, and then that many bytes.
    pub fn read_short_string(&mut self) -> Result<&'a [u8]> {
        let len = self.read_u8()?;
        self.read_bytes(len.into())
    }

    /// Reads `count` pairs of an x and a y byte, which count from `origin`.
    pub fn read_cells(&mut self, count: u16, origin: u8) -> Result<Vec<Cell>> {
        let pairs = self.read_bytes(2 * usize::from(count))?.as_chunks().0.iter();
        Ok(pairs.map(|&[x, y]| Cell::new(x.wrapping_sub(origin), y.wrapping_sub(origin))).collect())
    }

    /// Reads a width byte, a height byte, a mine count, and the mines as in `read_cells`.
    pub fn read_field(&mut self, origin: u8) -> Result<Field> {
        let [width, height] = self.read_array()?;
        let size = Size::new(width.into(), height.into())?;
        let mine_count = self.read_u16()?;
        Ok(Field::new(size, self.read_cells(mine_count, origin)?)?)
    }
}
