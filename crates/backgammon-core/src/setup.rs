use game_core::{BySeat, Seat};

use crate::{
    BAR, Checkers, Dice, Illegal, Length, MAX_LENGTH, Options, Position, PositionError, Stage, Win,
};

/// The highest value of the cube.
pub const MAX_CUBE: u32 = 4096;

/// The doubling cube.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Cube {
    /// The points for a single game: a power of two.
    pub value: u32,
    /// The only seat that may double next, or `None` while either may.
    pub owner: Option<Seat>,
}

impl Cube {
    /// The cube at the start of a game.
    pub const CENTRED: Cube = Cube { value: 1, owner: None };

    /// Converts a base-2 exponent that is positive if the first seat owns the cube, and negative if
    /// the second does. A huge exponent gives a value above [`MAX_CUBE`].
    pub(crate) fn from_signed_exponent(exponent: i32) -> Self {
        let owner = if exponent > 0 { Seat::First } else { Seat::Second };
        Self {
            value: 1 << exponent.unsigned_abs().min(16),
            owner: (exponent != 0).then_some(owner),
        }
    }
}

/// The next step of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Phase {
    /// The opening roll, one die each.
    Opening,
    /// This seat is to roll or double.
    Roll(Seat),
    /// This seat has doubled or raccooned, and the other is to take or drop.
    Doubled(Seat),
    /// This seat is to play these dice.
    Move(Seat, Dice),
    /// The game has ended. Unless the match has too, the next one is to start.
    Ended(GameResult),
}

impl Phase {
    /// The seat whose roll it is, while a game is in progress.
    pub const fn on_roll(self) -> Option<Seat> {
        match self {
            Phase::Roll(seat) | Phase::Doubled(seat) | Phase::Move(seat, _) => Some(seat),
            Phase::Opening | Phase::Ended(_) => None,
        }
    }
}

/// The winner, size and score of a finished game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct GameResult {
    /// The winning seat.
    pub winner: Seat,
    /// The kind of win, even where the Jacoby rule keeps it from counting.
    pub win: Win,
    /// The cause of the game's end.
    pub ending: Ending,
    /// The points that the winner scored.
    pub points: u32,
}

/// The cause of a game's end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Ending {
    /// The winner bore off the last checker.
    BorneOff,
    /// The loser refused a double.
    Dropped,
    /// The loser resigned.
    Resigned,
    /// An imported game was forfeited or settled.
    Awarded,
}

/// An offer to resign a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Resignation {
    /// The resigning seat.
    pub seat: Seat,
    /// The size of the win offered to the opponent.
    pub win: Win,
}

/// A snapshot of a match as unvalidated data: the contents of an XGID.
/// [`Match::new`](crate::Match::new) validates it.
///
/// ```
/// use backgammon_core::{BySeat, Match, Options, Setup};
///
/// let setup = Setup { score: BySeat::new(2, 3), ..Options::default().into() };
/// assert_eq!(Match::new(setup)?.now().score.second, 3);
/// assert!(Match::new(Setup { score: BySeat::new(5, 0), ..setup }).is_err());
/// # Ok::<(), backgammon_core::SetupError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Setup {
    /// The rules.
    pub options: Options,
    /// Each side's checkers, in its own numbering.
    pub checkers: BySeat<Checkers>,
    /// The points won so far.
    pub score: BySeat<u32>,
    /// The doubling cube. An offered double counts only once it is taken.
    pub cube: Cube,
    /// Whether this is the Crawford game.
    pub crawford_game: bool,
    /// The next step of the game.
    pub phase: Phase,
    /// An offer that must be answered before the game goes on.
    pub resignation: Option<Resignation>,
    /// Whether the seat in [`Phase::Roll`] has just been beavered, and may still drop or raccoon.
    /// The cube already shows the beaver.
    #[cfg_attr(feature = "serde", serde(default))]
    pub is_beavered: bool,
}

