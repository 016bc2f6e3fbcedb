//! Evaluation along a line of play: the accumulators, then the traits, then the head.

use super::accumulator::AccumulatorStack;
use super::features::output_bucket;
use super::head::Head;
use super::network::Network;
use super::policy::Adviser;
use super::sharpness::Sharpness;
use super::traits::{Board, TraitSet, Traits};
use crate::chess::{Move, Position};
use crate::cpu::{Best, Cpu, featured};
use std::sync::Arc;

pub(crate) struct Evaluator {
    network: Arc<Network>,
    accumulators: AccumulatorStack,
    pub(crate) adviser: Adviser,
}

impl Evaluator {
    pub(crate) fn new(network: Arc<Network>) -> Self {
        // Packing takes a millisecond, which the first search should not have to spend.
        network.packed_traits();
        let adviser = Adviser::new(network.playing_policy());
        Self { accumulators: AccumulatorStack::new(&network), adviser, network }
    }

    pub(crate) fn network(&self) -> &Arc<Network> {
        &self.network
    }

    /// Begins a line at `position`.
    pub(crate) fn start(&mut self, cpu: impl Cpu, position: &Position) {
        self.accumulators.start(cpu, &self.network, position);
    }

    /// Notes a move that is about to be played in `position`.
    #[inline(always)]
    pub(crate) fn push(&mut self, position: &Position, mv: Move) {
        self.accumulators.push(&self.network, position, mv);
    }

    #[inline(always)]
    pub(crate) fn pop(&mut self) {
        self.accumulators.pop();
    }

    /// The mover's score, outside any search.
    pub(crate) fn evaluate_afresh(&mut self, position: &Position) -> i32 {
        self.start(Best::detect(), position);
        self.evaluate(Best::detect(), position, |_, _| true).0
    }

    /// The mover's score in `position`, which must be the end of the line, and how far to trust it. The motifs take
    /// long to find, so they are left out unless the verdict without them `matters`.
    #[inline(always)]
    pub(crate) fn evaluate(
        &mut self,
        cpu: impl Cpu,
        position: &Position,
        matters: impl FnOnce(i32, Sharpness) -> bool,
    ) -> (i32, Sharpness) {
        featured!(cpu, {
            let network = &*self.network;
            let accumulators = self.accumulators.current(cpu, network, position);
            let mut head =
                Head::new(cpu, network, position.side(), output_bucket(position.occupied().count()), accumulators);
            if network.trait_set == TraitSet::Men {
                return head.output(cpu);
            }
            let (roles, colors) = position.bitboards();
            let (board, mut traits) = (Board::survey(roles, colors, position.castling_rooks()), Traits::new());
            board.list_sides(&mut traits);
            head.add_traits(cpu, &traits);
            let (score, sharpness) = head.output(cpu);
            if network.trait_set == TraitSet::Sides || !matters(score, sharpness) {
                return (score, sharpness);
            }
            traits.clear();
            board.list_motifs(&mut traits);
            head.add_traits(cpu, &traits);
            head.output(cpu)
        })
    }
}
