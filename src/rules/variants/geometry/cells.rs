//! Sets of cells: bitboards for boards of any size.

use super::piece::Cell;
use crate::random::scramble;
use std::ops::{BitAnd, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

/// Three words of one type would be vectorised by halves, which is slower than not at all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, packed(8))]
pub(crate) struct Cells {
    low: u128,
    high: u32,
}

/// By cell: that cell alone, and that cell with all the later ones.
static SINGLES: [Cells; 256] = shifted_by_each_cell(1, 0);
static TAILS: [Cells; 256] = shifted_by_each_cell(u128::MAX, u32::MAX);

const fn shifted_by_each_cell(mut low: u128, mut high: u32) -> [Cells; 256] {
    let mut table = [Cells::NONE; 256];
    let mut cell = 0;
    while cell < table.len() {
        table[cell] = Cells { low, high };
        (low, high, cell) = (low << 1, high << 1 | (low >> 127) as u32, cell + 1);
    }
    table
}

impl Cells {
    pub(crate) const NONE: Self = Self { low: 0, high: 0 };

    #[inline(always)]
    pub(crate) fn of(cell: Cell) -> Self {
        SINGLES[usize::from(cell)]
    }

    #[inline(always)]
    pub(crate) fn has(self, cell: Cell) -> bool {
        self.meets(Self::of(cell))
    }

    #[inline(always)]
    pub(crate) fn is_empty(self) -> bool {
        self.low | u128::from(self.high) == 0
    }

    #[inline(always)]
    pub(crate) fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    #[inline(always)]
    pub(crate) fn len(self) -> usize {
        (self.low.count_ones() + self.high.count_ones()) as usize
    }

    #[inline(always)]
    pub(crate) fn only_if(self, condition: bool) -> Self {
        self & Self { low: u128::from(condition).wrapping_neg(), high: u32::from(condition).wrapping_neg() }
    }

    /// The same for equal sets, and seldom for others.
    #[inline(always)]
    pub(crate) fn key(self) -> u64 {
        scramble(self.low as u64 ^ scramble((self.low >> 64) as u64 ^ u64::from(self.high)))
    }

    /// The set as one long number, less one.
    #[inline(always)]
    fn decremented(self) -> Self {
        let (low, borrows) = self.low.overflowing_sub(1);
        Self { low, high: self.high.wrapping_sub(borrows.into()) }
    }

    /// Its cells from the first up to the first that is `occupied`.
    #[inline(always)]
    pub(super) fn up_to(self, occupied: Self) -> Self {
        let blockers = self & occupied;
        self & (blockers ^ blockers.decremented())
    }

    /// Its cells from the last down to the last that is `occupied`.
    #[inline(always)]
    pub(super) fn down_to(self, occupied: Self) -> Self {
        let Self { low, high } = self & occupied;
        let last = if high == 0 { (low | 1).ilog2() } else { u128::BITS + high.ilog2() };
        self & TAILS[last as usize]
    }
}

macro_rules! word_by_word {
    ($trait:ident, $method:ident) => {
        impl $trait for Cells {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self { low: self.low.$method(other.low), high: self.high.$method(other.high) }
            }
        }
    };
}

word_by_word!(BitAnd, bitand);
word_by_word!(BitOr, bitor);
word_by_word!(BitXor, bitxor);

impl BitOrAssign for Cells {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl BitXorAssign for Cells {
    #[inline(always)]
    fn bitxor_assign(&mut self, other: Self) {
        *self = *self ^ other;
    }
}

impl Not for Cells {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self { low: !self.low, high: !self.high }
    }
}

impl Iterator for Cells {
    type Item = Cell;

    #[inline(always)]
    fn next(&mut self) -> Option<Cell> {
        let Self { low, high } = *self;
        if low != 0 {
            self.low = low & (low - 1);
            return Some(low.trailing_zeros() as Cell);
        }
        self.high = high & high.checked_sub(1)?;
        Some((u128::BITS + high.trailing_zeros()) as Cell)
    }
}

impl FromIterator<Cell> for Cells {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        cells.into_iter().fold(Self::NONE, |set, cell| set | Self::of(cell))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slide_ends_on_its_first_man_in_whichever_word() {
        let line = [0, 13, 63, 64, 100, 127, 128, 143];
        let cells = Cells::from_iter(line);
        assert_eq!(cells.collect::<Vec<_>>(), line);
        assert_eq!([cells.up_to(!cells), cells.down_to(!cells)], [cells; 2]);
        for (first, last) in (0..8).flat_map(|last| (0..=last).map(move |first| (first, last))) {
            let occupied = Cells::from_iter([line[first], line[last], 1, 70, 140]);
            assert_eq!(cells.up_to(occupied).collect::<Vec<_>>(), line[..=first]);
            assert_eq!(cells.down_to(occupied).collect::<Vec<_>>(), line[last..]);
        }
    }
}
