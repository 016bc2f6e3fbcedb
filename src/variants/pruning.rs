//! Which moves are left out or searched less deeply. These are pure functions of the node and the move.

use super::move_picker::Stage;
use super::node::{Candidate, Node};
use crate::runtime::score::Score;
use crate::runtime::{PLY, times_logarithms};

/// Late move pruning: whether so many moves have been tried that no quiet one is likely to do better.
pub(super) fn is_too_late(node: &Node, tried: i32) -> bool {
    node.eval.is_some() && tried > (4 + node.depth * node.depth) * (1 + i32::from(node.is_improving)) * 2 / 3
}

/// Delta, history and SEE pruning: whether a move cannot win enough, has failed too often, or loses too much.
pub(super) fn is_hopeless(node: &Node, Candidate { mv, stage, history, .. }: Candidate, alpha: Score) -> bool {
    let (board, depth) = (node.board, node.depth);
    match node.eval {
        None => false,
        Some(eval) if depth == 0 => stage == Stage::BadNoisy || eval + board.gain(mv) + 200 <= alpha,
        Some(_) if depth > 6 => false,
        Some(_) if board.is_quiet(mv) => history < -2500 * depth || !board.see_at_least(mv, -30 * depth * depth),
        Some(_) => stage == Stage::BadNoisy && !board.see_at_least(mv, -120 * depth),
    }
}

/// Futility pruning: whether a quiet move is too far below alpha to matter.
pub(super) fn is_futile(node: &Node, candidate: Candidate, alpha: Score) -> bool {
    (1..=6).contains(&node.depth)
        && node.board.is_quiet(candidate.mv)
        && node.eval.is_some_and(|eval| eval + 60 + 90 * node.depth <= alpha)
}

/// LMR, in plies.
pub(super) fn late_move_reduction(node: &Node, candidate: Candidate, gives_check: bool) -> i32 {
    if node.depth < 3 || candidate.stage < Stage::Quiet {
        return 0;
    }
    let favours = i32::from(node.is_pv()) + i32::from(gives_check) + i32::from(candidate.stage == Stage::BadNoisy);
    let doubts = i32::from(!node.is_improving) + i32::from(node.is_cut_node);
    let base = 700 + times_logarithms(420, node.depth, candidate.number);
    ((base + (doubts - favours) * PLY - candidate.history / 8) / PLY).max(0)
}
