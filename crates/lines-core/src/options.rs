use core::ops::RangeInclusive;

use crate::{Board, SetupError};

/// The parameters of a game. The default is [`Options::CLASSIC`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
pub struct Options {
    /// The number of columns, within [`Options::SIDES`].
    pub width: u8,
    /// The number of rows, within [`Options::SIDES`].
    pub height: u8,
    /// The number of colours, within [`Options::COLOURS`].
    pub colours: u8,
    /// The minimum length of a line, within [`Options::line_lengths`].
    pub line_length: u8,
    /// The number of balls at the start, within [`Options::starting_ball_counts`].
    pub starting_balls: u8,
    /// The number of new balls after a move that removes nothing, within [`Options::BALLS_PER_TURN`].
    pub balls_per_turn: u8,
    /// How points are counted.
    pub scoring: Scoring,
    /// How much of the next balls is previewed.
    pub preview: Preview,
}

/// How points are counted. The examples are for lines of five.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Scoring {
    /// 1 for a move. 5 for five balls, and 2, 4, 6 ... more for each further ball: 7, 11, 17.
    #[default]
    Classic,
    /// Nothing for a move. n(n - 4) for n balls: 5, 12, 21, 32.
    Lines98,
}

/// How much of the next balls is previewed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Preview {
    /// Nothing.
    Hidden,
    /// Their colours.
    #[default]
    Colours,
    /// Their colours, and the cells on which they will spawn.
    ColoursAndCells,
}

impl Options {
    /// The valid widths and heights.
    pub const SIDES: RangeInclusive<u8> = 5..=Board::MAX_SIDE;
    /// The maximum number of colours.
    pub const MAX_COLOURS: u8 = 10;
    /// The valid numbers of colours.
    pub const COLOURS: RangeInclusive<u8> = 3..=Self::MAX_COLOURS;
    /// The maximum line length.
    pub const MAX_LINE_LENGTH: u8 = 10;
    /// The valid numbers of new balls per turn.
    pub const BALLS_PER_TURN: RangeInclusive<u8> = 1..=10;

    /// 9x9 with six colours, lines of five and three balls a turn.
    pub const CLASSIC: Options = Options {
        width: 9,
        height: 9,
        colours: 6,
        line_length: 5,
        starting_balls: 3,
        balls_per_turn: 3,
        scoring: Scoring::Classic,
        preview: Preview::Colours,
    };

    /// Seven colours, points for lines only, and the cells of the next balls shown.
    pub const LINES98: Options = Options {
        colours: 7,
        scoring: Scoring::Lines98,
        preview: Preview::ColoursAndCells,
        ..Self::CLASSIC
    };

    /// The line lengths that fit this board in every direction.
    pub fn line_lengths(&self) -> RangeInclusive<u8> {
        3..=self.width.min(self.height).min(Self::MAX_LINE_LENGTH)
    }

    /// The valid numbers of starting balls for this board: up to half of its cells.
    pub fn starting_ball_counts(&self) -> RangeInclusive<u8> {
        let cell_count = u16::from(self.width) * u16::from(self.height);
        1..=u8::try_from(cell_count / 2).unwrap_or(u8::MAX)
    }

    /// Checks that every option is in range.
    ///
    /// # Errors
    /// Names the first option that is out of range.
    pub fn validate(&self) -> Result<(), SetupError> {
        let limits = [
            ("the width", self.width, Self::SIDES),
            ("the height", self.height, Self::SIDES),
            ("the number of colours", self.colours, Self::COLOURS),
            ("the line length", self.line_length, self.line_lengths()),
            ("the number of starting balls", self.starting_balls, self.starting_ball_counts()),
            ("the number of balls per turn", self.balls_per_turn, Self::BALLS_PER_TURN),
        ];
        match limits.into_iter().find(|(_, value, range)| !range.contains(value)) {
            None => Ok(()),
            Some((option, value, range)) => Err(SetupError::OutOfRange {
                option,
                value,
                min: *range.start(),
                max: *range.end(),
            }),
        }
    }

    /// The points for making a move, whatever it removes.
    pub const fn move_points(&self) -> u32 {
        match self.scoring {
            Scoring::Classic => 1,
            Scoring::Lines98 => 0,
        }
    }

    /// The points for removing `ball_count` balls at once: none for fewer than a line.
    pub fn removal_points(&self, ball_count: usize) -> u32 {
        let ball_count = u32::from(u16::try_from(ball_count).unwrap_or(u16::MAX));
        let line_length = u32::from(self.line_length);
        match (ball_count.checked_sub(line_length), self.scoring) {
            (None, _) => 0,
            (Some(extra), Scoring::Classic) => line_length + extra * (extra + 1),
            (Some(extra), Scoring::Lines98) => ball_count * (extra + 1),
        }
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::CLASSIC
    }
}
