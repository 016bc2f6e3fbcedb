//! Who attacks a cell, and whether a king is in check.

use super::board::{Board, Move};
use super::geometry::Cells;
use super::geometry::Ray;
use super::geometry::{Cell, KING, Piece};
use super::rules::Mode;
use crate::rules::chess::Color;

impl Board {
    /// The pieces of `side` that would attack a cell if only the right pieces stood between.
    #[inline(always)]
    pub(crate) fn aligned(&self, cell: Cell, side: Color) -> Cells {
        let sources = self.variant.vicinity(side, cell).sources.iter().zip(&self.by_kind);
        sources.fold(Cells::NONE, |found, (&sources, &pieces)| found | sources & pieces) & self.army(side)
    }

    /// Whether the piece on `from` attacks a cell, among these `occupied` ones.
    #[inline(always)]
    pub(crate) fn hits(&self, from: Cell, cell: Cell, occupied: Cells) -> bool {
        let Some(piece) = self.at(from) else { return false };
        self.variant.reach(piece, from).attacks(occupied).has(cell)
    }

    /// The pieces of `side` that attack a cell.
    pub(crate) fn attackers(&self, cell: Cell, side: Color) -> impl Iterator<Item = (Cell, Piece)> {
        let attacks = move |&from: &Cell| self.hits(from, cell, self.occupied());
        self.aligned(cell, side).filter(attacks).filter_map(|from| Some((from, self.at(from)?)))
    }

    /// A ray of the piece on `from` that leads to a cell.
    pub(crate) fn ray_to(&self, from: Cell, cell: Cell) -> Option<&'static Ray> {
        self.variant.rays(self.at(from)?, from).iter().find(|ray| ray.cells.contains(&cell))
    }

    /// The pieces that stand in a ray's way to a cell, from its start.
    pub(crate) fn screens(&self, ray: &Ray, cell: Cell) -> impl Iterator<Item = Piece> + Clone {
        let way = ray.gate.iter().chain(&ray.cells).take_while(move |&&each| each != cell);
        way.filter_map(|&each| self.at(each))
    }

    /// Whether the king of `side` would be in check on a cell.
    pub(super) fn is_unsafe(&self, cell: Cell, side: Color) -> bool {
        self.attackers(cell, !side).next().is_some()
            || self.is_glared_at(cell, !side, self.occupied())
            || (self.variant.rules.white_moves_twice && side == Color::Black && self.is_two_steps_from_white(cell))
    }

    /// Whether the king of `side` looks down an open file at a cell, among these `occupied` ones.
    #[inline]
    pub(crate) fn is_glared_at(&self, cell: Cell, side: Color, occupied: Cells) -> bool {
        let variant = self.variant;
        let king = self.kings[side];
        let is_open = |ray: &Ray| ray.cells.iter().find(|&&each| each == cell || occupied.has(each)) == Some(&cell);
        variant.kings_glare
            && variant.place(cell, side).0 == variant.place(king, side).0
            && variant.rays(Piece::new(side, KING), king).iter().any(|ray| ray.mode == Mode::Glare && is_open(ray))
    }

    #[cold]
    fn is_two_steps_from_white(&self, cell: Cell) -> bool {
        let mut board = self.clone();
        if let Some(king) = board.lift(self.kings[Color::Black]) {
            board.put(king, cell);
        }
        board.side = Color::White;
        board.candidates().into_iter().any(|mv| board.after(mv).attackers(cell, Color::White).next().is_some())
    }

    #[inline]
    pub(crate) fn is_in_check(&self, side: Color) -> bool {
        self.is_unsafe(self.kings[side], side)
    }

    #[inline]
    pub(crate) fn is_check(&self) -> bool {
        self.is_in_check(self.side)
    }

    /// The cells from which a piece would attack the enemy king, among these `occupied` ones.
    #[inline(always)]
    pub(crate) fn checking_cells(&self, piece: Piece, occupied: Cells) -> Cells {
        self.variant.approach(piece, self.kings[!piece.color()]).attacks(occupied)
    }

    /// Whether the piece that moves will itself attack the enemy king.
    pub(crate) fn checks_directly(&self, mv: Move) -> bool {
        let piece = self.mover(mv);
        self.variant.sources(piece, self.kings[!self.side]).has(mv.to)
            && self.checking_cells(piece, self.occupied() ^ Cells::of(mv.from)).has(mv.to)
    }

    /// Whether a move gives check in any way: also by leaving a line, or by becoming a cannon's screen. It takes the
    /// position's [`Self::snipers`].
    #[inline(always)]
    pub(crate) fn gives_check(&self, mv: Move, snipers: Cells) -> bool {
        let king = self.kings[!self.side];
        let occupied = self.occupied() ^ Cells::of(mv.from) | Cells::of(mv.to);
        self.checks_directly(mv) || (snipers & occupied).any(|from| self.hits(from, king, occupied))
    }

    /// The mover's pieces that are aligned with the enemy king.
    #[inline(always)]
    pub(crate) fn snipers(&self) -> Cells {
        self.aligned(self.kings[!self.side], self.side)
    }
}
