//! One alpha-beta search for every game. `docs/search.md` explains it, and gives an order in which to read it.

mod alpha_beta;
pub(crate) mod games;
mod iterative_deepening;
mod move_loop;
mod node;
mod ordering;
mod pruning;
mod quiescence;
mod searcher;
mod stack;
mod static_eval;
mod table;
mod task;
#[cfg(test)]
mod tests;
mod threads;
mod time;
pub(crate) mod tunables;

pub(crate) use table::TranspositionTable;
pub(crate) use task::{EvalNoise, Event, Haste, Observer, Report, ScoredLine, SearchMode};
pub use task::{Search, Statistics};
pub(crate) use threads::{SharedSearch, ThreadPool, search_threads};
pub use time::{Clock, Control, Limits};
