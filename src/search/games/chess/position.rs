//! A position of chess, as the search sees it.

use crate::rules::chess::{Bitboard, Color, Move, Piece, Position, Role, Square};
use crate::search::games::SearchPosition;
use crate::search::ordering::{Butterfly, Counter, PieceTo, PriorMoves, hashed, sequence_key};
use crate::search::tunables;
use std::num::NonZeroU16;

const PIECE_TOS: usize = 13 * 64;

#[inline(always)]
pub(super) fn piece_to(piece: Piece, target: Square) -> PieceTo {
    PieceTo(((piece.index() + 1) * 64 + target.index()) as u16)
}

/// By side, origin, target, and whether those squares are under attack. The moves of one piece lie together, in few
/// cache lines.
#[inline(always)]
pub(super) fn butterfly(side: Color, threats: Bitboard, mv: Move) -> Butterfly {
    let origin = (side.index() * 2 + usize::from(threats.has(mv.from()))) * 64 + mv.from().index();
    Butterfly((origin * 128 + mv.to().index() * 2 + usize::from(threats.has(mv.to()))) as u16)
}

impl SearchPosition for Position {
    type Move = Move;
    type HistoryRow = [Counter; PIECE_TOS];
    const PIECE_TOS: usize = PIECE_TOS;

    #[inline(always)]
    fn side(&self) -> Color {
        self.side()
    }

    #[inline(always)]
    fn key(&self) -> u64 {
        self.key()
    }

    #[inline(always)]
    fn is_check(&self) -> bool {
        self.is_check()
    }

    #[inline(always)]
    fn plies_to_draw(&self) -> i32 {
        self.plies_to_draw()
    }

    #[inline(always)]
    fn idle_plies(&self) -> usize {
        self.halfmove_clock().into()
    }

    #[inline(always)]
    fn has_non_pawns(&self) -> bool {
        self.non_pawn_pieces(self.side()).any()
    }

    #[inline(always)]
    fn may_pass(&self) -> bool {
        self.has_non_pawns()
    }

    #[inline(always)]
    fn attacked_non_pawns(&self) -> i32 {
        (self.threats() & self.non_pawn_pieces(self.side())).count() as i32
    }

    #[inline(always)]
    fn pack(mv: Move) -> Option<NonZeroU16> {
        NonZeroU16::new(mv.bits())
    }

    #[inline(always)]
    fn unpack(&self, bits: NonZeroU16) -> Option<Move> {
        let mv = Move::from_bits(bits.get())?;
        if self.is_legal(mv) { Some(mv) } else { None }
    }

    #[inline(always)]
    fn is_quiet(&self, mv: Move) -> bool {
        mv.is_quiet()
    }

    /// A bare king's capture can turn a sure loss into a draw.
    #[inline(always)]
    fn is_momentous(&self, mv: Move) -> bool {
        mv.promotion() == Some(Role::Queen) || !self.by_color(self.side()).has_several()
    }

    #[inline(always)]
    fn is_recapture(&self, mv: Move, last: PieceTo) -> bool {
        self.piece_on(mv.to()).is_some_and(|victim| piece_to(victim, mv.to()) == last)
    }

    #[inline(always)]
    fn victim_value(&self, mv: Move) -> i32 {
        self.victim(mv).map_or(0, Role::value)
    }

    #[inline(always)]
    fn gives_direct_check(&self, mv: Move) -> bool {
        self.gives_direct_check(mv)
    }

    #[inline(always)]
    fn see_at_least(&self, mv: Move, threshold: i32) -> bool {
        self.see_at_least(mv, threshold)
    }

    #[inline(always)]
    fn piece_to(&self, mv: Move) -> PieceTo {
        piece_to(self.mover(mv), mv.to())
    }

    #[inline(always)]
    fn butterfly(&self, mv: Move) -> Butterfly {
        butterfly(self.side(), self.threats(), mv)
    }

    /// The victim, and whether it is defended. No move takes a king, so that serves the promotions that take nothing.
    #[inline(always)]
    fn capture_kind(&self, mv: Move) -> usize {
        self.victim(mv).unwrap_or(Role::King).index() * 2 + usize::from(self.threats().has(mv.to()))
    }

    #[inline(always)]
    fn pawn_key(&self) -> u64 {
        self.pawn_key()
    }

    #[inline(always)]
    fn correction_keys(&self, prior: PriorMoves) -> impl IntoIterator<Item = (u64, i32)> {
        let minors = self.role(Role::Knight) | self.role(Role::Bishop) | self.role(Role::King);
        let threatened = self.threats() & self.by_color(self.side());
        [
            (self.pawn_key(), tunables::pawn_correction()),
            (self.piece_key(Color::White), tunables::piece_correction()),
            (self.piece_key(Color::Black), tunables::piece_correction()),
            (sequence_key::<Self>(prior), tunables::sequence_correction()),
            (hashed(minors.0), tunables::minor_correction()),
            (hashed(threatened.0), tunables::threat_correction()),
        ]
    }
}
