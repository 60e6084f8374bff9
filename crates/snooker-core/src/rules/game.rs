use game_core::{BySeat, Rules, Seat, Status, sampling::sample_bool};
use rand::Rng;

use super::placement::{create_respotted_black_layout, is_position_free};
use crate::{
    Action, Ball, BallOn, BallSet, Call, Choice, Colour, Drill, DrillProgress, ElevatedStroke,
    Event, Frame, FrameEnd, FrameStatus, Illegal, Layout, Options, Phase, PlayedStroke,
    PlayingOrder, Ruling, Setup, SetupError, Shot, Stroke, Table, Timeline, Vec2, View,
    physics::validate_elevation,
};

/// A match, a practice table or a drill.
///
/// ```
/// use snooker_core::{Options, Playable, Rules, Seed, Snooker};
///
/// let mut rng = Seed(3).rng();
/// let mut game = Snooker::new(&Options { reds: 6, ..Options::default() }, &mut rng)?;
/// while let Some(action) = game.sample_action(&mut rng) {
///     game.play(&action, &mut rng)?;
/// }
/// assert!(game.status().outcome().is_some());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(transparent))]
pub struct Snooker {
    state: View,
}

impl Snooker {
    /// Racks the first frame, in which [`Seat::First`] breaks.
    ///
    /// # Errors
    /// If a field of `options` is out of range.
    pub fn new(options: &Options, rng: &mut impl Rng) -> Result<Self, SetupError> {
        Self::start(&Self::deal(options, rng)?)
    }

    /// The current position, scores and phase.
    pub const fn state(&self) -> &View {
        &self.state
    }

    /// Resolves and applies `action` for the seat to act.
    ///
    /// # Errors
    /// If `action` is illegal. The state is then unchanged.
    pub fn play(&mut self, action: &Action, rng: &mut impl Rng) -> Result<Event, Illegal> {
        let seat = self.status().turn().ok_or(Illegal::MatchOver)?;
        let event = self.resolve(seat, action, rng)?;
        self.apply(&event)?;
        Ok(event)
    }

    /// As [`Rules::resolve`], but also returns the timeline of a stroke, from the same simulation.
    ///
    /// # Errors
    /// If `seat` may not take `action` now.
    pub fn resolve_with_timeline(
        &self,
        seat: Seat,
        action: &Action,
        rng: &mut impl Rng,
    ) -> Result<(Event, Option<Timeline>), Illegal> {
        let Some(stroke) = action.stroke() else {
            return Ok((self.resolve(seat, action, rng)?, None));
        };
        let mut timeline = None;
        let event = self.state.resolve_stroke(seat, &stroke, rng, |layout, elevation| {
            *timeline
                .insert(self.state.table.record_strike(layout, &stroke.stroke.strike, elevation))
                .shot()
        })?;
        Ok((event, timeline))
    }
}

impl Rules for Snooker {
    type Options = Options;
    type Setup = Setup;
    type Action = Action;
    type Event = Event;
    type View = View;
    type SetupError = SetupError;
    type Illegal = Illegal;

    fn deal(options: &Options, rng: &mut impl Rng) -> Result<Setup, SetupError> {
        let table = options.build_table()?;
        let layout = match &options.drill {
            Some(drill) => drill.get_layout(0),
            None => table.rack(options.reds.into(), rng),
        };
        Ok(Setup { options: *options, breaker: Seat::First, layout })
    }

    fn start(setup: &Setup) -> Result<Self, SetupError> {
        let table = setup.build_table()?;
        let breaker = if setup.options.is_solo() { Seat::First } else { setup.breaker };
        let order = PlayingOrder::new(breaker, 0);
        let state = View {
            options: setup.options,
            frame: match &setup.options.drill {
                Some(drill) => drill.create_frame(0),
                None => create_opening_frame(&table, &setup.options, setup.layout, breaker),
            },
            table,
            phase: Phase::Stroke,
            call: None,
            before_stroke: None,
            frames_won: BySeat::default(),
            highest_breaks: BySeat::default(),
            breaker,
            scoreless_strokes: 0,
            rerack_refused: false,
            order,
            opening: (breaker, order),
            is_black_respotted: false,
            drill_progress: DrillProgress::default(),
        };
        Ok(Self { state })
    }

