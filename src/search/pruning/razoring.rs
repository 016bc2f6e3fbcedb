//! Razoring.

use crate::runtime::score::Score;
use crate::search::node::Node;
use crate::search::{Tactics, tunables};

/// Far below alpha, only a capture can help.
#[inline(always)]
pub(crate) fn is_razored(node: &Node<impl Tactics>, estimate: Score) -> bool {
    let margin = tunables::razoring_base() + tunables::razoring_per_square_ply() * node.depth * node.depth;
    estimate + node.sharpness().scale(margin, tunables::razoring_sharpness()) < node.alpha && node.alpha <= 2000
}
