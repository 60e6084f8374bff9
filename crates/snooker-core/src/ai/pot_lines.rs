//! The unobstructed lines from each ball to each pocket, independent of the white's position.

use alloc::borrow::Cow;

use super::apertures::{Approach, PocketApertures};
use crate::{Ball, BallSet, Layout, Table, Vec2};

/// A line with an angular tolerance below this many radians is discarded.
const MIN_TOLERANCE: f64 = 0.003;
/// The angular tolerance of the black from its spot, which counts as fully easy.
const EASY_TOLERANCE: f64 = 0.022;

/// The line from one ball to one pocket.
#[derive(Clone, Copy, Default)]
pub(super) struct PotLine {
    pub approach: Approach,
    /// The white's position at contact.
    pub ghost: Vec2,
    /// The balls that obstruct the line or the `ghost` position.
    blockers: BallSet,
}

impl PotLine {
    fn is_playable(&self) -> bool {
        self.approach.tolerance >= MIN_TOLERANCE
    }

    fn find_blockers(&self, diameter: f64, layout: &Layout, balls: BallSet) -> BallSet {
        let Approach { direction, distance, .. } = self.approach;
        let blockers = layout.iter_subset(balls).fold(0, |bits, (ball, position)| {
            let offset = position - self.ghost;
            let (along, across) = (direction.dot(offset), direction.cross(offset));
            let ahead =
                (along > diameter) & (along < distance + diameter) & (across.abs() < diameter);
            bits | u32::from(ahead | position.is_within(diameter, self.ghost)) << ball.index()
        });
        BallSet::from_bits(blockers)
    }
}

#[derive(Clone)]
pub(super) struct PotLines {
    layout: Layout,
    lines: [[PotLine; 6]; Ball::COUNT],
}

impl PotLines {
    pub fn new(table: &Table, apertures: &PocketApertures, layout: &Layout) -> PotLines {
        let empty = PotLines { layout: Layout::default(), lines: Default::default() };
        empty.update(table, apertures, layout).into_owned()
    }

    /// Returns the lines for `layout`. If no remaining object ball has moved, `self` is borrowed.
    pub fn update(
        &self,
        table: &Table,
        apertures: &PocketApertures,
        layout: &Layout,
    ) -> Cow<'_, PotLines> {
        let objects = layout.balls() - Ball::WHITE;
        let has_moved = |&ball: &Ball| layout.position(ball) != self.layout.position(ball);
        let moved: BallSet = objects.iter().filter(has_moved).collect();
        if moved.is_empty() {
            return Cow::Borrowed(self);
        }
        let diameter = table.spec().ball_diameter;
        let mut next = PotLines { layout: *layout, lines: self.lines };
        for (ball, position) in layout.iter_subset(objects) {
            for (pocket, line) in next.lines[ball.index()].iter_mut().enumerate() {
                if moved.contains(ball) {
                    *line = compute_pot_line(table, apertures, position, pocket);
                }
                if line.is_playable() {
                    let untested = if moved.contains(ball) { objects - ball } else { moved };
                    line.blockers =
                        (line.blockers - moved) | line.find_blockers(diameter, layout, untested);
                }
            }
        }
        Cow::Owned(next)
    }

    /// Iterates over the pocket indices and lines of `ball` that no ball of `present` obstructs.
    pub fn iter_open(
        &self,
        ball: Ball,
        present: BallSet,
    ) -> impl Iterator<Item = (usize, &PotLine)> {
        let lines = self.lines[ball.index()].iter().enumerate();
        lines.filter(move |(_, line)| line.is_playable() && (line.blockers & present).is_empty())
    }

    /// Rates `ball` from 0 (no open line) to 1 (easy to pot).
    pub fn compute_ease(&self, table: &Table, ball: Ball, present: BallSet) -> f64 {
        let tolerances = self.iter_open(ball, present).map(|(_, line)| line.approach.tolerance);
        let (best, sum) =
            tolerances.fold((0.0, 0.0), |(best, sum), each| (each.max(best), sum + each));
        let (position, size) = (self.layout.position(ball), table.size());
        let cushion_distance =
            position.x.min(size.x - position.x).min(position.y).min(size.y - position.y);
        // A ball near a cushion can be played from fewer positions.
        let cushion_factor = (0.5 + 4.0 * cushion_distance).min(1.0);
        ((0.7 * best + 0.2 * sum) / EASY_TOLERANCE).min(1.0) * cushion_factor
    }
}

fn compute_pot_line(
    table: &Table,
    apertures: &PocketApertures,
    position: Vec2,
    pocket: usize,
) -> PotLine {
    let approach = apertures.find_approach(position, pocket);
    let ghost = position - approach.direction * table.spec().ball_diameter;
    // Throw and a glancing cushion contact allow a 2 mm overlap.
    let (margin, size) = (table.ball_radius() - 0.002, table.size());
    let is_reachable = ghost.x.min(size.x - ghost.x).min(ghost.y).min(size.y - ghost.y) > margin;
    let in_jaws = approach.distance < 0.1;
    if is_reachable || in_jaws {
        PotLine { approach, ghost, blockers: BallSet::EMPTY }
    } else {
        PotLine::default()
    }
}
