use core::cmp::Ordering;

use game_core::{BySeat, Outcome, Rules, Seat, Status};
use rand::Rng;

use crate::{
    Action, Cube, Dice, Ending, Event, GameResult, Illegal, Length, Options, Phase, Position,
    Resignation, Setup, SetupError, Step, Tally, Turn, Win, dice::roll_faces,
};

/// A match or a money session: its games, cube and score. It has no hidden state, so it is its
/// own [`Rules::View`]. It displays as a text diagram under its XGID.
///
/// ```
/// use backgammon_core::{Action, Match, Options, Phase, Seed};
///
/// let mut game = Match::new(Options::default())?;
/// game.act(Action::Roll, &mut Seed(1).rng())?;
/// assert!(matches!(game.now().phase, Phase::Move(..)));
/// assert!(game.to_string().starts_with("XGID="));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "UnvalidatedMatch")
)]
pub struct Match {
    now: Setup,
    #[cfg_attr(feature = "serde", serde(rename = "game"))]
    game_number: u32,
    #[cfg_attr(feature = "serde", serde(rename = "stopped"))]
    is_stopped: bool,
    #[cfg_attr(feature = "serde", serde(rename = "rolls"))]
    roll_tallies: BySeat<Tally>,
}

#[cfg(feature = "serde")]
#[derive(serde::Deserialize)]
#[serde(rename = "Match")]
struct UnvalidatedMatch {
    now: Setup,
    game: u32,
    stopped: bool,
    rolls: BySeat<Tally>,
}

#[cfg(feature = "serde")]
impl TryFrom<UnvalidatedMatch> for Match {
    type Error = SetupError;

    fn try_from(fields: UnvalidatedMatch) -> Result<Self, SetupError> {
        let UnvalidatedMatch { now, game, stopped, rolls } = fields;
        let mut in_progress = now;
        if let Phase::Ended(GameResult { winner, points, .. }) = now.phase {
            // Validate the rest of the setup as it was before the result was scored.
            Position::new(now.checkers.first, now.checkers.second)?;
            in_progress.checkers = Setup::from(now.options).checkers;
            in_progress.phase = Phase::Opening;
            in_progress.score[winner] = (now.score[winner].checked_sub(points))
                .filter(|_| now.resignation.is_none())
                .ok_or(SetupError::Inconsistent)?;
        }
        in_progress.validate_game_in_progress()?;
        let can_stop = now.options.is_money() && matches!(now.phase, Phase::Ended(_));
        if game == 0 || (stopped && !can_stop) {
            return Err(SetupError::Inconsistent);
        }
        Ok(Self { now, game_number: game, is_stopped: stopped, roll_tallies: rolls })
    }
}

impl Match {
    /// Starts from [`Options`], or from any [`Setup`].
    ///
    /// # Errors
    /// If `setup` breaks the rules or has a field out of range.
    pub fn new(setup: impl Into<Setup>) -> Result<Self, SetupError> {
        let now = setup.into();
        now.validate()?;
        Ok(Self { now, game_number: 1, is_stopped: false, roll_tallies: BySeat::default() })
    }

    /// The current checkers, score, cube and phase.
    pub fn now(&self) -> &Setup {
        &self.now
    }

    /// The number of the current game, from 1.
    pub fn game_number(&self) -> u32 {
        self.game_number
    }

    /// The board from the perspective of `seat`.
    pub fn position(&self, seat: Seat) -> Position {
        self.now.get_position(seat)
    }

    /// The turn to be played, if the dice have been rolled and no resignation is pending.
    pub fn turn(&self) -> Option<Turn> {
        match self.now.phase {
            Phase::Move(seat, dice) if self.now.resignation.is_none() => {
                Some(Turn::new(self.position(seat), dice))
            }
            _ => None,
        }
    }

    /// The roll counts of `seat`. Opening rolls are excluded, because they cannot be doubles.
    pub fn roll_tally(&self, seat: Seat) -> &Tally {
        &self.roll_tallies[seat]
    }

