//! A trait as a number in mixed radix.

use crate::chess::{Bitboard, Square};

#[derive(Clone, Copy)]
pub(super) struct Trait {
    pub(super) value: usize,
    pub(super) values: usize,
}

impl Trait {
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

    /// The trait, or a value apart when there are no `subjects` for it to describe.
    #[inline(always)]
    pub(super) fn of(self, subjects: Bitboard) -> Self {
        Self { value: (self.value + 1) * usize::from(subjects.any()), values: self.values + 1 }
    }
}
