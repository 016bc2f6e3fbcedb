//! What is looked up rather than searched.

mod book;
pub(crate) mod known_endings;
mod openings;
mod repertoire;
mod tablebases;

pub use book::Book;
pub use openings::opening_name;
pub(crate) use tablebases::{Prober, Ranking, Tablebases};
