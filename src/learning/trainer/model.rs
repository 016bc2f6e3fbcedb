//! A network in floating point, as the trainer holds it.

use super::error_model::ErrorModel;
use super::fan_out::sums_of;
use super::optimiser::{Row, StepSize, Weights};
use super::samples::batch::Batch;
use super::samples::sample::{Label, Sample, sigmoid};
use super::slab::Slab;
use super::slopes::Slopes;
use super::tail::{Hidden, Tail, Trace};
use crate::cpu::{featured, with_best_cpu};
use crate::eval::features::FeatureSet;
use crate::eval::nnue::{MAX_WIDTH, Network, SCORE_UNIT, Shape};
use crate::learning::recipe::Blend;
use crate::random::Random;
use rayon::prelude::*;

/// Rounding the output weights can shift one bucket by tens of centipawns. Only its bias can undo that, and must do so
/// in the short steps at the end of training.
const BIAS_RATE: f32 = 25.0;
/// A thread takes so many samples through the tails. It is fixed, so that the sums do not depend on the threads.
const PART: usize = 1024;

pub(crate) struct Model {
    pub(super) slabs: Vec<Slab>,
    /// By output bucket, if there are hidden layers.
    pub(super) tails: Vec<Tail>,
    /// Only the first lanes are used, one for each output bucket.
    pub(super) output_biases: Weights,
    error_model: ErrorModel,
    pub(super) shape: Shape,
}

/// What a batch has given.
pub(super) struct Pass {
    labels: Vec<Label>,
    /// Before the sigmoid.
    pub(super) outputs: Vec<f32>,
    /// There are none without hidden layers.
    traces: Vec<Trace>,
}

impl Model {
    /// A model that evaluates as `network` does, grown to `wanted` where that is larger. Hidden layers stay as they are.
    pub(crate) fn new(network: &Network, wanted: Shape, blend: Blend, random: &mut Random) -> Self {
        let own = network.shape();
        let king_buckets = if own.king_buckets.count() > 1 { own.king_buckets } else { wanted.king_buckets };
        let feature_set = own.feature_set.max(wanted.feature_set);
        let mut slabs: Vec<Slab> = (0..network.blocks).map(|block| Slab::of(network, block, &king_buckets)).collect();
        // Neurons that already have a job would have to unlearn it, so features get new ones.
        if own.feature_set == FeatureSet::None && feature_set > FeatureSet::None && own.width < MAX_WIDTH {
            slabs.insert(0, Slab::random(network, &king_buckets, random));
        }
        slabs[0].show_features(feature_set, &network.feature_weights);
        slabs.extend((slabs.len()..wanted.blocks()).map(|_| Slab::random(network, &king_buckets, random)));
        let stored_tails = network.layers.iter().flat_map(|layers| layers.tails.iter());
        let bias = |lane: usize| network.output_biases.get(lane).map_or(0.0, |&bias| bias as f32 / SCORE_UNIT as f32);
        Self {
            tails: stored_tails.filter_map(|stored| Some(Tail::of(own.hidden?, stored))).collect(),
            output_biases: Weights::new(Row(std::array::from_fn(bias))),
            error_model: ErrorModel::new(&network.uncertainty_weights, blend),
            shape: Shape { width: slabs.len() * crate::cpu::LANES, king_buckets, feature_set, ..own },
            slabs,
        }
    }

    pub(crate) fn to_network(&self) -> Network {
        let mut network = Network::zeroed(self.shape);
        self.slabs.iter().enumerate().for_each(|(block, slab)| slab.store(&mut network, block));
        let stored_tails = network.layers.iter_mut().flat_map(|layers| layers.tails.iter_mut());
        stored_tails.zip(&self.tails).for_each(|(stored, tail)| tail.store(stored));
        network.output_biases =
            std::array::from_fn(|bucket| (self.output_biases.values.0[bucket] * SCORE_UNIT as f32).round() as i32);
        *network.uncertainty_weights = self.error_model.stored();
        network
    }

