//! Rows of weights at one byte each. Adding up features waits on memory, and these take half as much.

use crate::cpu::{Block, Cpu, HalfBlock, LANES, prefetch};
use crate::eval::features::{FEATURE_ROWS, Features, Rows};
use crate::memory::LargeSlice;

const HALF: usize = LANES / 2;
/// Added to the weights in the low bytes, so that they borrow nothing from the high ones.
const OFFSET: i16 = 128;

/// The first half of a block in the low bytes, and the second in the high ones.
pub(super) type PackedRow = HalfBlock;

/// A power of two, so that a mask stands in for the bounds check.
const PAIRS: usize = (FEATURE_ROWS / 2).next_power_of_two();

/// The two rows of each value of each feature. Those beyond the network's are never used.
pub(super) type PackedRows = [[PackedRow; 2]; PAIRS];

/// None if a weight does not fit a byte.
pub(super) fn pack(rows: &[Block]) -> Option<LargeSlice<PackedRows>> {
    let mut packed = LargeSlice::<PackedRows>::essential(1);
    let mut stray_bits = 0;
    for (packed, row) in packed[0].as_flattened_mut().iter_mut().zip(rows) {
        stray_bits |= row.0.iter().fold(0, |bits, weight| bits | weight.wrapping_add(OFFSET) >> 8);
        packed.0 = std::array::from_fn(|lane| row.0[HALF + lane] << 8 | row.0[lane].wrapping_add(OFFSET));
    }
    (stray_bits == 0).then_some(packed)
}

/// Asks for the weights of each feature as it is listed, so that they arrive while the next is being found.
pub(super) struct Prefetcher<'a> {
    pub(super) features: &'a mut Features,
    pub(super) weights: Option<&'a PackedRows>,
}

impl Rows for Prefetcher<'_> {
    #[inline(always)]
    fn note(&mut self, rows: &[u16], count: usize) {
        // For a whole batch it would cost more than it saves.
        if let Some(weights) = self.weights.filter(|_| rows.len() <= 2) {
            rows.iter().flat_map(|&row| &weights[usize::from(row / 2) % PAIRS]).for_each(prefetch);
        }
        self.features.note(rows, count);
    }
}

/// A sum of packed rows. The low bytes are never unpacked: they are what the words add up to beyond the high ones.
#[derive(Clone, Copy)]
pub(super) struct PackedSum(Block);

impl PackedSum {
    pub(super) const ZERO: Self = Self(Block([0; LANES]));

    #[inline(always)]
    pub(super) fn plus(self, cpu: impl Cpu, row: &PackedRow) -> Self {
        Self(cpu.add_words_and_high_bytes(self.0, row))
    }

    /// It must be told how many `rows` were added, to make up for their offsets.
    #[inline(always)]
    pub(super) fn unpack(self, rows: usize) -> Block {
        // If the compiler saw single lanes being named, it might keep them apart all through the sum.
        let Self(Block(mut sums)) = std::hint::black_box(self);
        for lane in 0..HALF {
            sums[lane] = sums[lane].wrapping_sub(sums[HALF + lane] << 8).wrapping_sub(OFFSET.wrapping_mul(rows as i16));
        }
        Block(sums)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;
    use bytemuck::Zeroable;

    #[test]
    fn packed_rows_add_up_as_whole_ones_do() {
        let mut random = Random::new(1);
        let mut rows: Vec<Block> = (0..90).map(|_| Block([(); LANES].map(|()| (random.next() as i8).into()))).collect();
        for cpu in crate::cpu::Best::available() {
            let sum = pack(&rows).unwrap()[0].as_flattened()[..rows.len()]
                .iter()
                .fold(PackedSum::ZERO, |sum, row| sum.plus(cpu, row));
            assert_eq!(sum.unpack(rows.len()), rows.iter().fold(Block::zeroed(), Block::plus), "{}", cpu.name());
        }
        for weight in [128, -129, i16::MAX] {
            rows[7].0[40] = weight;
            assert!(pack(&rows).is_none());
        }
    }
}
