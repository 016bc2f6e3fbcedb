//! The chess search under iterative deepening, taking turns with the mate prover when a mate is asked for.

use super::node::{Request, RootNode, Searched};
use super::searcher::{Searcher, ThreadData};
use super::setup::Setup;
use crate::chess::Move;
use crate::cpu::{Cpu, with_best_cpu};
use crate::runtime::score::{self, Bound, Score};
use crate::runtime::{Haste, IterativeDeepening, Line, Report, SearchThread};
use std::ops::ControlFlow;

/// The prover's nodes for shortening a mate that is already short enough.
const SHORTENING_NODES: u64 = 20_000_000;
/// Once there is proved to be no mate, the search goes on to this depth for a move to play.
const FALLBACK_DEPTH: i32 = 12;
/// In self-play, the last move's search has left in the table what shallower iterations would find.
const FIRST_HASTY_DEPTH: i32 = 3;

/// One thread's whole search.
pub(crate) fn search(setup: &Setup, data: &mut ThreadData, thread: SearchThread<Move>) -> Report<Move> {
    with_best_cpu!(|cpu| Searcher::new(cpu, setup, data, thread).iterative_deepening())
}

impl<'a, C: Cpu> IterativeDeepening<'a> for Searcher<'a, C> {
    type Move = Move;

    fn thread(&mut self) -> &mut SearchThread<'a, Move> {
        &mut self.thread
    }

    fn search_root(&mut self, alpha: Score, beta: Score, depth: i32) -> Searched {
        self.search::<RootNode>(self.setup.game.position(), Request { alpha, beta, depth, ply: 0, is_cut_node: false })
    }

    fn first_depth(&self) -> i32 {
        if self.setup.manner.haste == Haste::None { 1 } else { FIRST_HASTY_DEPTH }
    }

    fn after_iteration(&mut self, report: &mut Report<Move>) -> ControlFlow<()> {
        let Some(mut prover) = self.prover.take() else { return ControlFlow::Continue(()) };
        if let Some(moves) = score::moves_to_mate(report.score()).filter(|&moves| moves > 0) {
            prover.note_mate(moves as u32);
        }
        // The prover gets twice the nodes of the ordinary search.
        let turn = (2 * self.thread.nodes).saturating_sub(3 * prover.nodes);
        let mut allowance = if prover.has_mate() { SHORTENING_NODES } else { turn };
        let (position, moves) = (self.setup.game.position(), &self.thread.job.root_moves);
        while let Some((length, moves)) = prover.work(position, moves, allowance, &mut |nodes| {
            self.thread.nodes += nodes;
            self.thread.check_limits_now()
        }) {
            report.lines = vec![Line { score: score::mate_in(2 * length as usize - 1), bound: Bound::Exact, moves }];
            allowance = SHORTENING_NODES;
        }
        let is_over = prover.has_mate() || (prover.is_finished() && report.depth >= FALLBACK_DEPTH);
        self.prover = Some(prover);
        if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
