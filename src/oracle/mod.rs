//! What is looked up rather than searched.

mod book;
pub(crate) mod known_endings;
pub(crate) mod repertoire;
mod tablebases;

pub(crate) use book::Book;
pub(crate) use tablebases::{Prober, Ranking, Tablebases};
