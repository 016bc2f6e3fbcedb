//! When a search must end. Every game of the family shares this.

use super::score::{MAX_PLY, Score, moves_to_mate};
use super::tunables;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// Longer times are cut to this, which keeps all arithmetic on them in range.
const LONGEST_TIME: Duration = Duration::from_secs(1 << 30);

/// With less than this on the clock the engine saves time, because a busy machine can stall it for a tenth of a second.
const CUSHION: Duration = Duration::from_millis(400);

/// The limits of a search, of which the first to be reached ends it. Depth 1 is finished under any of them.
///
/// ```
/// use scacchia::Limits;
/// use std::time::Duration;
///
/// let limits = Limits::default().depth(12).move_time(Duration::from_secs(1));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    pub(crate) depth: Option<u32>,
    pub(crate) nodes: Option<u64>,
    /// No iteration starts past this many nodes.
    pub(crate) soft_nodes: Option<u64>,
    pub(crate) move_time: Option<Duration>,
    pub(crate) clock: Option<Clock>,
    /// A mate in this many moves ends the search.
    pub(crate) mate: Option<u32>,
}

impl Limits {
    /// Searches no deeper than this many plies.
    #[must_use]
    pub fn depth(self, plies: u32) -> Self {
        Self { depth: Some(plies), ..self }
    }

    /// Searches about this many positions.
    #[must_use]
    pub fn nodes(self, nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..self }
    }

    /// Searches for this long.
    #[must_use]
    pub fn move_time(self, time: Duration) -> Self {
        Self { move_time: Some(time), ..self }
    }
}

/// The mover's clock, less the overhead of a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Clock {
    pub(crate) remaining: Duration,
    pub(crate) increment: Duration,
    pub(crate) moves_to_go: Option<u32>,
    /// Whether the engine also thinks on the opponent's time, which lets it spend more of its own.
    pub(crate) ponders: bool,
}

impl Clock {
    /// The time for an ordinary move, and the most that any may take.
    fn allot(self) -> (Duration, Duration) {
        let (remaining, increment) = (self.remaining.min(LONGEST_TIME), self.increment.min(LONGEST_TIME));
        let shares = match self.moves_to_go {
            Some(moves) => 1.0 + 1.2 * f64::from(moves.min(24)),
            None if increment.is_zero() => 36.0,
            None => f64::from(tunables::clock_shares()),
        };
        let ease = remaining.div_duration_f64(CUSHION).min(1.0);
        let usual = remaining.div_f64(shares).mul_f64(0.5 + 0.5 * ease) + increment.mul_f64(0.7 * ease);
        let usual = if self.ponders { usual.mul_f64(1.25) } else { usual };
        // The increment is not earned until the move is made.
        let most = (usual * 5).min(remaining.mul_f64(0.6));
        (usual.min(most), most)
    }
}

/// What the client can tell a running search.
#[derive(Debug)]
pub(crate) struct Signals {
    stopped: AtomicBool,
    pondering: AtomicBool,
    started: Mutex<Instant>,
    changed: Condvar,
}

impl Signals {
    /// Starts the clock.
    pub(crate) fn new(pondering: bool) -> Self {
        let (stopped, pondering) = (AtomicBool::new(false), AtomicBool::new(pondering));
        Self { stopped, pondering, started: Mutex::new(Instant::now()), changed: Condvar::new() }
    }

    pub(crate) fn stop(&self) {
        self.stopped.store(true, Relaxed);
        self.wake();
    }

    pub(crate) fn ponder_hit(&self) {
        self.pondering.store(false, Relaxed);
        self.wake();
    }

    fn wake(&self) {
        let _guard = self.started();
        self.changed.notify_all();
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.stopped.load(Relaxed)
    }

    pub(crate) fn is_pondering(&self) -> bool {
        self.pondering.load(Relaxed)
    }

    pub(crate) fn elapsed(&self) -> Duration {
        self.started().elapsed()
    }

    pub(crate) fn restart_clock(&self) {
        *self.started() = Instant::now();
    }

    fn started(&self) -> MutexGuard<'_, Instant> {
        self.started.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits until the client expects a move.
    pub(crate) fn wait_for_release(&self, infinite: bool) {
        drop(self.changed.wait_while(self.started(), |_| !self.is_stopped() && (infinite || self.is_pondering())));
    }
}

/// The search was cut short, and its score means nothing.
#[derive(Debug)]
pub(crate) struct Stopped;

/// How far a search has come.
#[derive(Clone, Copy)]
pub(crate) struct Progress {
    pub(crate) depth: i32,
    pub(crate) nodes: u64,
    pub(crate) score: Score,
    /// How much time the position deserves, where 1 is ordinary.
    pub(crate) difficulty: f64,
}

/// Limits applied to one search.
pub(crate) struct Budget<'a> {
    limits: Limits,
    signals: &'a Signals,
    usual_time: Option<Duration>,
    most_time: Option<Duration>,
}

impl<'a> Budget<'a> {
    /// How many nodes may pass between looks at the clock.
    const CHECK_INTERVAL: u64 = 512;

    pub(crate) fn new(limits: Limits, signals: &'a Signals) -> Self {
        let (usual_time, most_time) = limits.clock.map(Clock::allot).unzip();
        Self { limits, signals, usual_time, most_time: most_time.into_iter().chain(limits.move_time).min() }
    }

    /// Whether the search must stop at once.
    pub(crate) fn is_spent(&self, nodes: u64) -> bool {
        self.signals.is_stopped() || self.limits.nodes.is_some_and(|most| nodes >= most) || self.is_past(self.most_time)
    }

    /// How many nodes to search before asking [`Self::is_spent`] again.
    pub(crate) fn nodes_to_next_check(&self, nodes: u64) -> u64 {
        self.limits.nodes.map_or(u64::MAX, |most| most.saturating_sub(nodes)).clamp(1, Self::CHECK_INTERVAL)
    }

    pub(crate) fn allows_iteration_after(&self, progress: Progress) -> bool {
        let Limits { depth, soft_nodes, mate, .. } = self.limits;
        let has_mate = |most: u32| moves_to_mate(progress.score).is_some_and(|moves| moves > 0 && moves as u32 <= most);
        progress.depth < depth.unwrap_or(u32::MAX).min(MAX_PLY as u32) as i32
            && soft_nodes.is_none_or(|most| progress.nodes < most)
            && !mate.is_some_and(has_mate)
            && !self.is_past(self.usual_time.map(|time| time.mul_f64(progress.difficulty)))
            && !self.is_spent(progress.nodes)
    }

    fn is_past(&self, time: Option<Duration>) -> bool {
        time.is_some_and(|time| !self.signals.is_pondering() && self.signals.elapsed() >= time)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_clock_is_overdrawn() {
        let times = [0, 1, 40, 1000, 3_600_000, u64::MAX].map(Duration::from_millis);
        for (remaining, increment) in times.into_iter().flat_map(|time| times.map(|other| (time, other))) {
            for moves_to_go in [None, Some(1), Some(2), Some(40), Some(u32::MAX)] {
                let (usual, most) = Clock { remaining, increment, moves_to_go, ponders: true }.allot();
                assert!(usual <= most && most <= remaining.mul_f64(0.61));
                assert_eq!(usual.is_zero(), remaining.is_zero());
            }
        }
    }
}
