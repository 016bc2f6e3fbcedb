//! Moves and their legality, for any game.

use super::board::{Board, Move, Special};
use super::geometry::{Cell, KING, MOST_CELLS, PAWN, Piece};
use super::rules::{Castling, Mode};

impl Board {
    /// The position after a candidate move, if the move is legal.
    pub(crate) fn after_if_legal(&self, mv: Move) -> Option<Self> {
        Some(self.after(mv)).filter(|next| next.follows_legally(self))
    }

    /// Whether the candidate move that led here from `parent` is legal.
    #[inline]
    pub(crate) fn follows_legally(&self, parent: &Self) -> bool {
        if self.is_second_move { self.has_moves() } else { !self.is_in_check(parent.side) }
    }

    pub(crate) fn is_legal(&self, mv: Move) -> bool {
        self.candidates().contains(&mv) && self.after_if_legal(mv).is_some()
    }

    pub(crate) fn legal_moves(&self) -> Vec<Move> {
        self.candidates().into_iter().filter(|&mv| self.after_if_legal(mv).is_some()).collect()
    }

    pub(crate) fn has_moves(&self) -> bool {
        self.candidates().into_iter().any(|mv| self.after_if_legal(mv).is_some())
    }

    pub(crate) fn candidates(&self) -> Vec<Move> {
        let mut moves = Vec::with_capacity(64);
        self.generate::<true, true>(|_, mv| moves.push(mv));
        moves
    }

    /// Shows `visit` the noisy moves (captures and promotions), the quiet ones, or both, each with its piece. Some may leave
    /// the king in check.
    #[inline(always)]
    pub(crate) fn generate<const NOISY: bool, const QUIET: bool>(&self, mut visit: impl FnMut(Piece, Move)) {
        for kind in 0..self.variant.rules.piece_types.len() as u8 {
            for from in self.pieces(self.side, kind) {
                self.generate_for::<NOISY, QUIET>(from, Piece::new(self.side, kind), &mut visit);
            }
        }
        if NOISY && self.en_passant_pawn.is_some() {
            self.en_passant_moves().for_each(|mv| visit(Piece::new(self.side, PAWN), mv));
        }
        if QUIET && self.rights & (Self::right(self.side, 0) | Self::right(self.side, 1)) != 0 {
            self.moves_by_right().for_each(|mv| visit(Piece::new(self.side, KING), mv));
        }
    }

    #[inline(always)]
    fn generate_for<const NOISY: bool, const QUIET: bool>(
        &self,
        from: Cell,
        piece: Piece,
        visit: &mut impl FnMut(Piece, Move),
    ) {
        let scope = self.variant.reach(piece, from).scope(self.occupied());
        let captures = scope.attacks & self.army(!self.side);
        if !self.promotes(piece, from) {
            for to in captures.only_if(NOISY) | scope.moves.only_if(QUIET) {
                visit(piece, Move { from, to, special: Special::None });
            }
        } else if NOISY {
            for to in captures | scope.moves {
                for &kind in &self.variant.promotions {
                    visit(piece, Move { from, to, special: Special::Promotion(kind) });
                }
            }
        }
    }

    #[inline(always)]
    fn promotes(&self, piece: Piece, from: Cell) -> bool {
        let variant = self.variant;
        piece.is_pawn()
            && !variant.promotions.is_empty()
            && variant.place(from, self.side).1 + 2 == variant.rules.shape.ranks
    }

    /// The first candidate between two cells, which may be any numbers.
    pub(crate) fn candidate_between(&self, from: Cell, to: Cell) -> Option<Move> {
        let is_on_board = usize::from(from.max(to)) < MOST_CELLS;
        let piece = is_on_board.then(|| self.at(from))?.filter(|piece| piece.color() == self.side)?;
        let scope = self.variant.reach(piece, from).scope(self.occupied());
        if (scope.attacks & self.army(!self.side) | scope.moves).has(to) {
            let promotion = self.variant.promotions.first().filter(|_| self.promotes(piece, from));
            return Some(Move { from, to, special: promotion.map_or(Special::None, |&kind| Special::Promotion(kind)) });
        }
        self.en_passant_moves().chain(self.moves_by_right()).find(|mv| (mv.from, mv.to) == (from, to))
    }

    /// Castling, and the king's leap.
    fn moves_by_right(&self) -> impl Iterator<Item = Move> {
        let king = Piece::new(self.side, KING);
        let from = self.kings[self.side];
        let may_leap = self.variant.rules.castling == Castling::KingsLeap
            && self.rights & Self::right(self.side, 0) != 0
            && !self.is_check();
        let rays = if may_leap { self.variant.rays(king, from) } else { &[] };
        let leaps = rays.iter().filter(|ray| ray.mode == Mode::KingsLeap && self.at(ray.cells[0]).is_none());
        let leaps = leaps.map(move |ray| Move { from, to: ray.cells[0], special: Special::None });
        leaps.chain((0..2).filter_map(|wing| self.castle(wing)))
    }

    /// The captures of a pawn on any cell that it has just crossed.
    pub(crate) fn en_passant_moves(&self) -> impl Iterator<Item = Move> {
        let variant = self.variant;
        let us = self.side;
        self.en_passant_pawn.into_iter().flat_map(move |en_passant_pawn| {
            let (file, rank) = variant.place(en_passant_pawn, !us);
            (2..rank).map(move |crossed| variant.cell((file, crossed), !us)).flat_map(move |to| {
                let pawns = self.attackers(to, us).filter(|(_, piece)| piece.kind() == PAWN);
                pawns.map(move |(from, _)| Move { from, to, special: Special::EnPassant })
            })
        })
    }

    fn castle(&self, wing: u8) -> Option<Move> {
        let us = self.side;
        let from = self.kings[self.side];
        let Castling::Rooks { targets, .. } = self.variant.rules.castling else { return None };
        let rook = self.corner(us, wing);
        let to = self.variant.cell((targets[usize::from(wing)].0, 0), us);
        let is_possible = self.rights & Self::right(us, wing) != 0
            && (from.min(rook) + 1..from.max(rook)).all(|cell| self.at(cell).is_none())
            && (from.min(to)..=from.max(to)).all(|cell| cell == to || !self.is_unsafe(cell, us));
        is_possible.then_some(Move { from, to, special: Special::Castle(wing) })
    }

    /// The number of legal move sequences of `depth` plies, unless `is_stopped` says to give up.
    pub(crate) fn perft(&self, depth: u32, is_stopped: &dyn Fn() -> bool) -> Option<u64> {
        if depth == 0 {
            return Some(1);
        }
        crate::host::yield_now();
        if is_stopped() {
            return None;
        }
        self.candidates()
            .into_iter()
            .filter_map(|mv| self.after_if_legal(mv))
            .map(|next| next.perft(depth - 1, is_stopped))
            .sum()
    }
}
