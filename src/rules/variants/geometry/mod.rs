//! Cells, pieces and bitboards of any size, with the tables of where each piece goes.

mod cells;
mod piece;
mod reach;
mod tables;

pub(crate) use cells::Cells;
pub(crate) use piece::{Cell, KINDS, KING, MOST_CELLS, MOST_PIECES_A_SIDE, PAWN, Piece};
pub(crate) use reach::Ray;
pub(crate) use tables::{Variant, slot};
