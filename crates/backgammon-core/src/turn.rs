use alloc::vec::Vec;

use arrayvec::ArrayVec;

use crate::{
    BAR, Dice, OFF, Play, Position, Stage, Step,
    generate::{Node, iter_points},
};

/// A turn in progress, played one step at a time.
///
/// A step is allowed only if the turn can still be finished legally after it.
///
/// ```
/// use backgammon_core::{Dice, Position, Turn};
///
/// let mut turn = Turn::new(Position::START, Dice::new(6, 5)?);
/// assert_eq!(turn.step(24, 5).unwrap_err().to_string(), "point 19 is blocked");
/// turn.step(24, 6)?;
/// turn.step(18, 5)?;
/// assert_eq!(turn.finish()?.to_string(), "24/13");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn {
    start: Position,
    dice: Dice,
    node: Node,
}

/// One checker's path to a point, by one die or several.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Route {
    steps: ArrayVec<Step, 4>,
    end: Position,
}

impl Route {
    /// Its steps, in order. There is at least one.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// The destination point.
    pub fn to(&self) -> u8 {
        self.steps.last().map_or(OFF, |step| step.to())
    }
}

/// The reason that a step is illegal. Points are in the mover's numbering.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StepError {
    /// Every die has been used.
    #[error("there is no move left to make")]
    Finished,
    /// This die can still be played.
    #[error("the turn is not finished: a {0} can still be played")]
    Unfinished(u8),
    /// The mover has no checker on the source point.
    #[error("you have no checker there")]
    NoChecker,
    /// Another checker was moved while one is on the bar.
    #[error("the checker on the bar must enter first")]
    MustEnter,
    /// The destination does not lie ahead.
    #[error("checkers move only towards their home board")]
    Backwards,
    /// The dice that are left do not cover this distance.
    #[error("the remaining dice cannot move a checker by {0}")]
    NoSuchDie(u8),
    /// The opponent holds this point.
    #[error("point {0} is blocked")]
    Blocked(u8),
    /// The opponent holds the points that either die would reach.
    #[error("points {0} and {1} are both blocked")]
    BothBlocked(u8, u8),
    /// A checker was borne off while another is outside the home board.
    #[error("all your checkers must be home before you bear off")]
    NotAllHome,
    /// The die is larger than needed, and a checker stands further back.
    #[error("a larger die bears off only from the highest point")]
    HigherChecker,
    /// The step would leave this die unplayable, though both can be played.
    #[error("both dice must be played, and after that move the {0} could not be")]
    WastesDie(u8),
    /// Either die can be played but not both, and this is the larger.
    #[error("only one die can be played, so it must be the larger, the {0}")]
    LargerDie(u8),
}

impl Turn {
    /// Starts the turn of the side on roll.
    pub fn new(position: Position, dice: Dice) -> Self {
        Self { start: position, dice, node: Node::new(position) }
    }

    /// The roll.
    pub fn dice(&self) -> Dice {
        self.dice
    }

    /// The position after the steps so far, with the same side still on roll.
    pub fn position(&self) -> Position {
        self.node.position()
    }

    /// The steps so far.
    pub fn steps(&self) -> impl DoubleEndedIterator<Item = Step> + use<> {
        self.node.play.steps()
    }

    /// The unused step distances of the roll, playable or not, larger first.
    pub fn remaining_dice(&self) -> impl Iterator<Item = u8> + use<> {
        let mut remaining: ArrayVec<u8, 4> = self.dice.step_distances().collect();
        for step in self.steps() {
            if let Some(index) = remaining.iter().position(|&die| die == step.die) {
                remaining.remove(index);
            }
        }
        remaining.into_iter()
    }

    /// Every step that may come next, the larger die's first.
    pub fn next_steps(&self) -> impl Iterator<Item = Step> + use<> {
        let turn = *self;
        turn.remaining_faces().flat_map(move |die| {
            iter_points(turn.node.find_sources(die))
                .filter_map(move |from| turn.clone().step(from, die).ok())
        })
    }

    /// Moves the checker on `from` by `die`.
    ///
    /// # Errors
    /// If that is illegal, or would leave no legal way to finish. The turn is then unchanged.
    pub fn step(&mut self, from: u8, die: u8) -> Result<Step, StepError> {
        self.check_checker(from)?;
        if !self.remaining_dice().any(|remaining| remaining == die) {
            return Err(StepError::NoSuchDie(die));
        }
        if self.node.find_sources(die) >> from & 1 == 0 {
            return Err(match self.position().mover.stage() {
                _ if from > die => StepError::Blocked(from - die),
                Stage::AllHome => StepError::HigherChecker,
                _ => StepError::NotAllHome,
            });
        }
        let next = self.node.with_step(from, die);
        self.check_whole_turn(&next, die)?;
        self.node = next;
        Ok(self.steps().next_back().expect("a step was just taken"))
    }

    /// Undoes the last step, restoring any checker that it hit.
    pub fn undo_step(&mut self) -> Option<Step> {
        let mut steps = self.steps();
        let last = steps.next_back()?;
        self.node =
            steps.fold(Node::new(self.start), |node, step| node.with_step(step.from, step.die));
        Some(last)
    }

