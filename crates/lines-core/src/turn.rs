use alloc::vec::Vec;

use crate::{Ball, Cell, Colour, NextBall};

/// The player's action: moving one ball.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Move {
    /// The ball's cell.
    pub from: Cell,
    /// An empty cell that it can reach.
    pub to: Cell,
}

/// The outcome of one [`Move`], with its fields in animation order.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Turn {
    /// The colour of the ball that moved.
    pub colour: Colour,
    /// The cells that it passed, both ends included.
    pub path: Vec<Cell>,
    /// The balls of the lines that it completed, itself included, in row-major order.
    pub removed: Vec<Ball>,
    /// The points for the move and for [`removed`](Self::removed).
    pub points: u32,
    /// The new balls: one arrival after a move that removed nothing, and otherwise none.
    /// Whenever the board has been cleared completely, one more follows.
    pub arrivals: Vec<Arrival>,
    /// The next balls after this turn. Under [`Preview::Hidden`](crate::Preview::Hidden) there
    /// are none, because they are sampled when they spawn.
    pub next: Vec<NextBall>,
}

impl Turn {
    /// The points that the turn adds to the score.
    pub fn total_points(&self) -> u64 {
        let arrivals = self.arrivals.iter().map(|arrival| u64::from(arrival.points));
        u64::from(self.points) + arrivals.sum::<u64>()
    }
}

/// New balls that spawn together, and the lines that they complete.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Arrival {
    /// The new balls. There are fewer than usual if the board filled up.
    pub balls: Vec<Ball>,
    /// The balls of the lines that they completed, in row-major order.
    pub removed: Vec<Ball>,
    /// The points for [`removed`](Self::removed).
    pub points: u32,
}
