//! The hidden layers between the accumulators and the output, in a network that has them.
//!
//! The first takes the pairwise products, at a byte each. The second takes each of its neurons twice, clipped and
//! squared. The output is the score, and a part of the logarithm of its error.

use super::shape::{MAX_HIDDEN, Shape};
use super::{OUTPUT_BUCKETS, SCORE_UNIT};
use crate::cpu::{Block, Cpu, GROUP, HalfBlock, ProductWeights, Sums};
use crate::eval::DOUBLING;
use bytemuck::{Zeroable, cast, cast_ref};
use wide::{i16x8, i32x4};

/// The stored value of 1 in the sums of the first layer.
pub(crate) const FIRST_UNIT: i32 = 1 << 13;
/// The same in the activations and weights after it. Their products have its square.
pub(crate) const HIDDEN_UNIT: i32 = 1 << 10;

/// The sums of the first layer, by group.
pub(super) type FirstSums = [Sums; MAX_HIDDEN / GROUP];

pub(crate) struct Layers {
    pub(super) sizes: [usize; 2],
    blocks: usize,
    /// By output bucket, side (the mover first), group and block.
    pub(crate) first: Vec<ProductWeights>,
    pub(crate) tails: Box<[Tail; OUTPUT_BUCKETS]>,
}

/// One output bucket's part after the first weights. What a smaller layer does not need is zero.
#[derive(Clone, Copy, Zeroable)]
pub(crate) struct Tail {
    pub(crate) first_biases: FirstSums,
    /// By group, neuron of the first layer, and neuron of the group: a weight for the clipped value and one for its square.
    pub(crate) second: [[HalfBlock; MAX_HIDDEN]; MAX_HIDDEN / GROUP],
    pub(crate) second_biases: [Sums; MAX_HIDDEN / GROUP],
    /// For the score, and for the error.
    pub(crate) outputs: [[i16; MAX_HIDDEN]; 2],
}

impl Layers {
    pub(super) fn zeroed(shape: &Shape) -> Option<Self> {
        let sizes = shape.hidden?;
        let first = vec![ProductWeights::zeroed(); OUTPUT_BUCKETS * 2 * sizes[0] / GROUP * shape.blocks()];
        Some(Self { sizes, blocks: shape.blocks(), first, tails: bytemuck::zeroed_box() })
    }

    /// Adds to the first layer's sums what one side's blocks give, from `first_block` on.
    #[inline(always)]
    pub(super) fn add(
        &self,
        cpu: impl Cpu,
        sums: &mut FirstSums,
        output_row: usize,
        first_block: usize,
        values: &[Block],
    ) {
        let groups = self.sizes[0] / GROUP;
        for (group, sums) in sums.iter_mut().enumerate().take(groups) {
            let weights = &self.first[(output_row * groups + group) * self.blocks + first_block..];
            *sums = cpu.weighted_products(*sums, values, weights);
        }
    }

    /// The score in the unit of the output biases, and the logarithm of its error in that of the uncertainty weights.
    #[inline(always)]
    pub(super) fn finish(&self, bucket: usize, sums: &FirstSums) -> (i64, i32) {
        let tail = &self.tails[bucket];
        let mut pairs = [0; MAX_HIDDEN];
        for (pair, &sum) in pairs.iter_mut().zip(cast_ref::<_, [i32; MAX_HIDDEN]>(sums)) {
            let active = sum.clamp(0, FIRST_UNIT);
            *pair = (active / (FIRST_UNIT / HIDDEN_UNIT))
                | (active * active / (FIRST_UNIT * FIRST_UNIT / HIDDEN_UNIT)) << 16;
        }
        let mut second = tail.second_biases;
        for (sums, weights) in second.iter_mut().zip(&tail.second).take(self.sizes[1] / GROUP) {
            let mut vectors: [i32x4; GROUP / 4] = cast(*sums);
            for (&pair, weights) in pairs.iter().zip(weights).take(self.sizes[0]) {
                for (sum, weights) in vectors.iter_mut().zip(cast_ref::<_, [i16x8; GROUP / 4]>(weights)) {
                    *sum += weights.dot(cast(i32x4::splat(pair)));
                }
            }
            *sums = cast(vectors);
        }
        let mut outputs = [0i32; 2];
        for (output, weights) in outputs.iter_mut().zip(&tail.outputs) {
            for (&sum, &weight) in cast_ref::<_, [i32; MAX_HIDDEN]>(&second).iter().zip(weights) {
                *output += (sum >> HIDDEN_UNIT.ilog2()).clamp(0, HIDDEN_UNIT) * i32::from(weight);
            }
        }
        let unit = HIDDEN_UNIT * HIDDEN_UNIT;
        (i64::from(outputs[0]) * i64::from(SCORE_UNIT) / i64::from(unit), outputs[1] / (unit / DOUBLING))
    }
}
