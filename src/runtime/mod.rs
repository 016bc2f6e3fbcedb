//! What the search of any game needs: limits, time management, stopping, iterative deepening, reports, the
//! transposition table and the threads. Nothing here knows a game's rules.

mod control;
mod iterative_deepening;
mod job;
mod limits;
mod logarithms;
mod manner;
mod pv_table;
mod report;
mod request;
mod root;
pub(crate) mod score;
mod search_thread;
mod stability;
mod table_file;
#[cfg(test)]
mod tests;
mod thread_pool;
mod time_manager;
mod transposition_table;
pub(crate) mod tunables;

pub use control::Control;
pub(crate) use iterative_deepening::IterativeDeepening;
pub(crate) use job::Job;
pub use limits::{Clock, Limits};
pub(crate) use logarithms::{PLY, times_logarithms};
pub(crate) use manner::{EvalNoise, Haste, Manner};
pub(crate) use pv_table::PvTable;
pub use report::Statistics;
pub(crate) use report::{Event, Line, Observer, Report};
pub use request::Search;
pub(crate) use search_thread::{SearchThread, Stopped};
pub(crate) use thread_pool::{STACK_BYTES, ThreadPool, search_threads};
pub(crate) use transposition_table::{Entry, Extra, Packable, TranspositionTable, clock_key};
