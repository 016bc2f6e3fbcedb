//! Forward pruning and reductions: first of a whole node, and then of single moves.

mod late_move_reductions;
mod move_pruning;
mod null_move;
mod probcut;
mod razoring;
mod reverse_futility;

pub(super) use late_move_reductions::{Circumstances, late_move_reduction};
pub(super) use move_pruning::{Pruning, lmp_limit, move_pruning};

use super::node::{Node, Verdict};
use super::searcher::Searcher;
use crate::cpu::Cpu;
use crate::runtime::score;
use reverse_futility::reverse_futility_pruning;

impl<C: Cpu> Searcher<'_, C> {
    /// Tries to settle a non-PV node without searching its moves in full.
    #[inline(always)]
    pub(super) fn prune_node(&mut self, node: &Node) -> Verdict {
        if node.position.is_check() || node.excluded.is_some() || score::is_decisive(node.beta) {
            return Ok(None);
        }
        let estimate = node.tt.refine(node.eval);
        if let Some(score) = reverse_futility_pruning(node, estimate, self.stack.before(node.ply, 1).eval) {
            return Ok(Some(score));
        }
        if let Some(score) = self.razoring(node, estimate)? {
            return Ok(Some(score));
        }
        if let Some(score) = self.null_move_pruning(node, estimate)? {
            return Ok(Some(score));
        }
        self.probcut(node)
    }
}
