//! Portable Game Notation (PGN), as programs write it and as people type it.

mod movetext;
mod reader;
#[cfg(test)]
mod tests;
mod tokens;
mod words;
mod writer;

pub use reader::{PgnError, PgnReader};
pub(crate) use writer::write_line;