    /// Returns the points that `win` would score with the current cube and rules.
    pub fn get_win_points(&self, win: Win) -> u32 {
        let Setup { options, cube, .. } = self.now;
        let is_single_only = options.uses_jacoby() && cube.owner.is_none();
        cube.value * if is_single_only { 1 } else { win.multiplier() }
    }

    /// Checks that `seat` may double now.
    ///
    /// # Errors
    /// The rule that forbids the double.
    pub fn check_double(&self, seat: Seat) -> Result<(), Illegal> {
        self.check_turn(seat)?;
        self.clone().apply(&Event::Doubled)?;
        // Records may hold such a double, as the rules allow it, but it is never offered.
        let points_to_win =
            self.now.options.length.points().map(|points| points - self.now.score[seat]);
        if points_to_win.is_some_and(|points| self.now.cube.value >= points) {
            return Err(Illegal::DeadCube);
        }
        Ok(())
    }

    /// Resolves and applies `action` for the seat whose turn it is.
    ///
    /// # Errors
    /// If `action` is illegal. The state is then unchanged.
    pub fn act(&mut self, action: impl Into<Action>, rng: &mut impl Rng) -> Result<Event, Illegal> {
        let seat = self.status().turn().ok_or(Illegal::MatchOver)?;
        let event = self.resolve(seat, &action.into(), rng)?;
        self.apply(&event)?;
        Ok(event)
    }

    fn check_turn(&self, seat: Seat) -> Result<(), Illegal> {
        match self.status() {
            Status::Over(_) => Err(Illegal::MatchOver),
            Status::Turn(turn) if turn != seat => Err(Illegal::NotYourTurn(turn)),
            Status::Turn(_) => Ok(()),
        }
    }

    fn is_over(&self) -> bool {
        let Phase::Ended(GameResult { winner, .. }) = self.now.phase else { return false };
        self.is_stopped
            || match self.now.options.length {
                Length::Points(points) => self.now.score[winner] >= points.into(),
                Length::Games(games) => self.game_number >= games.into(),
                Length::Unlimited => false,
            }
    }

    fn create_roll_event(&self, [first, second]: [u8; 2]) -> Result<Event, Illegal> {
        Ok(match self.now.phase {
            Phase::Opening => Event::Opened(BySeat::new(first, second)),
            _ => Event::Rolled(Dice::new(first, second)?),
        })
    }

    fn apply_opening_roll(&mut self, faces: BySeat<u8>) -> Result<(), Illegal> {
        let dice = Dice::new(faces.first, faces.second)?;
        self.now.phase = Phase::Move(find_leader(faces).ok_or(Illegal::OpeningTie)?, dice);
        Ok(())
    }

    fn apply_steps(&mut self, seat: Seat, dice: Dice, steps: &[Step]) -> Result<(), Illegal> {
        let mut turn = Turn::new(self.position(seat), dice);
        for step in steps {
            if turn.step(step.from, step.die)? != *step {
                return Err(Illegal::WrongHit(step.to()));
            }
        }
        self.end_turn(seat, turn.finish()?.after());
        Ok(())
    }

    fn apply_illegal_steps(&mut self, seat: Seat, steps: &[Step]) -> Result<(), Illegal> {
        let after = steps.iter().try_fold(self.position(seat), |position, &step| match position
            .move_checker(step.from, step.to())?
        {
            (after, hit) if hit == step.hit => Ok(after),
            _ => Err(Illegal::WrongHit(step.to())),
        })?;
        self.end_turn(seat, after.swapped());
        Ok(())
    }

    /// Passes the turn from `seat`. `after` has the opponent on roll.
    fn end_turn(&mut self, seat: Seat, after: Position) {
        self.now.set_position(seat.other(), after);
        match after.get_loss() {
            Some(win) => self.end_game(seat, win, Ending::BorneOff),
            None => self.now.phase = Phase::Roll(seat.other()),
        }
    }

    fn raise_cube(&mut self, doubler: Seat, factor: u32) -> Result<(), Illegal> {
        self.now.check_cube_limit(factor)?;
        self.now.cube = Cube { value: self.now.cube.value * factor, owner: Some(doubler.other()) };
        self.now.phase = Phase::Roll(doubler);
        Ok(())
    }

