use alloc::vec::Vec;
use core::fmt;

use crate::{Ball, BallSet, Colour, Vec2};

/// The positions of the balls on the table. Not validated: see
/// [`Table::validate_layout`](crate::Table::validate_layout).
#[derive(Clone, Copy, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(from = "Vec<(Ball, Vec2)>", into = "Vec<(Ball, Vec2)>")
)]
pub struct Layout {
    /// Zero for a ball that is off the table, so that equal layouts compare equal.
    positions: [Vec2; Ball::COUNT],
    balls: BallSet,
}

impl Layout {
    /// The balls on the table.
    pub const fn balls(&self) -> BallSet {
        self.balls
    }

    /// The position of `ball`, or `None` if it is off the table.
    pub fn get(&self, ball: Ball) -> Option<Vec2> {
        self.balls.contains(ball).then(|| self.position(ball))
    }

    /// Sets the position of `ball`, adding it to the table if necessary.
    pub fn insert(&mut self, ball: Ball, position: Vec2) {
        self.balls.insert(ball);
        self.positions[ball.index()] = position;
    }

    /// Removes `ball` from the table.
    pub fn remove(&mut self, ball: Ball) {
        self.balls.remove(ball);
        self.positions[ball.index()] = Vec2::ZERO;
    }

    /// Iterates over the balls and their positions, in index order.
    pub fn iter(&self) -> impl Iterator<Item = (Ball, Vec2)> {
        self.iter_subset(BallSet::ALL)
    }

    /// The number of reds on the table.
    pub fn red_count(&self) -> usize {
        (self.balls & BallSet::REDS).len()
    }

    /// The colour of the lowest-valued object ball.
    pub fn lowest_colour(&self) -> Option<Colour> {
        let ball = (self.balls & BallSet::REDS).first().or((self.balls - Ball::WHITE).first());
        ball.map(Ball::colour)
    }

    pub(crate) fn position(&self, ball: Ball) -> Vec2 {
        self.positions[ball.index()]
    }

    pub(crate) fn iter_subset(&self, balls: BallSet) -> impl Iterator<Item = (Ball, Vec2)> {
        (self.balls & balls).iter().map(|ball| (ball, self.position(ball)))
    }

    /// The balls whose centres are nearer than `distance` to `point`.
    pub(crate) fn find_balls_within(&self, point: Vec2, distance: f64) -> BallSet {
        self.iter()
            .filter(|(_, position)| position.is_within(distance, point))
            .map(|(ball, _)| ball)
            .collect()
    }
}

impl FromIterator<(Ball, Vec2)> for Layout {
    fn from_iter<I: IntoIterator<Item = (Ball, Vec2)>>(balls: I) -> Self {
        let mut layout = Layout::default();
        balls.into_iter().for_each(|(ball, position)| layout.insert(ball, position));
        layout
    }
}

impl From<Vec<(Ball, Vec2)>> for Layout {
    fn from(balls: Vec<(Ball, Vec2)>) -> Self {
        balls.into_iter().collect()
    }
}

impl From<Layout> for Vec<(Ball, Vec2)> {
    fn from(layout: Layout) -> Self {
        layout.iter().collect()
    }
}

impl fmt::Debug for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map()
            .entries(self.iter().map(|(ball, position)| (ball.index(), (position.x, position.y))))
            .finish()
    }
}

/// An invalid set of ball positions or velocities.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LayoutError {
    /// The ball count exceeds [`Ball::COUNT`].
    #[error("the ball count is {0}, and must be at most 22")]
    TooMany(usize),
    /// The ball overlaps a cushion, is over a pocket or outside the table, or has a NaN coordinate.
    #[error("ball {} is not on the playing area", .0.index())]
    OffTable(Ball),
    /// Two balls overlap by more than a micrometre.
    #[error("balls {} and {} overlap", .0.index(), .1.index())]
    Overlap(Ball, Ball),
    /// The ball's velocity or spin is out of range or NaN.
    #[error("ball {} must move at up to 30 m/s and spin at up to 3000 rad/s", .0.index())]
    TooFast(Ball),
}
