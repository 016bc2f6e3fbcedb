//! The efficiently updatable networks that evaluate positions.

mod accumulator;
mod embedded;
mod evaluator;
mod head;
pub(super) mod inputs;
mod network;
mod packed;
#[cfg(test)]
mod tests;
mod variants;

pub(crate) use evaluator::Evaluator;
pub(crate) use inputs::{INPUTS, KingBuckets, OUTPUT_BUCKETS, input, output_bucket};
pub(crate) use network::{EVAL_SCALE, MAX_WIDTH, Network, OUTPUT_UNIT};
pub(crate) use variants::{VariantEvaluator, VariantInputs};
