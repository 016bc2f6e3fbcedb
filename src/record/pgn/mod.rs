//! Portable Game Notation (PGN), as programs write it and as people type it.

mod parser;
mod reader;
mod splitter;
#[cfg(test)]
mod tests;
pub(super) mod tokens;
mod writer;

pub use reader::{PgnError, PgnReader};
pub(crate) use splitter::{Passage, Splitter};
