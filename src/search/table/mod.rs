//! Where results are kept: the transposition table with its file, and the principal variation.

mod file;
mod pv;
mod transposition;

pub(super) use pv::PvTable;
pub(crate) use transposition::TranspositionTable;
pub(super) use transposition::{Entry, PackedMove, clock_key};
