//! What the result of a node teaches the move histories.

use super::history::Step;
use super::node::Node;
use super::searcher::Searcher;
use super::tunables;
use crate::chess::Move;
use crate::cpu::Cpu;
use arrayvec::ArrayVec;

/// The moves that were searched and did not raise alpha.
pub(super) type Failures = ArrayVec<Move, 32>;

#[inline(always)]
fn reward(depth: i32) -> i32 {
    (tunables::reward_per_ply() * depth + tunables::reward_base()).min(tunables::largest_reward())
}

#[inline(always)]
fn penalty(depth: i32) -> i32 {
    (tunables::penalty_per_ply() * depth + tunables::penalty_base()).min(tunables::largest_penalty())
}

impl<C: Cpu> Searcher<'_, C> {
    #[inline(always)]
    pub(super) fn learn_from(&mut self, node: &Node, best_move: Option<Move>, failures: &Failures) {
        let Some(best_move) = best_move else { return self.reward_refutation(node) };
        // A move that beats a poor evaluation has shown more.
        let depth = node.depth + i32::from(!node.position.is_check() && node.eval <= node.alpha);
        // A first move that cuts off just above the leaves is too easy a win to tell anything.
        if node.depth > 2 || !failures.is_empty() || !best_move.is_quiet() {
            self.histories.reward(node.position, node.recent, best_move, reward(depth));
        }
        let mut amount = penalty(depth);
        for &mv in failures {
            if best_move.is_quiet() || !mv.is_quiet() {
                self.histories.reward(node.position, node.recent, mv, -amount);
                amount -= amount * tunables::penalty_decline() / 256;
            }
        }
    }

    /// The table refutes the last move at once, with `refutation`.
    #[inline(always)]
    pub(super) fn learn_from_table(&mut self, node: &Node, refutation: Option<Move>) {
        if let Some(mv) = refutation.filter(|&mv| mv.is_quiet() && node.position.is_legal(mv)) {
            let amount = reward(node.depth) * tunables::reward_from_table() / 64;
            self.histories.reward(node.position, node.recent, mv, amount);
        }
        let parent = *self.frames.before(node.ply, 1);
        if parent.route.is_some() && parent.moves_tried <= 3 {
            let amount = penalty(node.depth + 1) * tunables::penalty_from_table() / 64;
            self.reward_last_reply(node, -amount);
        }
    }

    /// A reduced move that surprised has been searched again in full, and `held` or did not.
    #[inline(always)]
    pub(super) fn learn_from_second_look(&mut self, node: &Node, mv: Move, held: bool) {
        if mv.is_quiet() {
            let amount = if held { reward(node.depth) } else { -penalty(node.depth) };
            self.histories.reward_reply(node.recent, Step::of(node.position, mv), amount);
        }
    }

    /// No move here was good enough, so the move that led here was. The less that was expected, the more it earns.
    #[inline(always)]
    fn reward_refutation(&mut self, node: &Node) {
        let parent = *self.frames.before(node.ply, 1);
        if let Some(route) = parent.route
            && node.excluded.is_none()
        {
            let surprise =
                i32::from(node.expects_cutoff) + i32::from(parent.moves_tried > 6) + i32::from(node.depth > 5);
            let amount = reward(node.depth) * surprise * tunables::reward_per_surprise() / 64;
            self.histories.reward_route(route, amount);
            self.reward_last_reply(node, amount);
        }
    }

    /// Rewards the move that led to `node`, as a reply to those before it.
    #[inline(always)]
    fn reward_last_reply(&mut self, node: &Node, amount: i32) {
        self.histories.reward_reply(self.frames.recent(node.ply - 1), self.frames.before(node.ply, 1).step, amount);
    }
}
