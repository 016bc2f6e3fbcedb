//! A position of any game, and how a move changes it.

use super::geometry::Cells;
use super::geometry::Variant;
use super::geometry::{Cell, KINDS, KING, MOST_CELLS, PAWN, Piece};
use super::rules::Castling;
use crate::random::scramble;
use crate::rules::chess::Color;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Special {
    None,
    /// To this kind.
    Promotion(u8),
    EnPassant,
    /// On the king's wing (0) or the queen's (1).
    Castle(u8),
}

/// A move of another game than chess. Its game spells it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub(crate) from: Cell,
    pub(crate) to: Cell,
    pub(crate) special: Special,
}

#[derive(Clone)]
pub(crate) struct Board {
    pub(crate) variant: &'static Variant,
    cells: [Option<Piece>; MOST_CELLS],
    by_side: [Cells; 2],
    pub(super) by_kind: [Cells; KINDS],
    pub(crate) kings: [Cell; 2],
    /// The worth of each side's pieces, pawns aside.
    pub(crate) forces: [i32; 2],
    /// Of where each side's pieces stand.
    pub(crate) army_keys: [u64; 2],
    pub(crate) side: Color,
    /// Whether White has made the first of two moves.
    pub(crate) is_second_move: bool,
    /// By [`Self::right`].
    pub(crate) rights: u8,
    /// A pawn that can legally be taken en passant.
    pub(crate) en_passant_pawn: Option<Cell>,
    pub(crate) idle_plies: u16,
    pub(crate) move_number: u32,
}

impl Board {
    pub(crate) fn empty(variant: &'static Variant) -> Self {
        Self {
            variant,
            cells: [None; MOST_CELLS],
            by_side: [Cells::NONE; 2],
            by_kind: [Cells::NONE; KINDS],
            kings: [0; 2],
            forces: [0; 2],
            army_keys: [0; 2],
            side: Color::White,
            is_second_move: false,
            rights: 0,
            en_passant_pawn: None,
            idle_plies: 0,
            move_number: 1,
        }
    }

    /// The bit for castling on a wing. The king's leap uses that of the king's wing.
    pub(crate) fn right(side: Color, wing: u8) -> u8 {
        1 << (2 * side as u8 + wing)
    }

    #[inline]
    pub(crate) fn at(&self, cell: Cell) -> Option<Piece> {
        self.cells[usize::from(cell)]
    }

    #[inline]
    pub(crate) fn army(&self, side: Color) -> Cells {
        self.by_side[side]
    }

    #[inline]
    pub(crate) fn pieces(&self, side: Color, kind: u8) -> Cells {
        self.by_side[side] & self.by_kind[usize::from(kind) % KINDS]
    }

    #[inline]
    pub(crate) fn occupied(&self) -> Cells {
        self.by_side[0] | self.by_side[1]
    }

    /// The cells and pieces of one side.
    #[inline]
    pub(crate) fn pieces_of(&self, side: Color) -> impl Iterator<Item = (Cell, Piece)> {
        self.army(side).filter_map(|cell| Some((cell, self.at(cell)?)))
    }

    /// For each cell: 0 if it is empty, or else 16 and its piece's index.
    #[inline]
    pub(crate) fn codes(&self) -> [u8; MOST_CELLS] {
        self.cells.map(|cell| cell.map_or(0, |piece| piece.0.get()))
    }

    pub(crate) fn has_bare_king(&self, side: Color) -> bool {
        self.forces[side] == 0 && self.pieces(side, PAWN).is_empty()
    }

    #[inline]
    pub(crate) fn key(&self) -> u64 {
        let state =
            [self.side as u8, self.is_second_move.into(), self.rights, self.en_passant_pawn.unwrap_or(0), 1, 0, 0, 0];
        self.army_keys[0] ^ self.army_keys[1] ^ scramble(u64::from_le_bytes(state))
    }

    /// The piece that a legal move moves.
    #[inline]
    pub(crate) fn mover(&self, mv: Move) -> Piece {
        self.at(mv.from).unwrap_or(Piece::new(self.side, PAWN))
    }

    #[inline]
    pub(crate) fn victim(&self, mv: Move) -> Option<Piece> {
        if mv.special == Special::EnPassant { Some(Piece::new(!self.side, PAWN)) } else { self.at(mv.to) }
    }

    #[inline]
    pub(crate) fn is_quiet(&self, mv: Move) -> bool {
        self.at(mv.to).is_none() && matches!(mv.special, Special::None | Special::Castle(_))
    }

