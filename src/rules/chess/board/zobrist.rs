//! The random numbers whose exclusive-or is a position's key.

use super::{Bitboard, Piece, Square};
use crate::random::Random;

pub(crate) const BLACK_TO_MOVE: u64 = Random::new(1).next();

static PIECES: [[u64; 64]; 12] = keys(2);
/// For a rook that may castle, or an en passant target. The two never share a rank.
static RIGHTS: [u64; 64] = keys::<1>(3)[0];

const fn keys<const ROWS: usize>(seed: u64) -> [[u64; 64]; ROWS] {
    let mut random = Random::new(seed);
    let mut keys = [[0; 64]; ROWS];
    let mut entry = 0;
    while entry < ROWS * 64 {
        keys[entry / 64][entry % 64] = random.next();
        entry += 1;
    }
    keys
}

#[inline(always)]
pub(crate) fn piece(piece: Piece, square: Square) -> u64 {
    PIECES[piece][square]
}

#[inline(always)]
pub(crate) fn rights(squares: Bitboard) -> u64 {
    let mut key = 0;
    for square in squares {
        key ^= RIGHTS[square];
    }
    key
}
