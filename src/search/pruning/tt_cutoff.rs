//! When a score from the transposition table may stand for a search.

use crate::eval::score::{self, Score};
use crate::search::table::Entry;
use crate::search::tunables;

/// Whether an entry settles a zero-window search of `depth`. A wide lead makes up for a few missing plies.
#[inline(always)]
pub(crate) fn is_cutoff<M>(tt: &Entry<M>, beta: Score, depth: i32, is_cut_node: bool) -> bool {
    let missing_plies = depth + i32::from(tt.score >= beta && !is_cut_node) - tt.depth;
    let lead = tunables::tt_margin_base() + tunables::tt_margin_per_ply() * missing_plies;
    tt.bound.settles(tt.score, beta)
        && (missing_plies <= 0
            || (missing_plies <= 3
                && tt.depth > 0
                && tt.score > beta + tt.uncertainty.scale(lead, tunables::tt_margin_uncertainty())
                && !score::is_decisive(tt.score)
                && !score::is_decisive(beta)))
}
