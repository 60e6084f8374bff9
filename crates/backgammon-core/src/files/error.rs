use alloc::string::String;
use core::fmt;

use game_core::BySeat;

use crate::{Dice, IdError, Illegal, MAX_MAT_BYTES, NotationError, SetupError};

/// An error in a match file, with its location.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct MatError {
    /// The game's number in the file, unless the error comes before the first game.
    pub game: Option<u32>,
    /// The line of the file, from 1. It is 0 for a binary file, or an error of the whole file.
    pub line: usize,
    /// The kind of error.
    pub kind: MatErrorKind,
}

/// The kind of a [`MatError`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MatErrorKind {
    /// The text is longer than [`MAX_MAT_BYTES`].
    #[error("the file is longer than {} MiB", MAX_MAT_BYTES >> 20)]
    TooLong,
    /// The file has this format, which is recognised but not supported.
    #[error("{0} are not supported; use a .mat, .txt, .sgf, .xg or .xgp file")]
    UnsupportedFormat(&'static str),
    /// The file has no known format.
    #[error(
        "the file is not a backgammon match (.mat, .txt, .sgf, .xg) or position (.xgp, or text with an ID)"
    )]
    UnknownFormat,
    /// This part of an SGF or XG file is truncated or malformed.
    #[error("the file is damaged: its {0} is truncated or malformed")]
    Damaged(&'static str),
    /// The length of the match is not given.
    #[error("a match file needs a line such as \"7 point match\" before its first game")]
    NoLength,
    /// There is a heading and no game.
    #[error("the file holds no game")]
    NoGame,
    /// Another match begins.
    #[error("the file holds a second match; save each in a file of its own")]
    SecondMatch,
    /// A game does not begin with the players and the score.
    #[error("the players and the score should come here, as in \"Ann : 0   Bo : 0\"")]
    NoPlayers,
    /// This text is not a recognised entry.
    #[error("{0:?} is not a roll, a move or a cube action")]
    Unknown(String),
    /// The file is of this other game, such as Hypergammon.
    #[error("only backgammon and Nackgammon are supported, not {0:?}")]
    Variation(String),
    /// A move is malformed or illegal.
    #[error("{text:?} is illegal: {error}")]
    Play {
        /// The move text, truncated.
        text: String,
        /// The notation error.
        error: NotationError,
    },
    /// Play goes on after a roll whose move is missing.
    #[error("the roll has a legal move, but none is written")]
    NoMove,
    /// A play that is stored as its resulting position is illegal for these dice.
    #[error("the play of {0} is illegal")]
    IllegalPlay(Dice),
    /// An entry stands in the other player's column.
    #[error("this is written in the column of the player whose turn it is not")]
    WrongColumn,
    /// A game begins before the last has ended.
    #[error("the game before this one has no result")]
    Unfinished,
    /// A result stands in neither player's column.
    #[error("the line has lost its indentation, so it does not say who wins")]
    NoWinner,
    /// No result of this game scores so many points.
    #[error("the game cannot be worth {0} here")]
    Points(u32),
    /// A double states this wrong value.
    #[error("the cube cannot go to {0} here")]
    CubeValue(u32),
    /// The stated score differs from this one, which the games add up to.
    #[error("the games so far make the score {}-{}", .0.first, .0.second)]
    Score(BySeat<u32>),
    /// A roll or a cube action breaks the rules.
    #[error(transparent)]
    Rule(#[from] Illegal),
    /// The length or the starting score is invalid.
    #[error(transparent)]
    Setup(#[from] SetupError),
    /// A position ID in the file is invalid.
    #[error(transparent)]
    Start(#[from] IdError),
}

impl MatErrorKind {
    /// Creates [`Unknown`](Self::Unknown) for the start of `text`.
    pub(super) fn from_unknown_text(text: &str) -> Self {
        Self::Unknown(truncate_text(text))
    }
}

impl From<MatErrorKind> for MatError {
    /// Creates an error that concerns the whole file.
    fn from(kind: MatErrorKind) -> Self {
        Self { game: None, line: 0, kind }
    }
}

impl fmt::Display for MatError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.game, self.line) {
            (None, 0) => {}
            (None, line) => write!(f, "line {line}: ")?,
            (Some(game), 0) => write!(f, "game {game}: ")?,
            (Some(game), line) => write!(f, "game {game}, line {line}: ")?,
        }
        self.kind.fmt(f)
    }
}

/// Returns the start of `text`, short enough for a message.
pub(super) fn truncate_text(text: &str) -> String {
    text.chars().take(60).collect()
}
