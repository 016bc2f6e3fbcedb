//! Searching the moves of a node: principal variation search (PVS).

use super::history_updates::Failures;
use super::node::{Candidate, Finding, Node, NodeKind, NonPvNode, PvNode, Request, Searched};
use super::ordering::{MovePicker, PieceTo, Stage};
use super::pruning::{Circumstances, Pruning, earned_depth, late_move_reduction, lmp_limit, move_pruning};
use super::searcher::Searcher;
use super::singular_extension::Singularity;
use crate::chess::{Move, Position};
use crate::cpu::Cpu;
use crate::runtime::score::{self, INFINITY, Score};
use crate::runtime::{Haste, Stopped};

/// Up to this iteration the move order is too poor to prune by on the principal variation. Self-play searches little
/// deeper, and a pruned defence there would become a false label.
const LAST_EXHAUSTIVE_ITERATION: i32 = 6;
/// A hasty search does give up the quiet moves there whose merit is below this. That costs less truth than nodes.
const LEAST_HASTY_MERIT: i32 = -8000;
/// The same for a glance, at the root too.
const LEAST_GLANCED_MERIT: i32 = 1000;

/// The best that a node's moves have done so far.
#[derive(Clone, Copy)]
struct Standing {
    alpha: Score,
    score: Score,
    best_move: Option<Move>,
}

