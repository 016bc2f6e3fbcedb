//! The head: the network's output for one position, to which features can be added by stages.

use super::layers::{FirstSums, Layers};
use super::packed::PackedSum;
use super::{EVAL_SCALE, Network, SCORE_UNIT};
use crate::cpu::{Block, Cpu, featured};
use crate::eval::Uncertainty;
use crate::eval::features::Features;
use crate::rules::chess::Color;
use bytemuck::Zeroable;

const LARGEST_EVAL: i64 = 9_000;

/// The way from the accumulators to the output. It takes all blocks but the first at once, since no feature changes them.
pub(super) trait Readout<'a> {
    /// The accumulators are the mover's and the other side's.
    fn new(cpu: impl Cpu, network: &'a Network, bucket: usize, accumulators: [&[Block]; 2]) -> Self;
    /// The output, and what it adds to the logarithm of the error.
    fn finish(&self, cpu: impl Cpu, first_blocks: &[Block; 2]) -> (i64, i32);
}

/// For a network without hidden layers.
pub(super) struct Squares<'a> {
    first_weights: [&'a Block; 2],
    rest: i64,
}

impl<'a> Readout<'a> for Squares<'a> {
    #[inline(always)]
    fn new(cpu: impl Cpu, network: &'a Network, bucket: usize, [ours, theirs]: [&[Block]; 2]) -> Self {
        let blocks = network.blocks;
        let (our_weights, their_weights) = network.output_weights[bucket * 2 * blocks..].split_at(blocks);
        let rest = i64::from(cpu.weighted_squares(&ours[1..], &our_weights[1..]))
            + i64::from(cpu.weighted_squares(&theirs[1..], &their_weights[1..]))
            + i64::from(network.output_biases[bucket]);
        Self { first_weights: [&our_weights[0], &their_weights[0]], rest }
    }

    #[inline(always)]
    fn finish(&self, cpu: impl Cpu, first_blocks: &[Block; 2]) -> (i64, i32) {
        let weights = [*self.first_weights[0], *self.first_weights[1]];
        (self.rest + i64::from(cpu.weighted_squares(first_blocks, &weights)), 0)
    }
}

/// For a network with them.
pub(super) struct Products<'a> {
    layers: &'a Layers,
    bucket: usize,
    bias: i32,
    rest: FirstSums,
}

impl<'a> Readout<'a> for Products<'a> {
    #[inline(always)]
    fn new(cpu: impl Cpu, network: &'a Network, bucket: usize, accumulators: [&[Block]; 2]) -> Self {
        let layers = network.layers.as_ref().expect("the evaluator has looked");
        let mut rest = layers.tails[bucket].first_biases;
        for (side, accumulator) in accumulators.into_iter().enumerate() {
            layers.add(cpu, &mut rest, 2 * bucket + side, 1, &accumulator[1..]);
        }
        Self { layers, bucket, bias: network.output_biases[bucket], rest }
    }

    #[inline(always)]
    fn finish(&self, cpu: impl Cpu, first_blocks: &[Block; 2]) -> (i64, i32) {
        let mut sums = self.rest;
        for (side, block) in first_blocks.iter().enumerate() {
            self.layers.add(cpu, &mut sums, 2 * self.bucket + side, 0, std::slice::from_ref(block));
        }
        let (output, log_error) = self.layers.finish(self.bucket, &sums);
        (output + i64::from(self.bias), log_error)
    }
}

pub(super) struct Head<'a, R> {
    network: &'a Network,
    mover: Color,
    /// Those of the neurons that see features, for the mover and for the other side.
    accumulators: [Block; 2],
    readout: R,
    log_error: i32,
}

impl<'a, R: Readout<'a>> Head<'a, R> {
    /// Takes the output bucket, and the accumulators for the mover and for the other side.
    #[inline(always)]
    pub(super) fn new(
        cpu: impl Cpu,
        network: &'a Network,
        mover: Color,
        bucket: usize,
        [ours, theirs]: [&[Block]; 2],
    ) -> Self {
        let readout = R::new(cpu, network, bucket, [ours, theirs]);
        Self { network, mover, accumulators: [ours[0], theirs[0]], readout, log_error: 0 }
    }

    /// One move can change all the features, so their sums are never kept.
    #[inline(always)]
    pub(super) fn add_features(&mut self, cpu: impl Cpu, features: &Features) {
        featured!(cpu, {
            let rows = features.iter().map(|&row| usize::from(row) ^ self.mover.index());
            let uncertainty_weights = &*self.network.uncertainty_weights;
            let mut log_error = self.log_error;
            let [ours, theirs] = match self.network.packed_features() {
                Some(packed) => {
                    let [mut ours, mut theirs] = [PackedSum::ZERO; 2];
                    let packed = packed.as_flattened();
                    for row in rows {
                        // This changes no row, but spares three bounds checks.
                        let row = row % packed.len();
                        (ours, theirs) = (ours.plus(cpu, &packed[row]), theirs.plus(cpu, &packed[row ^ 1]));
                        log_error += i32::from(uncertainty_weights[row]);
                    }
                    [ours.unpack(features.len()), theirs.unpack(features.len())]
                }
                None => {
                    let weights = &self.network.feature_weights;
                    let mut ours = Block::zeroed();
                    let mut theirs = Block::zeroed();
                    for row in rows {
                        (ours, theirs) = (ours.plus(&weights[row]), theirs.plus(&weights[row ^ 1]));
                        log_error += i32::from(uncertainty_weights[row]);
                    }
                    [ours, theirs]
                }
            };
            self.accumulators = [self.accumulators[0].plus(&ours), self.accumulators[1].plus(&theirs)];
            self.log_error = log_error;
        });
    }

    #[inline(always)]
    pub(super) fn output(&self, cpu: impl Cpu) -> (i32, Uncertainty) {
        let (output, log_error) = self.readout.finish(cpu, &self.accumulators);
        (score_of_output(output), Uncertainty::of(self.log_error + log_error))
    }
}

#[inline(always)]
fn score_of_output(output: i64) -> i32 {
    (output * i64::from(EVAL_SCALE) / i64::from(SCORE_UNIT)).clamp(-LARGEST_EVAL, LARGEST_EVAL) as i32
}
