//! The kernels of WebAssembly, where 128-bit vectors are part of the target.

use super::{ACTIVATION_CEILING, Block, Cpu, LANES, Octet, Portable, Scalar};
use std::arch::wasm32::*;

impl Cpu for Portable {
    type Vector = Scalar;

    #[inline(never)]
    fn within<R>(self, body: impl FnOnce() -> R) -> R {
        body()
    }

    #[inline(always)]
    fn weighted_squares(self, values: &[Block], weights: &[Block]) -> i32 {
        type Vectors = [v128; LANES / 8];
        let (floor, ceiling) = (i16x8_splat(0), i16x8_splat(ACTIVATION_CEILING));
        let mut sums = i32x4_splat(0);
        for (values, weights) in values.iter().zip(weights) {
            let (values, weights): (&Vectors, &Vectors) = (bytemuck::cast_ref(values), bytemuck::cast_ref(weights));
            for (&value, &weight) in values.iter().zip(weights) {
                let active = i16x8_min(i16x8_max(value, floor), ceiling);
                sums = i32x4_add(sums, i32x4_dot_i16x8(i16x8_mul(active, weight), active));
            }
        }
        bytemuck::cast::<_, [i32; 4]>(sums).into_iter().fold(0, i32::wrapping_add)
    }

    #[inline(always)]
    fn meetings(self, sets: &Octet, squares: u64) -> u8 {
        let [first, second, third, fourth]: [v128; 4] = bytemuck::cast(*sets);
        let squares = u64x2_splat(squares);
        // Narrowing with saturation keeps a lane from becoming zero.
        let narrow = |low, high| i16x8_narrow_i32x4(v128_and(low, squares), v128_and(high, squares));
        let met = i16x8_narrow_i32x4(narrow(first, second), narrow(third, fourth));
        !i16x8_bitmask(i16x8_eq(met, i16x8_splat(0)))
    }
}
