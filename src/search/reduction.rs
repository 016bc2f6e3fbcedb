//! How much shallower to search a late move. These are pure functions of the node and the move.

use super::move_loop::Candidate;
use super::node::Node;
use super::picker::Stage;
use super::score::Bound;
use super::tunables::{self, when};

/// Reductions are summed in fractions of a ply, and rounded once.
pub(crate) const PLY: i32 = 1024;

/// What the search has seen since the node was opened.
pub(super) struct Circumstances {
    pub(super) is_pv: bool,
    pub(super) gives_check: bool,
    /// How many of the node's children have failed high.
    pub(super) child_cutoffs: i32,
    /// Whether another move has raised alpha.
    pub(super) has_rival: bool,
}

/// In whole plies. It may be negative.
#[inline(always)]
pub(super) fn reduction(node: &Node, candidate: &Candidate, circumstances: Circumstances) -> i32 {
    let Circumstances { is_pv, gives_check, child_cutoffs, has_rival } = circumstances;
    let against = lateness(node.depth, candidate.number)
        + gloom(node)
        + when(node.expects_cutoff, tunables::reduction_for_cut_node())
        + when(node.expects_cutoff && node.stored.mv.is_none(), tunables::reduction_for_no_hint())
        + when(child_cutoffs > 2, tunables::reduction_for_cutoffs())
        + when(has_rival, tunables::reduction_for_rival());
    (against - importance(node, is_pv) - uncertainty(node) - promise(node, candidate, gives_check)) / PLY
}

/// The signs that no move here will reach alpha.
#[inline(always)]
fn gloom(node: &Node) -> i32 {
    let has_failed_low = node.stored.bound != Bound::Unknown && node.stored.score <= node.alpha;
    let deficit = when(!node.position.is_check(), (node.alpha - node.eval).clamp(-100, 200));
    deficit * tunables::reduction_for_deficit() / 4
        + when(!node.is_improving, tunables::reduction_for_worsening())
        + when(has_failed_low, tunables::reduction_for_earlier_failure())
        + when(has_failed_low && node.was_pv, tunables::reduction_for_failed_pv())
}

/// How near the node is to the principal variation.
#[inline(always)]
fn importance(node: &Node, is_pv: bool) -> i32 {
    when(is_pv, tunables::reduction_for_pv())
        + when(node.was_pv, tunables::reduction_for_former_pv())
        + when(node.was_pv && node.stored.depth >= node.depth, tunables::reduction_for_deep_pv())
}

/// How likely the evaluation is to be wrong.
#[inline(always)]
fn uncertainty(node: &Node) -> i32 {
    node.stored.sharpness.excess() * tunables::reduction_for_sharpness()
        + node.correction.abs() * tunables::reduction_for_correction()
}

/// What speaks for the move itself.
#[inline(always)]
fn promise(node: &Node, candidate: &Candidate, gives_check: bool) -> i32 {
    let (is_quiet, has_noisy_hint) = (candidate.mv.is_quiet(), node.stored.mv.is_some_and(|hint| !hint.is_quiet()));
    candidate.history * tunables::reduction_for_history() / 1024
        + when(gives_check, tunables::reduction_for_check())
        + when(!is_quiet, tunables::reduction_for_noisy())
        + when(candidate.stage == Stage::GoodNoisy, tunables::reduction_for_good_noisy())
        - when(is_quiet && has_noisy_hint, tunables::reduction_for_noisy_hint())
}

/// The reduction that depth and move number alone call for.
#[inline(always)]
pub(super) fn lateness(depth: i32, number: i32) -> i32 {
    tunables::reduction_base() + times_logarithms(tunables::reduction_slope(), depth, number)
}

/// `slope × ln(depth) × ln(number)`.
#[inline(always)]
pub(crate) fn times_logarithms(slope: i32, depth: i32, number: i32) -> i32 {
    let logarithm = |value: i32| i32::from(LOGARITHMS[value.min(255) as u8 as usize]);
    slope * logarithm(depth) * logarithm(number) / (64 * 64)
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
