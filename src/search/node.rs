//! The alpha-beta search, and how it opens and closes a node.

use super::appraisal::Focus;
use super::history::Recent;
use super::limits::Stopped;
use super::move_loop::Finding;
use super::score::{self, Bound, DRAW, MAX_PLY, Score};
use super::searcher::{Searched, Searcher};
use super::table::Entry;
use super::tunables;
use crate::chess::{Move, Position};
use crate::cpu::{Cpu, featured};

pub(super) trait NodeKind {
    const IS_ROOT: bool;
    /// Whether the window is open, so that the node may become part of the principal variation.
    const IS_PV: bool;
}

pub(super) struct RootNode;
pub(super) struct PvNode;
pub(super) struct ScoutNode;

impl NodeKind for RootNode {
    const IS_ROOT: bool = true;
    const IS_PV: bool = true;
}

impl NodeKind for PvNode {
    const IS_ROOT: bool = false;
    const IS_PV: bool = true;
}

impl NodeKind for ScoutNode {
    const IS_ROOT: bool = false;
    const IS_PV: bool = false;
}

/// What a parent asks of a node.
#[derive(Clone, Copy)]
pub(super) struct Request {
    pub(super) alpha: Score,
    pub(super) beta: Score,
    pub(super) depth: i32,
    pub(super) ply: usize,
    pub(super) expects_cutoff: bool,
}

impl Request {
    /// Asks only whether the score reaches `beta`.
    #[inline(always)]
    pub(super) fn scout(beta: Score, depth: i32, ply: usize, expects_cutoff: bool) -> Self {
        Self { alpha: beta - 1, beta, depth, ply, expects_cutoff }
    }
}

pub(super) struct Node<'p> {
    pub(super) position: &'p Position,
    pub(super) alpha: Score,
    pub(super) beta: Score,
    pub(super) depth: i32,
    pub(super) ply: usize,
    pub(super) expects_cutoff: bool,
    pub(super) recent: Recent,
    pub(super) excluded: Option<Move>,
    /// What the table knows. Its move is legal, and its evaluation is filled in unless the mover is in check.
    pub(super) stored: Entry,
    pub(super) was_pv: bool,
    /// The corrected evaluation. It means nothing in check.
    pub(super) eval: Score,
    pub(super) correction: Score,
    /// Whether the evaluation is better than at the mover's last turn.
    pub(super) is_improving: bool,
}

