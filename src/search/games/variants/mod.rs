//! The other games under the search: pseudo-legal moves, each game's own endings, and perpetuals.

mod position;
mod scoring;
#[cfg(test)]
mod tests;

use super::SearchGame;
use crate::cpu::Portable;
use crate::eval::Uncertainty;
use crate::eval::hand_made::Placement;
use crate::eval::nnue::{Network, VariantEvaluator};
use crate::eval::score::{self, DRAW, Score};
use crate::rules::AnyMove;
use crate::rules::Ending;
use crate::rules::variants::{Board, Game, Move, Turn, Variant};
use crate::search::iterative_deepening::IterativeDeepening;
use crate::search::ordering::{Histories, PriorMoves};
use crate::search::searcher::{Memory, Searcher};
use crate::search::table::TranspositionTable;
use crate::search::task::{EvalNoise, Haste, Report, ScoredLine, SearchMode};
use crate::search::threads::SearchThread;
use position::Position;
use scoring::VariantMoves;
use std::sync::Arc;

/// A win by the opponent's perpetual. It is decisive, but must not pass for a proved mate. These games have no
/// tablebases, so that score is free.
const FORFEIT: Score = score::TABLEBASE_WIN;

/// What a thread keeps from one search of a game to the next.
pub(crate) struct ThreadData {
    variant: &'static Variant,
    memory: Memory<Position>,
    placement: Placement,
    evaluator: Option<VariantEvaluator>,
}

impl ThreadData {
    fn new(variant: &'static Variant) -> Self {
        let memory = Memory::new().unwrap_or_else(|error| error.abort());
        Self { variant, memory, placement: Placement::new(variant), evaluator: None }
    }

    pub(crate) fn clear(&mut self) {
        self.memory.clear();
    }

    fn split(&mut self, game: &Game, noise: Option<EvalNoise>) -> (VariantLine<'_>, &mut Memory<Position>) {
        let Self { memory, placement, evaluator, .. } = self;
        (VariantLine { noise, placement, evaluator, turns: game.turns.clone(), first_repeatable: 0 }, memory)
    }
}

/// One thread's whole search. Its data is replaced if that is another game's.
pub(crate) fn search(
    game: &Game,
    network: Option<&Arc<Network>>,
    mode: SearchMode,
    data: &mut Option<ThreadData>,
    thread: SearchThread<Move>,
) -> Report<Move> {
    data.take_if(|data| !std::ptr::eq(data.variant, game.variant()));
    let data = data.get_or_insert_with(|| ThreadData::new(game.variant()));
    if data.evaluator.as_ref().map(|evaluator| Arc::as_ptr(&evaluator.network)) != network.map(Arc::as_ptr) {
        data.evaluator = network.cloned().map(VariantEvaluator::new);
    }
    let (line, memory) = data.split(game, mode.noise);
    // Haste trusts a policy, which these games lack.
    let mode = SearchMode { haste: Haste::None, ..mode };
    Searcher::new(line, &Position::new(game.board.clone()), mode, memory, thread).iterative_deepening()
}

pub(crate) fn recall(table: &TranspositionTable, game: &Game) -> Option<(ScoredLine<AnyMove>, u32)> {
    super::recall(table, &Position::new(game.board.clone()))
}

pub(crate) fn score_without_moves(board: &Board, ply: usize) -> Score {
    final_score(board, board.ending_without_moves(), score::mate_in(ply))
}

/// The mover's score in an ended game.
fn final_score(board: &Board, ending: Ending, win: Score) -> Score {
    ending.winner.map_or(DRAW, |winner| if winner == board.side { win } else { -win })
}

struct VariantLine<'a> {
    noise: Option<EvalNoise>,
    placement: &'a Placement,
    evaluator: &'a mut Option<VariantEvaluator>,
    /// The game and the current line.
    turns: Vec<Turn>,
    /// The first of `turns` that the current position could repeat.
    first_repeatable: usize,
}

impl SearchGame for VariantLine<'_> {
    type Move = Move;
    type Position = Position;
    type Moves = VariantMoves;
    /// The time goes into listing moves and evaluating, which choose their own instructions.
    type Cpu = Portable;

    fn cpu(&self) -> Portable {
        Portable
    }

    fn list_noisy(&self, position: &Position, histories: &Histories<Position>, moves: &mut VariantMoves) {
        moves.list_noisy(position, histories);
    }

    fn list_quiets(
        &mut self,
        position: &Position,
        histories: &Histories<Position>,
        prior: PriorMoves,
        _: bool,
        moves: &mut VariantMoves,
    ) -> Option<i32> {
        moves.list_quiets(position, histories, prior);
        None
    }

    fn make_move(&mut self, position: &Position, mv: Move, child: &mut Position) -> bool {
        child.board.apply(mv);
        if !child.board.follows_legally(&position.board) {
            return false;
        }
        child.is_check = child.board.is_check();
        self.turns.push(Turn { key: position.board.key(), mv });
        true
    }

    fn unmake_move(&mut self) {
        self.turns.pop();
    }

    fn make_null_move(&mut self, position: &Position) -> (Position, usize) {
        let mut passed = position.clone();
        passed.board.turn_over();
        (passed, std::mem::replace(&mut self.first_repeatable, self.turns.len()))
    }

    fn unmake_null_move(&mut self, first_repeatable: usize) {
        self.first_repeatable = first_repeatable;
    }

    fn score_by_rule(&self, position: &Position, ply: usize) -> Option<Score> {
        let board = &position.board;
        if board.draw_by_rule().is_some() {
            return Some(self.score_if_mated(position, ply).unwrap_or(DRAW));
        }
        // A position from inside the search counts on its first return, and one from the game on its second.
        let key = board.key();
        let end = self.turns.len();
        let reach = end.saturating_sub(board.idle_plies.into()).max(self.first_repeatable)..end;
        let mut earlier = reach.rev().filter(|&index| self.turns[index].key == key);
        let first = earlier.next().filter(|&last| end - last < ply).or_else(|| earlier.next())?;
        Some(final_score(board, board.ending_by_repetition(&self.turns[first..]), FORFEIT))
    }

    fn score_without_moves(&self, position: &Position, ply: usize) -> Score {
        if position.is_check { score::mated_in(ply) } else { score_without_moves(&position.board, ply) }
    }

    fn score_if_mated(&self, position: &Position, ply: usize) -> Option<Score> {
        (!position.board.has_moves()).then(|| self.score_without_moves(position, ply))
    }

    fn depends_on_path(score: Score) -> bool {
        score.abs() == FORFEIT
    }

    fn raw_eval(&mut self, position: &Position, _: impl FnOnce(Score, Uncertainty) -> bool) -> (Score, Uncertainty) {
        let (eval, uncertainty) = position.board.evaluate(self.placement, self.evaluator.as_mut());
        let error = self.noise.map_or(0, |noise| noise.error([0, 1, 2].map(|part| position.board.key() ^ part)));
        (eval + error, uncertainty)
    }

    fn faded(position: &Position, raw_eval: Score) -> Score {
        raw_eval * (400 - Score::from(position.board.idle_plies.min(200))) / 400
    }
}
