//! Late move pruning (LMP), futility pruning, history pruning and SEE pruning. These are pure functions of the node and
//! the move.

use super::late_move_reductions::base_reduction;
use crate::chess::{Move, Role};
use crate::runtime::PLY;
use crate::runtime::score::Score;
use crate::search::node::{Candidate, Node};
use crate::search::ordering::Stage;
use crate::search::tunables;

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Pruning {
    Search,
    Skip,
    /// Skip this move and every later quiet one.
    SkipQuiets,
}

/// Whether a move is worth searching, once another has shown that the node is not lost.
#[inline(always)]
pub(in crate::search) fn move_pruning(node: &Node, candidate: &Candidate) -> Pruning {
    if candidate.mv.is_quiet() { prune_quiet(node, candidate) } else { prune_noisy(node, candidate) }
}

#[inline(always)]
fn prune_quiet(node: &Node, candidate: &Candidate) -> Pruning {
    let reduction =
        base_reduction(node.depth, candidate.number) - candidate.history * tunables::likely_depth_for_history() / PLY;
    let likely_depth = (node.depth - reduction / PLY).max(0);
    let margin = tunables::futility_base() + tunables::futility_per_ply() * likely_depth;
    if likely_depth < 10
        && is_futile(node, candidate.mv, node.sharpness().scale(margin, tunables::futility_sharpness()))
    {
        return Pruning::SkipQuiets;
    }
    if node.depth <= 5 && candidate.history < -tunables::history_pruning_per_ply() * node.depth {
        return Pruning::Skip;
    }
    see_pruning(node, candidate.mv, tunables::see_quiet_per_square_ply() * likely_depth * likely_depth)
}

#[inline(always)]
fn prune_noisy(node: &Node, candidate: &Candidate) -> Pruning {
    let (depth, mv) = (node.depth, candidate.mv);
    let victim = node.position.victim(mv).map_or(0, Role::value);
    let gain = if candidate.stage == Stage::BadNoisy {
        tunables::bad_capture_futility() * depth + victim / 2
    } else {
        node.sharpness().scale(tunables::capture_futility() * (depth + 1), tunables::capture_sharpness())
            + victim * tunables::victim_worth() / 16
    };
    if depth < 6 && mv.promotion() != Some(Role::Queen) && is_futile(node, mv, gain) {
        return Pruning::Skip;
    }
    see_pruning(node, mv, tunables::see_noisy_per_ply() * depth + candidate.history / 64)
}

/// Whether a move that can `gain` no more than this falls short of alpha. A check might gain anything.
#[inline(always)]
fn is_futile(node: &Node, mv: Move, gain: Score) -> bool {
    node.eval + gain <= node.alpha && !node.position.is_check() && !node.position.gives_direct_check(mv)
}

#[inline(always)]
fn see_pruning(node: &Node, mv: Move, affordable_loss: i32) -> Pruning {
    if node.position.see_at_least(mv, -affordable_loss.max(0)) { Pruning::Search } else { Pruning::Skip }
}

/// How many moves are tried before the remaining quiet ones are given up.
#[inline(always)]
pub(in crate::search) fn lmp_limit(node: &Node) -> i32 {
    let (base, per_square_ply) = if node.is_improving || node.eval >= node.beta + tunables::lmp_improving_lead() {
        (tunables::lmp_improving_base(), tunables::lmp_improving_per_square_ply())
    } else {
        (tunables::lmp_base(), tunables::lmp_per_square_ply())
    };
    node.sharpness().scale(base + per_square_ply * node.depth * node.depth, tunables::lmp_sharpness()) / 64
}
