//! Which moves are not worth searching. These are pure functions of the node and the move.

use super::move_loop::Candidate;
use super::node::Node;
use super::picker::Stage;
use super::reduction::{PLY, lateness};
use super::score::Score;
use super::tunables;
use crate::chess::{Move, Role};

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
    if candidate.mv.is_quiet() { triage_quiet(node, candidate) } else { triage_noisy(node, candidate) }
}

#[inline(always)]
fn triage_quiet(node: &Node, candidate: &Candidate) -> Triage {
    let reduction =
        lateness(node.depth, candidate.number) - candidate.history * tunables::likely_depth_for_history() / PLY;
    let likely_depth = (node.depth - reduction / PLY).max(0);
    let margin = tunables::futility_base() + tunables::futility_per_ply() * likely_depth;
    if likely_depth < 10
        && is_futile(node, candidate.mv, node.stored.sharpness.scale(margin, tunables::futility_sharpness()))
    {
        return Triage::SkipQuiets;
    }
    if node.depth <= 5 && candidate.history < -tunables::history_floor_per_ply() * node.depth {
        return Triage::Skip;
    }
    by_exchange(node, candidate.mv, tunables::quiet_loss_per_square_ply() * likely_depth * likely_depth)
}

#[inline(always)]
fn triage_noisy(node: &Node, candidate: &Candidate) -> Triage {
    let (depth, mv) = (node.depth, candidate.mv);
    let prize = node.position.victim(mv).map_or(0, Role::value);
    let gain = if candidate.stage == Stage::BadNoisy {
        tunables::bad_capture_futility() * depth + prize / 2
    } else {
        node.stored.sharpness.scale(tunables::capture_futility() * (depth + 1), tunables::capture_sharpness())
            + prize * tunables::prize_worth() / 16
    };
    if depth < 6 && mv.promotion() != Some(Role::Queen) && is_futile(node, mv, gain) {
        return Triage::Skip;
    }
    by_exchange(node, mv, tunables::noisy_loss_per_ply() * depth + candidate.history / 64)
}

/// Whether a move that can `gain` no more than this falls short of alpha. A check might gain anything.
#[inline(always)]
fn is_futile(node: &Node, mv: Move, gain: Score) -> bool {
    node.eval + gain <= node.alpha && !node.position.is_check() && !node.position.gives_direct_check(mv)
}

#[inline(always)]
fn by_exchange(node: &Node, mv: Move, affordable_loss: i32) -> Triage {
    if node.position.exchange_yields(mv, -affordable_loss.max(0)) { Triage::Search } else { Triage::Skip }
}

/// How many moves are tried before the remaining quiet ones are given up.
#[inline(always)]
pub(super) fn patience(node: &Node) -> i32 {
    let (base, per_square_ply) = if node.is_improving || node.eval >= node.beta + tunables::patient_lead() {
        (tunables::improving_patience(), tunables::improving_patience_per_square_ply())
    } else {
        (tunables::patience(), tunables::patience_per_square_ply())
    };
    node.stored.sharpness.scale(base + per_square_ply * node.depth * node.depth, tunables::patience_sharpness()) / 64
}
