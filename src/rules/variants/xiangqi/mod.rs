//! What only xiangqi has.

mod notation;
pub(super) mod perpetual;

pub(crate) use notation::Script;
