use core::{fmt, str::FromStr};

use game_core::sampling::sample_below;
use rand::Rng;

/// A roll of two dice. Their order does not matter: 3-6 is 6-3.
///
/// ```
/// use backgammon_core::Dice;
///
/// assert_eq!("3-6".parse(), Dice::new(6, 3));
/// assert_eq!(Dice::new(4, 4)?.step_distances().sum::<u8>(), 16);
/// # Ok::<(), backgammon_core::DiceError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "[u8; 2]", into = "[u8; 2]")
)]
pub struct Dice {
    high: u8,
    low: u8,
}

/// A face is outside 1 to 6, or a text is not two digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a roll is two numbers from 1 to 6")]
pub struct DiceError;

impl Dice {
    /// The 21 different rolls: 1-1, 2-1, 2-2, 3-1 and so on.
    pub const ALL: [Dice; 21] = {
        let mut all = [Dice { high: 1, low: 1 }; 21];
        let mut index = 1;
        while index < all.len() {
            let Dice { high, low } = all[index - 1];
            all[index] = if low < high {
                Dice { high, low: low + 1 }
            } else {
                Dice { high: high + 1, low: 1 }
            };
            index += 1;
        }
        all
    };

    /// Takes the two faces in either order.
    ///
    /// # Errors
    /// If a face is not 1 to 6.
    pub const fn new(first: u8, second: u8) -> Result<Self, DiceError> {
        match (first, second) {
            (1..=6, 1..=6) if first < second => Ok(Self { high: second, low: first }),
            (1..=6, 1..=6) => Ok(Self { high: first, low: second }),
            _ => Err(DiceError),
        }
    }

    /// Rolls two fair dice.
    pub fn roll(rng: &mut impl Rng) -> Self {
        let [first, second] = roll_faces(rng);
        Self { high: first.max(second), low: first.min(second) }
    }

    /// The larger face.
    pub const fn high(self) -> u8 {
        self.high
    }

    /// The smaller face.
    pub const fn low(self) -> u8 {
        self.low
    }

    /// Whether the faces are equal, which gives four moves.
    pub const fn is_double(self) -> bool {
        self.high == self.low
    }

    /// How many of the 36 ordered rolls give this roll: 1 for a double, otherwise 2.
    pub const fn permutation_count(self) -> u8 {
        if self.is_double() { 1 } else { 2 }
    }

    /// The distance of each step of the roll, larger first: two steps, or four for a double.
    pub fn step_distances(self) -> impl Iterator<Item = u8> {
        [self.high, self.low, self.low, self.low]
            .into_iter()
            .take(4 / usize::from(self.permutation_count()))
    }

    /// The roll's index in [`Dice::ALL`].
    pub const fn index(self) -> usize {
        (self.high * (self.high - 1) / 2 + self.low - 1) as usize
    }
}

/// Rolls two faces and returns them in the order generated.
pub(crate) fn roll_faces(rng: &mut impl Rng) -> [u8; 2] {
    [(); 2].map(|()| 1 + sample_below(6, rng) as u8)
}

impl TryFrom<[u8; 2]> for Dice {
    type Error = DiceError;

    fn try_from([first, second]: [u8; 2]) -> Result<Self, Self::Error> {
        Self::new(first, second)
    }
}

impl From<Dice> for [u8; 2] {
    fn from(dice: Dice) -> Self {
        [dice.high, dice.low]
    }
}

impl FromStr for Dice {
    type Err = DiceError;

    /// Parses `63` or `6-3`.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match *text.trim().as_bytes() {
            [first, second] | [first, b'-', second] => {
                Self::new(first.wrapping_sub(b'0'), second.wrapping_sub(b'0'))
            }
            _ => Err(DiceError),
        }
    }
}

impl fmt::Display for Dice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&alloc::format!("{}-{}", self.high, self.low))
    }
}
