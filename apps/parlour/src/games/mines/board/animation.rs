//! Tile transitions, explosions and the highlight that crosses a finished board.

use bevy::{platform::collections::HashMap, prelude::*};
use mines_core::{Cell, Grid};

use super::{TileKind, art::get_cell_center};
use crate::session::{AnimationStatus, Game, GameContext};

const TRANSITION_SECONDS: f32 = 0.24;
const EXPLOSION_SECONDS: f32 = 0.8;
const HIGHLIGHT_SECONDS: f32 = 1.1;
/// The delay of a transition for each cell of distance from its origin, and the maximum delay.
const DELAY_SECONDS_PER_CELL: f32 = 0.035;
const MAX_DELAY_SECONDS: f32 = 0.6;

#[derive(Component, Default)]
pub struct BoardAnimation {
    /// Each changing cell's previous tile and transition age, which is negative during the delay.
    transitions: HashMap<Cell, (TileKind, f32)>,
    pub explosion: Option<Explosion>,
    /// From 0 to 1.
    pub highlight_progress: Option<f32>,
    /// If set, nothing moves and tiles only fade.
    pub is_motion_reduced: bool,
}

#[derive(Clone, Copy)]
pub struct Explosion {
    pub center: Vec2,
    /// In cells.
    pub radius: f32,
    /// From 0 to 1.
    pub progress: f32,
}

impl BoardAnimation {
    /// Starts a transition for each cell that differs. Without `origin`, it ends all others.
    pub(super) fn start_transitions(
        &mut self,
        before: &Grid<TileKind>,
        after: &Grid<TileKind>,
        origin: Option<Cell>,
    ) {
        if origin.is_none() {
            *self = Self { is_motion_reduced: self.is_motion_reduced, ..default() };
        }
        if before.size() != after.size() {
            return;
        }
        let get_distance = |cell| {
            origin.map_or(0.0, |origin| get_cell_center(origin).distance(get_cell_center(cell)))
        };
        let changes: Vec<_> = before.iter().filter(|&(cell, tile)| after[cell] != *tile).collect();
        let max_distance = changes.iter().map(|&(cell, _)| get_distance(cell)).fold(1.0, f32::max);
        let delay_per_cell = match self.is_motion_reduced {
            true => 0.0,
            false => DELAY_SECONDS_PER_CELL.min(MAX_DELAY_SECONDS / max_distance),
        };
        for (cell, &tile) in changes {
            self.transitions.insert(cell, (tile, -delay_per_cell * get_distance(cell)));
        }
    }

    pub fn start_explosion(&mut self, cell: Cell, radius: f32) {
        let explosion = Explosion { center: get_cell_center(cell), radius, progress: 0.0 };
        self.explosion = (!self.is_motion_reduced).then_some(explosion);
    }

    pub fn start_highlight(&mut self) {
        self.highlight_progress = (!self.is_motion_reduced).then_some(0.0);
    }

    /// Starts every delayed transition, so that the player sees the position that input acts on.
    pub fn skip_delays(&mut self) {
        self.transitions.values_mut().for_each(|(_, age)| *age = age.max(TRANSITION_SECONDS / 3.0));
    }

    /// Returns a changing cell's previous tile, and the transition's progress from 0 to 1.
    pub fn get_transition(&self, cell: Cell) -> Option<(TileKind, f32)> {
        self.transitions.get(&cell).map(|&(tile, age)| (tile, (age / TRANSITION_SECONDS).max(0.0)))
    }

    /// Returns the displacement of the board by an explosion, in UI units.
    pub fn get_shake_offset(&self) -> Vec2 {
        self.explosion.map_or(Vec2::ZERO, |Explosion { progress, .. }| {
            let age = progress * EXPLOSION_SECONDS;
            vec2((age * 71.0).sin(), (age * 53.0).sin()) * 7.0 * (1.0 - progress).powi(4)
        })
    }

    fn advance(&mut self, delta_seconds: f32) -> AnimationStatus {
        self.transitions.retain(|_, (_, age)| {
            *age += delta_seconds;
            *age < TRANSITION_SECONDS
        });
        let has_ended = |progress: &mut f32, duration: f32| {
            *progress += delta_seconds / duration;
            *progress >= 1.0
        };
        self.explosion.take_if(|explosion| has_ended(&mut explosion.progress, EXPLOSION_SECONDS));
        self.highlight_progress.take_if(|progress| has_ended(progress, HIGHLIGHT_SECONDS));
        let has_delayed_transition = self.transitions.values().any(|&(_, age)| age < 0.0);
        if self.explosion.is_some() || self.highlight_progress.is_some() || has_delayed_transition {
            AnimationStatus::Blocking
        } else if self.transitions.is_empty() {
            AnimationStatus::Idle
        } else {
            AnimationStatus::NonBlocking
        }
    }
}

pub(super) fn advance_animation<G: Game>(
    mut context: GameContext<G>,
    mut animation: Single<&mut BoardAnimation>,
) {
    animation.is_motion_reduced = context.is_motion_reduced();
    let status = animation.advance(context.delta_seconds());
    context.report_animation(status);
}

#[cfg(test)]
mod tests {
    use mines_core::Size;

    use super::*;

    fn open_row(width: usize, is_motion_reduced: bool) -> BoardAnimation {
        let size = Size::new(width, 1).unwrap();
        let [before, after] =
            [TileKind::Closed, TileKind::Open(0)].map(|tile| Grid::filled(size, tile));
        let mut animation = BoardAnimation { is_motion_reduced, ..default() };
        animation.start_transitions(&before, &after, Some(Cell::new(0, 0)));
        animation
    }

    #[test]
    fn transitions_spread_from_the_origin_within_a_bounded_time() {
        let mut animation = open_row(100, false);
        assert_eq!(animation.advance(0.12), AnimationStatus::Blocking);
        assert_eq!(animation.get_transition(Cell::new(0, 0)), Some((TileKind::Closed, 0.5)));
        assert_eq!(animation.get_transition(Cell::new(99, 0)), Some((TileKind::Closed, 0.0)));
        assert_eq!(animation.advance(MAX_DELAY_SECONDS + 0.13), AnimationStatus::Idle);
    }

    #[test]
    fn input_and_reduced_motion_remove_the_delays() {
        let mut skipped = open_row(30, false);
        skipped.skip_delays();
        for mut animation in [skipped, open_row(30, true)] {
            assert_eq!(animation.advance(0.01), AnimationStatus::NonBlocking);
            assert_eq!(animation.advance(TRANSITION_SECONDS), AnimationStatus::Idle);
        }
    }
}
