//! The event loop: predict the next event, advance to it and resolve it.

use super::{
    contact::{Boundary, Bounds, OrientedBounds, fast_min, time_to_circle, time_to_table},
    impulse::{apply_ball_impulse, apply_cushion_impulse},
    motion::{Body, Motion, Parabola, Phase},
};
use crate::{Ball, BallSet, Impact, ImpactKind, Layout, Shot, Table, TableSpec, Vec2};

/// A contact with a closing speed below this many m/s is a resting contact.
const RESTING_CONTACT_SPEED: f64 = 1e-3;
/// A resting contact would produce an infinite series of ever smaller collisions. Each one applies
/// this many seconds of cloth friction, which only removes energy and so makes every shot
/// terminate.
const RESTING_CONTACT_SECONDS: f64 = 2e-3;
/// First contacts this many seconds apart count as simultaneous.
const SIMULTANEOUS_SECONDS: f64 = 1e-5;

/// Lengthens [`RESTING_CONTACT_SECONDS`] on a table whose sliding deceleration is under 1 m/s², so
/// that the number of resting contacts does not grow as the friction falls.
fn get_resting_contact_seconds(spec: &TableSpec) -> f64 {
    RESTING_CONTACT_SECONDS / fast_min(1.0, spec.sliding_friction * spec.gravity)
}

/// Receives the motions and impacts of a shot during simulation.
pub(crate) trait Observer {
    fn on_motion(&mut self, _ball: Ball, _motion: &Motion) {}
    fn on_impact(&mut self, _impact: Impact) {}
    /// Whether the simulation should stop before the next event.
    fn should_stop(&self) -> bool {
        false
    }
}

impl Observer for () {}

/// Stops the simulation at the first collision between two balls.
pub(crate) struct StopAtFirstContact(pub bool);

impl Observer for StopAtFirstContact {
    fn on_impact(&mut self, impact: Impact) {
        self.0 |= matches!(impact.kind, ImpactKind::Ball(_));
    }

    fn should_stop(&self) -> bool {
        self.0
    }
}

/// The predicted next event of a moving ball.
#[derive(Clone, Copy)]
struct Prediction {
    /// The time at which `boundary` ends the ball's current motion.
    boundary_time: f64,
    boundary: Boundary,
    bounds: Bounds,
    /// The time of the next event: a collision with `partner` or, without one, `boundary`.
    time: f64,
    partner: Option<Ball>,
}

pub(crate) struct Engine<'a, O> {
    table: &'a Table,
    observer: &'a mut O,
    now: f64,
    moving: BallSet,
    /// Balls that are at their initial positions and have no entry in `motions`.
    unmoved: BallSet,
    motions: [Motion; Ball::COUNT],
    predictions: [Prediction; Ball::COUNT],
    first_hit_time: f64,
    /// The partial result. Its `rest` holds the current positions of the stationary balls.
    shot: Shot,
}

impl<'a, O: Observer> Engine<'a, O> {
    /// `layout` must be valid.
    pub fn new(table: &'a Table, layout: &Layout, observer: &'a mut O) -> Self {
        let (boundary, bounds) = (Boundary::Friction, Bounds::default());
        Engine {
            table,
            observer,
            now: 0.0,
            moving: BallSet::EMPTY,
            unmoved: layout.balls(),
            motions: [Motion::still(Vec2::ZERO); Ball::COUNT],
            predictions: [Prediction {
                boundary_time: 0.0,
                boundary,
                bounds,
                time: 0.0,
                partner: None,
            }; Ball::COUNT],
            first_hit_time: f64::INFINITY,
            shot: Shot {
                rest: *layout,
                potted: BallSet::EMPTY,
                first_hit: BallSet::EMPTY,
                seconds: 0.0,
                event_count: 0,
            },
        }
    }

    pub fn launch_ball(&mut self, ball: Ball, body: Body) {
        self.set_motion(ball, body);
    }

