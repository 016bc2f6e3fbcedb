mod twin;

use super::first_network::{first_network, random_network};
use super::model::Model;
use super::optimiser::StepSize;
use super::samples::batch::Batch;
use super::samples::sample::sigmoid;
use crate::cpu::LANES;
use crate::eval::features::FeatureSet;
use crate::eval::nnue::{self, KingBuckets, Network, Shape};
use crate::eval::nnue::{EVAL_SCALE, Evaluator};
use crate::learning::data::storable::Storable;
use crate::learning::recipe::Blend;
use crate::learning::recipe::Recipe;
use crate::learning::trainer::samples::chess::ChessSample;
use crate::learning::trainer::samples::variants::VariantSample;
use crate::random::Random;
use crate::rules::Kind;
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
    let fixture = include_bytes!("../../../../tests/fixtures/network-v3.nnue");
    let (network, bucket) = (Arc::new(Network::from_bytes(fixture).unwrap()), 5);
    let mut evaluator = Evaluator::new(network.clone());
    let own_opinion = |position: &Position| {
        let for_white = evaluator.evaluate_afresh(position) * position.side().pick(1, -1);
        ChessSample::new(position, sigmoid(for_white as f32 / EVAL_SCALE as f32))
    };
    let batch: Vec<ChessSample> = sample_positions().iter().step_by(8).map(own_opinion).collect();
    let mut model = Model::new(
        &network,
        Shape {
            game: Kind::Chess,
            width: 0,
            king_buckets: KingBuckets::FOUR,
            feature_set: FeatureSet::Tactics,
            hidden: None,
        },
        Blend::YOUNG,
        &mut Random::new(1),
    );
    let right = model.output_biases.values.0[bucket];
    model.output_biases.values.0[bucket] += 30.0 / EVAL_SCALE as f32;
    for step in 1..=100 {
        model.learn(&batch, 1, StepSize::new(5e-5, 0.0, step, false));
    }
    let shift = (model.output_biases.values.0[bucket] - right) * EVAL_SCALE as f32;
    assert!(shift < 26.0, "{shift}");
}

#[test]
fn a_grown_model_evaluates_as_the_engine_does() {
    for network in [Arc::new(first_network(Kind::Chess, &mut Random::new(1))), Network::embedded()] {
        let shape = Shape {
            game: Kind::Chess,
            width: network.shape().width + LANES,
            king_buckets: KingBuckets::FOUR,
            feature_set: FeatureSet::Tactics,
            hidden: None,
        };
        let mut model = Model::new(&network, shape, Blend::YOUNG, &mut Random::new(2));
        let (mut old, mut grown) = (Evaluator::new(network), Evaluator::new(Arc::new(model.to_network())));
        for position in sample_positions() {
            let batch = [ChessSample::new(&position, 0.5)];
            let output = model.forward(&batch, &Batch::new(&batch, &shape, 1)).outputs[0];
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
        network.output_weights.iter_mut().for_each(|block| block.0.fill_with(|| (60.0 * random.signed_unit()) as i16));
        network.feature_weights.iter_mut().for_each(|block| block.0.fill_with(|| (9.0 * random.signed_unit()) as i16));
        let network = Arc::new(Network::from_bytes(&network.to_bytes()).unwrap());
        let mut model = Model::new(&network, Recipe::at(game, 5_000_000).shape, Blend::YOUNG, &mut random);
        let (mut evaluator, mut played) =
            (nnue::VariantEvaluator::new(network), crate::rules::variants::Game::set_up(game, None).unwrap());
        while let Some(mv) = random.pick(&played.legal_moves()).filter(|_| played.board.move_number < 150) {
            assert!(played.unpack(played.pack(mv)) == Some(mv));
            played.push(mv);
            let batch = [VariantSample::new(&played.board, &placement, 0.5)];
            let output = model.forward(&batch, &Batch::new(&batch, &model.shape, 1)).outputs[0] * EVAL_SCALE as f32;
            assert!(
                (output - played.board.evaluate(&placement, Some(&mut evaluator)).0 as f32).abs() < 2.0,
                "{}",
                played.fen()
            );
        }
    }
}

/// Shapes that between them take every path, each with random weights everywhere.
pub(super) fn scrambled_networks() -> [Network; 4] {
    let shapes = [
        (None, FeatureSet::Sides),
        (Some([16, 32]), FeatureSet::Sides),
        (Some([32, 16]), FeatureSet::None),
        (None, FeatureSet::None),
    ];
    shapes.map(|(hidden, feature_set)| {
        let mut random = Random::new(1);
        let shape = Shape { game: Kind::Chess, width: 2 * LANES, king_buckets: KingBuckets::FOUR, feature_set, hidden };
        let mut network = random_network(shape, &mut random);
        let mut scramble = |weights: &mut [i16], size: f32| weights.fill_with(|| (size * random.signed_unit()) as i16);
        scramble(bytemuck::cast_slice_mut(&mut network.output_weights), 60.0);
        scramble(bytemuck::cast_slice_mut(&mut network.feature_weights), 9.0);
        if let Some(layers) = &mut network.layers {
            layers.tails.iter_mut().for_each(|tail| scramble(&mut tail.outputs[1][..16], 500.0));
            bytemuck::cast_slice_mut(&mut layers.first).fill_with(|| (40.0 * random.signed_unit()) as i8);
        }
        network
    })
}

#[test]
fn every_shape_is_stored_whole_and_evaluates_as_the_engine_does_in_runs_of_any_length() {
    let game: Vec<Position> =
        crate::rules::chess::tests::random_game(3).into_iter().map(|(position, _)| position).collect();
    let samples: Vec<ChessSample> = game.iter().map(|position| ChessSample::new(position, 0.5)).collect();
    for network in scrambled_networks() {
        let bytes = network.to_bytes();
        let mut model =
            Model::new(&Network::from_bytes(&bytes).unwrap(), network.shape(), Blend::YOUNG, &mut Random::new(1));
        assert!(model.to_network().to_bytes() == bytes, "{:?}", model.shape);
        let [outputs, in_runs] =
            [1, 7].map(|run| model.forward(&samples, &Batch::new(&samples, &model.shape, run)).outputs);
        assert_eq!(outputs, in_runs);
        let mut evaluator = Evaluator::new(Arc::new(network));
        let evals = Vec::from_iter(game.iter().map(|position| evaluator.evaluate_afresh(position) as f32));
        assert!(evals.iter().any(|eval| (eval - evals[0]).abs() > 30.0), "{evals:?}");
        for (output, eval) in outputs.into_iter().zip(evals) {
            assert!((output * EVAL_SCALE as f32 - eval).abs() < 3.0, "{:?}: {output} {eval}", model.shape);
        }
    }
}
