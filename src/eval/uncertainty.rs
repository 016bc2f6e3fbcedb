//! How far the truth is likely to lie from the evaluation. The search prunes boldly where that is near.
//!
//! Each row of [features](super::features) has a weight, and their sum is the logarithm of the error to expect.

use super::features::FEATURE_ROWS;

/// The error of the evaluation when the weights add up to nothing.
pub(crate) const USUAL_ERROR: f32 = 80.0;
/// The stored value of a weight that doubles the error.
pub(crate) const DOUBLING: i32 = 64;

/// By row of features, as the mover sees it. A power of two, so that a mask stands in for the bounds check.
pub(crate) type UncertaintyWeights = [i16; FEATURE_ROWS.next_power_of_two()];

/// The error to expect, in tenths of the usual one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Uncertainty(u8);

impl Uncertainty {
    pub(crate) const USUAL: Self = Self(10);
    pub(crate) const BITS: u32 = 5;

    /// For the sum of a position's weights.
    #[inline(always)]
    pub(super) fn of(sum: i32) -> Self {
        /// Where [`Self::USUAL`] lies on the curve below.
        const USUAL_LOGARITHM: i32 = 3 * DOUBLING + DOUBLING / 4;
        let logarithm = (sum + USUAL_LOGARITHM).clamp(0, Self::BITS as i32 * DOUBLING - 1);
        // Straight lines between the powers of two are near enough.
        Self((((DOUBLING + logarithm % DOUBLING) << (logarithm / DOUBLING)) / DOUBLING) as u8)
    }

    #[inline(always)]
    pub(crate) fn bits(self) -> u8 {
        self.0
    }

    #[inline(always)]
    pub(crate) fn from_bits(bits: u8) -> Self {
        Self(bits % (1 << Self::BITS))
    }

    /// In tenths of the usual. It is negative in a calm position.
    #[inline(always)]
    pub(crate) fn excess(self) -> i32 {
        i32::from(self.0) - i32::from(Self::USUAL.0)
    }

    /// A margin of which `percent` grows and shrinks with the error.
    #[inline(always)]
    pub(crate) fn scale(self, margin: i32, percent: i32) -> i32 {
        // A margin that grows with the square of the depth can reach many millions.
        margin + (i64::from(margin) * i64::from(self.excess() * percent) / 1000) as i32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_double_and_halve_the_margin_within_bounds() {
        let margin = |sum: i32| Uncertainty::of(sum).scale(100, 100);
        assert_eq!([-9999, -DOUBLING, 0, DOUBLING, 9999].map(margin), [10, 50, 100, 200, 310]);
        assert_eq!(Uncertainty::from_bits(31).scale(30_000_000, 100), 93_000_000);
    }
}
