//! The rules of chess, Chess960 and double Chess960.

mod board;
pub(crate) mod chess960;
mod foreign;
mod game;
pub(crate) mod movegen;
mod moves;
mod notation;
pub(crate) mod perft;
mod position;
mod reversible;
mod see;
#[cfg(test)]
pub(crate) mod tests;

use board::zobrist;
pub(crate) use board::{Batch, Batches, Piece, attacks};
pub use board::{Bitboard, Color, Role, Square};
pub use game::Game;
pub use moves::Move;
pub(crate) use moves::{MAX_MOVES, MoveKind, MoveList};
pub use notation::algebraic::MoveError;
pub use notation::epd::Epd;
pub use notation::fen::FenError;
pub(crate) use notation::{descriptive, fen};
pub(crate) use position::FIFTY_MOVES;
pub use position::{CastlingRights, Position};
pub(crate) use reversible::pieces_moved;
