use core::f64::consts::FRAC_1_SQRT_2;

use crate::{TableSpec, Vec2};

/// The distance in metres from the throat to the hole's centre, which sets the curvature of the
/// fall.
const HOLE_SETBACK: f64 = 0.03;

/// The straight nose of a cushion, between two jaws. The cloth is on its left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cushion {
    /// The start point, in anticlockwise order round the table.
    pub from: Vec2,
    /// The end point.
    pub to: Vec2,
}

/// The curved end of a cushion: the shorter arc from `nose` to `end` about `centre`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Jaw {
    /// The arc's centre, behind the cushion.
    pub centre: Vec2,
    /// The arc's radius.
    pub radius: f64,
    /// The point at which the arc is tangent to the straight cushion.
    pub nose: Vec2,
    /// The point at which the arc meets the hole.
    pub end: Vec2,
}

/// A round hole between two jaws. A ball drops when its centre crosses the rim.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pocket {
    /// The hole's centre.
    pub centre: Vec2,
    /// The hole's radius.
    pub radius: f64,
    /// Midway between the ends of the jaws.
    pub throat: Vec2,
    /// The unit vector from the pocket towards the table.
    pub facing: Vec2,
    /// The jaws, in anticlockwise order round the table.
    pub jaws: [Jaw; 2],
    /// A ball whose centre is further than this from `throat` touches no part of the pocket.
    pub(crate) mouth_radius: f64,
}

impl Pocket {
    /// Builds the six pockets, anticlockwise from the origin.
    pub(crate) fn build_all(spec: &TableSpec) -> [Pocket; 6] {
        let (width, length) = (spec.width, spec.length);
        let (up, right) = (Vec2::new(0.0, 1.0), Vec2::new(1.0, 0.0));
        [
            Pocket::from_corner(spec, Vec2::ZERO, up),
            Pocket::from_corner(spec, Vec2::new(width, 0.0), -right),
            Pocket::from_middle(spec, Vec2::new(width, length / 2.0), -right),
            Pocket::from_corner(spec, Vec2::new(width, length), -up),
            Pocket::from_corner(spec, Vec2::new(0.0, length), right),
            Pocket::from_middle(spec, Vec2::new(0.0, length / 2.0), right),
        ]
    }

    /// `previous_direction` is the unit vector from the corner along the preceding cushion.
    fn from_corner(spec: &TableSpec, corner_position: Vec2, previous_direction: Vec2) -> Pocket {
        let (next_direction, radius) = (-previous_direction.perp(), spec.corner_jaw_radius);
        let offset = (spec.corner_width + 2.0 * radius) * FRAC_1_SQRT_2 - radius;
        let noses = [
            (corner_position + previous_direction * offset, next_direction),
            (corner_position + next_direction * offset, previous_direction),
        ];
        Pocket::from_noses(spec, noses, radius, spec.corner_width)
    }

    fn from_middle(spec: &TableSpec, middle: Vec2, inward: Vec2) -> Pocket {
        let offset = inward.perp() * (spec.middle_width / 2.0 + spec.middle_jaw_radius);
        let noses = [(middle + offset, inward), (middle - offset, inward)];
        Pocket::from_noses(spec, noses, spec.middle_jaw_radius, spec.middle_width)
    }

    /// Each entry of `noses` is a jaw's tangent point and its cushion's inward normal.
    fn from_noses(spec: &TableSpec, noses: [(Vec2, Vec2); 2], radius: f64, width: f64) -> Pocket {
        let centres = noses.map(|(nose, inward)| nose - inward * radius);
        let throat = (centres[0] + centres[1]) * 0.5;
        let facing = (centres[1] - centres[0]).normalize().perp();
        let jaws = [0, 1].map(|side| {
            let centre = centres[side];
            Jaw {
                centre,
                radius,
                nose: noses[side].0,
                end: centre + (throat - centre).normalize() * radius,
            }
        });
        let (nose, inward) = noses[0];
        Pocket {
            centre: throat - facing * HOLE_SETBACK,
            radius: libm::hypot(width / 2.0, HOLE_SETBACK),
            throat,
            facing,
            jaws,
            mouth_radius: throat.distance(nose + inward * (spec.ball_diameter / 2.0)),
        }
    }
}
