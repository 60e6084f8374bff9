//! One module and one plugin for each game.

use bevy::prelude::*;

use crate::session::{Game, GameId};

pub mod backgammon;
pub mod blocklink;
pub mod lines;
pub mod mines;
pub mod snooker;

/// In the order of the home screen.
#[rustfmt::skip]
const GAMES: &[(GameId, fn(&mut App))] = &[
    (lines::Lines::INFO.id, lines::plugin),
    (mines::Mines::INFO.id, mines::plugin),
    (mines::Flags::INFO.id, mines::flags_plugin),
    (blocklink::BlockLink::INFO.id, blocklink::plugin),
    (snooker::Snooker::INFO.id, snooker::plugin),
    (backgammon::Backgammon::INFO.id, backgammon::plugin),
];

pub fn list_ids() -> Vec<GameId> {
    GAMES.iter().map(|(id, _)| *id).collect()
}

pub fn plugin(app: &mut App) {
    for (_, add_game) in GAMES {
        add_game(app);
    }
}