    #[inline]
    pub(crate) fn put(&mut self, piece: Piece, cell: Cell) {
        self.cells[usize::from(cell)] = Some(piece);
        self.forces[piece.color()] += self.variant.force(piece);
        self.toggle(piece, cell);
        if piece.kind() == KING {
            self.kings[piece.color()] = cell;
        }
    }

    #[inline]
    pub(crate) fn lift(&mut self, cell: Cell) -> Option<Piece> {
        let piece = self.cells[usize::from(cell)].take()?;
        self.forces[piece.color()] -= self.variant.force(piece);
        self.toggle(piece, cell);
        Some(piece)
    }

    #[inline]
    fn toggle(&mut self, piece: Piece, cell: Cell) {
        self.by_side[piece.color()] ^= Cells::of(cell);
        self.by_kind[usize::from(piece.kind())] ^= Cells::of(cell);
        self.army_keys[piece.color()] ^= scramble(u64::from(piece.0.get()) << 8 | u64::from(cell));
    }

    /// The position after a move that may leave its own king attacked.
    #[inline]
    pub(crate) fn after(&self, mv: Move) -> Self {
        let mut next = self.clone();
        next.apply(mv);
        next
    }

    /// Plays such a move.
    #[inline]
    pub(crate) fn apply(&mut self, mv: Move) {
        let us = self.side;
        let piece = self.mover(mv);
        let rules = &self.variant.rules;
        self.lift(mv.from);
        let victim = self.lift(self.en_passant_pawn.filter(|_| mv.special == Special::EnPassant).unwrap_or(mv.to));
        self.put(if let Special::Promotion(kind) = mv.special { Piece::new(us, kind) } else { piece }, mv.to);
        if let (Special::Castle(wing), Castling::Rooks { targets, .. }) = (mv.special, rules.castling)
            && let Some(rook) = self.lift(self.corner(us, wing))
        {
            self.put(rook, self.variant.cell((targets[usize::from(wing)].1, 0), us));
        }
        self.turn_over();
        if victim.is_some() || (piece.is_pawn() && !rules.promotions.is_empty()) {
            self.idle_plies = 0;
        }
        if self.rights != 0 {
            self.revoke_rights(piece, mv);
        }
        if rules.has_en_passant
            && piece.is_pawn()
            && mv.special == Special::None
            && mv.from.abs_diff(mv.to) >= 2 * rules.shape.files
        {
            self.offer_en_passant(mv.to);
        }
    }

    /// Gives the move to whoever has it next.
    pub(crate) fn turn_over(&mut self) {
        self.is_second_move = self.variant.rules.white_moves_twice && self.side == Color::White && !self.is_second_move;
        self.move_number = self.move_number.saturating_add(self.side.pick(0, 1));
        self.side = if self.is_second_move { self.side } else { !self.side };
        self.en_passant_pawn = None;
        self.idle_plies = self.idle_plies.saturating_add(1);
    }

    pub(crate) fn corner(&self, side: Color, wing: u8) -> Cell {
        self.variant.cell((if wing == 0 { self.variant.rules.shape.files - 1 } else { 0 }, 0), side)
    }

    fn revoke_rights(&mut self, moved: Piece, mv: Move) {
        let both = |side| Self::right(side, 0) | Self::right(side, 1);
        if moved.kind() == KING {
            self.rights &= !both(moved.color());
        }
        if let Castling::Rooks { is_lost_by_check, .. } = self.variant.rules.castling {
            for (side, wing) in [(Color::White, 0), (Color::White, 1), (Color::Black, 0), (Color::Black, 1)] {
                if [mv.from, mv.to].contains(&self.corner(side, wing)) {
                    self.rights &= !Self::right(side, wing);
                }
            }
            if is_lost_by_check && self.is_check() {
                self.rights &= !both(self.side);
            }
        }
    }

    /// Records the pawn only if it can legally be taken, so that it never spoils a repetition.
    pub(crate) fn offer_en_passant(&mut self, pawn: Cell) {
        self.en_passant_pawn = Some(pawn);
        if !self.en_passant_moves().any(|mv| self.after_if_legal(mv).is_some()) {
            self.en_passant_pawn = None;
        }
    }
}

/// The key of a position that was left, and the move that left it.
#[derive(Clone, Copy)]
pub(crate) struct Turn {
    pub(crate) key: u64,
    pub(crate) mv: Move,
}
