use alloc::{vec, vec::Vec};

use game_core::{Playable, Seat};

use crate::{Action, Game, Path, Stage, View};

/// Generic actions take no time: they carry the timestamp of the previous event.
impl View {
    fn create_start_action(&self) -> Action {
        Action::Start { relaxed: false, millis: self.millis }
    }

    fn create_link_action(&self, path: Path) -> Action {
        let [from, to] = path.ends();
        Action::Link { from, to, millis: self.millis }
    }
}

/// The listed actions are the start and then the links. They do not advance the clock.
impl Playable for Game {
    fn player_count(&self) -> usize {
        1
    }

    fn score(&self, seat: Seat) -> i64 {
        if seat == Seat::First { self.state().score.into() } else { 0 }
    }

    fn legal_actions(&self) -> Option<Vec<Action>> {
        let view = self.state();
        Some(match view.stage {
            Stage::Welcome => vec![view.create_start_action()],
            Stage::Playing => {
                view.board.links().map(|path| view.create_link_action(path)).collect()
            }
            Stage::Cleared | Stage::GameOver => Vec::new(),
        })
    }
}

/// Starts the level, and then links the pair of [`Board::hint`](crate::Board::hint) at every level.
#[cfg(feature = "ai")]
impl game_core::ComputerPlayer for Game {
    fn choose_action(
        view: &View,
        _: game_core::Level,
        _: &mut impl rand::Rng,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Option<Action> {
        match view.stage {
            _ if is_cancelled() => None,
            Stage::Welcome => Some(view.create_start_action()),
            Stage::Playing => view.board.hint().map(|path| view.create_link_action(path)),
            Stage::Cleared | Stage::GameOver => None,
        }
    }
}
