use crate::{Cell, Kind, MAX_EDGE, MAX_FLAT_WIDTH, PICTURE_COUNT};

/// The error for an invalid shape, level or list of blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// An edge has this many cells.
    #[error("an edge must have 1 to {MAX_EDGE} cells, not {0}")]
    Edge(usize),
    /// A flat grid has this width, height and depth.
    #[error(
        "a flat board must have 1 to {MAX_FLAT_WIDTH} columns, 1 to {MAX_EDGE} rows and depth 1, \
         not {}x{}x{}", .0[0], .0[1], .0[2]
    )]
    FlatSize([usize; 3]),
    /// A block in a grid with gravity has an empty cell below it.
    #[error("the block at {0} has an empty cell below it, but the board has gravity")]
    Unsupported(Cell),
    /// A block lies outside the grid.
    #[error("the block at {0} is outside the grid")]
    Outside(Cell),
    /// Two blocks share a cell.
    #[error("the block at {0} is listed twice")]
    Repeated(Cell),
    /// A drawn shape has an unknown character.
    #[error("row {row} of layer {layer} has {character:?}; use '#' for a block and '.' for a gap")]
    Character {
        /// The layer, from one.
        layer: usize,
        /// The row in that layer, from one.
        row: usize,
        /// The character.
        character: char,
    },
    /// There is nothing to link.
    #[error("the shape needs at least two blocks")]
    NoBlocks,
    /// A drawn or flat shape has this odd number of blocks.
    #[error("the shape has {0} blocks; add or remove one, so that each has a partner")]
    OddBlocks(usize),
    /// One block of this kind has no partner.
    #[error("there is an odd number of blocks of kind {}", .0.0)]
    OddKind(Kind),
    /// There is no kind, or there are more kinds than pairs.
    #[error("the number of kinds must be 1 to {pairs}, the shape's number of pairs, not {kinds}")]
    Kinds {
        /// The requested number of kinds.
        kinds: u16,
        /// The number of pairs in the shape.
        pairs: usize,
    },
    /// A level has more kinds than [`PICTURE_COUNT`].
    #[error("a level can have at most {PICTURE_COUNT} kinds, as there are no more pictures")]
    Pictures,
    /// The time limit is zero.
    #[error("the time limit must be at least one second, or None for no limit")]
    NoTime,
    /// A starting position has no link.
    #[error("no two blocks can be linked")]
    NoLink,
}

/// The error for two cells that cannot be linked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum LinkError {
    /// This cell is empty.
    #[error("there is no block at {0}")]
    NoBlock(Cell),
    /// Both cells are the same.
    #[error("a block cannot be linked to itself")]
    SameBlock,
    /// The blocks have different kinds.
    #[error("those blocks show different pictures")]
    DifferentKinds,
    /// The blocks match, but other blocks obstruct every path.
    #[error("no path with at most two corners joins those blocks")]
    NoPath,
}

/// The error for a rejected action or event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Illegal {
    /// The two cells cannot be linked.
    #[error(transparent)]
    InvalidLink(#[from] LinkError),
    /// Only [`Action::Start`](crate::Action::Start) is possible.
    #[error("the level has not started")]
    NotStarted,
    /// The level was started before.
    #[error("the level has already started")]
    AlreadyStarted,
    /// The level is cleared or lost.
    #[error("the level is over")]
    Over,
    /// The game has only [`Seat::First`](game_core::Seat::First).
    #[error("this game is for one player")]
    WrongSeat,
    /// The level's hints are used up.
    #[error("no hints are left")]
    NoHintsLeft,
    /// The previous hint is still valid.
    #[error("the hint is already showing")]
    HintShowing,
    /// The time limit has not been reached.
    #[error("there is still time")]
    TimeLeft,
    /// An event contradicts the position, as in a corrupt file.
    #[error("{0}")]
    InvalidEvent(&'static str),
}
