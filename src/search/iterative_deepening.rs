//! Iterative deepening, MultiPV and aspiration windows.

use super::task::{Report, ScoredLine};
use super::threads::{Root, SearchThread, Stopped};
use super::time::{Iteration, Signs, Stability};
use super::tunables;
use crate::eval::score::{self, Bound, INFINITY, MAX_PLY, Score};
use crate::tunable::when;
use std::ops::ControlFlow;

/// Shallower scores swing too much to aim a window at.
const FIRST_ASPIRATION_DEPTH: i32 = 4;

/// A game's search, which can be run ever deeper.
pub(crate) trait IterativeDeepening<'a>: Sized {
    type Move: Copy + PartialEq + 'a;

    fn thread(&mut self) -> &mut SearchThread<'a, Self::Move>;

    /// Searches the moves that the root allows, and tells it of each that raises alpha.
    fn search_root(&mut self, alpha: Score, beta: Score, depth: i32) -> Result<Score, Stopped>;

    fn first_depth(&self) -> i32 {
        1
    }

    /// A chance to improve on an iteration's result, or to end the search.
    fn after_iteration(&mut self, _report: &mut Report<Self::Move>) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    /// Searches until a limit is reached.
    fn iterative_deepening(&mut self) -> Report<Self::Move> {
        let mut report = Report::immediate(score::DRAW, vec![self.thread().shared.root_moves[0]]);
        let mut stability = Stability::default();
        for depth in self.first_depth()..=MAX_PLY as i32 {
            self.thread().root.begin_iteration(depth);
            let earlier = if self.thread().root.has_move { &report.lines[..] } else { &[] };
            let Ok(lines) = multi_pv(self, earlier) else {
                keep_partial_result(self.thread(), &mut report);
                break;
            };
            report.depth = depth;
            report.selective_depth = self.thread().root.selective_depth;
            report.lines = lines;
            if self.after_iteration(&mut report).is_break() {
                break;
            }
            let thread = self.thread();
            let best_move = report.lines[0].moves[0];
            let score = report.score();
            let fall = thread.root.mean_score - score;
            thread.root.end_iteration(score);
            let signs = Signs {
                node_fraction: thread.root.node_fraction(best_move),
                fall,
                is_forced: thread.shared.root_moves.len() == 1,
            };
            let time_factor = stability.time_factor(best_move, score, depth, signs);
            let nodes = thread.publish_nodes();
            if !thread.allows_iteration_after(Iteration { depth, nodes, score, time_factor }) {
                break;
            }
            thread.announce_lines(&report);
        }
        self.thread().publish_nodes();
        report
    }
}

/// Finds the best lines at the current depth, each without the first moves of those before it.
fn multi_pv<'a, S: IterativeDeepening<'a>>(
    search: &mut S,
    earlier: &[ScoredLine<S::Move>],
) -> Result<Vec<ScoredLine<S::Move>>, Stopped> {
    let mut lines = Vec::new();
    let depth = search.thread().root.depth;
    for rank in 0..search.thread().shared.multi_pv {
        let expected = earlier.get(rank);
        search.thread().root.pv_move = expected.map(|line| line.moves[0]);
        let line = aspiration_search(search, expected.filter(|_| depth >= FIRST_ASPIRATION_DEPTH))?;
        search.thread().root.taken.push(line.moves[0]);
        lines.push(line);
    }
    lines.sort_by_key(|line| -line.score);
    Ok(lines)
}

/// Searches in a narrow window round the expected score, and widens it until the score falls inside.
fn aspiration_search<'a, S: IterativeDeepening<'a>>(
    search: &mut S,
    expected: Option<&ScoredLine<S::Move>>,
) -> Result<ScoredLine<S::Move>, Stopped> {
    let centre = expected.map_or(0, |line| window_centre(&search.thread().root, line.score));
    let full_depth = search.thread().root.depth;
    let mut delta = expected.map_or(INFINITY, |_| tunables::aspiration_window() + centre * centre / 16_384);
    let mut alpha = (centre - delta).max(-INFINITY);
    let mut beta = (centre + delta).min(INFINITY);
    let mut depth = full_depth;
    loop {
        let score = search.search_root(alpha, beta, depth)?;
        let thread = search.thread();
        let bound = Bound::of(score, alpha, beta);
        if bound == Bound::Exact {
            return thread.root.leader.take().ok_or(Stopped);
        }
        announce_failure(thread, score, bound, expected);
        if bound == Bound::Upper {
            (alpha, beta, depth) = ((score - delta).max(-INFINITY), (alpha + beta) / 2 + 1, full_depth);
            thread.root.leader = None;
        } else {
            // A move that fails high is good enough already, so it is confirmed more cheaply.
            beta = (score + delta).min(INFINITY);
            depth = (depth - i32::from(!score::is_decisive(score))).max(full_depth - 3).max(1);
        }
        delta = (delta + delta / 2).min(INFINITY);
    }
}

/// Scores swing from one iteration to the next, so the window of the best line leans towards their mean.
pub(super) fn window_centre<M>(root: &Root<M>, last: Score) -> Score {
    let is_steady = root.taken.is_empty() && !score::is_decisive(last) && !score::is_decisive(root.mean_score);
    last + when(is_steady, (root.mean_score - last) * tunables::aspiration_mean_trust() / 64)
}

/// Tells of a fail high or low. Under MultiPV clients want only whole blocks of lines.
fn announce_failure<M: Copy + PartialEq>(
    thread: &mut SearchThread<M>,
    score: Score,
    bound: Bound,
    expected: Option<&ScoredLine<M>>,
) {
    if thread.is_slow()
        && thread.shared.multi_pv == 1
        && let Some(line) = thread.root.leader.as_ref().or(expected)
    {
        let mut report = Report::immediate(score, line.moves.clone());
        report.depth = thread.root.depth;
        report.selective_depth = thread.root.selective_depth;
        report.lines[0].bound = bound;
        thread.announce_lines(&report);
    }
}

/// Keeps what an unfinished iteration has shown about the best move.
fn keep_partial_result<M: Copy + PartialEq>(thread: &mut SearchThread<M>, report: &mut Report<M>) {
    let Some(leader) = thread.root.leader.take().filter(|_| thread.shared.multi_pv == 1) else { return };
    let is_news = leader.bound == Bound::Exact || Some(leader.moves[0]) != report.best_move();
    // A loss is not proved until every move has been tried, and a proved win is not given up.
    if is_news && !score::is_loss(leader.score) && (leader.score > report.score() || !score::is_win(report.score())) {
        report.selective_depth = report.selective_depth.max(thread.root.selective_depth);
        report.lines = vec![leader];
    }
}
