//! The shape of a network. Its file gives it, and the engine and the trainer both follow it.

use super::inputs::{INPUTS, KingBuckets};
use super::variants::VariantInputs;
use crate::cpu::{GROUP, LANES};
use crate::eval::features::FeatureSet;
use crate::rules::Kind;

pub(crate) const MAX_WIDTH: usize = 2048;
/// The most neurons of a hidden layer.
pub(crate) const MAX_HIDDEN: usize = 2 * GROUP;

/// (inputs × king buckets → width) × 2, and then a set of output weights for each stage of the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    /// Other games than chess have one king bucket, and [inputs](VariantInputs) and features of their own.
    pub(crate) game: Kind,
    pub(crate) width: usize,
    pub(crate) king_buckets: KingBuckets,
    /// The closest look that the first block of neurons takes.
    pub(crate) feature_set: FeatureSet,
    /// Without these two layers the squares of the accumulators give the output. With them, their pairwise products
    /// feed the first.
    pub(crate) hidden: Option<[usize; 2]>,
}

impl Shape {
    /// The smallest.
    pub(crate) fn least(game: Kind) -> Self {
        Self { game, width: LANES, king_buckets: KingBuckets::ONE, feature_set: FeatureSet::None, hidden: None }
    }

    #[inline(always)]
    pub(crate) fn blocks(&self) -> usize {
        self.width / LANES
    }

    /// The inputs of one king bucket.
    pub(crate) fn input_count(&self) -> usize {
        if let Kind::Variant(variant) = self.game { VariantInputs(variant).count() } else { INPUTS }
    }

    /// Why the engine cannot run it, if it cannot.
    pub(crate) fn check(&self) -> Result<(), String> {
        if !(LANES..=MAX_WIDTH).contains(&self.width) || !self.width.is_multiple_of(LANES) {
            Err(format!("a width must be a multiple of {LANES} up to {MAX_WIDTH}"))
        } else if self.hidden.iter().flatten().any(|size| ![GROUP, MAX_HIDDEN].contains(size)) {
            Err(format!("a hidden layer has {GROUP} or {MAX_HIDDEN} neurons"))
        } else if self.king_buckets.count() > KingBuckets::MOST {
            Err(format!("there are at most {} king buckets", KingBuckets::MOST))
        } else if self.game != Kind::Chess
            && (self.king_buckets != KingBuckets::ONE || self.feature_set > FeatureSet::Sides)
        {
            Err("only chess has king buckets and tactical features".into())
        } else {
            Ok(())
        }
    }
}
