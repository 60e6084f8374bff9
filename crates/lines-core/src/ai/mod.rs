//! The computer player behind [`View::hint`], and its training.
//!
//! A heuristic score over every window of cells that could become a line selects 12 moves. A small
//! network, trained by self-play, estimates the discounted future occupancy of the board after
//! each. If even the lowest estimate is high, 64 moves are evaluated, and the best four are searched
//! one move deeper against sampled spawns. A hint evaluates at most 400 positions.

mod extractor;
mod features;
mod network;
mod partial_lines;
mod position;
mod search;
mod shortlist;
#[cfg(feature = "train")]
mod training;

pub use network::Network;
use position::Grid;
use search::Search;
#[cfg(feature = "train")]
pub use training::{Episode, Trainer};

use crate::{Move, View, bitboard::SmallBitboard, spawn};

impl View {
    /// A strong move, or `None` when the game is over. The same view always gives the same move.
    pub fn hint(&self) -> Option<Move> {
        Network::shipped().best_move(self)
    }

    /// A view's fields are public, so they may contradict each other.
    fn is_consistent(&self) -> bool {
        let View { options, board, next, .. } = self;
        options.validate().is_ok()
            && (options.width, options.height) == (board.width(), board.height())
            && board.balls().all(|ball| ball.colour.0 < options.colours)
            && spawn::is_valid_preview(options, board, &[], next)
    }
}

impl Network {
    /// The move that this network prefers. It is `None` when the game is over, and when the
    /// view's board or next balls do not match its options.
    pub fn best_move(&self, view: &View) -> Option<Move> {
        if !view.is_consistent() {
            None
        } else if SmallBitboard::fits(view.board.width(), view.board.height()) {
            Search::<2, 12>::new(self, &Grid::new(view.options, &view.board)).find_best_move(view)
        } else {
            Search::<7, 21>::new(self, &Grid::new(view.options, &view.board)).find_best_move(view)
        }
    }
}