impl<C: Cpu> Searcher<'_, C> {
    #[inline(always)]
    pub(super) fn search_moves<N: NodeKind>(&mut self, node: &Node) -> Result<Finding, Stopped> {
        let tt_move_extension = match self.singularity::<N>(node)? {
            Singularity::Extend(plies) => plies,
            Singularity::MultiCut(score) => return Ok(Finding::Settled(score)),
        };
        let Node { position, ply, .. } = *node;
        let is_exhaustive = N::IS_ROOT || (N::IS_PV && self.thread.root.depth <= LAST_EXHAUSTIVE_ITERATION);
        let may_prune = !is_exhaustive && position.non_pawn_pieces(position.side()).any();
        let haste = if N::IS_PV && !node.is_check { self.setup.manner.haste } else { Haste::None };
        let mut standing = Standing { alpha: node.alpha, score: -INFINITY, best_move: None };
        let mut picker = MovePicker::new(node.tt.mv);
        let mut failures = Failures::new();
        let (mut number, lmp_limit) = (0, lmp_limit(node));
        loop {
            // Late move pruning. Giving up before the next move is asked for saves listing the quiet ones.
            if number >= lmp_limit && may_prune && !score::is_loss(standing.score) {
                picker.skip_quiets();
            }
            let Some(mv) =
                picker.next(self.cpu, position, self.histories, Some(&mut self.evaluator.adviser), node.prior)
            else {
                break;
            };
            if Some(mv) == node.excluded || (N::IS_ROOT && !self.thread.root.allows(mv)) {
                continue;
            }
            self.prefetch_child(position, mv);
            number += 1;
            let candidate = Candidate {
                mv,
                number,
                history: self.history_of(node, mv),
                merit: picker.merit(),
                stage: picker.stage(),
            };
            let pruning = if score::is_loss(standing.score) {
                Pruning::Search
            } else if candidate.stage == Stage::Quiet && is_overlooked::<N>(haste, candidate.merit) {
                Pruning::SkipQuiets
            } else if may_prune || haste == Haste::Glance {
                move_pruning(node, &candidate)
            } else {
                Pruning::Search
            };
            match pruning {
                Pruning::Search => {}
                Pruning::Skip => continue,
                Pruning::SkipQuiets => {
                    picker.skip_quiets();
                    continue;
                }
            }
            let depth = node.depth - 1 + if Some(mv) == node.tt.mv { tt_move_extension } else { 0 };
            let score = self.search_move::<N>(node, &candidate, depth, standing)?;
            standing.score = standing.score.max(score);
            if score > standing.alpha {
                (standing.alpha, standing.best_move) = (score, Some(mv));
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
            return Ok(Finding::Settled(score_without_moves(node, self.draw_score(position))));
        }
        self.update_histories(node, standing.best_move, &failures);
        // The shallower a cutoff, the less of its margin is believed.
        let score = if N::IS_PV {
            standing.score
        } else {
            score::tempered(standing.score, node.beta, 64 - 64 / (node.depth + 1))
        };
        Ok(Finding::Searched { score, best_move: standing.best_move })
    }

    #[inline(always)]
    fn history_of(&self, node: &Node, mv: Move) -> i32 {
        if mv.is_quiet() {
            self.histories.quiet(node.position, node.prior, mv)
        } else {
            self.histories.noisy(node.position, mv)
        }
    }

    /// Principal variation search: a later move gets an open window only after beating alpha in a zero-window search.
    #[inline(always)]
    fn search_move<N: NodeKind>(
        &mut self,
        node: &Node,
        candidate: &Candidate,
        mut depth: i32,
        standing: Standing,
    ) -> Searched {
        let (ply, alpha, nodes_before) = (node.ply, standing.alpha, self.thread.nodes);
        if N::IS_ROOT {
            self.thread.announce_move(candidate.mv, candidate.number);
        }
        let mut child = node.position.clone();
        self.make_move(node.position, candidate.mv, ply, &mut child);
        self.stack.at(ply).moves_tried = candidate.number;
        let mut score = INFINITY;
        if candidate.number > 1 && node.depth >= 2 {
            (score, depth) = self.search_reduced::<N>(node, candidate, &child, depth, standing)?;
        } else if candidate.number > 1 || !N::IS_PV {
            score =
                -self.search::<NonPvNode>(&child, Request::zero_window(-alpha, depth, ply + 1, !node.is_cut_node))?;
        }
        if N::IS_PV && score > alpha {
            // A line that leads to mate is followed to its end, and not left to quiescence.
            let is_mating = candidate.number > 1 && score::is_win(score) || score::is_decisive(node.tt.score);
            let depth = depth.max(i32::from(is_mating && self.thread.root.depth > 1));
            let request = Request { alpha: -node.beta, beta: -alpha, depth, ply: ply + 1, is_cut_node: false };
            score = -self.search::<PvNode>(&child, request)?;
        }
        self.unmake_move();
        if N::IS_ROOT {
            self.thread.root.charge(candidate.mv, self.thread.nodes - nodes_before);
        }
        Ok(score)
    }

    /// LMR: tries a late move at reduced depth, and again if it surprises. Returns its score and the depth that it earned.
    #[inline(always)]
    fn search_reduced<N: NodeKind>(
        &mut self,
        node: &Node,
        candidate: &Candidate,
        child: &Position,
        depth: i32,
        standing: Standing,
    ) -> Result<(Score, i32), Stopped> {
        let (ply, alpha) = (node.ply, standing.alpha);
        let circumstances = Circumstances {
            is_pv: N::IS_PV,
            follows_null_move: !N::IS_ROOT && node.prior[0] == PieceTo::NONE,
            gives_check: child.is_check(),
            child_cutoffs: self.stack.at(ply + 1).cutoffs,
            has_rival: standing.best_move.is_some(),
        };
        let reduced =
            (depth - late_move_reduction(node, candidate, circumstances)).min(depth + i32::from(N::IS_PV)).max(1);
        self.stack.at(ply).reduction = depth - reduced;
        let mut score = -self.search::<NonPvNode>(child, Request::zero_window(-alpha, reduced, ply + 1, true))?;
        self.stack.at(ply).reduction = 0;
        if score <= alpha || reduced >= depth {
            return Ok((score, depth));
        }
        let earned = earned_depth(depth, score - standing.score);
        if earned > reduced {
            score =
                -self.search::<NonPvNode>(child, Request::zero_window(-alpha, earned, ply + 1, !node.is_cut_node))?;
            self.update_histories_after_re_search(node, candidate.mv, score > alpha);
        }
        Ok((score, earned))
    }
}

/// Whether haste gives up a quiet move on the principal variation.
#[inline(always)]
fn is_overlooked<N: NodeKind>(haste: Haste, merit: i32) -> bool {
    match haste {
        Haste::None => false,
        Haste::Hasty => !N::IS_ROOT && merit < LEAST_HASTY_MERIT,
        Haste::Glance => merit < LEAST_GLANCED_MERIT,
    }
}

#[inline(always)]
fn score_without_moves(node: &Node, stalemate: Score) -> Score {
    match node.excluded {
        // The only move is as singular as can be.
        Some(_) => node.alpha - 500,
        None if node.position.is_check() => score::mated_in(node.ply),
        None => stalemate,
    }
}
