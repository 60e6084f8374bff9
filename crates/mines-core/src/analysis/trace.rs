use crate::{Cell, Size, sweeper::Action};

/// The resolution of a [`PointerSample`]: the side of a cell, in its coordinates.
pub const UNITS_PER_CELL: i16 = 64;

/// The three kinds of click that Minesweeper statistics count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum ClickKind {
    /// An attempt to open a cell.
    Left,
    /// An attempt to change a mark.
    Right,
    /// An attempt to open the neighbours of a number.
    Chord,
}

impl From<Action> for ClickKind {
    fn from(action: Action) -> Self {
        match action {
            Action::Open(_) => Self::Left,
            Action::Mark(..) => Self::Right,
            Action::Chord(_) => Self::Chord,
        }
    }
}

/// The pointer's position at one time. A list of samples in time order is a trace.
///
/// A trace holds what a game's record does not: movement, and the clicks that changed nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct PointerSample {
    /// Playing time, in milliseconds.
    pub millis: u64,
    /// The distance from the board's left edge, in [`UNITS_PER_CELL`].
    pub x: i16,
    /// The distance from the board's top edge, in [`UNITS_PER_CELL`].
    pub y: i16,
    /// The click that was made here, if it changed nothing.
    pub wasted_click: Option<ClickKind>,
}

impl PointerSample {
    /// A sample at the centre of `cell`, with no click.
    pub fn from_cell(millis: u64, cell: Cell) -> Self {
        let to_units = |coordinate: u8| i16::from(coordinate) * UNITS_PER_CELL + UNITS_PER_CELL / 2;
        Self { millis, x: to_units(cell.x), y: to_units(cell.y), wasted_click: None }
    }

    /// Returns the cell under the pointer, or `None` if it is outside a board of `size`.
    pub fn to_cell(self, size: Size) -> Option<Cell> {
        let to_coordinate = |units: i16| u8::try_from(units.div_euclid(UNITS_PER_CELL)).ok();
        let cell = Cell::new(to_coordinate(self.x)?, to_coordinate(self.y)?);
        size.contains(cell).then_some(cell)
    }
}
