//! Random sampling of candidate strokes: pots, safety shots and escapes.

use core::f64::consts::TAU;

use rand::{Rng, RngExt, seq::IndexedRandom};

use super::{Intent, Skill, routes::Route};
use crate::{
    Ball, BallSet, Frame, Layout, Strike, Table, Vec2, physics::StopAtFirstContact,
    rules::LineOfSight,
};

/// The maximum initial speed of the white, in m/s.
const MAX_WHITE_SPEED: f64 = 5.5;
/// The range of elevations sampled for a swerve, in radians.
const SWERVE_ELEVATIONS: (f64, f64) = (0.2, 1.05);

/// A stroke to evaluate.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub intent: Intent,
    pub white: Vec2,
    /// The ball to be hit first, whose colour is nominated.
    pub ball: Ball,
    pub strike: Strike,
    /// The requested elevation. An obstruction may force a higher one.
    pub elevation: f64,
    /// The attempted pot, with the sampled direction of the object ball.
    pub route: Option<Route>,
}

pub(super) struct CandidateSampler<'a> {
    pub table: &'a Table,
    pub frame: &'a Frame,
    pub skill: &'a Skill,
}

impl CandidateSampler<'_> {
    /// Samples power and spin for `route`.
    pub fn sample_pot(&self, route: &Route, rng: &mut impl Rng) -> Option<Candidate> {
        let position = self.frame.layout.position(route.ball);
        let cut = (position - route.white).normalize().dot(route.direction).max(0.2);
        let contact_speed = self.speed_to_cover(route.distance) / cut;
        let min_speed =
            libm::hypot(contact_speed, self.speed_to_cover(position.distance(route.white)) / 1.4);
        let tip = self.sample_tip(rng);
        let power = sample_log_uniform(rng, min_speed.min(MAX_WHITE_SPEED), MAX_WHITE_SPEED)
            / self.table.max_speed(tip);
        self.aim_along_route(route, power, tip, rng)
    }

    fn aim_along_route(
        &self,
        route: &Route,
        power: f64,
        tip: Vec2,
        rng: &mut impl Rng,
    ) -> Option<Candidate> {
        let direction = (route.direction
            + route.direction.perp() * (route.angle_uncertainty * sample_signed(rng)))
        .normalize();
        let Strike { power, tip, .. } = self.clamp_to_skill(Strike { aim: 0.0, power, tip });
        let position = self.frame.layout.position(route.ball);
        let solve_aim = |tip, elevation| {
            self.table.solve_aim(route.white, position, direction, power, tip, elevation)
        };
        let (mut aim, mut speed) = solve_aim(tip, 0.0)?;
        let (mut tip, layout) = (tip, self.get_layout(route.white));
        if self.table.compute_min_elevation(&layout, &Strike { aim, power, tip }) > 0.0 {
            // Side with a raised cue would curve the white off its line.
            let straight = Strike { aim, power, tip: Vec2::new(0.0, tip.y) };
            let (fitted, elevation) = self.table.fit_cue(&layout, straight, 0.0);
            tip = fitted.tip;
            (aim, speed) = solve_aim(tip, elevation)?;
        }
        let Route { intent, white, ball, .. } = *route;
        let angle_uncertainty =
            if let Intent::Pot { .. } = intent { 0.0 } else { 0.15 * route.angle_uncertainty };
        let candidate = Candidate {
            intent,
            white,
            ball,
            strike: Strike { aim, power, tip },
            elevation: 0.0,
            route: Some(Route { direction, angle_uncertainty, ..*route }),
        };
        (speed > self.speed_to_cover(route.distance)).then_some(candidate)
    }

    /// Samples a direct contact with one of `targets`.
    pub fn sample_safety(
        &self,
        targets: &[Ball],
        white_positions: &[Vec2],
        rng: &mut impl Rng,
    ) -> Option<Candidate> {
        let (&white, &ball) = (white_positions.choose(rng)?, targets.choose(rng)?);
        let line_of_sight = LineOfSight::new(self.table, &self.frame.layout, white);
        let (offset, tip) = (self.frame.layout.position(ball) - white, self.sample_tip(rng));
        let line = if line_of_sight.find_touching_balls().contains(ball) {
            // A touching ball counts as hit, and must be played away from.
            Vec2::from_angle(offset.angle() + TAU * (0.5 + 0.24 * sample_signed(rng)))
        } else {
            // Thin contacts move the object ball least, so the distribution favours them.
            let thinness = libm::sqrt(rng.random::<f64>()).copysign(sample_signed(rng));
            let line = (offset
                + offset.normalize().perp() * (thinness * self.table.spec().ball_diameter))
                .normalize();
            let (first, _) = line_of_sight.find_first_ball(line, BallSet::ALL)?;
            (first.colour() == ball.colour()).then_some(line)?
        };
        let min_speed = self.speed_to_cover(offset.length()).max(0.15) * 0.8;
        let power =
            sample_log_uniform(rng, min_speed, 0.75 * MAX_WHITE_SPEED) / self.table.max_speed(tip);
        let strike = Strike { aim: line.angle() - self.table.squirt(tip.x), power, tip }.clamped();
        Some(Candidate { intent: Intent::Safety, white, ball, strike, elevation: 0.0, route: None })
    }

    /// Samples a stroke off up to three cushions, and returns it if it hits one of `targets` first.
    pub fn sample_escape(
        &self,
        targets: &[Ball],
        white_positions: &[Vec2],
        rng: &mut impl Rng,
    ) -> Option<Candidate> {
        self.filter_by_first_hit(
            self.sample_cushion_stroke(targets, white_positions, rng)?,
            targets,
        )
    }

    /// Samples a swerve at one of `targets`, and returns it if it hits one of them first.
    pub fn sample_swerve(
        &self,
        targets: &[Ball],
        white_positions: &[Vec2],
        rng: &mut impl Rng,
    ) -> Option<Candidate> {
        let (&white, &ball) = (white_positions.choose(rng)?, targets.choose(rng)?);
        let offset = self.frame.layout.position(ball) - white;
        let lateral = offset.normalize().perp() * (self.table.ball_radius() * sample_signed(rng));
        let elevation = sample_log_uniform(rng, SWERVE_ELEVATIONS.0, SWERVE_ELEVATIONS.1);
        let side = if rng.random() { 1.0 } else { -1.0 };
        let tip = Vec2::new(side, 0.7 * sample_signed(rng)).normalize() * self.skill.spin;
        let min_speed = self.speed_to_cover(offset.length());
        let power = (sample_log_uniform(rng, min_speed, 4.0 * min_speed)
            / self.table.max_speed(tip))
        .min(1.0);
        let aim =
            self.table.solve_swerve_aim(white, white + offset + lateral, power, tip, elevation)?;
        let strike = Strike { aim, power, tip }.clamped();
        let candidate =
            Candidate { intent: Intent::Swerve, white, ball, strike, elevation, route: None };
        self.filter_by_first_hit(candidate, targets)
    }

    /// Returns `candidate` with the ball that it hits first, if that is one of `targets`.
    fn filter_by_first_hit(&self, candidate: Candidate, targets: &[Ball]) -> Option<Candidate> {
        let layout = self.get_layout(candidate.white);
        let (strike, elevation) =
            self.table.fit_cue(&layout, candidate.strike, candidate.elevation);
        let shot =
            self.table.run_strike(&layout, &strike, elevation, &mut StopAtFirstContact(false));
        let ball = shot.first_hit.first().filter(|ball| targets.contains(ball))?;
        Some(Candidate { ball, ..candidate })
    }

    fn get_layout(&self, white: Vec2) -> Layout {
        let mut layout = self.frame.layout;
        layout.insert(Ball::WHITE, white);
        layout
    }

    pub fn sample_cushion_stroke(
        &self,
        targets: &[Ball],
        white_positions: &[Vec2],
        rng: &mut impl Rng,
    ) -> Option<Candidate> {
        let (&white, &ball) = (white_positions.choose(rng)?, targets.choose(rng)?);
        let across: i32 = rng.random_range(-2..=2);
        let along = rng.random_range(-1..=1);
        let offset =
            self.table.mirror_position(self.frame.layout.position(ball), across, along) - white;
        // Rebounds are not specular, so the sampled range grows with the cushion count.
        let cushion_count = f64::from(across.abs() + i32::abs(along));
        let aim = offset.angle() + sample_signed(rng) * (0.03 + 0.08 * cushion_count);
        let tip = self.sample_tip(rng) * 0.6;
        let min_speed = self.speed_to_cover(offset.length()) * (0.9 + 0.15 * cushion_count);
        let power = sample_log_uniform(rng, min_speed, 2.5 * min_speed) / self.table.max_speed(tip);
        let strike = Strike { aim, power, tip }.clamped();
        Some(Candidate { intent: Intent::Escape, white, ball, strike, elevation: 0.0, route: None })
    }

    /// Samples a small perturbation of `parent`.
    pub fn mutate_candidate(&self, parent: &Candidate, rng: &mut impl Rng) -> Option<Candidate> {
        let magnitude = rng.random::<f64>();
        let power = parent.strike.power * (1.0 + 0.1 * magnitude * sample_signed(rng));
        let tip = parent.strike.tip
            + Vec2::new(sample_signed(rng), sample_signed(rng)) * (0.08 * magnitude);
        if let Some(route) = &parent.route {
            return self.aim_along_route(route, power, tip, rng);
        }
        let strike = self.clamp_to_skill(Strike { aim: parent.strike.aim, power, tip });
        let squirt = self.table.squirt(strike.tip.x) - self.table.squirt(parent.strike.tip.x);
        let distance = self.frame.layout.position(parent.ball).distance(parent.white).max(0.5);
        let aim = strike.aim - squirt + 0.015 * magnitude * sample_signed(rng) / distance;
        Some(Candidate { strike: Strike { aim, ..strike }, ..*parent })
    }

    fn clamp_to_skill(&self, strike: Strike) -> Strike {
        Strike { tip: strike.tip * (self.skill.spin / strike.tip.length()).min(1.0), ..strike }
            .clamped()
    }

    fn sample_tip(&self, rng: &mut impl Rng) -> Vec2 {
        let side = if rng.random_bool(0.35) { 0.0 } else { sample_signed(rng) };
        let tip = Vec2::new(side, sample_signed(rng));
        tip * (self.skill.spin / tip.length().max(1.0))
    }

    /// The initial speed at which a ball without spin travels exactly `distance`.
    fn speed_to_cover(&self, distance: f64) -> f64 {
        1.4 * libm::sqrt(2.0 * self.table.spec().rolling_deceleration * distance)
    }
}

fn sample_signed(rng: &mut impl Rng) -> f64 {
    2.0 * rng.random::<f64>() - 1.0
}

/// Samples between `min` and `max` with a uniformly distributed logarithm.
fn sample_log_uniform(rng: &mut impl Rng, min: f64, max: f64) -> f64 {
    min * libm::exp(libm::log(max / min) * rng.random::<f64>())
}
