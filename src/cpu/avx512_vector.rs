//! The [`Vector`] of AVX-512.

use super::avx512::Avx512;
use super::{Vector, VectorOf};
use std::arch::x86_64::*;
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Not, Sub};

/// The first of these is made from an [`Avx512`], and any other from one of these.
#[derive(Clone, Copy)]
pub(crate) struct EightLanes(__m512i);

/// Evaluates intrinsics, given a value that proves that the processor has them.
macro_rules! proved_by {
    ($proof:expr, $intrinsics:expr) => {{
        let _: EightLanes = $proof;
        // SAFETY: such a value exists only if `Avx512::detect` found the features of every intrinsic in this file.
        unsafe { $intrinsics }
    }};
}

impl VectorOf<Avx512> for EightLanes {
    #[inline(always)]
    fn widened(_: Avx512, words: &[u16]) -> Self {
        let present = ((1u32 << words.len().min(8)) - 1) as u8;
        // SAFETY: the processor has the features, and the mask lets no word be read that is not in the slice.
        Self(unsafe { _mm512_cvtepu16_epi64(_mm_maskz_loadu_epi16(present, words.as_ptr().cast())) })
    }

    #[inline(always)]
    fn lowest_bits(_: Avx512, bits: u64) -> (Self, u64) {
        let places = Self(bytemuck::cast::<[u8; 64], _>(std::array::from_fn(|place| place as u8)));
        proved_by!(places, {
            let lowest = _mm512_castsi512_si128(_mm512_mask_compress_epi8(places.0, bits, places.0));
            (Self(_mm512_cvtepu8_epi64(lowest)), _pdep_u64(!0xFF, bits))
        })
    }
}

macro_rules! operators {
    ($($operator:ident::$method:ident = $intrinsic:ident),*) => {$(
        impl $operator for EightLanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(proved_by!(self, $intrinsic(self.0, other.0)))
            }
        }
    )*};
}

operators!(BitAnd::bitand = _mm512_and_epi64, BitOr::bitor = _mm512_or_epi64, BitXor::bitxor = _mm512_xor_epi64);
operators!(Add::add = _mm512_add_epi64, Sub::sub = _mm512_sub_epi64, Mul::mul = _mm512_mul_epu32);

impl Not for EightLanes {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ self.splat(u64::MAX)
    }
}

impl Vector for EightLanes {
    const LANES: usize = 8;

    #[inline(always)]
    fn splat(self, value: u64) -> Self {
        Self(proved_by!(self, _mm512_set1_epi64(value as i64)))
    }

    #[inline(always)]
    fn lane(self, lane: usize) -> u64 {
        bytemuck::cast::<_, [u64; 8]>(self.0)[lane % 8]
    }

    #[inline(always)]
    fn list_bits(mut self, lanes: usize, tags: Self, mut take: impl FnMut(&[u16], usize)) {
        let mut words = self.splat(0);
        for word in 0..4 {
            let less = self - self.splat(1);
            words = words | (tags + (less & !self).count_ones()).shift_left(self.splat(16 * word)).only_if(self);
            self = self & less;
        }
        let kept = proved_by!(self, _bzhi_u32(_mm512_test_epi16_mask(words.0, words.0), 4 * lanes as u32));
        let list: [u16; 32] = bytemuck::cast(proved_by!(self, _mm512_mask_compress_epi16(words.0, kept, words.0)));
        take(&list, kept.count_ones() as usize);
    }

    #[inline(always)]
    fn select(self, if_nonzero: Self, if_zero: Self) -> Self {
        Self(proved_by!(self, _mm512_mask_blend_epi64(_mm512_test_epi64_mask(self.0, self.0), if_zero.0, if_nonzero.0)))
    }

    #[inline(always)]
    fn lookup(self, table: &[u64; 8]) -> Self {
        Self(proved_by!(self, _mm512_permutexvar_epi64(self.0, bytemuck::cast(*table))))
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self(proved_by!(self, _mm512_min_epu64(self.0, other.0)))
    }

    #[inline(always)]
    fn count_ones(self) -> Self {
        Self(proved_by!(self, _mm512_popcnt_epi64(self.0)))
    }

    #[inline(always)]
    fn highest_bit_and_above(self) -> Self {
        Self(proved_by!(self, _mm512_srav_epi64(_mm512_set1_epi64(i64::MIN), _mm512_lzcnt_epi64(self.0))))
    }

    #[inline(always)]
    fn shift_left(self, bits: Self) -> Self {
        Self(proved_by!(self, _mm512_sllv_epi64(self.0, bits.0)))
    }

    #[inline(always)]
    fn shift_right(self, bits: Self) -> Self {
        Self(proved_by!(self, _mm512_srlv_epi64(self.0, bits.0)))
    }
}
