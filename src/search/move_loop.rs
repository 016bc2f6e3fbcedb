//! Searching the moves of a node.

use super::lessons::Failures;
use super::limits::Stopped;
use super::node::{Node, NodeKind, PvNode, Request, ScoutNode};
use super::picker::{Picker, Stage};
use super::reduction::{Circumstances, reduction};
use super::score::{self, Bound, DRAW, INFINITY, Score};
use super::searcher::{Searched, Searcher};
use super::triage::{Triage, patience, triage};
use super::tunables;
use crate::chess::{Move, Position};
use crate::cpu::Cpu;

/// Up to this iteration the move order is too poor to prune by on the principal variation. Self-play searches little
/// deeper, and a pruned defence there would become a false label.
const LAST_EXHAUSTIVE_ITERATION: i32 = 6;

pub(super) enum Finding {
    /// A score that is not to be stored.
    Settled(Score),
    /// There is a best move only if one raised alpha.
    Searched { score: Score, best_move: Option<Move> },
}

pub(super) struct Candidate {
    pub(super) mv: Move,
    /// Its place in the order of the node's moves, from 1.
    pub(super) number: i32,
    pub(super) history: i32,
    pub(super) stage: Stage,
}

enum Singularity {
    /// Plies to add to the stored move's search, or to take off it.
    Extend(i32),
    /// Another move fails high too.
    MultiCut(Score),
}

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
        let hint_extension = match self.singularity::<N>(node)? {
            Singularity::Extend(plies) => plies,
            Singularity::MultiCut(score) => return Ok(Finding::Settled(score)),
        };
        let Node { position, ply, .. } = *node;
        let is_exhaustive = N::IS_ROOT || (N::IS_PV && self.root.depth <= LAST_EXHAUSTIVE_ITERATION);
        let may_prune = !is_exhaustive && position.officers(position.side()).any();
        let mut standing = Standing { alpha: node.alpha, score: -INFINITY, best_move: None };
        let mut picker = Picker::new(node.stored.mv);
        let mut failures = Failures::new();
        let (mut number, patience) = (0, patience(node));
        loop {
            // Giving up before the next move is asked for saves listing the quiet ones.
            if number >= patience && may_prune && !score::is_loss(standing.score) {
                picker.skip_quiets();
            }
            let Some(mv) = picker.next(self.cpu, position, self.histories, node.recent) else { break };
            if Some(mv) == node.excluded || (N::IS_ROOT && !self.root.allows(mv)) {
                continue;
            }
            number += 1;
            let candidate = Candidate { mv, number, history: self.history_of(node, mv), stage: picker.stage() };
            if may_prune && !score::is_loss(standing.score) {
                match triage(node, &candidate) {
                    Triage::Search => {}
                    Triage::Skip => continue,
                    Triage::SkipQuiets => {
                        picker.skip_quiets();
                        continue;
                    }
                }
            }
            let depth = node.depth - 1 + if Some(mv) == node.stored.mv { hint_extension } else { 0 };
            let score = self.search_move::<N>(node, &candidate, depth, standing)?;
            standing.score = standing.score.max(score);
            if score > standing.alpha {
                (standing.alpha, standing.best_move) = (score, Some(mv));
                if N::IS_PV {
                    self.lines.extend(ply, mv);
                }
                if N::IS_ROOT {
                    self.root.lead_with(self.lines.best(), score, node.beta);
                }
                if score >= node.beta {
                    self.frames.at(ply).cutoffs += 1;
                    break;
                }
            } else {
                // A full list only loses the lessons of the latest moves.
                failures.try_push(mv).ok();
            }
        }
        if number == 0 {
            return Ok(Finding::Settled(score_without_moves(node)));
        }
        self.learn_from(node, standing.best_move, &failures);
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
            self.histories.quiet(node.position, node.recent, mv)
        } else {
            self.histories.noisy(node.position, mv)
        }
    }

    /// Searches the other moves shallowly. If all fall well short of the stored one, that one deserves more depth.
    #[inline(always)]
    fn singularity<N: NodeKind>(&mut self, node: &Node) -> Result<Singularity, Stopped> {
        let Node { stored, depth, ply, .. } = *node;
        let is_trusted = stored.bound.is_at_least() && stored.depth >= depth - 3 && !score::is_decisive(stored.score);
        let may_extend = !N::IS_ROOT && node.excluded.is_none() && ply < 2 * self.root.depth as usize;
        let Some(hint) = stored.mv.filter(|_| is_trusted && may_extend && depth >= tunables::first_probed_depth())
        else {
            return Ok(Singularity::Extend(i32::from(may_extend && looks_singular(node))));
        };

        let margin = depth * tunables::singular_margin() * (1 + i32::from(node.was_pv && !N::IS_PV));
        let bar = stored.score - margin / 16;
        self.frames.at(ply).excluded = Some(hint);
        let rival =
            self.search::<ScoutNode>(node.position, Request::scout(bar, (depth - 1) / 2, ply, node.expects_cutoff));
        self.frames.at(ply).excluded = None;
        let rival = rival?;

        Ok(if rival < bar {
            let double_margin =
                if N::IS_PV { tunables::pv_double_extension_margin() } else { tunables::double_extension_margin() };
            let is_double = rival < bar - double_margin;
            let is_triple =
                is_double && !N::IS_PV && hint.is_quiet() && rival < bar - tunables::triple_extension_margin();
            Singularity::Extend(1 + i32::from(is_double) + i32::from(is_triple))
        } else if !N::IS_PV && rival >= node.beta && !score::is_decisive(rival) {
            Singularity::MultiCut(rival)
        } else if stored.score >= node.beta || node.expects_cutoff {
            Singularity::Extend(-2)
        } else {
            Singularity::Extend(0)
        })
    }

    /// Principal variation search: a later move gets an open window only after beating alpha in a scout search.
    #[inline(always)]
    fn search_move<N: NodeKind>(
        &mut self,
        node: &Node,
        candidate: &Candidate,
        mut depth: i32,
        standing: Standing,
    ) -> Searched {
        let (ply, alpha, nodes_before) = (node.ply, standing.alpha, self.nodes);
        let child = self.play(node.position, candidate.mv, ply);
        self.frames.at(ply).moves_tried = candidate.number;
        let mut score = INFINITY;
        if candidate.number > 1 && node.depth >= 2 {
            (score, depth) = self.search_reduced::<N>(node, candidate, &child, depth, standing)?;
        } else if candidate.number > 1 || !N::IS_PV {
            score = -self.search::<ScoutNode>(&child, Request::scout(-alpha, depth, ply + 1, !node.expects_cutoff))?;
        }
        if N::IS_PV && score > alpha {
            // A line that leads to mate is followed to its end, and not left to quiescence.
            let is_mating = candidate.number > 1 && score::is_win(score) || score::is_decisive(node.stored.score);
            let depth = depth.max(i32::from(is_mating && self.root.depth > 1));
            let request = Request { alpha: -node.beta, beta: -alpha, depth, ply: ply + 1, expects_cutoff: false };
            score = -self.search::<PvNode>(&child, request)?;
        }
        self.take_back();
        if N::IS_ROOT {
            self.root.charge(candidate.mv, self.nodes - nodes_before);
        }
        Ok(score)
    }

    /// Scouts a late move at reduced depth, and again if it surprises. Returns its score and the depth that it earned.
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
            gives_check: child.is_check(),
            child_cutoffs: self.frames.at(ply + 1).cutoffs,
            has_rival: standing.best_move.is_some(),
        };
        let reduced = (depth - reduction(node, candidate, circumstances)).min(depth + i32::from(N::IS_PV)).max(1);
        self.frames.at(ply).reduction = depth - reduced;
        let mut score = -self.search::<ScoutNode>(child, Request::scout(-alpha, reduced, ply + 1, true))?;
        self.frames.at(ply).reduction = 0;
        if score <= alpha || reduced >= depth {
            return Ok((score, depth));
        }
        let is_far_ahead = score > standing.score + tunables::deeper_margin() + 2 * depth;
        let earned = depth + i32::from(is_far_ahead) - i32::from(score < standing.score + tunables::shallower_margin());
        if earned > reduced {
            score = -self.search::<ScoutNode>(child, Request::scout(-alpha, earned, ply + 1, !node.expects_cutoff))?;
            self.learn_from_second_look(node, candidate.mv, score > alpha);
        }
        Ok((score, earned))
    }
}

/// Too near the leaves for a probe, a stored move that beat a poor evaluation is taken to be the only good one.
#[inline(always)]
fn looks_singular(node: &Node) -> bool {
    node.depth < tunables::first_probed_depth()
        && node.expects_cutoff
        && node.stored.bound == Bound::Lower
        && !node.position.is_check()
        && node.eval <= node.alpha - tunables::shallow_singular_margin()
}

#[inline(always)]
fn score_without_moves(node: &Node) -> Score {
    match node.excluded {
        // The only move is as singular as can be.
        Some(_) => node.alpha - 500,
        None if node.position.is_check() => score::mated_in(node.ply),
        None => DRAW,
    }
}
