//! The play screen: input, animation and the HUD of a session.

mod animation;
mod cup;
mod dice;
mod dice_statistics;
mod input;
mod panel;
mod prompts;
mod scene;
mod turn;

use bevy::prelude::*;

use super::Backgammon;
use crate::session::{GameSystems, GameUpdate, SessionState};

const SCHEDULE: GameUpdate = GameUpdate::for_game::<Backgammon>();
const OPEN: SessionState = SessionState::for_game::<Backgammon>();

/// Marks the entities of the session's board.
#[derive(Component, Clone, Copy)]
struct PlayBoard;

/// Orders the systems of [`GameSystems::Animate`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum AnimationSystems {
    /// Replaces the [`TurnPhase`](turn::TurnPhase) after a change of position.
    Turn,
    Dice,
    Checkers,
}

pub(super) fn plugin(app: &mut App) {
    use AnimationSystems::*;
    app.configure_sets(SCHEDULE, (Turn, Dice, Checkers).chain().in_set(GameSystems::Animate))
        .add_plugins((
            turn::plugin,
            input::plugin,
            dice::plugin,
            animation::plugin,
            scene::plugin,
            panel::plugin,
            prompts::plugin,
        ));
}
