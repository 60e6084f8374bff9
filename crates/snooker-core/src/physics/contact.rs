//! Collision detection: the time of a moving ball's next contact.

use super::motion::Parabola;
use crate::{Table, Vec2, table::OVERLAP_TOLERANCE};

/// Objects in contact collide only after closing by this further distance, in metres. Otherwise
/// rounding would make a ball that runs along a cushion collide with it repeatedly at one instant.
const CONTACT_MARGIN: f64 = 1e-10;
/// A gap below this many metres is a contact.
const CONTACT_TOLERANCE: f64 = 1e-11;

/// Returns the next time at which `gap + rate t + acc t² / 2` falls through zero, or infinity.
fn time_to_close(gap: f64, rate: f64, acc: f64) -> f64 {
    let discriminant = rate * rate - 2.0 * acc * gap;
    if discriminant < 0.0 || (rate >= 0.0 && acc >= 0.0) {
        return f64::INFINITY;
    }
    // Each form avoids the cancellation that the other would suffer.
    let root = libm::sqrt(discriminant);
    if rate < 0.0 { 2.0 * gap / (root - rate) } else { (rate + root) / -acc }
}

/// Returns the first time before `horizon` at which `path` is within `contact_distance` of the
/// origin.
///
/// The path cannot enter the circle before it crosses the facing tangent, and that crossing is the
/// root of a quadratic. Iterating over tangents converges like Newton's method, never skips a
/// contact, and avoids a quartic whose leading coefficient could vanish.
pub(crate) fn time_to_circle(path: &Parabola, contact_distance: f64, horizon: f64) -> Option<f64> {
    let mut current = *path;
    let mut distance = current.pos.length();
    let contact_distance = contact_distance.min(distance - CONTACT_MARGIN);
    let mut time = 0.0;
    loop {
        // All three terms are scaled by the distance, which saves a division.
        let gap = (distance - contact_distance) * distance;
        time += time_to_close(gap, current.pos.dot(current.vel), current.pos.dot(current.acc));
        if time >= horizon {
            return None;
        }
        current = path.after(time);
        distance = current.pos.length();
        if distance - contact_distance < CONTACT_TOLERANCE {
            return Some(time);
        }
    }
}

/// Returns the minimum and maximum of `rate t + acc t² / 2` for `t` in `0..=horizon`.
fn compute_extent(rate: f64, acc: f64, horizon: f64) -> (f64, f64) {
    let final_value = (rate + 0.5 * acc * horizon) * horizon;
    let has_extremum = rate * (rate + acc * horizon) < 0.0;
    let extremum = if has_extremum { -0.5 * rate * rate / acc } else { 0.0 };
    (fast_min(fast_min(final_value, 0.0), extremum), fast_max(fast_max(final_value, 0.0), extremum))
}

// Unlike `f64::min` and `max`, these need no test for NaN and are one instruction each.
pub(crate) fn fast_min(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

fn fast_max(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// The axis-aligned bounding box of a path.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Bounds {
    min: Vec2,
    max: Vec2,
}

impl Bounds {
    pub fn from_path(path: &Parabola, horizon: f64) -> Bounds {
        let x = compute_extent(path.vel.x, path.acc.x, horizon);
        let y = compute_extent(path.vel.y, path.acc.y, horizon);
        Bounds { min: path.pos + Vec2::new(x.0, y.0), max: path.pos + Vec2::new(x.1, y.1) }
    }

    pub fn from_point(position: Vec2) -> Bounds {
        Bounds { min: position, max: position }
    }

    pub fn is_within(&self, contact_distance: f64, other: &Bounds) -> bool {
        let (below, above) = (other.min - self.max, self.min - other.max);
        fast_max(fast_max(below.x, above.x), fast_max(below.y, above.y)) < contact_distance
    }
}

/// A path's bounding box, aligned with its acceleration so that a straight path has zero width.
pub(crate) struct OrientedBounds {
    axis: Vec2,
    centre: Vec2,
    half_size: Vec2,
}

impl OrientedBounds {
    pub fn from_path(path: &Parabola, horizon: f64) -> OrientedBounds {
        let acc = path.acc.length();
        let axis = path.acc * (1.0 / acc);
        let (back, front) = compute_extent(axis.dot(path.vel), acc, horizon);
        let drift = 0.5 * axis.cross(path.vel) * horizon;
        let centre =
            Vec2::new(axis.dot(path.pos) + 0.5 * (back + front), axis.cross(path.pos) + drift);
        OrientedBounds { axis, centre, half_size: Vec2::new(0.5 * (front - back), drift.abs()) }
    }

    pub fn is_within(&self, contact_distance: f64, position: Vec2) -> bool {
        let along = (self.axis.dot(position) - self.centre.x).abs() - self.half_size.x;
        let across = (self.axis.cross(position) - self.centre.y).abs() - self.half_size.y;
        fast_max(along, across) < contact_distance
    }
}

/// The event that ends a ball's current motion, unless it first collides with another ball.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Boundary {
    /// The ball starts to roll, or stops.
    Friction,
    /// A cushion with this outward normal.
    Cushion(Vec2),
    /// A jaw with this centre.
    Jaw(Vec2),
    Pocket(usize),
}

