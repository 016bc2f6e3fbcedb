//! Games of the engine against itself.

pub(crate) mod datagen;
mod endings;
pub(crate) mod game;
pub(crate) mod job;
pub(crate) mod openings;
pub(crate) mod player;
mod theory;
pub(crate) mod wdl_fit;
