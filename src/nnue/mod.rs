//! The efficiently updatable network that evaluates chess positions.

mod control;
mod evaluator;
mod features;
mod network;
mod sharpness;
#[cfg(test)]
mod tests;
mod traits;
mod wdl;

pub(crate) use evaluator::Evaluator;
pub(crate) use features::{FEATURES, KingBuckets, OUTPUT_BUCKETS, feature, output_bucket};
pub(crate) use network::{EVAL_SCALE, MAX_WIDTH, Network, OUTPUT_UNIT};
pub(crate) use sharpness::{DOUBLING, Sharpness, SharpnessWeights, USUAL_ERROR};
pub(crate) use traits::{TRAIT_ROWS, Traits, traits};
pub(crate) use wdl::{WdlModel, material};
