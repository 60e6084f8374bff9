//! The value of each result of a game, given the score, the cube and the rules.

use core::array;

use game_core::Seat;

use super::{Chances, match_equity::get_match_equity};
use crate::{Length, Options, Setup, Win};

/// The number of cube values that a search distinguishes, starting with the current one.
const LEVEL_COUNT: usize = 6;

/// The score, the cube and the rules, as the side on roll sees them.
///
/// Equities are scaled so that winning a single game at the current cube value is 1 and losing it
/// is -1, in a match as in money play.
///
/// ```
/// use backgammon_core::{Options, Seat, ai::Stakes};
///
/// let stakes = Stakes::new(&Options::default().into(), Seat::First);
/// assert_eq!(stakes.to_match_chance(0.0), Some(0.5));
/// assert_eq!(Stakes::cubeless().to_match_chance(0.0), None);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Stakes {
    /// Indexed by side (the root's mover first), by further doubles, and by kind of win.
    win_points: [[[f32; 3]; LEVEL_COUNT]; 2],
    /// For each side, the number of levels from which it may double.
    live_level_counts: [usize; 2],
    owner: Option<usize>,
    has_cube: bool,
    uses_jacoby: bool,
    allows_beaver: bool,
    /// The match winning chances after a single loss and after a single win.
    match_chances: Option<[f32; 2]>,
}

/// The cube at one node of a search, and the side on roll there.
#[derive(Clone, Copy)]
pub(super) struct CubeState {
    side: usize,
    level: usize,
    owner: Option<usize>,
}

impl CubeState {
    /// The same cube with the other side on roll.
    pub fn swapped(self) -> Self {
        Self { side: 1 - self.side, ..self }
    }

    /// The cube after the side on roll doubles and the opponent takes.
    pub fn doubled(self) -> Self {
        Self { side: self.side, level: self.level + 1, owner: Some(1 - self.side) }
    }
}

impl Stakes {
    /// Money play without the cube.
    pub fn cubeless() -> Self {
        let options = Options { length: Length::Unlimited, cube: false, ..Options::default() };
        Self::new(&options.into(), Seat::First)
    }

    /// The stakes of `seat` in `setup`.
    pub fn new(setup: &Setup, seat: Seat) -> Self {
        let Setup { options, cube, score, .. } = *setup;
        let seats = [seat, seat.other()];
        let away =
            options.length.points().map(|length| seats.map(|it| length.saturating_sub(score[it])));
        let is_post_crawford =
            options.cube && (!options.crawford || setup.count_at_match_point() > 0);
        let get_match_chance = |winner: usize, points: u32| {
            let mut away = away?;
            away[winner] = away[winner].saturating_sub(points);
            Some(get_match_equity(away[0], away[1], is_post_crawford))
        };
        let singles = get_match_chance(1, cube.value).zip(get_match_chance(0, cube.value));
        let get_points = |winner: usize, multiplier: u32| match singles {
            // At a very lopsided score the table no longer distinguishes the results.
            Some((lost, won)) if won - lost > 1e-9 => {
                let chance = get_match_chance(winner, cube.value.saturating_mul(multiplier));
                let equity = (2.0 * chance.unwrap_or(won) - won - lost) / (won - lost);
                (if winner == 0 { equity } else { -equity } as f32).max(1.0)
            }
            _ => multiplier as f32,
        };
        let has_cube = options.cube && !setup.crawford_game;
        let count_live_levels = |side: usize| {
            let limit = away.map_or(u32::MAX, |away| away[side]).min(options.max_cube());
            let is_live = |level: &usize| u64::from(cube.value) << level < limit.into();
            (0..LEVEL_COUNT - 1).take_while(|level| has_cube && is_live(level)).count()
        };
        let live_level_counts = array::from_fn(count_live_levels);
        Self {
            win_points: array::from_fn(|side| {
                array::from_fn(|level| {
                    Win::ALL.map(|win| get_points(side, win.multiplier() << level))
                })
            }),
            live_level_counts,
            owner: cube.owner.map(|owner| usize::from(owner != seat)),
            has_cube,
            uses_jacoby: options.uses_jacoby(),
            allows_beaver: options.uses_beavers() && live_level_counts[1] > 1,
            match_chances: singles.map(|(lost, won)| [lost as f32, won as f32]),
        }
    }

    /// The same score and cube value, but neither side may double for the rest of this game.
    #[must_use]
    pub fn without_cube(&self) -> Self {
        Self {
            live_level_counts: [0; 2],
            has_cube: false,
            uses_jacoby: false,
            allows_beaver: false,
            ..self.clone()
        }
    }

    /// Converts `equity` to the chance of winning the match. Returns `None` in money play.
    pub fn to_match_chance(&self, equity: f32) -> Option<f32> {
        self.match_chances
            .map(|[lost, won]| (lost + (won - lost) * (equity + 1.0) / 2.0).clamp(0.0, 1.0))
    }

    pub(super) fn root_cube(&self) -> CubeState {
        CubeState { side: 0, level: 0, owner: self.owner }
    }

    pub(super) fn has_cube(&self) -> bool {
        self.has_cube
    }

    pub(super) fn allows_beaver(&self) -> bool {
        self.allows_beaver
    }

    pub(super) fn may_double(&self, cube: CubeState) -> bool {
        cube.owner != Some(1 - cube.side) && cube.level < self.live_level_counts[cube.side]
    }

    /// Whether either side may double later in the game.
    pub(super) fn is_cube_live(&self, cube: CubeState) -> bool {
        self.may_double(cube) || self.may_double(cube.swapped())
    }

    /// Whether this is money play, with no cube limit within reach.
    pub(super) fn is_unlimited_money(&self) -> bool {
        self.match_chances.is_none() && self.live_level_counts[0] == LEVEL_COUNT - 1
    }

    /// Whether the Jacoby rule cancels gammons while the cube stays at `cube`.
    pub(super) fn ignores_gammons(&self, cube: CubeState) -> bool {
        self.uses_jacoby && cube.owner.is_none()
    }

    /// Returns the equity of `win` for the side on roll.
    pub(super) fn get_win_points(&self, cube: CubeState, win: Win) -> f32 {
        let win = if self.ignores_gammons(cube) { Win::Single } else { win };
        self.win_points[cube.side][cube.level][win as usize - 1]
    }

    /// Returns the expected points that the side on roll wins, not subtracting its losses.
    pub(super) fn compute_expected_gain(&self, cube: CubeState, chances: Chances) -> f32 {
        let [single, gammon, backgammon] = Win::ALL.map(|win| self.get_win_points(cube, win));
        chances.win * single
            + chances.win_gammon * (gammon - single)
            + chances.win_backgammon * (backgammon - gammon)
    }

    /// Returns the equity of the side on roll if the cube is never turned again.
    pub(super) fn compute_dead_cube_equity(&self, cube: CubeState, chances: Chances) -> f32 {
        self.compute_expected_gain(cube, chances)
            - self.compute_expected_gain(cube.swapped(), chances.swapped())
    }
}
