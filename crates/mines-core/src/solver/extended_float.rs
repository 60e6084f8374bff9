//! Floating point for layout counts, which reach 10^3000 on the largest board.

use core::{
    f64::consts::LN_2,
    iter::Sum,
    ops::{Add, Mul},
};

const RADIX_BITS: i32 = 256;
const RADIX: f64 = f64::from_bits((1023 + RADIX_BITS as u64) << 52);
const SQRT_RADIX: f64 = f64::from_bits((1023 + RADIX_BITS as u64 / 2) << 52);

/// A non-negative number with the precision of `f64` and an extended exponent range.
#[derive(Clone, Copy, Debug)]
pub struct ExtendedFloat {
    mantissa: f64,
    exponent: i32,
}

impl ExtendedFloat {
    pub const ZERO: ExtendedFloat = ExtendedFloat { mantissa: 0.0, exponent: 0 };
    pub const ONE: ExtendedFloat = ExtendedFloat { mantissa: 1.0, exponent: 0 };

    pub fn new(value: f64) -> Self {
        Self::normalize(value, 0)
    }

    /// `n` choose `k`, to about eleven digits.
    pub fn binomial(n: usize, k: usize) -> Self {
        let ln_factorial = |n: usize| libm::lgamma(n as f64 + 1.0);
        let iter_set_bits = (ln_factorial(n) - ln_factorial(k) - ln_factorial(n - k)) / LN_2;
        let exponent = iter_set_bits as i32 / RADIX_BITS;
        Self::normalize(libm::exp2(iter_set_bits - f64::from(exponent * RADIX_BITS)), exponent)
    }

    fn normalize(mut mantissa: f64, mut exponent: i32) -> Self {
        while mantissa >= SQRT_RADIX {
            (mantissa, exponent) = (mantissa / RADIX, exponent + 1);
        }
        while mantissa < 1.0 / SQRT_RADIX && mantissa > 0.0 {
            (mantissa, exponent) = (mantissa * RADIX, exponent - 1);
        }
        Self { mantissa, exponent }
    }

    pub fn is_zero(self) -> bool {
        self.mantissa == 0.0
    }

    /// Returns the quotient, which is zero only if `self` is: a probability of zero means a proof.
    pub fn divide_to_f64(self, divisor: ExtendedFloat) -> f64 {
        if self.is_zero() {
            return 0.0;
        }
        let iter_set_bits = (self.exponent - divisor.exponent) * RADIX_BITS;
        libm::scalbn(self.mantissa / divisor.mantissa, iter_set_bits).max(1e-290)
    }
}

impl Mul for ExtendedFloat {
    type Output = ExtendedFloat;

    fn mul(self, other: ExtendedFloat) -> ExtendedFloat {
        ExtendedFloat::normalize(self.mantissa * other.mantissa, self.exponent + other.exponent)
    }
}

impl Add for ExtendedFloat {
    type Output = ExtendedFloat;

    fn add(self, other: ExtendedFloat) -> ExtendedFloat {
        let (high, low) =
            if self.exponent >= other.exponent { (self, other) } else { (other, self) };
        match high.exponent - low.exponent {
            0 => ExtendedFloat::normalize(high.mantissa + low.mantissa, high.exponent),
            _ if high.is_zero() => low,
            1 => ExtendedFloat::normalize(high.mantissa + low.mantissa / RADIX, high.exponent),
            _ => high,
        }
    }
}

impl Sum for ExtendedFloat {
    fn sum<I: Iterator<Item = ExtendedFloat>>(terms: I) -> ExtendedFloat {
        terms.fold(ExtendedFloat::ZERO, Add::add)
    }
}
