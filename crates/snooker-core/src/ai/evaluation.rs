//! Static evaluation of positions.
//!
//! Values run from about 1, at the table with an easy pot and a break to come, through 0 for an
//! even safety exchange, to -1 when the opponent has that.

use super::{
    Skill,
    apertures::PocketApertures,
    pot_lines::{PotLine, PotLines},
};
use crate::{
    Ball, BallOn, BallSet, Frame, FrameStatus, Layout, Ruling, Seat, Table, Vec2, View,
    rules::LineOfSight,
};

/// The value of one point on the scoreboard.
pub(super) const POINT_VALUE: f64 = 0.012;
/// The value of moving one ball from an unpottable position to an easy one.
const DEVELOPMENT_VALUE: f64 = 0.06;
/// The value of winning the frame.
const FRAME_VALUE: f64 = 1.6;
/// The bonus that a noiseless player assigns to keeping a break of 147 possible.
const MAXIMUM_BREAK_BONUS: f64 = 0.25;
/// The approximate value of a missed pot or an in-off.
pub(super) const MISSED_POT_VALUE: f64 = -0.7;
/// The minimum aim error in degrees that evaluation assumes, so that a noiseless player prefers
/// easy pots.
const MIN_PLANNED_AIM_ERROR: f64 = 0.04;
/// The cosine of the finest cut that is tried.
const MIN_CUT_COSINE: f64 = 0.17;
/// The penalty that each scoreless stroke adds to the next, so that safety exchanges terminate.
const SCORELESS_STROKE_PENALTY: f64 = 0.012;

/// The estimated quality of a pot from one position of the white.
#[derive(Clone, Copy)]
pub(super) struct PotEstimate {
    /// The probability of potting the ball.
    pub probability: f64,
    /// The available control over the white's next position, up to 1.
    pub control: f64,
}

pub(super) struct PositionEvaluator<'a> {
    pub table: &'a Table,
    pub apertures: &'a PocketApertures,
    pub skill: &'a Skill,
    /// The difficulty of each ball before the shot.
    difficulties: [f64; Ball::COUNT],
    scoreless_penalty: f64,
    has_opponent: bool,
}

impl<'a> PositionEvaluator<'a> {
    pub fn new(
        view: &'a View,
        apertures: &'a PocketApertures,
        skill: &'a Skill,
        lines: &PotLines,
        layout: &Layout,
    ) -> Self {
        let (table, mut difficulties) = (&view.table, [0.0; Ball::COUNT]);
        for ball in layout.balls() - Ball::WHITE {
            difficulties[ball.index()] = 1.0 - lines.compute_ease(table, ball, layout.balls());
        }
        let scoreless_penalty =
            SCORELESS_STROKE_PENALTY * f64::from(view.scoreless_strokes.saturating_sub(4));
        PositionEvaluator {
            table,
            apertures,
            skill,
            difficulties,
            scoreless_penalty,
            has_opponent: !view.options.is_solo(),
        }
    }

    /// Estimates a pot with the white's contact position `ghost` and a line within `tolerance` of
    /// `direction`. Obstructions are not tested.
    pub fn estimate_pot(
        &self,
        white: Vec2,
        ghost: Vec2,
        direction: Vec2,
        tolerance: f64,
    ) -> Option<PotEstimate> {
        let (offset, diameter) = (ghost - white, self.table.spec().ball_diameter);
        let ahead = offset.dot(direction);
        if ahead <= 0.0 {
            return None;
        }
        let distance = offset.length();
        let cut = ahead / distance;
        let aim_error = self.skill.aim_error.max(MIN_PLANNED_AIM_ERROR).to_radians();
        let spread = aim_error * (distance + diameter) / (diameter * cut) + 0.002;
        let straight_penalty = (cut - 0.99).max(0.0) * 8.0;
        let cut_penalty = (0.8 - cut).max(0.0) * 0.4;
        let distance_penalty = (distance - 0.3).max(0.0) * 0.07;
        let proximity_penalty = (0.12 - distance).max(0.0) * 0.6;
        let control = 1.0 - straight_penalty - cut_penalty - distance_penalty - proximity_penalty;
        (cut > MIN_CUT_COSINE).then(|| PotEstimate {
            probability: normal_interval_probability(tolerance / spread),
            control,
        })
    }

    pub fn estimate_line(&self, white: Vec2, line: &PotLine) -> Option<PotEstimate> {
        self.estimate_pot(white, line.ghost, line.approach.direction, line.approach.tolerance)
    }

    /// Whether the white can go straight from one point to another, past all balls but `target`.
    pub fn is_clear(&self, layout: &Layout, from: Vec2, to: Vec2, target: Ball) -> bool {
        LineOfSight::new(self.table, layout, from).is_path_clear(to, BallSet::ALL - target)
    }

    /// The value to the striker of the pots of `balls` with the white at `white`.
    fn evaluate_pots(&self, frame: &Frame, lines: &PotLines, white: Vec2, balls: BallSet) -> f64 {
        let (mut best, mut second) = (0.0, 0.0);
        for ball in (frame.balls_on() | frame.nominable_balls()) & balls {
            let points = if frame.on == BallOn::AnyColour { ball.colour().value() } else { 7 };
            let discount = POINT_VALUE * f64::from(7 - points);
            for (_, line) in lines.iter_open(ball, frame.layout.balls()) {
                let Some(PotEstimate { probability, control }) = self.estimate_line(white, line)
                else {
                    continue;
                };
                let value = probability * probability * (control - discount);
                if value > second && self.is_clear(&frame.layout, white, line.ghost, ball) {
                    (best, second) = if value > best { (value, best) } else { (best, value) };
                }
            }
        }
        0.94 * best + 0.06 * second + 0.2 * (1.0 - best) * second
    }

