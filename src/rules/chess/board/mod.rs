//! Squares, pieces and bitboards, with the tables of attacks and keys.

pub(crate) mod attacks;
mod batch;
mod bitboard;
mod magics;
mod piece;
mod rays;
mod square;
pub(super) mod zobrist;

pub(crate) use batch::{Batch, Batches};
pub use bitboard::Bitboard;
pub(crate) use piece::Piece;
pub use piece::{Color, Role};
pub use square::Square;

/// Lets a small type index an array of all its values, with no bounds check.
macro_rules! indexes_arrays {
    ($type:ty, $count:literal) => {
        impl<T> std::ops::Index<$type> for [T; $count] {
            type Output = T;

            #[inline(always)]
            fn index(&self, key: $type) -> &T {
                &self[key.index()]
            }
        }

        impl<T> std::ops::IndexMut<$type> for [T; $count] {
            #[inline(always)]
            fn index_mut(&mut self, key: $type) -> &mut T {
                &mut self[key.index()]
            }
        }
    };
}
use indexes_arrays;
