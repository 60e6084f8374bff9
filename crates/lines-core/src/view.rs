use alloc::vec::Vec;

use crate::{Board, Illegal, Move, NextBall, Options, Path};

/// The whole position. Color Lines has no hidden state: balls that are not previewed are sampled
/// when they spawn.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct View {
    /// The game's options.
    pub options: Options,
    /// The balls.
    pub board: Board,
    /// The balls that come next, as far as the options show them.
    pub next: Vec<NextBall>,
    /// The points so far.
    pub score: u64,
    /// The number of moves so far.
    pub moves: u64,
    /// The number of balls removed so far.
    pub balls_removed: u64,
}

impl View {
    /// Whether the board is full.
    pub fn is_over(&self) -> bool {
        self.board.free_count() == 0
    }

    /// Validates a move, and returns the path that the ball would take.
    ///
    /// # Errors
    /// If the move is illegal.
    pub fn check_move(&self, Move { from, to }: Move) -> Result<Path, Illegal> {
        if self.is_over() {
            Err(Illegal::GameOver)
        } else if !self.board.contains(from) || !self.board.contains(to) {
            Err(Illegal::OffBoard)
        } else if self.board.is_free(from) {
            Err(Illegal::NoBall)
        } else if !self.board.is_free(to) {
            Err(Illegal::Occupied)
        } else {
            self.board.path(from, to).ok_or(Illegal::Blocked)
        }
    }

    /// Every legal move, in row-major order of the ball and then of its destination.
    pub fn legal_moves(&self) -> impl Iterator<Item = Move> {
        self.board.balls().flat_map(|ball| {
            self.board.reachable(ball.cell).iter().map(move |to| Move { from: ball.cell, to })
        })
    }
}
