//! Late move reductions (LMR), and the other changes of depth. These are pure functions of the node and the move.

use super::logarithms::{PLY, times_logarithms};
use crate::eval::score::{Bound, Score};
use crate::search::games::SearchPosition;
use crate::search::node::{Candidate, Node};
use crate::search::ordering::Stage;
use crate::search::tunables;
use crate::tunable::when;

/// What the search has seen since the node was opened.
pub(crate) struct LmrContext {
    pub(crate) is_pv: bool,
    pub(crate) follows_null_move: bool,
    pub(crate) gives_check: bool,
    /// How many of the node's children have failed high.
    pub(crate) child_cutoffs: i32,
    /// Whether another move has raised alpha.
    pub(crate) has_rival: bool,
}

/// In fractions of a ply. It may be negative.
#[inline(always)]
pub(crate) fn late_move_reduction<P: SearchPosition>(
    node: &Node<P>,
    candidate: &Candidate<P::Move>,
    context: LmrContext,
) -> i32 {
    let LmrContext { is_pv, follows_null_move, gives_check, child_cutoffs, has_rival } = context;
    let slope_for_kind =
        when(node.is_cut_node, tunables::lmr_slope_for_cut_node()) - when(is_pv, tunables::lmr_slope_for_pv());
    let against = base_reduction(node.depth, candidate.number)
        + times_logarithms(slope_for_kind, node.depth, candidate.number)
        + fail_low_signs(node)
        + when(node.is_cut_node, tunables::lmr_for_cut_node())
        + when(node.is_cut_node && node.tt.mv.is_none(), tunables::lmr_for_no_tt_move())
        + when(child_cutoffs > 2, tunables::lmr_for_cutoffs())
        + when(has_rival, tunables::lmr_for_rival());
    against - importance(node, is_pv, follows_null_move) - doubt(node) - promise(node, candidate, gives_check)
}

/// The depth at which a late move is tried first.
#[inline(always)]
pub(crate) fn reduced_depth(depth: i32, reduction: i32, is_pv: bool) -> i32 {
    (depth - reduction / PLY).min(depth + i32::from(is_pv)).max(1)
}

/// The signs that no move here will reach alpha.
#[inline(always)]
fn fail_low_signs(node: &Node<impl SearchPosition>) -> i32 {
    let has_failed_low = node.tt.bound != Bound::Unknown && node.tt.score <= node.alpha;
    let deficit = when(!node.is_check, (node.alpha - node.eval).clamp(-100, 200));
    deficit * tunables::lmr_for_deficit() / 4
        + when(!node.is_improving, tunables::lmr_for_worsening())
        + when(has_failed_low, tunables::lmr_for_earlier_failure())
        + when(has_failed_low && node.was_pv, tunables::lmr_for_failed_pv())
}

/// How much hangs on the node, which is most near the root and the principal variation.
#[inline(always)]
fn importance(node: &Node<impl SearchPosition>, is_pv: bool, follows_null_move: bool) -> i32 {
    let is_deep = node.tt.depth >= node.depth;
    (6 - node.ply.min(12) as i32) * tunables::lmr_per_ply()
        + when(is_pv, tunables::lmr_for_pv())
        + when(follows_null_move, tunables::lmr_for_null_move())
        + when(node.was_pv, tunables::lmr_for_former_pv())
        + when(node.was_pv && is_deep, tunables::lmr_for_deep_pv())
        + when(is_deep, tunables::lmr_for_deep_entry())
        - when(!is_deep && node.tt.bound != Bound::Unknown, tunables::lmr_for_shallow_entry())
}

/// How likely the evaluation is to be wrong.
#[inline(always)]
fn doubt(node: &Node<impl SearchPosition>) -> i32 {
    node.uncertainty().excess() * tunables::lmr_for_uncertainty()
        + node.correction.abs() * tunables::lmr_for_correction()
}

/// What speaks for the move itself.
#[inline(always)]
fn promise<P: SearchPosition>(node: &Node<P>, candidate: &Candidate<P::Move>, gives_check: bool) -> i32 {
    let is_quiet = node.position.is_quiet(candidate.mv);
    let has_noisy_tt_move = node.tt.mv.is_some_and(|tt_move| !node.position.is_quiet(tt_move));
    candidate.history * tunables::lmr_for_history() / 1024
        + candidate.merit * tunables::lmr_for_merit() / 1024
        + when(gives_check, tunables::lmr_for_check())
        + when(node.is_check, tunables::lmr_for_evasion())
        + when(!is_quiet, tunables::lmr_for_noisy())
        + when(candidate.stage == Stage::GoodNoisy, tunables::lmr_for_good_noisy())
        + when(!is_quiet && node.position.is_recapture(candidate.mv, node.prior[0]), tunables::lmr_for_recapture())
        - when(is_quiet && has_noisy_tt_move, tunables::lmr_for_noisy_tt_move())
}

/// The reduction that depth and move number alone call for.
#[inline(always)]
pub(in crate::search) fn base_reduction(depth: i32, number: i32) -> i32 {
    tunables::lmr_base() + times_logarithms(tunables::lmr_slope(), depth, number)
}

/// The depth for searching a reduced move again, after it has beaten the best score by `gain`.
#[inline(always)]
pub(crate) fn earned_depth(depth: i32, gain: Score) -> i32 {
    depth + i32::from(gain > tunables::deeper_margin() + 2 * depth) - i32::from(gain < tunables::shallower_margin())
}

/// Revises the `reduction` of the last move in hindsight, by the evaluation that it gained for its player.
#[inline(always)]
pub(crate) fn revise_reduction(node: &mut Node<impl SearchPosition>, reduction: i32, their_gain: Score) {
    let gain_for_depth = if reduction >= 3 { 0 } else { tunables::hindsight_gain() };
    if reduction >= 1 && their_gain > gain_for_depth {
        node.depth += 1;
    } else if !node.was_pv && reduction >= 1 && node.depth >= 2 && -their_gain > tunables::hindsight_loss() {
        node.depth -= 1;
    }
}

/// IIR: a node that should matter but has no TT move is new, and a shallower search will find it one.
#[inline(always)]
pub(crate) fn internal_iterative_reduction(node: &mut Node<impl SearchPosition>, is_pv: bool) {
    if node.ply > 0 && (is_pv || node.is_cut_node) && node.depth >= tunables::iir_depth() && node.tt.mv.is_none() {
        node.depth -= 1;
    }
}
