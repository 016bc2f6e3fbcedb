//! The 64 squares.

use super::{Bitboard, Color, indexes_arrays};
use std::fmt;

/// A square. It displays as `e4`, and squares are ordered from a1 along the ranks to h8.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(u8);

impl Square {
    /// Takes the low six bits of `index`.
    #[inline(always)]
    pub(crate) const fn new(index: u8) -> Self {
        Self(index & 63)
    }

    #[inline(always)]
    pub(crate) const fn at(file: u8, rank: u8) -> Self {
        Self::new(rank * 8 + file)
    }

    /// Every square, from a1 along the ranks to h8.
    ///
    /// ```
    /// use scacchia::{Position, Square};
    ///
    /// let start = Position::default();
    /// assert_eq!(Square::all().filter_map(|square| start.piece_at(square)).count(), 32);
    /// assert_eq!(Square::from_coordinates(4, 3), Square::parse("e4"));
    /// ```
    pub fn all() -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator {
        (0..64).map(Self)
    }

    /// The square on a file and a rank, each from 0 to 7.
    pub fn from_coordinates(file: u8, rank: u8) -> Option<Self> {
        (file < 8 && rank < 8).then(|| Self::at(file, rank))
    }

    /// Reads a name such as `e4`.
    pub fn parse(text: &str) -> Option<Self> {
        match *text.as_bytes() {
            [file @ b'a'..=b'h', rank @ b'1'..=b'8'] => Some(Self::at(file - b'a', rank - b'1')),
            _ => None,
        }
    }

    /// From 0 for a1 to 63 for h8.
    #[inline(always)]
    pub const fn index(self) -> usize {
        (self.0 & 63) as usize
    }

    /// From 0 for the a-file to 7.
    #[inline(always)]
    pub const fn file(self) -> u8 {
        self.0 & 7
    }

    /// From 0 for the first rank to 7.
    #[inline(always)]
    pub const fn rank(self) -> u8 {
        self.0 >> 3
    }

    pub(crate) fn file_letter(self) -> char {
        char::from(b'a' + self.file())
    }

    #[inline(always)]
    pub(crate) const fn bit(self) -> Bitboard {
        Bitboard(1 << self.index())
    }

    #[inline(always)]
    pub(crate) const fn offset(self, step: i8) -> Self {
        Self::new(self.0.wrapping_add_signed(step))
    }

    /// The square as `side` sees it, with its own back rank first.
    #[inline(always)]
    pub(crate) fn seen_by(self, side: Color) -> Self {
        Self(self.0 ^ side.pick(0, 56))
    }

    /// The number of king moves to `other`.
    #[inline(always)]
    pub(crate) fn distance(self, other: Self) -> u8 {
        self.file().abs_diff(other.file()).max(self.rank().abs_diff(other.rank()))
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.file_letter(), self.rank() + 1)
    }
}

indexes_arrays!(Square, 64);
