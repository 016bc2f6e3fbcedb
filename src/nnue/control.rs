//! Which squares each side attacks, for the [traits](super::traits).

use crate::chess::Role::{Bishop, King, Knight, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Color, Role, Square, attacks};

/// One side's men, and what they attack.
pub(super) struct Army {
    pub(super) color: Color,
    pub(super) king: Square,
    pub(super) all: Bitboard,
    /// By role.
    pub(super) men: [Bitboard; 6],
    pub(super) reach: [Bitboard; 6],
    pub(super) once: Bitboard,
    pub(super) twice: Bitboard,
    /// What a bishop and a rook would attack from the king's square.
    pub(super) king_diagonals: Bitboard,
    pub(super) king_orthogonals: Bitboard,
}

impl Army {
    #[inline(always)]
    pub(super) fn muster(color: Color, roles: &[Bitboard; 6], colors: &[Bitboard; 2]) -> Self {
        let (all, occupied) = (colors[color], colors[0] | colors[1]);
        let mut men = *roles;
        men.iter_mut().for_each(|men| *men &= all);
        let king = men[King].first();
        let mut army = Self {
            color,
            king,
            all,
            men,
            reach: [Bitboard::EMPTY; 6],
            once: Bitboard::EMPTY,
            twice: Bitboard::EMPTY,
            king_diagonals: attacks::bishop(king, occupied),
            king_orthogonals: attacks::rook(king, occupied),
        };
        army.cover(Pawn, attacks::pawns(color, men[Pawn]));
        army.cover(King, attacks::king(king));
        for square in men[Knight] {
            army.cover(Knight, attacks::knight(square));
        }
        for square in men[Bishop] {
            army.cover(Bishop, attacks::bishop(square, occupied));
        }
        // A man behind another on the same line backs it up.
        for square in men[Rook] {
            army.cover(Rook, attacks::rook(square, occupied ^ men[Rook] ^ men[Queen]));
        }
        for square in men[Queen] {
            army.cover(Queen, attacks::bishop(square, occupied) | attacks::rook(square, occupied));
        }
        army
    }

    #[inline(always)]
    fn cover(&mut self, role: Role, squares: Bitboard) {
        self.reach[role] |= squares;
        self.twice |= self.once & squares;
        self.once |= squares;
    }

    #[inline(always)]
    pub(super) fn minors(&self) -> Bitboard {
        self.men[Knight] | self.men[Bishop]
    }

    #[inline(always)]
    pub(super) fn officers(&self) -> Bitboard {
        self.all ^ self.men[Pawn] ^ self.men[King]
    }

    /// The squares that this side holds against `other`: they are not attacked, or it has more attackers there.
    #[inline(always)]
    pub(super) fn holds(&self, other: &Self) -> Bitboard {
        !other.once | self.twice & !other.twice & !other.reach[Pawn]
    }
}
