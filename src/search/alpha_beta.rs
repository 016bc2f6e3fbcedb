//! The outline of the alpha-beta search, and how it opens and closes a node.

use super::games::{SearchGame, SearchPosition};
use super::node::{Finding, Focus, Node, NodeArgs, NodeKind, Searched};
use super::pruning::{internal_iterative_reduction, is_cutoff, revise_reduction, suits_null_move};
use super::searcher::Searcher;
use super::table::{Entry, PackedMove};
use super::threads::Stopped;
use super::tunables;
use crate::cpu::{Cpu, featured};
use crate::eval::score::{self, Bound, MAX_PLY, Score};

impl<G: SearchGame> Searcher<'_, G> {
    #[inline(always)]
    pub(super) fn search<N: NodeKind>(&mut self, position: &G::Position, args: NodeArgs) -> Searched {
        if args.depth <= 0 {
            return self.quiescence::<N::Leaf>(position, args.alpha, args.beta, args.ply);
        }
        #[cfg(target_family = "wasm")]
        if !N::IS_PV && args.depth <= 4 {
            return self.search_node::<super::node::ShallowNode>(position, args);
        }
        self.search_node::<N>(position, args)
    }

    /// Searches the position after a move. The window and the score are those of the side that made it.
    #[inline(always)]
    pub(super) fn search_child<N: NodeKind>(&mut self, child: &G::Position, args: NodeArgs) -> Searched {
        if child.is_second_move() {
            // It follows at no cost in depth, or the search could end between the two.
            return self.search::<N>(child, NodeArgs { depth: args.depth.max(1), ..args });
        }
        Ok(-self.search::<N>(child, args.negated())?)
    }

    fn search_node<N: NodeKind>(&mut self, position: &G::Position, args: NodeArgs) -> Searched {
        featured!(self.game.cpu().narrowed(), {
            let (mut node, packed_move) = self.open::<N>(position, args)?;
            if !N::IS_ROOT
                && let Some(score) = self.settle_by_knowledge::<N>(&mut node, packed_move)
            {
                return Ok(score);
            }
            self.find_tt_move::<N>(&mut node, packed_move);
            self.evaluate_node(&mut node);
            if !N::IS_PV
                && let Some(score) = self.prune_node::<N>(&node)?
            {
                if score >= node.beta {
                    self.punish_refuted_move(&node);
                }
                return Ok(score);
            }
            internal_iterative_reduction(&mut node, N::IS_PV);
            match self.search_moves::<N>(&node)? {
                Finding::Settled(score) => Ok(score),
                Finding::Searched { score, best_move } => {
                    let score = if N::IS_PV && !N::IS_ROOT { self.within_tablebases(&node, score) } else { score };
                    Ok(self.record::<N>(&node, score, best_move))
                }
            }
        })
    }

    /// The TT move is handed back packed, since a cutoff spares the work of checking it.
    #[inline(always)]
    fn open<'p, N: NodeKind>(
        &mut self,
        position: &'p G::Position,
        args: NodeArgs,
    ) -> Result<(Node<'p, G::Position>, PackedMove), Stopped> {
        let NodeArgs { alpha, beta, depth, ply, is_cut_node } = args;
        if N::MAY_YIELD {
            crate::host::yield_now();
        }
        self.thread.check_limits()?;
        if N::IS_PV {
            self.pv.clear(ply);
            self.thread.root.reach(ply);
        }
        if suits_null_move(is_cut_node, depth) {
            // A null move is made too quickly to hide the wait for its entry.
            self.prefetch_child(position, None);
        }
        self.stack.at(ply + 2).cutoffs = 0;
        let tt = self.probe(position, ply);
        self.stack.at(ply).was_pv = N::IS_PV || tt.was_pv;
        let node = Node {
            position,
            is_check: position.is_check(),
            alpha,
            beta,
            depth: depth.min(MAX_PLY as i32),
            ply,
            is_cut_node,
            prior: self.stack.prior(ply),
            excluded: if N::IS_PV { None } else { self.stack.at(ply).excluded },
            tt: tt.with_move(None),
            was_pv: N::IS_PV || tt.was_pv,
            eval: 0,
            correction: 0,
            is_improving: false,
        };
        Ok((node, tt.mv))
    }

    /// The score, if the rules, mate distance pruning, the TT or a tablebase gives it.
    #[inline(always)]
    fn settle_by_knowledge<N: NodeKind>(
        &mut self,
        node: &mut Node<G::Position>,
        packed_move: PackedMove,
    ) -> Option<Score> {
        if node.excluded.is_some() {
            return None;
        }
        if let Some(score) = self.score_by_rule(node.position, node.ply) {
            return Some(score);
        }
        let draw = self.game.draw_score(node.position);
        let can_draw = node.alpha < draw && self.game.can_repeat(node.position, node.ply);
        node.alpha = node.alpha.max(if can_draw { draw } else { score::mated_in(node.ply) });
        node.beta = node.beta.min(score::mate_in(node.ply + 1));
        if node.alpha >= node.beta {
            return Some(node.alpha);
        }
        if let Some(most) = self.thread.root.depth_against_mate(node.alpha, node.beta, node.ply) {
            node.depth = node.depth.min(most);
        }
        if !N::IS_PV
            && let Some(score) = self.tt_cutoff(node, packed_move)
        {
            return Some(score);
        }
        self.tablebase_cutoff(node)
    }

    #[inline(always)]
    fn tt_cutoff(&mut self, node: &Node<G::Position>, packed_move: PackedMove) -> Option<Score> {
        let score = node.tt.score;
        if !is_cutoff(&node.tt, node.beta, node.depth, node.is_cut_node)
            || node.tt.may_miss_the_clock(node.position.plies_to_draw(), node.ply)
        {
            return None;
        }
        self.update_histories_after_tt_cutoff(node, packed_move);
        Some(score)
    }

    #[inline(always)]
    fn tablebase_cutoff(&mut self, node: &Node<G::Position>) -> Option<Score> {
        let (score, bound) = self.game.probe_tablebases(node.position, node.ply)?;
        self.thread.tablebase_hits += 1;
        if bound != Bound::Exact && bound != Bound::of(score, node.alpha, node.beta) {
            return None;
        }
        let entry = Entry { score, bound, depth: (node.depth + 6).min(MAX_PLY as i32), mv: None, ..node.tt };
        self.store(node.position, node.ply, entry);
        Some(score)
    }

    /// A win inside the window is searched for a mate, but stays a win if none is found.
    #[inline(always)]
    fn within_tablebases(&self, node: &Node<G::Position>, score: Score) -> Score {
        match self.game.probe_tablebases(node.position, node.ply) {
            Some((win, Bound::Lower)) => score.max(win),
            Some((loss, Bound::Upper)) => score.min(loss),
            _ => score,
        }
    }

    #[inline(always)]
    fn find_tt_move<N: NodeKind>(&self, node: &mut Node<G::Position>, packed_move: PackedMove) {
        if let Some(bits) = packed_move {
            node.tt.mv = node.position.unpack(bits);
        }
        if N::IS_ROOT {
            node.tt.mv = self.thread.root.pv_move.or(node.tt.mv);
        }
    }

    /// The parent's evaluation, where the turns alternate.
    #[inline(always)]
    pub(super) fn opponents_eval(&self, node: &Node<G::Position>) -> Option<Score> {
        self.stack.before(node.ply, 1).eval.filter(|_| !node.position.has_double_moves())
    }

    /// Evaluates the node, and learns from that about the move before it.
    #[inline(always)]
    fn evaluate_node(&mut self, node: &mut Node<G::Position>) {
        let Node { position, ply, .. } = *node;
        if position.is_check() {
            self.stack.at(ply).eval = None;
            return;
        }
        let is_new = node.tt.raw_eval.is_none();
        let focus = Focus { alpha: node.alpha, beta: node.beta, depth: node.depth };
        (node.eval, node.correction) = self.evaluate(position, ply, &mut node.tt, focus);
        if is_new {
            self.store(position, ply, Entry { was_pv: node.was_pv, ..node.tt });
        }
        self.stack.at(ply).eval = Some(node.eval);
        let turn = 2 + usize::from(position.has_double_moves());
        let earlier_eval = self.stack.before(ply, turn).eval.or(self.stack.before(ply, 2 * turn).eval);
        node.is_improving = earlier_eval.is_none_or(|earlier| node.eval > earlier);
        if node.excluded.is_none() && !self.stack.at(ply).is_verifying {
            self.apply_hindsight(node);
        }
    }

    /// Credits the last move with the change in evaluation, and revises its reduction in hindsight.
    #[inline(always)]
    fn apply_hindsight(&mut self, node: &mut Node<G::Position>) {
        let Some(parent_eval) = self.opponents_eval(node) else { return };
        let their_gain = -node.eval - parent_eval;
        self.update_histories_by_eval_swing(node, their_gain);
        revise_reduction(node, self.stack.before(node.ply, 1).reduction, their_gain);
    }

    /// A node that fails low was reached by a good move, and so is nearly as important as its parent.
    #[inline(always)]
    pub(super) fn inherits_pv(&self, node: &Node<G::Position>, bound: Bound) -> bool {
        node.depth <= tunables::inherited_pv_depth() && bound == Bound::Upper && self.stack.before(node.ply, 1).was_pv
    }

    /// Stores the result, and corrects the evaluation by it.
    #[inline(always)]
    fn record<N: NodeKind>(&mut self, node: &Node<G::Position>, score: Score, best_move: Option<G::Move>) -> Score {
        if node.excluded.is_some() || (N::IS_ROOT && self.thread.is_root_restricted()) {
            return score;
        }
        let position = node.position;
        let bound = Bound::of(score, node.alpha, node.beta);
        let was_pv = node.was_pv || self.inherits_pv(node, bound);
        let entry = Entry { mv: best_move, score, depth: node.depth, bound, was_pv, ..node.tt };
        self.store(position, node.ply, entry);
        if !position.is_check() && best_move.is_none_or(|mv| position.is_quiet(mv)) && bound.settles(score, node.eval) {
            self.histories.correct(position, node.prior, score - node.eval, node.depth);
        }
        score
    }
}
