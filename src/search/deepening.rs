//! Iterative deepening with aspiration windows. Every game of the family shares this.

use super::limits::{Budget, Progress, Stopped};
use super::pace::Pace;
use super::report::{Line, Observer, Report};
use super::root::Root;
use super::score::{self, Bound, INFINITY, MAX_PLY, Score};
use super::tunables;
use std::ops::ControlFlow;

/// Shallower scores swing too much to aim a window at.
const FIRST_ASPIRATION_DEPTH: i32 = 4;

/// A search that can be run ever deeper.
pub(crate) trait Deepening: Sized {
    type Move: Copy + PartialEq;

    fn root(&mut self) -> &mut Root<Self::Move>;

    /// Searches the moves that the root allows, and tells it of each that raises alpha.
    fn search_root(&mut self, alpha: Score, beta: Score, depth: i32) -> Result<Score, Stopped>;

    /// None if only a failed `search_root` ends the search.
    fn budget(&self) -> Option<&Budget<'_>>;

    /// The nodes of all threads.
    fn total_nodes(&mut self) -> u64;

    /// Makes a report fit to show.
    fn present(&self, report: Report<Self::Move>) -> Report<Self::Move>;

    /// A chance to improve on an iteration's result, or to end the search.
    fn review(&mut self, _report: &mut Report<Self::Move>) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    /// Searches until a limit is reached. The observer hears of every iteration that another follows.
    fn deepen(&mut self, observer: &mut Observer<Self::Move>) -> Report<Self::Move> {
        let mut report = Report::immediate(score::DRAW, vec![self.root().efforts[0].0]);
        let mut pace = Pace::default();
        for depth in 1..=MAX_PLY as i32 {
            (self.root().depth, self.root().deepest_ply) = (depth, 1);
            let Ok(lines) = iterate(self, &report.lines) else {
                salvage(self.root(), &mut report);
                break;
            };
            (report.depth, report.deepest_ply, report.lines) = (depth, self.root().deepest_ply, lines);
            if self.review(&mut report).is_break() {
                break;
            }
            let (root, best_move, score) = (self.root(), report.lines[0].moves[0], report.score());
            let difficulty = pace.difficulty(best_move, score, depth, root.share(best_move), root.efforts.len() == 1);
            let progress = Progress { depth, nodes: self.total_nodes(), score, difficulty };
            if self.budget().is_some_and(|budget| !budget.allows_iteration_after(progress)) {
                break;
            }
            if let Some(observer) = observer {
                observer(&self.present(report.clone()));
            }
        }
        Report { nodes: self.total_nodes(), ..report }
    }
}

/// Finds the best lines at the current depth, each without the first moves of those before it.
fn iterate<S: Deepening>(search: &mut S, earlier: &[Line<S::Move>]) -> Result<Vec<Line<S::Move>>, Stopped> {
    let (mut lines, depth) = (Vec::new(), search.root().depth);
    search.root().taken.clear();
    for rank in 0..search.root().line_count {
        let expected = earlier.get(rank).filter(|_| depth > 1);
        search.root().hint = expected.map(|line| line.moves[0]);
        let line = aspire(search, expected.filter(|_| depth >= FIRST_ASPIRATION_DEPTH).map(|line| line.score))?;
        search.root().taken.push(line.moves[0]);
        lines.push(line);
    }
    lines.sort_by_key(|line| -line.score);
    Ok(lines)
}

/// Searches in a narrow window round the expected score, and widens it until the score falls inside.
fn aspire<S: Deepening>(search: &mut S, expected: Option<Score>) -> Result<Line<S::Move>, Stopped> {
    let (centre, full_depth) = (expected.unwrap_or(0), search.root().depth);
    let mut reach = expected.map_or(INFINITY, |_| tunables::aspiration_window() + centre * centre / 16_384);
    let (mut alpha, mut beta, mut depth) =
        ((centre - reach).max(-INFINITY), (centre + reach).min(INFINITY), full_depth);
    loop {
        let score = search.search_root(alpha, beta, depth)?;
        if score <= alpha {
            (alpha, beta, depth) = ((score - reach).max(-INFINITY), (alpha + beta) / 2 + 1, full_depth);
            search.root().leader = None;
        } else if score >= beta {
            // A move that fails high is good enough already, so it is confirmed more cheaply.
            beta = (score + reach).min(INFINITY);
            depth = (depth - i32::from(!score::is_decisive(score))).max(full_depth - 3).max(1);
        } else {
            return search.root().leader.take().ok_or(Stopped);
        }
        reach = (reach + reach / 2).min(INFINITY);
    }
}

/// Keeps what an unfinished iteration has shown about the best move.
fn salvage<M: Copy + PartialEq>(root: &mut Root<M>, report: &mut Report<M>) {
    let Some(leader) = root.leader.take().filter(|_| root.line_count == 1) else { return };
    let is_news = leader.bound == Bound::Exact || Some(leader.moves[0]) != report.best_move();
    // A loss is not proved until every move has been tried, and a proved win is not given up.
    if is_news && !score::is_loss(leader.score) && (leader.score > report.score() || !score::is_win(report.score())) {
        report.deepest_ply = report.deepest_ply.max(root.deepest_ply);
        report.lines = vec![leader];
    }
}
