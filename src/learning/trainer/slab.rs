//! Sixty-four neurons of a network in training, with every weight into and out of them.
//!
//! Slabs share no weights. So threads train them side by side with nothing to merge, and each stays in one cache.
//! Memory sets the pace, so the passes over a batch use 16 bits: forward the very weights that the engine will get,
//! and backward scaled gradients. Only the optimiser has floating-point weights.

use super::fan_out::FanOut;
use super::optimiser::{Row, StepSize, Weights};
use super::samples::batch::Batch;
use super::slopes::Slopes;
use crate::cpu::{ACTIVATION_CEILING, Block, Cpu, LANES, featured};
use crate::eval::features::FeatureSet;
use crate::eval::nnue::{KingBuckets, Network};
use crate::memory::LargeSlice;
use crate::random::Random;
use bytemuck::Zeroable;

/// So many accumulators at a time go through each pass, so that they are still in the cache for the next.
const TILE: usize = 64;
const INPUT_UNIT: f32 = ACTIVATION_CEILING as f32;
/// The engine is faster if each weight of a feature fits a byte.
const FEATURE_LIMIT: f32 = i8::MAX as f32 / INPUT_UNIT;
/// A king bucket sees only part of the data, so what is special to it is learned more slowly.
const BUCKET_RATE: f32 = 0.5;
/// Most rows of features are seldom used. After this many batches without a gradient, little momentum is left to apply.
const COASTING_BATCHES: u8 = 12;

pub(super) struct Slab {
    /// By input: what all king buckets share.
    pub(super) shared: Vec<Weights>,
    /// By king bucket and input: the difference from `shared`. Empty with one bucket.
    special: Vec<Weights>,
    /// By row of features. Empty in all slabs but the first.
    pub(super) features: Vec<Weights>,
    /// For each of those rows, how many more batches it is to move without a gradient.
    coasting: Vec<u8>,
    pub(super) bias: Weights,
    pub(super) fan_out: FanOut,
    /// The sums of `shared` and `special`.
    inputs: Rounded,
    feature_inputs: Rounded,
    /// For each perspective of the batch.
    accumulators: Vec<Block>,
    /// This slab's part of what each sample passes on.
    pub(super) sums: Vec<i32>,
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
        blocks.iter_mut().zip(rows).for_each(|(block, row)| *block = row.rounded(INPUT_UNIT));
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
    /// New neurons for a network. They have no output yet, so adding them changes nothing that it knows.
    pub(super) fn random(network: &Network, king_buckets: &KingBuckets, random: &mut Random) -> Self {
        let input_count = network.shape().input_count();
        let rows: Vec<Row> = (0..input_count).map(|_| Row([(); LANES].map(|()| 0.08 * random.signed_unit()))).collect();
        Self::new(
            input_count,
            &rows.repeat(king_buckets.count()),
            Row([0.15; LANES]),
            FanOut::of(network, network.blocks),
        )
    }

    /// One block of a network, laid out for `king_buckets`.
    pub(super) fn of(network: &Network, block: usize, king_buckets: &KingBuckets) -> Self {
        let row =
            |blocks: &[Block], index: usize, unit: f32| Row::of(&blocks[index * network.blocks + block], 1.0 / unit);
        let input_count = network.shape().input_count();
        let inputs = (0..king_buckets.count()).flat_map(|bucket| {
            let square = king_buckets.0.iter().position(|&other| usize::from(other) == bucket).unwrap_or(0);
            let first = usize::from(network.king_buckets.0[square]) * input_count;
            (first..first + input_count).map(|index| row(&network.input_weights, index, INPUT_UNIT))
        });
        Self::new(
            input_count,
            &inputs.collect::<Vec<_>>(),
            row(&network.input_biases, 0, INPUT_UNIT),
            FanOut::of(network, block),
        )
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

    fn new(input_count: usize, inputs: &[Row], bias: Row, fan_out: FanOut) -> Self {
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
            fan_out,
            inputs: Rounded::of(inputs),
            feature_inputs: Rounded::of(&[]),
            accumulators: Vec::new(),
            sums: Vec::new(),
        }
    }

