//! Append-only files: a header line, then one RON value on each line.

use std::{
    fs::File,
    io::{self, Seek, SeekFrom, Write},
    path::Path,
    time::SystemTime,
};

use serde::{Serialize, de::DeserializeOwned};

use crate::{FileError, file, text};

pub(crate) const MAX_JOURNAL_MEGABYTES: u64 = 256;

/// A journal's whole text, of which a prefix is on disk. Keeping the text lets any failed write,
/// and even the removal of the file, be repaired by the next flush.
#[derive(Clone, Default)]
pub(crate) struct Journal {
    text: String,
    written_length: usize,
}

impl Journal {
    /// Reads a journal whose lines after the header hold `L`. A torn last line is dropped.
    pub fn read<L: DeserializeOwned>(path: &Path) -> Result<Self, FileError> {
        let bytes = file::read_bytes(path, MAX_JOURNAL_MEGABYTES)?;
        let torn_character =
            str::from_utf8(&bytes).err().filter(|error| error.error_len().is_none());
        let valid_length = torn_character.map_or(bytes.len(), |error| error.valid_up_to());
        let mut text = text::decode_text(&bytes[..valid_length])?;
        let last_line_start = text.rfind('\n').map_or(0, |index| index + 1);
        if last_line_start > 0 && text::try_parse::<L>(&text[last_line_start..]).is_none() {
            text.truncate(last_line_start);
        } else {
            text.push('\n');
        }
        // A file in another encoding, or without its last newline, is rewritten by the next flush.
        let written_length = if bytes.starts_with(text.as_bytes()) { text.len() } else { 0 };
        Ok(Self { text, written_length })
    }

    /// Iterates over the lines that are not blank, with their numbers.
    pub fn iter_lines(&self) -> impl Iterator<Item = (usize, &str)> {
        (1..).zip(self.text.lines()).filter(|(_, line)| !line.trim().is_empty())
    }

    /// Returns the last line that is not blank.
    pub fn get_last_line(&self) -> &str {
        self.text.trim_end().lines().next_back().unwrap_or_default()
    }

    /// Parses the first line, after checking its format version.
    pub fn parse_header<H: DeserializeOwned>(&self) -> Result<H, FileError> {
        let (number, line) = self.iter_lines().next().unwrap_or((1, ""));
        parse_header(line, number)
    }

    pub fn push(&mut self, value: &impl Serialize) {
        self.text += &format_line(value);
    }

    pub fn is_flushed(&self) -> bool {
        self.written_length == self.text.len()
    }

    /// Makes the next flush write the whole text.
    pub fn mark_unwritten(&mut self) {
        self.written_length = 0;
    }

    /// Writes the lines that are not on disk. The caller holds the lock of `path`.
    pub fn flush(&mut self, path: &Path) -> io::Result<()> {
        let written_length = self.written_length as u64;
        let is_intact = path.metadata().is_ok_and(|metadata| metadata.len() >= written_length);
        let is_append = written_length > 0 && is_intact;
        if !is_append {
            file::write_atomically(path, self.text.as_bytes())?;
        }
        let mut file = File::options().write(true).open(path)?;
        if is_append {
            // Removes a line torn by a crash or a full disk.
            file.set_len(written_length)?;
            file.seek(SeekFrom::End(0))?;
            file.write_all(&self.text.as_bytes()[self.written_length..])?;
        }
        // Saves are ordered by this time, and the kernel's own is too coarse to order two moves.
        file.set_modified(SystemTime::now()).ok();
        self.written_length = self.text.len();
        Ok(())
    }
}

pub(crate) fn parse_header<H: DeserializeOwned>(line: &str, number: usize) -> Result<H, FileError> {
    text::check_version_field(line)?;
    text::parse_from_line(line, number)
}

pub(crate) fn format_line(value: &impl Serialize) -> String {
    ron::to_string(value).expect("stored types serialize to RON") + "\n"
}
