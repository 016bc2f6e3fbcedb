//! What the result of a node teaches the move histories.

use crate::eval::score::Score;
use crate::search::games::{SearchGame, SearchPosition};
use crate::search::node::Node;
use crate::search::searcher::Searcher;
use crate::search::stack::Played;
use crate::search::table::PackedMove;
use crate::search::tunables;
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
pub(crate) fn bonus_for_eval_swing(gain: Score) -> i32 {
    let (least, most) = (-tunables::largest_eval_swing_malus(), tunables::largest_eval_swing_bonus());
    (gain * tunables::eval_swing_bonus()).clamp(least, most)
}

/// For the move that led to a node that failed low, by its `number` in the order. The less that was expected, the more
/// it earns.
#[inline(always)]
fn bonus_for_refutation(node: &Node<impl SearchPosition>, number: i32) -> i32 {
    let surprise = i32::from(node.is_cut_node) + i32::from(number > 6) + i32::from(node.depth > 5);
    bonus(node.depth) * surprise * tunables::bonus_per_surprise() / 64
}

impl<G: SearchGame> Searcher<'_, G> {
    #[inline(always)]
    pub(in crate::search) fn update_histories(
        &mut self,
        node: &Node<G::Position>,
        best_move: Option<G::Move>,
        failures: &Failures<G::Move>,
    ) {
        let Some(best_move) = best_move else { return self.reward_refutation(node) };
        // A move that beats a poor evaluation has shown more.
        let depth = node.depth + i32::from(!node.is_check && node.eval <= node.alpha);
        // A first move that cuts off just above the leaves is too easy a win to tell anything.
        if node.depth > 2 || !failures.is_empty() || !node.position.is_quiet(best_move) {
            self.histories.update(node.position, node.prior, best_move, bonus(depth));
        }
        let mut amount = malus(depth);
        for &mv in failures {
            if node.position.is_quiet(best_move) || !node.position.is_quiet(mv) {
                self.histories.update(node.position, node.prior, mv, -amount);
                amount -= amount * tunables::history_malus_decline() / 256;
            }
        }
    }

    /// The table refutes the last move at once, with `refutation`.
    #[inline(always)]
    pub(in crate::search) fn update_histories_after_tt_cutoff(
        &mut self,
        node: &Node<G::Position>,
        refutation: PackedMove,
    ) {
        if let Some(bits) = refutation
            && let Some(mv) = node.position.unpack(bits)
            && node.position.is_quiet(mv)
        {
            let amount = bonus(node.depth) * tunables::tt_cutoff_bonus() / 64;
            self.histories.update(node.position, node.prior, mv, amount);
        }
        let parent = *self.stack.before(node.ply, 1);
        if parent.played.is_quiet() && parent.moves_tried <= 3 && !node.position.is_second_move() {
            let amount = malus(node.depth + 1) * tunables::tt_cutoff_malus() / 64;
            self.update_parent_continuation(node, -amount);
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
    fn reward_refutation(&mut self, node: &Node<G::Position>) {
        let parent = *self.stack.before(node.ply, 1);
        if node.excluded.is_some() || node.position.is_second_move() {
            return;
        }
        if let Played::Noisy { capture_kind: kind } = parent.played {
            self.histories.update_capture(kind.into(), parent.piece_to, tunables::capture_refutation_bonus());
        } else if let Played::Quiet(butterfly) = parent.played {
            let amount = bonus_for_refutation(node, parent.moves_tried);
            self.histories.update_butterfly(butterfly, amount);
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
