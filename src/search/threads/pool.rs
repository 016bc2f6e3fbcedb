//! Lazy SMP: every thread searches the same root, and they help each other only through the transposition table.

use super::shared::SharedSearch;
use super::thread::SearchThread;
use crate::eval::score;
use crate::search::task::{Observer, Report, Statistics};
use rayon::{ThreadPoolBuildError, ThreadPoolBuilder};
use std::error::Error;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Stack enough for the longest line, whatever the platform's default.
const STACK_BYTES: usize = 16 << 20;

/// Threads with a search's stack.
pub(crate) fn search_threads(count: usize) -> Result<rayon::ThreadPool, ThreadPoolBuildError> {
    ThreadPoolBuilder::new().num_threads(count).stack_size(STACK_BYTES).build()
}

#[cfg(not(target_family = "wasm"))]
fn with_stack<R>(search: impl FnOnce() -> R) -> R {
    stacker::maybe_grow(STACK_BYTES / 2, STACK_BYTES, search)
}

/// The module is linked with such a stack.
#[cfg(target_family = "wasm")]
fn with_stack<R>(search: impl FnOnce() -> R) -> R {
    search()
}

/// The calling thread and its helpers, each with the data `D` that it keeps from one search to the next.
pub(crate) struct ThreadPool<D> {
    main: D,
    helper_data: Vec<Mutex<D>>,
    helpers: Option<rayon::ThreadPool>,
}

impl<D: Send> ThreadPool<D> {
    pub(crate) fn new(main: D) -> Self {
        Self { main, helper_data: Vec::new(), helpers: None }
    }

    pub(crate) fn len(&self) -> usize {
        1 + self.helper_data.len()
    }

    /// If a thread or its data is refused, the number stays.
    pub(crate) fn resize(
        &mut self,
        threads: usize,
        new_data: impl Fn() -> Result<D, Box<dyn Error>>,
    ) -> Result<(), Box<dyn Error>> {
        if threads != self.len() {
            let added: Vec<D> = (self.len()..threads).map(|_| new_data()).collect::<Result<_, _>>()?;
            self.helpers = (threads > 1).then(|| search_threads(threads - 1)).transpose()?;
            self.helper_data.extend(added.into_iter().map(Mutex::new));
            self.helper_data.truncate(threads.saturating_sub(1));
        }
        Ok(())
    }

    /// Runs `work` on every thread at once, with its number from 0.
    pub(crate) fn for_each(&mut self, work: impl Fn(usize, &mut D) + Sync) {
        self.beside_helpers(true, &work, |main| work(0, main));
    }

    /// Runs `search` on the calling thread, which manages the time, and on the helpers if they are wanted.
    pub(crate) fn search<M: Copy + PartialEq + Send + Sync>(
        &mut self,
        shared: &SharedSearch<M>,
        wants_helpers: bool,
        observer: Observer<M>,
        search: impl Fn(&mut D, SearchThread<M>) -> Report<M> + Sync,
    ) -> Report<M> {
        let helper_reports = Mutex::new(Vec::new());
        let is_observed = observer.is_some();
        let help = |_, data: &mut D| {
            let report = search(data, SearchThread::helper(shared));
            locked(&helper_reports).push(report);
        };
        let mut best = self.beside_helpers(wants_helpers, &help, |data| {
            let _release = ReleaseHelpers(shared);
            with_stack(|| search(data, SearchThread::main(shared, observer)))
        });
        for report in locked(&helper_reports).drain(..) {
            if shared.multi_pv == 1 && shared.limits.depth.is_none() && outranks(&report, &best) {
                best = report;
            }
        }
        let nodes = Statistics { nodes: shared.nodes.load(Relaxed), ..Statistics::default() };
        Report { statistics: if is_observed { shared.statistics() } else { nodes }, ..best }
    }

    fn beside_helpers<R>(
        &mut self,
        wants_helpers: bool,
        help: &(dyn Fn(usize, &mut D) + Sync),
        lead: impl FnOnce(&mut D) -> R,
    ) -> R {
        let Self { main, helper_data, helpers } = self;
        let Some(helpers) = helpers.as_ref().filter(|_| wants_helpers) else { return lead(main) };
        helpers.in_place_scope(|scope| {
            scope.spawn_broadcast(|_, thread| help(1 + thread.index(), &mut locked(&helper_data[thread.index()])));
            lead(main)
        })
    }
}

/// Stops the helpers when it is dropped, and so even if a caller's observer panics.
struct ReleaseHelpers<'a, M>(&'a SharedSearch<'a, M>);

impl<M> Drop for ReleaseHelpers<'_, M> {
    fn drop(&mut self) {
        self.0.is_done.store(true, Relaxed);
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Whether one thread's result is more to be trusted than another's.
pub(crate) fn outranks<M: Copy>(report: &Report<M>, other: &Report<M>) -> bool {
    if score::is_win(report.score()) || score::is_win(other.score()) {
        report.score() > other.score() && report.depth > 1
    } else {
        (report.depth, report.score()) > (other.depth, other.score()) && report.depth > 1
    }
}
