//! What the result of a node teaches the move histories.

use crate::eval::score::Score;
use crate::search::games::{SearchGame, SearchPosition};
use crate::search::node::Node;
use crate::search::searcher::Searcher;
use crate::search::stack::Played;
use crate::search::table::PackedMove;
use crate::search::tunables;
use crate::tunable::when;
use arrayvec::ArrayVec;

/// The moves that were searched and did not raise alpha.
pub(crate) type Failures<M> = ArrayVec<M, 32>;

#[inline(always)]
fn bonus(depth: i32) -> i32 {
    (tunables::history_bonus_per_ply() * depth + tunables::history_bonus_base()).min(tunables::largest_history_bonus())
}

#[inline(always)]
fn malus(depth: i32) -> i32 {
    (tunables::history_malus_per_ply() * depth + tunables::history_malus_base()).min(tunables::largest_history_malus())
}

/// For a quiet move that raised its player's evaluation by `gain`.
#[inline(always)]
fn bonus_for_eval_swing(gain: Score) -> i32 {
    let (least, most) = (-tunables::largest_eval_swing_malus(), tunables::largest_eval_swing_bonus());
    (gain * tunables::eval_swing_bonus()).clamp(least, most)
}

/// For the move that led to a node that failed low, by its `number` in the order and the node's `fall` from its
/// evaluation. The less that was expected, the more it earns.
#[inline(always)]
fn bonus_for_refutation(node: &Node<impl SearchPosition>, number: i32, fall: Score) -> i32 {
    let surprise = i32::from(node.is_cut_node)
        + i32::from(number > 6)
        + i32::from(node.depth > 5)
        + i32::from(fall > tunables::surprising_fall());
    bonus(node.depth) * surprise * tunables::bonus_per_surprise() / 64
}

impl<G: SearchGame> Searcher<'_, G> {
    #[inline(always)]
    pub(in crate::search) fn update_histories(
        &mut self,
        node: &Node<G::Position>,
        score: Score,
        best_move: Option<G::Move>,
        failures: &Failures<G::Move>,
    ) {
        let Some(best_move) = best_move else {
            return self.reward_refutation(node, when(!node.is_check, node.eval - score));
        };
        if score >= node.beta {
            self.punish_refuted_move(node);
        }
        // A move that beats a poor evaluation has shown more.
        let depth = node.depth + i32::from(!node.is_check && node.eval <= node.alpha);
        // A first move that cuts off just above the leaves is too easy a win to tell anything.
        if node.depth > 2 || !failures.is_empty() || !node.position.is_quiet(best_move) {
            let surprise = tunables::history_bonus_for_node_kind() * if node.is_cut_node { -1 } else { 2 };
            self.histories.update(node.position, node.prior, best_move, bonus(depth) + surprise);
        }
        let mut amount = malus(depth);
        for &mv in failures {
            if node.position.is_quiet(best_move) || !node.position.is_quiet(mv) {
                self.histories.update(node.position, node.prior, mv, -amount);
                amount -= amount * tunables::history_malus_decline() / 256;
            }
        }
    }

    /// The table has settled the node, and has `tt_move` for it.
    #[inline(always)]
    pub(in crate::search) fn update_histories_after_tt_cutoff(
        &mut self,
        node: &Node<G::Position>,
        tt_move: PackedMove,
    ) {
        if node.tt.score < node.beta {
            if self.stack.before(node.ply, 1).played.is_quiet() {
                self.reward_refutation(node, 0);
            }
            return;
        }
        if let Some(bits) = tt_move
            && let Some(mv) = node.position.unpack(bits)
            && node.position.is_quiet(mv)
        {
            let amount = bonus(node.depth) * tunables::tt_cutoff_bonus() / 64;
            self.histories.update(node.position, node.prior, mv, amount);
        }
        self.punish_refuted_move(node);
    }

    /// The last move raised its player's evaluation by `gain`. That says less than a search, but far more often.
    #[inline(always)]
    pub(in crate::search) fn update_histories_by_eval_swing(&mut self, node: &Node<G::Position>, gain: Score) {
        if let Played::Quiet(butterfly) = self.stack.before(node.ply, 1).played {
            self.histories.update_butterfly(butterfly, bonus_for_eval_swing(gain));
            self.update_parent_continuation(node, bonus_for_eval_swing(gain));
        }
    }

    /// The node has failed high. If a quiet move that was tried early led to it, that move promised too much.
    #[inline(always)]
    pub(in crate::search) fn punish_refuted_move(&mut self, node: &Node<G::Position>) {
        let parent = *self.stack.before(node.ply, 1);
        let is_refuted = node.excluded.is_none() && !node.position.is_second_move();
        if is_refuted && parent.played.is_quiet() && parent.moves_tried <= 3 {
            self.update_parent_continuation(node, -malus(node.depth) * tunables::refuted_move_malus() / 64);
        }
    }

    /// A reduced move that surprised has been searched again in full, and `held` or did not.
    #[inline(always)]
    pub(in crate::search) fn update_histories_after_re_search(
        &mut self,
        node: &Node<G::Position>,
        mv: G::Move,
        held: bool,
    ) {
        if node.position.is_quiet(mv) {
            let amount = if held { bonus(node.depth) } else { -malus(node.depth) };
            self.histories.update_continuation(node.prior, node.position.piece_to(mv), amount);
        }
    }

    /// No move here was good enough, so the move that led here was.
    #[inline(always)]
    fn reward_refutation(&mut self, node: &Node<G::Position>, fall: Score) {
        let parent = *self.stack.before(node.ply, 1);
        if node.excluded.is_some() || node.position.is_second_move() {
            return;
        }
        if let Played::Noisy { capture_kind: kind } = parent.played {
            self.histories.update_capture(kind.into(), parent.piece_to, tunables::capture_refutation_bonus());
        } else if let Played::Quiet(butterfly) = parent.played {
            let amount = bonus_for_refutation(node, parent.moves_tried, fall);
            self.histories.update_butterfly(butterfly, amount);
            self.histories.update_pawn_history(parent.pawn_key, parent.piece_to, amount);
            self.update_parent_continuation(node, amount);
        }
    }

    /// Rewards the move that led to `node`, as a reply to those before it.
    #[inline(always)]
    fn update_parent_continuation(&mut self, node: &Node<G::Position>, amount: i32) {
        self.histories.update_continuation(
            self.stack.prior(node.ply - 1),
            self.stack.before(node.ply, 1).piece_to,
            amount,
        );
    }
}
