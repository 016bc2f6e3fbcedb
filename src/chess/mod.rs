//! The rules of chess, Chess960 and double Chess960. Nothing here knows of the engine.

pub(crate) mod attacks;
mod bitboard;
pub(crate) mod chess960;
mod foreign;
mod game;
mod magics;
pub(crate) mod movegen;
mod moves;
mod notation;
pub(crate) mod perft;
mod piece;
mod position;
mod rays;
mod reversible;
mod see;
mod square;
#[cfg(test)]
pub(crate) mod tests;
mod zobrist;

pub(crate) use bitboard::Bitboard;
pub use game::{Ending, Game};
pub use moves::Move;
pub(crate) use moves::{MAX_MOVES, MoveKind, MoveList};
pub use notation::algebraic::MoveError;
pub use notation::fen::FenError;
pub(crate) use notation::{descriptive, epd, fen};
pub(crate) use piece::Piece;
pub use piece::{Color, Role};
pub(crate) use position::FIFTY_MOVES;
pub use position::Position;
pub(crate) use reversible::men_moved;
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
