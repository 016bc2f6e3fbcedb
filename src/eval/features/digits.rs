//! A feature as a number in mixed radix.

use super::pairs::{Levels, Sets};
use crate::rules::chess::{Bitboard, Square};

#[derive(Clone, Copy)]
pub(super) struct Feature {
    pub(super) value: usize,
    pub(super) values: usize,
}

impl Feature {
    pub(super) const BLANK: Self = Self { value: 0, values: 1 };

    /// Adds a digit, which stops at `most`.
    #[inline(always)]
    pub(super) fn level(self, level: usize, most: usize) -> Self {
        Self { value: self.value * (most + 1) + level.min(most), values: self.values * (most + 1) }
    }

    #[inline(always)]
    pub(super) fn flag(self, holds: bool) -> Self {
        self.level(holds.into(), 1)
    }

    #[inline(always)]
    pub(super) fn count(self, squares: Bitboard, most: usize) -> Self {
        self.level(squares.count(), most)
    }

    #[inline(always)]
    pub(super) fn any(self, squares: Bitboard) -> Self {
        self.level(squares.any().into(), 1)
    }

    /// Whether there are no `squares`, some, or even some that are `graver`.
    #[inline(always)]
    pub(super) fn graded(self, squares: Bitboard, graver: Bitboard) -> Self {
        self.level(usize::from(squares.any()) + usize::from((squares & graver).any()), 2)
    }

    #[inline(always)]
    pub(super) fn has(self, squares: Bitboard, square: Square) -> Self {
        self.level(squares.has(square).into(), 1)
    }
}

/// One feature of White and the same of Black.
#[derive(Clone, Copy)]
pub(super) struct FeaturePair {
    pub(super) value: Levels,
    pub(super) values: usize,
}

impl FeaturePair {
    #[inline(always)]
    pub(super) fn blank() -> Self {
        Self { value: Levels::both(0), values: 1 }
    }

    /// Adds a digit, which stops at `most`.
    #[inline(always)]
    pub(super) fn level(self, level: Levels, most: usize) -> Self {
        Self { value: self.value * Levels::both(most + 1) + level.capped(most), values: self.values * (most + 1) }
    }

    #[inline(always)]
    pub(super) fn count(self, squares: Sets, most: usize) -> Self {
        self.level(squares.count(), most)
    }

    #[inline(always)]
    pub(super) fn any(self, squares: Sets) -> Self {
        Self { value: self.value + self.value + squares.any(), values: self.values * 2 }
    }

    /// The feature, or a value apart when there are no `subjects` for it to describe.
    #[inline(always)]
    pub(super) fn of(self, subjects: Sets) -> Self {
        Self { value: (self.value + Levels::both(1)) * subjects.any(), values: self.values + 1 }
    }
}
