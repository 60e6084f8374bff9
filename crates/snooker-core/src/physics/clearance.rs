//! The cue as a solid: the elevation that it needs to pass over balls and cushions.

use core::f64::consts::FRAC_PI_4;

use crate::{Ball, BallSet, Layout, Strike, Table, Vec2};

/// The radius of the cue near its tip, in metres.
const CUE_RADIUS: f64 = 0.005;
/// The sine of 3°. A real cue is never level, so an obstruction that needs less is ignored.
const LEVEL_SINE: f64 = 0.052_335_956_242_943_835;
/// An obstruction raises the cue to at most this angle. A lower tip that would need more cannot be
/// reached unless the player asks for that elevation. A tip on or above the centre never does.
const MAX_FORCED_ELEVATION: f64 = FRAC_PI_4;
/// The step by which an unreachable tip is moved up, in ball radii.
const TIP_STEP: f64 = 0.02;

impl Table {
    /// Returns the lowest elevation in radians at which the cue clears the balls and the cushion
    /// behind the white. `strike` must be valid, and `layout` must contain the white.
    pub(crate) fn compute_min_elevation(&self, layout: &Layout, strike: &Strike) -> f64 {
        let (radius, backward) = (self.ball_radius(), -Vec2::from_angle(strike.aim));
        // The cue's axis lies in the vertical plane through `origin`, and passes `tip_height`
        // above it, measured at right angles to the cue.
        let origin = layout.position(Ball::WHITE) + backward.perp() * (strike.tip.x * radius);
        let tip_height = strike.tip.y * radius;

        let clearance = radius + CUE_RADIUS;
        let ball_sines =
            layout.iter_subset(BallSet::ALL - Ball::WHITE).filter_map(|(_, position)| {
                let (along, across) =
                    (backward.dot(position - origin), backward.cross(position - origin));
                let section_squared = clearance * clearance - across * across;
                (along > 0.0 && section_squared > 0.0)
                    .then(|| (libm::sqrt(section_squared) - tip_height) / along)
            });
        let cushion_sine = self.compute_cushion_sine(origin, backward, tip_height);
        let sine = ball_sines.fold(cushion_sine, f64::max);
        if sine <= LEVEL_SINE { 0.0 } else { libm::asin(sine.min(1.0)) }
    }

    /// The sine of the elevation at which the cue just clears the nose of the cushion behind it.
    fn compute_cushion_sine(&self, origin: Vec2, backward: Vec2, tip_height: f64) -> f64 {
        let get_exit_distance = |start: f64, rate: f64, size: f64| match rate {
            0.0 => f64::INFINITY,
            _ if rate > 0.0 => (size - start) / rate,
            _ => -start / rate,
        };
        let distance = get_exit_distance(origin.x, backward.x, self.size().x)
            .min(get_exit_distance(origin.y, backward.y, self.size().y))
            .max(self.ball_radius());
        let (height, offset) =
            ((self.spec().nose_height - 1.0) * self.ball_radius(), CUE_RADIUS - tip_height);
        // Solves `distance sin - height cos = offset`.
        let range_squared = distance * distance + height * height;
        (height * libm::sqrt(range_squared - offset * offset) + distance * offset) / range_squared
    }

    /// Returns the elevation at which `strike` is played if the player asks for `requested`, or
    /// `None` if its tip cannot be reached.
    pub(crate) fn resolve_elevation(
        &self,
        layout: &Layout,
        strike: &Strike,
        requested: f64,
    ) -> Option<f64> {
        let required = self.compute_min_elevation(layout, strike);
        let is_reachable = required <= requested.max(MAX_FORCED_ELEVATION) || strike.tip.y >= 0.0;
        is_reachable.then_some(required.max(requested))
    }

    /// Returns `strike` with its tip moved up until it can be reached, and the resulting elevation.
    pub(crate) fn fit_cue(
        &self,
        layout: &Layout,
        mut strike: Strike,
        requested: f64,
    ) -> (Strike, f64) {
        loop {
            match self.resolve_elevation(layout, &strike, requested) {
                Some(elevation) => return (strike, elevation),
                None => strike.tip.y = (strike.tip.y + TIP_STEP).min(0.0),
            }
        }
    }
}
