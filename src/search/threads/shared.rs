//! One running search, as all its threads share it.

use crate::host::Instant;
use crate::search::table::TranspositionTable;
use crate::search::task::{Search, Statistics};
use crate::search::time::{Control, Limits, Stopwatch};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

pub(crate) struct SharedSearch<'a, M> {
    /// The moves to choose from: never none.
    pub(crate) root_moves: Vec<M>,
    /// Whether legal moves are missing from those, so that the result may not be the position's.
    pub(crate) omits_moves: bool,
    pub(crate) multi_pv: usize,
    pub(crate) limits: Limits,
    pub(crate) table: &'a TranspositionTable,
    /// How many nodes may pass between looks at the clock.
    pub(crate) check_interval: u64,
    pub(crate) control: Control,
    pub(crate) stopwatch: Stopwatch,
    /// Set by the main thread, to stop the helpers.
    pub(crate) is_done: AtomicBool,
    /// Threads add to these in batches, so that they do not fight over the cache line.
    pub(crate) nodes: AtomicU64,
    pub(crate) tablebase_hits: AtomicU64,
}

impl<'a, M> SharedSearch<'a, M> {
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

    pub(crate) fn statistics(&self) -> Statistics {
        Statistics {
            nodes: self.nodes.load(Relaxed),
            time: (self.stopwatch)(),
            hashfull: self.table.hashfull(),
            tablebase_hits: self.tablebase_hits.load(Relaxed),
        }
    }
}