    pub fn run(&mut self) -> Shot {
        self.moving.iter().for_each(|ball| self.predict_next_event(ball));
        while let Some(ball) = self.find_next_ball()
            && !self.observer.should_stop()
        {
            let Prediction { time, partner, boundary, .. } = self.predictions[ball.index()];
            self.now = time;
            self.shot.event_count += 1;
            let changed = match partner {
                Some(other) => {
                    self.resolve_ball_collision(ball, other);
                    BallSet::from(ball) | other
                }
                None => {
                    self.resolve_boundary(ball, boundary);
                    ball.into()
                }
            };
            self.update_predictions(changed);
        }
        let spec = self.table.spec();
        let moved = self.shot.rest.balls() - self.unmoved;
        let spin_end_times =
            moved.iter().map(|ball| self.motions[ball.index()].spin_end_time(spec));
        self.shot.seconds = spin_end_times.fold(self.now, f64::max);
        self.shot
    }

    fn find_next_ball(&self) -> Option<Ball> {
        let time = |ball: Ball| self.predictions[ball.index()].time;
        self.moving.iter().reduce(|first, ball| if time(ball) < time(first) { ball } else { first })
    }

    fn get_body(&self, ball: Ball) -> Body {
        if self.unmoved.contains(ball) {
            return Body::still(self.shot.rest.position(ball));
        }
        self.motions[ball.index()].state_at(self.table.spec(), self.now)
    }

    fn set_motion(&mut self, ball: Ball, body: Body) {
        let motion = Motion::new(self.table.spec(), body, self.now);
        self.observer.on_motion(ball, &motion);
        self.motions[ball.index()] = motion;
        self.unmoved.remove(ball);
        if motion.phase == Phase::Still {
            self.moving.remove(ball);
            self.shot.rest.insert(ball, body.pos);
            return;
        }
        self.moving.insert(ball);
        let path = Parabola { pos: body.pos, vel: body.vel, acc: motion.acc };
        let (seconds, boundary) = time_to_table(self.table, &path, motion.end - self.now);
        let (boundary_time, bounds) = (self.now + seconds, Bounds::from_path(&path, seconds));
        self.predictions[ball.index()] =
            Prediction { boundary_time, boundary, bounds, time: boundary_time, partner: None };
    }

    fn resolve_ball_collision(&mut self, ball: Ball, other: Ball) {
        let spec = self.table.spec();
        let (mut first, mut second) = (self.get_body(ball), self.get_body(other));
        let normal = (second.pos - first.pos).normalize();
        let speed = (first.vel - second.vel).dot(normal);
        if speed < RESTING_CONTACT_SPEED {
            first.apply_friction(spec, get_resting_contact_seconds(spec));
            second.apply_friction(spec, get_resting_contact_seconds(spec));
        }
        apply_ball_impulse(spec, &mut first, &mut second, normal);

        let pair = BallSet::from(ball) | other;
        if pair.contains(Ball::WHITE) && self.now <= self.first_hit_time + SIMULTANEOUS_SECONDS {
            self.first_hit_time = fast_min(self.first_hit_time, self.now);
            self.shot.first_hit = (self.shot.first_hit | pair) - Ball::WHITE;
        }
        self.report_impact(
            ball,
            ImpactKind::Ball(other),
            first.pos + normal * self.table.ball_radius(),
            speed,
        );
        self.set_motion(ball, first);
        self.set_motion(other, second);
    }

    fn resolve_boundary(&mut self, ball: Ball, boundary: Boundary) {
        let spec = self.table.spec();
        if boundary == Boundary::Friction {
            return self.set_motion(ball, self.motions[ball.index()].end_state(spec));
        }
        let mut body = self.get_body(ball);
        let (kind, normal) = match boundary {
            Boundary::Cushion(normal) => (ImpactKind::Cushion, normal),
            Boundary::Jaw(centre) => (ImpactKind::Jaw, (centre - body.pos).normalize()),
            Boundary::Pocket(pocket) => return self.pot_ball(ball, pocket, body),
            Boundary::Friction => unreachable!("handled above"),
        };
        let speed = body.vel.dot(normal);
        if speed < RESTING_CONTACT_SPEED {
            body.apply_friction(spec, get_resting_contact_seconds(spec));
        }
        apply_cushion_impulse(spec, &mut body, normal);
        self.report_impact(ball, kind, body.pos + normal * self.table.ball_radius(), speed);
        self.set_motion(ball, body);
    }

