//! The searches that judge one move.

use super::judgement::Mark;
use crate::engine::{Analysis, Engine, Line, Searchable};
use crate::rules::chess::{Game, Move};
use crate::search::{Limits, Search};

/// Deep in a line the search has looked at little.
const LONGEST_LINE: usize = 12;
/// A second look goes this many plies deeper, if it can within so many times the effort.
const SECOND_LOOK: (u32, u32) = (4, 8);

/// The best move and the one played, from one iteration of one search.
pub(super) struct Finding {
    pub(super) best: Line,
    pub(super) played: Line,
    pub(super) depth: u32,
    /// Whether the tablebases know the position.
    pub(super) is_looked_up: bool,
    /// Every legal move and whether it is good, for a reader who tries a mistake again.
    pub(super) tries: Vec<(Move, bool)>,
}

impl Finding {
    pub(super) fn mark(&self) -> Option<Mark> {
        Mark::of(self.best.evaluation, self.played.evaluation)
    }
}

pub(super) struct Examiner<'a> {
    pub(super) engine: &'a mut Engine,
    /// For the first search of a position.
    pub(super) effort: Limits,
}

impl Examiner<'_> {
    pub(super) fn examine(&mut self, game: &Game, played: Move) -> Finding {
        let first = self.look(game, played, self.effort);
        if first.mark() < Some(Mark::Mistake) {
            return first;
        }
        self.look(game, played, self.times(SECOND_LOOK.1).depth(first.depth + SECOND_LOOK.0))
    }

    /// A move is good if it would get no mark, and the review's own best move always is.
    pub(super) fn add_tries(&mut self, game: &Game, finding: &mut Finding) {
        let all = self.search(game, Search::new(self.times(4).depth(finding.depth)).multi_pv(usize::MAX));
        let is_good = |line: &Line| {
            let is_unmarked = Mark::of(finding.best.evaluation, line.evaluation).is_none();
            line.moves[0] == finding.best.moves[0] || (is_unmarked && line.moves[0] != finding.played.moves[0])
        };
        finding.tries = all.lines().iter().map(|line| (line.moves[0], is_good(line))).collect();
    }

    fn look(&mut self, game: &Game, played: Move, limits: Limits) -> Finding {
        let mut analysis = self.search(game, Search::new(limits));
        if let Some(best) = analysis.best_move().filter(|&best| best != played) {
            analysis = self.search(game, Search::new(limits.depth(analysis.depth())).moves([best, played]).multi_pv(2));
        }
        let lines = analysis.lines();
        let played = lines.iter().find(|line| line.moves[0] == played).unwrap_or(&lines[0]);
        let best = if played.evaluation == lines[0].evaluation { played } else { &lines[0] };
        let [best, played] = [best, played].map(|line| {
            let mut line = line.clone();
            // A mate is shown to its end.
            line.moves.truncate(if matches!(line.evaluation, crate::Evaluation::Mate(_)) { 60 } else { LONGEST_LINE });
            line
        });
        Finding {
            best,
            played,
            depth: analysis.depth(),
            is_looked_up: game.is_looked_up(self.engine),
            tries: Vec::new(),
        }
    }

    fn times(&self, factor: u32) -> Limits {
        let Limits { nodes, move_time, .. } = self.effort;
        let nodes = nodes.map(|nodes| nodes.saturating_mul(factor.into()));
        Limits { nodes, move_time: move_time.map(|time| time.saturating_mul(factor)), ..Limits::default() }
    }

    fn search(&mut self, game: &Game, search: Search<Move>) -> Analysis {
        self.engine.analyse(game, search.analysis(true), |_| {})
    }
}
