//! Razoring.

use crate::cpu::Cpu;
use crate::runtime::score::Score;
use crate::search::node::{Node, NonPvNode, Verdict};
use crate::search::searcher::Searcher;
use crate::search::tunables;

impl<C: Cpu> Searcher<'_, C> {
    /// Far below alpha, only a capture can help.
    #[inline(always)]
    pub(super) fn razoring(&mut self, node: &Node, estimate: Score) -> Verdict {
        let margin = tunables::razoring_base() + tunables::razoring_per_square_ply() * node.depth * node.depth;
        let hope = estimate + node.sharpness().scale(margin, tunables::razoring_sharpness());
        if hope >= node.alpha || node.alpha > 2000 {
            return Ok(None);
        }
        self.quiescence::<NonPvNode>(node.position, node.alpha, node.beta, node.ply).map(Some)
    }
}
