//! The head: the network's output for one position, to which features can be added by stages.

use super::packed::PackedSum;
use super::{EVAL_SCALE, Network, OUTPUT_UNIT};
use crate::cpu::{ACTIVATION_CEILING, Block, Cpu, featured};
use crate::eval::Uncertainty;
use crate::eval::features::Features;
use crate::rules::chess::Color;
use bytemuck::Zeroable;

const LARGEST_EVAL: i64 = 9_000;

pub(super) struct Head<'a> {
    network: &'a Network,
    mover: Color,
    /// The accumulators and output weights of the neurons that see features, for the mover and for the other side.
    accumulators: [Block; 2],
    weights: [&'a [Block]; 2],
    /// What the other neurons and the bias give.
    rest: i64,
    log_error: i32,
}

impl<'a> Head<'a> {
    /// Takes the output bucket, and the accumulators for the mover and for the other side.
    #[inline(always)]
    pub(super) fn new(
        cpu: impl Cpu,
        network: &'a Network,
        mover: Color,
        bucket: usize,
        [ours, theirs]: [&[Block]; 2],
    ) -> Self {
        let blocks = network.blocks;
        let (our_weights, their_weights) = network.output_weights[bucket * 2 * blocks..].split_at(blocks);
        let rest = i64::from(cpu.weighted_squares(&ours[1..], &our_weights[1..]))
            + i64::from(cpu.weighted_squares(&theirs[1..], &their_weights[1..]))
            + i64::from(network.output_biases[bucket]);
        let accumulators = [ours[0], theirs[0]];
        let weights = [&our_weights[..1], &their_weights[..1]];
        Self { network, mover, accumulators, weights, rest, log_error: 0 }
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
                    let [mut ours, mut theirs] = [PackedSum::awaiting(features.len()); 2];
                    for row in rows {
                        (ours, theirs) = (ours.plus(cpu, &packed[row]), theirs.plus(cpu, &packed[row ^ 1]));
                        log_error += i32::from(uncertainty_weights[row]);
                    }
                    [ours.unpack(), theirs.unpack()]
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
        let output = self.rest
            + i64::from(cpu.weighted_squares(&self.accumulators[..1], self.weights[0]))
            + i64::from(cpu.weighted_squares(&self.accumulators[1..], self.weights[1]));
        (score_of_output(output), Uncertainty::of(self.log_error))
    }
}

#[inline(always)]
fn score_of_output(output: i64) -> i32 {
    let unit = i64::from(ACTIVATION_CEILING).pow(2) * i64::from(OUTPUT_UNIT);
    (output * i64::from(EVAL_SCALE) / unit).clamp(-LARGEST_EVAL, LARGEST_EVAL) as i32
}
