//! The search and the evaluation of the other games. One of each serves them all.

mod evaluation;
mod history;
mod move_loop;
mod move_picker;
mod node;
mod placement;
mod pruning;
mod search;
mod see;

pub(crate) use placement::Placement;
pub(crate) use search::{ThreadData, score_without_moves, search};
