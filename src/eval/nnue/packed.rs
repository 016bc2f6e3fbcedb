//! Rows of weights at one byte each. Adding up features waits on memory, and these take half as much.

use crate::cpu::{Block, Cpu, HalfBlock, LANES, prefetch};
use crate::eval::features::{Features, Rows};
use crate::memory::LargeSlice;
use bytemuck::Zeroable;

const HALF: usize = LANES / 2;
/// Added to the weights in the low bytes, so that they borrow nothing from the high ones.
const OFFSET: i16 = 128;

/// The first half of a block in the low bytes, and the second in the high ones.
pub(super) type PackedRow = HalfBlock;

/// None if a weight does not fit a byte.
pub(super) fn pack(rows: &[Block]) -> Option<LargeSlice<PackedRow>> {
    let mut packed = LargeSlice::<PackedRow>::essential(rows.len());
    let mut stray_bits = 0;
    for (packed, row) in packed.iter_mut().zip(rows) {
        stray_bits |= row.0.iter().fold(0, |bits, weight| bits | weight.wrapping_add(OFFSET) >> 8);
        packed.0 = std::array::from_fn(|lane| row.0[HALF + lane] << 8 | row.0[lane].wrapping_add(OFFSET));
    }
    (stray_bits == 0).then_some(packed)
}

/// Asks for the weights of each feature as it is listed, so that they arrive while the next is being found.
pub(super) struct Prefetcher<'a> {
    pub(super) features: &'a mut Features,
    pub(super) weights: &'a [PackedRow],
}

impl Rows for Prefetcher<'_> {
    #[inline(always)]
    fn note(&mut self, row: u16) {
        if let Some([one, other]) = self.weights.as_chunks().0.get(usize::from(row / 2)) {
            prefetch(one);
            prefetch(other);
        }
        self.features.note(row);
    }
}

/// A sum of packed rows. The low bytes are never unpacked: they are what the words add up to beyond the high ones.
#[derive(Clone, Copy)]
pub(super) struct PackedSum(Block);

impl PackedSum {
    /// The start of a sum of so many rows, which makes up for their offsets.
    #[inline(always)]
    pub(super) fn awaiting(rows: usize) -> Self {
        let offsets = HalfBlock([OFFSET.wrapping_mul(rows as i16).wrapping_neg(); HALF]);
        Self(bytemuck::cast([offsets, HalfBlock::zeroed()]))
    }

    #[inline(always)]
    pub(super) fn plus(self, cpu: impl Cpu, row: &PackedRow) -> Self {
        Self(cpu.add_words_and_high_bytes(self.0, row))
    }

    #[inline(always)]
    pub(super) fn unpack(self) -> Block {
        let Self(Block(mut sums)) = self;
        #[cfg(not(target_family = "wasm"))]
        for lane in 0..HALF {
            sums[lane] = sums[lane].wrapping_sub(sums[HALF + lane] << 8);
        }
        // There the compiler would keep each lane of the sum apart, if one were named.
        #[cfg(target_family = "wasm")]
        {
            let [wholes, highs]: [[wide::i16x8; HALF / 8]; 2] = bytemuck::cast(sums);
            sums = bytemuck::cast([std::array::from_fn(|vector| wholes[vector] - (highs[vector] << 8)), highs]);
        }
        Block(sums)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    #[test]
    fn packed_rows_add_up_as_whole_ones_do() {
        let mut random = Random::new(1);
        let mut rows: Vec<Block> = (0..90).map(|_| Block([(); LANES].map(|()| (random.next() as i8).into()))).collect();
        for cpu in crate::cpu::Best::available() {
            let sum = pack(&rows).unwrap().iter().fold(PackedSum::awaiting(rows.len()), |sum, row| sum.plus(cpu, row));
            assert_eq!(sum.unpack(), rows.iter().fold(Block::zeroed(), Block::plus), "{}", cpu.name());
        }
        for weight in [128, -129, i16::MAX] {
            rows[7].0[40] = weight;
            assert!(pack(&rows).is_none());
        }
    }
}
