//! Run-time choice of instruction set, so that one portable binary runs at full speed.
//!
//! Hot code is generic over [`Cpu`] and compiled once for each. Processor features reach only code that is inlined
//! into [`Cpu::within`], so hot functions are either `#[inline(always)]` or re-enter through [`featured!`].

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "x86_64")]
mod avx512_vector;
#[cfg(target_feature = "simd128")]
mod simd128;
mod vector;

pub(crate) use vector::{Scalar, Vector, VectorOf};

use bytemuck::{Pod, Zeroable};
use once_cell::sync::Lazy;
use wide::{i16x8, i32x8, u64x4};

/// How many neurons the kernels handle at a time.
pub(crate) const LANES: usize = 64;

/// The values of [`LANES`] neurons, aligned for vector loads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Block(pub(crate) [i16; LANES]);

impl Block {
    #[inline(always)]
    pub(crate) fn products(&self) -> [u8; PRODUCTS] {
        let active = |lane: usize| self.0[lane].clamp(0, ACTIVATION_CEILING) as u16;
        let mut products = [0; PRODUCTS];
        for (lane, product) in products.iter_mut().enumerate() {
            *product = ((active(lane) * active(PRODUCTS + lane)) >> PRODUCT_SHIFT) as u8;
        }
        products
    }

    #[inline(always)]
    pub(crate) fn plus(mut self, other: &Self) -> Self {
        for lane in 0..LANES {
            self.0[lane] = self.0[lane].wrapping_add(other.0[lane]);
        }
        self
    }

    #[inline(always)]
    pub(crate) fn minus(mut self, other: &Self) -> Self {
        for lane in 0..LANES {
            self.0[lane] = self.0[lane].wrapping_sub(other.0[lane]);
        }
        self
    }
}

/// Half as many words as a [`Block`] has.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct HalfBlock(pub(crate) [i16; LANES / 2]);

/// Eight sets of squares.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Octet(pub(crate) [u64; 8]);

/// How many products a [`Block`] gives, each of a neuron in its first half and one in its second.
pub(crate) const PRODUCTS: usize = LANES / 2;
/// A product loses this many bits, so that it fits seven.
pub(crate) const PRODUCT_SHIFT: i32 = 9;
/// How many neurons of a hidden layer the kernels handle at a time.
pub(crate) const GROUP: usize = 16;

/// A number for each neuron of a group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Sums(pub(crate) [i32; GROUP]);

/// The weights from a block's products to a group: by four products, by neuron, and by product of the four.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct ProductWeights(pub(crate) [[[i8; 4]; GROUP]; PRODUCTS / 4]);

/// The value at which a neuron saturates.
pub(crate) const ACTIVATION_CEILING: i16 = 255;

/// Proof that the processor has a set of features.
pub(crate) trait Cpu: Copy + Send + Sync {
    type Vector: VectorOf<Self>;

    /// Calls `body` from a function compiled with those features.
    fn within<R>(self, body: impl FnOnce() -> R) -> R;

    /// The same without 512-bit vectors, which slow down code that works on single bitboards.
    #[inline(always)]
    fn narrowed(self) -> impl Cpu {
        self
    }

    /// The sum of `clamp(value)² × weight`. Weights must lie within ±127, so that `value × weight` fits 16 bits.
    fn weighted_squares(self, values: &[Block], weights: &[Block]) -> i32;

    /// Adds to `sums` the weighted products of `values`.
    #[inline(always)]
    fn weighted_products(self, mut sums: Sums, values: &[Block], weights: &[ProductWeights]) -> Sums {
        for (values, weights) in values.iter().zip(weights) {
            for (products, weights) in values.products().as_chunks::<4>().0.iter().zip(&weights.0) {
                for (sum, weights) in sums.0.iter_mut().zip(weights) {
                    let terms =
                        products.iter().zip(weights).map(|(&product, &weight)| i32::from(product) * i32::from(weight));
                    *sum = sum.wrapping_add(terms.sum());
                }
            }
        }
        sums
    }

    /// A bit for each of `sets` that has one of `squares`.
    #[inline(always)]
    fn meetings(self, sets: &Octet, squares: u64) -> u8 {
        // SSE2 cannot compare 64 bits, but narrowing with saturation keeps a lane from becoming zero.
        let narrow = |lanes: i32x8| i16x8::from_i32x8_saturate(lanes);
        let ([low, high], squares): ([u64x4; 2], _) = (bytemuck::cast(*sets), u64x4::splat(squares));
        let halves = [narrow(bytemuck::cast(low & squares)), narrow(bytemuck::cast(high & squares))];
        !narrow(bytemuck::cast(halves)).simd_eq(i16x8::splat(0)).to_bitmask() as u8
    }

