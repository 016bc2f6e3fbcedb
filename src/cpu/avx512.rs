//! The path for x86-64 processors since Ice Lake and Zen 4. Earlier ones slow their clock for 512-bit vectors.

use super::avx2::Avx2;
use super::avx512_vector::EightLanes;
use super::{ACTIVATION_CEILING, Block, Cpu, HalfBlock, LANES, Octet, ProductWeights, Sums};
use std::arch::x86_64::*;

/// AVX-512 as Ice Lake has it, and all of [`Avx2`]. Only `detect` makes one.
#[derive(Clone, Copy)]
pub(crate) struct Avx512(Avx2);

impl Avx512 {
    pub(super) fn detect() -> Option<Self> {
        // The compiler takes AVX-512 to imply FMA and F16C.
        let present = is_x86_feature_detected!("fma")
            && is_x86_feature_detected!("f16c")
            && is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512cd")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vbmi")
            && is_x86_feature_detected!("avx512vbmi2")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512vnni")
            && is_x86_feature_detected!("avx512vpopcntdq");
        Avx2::detect().filter(|_| present).map(Self)
    }
}

impl Cpu for Avx512 {
    type Vector = EightLanes;

    #[inline(always)]
    fn within<R>(self, body: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx512f,avx512bw,avx512cd,avx512dq,avx512vbmi,avx512vbmi2,avx512vl")]
        #[target_feature(enable = "avx512vnni,avx512vpopcntdq,bmi1,bmi2,lzcnt,popcnt")]
        #[inline(never)]
        fn enter<R>(body: impl FnOnce() -> R) -> R {
            body()
        }
        // SAFETY: `self` exists only if `detect` found each of these features.
        unsafe { enter(body) }
    }

    #[inline(always)]
    fn narrowed(self) -> impl Cpu {
        self.0
    }

    #[inline(always)]
    fn weighted_squares(self, values: &[Block], weights: &[Block]) -> i32 {
        // SAFETY: `self` exists only if `detect` found the kernel's features.
        unsafe { weighted_squares(values, weights) }
    }

    #[inline(always)]
    fn weighted_products(self, sums: Sums, values: &[Block], weights: &[ProductWeights]) -> Sums {
        self.0.weighted_products(sums, values, weights)
    }

    #[inline(always)]
    fn meetings(self, sets: &Octet, squares: u64) -> u8 {
        // SAFETY: `self` exists only if `detect` found AVX-512F.
        unsafe { _mm512_test_epi64_mask(bytemuck::cast(*sets), _mm512_set1_epi64(squares as i64)) }
    }

    #[inline(always)]
    fn add_words_and_high_bytes(self, sums: Block, words: &HalfBlock) -> Block {
        let ([wholes, highs], words): ([__m512i; 2], __m512i) = (bytemuck::cast(sums), bytemuck::cast(*words));
        // SAFETY: `self` exists only if `detect` found AVX-512BW.
        let sums = unsafe { [_mm512_add_epi16(wholes, words), _mm512_add_epi16(highs, _mm512_srai_epi16::<8>(words))] };
        bytemuck::cast(sums)
    }
}

#[target_feature(enable = "avx512f,avx512bw,avx512vnni")]
#[inline]
fn weighted_squares(values: &[Block], weights: &[Block]) -> i32 {
    type Vectors = [__m512i; LANES / 32];
    let (floor, ceiling) = (_mm512_setzero_si512(), _mm512_set1_epi16(ACTIVATION_CEILING));
    let mut sums: Vectors = [floor; _];
    for (values, weights) in values.iter().zip(weights) {
        let (values, weights): (&Vectors, &Vectors) = (bytemuck::cast_ref(values), bytemuck::cast_ref(weights));
        for ((sum, &value), &weight) in sums.iter_mut().zip(values).zip(weights) {
            let active = _mm512_min_epi16(_mm512_max_epi16(value, floor), ceiling);
            *sum = _mm512_dpwssd_epi32(*sum, _mm512_mullo_epi16(active, weight), active);
        }
    }
    _mm512_reduce_add_epi32(_mm512_add_epi32(sums[0], sums[1]))
}
