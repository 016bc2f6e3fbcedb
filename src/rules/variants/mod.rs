//! The rules of the other games of the chess family. A game is mostly data, in `catalogue`.

mod attacks;
mod board;
pub(super) mod catalogue;
mod fen;
mod game;
mod geometry;
mod movegen;
mod rules;
mod see;
mod survey;
#[cfg(test)]
pub(crate) mod tests;
mod xiangqi;

pub(crate) use board::{Board, Move, Special, Turn};
pub(crate) use game::Game;
pub(crate) use geometry::{Cell, Cells, KINDS, KING, MOST_CELLS, PAWN, Piece, Variant, slot};
pub use rules::{Layout, Shape};
pub(crate) use rules::{Mode, PieceType, Rules};
pub(crate) use survey::{Army, NonPawn};
pub(crate) use xiangqi::Script;
