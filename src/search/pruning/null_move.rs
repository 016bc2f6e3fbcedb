//! Null move pruning (NMP).

use super::logarithms::PLY;
use crate::eval::score::{self, Score};
use crate::search::games::{SearchGame, SearchPosition};
use crate::search::node::{Node, NodeArgs, NodeKind, Verdict};
use crate::search::ordering::PieceTo;
use crate::search::searcher::Searcher;
use crate::search::tunables;
use crate::tunable::when;

/// From this depth a cutoff is checked by a real search, in case of zugzwang.
const NMP_VERIFICATION_DEPTH: i32 = 14;

impl<G: SearchGame> Searcher<'_, G> {
    /// If passing still reaches beta, some move will too.
    #[inline(always)]
    pub(in crate::search) fn null_move_pruning<N: NodeKind>(
        &mut self,
        node: &Node<G::Position>,
        estimate: Score,
    ) -> Verdict {
        let Node { position, beta, depth, ply, .. } = *node;
        let may_pass = node.prior[0] != PieceTo::NONE && ply >= self.first_null_move_ply && position.may_pass();
        let Some(reduced) = null_move_depth(node, estimate).filter(|_| may_pass) else { return Ok(None) };
        let args = NodeArgs::zero_window(1 - beta, reduced, ply + 1, false);
        let score =
            -self.with_null_move(position, ply, |searcher, passed| searcher.search::<N::NonPv>(passed, args))?;
        if score < beta {
            return Ok(None);
        }
        if depth >= NMP_VERIFICATION_DEPTH && self.first_null_move_ply == 0 {
            self.first_null_move_ply = ply + 1 + reduced.max(0) as usize * 3 / 4;
            self.stack.at(ply).is_verifying = true;
            let verified = self.search::<N::NonPv>(position, NodeArgs::zero_window(beta, reduced, ply, false));
            self.first_null_move_ply = 0;
            self.stack.at(ply).is_verifying = false;
            if verified? < beta {
                return Ok(None);
            }
        }
        // A mate that follows a null move is not proved.
        Ok(Some(if score::is_win(score) { beta } else { score }))
    }
}

#[inline(always)]
pub(crate) fn suits_null_move(is_cut_node: bool, depth: i32) -> bool {
    is_cut_node & (depth >= 3)
}

/// How deeply to search a pass, if one is likely to fail high.
#[inline(always)]
fn null_move_depth(node: &Node<impl SearchPosition>, estimate: Score) -> Option<i32> {
    let Node { beta, depth, .. } = *node;
    let needed_lead = tunables::nmp_margin() + when(node.was_pv, tunables::nmp_for_former_pv())
        - tunables::nmp_margin_per_ply() * depth
        - when(node.is_improving, tunables::nmp_improving());
    (suits_null_move(node.is_cut_node, depth) && estimate >= beta && node.eval >= beta + needed_lead).then(|| {
        let for_lead = ((estimate - beta) * tunables::nmp_reduction_for_lead()).min(3 * PLY);
        depth - (tunables::nmp_reduction() + tunables::nmp_reduction_per_ply() * depth + for_lead) / PLY
    })
}
