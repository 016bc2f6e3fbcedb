//! What is looked up rather than searched.

mod book;
pub(crate) mod known_endings;
mod tablebases;

pub(crate) use book::Book;
pub(crate) use tablebases::{Prober, Ranking, Tablebases};
