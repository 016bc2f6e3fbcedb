//! The head: the network's output for one position, to which traits can be added by stages.

use super::packed::PackedSum;
use super::{EVAL_SCALE, Network, OUTPUT_UNIT, Sharpness, Traits};
use crate::chess::Color;
use crate::cpu::{ACTIVATION_CEILING, Block, Cpu, featured};
use bytemuck::Zeroable;

const LARGEST_EVAL: i64 = 9_000;

pub(super) struct Head<'a> {
    network: &'a Network,
    mover: Color,
    /// The accumulators and output weights of the neurons that see traits, for the mover and for the other side.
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
        let (accumulators, weights) = ([ours[0], theirs[0]], [&our_weights[..1], &their_weights[..1]]);
        Self { network, mover, accumulators, weights, rest, log_error: 0 }
    }

    /// One move can change all the traits, so their sums are never kept.
    #[inline(always)]
    pub(super) fn add_traits(&mut self, cpu: impl Cpu, traits: &Traits) {
        featured!(cpu, {
            let rows = traits.iter().map(|&row| usize::from(row) ^ self.mover.index());
            let (sharpness_weights, mut log_error) = (&*self.network.sharpness_weights, self.log_error);
            let [ours, theirs] = match self.network.packed_traits() {
                Some(packed) => {
                    let [mut ours, mut theirs] = [PackedSum::awaiting(traits.len()); 2];
                    for row in rows {
                        (ours, theirs) = (ours.plus(cpu, &packed[row]), theirs.plus(cpu, &packed[row ^ 1]));
                        log_error += i32::from(sharpness_weights[row]);
                    }
                    [ours.unpack(), theirs.unpack()]
                }
                None => {
                    let (weights, mut ours, mut theirs) =
                        (&self.network.trait_weights, Block::zeroed(), Block::zeroed());
                    for row in rows {
                        (ours, theirs) = (ours.plus(&weights[row]), theirs.plus(&weights[row ^ 1]));
                        log_error += i32::from(sharpness_weights[row]);
                    }
                    [ours, theirs]
                }
            };
            self.accumulators = [self.accumulators[0].plus(&ours), self.accumulators[1].plus(&theirs)];
            self.log_error = log_error;
        });
    }

    #[inline(always)]
    pub(super) fn output(&self, cpu: impl Cpu) -> (i32, Sharpness) {
        let output = self.rest
            + i64::from(cpu.weighted_squares(&self.accumulators[..1], self.weights[0]))
            + i64::from(cpu.weighted_squares(&self.accumulators[1..], self.weights[1]));
        (score_of_output(output), Sharpness::of(self.log_error))
    }
}

#[inline(always)]
fn score_of_output(output: i64) -> i32 {
    let unit = i64::from(ACTIVATION_CEILING).pow(2) * i64::from(OUTPUT_UNIT);
    (output * i64::from(EVAL_SCALE) / unit).clamp(-LARGEST_EVAL, LARGEST_EVAL) as i32
}
