//! How a position becomes the network's inputs.

use crate::rules::chess::{Color, Square};

/// One input for each piece on each square.
pub(crate) const INPUTS: usize = 12 * 64;
pub(crate) const OUTPUT_BUCKETS: usize = 8;

/// The output weights to use with this many pieces on the board.
#[inline(always)]
pub(crate) fn output_bucket(pieces: usize) -> usize {
    pieces.saturating_sub(1) / 4 % OUTPUT_BUCKETS
}

/// The set of input weights for each square of a side's king, on files a to d from its back rank up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct KingBuckets(pub(crate) [u8; 32]);

impl KingBuckets {
    pub(crate) const MOST: usize = 32;
    pub(crate) const ONE: Self = Self([0; 32]);
    /// Castled, at home, on the second rank, and abroad.
    #[rustfmt::skip]
    pub(crate) const FOUR: Self = Self([
        0, 0, 1, 1,  0, 0, 2, 2,  2, 2, 2, 2,  3, 3, 3, 3,  3, 3, 3, 3,  3, 3, 3, 3,  3, 3, 3, 3,  3, 3, 3, 3,
    ]);

    pub(crate) fn count(&self) -> usize {
        self.0.iter().max().map_or(1, |&last| usize::from(last) + 1)
    }

    #[inline(always)]
    pub(crate) fn orientation(&self, side: Color, king: Square) -> Orientation {
        let flip = side.pick(0, 56) | if king.file() >= 4 { 7 } else { 0 };
        let seen = Square::new(king.index() as u8 ^ flip);
        let bucket = self.0[usize::from(seen.rank() * 4 + seen.file()) % 32];
        Orientation { flip: u16::from(flip) | side.pick(0, 64), bucket: bucket.into() }
    }
}

/// How one side sees the board: as White, with its king on the queen's wing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Orientation {
    /// The bits of an input that swap colours, ranks and files.
    flip: u16,
    bucket: u16,
}

impl Orientation {
    pub(crate) const PER_BUCKET: usize = 4;

    /// A number below [`Self::PER_BUCKET`] times the number of buckets.
    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        usize::from(self.bucket) * Self::PER_BUCKET + usize::from(self.flip >> 5 & 2 | self.flip & 1)
    }

    /// The row of input weights for an input.
    #[inline(always)]
    pub(crate) fn row(self, input: u16) -> usize {
        usize::from(self.bucket) * INPUTS + usize::from(input ^ self.flip)
    }
}

#[inline(always)]
pub(crate) fn input(piece_index: usize, square: Square) -> u16 {
    (piece_index * 64 + square.index()) as u16
}