    fn pot_ball(&mut self, ball: Ball, pocket: usize, body: Body) {
        self.report_impact(ball, ImpactKind::Pocket(pocket), body.pos, body.vel.length());
        self.moving.remove(ball);
        self.shot.rest.remove(ball);
        self.shot.potted.insert(ball);
    }

    fn report_impact(&mut self, ball: Ball, kind: ImpactKind, position: Vec2, speed: f64) {
        self.observer.on_impact(Impact {
            time: self.now,
            ball,
            kind,
            position,
            speed: speed.max(0.0),
        });
    }

    /// Updates the predictions after the motions of the `changed` balls have changed.
    fn update_predictions(&mut self, changed: BallSet) {
        let stopped = (changed & self.shot.rest.balls()) - self.moving;
        for ball in self.moving {
            let partner = self.predictions[ball.index()].partner;
            if changed.contains(ball) || partner.is_some_and(|other| changed.contains(other)) {
                self.predict_next_event(ball);
            } else if !stopped.is_empty() {
                self.predict_stationary_collisions(
                    ball,
                    &self.motions[ball.index()].path_from(self.now),
                    stopped,
                );
            }
        }
    }

    /// Predicts the next event of the moving `ball`, testing all other balls.
    fn predict_next_event(&mut self, ball: Ball) {
        let path = self.motions[ball.index()].path_from(self.now);
        let prediction = &mut self.predictions[ball.index()];
        (prediction.time, prediction.partner) = (prediction.boundary_time, None);
        let bounds = prediction.bounds;
        self.predict_stationary_collisions(ball, &path, self.shot.rest.balls() - self.moving);

        let diameter = self.table.spec().ball_diameter;
        let nearby_bits = (self.moving - ball).iter().fold(0, |bits, other| {
            let is_near = bounds.is_within(diameter, &self.predictions[other.index()].bounds);
            bits | u32::from(is_near) << other.index()
        });
        for other in BallSet::from_bits(nearby_bits) {
            let relative = path.relative_to(&self.motions[other.index()].path_from(self.now));
            self.test_collision(
                ball,
                other,
                &relative,
                self.predictions[other.index()].boundary_time,
            );
        }
    }

    fn predict_stationary_collisions(&mut self, ball: Ball, path: &Parabola, stationary: BallSet) {
        let oriented_bounds =
            OrientedBounds::from_path(path, self.predictions[ball.index()].time - self.now);
        let diameter = self.table.spec().ball_diameter;
        let nearby_bits =
            self.shot.rest.iter_subset(stationary).fold(0, |bits, (other, position)| {
                bits | u32::from(oriented_bounds.is_within(diameter, position)) << other.index()
            });
        for other in BallSet::from_bits(nearby_bits) {
            let relative = Parabola { pos: path.pos - self.shot.rest.position(other), ..*path };
            self.test_collision(ball, other, &relative, f64::INFINITY);
        }
    }

    /// Sets `other` as the partner of `ball` if they collide before both its next event and
    /// `boundary_time`.
    fn test_collision(&mut self, ball: Ball, other: Ball, relative: &Parabola, boundary_time: f64) {
        let prediction = &mut self.predictions[ball.index()];
        let horizon = fast_min(prediction.time, boundary_time) - self.now;
        if let Some(seconds) = time_to_circle(relative, self.table.spec().ball_diameter, horizon) {
            (prediction.time, prediction.partner) = (self.now + seconds, Some(other));
        }
    }
}