impl<C: Cpu> Searcher<'_, C> {
    #[inline(always)]
    pub(super) fn search<N: NodeKind>(&mut self, position: &Position, request: Request) -> Searched {
        if request.depth <= 0 {
            return self.quiesce::<N>(position, request.alpha, request.beta, request.ply);
        }
        self.search_node::<N>(position, request)
    }

    fn search_node<N: NodeKind>(&mut self, position: &Position, request: Request) -> Searched {
        featured!(self.cpu, {
            let mut node = self.open::<N>(position, request)?;
            if !N::IS_ROOT
                && let Some(score) = self.settle_by_knowledge::<N>(&mut node)
            {
                return Ok(score);
            }
            self.appraise::<N>(&mut node);
            if !N::IS_PV
                && let Some(score) = self.prune_node(&node)?
            {
                return Ok(score);
            }
            reduce_without_hint::<N>(&mut node);
            match self.search_moves::<N>(&node)? {
                Finding::Settled(score) => Ok(score),
                Finding::Searched { score, best_move } => Ok(self.record::<N>(&node, score, best_move)),
            }
        })
    }

    #[inline(always)]
    fn open<'p, N: NodeKind>(&mut self, position: &'p Position, request: Request) -> Result<Node<'p>, Stopped> {
        let Request { alpha, beta, depth, ply, expects_cutoff } = request;
        self.check_limits()?;
        if N::IS_PV {
            self.lines.clear(ply);
            self.root.reach(ply);
        }
        self.frames.at(ply + 2).cutoffs = 0;
        let stored = self.table.probe(position.key(), ply);
        Ok(Node {
            position,
            alpha,
            beta,
            depth: depth.min(MAX_PLY as i32),
            ply,
            expects_cutoff,
            recent: self.frames.recent(ply),
            excluded: if N::IS_PV { None } else { self.frames.at(ply).excluded },
            stored,
            was_pv: N::IS_PV || stored.was_pv,
            eval: 0,
            correction: 0,
            is_improving: false,
        })
    }

    /// The score, if the rules, the distance to mate, the table or a tablebase gives it.
    #[inline(always)]
    fn settle_by_knowledge<N: NodeKind>(&mut self, node: &mut Node) -> Option<Score> {
        if node.excluded.is_some() {
            return None;
        }
        if let Some(score) = self.score_by_rule(node.position, node.ply) {
            return Some(score);
        }
        let can_draw = node.alpha < DRAW && self.can_repeat(node.position, node.ply);
        node.alpha = node.alpha.max(if can_draw { DRAW } else { score::mated_in(node.ply) });
        node.beta = node.beta.min(score::mate_in(node.ply + 1));
        if node.alpha >= node.beta {
            return Some(node.alpha);
        }
        if !N::IS_PV
            && let Some(score) = self.table_cutoff(node)
        {
            return Some(score);
        }
        self.tablebase_cutoff(node)
    }

    #[inline(always)]
    fn table_cutoff(&mut self, node: &Node) -> Option<Score> {
        let Entry { mv, score, bound, .. } = node.stored;
        if !bound.settles(score, node.beta)
            || !is_deep_enough(node)
            || node.stored.may_miss_the_clock(node.position.plies_to_draw(), node.ply)
        {
            return None;
        }
        if score >= node.beta {
            self.learn_from_table(node, mv);
        }
        Some(score)
    }

    #[inline(always)]
    fn tablebase_cutoff(&mut self, node: &Node) -> Option<Score> {
        let (score, bound) = self.job.probe_tablebases(node.position, node.ply)?;
        if bound != Bound::Exact && bound != Bound::of(score, node.alpha, node.beta) {
            return None;
        }
        let entry = Entry { score, bound, depth: (node.depth + 6).min(MAX_PLY as i32), mv: None, ..node.stored };
        self.table.store(node.position.key(), node.ply, entry);
        Some(score)
    }

    /// Evaluates the node, and learns from that about the move before it.
    #[inline(always)]
    fn appraise<N: NodeKind>(&mut self, node: &mut Node) {
        let (position, ply) = (node.position, node.ply);
        node.stored.mv = node.stored.mv.filter(|&mv| position.is_legal(mv));
        if N::IS_ROOT {
            node.stored.mv = self.root.hint.or(node.stored.mv);
        }
        if position.is_check() {
            self.frames.at(ply).eval = None;
            return;
        }
        let is_new = node.stored.raw_eval.is_none();
        let focus = Focus { alpha: node.alpha, beta: node.beta, depth: node.depth };
        (node.eval, node.correction) = self.evaluate(position, ply, &mut node.stored, focus);
        if is_new {
            self.table.store(position.key(), ply, Entry { was_pv: node.was_pv, ..node.stored });
        }
        self.frames.at(ply).eval = Some(node.eval);
        let earlier_eval = self.frames.before(ply, 2).eval.or(self.frames.before(ply, 4).eval);
        node.is_improving = earlier_eval.is_none_or(|earlier| node.eval > earlier);
        if node.excluded.is_none() {
            self.judge_last_move(node);
        }
    }

    /// Credits the last move with the change in evaluation, and revises its reduction in hindsight.
    #[inline(always)]
    fn judge_last_move(&mut self, node: &mut Node) {
        let parent = *self.frames.before(node.ply, 1);
        let Some(parent_eval) = parent.eval else { return };
        let their_gain = -node.eval - parent_eval;
        if let Some(route) = parent.route {
            let (least, most) = (-tunables::largest_swing_penalty(), tunables::largest_swing_reward());
            self.histories.reward_route(route, (their_gain * tunables::swing_reward()).clamp(least, most));
        }
        let gain_for_depth = if parent.reduction >= 3 { 0 } else { tunables::hindsight_gain() };
        if parent.reduction >= 1 && their_gain > gain_for_depth {
            node.depth += 1;
        } else if !node.was_pv && parent.reduction >= 1 && node.depth >= 2 && -their_gain > tunables::hindsight_loss() {
            node.depth -= 1;
        }
    }

    /// Stores the result, and corrects the evaluation by it.
    #[inline(always)]
    fn record<N: NodeKind>(&mut self, node: &Node, score: Score, best_move: Option<Move>) -> Score {
        if node.excluded.is_some() || (N::IS_ROOT && self.root.is_restricted()) {
            return score;
        }
        let (position, bound) = (node.position, Bound::of(score, node.alpha, node.beta));
        let entry = Entry { mv: best_move, score, depth: node.depth, bound, was_pv: node.was_pv, ..node.stored };
        self.table.store(position.key(), node.ply, entry);
        if !position.is_check() && best_move.is_none_or(Move::is_quiet) && bound.settles(score, node.eval) {
            self.histories.correct(position, node.recent, score - node.eval, node.depth);
        }
        score
    }
}

/// Whether the stored score was searched deeply enough to be believed. A wide lead makes up for a few plies.
#[inline(always)]
fn is_deep_enough(node: &Node) -> bool {
    let Entry { score, depth, sharpness, .. } = node.stored;
    let missing_plies = node.depth + i32::from(score >= node.beta && !node.expects_cutoff) - depth;
    let lead = tunables::stored_lead_base() + tunables::stored_lead_per_ply() * missing_plies;
    missing_plies <= 0
        || (missing_plies <= 3
            && depth > 0
            && score > node.beta + sharpness.scale(lead, tunables::stored_lead_sharpness())
            && !score::is_decisive(score)
            && !score::is_decisive(node.beta))
}

/// A node that should matter but has no stored move is new, and a shallower search will find it one.
#[inline(always)]
fn reduce_without_hint<N: NodeKind>(node: &mut Node) {
    if !N::IS_ROOT
        && (N::IS_PV || node.expects_cutoff)
        && node.depth >= tunables::first_hintless_depth()
        && node.stored.mv.is_none()
    {
        node.depth -= 1;
    }
}
