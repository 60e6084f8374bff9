//! Straight-line obstruction tests. By rule a cushion never snookers, but it can prevent a
//! full-ball contact.

use super::placement::{TOUCHING_DISTANCE, iter_free_positions_in_d};
use crate::{Ball, BallSet, Layout, Table, Vec2};

/// Straight-line queries on a layout from `origin`.
#[derive(Clone, Copy)]
pub(crate) struct LineOfSight<'a> {
    table: &'a Table,
    layout: &'a Layout,
    diameter: f64,
    origin: Vec2,
}

impl<'a> LineOfSight<'a> {
    pub fn new(table: &'a Table, layout: &'a Layout, origin: Vec2) -> Self {
        LineOfSight { table, layout, diameter: table.spec().ball_diameter, origin }
    }

    pub fn from_white(table: &'a Table, layout: &'a Layout) -> Self {
        LineOfSight::new(table, layout, layout.position(Ball::WHITE))
    }

    pub fn find_touching_balls(&self) -> BallSet {
        self.layout.find_balls_within(self.origin, self.diameter + TOUCHING_DISTANCE) - Ball::WHITE
    }

    /// Returns the first of `balls` that a ball moving along the unit vector `direction` hits, and
    /// the distance travelled.
    pub fn find_first_ball(&self, direction: Vec2, balls: BallSet) -> Option<(Ball, f64)> {
        let intersect = |(ball, position): (Ball, Vec2)| {
            let (along, across) =
                (direction.dot(position - self.origin), direction.cross(position - self.origin));
            let half_chord_squared = self.diameter * self.diameter - across * across;
            (along > 0.0 && half_chord_squared > 1e-12)
                .then(|| (ball, along - libm::sqrt(half_chord_squared)))
        };
        self.layout
            .iter_subset(balls - Ball::WHITE)
            .filter_map(intersect)
            .min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// Whether a ball can move straight to `to` without hitting one of `balls`.
    pub fn is_path_clear(&self, to: Vec2, balls: BallSet) -> bool {
        let (direction, path_length) = ((to - self.origin).normalize(), to.distance(self.origin));
        self.find_first_ball(direction, balls).is_none_or(|(_, distance)| distance > path_length)
    }

    /// Finds the nearest ball outside `on` that obstructs either extreme edge of `target`.
    pub fn find_snookering_ball(&self, target: Ball, on: BallSet) -> Option<Ball> {
        let offset = self.layout.position(target) - self.origin;
        let distance_squared = offset.length_squared();
        let path_length = libm::sqrt((distance_squared - self.diameter * self.diameter).max(0.0));
        let find_obstruction = |edge: f64| {
            let direction = (offset * path_length + offset.perp() * (edge * self.diameter))
                * (1.0 / distance_squared);
            self.find_first_ball(direction, BallSet::ALL - on)
                .filter(|&(_, distance)| distance < path_length)
        };
        let nearest = [-1.0, 1.0].into_iter().filter_map(find_obstruction).map(|(ball, _)| ball);
        let distance = |ball: &Ball| (self.layout.position(*ball) - self.origin).length_squared();
        nearest.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// Whether no ball of `on` can be hit on both its extreme edges.
    pub fn is_snookered(&self, on: BallSet) -> bool {
        !on.is_empty()
            && on.iter().all(|target| self.find_snookering_ball(target, on).is_some())
            && (self.find_touching_balls() & on).is_empty()
    }

    /// Whether a ball of `on` can be hit full. Reds do not obstruct other reds.
    pub fn has_full_ball_contact(&self, on: BallSet) -> bool {
        self.iter_full_contacts(on).any(|ghost| self.table.is_path_clear(self.origin, ghost))
    }

    /// As [`has_full_ball_contact`](Self::has_full_ball_contact), but only balls obstruct.
    pub fn has_full_contact_past_balls(&self, on: BallSet) -> bool {
        self.iter_full_contacts(on).next().is_some()
    }

    /// Iterates over the white's positions at the full-ball contacts that no ball obstructs.
    fn iter_full_contacts(&self, on: BallSet) -> impl Iterator<Item = Vec2> {
        self.layout.iter_subset(on).filter_map(|(target, position)| {
            let ghost = position - (position - self.origin).normalize() * self.diameter;
            self.is_path_clear(ghost, BallSet::ALL - target.colour().balls()).then_some(ghost)
        })
    }
}

/// Whether the white is snookered where it lies or, in hand, from everywhere in the D.
pub(crate) fn is_snookered(table: &Table, layout: &Layout, in_hand: bool, on: BallSet) -> bool {
    let is_snookered_from = |origin| LineOfSight::new(table, layout, origin).is_snookered(on);
    // Each coarse grid is a subset of the fine one, and usually contains a counterexample.
    let is_snookered_on_grid =
        |stride| iter_free_positions_in_d(table, layout, stride).all(is_snookered_from);
    is_snookered_from(layout.position(Ball::WHITE))
        && (!in_hand || [20, 5, 1].into_iter().all(is_snookered_on_grid))
}
