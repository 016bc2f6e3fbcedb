//! Games in Portable Game Notation (PGN), as programs write it and as people type it.

mod parser;
mod reader;
mod record;
mod splitter;
#[cfg(test)]
mod tests;
mod tokens;
mod writer;

pub use reader::{PgnError, PgnReader};
pub use record::Record;
pub(crate) use record::{Ply, Variation, command_in, without_command};
pub(crate) use splitter::{Passage, Splitter};
