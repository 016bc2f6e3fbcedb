//! A run: generations of self-play and training, kept in a folder.

mod folder;
mod gate;
mod generation;
mod import;
pub(crate) mod learner;
pub(crate) mod plan;