    /// Writes the slab into one block of a network.
    pub(super) fn store(&self, network: &mut Network, block: usize) {
        let blocks = network.blocks;
        network.input_biases[block] = self.bias.values.rounded(INPUT_UNIT);
        for (index, weights) in self.inputs.weights().iter().enumerate() {
            network.input_weights[index * blocks + block] = *weights;
        }
        self.fan_out.store(network, block);
        let stored_features = network.feature_weights.iter_mut();
        stored_features.zip(self.feature_inputs.weights()).for_each(|(stored, weights)| *stored = *weights);
    }

    /// Works out `length` sums.
    pub(super) fn forward(&mut self, cpu: impl Cpu, batch: &Batch, length: usize) {
        self.accumulators.resize(batch.perspectives.len(), Block::zeroed());
        self.sums.clear();
        self.sums.resize(length, 0);
        let bias = self.bias.values.rounded(INPUT_UNIT);
        let (inputs, features) = (self.inputs.weights(), self.feature_inputs.weights());
        let (fan_out, sums) = (&self.fan_out, &mut self.sums);
        let tiles = batch.perspectives.chunks(TILE).zip(self.accumulators.chunks_mut(TILE));
        featured!(cpu, {
            let mut chain = bias;
            for (perspectives, accumulators) in tiles {
                for (perspective, accumulator) in perspectives.iter().zip(&mut *accumulators) {
                    let (added, removed) = batch.changes(perspective);
                    if perspective.is_fresh {
                        chain = bias;
                    }
                    for &row in added {
                        chain = chain.plus(&inputs[usize::from(row)]);
                    }
                    for &row in removed {
                        chain = chain.minus(&inputs[usize::from(row)]);
                    }
                    let mut whole = chain;
                    if !features.is_empty() {
                        for row in batch.feature_rows(perspective) {
                            whole = whole.plus(&features[usize::from(row)]);
                        }
                    }
                    *accumulator = whole;
                }
                fan_out.forward(cpu, perspectives, accumulators, sums);
            }
        });
    }

    /// Takes one step down the loss, whose `slopes` are those at the sums of the last [`Self::forward`].
    pub(super) fn backward(&mut self, cpu: impl Cpu, batch: &Batch, slopes: &Slopes, step_size: StepSize) {
        let units = self.fan_out.prepare(slopes);
        let scale = Row(units.0.map(f32::recip));
        featured!(cpu, {
            let input_gradients = self.inputs.split().1;
            let feature_gradients = self.feature_inputs.split().1;
            let mut bias_gradient = Row::ZERO;
            // A row counts from the view that adds it to the end of the chain, less from the view that removes it.
            let mut to_the_end = Block::zeroed();
            for (perspectives, gradients) in
                batch.perspectives.chunks(TILE).zip(self.accumulators.chunks_mut(TILE)).rev()
            {
                self.fan_out.backward(perspectives, gradients, slopes, &scale);
                for (perspective, gradient) in perspectives.iter().zip(&*gradients).rev() {
                    if !feature_gradients.is_empty() {
                        spread(gradient, batch.feature_rows(perspective), feature_gradients, i16::saturating_add);
                    }
                    to_the_end = to_the_end.plus(gradient);
                    let (added, removed) = batch.changes(perspective);
                    spread(&to_the_end, added.iter().copied(), input_gradients, i16::saturating_add);
                    spread(&to_the_end, removed.iter().copied(), input_gradients, i16::saturating_sub);
                    if perspective.is_fresh {
                        bias_gradient.add(&take(&mut to_the_end, &units));
                    }
                }
            }
            self.bias.descend(&bias_gradient, step_size);
            self.fan_out.descend(slopes, step_size);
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
                inputs[index] = whole.rounded(INPUT_UNIT);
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
                *input = weights.values.rounded(INPUT_UNIT);
            }
        }
    }
}

#[inline(always)]
fn spread(
    gradient: &Block,
    rows: impl Iterator<Item = u16>,
    gradients: &mut [Block],
    combine: impl Fn(i16, i16) -> i16,
) {
    for row in rows {
        for (sum, &part) in gradients[usize::from(row)].0.iter_mut().zip(&gradient.0) {
            *sum = combine(*sum, part);
        }
    }
}

/// Empties a sum of gradients, and returns its true size.
#[inline(always)]
fn take(gradient: &mut Block, units: &Row) -> Row {
    Row::of(&std::mem::replace(gradient, Block::zeroed()), 1.0).times(units)
}
