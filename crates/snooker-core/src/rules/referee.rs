//! The referee: rules on one stroke from its observed facts.

use game_core::Seat;

use super::{
    frame::MIN_PENALTY,
    line_of_sight::LineOfSight,
    placement::{create_respotted_black_layout, place_white_in_d, respot_colours},
};
use crate::{
    Ball, BallOn, BallSet, Call, Colour, Foul, FoulKind, Frame, FrameEnd, Layout, Shot, Table,
};

/// The referee's classification of a stroke that fails to hit a ball on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Attempt {
    /// A miss, unless either player needs penalty points.
    #[default]
    Ordinary,
    /// A miss whatever the score.
    Deliberate,
    /// Not a miss: no stroke could have hit, and this one had enough speed to reach.
    Impossible,
}

/// The observed facts of a stroke. The simulation never jumps a ball or sends one off the table,
/// but a program that scores a real game can report both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
pub struct Facts {
    /// The balls that the white hit first.
    pub first_hit: BallSet,
    /// The potted balls.
    pub potted: BallSet,
    /// The balls that left the table.
    pub off_table: BallSet,
    /// The balls into which the white was pushed.
    pub pushed: BallSet,
    /// Whether the white jumped over a ball.
    pub jumped: bool,
    /// Whether a failure to hit a ball on is a miss.
    pub attempt: Attempt,
    /// Whether pocket jaws obstruct every full-ball contact that the other balls leave open.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "super::is_default"))]
    pub angled: bool,
}

impl From<&Shot> for Facts {
    fn from(shot: &Shot) -> Self {
        Facts { first_hit: shot.first_hit, potted: shot.potted, ..Facts::default() }
    }
}

/// The status of the frame after a stroke.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum FrameStatus {
    /// The frame continues.
    InProgress,
    /// The scores are level after the last black, which is back on its spot with the white in
    /// hand. Lots decide who chooses the striker.
    Tied,
    /// This seat has won the frame.
    Won(Seat, FrameEnd),
}

/// The referee's decisions after a stroke.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Ruling {
    /// The score or the foul.
    pub call: Call,
    /// The frame afterwards, with colours spotted and the next striker at the table.
    pub frame: Frame,
    /// Whether the frame continues.
    pub status: FrameStatus,
}

/// The requirements of a legal stroke, given the nomination.
pub(crate) struct StrokeRequirement {
    /// One of these must be hit first.
    pub targets: BallSet,
    /// These may be potted, or be hit simultaneously with a target.
    pub on: BallSet,
    free_ball: BallSet,
    value: u32,
}

impl Frame {
    pub(crate) fn get_requirement(&self, nominee: Option<Colour>) -> StrokeRequirement {
        let nominated = nominee.map_or(BallSet::EMPTY, Colour::balls) & self.nominable_balls();
        let (on, free_ball, colour) = match self.on {
            BallOn::Red => (self.balls_on(), nominated, Colour::Red),
            BallOn::Colour(colour) => (self.balls_on(), nominated, colour),
            BallOn::AnyColour => {
                (nominated, BallSet::EMPTY, nominated.first().map_or(Colour::Black, Ball::colour))
            }
        };
        let targets = if free_ball.is_empty() { on } else { free_ball };
        StrokeRequirement { targets, on: on | free_ball, free_ball, value: colour.value() }
    }

