use crate::Cell;

/// The error for invalid options or an invalid setup.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// An option is too small or too large.
    #[error("{option} must be from {min} to {max}, not {value}")]
    OutOfRange {
        /// The option's description.
        option: &'static str,
        /// Its value.
        value: u8,
        /// The minimum valid value.
        min: u8,
        /// The maximum valid value.
        max: u8,
    },
    /// A position's board does not have the size that its options give.
    #[error("the board is {width}x{height}, which is not the size in the options")]
    BoardSize {
        /// The board's number of columns.
        width: u8,
        /// The board's number of rows.
        height: u8,
    },
    /// A ball lies outside the board or on another ball.
    #[error("the ball at {0} is not on a free cell of the board")]
    Misplaced(Cell),
    /// A ball's colour is not one of the game's.
    #[error("the ball at {0} has a colour that is not in the game")]
    UnknownColour(Cell),
    /// There is nothing to move.
    #[error("the board has no balls")]
    NoBalls,
    /// The board holds a line that should have been removed.
    #[error("the ball at {0} is already in a complete line")]
    CompleteLine(Cell),
    /// The number, colours or cells of the next balls are wrong.
    #[error("the next balls do not match the options and the board")]
    NextBalls,
}

/// The error for a rejected move or recorded turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Illegal {
    /// The board is full.
    #[error("the game is over")]
    GameOver,
    /// A second seat tried to move.
    #[error("this game has only one player")]
    WrongSeat,
    /// The move starts or ends outside the board.
    #[error("that cell is outside the board")]
    OffBoard,
    /// The move starts on an empty cell.
    #[error("there is no ball on that cell")]
    NoBall,
    /// The move ends on a ball.
    #[error("that cell is taken")]
    Occupied,
    /// No path of empty cells connects the two cells.
    #[error("other balls block every way to that cell")]
    Blocked,
    /// A recorded path is not contiguous, or crosses a ball.
    #[error("the ball's path does not run through empty cells")]
    BrokenPath,
    /// The recorded new balls contradict the options, the preview or the board.
    #[error("the new balls do not match the options, the preview and the board")]
    WrongNewBalls,
    /// Recorded next balls are impossible.
    #[error("the next balls do not match the options and the board")]
    WrongNextBalls,
    /// A recorded colour, removal or score is not what the rules give.
    #[error("the recorded colour, removed balls or points do not match the move")]
    WrongResult,
}
