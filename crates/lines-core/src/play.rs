use alloc::vec::Vec;

use game_core::{Playable, Seat, sampling};
use rand::Rng;

use crate::{Cell, Game, Illegal, Move, Turn};

impl Playable for Game {
    fn player_count(&self) -> usize {
        1
    }

    fn score(&self, seat: Seat) -> i64 {
        match seat {
            Seat::First => self.position().score.try_into().unwrap_or(i64::MAX),
            Seat::Second => 0,
        }
    }

    fn legal_actions(&self) -> Option<Vec<Move>> {
        Some(self.position().legal_moves().collect())
    }

    /// Uniform over the legal moves, by rejection sampling, which avoids listing thousands.
    fn sample_action(&self, rng: &mut impl Rng) -> Option<Move> {
        let board = &self.position().board;
        let (free_cells, balls): (Vec<Cell>, Vec<Cell>) =
            board.cells().partition(|&cell| board.is_free(cell));
        // Unless either list is empty, some ball is adjacent to an empty cell, so this ends.
        loop {
            let (&from, &to) =
                (sampling::choose(&balls, rng)?, sampling::choose(&free_cells, rng)?);
            if board.path(from, to).is_some() {
                return Some(Move { from, to });
            }
        }
    }

    fn step(&mut self, action: &Move, rng: &mut impl Rng) -> Result<Turn, Illegal> {
        self.play(*action, rng)
    }
}

/// Plays [`View::hint`](crate::View::hint) at every level. Its search is bounded at 400 positions,
/// so cancellation is polled only before it.
#[cfg(feature = "ai")]
impl game_core::ComputerPlayer for Game {
    fn choose_action(
        view: &crate::View,
        _: game_core::Level,
        _: &mut impl Rng,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Option<Move> {
        if is_cancelled() { None } else { view.hint() }
    }
}