/// The reason that a [`Setup`] is invalid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SetupError {
    /// The match or session is empty, or longer than [`MAX_LENGTH`].
    #[error("the length must be from 1 to {MAX_LENGTH}")]
    Length,
    /// The checkers are not a valid position.
    #[error(transparent)]
    Position(#[from] PositionError),
    /// The game has already ended.
    #[error("that game is already over")]
    GameOver,
    /// Neither side can ever enter.
    #[error("both sides are on the bar against a closed board, so neither can ever move")]
    Deadlock,
    /// This score has already won the match, or is above [`MAX_LENGTH`].
    #[error("the score {0} must be below the match length, and at most {MAX_LENGTH}")]
    Score(u32),
    /// The cube is no power of two, or is above this limit.
    #[error("the cube must show a power of two up to {0}")]
    CubeValue(u32),
    /// [`Options::cube_limit`] is this value, which is not a power of two from 2 to [`MAX_CUBE`].
    #[error("cube_limit is {0}, but must be a power of two from 2 to {MAX_CUBE}")]
    CubeLimit(u32),
    /// The result, game number or stop flag of a deserialised match contradicts its state.
    #[error("the match's result, game number or stop flag contradicts its state")]
    Inconsistent,
    /// The cube is turned or offered where the rules forbid it.
    #[error("the cube cannot have been offered or turned in this game")]
    Cube,
    /// The score or the options allow no Crawford game.
    #[error("in the Crawford game exactly one player is a point from winning")]
    Crawford,
}

impl From<Options> for Setup {
    /// The start of the first game.
    fn from(options: Options) -> Self {
        Self {
            options,
            checkers: BySeat::from_fn(|_| options.variant.initial_checkers()),
            score: BySeat::default(),
            cube: Cube::CENTRED,
            crawford_game: false,
            phase: Phase::Opening,
            resignation: None,
            is_beavered: false,
        }
    }
}

impl Setup {
    /// Returns the board from the perspective of `seat`.
    pub(crate) fn get_position(&self, seat: Seat) -> Position {
        Position { mover: self.checkers[seat], opponent: self.checkers[seat.other()] }
    }

    pub(crate) fn set_position(&mut self, seat: Seat, position: Position) {
        self.checkers[seat] = position.mover;
        self.checkers[seat.other()] = position.opponent;
    }

    /// Counts the players who are one point from winning the match.
    pub(crate) fn count_at_match_point(&self) -> usize {
        let needs_one =
            |&seat: &Seat| self.options.length.points() == self.score[seat].checked_add(1);
        Seat::BOTH.into_iter().filter(needs_one).count()
    }

    /// Whether a raccoon awaits its answer: [`Phase::Doubled`] while the other seat owns the cube.
    pub fn is_raccooned(&self) -> bool {
        matches!(self.phase, Phase::Doubled(seat) if self.cube.owner == Some(seat.other()))
    }

    /// Returns the number of times that the cube has been offered without a final answer: 1 for a
    /// double, 2 for a beaver, 3 for a raccoon, otherwise 0.
    pub fn count_pending_doubles(&self) -> u32 {
        match self.phase {
            Phase::Doubled(_) if self.is_raccooned() => 3,
            Phase::Doubled(_) => 1,
            _ => 2 * u32::from(self.is_beavered),
        }
    }

    /// Returns the value that the cube has once any pending offer is accepted.
    pub fn get_offered_cube_value(&self) -> u32 {
        self.cube.value << u32::from(matches!(self.phase, Phase::Doubled(_)))
    }

    /// Returns the cube as it was before any pending double, beaver and raccoon.
    pub(crate) fn get_cube_before_offers(&self) -> Cube {
        match self.cube.value / 4 {
            _ if self.count_pending_doubles() < 2 => self.cube,
            value => Cube { value, owner: self.phase.on_roll().filter(|_| value > 1) },
        }
    }

