//! Detects the format of a file, and reads it leniently.

use alloc::{string::String, vec::Vec};

use game_core::BySeat;

use super::{
    builder::{MatchBuilder, Strictness},
    mat, sgf, xg,
};
use crate::{IdError, Length, MAX_MAT_BYTES, MatError, MatErrorKind, MatFile, Options, Setup};

/// The first bytes of files that players may mistake for supported ones.
const UNSUPPORTED_SIGNATURES: [(&[u8], &str); 9] = [
    (b"{\"format\":\"BGF\"", "BGBlitz matches (.bgf)"),
    (b"OGXM", "OpenGammon matches (.ogxm)"),
    (b"MatchID:", "TrueMoneyGames matches (.tmg)"),
    (b"Score is ", "FIBS oldmoves files"),
    (b"PK\x03\x04", "ZIP archives"),
    (b"\x1f\x8b", "gzip archives"),
    (b"%PDF", "PDF documents"),
    (b"\x89PNG", "PNG images"),
    (b"\xff\xd8\xff", "JPEG images"),
];

/// A supported file format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FileFormat {
    /// A text match: `.mat` or `.txt`.
    Mat,
    /// GNU Backgammon's `.sgf`.
    Sgf,
    /// eXtreme Gammon's `.xg` match or `.xgp` position.
    Xg,
    /// A text that contains a position ID.
    Id,
}

impl FileFormat {
    /// The extensions of files that hold a match.
    pub const MATCH_EXTENSIONS: [&str; 4] = ["mat", "txt", "sgf", "xg"];

    /// Whether `file_name` ends in one of the [`MATCH_EXTENSIONS`](Self::MATCH_EXTENSIONS).
    pub fn has_match_extension(file_name: &str) -> bool {
        file_name.rsplit_once('.').is_some_and(|(_, extension)| {
            Self::MATCH_EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(extension))
        })
    }
}

/// A match or a position from a file in any [`FileFormat`].
///
/// What the file states is kept even where it breaks the rules: an illegal play that stood, a
/// forfeit, or a game scored wrongly. A position is a [`MatFile`] without events.
///
/// ```
/// use backgammon_core::{Event, Import};
///
/// let text = " 1 point match\n Game 1\n Ann : 0    Bo : 0\n  1) 52: 13/7 13/11";
/// let import = Import::from_bytes(text.as_bytes())?;
/// assert!(matches!(import.file.events()[1], Event::MovedIllegally(_)));
/// assert_eq!(import.warnings[0].line, 4);
/// # Ok::<(), backgammon_core::MatError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Import {
    /// The match or position.
    pub file: MatFile,
    /// The format that was detected.
    pub format: FileFormat,
    /// The first 100 departures from the rules.
    pub warnings: Vec<MatError>,
}

impl Import {
    /// Detects the format from the contents, and parses them. Text is UTF-8, or UTF-16 with a
    /// byte-order mark; other bytes become U+FFFD.
    ///
    /// # Errors
    /// If `bytes` exceeds [`MAX_MAT_BYTES`], has an unsupported format, or cannot be replayed.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, MatError> {
        if bytes.len() > MAX_MAT_BYTES {
            return Err(MatErrorKind::TooLong.into());
        }
        if let Some((_, name)) =
            UNSUPPORTED_SIGNATURES.iter().find(|(signature, _)| bytes.starts_with(signature))
        {
            return Err(MatErrorKind::UnsupportedFormat(name).into());
        }
        let (format, builder) = if bytes.starts_with(xg::SIGNATURE) {
            (FileFormat::Xg, xg::parse_xg(bytes)?)
        } else {
            let text = encoding_rs::UTF_8.decode(bytes).0;
            if sgf::is_sgf_text(&text) {
                (FileFormat::Sgf, sgf::parse_sgf(&text)?)
            } else if mat::is_match_text(&text) {
                (FileFormat::Mat, mat::parse_mat(&text, Strictness::Lenient)?)
            } else {
                (FileFormat::Id, parse_position_text(&text)?)
            }
        };
        Ok(Self { file: builder.file, format, warnings: builder.warnings })
    }

    /// Whether a player's name contains U+FFFD, because the file is in a legacy encoding.
    pub fn has_undecodable_names(&self) -> bool {
        let BySeat { first, second } = &self.file.names;
        [first, second].iter().any(|name| name.contains(char::REPLACEMENT_CHARACTER))
    }
}

/// An ID that states no match length is a money game.
fn parse_position_text(text: &str) -> Result<MatchBuilder, MatErrorKind> {
    let setup =
        match Setup::from_id(text, Options { length: Length::Unlimited, ..Options::default() }) {
            Err(IdError::Missing) => return Err(MatErrorKind::UnknownFormat),
            result => result?,
        };
    let names = BySeat::new("Player 1", "Player 2").map(String::from);
    MatchBuilder::new(names, None, setup, Strictness::Lenient)
}
