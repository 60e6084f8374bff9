//! Random sampling whose results are the same on every platform and in every release.
//!
//! `rand` may change what its distributions return in any minor version. Whatever a shared seed
//! must reproduce, such as a deal, a spawn or a dice roll, uses these functions instead. They
//! depend only on the generator's raw output, and test vectors pin them.
//!
//! ```
//! use game_core::{Seed, sampling};
//!
//! let mut rng = Seed(42).rng();
//! assert_eq!(1 + sampling::sample_below(6, &mut rng), 5);
//!
//! let mut cards = ['A', 'K', 'Q', 'J'];
//! sampling::shuffle(&mut cards, &mut rng);
//! ```

use rand::Rng;

/// Returns a uniform integer in `0..bound`, by Canon's method. The bias is below `bound / 2^64`.
///
/// # Panics
/// If `bound` is 0.
#[inline]
pub fn sample_below(bound: u32, rng: &mut impl Rng) -> u32 {
    assert!(bound > 0, "`bound` must be positive");
    // A 32.32 fixed-point number in `0..bound`.
    let mut scaled = u64::from(rng.next_u32()) * u64::from(bound);
    // A second word is read only if it could carry into the integer part.
    if scaled as u32 > bound.wrapping_neg() {
        scaled += (u64::from(rng.next_u32()) * u64::from(bound)) >> 32;
    }
    (scaled >> 32) as u32
}

/// Returns a uniform index in `0..len`.
///
/// # Panics
/// If `len` is 0 or exceeds `u32::MAX`.
#[inline]
pub fn sample_index(len: usize, rng: &mut impl Rng) -> usize {
    sample_below(u32::try_from(len).expect("`len` must fit in a u32"), rng) as usize
}

/// Returns `true` with probability 1/2.
#[inline]
pub fn sample_bool(rng: &mut impl Rng) -> bool {
    rng.next_u32() >> 31 == 1
}

/// Returns `true` with probability `numerator / denominator`, or always if that is at least 1.
#[inline]
pub fn sample_ratio(numerator: u32, denominator: u32, rng: &mut impl Rng) -> bool {
    const TWO_TO_THE_64: f64 = (1u128 << 64) as f64;
    let probability = f64::from(numerator) / f64::from(denominator);
    numerator >= denominator || rng.next_u64() < (probability * TWO_TO_THE_64) as u64
}

/// Returns a uniformly chosen element of `items`, or `None` if it is empty.
///
/// # Panics
/// If `items` has more than `u32::MAX` elements.
#[inline]
pub fn choose<'a, T>(items: &'a [T], rng: &mut impl Rng) -> Option<&'a T> {
    (!items.is_empty()).then(|| &items[sample_index(items.len(), rng)])
}

/// Like [`choose`], for an iterator of known length. A single item is returned without using `rng`.
#[inline]
pub fn choose_exact<I: ExactSizeIterator>(mut items: I, rng: &mut impl Rng) -> Option<I::Item> {
    let index = if items.len() > 1 { sample_index(items.len(), rng) } else { 0 };
    items.nth(index)
}

/// Like [`choose`], for an iterator of unknown length, by reservoir sampling.
pub fn choose_reservoir<I: Iterator>(items: I, rng: &mut impl Rng) -> Option<I::Item> {
    let mut bits = BitStream { rng, word: 0, remaining_count: 0 };
    items.zip(1..).filter(|&(_, count)| bits.sample_one_in(count)).last().map(|(item, _)| item)
}

/// Permutes `items` uniformly.
///
/// # Panics
/// If `items` has more than `u32::MAX` elements.
pub fn shuffle<T>(items: &mut [T], rng: &mut impl Rng) {
    partial_shuffle(items, items.len(), rng);
}

/// Moves `count` uniformly chosen elements to the end of `items`, in random order, and returns
/// them. A `count` above the length selects every element.
///
/// # Panics
/// If `items` has more than `u32::MAX` elements.
pub fn partial_shuffle<'a, T>(items: &'a mut [T], count: usize, rng: &mut impl Rng) -> &'a mut [T] {
    let len = u32::try_from(items.len()).expect("the length of `items` must fit in a u32");
    let start = items.len().saturating_sub(count);
    // Fisher-Yates: element `index` swaps with one of `0..=index`. Consecutive swaps share one
    // sample, as its mixed-radix digits, while the product of their bounds fits in a u32.
    let mut index = start.max(1) as u32;
    while index < len {
        let (mut product, mut batch_end) = (index + 1, index + 1);
        while let Some(next) = batch_end.checked_add(1).and_then(|bound| product.checked_mul(bound))
        {
            (product, batch_end) = (next, batch_end + 1);
        }
        let mut digits = sample_below(product, rng);
        while index < batch_end.min(len) {
            items.swap(index as usize, (digits % (index + 1)) as usize);
            digits /= index + 1;
            index += 1;
        }
    }
    &mut items[start..]
}

/// Yields a generator's 32-bit words one bit at a time, most significant bit first.
struct BitStream<'a, R> {
    rng: &'a mut R,
    word: u32,
    remaining_count: u32,
}

impl<R: Rng> BitStream<'_, R> {
    fn next_bit(&mut self) -> bool {
        if self.remaining_count == 0 {
            (self.word, self.remaining_count) = (self.rng.next_u32(), u32::BITS);
        }
        self.remaining_count -= 1;
        (self.word >> self.remaining_count) & 1 == 1
    }

    /// Whether the binary fraction formed by the next bits is below `1 / denominator`. Reads only
    /// the bits that decide it.
    fn sample_one_in(&mut self, denominator: u64) -> bool {
        let mut numerator = 1;
        while numerator < denominator {
            numerator *= 2;
            if self.next_bit() {
                if numerator <= denominator {
                    return false;
                }
                numerator -= denominator;
            }
        }
        true
    }
}
