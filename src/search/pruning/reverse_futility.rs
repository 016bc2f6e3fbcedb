//! Reverse futility pruning (RFP), also called static null move pruning.

use crate::eval::score::{self, Score};
use crate::search::games::SearchPosition;
use crate::search::node::Node;
use crate::search::tunables;
use crate::tunable::when;

/// Far above beta, the opponent will not catch up in the plies that are left.
#[inline(always)]
pub(crate) fn reverse_futility_pruning(
    node: &Node<impl SearchPosition>,
    estimate: Score,
    parent_eval: Option<Score>,
) -> Option<Score> {
    let is_opponent_worsening = parent_eval.is_some_and(|eval| node.eval > -eval);
    let lead = (tunables::rfp_margin_per_ply() + tunables::rfp_margin_per_square_ply() * node.depth) * node.depth
        - when(node.is_improving, tunables::rfp_improving())
        - when(is_opponent_worsening, tunables::rfp_opponent_worsening());
    let lead = lead.max(tunables::rfp_least_margin());
    let margin = node.uncertainty().scale(lead, tunables::rfp_uncertainty())
        + node.position.attacked_non_pawns().min(2) * tunables::rfp_for_threat()
        + node.correction.abs() * tunables::rfp_for_correction() / 64;
    (!node.was_pv && node.depth <= 10 && estimate - margin >= node.beta)
        .then(|| score::tempered(estimate, node.beta, tunables::rfp_trust()))
}
