//! Searching the moves of a node: principal variation search, with singular extensions.

use super::history::PieceTo;
use super::move_picker::Quiets;
use super::searcher::{FORFEIT, Node, Searcher, score_without_moves, tempered};
use crate::family::{Board, Move};
use crate::runtime::Stopped;
use crate::runtime::score::{INFINITY, Score};
use crate::search::pruning::{Circumstances, Pruning, earned_depth, late_move_reduction, lmp_limit, move_pruning};
use crate::search::{
    Candidate, Request, Singularity, bonus, bonus_for_refutation, judge_singularity, looks_singular, malus,
    singular_beta,
};
use arrayvec::ArrayVec;

/// The best that a node's moves have done so far.
#[derive(Clone, Copy)]
struct Standing {
    alpha: Score,
    score: Score,
    best_move: Option<Move>,
}

fn is_pv(node: &Node) -> bool {
    node.beta - node.alpha > 1
}

impl Searcher<'_> {
    pub(super) fn search_moves(&mut self, node: &Node) -> Result<(Score, Option<Move>), Stopped> {
        let tt_move_extension = match self.singularity(node)? {
            Singularity::Extend(plies) => plies,
            Singularity::MultiCut(score) => return Ok((score, None)),
        };
        let Node { position: board, ply, .. } = *node;
        let is_exhaustive = ply == 0 || board.forces[board.side] == 0;
        let mut standing = Standing { alpha: node.alpha, score: -INFINITY, best_move: None };
        let (mut number, lmp_limit, mut failures) = (0, lmp_limit(node), ArrayVec::<Move, 32>::new());
        // A king in a palace is so easily mated that no check on him is pruned, even one that seems to lose its man.
        let spared = if board.variant.confines_kings { Quiets::Checks } else { Quiets::None };
        self.pickers[ply].begin(board, node.tt.mv, true);
        loop {
            let (may_prune, picker) = (!is_exhaustive && standing.score > -FORFEIT, &mut self.pickers[ply]);
            if may_prune && number >= lmp_limit {
                picker.skip_quiets(board, spared);
            }
            let Some(mv) = picker.next(board, self.history, node.prior) else { break };
            if Some(mv) == node.excluded || (ply == 0 && !self.thread.root.allows(mv)) {
                continue;
            }
            let history = self.history.of(board, node.prior, mv);
            let candidate = Candidate { mv, number: number + 1, history, merit: 0, stage: picker.stage };
            let verdict = if may_prune { move_pruning(node, &candidate) } else { Pruning::Search };
            if verdict == Pruning::SkipQuiets {
                picker.skip_quiets(board, spared);
            }
            if verdict != Pruning::Search && !(spared == Quiets::Checks && board.gives_check(mv, board.snipers())) {
                // In check, it is most likely illegal.
                number += i32::from(!node.is_check);
                continue;
            }
            let depth = node.depth - 1 + if Some(mv) == node.tt.mv { tt_move_extension } else { 0 };
            let Some(score) = self.search_move(node, &candidate, depth, standing)? else { continue };
            (number, standing.score) = (number + 1, standing.score.max(score));
            if score <= standing.alpha {
                failures.try_push(mv).ok();
                continue;
            }
            (standing.alpha, standing.best_move) = (score, Some(mv));
            self.pv.extend(ply, mv);
            if ply == 0 {
                self.thread.root.lead_with(self.pv.best(), score, node.beta);
            }
            if score >= node.beta {
                self.frame(ply).cutoffs += 1;
                break;
            }
        }
        if number == 0 {
            return Ok((
                if node.excluded.is_some() { node.alpha - 500 } else { score_without_moves(board, ply) },
                None,
            ));
        }
        self.update_histories(node, standing.best_move, &failures);
        let trust = if is_pv(node) { 64 } else { 64 - 64 / (node.depth + 1) };
        Ok((tempered(standing.score, node.beta, trust), standing.best_move))
    }

    /// Searches the other moves shallowly. If all fall well short of the TT move, that one deserves more depth.
    fn singularity(&mut self, node: &Node) -> Result<Singularity, Stopped> {
        let may_extend = (1..2 * self.thread.root.depth as usize).contains(&node.ply) && node.excluded.is_none();
        let Some(beta) = singular_beta(node, is_pv(node)).filter(|_| may_extend) else {
            return Ok(Singularity::Extend(i32::from(may_extend && looks_singular(node))));
        };
        let others = Node { alpha: beta - 1, beta, depth: (node.depth - 1) / 2, excluded: node.tt.mv, ..*node };
        let (rival, _) = self.search_moves(&others)?;
        self.pv.clear(node.ply);
        Ok(judge_singularity(node, is_pv(node), beta, rival))
    }

    /// A later move gets an open window only after beating alpha in a zero-window search. None if it is illegal.
    fn search_move(
        &mut self,
        node: &Node,
        candidate: &Candidate<Move>,
        mut depth: i32,
        standing: Standing,
    ) -> Result<Option<Score>, Stopped> {
        let (board, ply, alpha, nodes_before) = (node.position, node.ply, standing.alpha, self.thread.nodes);
        let child = board.after(candidate.mv);
        if !self.make_move(board, candidate.mv, &child, ply) {
            return Ok(None);
        }
        if ply == 0 {
            self.thread.announce_move(candidate.mv, candidate.number);
        }
        self.frame(ply).moves_tried = candidate.number;
        let (child, mut score) = ((&child, child.is_check()), INFINITY);
        // White's second move follows at no cost in depth, or the search could end between the two.
        depth = depth.max(i32::from(child.0.is_second_move));
        if candidate.number > 1 && node.depth >= 2 {
            (score, depth) = self.search_reduced(node, candidate, child, depth, standing)?;
        } else if candidate.number > 1 || !is_pv(node) {
            score =
                self.search_child(board, child, Request::zero_window(alpha + 1, depth, ply + 1, !node.is_cut_node))?;
        }
        if is_pv(node) && score > alpha {
            let depth = depth.max(i32::from(child.0.is_second_move));
            let request = Request { alpha, beta: node.beta, depth, ply: ply + 1, is_cut_node: false };
            score = self.search_child(board, child, request)?;
        }
        self.unmake_move();
        if ply == 0 {
            self.thread.root.charge(candidate.mv, self.thread.nodes - nodes_before);
        }
        Ok(Some(score))
    }

    /// LMR: tries a late move at reduced depth, and again if it surprises. Returns its score and the depth that it earned.
    fn search_reduced(
        &mut self,
        node: &Node,
        candidate: &Candidate<Move>,
        child: (&Board, bool),
        depth: i32,
        standing: Standing,
    ) -> Result<(Score, i32), Stopped> {
        let (board, ply, beta) = (node.position, node.ply, standing.alpha + 1);
        let circumstances = Circumstances {
            follows_null_move: node.ply > 0 && node.prior[0] == PieceTo::NONE,
            is_pv: is_pv(node),
            gives_check: child.1 && child.0.side != board.side,
            child_cutoffs: self.frame(ply + 1).cutoffs,
            has_rival: standing.best_move.is_some(),
        };
        let reduced = (depth - late_move_reduction(node, candidate, circumstances)).min(depth).max(1);
        self.frame(ply).reduction = depth - reduced;
        let score = self.search_child(board, child, Request::zero_window(beta, reduced, ply + 1, true))?;
        self.frame(ply).reduction = 0;
        if score < beta || reduced >= depth {
            return Ok((score, depth));
        }
        let earned = earned_depth(depth, score - standing.score);
        let request = Request::zero_window(beta, earned, ply + 1, !node.is_cut_node);
        Ok((if earned > reduced { self.search_child(board, child, request)? } else { score }, earned))
    }

    /// A capture that cuts off says nothing of the quiet moves. If no move was good enough, the one that led here was.
    fn update_histories(&mut self, node: &Node, best_move: Option<Move>, failures: &[Move]) {
        let (board, parent) = (node.position, *self.before(node.ply, 1));
        if let Some(best_move) = best_move {
            self.history.update(board, node.prior, best_move, bonus(node.depth));
            for &mv in failures.iter().filter(|&&mv| board.is_quiet(best_move) || !board.is_quiet(mv)) {
                self.history.update(board, node.prior, mv, -malus(node.depth));
            }
        } else if let Some(butterfly) = parent.butterfly.filter(|_| node.excluded.is_none() && !board.is_second_move) {
            let amount = bonus_for_refutation(node, parent.moves_tried);
            self.history.update_butterfly(butterfly, amount);
            self.history.update_continuation(self.prior(node.ply - 1), parent.piece_to, amount);
        }
    }
}
