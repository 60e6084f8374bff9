use alloc::vec::Vec;
use core::fmt;

use game_core::Seat;

use crate::{Ball, Colour, ElevatedStroke, Facts, Layout, LayoutError, StrikeError, Stroke, Vec2};

/// A response to a choice that the referee offers. Its `Display` is a button label.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Choice {
    /// Play the next stroke oneself.
    Play,
    /// Make the opponent play from where the balls lie.
    PassBack,
    /// Have every ball put back after a miss, and make the opponent play again.
    Replace,
    /// Agree that the frame is a stalemate.
    Rerack,
    /// Refuse a re-rack.
    PlayOn,
    /// Six-red rules, after a fifth consecutive miss: play with the white in hand anywhere.
    BallInHand,
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Choice::Play => "Play from here",
            Choice::PassBack => "Make the opponent play",
            Choice::Replace => "Put the balls back",
            Choice::Rerack => "Agree to a re-rack",
            Choice::PlayOn => "Play on",
            Choice::BallInHand => "Take the white in hand",
        })
    }
}

/// A player's request.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Action {
    /// Play a stroke with the cue as level as the balls and cushions behind the white allow. Where
    /// [`Choice::Play`] is open, this makes that choice too.
    Stroke(Stroke),
    /// Make one of the choices that the referee offers.
    Choose(Choice),
    /// Propose that the frame is a stalemate.
    OfferRerack,
    /// Set up the next frame. On the practice table, at any time.
    Rack,
    /// Concede the frame. Either player may, at any time.
    ConcedeFrame,
    /// Concede the match. Either player may, at any time.
    ConcedeMatch,
    /// Practice only: set a ball's position, or remove it with `None`.
    Place(Ball, Option<Vec2>),
    /// Practice only: restore the position before the last stroke.
    Retake,
    /// As [`Action::Stroke`], with the cue raised for a swerve or a massé.
    ElevatedStroke(ElevatedStroke),
    /// Doubles only: let the striker's partner play instead, before the side's first stroke of a
    /// frame or the first stroke at a re-spotted black.
    SwapPartners,
}

impl Action {
    /// The stroke and its requested elevation, if this action is a stroke.
    pub fn stroke(&self) -> Option<ElevatedStroke> {
        match *self {
            Action::Stroke(stroke) => Some(stroke.into()),
            Action::ElevatedStroke(stroke) => Some(stroke),
            _ => None,
        }
    }
}

impl From<ElevatedStroke> for Action {
    fn from(elevated: ElevatedStroke) -> Self {
        if elevated.elevation == 0.0 {
            Action::Stroke(elevated.stroke)
        } else {
            Action::ElevatedStroke(elevated)
        }
    }
}

/// A stroke and its outcome.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename = "Played")
)]
pub struct PlayedStroke {
    /// The stroke, with any inferred nomination filled in.
    pub stroke: Stroke,
    /// The cue's elevation in radians, including any that an obstruction forced.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "super::is_default"))]
    pub elevation: f64,
    /// The referee's observations.
    pub facts: Facts,
    /// The final positions of the balls that moved, before re-spotting.
    pub moved: Vec<(Ball, Vec2)>,
    /// The winner of the toss, if the stroke tied the frame.
    pub toss: Option<Seat>,
}

/// The outcome of an [`Action`].
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Event {
    /// A stroke. [`View::replay_timeline`](crate::View::replay_timeline) of the preceding view
    /// simulates it.
    Stroke(PlayedStroke),
    /// A choice other than [`Choice::Rerack`] was made.
    Chose(Choice),
    /// The striker proposed a re-rack.
    RerackOffered,
    /// The balls were set up: for the next frame, or again for this one. After a stalemate on a
    /// re-spotted black, only the black and the white are.
    Racked(Vec<(Ball, Vec2)>),
    /// This seat conceded the frame.
    FrameConceded(Seat),
    /// This seat conceded the match.
    MatchConceded(Seat),
    /// A ball was placed on the practice table, or taken off it.
    Placed(Ball, Option<Vec2>),
    /// The last practice stroke was taken back.
    Retaken,
    /// The striker's partner took over the turn.
    PartnersSwapped,
}

impl PlayedStroke {
    /// Returns the layout at rest, given the layout `before` the stroke.
    pub(crate) fn compute_rest_layout(&self, before: &Layout) -> Result<Layout, Illegal> {
        let Facts { first_hit, potted, off_table, pushed, .. } = self.facts;
        let moved: crate::BallSet = self.moved.iter().map(|&(ball, _)| ball).collect();
        let removed = potted | off_table;
        let absent = (first_hit | pushed | removed | moved) - before.balls();
        if !(absent | (removed & moved) | ((first_hit | pushed) & Ball::WHITE)).is_empty() {
            return Err(Illegal::Inconsistent);
        }
        Ok(before.iter_subset(before.balls() - removed).chain(self.moved.iter().copied()).collect())
    }
}

/// The reason for which an action or an event is rejected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Illegal {
    /// The match has ended.
    #[error("the match is over")]
    MatchOver,
    /// The frame has ended.
    #[error("the frame is over")]
    FrameOver,
    /// The frame has not ended.
    #[error("the frame is still being played")]
    FrameInPlay,
    /// The other player is to act.
    #[error("it is the other player's turn")]
    NotYourTurn,
    /// The referee waits for a choice.
    #[error("the referee is waiting for an answer")]
    AnswerNeeded,
    /// The choice is not in [`View::choices`](crate::View::choices).
    #[error("that choice is not open now")]
    NoSuchChoice,
    /// A re-rack has been refused since the last stroke.
    #[error("a re-rack has just been refused")]
    RerackRefused,
    /// The strike is out of range.
    #[error(transparent)]
    Strike(#[from] StrikeError),
    /// A ball or a cushion behind the white keeps the tip from its contact point.
    #[error("the cue cannot reach that low on the white: strike higher, or raise the cue")]
    CueObstructed,
    /// This is not doubles, or the side's order of play is already fixed.
    #[error("the order of play cannot be changed now")]
    OrderFixed,
    /// The white was moved when it was not in hand.
    #[error("the white must be played from where it lies")]
    NotInHand,
    /// The white was put outside the D.
    #[error("the white must be on or within the D")]
    OutsideD,
    /// The white was put against a ball.
    #[error("the white must not touch another ball")]
    Touching,
    /// No colour is nominated, and none can be inferred from the aim.
    #[error("nominate a colour first")]
    NominationNeeded,
    /// The colour is neither on nor available as a free ball.
    #[error("{0} cannot be nominated now")]
    CannotNominate(Colour),
    /// The action is valid only on the practice table.
    #[error("that is only allowed on the practice table")]
    PracticeOnly,
    /// The action is valid only in a match.
    #[error("the practice table has no opponent")]
    MatchOnly,
    /// No stroke has been played.
    #[error("there is no stroke to take again")]
    NothingToRetake,
    /// The white was taken off the table.
    #[error("the white must stay on the table")]
    WhiteNeeded,
    /// A ball was put in a cushion or a pocket.
    #[error("a ball must lie on the cloth, clear of the cushions")]
    OffCloth,
    /// A ball was put where another lies.
    #[error("another ball is in the way")]
    Occupied,
    /// An event produces an invalid layout.
    #[error(transparent)]
    Layout(#[from] LayoutError),
    /// An event is inconsistent with the layout or the score.
    #[error("the event is inconsistent with the position")]
    Inconsistent,
}
