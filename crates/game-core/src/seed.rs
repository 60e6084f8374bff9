use rand::{Rng, SeedableRng};

/// The generator behind every [`Seed`]. It gives the same numbers on every platform.
///
/// It is not cryptographic. A server that must keep players from predicting outcomes passes a
/// stronger generator to [`Rules::resolve`](crate::Rules::resolve).
pub type GameRng = rand::rngs::Xoshiro256PlusPlus;

/// The seed of all randomness in one game.
///
/// ```
/// use game_core::{Seed, rand::Rng};
///
/// assert_eq!(Seed(7).rng().next_u64(), Seed(7).rng().next_u64());
/// assert_ne!(Seed(7).child(0), Seed(7).child(1));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct Seed(pub u64);

impl Seed {
    /// A generator that starts from this seed.
    pub fn rng(self) -> GameRng {
        GameRng::seed_from_u64(self.0)
    }

    /// Derives an independent seed for each `index`: each move of a game, or each game of a batch.
    #[must_use]
    pub fn child(self, index: u64) -> Seed {
        // Hashing first makes `Seed(1).child(0)` differ from `Seed(0).child(1)`.
        Seed(self.rng().next_u64().wrapping_add(index))
    }
}
