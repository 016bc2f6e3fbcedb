//! The chess search under iterative deepening, taking turns with the mate prover when a mate is asked for.

use super::deepening::Deepening;
use super::limits::{Budget, Stopped};
use super::node::{Request, RootNode};
use super::report::{Line, Report};
use super::root::Root;
use super::score::{self, Bound, Score};
use super::searcher::Searcher;
use crate::chess::Move;
use crate::cpu::Cpu;
use std::ops::ControlFlow;

/// The prover's nodes for shortening a mate that is already short enough.
const SHORTENING_NODES: u64 = 20_000_000;
/// Once there is proved to be no mate, the search goes on to this depth for a move to play.
const FALLBACK_DEPTH: i32 = 12;

impl<C: Cpu> Deepening for Searcher<'_, C> {
    type Move = Move;

    fn root(&mut self) -> &mut Root<Move> {
        &mut self.root
    }

    fn search_root(&mut self, alpha: Score, beta: Score, depth: i32) -> Result<Score, Stopped> {
        self.search::<RootNode>(self.job.game.position(), Request { alpha, beta, depth, ply: 0, expects_cutoff: false })
    }

    fn budget(&self) -> Option<&Budget<'_>> {
        self.budget.as_ref()
    }

    fn total_nodes(&mut self) -> u64 {
        self.publish_nodes()
    }

    fn present(&self, report: Report<Move>) -> Report<Move> {
        self.job.present(report)
    }

    fn review(&mut self, report: &mut Report<Move>) -> ControlFlow<()> {
        let Some(mut prover) = self.prover.take() else { return ControlFlow::Continue(()) };
        if let Some(moves) = score::moves_to_mate(report.score()).filter(|&moves| moves > 0) {
            prover.note_mate(moves as u32);
        }
        // The prover gets twice the nodes of the ordinary search.
        let turn = (2 * self.nodes).saturating_sub(3 * prover.nodes);
        let mut allowance = if prover.has_mate() { SHORTENING_NODES } else { turn };
        let (job, moves) = (self.job, &self.job.root_moves);
        while let Some((length, moves)) = prover.work(job.game.position(), moves, allowance, &mut |nodes| {
            self.nodes += nodes;
            self.consult_budget()
        }) {
            report.lines = vec![Line { score: score::mate_in(2 * length as usize - 1), bound: Bound::Exact, moves }];
            allowance = SHORTENING_NODES;
        }
        let is_over = prover.has_mate() || (prover.is_finished() && report.depth >= FALLBACK_DEPTH);
        self.prover = Some(prover);
        if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
