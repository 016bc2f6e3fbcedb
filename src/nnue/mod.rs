//! The efficiently updatable networks that evaluate positions.

mod accumulator;
mod embedded;
mod evaluator;
mod family;
mod features;
mod head;
mod network;
mod packed;
pub(crate) mod policy;
mod sharpness;
#[cfg(test)]
mod tests;
mod traits;
mod wdl;

pub(crate) use evaluator::Evaluator;
pub(crate) use family::{FamilyEvaluator, Inputs};
pub(crate) use features::{FEATURES, KingBuckets, OUTPUT_BUCKETS, feature, output_bucket};
pub(crate) use network::{EVAL_SCALE, MAX_WIDTH, Network, OUTPUT_UNIT};
pub(crate) use sharpness::{DOUBLING, Sharpness, SharpnessWeights, USUAL_ERROR};
pub(crate) use traits::{Board, Outlook, TRAIT_ROWS, TraitSet, Traits, family_traits};
pub(crate) use wdl::{WdlModel, material};
