//! A network in floating point, as the trainer holds it.

use super::error_model::ErrorModel;
use super::optimiser::{Row, StepSize, Weights};
use super::samples::batch::Batch;
use super::samples::sample::{Sample, sigmoid};
use super::slab::Slab;
use crate::cpu::{ACTIVATION_CEILING, LANES, with_best_cpu};
use crate::eval::features::FeatureSet;
use crate::eval::nnue::{self, KingBuckets, MAX_WIDTH, Network, OUTPUT_BUCKETS, OUTPUT_UNIT};
use crate::eval::policy::Policy;
use crate::learning::recipe::{Blend, Shape};
use crate::random::Random;
use crate::rules::Kind;
use crate::rules::chess::{Color, Piece, Role, Square};
use rayon::prelude::*;

/// The stored value of an output bias of 1.
const BIAS_UNIT: f32 = ACTIVATION_CEILING as f32 * ACTIVATION_CEILING as f32 * OUTPUT_UNIT as f32;

/// Rounding the output weights can shift one bucket by tens of centipawns. Only its bias can undo that, and must do so
/// in the short steps at the end of training.
const BIAS_RATE: f32 = 25.0;

pub(crate) struct Model {
    slabs: Vec<Slab>,
    /// Only the first [`OUTPUT_BUCKETS`] lanes are used.
    output_biases: Weights,
    error_model: ErrorModel,
    shape: Shape,
}

impl Model {
    /// A model that evaluates as `network` does, grown to `shape` where that is larger.
    pub(crate) fn new(network: &Network, shape: Shape, blend: Blend, random: &mut Random) -> Self {
        let king_buckets = if network.king_buckets.count() > 1 { network.king_buckets } else { shape.king_buckets };
        let mut slabs: Vec<Slab> = (0..network.blocks).map(|block| Slab::of(network, block, &king_buckets)).collect();
        let shape = Shape {
            king_buckets,
            feature_set: network.feature_set.max(shape.feature_set).max(FeatureSet::Sides),
            ..shape
        };
        // Neurons that already have a job would have to unlearn it, so features get new ones.
        if network.feature_set < FeatureSet::Sides && network.width() < MAX_WIDTH {
            slabs.insert(0, Slab::random(&shape, random));
        }
        slabs[0].show_features(shape.feature_set, &network.feature_weights);
        slabs.extend((slabs.len()..shape.width / LANES).map(|_| Slab::random(&shape, random)));
        let biases =
            std::array::from_fn(|lane| network.output_biases.get(lane).map_or(0.0, |&bias| bias as f32 / BIAS_UNIT));
        let error_model = ErrorModel::new(&network.uncertainty_weights, blend.noise());
        Self { slabs, output_biases: Weights::new(Row(biases)), error_model, shape }
    }

    pub(crate) fn to_network(&self) -> Network {
        let mut network =
            Network::zeroed(self.shape.game, self.slabs.len(), self.shape.king_buckets, self.shape.feature_set);
        self.slabs.iter().enumerate().for_each(|(block, slab)| slab.store(&mut network, block));
        network.output_biases =
            std::array::from_fn(|bucket| (self.output_biases.values.0[bucket] * BIAS_UNIT).round() as i32);
        *network.uncertainty_weights = self.error_model.stored();
        network
    }

    /// The output for each sample, before the sigmoid.
    fn outputs<S: Sample>(&mut self, samples: &[S], batch: &Batch<S>) -> Vec<f32> {
        self.slabs.par_iter_mut().with_max_len(1).for_each(|slab| with_best_cpu!(|cpu| slab.forward(cpu, batch)));
        let mut outputs: Vec<f32> = samples
            .iter()
            .map(S::label)
            .map(|label| label.base + self.output_biases.values.0[label.output_bucket])
            .collect();
        for (index, perspective) in batch.perspectives.iter().enumerate() {
            let sum: f32 = self.slabs.iter().map(|slab| slab.partial_outputs[index] as f32).sum();
            outputs[perspective.sample as usize] += sum / BIAS_UNIT;
        }
        outputs
    }