    fn resolve(&self, seat: Seat, action: &Action, rng: &mut impl Rng) -> Result<Event, Illegal> {
        let state = &self.state;
        let turn = state.status().turn().ok_or(Illegal::MatchOver)?;
        let mut resolve_stroke = |stroke: ElevatedStroke| {
            state.resolve_stroke(seat, &stroke, rng, |layout, elevation| {
                state.table.run_strike(layout, &stroke.stroke.strike, elevation, &mut ())
            })
        };
        let event = match *action {
            Action::ConcedeFrame => Event::FrameConceded(seat),
            Action::ConcedeMatch => Event::MatchConceded(seat),
            _ if seat != turn => return Err(Illegal::NotYourTurn),
            Action::Stroke(stroke) => return resolve_stroke(stroke.into()),
            Action::ElevatedStroke(stroke) => return resolve_stroke(stroke),
            Action::Choose(choice) if !state.choices().contains(&choice) => {
                return Err(Illegal::NoSuchChoice);
            }
            Action::Rack if state.phase == Phase::RerackOffered => {
                return Err(Illegal::AnswerNeeded);
            }
            Action::Choose(Choice::Rerack) if state.is_black_respotted => {
                Event::Racked(create_respotted_black_layout(&state.table).into())
            }
            Action::Rack | Action::Choose(Choice::Rerack) => {
                Event::Racked(state.table.rack(state.options.reds.into(), rng).into())
            }
            Action::Choose(choice) => Event::Chose(choice),
            Action::OfferRerack => Event::RerackOffered,
            Action::Place(ball, position) => Event::Placed(ball, position),
            Action::Retake => Event::Retaken,
            Action::SwapPartners => Event::PartnersSwapped,
        };
        state.clone().apply_event(&event)?;
        Ok(event)
    }

    fn apply(&mut self, event: &Event) -> Result<(), Illegal> {
        self.state.apply_event(event)
    }

    fn view(&self, _seat: Seat) -> View {
        self.state.clone()
    }

    fn status(&self) -> Status {
        self.state.status()
    }
}

fn create_opening_frame(table: &Table, options: &Options, layout: Layout, breaker: Seat) -> Frame {
    let white = layout.position(Ball::WHITE);
    let in_hand = table.is_in_d(white) && is_position_free(table, &layout, Ball::WHITE, white);
    Frame { in_hand, six_red_rules: options.six_red_rules, ..Frame::new(layout, breaker) }
}

/// Each method validates its input before it changes any state.
impl View {
    fn apply_event(&mut self, event: &Event) -> Result<(), Illegal> {
        self.status().turn().ok_or(Illegal::MatchOver)?;
        match *event {
            Event::Stroke(ref played) => self.apply_stroke(played),
            Event::Chose(choice) => self.apply_choice(choice),
            Event::RerackOffered => self.offer_rerack(),
            Event::Racked(ref balls) => self.apply_rack(balls.iter().copied().collect()),
            Event::FrameConceded(_) | Event::MatchConceded(_) if self.options.is_solo() => {
                Err(Illegal::MatchOnly)
            }
            Event::FrameConceded(_) if matches!(self.phase, Phase::FrameOver(..)) => {
                Err(Illegal::FrameOver)
            }
            Event::FrameConceded(seat) => {
                self.award_frame(seat.other(), FrameEnd::Conceded);
                Ok(())
            }
            Event::MatchConceded(seat) => {
                self.phase = Phase::MatchOver(seat.other(), FrameEnd::Conceded);
                Ok(())
            }
            Event::Placed(ball, position) => self.place_ball(ball, position),
            Event::Retaken => self.retake_stroke(),
            Event::PartnersSwapped => self.swap_partners(),
        }
    }

    fn validate_stroke_phase(&self) -> Result<(), Illegal> {
        match self.phase {
            Phase::Stroke | Phase::AfterFoul | Phase::AfterToss => Ok(()),
            Phase::RerackOffered => Err(Illegal::AnswerNeeded),
            Phase::FrameOver(..) => Err(Illegal::FrameOver),
            Phase::MatchOver(..) => Err(Illegal::MatchOver),
        }
    }

