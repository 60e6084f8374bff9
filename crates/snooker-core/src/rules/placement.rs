//! Ball placement: the rack, the spots and the D.

use core::f64::consts::PI;

use rand::{Rng, RngExt};

use crate::{Ball, BallSet, Colour, Layout, Table, Vec2};

/// Balls less than this many metres apart are touching.
pub const TOUCHING_DISTANCE: f64 = 1e-4;
/// The gap left beside a ball that is placed "as near as possible without touching".
const CLEARANCE: f64 = 1e-3;
/// The gap between racked reds, in metres. Each is offset at random by up to a quarter of it.
const RACK_GAP: f64 = 1e-4;

impl Table {
    /// Generates the opening layout, with up to 15 `reds` and the white in the D.
    pub fn rack(&self, reds: usize, rng: &mut impl Rng) -> Layout {
        let spot = |ball: Ball| Some((ball, self.spot(ball.colour())?));
        let mut layout: Layout = BallSet::COLOURS.iter().filter_map(spot).collect();
        let diameter = self.spec().ball_diameter;
        let apex = layout.position(Ball::PINK) + Vec2::new(0.0, diameter + CLEARANCE);
        let slots = (0..5).flat_map(|row| (0..=row).map(move |column| (row, column)));
        for (ball, (row, column)) in BallSet::REDS.iter().zip(slots).take(reds) {
            let (row, column) = (f64::from(row), f64::from(column));
            let slot_offset =
                Vec2::new(column - row / 2.0, row * libm::sqrt(0.75)) * (diameter + RACK_GAP);
            let jitter = Vec2::new(rng.random::<f64>() - 0.5, rng.random::<f64>() - 0.5);
            layout.insert(ball, apex + slot_offset + jitter * (RACK_GAP / 2.0));
        }
        place_white_in_d(self, &mut layout);
        layout
    }
}

/// Whether `ball` would touch no other at `position`.
pub(crate) fn is_position_free(table: &Table, layout: &Layout, ball: Ball, position: Vec2) -> bool {
    (layout.find_balls_within(position, table.spec().ball_diameter + TOUCHING_DISTANCE) - ball)
        .is_empty()
}

/// Iterates over free positions for the white within and on the D, about `stride` times 7 mm
/// apart.
pub(crate) fn iter_free_positions_in_d(
    table: &Table,
    layout: &Layout,
    stride: usize,
) -> impl Iterator<Item = Vec2> {
    const RING_COUNT: u32 = 40;
    let rings = (stride as u32..=RING_COUNT)
        .step_by(stride)
        .flat_map(move |ring| (0..=3 * ring).step_by(stride).map(move |step| (ring, step)));
    let to_position = |(ring, step): (u32, u32)| {
        let radius = table.spec().d_radius * f64::from(ring) / f64::from(RING_COUNT);
        table.d_centre() + Vec2::from_angle(-PI * f64::from(step) / f64::from(3 * ring)) * radius
    };
    rings
        .map(to_position)
        .filter(|&position| is_position_free(table, layout, Ball::WHITE, position))
}

/// Places the white in the D, between brown and yellow if that position is free.
pub(crate) fn place_white_in_d(table: &Table, layout: &mut Layout) {
    let default_position = table.d_centre() + Vec2::new(table.spec().d_radius / 2.0, 0.0);
    let free = Some(default_position)
        .filter(|&position| is_position_free(table, layout, Ball::WHITE, position));
    let position = free
        .or_else(|| iter_free_positions_in_d(table, layout, 1).next())
        .unwrap_or(default_position);
    layout.insert(Ball::WHITE, position);
}

/// The layout of a re-spotted black: the black on its spot and the white in the D.
pub(crate) fn create_respotted_black_layout(table: &Table) -> Layout {
    let mut layout = Layout::default();
    respot_colours(table, &mut layout, Ball::BLACK.into());
    place_white_in_d(table, &mut layout);
    layout
}

/// Re-spots `balls`: first each whose own spot is free, then the rest in descending value.
pub(crate) fn respot_colours(table: &Table, layout: &mut Layout, balls: BallSet) {
    let get_free_spot = |layout: &Layout, ball: Ball, colour: Colour| {
        table.spot(colour).filter(|&position| is_position_free(table, layout, ball, position))
    };
    for ball in balls {
        if let Some(position) = get_free_spot(layout, ball, ball.colour()) {
            layout.insert(ball, position);
        }
    }
    for colour in Colour::SPOTTED.into_iter().rev() {
        let Some(ball) = ((balls - layout.balls()) & colour.balls()).first() else { continue };
        let highest =
            Colour::SPOTTED.into_iter().rev().find_map(|c| get_free_spot(layout, ball, c));
        let beside =
            |direction| find_position_beside_spot(table, layout, table.spot(colour)?, direction);
        if let Some(position) = highest.or_else(|| beside(1.0)).or_else(|| beside(-1.0)) {
            layout.insert(ball, position);
        }
    }
}

/// Finds the nearest free position from `spot` up (`direction` 1) or down (-1) the table.
fn find_position_beside_spot(
    table: &Table,
    layout: &Layout,
    spot: Vec2,
    direction: f64,
) -> Option<Vec2> {
    let diameter = table.spec().ball_diameter;
    let mut position = spot;
    while let Some(blocker) =
        layout.find_balls_within(position, diameter + TOUCHING_DISTANCE).first()
    {
        let (other, separation) = (layout.position(blocker), diameter + 2.0 * TOUCHING_DISTANCE);
        let across = other.x - position.x;
        position.y = other.y + direction * libm::sqrt(separation * separation - across * across);
    }
    table.is_valid_position_within(position, 0.0).then_some(position)
}
