//! The generic interfaces, for programs that play any game.

use alloc::vec::Vec;

use game_core::{Playable, Seat};
use rand::Rng;

use super::{Action, Event, Flags, Illegal, Tile};

impl Playable for Flags {
    fn player_count(&self) -> usize {
        2
    }

    /// The number of mines that `seat` has found.
    fn score(&self, seat: Seat) -> i64 {
        self.view.scores[seat] as i64
    }

    /// Each closed cell in row-major order, then each legal bomb.
    fn legal_actions(&self) -> Option<Vec<Action>> {
        let view = &self.view;
        let Some(seat) = view.status.turn() else { return Some(Vec::new()) };
        let closed = view.tiles.iter().filter(|(_, tile)| **tile == Tile::Closed);
        let mut actions: Vec<_> = closed.map(|(cell, _)| Action::Open(cell)).collect();
        if view.check_bomb_allowed(seat).is_ok() {
            let bombs = view.tiles.size().cells().map(Action::Bomb);
            actions.extend(bombs.filter(|&bomb| view.target_cells(bomb).next().is_some()));
        }
        Some(actions)
    }

    fn step(&mut self, action: &Action, _: &mut impl Rng) -> Result<Event, Illegal> {
        self.play(*action)
    }
}

#[cfg(feature = "ai")]
impl game_core::ComputerPlayer for Flags {
    /// One call is bounded by the default [`Budget`](crate::Budget), so cancellation is polled only
    /// before and after it.
    fn choose_action(
        view: &super::View,
        level: game_core::Level,
        rng: &mut impl Rng,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Option<Action> {
        let action = (!is_cancelled()).then(|| super::Player::Level(level).choose(view, rng))?;
        action.filter(|_| !is_cancelled())
    }
}
