//! Learning how large an error to expect of a network in each position.
//!
//! That gives the search its [uncertainty](crate::eval::Uncertainty). It also tells the trainer which targets are uncertain:
//! left alone, the network would spend itself on the tactics that a search resolves anyway.

use super::optimiser::{Row, StepSize, Weights};
use super::samples::sample::Label;
use crate::cpu::LANES;
use crate::eval::features::{FEATURE_ROWS, Features};
use crate::eval::nnue::EVAL_SCALE;
use crate::eval::{DOUBLING, USUAL_ERROR, UncertaintyWeights};
use crate::learning::recipe::Blend;

const ROWS: usize = FEATURE_ROWS.div_ceil(LANES);
/// Brings the gradient of one position to the size that the optimiser damps.
const GRADIENT_SCALE: f32 = 0.002;
/// Past this many expected errors, a miss is more likely a later blunder than a lesson, and pulls little harder.
const OUTLIER: f32 = 2.0;
/// A blunder counts as no more than this many expected errors.
const LARGEST_SURPRISE: f32 = 5.0;
/// What a target counts for, unless it is uncertain or an outlier.
const FULL_WEIGHT: f32 = 1.5;

pub(super) struct ErrorModel {
    /// In doublings, with one lane for each row of features.
    weights: Vec<Weights>,
    gradients: Vec<Row>,
    /// That of the targets which it weighs. It learns from near ones.
    blend: Blend,
}

impl ErrorModel {
    pub(super) fn new(stored: &UncertaintyWeights, blend: Blend) -> Self {
        let weight = |index: usize| stored.get(index).map_or(0.0, |&weight| f32::from(weight) / DOUBLING as f32);
        let row = |row: usize| Weights::new(Row(std::array::from_fn(|lane| weight(row * LANES + lane))));
        Self { weights: (0..ROWS).map(row).collect(), gradients: vec![Row::ZERO; ROWS], blend }
    }

    pub(super) fn stored(&self) -> UncertaintyWeights {
        let weight = |index: usize| if index < FEATURE_ROWS { self.weight(index) } else { 0.0 };
        std::array::from_fn(|index| (weight(index) * DOUBLING as f32).round() as i16)
    }

    fn weight(&self, index: usize) -> f32 {
        self.weights[index / LANES].values.0[index % LANES]
    }

    /// Notes how far the network's `points` missed their label. Returns how much that should count, and the gradient
    /// of the `doublings` that the hidden layers add to the error.
    pub(super) fn weigh(&mut self, features: &Features, doublings: f32, points: f32, label: &Label) -> (f32, f32) {
        let expected = (doublings + features.iter().map(|&row| self.weight(row.into())).sum::<f32>()).exp2();
        let points_per_score = (points * (1.0 - points)).max(0.05) / EVAL_SCALE as f32;
        let surprise_at = |target: f32, blend: Blend| {
            (points - target).abs() / (points_per_score * USUAL_ERROR * blend.noise() * expected)
        };
        let gradient = (1.0 - surprise_at(label.near_target, Blend::NEAR).min(LARGEST_SURPRISE)) * GRADIENT_SCALE;
        for row in features.iter().map(|&row| usize::from(row)) {
            self.gradients[row / LANES].0[row % LANES] += gradient;
        }
        if self.blend.is_far() {
            return (FULL_WEIGHT, gradient);
        }
        let surprise = surprise_at(label.target, self.blend);
        // The inverse of the variance, eased for the calmest positions.
        let precision = (0.3 + 0.7 * expected).powi(-2);
        (precision * FULL_WEIGHT / (1.0 + (surprise / OUTLIER).powi(2)).sqrt(), gradient)
    }

    pub(super) fn descend(&mut self, step_size: StepSize) {
        for (weights, gradients) in self.weights.iter_mut().zip(&mut self.gradients) {
            weights.descend(&std::mem::replace(gradients, Row::ZERO), step_size);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn uncertain_positions_are_found_and_count_for_less_unless_the_targets_are_far() {
        let (calm, sharp) = (Features::from_iter([0, 1]), Features::from_iter([0, 70, 71, 200, 6299]));
        let mut error_model = ErrorModel::new(&[0; _], Blend::NEAR);
        // Near an even score, a point of the game is worth 1600.
        let label = |usual_errors: f32| {
            let target = 0.5 + usual_errors * USUAL_ERROR * Blend::NEAR.noise() / 1600.0;
            Label { target, near_target: target, importance: 1.0, output_bucket: 0, base: 0.0 }
        };
        let mut weights = [0.0; 2];
        for step in 1..=2000 {
            weights = [
                error_model.weigh(&calm, 0.0, 0.5, &label(1.0)).0,
                error_model.weigh(&sharp, 0.0, 0.5, &label(-2.0)).0,
            ];
            error_model.descend(StepSize::new(0.001, 0.0, step, true));
        }
        assert!((weights[1] / weights[0] - 0.35).abs() < 0.05, "{weights:?}");
        let stored = error_model.stored();
        let sum: i32 = sharp.iter().map(|&row| i32::from(stored[usize::from(row)])).sum();
        assert!((sum - DOUBLING).abs() < 10, "{sum}");

        let mut of_far_targets = ErrorModel::new(&stored, Blend::FAR);
        let far =
            [of_far_targets.weigh(&calm, 0.0, 0.5, &label(1.0)), of_far_targets.weigh(&sharp, 0.0, 0.5, &label(-6.0))];
        assert!(far[0].0 == far[1].0 && far[1].1 < 0.0, "{far:?}");
    }
}
