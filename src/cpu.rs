//! Run-time choice of instruction set, so that one portable binary runs at full speed.
//!
//! Hot code is generic over [`Cpu`] and compiled once for each. Processor features reach only code that is inlined
//! into [`Cpu::within`], so hot functions are either `#[inline(always)]` or re-enter through [`featured!`].

use bytemuck::{Pod, Zeroable};
use once_cell::sync::Lazy;

/// How many neurons the kernels handle at a time.
pub(crate) const LANES: usize = 64;

/// The values of [`LANES`] neurons, aligned for vector loads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Block(pub(crate) [i16; LANES]);

impl Block {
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

/// The value at which a neuron saturates.
pub(crate) const ACTIVATION_CEILING: i16 = 255;

/// Proof that the processor has a set of features.
pub(crate) trait Cpu: Copy + Send + Sync {
    /// Calls `body` from a function compiled with those features.
    fn within<R>(self, body: impl FnOnce() -> R) -> R;

    /// The sum of `clamp(value)² × weight`. Weights must lie within ±127, so that `value × weight` fits 16 bits.
    fn weighted_squares(self, values: &[Block], weights: &[Block]) -> i32;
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
        match $crate::cpu::Best::detect() {
            #[cfg(target_arch = "x86_64")]
            $crate::cpu::Best::Avx2($cpu) => $body,
            $crate::cpu::Best::Portable($cpu) => $body,
        }
    };
}

pub(crate) use {featured, with_best_cpu};

#[derive(Clone, Copy)]
pub(crate) enum Best {
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
    Portable(Portable),
}

impl Best {
    /// `SCACCHIA_CPU=portable` in the environment overrides detection, to compare the paths.
    pub(crate) fn detect() -> Self {
        static BEST: Lazy<Best> = Lazy::new(|| {
            if std::env::var("SCACCHIA_CPU").is_ok_and(|name| name.eq_ignore_ascii_case("portable")) {
                return Best::Portable(Portable);
            }
            #[cfg(target_arch = "x86_64")]
            if let Some(cpu) = avx2::Avx2::detect() {
                return Best::Avx2(cpu);
            }
            Best::Portable(Portable)
        });
        *BEST
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            Self::Portable(_) => "portable",
        }
    }
}

/// Chooses at each call, for code that is not worth compiling for each processor.
impl Cpu for Best {
    #[inline(always)]
    fn within<R>(self, body: impl FnOnce() -> R) -> R {
        Portable.within(body)
    }

    fn weighted_squares(self, values: &[Block], weights: &[Block]) -> i32 {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(cpu) => cpu.weighted_squares(values, weights),
            Self::Portable(cpu) => cpu.weighted_squares(values, weights),
        }
    }
}

/// Whatever the compilation target guarantees: SSE2 on x86-64, NEON on 64-bit Arm.
#[derive(Clone, Copy)]
pub(crate) struct Portable;

impl Cpu for Portable {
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

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use super::{ACTIVATION_CEILING, Block, Cpu, LANES};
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
    #[cfg(not(target_arch = "x86_64"))]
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
            assert_eq!(Portable.weighted_squares(&values, &weights), expected);
            assert_eq!(with_best_cpu!(|cpu| cpu.weighted_squares(&values, &weights)), expected);
        }
    }
}