    /// `simulate` receives the layout and the cue's actual elevation.
    fn resolve_stroke(
        &self,
        seat: Seat,
        requested: &ElevatedStroke,
        rng: &mut impl Rng,
        simulate: impl FnOnce(&Layout, f64) -> Shot,
    ) -> Result<Event, Illegal> {
        if self.status().turn().is_some_and(|turn| turn != seat) {
            return Err(Illegal::NotYourTurn);
        }
        self.validate_stroke_phase()?;
        let table = &self.table;
        let (frame, elevation) = self.prepare_stroke(requested)?;
        let stroke = Stroke {
            nominee: frame.resolve_nominee(table, &requested.stroke)?,
            ..requested.stroke
        };
        let shot = simulate(&frame.layout, elevation);
        table.validate_layout(&shot.rest)?;

        let mut facts = frame.observe_shot(table, &stroke.strike, &shot);
        let targets = frame.get_requirement(stroke.nominee).targets;
        if (facts.first_hit & targets).is_empty() {
            facts.attempt = frame.classify_attempt(table, &stroke.strike, elevation, targets);
            facts.angled = frame.is_angled(table);
        }
        let moved = shot
            .rest
            .iter()
            .filter(|&(ball, position)| position != frame.layout.position(ball))
            .collect();
        let mut played = PlayedStroke { stroke, elevation, facts, moved, toss: None };
        // Only a stroke at the last black can tie the frame.
        if frame.on == BallOn::Colour(Colour::Black)
            && self.judge_stroke(&frame, &played)?.status == FrameStatus::Tied
        {
            played.toss = Some(if sample_bool(rng) { Seat::First } else { Seat::Second });
        }
        Ok(Event::Stroke(played))
    }

    fn judge_stroke(&self, frame: &Frame, played: &PlayedStroke) -> Result<Ruling, Illegal> {
        let rest = played.compute_rest_layout(&frame.layout)?;
        self.table.validate_layout(&rest)?;
        let nominee = played.stroke.nominee;
        nominee.map_or(Ok(()), |colour| frame.validate_nominee(colour))?;
        if !self.options.is_solo() {
            return Ok(frame.judge(
                &self.table,
                self.options.miss_rule,
                nominee,
                &played.facts,
                &rest,
            ));
        }
        // Without an opponent a foul only ends the break. Judging at 0-0 rules out a tie.
        let unscored = Frame { scores: BySeat::default(), ..*frame };
        let Ruling { call, frame: next, .. } =
            unscored.judge(&self.table, false, nominee, &played.facts, &rest);
        let scores = BySeat::new(frame.scores.first + call.points, 0);
        Ok(Ruling {
            call: Call { free_ball: false, ..call },
            frame: Frame { striker: Seat::First, free_ball: false, scores, ..next },
            status: FrameStatus::InProgress,
        })
    }

    fn apply_stroke(&mut self, played: &PlayedStroke) -> Result<(), Illegal> {
        self.validate_stroke_phase()?;
        validate_elevation(played.elevation)?;
        let before = self.frame.apply_white_placement(&self.table, &played.stroke)?;
        let Ruling { call, frame, status } = self.judge_stroke(&before, played)?;
        if played.toss.is_some() != (status == FrameStatus::Tied) {
            return Err(Illegal::Inconsistent);
        }
        (self.frame, self.call, self.before_stroke) = (frame, Some(call), Some(before));
        self.rerack_refused = false;
        self.scoreless_strokes = if call.points > 0 { 0 } else { self.scoreless_strokes + 1 };
        let highest_break = &mut self.highest_breaks[call.striker];
        *highest_break = call.break_total.max(*highest_break);

        self.order.record_stroke();
        self.order.advance_to(frame.striker);

        self.phase = Phase::Stroke;
        if let Some(drill) = self.options.drill {
            self.advance_drill(&drill, &call);
        } else if let FrameStatus::Won(winner, end) = status {
            self.award_frame(winner, end);
        } else if let Some(winner) = played.toss {
            (self.frame.striker, self.phase) = (winner, Phase::AfterToss);
            self.order.advance_to(winner);
            (self.is_black_respotted, self.opening) = (true, (winner, self.order));
        } else if call.foul.is_some() && !self.options.practice {
            self.phase = Phase::AfterFoul;
        }
        Ok(())
    }

    fn advance_drill(&mut self, drill: &Drill, call: &Call) {
        let previous = self.drill_progress;
        self.drill_progress = drill.score_stroke(&self.table, previous, call, &self.frame);
        let completed_count = self.drill_progress.completed_count;
        if completed_count == drill.attempt_count() {
            self.phase = Phase::MatchOver(Seat::First, FrameEnd::Points);
        } else if completed_count > previous.completed_count {
            self.frame = drill.create_frame(completed_count);
        }
    }

