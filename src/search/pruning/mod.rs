//! Forward pruning and reductions: first of a whole node, and then of single moves.

mod move_pruning;
mod null_move;
mod probcut;
mod razoring;
mod reductions;
mod reverse_futility;
mod tt_cutoff;

pub(crate) use move_pruning::{Pruning, is_promising, lmp_limit, move_pruning};
pub(crate) use null_move::{null_move_depth, suits_null_move};
pub(crate) use razoring::is_razored;
pub(crate) use reductions::{
    Circumstances, earned_depth, internal_iterative_reduction, late_move_reduction, revise_reduction,
};
pub(crate) use reverse_futility::reverse_futility_pruning;
pub(crate) use tt_cutoff::is_cutoff;

use super::node::{Node, NonPvNode, Verdict};
use super::searcher::Searcher;
use crate::cpu::Cpu;
use crate::runtime::score;

impl<C: Cpu> Searcher<'_, C> {
    /// Tries to settle a non-PV node without searching its moves in full.
    #[inline(always)]
    pub(super) fn prune_node(&mut self, node: &Node) -> Verdict {
        if node.is_check || node.excluded.is_some() || score::is_decisive(node.beta) {
            return Ok(None);
        }
        let estimate = node.tt.refine(node.eval);
        let attacked = node.position.threats() & node.position.non_pawn_pieces(node.position.side());
        let parent_eval = self.stack.before(node.ply, 1).eval;
        if let Some(score) = reverse_futility_pruning(node, estimate, parent_eval, attacked.count() as i32) {
            return Ok(Some(score));
        }
        if is_razored(node, estimate) {
            return self.quiescence::<NonPvNode>(node.position, node.alpha, node.beta, node.ply).map(Some);
        }
        if let Some(score) = self.null_move_pruning(node, estimate)? {
            return Ok(Some(score));
        }
        self.probcut(node)
    }
}
