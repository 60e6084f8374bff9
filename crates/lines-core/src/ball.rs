use crate::Cell;

/// A ball's colour, numbered from zero. The front end decides how it is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct Colour(pub u8);

impl Colour {
    /// The colour's number, for indexing a palette.
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A ball on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Ball {
    /// Its position.
    pub cell: Cell,
    /// Its colour.
    pub colour: Colour,
}

/// A previewed ball, which spawns after the next move that removes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct NextBall {
    /// Its colour.
    pub colour: Colour,
    /// Where it will spawn, unless the moved ball takes that cell. It is known only under
    /// [`Preview::ColoursAndCells`](crate::Preview::ColoursAndCells), and while enough cells are empty.
    pub cell: Option<Cell>,
}