    /// The whole play. It has no steps if the turn must pass.
    ///
    /// # Errors
    /// If a die can still be played.
    pub fn finish(&self) -> Result<Play, StepError> {
        match self.next_steps().next() {
            Some(step) => Err(StepError::Unfinished(step.die)),
            None => Ok(self.node.play),
        }
    }

    /// Finds every route of the checker on `from`, shortest first. Two routes end on the same
    /// point only if they hit different checkers.
    ///
    /// # Errors
    /// The rule that prevents the checker from moving.
    pub fn find_routes(&self, from: u8) -> Result<Vec<Route>, StepError> {
        self.check_checker(from)?;
        let mut routes = Vec::<Route>::new();
        let mut step_error = None;
        let mut queue = alloc::vec![(*self, from, ArrayVec::<Step, 4>::new())];
        let mut index = 0;
        while let Some((turn, point, steps)) = queue.get(index).cloned() {
            index += 1;
            for die in turn.remaining_faces().filter(|_| point != OFF) {
                let (mut turn, mut steps) = (turn, steps.clone());
                match turn.step(point, die) {
                    Ok(step) => steps.push(step),
                    Err(error) => {
                        step_error =
                            Some(step_error.map_or(error, |first| merge_errors(first, error)));
                        continue;
                    }
                }
                let route = Route { steps: steps.clone(), end: turn.position() };
                queue.push((turn, route.to(), steps));
                if routes.iter().all(|known| known.end != route.end) {
                    routes.push(route);
                }
            }
        }
        step_error.filter(|_| routes.is_empty()).map_or(Ok(routes), Err)
    }

    /// Finds the [routes](Self::find_routes) from `from` to `to`: one, or two to choose between.
    ///
    /// # Errors
    /// The rule that prevents the move.
    pub fn find_routes_between(&self, from: u8, to: u8) -> Result<Vec<Route>, StepError> {
        self.check_checker(from)?;
        let mut routes = self.find_routes(from).unwrap_or_default();
        routes.retain(|route| route.to() == to);
        if !routes.is_empty() {
            return Ok(routes);
        }
        let distance = from.checked_sub(to).filter(|&pips| pips > 0).ok_or(StepError::Backwards)?;
        if to == OFF && from <= 6 && self.position().mover.stage() != Stage::AllHome {
            return Err(StepError::NotAllHome);
        }
        // Report the error of each order of the dice that would cover the distance.
        let remaining: ArrayVec<u8, 4> = self.remaining_dice().collect();
        let orders = [remaining.clone(), remaining.into_iter().rev().collect()];
        let step_errors = orders.into_iter().filter_map(|dice| {
            let (mut turn, mut point, mut step_error) = (*self, from, None);
            for die in dice {
                step_error = step_error.or_else(|| turn.step(point, die).err());
                point = point.saturating_sub(die);
                if point == to {
                    return step_error;
                }
            }
            None
        });
        Err(step_errors.reduce(merge_errors).unwrap_or(StepError::NoSuchDie(distance)))
    }

    /// Finds the only play, if the roll leaves no choice. It has no steps if the turn must pass.
    pub fn find_forced_play(&self) -> Option<Play> {
        match self.start.plays(self.dice)[..] {
            [] => Some(Play::pass(self.start)),
            [only] => Some(only),
            _ => None,
        }
    }

    /// In a race, finds the play that takes a checker off with every die, if there is one.
    pub fn find_full_bear_off(&self) -> Option<Play> {
        let mut turn = Turn::new(self.start, self.dice);
        while let Some(step) = turn.next_steps().find(|step| step.to() == OFF) {
            turn.step(step.from, step.die).ok()?;
        }
        turn.finish().ok().filter(|_| self.start.is_race())
    }

    fn remaining_faces(&self) -> impl Iterator<Item = u8> + use<> {
        self.remaining_dice().take(self.dice.permutation_count().into())
    }

    fn check_checker(&self, from: u8) -> Result<(), StepError> {
        let mover = self.position().mover;
        if self.remaining_dice().next().is_none() {
            Err(StepError::Finished)
        } else if from == OFF || mover.count_on(from) == 0 {
            Err(StepError::NoChecker)
        } else if from != BAR && mover.stage() == Stage::Entering {
            Err(StepError::MustEnter)
        } else {
            Ok(())
        }
    }

    /// Only the first step of two different dice can invalidate a turn, by making the other unplayable.
    fn check_whole_turn(&self, next: &Node, die: u8) -> Result<(), StepError> {
        let other = self.dice.high() + self.dice.low() - die;
        if self.dice.is_double() || self.steps().next().is_some() || next.find_sources(other) != 0 {
            return Ok(());
        }
        let plays = self.start.plays(self.dice);
        if plays.iter().any(|play| play.after() == next.play.after()) {
            Ok(())
        } else if plays.iter().any(|play| play.steps().count() == 2) {
            Err(StepError::WastesDie(other))
        } else {
            Err(StepError::LargerDie(other))
        }
    }
}

/// Merges the errors of two dice, preferring the one that is less obvious on the board.
fn merge_errors(first: StepError, second: StepError) -> StepError {
    match (first, second) {
        (StepError::Blocked(one), StepError::Blocked(other)) if one != other => {
            StepError::BothBlocked(one, other)
        }
        (StepError::WastesDie(_) | StepError::LargerDie(_), _) => first,
        _ => second,
    }
}
