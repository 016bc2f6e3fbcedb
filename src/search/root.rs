//! What a search tracks about its root and its best lines. Every game of the family shares this.

use super::report::Line;
use super::score::{Bound, MAX_PLY, Score};

/// Depth 1 ignores the limits so that there is a move to play, unless it explodes past this many nodes.
const FIRST_ITERATION_NODES: u64 = 20_000;

pub(crate) struct Root<M> {
    /// The depth of the current iteration.
    pub(crate) depth: i32,
    /// The move to try first.
    pub(crate) hint: Option<M>,
    pub(super) line_count: usize,
    pub(super) deepest_ply: usize,
    /// The first moves of the better lines of this iteration.
    pub(super) taken: Vec<M>,
    /// The last line to raise alpha in this iteration.
    pub(super) leader: Option<Line<M>>,
    /// The moves that may be played, with the nodes spent on each.
    pub(super) efforts: Vec<(M, u64)>,
}

impl<M: Copy + PartialEq> Root<M> {
    /// There must be a move.
    pub(crate) fn new(moves: &[M], line_count: usize) -> Self {
        let (line_count, efforts) = (line_count.clamp(1, moves.len()), moves.iter().map(|&mv| (mv, 0)).collect());
        Self { depth: 0, hint: None, line_count, deepest_ply: 0, taken: Vec::new(), leader: None, efforts }
    }

    pub(crate) fn allows(&self, mv: M) -> bool {
        !self.taken.contains(&mv) && self.efforts.iter().any(|&(allowed, _)| allowed == mv)
    }

    /// Whether the best move is left out, so that the result is not the position's.
    pub(crate) fn is_restricted(&self) -> bool {
        !self.taken.is_empty()
    }

    pub(crate) fn may_stop(&self, nodes: u64) -> bool {
        self.depth > 1 || nodes > FIRST_ITERATION_NODES
    }

    #[inline(always)]
    pub(crate) fn reach(&mut self, ply: usize) {
        self.deepest_ply = self.deepest_ply.max(ply);
    }

    pub(crate) fn charge(&mut self, mv: M, nodes: u64) {
        if let Some((_, effort)) = self.efforts.iter_mut().find(|(allowed, _)| *allowed == mv) {
            *effort += nodes;
        }
    }

    /// The part of all nodes that went into this move.
    pub(super) fn share(&self, mv: M) -> f64 {
        let effort = self.efforts.iter().find(|&&(allowed, _)| allowed == mv).map_or(0, |&(_, effort)| effort);
        effort as f64 / self.efforts.iter().map(|&(_, effort)| effort).sum::<u64>().max(1) as f64
    }

    pub(crate) fn lead_with(&mut self, moves: &[M], score: Score, beta: Score) {
        self.hint = moves.first().copied();
        let bound = if score >= beta { Bound::Lower } else { Bound::Exact };
        self.leader = Some(Line { score, bound, moves: moves.to_vec() });
    }
}

/// The best line from each ply of the current one.
pub(crate) struct Lines<M>(Vec<Vec<M>>);

impl<M: Copy> Lines<M> {
    pub(crate) fn new() -> Self {
        Self(vec![Vec::new(); MAX_PLY + 2])
    }

    #[inline(always)]
    pub(crate) fn clear(&mut self, ply: usize) {
        self.0[ply].clear();
    }

    /// Makes `mv` and its child's line the best line at `ply`.
    pub(crate) fn extend(&mut self, ply: usize, mv: M) {
        if let [line, rest, ..] = &mut self.0[ply..] {
            line.clear();
            line.push(mv);
            line.extend_from_slice(rest);
        }
    }

    pub(crate) fn best(&self) -> &[M] {
        &self.0[0]
    }
}
