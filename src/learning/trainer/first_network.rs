//! The networks from which learning begins.

use super::slab::Slab;
use super::tail::Tail;
use crate::cpu::{ACTIVATION_CEILING, LANES};
use crate::eval::features::FeatureSet;
use crate::eval::nnue::{self, Network, OUTPUT_BUCKETS, OUTPUT_UNIT, Shape};
use crate::eval::policy::Policy;
use crate::random::Random;
use crate::rules::Kind;
use crate::rules::chess::{Color, Piece, Role, Square};

/// One that knows nothing.
pub(crate) fn random_network(shape: Shape, random: &mut Random) -> Network {
    let mut network = Network::zeroed(shape);
    for block in 0..network.blocks {
        Slab::random(&network, &shape.king_buckets, random).store(&mut network, block);
    }
    if let Some((layers, sizes)) = network.layers.as_mut().zip(shape.hidden) {
        // The buckets begin alike, so that they ask the same of the slabs.
        let tail = Tail::random(sizes, random);
        layers.tails.iter_mut().for_each(|stored| tail.store(stored));
    }
    network
}

/// One that can play: in chess by material, and in the other games by their hand-made evaluation.
pub(crate) fn first_network(game: Kind, random: &mut Random) -> Network {
    // Where no neuron has a job yet, the first ones can see the features.
    let feature_set = if game == Kind::Chess { FeatureSet::None } else { FeatureSet::Sides };
    let mut network = random_network(Shape { feature_set, ..Shape::least(game) }, random);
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