    fn apply_cube_event(&mut self, event: &Event) -> Result<(), Illegal> {
        let Setup { options, phase, is_beavered, .. } = self.now;
        match (phase, event) {
            (Phase::Roll(seat), Event::Doubled) => {
                self.now.check_cube(seat)?;
                self.now.phase = Phase::Doubled(seat);
            }
            (Phase::Doubled(seat), Event::Took) => self.raise_cube(seat, 2)?,
            (Phase::Doubled(seat), Event::Dropped) => {
                self.end_game(seat, Win::Single, Ending::Dropped);
            }
            (_, Event::Beavered) if self.now.is_raccooned() => return Err(Illegal::RaccoonPending),
            (Phase::Doubled(seat), Event::Beavered) if options.uses_beavers() => {
                self.raise_cube(seat, 4)?;
            }
            (Phase::Doubled(_), Event::Beavered) => return Err(Illegal::NoBeavers),
            (Phase::Roll(_), Event::Took) if is_beavered => {}
            (Phase::Roll(seat), Event::Dropped) if is_beavered => {
                self.now.cube.value /= 2;
                self.end_game(seat.other(), Win::Single, Ending::Dropped);
            }
            (Phase::Roll(seat), Event::Raccooned) if is_beavered && options.raccoons => {
                self.now.check_cube_limit(2)?;
                self.now.phase = Phase::Doubled(seat);
            }
            (_, Event::Raccooned) => return Err(Illegal::NoRaccoons),
            _ => return Err(Illegal::OutOfPhase(phase)),
        }
        self.now.is_beavered = *event == Event::Beavered;
        Ok(())
    }

    fn end_game(&mut self, winner: Seat, win: Win, ending: Ending) {
        self.record_result(GameResult { winner, win, ending, points: self.get_win_points(win) });
    }

    /// Scores `result`, replacing the result that the current game already has, if any.
    fn record_result(&mut self, result: GameResult) {
        let now = &mut self.now;
        if let Phase::Ended(previous) = now.phase {
            now.score[previous.winner] = now.score[previous.winner].saturating_sub(previous.points);
        }
        now.score[result.winner] = now.score[result.winner].saturating_add(result.points);
        (now.phase, now.resignation, now.is_beavered) = (Phase::Ended(result), None, false);
    }

    fn start_next_game(&mut self, last_result: GameResult) {
        let now = &mut self.now;
        let winner_needs_one =
            now.options.length.points() == Some(now.score[last_result.winner].saturating_add(1));
        now.crawford_game =
            now.options.crawford && winner_needs_one && now.count_at_match_point() == 1;
        now.checkers = BySeat::from_fn(|_| now.options.variant.initial_checkers());
        now.cube = Cube::CENTRED;
        now.phase = Phase::Opening;
        self.game_number = self.game_number.saturating_add(1);
    }

    fn answer_resignation(&mut self, offer: Resignation, event: &Event) -> Result<(), Illegal> {
        match event {
            Event::Accepted => self.end_game(offer.seat.other(), offer.win, Ending::Resigned),
            Event::Rejected => {}
            _ => return Err(Illegal::ResignationPending),
        }
        self.now.resignation = None;
        Ok(())
    }
}

fn find_leader<T: Ord>(values: BySeat<T>) -> Option<Seat> {
    match values.first.cmp(&values.second) {
        Ordering::Greater => Some(Seat::First),
        Ordering::Less => Some(Seat::Second),
        Ordering::Equal => None,
    }
}

impl Rules for Match {
    type Options = Options;
    type Setup = Setup;
    type Action = Action;
    type Event = Event;
    type View = Match;
    type SetupError = SetupError;
    type Illegal = Illegal;

    fn deal(options: &Options, _: &mut impl Rng) -> Result<Setup, SetupError> {
        Ok(Match::new(*options)?.now)
    }

    fn start(setup: &Setup) -> Result<Self, SetupError> {
        Match::new(*setup)
    }

