use alloc::vec::Vec;

use crate::{Ball, BallSet, ImpactKind, Timeline, Vec2};

/// The ghost ball: the white at its first contact.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Ghost {
    /// The white's centre at the contact.
    pub position: Vec2,
    /// The ball that is hit, or `None` for a cushion or a pocket.
    pub ball: Option<Ball>,
    /// The unit vector along which that ball leaves, throw included. Zero without a ball.
    pub ball_direction: Vec2,
    /// The unit vector along which the white leaves.
    pub white_direction: Vec2,
}

/// The trajectory of one ball.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct BallPath {
    /// The ball.
    pub ball: Ball,
    /// The polyline of the ball's centre, from its initial position to where it stops or drops.
    pub points: Vec<Vec2>,
    /// The index of the pocket into which it drops.
    pub pocket: Option<usize>,
}

/// Aiming guides, computed by the same simulation as the shot.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Guide {
    /// The white's first contact, or `None` if it touches nothing.
    pub ghost: Option<Ghost>,
    /// The white's path, then that of each other ball that moves.
    pub paths: Vec<BallPath>,
}

impl Timeline {
    /// The ghost ball and the paths of this shot.
    pub fn guide(&self) -> Guide {
        let path = |ball| BallPath {
            ball,
            points: self.path(ball, 0.0, self.duration()),
            pocket: self.pots().find(|pot| pot.ball == ball).map(|pot| pot.pocket),
        };
        let paths = BallSet::ALL.iter().map(path).filter(|path| path.points.len() > 1).collect();
        Guide { ghost: self.find_ghost(), paths }
    }

    fn find_ghost(&self) -> Option<Ghost> {
        let first = self.impacts().iter().find(|impact| impact.kind != ImpactKind::Cue)?;
        let white = self.state(Ball::WHITE, first.time)?;
        let ball = match first.kind {
            ImpactKind::Ball(other) => Some(other.max(first.ball)),
            _ => None,
        };
        let object_state = ball.and_then(|ball| self.state(ball, first.time)).unwrap_or_default();
        let (ball_direction, white_direction) =
            (object_state.vel.normalize(), white.vel.normalize());
        Some(Ghost { position: white.pos, ball, ball_direction, white_direction })
    }
}
