//! Sixty-four neurons of a network in training, with every weight into and out of them.
//!
//! Slabs share no weights. So threads train them side by side with nothing to merge, and each stays in one cache.

use super::optimiser::{Row, Stride, WEIGHT_LIMIT, Weights};
use super::samples::Half;
use crate::cpu::{ACTIVATION_CEILING, Block, Cpu, LANES, featured};
use crate::nnue::{FEATURES, KingBuckets, Network, OUTPUT_BUCKETS, OUTPUT_UNIT};
use crate::random::Random;

const INPUT_UNIT: f32 = ACTIVATION_CEILING as f32;
/// A king bucket sees only part of the data, so what is special to it is learned more slowly.
const BUCKET_RATE: f32 = 0.5;

pub(super) struct Slab {
    /// By feature: what all king buckets share.
    shared: Vec<Weights>,
    /// By king bucket and feature: the difference from `shared`. Empty with one bucket.
    special: Vec<Weights>,
    bias: Weights,
    /// By output bucket and side.
    outputs: [Weights; OUTPUT_BUCKETS * 2],
    /// The sums of `shared` and `special`, and their gradients.
    inputs: Vec<Row>,
    input_gradients: Vec<Row>,
    /// For each half of the batch: its activations, and this slab's part of the output.
    activations: Vec<Row>,
    pub(super) partial_outputs: Vec<f32>,
}

impl Slab {
    /// New neurons. They have no output yet, so adding them changes nothing that a network knows.
    pub(super) fn random(king_buckets: &KingBuckets, random: &mut Random) -> Self {
        let rows: Vec<Row> = (0..FEATURES).map(|_| Row([(); LANES].map(|()| 0.08 * random.signed_unit()))).collect();
        Self::new(rows.repeat(king_buckets.count()), Row([0.15; LANES]), [Row::ZERO; OUTPUT_BUCKETS * 2])
    }

    /// One block of a network, laid out for `king_buckets`.
    pub(super) fn of(network: &Network, block: usize, king_buckets: &KingBuckets) -> Self {
        let row = |blocks: &[Block], index: usize, unit: f32| {
            Row(blocks[index * network.blocks + block].0.map(|w| f32::from(w) / unit))
        };
        let inputs = (0..king_buckets.count()).flat_map(|bucket| {
            let square = king_buckets.0.iter().position(|&other| usize::from(other) == bucket).unwrap_or(0);
            let first = usize::from(network.king_buckets.0[square]) * FEATURES;
            (first..first + FEATURES).map(|index| row(&network.input_weights, index, INPUT_UNIT))
        });
        let outputs = std::array::from_fn(|index| row(&network.output_weights, index, OUTPUT_UNIT as f32));
        Self::new(inputs.collect(), row(&network.input_biases, 0, INPUT_UNIT), outputs)
    }

    fn new(inputs: Vec<Row>, bias: Row, outputs: [Row; OUTPUT_BUCKETS * 2]) -> Self {
        let buckets = inputs.len() / FEATURES;
        let mean = |feature: usize, lane: usize| {
            inputs[feature..].iter().step_by(FEATURES).map(|row| row.0[lane]).sum::<f32>() / buckets as f32
        };
        let shared: Vec<Row> =
            (0..FEATURES).map(|feature| Row(std::array::from_fn(|lane| mean(feature, lane)))).collect();
        let differences = inputs
            .iter()
            .zip(shared.iter().cycle())
            .map(|(whole, shared)| Row(std::array::from_fn(|lane| whole.0[lane] - shared.0[lane])));
        Self {
            special: differences.filter(|_| buckets > 1).map(Weights::new).collect(),
            shared: shared.into_iter().map(Weights::new).collect(),
            bias: Weights::new(bias),
            outputs: outputs.map(Weights::new),
            input_gradients: vec![Row::ZERO; inputs.len()],
            inputs,
            activations: Vec::new(),
            partial_outputs: Vec::new(),
        }
    }

