use game_core::Seat;

use crate::{
    Ball, BallSet, Drill, DrillError, Layout, LayoutError, RangeError, Table, TableSpec,
    range::validate_ranges,
};

const MAX_FRAME_COUNT: u8 = 35;

/// The options of a match. Not validated.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
pub struct Options {
    /// Reds in each frame: 15, 10 or 6.
    pub reds: u8,
    /// The maximum frame count: an odd number up to 35.
    pub best_of: u8,
    /// Whether the referee calls "foul and a miss".
    pub miss_rule: bool,
    /// Whether this is the single-player practice table, which allows placing balls and retaking
    /// strokes, and never ends.
    pub practice: bool,
    /// The table.
    pub table: TableSpec,
    /// Whether the six-red variations apply. After a fifth consecutive miss the balls are not
    /// replaced, but the opponent may take the white in hand anywhere. Snookering the opponent
    /// behind a nominated colour is a foul.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "super::is_default"))]
    pub six_red_rules: bool,
    /// Whether each seat is a pair of players, who take its turns alternately.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "super::is_default"))]
    pub doubles: bool,
    /// A single-player exercise to play instead of a match. Only `table` then applies.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "super::is_default"))]
    pub drill: Option<Drill>,
}

impl Default for Options {
    fn default() -> Self {
        Options {
            reds: 15,
            best_of: 1,
            miss_rule: true,
            practice: false,
            table: TableSpec::TOURNAMENT,
            six_red_rules: false,
            doubles: false,
            drill: None,
        }
    }
}

impl Options {
    /// The balls with which each frame starts.
    pub fn balls(&self) -> BallSet {
        if let Some(drill) = &self.drill {
            return drill.get_layout(0).balls();
        }
        let reds: BallSet = BallSet::REDS.iter().take(self.reds.into()).collect();
        reds | BallSet::COLOURS | Ball::WHITE
    }

    /// Whether there is no opponent: this is the practice table or a drill.
    pub const fn is_solo(&self) -> bool {
        self.practice || self.drill.is_some()
    }

    pub(crate) fn build_table(&self) -> Result<Table, SetupError> {
        if ![15, 10, 6].contains(&self.reds) {
            return Err(SetupError::Reds(self.reds));
        }
        if self.best_of.is_multiple_of(2) || self.best_of > MAX_FRAME_COUNT {
            return Err(SetupError::BestOf(self.best_of));
        }
        let spec = &self.table;
        let row_count = libm::floor(libm::sqrt(2.0 * f64::from(self.reds)));
        let pack_depth = spec.ball_diameter * (2.05 + (row_count - 1.0) * 0.87);
        let table = Table::new(self.table).map_err(SetupError::Table)?;
        if let Some(drill) = &self.drill {
            if self.practice {
                return Err(DrillError::OnPracticeTable.into());
            }
            return Ok(drill.validate(&table).map(|()| table)?);
        }
        let max_d_radius = (spec.width / 2.0).min(spec.baulk_line) - table.ball_radius();
        validate_ranges(&[
            ("corner_width", spec.corner_width, 0.07, 0.14),
            ("baulk_line", spec.baulk_line, 0.2, spec.length / 2.0 - spec.ball_diameter),
            ("d_radius", spec.d_radius, 0.1, max_d_radius),
        ])
        .map_err(SetupError::Table)?;
        if spec.length / 4.0 - spec.black_spot < pack_depth {
            return Err(SetupError::NoRoomForReds(self.reds));
        }
        Ok(table)
    }
}

/// The initial state of a match. Not validated.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Setup {
    /// The match's options.
    pub options: Options,
    /// The seat that breaks in the first frame.
    pub breaker: Seat,
    /// The first frame's balls, which need not be a rack. A white in the D is in hand.
    pub layout: Layout,
}

impl Setup {
    pub(crate) fn build_table(&self) -> Result<Table, SetupError> {
        let table = self.options.build_table()?;
        table.validate_layout(&self.layout)?;
        let required = BallSet::from(Ball::WHITE) | Ball::BLACK;
        let required = if self.options.is_solo() { required - Ball::BLACK } else { required };
        match (required - self.layout.balls()).first() {
            Some(ball) => Err(SetupError::Missing(ball.colour())),
            None => Ok(table),
        }
    }
}

/// Invalid [`Options`] or an invalid [`Setup`].
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum SetupError {
    /// `reds` is not 15, 10 or 6.
    #[error("a frame has 15, 10 or 6 reds, not {0}")]
    Reds(u8),
    /// `best_of` is even or too large.
    #[error("a match is the best of an odd number of frames up to {MAX_FRAME_COUNT}, not {0}")]
    BestOf(u8),
    /// The table is invalid.
    #[error("the table's {0}")]
    Table(RangeError),
    /// The triangle would reach the black.
    #[error("{0} reds do not fit between the pink and the black on this table")]
    NoRoomForReds(u8),
    /// The layout is invalid.
    #[error(transparent)]
    Layout(#[from] LayoutError),
    /// A ball that every frame needs is not on the table.
    #[error("the {0} must be on the table")]
    Missing(crate::Colour),
    /// The drill is invalid.
    #[error(transparent)]
    Drill(#[from] DrillError),
}