    /// Finds the ball on that is easiest to pot in `frame`. `lines` are those of an earlier layout.
    pub fn find_easiest_ball(&self, frame: &Frame, lines: &PotLines) -> Option<Ball> {
        let lines = lines.update(self.table, self.apertures, &frame.layout);
        let white = frame.layout.position(Ball::WHITE);
        let values = frame
            .balls_on()
            .iter()
            .map(|ball| (ball, self.evaluate_pots(frame, &lines, white, ball.into())));
        values
            .filter(|&(_, value)| value > 0.0)
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(ball, _)| ball)
    }

    /// The value of the change in how easily the balls can be potted, less a penalty for too few
    /// open reds.
    fn evaluate_development(&self, frame: &Frame, lines: &PotLines) -> f64 {
        let present = frame.layout.balls();
        let (mut developed, mut open_reds) = (0.0, 0.0);
        for ball in BallSet::ALL - Ball::WHITE {
            let ease = if present.contains(ball) {
                lines.compute_ease(self.table, ball, present)
            } else {
                1.0
            };
            let weight = if ball == Ball::BLACK || ball == Ball::PINK { 1.5 } else { 1.0 };
            developed += weight * (self.difficulties[ball.index()] - (1.0 - ease));
            if (BallSet::REDS & present).contains(ball) {
                open_reds += ease;
            }
        }
        let target_count = frame.layout.red_count().min(3) as f64;
        let shortage = (target_count - open_reds).max(0.0);
        DEVELOPMENT_VALUE * developed - 0.03 * shortage * shortage
    }

    /// The value of `frame` to a striker who is continuing a break.
    pub fn evaluate_break(&self, frame: &Frame, lines: &PotLines) -> f64 {
        let pot_value =
            self.evaluate_pots(frame, lines, frame.layout.position(Ball::WHITE), BallSet::ALL);
        let position = pot_value * (1.0 + self.evaluate_development(frame, lines));
        self.skill.position * position + (1.0 - self.skill.position) * 0.6
    }

    /// The value of `frame` to a striker who is starting a turn.
    fn evaluate_turn(&self, frame: &Frame, lines: &PotLines) -> f64 {
        let white = frame.layout.position(Ball::WHITE);
        let pot_value = self.evaluate_pots(frame, lines, white, BallSet::ALL);
        // A player who needs snookers can do little with a pot, and loses little by a foul.
        let weight = if frame.snookers_needed(frame.striker) > 1 { 0.4 } else { 1.0 };
        if pot_value > 0.1 {
            return weight * pot_value;
        }
        let (line_of_sight, on) =
            (LineOfSight::from_white(self.table, &frame.layout), frame.balls_on());
        let obstruction = match line_of_sight.is_snookered(on) {
            true if line_of_sight.has_full_ball_contact(on) => 0.15,
            true => 1.0,
            false => 0.0,
        };
        let snooker = if frame.snookers_needed(frame.striker.other()) > 0 { 0.8 } else { 0.2 };
        let nearest = frame
            .layout
            .iter_subset(on)
            .map(|(_, position)| position.distance(white))
            .fold(3.0, f64::min);
        weight * (pot_value - snooker * obstruction - 0.03 * nearest)
    }

    /// The value of a stroke to its striker. `lines` are those before it.
    pub fn evaluate_stroke(&self, ruling: &Ruling, lines: &PotLines) -> f64 {
        let Ruling { call, frame, status } = ruling;
        let (striker, penalty) = (call.striker, call.foul.map_or(0, |foul| foul.penalty));
        let points = POINT_VALUE * (f64::from(call.points) - 2.0 * f64::from(penalty));
        match *status {
            FrameStatus::Won(winner, _) if self.has_opponent => {
                return points + if winner == striker { FRAME_VALUE } else { -FRAME_VALUE };
            }
            FrameStatus::Tied if self.has_opponent => return 0.0,
            _ => {}
        }
        let lines = lines.update(self.table, self.apertures, &frame.layout);
        if frame.striker == striker {
            let is_on_maximum = frame.current_break.saturating_add(frame.points_remaining()) >= 147;
            let maximum_bonus =
                if is_on_maximum && self.skill.is_noiseless() { MAXIMUM_BREAK_BONUS } else { 0.0 };
            return points
                + maximum_bonus
                + self.adjust_for_snookers(frame, striker, self.evaluate_break(frame, &lines));
        }
        // After a foul the opponent can pass a difficult position back.
        let opponent_value = self.evaluate_turn(frame, &lines);
        let opponent_value =
            if penalty > 0 { opponent_value.max(0.1) + 0.15 } else { opponent_value };
        let caution = if self.has_opponent { self.skill.caution } else { 0.0 };
        points - caution * opponent_value - self.scoreless_penalty
    }

    /// A player who needs snookers gains little by potting, and must keep balls on the table.
    fn adjust_for_snookers(&self, frame: &Frame, striker: Seat, position: f64) -> f64 {
        match frame.snookers_needed(striker) {
            0 => position,
            _ if frame.layout.red_count() > 0 => 0.5 * position,
            needed => 0.2 * position - 0.1 * f64::from(needed),
        }
    }
}

/// The probability that a normal variable is within `deviations` of its mean (Abramowitz and Stegun
/// 7.1.27).
fn normal_interval_probability(deviations: f64) -> f64 {
    let x = deviations * core::f64::consts::FRAC_1_SQRT_2;
    let base = 1.0 + x * (0.278393 + x * (0.230389 + x * (0.000972 + x * 0.078108)));
    1.0 - 1.0 / (base * base * base * base)
}
