//! The board and replay files of other Minesweeper programs.
//!
//! ```
//! use mines_core::replay::{BoardFile, write_evf};
//!
//! let text = "Board:\n*00\n000\nEvents:\n0.00 lr (40 8)\n1.25 lc (8 24)\n1.30 lr (8 24)\n";
//! let BoardFile::Replay(replay) = BoardFile::parse(text.as_bytes(), "rawvf")? else { panic!() };
//! assert_eq!((replay.is_won(), replay.millis), (true, 1300));
//!
//! let bytes = write_evf(&replay.history, &replay.trace, "Player 1").expect("mines are laid");
//! assert_eq!(BoardFile::parse(&bytes, "evf")?.field(), replay.field());
//! # Ok::<(), mines_core::replay::FileError>(())
//! ```

mod avf;
mod evf;
mod mouse;
mod mvf;
mod rawvf;
mod reader;
mod rmv;

use alloc::{boxed::Box, string::String, vec::Vec};
use core::fmt;

pub use self::evf::write_evf;
use crate::{
    BoardError, Field, History, MbfError, Minesweeper, Outcome, Rules, analysis::PointerSample,
};

/// The maximum size of a file. An hour of continuous pointer movement takes about 10 MB as text.
pub const MAX_FILE_BYTES: usize = 16 << 20;
/// The maximum number of clicks in a replay that change the board.
pub const MAX_CLICKS: usize = 100_000;

/// A file format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    /// A board without a game.
    Mbf,
    /// Viennasweeper, versions 1 and 2.
    Rmv,
    /// The text format that converters and web players exchange.
    Rawvf,
    /// Minesweeper Arbiter.
    Avf,
    /// Metasweeper, versions 0 to 4.
    Evf,
    /// Minesweeper Clone, from before 0.76 to 2007.
    Mvf,
}

impl Format {
    /// Every format, in the order in which they are tried on a file with an unknown extension.
    pub const ALL: [Self; 6] = [Self::Mbf, Self::Rmv, Self::Rawvf, Self::Avf, Self::Evf, Self::Mvf];

    /// The file extension, without a dot.
    pub const fn extension(self) -> &'static str {
        match self {
            Self::Mbf => "mbf",
            Self::Rmv => "rmv",
            Self::Rawvf => "rawvf",
            Self::Avf => "avf",
            Self::Evf => "evf",
            Self::Mvf => "mvf",
        }
    }

    fn parse(self, bytes: &[u8]) -> Result<BoardFile, FileError> {
        let recording = match self {
            Self::Mbf => return Ok(BoardFile::Board(Field::from_mbf(bytes)?)),
            Self::Rmv => rmv::parse(bytes),
            Self::Rawvf => rawvf::parse(bytes),
            Self::Avf => avf::parse(bytes),
            Self::Evf => evf::parse(bytes),
            Self::Mvf => mvf::parse(bytes),
        };
        (recording.and_then(mouse::Recording::into_replay))
            .map(|replay| BoardFile::Replay(Box::new(replay)))
            .map_err(|error| FileError::Replay { format: self, error })
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, ".{}", self.extension())
    }
}

/// The error for a file that is neither a board nor a replay.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FileError {
    /// The file is longer than [`MAX_FILE_BYTES`].
    #[error("the file is larger than {} MiB", MAX_FILE_BYTES >> 20)]
    TooLarge,
    /// The extension names no format, and the content matches none.
    #[error("the file is not a board (.mbf) or a replay (.avf, .evf, .mvf, .rawvf, .rmv)")]
    UnknownFormat,
    /// The `.mbf` board is invalid.
    #[error(transparent)]
    Mbf(#[from] MbfError),
    /// The replay is invalid.
    #[error("this {format} replay cannot be read: {error}")]
    Replay {
        /// The format that the extension names.
        format: Format,
        /// The defect.
        error: ReplayFormatError,
    },
}

/// A defect in a replay file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReplayFormatError {
    /// The file ends inside a section.
    #[error("the file is truncated")]
    Truncated,
    /// The file has a format version that this release does not read.
    #[error("version {} is not supported", .0.escape_debug())]
    UnsupportedVersion(String),
    /// The named part is missing or malformed.
    #[error("its {0} is missing or invalid")]
    InvalidPart(&'static str),
    /// An event has a type code that the format does not define.
    #[error("it has an event of unknown type {0}")]
    UnknownEvent(u8),
    /// The line of a text file with this number, from one, is malformed.
    #[error("line {0} is not a valid mouse event")]
    InvalidLine(usize),
    /// A header value disagrees with the board.
    #[error("its header gives {name} {stated}, but its board has {actual}")]
    HeaderMismatch {
        /// The header field.
        name: &'static str,
        /// The value in the header.
        stated: usize,
        /// The value that the board implies.
        actual: usize,
    },
    /// There are more than [`MAX_CLICKS`] clicks.
    #[error("it has more than {MAX_CLICKS} clicks")]
    TooManyClicks,
    /// The board is invalid.
    #[error(transparent)]
    Board(#[from] BoardError),
}

/// The content of a board or replay file.
#[derive(Clone, Debug)]
pub enum BoardFile {
    /// Mines only.
    Board(Field),
    /// Mines, and a game on them.
    Replay(Box<Replay>),
}

impl BoardFile {
    /// Parses `bytes` in the format that `extension` names (without a dot, in any letter case). If
    /// that fails, or `extension` names none, the other formats are tried.
    ///
    /// # Errors
    /// If no format matches. The error is that of the format that `extension` names.
    pub fn parse(bytes: &[u8], extension: &str) -> Result<Self, FileError> {
        if bytes.len() > MAX_FILE_BYTES {
            return Err(FileError::TooLarge);
        }
        let is_named = |format: &Format| format.extension().eq_ignore_ascii_case(extension);
        let named = Format::ALL.into_iter().find(is_named);
        named.map_or(Err(FileError::UnknownFormat), |format| format.parse(bytes)).or_else(|error| {
            // A damaged file can match a format that has no signature, but then has no game in it.
            let has_content = |file: &Self| match file {
                Self::Board(_) => true,
                Self::Replay(replay) => replay.history.state().view.open_count > 0,
            };
            let others = Format::ALL.into_iter().filter(|format| !is_named(format));
            others.filter_map(|format| format.parse(bytes).ok()).find(has_content).ok_or(error)
        })
    }

    /// The mines.
    pub fn field(&self) -> &Field {
        match self {
            Self::Board(field) => field,
            Self::Replay(replay) => replay.field(),
        }
    }
}

/// A game from another program, with its mouse events replayed under this crate's rules.
#[derive(Clone, Debug)]
pub struct Replay {
    /// The game, at its end. Times count from the first click that opened a cell.
    pub history: History<Minesweeper>,
    /// The pointer's movement and the wasted clicks.
    pub trace: Vec<PointerSample>,
    /// The duration of the game, in milliseconds.
    pub millis: u64,
    /// The player's name, if the file has one in UTF-8.
    pub player: Option<String>,
    field: Field,
}

impl Replay {
    /// The mines.
    pub const fn field(&self) -> &Field {
        &self.field
    }

    /// Whether the clicks clear the board.
    pub fn is_won(&self) -> bool {
        matches!(self.history.state().status().outcome(), Some(Outcome::Won(_)))
    }
}
