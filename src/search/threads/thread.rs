//! One thread's part in a search: it counts nodes, and learns when to stop.

use super::root::Root;
use super::shared::SharedSearch;
use crate::search::task::{Event, Observer, Report};
use crate::search::time::{Iteration, TimeManager};
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

/// The first iteration ignores the limits so that there is a move to play, unless it explodes past this many nodes.
const FIRST_ITERATION_NODES: u64 = 20_000;
/// The move waits for the last helper, so helpers look for the end more often than they publish their nodes.
const HELPER_CHECK_INTERVAL: u64 = 64;
/// After this long a search is slow, and tells of its work between iterations too.
const SLOW: Duration = Duration::from_secs(3);
const HEARTBEAT_INTERVAL: Duration = Duration::from_secs(1);

/// The search was cut short, and its score means nothing.
#[derive(Debug)]
pub(crate) struct Stopped;

pub(crate) struct SearchThread<'a, M> {
    pub(crate) shared: &'a SharedSearch<'a, M>,
    pub(crate) root: Root<M>,
    pub(crate) nodes: u64,
    /// Those that the search has not been told of yet.
    pub(crate) tablebase_hits: u64,
    published_nodes: u64,
    next_check: u64,
    /// None in a helper, which searches until the main thread is done.
    time_manager: Option<TimeManager<'a>>,
    observer: Observer<'a, M>,
    next_heartbeat: Duration,
}

impl<'a, M: Copy + PartialEq> SearchThread<'a, M> {
    pub(crate) fn main(shared: &'a SharedSearch<'a, M>, observer: Observer<'a, M>) -> Self {
        Self {
            time_manager: Some(TimeManager::new(shared.limits, &shared.control, &shared.stopwatch)),
            observer,
            ..Self::helper(shared)
        }
    }

    pub(crate) fn helper(shared: &'a SharedSearch<'a, M>) -> Self {
        Self {
            shared,
            root: Root::new(&shared.root_moves),
            nodes: 0,
            tablebase_hits: 0,
            published_nodes: 0,
            next_check: 0,
            time_manager: None,
            observer: None,
            next_heartbeat: SLOW,
        }
    }

    pub(crate) fn is_main(&self) -> bool {
        self.time_manager.is_some()
    }

    /// Whether the best move may be left out at the root, so that the result is not the position's.
    pub(crate) fn is_root_restricted(&self) -> bool {
        self.shared.omits_moves || !self.root.taken.is_empty()
    }

    /// To be called at every node.
    #[inline(always)]
    pub(crate) fn check_limits(&mut self) -> Result<(), Stopped> {
        if self.nodes < self.next_check { Ok(()) } else { self.check_limits_now() }
    }

    #[cold]
    pub(crate) fn check_limits_now(&mut self) -> Result<(), Stopped> {
        if self.is_main() || self.nodes - self.published_nodes >= self.shared.check_interval {
            self.publish_nodes();
        }
        let (interval, must_stop) = match &self.time_manager {
            Some(time) => {
                let total = self.shared.nodes.load(Relaxed);
                let may_stop = self.root.has_move || self.nodes > FIRST_ITERATION_NODES;
                (time.nodes_to_next_check(total, self.shared.check_interval), time.must_stop(total) && may_stop)
            }
            None => (HELPER_CHECK_INTERVAL, self.shared.is_done.load(Relaxed)),
        };
        self.next_check = self.nodes + interval;
        self.beat();
        if must_stop { Err(Stopped) } else { Ok(()) }
    }

    /// Adds this thread's counts to the search's, and returns the nodes of all threads.
    pub(crate) fn publish_nodes(&mut self) -> u64 {
        if self.tablebase_hits > 0 {
            self.shared.count_tablebase_hits(std::mem::take(&mut self.tablebase_hits));
        }
        let fresh = self.nodes - std::mem::replace(&mut self.published_nodes, self.nodes);
        self.shared.nodes.fetch_add(fresh, Relaxed) + fresh
    }

    pub(crate) fn allows_iteration_after(&self, last: Iteration) -> bool {
        self.time_manager.as_ref().is_none_or(|time| time.allows_iteration_after(last))
    }

    pub(crate) fn announce_lines(&mut self, report: &Report<M>) {
        if let Some(observer) = self.observer {
            observer(Event::Lines(Report { statistics: self.shared.statistics(), ..report.clone() }));
        }
    }

    pub(crate) fn announce_no_mate(&self, moves: u32) {
        self.observer.inspect(|observer| observer(Event::NoMate(moves)));
    }

    /// To be called before each root move is searched.
    pub(crate) fn announce_move(&mut self, mv: M, number: i32) {
        if self.is_slow()
            && let Some(observer) = self.observer
        {
            observer(Event::CurrentMove {
                depth: self.root.depth,
                mv,
                number: self.root.taken.len() + number as usize,
            });
        }
    }

    pub(crate) fn is_slow(&self) -> bool {
        self.next_heartbeat > SLOW
    }

    fn beat(&mut self) {
        if let Some(observer) = self.observer
            && (self.shared.stopwatch)() >= self.next_heartbeat
        {
            let statistics = self.shared.statistics();
            self.next_heartbeat = statistics.time + HEARTBEAT_INTERVAL;
            observer(Event::Heartbeat(statistics));
        }
    }
}
