//! The searches that judge one move.

use super::judgement::{Mark, on_lichess_scale, winning_chances};
use crate::engine::{Engine, Evaluation, Line, Searchable};
use crate::rules::{AnyGame, AnyMove, Kind};
use crate::search::{Limits, Search};

/// Deep in a line the search has looked at little.
const LONGEST_LINE: usize = 12;
/// A second look takes this many times the effort for the best move, and for the one played.
const SECOND_LOOK: (u32, u32) = (3, 2);
/// With worse winning chances than these after its solution, a position makes no puzzle.
const LEAST_PUZZLE_CHANCES: f64 = 30.0;

/// The best move and the one played.
pub(super) struct Finding {
    pub(super) best: Line<AnyMove>,
    pub(super) played: Line<AnyMove>,
    pub(super) depth: u32,
    /// Whether the tablebases know the position.
    pub(super) is_looked_up: bool,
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
    /// Searches the position, and then the two moves together to the same depth.
    pub(super) fn first_look(&mut self, game: &AnyGame, played: AnyMove) -> Finding {
        let (mut lines, mut depth) = self.search(game, Search::new(self.effort));
        if let Some(&best) = lines[0].moves.first().filter(|&&best| best != played) {
            (lines, depth) = self.search(game, Search::new(self.effort.depth(depth)).moves([best, played]).multi_pv(2));
        }
        self.finding(game, &lines, played, depth)
    }

    /// It begins with an empty table, so that a mark and its reason follow from the position alone.
    pub(super) fn second_look(&mut self, game: &AnyGame, played: AnyMove) -> Finding {
        self.engine.new_game();
        let (mut lines, depth) = self.search(game, Search::new(self.times(SECOND_LOOK.0)));
        if lines[0].moves[0] != played {
            lines.extend(self.search(game, Search::new(self.times(SECOND_LOOK.1)).moves([played])).0);
        }
        self.finding(game, &lines, played, depth)
    }

    /// Every legal move, each beside the best of the same search.
    pub(super) fn all_moves(&mut self, game: &AnyGame, depth: u32) -> Vec<Finding> {
        let (lines, depth) = self.search(game, Search::new(self.times(4).depth(depth)).multi_pv(usize::MAX));
        lines.iter().map(|line| self.finding(game, &lines, line.moves[0], depth)).collect()
    }

    /// Whether every other move than the best would be a mistake, and that one is worth finding.
    pub(super) fn has_one_solution(&mut self, game: &AnyGame, best: &Line<AnyMove>) -> bool {
        let others = game.legal_moves().into_iter().filter(|&mv| mv != best.moves[0]);
        winning_chances(best.evaluation) >= LEAST_PUZZLE_CHANCES && {
            let (rivals, _) = self.search(game, Search::new(self.times(SECOND_LOOK.0)).moves(others));
            Mark::of(best.evaluation, rivals[0].evaluation) >= Some(Mark::Mistake)
        }
    }

    fn finding(&self, game: &AnyGame, lines: &[Line<AnyMove>], played: AnyMove, depth: u32) -> Finding {
        let played = lines.iter().find(|line| line.moves[0] == played).unwrap_or(&lines[0]);
        let best = if rank(played.evaluation) >= rank(lines[0].evaluation) { played } else { &lines[0] };
        let is_looked_up = matches!(game, AnyGame::Chess(game) if game.is_looked_up(self.engine));
        Finding { best: best.clone(), played: played.clone(), depth, is_looked_up }
    }

    fn times(&self, factor: u32) -> Limits {
        let Limits { nodes, move_time, .. } = self.effort;
        let nodes = nodes.map(|nodes| nodes.saturating_mul(factor.into()));
        Limits { nodes, move_time: move_time.map(|time| time.saturating_mul(factor)), ..self.effort }
    }

    /// The lines, best first and on the review's scale, and their depth.
    fn search(&mut self, game: &AnyGame, search: Search<AnyMove>) -> (Vec<Line<AnyMove>>, u32) {
        let analysis = self.engine.analyse_any(game, search.analysis(true), |_| {});
        let mut lines = analysis.lines().to_vec();
        for line in &mut lines {
            // A mate is shown to its end.
            line.moves.truncate(if matches!(line.evaluation, Evaluation::Mate(_)) { 60 } else { LONGEST_LINE });
            if game.kind() == Kind::Chess {
                line.evaluation = on_lichess_scale(line.evaluation);
            }
        }
        (lines, analysis.depth())
    }
}

/// Orders evaluations from the worst.
fn rank(evaluation: Evaluation) -> (i32, i32) {
    match evaluation {
        Evaluation::Centipawns(lead) => (0, lead),
        Evaluation::Mate(moves) => (if moves > 0 { 1 } else { -1 }, -moves),
    }
}
