//! The figures of a match analysis, and the performance rating (PR) that sums them up.

use core::{fmt, iter::Sum, ops::Add};

use game_core::{BySeat, Seat};

use crate::{Length, Options, PositionClass};

/// PR is the mean equity lost per decision, times this.
const PR_SCALE: f32 = 500.0;
/// eXtreme Gammon's factor for one-point matches, where errors are smaller without gammons or cube.
const ONE_POINT_FACTOR: f32 = 1.5;

/// The size of an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Severity {
    /// It loses at least 0.04.
    Doubtful,
    /// It loses at least 0.08.
    Mistake,
    /// It loses at least 0.16.
    Blunder,
}

/// The alternative that a player chose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum DecisionKind {
    /// A checker play.
    Play,
    /// A roll without a double or redouble.
    NoDouble,
    /// A double or redouble.
    Double,
    /// A take.
    Take,
    /// A drop.
    Drop,
    /// A beaver.
    Beaver,
    /// A raccoon.
    Raccoon,
    /// An offer to resign.
    Resign,
    /// The acceptance of a resignation.
    AcceptResignation,
    /// The rejection of a resignation.
    RejectResignation,
}

/// A choice that a player made.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Decision {
    /// What was chosen.
    pub kind: DecisionKind,
    /// The class of the position.
    pub class: PositionClass,
    /// The equity lost against the best alternative, on the scale of [`Stakes`](super::Stakes).
    pub loss: f32,
    /// Whether it counts towards PR. Resignations and choices between equivalent plays do not.
    pub is_counted: bool,
}

impl Decision {
    /// `None` for a choice that loses less than 0.04.
    pub fn severity(&self) -> Option<Severity> {
        [(0.16, Severity::Blunder), (0.08, Severity::Mistake), (0.04, Severity::Doubtful)]
            .into_iter()
            .find_map(|(min_loss, severity)| (self.loss >= min_loss).then_some(severity))
    }
}

/// The figures for one event.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Assessment {
    /// The seat that rolled or chose.
    pub seat: Seat,
    /// The choice, unless the play was forced or not doubling was obvious.
    pub decision: Option<Decision>,
    /// The equity of the roll minus the mean over all rolls.
    pub luck: f32,
    /// The first seat's chance afterwards of winning the match, or in money play the game.
    pub first_win_chance: f32,
}

/// A number of decisions and the equity that they lost.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ErrorTotal {
    /// The number of counted decisions.
    pub decision_count: u32,
    /// Their total loss, with that of one-point matches multiplied by 1.5.
    pub loss: f32,
}

impl ErrorTotal {
    /// The performance rating: 500 times the mean loss, or 0 without decisions. Lower is better.
    pub fn pr(&self) -> f32 {
        PR_SCALE * self.loss / self.decision_count.max(1) as f32
    }
}

impl Add for ErrorTotal {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let decision_count = self.decision_count.saturating_add(other.decision_count);
        Self { decision_count, loss: self.loss + other.loss }
    }
}

/// One player's totals over a game, a match or, by addition, many matches.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Performance {
    /// Checker plays, in the order of [`PositionClass::ALL`].
    pub by_class: [ErrorTotal; PositionClass::ALL.len()],
    /// Cube decisions.
    pub cube: ErrorTotal,
    /// The sum of [`Assessment::luck`].
    pub luck: f32,
}

impl Performance {
    /// Totals both players' `assessments`, which come from a match played with `options`.
    pub fn from_assessments<'a>(
        assessments: impl IntoIterator<Item = &'a Assessment>,
        options: &Options,
    ) -> BySeat<Self> {
        let factor = if options.length == Length::Points(1) { ONE_POINT_FACTOR } else { 1.0 };
        let mut totals = BySeat::<Self>::default();
        for assessment in assessments {
            let performance = &mut totals[assessment.seat];
            performance.luck += assessment.luck;
            let Some(decision) = assessment.decision.filter(|decision| decision.is_counted) else {
                continue;
            };
            let total = match decision.kind {
                DecisionKind::Play => &mut performance.by_class[decision.class as usize],
                _ => &mut performance.cube,
            };
            *total = *total + ErrorTotal { decision_count: 1, loss: factor * decision.loss };
        }
        totals
    }

    /// The total over all checker plays.
    pub fn checker(&self) -> ErrorTotal {
        self.by_class.into_iter().fold(ErrorTotal::default(), Add::add)
    }

    /// The total over checker plays and cube decisions.
    pub fn overall(&self) -> ErrorTotal {
        self.checker() + self.cube
    }

    /// The overall performance rating.
    pub fn pr(&self) -> f32 {
        self.overall().pr()
    }
}

impl Add for Performance {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            by_class: core::array::from_fn(|index| self.by_class[index] + other.by_class[index]),
            cube: self.cube + other.cube,
            luck: self.luck + other.luck,
        }
    }
}

impl Sum for Performance {
    fn sum<I: Iterator<Item = Self>>(performances: I) -> Self {
        performances.fold(Self::default(), Add::add)
    }
}

/// eXtreme Gammon's name for a range of performance ratings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Grade {
    /// Up to 2.5.
    WorldChampion,
    /// Up to 5.
    WorldClass,
    /// Up to 7.5.
    Expert,
    /// Up to 12.5.
    Advanced,
    /// Up to 17.5.
    Intermediate,
    /// Up to 22.5.
    Casual,
    /// Up to 30.
    Beginner,
    /// Above 30.
    Distracted,
}

impl Grade {
    /// Returns the grade of a performance rating.
    pub fn from_pr(pr: f32) -> Self {
        match pr {
            ..=2.5 => Self::WorldChampion,
            ..=5.0 => Self::WorldClass,
            ..=7.5 => Self::Expert,
            ..=12.5 => Self::Advanced,
            ..=17.5 => Self::Intermediate,
            ..=22.5 => Self::Casual,
            ..=30.0 => Self::Beginner,
            _ => Self::Distracted,
        }
    }
}

impl fmt::Display for Grade {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::WorldChampion => "world champion",
            Self::WorldClass => "world class",
            Self::Expert => "expert",
            Self::Advanced => "advanced",
            Self::Intermediate => "intermediate",
            Self::Casual => "casual",
            Self::Beginner => "beginner",
            Self::Distracted => "distracted",
        })
    }
}
