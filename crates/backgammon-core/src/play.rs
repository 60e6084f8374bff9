use core::{array, fmt};

use crate::{BAR, Checkers, Position, checkers::pack_checker};

/// One checker moved by one die.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Step {
    /// The source, in the mover's numbering: a point or the [`BAR`](crate::BAR).
    pub from: u8,
    /// The die that it uses.
    pub die: u8,
    /// Whether it sends an opposing checker to the bar.
    pub hit: bool,
}

impl Step {
    /// The destination: a point or [`OFF`](crate::OFF).
    pub const fn to(self) -> u8 {
        self.from.saturating_sub(self.die)
    }
}

/// A whole legal turn. It displays in standard notation, such as `bar/20* 8/5(2)`.
///
/// ```
/// use backgammon_core::{Dice, Position};
///
/// let play = Position::START.parse_play(Dice::new(6, 5)?, "24/18 18/13")?;
/// assert_eq!(format!("[{play:7}]"), "[24/13  ]");
/// assert_eq!(play.steps().count(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(align(16))]
pub struct Play {
    /// The low halves of the opponent's and the mover's packed checkers, then the high halves. The
    /// unused top bits of the high halves are two stacks, with the last step lowest: of each step's
    /// die and hit flag, and of its source. A step is therefore one vector addition.
    words: [u64; 4],
}

/// The number of bits in a high half that hold checkers.
const CHECKER_BITS: u32 = 4 * (BAR as u32 + 1) - 64;
const CHECKER_MASK: u64 = (1 << CHECKER_BITS) - 1;
/// The width of each step's entry in a stack.
const STEP_BITS: u32 = 6;
const HIT_FLAG: u8 = 8;

/// What a step adds to a play, indexed by its die, and by twice its source plus 1 if it hits. The table
/// is padded so that a masked index needs no bounds check.
static STEP_DELTAS: [[Play; 64]; 8] = {
    let mut table = [[Play { words: [0; 4] }; 64]; 8];
    let mut index = 0;
    while index < 8 * 64 {
        let step =
            Step { from: (index % 64 / 2) as u8, die: (index / 64) as u8, hit: index % 2 == 1 };
        if step.from <= BAR {
            table[index / 64][index % 64] = compute_delta(step);
        }
        index += 1;
    }
    table
};

const fn compute_delta(step: Step) -> Play {
    /// The change to each half of a side's checkers when one moves, with `entry` for its stack.
    const fn move_checker(from: u8, to: u8, entry: u8) -> [u64; 2] {
        let (from, to) = (pack_checker(from), pack_checker(to));
        let high = ((to >> 64) as u64).wrapping_sub((from >> 64) as u64);
        [(to as u64).wrapping_sub(from as u64), high.wrapping_add((entry as u64) << CHECKER_BITS)]
    }
    let opponent = if step.hit {
        move_checker(BAR - step.to(), BAR, step.die | HIT_FLAG)
    } else {
        move_checker(BAR, BAR, step.die)
    };
    let mover = move_checker(step.from, step.to(), step.from);
    Play { words: [opponent[0], mover[0], opponent[1], mover[1]] }
}

impl Play {
    /// The play without steps, for the side on roll in `position`.
    #[inline]
    pub(crate) const fn pass(position: Position) -> Self {
        let (opponent, mover) = (position.opponent.0, position.mover.0);
        Self {
            words: [opponent as u64, mover as u64, (opponent >> 64) as u64, (mover >> 64) as u64],
        }
    }

    /// Appends `step`, which must be possible, to a play of at most three steps.
    #[inline(always)]
    pub(crate) fn with_step(self, Step { from, die, hit }: Step) -> Self {
        let push = |word: u64| word & CHECKER_MASK | (word & !CHECKER_MASK) << STEP_BITS;
        let words = [self.words[0], self.words[1], push(self.words[2]), push(self.words[3])];
        let delta =
            &STEP_DELTAS[usize::from(die & 7)][2 * usize::from(from & 31) + usize::from(hit)];
        Self { words: array::from_fn(|index| words[index].wrapping_add(delta.words[index])) }
    }

    /// The position that results, with the opponent on roll.
    #[inline]
    pub const fn after(&self) -> Position {
        const fn join(low: u64, high: u64) -> Checkers {
            Checkers(low as u128 | ((high & CHECKER_MASK) as u128) << 64)
        }
        Position {
            mover: join(self.words[0], self.words[2]),
            opponent: join(self.words[1], self.words[3]),
        }
    }

    /// Its steps, in an order in which they can be played. A turn that is passed has none.
    #[inline]
    pub fn steps(&self) -> impl DoubleEndedIterator<Item = Step> + use<> {
        let [_, _, dice, sources] = self.words;
        (0..4).rev().filter_map(move |index| {
            let get_entry = |word: u64| (word >> (CHECKER_BITS + STEP_BITS * index)) as u8 & 63;
            let (from, die) = (get_entry(sources), get_entry(dice));
            (from != 0).then_some(Step { from, die: die & !HIT_FLAG, hit: die & HIT_FLAG != 0 })
        })
    }
}

impl fmt::Debug for Play {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Play")
            .field("steps", &format_args!("{self}"))
            .field("after", &self.after())
            .finish()
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Play {
    /// Writes the fields `steps` and `after`.
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeStruct;
        let mut fields = serializer.serialize_struct("Play", 2)?;
        fields.serialize_field("steps", &self.steps().collect::<alloc::vec::Vec<_>>())?;
        fields.serialize_field("after", &self.after())?;
        fields.end()
    }
}
