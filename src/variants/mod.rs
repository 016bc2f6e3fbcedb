//! The search and the evaluation of the other games. One of each serves them all. What to prune, reduce and extend is
//! decided by the very functions that decide it in chess.

mod alpha_beta;
mod evaluation;
mod history;
mod move_loop;
mod move_picker;
mod placement;
mod quiescence;
mod searcher;
mod tactics;

pub(crate) use placement::Placement;
pub(crate) use searcher::{ThreadData, score_without_moves, search};