    /// Learns from one batch, and returns its mean squared error.
    pub(super) fn learn(&mut self, samples: &[impl Sample], step_size: StepSize) -> f32 {
        let batch = Batch::new(samples, &self.shape);
        let mut slopes = self.outputs(samples, &batch);
        let mut bias_gradients = Row::ZERO;
        let mut loss = 0.0;
        for ((slope, label), features) in slopes.iter_mut().zip(samples.iter().map(Sample::label)).zip(&batch.features)
        {
            let points = sigmoid(*slope);
            loss += (points - label.target).powi(2);
            let weight = self.error_model.weigh(features, points, label.target) * label.importance;
            *slope = weight * 2.0 * (points - label.target) * points * (1.0 - points);
            bias_gradients.0[label.output_bucket] += *slope;
        }
        self.output_biases.descend(&bias_gradients, step_size.scaled(BIAS_RATE));
        self.error_model.descend(step_size);
        let steepness = slopes.iter().map(|slope| slope * slope).sum::<f32>().sqrt();
        let slopes: Vec<f32> =
            batch.perspectives.iter().map(|perspective| slopes[perspective.sample as usize]).collect();
        let backward =
            |slab: &mut Slab| with_best_cpu!(|cpu| slab.backward(cpu, &batch, &slopes, steepness, step_size));
        self.slabs.par_iter_mut().with_max_len(1).for_each(backward);
        loss / samples.len() as f32
    }
}

/// Where learning begins: in chess from material, and in the other games from their hand-made evaluation.
pub(crate) fn first_network(game: Kind, random: &mut Random) -> Network {
    // Where no neuron has a job yet, the first ones can see the features.
    let feature_set = if game == Kind::Chess { FeatureSet::None } else { FeatureSet::Sides };
    let shape = Shape { game, width: LANES, king_buckets: KingBuckets::ONE, feature_set };
    let mut network = Network::zeroed(game, 1, shape.king_buckets, shape.feature_set);
    Slab::random(&shape, random).store(&mut network, 0);
    if game == Kind::Chess {
        count_material(&mut network, random);
        network.policy = Some(Policy::blank());
    }
    network
}

