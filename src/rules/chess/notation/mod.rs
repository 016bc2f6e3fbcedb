//! Positions and moves as text.

pub(super) mod algebraic;
pub(crate) mod descriptive;
pub(crate) mod epd;
pub(crate) mod fen;
mod illegal;
mod languages;
