//! Which cells each side attacks, and with what.

use super::board::Board;
use super::geometry::Cells;
use super::geometry::{Cell, KINDS, KING, MOST_PIECES_A_SIDE, PAWN, Piece};
use crate::rules::chess::Color;
use arrayvec::ArrayVec;

/// A piece that is neither king nor pawn.
pub(crate) struct NonPawn {
    pub(crate) cell: Cell,
    pub(crate) piece: Piece,
    pub(crate) attacks: Cells,
    /// The empty cells that it can move to, and the pieces of both sides that it bears on.
    pub(crate) range: Cells,
}

/// One side's pieces, and what they attack.
#[derive(Default)]
pub(crate) struct Army {
    pub(crate) non_pawns: ArrayVec<NonPawn, MOST_PIECES_A_SIDE>,
    /// By kind: what is attacked by that kind or by an earlier one other than the king.
    pub(crate) up_to: [Cells; KINDS],
    pub(crate) once: Cells,
    pub(crate) twice: Cells,
    /// Where an enemy pawn is not passed.
    pub(crate) pawn_shadows: Cells,
    /// By file, with a blank at each end: the rank of the hindmost pawn from this side's back rank, or 0.
    pub(crate) hindmost: [u8; 16],
}

impl Army {
    /// Fills in a blank army. It is too large to be handed back.
    #[inline(always)]
    pub(crate) fn muster(&mut self, board: &Board, side: Color) {
        let variant = board.variant;
        let occupied = board.occupied();
        for cell in board.pieces(side, PAWN) {
            let (file, rank) = variant.place(cell, side);
            let hindmost = &mut self.hindmost[usize::from(file + 1) % 16];
            *hindmost = hindmost.wrapping_sub(1).min(rank.wrapping_sub(1)).wrapping_add(1);
            self.cover(variant.vicinity(side, cell).pawn_attacks);
            self.pawn_shadows |= variant.vicinity(side, cell).pawn_shadow;
        }
        self.up_to[usize::from(PAWN)] = self.once;
        for kind in PAWN + 1..KINDS as u8 {
            let piece = Piece::new(side, kind);
            for cell in board.pieces(side, kind) {
                let scope = variant.reach(piece, cell).scope(occupied);
                self.cover(scope.attacks);
                let range = scope.moves | scope.attacks & occupied;
                self.non_pawns.push(NonPawn { cell, piece, attacks: scope.attacks, range });
            }
            self.up_to[usize::from(kind)] = self.once;
        }
        self.cover(variant.reach(Piece::new(side, KING), board.kings[side]).takes);
    }

    #[inline(always)]
    fn cover(&mut self, cells: Cells) {
        self.twice |= self.once & cells;
        self.once |= cells;
    }

    #[inline(always)]
    pub(crate) fn pawn_attacks(&self) -> Cells {
        self.up_to[usize::from(PAWN)]
    }

    /// Where a clearly cheaper piece of this army would attack `piece`.
    #[inline(always)]
    pub(crate) fn harries(&self, board: &Board, piece: Piece) -> Cells {
        self.up_to[board.variant.dearest_lesser_kind(piece) % KINDS]
    }

    /// The cells that this side holds against `other`: they are not attacked, or it has more attackers there.
    #[inline(always)]
    pub(crate) fn holds(&self, other: &Self) -> Cells {
        !other.once | self.twice & !other.twice & !other.pawn_attacks()
    }
}

impl Board {
    /// Fills in two blank armies.
    #[inline(always)]
    pub(crate) fn survey(&self, armies: &mut [Army; 2]) {
        for side in Color::BOTH {
            armies[side].muster(self, side);
        }
    }

    /// The pawns of `side` that no pawn of `enemy` can stop from promoting.
    #[inline(always)]
    pub(crate) fn passers(&self, side: Color, enemy: &Army) -> Cells {
        (self.pieces(side, PAWN) & !enemy.pawn_shadows).only_if(!self.variant.promotions.is_empty())
    }
}
