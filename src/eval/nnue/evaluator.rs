//! Evaluation along a line of play: the accumulators, then the features, then the head.

use super::accumulator::AccumulatorStack;
use super::head::{Head, Products, Readout, Squares};
use super::inputs::output_bucket;
use super::network::Network;
use super::packed::Prefetcher;
use crate::cpu::{Cpu, featured, with_best_cpu};
use crate::eval::Uncertainty;
use crate::eval::features::{Board, FeatureSet, Features};
use crate::eval::policy::PolicyEvaluator;
use crate::rules::chess::{Move, Position};
use std::sync::Arc;

pub(crate) struct Evaluator {
    network: Arc<Network>,
    accumulators: AccumulatorStack,
    pub(crate) policy: PolicyEvaluator,
}

impl Evaluator {
    pub(crate) fn new(network: Arc<Network>) -> Self {
        // Packing takes a millisecond, which the first search should not have to spend.
        network.packed_features();
        let policy = PolicyEvaluator::new(network.playing_policy());
        Self { accumulators: AccumulatorStack::new(&network), policy, network }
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
        with_best_cpu!(|cpu| {
            self.start(cpu, position);
            self.evaluate(cpu, position, |_, _| true).0
        })
    }

    /// The mover's score in `position`, which must be the end of the line, and how far to trust it. The tactical features take
    /// long to find, so they are left out unless the verdict without them `matters`.
    #[inline(always)]
    pub(crate) fn evaluate(
        &mut self,
        cpu: impl Cpu,
        position: &Position,
        matters: impl FnOnce(i32, Uncertainty) -> bool,
    ) -> (i32, Uncertainty) {
        match self.network.layers {
            None => self.evaluate_by::<Squares>(cpu, position, matters),
            Some(_) => self.evaluate_by::<Products>(cpu, position, matters),
        }
    }

    #[inline(always)]
    fn evaluate_by<'a, R: Readout<'a>>(
        &'a mut self,
        cpu: impl Cpu,
        position: &Position,
        matters: impl FnOnce(i32, Uncertainty) -> bool,
    ) -> (i32, Uncertainty) {
        featured!(cpu, {
            let network = &*self.network;
            let accumulators = self.accumulators.current(cpu, network, position);
            let mut head =
                Head::<R>::new(cpu, network, position.side(), output_bucket(position.occupied().count()), accumulators);
            if network.feature_set == FeatureSet::None {
                return head.output(cpu);
            }
            let (roles, colors) = position.bitboards();
            let board = Board::survey(roles, colors, position.castling_rooks());
            let mut features = Features::new();
            board.list_sides(&mut features);
            head.add_features(cpu, &features);
            let (score, uncertainty) = head.output(cpu);
            if network.feature_set == FeatureSet::Sides || !matters(score, uncertainty) {
                return (score, uncertainty);
            }
            features.clear();
            board.list_tactics(cpu, &mut Prefetcher { features: &mut features, weights: network.packed_features() });
            head.add_features(cpu, &features);
            head.output(cpu)
        })
    }
}
