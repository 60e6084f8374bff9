//! Minesweeper for one player.

mod fair_guess;
mod game;
mod play;
mod view;

use alloc::vec::Vec;

pub use self::{
    game::Minesweeper,
    view::{Tile, View},
};
use crate::{BoardError, Cell, Deal, Field};

/// The maximum number of openings of a fixed board that are tested as a no-guess start.
const MAX_START_CANDIDATES: usize = 200;

/// What a player chooses before a game. The default is the beginner's board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
pub struct Options {
    /// The number of columns.
    pub width: usize,
    /// The number of rows.
    pub height: usize,
    /// The number of mines.
    pub mines: usize,
    /// How the mines are generated.
    pub deal: Deal,
}

impl Default for Options {
    fn default() -> Self {
        Self { width: 9, height: 9, mines: 10, deal: Deal::NoGuess }
    }
}

/// A starting position.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Setup {
    /// The mines are generated after the first click.
    Fresh(Options),
    /// The mines are fixed in advance, as in a board file.
    Fixed {
        /// The mine layout.
        field: Field,
        /// A safe cell that the player is shown.
        start: Cell,
    },
}

impl From<Field> for Setup {
    /// Starts from an opening that needs no guess if there is one, or else from any safe cell.
    fn from(field: Field) -> Self {
        let (zero_cells, _) = field.find_openings();
        let no_guess_start =
            zero_cells.into_iter().take(MAX_START_CANDIDATES).find(|&cell| field.is_no_guess(cell));
        let find_lowest_number =
            || field.size().cells().min_by_key(|&cell| field.number(cell).unwrap_or(u8::MAX));
        Setup::Fixed {
            start: no_guess_start.or_else(find_lowest_number).unwrap_or_default(),
            field,
        }
    }
}

/// A player's mark on a closed cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Mark {
    /// No mark.
    #[default]
    Clear,
    /// Believed to be a mine. It cannot be clicked open, and chords count it.
    Flag,
    /// A question mark, which has no effect on the rules.
    Question,
}

impl Mark {
    /// The mark that a right click sets on a cell with this one.
    #[must_use]
    pub const fn next(self, has_question_marks: bool) -> Self {
        match self {
            Mark::Clear => Mark::Flag,
            Mark::Flag if has_question_marks => Mark::Question,
            Mark::Flag | Mark::Question => Mark::Clear,
        }
    }
}

/// A player's request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Action {
    /// Open a closed cell.
    Open(Cell),
    /// Open the unflagged neighbours of a number that has as many flags around it.
    Chord(Cell),
    /// Set the mark of a closed cell.
    Mark(Cell, Mark),
}

impl Action {
    /// The target cell.
    pub const fn cell(self) -> Cell {
        let (Action::Open(cell) | Action::Chord(cell) | Action::Mark(cell, _)) = self;
        cell
    }
}

/// The result of an [`Action`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Event {
    /// Safe cells were opened.
    Opened {
        /// The cell that was clicked or chorded.
        #[cfg_attr(feature = "serde", serde(rename = "at"))]
        clicked: Cell,
        /// Every cell that opened, with its number, in row-major order.
        cells: Vec<(Cell, u8)>,
        /// The mine layout, if this click generated it or moved mines.
        #[cfg_attr(
            feature = "serde",
            serde(rename = "laid", default, skip_serializing_if = "Option::is_none")
        )]
        new_field: Option<Field>,
    },
    /// Mines were opened, and the game is lost. A chord that does this opens nothing else.
    Exploded {
        /// The cell that was clicked or chorded.
        #[cfg_attr(feature = "serde", serde(rename = "at"))]
        clicked: Cell,
        /// The mines that it hit.
        mines: Vec<Cell>,
        /// The mine layout, if this click moved mines under [`Deal::FairGuess`].
        #[cfg_attr(
            feature = "serde",
            serde(rename = "laid", default, skip_serializing_if = "Option::is_none")
        )]
        new_field: Option<Field>,
    },
    /// The mark of a closed cell was set.
    Marked(Cell, Mark),
}

impl Event {
    /// The action that caused this event.
    pub fn action(&self) -> Action {
        let (clicked, is_click) = match self {
            Event::Marked(cell, mark) => return Action::Mark(*cell, *mark),
            Event::Opened { clicked, cells, .. } => {
                (*clicked, cells.iter().any(|(cell, _)| cell == clicked))
            }
            Event::Exploded { clicked, mines, .. } => (*clicked, mines.contains(clicked)),
        };
        if is_click { Action::Open(clicked) } else { Action::Chord(clicked) }
    }

    fn new_field(&self) -> Option<&Field> {
        match self {
            Event::Opened { new_field, .. } | Event::Exploded { new_field, .. } => {
                new_field.as_ref()
            }
            Event::Marked(..) => None,
        }
    }
}

/// The error for an illegal action or an impossible event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Illegal {
    /// The game has ended.
    #[error("the game is over")]
    GameOver,
    /// The second seat acted.
    #[error("this game has one player")]
    WrongSeat,
    /// The cell is not on the board.
    #[error("that cell is off the board")]
    OutOfBounds,
    /// The cell is not closed.
    #[error("that cell is already open")]
    AlreadyOpen,
    /// A flag protects the cell.
    #[error("that cell is flagged; remove the flag to open it")]
    Flagged,
    /// The cell already has that mark.
    #[error("that cell already has that mark")]
    SameMark,
    /// A closed cell was chorded.
    #[error("only an open number can clear the cells around it")]
    NotOpen,
    /// The flags around a chorded number do not match it.
    #[error("this {number} has {flag_count} {} beside it", if *flag_count == 1 { "flag" } else { "flags" })]
    FlagCount {
        /// The number.
        number: u8,
        /// The flags around it.
        flag_count: usize,
    },
    /// A chord has nothing to open.
    #[error("nothing is left to open around that cell")]
    NothingToOpen,
    /// The mines could not be generated.
    #[error(transparent)]
    Deal(#[from] BoardError),
    /// An event is inconsistent with the mine layout.
    #[error("the event does not match the mine layout")]
    EventMismatch,
}
