//! A batch of pieces of either colour, and what can be asked about each.

use super::army::{Army, Board};
use crate::cpu::Vector;
use crate::rules::chess::Role::{Bishop, Knight, Pawn, Queen, Rook};
use crate::rules::chess::{Batch, Bitboard, Color};

#[derive(Clone, Copy)]
pub(super) struct Pieces<'a, V> {
    pub(super) board: &'a Board<'a>,
    pub(super) batch: Batch<V>,
    /// The index of each one's colour.
    pub(super) owners: V,
}

impl<'a, V: Vector> Pieces<'a, V> {
    #[inline(always)]
    pub(super) fn new(board: &'a Board, batch: Batch<V>) -> Self {
        Self { board, batch, owners: (batch.bits() & batch.splat(board.armies[Color::Black].all)).any() }
    }

    /// What `set` gives for each one's army and the other.
    #[inline(always)]
    pub(super) fn set(self, set: impl Fn(&Army, &Army) -> Bitboard) -> V {
        let armies = &self.board.armies;
        if V::LANES == 1 {
            let owner = self.owners.lane(0) as usize;
            return self.batch.splat(set(&armies[owner % 2], &armies[!owner % 2]));
        }
        let [white, black] = armies;
        self.owners.select(self.batch.splat(set(black, white)), self.batch.splat(set(white, black)))
    }

    /// Not zero for those that stand on one of `squares`.
    #[inline(always)]
    pub(super) fn among(self, squares: Bitboard) -> V {
        self.batch.bits() & self.batch.splat(squares)
    }

    /// The index of each one's role.
    #[inline(always)]
    pub(super) fn roles(self) -> V {
        let [_, knights, bishops, rooks, queens, kings] = *self.board.roles;
        self.among(knights | rooks | kings).any()
            | self.owners.splat(2).only_if(self.among(bishops | rooks))
            | self.owners.splat(4).only_if(self.among(queens | kings))
    }

    /// Half of each one's rank, as its side sees it.
    #[inline(always)]
    pub(super) fn half_ranks(self) -> V {
        (self.batch.squares ^ self.owners.splat(56).only_if(self.owners)).shift_right(self.owners.splat(4))
    }

    /// Where a cheaper piece of the other side would attack each.
    #[inline(always)]
    pub(super) fn harried_squares(self) -> V {
        let [pawns, _, _, rooks, queens, _] = *self.board.roles;
        self.among(pawns).select(self.owners.splat(0), self.set(|_, them| them.harries[Knight]))
            | self.set(|_, them| them.harries[Rook]).only_if(self.among(rooks))
            | self.set(|_, them| them.harries[Queen]).only_if(self.among(queens))
    }

    /// What each attacks, unless it is a king.
    #[inline(always)]
    pub(super) fn sights(self) -> V {
        let (batch, roles, occupied) = (self.batch, self.board.roles, self.batch.splat(self.board.occupied));
        self.owners.select(batch.pawn(Color::Black), batch.pawn(Color::White)).only_if(self.among(roles[Pawn]))
            | batch.knight().only_if(self.among(roles[Knight]))
            | batch.bishop(occupied).only_if(self.among(roles[Bishop] | roles[Queen]))
            | batch.rook(occupied).only_if(self.among(roles[Rook] | roles[Queen]))
    }

    /// The pieces of both sides that attack each. Sliders see through their like among the `transparent`.
    #[inline(always)]
    pub(super) fn attackers(self, transparent: Bitboard) -> V {
        let Self { board, batch, .. } = self;
        let [_, knights, bishops, rooks, queens, kings] = *board.roles;
        let (diagonal, orthogonal) = (bishops | queens, rooks | queens);
        batch.pawn(Color::White) & batch.splat(board.armies[Color::Black].pieces[Pawn])
            | batch.pawn(Color::Black) & batch.splat(board.armies[Color::White].pieces[Pawn])
            | batch.knight() & batch.splat(knights)
            | batch.king() & batch.splat(kings)
            | batch.bishop(batch.splat(board.occupied ^ diagonal & transparent)) & batch.splat(diagonal)
            | batch.rook(batch.splat(board.occupied ^ orthogonal & transparent)) & batch.splat(orthogonal)
    }
}

/// The first class whose set in `by_role` meets `squares`: pawn, minor, rook, queen, king, or none.
#[inline(always)]
pub(super) fn first_class<V: Vector>(by_role: &[Bitboard; 6], squares: V) -> V {
    let [pawn, knight, bishop, rook, queen, king] = *by_role;
    let mut so_far = Bitboard::EMPTY;
    let mut class = squares.splat(5);
    for set in [pawn, knight | bishop, rook, queen, king] {
        so_far |= set;
        class = class - (squares & squares.splat(so_far.0)).any();
    }
    class
}
