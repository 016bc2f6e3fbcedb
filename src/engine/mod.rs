//! The engine, which joins the threads, the transposition table, the network and the tablebases to a game's search.

mod analysis;
mod chess;
mod searchable;
mod state;
#[cfg(test)]
mod tests;
mod variant;
mod weak_play;

pub use analysis::{Analysis, Evaluation, Line, Progress};
pub(crate) use searchable::Searchable;
pub(crate) use state::{DEFAULT_HASH_MB, MOST_CONTEMPT};
pub use state::{Engine, EngineError, TablebaseSummary};
pub(crate) use weak_play::ELO_RANGE;