/// Returns the time and kind of the first contact of `path` with the table before `horizon`.
pub(crate) fn time_to_table(table: &Table, path: &Parabola, horizon: f64) -> (f64, Boundary) {
    let (radius, size) = (table.ball_radius(), table.size());
    let bounds = Bounds::from_path(path, horizon);
    let mut earliest = (horizon, Boundary::Friction);
    let mut is_in_mouth = false;
    let rails = [
        (bounds.min.x < radius, Vec2::new(-1.0, 0.0), path.pos.x),
        (bounds.min.y < radius, Vec2::new(0.0, -1.0), path.pos.y),
        (bounds.max.x > size.x - radius, Vec2::new(1.0, 0.0), size.x - path.pos.x),
        (bounds.max.y > size.y - radius, Vec2::new(0.0, 1.0), size.y - path.pos.y),
    ];
    for (_, outward, distance) in rails.into_iter().filter(|rail| rail.0) {
        let gap = distance - radius;
        // A ball that touches a jaw near its nose is past the line by about the tolerance. That
        // is no overlap, so it must not move the line of the next cushion contact.
        let is_past_cushion_line = gap < -0.5 * OVERLAP_TOLERANCE
            && (gap < -2.0 * OVERLAP_TOLERANCE || !has_straight_cushion(table, path.pos, outward));
        is_in_mouth |= is_past_cushion_line;
        let gap = if is_past_cushion_line { gap } else { fast_max(gap, CONTACT_MARGIN) };
        let time = time_to_close(gap, -outward.dot(path.vel), -outward.dot(path.acc));
        if (0.0..earliest.0).contains(&time) {
            if has_straight_cushion(table, path.pos_after(time), outward) {
                earliest = (time, Boundary::Cushion(outward));
            } else {
                is_in_mouth = true;
            }
        }
    }

    // A corner pocket's hole overlaps the rectangle between the cushions; its jaws do not.
    let bounds =
        if earliest.1 == Boundary::Friction { bounds } else { Bounds::from_path(path, earliest.0) };
    for (index, pocket) in table.pockets().iter().enumerate() {
        let contact_distance =
            if is_in_mouth { pocket.mouth_radius + pocket.radius } else { pocket.radius };
        if !bounds.is_within(contact_distance, &Bounds::from_point(pocket.centre)) {
            continue;
        }
        let mut test_circle = |centre: Vec2, contact_distance: f64, boundary: Boundary| {
            let relative = Parabola { pos: path.pos - centre, ..*path };
            if let Some(time) = time_to_circle(&relative, contact_distance, earliest.0) {
                earliest = (time, boundary);
            }
        };
        if is_in_mouth {
            for jaw in &pocket.jaws {
                test_circle(jaw.centre, jaw.radius + radius, Boundary::Jaw(jaw.centre));
            }
        }
        test_circle(pocket.centre, pocket.radius, Boundary::Pocket(index));
    }
    earliest
}

/// Whether the rail with normal `outward` has a straight cushion beside `position`.
fn has_straight_cushion(table: &Table, position: Vec2, outward: Vec2) -> bool {
    let [corner, _, middle, ..] = table.pockets() else { return true };
    let (corner_gap, size) = (corner.jaws[1].nose.x, table.size());
    if outward.x == 0.0 {
        (corner_gap..=size.x - corner_gap).contains(&position.x)
    } else {
        (corner_gap..=middle.jaws[0].nose.y).contains(&fast_min(position.y, size.y - position.y))
    }
}