    /// Checks that the cube is available to `seat`.
    pub(crate) fn check_cube(&self, seat: Seat) -> Result<(), Illegal> {
        if !self.options.cube {
            Err(Illegal::NoCube)
        } else if self.crawford_game {
            Err(Illegal::Crawford)
        } else if self.cube.owner == Some(seat.other()) {
            Err(Illegal::CubeOwned)
        } else {
            self.check_cube_limit(2)
        }
    }

    /// Checks that the cube's value can be multiplied by `factor`.
    pub(crate) fn check_cube_limit(&self, factor: u32) -> Result<(), Illegal> {
        let limit = self.options.max_cube();
        if self.cube.value * factor > limit { Err(Illegal::CubeLimit(limit)) } else { Ok(()) }
    }

    /// Whether the checkers are those of a game before its opening roll.
    pub(crate) fn has_initial_checkers(&self) -> bool {
        let BySeat { first, second } = self.checkers;
        first == second && [Checkers::START, Checkers::NACKGAMMON].contains(&first)
    }

    /// Checks that a match can start here.
    pub(crate) fn validate(&self) -> Result<(), SetupError> {
        let max_score = self.score.first.max(self.score.second);
        if self.options.is_money() && max_score > MAX_LENGTH.into() {
            return Err(SetupError::Score(max_score));
        }
        self.validate_game_in_progress()
    }

    pub(crate) fn validate_game_in_progress(&self) -> Result<(), SetupError> {
        if let Length::Points(length) | Length::Games(length) = self.options.length
            && !(1..=MAX_LENGTH).contains(&length)
        {
            return Err(SetupError::Length);
        }
        let max_score = self.score.first.max(self.score.second);
        if self.options.length.points().is_some_and(|length| max_score >= length) {
            return Err(SetupError::Score(max_score));
        }
        self.validate_checkers()?;
        if self.crawford_game && !(self.options.crawford && self.count_at_match_point() == 1) {
            return Err(SetupError::Crawford);
        }
        self.validate_cube()
    }

    fn validate_checkers(&self) -> Result<(), SetupError> {
        let BySeat { first, second } = self.checkers;
        Position::new(first, second)?;
        if matches!(self.phase, Phase::Ended(_))
            || [first, second].map(Checkers::stage).contains(&Stage::Won)
        {
            return Err(SetupError::GameOver);
        }
        let is_on_bar_with_closed_board = |side: Checkers| {
            side.count_on(BAR) > 0 && (1..=6).all(|point| side.count_on(point) >= 2)
        };
        if is_on_bar_with_closed_board(first) && is_on_bar_with_closed_board(second) {
            return Err(SetupError::Deadlock);
        }
        Ok(())
    }

    fn validate_cube(&self) -> Result<(), SetupError> {
        let Setup { options, cube, .. } = *self;
        if let Some(limit) = options.cube_limit
            && !(limit.is_power_of_two() && (2..=MAX_CUBE).contains(&limit))
        {
            return Err(SetupError::CubeLimit(limit));
        }
        if !cube.value.is_power_of_two() || cube.value > options.max_cube() {
            return Err(SetupError::CubeValue(options.max_cube()));
        }
        let follows_beaver = |doubler: Seat| {
            options.uses_beavers() && cube.value >= 4 && cube.owner == Some(doubler.other())
        };
        let is_offer_valid = match self.phase {
            Phase::Roll(seat) if self.is_beavered => follows_beaver(seat),
            _ if self.is_beavered => false,
            Phase::Doubled(seat) if self.is_raccooned() => {
                follows_beaver(seat) && options.raccoons && self.check_cube_limit(2).is_ok()
            }
            Phase::Doubled(seat) => self.check_cube(seat).is_ok(),
            _ => true,
        };
        let is_cube_usable = options.cube && !self.crawford_game;
        if is_offer_valid && (is_cube_usable || cube == Cube::CENTRED) {
            Ok(())
        } else {
            Err(SetupError::Cube)
        }
    }
}