    /// [`Self::meetings`], four at a time.
    #[inline(always)]
    fn four_meetings(self, sets: [&Octet; 4], squares: [u64; 4]) -> [u8; 4] {
        [
            self.meetings(sets[0], squares[0]),
            self.meetings(sets[1], squares[1]),
            self.meetings(sets[2], squares[2]),
            self.meetings(sets[3], squares[3]),
        ]
    }

    /// Adds `words` to the first half of `sums`, and their high bytes to the second. The compiler does not reliably find
    /// wide vectors for this.
    #[inline(always)]
    fn add_words_and_high_bytes(self, sums: Block, words: &HalfBlock) -> Block {
        let [mut wholes, mut highs]: [[i16x8; LANES / 16]; 2] = bytemuck::cast(sums);
        let words: &[i16x8; LANES / 16] = bytemuck::cast_ref(words);
        for ((whole, high), &word) in wholes.iter_mut().zip(&mut highs).zip(words) {
            (*whole, *high) = (*whole + word, *high + (word >> 8));
        }
        bytemuck::cast([wholes, highs])
    }
}

/// Evaluates `$body` in a function of its own that has the features of `$cpu`.
macro_rules! featured {
    ($cpu:expr, $body:expr) => {
        $crate::cpu::Cpu::within(
            $cpu,
            #[inline(always)]
            move || $body,
        )
    };
}

/// A debug build compiles the hot code once, which halves its time to build, and chooses only the kernels.
#[cfg(debug_assertions)]
macro_rules! with_best_cpu {
    (|$cpu:ident| $body:expr) => {{
        let $cpu = $crate::cpu::Best::detect();
        $body
    }};
}

/// Evaluates `$body` with `$cpu` bound to the best [`Cpu`] of this machine.
#[cfg(not(debug_assertions))]
macro_rules! with_best_cpu {
    (|$cpu:ident| $body:expr) => {
        $crate::cpu::with_cpu!($crate::cpu::Best::detect(), |$cpu| $body)
    };
}

/// Evaluates `$body` with `$cpu` bound to the [`Cpu`] inside a [`Best`].
macro_rules! with_cpu {
    ($best:expr, |$cpu:ident| $body:expr) => {
        match $best {
            #[cfg(target_arch = "x86_64")]
            $crate::cpu::Best::Avx512($cpu) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::cpu::Best::Avx2($cpu) => $body,
            $crate::cpu::Best::Portable($cpu) => $body,
        }
    };
}

#[cfg(any(test, not(debug_assertions)))]
pub(crate) use with_cpu;
pub(crate) use {featured, with_best_cpu};

#[derive(Clone, Copy)]
pub(crate) enum Best {
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
    Portable(Portable),
}

impl Best {
    /// `SCACCHIA_CPU` in the environment can name a lesser path, to compare them.
    pub(crate) fn detect() -> Self {
        static BEST: Lazy<Best> = Lazy::new(|| {
            let wanted = std::env::var("SCACCHIA_CPU").unwrap_or_default();
            let named = Best::available().find(|path| path.name().eq_ignore_ascii_case(&wanted));
            named.or(Best::available().next()).unwrap_or(Best::Portable(Portable))
        });
        *BEST
    }

    /// The paths that this processor can run, the fastest first.
    pub(crate) fn available() -> impl Iterator<Item = Self> {
        let paths = [
            #[cfg(target_arch = "x86_64")]
            avx512::Avx512::detect().map(Self::Avx512),
            #[cfg(target_arch = "x86_64")]
            avx2::Avx2::detect().map(Self::Avx2),
            Some(Self::Portable(Portable)),
        ];
        paths.into_iter().flatten()
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => "avx512",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            Self::Portable(_) => "portable",
        }
    }
}

/// Chooses at each call, for code that is not worth compiling for each processor.
impl Cpu for Best {
    type Vector = Scalar;

    #[inline(always)]
    fn within<R>(self, body: impl FnOnce() -> R) -> R {
        Portable.within(body)
    }

    fn weighted_squares(self, values: &[Block], weights: &[Block]) -> i32 {
        with_cpu!(self, |cpu| cpu.weighted_squares(values, weights))
    }

    fn weighted_products(self, sums: Sums, values: &[Block], weights: &[ProductWeights]) -> Sums {
        with_cpu!(self, |cpu| cpu.weighted_products(sums, values, weights))
    }

