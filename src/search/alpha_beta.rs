//! The outline of the alpha-beta search, and how it opens and closes a node.

use super::history_updates::bonus_for_eval_swing;
use super::node::{Finding, Focus, Node, NodeKind, Request, Searched, TtEntry};
use super::pruning::{internal_iterative_reduction, is_cutoff, revise_reduction, suits_null_move};
use super::searcher::Searcher;
use crate::chess::{Move, Position};
use crate::cpu::{Cpu, featured};
use crate::runtime::Stopped;
use crate::runtime::score::{self, Bound, MAX_PLY, Score};

impl<C: Cpu> Searcher<'_, C> {
    #[inline(always)]
    pub(super) fn search<N: NodeKind>(&mut self, position: &Position, request: Request) -> Searched {
        if request.depth <= 0 {
            return self.quiescence::<N::Leaf>(position, request.alpha, request.beta, request.ply);
        }
        self.search_node::<N>(position, request)
    }

    fn search_node<N: NodeKind>(&mut self, position: &Position, request: Request) -> Searched {
        featured!(self.cpu.narrowed(), {
            let mut node = self.open::<N>(position, request)?;
            if !N::IS_ROOT
                && let Some(score) = self.settle_by_knowledge::<N>(&mut node)
            {
                return Ok(score);
            }
            self.evaluate_node::<N>(&mut node);
            if !N::IS_PV
                && let Some(score) = self.prune_node(&node)?
            {
                return Ok(score);
            }
            internal_iterative_reduction(&mut node, N::IS_PV);
            match self.search_moves::<N>(&node)? {
                Finding::Settled(score) => Ok(score),
                Finding::Searched { score, best_move } => Ok(self.record::<N>(&node, score, best_move)),
            }
        })
    }

    #[inline(always)]
    fn open<'p, N: NodeKind>(&mut self, position: &'p Position, request: Request) -> Result<Node<'p>, Stopped> {
        let Request { alpha, beta, depth, ply, is_cut_node } = request;
        self.thread.check_limits()?;
        if N::IS_PV {
            self.pv.clear(ply);
            self.thread.root.reach(ply);
        }
        if suits_null_move(is_cut_node, depth) {
            self.prefetch_null_move(position);
        }
        self.stack.at(ply + 2).cutoffs = 0;
        let tt: TtEntry = self.table.probe(self.tt_key(position), ply);
        Ok(Node {
            position,
            is_check: position.is_check(),
            alpha,
            beta,
            depth: depth.min(MAX_PLY as i32),
            ply,
            is_cut_node,
            prior: self.stack.prior(ply),
            excluded: if N::IS_PV { None } else { self.stack.at(ply).excluded },
            tt,
            was_pv: N::IS_PV || tt.was_pv,
            eval: 0,
            correction: 0,
            is_improving: false,
        })
    }

    /// The score, if the rules, mate distance pruning, the TT or a tablebase gives it.
    #[inline(always)]
    fn settle_by_knowledge<N: NodeKind>(&mut self, node: &mut Node) -> Option<Score> {
        if node.excluded.is_some() {
            return None;
        }
        if let Some(score) = self.score_by_rule(node.position, node.ply) {
            return Some(score);
        }
        let draw = self.draw_score(node.position);
        let can_draw = node.alpha < draw && self.can_repeat(node.position, node.ply);
        node.alpha = node.alpha.max(if can_draw { draw } else { score::mated_in(node.ply) });
        node.beta = node.beta.min(score::mate_in(node.ply + 1));
        if node.alpha >= node.beta {
            return Some(node.alpha);
        }
        if let Some(most) = self.thread.root.depth_against_mate(node.alpha, node.beta, node.ply) {
            node.depth = node.depth.min(most);
        }
        if !N::IS_PV
            && let Some(score) = self.tt_cutoff(node)
        {
            return Some(score);
        }
        self.tablebase_cutoff(node)
    }

    #[inline(always)]
    fn tt_cutoff(&mut self, node: &Node) -> Option<Score> {
        let TtEntry { mv, score, .. } = node.tt;
        if !is_cutoff(&node.tt, node.beta, node.depth, node.is_cut_node)
            || node.tt.may_miss_the_clock(node.position.plies_to_draw(), node.ply)
        {
            return None;
        }
        if score >= node.beta {
            self.update_histories_after_tt_cutoff(node, mv);
        }
        Some(score)
    }

    #[inline(always)]
    fn tablebase_cutoff(&mut self, node: &Node) -> Option<Score> {
        let (score, bound) = self.probe_tablebases(node.position, node.ply)?;
        if bound != Bound::Exact && bound != Bound::of(score, node.alpha, node.beta) {
            return None;
        }
        let entry = TtEntry { score, bound, depth: (node.depth + 6).min(MAX_PLY as i32), mv: None, ..node.tt };
        self.table.store(self.tt_key(node.position), node.ply, entry);
        Some(score)
    }

    /// Tables know nothing of the half-move clock, so they are asked only when it has just been reset.
    #[inline(always)]
    fn probe_tablebases(&mut self, position: &Position, ply: usize) -> Option<(Score, Bound)> {
        let tablebases = self.setup.tablebases?;
        if position.halfmove_clock() != 0 || !tablebases.covers(position) {
            return None;
        }
        let result = tablebases.result_after_zeroing(position)?;
        self.thread.tablebase_hits += 1;
        let score =
            if result == 0 { self.draw_score(position) } else { result * (score::TABLEBASE_WIN - ply as Score) };
        Some((score, Bound::of(result, -1, 1)))
    }

    /// Evaluates the node, and learns from that about the move before it.
    #[inline(always)]
    fn evaluate_node<N: NodeKind>(&mut self, node: &mut Node) {
        let (position, ply) = (node.position, node.ply);
        node.tt.mv = node.tt.mv.filter(|&mv| position.is_legal(mv));
        if N::IS_ROOT {
            node.tt.mv = self.thread.root.pv_move.or(node.tt.mv);
        }
        if position.is_check() {
            self.stack.at(ply).eval = None;
            return;
        }
        let is_new = node.tt.raw_eval.is_none();
        let focus = Focus { alpha: node.alpha, beta: node.beta, depth: node.depth };
        (node.eval, node.correction) = self.evaluate(position, ply, &mut node.tt, focus);
        if is_new {
            self.table.store(self.tt_key(position), ply, TtEntry { was_pv: node.was_pv, ..node.tt });
        }
        self.stack.at(ply).eval = Some(node.eval);
        let earlier_eval = self.stack.before(ply, 2).eval.or(self.stack.before(ply, 4).eval);
        node.is_improving = earlier_eval.is_none_or(|earlier| node.eval > earlier);
        if node.excluded.is_none() && !self.stack.at(ply).is_verifying {
            self.apply_hindsight(node);
        }
    }

    /// Credits the last move with the change in evaluation, and revises its reduction in hindsight.
    #[inline(always)]
    fn apply_hindsight(&mut self, node: &mut Node) {
        let parent = *self.stack.before(node.ply, 1);
        let Some(parent_eval) = parent.eval else { return };
        let their_gain = -node.eval - parent_eval;
        if let Some(butterfly) = parent.butterfly {
            self.histories.update_butterfly(butterfly, bonus_for_eval_swing(their_gain));
        }
        revise_reduction(node, parent.reduction, their_gain);
    }

    /// Stores the result, and corrects the evaluation by it.
    #[inline(always)]
    fn record<N: NodeKind>(&mut self, node: &Node, score: Score, best_move: Option<Move>) -> Score {
        if node.excluded.is_some() || (N::IS_ROOT && self.thread.is_root_restricted()) {
            return score;
        }
        let (position, bound) = (node.position, Bound::of(score, node.alpha, node.beta));
        let entry = TtEntry { mv: best_move, score, depth: node.depth, bound, was_pv: node.was_pv, ..node.tt };
        self.table.store(self.tt_key(position), node.ply, entry);
        if !position.is_check() && best_move.is_none_or(Move::is_quiet) && bound.settles(score, node.eval) {
            self.histories.correct(position, node.prior, score - node.eval, node.depth);
        }
        score
    }
}
