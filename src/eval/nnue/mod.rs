//! The efficiently updatable networks that evaluate positions.

mod accumulator;
mod embedded;
mod evaluator;
mod file;
mod head;
pub(super) mod inputs;
pub(crate) mod layers;
mod network;
mod packed;
mod shape;
#[cfg(test)]
mod tests;
mod variants;

pub(crate) use evaluator::Evaluator;
pub(crate) use inputs::{INPUTS, KingBuckets, OUTPUT_BUCKETS, input, output_bucket};
pub(crate) use network::{EVAL_SCALE, Network, OUTPUT_UNIT, SCORE_UNIT};
pub(crate) use shape::{MAX_HIDDEN, MAX_WIDTH, Shape};
pub(crate) use variants::{VariantEvaluator, VariantInputs};