    fn meetings(self, sets: &Octet, squares: u64) -> u8 {
        with_cpu!(self, |cpu| cpu.meetings(sets, squares))
    }

    fn four_meetings(self, sets: [&Octet; 4], squares: [u64; 4]) -> [u8; 4] {
        with_cpu!(self, |cpu| cpu.four_meetings(sets, squares))
    }

    fn add_words_and_high_bytes(self, sums: Block, words: &HalfBlock) -> Block {
        with_cpu!(self, |cpu| cpu.add_words_and_high_bytes(sums, words))
    }
}

/// Whatever the compilation target guarantees: SSE2 on x86-64, NEON on 64-bit Arm, SIMD128 in WebAssembly.
#[derive(Clone, Copy)]
pub(crate) struct Portable;

#[cfg(not(target_feature = "simd128"))]
impl Cpu for Portable {
    type Vector = Scalar;

    #[inline(never)]
    fn within<R>(self, body: impl FnOnce() -> R) -> R {
        body()
    }

    #[inline(always)]
    fn weighted_squares(self, values: &[Block], weights: &[Block]) -> i32 {
        let mut sum = 0i32;
        for (values, weights) in values.iter().zip(weights) {
            for (&value, &weight) in values.0.iter().zip(&weights.0) {
                let active = value.clamp(0, ACTIVATION_CEILING);
                sum = sum.wrapping_add(i32::from(active.wrapping_mul(weight)) * i32::from(active));
            }
        }
        sum
    }
}

/// Asks for the cache line of `target` ahead of its use.
#[inline(always)]
pub(crate) fn prefetch<T>(target: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch has no effect that a program can observe.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(target).cast());
    }
    // WebAssembly has no prefetch, but the processor goes on past a load that nothing waits for.
    #[cfg(target_family = "wasm")]
    // SAFETY: any byte of a live value may be read as `MaybeUninit`, and the module has only one thread.
    unsafe {
        const { assert!(size_of::<T>() > 0) };
        std::ptr::from_ref(target).cast::<std::mem::MaybeUninit<u8>>().read_volatile();
    }
    #[cfg(not(any(target_arch = "x86_64", target_family = "wasm")))]
    let _ = target;
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    #[test]
    fn every_kernel_computes_the_definition() {
        let mut random = Random::new(1);
        for _ in 0..200 {
            let mut blocks =
                |limit: f32| [(); 3].map(|()| Block([(); LANES].map(|()| (random.signed_unit() * limit) as i16)));
            let (values, weights) = (blocks(400.0), blocks(128.0).map(|block| Block(block.0.map(|w| w.max(-127)))));
            let pairs = values.iter().flat_map(|block| block.0).zip(weights.iter().flat_map(|block| block.0));
            let expected: i32 = pairs.map(|(v, w)| i32::from(v.clamp(0, 255)).pow(2) * i32::from(w)).sum();
            let sets = [(); 4].map(|()| Octet([(); 8].map(|()| 1 << random.below(64))));
            let squares = [(); 4].map(|()| random.next());
            let met: [u8; 4] = std::array::from_fn(|each| {
                (0..8).filter(|&set| sets[each].0[set] & squares[each] != 0).map(|set| 1 << set).sum()
            });
            let mut product_weights = [ProductWeights::zeroed(); 3];
            bytemuck::cast_slice_mut(&mut product_weights).fill_with(|| random.next() as i8);
            let term = |neuron: usize, index: usize| {
                let (block, lane) = (index / PRODUCTS, index % PRODUCTS);
                let factors = [lane, lane + PRODUCTS].map(|lane| i32::from(values[block].0[lane]).clamp(0, 255));
                factors[0] * factors[1] / 512 * i32::from(product_weights[block].0[lane / 4][neuron][lane % 4])
            };
            let sums =
                Sums(std::array::from_fn(|neuron| (0..3 * PRODUCTS).fold(7, |sum, index| sum + term(neuron, index))));
            for path in Best::available() {
                assert_eq!(
                    path.weighted_products(Sums([7; GROUP]), &values, &product_weights),
                    sums,
                    "{}",
                    path.name()
                );
                assert_eq!(path.weighted_squares(&values, &weights), expected, "{}", path.name());
                assert_eq!(path.meetings(&sets[0], squares[0]), met[0], "{}", path.name());
                assert_eq!(path.four_meetings(sets.each_ref(), squares), met, "{}", path.name());
            }
        }
    }
}
