//! Sixty-four neurons of a network in training, with every weight into and out of them.
//!
//! Slabs share no weights. So threads train them side by side with nothing to merge, and each stays in one cache.
//! Memory sets the pace, so the passes over a batch use 16 bits: forward the very weights that the engine will get,
//! and backward scaled gradients. Only the optimiser has floating-point weights.

use super::optimiser::{Row, StepSize, WEIGHT_LIMIT, Weights};
use super::samples::batch::Batch;
use super::samples::sample::Sample;
use crate::cpu::{ACTIVATION_CEILING, Block, Cpu, LANES, featured};
use crate::eval::features::FeatureSet;
use crate::eval::nnue::{KingBuckets, Network, OUTPUT_BUCKETS, OUTPUT_UNIT};
use crate::learning::recipe::Shape;
use crate::memory::LargeSlice;
use crate::random::Random;
use bytemuck::Zeroable;
use std::slice;

const INPUT_UNIT: f32 = ACTIVATION_CEILING as f32;
/// The engine is faster if each weight of a feature fits a byte.
const FEATURE_LIMIT: f32 = i8::MAX as f32 / INPUT_UNIT;
/// A king bucket sees only part of the data, so what is special to it is learned more slowly.
const BUCKET_RATE: f32 = 0.5;
/// The most that the gradients of a batch add up to while they are independent. Sums that agree more saturate.
const GRADIENT_RANGE: f32 = 16_384.0;
/// Most rows of features are seldom used. After this many batches without a gradient, little momentum is left to apply.
const COASTING_BATCHES: u8 = 12;

type ByOutput<T> = [T; OUTPUT_BUCKETS * 2];

pub(super) struct Slab {
    /// By input: what all king buckets share.
    shared: Vec<Weights>,
    /// By king bucket and input: the difference from `shared`. Empty with one bucket.
    special: Vec<Weights>,
    /// By row of features. Empty in all slabs but the first.
    features: Vec<Weights>,
    /// For each of those rows, how many more batches it is to move without a gradient.
    coasting: Vec<u8>,
    bias: Weights,
    /// By output bucket and side.
    outputs: ByOutput<Weights>,
    /// The sums of `shared` and `special`.
    inputs: Rounded,
    feature_inputs: Rounded,
    /// For each perspective of the batch: its accumulator, and this slab's part of the output.
    accumulator: Vec<Block>,
    pub(super) partial_outputs: Vec<i32>,
}

/// Rows of weights as the engine holds them, and the sums of their gradients.
struct Rounded {
    /// The weights, and after them the gradients.
    blocks: LargeSlice<Block>,
    rows: usize,
}

impl Rounded {
    fn of(rows: &[Row]) -> Self {
        let mut blocks = LargeSlice::essential(2 * rows.len());
        blocks.iter_mut().zip(rows).for_each(|(block, row)| *block = rounded(row, INPUT_UNIT));
        Self { blocks, rows: rows.len() }
    }

    #[inline(always)]
    fn weights(&self) -> &[Block] {
        &self.blocks[..self.rows]
    }

    #[inline(always)]
    fn split(&mut self) -> (&mut [Block], &mut [Block]) {
        self.blocks.split_at_mut(self.rows)
    }
}

impl Slab {
    /// New neurons. They have no output yet, so adding them changes nothing that a network knows.
    pub(super) fn random(shape: &Shape, random: &mut Random) -> Self {
        let input_count = Network::input_count(shape.game);
        let rows: Vec<Row> = (0..input_count).map(|_| Row([(); LANES].map(|()| 0.08 * random.signed_unit()))).collect();
        Self::new(
            input_count,
            &rows.repeat(shape.king_buckets.count()),
            Row([0.15; LANES]),
            [Row::ZERO; OUTPUT_BUCKETS * 2],
        )
    }

    /// One block of a network, laid out for `king_buckets`.
    pub(super) fn of(network: &Network, block: usize, king_buckets: &KingBuckets) -> Self {
        let row =
            |blocks: &[Block], index: usize, unit: f32| Row::of(&blocks[index * network.blocks + block], 1.0 / unit);
        let input_count = Network::input_count(network.game);
        let inputs = (0..king_buckets.count()).flat_map(|bucket| {
            let square = king_buckets.0.iter().position(|&other| usize::from(other) == bucket).unwrap_or(0);
            let first = usize::from(network.king_buckets.0[square]) * input_count;
            (first..first + input_count).map(|index| row(&network.input_weights, index, INPUT_UNIT))
        });
        let outputs = std::array::from_fn(|index| row(&network.output_weights, index, OUTPUT_UNIT as f32));
        Self::new(input_count, &inputs.collect::<Vec<_>>(), row(&network.input_biases, 0, INPUT_UNIT), outputs)
    }

