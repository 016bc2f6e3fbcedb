//! Syzygy endgame tablebases.

mod layout;
mod ranking;
mod set;
mod storage;

pub(crate) use ranking::Ranking;
pub(crate) use set::{Prober, Tablebases};
