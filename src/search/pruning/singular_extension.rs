//! Singular extensions, with their double, triple and negative forms, and multi-cut.

use crate::eval::score::{self, Bound, Score};
use crate::search::games::{SearchGame, SearchPosition};
use crate::search::node::{Node, NodeArgs, NodeKind};
use crate::search::searcher::Searcher;
use crate::search::threads::Stopped;
use crate::search::tunables;

pub(crate) enum Singularity {
    /// Plies to add to the TT move's search, or to take off it.
    Extend(i32),
    /// Another move fails high too.
    MultiCut(Score),
}

impl<G: SearchGame> Searcher<'_, G> {
    /// Searches the other moves shallowly. If all fall well short of the TT move, that one deserves more depth.
    #[inline(always)]
    pub(in crate::search) fn singularity<N: NodeKind>(
        &mut self,
        node: &Node<G::Position>,
    ) -> Result<Singularity, Stopped> {
        let Node { depth, ply, .. } = *node;
        let may_extend = !N::IS_ROOT && node.excluded.is_none() && self.thread.root.may_extend_at(ply);
        let Some(beta) = singular_beta(node, N::IS_PV).filter(|_| may_extend) else {
            return Ok(Singularity::Extend(i32::from(may_extend && looks_singular(node))));
        };
        self.stack.at(ply).excluded = node.tt.mv;
        let args = NodeArgs::zero_window(beta, (depth - 1) / 2, ply, node.is_cut_node);
        let rival = self.search::<N::NonPv>(node.position, args);
        self.stack.at(ply).excluded = None;
        Ok(judge_singularity(node, N::IS_PV, beta, rival?))
    }
}

/// Should a move that seemed to be the only one fail, the others need a closer look too.
#[inline(always)]
pub(crate) fn extension_of_rivals(node: &Node<impl SearchPosition>, is_pv: bool, tt_move_extension: i32) -> i32 {
    i32::from(node.depth <= tunables::singular_rivals_depth() && !is_pv && tt_move_extension >= 2)
}

/// The score that the other moves must fall short of, if the TT move is worth a probe.
#[inline(always)]
fn singular_beta(node: &Node<impl SearchPosition>, is_pv: bool) -> Option<Score> {
    let Node { tt, depth, .. } = *node;
    let is_trusted = tt.bound.is_at_least() && tt.depth >= depth - 3 && !score::is_decisive(tt.score);
    let margin = depth * tunables::singular_margin() * (1 + i32::from(node.was_pv && !is_pv));
    (tt.mv.is_some() && is_trusted && depth >= tunables::singular_depth()).then_some(tt.score - margin / 16)
}

/// What follows when the best of the other moves scores `rival`.
#[inline(always)]
fn judge_singularity(node: &Node<impl SearchPosition>, is_pv: bool, singular_beta: Score, rival: Score) -> Singularity {
    if rival < singular_beta {
        let double_margin =
            if is_pv { tunables::pv_double_extension_margin() } else { tunables::double_extension_margin() };
        let is_quiet = node.tt.mv.is_some_and(|mv| node.position.is_quiet(mv));
        let is_double = rival < singular_beta - double_margin;
        let is_triple = is_double && !is_pv && is_quiet && rival < singular_beta - tunables::triple_extension_margin();
        Singularity::Extend(1 + i32::from(is_double) + i32::from(is_triple))
    } else if !is_pv && rival >= node.beta && !score::is_decisive(rival) {
        Singularity::MultiCut(rival)
    } else if node.tt.score >= node.beta || node.is_cut_node {
        Singularity::Extend(-2)
    } else {
        Singularity::Extend(0)
    }
}

/// Too near the leaves for a probe, a TT move that beat a poor evaluation is taken to be the only good one.
#[inline(always)]
fn looks_singular(node: &Node<impl SearchPosition>) -> bool {
    node.depth < tunables::singular_depth()
        && node.is_cut_node
        && node.tt.bound == Bound::Lower
        && !node.is_check
        && node.eval <= node.alpha - tunables::shallow_singular_margin()
}