    /// Lets the neurons see the features of `feature_set`, with these weights as far as they go.
    pub(super) fn show_features(&mut self, feature_set: FeatureSet, weights: &[Block]) {
        let row = |index: usize| weights.get(index).map_or(Row::ZERO, |weights| Row::of(weights, 1.0 / INPUT_UNIT));
        let mut rows: Vec<Row> = (0..feature_set.rows()).map(row).collect();
        rows.iter_mut().for_each(|row| row.confine(FEATURE_LIMIT));
        self.feature_inputs = Rounded::of(&rows);
        self.coasting = vec![0; rows.len()];
        self.features = rows.into_iter().map(Weights::new).collect();
    }

    fn new(input_count: usize, inputs: &[Row], bias: Row, outputs: ByOutput<Row>) -> Self {
        let buckets = inputs.len() / input_count;
        let mean = |input: usize, lane: usize| {
            inputs[input..].iter().step_by(input_count).map(|row| row.0[lane]).sum::<f32>() / buckets as f32
        };
        let shared: Vec<Row> =
            (0..input_count).map(|input| Row(std::array::from_fn(|lane| mean(input, lane)))).collect();
        let differences = inputs
            .iter()
            .zip(shared.iter().cycle())
            .map(|(whole, shared)| Row(std::array::from_fn(|lane| whole.0[lane] - shared.0[lane])));
        Self {
            special: differences.filter(|_| buckets > 1).map(Weights::new).collect(),
            shared: shared.into_iter().map(Weights::new).collect(),
            features: Vec::new(),
            coasting: Vec::new(),
            bias: Weights::new(bias),
            outputs: outputs.map(Weights::new),
            inputs: Rounded::of(inputs),
            feature_inputs: Rounded::of(&[]),
            accumulator: Vec::new(),
            partial_outputs: Vec::new(),
        }
    }

    /// Writes the slab into one block of a network.
    pub(super) fn store(&self, network: &mut Network, block: usize) {
        let blocks = network.blocks;
        network.input_biases[block] = rounded(&self.bias.values, INPUT_UNIT);
        for (index, weights) in self.inputs.weights().iter().enumerate() {
            network.input_weights[index * blocks + block] = *weights;
        }
        for (index, weights) in self.rounded_outputs().into_iter().enumerate() {
            network.output_weights[index * blocks + block] = weights;
        }
        let stored_features = network.feature_weights.iter_mut();
        stored_features.zip(self.feature_inputs.weights()).for_each(|(stored, weights)| *stored = *weights);
    }

    fn rounded_outputs(&self) -> ByOutput<Block> {
        self.outputs.each_ref().map(|weights| rounded(&weights.values, OUTPUT_UNIT as f32))
    }

    pub(super) fn forward(&mut self, cpu: impl Cpu, batch: &Batch<impl Sample>) {
        let perspectives = &batch.perspectives;
        self.accumulator.resize(perspectives.len(), Block::zeroed());
        self.partial_outputs.resize(perspectives.len(), 0);
        let bias = rounded(&self.bias.values, INPUT_UNIT);
        let outputs = self.rounded_outputs();
        let inputs = self.inputs.weights();
        let features = self.feature_inputs.weights();
        let results = self.accumulator.iter_mut().zip(&mut self.partial_outputs);
        featured!(cpu, {
            for (perspective, (kept, output)) in perspectives.iter().zip(results) {
                let mut accumulator = bias;
                for &row in perspective.rows() {
                    accumulator = accumulator.plus(&inputs[usize::from(row)]);
                }
                if !features.is_empty() {
                    for row in batch.feature_rows(perspective) {
                        accumulator = accumulator.plus(&features[usize::from(row)]);
                    }
                }
                *kept = accumulator;
                *output = cpu.weighted_squares(&[accumulator], slice::from_ref(&outputs[perspective.output_row()]));
            }
        });
    }