    /// Writes the slab, rounded, into one block of a network.
    pub(super) fn store(&self, network: &mut Network, block: usize) {
        let round = |row: &Row, unit: f32| {
            Block(row.0.map(|weight| (weight.clamp(-WEIGHT_LIMIT, WEIGHT_LIMIT) * unit).round() as i16))
        };
        let blocks = network.blocks;
        network.input_biases[block] = round(&self.bias.values, INPUT_UNIT);
        for (index, row) in self.inputs.iter().enumerate() {
            network.input_weights[index * blocks + block] = round(row, INPUT_UNIT);
        }
        for (index, weights) in self.outputs.iter().enumerate() {
            network.output_weights[index * blocks + block] = round(&weights.values, OUTPUT_UNIT as f32);
        }
    }

    /// Rounds the output weights as the engine will, so that the other weights can make up for it.
    pub(super) fn round_outputs(&mut self) {
        for weight in self.outputs.iter_mut().flat_map(|weights| &mut weights.values.0) {
            *weight = (*weight * OUTPUT_UNIT as f32).round() / OUTPUT_UNIT as f32;
        }
    }

    pub(super) fn forward(&mut self, cpu: impl Cpu, halves: &[Half]) {
        self.activations.resize(halves.len(), Row::ZERO);
        self.partial_outputs.resize(halves.len(), 0.0);
        featured!(cpu, {
            for ((half, activation), output) in halves.iter().zip(&mut self.activations).zip(&mut self.partial_outputs)
            {
                let mut row = self.bias.values;
                for &index in half.rows {
                    row.add(&self.inputs[usize::from(index)]);
                }
                for lane in 0..LANES {
                    activation.0[lane] = row.0[lane].clamp(0.0, 1.0);
                }
                *output = activation.weighted_squares(&self.outputs[half.output_row].values);
            }
        });
    }

    /// Takes one step down the loss. `slopes` are its gradients at the output, for each input of the last
    /// [`Self::forward`].
    pub(super) fn backward(
        &mut self,
        cpu: impl Cpu,
        halves: &[Half],
        slopes: &[f32],
        stride: Stride,
        trains_outputs: bool,
    ) {
        featured!(cpu, {
            let (mut bias_gradient, mut output_gradients) = (Row::ZERO, [Row::ZERO; OUTPUT_BUCKETS * 2]);
            for (half, activation) in halves.iter().zip(&self.activations) {
                let (slope, output, mut gradient) = (slopes[half.input], half.output_row, Row::ZERO);
                for lane in 0..LANES {
                    let active = activation.0[lane];
                    output_gradients[output].0[lane] += slope * active * active;
                    let unsaturated = if active < 1.0 { active } else { 0.0 };
                    gradient.0[lane] = 2.0 * slope * unsaturated * self.outputs[output].values.0[lane];
                }
                bias_gradient.add(&gradient);
                for &index in half.rows {
                    self.input_gradients[usize::from(index)].add(&gradient);
                }
            }
            self.bias.descend(&bias_gradient, stride);
            for (weights, gradient) in self.outputs.iter_mut().zip(&output_gradients).filter(|_| trains_outputs) {
                weights.descend(gradient, stride);
            }
            self.descend_inputs(stride);
        });
    }

    #[inline(always)]
    fn descend_inputs(&mut self, stride: Stride) {
        for (feature, shared) in self.shared.iter_mut().enumerate() {
            let mut total = Row::ZERO;
            for gradient in self.input_gradients[feature..].iter().step_by(FEATURES) {
                total.add(gradient);
            }
            shared.descend(&total, stride);
            for index in (feature..self.inputs.len()).step_by(FEATURES) {
                self.inputs[index] = shared.values;
                if let Some(special) = self.special.get_mut(index) {
                    special.descend(&self.input_gradients[index], stride.scaled(BUCKET_RATE));
                    self.inputs[index].add(&special.values);
                }
                self.input_gradients[index] = Row::ZERO;
            }
        }
    }
}
