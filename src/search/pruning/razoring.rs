//! Razoring.

use crate::eval::score::Score;
use crate::search::games::SearchPosition;
use crate::search::node::Node;
use crate::search::tunables;

/// Far below alpha, only a capture can help.
#[inline(always)]
pub(crate) fn is_razored(node: &Node<impl SearchPosition>, estimate: Score) -> bool {
    let margin = tunables::razoring_base() + tunables::razoring_per_square_ply() * node.depth * node.depth;
    estimate + node.uncertainty().scale(margin, tunables::razoring_uncertainty()) < node.alpha && node.alpha <= 2000
}
