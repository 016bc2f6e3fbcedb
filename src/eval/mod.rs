//! What a position is worth without a search, how far to trust that, and which moves are likely.

pub(crate) mod features;
pub(crate) mod hand_made;
pub(crate) mod nnue;
pub(crate) mod policy;
pub(crate) mod score;
mod uncertainty;
mod wdl;

pub(crate) use uncertainty::{DOUBLING, USUAL_ERROR, Uncertainty, UncertaintyWeights};
pub(crate) use wdl::{WdlModel, material};
