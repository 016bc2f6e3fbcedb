//! A position of another game, as the search sees it.

use crate::rules::chess::Color;
use crate::rules::variants::{Board, KINDS, MOST_CELLS, Move, PAWN, Piece, Special};
use crate::search::games::SearchPosition;
use crate::search::ordering::{Butterfly, Counter, PieceTo, PriorMoves, sequence_key};
use crate::search::tunables;
use std::num::NonZeroU16;

const PIECE_TOS: usize = 2 * KINDS * MOST_CELLS + 1;
/// With no more than this in non-pawns, zugzwang is likely.
const LEAST_FORCE_TO_PASS: i32 = 700;

/// A board does not know whether it is check, and that takes long to work out.
#[derive(Clone)]
pub(in crate::search) struct Position {
    pub(super) board: Board,
    pub(super) is_check: bool,
}

impl Position {
    pub(super) fn new(board: Board) -> Self {
        Self { is_check: board.is_check(), board }
    }
}

#[inline(always)]
pub(super) fn piece_to(piece: Piece, mv: Move) -> PieceTo {
    PieceTo((piece.index() * MOST_CELLS + usize::from(mv.to) + 1) as u16)
}

impl SearchPosition for Position {
    type Move = Move;
    type HistoryRow = [Counter; PIECE_TOS];
    const PIECE_TOS: usize = PIECE_TOS;

    fn side(&self) -> Color {
        self.board.side
    }

    fn key(&self) -> u64 {
        self.board.key()
    }

    fn is_check(&self) -> bool {
        self.is_check
    }

    fn plies_to_draw(&self) -> i32 {
        self.board.plies_to_draw()
    }

    fn idle_plies(&self) -> usize {
        self.board.idle_plies.into()
    }

    fn has_non_pawns(&self) -> bool {
        self.board.forces[self.side()] > 0
    }

    fn may_pass(&self) -> bool {
        self.board.forces[self.side()] > LEAST_FORCE_TO_PASS && !self.has_double_moves()
    }

    fn has_double_moves(&self) -> bool {
        self.board.variant.rules.white_moves_twice
    }

    fn is_second_move(&self) -> bool {
        self.board.is_second_move
    }

    /// The two cells are all that the table has room for.
    fn pack(mv: Move) -> Option<NonZeroU16> {
        NonZeroU16::new(u16::from_le_bytes([mv.from, mv.to]))
    }

    fn unpack(&self, bits: NonZeroU16) -> Option<Move> {
        let [from, to] = bits.get().to_le_bytes();
        self.board.candidate_between(from, to)
    }

    fn is_quiet(&self, mv: Move) -> bool {
        self.board.is_quiet(mv)
    }

    fn is_momentous(&self, mv: Move) -> bool {
        matches!(mv.special, Special::Promotion(_)) || self.board.has_bare_king(self.side())
    }

    fn is_recapture(&self, mv: Move, last: PieceTo) -> bool {
        usize::from(last.0).checked_sub(1).is_some_and(|index| index % MOST_CELLS == usize::from(mv.to))
    }

    fn victim_value(&self, mv: Move) -> i32 {
        self.board.victim_value(mv)
    }

    fn gives_direct_check(&self, mv: Move) -> bool {
        self.board.checks_directly(mv)
    }

    fn see_at_least(&self, mv: Move, threshold: i32) -> bool {
        self.board.see_at_least(mv, threshold)
    }

    fn spares_checks(&self) -> bool {
        self.board.variant.confines_kings
    }

    fn is_spared(&self, mv: Move) -> bool {
        self.spares_checks() && self.board.gives_check(mv, self.board.snipers())
    }

    /// Kings have less room in these games than in chess.
    fn is_worth_a_sacrifice(&self, mv: Move) -> bool {
        self.board.checks_directly(mv)
    }

    #[inline(always)]
    fn piece_to(&self, mv: Move) -> PieceTo {
        piece_to(self.board.mover(mv), mv)
    }

    /// By side, origin and target. Only on the largest boards do moves share a place, and only unlike ones.
    #[inline(always)]
    fn butterfly(&self, mv: Move) -> Butterfly {
        Butterfly((u16::from(mv.from) * 113 + u16::from(mv.to)) * 2 + self.side().index() as u16)
    }

    #[inline(always)]
    fn capture_kind(&self, mv: Move) -> usize {
        self.board.victim(mv).map_or(0, |victim| victim.kind().into())
    }

    fn pawn_key(&self) -> u64 {
        (self.board.pieces(Color::White, PAWN) | self.board.pieces(Color::Black, PAWN)).key()
    }

    fn correction_keys(&self, prior: PriorMoves) -> impl IntoIterator<Item = (u64, i32)> {
        [
            (self.board.army_keys[Color::White], tunables::piece_correction()),
            (self.board.army_keys[Color::Black], tunables::piece_correction()),
            (sequence_key::<Self>(prior), tunables::sequence_correction()),
        ]
    }
}
