//! Ways to settle a scout node without searching its moves in full.

use super::history::Step;
use super::limits::Stopped;
use super::node::{Node, Request, ScoutNode};
use super::picker::Picker;
use super::reduction::PLY;
use super::score::{self, Bound, Score};
use super::searcher::Searcher;
use super::table::Entry;
use super::tunables::{self, when};
use crate::cpu::{Cpu, featured};

/// Some score, if the node is settled.
type Verdict = Result<Option<Score>, Stopped>;

/// From this depth a cutoff by passing is checked by a real search, in case of zugzwang.
const VERIFIED_PASS_DEPTH: i32 = 14;
const PROBCUT_REDUCTION: i32 = 4;

impl<C: Cpu> Searcher<'_, C> {
    #[inline(always)]
    pub(super) fn prune_node(&mut self, node: &Node) -> Verdict {
        if node.position.is_check() || node.excluded.is_some() || score::is_decisive(node.beta) {
            return Ok(None);
        }
        let estimate = node.stored.refine(node.eval);
        if let Some(score) = static_cutoff(node, estimate, self.frames.before(node.ply, 1).eval) {
            return Ok(Some(score));
        }
        if let Some(score) = self.razor(node, estimate)? {
            return Ok(Some(score));
        }
        if let Some(score) = self.null_move(node, estimate)? {
            return Ok(Some(score));
        }
        self.probcut(node)
    }

    /// Far below alpha, only a capture can help.
    #[inline(always)]
    fn razor(&mut self, node: &Node, estimate: Score) -> Verdict {
        let margin = tunables::razor_base() + tunables::razor_per_square_ply() * node.depth * node.depth;
        let hope = estimate + node.stored.sharpness.scale(margin, tunables::razor_sharpness());
        if hope >= node.alpha || node.alpha > 2000 {
            return Ok(None);
        }
        self.quiesce::<ScoutNode>(node.position, node.alpha, node.beta, node.ply).map(Some)
    }

    /// If passing still reaches beta, some move will too.
    #[inline(always)]
    fn null_move(&mut self, node: &Node, estimate: Score) -> Verdict {
        let Node { position, beta, depth, ply, .. } = *node;
        let needed_lead = tunables::pass_lead()
            - tunables::pass_lead_per_ply() * depth
            - when(node.is_improving, tunables::pass_lead_when_improving());
        if !node.expects_cutoff
            || depth < 3
            || estimate < beta
            || node.eval < beta + needed_lead
            || node.recent[0] == Step::NONE
            || ply < self.first_pass_ply
            || position.officers(position.side()).is_empty()
        {
            return Ok(None);
        }
        let for_lead = ((estimate - beta) * tunables::pass_reduction_for_lead()).min(3 * PLY);
        let reduced =
            depth - (tunables::pass_reduction() + tunables::pass_reduction_per_ply() * depth + for_lead) / PLY;
        let request = Request::scout(1 - beta, reduced, ply + 1, false);
        let score = -self.with_pass(position, ply, |searcher, passed| searcher.search::<ScoutNode>(passed, request))?;
        if score < beta {
            return Ok(None);
        }
        if depth >= VERIFIED_PASS_DEPTH && self.first_pass_ply == 0 {
            self.first_pass_ply = ply + 1 + reduced.max(0) as usize * 3 / 4;
            let verified = self.search::<ScoutNode>(position, Request::scout(beta, reduced, ply, false));
            self.first_pass_ply = 0;
            if verified? < beta {
                return Ok(None);
            }
        }
        // A mate that follows a pass is not proved.
        Ok(Some(if score::is_win(score) { beta } else { score }))
    }

    /// A capture that beats beta by a margin in a shallow search will very likely beat it in a deep one.
    #[inline(always)]
    fn probcut(&mut self, node: &Node) -> Verdict {
        let margin = tunables::probcut_margin() - when(node.is_improving, tunables::probcut_margin_when_improving());
        let target = node.beta + node.stored.sharpness.scale(margin, tunables::probcut_sharpness());
        let is_known_to_fail = node.stored.bound != Bound::Unknown && node.stored.score < target;
        if node.depth <= PROBCUT_REDUCTION || is_known_to_fail || score::is_decisive(target) {
            return Ok(None);
        }
        featured!(self.cpu, {
            let Node { position, ply, .. } = *node;
            let depth = node.depth - PROBCUT_REDUCTION;
            let mut picker = Picker::forcing(position, node.stored.mv);
            while let Some(mv) = picker.next(self.cpu, position, self.histories, node.recent) {
                if !position.exchange_yields(mv, (target - node.eval) / 2) {
                    continue;
                }
                let child = self.play(position, mv, ply);
                let mut score = -self.quiesce::<ScoutNode>(&child, -target, 1 - target, ply + 1)?;
                if score >= target {
                    let request = Request::scout(1 - target, depth, ply + 1, !node.expects_cutoff);
                    score = -self.search::<ScoutNode>(&child, request)?;
                }
                self.take_back();
                if score >= target {
                    let entry = Entry { mv: Some(mv), score, depth: depth + 1, bound: Bound::Lower, ..node.stored };
                    self.table.store(position.key(), ply, entry);
                    return Ok(Some(if score::is_win(score) { score } else { score - (target - node.beta) }));
                }
            }
            Ok(None)
        })
    }
}

/// Far above beta, the opponent will not catch up in the plies that are left.
#[inline(always)]
fn static_cutoff(node: &Node, estimate: Score, parent_eval: Option<Score>) -> Option<Score> {
    let has_slipped = parent_eval.is_some_and(|eval| node.eval > -eval);
    let lead = tunables::static_lead_per_ply() * node.depth
        - when(node.is_improving, tunables::static_lead_when_improving())
        - when(has_slipped, tunables::static_lead_after_slip());
    let lead = lead.max(tunables::least_static_lead());
    let margin = node.stored.sharpness.scale(lead, tunables::static_lead_sharpness())
        + node.correction.abs() * tunables::static_lead_for_correction() / 64;
    (!node.was_pv && node.depth <= 10 && estimate - margin >= node.beta)
        .then(|| score::tempered(estimate, node.beta, tunables::static_trust()))
}
