use core::fmt;

use game_core::{BySeat, Seat};

use super::line_of_sight::{LineOfSight, is_snookered};
use crate::{Ball, BallSet, Colour, Layout, Table, Vec2};

/// The minimum penalty of a foul.
pub(crate) const MIN_PENALTY: u32 = 4;
/// Under six-red rules, the balls are not replaced after this many consecutive misses.
const SIX_RED_MISS_LIMIT: u8 = 5;

/// The ball that the striker must hit first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum BallOn {
    /// Any red.
    Red,
    /// The colour that the striker nominates, after a red.
    AnyColour,
    /// This colour, in the final clearance.
    Colour(Colour),
}

impl BallOn {
    /// The ball on at the start of a turn.
    pub fn from_layout(layout: &Layout) -> BallOn {
        match layout.lowest_colour() {
            Some(Colour::Red) | None => BallOn::Red,
            Some(colour) => BallOn::Colour(colour),
        }
    }

    /// The balls of a full set that are or may be on.
    pub const fn balls(self) -> BallSet {
        match self {
            BallOn::Red => BallSet::REDS,
            BallOn::AnyColour => BallSet::COLOURS,
            BallOn::Colour(colour) => colour.balls(),
        }
    }
}

impl fmt::Display for BallOn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            BallOn::Red => "red",
            BallOn::AnyColour => "a colour",
            BallOn::Colour(colour) => colour.name(),
        })
    }
}

/// The state of a frame between two strokes.
///
/// ```
/// use snooker_core::{Ball, Facts, Frame, Seat, Seed, Table};
///
/// // Referee a stroke on a real table: the white hits the black when a red is on.
/// let table = Table::tournament();
/// let frame = Frame::new(table.rack(15, &mut Seed(0).rng()), Seat::First);
/// let facts = Facts { first_hit: Ball::BLACK.into(), ..Facts::default() };
/// let ruling = frame.judge(&table, true, None, &facts, &frame.layout);
/// assert_eq!(ruling.frame.scores.second, 7);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Frame {
    /// The ball positions. A white that is in hand has a legal position in the D.
    pub layout: Layout,
    /// The seat to strike.
    pub striker: Seat,
    /// The ball on.
    pub on: BallOn,
    /// Whether the striker may move the white within the D.
    pub in_hand: bool,
    /// Whether the striker may nominate a free ball.
    pub free_ball: bool,
    /// The points scored in this frame.
    pub scores: BySeat<u32>,
    /// The points of this visit.
    pub current_break: u32,
    /// Each seat's highest break in this frame.
    pub highest_breaks: BySeat<u32>,
    /// The count of consecutive misses from this position with a full-ball contact available.
    pub misses: u8,
    /// The count of consecutive misses after which the balls were replaced.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "super::is_default"))]
    pub replacement_count: u8,
    /// Whether a white that is in hand may be placed anywhere on the table, not only in the D.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "super::is_default"))]
    pub in_hand_anywhere: bool,
    /// Whether the six-red variations apply: see [`Options::six_red_rules`](crate::Options).
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "super::is_default"))]
    pub six_red_rules: bool,
}

impl Frame {
    /// Creates a frame at 0-0 in which the white is not in hand.
    pub fn new(layout: Layout, striker: Seat) -> Frame {
        Frame {
            layout,
            striker,
            on: BallOn::from_layout(&layout),
            in_hand: false,
            free_ball: false,
            scores: BySeat::default(),
            current_break: 0,
            highest_breaks: BySeat::default(),
            misses: 0,
            replacement_count: 0,
            in_hand_anywhere: false,
            six_red_rules: false,
        }
    }

    /// The balls on the table that are on, or may be nominated after a red.
    pub fn balls_on(&self) -> BallSet {
        self.on.balls() & self.layout.balls()
    }

    /// The colours that the striker may nominate: after a red, or as a free ball.
    pub fn nominable_balls(&self) -> BallSet {
        let colours = self.layout.balls() & BallSet::COLOURS;
        match self.on {
            BallOn::AnyColour => colours,
            _ if self.free_ball => colours - self.on.balls(),
            _ => BallSet::EMPTY,
        }
    }

