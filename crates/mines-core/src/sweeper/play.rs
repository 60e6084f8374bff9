//! The generic interfaces, for programs that play any game.

use alloc::vec::Vec;

use game_core::{Playable, Seat};
use rand::Rng;

use super::{Action, Event, Illegal, Mark, Minesweeper, Tile};
use crate::Cell;

impl Playable for Minesweeper {
    fn player_count(&self) -> usize {
        1
    }

    /// The number of open cells.
    fn score(&self, seat: Seat) -> i64 {
        if seat == Seat::First { self.view.open_count as i64 } else { 0 }
    }

    /// For each closed cell, the action that opens it or, if it is flagged, removes the flag.
    fn legal_actions(&self) -> Option<Vec<Action>> {
        let tiles = self.view.tiles.iter().filter(|_| self.view.status.turn().is_some());
        Some(tiles.filter_map(|(cell, &tile)| create_action(cell, tile)).collect())
    }

    fn step(&mut self, action: &Action, rng: &mut impl Rng) -> Result<Event, Illegal> {
        self.play(*action, rng)
    }
}

fn create_action(cell: Cell, tile: Tile) -> Option<Action> {
    match tile {
        Tile::Closed(Mark::Flag) => Some(Action::Mark(cell, Mark::Clear)),
        Tile::Closed(_) => Some(Action::Open(cell)),
        _ => None,
    }
}

#[cfg(feature = "ai")]
impl game_core::ComputerPlayer for Minesweeper {
    /// Follows the hint at every level. One call is bounded by the default
    /// [`Budget`](crate::Budget), so cancellation is polled only before and after it.
    fn choose_action(
        view: &super::View,
        _: game_core::Level,
        _: &mut impl Rng,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Option<Action> {
        let cell =
            (!is_cancelled()).then(|| view.hint(view.last_cell.unwrap_or_default()))??.cell();
        create_action(cell, *view.tiles.get(cell)?).filter(|_| !is_cancelled())
    }
}