/// With a few centipawns of noise, to vary the play.
fn count_material(network: &mut Network, random: &mut Random) {
    /// A neuron at 1/2 + d for one side is at 1/2 - d for the other, and their squares differ by 2d. With a pawn
    /// at 4/255, this many of them make it worth 100.
    const COUNTERS: usize = 8;
    network.input_biases[0].0[..COUNTERS].fill(ACTIVATION_CEILING / 2);
    for (color, role) in Color::BOTH.into_iter().flat_map(|color| Role::ALL.map(|role| (color, role))) {
        for square in Square::all() {
            let input = usize::from(nnue::input(Piece::new(color, role).index(), square));
            network.input_weights[input].0[..COUNTERS].fill((role.value() / 25 * color.pick(1, -1)) as i16);
        }
    }
    let mut weights = [(); LANES].map(|()| (3.0 * random.signed_unit()) as i16);
    weights[..COUNTERS].fill(OUTPUT_UNIT as i16);
    for bucket in 0..OUTPUT_BUCKETS {
        network.output_weights[bucket * 2].0 = weights;
        network.output_weights[bucket * 2 + 1].0 = weights.map(|weight| -weight);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::nnue::{EVAL_SCALE, Evaluator};
    use crate::learning::data::storable::Storable;
    use crate::learning::recipe::Recipe;
    use crate::learning::trainer::samples::chess::ChessSample;
    use crate::learning::trainer::samples::variants::VariantSample;
    use crate::rules::chess::Position;
    use crate::rules::chess::tests::sample_positions;
    use std::sync::Arc;

    #[test]
    fn the_first_network_counts_material() {
        let mut evaluator = Evaluator::new(Arc::new(first_network(Kind::Chess, &mut Random::new(1))));
        let rook_up = "1nbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR b - -".parse().unwrap();
        assert!((evaluator.evaluate_afresh(&rook_up) + 500).abs() < 40);
    }

    #[test]
    fn a_shifted_bucket_is_mended_in_the_last_short_steps() {
        let fixture = include_bytes!("../../../tests/fixtures/network-v3.nnue");
        let (network, bucket) = (Arc::new(Network::from_bytes(fixture).unwrap()), 5);
        let mut evaluator = Evaluator::new(network.clone());
        let own_opinion = |position: &Position| {
            let for_white = evaluator.evaluate_afresh(position) * position.side().pick(1, -1);
            ChessSample::new(position, sigmoid(for_white as f32 / EVAL_SCALE as f32))
        };
        let batch: Vec<ChessSample> = sample_positions().iter().step_by(8).map(own_opinion).collect();
        let mut model = Model::new(
            &network,
            Shape { game: Kind::Chess, width: 0, king_buckets: KingBuckets::FOUR, feature_set: FeatureSet::Tactics },
            Blend::FAR,
            &mut Random::new(1),
        );
        let right = model.output_biases.values.0[bucket];
        model.output_biases.values.0[bucket] += 30.0 / EVAL_SCALE as f32;
        for step in 1..=100 {
            model.learn(&batch, StepSize::new(5e-5, 0.0, step, false));
        }
        let shift = (model.output_biases.values.0[bucket] - right) * EVAL_SCALE as f32;
        assert!(shift < 26.0, "{shift}");
    }

    #[test]
    fn a_grown_model_evaluates_as_the_engine_does() {
        for network in [Arc::new(first_network(Kind::Chess, &mut Random::new(1))), Network::embedded()] {
            let shape = Shape {
                game: Kind::Chess,
                width: network.width() + LANES,
                king_buckets: KingBuckets::FOUR,
                feature_set: FeatureSet::Tactics,
            };
            let mut model = Model::new(&network, shape, Blend::FAR, &mut Random::new(2));
            let (mut old, mut grown) = (Evaluator::new(network), Evaluator::new(Arc::new(model.to_network())));
            for position in sample_positions() {
                let batch = [ChessSample::new(&position, 0.5)];
                let output = model.outputs(&batch, &Batch::new(&batch, &shape))[0];
                let eval = old.evaluate_afresh(&position);
                assert!((output * EVAL_SCALE as f32 - eval as f32).abs() < 2.0 || eval.abs() >= 9000, "{position}");
                assert!((grown.evaluate_afresh(&position) - eval).abs() <= 1, "{position}");
            }
        }
    }

    #[test]
    fn a_model_of_any_other_game_evaluates_as_the_engine_does() {
        for game in Kind::names().flat_map(Kind::named) {
            let (Kind::Variant(variant), mut random) = (game, Random::new(1)) else { continue };
            let (placement, mut network) =
                (crate::eval::hand_made::Placement::new(variant), first_network(game, &mut random));
            network
                .output_weights
                .iter_mut()
                .for_each(|block| block.0.fill_with(|| (60.0 * random.signed_unit()) as i16));
            network
                .feature_weights
                .iter_mut()
                .for_each(|block| block.0.fill_with(|| (9.0 * random.signed_unit()) as i16));
            let network = Arc::new(Network::from_bytes(&network.to_bytes()).unwrap());
            let mut model = Model::new(&network, Recipe::at(game, 5_000_000).shape, Blend::FAR, &mut random);
            let (mut evaluator, mut played) =
                (nnue::VariantEvaluator::new(network), crate::rules::variants::Game::set_up(game, None).unwrap());
            while let Some(mv) = random.pick(&played.legal_moves()).filter(|_| played.board.move_number < 150) {
                assert!(played.unpack(played.pack(mv)) == Some(mv));
                played.push(mv);
                let batch = [VariantSample::new(&played.board, &placement, 0.5)];
                let output = model.outputs(&batch, &Batch::new(&batch, &model.shape))[0] * EVAL_SCALE as f32;
                assert!(
                    (output - played.board.evaluate(&placement, Some(&mut evaluator)).0 as f32).abs() < 2.0,
                    "{}",
                    played.fen()
                );
            }
        }
    }
}
