//! A feature as a number in mixed radix: of one thing, of both sides, or of a batch of squares.

use crate::cpu::Vector;
use crate::rules::chess::Bitboard;
use std::ops::{Add, BitAnd, Mul};

/// One small number, or several side by side.
pub(super) trait Level: Copy + Add<Output = Self> + Mul<Output = Self> {
    /// As many of `level`.
    fn alike(self, level: usize) -> Self;
    fn capped(self, most: usize) -> Self;
}

/// One set of squares, or several side by side.
pub(super) trait Set: Copy + BitAnd<Output = Self> {
    type Level: Level;

    fn size(self) -> Self::Level;
    /// 1 or 0.
    fn presence(self) -> Self::Level;
}

impl Level for usize {
    #[inline(always)]
    fn alike(self, level: usize) -> Self {
        level
    }

    #[inline(always)]
    fn capped(self, most: usize) -> Self {
        self.min(most)
    }
}

impl Set for Bitboard {
    type Level = usize;

    #[inline(always)]
    fn size(self) -> usize {
        self.count()
    }

    #[inline(always)]
    fn presence(self) -> usize {
        self.any().into()
    }
}

impl<V: Vector> Level for V {
    #[inline(always)]
    fn alike(self, level: usize) -> Self {
        self.splat(level as u64)
    }

    #[inline(always)]
    fn capped(self, most: usize) -> Self {
        self.min(self.alike(most))
    }
}

impl<V: Vector> Set for V {
    type Level = Self;

    #[inline(always)]
    fn size(self) -> Self {
        self.count_ones()
    }

    #[inline(always)]
    fn presence(self) -> Self {
        self.any()
    }
}

#[derive(Clone, Copy)]
pub(super) struct Feature<L = usize> {
    pub(super) value: L,
    pub(super) values: usize,
}

impl Feature {
    pub(super) const BLANK: Self = Self { value: 0, values: 1 };

    #[inline(always)]
    pub(super) fn flag(self, holds: bool) -> Self {
        self.level(holds.into(), 1)
    }
}

impl<L: Level> Feature<L> {
    /// Begins with a digit, which stops at `most`.
    #[inline(always)]
    pub(super) fn new(level: L, most: usize) -> Self {
        Self { value: level.capped(most), values: most + 1 }
    }

    /// Adds one.
    #[inline(always)]
    pub(super) fn level(self, level: L, most: usize) -> Self {
        Self { value: self.value * level.alike(most + 1) + level.capped(most), values: self.values * (most + 1) }
    }

    #[inline(always)]
    pub(super) fn count(self, squares: impl Set<Level = L>, most: usize) -> Self {
        self.level(squares.size(), most)
    }

    #[inline(always)]
    pub(super) fn any(self, squares: impl Set<Level = L>) -> Self {
        Self { value: self.value + self.value + squares.presence(), values: self.values * 2 }
    }

    /// Whether there are no `squares`, some, or even some that are `graver`.
    #[inline(always)]
    pub(super) fn graded<S: Set<Level = L>>(self, squares: S, graver: S) -> Self {
        self.level(squares.presence() + (squares & graver).presence(), 2)
    }

    /// The feature, or a value apart when there are no `subjects` for it to describe.
    #[inline(always)]
    pub(super) fn of(self, subjects: impl Set<Level = L>) -> Self {
        Self { value: (self.value + self.value.alike(1)) * subjects.presence(), values: self.values + 1 }
    }
}