    pub(super) fn forward(&mut self, samples: &[impl Sample], batch: &Batch) -> Pass {
        let (count, unit) = sums_of(&self.shape);
        let length = samples.len() * count;
        self.slabs
            .par_iter_mut()
            .with_max_len(1)
            .for_each(|slab| with_best_cpu!(|cpu| slab.forward(cpu, batch, length)));
        let mut sums = vec![0.0; length];
        for slab in &self.slabs {
            sums.iter_mut().zip(&slab.sums).for_each(|(sum, &part)| *sum += part as f32 * unit.recip());
        }
        let labels: Vec<Label> = samples.iter().map(Sample::label).collect();
        let mut traces = Vec::new();
        if !self.tails.is_empty() {
            let trace = |(label, sums): (&Label, &[f32])| {
                let tail = &self.tails[label.output_bucket];
                with_best_cpu!(|cpu| featured!(cpu, tail.forward(sums)))
            };
            labels.par_iter().zip(sums.par_chunks(count)).with_min_len(PART).map(trace).collect_into_vec(&mut traces);
            sums = traces.iter().map(|trace| trace.score).collect();
        }
        let output = |(label, sum): (&Label, f32)| label.base + self.output_biases.values.0[label.output_bucket] + sum;
        Pass { outputs: labels.iter().zip(sums).map(output).collect(), labels, traces }
    }

    /// The mean squared error.
    pub(crate) fn loss(&mut self, samples: &[impl Sample], run_length: usize) -> f32 {
        self.forward(samples, &Batch::new(samples, &self.shape, run_length)).loss()
    }

    /// Learns from one batch, and returns its mean squared error.
    pub(super) fn learn(&mut self, samples: &[impl Sample], run_length: usize, step_size: StepSize) -> f32 {
        let batch = Batch::new(samples, &self.shape, run_length);
        let pass = self.forward(samples, &batch);
        let slopes = |(index, label): (usize, &Label)| {
            let points = sigmoid(pass.outputs[index]);
            let doublings = pass.traces.get(index).map_or(0.0, |trace| trace.doublings);
            let (weight, error_slope) = self.error_model.weigh(&batch.features[index], doublings, points, label);
            [weight * label.importance * 2.0 * (points - label.target) * points * (1.0 - points), error_slope]
        };
        let slopes: Vec<[f32; 2]> = pass.labels.iter().enumerate().map(slopes).collect();
        self.error_model.descend(step_size);
        self.backward(&batch, &pass, &slopes, step_size);
        pass.loss()
    }

    /// Takes a step, given for each sample the gradients of its output and of its expected error.
    pub(super) fn backward(&mut self, batch: &Batch, pass: &Pass, slopes: &[[f32; 2]], step_size: StepSize) {
        let mut bias_gradients = Row::ZERO;
        pass.labels.iter().zip(slopes).for_each(|(label, slopes)| bias_gradients.0[label.output_bucket] += slopes[0]);
        self.output_biases
            .descend(&bias_gradients, step_size.scaled(if self.tails.is_empty() { BIAS_RATE } else { 1.0 }));
        let slopes = match self.tails.is_empty() {
            true => slopes.iter().map(|slopes| slopes[0]).collect(),
            false => self.descend_tails(pass, slopes, step_size),
        };
        let slopes = Slopes::new(slopes);
        let backward = |slab: &mut Slab| with_best_cpu!(|cpu| slab.backward(cpu, batch, &slopes, step_size));
        self.slabs.par_iter_mut().with_max_len(1).for_each(backward);
    }

    /// Returns the gradients of what the slabs passed on.
    fn descend_tails(&mut self, pass: &Pass, slopes: &[[f32; 2]], step_size: StepSize) -> Vec<f32> {
        let (count, rows) = (sums_of(&self.shape).0, self.tails[0].rows.len());
        let tails = &self.tails;
        let gradients_of = |(part, sum_slopes): (usize, &mut [f32])| {
            let mut gradients = vec![Hidden::ZERO; tails.len() * rows];
            let samples = (part * PART..).zip(sum_slopes.chunks_mut(count));
            with_best_cpu!(|cpu| featured!(cpu, {
                for (index, sum_slopes) in samples {
                    let bucket = pass.labels[index].output_bucket;
                    tails[bucket].backward(
                        &pass.traces[index],
                        slopes[index],
                        &mut gradients[bucket * rows..],
                        sum_slopes,
                    );
                }
                gradients
            }))
        };
        let mut sum_slopes = vec![0.0; slopes.len() * count];
        let parts: Vec<Vec<Hidden>> = sum_slopes.par_chunks_mut(PART * count).enumerate().map(gradients_of).collect();
        let mut gradients = vec![Hidden::ZERO; tails.len() * rows];
        parts.iter().for_each(|part| gradients.iter_mut().zip(part).for_each(|(sum, part)| sum.add(part)));
        self.tails
            .iter_mut()
            .zip(gradients.chunks(rows))
            .for_each(|(tail, gradients)| tail.descend(gradients, step_size));
        sum_slopes
    }
}

impl Pass {
    fn loss(&self) -> f32 {
        let errors =
            self.labels.iter().zip(&self.outputs).map(|(label, &output)| (sigmoid(output) - label.target).powi(2));
        errors.sum::<f32>() / self.labels.len() as f32
    }
}
