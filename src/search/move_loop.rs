//! Searching the moves of a node: principal variation search (PVS).

use super::games::{SearchGame, SearchPosition};
use super::node::{Candidate, Finding, Node, NodeArgs, NodeKind, PvNode, Searched};
use super::ordering::{Failures, MovePicker, PieceTo};
use super::pruning::{LmrContext, Pruning, earned_depth, late_move_reduction, lmp_limit, move_pruning};
use super::pruning::{Singularity, extension_of_rivals, reduced_depth};
use super::searcher::Searcher;
use super::threads::Stopped;
use crate::eval::score::{self, INFINITY, Score};

/// Up to this iteration the move order is too poor to prune by on the principal variation. Self-play searches little
/// deeper, and a pruned defence there would become a false label.
const LAST_EXHAUSTIVE_ITERATION: i32 = 6;

/// The best that a node's moves have done so far.
#[derive(Clone, Copy)]
struct Best<M> {
    alpha: Score,
    score: Score,
    mv: Option<M>,
}

impl<G: SearchGame> Searcher<'_, G> {
    #[inline(always)]
    pub(super) fn search_moves<N: NodeKind>(&mut self, node: &Node<G::Position>) -> Result<Finding<G::Move>, Stopped> {
        let tt_move_extension = match self.singularity::<N>(node)? {
            Singularity::Extend(plies) => plies,
            Singularity::MultiCut(score) => return Ok(Finding::Settled(score)),
        };
        let rivals_extension = extension_of_rivals(node, N::IS_PV, tt_move_extension);
        let Node { position, ply, .. } = *node;
        let is_exhaustive = N::IS_ROOT || (N::IS_PV && self.thread.root.depth <= LAST_EXHAUSTIVE_ITERATION);
        let may_prune = !is_exhaustive && position.has_non_pawns();
        let mut best = Best { alpha: node.alpha, score: -INFINITY, mv: None };
        let mut picker = MovePicker::new(node.tt.mv);
        let mut failures = Failures::new();
        let mut number = 0;
        let lmp_limit = lmp_limit(node);
        loop {
            // Late move pruning. Giving up before the next move is asked for saves listing the quiet ones.
            if number >= lmp_limit && may_prune && !score::is_loss(best.score) {
                picker.skip_quiets(position);
            }
            let Some(mv) = picker.next(&mut self.game, position, self.histories, node.prior) else {
                break;
            };
            if Some(mv) == node.excluded || (N::IS_ROOT && !self.thread.root.allows(mv)) {
                continue;
            }
            self.prefetch_child(position, Some(mv));
            number += 1;
            let candidate = Candidate {
                mv,
                number,
                history: self.history_of(node, mv),
                merit: picker.merit(),
                stage: picker.stage(),
            };
            let pruning = if score::is_loss(best.score) {
                Pruning::Search
            } else if let Some(hasty) = self.mode.haste.pruning::<N, _>(node, &candidate) {
                hasty
            } else if may_prune {
                move_pruning(node, &candidate)
            } else {
                Pruning::Search
            };
            if pruning == Pruning::SkipQuiets {
                picker.skip_quiets(position);
            }
            if pruning != Pruning::Search && !position.is_spared(mv) {
                continue;
            }
            let depth = node.depth - 1 + if Some(mv) == node.tt.mv { tt_move_extension } else { rivals_extension };
            let mut child = position.clone();
            if !self.make_move(position, mv, ply, &mut child) {
                number -= 1;
                continue;
            }
            let score = self.search_move::<N>(node, &candidate, &child, depth, best)?;
            self.unmake_move();
            best.score = best.score.max(score);
            if score > best.alpha {
                best.alpha = score;
                best.mv = Some(mv);
                if N::IS_PV {
                    self.pv.extend(ply, mv);
                }
                if N::IS_ROOT {
                    self.thread.root.lead_with(self.pv.best(), score, node.beta);
                }
                if score >= node.beta {
                    self.stack.at(ply).cutoffs += 1;
                    break;
                }
            } else {
                // A full list only spares the latest moves their malus.
                failures.try_push(mv).ok();
            }
        }
        if number == 0 {
            // The only move is as singular as can be.
            let score =
                if node.excluded.is_some() { node.alpha - 500 } else { self.game.score_without_moves(position, ply) };
            return Ok(Finding::Settled(score));
        }
        self.update_histories(node, best.score, best.mv, &failures);
        // The shallower a cutoff, the less of its margin is believed.
        let score =
            if N::IS_PV { best.score } else { score::tempered(best.score, node.beta, 64 - 64 / (node.depth + 1)) };
        Ok(Finding::Searched { score, best_move: best.mv })
    }

    #[inline(always)]
    fn history_of(&self, node: &Node<G::Position>, mv: G::Move) -> i32 {
        if node.position.is_quiet(mv) {
            self.histories.quiet(node.position, node.prior, mv)
        } else {
            self.histories.noisy(node.position, mv)
        }
    }

    /// Principal variation search: a later move gets an open window only after beating alpha in a zero-window search.
    #[inline(always)]
    fn search_move<N: NodeKind>(
        &mut self,
        node: &Node<G::Position>,
        candidate: &Candidate<G::Move>,
        child: &G::Position,
        mut depth: i32,
        best: Best<G::Move>,
    ) -> Searched {
        let ply = node.ply;
        let alpha = best.alpha;
        let nodes_before = self.thread.nodes;
        if N::IS_ROOT {
            self.thread.announce_move(candidate.mv, candidate.number);
        }
        self.stack.at(ply).moves_tried = candidate.number;
        self.stack.at(ply).history = candidate.history;
        self.stack.at(ply).pawn_key = node.position.pawn_key();
        let mut score = INFINITY;
        if candidate.number > 1 && node.depth >= 2 {
            (score, depth) = self.search_reduced::<N>(node, candidate, child, depth, best)?;
        } else if candidate.number > 1 || !N::IS_PV {
            score = self
                .search_child::<N::NonPv>(child, NodeArgs::zero_window(alpha + 1, depth, ply + 1, !node.is_cut_node))?;
        }
        if N::IS_PV && score > alpha {
            let depth = depth.max(self.follows_line(node, candidate, score).into());
            let args = NodeArgs { alpha, beta: node.beta, depth, ply: ply + 1, is_cut_node: false };
            score = self.search_child::<PvNode>(child, args)?;
        }
        if N::IS_ROOT {
            self.thread.root.charge(candidate.mv, 1 + self.thread.nodes - nodes_before);
        }
        Ok(score)
    }

    /// Whether a move of the principal variation is kept from quiescence: it leads to mate, or the TT knows more.
    #[inline(always)]
    pub(super) fn follows_line(&self, node: &Node<G::Position>, candidate: &Candidate<G::Move>, score: Score) -> bool {
        let iteration = self.thread.root.depth;
        let is_mating = candidate.number > 1 && score::is_win(score) || score::is_decisive(node.tt.score);
        let is_known =
            node.tt.mv == Some(candidate.mv) && node.tt.depth > 1 && self.thread.root.may_extend_at(node.ply);
        is_mating && iteration > 1 || is_known && iteration > LAST_EXHAUSTIVE_ITERATION
    }

    /// LMR: tries a late move at reduced depth, and again if it surprises. Returns its score and the depth that it earned.
    #[inline(always)]
    fn search_reduced<N: NodeKind>(
        &mut self,
        node: &Node<G::Position>,
        candidate: &Candidate<G::Move>,
        child: &G::Position,
        depth: i32,
        best: Best<G::Move>,
    ) -> Result<(Score, i32), Stopped> {
        let ply = node.ply;
        let alpha = best.alpha;
        let context = LmrContext {
            is_pv: N::IS_PV,
            follows_null_move: !N::IS_ROOT && node.prior[0] == PieceTo::NONE,
            gives_check: child.is_check() && !child.is_second_move(),
            child_cutoffs: self.stack.at(ply + 1).cutoffs,
            has_rival: best.mv.is_some(),
        };
        let reduced = reduced_depth(depth, late_move_reduction(node, candidate, context), N::IS_PV);
        self.stack.at(ply).reduction = depth - reduced;
        let mut score =
            self.search_child::<N::NonPv>(child, NodeArgs::zero_window(alpha + 1, reduced, ply + 1, true))?;
        self.stack.at(ply).reduction = 0;
        if score <= alpha || reduced >= depth {
            return Ok((score, depth));
        }
        let earned = earned_depth(depth, score - best.score);
        if earned > reduced {
            score = self.search_child::<N::NonPv>(
                child,
                NodeArgs::zero_window(alpha + 1, earned, ply + 1, !node.is_cut_node),
            )?;
            self.update_histories_after_re_search(node, candidate.mv, score > alpha);
        }
        Ok((score, earned))
    }
}
