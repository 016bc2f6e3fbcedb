//! The chess search. `node` is its heart, `deepening` drives that, and `engine` runs it on threads.

mod analysis;
mod book;
mod deepening;
mod driver;
mod endgame;
mod engine;
mod helper;
mod history;
mod job;
mod lessons;
mod limits;
mod mate;
mod move_loop;
mod node;
mod pace;
mod picker;
mod pruning;
mod quiescence;
mod ranking;
mod report;
mod root;
pub(crate) mod score;
mod searcher;
mod selectivity;
mod skill;
mod table;
mod tablebase;
#[cfg(test)]
mod tests;
pub(crate) mod tunables;

pub use analysis::Analysis;
pub(crate) use analysis::centipawns;
pub(crate) use book::Book;
pub(crate) use deepening::Deepening;
pub(crate) use endgame::evaluate as known_ending;
pub use engine::Engine;
pub(crate) use engine::{DEFAULT_HASH_MB, Task};
pub(crate) use helper::{STACK_BYTES, search_thread};
pub use limits::Limits;
pub(crate) use limits::{Budget, Clock, Signals, Stopped};
pub(crate) use report::{Observer, Report};
pub(crate) use root::{Lines, Root};
pub(crate) use selectivity::{PLY, lateness};
pub(crate) use skill::ELO_RANGE;
pub(crate) use table::{Entry, Packable, Table};
pub(crate) use tablebase::Tablebases;
