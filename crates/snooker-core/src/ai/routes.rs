//! Generation of pot routes: direct pots, plants and doubles.

use alloc::{vec, vec::Vec};

use rand::{Rng, RngExt};

use super::{
    Intent,
    evaluation::{PositionEvaluator, PotEstimate},
    pot_lines::PotLines,
};
use crate::{Ball, BallOn, BallSet, Frame, Table, Vec2};

/// The number of positions sampled in the D when the white is in hand. Five times as many
/// are sampled if it may be placed anywhere.
const IN_HAND_SAMPLE_COUNT: usize = 60;

/// An object ball and the direction in which to send it.
#[derive(Clone, Copy)]
pub(super) struct Route {
    pub intent: Intent,
    pub white: Vec2,
    /// The ball that the white hits.
    pub ball: Ball,
    pub direction: Vec2,
    /// The maximum error of `direction`, in radians.
    pub angle_uncertainty: f64,
    /// The distance that the ball must travel, in metres.
    pub distance: f64,
    pub estimate: PotEstimate,
}

/// Returns the white's current position and, if it is in hand, random legal positions.
pub(super) fn sample_white_positions(
    table: &Table,
    frame: &Frame,
    rng: &mut impl Rng,
) -> Vec<Vec2> {
    let mut white_positions = vec![frame.layout.position(Ball::WHITE)];
    if frame.in_hand {
        let sample_count = IN_HAND_SAMPLE_COUNT * if frame.in_hand_anywhere { 5 } else { 1 };
        let mut random = || {
            if frame.in_hand_anywhere {
                return Vec2::new(
                    rng.random::<f64>() * table.size().x,
                    rng.random::<f64>() * table.size().y,
                );
            }
            let offset = Vec2::new(rng.random_range(-1.0..1.0), rng.random_range(-1.0..0.4));
            table.clamp_to_d(table.d_centre() + offset * table.spec().d_radius)
        };
        white_positions.extend(
            (0..sample_count)
                .map(|_| random())
                .filter(|&position| frame.validate_white_position(table, position).is_ok()),
        );
    }
    white_positions
}

pub(super) struct RouteFinder<'a> {
    pub evaluator: &'a PositionEvaluator<'a>,
    pub frame: &'a Frame,
    pub lines: &'a PotLines,
    pub white_positions: &'a [Vec2],
}

impl RouteFinder<'_> {
    /// Returns up to `max_count` direct pots, best first.
    pub fn find_pots(&self, max_count: usize) -> Vec<Route> {
        let mut routes = Vec::new();
        for ball in self.target_balls() {
            for (pocket, line) in self.lines.iter_open(ball, self.frame.layout.balls()) {
                let (intent, approach) = (Intent::Pot { ball, pocket }, line.approach);
                let angle_uncertainty = 0.1 * approach.tolerance.min(0.1);
                routes.extend(self.build_route(
                    intent,
                    ball,
                    approach.direction,
                    approach.tolerance,
                    angle_uncertainty,
                    approach.distance,
                ));
            }
        }
        select_best_routes(routes, max_count)
    }

    /// Returns up to `max_count` plants and doubles, best first.
    pub fn find_plants_and_doubles(&self, max_count: usize) -> Vec<Route> {
        let mut routes = Vec::new();
        for ball in self.target_balls() {
            self.add_plants(ball, &mut routes);
            self.add_doubles(ball, &mut routes);
        }
        select_best_routes(routes, max_count)
    }

    fn target_balls(&self) -> BallSet {
        self.frame.balls_on() | self.frame.nominable_balls()
    }

    fn add_plants(&self, first: Ball, routes: &mut Vec<Route>) {
        if self.frame.on == BallOn::AnyColour {
            return;
        }
        let (layout, position) = (&self.frame.layout, self.frame.layout.position(first));
        for ball in self.frame.balls_on() - first {
            for (pocket, line) in self.lines.iter_open(ball, layout.balls() - first) {
                let (gap, direction) =
                    (line.ghost.distance(position), (line.ghost - position).normalize());
                let cut = direction.dot(line.approach.direction);
                let mut remaining_layout = *layout;
                remaining_layout.remove(first);
                if cut > 0.6
                    && gap < 0.6
                    && self.evaluator.is_clear(&remaining_layout, position, line.ghost, ball)
                {
                    let tolerance_factor =
                        cut * self.evaluator.table.spec().ball_diameter / gap.max(0.01);
                    let (tolerance, distance) =
                        (line.approach.tolerance * tolerance_factor, line.approach.distance + gap);
                    let intent = Intent::Plant { ball, pocket };
                    routes.extend(self.build_route(
                        intent,
                        first,
                        direction,
                        tolerance,
                        0.04 * tolerance_factor,
                        2.0 * distance,
                    ));
                }
            }
        }
    }

    fn add_doubles(&self, ball: Ball, routes: &mut Vec<Route>) {
        let (table, position) = (self.evaluator.table, self.frame.layout.position(ball));
        for pocket in 0..6 {
            let aim_point = self.evaluator.apertures.get_aim_point(pocket);
            let image = table.mirror_position(
                aim_point,
                if aim_point.x < table.size().x / 2.0 { 1 } else { -1 },
                0,
            );
            let (direction, distance) = ((image - position).normalize(), image.distance(position));
            if direction.x.abs() > 0.75 {
                let intent = Intent::Double { ball, pocket };
                routes.extend(self.build_route(
                    intent,
                    ball,
                    direction,
                    0.015 / distance,
                    0.06,
                    2.0 * distance,
                ));
            }
        }
    }

    /// Builds the route from the best of `white_positions` that has a clear path to `ball`.
    fn build_route(
        &self,
        intent: Intent,
        ball: Ball,
        direction: Vec2,
        tolerance: f64,
        angle_uncertainty: f64,
        distance: f64,
    ) -> Option<Route> {
        let (evaluator, layout) = (self.evaluator, &self.frame.layout);
        let ghost = layout.position(ball) - direction * evaluator.table.spec().ball_diameter;
        let route_from = |&white: &Vec2| {
            let estimate = evaluator.estimate_pot(white, ghost, direction, tolerance)?;
            let route =
                Route { intent, white, ball, direction, angle_uncertainty, distance, estimate };
            evaluator.is_clear(layout, white, ghost, ball).then_some(route)
        };
        self.white_positions
            .iter()
            .filter_map(route_from)
            .max_by(|a, b| score_route(a).total_cmp(&score_route(b)))
    }
}

fn score_route(route: &Route) -> f64 {
    route.estimate.probability * (0.5 + 0.5 * route.estimate.control)
}

fn select_best_routes(mut routes: Vec<Route>, max_count: usize) -> Vec<Route> {
    routes.sort_by(|a, b| score_route(b).total_cmp(&score_route(a)));
    let min_score = routes.first().map_or(0.0, |best| 0.6 * score_route(best));
    routes.retain(|route| score_route(route) >= min_score);
    routes.truncate(max_count);
    routes
}
