//! What a search has found so far. Every game of the family shares this, with its own type of move.

use super::score::{Bound, Score};
use std::time::Duration;

/// A line of play and its score.
#[derive(Clone, Debug)]
pub(crate) struct Line<M> {
    pub(crate) score: Score,
    pub(crate) bound: Bound,
    pub(crate) moves: Vec<M>,
}

impl<M: Copy> Line<M> {
    /// Drops the moves after the first that ends the game.
    pub(crate) fn end_where(&mut self, mut ends_game: impl FnMut(M) -> bool) {
        if let Some(last) = self.moves.iter().position(|&mv| ends_game(mv)) {
            self.moves.truncate(last + 1);
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Report<M> {
    pub(crate) depth: i32,
    pub(crate) deepest_ply: usize,
    /// Best first, and never empty. A line has no moves only if the game is over.
    pub(crate) lines: Vec<Line<M>>,
    pub(crate) nodes: u64,
    pub(crate) time: Duration,
    /// The share of the hash table in use, in thousandths.
    pub(crate) hashfull: u16,
    pub(crate) tablebase_hits: u64,
}

impl<M: Copy> Report<M> {
    /// The report of an answer that took no search.
    pub(crate) fn immediate(score: Score, moves: Vec<M>) -> Self {
        let (depth, deepest_ply) = (moves.len() as i32, moves.len());
        let lines = vec![Line { score, bound: Bound::Exact, moves }];
        Self { depth, deepest_ply, lines, nodes: 0, time: Duration::ZERO, hashfull: 0, tablebase_hits: 0 }
    }

    pub(crate) fn best_move(&self) -> Option<M> {
        self.lines[0].moves.first().copied()
    }

    pub(crate) fn score(&self) -> Score {
        self.lines[0].score
    }

    /// The same report with each line's moves in another form.
    pub(crate) fn map<T>(&self, convert: impl Fn(&[M]) -> Vec<T>) -> Report<T> {
        let lines =
            self.lines.iter().map(|line| Line { score: line.score, bound: line.bound, moves: convert(&line.moves) });
        let Self { depth, deepest_ply, nodes, time, hashfull, tablebase_hits, .. } = *self;
        Report { depth, deepest_ply, lines: lines.collect(), nodes, time, hashfull, tablebase_hits }
    }
}

impl<M> Report<M> {
    pub(crate) fn nodes_per_second(&self) -> u64 {
        (self.nodes as f64 / self.time.as_secs_f64().max(1e-4)) as u64
    }
}

/// Hears of each finished iteration, and last of the result.
pub(crate) type Observer<'a, M> = Option<&'a mut dyn FnMut(&Report<M>)>;
