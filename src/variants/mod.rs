//! The other games of the family. A game is mostly data, in `catalogue`; one board and one search serve them all.

mod board;
mod catalogue;
mod evaluation;
mod fen;
mod game;
mod geometry;
mod movegen;
mod ordering;
mod perpetual;
mod placement;
mod rules;
mod search;
#[cfg(test)]
mod tests;

pub(crate) use board::Move;
pub(crate) use catalogue::GAMES;
pub(crate) use game::Game;
pub(crate) use geometry::Variant;
pub(crate) use rules::{Layout, Shape};
pub(crate) use search::search;
