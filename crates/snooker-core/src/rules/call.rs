use core::fmt;

use game_core::Seat;

use crate::Colour;

/// The kind of a foul. Its `Display` is the referee's reason.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum FoulKind {
    /// The white hit nothing.
    #[error("the white hit no ball")]
    NoContact,
    /// The white first hit a ball that was not on.
    #[error("the white hit {} first", WithArticle(*.0))]
    WrongBallHit(Colour),
    /// The white first hit this ball and a ball on together.
    #[error("the white hit {} at the same instant as the ball on", WithArticle(*.0))]
    SimultaneousHit(Colour),
    /// A ball that was not on dropped.
    #[error("{} was potted when it was not on", WithArticle(*.0))]
    WrongBallPotted(Colour),
    /// The white dropped.
    #[error("the white went into a pocket")]
    InOff,
    /// A ball left the table.
    #[error("{} left the table", WithArticle(*.0))]
    OffTable(Colour),
    /// The white jumped over a ball.
    #[error("the white jumped over a ball")]
    Jump,
    /// The white was played into a ball that it touched, or thickly into one that it almost touched.
    #[error("the white was pushed into {}", WithArticle(*.0))]
    Push(Colour),
    /// The opponent was left snookered behind the free ball.
    #[error("the white was left snookered behind the free ball")]
    SnookerBehindFreeBall,
    /// Six-red rules: the opponent was left snookered behind the nominated colour.
    #[error("the white was left snookered behind the nominated colour")]
    SnookerBehindNominatedColour,
}

struct WithArticle(Colour);

impl fmt::Display for WithArticle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", if self.0 == Colour::Red { "a" } else { "the" }, self.0)
    }
}

/// A foul, as the referee calls it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Foul {
    /// The infringement with the highest penalty.
    #[cfg_attr(feature = "serde", serde(rename = "fault"))]
    pub kind: FoulKind,
    /// The points that go to the opponent: 4 to 7.
    pub penalty: u32,
    /// Whether the opponent may have the balls put back.
    pub miss: bool,
    /// Whether it is a miss with a full-ball contact available. Three of those forfeit the frame.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "super::is_default"))]
    pub full_ball_available: bool,
}

/// The referee's call on a stroke. Its `Display` is a sentence without a name or a full stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Call {
    /// The seat that played the stroke.
    pub striker: Seat,
    /// The points scored.
    pub points: u32,
    /// The striker's break, with this stroke.
    pub break_total: u32,
    /// The foul, if there was one.
    pub foul: Option<Foul>,
    /// Whether the opponent has a free ball.
    pub free_ball: bool,
}

impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.foul {
            Some(Foul { kind, penalty, miss, .. }) => {
                let call = if miss { "Foul and a miss" } else { "Foul" };
                let free_ball = if self.free_ball { ". Free ball" } else { "" };
                write!(f, "{call}, {penalty} away: {kind}{free_ball}")
            }
            None if self.points > 0 => write!(f, "Break of {}", self.break_total),
            None if self.break_total > 0 => write!(f, "The break ends at {}", self.break_total),
            None => f.write_str("No score"),
        }
    }
}

/// How a frame was decided. Its `Display` gives the reason.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum FrameEnd {
    /// On points.
    Points,
    /// The loser conceded.
    Conceded,
    /// The loser missed a third time after a warning.
    ThreeMisses,
}

impl fmt::Display for FrameEnd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            FrameEnd::Points => "won on points",
            FrameEnd::Conceded => "conceded",
            FrameEnd::ThreeMisses => "forfeited after three misses with a ball on in full view",
        })
    }
}
