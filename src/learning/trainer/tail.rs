//! The hidden layers in training, after the weights that the slabs hold. They are small, so they run in floating point.

use super::optimiser::{Row, StepSize, Weights};
use crate::cpu::GROUP;
use crate::eval::nnue::MAX_HIDDEN;
use crate::eval::nnue::layers::{self, FIRST_UNIT, HIDDEN_UNIT};
use crate::random::Random;
use bytemuck::{cast, cast_mut};

pub(super) type Hidden = Row<MAX_HIDDEN>;

/// The places of a tail's rows. Those of the second layer follow, two for each neuron of the first.
const FIRST_BIASES: usize = 0;
const SECOND_BIASES: usize = 1;
const SCORE: usize = 2;
const ERROR: usize = 3;
const SECOND: usize = 4;
const UNIT: f32 = HIDDEN_UNIT as f32;

/// That of one output bucket.
#[derive(Clone)]
pub(super) struct Tail {
    pub(super) rows: Vec<Weights<MAX_HIDDEN>>,
    /// 1 for each neuron that the second layer has.
    present: Hidden,
}

/// The activations of one sample.
#[derive(Clone, Copy)]
pub(super) struct Trace {
    first: Hidden,
    second: Hidden,
    pub(super) score: f32,
    /// Of the error.
    pub(super) doublings: f32,
}

impl Tail {
    fn new([first, second]: [usize; 2], mut weight: impl FnMut(usize, usize) -> f32) -> Self {
        let mut row = |row: usize| {
            let size = if row == FIRST_BIASES { first } else { second };
            Weights::new(Row(std::array::from_fn(|lane| if lane < size { weight(row, lane) } else { 0.0 })))
        };
        let present = Row(std::array::from_fn(|lane| f32::from(lane < second)));
        Self { rows: (0..SECOND + 2 * first).map(&mut row).collect(), present }
    }

    /// Every neuron starts well inside its range, since one that is clipped for all samples never learns.
    pub(super) fn random(sizes: [usize; 2], random: &mut Random) -> Self {
        Self::new(sizes, |row, _| match row {
            FIRST_BIASES | SECOND_BIASES => 0.4,
            ERROR => 0.0,
            SCORE => 0.5 * random.signed_unit(),
            _ => 0.2 * random.signed_unit(),
        })
    }

    pub(super) fn of(sizes: [usize; 2], stored: &layers::Tail) -> Self {
        let [first_biases, second_biases]: [[i32; MAX_HIDDEN]; 2] = cast([stored.first_biases, stored.second_biases]);
        Self::new(sizes, |row, lane| match row {
            FIRST_BIASES => first_biases[lane] as f32 / FIRST_UNIT as f32,
            SECOND_BIASES => second_biases[lane] as f32 / (UNIT * UNIT),
            SCORE | ERROR => f32::from(stored.outputs[row - SCORE][lane]) / UNIT,
            _ => f32::from(stored.second[lane / GROUP][(row - SECOND) / 2].0[lane % GROUP * 2 + row % 2]) / UNIT,
        })
    }

    pub(super) fn store(&self, stored: &mut layers::Tail) {
        for (row, weights) in self.rows.iter().enumerate() {
            for (lane, weight) in weights.values.0.iter().enumerate() {
                let short = (weight * UNIT).round() as i16;
                let bias =
                    |sums, unit: f32| cast_mut::<_, [i32; MAX_HIDDEN]>(sums)[lane] = (weight * unit).round() as i32;
                match row {
                    FIRST_BIASES => bias(&mut stored.first_biases, FIRST_UNIT as f32),
                    SECOND_BIASES => bias(&mut stored.second_biases, UNIT * UNIT),
                    SCORE | ERROR => stored.outputs[row - SCORE][lane] = short,
                    _ => stored.second[lane / GROUP][(row - SECOND) / 2].0[lane % GROUP * 2 + row % 2] = short,
                }
            }
        }
    }

    /// From what the slabs have passed on.
    #[inline(always)]
    pub(super) fn forward(&self, sums: &[f32]) -> Trace {
        let mut first = self.rows[FIRST_BIASES].values;
        first.0.iter_mut().zip(sums).for_each(|(first, sum)| *first = (*first + sum).clamp(0.0, 1.0));
        let mut second = self.rows[SECOND_BIASES].values;
        for ([plain, squared], active) in self.rows[SECOND..].as_chunks().0.iter().zip(first.0) {
            second.add_scaled(&plain.values, active);
            second.add_scaled(&squared.values, active * active);
        }
        second.0.iter_mut().for_each(|sum| *sum = sum.clamp(0.0, 1.0));
        let second = second.times(&self.present);
        let [score, doublings] = [SCORE, ERROR].map(|row| total(&second.times(&self.rows[row].values)));
        Trace { first, second, score, doublings }
    }

    /// Adds to `gradients`, and writes those of the sums into `slopes`. The error shapes only its own weights.
    #[inline(always)]
    pub(super) fn backward(
        &self,
        trace: &Trace,
        [slope, error_slope]: [f32; 2],
        gradients: &mut [Hidden],
        slopes: &mut [f32],
    ) {
        let passed = |active: f32, slope: f32| if (active > 0.0) & (active < 1.0) { slope } else { 0.0 };
        gradients[SCORE].add_scaled(&trace.second, slope);
        gradients[ERROR].add_scaled(&trace.second, error_slope);
        let mut pulls = self.rows[SCORE].values;
        pulls.0.iter_mut().zip(trace.second.0).for_each(|(pull, active)| *pull = passed(active, *pull * slope));
        gradients[SECOND_BIASES].add(&pulls);
        for (neuron, slope) in slopes.iter_mut().enumerate() {
            let (active, row) = (trace.first.0[neuron], SECOND + 2 * neuron);
            gradients[row].add_scaled(&pulls, active);
            gradients[row + 1].add_scaled(&pulls, active * active);
            let mut weights = self.rows[row].values;
            weights.add_scaled(&self.rows[row + 1].values, 2.0 * active);
            *slope = passed(active, total(&weights.times(&pulls)));
            gradients[FIRST_BIASES].0[neuron] += *slope;
        }
    }

    pub(super) fn descend(&mut self, gradients: &[Hidden], step_size: StepSize) {
        self.rows.iter_mut().zip(gradients).for_each(|(weights, gradients)| weights.descend(gradients, step_size));
    }
}

/// By halves, so that it can use vectors and still gives one result on every processor.
#[inline(always)]
fn total(row: &Hidden) -> f32 {
    let mut lanes = row.0;
    for half in [16, 8, 4, 2, 1] {
        for lane in 0..half {
            lanes[lane] += lanes[lane + half];
        }
    }
    lanes[0]
}
