//! Searching the moves of a node: principal variation search, with singular and check extensions.

use super::history::PieceTo;
use super::move_picker::TtMove;
use super::node::{Candidate, FORFEIT, Node, Request, Searched};
use super::pruning::{is_futile, is_hopeless, is_too_late, late_move_reduction};
use super::search::{Searcher, score_without_moves};
use crate::family::{Board, Move, Turn};
use crate::runtime::Stopped;
use crate::runtime::score::{INFINITY, Score};
use arrayvec::ArrayVec;
use std::ops::ControlFlow;

const SINGULAR_DEPTH: i32 = 6;

impl Searcher<'_> {
    pub(super) fn search_moves(&mut self, node: &Node) -> Result<(Score, Option<Move>), Stopped> {
        let tt_move_extension = match self.singularity(node)? {
            ControlFlow::Continue(plies) => plies,
            ControlFlow::Break(score) => return Ok((score, None)),
        };
        let Node { board, ply, prior, .. } = *node;
        let standing = node.eval.filter(|_| node.depth == 0);
        let (mut best, mut best_move, mut number) = (standing.unwrap_or(-INFINITY), None, 0);
        let (mut alpha, mut failures) = (node.alpha.max(best), ArrayVec::<Move, 32>::new());
        self.stack[ply + 2].picker.begin(board, node.tt.mv, standing.is_some());
        loop {
            let (may_prune, picker) = (ply > 0 && best > -FORFEIT, &mut self.stack[ply + 2].picker);
            picker.skips_quiets |= may_prune && is_too_late(node, number);
            let Some(mv) = picker.next(board, self.history, prior) else { break };
            let history = if board.is_quiet(mv) { self.history.quiet(board, prior, mv) } else { 0 };
            let candidate = Candidate { mv, number: number + 1, stage: picker.stage, history };
            let is_allowed = node.excluded != Some(TtMove::of(mv)) && (ply > 0 || self.thread.root.allows(mv));
            let is_wanted = is_allowed && !(may_prune && is_hopeless(node, candidate, alpha));
            let Some(child) = is_wanted.then(|| board.after_if_legal(mv)).flatten() else { continue };
            number += 1;
            let is_check = child.is_check();
            if may_prune && !is_check && is_futile(node, candidate, alpha) {
                continue;
            }
            let extension = if node.tt.mv == Some(TtMove::of(mv)) { tt_move_extension } else { 0 };
            let score = self.search_move(node, candidate, (&child, is_check), alpha, extension)?;
            best = best.max(score);
            if score > alpha {
                (alpha, best_move) = (score, Some(mv));
                self.pv.extend(ply, mv);
                if ply == 0 {
                    self.thread.root.lead_with(self.pv.best(), score, node.beta);
                }
                if score >= node.beta {
                    self.update_histories(node, mv, &failures);
                    break;
                }
            }
            failures.try_push(mv).ok();
        }
        if best == -INFINITY {
            best = if node.excluded.is_some() { node.alpha } else { score_without_moves(board, ply) };
        }
        Ok((best, best_move))
    }

    /// Searches the other moves shallowly. If all fall short of the TT move it gets more plies, and if one fails high
    /// too, so does the node (multi-cut).
    fn singularity(&mut self, node: &Node) -> Result<ControlFlow<Score, i32>, Stopped> {
        let Node { tt, depth, ply, .. } = *node;
        let is_trusted = tt.mv.is_some() && tt.bound.is_at_least() && tt.depth >= depth - 3 && tt.score.abs() < FORFEIT;
        let may_extend = (1..2 * self.thread.root.depth as usize).contains(&ply) && node.excluded.is_none();
        if depth < SINGULAR_DEPTH || !is_trusted || !may_extend {
            return Ok(ControlFlow::Continue(0));
        }
        let beta = tt.score - 2 * depth;
        let (rival, _) =
            self.search_moves(&Node { alpha: beta - 1, beta, depth: (depth - 1) / 2, excluded: tt.mv, ..*node })?;
        self.pv.clear(ply);
        Ok(match rival {
            _ if rival < beta => ControlFlow::Continue(1 + i32::from(!node.is_pv() && rival < beta - 30)),
            _ if !node.is_pv() && (node.beta..FORFEIT).contains(&rival) => ControlFlow::Break(rival),
            _ => ControlFlow::Continue(-i32::from(tt.score >= node.beta)),
        })
    }

    /// A zero-window search at reduced depth, then at full depth, then with an open window.
    fn search_move(
        &mut self,
        node: &Node,
        candidate: Candidate,
        (child, is_check): (&Board, bool),
        alpha: Score,
        extension: i32,
    ) -> Searched {
        let (Node { board, ply, .. }, Candidate { mv, number, .. }, nodes_before) =
            (*node, candidate, self.thread.nodes);
        if ply == 0 {
            self.thread.announce_move(mv, number);
        }
        let gives_check = is_check && child.side != board.side;
        let is_sound_check = extension == 0 && gives_check && node.depth > 0 && ply < 40 && board.see_at_least(mv, 0);
        let depth = node.depth - 1 + extension + i32::from(is_sound_check);
        self.thread.nodes += 1;
        self.stack[ply + 2].piece_to = PieceTo::of(board, mv);
        self.turns.push(Turn { key: board.key(), board: board.clone(), mv });
        let mut search_to = |beta: Score, depth: i32, is_cut_node: bool| {
            let request = Request { board: child, is_check, alpha, beta, depth, ply: ply + 1, is_cut_node };
            match child.side == board.side {
                // White's second move follows at no cost in depth, or the search could end between the two.
                true => self.search(Request {
                    depth: depth.max(i32::from(node.depth > 0)),
                    is_cut_node: node.is_cut_node,
                    ..request
                }),
                false => self.search(Request { alpha: -beta, beta: -alpha, ..request }).map(|score| -score),
            }
        };
        let (is_scouted, mut score) = (number > 1 && node.depth > 0, INFINITY);
        let reduced = (depth - late_move_reduction(node, candidate, gives_check)).max(1);
        if is_scouted && reduced < depth {
            score = search_to(alpha + 1, reduced, true)?;
        }
        if is_scouted && score > alpha {
            score = search_to(alpha + 1, depth, !node.is_cut_node)?;
        }
        if score > alpha && (!is_scouted || node.is_pv()) {
            score = search_to(node.beta, depth, !node.is_pv() && !node.is_cut_node)?;
        }
        self.turns.pop();
        if ply == 0 {
            self.thread.root.charge(mv, self.thread.nodes - nodes_before);
        }
        Ok(score)
    }

    /// A capture that cuts off says nothing of the quiet moves.
    fn update_histories(&mut self, node: &Node, best_move: Move, failures: &[Move]) {
        let (board, amount) = (node.board, (150 * node.depth).min(1500));
        if node.depth > 0 {
            self.history.update(board, node.prior, best_move, amount);
            let refuted = failures.iter().filter(|&&mv| board.is_quiet(best_move) || !board.is_quiet(mv));
            refuted.for_each(|&mv| self.history.update(board, node.prior, mv, -amount));
        }
    }
}
