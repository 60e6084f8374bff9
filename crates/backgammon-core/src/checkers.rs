use core::fmt;

use crate::PositionError;

/// The point number of checkers that have been borne off.
pub const OFF: u8 = 0;
/// The point number of the bar.
pub const BAR: u8 = 25;
/// The number of checkers of each side.
pub const CHECKER_COUNT: u8 = 15;

/// The points of one side's 15 checkers.
///
/// Points are numbered from that side's perspective: it enters from the [`BAR`], moves from point 24 down
/// to point 1, and bears [`OFF`]. Its point `n` is the opponent's point `25 - n`.
///
/// ```
/// use backgammon_core::{Checkers, OFF};
///
/// let checkers = Checkers::new([(6, 2), (1, 1)])?;
/// assert_eq!((checkers.pip_count(), checkers.count_on(OFF)), (13, 12));
/// # Ok::<(), backgammon_core::PositionError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "[u8; 26]", into = "[u8; 26]")
)]
// Four bits per point, so that a move is one addition.
pub struct Checkers(pub(crate) u128);

/// One side's progress, which determines the moves that it may make.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stage {
    /// It has a checker on the bar, which must enter before any other moves.
    Entering,
    /// It is bringing its checkers home.
    Normal,
    /// All its checkers are home, so it may bear off.
    AllHome,
    /// It has borne off every checker.
    Won,
}

/// Packs one checker on `point`.
pub(crate) const fn pack_checker(point: u8) -> u128 {
    1 << (4 * point)
}

pub(crate) const LOW_BITS: u128 = u128::MAX / 15;

impl Checkers {
    /// The standard start.
    pub const START: Checkers = Checkers(
        2 * pack_checker(24) + 5 * pack_checker(13) + 3 * pack_checker(8) + 5 * pack_checker(6),
    );

    /// The start of Nackgammon: one checker each from points 13 and 6 is moved to point 23.
    pub const NACKGAMMON: Checkers =
        Checkers(Self::START.0 + 2 * pack_checker(23) - pack_checker(13) - pack_checker(6));

    /// Puts `count` checkers on each `(point, count)`. The rest of the 15 are off.
    ///
    /// # Errors
    /// If a point is above [`BAR`], or the counts add up to more than 15.
    pub fn new(stacks: impl IntoIterator<Item = (u8, u8)>) -> Result<Self, PositionError> {
        let (mut packed, mut remaining_count) = (0, CHECKER_COUNT);
        for (point, count) in stacks {
            if point > BAR {
                return Err(PositionError::NoSuchPoint(point));
            }
            remaining_count =
                remaining_count.checked_sub(count).ok_or(PositionError::TooManyCheckers)?;
            packed += pack_checker(point) * u128::from(count);
        }
        Ok(Self(packed + u128::from(remaining_count)))
    }

    /// Counts the checkers on `point`. Returns 0 if `point` is above [`BAR`].
    pub const fn count_on(self, point: u8) -> u8 {
        if point > BAR { 0 } else { (self.0 >> (4 * point)) as u8 & 15 }
    }

    /// Iterates over the occupied points as `(point, count)`, from [`OFF`] up to the [`BAR`].
    pub fn stacks(self) -> impl DoubleEndedIterator<Item = (u8, u8)> {
        (OFF..=BAR).map(move |point| (point, self.count_on(point))).filter(|&(_, count)| count > 0)
    }

    /// The total distance that the checkers must move to bear off.
    pub fn pip_count(self) -> u16 {
        self.stacks().map(|(point, count)| u16::from(point) * u16::from(count)).sum()
    }

    /// The highest occupied point, or [`OFF`] if all checkers are off.
    pub const fn rearmost_point(self) -> u8 {
        (self.0.ilog2() / 4) as u8
    }

    /// This side's progress.
    pub const fn stage(self) -> Stage {
        match self.rearmost_point() {
            OFF => Stage::Won,
            1..=6 => Stage::AllHome,
            BAR => Stage::Entering,
            _ => Stage::Normal,
        }
    }

    /// A bit for each point but [`OFF`] that holds a checker.
    #[inline]
    pub(crate) fn occupied_mask(self) -> u32 {
        let pairs = self.0 | self.0 >> 2;
        gather_nibble_bits(pairs | pairs >> 1) & !1
    }

    /// A bit for each point but [`OFF`] that holds two checkers or more.
    #[inline]
    pub(crate) fn made_mask(self) -> u32 {
        gather_nibble_bits(self.0 >> 1 | self.0 >> 2 | self.0 >> 3) & !1
    }

    /// The masks of the occupied points and of the made ones, in the opponent's numbering.
    #[inline(always)]
    pub(crate) fn compute_mirrored_masks(self) -> [u32; 2] {
        let at_least_two = self.0 >> 1 | self.0 >> 2 | self.0 >> 3;
        [self.0 | at_least_two, at_least_two].map(gather_mirrored_nibble_bits)
    }

    /// The masks of the points that hold at least two, three and four checkers.
    #[inline(always)]
    pub(crate) fn compute_stack_masks(self) -> [u32; 3] {
        let at_least_four = self.0 >> 2 | self.0 >> 3;
        let at_least_three = at_least_four | self.0 & self.0 >> 1;
        [self.made_mask(), gather_nibble_bits(at_least_three), gather_nibble_bits(at_least_four)]
    }
}

/// Compacts the lowest bit of each nibble of `bits` into consecutive bits.
#[inline]
fn gather_nibble_bits(bits: u128) -> u32 {
    // One multiplication compacts each 16-bit lane, and another joins the lanes. Neither carries.
    let gather_half = |bits: u64| {
        let lanes = (bits & LOW_BITS as u64).wrapping_mul(0x249) & 0x1e00_1e00_1e00_1e00;
        (lanes.wrapping_mul(0x80_0800_8008) >> 48) as u32
    };
    gather_half(bits as u64) | gather_half((bits >> 64) as u64) << 16
}

/// Like [`gather_nibble_bits`], but nibble `n` becomes bit `BAR - n`.
#[inline]
fn gather_mirrored_nibble_bits(bits: u128) -> u32 {
    let gather_half = |bits: u64| {
        let lanes = (bits & LOW_BITS as u64).wrapping_mul(0x8421) >> 12 & 0x000f_000f_000f_000f;
        (lanes.wrapping_mul(0x1000_0100_0010_0001) >> 48) as u32
    };
    (gather_half(bits as u64) << 16 | gather_half((bits >> 64) as u64)) >> (31 - BAR)
}

impl TryFrom<[u8; 26]> for Checkers {
    type Error = PositionError;

    /// Takes the checker count of each point. Checkers that are not listed are off.
    fn try_from(counts: [u8; 26]) -> Result<Self, Self::Error> {
        Self::new((OFF..).zip(counts))
    }
}

impl From<Checkers> for [u8; 26] {
    fn from(checkers: Checkers) -> Self {
        core::array::from_fn(|point| checkers.count_on(point as u8))
    }
}

impl fmt::Debug for Checkers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.stacks().rev()).finish()
    }
}
