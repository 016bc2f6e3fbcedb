//! Late move pruning (LMP), futility pruning, merit, history, SEE and delta pruning. These are pure functions of the
//! node and the move.

use super::logarithms::PLY;
use super::reductions::base_reduction;
use crate::eval::score::Score;
use crate::search::games::SearchPosition;
use crate::search::node::{Candidate, Node};
use crate::search::ordering::Stage;
use crate::search::tunables;
use crate::tunable::when;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pruning {
    Search,
    Skip,
    /// Skip this move and every later quiet one.
    SkipQuiets,
}

/// Whether a move is worth searching, once another has shown that the node is not lost.
#[inline(always)]
pub(crate) fn move_pruning<P: SearchPosition>(node: &Node<P>, candidate: &Candidate<P::Move>) -> Pruning {
    if node.position.is_quiet(candidate.mv) { prune_quiet(node, candidate) } else { prune_noisy(node, candidate) }
}

#[inline(always)]
fn prune_quiet<P: SearchPosition>(node: &Node<P>, candidate: &Candidate<P::Move>) -> Pruning {
    if lacks_merit(node, candidate.merit) {
        return Pruning::SkipQuiets;
    }
    let promise =
        candidate.history * tunables::likely_depth_for_history() + candidate.merit * tunables::likely_depth_for_merit();
    let reduction = base_reduction(node.depth, candidate.number) - promise / PLY;
    let likely_depth = (node.depth - reduction / PLY).max(0);
    let margin = tunables::futility_base() - when(node.is_cut_node, tunables::futility_for_cut_node())
        + (tunables::futility_per_ply() + tunables::futility_per_square_ply() * likely_depth) * likely_depth;
    let gain = node.uncertainty().scale(margin, tunables::futility_uncertainty())
        + when(node.is_improving, tunables::futility_improving())
        + candidate.merit * tunables::futility_for_merit() / 4096;
    if likely_depth < 10 && is_futile(node, candidate.mv, gain) {
        return Pruning::SkipQuiets;
    }
    if node.depth <= 5 && candidate.history < -tunables::history_pruning_per_ply() * node.depth {
        return Pruning::Skip;
    }
    see_pruning(node, candidate.mv, tunables::see_quiet_per_square_ply() * likely_depth * likely_depth)
}

/// Whether a quiet move, and so every later one, is too unlikely for this depth.
#[inline(always)]
fn lacks_merit(node: &Node<impl SearchPosition>, merit: i32) -> bool {
    let tolerance = tunables::merit_pruning_base()
        + tunables::merit_pruning_per_ply() * node.depth
        + when(node.was_pv, tunables::merit_pruning_for_pv())
        + (node.eval - node.alpha).clamp(-200, 100) * tunables::merit_pruning_for_lead();
    merit < -tolerance && !node.is_check
}

#[inline(always)]
fn prune_noisy<P: SearchPosition>(node: &Node<P>, candidate: &Candidate<P::Move>) -> Pruning {
    let depth = node.depth;
    let mv = candidate.mv;
    let victim = node.position.victim_value(mv);
    let gain = if candidate.stage == Stage::BadNoisy {
        tunables::bad_capture_futility() * depth + victim / 2
    } else {
        node.uncertainty().scale(tunables::capture_futility() * (depth + 1), tunables::capture_uncertainty())
            + victim * tunables::victim_worth() / 16
    };
    if depth < 6 && !node.position.is_momentous(mv) && is_futile(node, mv, gain) {
        return Pruning::Skip;
    }
    let affordable_loss =
        node.uncertainty().scale(tunables::see_noisy_per_ply() * depth, tunables::see_noisy_uncertainty());
    see_pruning(node, mv, affordable_loss + candidate.history / 64)
}

/// Whether a move that can `gain` no more than this falls short of alpha. A check might gain anything.
#[inline(always)]
fn is_futile<P: SearchPosition>(node: &Node<P>, mv: P::Move, gain: Score) -> bool {
    node.eval + gain <= node.alpha && !node.is_check && !node.position.gives_direct_check(mv)
}

#[inline(always)]
fn see_pruning<P: SearchPosition>(node: &Node<P>, mv: P::Move, affordable_loss: i32) -> Pruning {
    if node.position.see_at_least(mv, -affordable_loss.max(0)) { Pruning::Search } else { Pruning::Skip }
}

/// How many moves are tried before the remaining quiet ones are given up.
#[inline(always)]
pub(crate) fn lmp_limit(node: &Node<impl SearchPosition>) -> i32 {
    // In check there is no evaluation to go by.
    let is_hopeful = if node.is_check {
        node.is_cut_node
    } else {
        node.is_improving || node.eval >= node.beta + tunables::lmp_improving_lead()
    };
    let (base, per_square_ply) = if is_hopeful {
        (tunables::lmp_improving_base(), tunables::lmp_improving_per_square_ply())
    } else {
        (tunables::lmp_base(), tunables::lmp_per_square_ply())
    };
    node.uncertainty().scale(base + per_square_ply * node.depth * node.depth, tunables::lmp_uncertainty()) / 64
}

/// Delta and SEE pruning in quiescence: whether a capture could make up the `deficit` between the best that a quiet move
/// could do and alpha.
#[inline(always)]
pub(crate) fn is_promising<P: SearchPosition>(position: &P, mv: P::Move, deficit: Score, tried: i32) -> bool {
    let mut needed = -tunables::quiescence_see();
    if !position.is_momentous(mv) && !position.is_check() && !position.gives_direct_check(mv) {
        if tried >= tunables::captures_tried() {
            return false;
        }
        // The evaluation's pawn is worth more than SEE's, so only a share of the deficit is asked for.
        needed = needed.max(deficit * tunables::deficit_share() / 64);
    }
    position.see_at_least(mv, needed) || position.is_worth_a_sacrifice(mv)
}
