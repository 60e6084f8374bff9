use core::fmt;

use crate::{Ball, ElevatedStroke, ImpactKind, Stroke, Timeline, Vec2};

/// The purpose of a stroke. Its `Display` is the coach's advice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Intent {
    /// Potting a ball directly.
    Pot {
        /// The ball to pot.
        ball: Ball,
        /// The index in [`Table::pockets`](crate::Table::pockets).
        pocket: usize,
    },
    /// Potting a ball with another.
    Plant {
        /// The ball to pot.
        ball: Ball,
        /// The index in [`Table::pockets`](crate::Table::pockets).
        pocket: usize,
    },
    /// Potting a ball off a cushion.
    Double {
        /// The ball to pot.
        ball: Ball,
        /// The index in [`Table::pockets`](crate::Table::pockets).
        pocket: usize,
    },
    /// Leaving the opponent no easy pot, and if possible a snooker.
    Safety,
    /// Reaching a ball on off the cushions.
    Escape,
    /// Reaching a ball on by curving the white round an obstruction.
    Swerve,
}

impl Intent {
    /// Classifies the first pot of `timeline`, if it has one.
    pub(super) fn classify_pot(timeline: &Timeline) -> Option<Intent> {
        let crate::Pot { ball, pocket, .. } = timeline.pots().next()?;
        let mut ball_impacts = timeline.impacts().iter().filter(|impact| impact.ball == ball);
        Some(if !timeline.shot().first_hit.contains(ball) {
            Intent::Plant { ball, pocket }
        } else if ball_impacts.any(|impact| impact.kind == ImpactKind::Cushion) {
            Intent::Double { ball, pocket }
        } else {
            Intent::Pot { ball, pocket }
        })
    }
}

impl fmt::Display for Intent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (verb, ball, pocket) = match *self {
            Intent::Pot { ball, pocket } => ("Pot", ball, pocket),
            Intent::Plant { ball, pocket } => ("Plant", ball, pocket),
            Intent::Double { ball, pocket } => ("Double", ball, pocket),
            Intent::Safety => return f.write_str("Play safe"),
            Intent::Escape => return f.write_str("Come off the cushion"),
            Intent::Swerve => return f.write_str("Swerve round the obstruction"),
        };
        let pocket = if pocket % 3 == 2 { "middle" } else { "corner" };
        write!(f, "{verb} the {} into the {pocket}", ball.colour())
    }
}

/// An intended stroke, without execution noise.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Plan {
    /// The stroke, before any error. [`View::guide`](crate::View::guide) draws it.
    pub stroke: Stroke,
    /// The elevation to request, in radians. It is zero except in a swerve.
    pub elevation: f64,
    /// The stroke's purpose.
    pub intent: Intent,
    /// The fraction of trials with the player's noise that achieved `intent`, from 0 to 1.
    pub success_probability: f64,
    /// The white's final position without noise, unless it is potted.
    pub white_rest: Option<Vec2>,
    /// The easiest ball to pot from there, if the stroke scores and leaves one.
    pub next_ball: Option<Ball>,
}

impl Plan {
    /// The stroke with its requested elevation.
    pub const fn elevated_stroke(&self) -> ElevatedStroke {
        ElevatedStroke { stroke: self.stroke, elevation: self.elevation }
    }
}
