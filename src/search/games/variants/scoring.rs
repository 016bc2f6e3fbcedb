//! The order of the moves of the other games.

use super::position::{Position, piece_to};
use crate::cpu::{featured, with_best_cpu};
use crate::rules::variants::{Army, Board, Cells, KINDS, Move, Piece};
use crate::search::games::{ScoredMoves, SearchPosition};
use crate::search::ordering::{Histories, PriorMoves, STRIDE, ScoreQueue};
use crate::search::tunables;
use arrayvec::ArrayVec;

/// More than 32 pieces can have on the largest board.
const MAX_MOVES: usize = 1600;

/// Out of check, a move may turn out to be illegal. Its tag in the queue is its place in the list.
pub(in crate::search) struct VariantMoves {
    listed: ArrayVec<Move, MAX_MOVES>,
    queue: ScoreQueue<{ MAX_MOVES + STRIDE }>,
}

impl ScoredMoves<Position> for VariantMoves {
    #[inline(always)]
    fn new() -> Self {
        Self { listed: ArrayVec::new(), queue: ScoreQueue::new() }
    }

    /// In check most moves are illegal, and must not count as tried.
    fn pop(&mut self, position: &Position) -> Option<(Move, i32)> {
        with_best_cpu!(|cpu| featured!(cpu, {
            loop {
                let (index, score) = self.queue.pop()?;
                let mv = self.listed[usize::from(index)];
                if !position.is_check || position.board.after_if_legal(mv).is_some() {
                    return Some((mv, score));
                }
            }
        }))
    }

    fn keep_checks(&mut self, Position { board, .. }: &Position) {
        with_best_cpu!(|cpu| featured!(cpu, {
            let snipers = board.snipers();
            self.queue.retain(|index| board.gives_check(self.listed[usize::from(index)], snipers));
        }));
    }
}

impl VariantMoves {
    pub(super) fn list_noisy(&mut self, position: &Position, histories: &Histories<Position>) {
        with_best_cpu!(|cpu| featured!(cpu, {
            self.list::<true, false>(&position.board, |_, mv| {
                position.board.gain(mv) * tunables::gain_priority() + histories.noisy(position, mv) / 2
            });
        }));
    }

    /// Beside their history, safe checks and escapes from a cheaper piece come early.
    pub(super) fn list_quiets(&mut self, position: &Position, histories: &Histories<Position>, prior: PriorMoves) {
        let board = &position.board;
        with_best_cpu!(|cpu| featured!(cpu, {
            let histories = histories.quiet_histories(position, prior);
            let mut enemy = Army::default();
            enemy.muster(board, !board.side);
            let mut checks = [Cells::NONE; KINDS];
            for kind in (0..KINDS as u8).filter(|&kind| !board.pieces(board.side, kind).is_empty()) {
                checks[usize::from(kind)] =
                    board.checking_cells(Piece::new(board.side, kind), board.occupied()) & !enemy.once;
            }
            self.list::<false, true>(board, |piece, mv| {
                let dangers = enemy.harries(board, piece);
                let escape = i32::from(dangers.has(mv.from)) - i32::from(dangers.has(mv.to));
                histories.score(position.butterfly(mv), piece_to(piece, mv))
                    + i32::from(checks[usize::from(piece.kind())].has(mv.to)) * tunables::check_priority()
                    + 2 * escape * tunables::escape_priority()
            });
        }));
    }

    #[inline(always)]
    fn list<const NOISY: bool, const QUIET: bool>(&mut self, board: &Board, score: impl Fn(Piece, Move) -> i32) {
        self.listed.clear();
        self.queue.clear();
        board.generate::<NOISY, QUIET>(
            #[inline(always)]
            |piece, mv| {
                self.queue.push(self.listed.len() as u16, score(piece, mv));
                self.listed.push(mv);
            },
        );
        self.queue.seal();
    }
}
