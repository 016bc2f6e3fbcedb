//! The engine, which joins the threads, the transposition table, the network and the tablebases to a game's search.

mod analysing;
mod analysis;
mod bench;
mod chess;
mod hash;
mod searchable;
mod state;
#[cfg(test)]
mod tests;
mod variant;
mod weak_play;

pub use analysis::{Analysis, Evaluation, Line, Progress};
pub(crate) use searchable::Searchable;
pub use state::{Engine, EngineError, TablebaseSummary};
