//! Bitboards and small numbers in pairs, White's and Black's, so that one vector instruction serves both sides.

use super::digits::{Level, Set};
use crate::rules::chess::{Bitboard, Color};
use bytemuck::cast;
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Not};
use wide::{i16x8, u64x2};

#[derive(Clone, Copy)]
pub(super) struct Sets(u64x2);

impl Sets {
    #[inline(always)]
    pub(super) fn new([white, black]: [Bitboard; 2]) -> Self {
        Self(u64x2::from_array([white.0, black.0]))
    }

    #[inline(always)]
    pub(super) fn both(set: Bitboard) -> Self {
        Self::new([set; 2])
    }

    #[inline(always)]
    pub(super) fn of(self, color: Color) -> Bitboard {
        Bitboard(self.0.to_array()[color.index()])
    }

    /// One step ahead, as each side sees it.
    #[inline(always)]
    pub(super) fn advanced(self) -> Self {
        let whites = Self::new([Bitboard::ALL, Bitboard::EMPTY]);
        Self(self.0 << 8) & whites | Self(self.0 >> 8) & !whites
    }

    /// The squares `files` to the left and to the right of these.
    #[inline(always)]
    pub(super) fn beside(self, files: u32) -> Self {
        let edge = Bitboard(Bitboard::file(0).0 * ((1 << files) - 1));
        Self((self & !Self::both(edge)).0 >> files) | Self(self.0 << files) & !Self::both(edge)
    }

    /// The squares `ranks` above and below these.
    #[inline(always)]
    pub(super) fn above_and_below(self, ranks: u32) -> Self {
        Self(self.0 << (8 * ranks) | self.0 >> (8 * ranks))
    }

    #[inline(always)]
    pub(super) fn count(self) -> Levels {
        let [white, black] = self.0.to_array();
        Levels::new([white.count_ones().into(), black.count_ones().into()])
    }

    /// 1 or 0.
    #[inline(always)]
    pub(super) fn any(self) -> Levels {
        let [white, black] = self.0.to_array();
        Levels::new([(white != 0).into(), (black != 0).into()])
    }
}

impl Set for Sets {
    type Level = Levels;

    #[inline(always)]
    fn size(self) -> Levels {
        self.count()
    }

    #[inline(always)]
    fn presence(self) -> Levels {
        self.any()
    }
}

impl Not for Sets {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

/// Each number lies in the low bits of the lane that its set had, since SSE2 can cap and multiply only 16 bits.
#[derive(Clone, Copy)]
pub(super) struct Levels(i16x8);

impl Levels {
    #[inline(always)]
    pub(super) fn new(levels: [u64; 2]) -> Self {
        Self(cast(u64x2::from_array(levels)))
    }

    #[inline(always)]
    pub(super) fn both(level: usize) -> Self {
        Self(i16x8::splat(level as i16))
    }

    #[inline(always)]
    pub(super) fn of(self, color: Color) -> u16 {
        cast::<_, [u64; 2]>(self.0)[color.index()] as u16
    }

    /// Rounded up.
    #[inline(always)]
    pub(super) fn halved(self) -> Self {
        Self((self + Self::both(1)).0 >> 1)
    }

    /// 1 for 0, and 0 for 1.
    #[inline(always)]
    pub(super) fn negated(self) -> Self {
        Self(self.0 ^ Self::both(1).0)
    }
}

impl Level for Levels {
    #[inline(always)]
    fn alike(self, level: usize) -> Self {
        Self::both(level)
    }

    #[inline(always)]
    fn capped(self, most: usize) -> Self {
        Self(self.0.min(Self::both(most).0))
    }
}

macro_rules! lane_by_lane {
    ($pair:ident: $($operator:ident::$method:ident),*) => {$(
        impl $operator for $pair {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    )*};
}

lane_by_lane!(Sets: BitAnd::bitand, BitOr::bitor, BitXor::bitxor);
lane_by_lane!(Levels: Add::add, Mul::mul);

/// Evaluates `$body` for White and then for Black. A closure might not be inlined.
macro_rules! for_each_side {
    (|$color:ident| $body:expr) => {
        [
            {
                let $color = $crate::rules::chess::Color::White;
                $body
            },
            {
                let $color = $crate::rules::chess::Color::Black;
                $body
            },
        ]
    };
}

pub(super) use for_each_side;
