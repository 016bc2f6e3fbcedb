//! Adam with decoupled weight decay.

use crate::cpu::{Block, LANES};
use bytemuck::Zeroable;

const MOMENTUM_DECAY: f32 = 0.9;
const VARIANCE_DECAY: f32 = 0.999;
/// Just inside what the engine's output weights can hold.
const WEIGHT_LIMIT: f32 = 1.98;
/// Keeps the averages of idle weights from decaying into denormal numbers, which are very slow.
const FLOOR: f32 = 1e-20;
/// About the gradient of one position. It damps the steps of weights that few positions use.
const DAMPING: f32 = 2e-3;

/// One number for each neuron of a slab, or of something smaller.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Row<const N: usize = LANES>(pub(super) [f32; N]);

impl Row {
    /// The weights as the engine holds them, where `unit` stands for 1.
    #[inline(always)]
    pub(super) fn rounded(mut self, unit: f32) -> Block {
        for weight in &mut self.0 {
            *weight = weight.clamp(-WEIGHT_LIMIT, WEIGHT_LIMIT) * unit;
        }
        self.nearest()
    }

    #[inline(always)]
    pub(super) fn of(block: &Block, unit: f32) -> Self {
        let mut row = Self::ZERO;
        for lane in 0..LANES {
            row.0[lane] = f32::from(block.0[lane]) * unit;
        }
        row
    }

    /// The nearest integers, which must fit.
    #[inline(always)]
    pub(super) fn nearest(&self) -> Block {
        /// Adding this leaves the rounded value in the low bits. Unlike `round` and `as`, that can use vectors.
        const SHIFT: f32 = (3 << 22) as f32;
        let mut block = Block::zeroed();
        for lane in 0..LANES {
            block.0[lane] = (self.0[lane] + SHIFT).to_bits() as i16;
        }
        block
    }
}

impl<const N: usize> Row<N> {
    pub(super) const ZERO: Self = Self([0.0; N]);

    #[inline(always)]
    pub(super) fn add_scaled(&mut self, other: &Self, factor: f32) {
        for lane in 0..N {
            self.0[lane] += other.0[lane] * factor;
        }
    }

    #[inline(always)]
    pub(super) fn times(mut self, other: &Self) -> Self {
        for lane in 0..N {
            self.0[lane] *= other.0[lane];
        }
        self
    }

    #[inline(always)]
    pub(super) fn confine(&mut self, limit: f32) {
        for lane in 0..N {
            self.0[lane] = self.0[lane].clamp(-limit, limit);
        }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, other: &Self) {
        for lane in 0..N {
            self.0[lane] += other.0[lane];
        }
    }
}

/// The sizes of one step of descent.
#[derive(Clone, Copy)]
pub(super) struct StepSize {
    rate: f32,
    shrinkage: f32,
    pub(super) moves_outputs: bool,
}

impl StepSize {
    /// `step` counts from 1.
    pub(super) fn new(rate: f32, weight_decay: f32, step: usize, moves_outputs: bool) -> Self {
        let warmth = |decay: f32| 1.0 - decay.powf(step as f32);
        Self {
            rate: rate * warmth(VARIANCE_DECAY).sqrt() / warmth(MOMENTUM_DECAY),
            shrinkage: 1.0 - rate * weight_decay,
            moves_outputs,
        }
    }

    /// A shorter step with the same decay.
    #[inline(always)]
    pub(super) fn scaled(self, factor: f32) -> Self {
        Self { rate: self.rate * factor, ..self }
    }
}

/// A row of weights, with the running averages of their gradients.
#[derive(Clone, Copy)]
pub(super) struct Weights<const N: usize = LANES> {
    pub(super) values: Row<N>,
    momentum: Row<N>,
    variance: Row<N>,
}

impl<const N: usize> Weights<N> {
    pub(super) fn new(values: Row<N>) -> Self {
        Self { values, momentum: Row::ZERO, variance: Row::ZERO }
    }

    #[inline(always)]
    pub(super) fn descend(&mut self, gradients: &Row<N>, step_size: StepSize) {
        for lane in 0..N {
            let gradient = gradients.0[lane];
            let momentum = MOMENTUM_DECAY * self.momentum.0[lane] + (1.0 - MOMENTUM_DECAY) * gradient + FLOOR;
            let variance =
                VARIANCE_DECAY * self.variance.0[lane] + (1.0 - VARIANCE_DECAY) * gradient * gradient + FLOOR;
            let value =
                self.values.0[lane] * step_size.shrinkage - step_size.rate * momentum / (variance.sqrt() + DAMPING);
            self.momentum.0[lane] = momentum;
            self.variance.0[lane] = variance;
            self.values.0[lane] = value.clamp(-WEIGHT_LIMIT, WEIGHT_LIMIT);
        }
    }

    /// That of the only step so far.
    #[cfg(test)]
    pub(super) fn first_gradient(&self, lane: usize) -> f32 {
        self.momentum.0[lane] / (1.0 - MOMENTUM_DECAY)
    }
}
