//! Vectors of 64-bit lanes, so that one piece of code describes one square or eight at a time.

use std::hint::select_unpredictable;
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Not, Sub};

/// A set of squares or a number in each lane. Sums and differences wrap round, and factors must fit 32 bits.
///
/// A value is proof that the processor can work on it, so a new one is made from another.
pub(crate) trait Vector:
    Copy
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
{
    const LANES: usize;

    fn splat(self, value: u64) -> Self;
    fn lane(self, lane: usize) -> u64;
    /// Lists the bits of the first `lanes`, each as its place plus its lane's tag. A lane may have up to four, and no
    /// sum may be zero or beyond sixteen bits. `take` is given words, and how many of them count.
    fn list_bits(self, lanes: usize, tags: Self, take: impl FnMut(&[u16], usize));
    fn select(self, if_nonzero: Self, if_zero: Self) -> Self;
    /// The entry of `table` at each lane's lowest three bits.
    fn lookup(self, table: &[u64; 8]) -> Self;
    fn min(self, other: Self) -> Self;
    fn count_ones(self) -> Self;
    /// All bits, if none is set.
    fn highest_bit_and_above(self) -> Self;
    fn shift_left(self, bits: Self) -> Self;
    fn shift_right(self, bits: Self) -> Self;

    #[inline(always)]
    fn only_if(self, condition: Self) -> Self {
        condition.select(self, self.splat(0))
    }

    /// 1 or 0.
    #[inline(always)]
    fn any(self) -> Self {
        self.splat(1).only_if(self)
    }

    /// One less, but no less than zero.
    #[inline(always)]
    fn less_one(self) -> Self {
        self - self.any()
    }
}

/// The ways to make a first vector, which take the processor `C` as their proof.
pub(crate) trait VectorOf<C>: Vector {
    /// One lane for each of `words`, of which there must be one at least, and no more than fit.
    fn widened(cpu: C, words: &[u16]) -> Self;
    /// The places of the lowest of `bits`, one to a lane, and the bits that are left.
    fn lowest_bits(cpu: C, bits: u64) -> (Self, u64);
}

/// The vector of a processor on which more lanes would be no faster.
#[derive(Clone, Copy)]
pub(crate) struct Scalar(u64);

impl<C> VectorOf<C> for Scalar {
    #[inline(always)]
    fn widened(_: C, words: &[u16]) -> Self {
        Self(words[0].into())
    }

    #[inline(always)]
    fn lowest_bits(_: C, bits: u64) -> (Self, u64) {
        (Self(u64::from(bits.trailing_zeros() % 64)), bits & bits.wrapping_sub(1))
    }
}

macro_rules! operators {
    ($($operator:ident::$method:ident = $function:ident),*) => {$(
        impl $operator for Scalar {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$function(other.0))
            }
        }
    )*};
}

operators!(BitAnd::bitand = bitand, BitOr::bitor = bitor, BitXor::bitxor = bitxor);
operators!(Add::add = wrapping_add, Sub::sub = wrapping_sub, Mul::mul = mul);

impl Not for Scalar {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl Vector for Scalar {
    const LANES: usize = 1;

    #[inline(always)]
    fn splat(self, value: u64) -> Self {
        Self(value)
    }

    #[inline(always)]
    fn lane(self, _: usize) -> u64 {
        self.0
    }

    #[inline(always)]
    fn list_bits(mut self, _: usize, tags: Self, mut take: impl FnMut(&[u16], usize)) {
        while self.0 != 0 {
            let (place, rest) = Self::lowest_bits((), self.0);
            take(&[(tags + place).0 as u16], 1);
            self.0 = rest;
        }
    }

    #[inline(always)]
    fn select(self, if_nonzero: Self, if_zero: Self) -> Self {
        Self(select_unpredictable(self.0 != 0, if_nonzero.0, if_zero.0))
    }

    #[inline(always)]
    fn any(self) -> Self {
        Self((self.0 != 0).into())
    }

    #[inline(always)]
    fn lookup(self, table: &[u64; 8]) -> Self {
        Self(table[self.0 as usize % 8])
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self(self.0.min(other.0))
    }

    #[inline(always)]
    fn count_ones(self) -> Self {
        Self(self.0.count_ones().into())
    }

    #[inline(always)]
    fn highest_bit_and_above(self) -> Self {
        Self(u64::MAX << (self.0 | 1).ilog2())
    }

    #[inline(always)]
    fn shift_left(self, bits: Self) -> Self {
        Self(self.0 << bits.0)
    }

    #[inline(always)]
    fn shift_right(self, bits: Self) -> Self {
        Self(self.0 >> bits.0)
    }
}
