//! The efficiently updatable network that evaluates chess positions.

mod evaluator;
mod features;
mod network;
#[cfg(test)]
mod tests;
mod wdl;

pub(crate) use evaluator::Evaluator;
pub(crate) use features::{FEATURES, KingBuckets, OUTPUT_BUCKETS, feature, output_bucket};
pub(crate) use network::{EVAL_SCALE, MAX_WIDTH, Network, OUTPUT_UNIT};
pub(crate) use wdl::{WdlModel, material};
