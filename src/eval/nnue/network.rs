//! A network's weights.

use super::layers::Layers;
use super::packed::{self, PackedRows};
use super::{KingBuckets, OUTPUT_BUCKETS, Shape};
use crate::cpu::{ACTIVATION_CEILING, Block, LANES};
use crate::eval::features::FeatureSet;
use crate::eval::policy::Policy;
use crate::eval::{UncertaintyWeights, WdlModel};
use crate::memory::LargeSlice;
use crate::rules::Kind;
use bytemuck::{Zeroable, cast_slice};
use std::sync::OnceLock;

/// The stored value of an output weight of 1.
pub(crate) const OUTPUT_UNIT: i32 = 64;
/// The stored value of an output of 1, and of such a bias.
pub(crate) const SCORE_UNIT: i32 = ACTIVATION_CEILING as i32 * ACTIVATION_CEILING as i32 * OUTPUT_UNIT;
/// The score for an output of 1.
pub(crate) const EVAL_SCALE: i32 = 400;

/// Its [`Shape`] lies in several fields, where the evaluation finds it at no cost.
pub(crate) struct Network {
    pub(crate) game: Kind,
    /// The width, in blocks.
    pub(crate) blocks: usize,
    pub(crate) king_buckets: KingBuckets,
    /// How many self-play positions it has learned from, which sets the recipe for going on.
    pub(crate) experience: u64,
    pub(crate) wdl: WdlModel,
    /// By king bucket, input and block.
    pub(crate) input_weights: LargeSlice<Block>,
    /// The closest look that it has learned to take.
    pub(crate) feature_set: FeatureSet,
    /// By row of features, as far as that look needs them.
    pub(crate) feature_weights: LargeSlice<Block>,
    /// The same weights, made when the network first plays.
    packed_features: OnceLock<Option<LargeSlice<PackedRows>>>,
    pub(crate) uncertainty_weights: Box<UncertaintyWeights>,
    pub(crate) input_biases: Vec<Block>,
    /// By output bucket, side (the mover first) and block. With hidden layers there are none.
    pub(crate) output_weights: Vec<Block>,
    pub(crate) layers: Option<Layers>,
    /// In the unit of the sum that they are added to.
    pub(crate) output_biases: [i32; OUTPUT_BUCKETS],
    /// Only a network for chess can have one.
    pub(crate) policy: Option<Policy>,
}

impl Network {
    pub(crate) fn zeroed(shape: Shape) -> Self {
        let Shape { game, king_buckets, feature_set, hidden, .. } = shape;
        let blocks = shape.blocks();
        Self {
            game,
            blocks,
            king_buckets,
            experience: 0,
            wdl: WdlModel::UNFITTED,
            input_weights: LargeSlice::essential(king_buckets.count() * shape.input_count() * blocks),
            feature_set,
            feature_weights: LargeSlice::essential(feature_set.rows()),
            packed_features: OnceLock::new(),
            uncertainty_weights: Box::new([0; _]),
            input_biases: vec![Block::zeroed(); blocks],
            output_weights: vec![Block::zeroed(); if hidden.is_some() { 0 } else { OUTPUT_BUCKETS * 2 * blocks }],
            layers: Layers::zeroed(&shape),
            output_biases: [0; OUTPUT_BUCKETS],
            policy: None,
        }
    }

    /// The search leans on a policy, so a network from before there were any borrows the built-in one.
    pub(crate) fn playing_policy(&self) -> Policy {
        self.policy.clone().or_else(|| Self::embedded().policy.clone()).unwrap_or_else(Policy::blank)
    }

    pub(crate) fn shape(&self) -> Shape {
        let Self { game, king_buckets, feature_set, .. } = *self;
        Shape {
            game,
            width: self.blocks * LANES,
            king_buckets,
            feature_set,
            hidden: self.layers.as_ref().map(|layers| layers.sizes),
        }
    }

    #[inline(always)]
    pub(super) fn row(&self, row: usize) -> &[Block] {
        &self.input_weights[row * self.blocks..][..self.blocks]
    }

    /// None if the weights are too large. The trainer keeps them small, but a file may hold any.
    #[inline(always)]
    pub(super) fn packed_features(&self) -> Option<&PackedRows> {
        self.packed_features.get_or_init(|| packed::pack(&self.feature_weights)).as_ref()?.first()
    }

    /// Tells it from other networks.
    pub(crate) fn checksum(&self) -> u32 {
        let weights = [&self.output_weights, &self.input_biases, &*self.input_weights, &*self.feature_weights];
        let mut hasher = crc32fast::Hasher::new();
        weights.into_iter().for_each(|blocks| hasher.update(cast_slice(blocks)));
        hasher.update(cast_slice(&self.output_biases));
        self.layers.iter().for_each(|layers| hasher.update(cast_slice(&layers.first)));
        hasher.finalize()
    }
}
