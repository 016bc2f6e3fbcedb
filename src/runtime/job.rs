//! One running search, as all its threads share it.

use super::control::Control;
use super::limits::Limits;
use super::report::Statistics;
use super::request::{Search, Stopwatch};
use super::transposition_table::TranspositionTable;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Instant;

pub(crate) struct Job<'a, M> {
    /// The moves to choose from: never none.
    pub(crate) root_moves: Vec<M>,
    /// Whether legal moves are missing from those, so that the result may not be the position's.
    pub(crate) omits_moves: bool,
    pub(crate) multi_pv: usize,
    pub(crate) limits: Limits,
    pub(crate) table: &'a TranspositionTable,
    /// How many nodes may pass between looks at the clock.
    pub(crate) check_interval: u64,
    pub(super) control: Control,
    pub(super) stopwatch: Stopwatch,
    /// Set by the main thread, to stop the helpers.
    pub(super) is_done: AtomicBool,
    /// Threads add to these in batches, so that they do not fight over the cache line.
    pub(super) nodes: AtomicU64,
    pub(super) tablebase_hits: AtomicU64,
}

impl<'a, M> Job<'a, M> {
    /// There must be a move.
    pub(crate) fn new(search: Search<M>, root_moves: Vec<M>, table: &'a TranspositionTable) -> Self {
        let now = Instant::now();
        table.new_search();
        Self {
            multi_pv: search.multi_pv.clamp(1, root_moves.len()),
            root_moves,
            omits_moves: false,
            limits: search.limits,
            table,
            check_interval: 512,
            control: search.control,
            stopwatch: search.stopwatch.unwrap_or_else(|| Box::new(move || now.elapsed())),
            is_done: AtomicBool::new(false),
            nodes: AtomicU64::new(0),
            tablebase_hits: AtomicU64::new(0),
        }
    }

    pub(crate) fn count_tablebase_hits(&self, hits: u64) {
        self.tablebase_hits.fetch_add(hits, Relaxed);
    }

    pub(super) fn statistics(&self) -> Statistics {
        Statistics {
            nodes: self.nodes.load(Relaxed),
            time: (self.stopwatch)(),
            hashfull: self.table.hashfull(),
            tablebase_hits: self.tablebase_hits.load(Relaxed),
        }
    }
}