    /// Takes one step down the loss. `slopes` are its gradients at the output, for each perspective of the last
    /// [`Self::forward`], and `steepness` is the root of the sum of their squares.
    pub(super) fn backward(
        &mut self,
        cpu: impl Cpu,
        batch: &Batch<impl Sample>,
        slopes: &[f32],
        steepness: f32,
        step_size: StepSize,
    ) {
        let largest = |lane: usize| self.outputs.iter().fold(1e-3, |most, row| row.values.0[lane].abs().max(most));
        let units = Row(std::array::from_fn(|lane| 2.0 * steepness.max(1e-9) * largest(lane) / GRADIENT_RANGE));
        let gains = self.outputs.map(|row| Row(std::array::from_fn(|lane| 2.0 * row.values.0[lane] / units.0[lane])));
        featured!(cpu, {
            let mut bias_gradient = Row::ZERO;
            let mut output_gradients = [Row::ZERO; OUTPUT_BUCKETS * 2];
            let input_gradients = self.inputs.split().1;
            let feature_gradients = self.feature_inputs.split().1;
            for ((perspective, accumulator), &slope) in batch.perspectives.iter().zip(&self.accumulator).zip(slopes) {
                let output = perspective.output_row();
                let mut gradient = Row::ZERO;
                for lane in 0..LANES {
                    let active = f32::from(accumulator.0[lane].clamp(0, ACTIVATION_CEILING)) * (1.0 / INPUT_UNIT);
                    let pull = slope * active;
                    output_gradients[output].0[lane] += pull * active;
                    gradient.0[lane] = if active < 0.999 { pull } else { 0.0 } * gains[output].0[lane];
                }
                bias_gradient.add(&gradient);
                let gradient = gradient.nearest();
                spread(&gradient, perspective.rows().iter().copied(), input_gradients);
                if !feature_gradients.is_empty() {
                    spread(&gradient, batch.feature_rows(perspective), feature_gradients);
                }
            }
            self.bias.descend(&bias_gradient.times(&units), step_size);
            for (weights, gradient) in
                self.outputs.iter_mut().zip(&output_gradients).filter(|_| step_size.moves_outputs)
            {
                weights.descend(gradient, step_size);
            }
            self.descend_inputs(&units, step_size);
            self.descend_features(&units, step_size);
        });
    }

    #[inline(always)]
    fn descend_inputs(&mut self, units: &Row, step_size: StepSize) {
        let (inputs, gradients) = self.inputs.split();
        let input_count = self.shared.len();
        for (input, shared) in self.shared.iter_mut().enumerate() {
            let mut total = Row::ZERO;
            for index in (input..inputs.len()).step_by(input_count) {
                let gradient = take(&mut gradients[index], units);
                total.add(&gradient);
                if let Some(special) = self.special.get_mut(index) {
                    special.descend(&gradient, step_size.scaled(BUCKET_RATE));
                }
            }
            shared.descend(&total, step_size);
            for index in (input..inputs.len()).step_by(input_count) {
                let mut whole = shared.values;
                if let Some(special) = self.special.get(index) {
                    whole.add(&special.values);
                }
                inputs[index] = rounded(&whole, INPUT_UNIT);
            }
        }
    }

    #[inline(always)]
    fn descend_features(&mut self, units: &Row, step_size: StepSize) {
        let (inputs, gradients) = self.feature_inputs.split();
        let rows = self.features.iter_mut().zip(inputs).zip(gradients);
        for (((weights, input), gradient), coasting) in rows.zip(&mut self.coasting) {
            let has_gradient = gradient.0.iter().fold(0, |bits, lane| bits | lane) != 0;
            *coasting = if has_gradient { COASTING_BATCHES } else { coasting.saturating_sub(1) };
            if *coasting > 0 {
                weights.descend(&take(gradient, units), step_size);
                weights.values.confine(FEATURE_LIMIT);
                *input = rounded(&weights.values, INPUT_UNIT);
            }
        }
    }
}

#[inline(always)]
fn spread(gradient: &Block, rows: impl Iterator<Item = u16>, gradients: &mut [Block]) {
    for row in rows {
        for (sum, &part) in gradients[usize::from(row)].0.iter_mut().zip(&gradient.0) {
            *sum = sum.saturating_add(part);
        }
    }
}

/// Empties a sum of gradients, and returns its true size.
#[inline(always)]
fn take(gradient: &mut Block, units: &Row) -> Row {
    Row::of(&std::mem::replace(gradient, Block::zeroed()), 1.0).times(units)
}

#[inline(always)]
fn rounded(weights: &Row, unit: f32) -> Block {
    let mut scaled = *weights;
    for weight in &mut scaled.0 {
        *weight = weight.clamp(-WEIGHT_LIMIT, WEIGHT_LIMIT) * unit;
    }
    scaled.nearest()
}