    /// Judges a stroke played from this position, which left the balls at `rest`.
    ///
    /// `nominee` is the colour declared after a red, or the free ball. Without the `miss_rule`
    /// no miss is ever called.
    pub fn judge(
        &self,
        table: &Table,
        miss_rule: bool,
        nominee: Option<Colour>,
        facts: &Facts,
        rest: &Layout,
    ) -> Ruling {
        let requirement = self.get_requirement(nominee);
        let line_of_sight = LineOfSight::from_white(table, &self.layout);
        // A white that touches a ball on has hit it already.
        let is_touching_target =
            !(line_of_sight.find_touching_balls() & requirement.targets).is_empty();
        let first_hit = if is_touching_target { requirement.targets } else { facts.first_hit };
        let mut infringement = requirement.find_highest_penalty(first_hit, facts);

        let mut next = Frame {
            layout: *rest,
            in_hand: false,
            in_hand_anywhere: false,
            free_ball: false,
            misses: 0,
            replacement_count: 0,
            ..*self
        };
        let removed = facts.potted | facts.off_table;
        removed.iter().for_each(|ball| next.layout.remove(ball));
        let not_respotted = match self.on {
            BallOn::Colour(colour) if infringement.is_none() => colour.balls(),
            _ => BallSet::EMPTY,
        };
        respot_colours(table, &mut next.layout, (removed & BallSet::COLOURS) - not_respotted);
        if removed.contains(Ball::WHITE) {
            place_white_in_d(table, &mut next.layout);
            next.in_hand = true;
        }
        next.on = BallOn::from_layout(&next.layout);
        if infringement.is_none() && removed.is_empty() {
            let (kind, forbidden) = match self.on {
                BallOn::AnyColour if self.six_red_rules => {
                    (FoulKind::SnookerBehindNominatedColour, requirement.targets)
                }
                _ => (FoulKind::SnookerBehindFreeBall, requirement.free_ball),
            };
            infringement = next
                .is_snookered_by(table, forbidden)
                .then_some((kind, requirement.value.max(MIN_PENALTY)));
        }

        let points = match self.on {
            _ if infringement.is_some() || removed.is_empty() => 0,
            BallOn::Red => removed.len() as u32,
            _ => requirement.value,
        };
        next.add_points(points, self.on);
        let foul = infringement.map(|(kind, penalty)| {
            next.scores[next.striker] = next.scores[next.striker].saturating_add(penalty);
            next.free_ball = next.is_snookered(table);
            let missed_target = (first_hit & requirement.targets).is_empty();
            let miss = miss_rule && missed_target && self.is_miss(&next, facts.attempt);
            // Jaws come from `facts`, so that a stored stroke keeps the ruling that it was given.
            let full_ball_available =
                miss && !facts.angled && line_of_sight.has_full_contact_past_balls(self.balls_on());
            Foul { kind, penalty, miss, full_ball_available }
        });

        let mut status = self.compute_status(table, &mut next, foul.is_some());
        if foul.is_some_and(|foul| foul.miss) && self.is_warned() && !facts.angled {
            status = FrameStatus::Won(self.striker.other(), FrameEnd::ThreeMisses);
        }
        let is_in_progress = status == FrameStatus::InProgress;
        next.free_ball &= is_in_progress;
        let call = Call {
            striker: self.striker,
            points,
            break_total: self.current_break.saturating_add(points),
            foul: foul.map(|foul| Foul { miss: foul.miss && is_in_progress, ..foul }),
            free_ball: next.free_ball,
        };
        Ruling { call, frame: next, status }
    }

    /// Adds a stroke's points to the break, or ends the visit if there are none.
    fn add_points(&mut self, points: u32, was_on: BallOn) {
        let striker = self.striker;
        if points == 0 {
            (self.striker, self.current_break) = (striker.other(), 0);
            return;
        }
        self.scores[striker] = self.scores[striker].saturating_add(points);
        self.current_break = self.current_break.saturating_add(points);
        self.highest_breaks[striker] = self.highest_breaks[striker].max(self.current_break);
        if was_on == BallOn::Red && !(self.layout.balls() & BallSet::COLOURS).is_empty() {
            self.on = BallOn::AnyColour;
        }
    }

    fn is_snookered_by(&self, table: &Table, obstruction: BallSet) -> bool {
        let (line_of_sight, on) = (LineOfSight::from_white(table, &self.layout), self.balls_on());
        !obstruction.is_empty()
            && (self.layout.balls() - Ball::WHITE).len() > 2
            && line_of_sight.is_snookered(on)
            && on
                .iter()
                .all(|target| line_of_sight.find_snookering_ball(target, on) == obstruction.first())
    }

