//! A training from its first step to its last.

use super::feed::Feed;
use super::model::Model;
use super::optimiser::StepSize;
use super::samples::sample::Sample;
use crate::files::FileError;
use crate::learning::recipe::Schedule;
use crate::progress::progress_bar;
use crate::random::Random;

/// The optimiser starts each generation knowing nothing of the gradients, so its first steps are short.
const WARM_UP_STEPS: f32 = 40.0;
/// For this last part of the steps the output weights are fixed, so that the others can make up for their rounding.
const SETTLING_SHARE: f32 = 0.1;

/// Trains on a feed, and returns the loss at the end. Returns none if it was interrupted.
pub(crate) fn train(
    model: &mut Model,
    feed: &mut Feed<impl Sample>,
    schedule: Schedule,
    random: &mut Random,
    is_interrupted: &(dyn Fn() -> bool + Sync),
) -> Result<Option<f32>, FileError> {
    let Schedule { rates: [first_rate, last_rate], weight_decay, .. } = schedule;
    let run_length = feed.run_length;
    let batch_size = schedule.batch_size.min(feed.samples).max(1);
    let steps = schedule.samples / batch_size;
    let settling_step = (steps as f32 * (1.0 - SETTLING_SHARE)) as usize;
    let bar = progress_bar("training", (steps * batch_size) as u64);
    let mut final_loss = 0.0;
    for step in 0..steps {
        if is_interrupted() {
            return Ok(None);
        }
        let rate = first_rate + (last_rate - first_rate) * step as f32 / steps as f32;
        let rate = rate * ((step + 1) as f32 / WARM_UP_STEPS).min(1.0);
        let step_size = StepSize::new(rate, weight_decay, step + 1, step < settling_step || last_rate > 0.0);
        let loss = model.learn(feed.batch(batch_size, random)?, run_length, step_size);
        if step >= settling_step {
            final_loss += loss / (steps - settling_step) as f32;
        }
        bar.inc(batch_size as u64);
    }
    bar.finish_and_clear();
    Ok(Some(final_loss))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::nnue::Evaluator;
    use crate::learning::recipe::Recipe;
    use crate::learning::trainer::first_network::first_network;
    use crate::learning::trainer::samples::chess::ChessSample;
    use crate::rules::Kind;
    use crate::rules::chess::tests::sample_positions;
    use crate::rules::chess::{Color, Position};
    use std::sync::Arc;

    #[test]
    fn training_teaches_the_engine_a_new_rule() {
        let white_wins =
            |position: &Position| position.king(Color::White).rank() > 7 - position.king(Color::Black).rank();
        let positions: Vec<Position> = sample_positions()
            .into_iter()
            .filter(|position| position.king(Color::White).rank() != 7 - position.king(Color::Black).rank())
            .collect();
        let samples: Vec<ChessSample> = positions
            .iter()
            .map(|position| ChessSample::new(position, f32::from(white_wins(position))))
            .collect::<Vec<_>>()
            .repeat(16);
        let (recipe, mut random) =
            (Recipe { batch_size: 64, rate: 0.01, ..Recipe::at(Kind::Chess, 0) }, Random::new(1));
        let mut model = Model::new(&first_network(Kind::Chess, &mut random), recipe.shape, recipe.blend, &mut random);
        let schedule = recipe.schedule(samples.len());
        assert!(train(&mut model, &mut Feed::of(samples), schedule, &mut random, &|| false).unwrap().unwrap() < 0.02);
        let mut evaluator = Evaluator::new(Arc::new(model.to_network()));
        let agrees = |position: &&Position| {
            (evaluator.evaluate_afresh(position) * position.side().pick(1, -1) > 0) == white_wins(position)
        };
        assert!(positions.iter().filter(agrees).count() * 100 > positions.len() * 97);
    }
}
