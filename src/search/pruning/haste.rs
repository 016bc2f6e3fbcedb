//! The corners that self-play cuts on the principal variation.

use super::move_pruning::{Pruning, move_pruning};
use crate::search::games::SearchPosition;
use crate::search::node::{Candidate, Node, NodeKind};
use crate::search::ordering::Stage;
use crate::search::task::Haste;

/// A hasty search gives up the quiet moves whose merit is below this. That costs less truth than nodes.
const LEAST_HASTY_MERIT: i32 = -8000;
/// The same for a glance, at the root too.
const LEAST_GLANCED_MERIT: i32 = 1000;
/// The last move's search has left in the table what shallower iterations would find.
const FIRST_HASTY_DEPTH: i32 = 3;

impl Haste {
    pub(in crate::search) fn first_depth(self) -> i32 {
        if self == Self::None { 1 } else { FIRST_HASTY_DEPTH }
    }

    /// What becomes of a move, where haste overrules the usual pruning.
    #[inline(always)]
    pub(in crate::search) fn pruning<N: NodeKind, P: SearchPosition>(
        self,
        node: &Node<P>,
        candidate: &Candidate<P::Move>,
    ) -> Option<Pruning> {
        let is_below = |merit| candidate.stage == Stage::Quiet && candidate.merit < merit;
        match self {
            _ if !N::IS_PV || node.is_check => None,
            Self::None => None,
            Self::Hasty => (!N::IS_ROOT && is_below(LEAST_HASTY_MERIT)).then_some(Pruning::SkipQuiets),
            Self::Glance if is_below(LEAST_GLANCED_MERIT) => Some(Pruning::SkipQuiets),
            Self::Glance => Some(move_pruning(node, candidate)),
        }
    }
}
