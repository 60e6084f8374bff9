use std::{
    io,
    path::{Path, PathBuf},
};

/// Why a file cannot be used. The message is a clause that follows the file's name.
#[derive(Debug, thiserror::Error)]
pub enum FileError {
    /// The operating system returned an error.
    #[error("it could not be read: {0}")]
    Io(#[from] io::Error),
    /// The file exceeds this size limit, in megabytes.
    #[error("it is larger than the limit of {0} MB")]
    TooLarge(u64),
    /// The text is invalid at a known line.
    #[error("line {line}: {message}")]
    Parse {
        /// The line number, from 1.
        line: usize,
        /// What is wrong, with the path of the field if there is one.
        message: String,
    },
    /// The contents are invalid, at no particular line.
    #[error("{0}")]
    Invalid(String),
    /// The file has this format version, which is above [`FORMAT_VERSION`](crate::FORMAT_VERSION).
    #[error("a newer Parlour wrote it (format {0}), so it is left untouched")]
    NewerVersion(u32),
    /// Another process holds the file's lock.
    #[error("it is open in another window")]
    Locked,
}

impl FileError {
    /// Creates a [`Parse`](Self::Parse) error.
    pub fn from_line(line: usize, message: impl ToString) -> Self {
        Self::Parse { line, message: message.to_string() }
    }

    /// Formats a sentence that starts with the file name of `path`.
    pub fn format_with_path(&self, path: &Path) -> String {
        format!("{}: {self}.", path.file_name().unwrap_or_default().display())
    }

    /// Whether the file does not exist.
    pub fn is_not_found(&self) -> bool {
        matches!(self, Self::Io(error) if crate::file::is_not_found(error))
    }

    /// Whether the file's contents are at fault, so that reading it again cannot succeed.
    pub fn is_corrupt(&self) -> bool {
        matches!(self, Self::TooLarge(_) | Self::Parse { .. } | Self::Invalid(_))
    }
}

/// A message for the player about one file. It replaces any earlier notice about `path`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileNotice {
    /// The file's full path.
    pub path: PathBuf,
    /// A sentence that starts with the path inside the data directory. `None` withdraws the
    /// earlier notice.
    pub message: Option<String>,
}
