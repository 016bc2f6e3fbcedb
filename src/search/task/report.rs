//! What a search has found so far, in its own units.

use crate::eval::score::{Bound, Score};
use std::time::Duration;

/// A line of play and its score.
#[derive(Clone, Debug)]
pub(crate) struct ScoredLine<M> {
    pub(crate) score: Score,
    pub(crate) bound: Bound,
    pub(crate) moves: Vec<M>,
}

/// How much work a search has done, on all its threads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// The positions searched.
    pub nodes: u64,
    /// The time taken.
    pub time: Duration,
    /// The thousandths of the transposition table that this search has filled.
    pub hashfull: u16,
    /// The positions found in tablebases.
    pub tablebase_hits: u64,
}

impl Statistics {
    /// The speed.
    pub fn nodes_per_second(&self) -> u64 {
        (self.nodes as f64 / self.time.as_secs_f64().max(1e-4)) as u64
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Report<M> {
    pub(crate) depth: i32,
    pub(crate) selective_depth: usize,
    /// Best first, and never empty. A line has no moves only if the game is over.
    pub(crate) lines: Vec<ScoredLine<M>>,
    /// Only the nodes are filled in if there is no observer.
    pub(crate) statistics: Statistics,
}

impl<M: Copy> Report<M> {
    /// The report of an answer that took no search.
    pub(crate) fn immediate(score: Score, moves: Vec<M>) -> Self {
        let depth = moves.len() as i32;
        let selective_depth = moves.len();
        let lines = vec![ScoredLine { score, bound: Bound::Exact, moves }];
        Self { depth, selective_depth, lines, statistics: Statistics::default() }
    }

    pub(crate) fn best_move(&self) -> Option<M> {
        self.lines[0].moves.first().copied()
    }

    pub(crate) fn score(&self) -> Score {
        self.lines[0].score
    }
}

/// News from a running search.
pub(crate) enum Event<M> {
    /// An iteration has ended and another follows, or a slow one has failed high or low.
    Lines(Report<M>),
    /// A slow search turns to another root move, which has this number from 1.
    CurrentMove { depth: i32, mv: M, number: usize },
    /// A slow search is still at work.
    Heartbeat(Statistics),
    /// It is proved that the mover has no mate in so many moves.
    NoMate(u32),
}

pub(crate) type Observer<'a, M> = Option<&'a dyn Fn(Event<M>)>;