    fn apply_choice(&mut self, choice: Choice) -> Result<(), Illegal> {
        if !self.choices().contains(&choice) {
            return Err(Illegal::NoSuchChoice);
        }
        self.frame = self.get_frame_after(choice).ok_or(Illegal::Inconsistent)?;
        match choice {
            Choice::PassBack if self.phase == Phase::AfterToss => {
                self.order.advance_to(self.frame.striker);
                self.opening = (self.frame.striker, self.order);
            }
            Choice::PassBack | Choice::Replace => self.order.step_back(),
            Choice::PlayOn => self.rerack_refused = true,
            Choice::Play | Choice::BallInHand | Choice::Rerack => {}
        }
        self.phase = Phase::Stroke;
        Ok(())
    }

    fn swap_partners(&mut self) -> Result<(), Illegal> {
        if !self.can_swap_partners() {
            return Err(Illegal::OrderFixed);
        }
        self.order.swap_partners();
        if self.is_black_respotted || self.frame.striker == self.opening.0 {
            self.opening.1 = self.order;
        } else {
            self.opening.1.swap_waiting_side();
        }
        Ok(())
    }

    fn offer_rerack(&mut self) -> Result<(), Illegal> {
        self.validate_stroke_phase()?;
        match self.phase {
            _ if self.options.is_solo() => Err(Illegal::MatchOnly),
            _ if self.rerack_refused => Err(Illegal::RerackRefused),
            Phase::Stroke => {
                self.phase = Phase::RerackOffered;
                Ok(())
            }
            _ => Err(Illegal::AnswerNeeded),
        }
    }

    fn apply_rack(&mut self, layout: Layout) -> Result<(), Illegal> {
        if self.phase == Phase::RerackOffered
            && self.is_black_respotted
            && layout == create_respotted_black_layout(&self.table)
        {
            let striker;
            (striker, self.order) = self.opening;
            self.restart_frame(Frame { layout, striker, in_hand: true, ..self.frame });
            return Ok(());
        }
        let breaker = match self.phase {
            Phase::FrameOver(..) => self.breaker.other(),
            Phase::RerackOffered => self.breaker,
            _ if self.options.practice => self.breaker,
            _ => return Err(Illegal::FrameInPlay),
        };
        self.table.validate_layout(&layout)?;
        let is_full_set = (BallSet::ALL - BallSet::REDS - layout.balls()).is_empty();
        if !is_full_set || layout.red_count() != self.options.reds.into() {
            return Err(Illegal::Inconsistent);
        }
        self.order = match self.phase {
            Phase::RerackOffered if !self.is_black_respotted => self.opening.1.with_no_strokes(),
            _ => PlayingOrder::new(breaker, self.frames_won.first + self.frames_won.second),
        };
        (self.breaker, self.opening, self.is_black_respotted) =
            (breaker, (breaker, self.order), false);
        self.restart_frame(create_opening_frame(&self.table, &self.options, layout, breaker));
        Ok(())
    }

    fn restart_frame(&mut self, frame: Frame) {
        (self.frame, self.phase, self.call, self.before_stroke) =
            (frame, Phase::Stroke, None, None);
        (self.scoreless_strokes, self.rerack_refused) = (0, false);
    }

    fn award_frame(&mut self, winner: Seat, end: FrameEnd) {
        self.frames_won[winner] += 1;
        let is_match = self.frames_won[winner] > self.options.best_of / 2;
        self.phase =
            if is_match { Phase::MatchOver(winner, end) } else { Phase::FrameOver(winner, end) };
    }

    fn place_ball(&mut self, ball: Ball, position: Option<Vec2>) -> Result<(), Illegal> {
        self.validate_placement(ball, position)?;
        let frame = &mut self.frame;
        match position {
            Some(position) => frame.layout.insert(ball, position),
            None => frame.layout.remove(ball),
        }
        if frame.on != BallOn::AnyColour || frame.balls_on().is_empty() {
            frame.on = BallOn::from_layout(&frame.layout);
        }
        frame.in_hand &= ball != Ball::WHITE;
        Ok(())
    }

    fn retake_stroke(&mut self) -> Result<(), Illegal> {
        if !self.options.practice {
            return Err(Illegal::PracticeOnly);
        }
        self.frame = self.before_stroke.ok_or(Illegal::NothingToRetake)?;
        self.call = None;
        Ok(())
    }
}
