//! Cells and pieces, in any game.

use crate::rules::chess::Color;
use std::num::NonZeroU8;

/// A cell's number: along the ranks, from a1.
pub(crate) type Cell = u8;

pub(crate) const MOST_CELLS: usize = 144;
/// More than any game starts with, and few enough that scores cannot overflow.
pub(crate) const MOST_PIECES_A_SIDE: usize = 32;
pub(crate) const KINDS: usize = 8;
pub(crate) const KING: u8 = 0;
pub(crate) const PAWN: u8 = 1;

/// A kind of piece, which indexes its game's list, and a colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Piece(pub(crate) NonZeroU8);

impl Piece {
    #[inline]
    pub(crate) fn new(color: Color, kind: u8) -> Self {
        Self(NonZeroU8::new(16 | (color as u8) << 3 | kind).unwrap_or(NonZeroU8::MAX))
    }

    #[inline]
    pub(crate) fn index(self) -> usize {
        usize::from(self.0.get() & 15)
    }

    #[inline]
    pub(crate) fn kind(self) -> u8 {
        self.0.get() & 7
    }

    #[inline]
    pub(crate) fn color(self) -> Color {
        if self.0.get() & 8 == 0 { Color::White } else { Color::Black }
    }

    #[inline]
    pub(crate) fn is_pawn(self) -> bool {
        self.kind() == PAWN
    }
}
