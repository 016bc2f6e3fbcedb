//! Learning: self-play, training and the loop that joins them.

mod batch;
mod error_model;
pub(crate) mod games_file;
mod generation;
mod learner;
mod model;
pub(crate) mod openings;
mod optimiser;
mod player;
mod plot;
mod recipe;
mod run;
mod samples;
mod selfplay;
mod slab;
mod trainer;
mod wdl_fit;

pub(crate) use learner::{Plan, learn};
pub(crate) use wdl_fit::fit_wdl;
