//! Singular extensions, with their double, triple and negative forms, and multi-cut.

use super::node::{Node, NodeKind, NonPvNode, Request};
use super::searcher::Searcher;
use super::tunables;
use crate::cpu::Cpu;
use crate::runtime::Stopped;
use crate::runtime::score::{self, Bound, Score};

pub(super) enum Singularity {
    /// Plies to add to the TT move's search, or to take off it.
    Extend(i32),
    /// Another move fails high too.
    MultiCut(Score),
}

impl<C: Cpu> Searcher<'_, C> {
    /// Searches the other moves shallowly. If all fall well short of the TT move, that one deserves more depth.
    #[inline(always)]
    pub(super) fn singularity<N: NodeKind>(&mut self, node: &Node) -> Result<Singularity, Stopped> {
        let Node { tt, depth, ply, .. } = *node;
        let is_trusted = tt.bound.is_at_least() && tt.depth >= depth - 3 && !score::is_decisive(tt.score);
        let may_extend = !N::IS_ROOT && node.excluded.is_none() && ply < 2 * self.thread.root.depth as usize;
        let Some(tt_move) = tt.mv.filter(|_| is_trusted && may_extend && depth >= tunables::singular_depth()) else {
            return Ok(Singularity::Extend(i32::from(may_extend && looks_singular(node))));
        };

        let margin = depth * tunables::singular_margin() * (1 + i32::from(node.was_pv && !N::IS_PV));
        let singular_beta = tt.score - margin / 16;
        self.stack.at(ply).excluded = Some(tt_move);
        let rival = self.search::<NonPvNode>(
            node.position,
            Request::zero_window(singular_beta, (depth - 1) / 2, ply, node.is_cut_node),
        );
        self.stack.at(ply).excluded = None;
        let rival = rival?;

        Ok(if rival < singular_beta {
            let double_margin =
                if N::IS_PV { tunables::pv_double_extension_margin() } else { tunables::double_extension_margin() };
            let is_double = rival < singular_beta - double_margin;
            let is_triple = is_double
                && !N::IS_PV
                && tt_move.is_quiet()
                && rival < singular_beta - tunables::triple_extension_margin();
            Singularity::Extend(1 + i32::from(is_double) + i32::from(is_triple))
        } else if !N::IS_PV && rival >= node.beta && !score::is_decisive(rival) {
            Singularity::MultiCut(rival)
        } else if tt.score >= node.beta || node.is_cut_node {
            Singularity::Extend(-2)
        } else {
            Singularity::Extend(0)
        })
    }
}

/// Too near the leaves for a probe, a TT move that beat a poor evaluation is taken to be the only good one.
#[inline(always)]
fn looks_singular(node: &Node) -> bool {
    node.depth < tunables::singular_depth()
        && node.is_cut_node
        && node.tt.bound == Bound::Lower
        && !node.position.is_check()
        && node.eval <= node.alpha - tunables::shallow_singular_margin()
}
