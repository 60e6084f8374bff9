use game_core::{BySeat, Outcome, Seat, Status};

use crate::{
    Ball, BallSet, Call, Choice, Colour, DrillProgress, ElevatedStroke, Frame, FrameEnd, Guide,
    Illegal, Options, PlayedStroke, PlayingOrder, Stroke, Table, Timeline, Vec2,
    physics::validate_elevation,
};

/// The input that the match expects next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Phase {
    /// A stroke.
    Stroke,
    /// The striker's choice after the opponent's foul.
    AfterFoul,
    /// The choice of who plays at the re-spotted black. The striker has won the toss.
    AfterToss,
    /// The opponent's answer to the striker's offer of a re-rack.
    RerackOffered,
    /// [`Action::Rack`](crate::Action::Rack), from the player who breaks next.
    FrameOver(Seat, FrameEnd),
    /// None: this seat has won the match, and its last frame ended in this way.
    MatchOver(Seat, FrameEnd),
}

/// The complete state of a match. Snooker has no hidden state, so both seats have the same view.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct View {
    /// The match's options.
    pub options: Options,
    /// The table.
    pub table: Table,
    /// The balls, the scores, the break and the ball on.
    pub frame: Frame,
    /// The input expected next.
    pub phase: Phase,
    /// The referee's call on the last stroke of this frame.
    pub call: Option<Call>,
    /// The frame before the last stroke, which a replacement or a retake restores.
    pub before_stroke: Option<Frame>,
    /// Frames won.
    pub frames_won: BySeat<u8>,
    /// Each seat's highest break in the match.
    pub highest_breaks: BySeat<u32>,
    /// The seat that broke in this frame.
    pub breaker: Seat,
    /// The count of strokes in this frame since the last one that scored.
    pub scoreless_strokes: u32,
    /// Whether a re-rack has been refused since the last stroke.
    pub rerack_refused: bool,
    /// The order of play. Only doubles use it.
    pub order: PlayingOrder,
    /// The seat and the order with which the frame or its re-spotted black started, which a
    /// stalemate restores.
    pub opening: (Seat, PlayingOrder),
    /// Whether a tie has led to a re-spotted black in this frame.
    pub is_black_respotted: bool,
    /// The progress through `options.drill`.
    pub drill_progress: DrillProgress,
}

impl View {
    /// The seat to act, or the outcome.
    pub fn status(&self) -> Status {
        match self.phase {
            Phase::Stroke | Phase::AfterFoul | Phase::AfterToss => Status::Turn(self.frame.striker),
            Phase::RerackOffered => Status::Turn(self.frame.striker.other()),
            Phase::FrameOver(..) => Status::Turn(self.breaker.other()),
            Phase::MatchOver(winner, _) => Status::Over(match self.options.drill {
                Some(drill) if self.drill_progress.score < drill.target() => Outcome::Lost,
                _ => Outcome::Won(winner),
            }),
        }
    }

