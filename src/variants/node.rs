//! One node of the search.

use super::history::PieceTo;
use super::move_picker::{Stage, TtMove};
use crate::family::{Board, Move};
use crate::runtime::score::Score;
use crate::runtime::{Entry, Stopped};

pub(super) type Searched = Result<Score, Stopped>;

/// A win by the opponent's perpetual. It depends on the path, so it must not pass for a proved mate.
pub(super) const FORFEIT: Score = 25_000;

/// What is asked of a node.
#[derive(Clone, Copy)]
pub(super) struct Request<'b> {
    pub(super) board: &'b Board,
    pub(super) is_check: bool,
    pub(super) alpha: Score,
    pub(super) beta: Score,
    pub(super) depth: i32,
    pub(super) ply: usize,
    /// Whether it is expected to fail high.
    pub(super) is_cut_node: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Node<'b> {
    pub(super) board: &'b Board,
    pub(super) alpha: Score,
    pub(super) beta: Score,
    /// Zero in quiescence.
    pub(super) depth: i32,
    pub(super) ply: usize,
    pub(super) is_cut_node: bool,
    /// None in check.
    pub(super) eval: Option<Score>,
    pub(super) is_improving: bool,
    pub(super) tt: Entry<TtMove>,
    /// The last move, and the one before.
    pub(super) prior: [PieceTo; 2],
    /// The move that a test of singularity leaves out.
    pub(super) excluded: Option<TtMove>,
}

impl Node<'_> {
    pub(super) fn is_pv(&self) -> bool {
        self.beta - self.alpha > 1
    }
}

/// A move that is about to be searched.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub(super) mv: Move,
    /// Its place among the legal moves, from 1.
    pub(super) number: i32,
    pub(super) stage: Stage,
    /// Zero unless it is quiet.
    pub(super) history: i32,
}
