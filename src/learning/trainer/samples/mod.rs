//! Training samples: positions with targets, and batches of them.

pub(crate) mod batch;
pub(crate) mod chess;
pub(crate) mod sample;
pub(crate) mod variants;
