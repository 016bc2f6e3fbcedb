//! A position of any game, and how a move changes it.

use super::geometry::Variant;
use super::rules::Castling;
use crate::chess::Color;
use crate::random::scramble;
use std::num::NonZeroU8;

/// A cell's number: along the ranks, from a1.
pub(super) type Cell = u8;

pub(super) const MOST_CELLS: usize = 144;
pub(super) const KINDS: usize = 8;
pub(super) const KING: u8 = 0;
pub(super) const PAWN: u8 = 1;

/// A kind of man, which indexes its game's list, and a colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Piece(NonZeroU8);

impl Piece {
    #[inline]
    pub(super) fn new(color: Color, kind: u8) -> Self {
        Self(NonZeroU8::new(16 | (color as u8) << 3 | kind).unwrap_or(NonZeroU8::MAX))
    }

    #[inline]
    pub(super) fn index(self) -> usize {
        usize::from(self.0.get() & 15)
    }

    #[inline]
    pub(super) fn kind(self) -> u8 {
        self.0.get() & 7
    }

    #[inline]
    pub(super) fn color(self) -> Color {
        if self.0.get() & 8 == 0 { Color::White } else { Color::Black }
    }

    #[inline]
    pub(super) fn is_pawn(self) -> bool {
        self.kind() == PAWN
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Special {
    None,
    /// To this kind.
    Promotion(u8),
    EnPassant,
    /// On the king's wing (0) or the queen's (1).
    Castle(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Move {
    pub(super) from: Cell,
    pub(super) to: Cell,
    pub(super) special: Special,
}

#[derive(Clone)]
pub(super) struct Board {
    pub(super) variant: &'static Variant,
    cells: [Option<Piece>; MOST_CELLS],
    /// Each side's cells, as bits.
    men: [[u64; 3]; 2],
    pub(super) kings: [Cell; 2],
    /// The worth of each side's men, pawns aside.
    pub(super) forces: [i32; 2],
    men_key: u64,
    pub(super) side: Color,
    /// Whether White has made the first of two moves.
    pub(super) is_second_move: bool,
    /// By [`Self::right`].
    pub(super) rights: u8,
    /// A pawn that can legally be taken en passant.
    pub(super) rusher: Option<Cell>,
    pub(super) idle_plies: u16,
    pub(super) move_number: u32,
}

impl Board {
    pub(super) fn empty(variant: &'static Variant) -> Self {
        Self {
            variant,
            cells: [None; MOST_CELLS],
            men: [[0; 3]; 2],
            kings: [0; 2],
            forces: [0; 2],
            men_key: 0,
            side: Color::White,
            is_second_move: false,
            rights: 0,
            rusher: None,
            idle_plies: 0,
            move_number: 1,
        }
    }

    /// The bit for castling on a wing. The king's leap uses that of the king's wing.
    pub(super) fn right(side: Color, wing: u8) -> u8 {
        1 << (2 * side as u8 + wing)
    }

    #[inline]
    pub(super) fn at(&self, cell: Cell) -> Option<Piece> {
        self.cells[usize::from(cell)]
    }

    /// The cells and men of one side.
    #[inline]
    pub(super) fn men(&self, side: Color) -> impl Iterator<Item = (Cell, Piece)> {
        let (mut words, mut word) = (self.men[side], 0);
        std::iter::from_fn(move || {
            while *words.get(word)? == 0 {
                word += 1;
            }
            let cell = word as Cell * 64 + words[word].trailing_zeros() as Cell;
            words[word] &= words[word] - 1;
            Some((cell, self.at(cell)?))
        })
    }

    pub(super) fn has_bare_king(&self, side: Color) -> bool {
        self.forces[side] == 0 && self.men(side).nth(1).is_none()
    }

    #[inline]
    pub(super) fn key(&self) -> u64 {
        let state = [self.side as u8, self.is_second_move.into(), self.rights, self.rusher.unwrap_or(0), 1, 0, 0, 0];
        self.men_key ^ scramble(u64::from_le_bytes(state))
    }

    /// The man that a legal move moves.
    #[inline]
    pub(super) fn mover(&self, mv: Move) -> Piece {
        self.at(mv.from).unwrap_or(Piece::new(self.side, PAWN))
    }

    #[inline]
    pub(super) fn victim(&self, mv: Move) -> Option<Piece> {
        if mv.special == Special::EnPassant { Some(Piece::new(!self.side, PAWN)) } else { self.at(mv.to) }
    }

    #[inline]
    pub(super) fn is_quiet(&self, mv: Move) -> bool {
        self.at(mv.to).is_none() && matches!(mv.special, Special::None | Special::Castle(_))
    }

    #[inline]
    pub(super) fn put(&mut self, piece: Piece, cell: Cell) {
        self.cells[usize::from(cell)] = Some(piece);
        self.forces[piece.color()] += self.variant.force(piece);
        self.toggle(piece, cell);
        if piece.kind() == KING {
            self.kings[piece.color()] = cell;
        }
    }

    #[inline]
    pub(super) fn lift(&mut self, cell: Cell) -> Option<Piece> {
        let piece = self.cells[usize::from(cell)].take()?;
        self.forces[piece.color()] -= self.variant.force(piece);
        self.toggle(piece, cell);
        Some(piece)
    }

    #[inline]
    fn toggle(&mut self, piece: Piece, cell: Cell) {
        self.men[piece.color()][usize::from(cell / 64)] ^= 1 << (cell % 64);
        self.men_key ^= scramble(u64::from(piece.0.get()) << 8 | u64::from(cell));
    }

    /// The position after a move that may leave its own king attacked.
    #[inline]
    pub(super) fn after(&self, mv: Move) -> Self {
        let (us, piece, rules, mut next) = (self.side, self.mover(mv), &self.variant.rules, self.clone());
        next.lift(mv.from);
        let victim = next.lift(self.rusher.filter(|_| mv.special == Special::EnPassant).unwrap_or(mv.to));
        next.put(if let Special::Promotion(kind) = mv.special { Piece::new(us, kind) } else { piece }, mv.to);
        if let (Special::Castle(wing), Castling::Rooks { targets, .. }) = (mv.special, rules.castling)
            && let Some(rook) = next.lift(self.corner(us, wing))
        {
            next.put(rook, self.variant.cell((targets[usize::from(wing)].1, 0), us));
        }
        next.turn_over();
        if victim.is_some() || (piece.is_pawn() && !rules.promotions.is_empty()) {
            next.idle_plies = 0;
        }
        if next.rights != 0 {
            next.revoke_rights(piece, mv);
        }
        if rules.has_en_passant
            && piece.is_pawn()
            && mv.special == Special::None
            && mv.from.abs_diff(mv.to) >= 2 * rules.shape.files
        {
            next.offer_en_passant(mv.to);
        }
        next
    }

    /// Gives the move to whoever has it next.
    pub(super) fn turn_over(&mut self) {
        self.is_second_move = self.variant.rules.white_moves_twice && self.side == Color::White && !self.is_second_move;
        self.move_number = self.move_number.saturating_add(self.side.pick(0, 1));
        self.side = if self.is_second_move { self.side } else { !self.side };
        (self.rusher, self.idle_plies) = (None, self.idle_plies.saturating_add(1));
    }

    pub(super) fn corner(&self, side: Color, wing: u8) -> Cell {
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
    pub(super) fn offer_en_passant(&mut self, pawn: Cell) {
        self.rusher = Some(pawn);
        if !self.en_passant_moves().any(|mv| self.after_if_legal(mv).is_some()) {
            self.rusher = None;
        }
    }
}
