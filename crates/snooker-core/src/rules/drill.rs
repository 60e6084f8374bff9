//! Drills: single-player exercises with a fixed layout and a target score.

use alloc::vec::Vec;

use game_core::Seat;

use crate::{Ball, Call, Colour, Frame, Layout, LayoutError, Table, Vec2};

const MAX_ATTEMPT_COUNT: usize = 10;

/// What an attempt at a drill must do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum DrillGoal {
    /// Make a break, until a stroke fails to score. The drill's score is the highest break.
    Break,
    /// Pot a ball on. This goal and those below take one stroke and score one point.
    Pot,
    /// Hit a ball on without potting or fouling, and stop the white behind the baulk line.
    Safety,
    /// Hit a ball on without potting or fouling, and leave a snooker with no full-ball contact.
    Snooker,
    /// Hit a ball on without fouling.
    Escape,
}

/// A drill as a file holds it. Not validated.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub struct DrillSpec {
    /// What each attempt must do.
    pub goal: DrillGoal,
    /// The score that passes the drill.
    pub target: u32,
    /// The white's position for each attempt: 1 to 10 of them.
    pub whites: Vec<Vec2>,
    /// The object balls, which are restored for each attempt.
    pub balls: Vec<(Colour, Vec2)>,
    /// Whether each attempt starts with the white in hand anywhere on the table.
    #[cfg_attr(feature = "serde", serde(default))]
    pub in_hand: bool,
}

/// A drill with valid counts. Its positions are validated against the table when a game starts.
///
/// ```
/// use snooker_core::{Colour, Drill, DrillGoal, DrillSpec, Options, Seed, Snooker, Vec2};
///
/// let drill = Drill::try_from(DrillSpec {
///     goal: DrillGoal::Pot,
///     target: 1,
///     whites: vec![Vec2::new(0.6, 1.7), Vec2::new(0.6, 1.9)],
///     balls: vec![(Colour::Blue, Vec2::new(0.889, 1.7845))],
///     in_hand: false,
/// })?;
/// let game = Snooker::new(&Options { drill: Some(drill), ..Options::default() }, &mut Seed(0).rng())?;
/// assert_eq!(game.state().frame.on.to_string(), "blue");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "DrillSpec", into = "DrillSpec")
)]
pub struct Drill {
    goal: DrillGoal,
    target: u32,
    whites: [Vec2; MAX_ATTEMPT_COUNT],
    attempt_count: usize,
    object_balls: Layout,
    in_hand: bool,
}

/// The progress through a drill.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct DrillProgress {
    /// The number of attempts that have ended.
    pub completed_count: usize,
    /// The highest break, or the number of successful attempts.
    pub score: u32,
    /// Whether the last stroke achieved the goal or, in a break, scored.
    pub was_successful: bool,
}

/// An invalid drill.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DrillError {
    /// `whites` is empty or too long.
    #[error("the drill's `whites` has {0} positions, and must have 1 to {MAX_ATTEMPT_COUNT}")]
    AttemptCount(usize),
    /// `balls` is empty.
    #[error("the drill's `balls` is empty")]
    NoBalls,
    /// `balls` has a white, more than 15 reds, or a colour twice.
    #[error("the drill's `balls` has too many of the colour {0}")]
    TooMany(Colour),
    /// `target` is zero or cannot be scored.
    #[error("the drill's `target` is {target}, and must be from 1 to {max}")]
    Target {
        /// The rejected value.
        target: u32,
        /// The highest possible score.
        max: u32,
    },
    /// The layout of an attempt is invalid.
    #[error("in attempt {} of the drill, {error} (0 is the white, 1 to 6 yellow to black, then the reds in order)", attempt_index + 1)]
    Layout {
        /// The index in `whites`.
        attempt_index: usize,
        /// The invalid position.
        error: LayoutError,
    },
    /// The options also set `practice`.
    #[error("`drill` and `practice` cannot both be set")]
    OnPracticeTable,
}

impl Drill {
    /// What each attempt must do.
    pub const fn goal(&self) -> DrillGoal {
        self.goal
    }

    /// The score that passes the drill.
    pub const fn target(&self) -> u32 {
        self.target
    }