    fn resolve(&self, seat: Seat, action: &Action, rng: &mut impl Rng) -> Result<Event, Illegal> {
        if !matches!(action, Action::Resign(_) | Action::Stop) {
            self.check_turn(seat)?;
        }
        let event = match *action {
            Action::Roll => loop {
                let faces = roll_faces(rng);
                if self.now.phase != Phase::Opening || faces[0] != faces[1] {
                    break self.create_roll_event(faces)?;
                }
            },
            Action::Enter(..) if !self.now.options.real_dice => return Err(Illegal::NoRealDice),
            Action::Enter(first, second) => self.create_roll_event([first, second])?,
            Action::Move(ref steps) => Event::Moved(steps.clone()),
            Action::Double => self.check_double(seat).map(|()| Event::Doubled)?,
            Action::Take => Event::Took,
            Action::Drop => Event::Dropped,
            Action::Beaver => Event::Beavered,
            Action::Resign(win) => Event::Resigned(Resignation { seat, win }),
            Action::Accept => Event::Accepted,
            Action::Reject => Event::Rejected,
            Action::NextGame => Event::NextGame,
            Action::Stop => Event::Stopped,
            Action::Raccoon => Event::Raccooned,
        };
        self.clone().apply(&event)?;
        Ok(event)
    }

    fn apply(&mut self, event: &Event) -> Result<(), Illegal> {
        // An award can correct the result that ended the match.
        if self.is_stopped || (self.is_over() && !matches!(event, Event::Awarded { .. })) {
            return Err(Illegal::MatchOver);
        }
        if let Some(offer) = self.now.resignation {
            return self.answer_resignation(offer, event);
        }
        let options = self.now.options;
        match (self.now.phase, event) {
            (Phase::Opening, Event::Opened(faces)) => self.apply_opening_roll(*faces)?,
            (Phase::Roll(seat), Event::Rolled(dice)) => {
                self.roll_tallies[seat].record(*dice);
                (self.now.phase, self.now.is_beavered) = (Phase::Move(seat, *dice), false);
            }
            (Phase::Move(seat, dice), Event::Moved(steps)) => {
                self.apply_steps(seat, dice, steps)?
            }
            (Phase::Move(seat, _), Event::MovedIllegally(steps)) => {
                self.apply_illegal_steps(seat, steps)?;
            }
            (
                _,
                Event::Doubled | Event::Took | Event::Dropped | Event::Beavered | Event::Raccooned,
            ) => {
                self.apply_cube_event(event)?;
            }
            (_, &Event::Awarded { winner, points }) => {
                let (win, ending) = (Win::Single, Ending::Awarded);
                self.record_result(GameResult { winner, win, ending, points });
            }
            (phase, Event::Edited(setup)) if !matches!(phase, Phase::Ended(_)) => {
                self.now = Match::new(Setup { options, ..**setup })?.now;
            }
            (Phase::Ended(last_result), Event::NextGame) => self.start_next_game(last_result),
            (Phase::Ended(_), Event::Stopped) if options.is_money() => self.is_stopped = true,
            (Phase::Ended(_), Event::Stopped) => return Err(Illegal::MatchUnfinished),
            (phase, Event::Resigned(offer)) if phase.on_roll().is_some() => {
                self.now.resignation = Some(*offer);
            }
            (_, Event::Accepted | Event::Rejected) => return Err(Illegal::NoResignation),
            (phase, _) => return Err(Illegal::OutOfPhase(phase)),
        }
        Ok(())
    }

    fn view(&self, _: Seat) -> Match {
        self.clone()
    }

    /// The first seat rolls the opening roll and starts the next game, for both players.
    fn status(&self) -> Status {
        if self.is_over() {
            return Status::Over(find_leader(self.now.score).map_or(Outcome::Draw, Outcome::Won));
        }
        Status::Turn(match (self.now.resignation, self.now.phase) {
            (Some(Resignation { seat, .. }), _) | (None, Phase::Doubled(seat)) => seat.other(),
            (None, phase) => phase.on_roll().unwrap_or(Seat::First),
        })
    }
}