    fn is_miss(&self, after: &Frame, attempt: Attempt) -> bool {
        match attempt {
            Attempt::Ordinary => {
                self.misses > 0 || !(self.are_snookers_needed() || after.are_snookers_needed())
            }
            Attempt::Deliberate => true,
            Attempt::Impossible => false,
        }
    }

    fn compute_status(&self, table: &Table, next: &mut Frame, fouled: bool) -> FrameStatus {
        let last_black = BallOn::Colour(Colour::Black);
        let (first, second) = (next.scores.first, next.scores.second);
        let leader = if first > second { Seat::First } else { Seat::Second };
        let decided = self.on == last_black && (fouled || next.current_break > 0);
        // A leader who is still at the table may continue the break.
        let is_leader_in_break = next.current_break > 0 && next.striker == leader;
        let is_lead_decisive =
            next.on == last_black && first.abs_diff(second) > 7 && !is_leader_in_break;

        if decided && first == second {
            next.layout = create_respotted_black_layout(table);
            (next.on, next.in_hand, next.current_break) = (last_black, true, 0);
            FrameStatus::Tied
        } else if decided || is_lead_decisive {
            FrameStatus::Won(leader, FrameEnd::Points)
        } else {
            FrameStatus::InProgress
        }
    }

    /// Returns this frame restored after the miss `foul`, which led to `after`. The penalty stands.
    #[must_use]
    pub fn with_balls_replaced(&self, foul: &Foul, after: &Frame) -> Frame {
        let misses = if foul.full_ball_available { self.misses.saturating_add(1) } else { 0 };
        let replacement_count = self.replacement_count.saturating_add(1);
        Frame { scores: after.scores, current_break: 0, misses, replacement_count, ..*self }
    }

    /// Returns this frame with the white in hand anywhere on the table, and no free ball.
    #[must_use]
    pub fn with_ball_in_hand(&self) -> Frame {
        Frame { in_hand: true, in_hand_anywhere: true, free_ball: false, ..*self }
    }

    /// Returns this frame with the other seat to strike and no free ball.
    #[must_use]
    pub fn with_turn_passed_back(&self) -> Frame {
        Frame { striker: self.striker.other(), free_ball: false, ..*self }
    }
}

impl StrokeRequirement {
    /// Returns the infringement with the highest penalty; among equals, the earliest.
    fn find_highest_penalty(&self, first_hit: BallSet, facts: &Facts) -> Option<(FoulKind, u32)> {
        let mut highest: Option<(FoulKind, u32)> = None;
        let mut record_foul = |kind: FoulKind, ball: Ball| {
            let ball_value = if self.free_ball.contains(ball) { 0 } else { ball.colour().value() };
            let penalty = ball_value.max(self.value).max(MIN_PENALTY);
            if highest.is_none_or(|(_, highest)| penalty > highest) {
                highest = Some((kind, penalty));
            }
        };
        facts.pushed.iter().for_each(|ball| record_foul(FoulKind::Push(ball.colour()), ball));
        if facts.jumped {
            record_foul(FoulKind::Jump, Ball::WHITE);
        }
        if first_hit.is_empty() {
            record_foul(FoulKind::NoContact, Ball::WHITE);
        } else if (first_hit & self.targets).is_empty() {
            first_hit
                .iter()
                .for_each(|ball| record_foul(FoulKind::WrongBallHit(ball.colour()), ball));
        } else {
            (first_hit - self.on)
                .iter()
                .for_each(|b| record_foul(FoulKind::SimultaneousHit(b.colour()), b));
        }
        for ball in facts.potted - self.on {
            let is_white = ball == Ball::WHITE;
            record_foul(
                if is_white { FoulKind::InOff } else { FoulKind::WrongBallPotted(ball.colour()) },
                ball,
            );
        }
        facts
            .off_table
            .iter()
            .for_each(|ball| record_foul(FoulKind::OffTable(ball.colour()), ball));
        highest
    }
}
