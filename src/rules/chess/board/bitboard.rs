//! Sets of squares.

use super::{Color, Square};
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

/// A set of squares, which iterates from a1 upwards. Its lowest bit is a1, and the next b1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Bitboard(pub u64);

impl Bitboard {
    /// No square.
    pub const EMPTY: Self = Self(0);
    /// Every square.
    pub const ALL: Self = Self(!0);
    pub(crate) const END_RANKS: Self = Self(0xFF00_0000_0000_00FF);
    pub(crate) const DARK: Self = Self(0xAA55_AA55_AA55_AA55);

    #[inline(always)]
    pub(crate) const fn file(file: u8) -> Self {
        Self(0x0101_0101_0101_0101 << file)
    }

    /// The rank that is `rank` steps from the back rank of `side`.
    #[inline(always)]
    pub(crate) fn rank(side: Color, rank: u8) -> Self {
        Self(0xFF << (8 * side.pick(rank, 7 - rank)))
    }

    /// Whether it has no square.
    #[inline(always)]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub(crate) const fn any(self) -> bool {
        self.0 != 0
    }

    #[inline(always)]
    pub(crate) const fn has_several(self) -> bool {
        self.0 & self.0.wrapping_sub(1) != 0
    }

    /// Whether it has this square.
    #[inline(always)]
    pub const fn has(self, square: Square) -> bool {
        self.0 >> square.index() & 1 != 0
    }

    /// How many squares it has.
    #[inline(always)]
    pub const fn count(self) -> usize {
        self.0.count_ones() as usize
    }

    /// The set or an empty one, without a branch.
    #[inline(always)]
    pub(crate) const fn only_if(self, condition: bool) -> Self {
        Self(self.0 & (condition as u64).wrapping_neg())
    }

    /// The lowest square of a set that is not empty.
    #[inline(always)]
    pub(crate) const fn first(self) -> Square {
        Square::new(self.0.trailing_zeros() as u8)
    }

    /// The highest square of a set that is not empty.
    #[inline(always)]
    pub(crate) const fn last(self) -> Square {
        Square::new(self.0.leading_zeros() as u8 ^ 63)
    }

    /// Moves every square by `step`. The caller keeps them from leaving the board.
    #[inline(always)]
    pub(crate) const fn shifted(self, step: i8) -> Self {
        Self(self.0.rotate_left(step as u32 & 63))
    }

    /// The squares to the left and right of these.
    #[inline(always)]
    pub(crate) fn beside(self) -> Self {
        Self((self & !Self::file(0)).0 >> 1 | (self & !Self::file(7)).0 << 1)
    }

    /// The squares in front of these, as `side` sees them.
    #[inline(always)]
    pub(crate) fn ahead(self, side: Color) -> Self {
        let advance = |squares: u64, ranks: u32| side.pick(squares << (8 * ranks), squares >> (8 * ranks));
        Self([1, 2, 4].into_iter().fold(advance(self.0, 1), |squares, ranks| squares | advance(squares, ranks)))
    }

    /// The squares as `side` sees them, with its own back rank first.
    #[inline(always)]
    pub(crate) fn seen_by(self, side: Color) -> Self {
        side.pick(self, Self(self.0.swap_bytes()))
    }
}

/// The squares of a [`Bitboard`].
pub struct Squares(u64);

impl Iterator for Squares {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        if self.0 == 0 {
            return None;
        }
        let square = Bitboard(self.0).first();
        self.0 &= self.0 - 1;
        Some(square)
    }
}

impl IntoIterator for Bitboard {
    type Item = Square;
    type IntoIter = Squares;

    #[inline(always)]
    fn into_iter(self) -> Squares {
        Squares(self.0)
    }
}

impl Not for Bitboard {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

macro_rules! set_operator {
    ($operator:ident::$method:ident, $assigning:ident::$assign:ident) => {
        impl $operator for Bitboard {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }

        impl $assigning for Bitboard {
            #[inline(always)]
            fn $assign(&mut self, other: Self) {
                self.0.$assign(other.0);
            }
        }
    };
}

set_operator!(BitAnd::bitand, BitAndAssign::bitand_assign);
set_operator!(BitOr::bitor, BitOrAssign::bitor_assign);
set_operator!(BitXor::bitxor, BitXorAssign::bitxor_assign);
