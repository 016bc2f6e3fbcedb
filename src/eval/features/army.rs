//! Which squares each side attacks.

use crate::rules::chess::Role::{self, Bishop, King, Knight, Pawn, Queen, Rook};
use crate::rules::chess::attacks;
use crate::rules::chess::{Bitboard, Color, Square};

pub(crate) struct Board<'a> {
    pub(super) roles: &'a [Bitboard; 6],
    pub(super) occupied: Bitboard,
    pub(super) castling: Bitboard,
    pub(super) armies: [Army; 2],
}

impl<'a> Board<'a> {
    /// `castling` has the rooks that may still castle.
    #[inline(always)]
    pub(crate) fn survey(roles: &'a [Bitboard; 6], colors: &[Bitboard; 2], castling: Bitboard) -> Self {
        let armies = [Army::of(Color::White, roles, colors), Army::of(Color::Black, roles, colors)];
        Self { roles, occupied: colors[0] | colors[1], castling, armies }
    }
}

/// One side's pieces, and what they attack.
pub(super) struct Army {
    pub(super) color: Color,
    pub(super) king: Square,
    pub(super) all: Bitboard,
    /// By role.
    pub(super) pieces: [Bitboard; 6],
    pub(super) reach: [Bitboard; 6],
    /// By role: where a cheaper piece of this side would attack it.
    pub(super) harries: [Bitboard; 6],
    pub(super) once: Bitboard,
    pub(super) twice: Bitboard,
    /// What a bishop and a rook would attack from the king's square.
    pub(super) king_diagonals: Bitboard,
    pub(super) king_orthogonals: Bitboard,
}

impl Army {
    #[inline(always)]
    pub(super) fn of(color: Color, roles: &[Bitboard; 6], colors: &[Bitboard; 2]) -> Self {
        let all = colors[color];
        let occupied = colors[0] | colors[1];
        let mut pieces = *roles;
        pieces.iter_mut().for_each(|pieces| *pieces &= all);
        let king = pieces[King].first();
        let mut army = Self {
            color,
            king,
            all,
            pieces,
            reach: [Bitboard::EMPTY; 6],
            harries: [Bitboard::EMPTY; 6],
            once: Bitboard::EMPTY,
            twice: Bitboard::EMPTY,
            king_diagonals: attacks::bishop(king, occupied),
            king_orthogonals: attacks::rook(king, occupied),
        };
        army.cover(Pawn, attacks::pawns(color, pieces[Pawn]));
        army.cover(King, attacks::king(king));
        for square in pieces[Knight] {
            army.cover(Knight, attacks::knight(square));
        }
        for square in pieces[Bishop] {
            army.cover(Bishop, attacks::bishop(square, occupied));
        }
        // A piece behind another on the same line backs it up.
        for square in pieces[Rook] {
            army.cover(Rook, attacks::rook(square, occupied ^ pieces[Rook] ^ pieces[Queen]));
        }
        for square in pieces[Queen] {
            army.cover(Queen, attacks::bishop(square, occupied) | attacks::rook(square, occupied));
        }
        let by_pawns = army.reach[Pawn];
        let by_minors = army.reach[Pawn] | army.reach[Knight] | army.reach[Bishop];
        army.harries[1..5].copy_from_slice(&[by_pawns, by_pawns, by_minors, by_minors | army.reach[Rook]]);
        army
    }

    #[inline(always)]
    fn cover(&mut self, role: Role, squares: Bitboard) {
        self.reach[role] |= squares;
        self.twice |= self.once & squares;
        self.once |= squares;
    }

    #[inline(always)]
    pub(super) fn non_pawn_pieces(&self) -> Bitboard {
        self.all ^ self.pieces[Pawn] ^ self.pieces[King]
    }

    /// The squares that a non-pawn reaches, and from which it would attack the king of `other`.
    #[inline(always)]
    pub(super) fn checks_on(&self, other: &Self) -> Bitboard {
        attacks::knight(other.king) & self.reach[Knight]
            | other.king_diagonals & (self.reach[Bishop] | self.reach[Queen])
            | other.king_orthogonals & (self.reach[Rook] | self.reach[Queen])
    }

    /// The squares that this side holds against `other`: they are not attacked, or it has more attackers there.
    #[inline(always)]
    pub(super) fn holds(&self, other: &Self) -> Bitboard {
        !other.once | self.twice & !other.twice & !other.reach[Pawn]
    }
}
