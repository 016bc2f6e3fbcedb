//! The path for x86-64 processors since about 2013.

use super::{ACTIVATION_CEILING, Block, Cpu, HalfBlock, LANES, Octet, PRODUCT_SHIFT, ProductWeights, Scalar, Sums};
use std::arch::x86_64::*;

/// AVX2 and the bit instructions of the same era. Only `detect` makes one.
#[derive(Clone, Copy)]
pub(crate) struct Avx2(());

impl Avx2 {
    pub(super) fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Self(()))
    }
}

impl Cpu for Avx2 {
    type Vector = Scalar;

    #[inline(always)]
    fn within<R>(self, body: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        #[inline(never)]
        fn enter<R>(body: impl FnOnce() -> R) -> R {
            body()
        }
        // SAFETY: `self` exists only if `detect` found each of these features.
        unsafe { enter(body) }
    }

    #[inline(always)]
    fn weighted_squares(self, values: &[Block], weights: &[Block]) -> i32 {
        // SAFETY: `self` exists only if `detect` found AVX2.
        unsafe { weighted_squares(values, weights) }
    }

    #[inline(always)]
    fn weighted_products(self, sums: Sums, values: &[Block], weights: &[ProductWeights]) -> Sums {
        // SAFETY: `self` exists only if `detect` found AVX2.
        unsafe { weighted_products(sums, values, weights) }
    }

    #[inline(always)]
    fn meetings(self, sets: &Octet, squares: u64) -> u8 {
        // SAFETY: `self` exists only if `detect` found AVX2.
        unsafe { meetings(sets, squares) }
    }

    #[inline(always)]
    fn four_meetings(self, sets: [&Octet; 4], squares: [u64; 4]) -> [u8; 4] {
        // SAFETY: `self` exists only if `detect` found AVX2.
        unsafe { four_meetings(sets, squares) }
    }

    #[inline(always)]
    fn add_words_and_high_bytes(self, sums: Block, words: &HalfBlock) -> Block {
        let [mut wholes, mut highs]: [[__m256i; 2]; 2] = bytemuck::cast(sums);
        let words: &[__m256i; 2] = bytemuck::cast_ref(words);
        for ((whole, high), &word) in wholes.iter_mut().zip(&mut highs).zip(words) {
            // SAFETY: `self` exists only if `detect` found AVX2.
            (*whole, *high) =
                unsafe { (_mm256_add_epi16(*whole, word), _mm256_add_epi16(*high, _mm256_srai_epi16::<8>(word))) };
        }
        bytemuck::cast([wholes, highs])
    }
}

#[target_feature(enable = "avx2")]
#[inline]
fn weighted_squares(values: &[Block], weights: &[Block]) -> i32 {
    type Vectors = [__m256i; LANES / 16];
    let (floor, ceiling) = (_mm256_setzero_si256(), _mm256_set1_epi16(ACTIVATION_CEILING));
    let mut sums = _mm256_setzero_si256();
    for (values, weights) in values.iter().zip(weights) {
        let (values, weights): (&Vectors, &Vectors) = (bytemuck::cast_ref(values), bytemuck::cast_ref(weights));
        for (&value, &weight) in values.iter().zip(weights) {
            let active = _mm256_min_epi16(_mm256_max_epi16(value, floor), ceiling);
            sums = _mm256_add_epi32(sums, _mm256_madd_epi16(_mm256_mullo_epi16(active, weight), active));
        }
    }
    bytemuck::cast::<_, [i32; 8]>(sums).into_iter().fold(0, i32::wrapping_add)
}

#[target_feature(enable = "avx2")]
#[inline]
fn weighted_products(sums: Sums, values: &[Block], weights: &[ProductWeights]) -> Sums {
    let (floor, ceiling) = (_mm256_setzero_si256(), _mm256_set1_epi16(ACTIVATION_CEILING));
    // The packing clamps a negative product, so only one of its factors needs a floor.
    let product = |one, other| {
        let one = _mm256_slli_epi16::<{ 16 - PRODUCT_SHIFT }>(_mm256_min_epi16(_mm256_max_epi16(one, floor), ceiling));
        _mm256_mulhi_epi16(one, _mm256_min_epi16(other, ceiling))
    };
    let mut sums: [__m256i; 2] = bytemuck::cast(sums);
    for (values, weights) in values.iter().zip(weights) {
        let (values, weights): (&[__m256i; 4], &[[__m256i; 2]; 8]) =
            (bytemuck::cast_ref(values), bytemuck::cast_ref(weights));
        let products = _mm256_packus_epi16(product(values[0], values[2]), product(values[1], values[3]));
        // The packing has interleaved the halves of its two vectors.
        for (place, weights) in [0, 1, 4, 5, 2, 3, 6, 7].into_iter().zip(weights) {
            let four = _mm256_permutevar8x32_epi32(products, _mm256_set1_epi32(place));
            for (sum, &weights) in sums.iter_mut().zip(weights) {
                let terms = _mm256_madd_epi16(_mm256_maddubs_epi16(four, weights), _mm256_set1_epi16(1));
                *sum = _mm256_add_epi32(*sum, terms);
            }
        }
    }
    bytemuck::cast(sums)
}

#[target_feature(enable = "avx2")]
#[inline]
fn meetings(sets: &Octet, squares: u64) -> u8 {
    let ([low, high], squares): (&[__m256i; 2], _) = (bytemuck::cast_ref(sets), _mm256_set1_epi64x(squares as i64));
    let misses = |sets: &__m256i| {
        let is_empty = _mm256_cmpeq_epi64(_mm256_and_si256(*sets, squares), _mm256_setzero_si256());
        _mm256_movemask_pd(_mm256_castsi256_pd(is_empty))
    };
    !(misses(low) | misses(high) << 4) as u8
}

#[target_feature(enable = "avx2")]
#[inline]
fn four_meetings(sets: [&Octet; 4], squares: [u64; 4]) -> [u8; 4] {
    // Narrowing with saturation keeps a lane from becoming zero. Three times over, it leaves a byte of each set.
    let met = |each: usize| {
        let ([low, high], squares): (&[__m256i; 2], _) =
            (bytemuck::cast_ref(sets[each]), _mm256_set1_epi64x(squares[each] as i64));
        _mm256_packs_epi32(_mm256_and_si256(*low, squares), _mm256_and_si256(*high, squares))
    };
    let bytes = _mm256_packs_epi16(_mm256_packs_epi32(met(0), met(1)), _mm256_packs_epi32(met(2), met(3)));
    // It also mixes them up.
    let order = _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 8, 9, 2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15));
    let bytes = _mm256_shuffle_epi8(_mm256_permute4x64_epi64::<0b11_01_10_00>(bytes), order);
    (!_mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes, _mm256_setzero_si256()))).to_le_bytes()
}
