//! The weights out of a slab's neurons: to the output, or to the first hidden layer.

use super::optimiser::{Row, StepSize, Weights};
use super::samples::batch::Perspective;
use super::slopes::{GRADIENT_RANGE, Slopes};
use crate::cpu::{ACTIVATION_CEILING, Block, Cpu, GROUP, LANES, PRODUCT_SHIFT, PRODUCTS, ProductWeights, Sums};
use crate::eval::nnue::layers::FIRST_UNIT;
use crate::eval::nnue::{Network, OUTPUT_BUCKETS, OUTPUT_UNIT, SCORE_UNIT, Shape};
use bytemuck::Zeroable;
use std::slice;

/// One for each output bucket and side.
const OUTPUT_ROWS: usize = 2 * OUTPUT_BUCKETS;
const INPUT_UNIT: f32 = ACTIVATION_CEILING as f32;
/// The stored value of a weight of 1 from a product.
const PRODUCT_WEIGHT_UNIT: f32 = FIRST_UNIT as f32 * (1 << PRODUCT_SHIFT) as f32 / (INPUT_UNIT * INPUT_UNIT);
/// An activation fills sixteen bits when it is shifted so far.
const ACTIVE_SHIFT: i32 = 7;
/// What an activation of 1 then does to the high half of a product.
const ACTIVE_FACTOR: f32 = (ACTIVATION_CEILING << ACTIVE_SHIFT) as f32 / 65_536.0;

pub(super) enum FanOut {
    /// By output row.
    Squares(Part<LANES, Block>, Box<FixedPoint>),
    /// By output row and neuron of the hidden layer.
    Products(Part<PRODUCTS, ProductWeights>),
}

/// The output weights and their gradients, for a backward pass in sixteen bits.
#[derive(Zeroable)]
pub(super) struct FixedPoint {
    /// Each neuron's largest fills the range.
    weights: [Block; OUTPUT_ROWS],
    gradients: [Block; OUTPUT_ROWS],
}

pub(super) struct Part<const N: usize, Stored> {
    pub(super) weights: Vec<Weights<N>>,
    gradients: Vec<Row<N>>,
    /// As the engine holds them.
    stored: Vec<Stored>,
}

impl<const N: usize, Stored: Zeroable + Clone> Part<N, Stored> {
    fn new(rows: usize, stored: usize, row: impl Fn(usize) -> Row<N>) -> Self {
        let weights = (0..rows).map(row).map(Weights::new).collect();
        Self { weights, gradients: vec![Row::ZERO; rows], stored: vec![Stored::zeroed(); stored] }
    }

    fn largest(&self, lane: usize) -> f32 {
        self.weights.iter().fold(1e-3, |most, row| row.values.0[lane % N].abs().max(most))
    }

    #[inline(always)]
    fn descend(&mut self, step_size: StepSize) {
        for (weights, gradient) in self.weights.iter_mut().zip(&mut self.gradients) {
            let gradient = std::mem::replace(gradient, Row::ZERO);
            if step_size.moves_outputs {
                weights.descend(&gradient, step_size);
            }
        }
    }
}

/// How many numbers a network's slabs pass on for each sample, and the stored value of 1 in them.
pub(super) fn sums_of(shape: &Shape) -> (usize, f32) {
    shape.hidden.map_or((1, SCORE_UNIT as f32), |[first, _]| (first, FIRST_UNIT as f32))
}

impl FanOut {
    /// Those of one block of a network. Past its last block they are zero.
    pub(super) fn of(network: &Network, block: usize) -> Self {
        let place = |index: usize| (block < network.blocks).then_some(index * network.blocks + block);
        let neurons = sums_of(&network.shape()).0;
        let mut fan_out = match &network.layers {
            None => Self::Squares(
                Part::new(OUTPUT_ROWS, OUTPUT_ROWS, |row| {
                    place(row)
                        .map_or(Row::ZERO, |place| Row::of(&network.output_weights[place], 1.0 / OUTPUT_UNIT as f32))
                }),
                bytemuck::zeroed_box(),
            ),
            Some(layers) => Self::Products(Part::new(OUTPUT_ROWS * neurons, OUTPUT_ROWS * neurons / GROUP, |row| {
                let stored = |lane: usize| {
                    place(row / GROUP).map_or(0, |place| layers.first[place].0[lane / 4][row % GROUP][lane % 4])
                };
                Row(std::array::from_fn(|lane| f32::from(stored(lane)) / PRODUCT_WEIGHT_UNIT))
            })),
        };
        fan_out.round();
        fan_out
    }

    #[inline(always)]
    fn round(&mut self) {
        match self {
            Self::Squares(Part { weights, stored, .. }, _) => stored
                .iter_mut()
                .zip(weights)
                .for_each(|(stored, row)| *stored = row.values.rounded(OUTPUT_UNIT as f32)),
            Self::Products(Part { weights, stored, .. }) => {
                for (row, weights) in weights.iter().enumerate() {
                    for (lane, weight) in weights.values.0.iter().enumerate() {
                        stored[row / GROUP].0[lane / 4][row % GROUP][lane % 4] =
                            (weight * PRODUCT_WEIGHT_UNIT).round() as i8;
                    }
                }
            }
        }
    }

    pub(super) fn store(&self, network: &mut Network, block: usize) {
        fn scatter<T: Copy>(stored: &[T], all: &mut [T], block: usize, blocks: usize) {
            all.iter_mut().skip(block).step_by(blocks).zip(stored).for_each(|(place, stored)| *place = *stored);
        }
        match self {
            Self::Squares(part, _) => scatter(&part.stored, &mut network.output_weights, block, network.blocks),
            Self::Products(part) => network
                .layers
                .iter_mut()
                .for_each(|layers| scatter(&part.stored, &mut layers.first, block, network.blocks)),
        }
    }

