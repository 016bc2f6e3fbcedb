//! ProbCut.

use crate::cpu::{Cpu, featured};
use crate::eval::score::{self, Bound};
use crate::search::games::{SearchGame, SearchPosition};
use crate::search::node::{Node, NodeArgs, NodeKind, NonPvNode, Verdict};
use crate::search::ordering::MovePicker;
use crate::search::searcher::Searcher;
use crate::search::table::Entry;
use crate::search::tunables;
use crate::tunable::when;

const PROBCUT_REDUCTION: i32 = 4;

impl<G: SearchGame> Searcher<'_, G> {
    /// A capture that beats beta by a margin in a shallow search will very likely beat it in a deep one.
    #[inline(always)]
    pub(in crate::search) fn probcut<N: NodeKind>(&mut self, node: &Node<G::Position>) -> Verdict {
        let margin = tunables::probcut_margin() - when(node.is_improving, tunables::probcut_margin_when_improving());
        let target = node.beta + node.uncertainty().scale(margin, tunables::probcut_uncertainty());
        let is_known_to_fail = node.tt.bound != Bound::Unknown && node.tt.score < target;
        if node.depth <= PROBCUT_REDUCTION
            || node.position.has_double_moves()
            || is_known_to_fail
            || score::is_decisive(target)
        {
            return Ok(None);
        }
        featured!(self.game.cpu().narrowed(), {
            let Node { position, ply, .. } = *node;
            let depth = node.depth - PROBCUT_REDUCTION;
            let mut picker = MovePicker::forcing(position, node.tt.mv);
            while let Some(mv) = picker.next(&mut self.game, position, self.histories, node.prior) {
                if !position.see_at_least(mv, (target - node.eval) / 2) {
                    continue;
                }
                self.prefetch_child(position, Some(mv));
                let mut child = position.clone();
                if !self.make_move(position, mv, ply, &mut child) {
                    continue;
                }
                let mut score = -self.quiescence::<NonPvNode>(&child, -target, 1 - target, ply + 1)?;
                if score >= target {
                    let args = NodeArgs::zero_window(1 - target, depth, ply + 1, !node.is_cut_node);
                    score = -self.search::<N::NonPv>(&child, args)?;
                }
                self.unmake_move();
                if score >= target {
                    let entry = Entry { mv: Some(mv), score, depth: depth + 1, bound: Bound::Lower, ..node.tt };
                    self.store(position, ply, entry);
                    return Ok(Some(if score::is_win(score) { score } else { score - (target - node.beta) }));
                }
            }
            Ok(None)
        })
    }
}
