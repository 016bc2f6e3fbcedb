//! The outline of the alpha-beta search of any game.

use super::history::PieceTo;
use super::move_picker::TtMove;
use super::searcher::{FORFEIT, Frame, Node, Searcher};
use crate::family::{Board, Move};
use crate::runtime::Entry;
use crate::runtime::score::{Bound, MAX_PLY, Score};
use crate::search::pruning::{
    internal_iterative_reduction, is_cutoff, is_razored, null_move_depth, reverse_futility_pruning, revise_reduction,
};
use crate::search::{Request, Searched, Verdict, bonus_for_eval_swing};

/// With no more than this in officers, zugzwang is likely.
const LEAST_FORCE_TO_PASS: i32 = 700;

impl Searcher<'_> {
    pub(super) fn search(&mut self, board: &Board, is_check: bool, request: Request) -> Searched {
        let Request { alpha, beta, depth, ply, is_cut_node } = request;
        let depth = self
            .thread
            .root
            .depth_against_mate(alpha, beta, ply)
            .filter(|_| ply > 0)
            .map_or(depth, |most| depth.min(most));
        if depth <= 0 {
            return self.quiescence(board, is_check, request);
        }
        if let Some(score) = self.enter(board, ply)? {
            return Ok(score);
        }
        let (is_pv, tt) = (beta - alpha > 1, self.probe(board, ply));
        if ply > 0
            && !is_pv
            && is_cutoff(&tt, beta, depth, is_cut_node)
            && !tt.may_miss_the_clock(board.plies_to_draw(), ply)
        {
            return Ok(tt.score);
        }
        let mut node = Node {
            position: board,
            is_check,
            alpha,
            beta,
            depth: depth.min(MAX_PLY as i32),
            ply,
            is_cut_node,
            prior: self.prior(ply),
            excluded: None,
            tt: tt.with_move(self.thread.root.pv_move.filter(|_| ply == 0).or(tt.mv.and_then(|mv| mv.on(board)))),
            was_pv: is_pv || tt.was_pv,
            eval: 0,
            correction: 0,
            is_improving: false,
        };
        self.frame(ply + 2).cutoffs = 0;
        self.evaluate_node(&mut node);
        if ply > 0
            && !is_pv
            && let Some(score) = self.prune_node(&node)?
        {
            return Ok(score);
        }
        internal_iterative_reduction(&mut node, is_pv);
        let (score, best_move) = self.search_moves(&node)?;
        self.record(&node, score, best_move);
        Ok(score)
    }

    /// Evaluates the node, and learns from that about the move before it.
    fn evaluate_node(&mut self, node: &mut Node) {
        let (board, ply, is_new) = (node.position, node.ply, node.tt.raw_eval.is_none());
        self.frame(ply).eval = None;
        if node.is_check {
            return;
        }
        (node.eval, node.correction) = self.evaluate(board, ply, &mut node.tt);
        if is_new {
            self.store(board, ply, Entry { was_pv: node.was_pv, ..node.tt }.with_move(None));
        }
        self.frame(ply).eval = Some(node.eval);
        let turn = 2 + usize::from(board.variant.rules.white_moves_twice);
        node.is_improving = self.before(ply, turn).eval.is_none_or(|earlier| node.eval > earlier);
        if let Some(parent_eval) = self.opponents_eval(node) {
            let (Frame { butterfly, reduction, .. }, their_gain) = (*self.before(ply, 1), -node.eval - parent_eval);
            if let Some(butterfly) = butterfly {
                self.history.update_butterfly(butterfly, bonus_for_eval_swing(their_gain));
            }
            revise_reduction(node, reduction, their_gain);
        }
    }

    /// The parent's evaluation, where the turns alternate.
    fn opponents_eval(&self, node: &Node) -> Option<Score> {
        self.before(node.ply, 1).eval.filter(|_| !node.position.variant.rules.white_moves_twice)
    }

    /// Tries to settle a non-PV node without searching its moves in full.
    fn prune_node(&mut self, node: &Node) -> Verdict {
        if node.is_check || node.beta.abs() >= FORFEIT {
            return Ok(None);
        }
        let estimate = node.tt.refine(node.eval);
        // These boards keep no map of attacks, so threats are left to the sharpness.
        if let Some(score) = reverse_futility_pruning(node, estimate, self.opponents_eval(node), 0) {
            return Ok(Some(score));
        }
        if is_razored(node, estimate) {
            return self
                .quiescence(node.position, false, Request::zero_window(node.beta, 0, node.ply, false))
                .map(Some);
        }
        self.null_move_pruning(node, estimate)
    }

    fn null_move_pruning(&mut self, node: &Node, estimate: Score) -> Verdict {
        let Node { position: board, beta, ply, .. } = *node;
        let may_pass = board.forces[board.side] > LEAST_FORCE_TO_PASS
            && !board.variant.rules.white_moves_twice
            && node.prior[0] != PieceTo::NONE;
        let Some(depth) = null_move_depth(node, estimate).filter(|_| may_pass) else { return Ok(None) };
        let mut passed = board.clone();
        passed.turn_over();
        *self.frame(ply) = Frame { piece_to: PieceTo::NONE, butterfly: None, reduction: 0, ..*self.frame(ply) };
        let outer = std::mem::replace(&mut self.first_repeatable, self.turns.len());
        let score = -self.search(&passed, false, Request::zero_window(1 - beta, depth, ply + 1, false))?;
        self.first_repeatable = outer;
        Ok((score >= beta).then_some(if score >= FORFEIT { beta } else { score }))
    }

    /// Stores the result, and corrects the evaluation by it.
    fn record(&mut self, node: &Node, score: Score, best_move: Option<Move>) {
        if node.ply == 0 && self.thread.is_root_restricted() {
            return;
        }
        let (board, bound) = (node.position, Bound::of(score, node.alpha, node.beta));
        let entry = Entry { score, depth: node.depth, bound, was_pv: node.was_pv, ..node.tt };
        self.store(board, node.ply, entry.with_move(best_move.map(TtMove::of)));
        let is_calm = !node.is_check && score.abs() < FORFEIT && best_move.is_none_or(|mv| board.is_quiet(mv));
        if is_calm && bound.settles(score, node.eval) {
            self.history.correct(board, node.prior, score - node.eval, node.depth);
        }
    }
}
