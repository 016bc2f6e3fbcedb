//! What a thread tracks about the moves of the root.

use crate::eval::score::{self, Bound, Score};
use crate::search::task::ScoredLine;

pub(crate) struct Root<M> {
    /// The depth of the current iteration.
    pub(crate) depth: i32,
    /// Whether an iteration has finished, so that there is a move to play.
    pub(crate) has_move: bool,
    /// The move to try first.
    pub(crate) pv_move: Option<M>,
    /// A running average of the iterations' scores.
    pub(crate) mean_score: Score,
    /// How many iterations have ended with a mate.
    pub(crate) mating_iterations: i32,
    pub(crate) selective_depth: usize,
    /// The first moves of the better lines of this iteration.
    pub(crate) taken: Vec<M>,
    /// The last line to raise alpha in this iteration.
    pub(crate) leader: Option<ScoredLine<M>>,
    /// The moves that may be played, with the nodes spent on each.
    efforts: Vec<(M, u64)>,
}

impl<M: Copy + PartialEq> Root<M> {
    pub(crate) fn new(moves: &[M]) -> Self {
        let efforts = moves.iter().map(|&mv| (mv, 0)).collect();
        Self {
            depth: 0,
            has_move: false,
            pv_move: None,
            mean_score: 0,
            mating_iterations: 0,
            selective_depth: 0,
            taken: Vec::new(),
            leader: None,
            efforts,
        }
    }

    pub(crate) fn begin_iteration(&mut self, depth: i32) {
        self.has_move = self.depth > 0;
        self.depth = depth;
        self.selective_depth = 1;
        self.taken.clear();
    }

    pub(crate) fn end_iteration(&mut self, score: Score) {
        self.mating_iterations += i32::from(score::moves_to_mate(score).is_some());
        self.mean_score = if self.has_move { (self.mean_score + score) / 2 } else { score };
    }

    /// Extensions stop at twice the iteration's depth, or they could feed each other without end.
    #[inline(always)]
    pub(crate) fn may_extend_at(&self, ply: usize) -> bool {
        ply < 2 * self.depth as usize
    }

    /// The most depth for a node at which only a shorter mate can matter. Nothing is pruned there, so a mate that turns
    /// up in a deep iteration would start an exhaustive search. This lets that search deepen by steps like any other.
    #[inline(always)]
    pub(crate) fn depth_against_mate(&self, alpha: Score, beta: Score, ply: usize) -> Option<i32> {
        let plies_left = score::mate_in(ply) - alpha.max(-beta);
        (alpha.max(-beta) > score::TABLEBASE_WIN).then_some(plies_left.max(0) + 2 + self.mating_iterations)
    }

    pub(crate) fn allows(&self, mv: M) -> bool {
        !self.taken.contains(&mv) && self.efforts.iter().any(|&(allowed, _)| allowed == mv)
    }

    #[inline(always)]
    pub(crate) fn reach(&mut self, ply: usize) {
        self.selective_depth = self.selective_depth.max(ply);
    }

    pub(crate) fn charge(&mut self, mv: M, nodes: u64) {
        if let Some((_, effort)) = self.efforts.iter_mut().find(|(allowed, _)| *allowed == mv) {
            *effort += nodes;
        }
    }

    /// The part of all nodes that went into this move.
    pub(crate) fn node_fraction(&self, mv: M) -> f64 {
        let effort = self.efforts.iter().find(|&&(allowed, _)| allowed == mv).map_or(0, |&(_, effort)| effort);
        effort as f64 / self.efforts.iter().map(|&(_, effort)| effort).sum::<u64>().max(1) as f64
    }

    pub(crate) fn lead_with(&mut self, moves: &[M], score: Score, beta: Score) {
        self.pv_move = moves.first().copied();
        let bound = if score >= beta { Bound::Lower } else { Bound::Exact };
        self.leader = Some(ScoredLine { score, bound, moves: moves.to_vec() });
    }
}
