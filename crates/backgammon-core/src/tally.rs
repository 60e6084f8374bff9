use crate::Dice;

/// The count of each roll, for comparison with fair dice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Tally([u32; 21]);

impl Tally {
    /// Counts one more roll.
    pub fn record(&mut self, dice: Dice) {
        self.0[dice.index()] = self.0[dice.index()].saturating_add(1);
    }

    /// The number of rolls.
    pub fn roll_count(&self) -> u64 {
        self.sum_observed(|_| 1)
    }

    /// Sums `measure` over the recorded rolls, such as 1 for each double or the pips of each.
    pub fn sum_observed(&self, measure: impl Fn(Dice) -> u8) -> u64 {
        Dice::ALL
            .iter()
            .zip(self.0)
            .map(|(&dice, count)| u64::from(measure(dice)) * u64::from(count))
            .sum()
    }

    /// Returns the expectation of [`sum_observed`](Self::sum_observed) for as many rolls of fair dice.
    pub fn sum_expected(&self, measure: impl Fn(Dice) -> u8) -> f64 {
        Tally(Dice::ALL.map(|dice| dice.permutation_count().into())).sum_observed(measure) as f64
            * self.roll_count() as f64
            / 36.0
    }
}

impl core::iter::Sum for Tally {
    fn sum<I: Iterator<Item = Tally>>(tallies: I) -> Tally {
        tallies.fold(Tally::default(), |sum, tally| {
            Tally(core::array::from_fn(|roll| sum.0[roll].saturating_add(tally.0[roll])))
        })
    }
}
