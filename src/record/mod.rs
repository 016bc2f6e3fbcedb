//! The record of a game as a tree of moves, and PGN.

mod commands;
mod pgn;
mod tags;
mod tree;

pub(crate) use commands::{command_in, without_command};
pub(crate) use pgn::write_line;
pub use pgn::{PgnError, PgnReader};
pub use tree::{Ply, Record, Variation};
