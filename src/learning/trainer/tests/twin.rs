//! A plain twin of the model, whose numerical gradients check the fast ones.

use super::*;
use crate::learning::trainer::fan_out::FanOut;
use crate::learning::trainer::optimiser::Weights;
use crate::learning::trainer::samples::sample::Sample;
use crate::rules::chess::Color;
use std::collections::BTreeMap;

/// A kind of weight, its slab or bucket, its row and its lane.
type Place = (&'static str, usize, usize, usize);

/// Every weight, with the gradient of its first step.
fn weights(model: &Model) -> BTreeMap<Place, (f64, f64)> {
    fn list<'a, const N: usize>(
        kind: &'static str,
        owner: usize,
        rows: &'a [Weights<N>],
    ) -> impl Iterator<Item = (Place, (f64, f64))> + 'a {
        (0..rows.len() * N).map(move |index| {
            let (row, lane) = (index / N, index % N);
            ((kind, owner, row, lane), (rows[row].values.0[lane].into(), rows[row].first_gradient(lane).into()))
        })
    }
    let mut all = BTreeMap::from_iter(list("output bias", 0, &[model.output_biases]));
    for (number, slab) in model.slabs.iter().enumerate() {
        all.extend(list("input", number, &slab.shared).chain(list("feature", number, &slab.features)));
        all.extend(list("bias", number, &[slab.bias]));
        match &slab.fan_out {
            FanOut::Squares(part, _) => all.extend(list("out", number, &part.weights)),
            FanOut::Products(part) => all.extend(list("out", number, &part.weights)),
        }
    }
    model.tails.iter().enumerate().for_each(|(bucket, tail)| all.extend(list("tail", bucket, &tail.rows)));
    all
}

/// The king buckets of a scrambled network are all alike.
fn output(shape: &Shape, sample: &ChessSample, weight: &impl Fn(Place) -> f64) -> f64 {
    let seen = sample.unpack(crate::cpu::Portable, 0, 0, shape);
    let bucket = usize::from(seen.output_bucket);
    let mut sums = vec![0.0; shape.hidden.map_or(1, |sizes| sizes[0])];
    let neurons = sums.len();
    for (side, slab) in Color::BOTH.into_iter().flat_map(|side| (0..shape.blocks()).map(move |slab| (side, slab))) {
        let is_waiting = usize::from(side != seen.mover);
        let active: [f64; LANES] = std::array::from_fn(|lane| {
            let inputs = seen.rows(side).iter().map(|&row| ("input", slab, usize::from(row) % 768, lane));
            let features = seen.features.iter().map(|&row| ("feature", slab, usize::from(row) ^ is_waiting, lane));
            let places = inputs.chain(features.filter(|_| slab == 0)).chain([("bias", slab, 0, lane)]);
            places.map(weight).sum::<f64>().clamp(0.0, 1.0)
        });
        let (lanes, partner) = if shape.hidden.is_some() { (32, 32) } else { (64, 0) };
        for (neuron, sum) in sums.iter_mut().enumerate() {
            let row = (2 * bucket + is_waiting) * neurons + neuron;
            *sum += (0..lanes)
                .map(|lane| active[lane] * active[lane + partner] * weight(("out", slab, row, lane)))
                .sum::<f64>();
        }
    }
    let tail = |row, lane| weight(("tail", bucket, row, lane));
    let second = |lane: usize| {
        let term = |(neuron, sum): (usize, &f64)| {
            let active = (sum + tail(0, neuron)).clamp(0.0, 1.0);
            active * tail(4 + 2 * neuron, lane) + active * active * tail(5 + 2 * neuron, lane)
        };
        (tail(1, lane) + sums.iter().enumerate().map(term).sum::<f64>()).clamp(0.0, 1.0) * tail(2, lane)
    };
    weight(("output bias", 0, 0, bucket)) + shape.hidden.map_or(sums[0], |sizes| (0..sizes[1]).map(second).sum())
}

#[test]
fn the_fast_gradients_are_the_true_ones() {
    let game = crate::rules::chess::tests::random_game(3);
    let samples: Vec<ChessSample> =
        game.iter().skip(30).take(12).map(|(position, _)| ChessSample::new(position, 0.5)).collect();
    let mut random = Random::new(2);
    let slopes: Vec<[f32; 2]> = samples.iter().map(|_| [random.signed_unit(), 0.0]).collect();
    for (network, run_length) in scrambled_networks().into_iter().zip([5, 5, 1, 1]) {
        let mut model = Model::new(&network, network.shape(), Blend::YOUNG, &mut random);
        let batch = Batch::new(&samples, &model.shape, run_length);
        let pass = model.forward(&samples, &batch);
        model.backward(&batch, &pass, &slopes, StepSize::new(0.0, 0.0, 1, true));
        let all = weights(&model);
        let objective = |moved: Place, step: f64| {
            let weight = |place| all[&place].0 + if place == moved { step } else { 0.0 };
            let term = |(sample, slopes): (_, &[f32; 2])| output(&model.shape, sample, &weight) * f64::from(slopes[0]);
            samples.iter().zip(&slopes).map(term).sum::<f64>()
        };
        for kind in ["input", "feature", "bias", "out", "tail", "output bias"] {
            let mut places = Vec::from_iter(all.keys().copied().filter(|place| place.0 == kind));
            let has_any = !places.is_empty();
            places.retain(|place| all[place].1.abs() > 1e-9);
            assert_eq!(!places.is_empty(), has_any, "{kind}");
            random.shuffle(&mut places);
            let (mut error, mut size) = (0.0, 1e-12);
            for &place in places.iter().take(40) {
                let numerical = (objective(place, 1e-4) - objective(place, -1e-4)) / 2e-4;
                error += (numerical - all[&place].1).abs();
                size += numerical.abs();
            }
            // The twin does not round the products.
            assert!(
                error / size < if model.shape.hidden.is_some() { 0.15 } else { 0.05 },
                "{kind} of {:?}: {error} in {size}",
                model.shape
            );
        }
    }
}
