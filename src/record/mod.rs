//! The record of a game as a tree of moves, and PGN.

mod pgn;
mod tree;

pub(crate) use pgn::{Passage, Splitter};
pub use pgn::{PgnError, PgnReader};
pub use tree::Record;
pub(crate) use tree::{Ply, Variation, command_in, without_command};
