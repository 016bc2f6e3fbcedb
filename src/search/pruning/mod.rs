//! Selectivity: what is pruned, reduced and extended, first of a whole node and then of single moves.

mod haste;
mod logarithms;
mod move_pruning;
mod null_move;
mod probcut;
mod razoring;
mod reductions;
mod reverse_futility;
mod singular_extension;
mod tt_cutoff;

pub(super) use move_pruning::{Pruning, is_promising, lmp_limit, move_pruning};
pub(super) use null_move::suits_null_move;
pub(super) use reductions::{
    LmrContext, earned_depth, internal_iterative_reduction, late_move_reduction, reduced_depth, revise_reduction,
};
pub(super) use singular_extension::{Singularity, extension_of_rivals};
pub(super) use tt_cutoff::is_cutoff;

use super::games::SearchGame;
use super::node::{Node, NodeKind, NonPvNode, Verdict};
use super::searcher::Searcher;
use crate::eval::score;
use razoring::is_razored;
use reverse_futility::reverse_futility_pruning;

impl<G: SearchGame> Searcher<'_, G> {
    /// Tries to settle a non-PV node without searching its moves in full.
    #[inline(always)]
    pub(in crate::search) fn prune_node<N: NodeKind>(&mut self, node: &Node<G::Position>) -> Verdict {
        if node.is_check || node.excluded.is_some() || score::is_decisive(node.beta) {
            return Ok(None);
        }
        let estimate = node.tt.refine(node.eval);
        if let Some(score) = reverse_futility_pruning(node, estimate, self.opponents_eval(node)) {
            return Ok(Some(score));
        }
        if is_razored(node, estimate) {
            return self.quiescence::<NonPvNode>(node.position, node.alpha, node.beta, node.ply).map(Some);
        }
        if let Some(score) = self.null_move_pruning::<N>(node, estimate)? {
            return Ok(Some(score));
        }
        self.probcut::<N>(node)
    }
}
