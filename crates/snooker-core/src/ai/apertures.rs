//! The effective width of each pocket from each direction, measured by simulation.

use core::f64::consts::FRAC_1_SQRT_2;

use crate::{Ball, Impact, ImpactKind, Layout, Pocket, Strike, Table, Vec2, physics::Observer};

/// Directions tried for each kind of pocket, evenly spaced in the sine of their angle to its axis.
const ANGLE_COUNT: usize = 9;
const TRIAL_DISTANCE: f64 = 0.6;
const TRIAL_SPEED: f64 = 1.5;
/// Lines are tried this far apart, up to `MAX_STEP_COUNT` steps to each side.
const OFFSET_STEP: f64 = 0.006;
const MAX_STEP_COUNT: i32 = 10;

/// The interval of lateral offsets from `aim_point` for which a ball is potted.
#[derive(Clone, Copy, Default)]
struct Aperture {
    centre: f64,
    half_width: f64,
}

/// The best line from a position to a pocket.
#[derive(Clone, Copy, Default)]
pub(super) struct Approach {
    pub direction: Vec2,
    pub distance: f64,
    /// The maximum angular error in radians that still pots the ball, or zero if no line does.
    pub tolerance: f64,
}

struct Mouth {
    pocket: Pocket,
    /// Where the pocket's axis crosses the line of a ball that touches the cushions.
    aim_point: Vec2,
    /// The sine of the widest angle from which a ball can come.
    max_sine: f64,
    apertures: [Aperture; ANGLE_COUNT],
}

pub(super) struct PocketApertures([Mouth; 6]);

impl PocketApertures {
    pub fn from_table(table: &Table) -> PocketApertures {
        let mut mouths: [Mouth; 6] =
            core::array::from_fn(|index| Mouth::new(table, table.pockets()[index]));
        let [corner, middle] = [0, 2]
            .map(|index| core::array::from_fn(|step| mouths[index].measure_aperture(table, step)));
        for mouth in &mut mouths {
            mouth.apertures = if mouth.is_middle() { middle } else { corner };
        }
        PocketApertures(mouths)
    }

    pub fn get_aim_point(&self, pocket: usize) -> Vec2 {
        self.0[pocket].aim_point
    }

    pub fn find_approach(&self, from: Vec2, pocket: usize) -> Approach {
        let mouth = &self.0[pocket];
        let offset = from - mouth.aim_point;
        let distance = offset.length();
        if from.is_within(0.8 * mouth.pocket.mouth_radius, mouth.pocket.throat) {
            return Approach {
                direction: (mouth.pocket.throat - from).normalize(),
                distance,
                tolerance: 0.25,
            };
        }
        let outward = offset * (1.0 / distance);
        let sine = mouth.pocket.facing.cross(outward);
        let fractional_index = (sine.abs() / mouth.max_sine).min(0.9999) * (ANGLE_COUNT - 1) as f64;
        let [near, far] = [0, 1].map(|next| mouth.apertures[fractional_index as usize + next]);
        let interpolate = |near: f64, far: f64| {
            near + (far - near) * (fractional_index - fractional_index as usize as f64)
        };
        let target = mouth.aim_point
            + outward.perp() * (interpolate(near.centre, far.centre) * sine.signum());
        let tolerance = if far.half_width > 0.0 {
            interpolate(near.half_width, far.half_width) / distance
        } else {
            0.0
        };
        Approach { direction: (target - from).normalize(), distance, tolerance }
    }
}

/// Stops the simulation after four impacts, by which a ball is either potted or rejected.
struct StopAfterImpacts(u32);

impl Observer for StopAfterImpacts {
    fn on_impact(&mut self, impact: Impact) {
        self.0 += u32::from(impact.kind != ImpactKind::Cue);
    }

    fn should_stop(&self) -> bool {
        self.0 >= 4
    }
}

impl Mouth {
    fn new(table: &Table, pocket: Pocket) -> Mouth {
        let (nose, jaw) = (pocket.jaws[0].nose, pocket.jaws[0].centre);
        let inward = (nose - jaw).normalize();
        let depth =
            ((nose - pocket.throat).dot(inward) + table.ball_radius()) / pocket.facing.dot(inward);
        let mut mouth = Mouth {
            pocket,
            aim_point: pocket.throat + pocket.facing * depth,
            max_sine: FRAC_1_SQRT_2,
            apertures: Default::default(),
        };
        if mouth.is_middle() {
            mouth.max_sine = 0.95;
        }
        mouth
    }

    fn is_middle(&self) -> bool {
        self.pocket.facing.y.abs() < 0.5
    }

    fn measure_aperture(&self, table: &Table, step: usize) -> Aperture {
        let (sine, facing) =
            (self.max_sine * step as f64 / (ANGLE_COUNT - 1) as f64, self.pocket.facing);
        let outward = facing * libm::sqrt(1.0 - sine * sine) + facing.perp() * sine;
        let from = self.aim_point + outward * TRIAL_DISTANCE;
        let layout = Layout::from_iter([(Ball::WHITE, from)]);
        let tip = Vec2::new(0.0, 0.4);
        let power = (TRIAL_SPEED / table.max_speed(tip)).min(1.0);
        let is_potted = |offset: f64| {
            let aim = (self.aim_point + outward.perp() * offset - from).angle();
            !table
                .run_strike(&layout, &Strike { aim, power, tip }, 0.0, &mut StopAfterImpacts(0))
                .potted
                .is_empty()
        };

        let (mut longest, mut first) = (0..0, -MAX_STEP_COUNT);
        for index in -MAX_STEP_COUNT..=MAX_STEP_COUNT {
            if !is_potted(f64::from(index) * OFFSET_STEP) {
                first = index + 1;
            } else if (first..index + 1).len() > longest.len() {
                longest = first..index + 1;
            }
        }
        if longest.is_empty() {
            return Aperture::default();
        }
        let find_edge = |inside: i32, direction: f64| {
            let between = (f64::from(inside) + 0.5 * direction) * OFFSET_STEP;
            between + direction * OFFSET_STEP * if is_potted(between) { 0.25 } else { -0.25 }
        };
        let (low, high) = (find_edge(longest.start, -1.0), find_edge(longest.end - 1, 1.0));
        Aperture { centre: 0.5 * (low + high), half_width: 0.5 * (high - low) }
    }
}
