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

    /// The army of the piece on `square`, and the other.
    #[inline(always)]
    pub(super) fn sides_at(&self, square: Square) -> (&Army, &Army) {
        let owner = usize::from(self.armies[Color::Black].all.has(square));
        (&self.armies[owner], &self.armies[1 - owner])
    }

    /// The index of the role of the piece on `square`.
    #[inline(always)]
    pub(super) fn role_at(&self, square: Square) -> usize {
        let [_, knights, bishops, rooks, queens, kings] = *self.roles;
        let bit = |pieces: Bitboard| usize::from(pieces.has(square));
        bit(knights | rooks | kings) + 2 * bit(bishops | rooks) + 4 * bit(queens | kings)
    }

    /// What the piece on `square` attacks. It has no branch, since the role cannot be foreseen.
    #[inline(always)]
    pub(super) fn sight(&self, color: Color, square: Square) -> Bitboard {
        let [pawns, knights, bishops, rooks, queens, _] = *self.roles;
        attacks::pawn(color, square).only_if(pawns.has(square))
            | attacks::knight(square).only_if(knights.has(square))
            | attacks::bishop(square, self.occupied).only_if((bishops | queens).has(square))
            | attacks::rook(square, self.occupied).only_if((rooks | queens).has(square))
    }

    /// The pieces of both sides that attack `square`. Sliders see through their like among the `transparent`.
    #[inline(always)]
    pub(super) fn attackers(&self, square: Square, transparent: Bitboard) -> Bitboard {
        let [_, knights, bishops, rooks, queens, kings] = *self.roles;
        let (diagonal, orthogonal) = (bishops | queens, rooks | queens);
        attacks::pawn(Color::White, square) & self.armies[Color::Black].pieces[Pawn]
            | attacks::pawn(Color::Black, square) & self.armies[Color::White].pieces[Pawn]
            | attacks::knight(square) & knights
            | attacks::king(square) & kings
            | attacks::bishop(square, self.occupied ^ diagonal & transparent) & diagonal
            | attacks::rook(square, self.occupied ^ orthogonal & transparent) & orthogonal
    }

    /// The class of the cheapest of `pieces`: pawn, minor, rook, queen, king, or none.
    #[inline(always)]
    pub(super) fn cheapest(&self, pieces: Bitboard) -> usize {
        first_class(self.roles, pieces)
    }
}

/// The first class whose set in `by_role` meets `squares`.
#[inline(always)]
fn first_class(by_role: &[Bitboard; 6], squares: Bitboard) -> usize {
    let [pawn, knight, bishop, rook, queen, king] = *by_role;
    let mut so_far = Bitboard::EMPTY;
    let mut class = 0;
    for set in [pawn, knight | bishop, rook, queen, king] {
        so_far |= set;
        class += usize::from((so_far & squares).is_empty());
    }
    class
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

    /// The class of the cheapest piece that attacks `square`.
    #[inline(always)]
    pub(super) fn cheapest_at(&self, square: Square) -> usize {
        first_class(&self.reach, square.bit())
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
