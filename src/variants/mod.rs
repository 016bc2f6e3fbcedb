//! The search and the evaluation of the other games. One of each serves them all.

mod evaluation;
mod ordering;
mod placement;
mod search;

pub(crate) use placement::Placement;
pub(crate) use search::{ThreadData, score_without_moves, search};
