//! The rules of the other games of the chess family, and one face for them and chess. A game is mostly data, in
//! `catalogue`. Nothing here knows of the engine.

mod attacks;
mod board;
mod catalogue;
mod cells;
mod fen;
mod game;
mod geometry;
mod kind;
mod movegen;
mod perpetual;
mod piece;
mod playable;
mod reach;
mod rules;
mod survey;
#[cfg(test)]
mod tests;
mod xiangqi_notation;

pub(crate) use board::{Board, Move, Special, Turn};
pub(crate) use cells::Cells;
pub(crate) use game::Game;
pub(crate) use geometry::{Variant, slot};
pub(crate) use kind::{AnyGame, Kind, with_game};
pub(crate) use piece::{Cell, KINDS, KING, MOST_CELLS, PAWN, Piece};
pub(crate) use playable::{DEEPEST_PERFT, Playable, Spelling};
pub(crate) use rules::{Layout, Man, Mode, Rules, Shape};
pub(crate) use survey::{Army, Officer};
pub(crate) use xiangqi_notation::Script;