    /// The maximum that the striker can still score, excluding penalties and a free ball.
    pub fn points_remaining(&self) -> u32 {
        self.points_available_to(self.striker)
    }

    fn points_available_to(&self, seat: Seat) -> u32 {
        let colours = self.layout.balls() & BallSet::COLOURS;
        let clearance: u32 = colours.iter().map(|ball| ball.colour().value()).sum();
        let colour_points =
            if self.on == BallOn::AnyColour && seat == self.striker { 7 } else { 0 };
        8 * self.layout.red_count() as u32 + clearance + colour_points
    }

    /// The number of minimum-penalty fouls that `seat` needs from the opponent to be able to tie.
    pub fn snookers_needed(&self, seat: Seat) -> u32 {
        let max_score = self.scores[seat].saturating_add(self.points_available_to(seat));
        let penalty = self.layout.lowest_colour().map_or(0, Colour::value).max(MIN_PENALTY);
        self.scores[seat.other()].saturating_sub(max_score).div_ceil(penalty)
    }

    /// Whether the striker has been warned that another miss loses the frame.
    pub const fn is_warned(&self) -> bool {
        self.misses >= 2
    }

    /// Whether, under six-red rules, another miss would be the last before the white is in hand.
    pub const fn is_at_miss_limit(&self) -> bool {
        self.six_red_rules && self.replacement_count >= SIX_RED_MISS_LIMIT - 1
    }

    /// Whether either seat needs penalty points to be able to tie.
    pub fn are_snookers_needed(&self) -> bool {
        Seat::BOTH.iter().any(|&seat| self.snookers_needed(seat) > 0)
    }

    /// The balls that the white is touching.
    pub fn find_touching_balls(&self, table: &Table) -> BallSet {
        LineOfSight::from_white(table, &self.layout).find_touching_balls()
    }

    /// Whether balls that are not on obstruct an edge of every ball on.
    pub fn is_snookered(&self, table: &Table) -> bool {
        !self.in_hand_anywhere && is_snookered(table, &self.layout, self.in_hand, self.balls_on())
    }

    /// Whether a straight path, clear of balls and jaws, gives a full-ball contact with a ball on.
    /// The white may still be
    /// snookered, if an edge is obstructed.
    pub fn has_full_ball_contact(&self, table: &Table) -> bool {
        LineOfSight::from_white(table, &self.layout).has_full_ball_contact(self.balls_on())
    }

    /// Infers the nominated colour from `aim`: the first ball on that line, or else a colour that
    /// the white touches or would narrowly miss.
    pub fn infer_nominee(&self, table: &Table, aim: f64) -> Option<Colour> {
        let (direction, nominable_balls) = (Vec2::from_angle(aim), self.nominable_balls());
        let line_of_sight = LineOfSight::from_white(table, &self.layout);
        let first = line_of_sight.find_first_ball(direction, BallSet::ALL);
        let ball = match first {
            Some((ball, _)) if nominable_balls.contains(ball) => Some(ball),
            // A free ball is optional, so it is never inferred from a near miss.
            _ if self.on != BallOn::AnyColour => None,
            _ => (line_of_sight.find_touching_balls() & nominable_balls).first().or_else(|| {
                self.find_near_miss(
                    table,
                    direction,
                    first.map_or(f64::INFINITY, |(_, max_distance)| max_distance),
                )
            }),
        };
        ball.map(Ball::colour)
    }

    fn find_near_miss(&self, table: &Table, direction: Vec2, max_distance: f64) -> Option<Ball> {
        let (white, max_offset) =
            (self.layout.position(Ball::WHITE), 2.0 * table.spec().ball_diameter);
        let passed =
            self.layout.iter_subset(self.nominable_balls()).filter_map(|(ball, position)| {
                let (along, across) =
                    (direction.dot(position - white), direction.cross(position - white).abs());
                ((0.0..max_distance).contains(&along) && across < max_offset)
                    .then_some((ball, across / along))
            });
        passed.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(ball, _)| ball)
    }
}
