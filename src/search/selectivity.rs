//! How much search each move deserves. These are pure functions of the node and the move.

use super::node::Node;
use super::picker::Stage;
use super::score::Bound;
use super::tunables;
use crate::chess::{Move, Role};

/// Reductions are summed in fractions of a ply, and rounded once.
pub(crate) const PLY: i32 = 1024;

pub(super) struct Candidate {
    pub(super) mv: Move,
    /// Its place in the order of the node's moves, from 1.
    pub(super) number: i32,
    pub(super) history: i32,
    pub(super) stage: Stage,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Triage {
    Search,
    Skip,
    /// Skip this move and every later quiet one.
    SkipQuiets,
}

/// Whether a move is worth searching, once another has shown that the node is not lost.
#[inline(always)]
pub(super) fn triage(node: &Node, candidate: &Candidate) -> Triage {
    let (position, depth, mv) = (node.position, node.depth, candidate.mv);
    let affordable_loss = if mv.is_quiet() {
        if candidate.number > (3 + depth * depth) >> i32::from(!node.is_improving) {
            return Triage::SkipQuiets;
        }
        let reduction = lateness(depth, candidate.number) - candidate.history / 8;
        let likely_depth = (depth - reduction / PLY).max(0);
        let hope = node.eval + tunables::futility_base() + tunables::futility_per_ply() * likely_depth;
        if !position.is_check() && likely_depth < 10 && hope <= node.alpha && !position.gives_direct_check(mv) {
            return Triage::SkipQuiets;
        }
        if depth <= 5 && candidate.history < -tunables::history_floor_per_ply() * depth {
            return Triage::Skip;
        }
        tunables::quiet_loss_per_square_ply() * likely_depth * likely_depth
    } else {
        let gain = position.victim(mv).map_or(0, Role::value);
        let hope = node.eval + tunables::noisy_futility_per_ply() * depth + gain / 2;
        if candidate.stage == Stage::BadNoisy
            && !position.is_check()
            && depth < 6
            && hope <= node.alpha
            && !position.gives_direct_check(mv)
        {
            return Triage::Skip;
        }
        tunables::noisy_loss_per_ply() * depth + candidate.history / 64
    };
    if position.exchange_yields(mv, -affordable_loss.max(0)) { Triage::Search } else { Triage::Skip }
}

/// How much shallower to search a late move, in fractions of a ply. It may be negative.
#[inline(always)]
pub(super) fn reduction(
    node: &Node,
    candidate: &Candidate,
    is_pv: bool,
    gives_check: bool,
    child_cutoffs: i32,
    has_rival: bool,
) -> i32 {
    let when = |condition: bool, amount: i32| i32::from(condition) * amount;
    let has_noisy_hint = node.stored.mv.is_some_and(|hint| !hint.is_quiet());
    let has_failed_low = node.stored.bound != Bound::Unknown && node.stored.score <= node.alpha;
    lateness(node.depth, candidate.number)
        + when(node.expects_cutoff, tunables::reduction_for_cut_node())
        + when(!node.is_improving, tunables::reduction_for_worsening())
        + when(has_noisy_hint && candidate.mv.is_quiet(), tunables::reduction_for_noisy_hint())
        + when(child_cutoffs > 2, tunables::reduction_for_cutoffs())
        + when(has_rival, tunables::reduction_for_rival())
        + when(node.was_pv && has_failed_low, tunables::reduction_for_failed_pv())
        - when(node.was_pv && node.stored.depth >= node.depth, tunables::reduction_for_deep_pv())
        - when(!candidate.mv.is_quiet(), tunables::reduction_for_noisy())
        - when(is_pv, tunables::reduction_for_pv())
        - when(node.was_pv, tunables::reduction_for_former_pv())
        - when(gives_check, tunables::reduction_for_check())
        - candidate.history * tunables::reduction_for_history() / 1024
        - node.correction.abs() * tunables::reduction_for_correction()
}

/// The reduction that depth and move number alone call for.
#[inline(always)]
pub(crate) fn lateness(depth: i32, number: i32) -> i32 {
    let logarithm = |value: i32| i32::from(LOGARITHMS[value.min(255) as u8 as usize]);
    tunables::reduction_base() + logarithm(depth) * logarithm(number) * tunables::reduction_slope() / (64 * 64)
}

/// Natural logarithms in 64ths, from integers alone so that every machine searches alike.
static LOGARITHMS: [u16; 256] = {
    let mut table = [0; 256];
    let (mut value, mut sum) = (2, 0);
    while value < 256 {
        // ln(n) - ln(n - 1) is very nearly 1 / (n - 1/2).
        sum += (2 << 16) / (2 * value - 1);
        table[value] = ((sum + 2560) >> 10) as u16;
        value += 1;
    }
    table
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn logarithms_are_within_a_unit() {
        for (value, &stored) in LOGARITHMS.iter().enumerate().skip(1) {
            assert!((f64::from(stored) - 64.0 * (value as f64).ln()).abs() <= 1.0, "{value}");
        }
    }
}