    /// The number of attempts.
    pub const fn attempt_count(&self) -> usize {
        self.attempt_count
    }

    /// The balls at the start of an attempt.
    ///
    /// # Panics
    /// If `attempt_index` is not less than [`attempt_count`](Self::attempt_count).
    pub fn get_layout(&self, attempt_index: usize) -> Layout {
        let mut layout = self.object_balls;
        layout.insert(Ball::WHITE, self.whites[..self.attempt_count][attempt_index]);
        layout
    }

    pub(crate) fn create_frame(&self, attempt_index: usize) -> Frame {
        let frame = Frame::new(self.get_layout(attempt_index), Seat::First);
        if self.in_hand { frame.with_ball_in_hand() } else { frame }
    }

    pub(crate) fn validate(&self, table: &Table) -> Result<(), DrillError> {
        (0..self.attempt_count).try_for_each(|attempt_index| {
            let result = table.validate_layout(&self.get_layout(attempt_index));
            result.map_err(|error| DrillError::Layout { attempt_index, error })
        })
    }

    /// Returns `progress` after the stroke that got `call` and left `frame`.
    pub(crate) fn score_stroke(
        &self,
        table: &Table,
        progress: DrillProgress,
        call: &Call,
        frame: &Frame,
    ) -> DrillProgress {
        let is_legal_without_pot = call.foul.is_none() && call.points == 0;
        let was_successful = match self.goal {
            DrillGoal::Break | DrillGoal::Pot => call.points > 0,
            DrillGoal::Safety => {
                is_legal_without_pot
                    && frame.layout.position(Ball::WHITE).y <= table.spec().baulk_line
            }
            DrillGoal::Snooker => {
                is_legal_without_pot
                    && frame.is_snookered(table)
                    && !frame.has_full_ball_contact(table)
            }
            DrillGoal::Escape => call.foul.is_none(),
        };
        let (score, continues) = match self.goal {
            DrillGoal::Break => (
                progress.score.max(call.break_total),
                was_successful && !frame.balls_on().is_empty(),
            ),
            _ => (progress.score + u32::from(was_successful), false),
        };
        DrillProgress {
            completed_count: progress.completed_count + usize::from(!continues),
            score,
            was_successful,
        }
    }
}

impl TryFrom<DrillSpec> for Drill {
    type Error = DrillError;

    fn try_from(spec: DrillSpec) -> Result<Self, DrillError> {
        let DrillSpec { goal, target, in_hand, .. } = spec;
        let attempt_count = spec.whites.len();
        if !(1..=MAX_ATTEMPT_COUNT).contains(&attempt_count) {
            return Err(DrillError::AttemptCount(attempt_count));
        }
        let mut whites = [Vec2::ZERO; MAX_ATTEMPT_COUNT];
        whites[..attempt_count].copy_from_slice(&spec.whites);

        let mut object_balls = Layout::default();
        for (colour, position) in spec.balls {
            let unused = colour.balls() - Ball::WHITE - object_balls.balls();
            object_balls.insert(unused.first().ok_or(DrillError::TooMany(colour))?, position);
        }
        if object_balls.balls().is_empty() {
            return Err(DrillError::NoBalls);
        }
        let values = || object_balls.iter().map(|(ball, _)| ball.colour().value());
        let highest_colour = values().filter(|&value| value > 1).max().unwrap_or(0);
        let max = match goal {
            DrillGoal::Break => {
                values().sum::<u32>() + highest_colour * object_balls.red_count() as u32
            }
            _ => attempt_count as u32,
        };
        if !(1..=max).contains(&target) {
            return Err(DrillError::Target { target, max });
        }
        Ok(Drill { goal, target, whites, attempt_count, object_balls, in_hand })
    }
}

impl From<Drill> for DrillSpec {
    fn from(drill: Drill) -> Self {
        DrillSpec {
            goal: drill.goal,
            target: drill.target,
            whites: drill.whites[..drill.attempt_count].to_vec(),
            balls: drill
                .object_balls
                .iter()
                .map(|(ball, position)| (ball.colour(), position))
                .collect(),
            in_hand: drill.in_hand,
        }
    }
}
