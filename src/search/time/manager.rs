//! Time management: the soft limit, past which no iteration starts, and the hard limit, which stops one.

use super::control::Control;
use super::limits::{Clock, Limits};
use crate::eval::score::{MAX_PLY, Score, moves_to_mate};
use crate::search::tunables;
use std::time::Duration;

/// Longer times are cut to this, which keeps all arithmetic on them in range.
const LONGEST_TIME: Duration = Duration::from_secs(1 << 30);

/// With less than this on the clock the engine saves time, because a busy machine can stall it for a tenth of a second.
const CUSHION: Duration = Duration::from_millis(400);

/// The soft and the hard limit of a move.
fn allot(clock: Clock) -> (Duration, Duration) {
    let remaining = clock.remaining.min(LONGEST_TIME);
    let increment = clock.increment.min(LONGEST_TIME);
    let shares = match clock.moves_to_go {
        Some(moves) => 1.0 + f64::from(tunables::shares_per_move_to_go()) / 10.0 * f64::from(moves.min(24)),
        None if increment.is_zero() => f64::from(tunables::sudden_death_shares()),
        None => f64::from(tunables::clock_shares()),
    };
    let percent = |value: i32| f64::from(value) / 100.0;
    let ease = remaining.div_duration_f64(CUSHION).min(1.0);
    let soft = remaining.div_f64(shares).mul_f64(0.5 + 0.5 * ease)
        + increment.mul_f64(percent(tunables::increment_share()) * ease);
    let soft = if clock.ponders { soft.mul_f64(1.25) } else { soft };
    // The increment is not earned until the move is made.
    let hard =
        (soft * tunables::hard_limit_factor() as u32).min(remaining.mul_f64(percent(tunables::hard_limit_share())));
    (soft.min(hard), hard)
}

/// Tells how long a search has run. Tests supply their own.
pub(crate) type Stopwatch = Box<dyn Fn() -> Duration + Send + Sync>;

/// A finished iteration.
#[derive(Clone, Copy)]
pub(crate) struct Iteration {
    pub(crate) depth: i32,
    pub(crate) nodes: u64,
    pub(crate) score: Score,
    /// How much time the position deserves, where 1 is ordinary.
    pub(crate) time_factor: f64,
}

/// Applies a search's limits. Only the main thread has one.
pub(crate) struct TimeManager<'a> {
    limits: Limits,
    control: &'a Control,
    stopwatch: &'a Stopwatch,
    soft_limit: Option<Duration>,
    hard_limit: Option<Duration>,
}

impl<'a> TimeManager<'a> {
    pub(crate) fn new(limits: Limits, control: &'a Control, stopwatch: &'a Stopwatch) -> Self {
        let (soft_limit, hard_limit) = limits.clock.map(allot).unzip();
        let hard_limit = hard_limit.into_iter().chain(limits.move_time).min();
        Self { limits, control, stopwatch, soft_limit, hard_limit }
    }

    pub(crate) fn must_stop(&self, nodes: u64) -> bool {
        self.control.is_stopped()
            || self.limits.nodes.is_some_and(|most| nodes >= most)
            || self.is_past(self.hard_limit)
    }

    /// How many nodes to search before asking [`Self::must_stop`] again.
    pub(crate) fn nodes_to_next_check(&self, nodes: u64, interval: u64) -> u64 {
        self.limits.nodes.map_or(u64::MAX, |most| most.saturating_sub(nodes)).clamp(1, interval)
    }

    pub(crate) fn allows_iteration_after(&self, last: Iteration) -> bool {
        let Limits { depth, soft_nodes, mate, .. } = self.limits;
        let has_mate = |most: u32| moves_to_mate(last.score).is_some_and(|moves| moves > 0 && moves as u32 <= most);
        last.depth < depth.unwrap_or(u32::MAX).min(MAX_PLY as u32) as i32
            && soft_nodes.is_none_or(|most| last.nodes < most)
            && !mate.is_some_and(has_mate)
            && !self.is_past(self.soft_limit.map(|time| time.mul_f64(last.time_factor)))
            && !self.must_stop(last.nodes)
    }

    fn is_past(&self, time: Option<Duration>) -> bool {
        time.is_some_and(|time| !self.control.is_pondering() && (self.stopwatch)() >= time)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_clock_is_overdrawn() {
        let times = [0, 1, 40, 1000, 3_600_000, u64::MAX].map(Duration::from_millis);
        for (remaining, increment) in times.into_iter().flat_map(|time| times.map(|other| (time, other))) {
            for moves in [0, 1, 2, 40, u32::MAX] {
                let (soft, hard) = allot(Clock::new(remaining).increment(increment).moves_to_go(moves).ponders(true));
                assert!(soft <= hard && hard <= remaining.mul_f64(0.61));
                assert_eq!(soft.is_zero(), remaining.is_zero());
            }
        }
    }
}