    /// Adds what these accumulators pass on to the `sums` of their samples.
    #[inline(always)]
    pub(super) fn forward(
        &self,
        cpu: impl Cpu,
        perspectives: &[Perspective],
        accumulators: &[Block],
        sums: &mut [i32],
    ) {
        let views = perspectives.iter().zip(accumulators.iter().map(slice::from_ref));
        match self {
            Self::Squares(part, _) => {
                for (view, accumulator) in views {
                    let weights = slice::from_ref(&part.stored[usize::from(view.output_row)]);
                    sums[view.sample as usize] += cpu.weighted_squares(accumulator, weights);
                }
            }
            Self::Products(part) => {
                let groups = part.stored.len() / OUTPUT_ROWS;
                let sums = sums.as_chunks_mut::<GROUP>().0;
                for (view, accumulator) in views {
                    for group in 0..groups {
                        let weights = slice::from_ref(&part.stored[usize::from(view.output_row) * groups + group]);
                        let sums = &mut sums[view.sample as usize * groups + group];
                        *sums = cpu.weighted_products(Sums(*sums), accumulator, weights).0;
                    }
                }
            }
        }
    }

    /// For each neuron, the gradient that 1 stands for in sixteen bits. To be called before a batch's backward pass.
    pub(super) fn prepare(&mut self, slopes: &Slopes) -> Row {
        match self {
            Self::Squares(part, fixed) => {
                let largest = Row(std::array::from_fn(|lane| part.largest(lane)));
                let scale = Row(largest.0.map(|largest| f32::from(i16::MAX) / largest));
                fixed.weights = std::array::from_fn(|row| part.weights[row].values.times(&scale).nearest());
                Row(largest.0.map(|largest| 2.0 * largest * slopes.unit / (ACTIVE_FACTOR * 0.5)))
            }
            Self::Products(part) => {
                Row(std::array::from_fn(|lane| slopes.steepness * 0.5 * part.largest(lane) / GRADIENT_RANGE))
            }
        }
    }

    /// Turns each accumulator into its gradient, times `scale`.
    #[inline(always)]
    pub(super) fn backward(
        &mut self,
        perspectives: &[Perspective],
        accumulators: &mut [Block],
        slopes: &Slopes,
        scale: &Row,
    ) {
        let views = perspectives.iter().zip(accumulators);
        match self {
            Self::Squares(_, fixed) => {
                let shift = slopes.shift % 16;
                let rounded = |value: i16| (value + (1 << shift >> 1)) >> shift;
                for (view, accumulator) in views {
                    let (row, slope) = (usize::from(view.output_row), slopes.fixed[view.sample as usize]);
                    let (weights, mut gradients, mut values) = (fixed.weights[row], fixed.gradients[row], *accumulator);
                    for lane in 0..LANES {
                        let active = values.0[lane].clamp(0, ACTIVATION_CEILING) << ACTIVE_SHIFT;
                        let pull = high_half(active, slope);
                        gradients.0[lane] = gradients.0[lane].saturating_add(rounded(high_half(pull, active)));
                        let is_free = values.0[lane] < ACTIVATION_CEILING;
                        values.0[lane] = if is_free { rounded(high_half(pull, weights.0[lane])) } else { 0 };
                    }
                    (fixed.gradients[row], *accumulator) = (gradients, values);
                }
            }
            Self::Products(Part { weights, gradients, .. }) => {
                let neurons = weights.len() / OUTPUT_ROWS;
                for (view, accumulator) in views {
                    let active = activations(accumulator);
                    let mut products = Row::<PRODUCTS>::ZERO;
                    for lane in 0..PRODUCTS {
                        products.0[lane] = active.0[lane] * active.0[PRODUCTS + lane];
                    }
                    let mut pulls = Row::<PRODUCTS>::ZERO;
                    let first = usize::from(view.output_row) * neurons;
                    let rows = weights[first..].iter().zip(&mut gradients[first..]);
                    for ((weights, gradients), &slope) in
                        rows.zip(&slopes.values[view.sample as usize * neurons..][..neurons])
                    {
                        pulls.add_scaled(&weights.values, slope);
                        gradients.add_scaled(&products, slope);
                    }
                    let mut gradient = *scale;
                    for (own, partner) in [(0, PRODUCTS), (PRODUCTS, 0)] {
                        for lane in 0..PRODUCTS {
                            let is_free = (active.0[own + lane] > 0.0) & (active.0[own + lane] < 0.999);
                            gradient.0[own + lane] *=
                                if is_free { pulls.0[lane] * active.0[partner + lane] } else { 0.0 };
                        }
                    }
                    *accumulator = gradient.nearest();
                }
            }
        }
    }

    #[inline(always)]
    pub(super) fn descend(&mut self, slopes: &Slopes, step_size: StepSize) {
        match self {
            Self::Squares(part, fixed) => {
                for (gradients, sums) in part.gradients.iter_mut().zip(&mut fixed.gradients) {
                    *gradients =
                        Row::of(&std::mem::replace(sums, Block::zeroed()), slopes.unit / ACTIVE_FACTOR.powi(2));
                }
                part.descend(step_size);
            }
            Self::Products(part) => part.descend(step_size),
        }
        self.round();
    }
}

#[inline(always)]
fn high_half(one: i16, other: i16) -> i16 {
    ((i32::from(one) * i32::from(other)) >> 16) as i16
}

#[inline(always)]
fn activations(accumulator: &Block) -> Row {
    let mut active = Row::ZERO;
    for lane in 0..LANES {
        active.0[lane] = f32::from(accumulator.0[lane].clamp(0, ACTIVATION_CEILING)) * (1.0 / INPUT_UNIT);
    }
    active
}