    /// The choices that are available in this phase. Usually there are none.
    pub fn choices(&self) -> &'static [Choice] {
        let is_miss = self.call.and_then(|call| call.foul).is_some_and(|foul| foul.miss);
        let is_last_miss =
            is_miss && self.before_stroke.as_ref().is_some_and(Frame::is_at_miss_limit);
        match self.phase {
            Phase::AfterFoul if is_last_miss && !self.frame.are_snookers_needed() => {
                &[Choice::Play, Choice::PassBack, Choice::BallInHand]
            }
            Phase::AfterFoul if is_miss && !is_last_miss => {
                &[Choice::Play, Choice::PassBack, Choice::Replace]
            }
            Phase::AfterFoul | Phase::AfterToss => &[Choice::Play, Choice::PassBack],
            Phase::RerackOffered => &[Choice::Rerack, Choice::PlayOn],
            Phase::Stroke | Phase::FrameOver(..) | Phase::MatchOver(..) => &[],
        }
    }

    /// Returns the frame that `choice` would leave, or `None` if it is not in
    /// [`choices`](Self::choices) or is [`Choice::Rerack`].
    pub fn get_frame_after(&self, choice: Choice) -> Option<Frame> {
        match choice {
            _ if !self.choices().contains(&choice) => None,
            Choice::Play | Choice::PlayOn => Some(self.frame),
            Choice::PassBack => Some(self.frame.with_turn_passed_back()),
            Choice::Replace => {
                Some(self.before_stroke?.with_balls_replaced(&self.call?.foul?, &self.frame))
            }
            Choice::BallInHand => Some(self.frame.with_ball_in_hand()),
            Choice::Rerack => None,
        }
    }

    /// Whether [`Action::SwapPartners`](crate::Action::SwapPartners) is legal.
    pub fn can_swap_partners(&self) -> bool {
        let opens_respotted_black = self.is_black_respotted && self.frame.in_hand;
        self.options.doubles
            && !self.options.is_solo()
            && matches!(self.phase, Phase::Stroke | Phase::AfterFoul | Phase::AfterToss)
            && (self.order.is_open() || opens_respotted_black)
    }

    /// Simulates `stroke` from this position, as [`Action::Stroke`](crate::Action::Stroke) would
    /// play it. The nomination is ignored.
    ///
    /// # Errors
    /// If the strike is out of range, the white is misplaced or the cue is obstructed.
    pub fn timeline(&self, stroke: &Stroke) -> Result<Timeline, Illegal> {
        self.elevated_timeline(&(*stroke).into())
    }

    /// As [`timeline`](Self::timeline), with a raised cue.
    ///
    /// # Errors
    /// As [`timeline`](Self::timeline), or if the elevation is out of range.
    pub fn elevated_timeline(&self, stroke: &ElevatedStroke) -> Result<Timeline, Illegal> {
        let (frame, elevation) = self.prepare_stroke(stroke)?;
        Ok(self.table.record_strike(&frame.layout, &stroke.stroke.strike, elevation))
    }

    /// Simulates a recorded stroke from this position, at exactly its recorded elevation.
    ///
    /// # Errors
    /// If the strike or the elevation is out of range, or the white is misplaced.
    pub fn replay_timeline(&self, played: &PlayedStroke) -> Result<Timeline, Illegal> {
        validate_elevation(played.elevation)?;
        let frame = self.frame.apply_white_placement(&self.table, &played.stroke)?;
        Ok(self.table.record_strike(&frame.layout, &played.stroke.strike, played.elevation))
    }

    /// Returns the nearest stroke that the balls and cushions behind the white allow: the cue is
    /// raised to clear them, and a tip that it cannot reach is moved up.
    ///
    /// # Errors
    /// If the strike or the elevation is out of range, or the white is misplaced.
    pub fn fit_cue(&self, requested: &ElevatedStroke) -> Result<ElevatedStroke, Illegal> {
        let ElevatedStroke { stroke, elevation } = *requested;
        validate_elevation(elevation)?;
        let frame = self.frame.apply_white_placement(&self.table, &stroke)?;
        let (strike, elevation) = self.table.fit_cue(&frame.layout, stroke.strike, elevation);
        Ok(ElevatedStroke { stroke: Stroke { strike, ..stroke }, elevation })
    }

    /// Validates `requested`, and returns the frame with the white placed and the actual elevation.
    pub(crate) fn prepare_stroke(
        &self,
        requested: &ElevatedStroke,
    ) -> Result<(Frame, f64), Illegal> {
        let ElevatedStroke { stroke, elevation } = requested;
        validate_elevation(*elevation)?;
        let frame = self.frame.apply_white_placement(&self.table, stroke)?;
        let elevation = self.table.resolve_elevation(&frame.layout, &stroke.strike, *elevation);
        Ok((frame, elevation.ok_or(Illegal::CueObstructed)?))
    }

    /// The ghost ball and the predicted paths of a stroke.
    ///
    /// # Errors
    /// As [`timeline`](Self::timeline).
    pub fn guide(&self, stroke: &Stroke) -> Result<Guide, Illegal> {
        Ok(self.timeline(stroke)?.guide())
    }

    /// The explicit or inferred nomination of `stroke`. `None` if there is nothing to nominate, or
    /// if it is aimed at a red after a red.
    ///
    /// # Errors
    /// [`Illegal::NominationNeeded`] if no colour can be inferred, or another error if `stroke` is illegal.
    pub fn resolve_nominee(&self, stroke: &Stroke) -> Result<Option<Colour>, Illegal> {
        self.frame.apply_white_placement(&self.table, stroke)?.resolve_nominee(&self.table, stroke)
    }

    /// The balls of which a stroke must hit one first. Until a colour is nominated, any of them.
    pub fn find_target_balls(&self, stroke: &Stroke) -> BallSet {
        match self.resolve_nominee(stroke) {
            Ok(Some(colour)) => self.frame.get_requirement(Some(colour)).targets,
            _ => self.frame.balls_on(),
        }
    }

    /// Validates [`Action::Place`](crate::Action::Place), for instance while a ball is dragged.
    ///
    /// # Errors
    /// If this is not the practice table, or `position` is invalid for `ball`.
    pub fn validate_placement(&self, ball: Ball, position: Option<Vec2>) -> Result<(), Illegal> {
        const TOLERANCE: f64 = 1e-9;
        let min_distance = self.table.spec().ball_diameter - TOLERANCE;
        match position {
            _ if !self.options.practice => Err(Illegal::PracticeOnly),
            None if ball == Ball::WHITE => Err(Illegal::WhiteNeeded),
            Some(position) if !self.table.is_valid_position_within(position, TOLERANCE) => {
                Err(Illegal::OffCloth)
            }
            Some(position)
                if !(self.frame.layout.find_balls_within(position, min_distance) - ball)
                    .is_empty() =>
            {
                Err(Illegal::Occupied)
            }
            _ => Ok(()),
        }
    }
}
