//! Learning: playing games, storing them, training on them, and the run that joins those.

pub(crate) mod data;
mod recipe;
mod run;
pub(crate) mod selfplay;
mod trainer;

pub(crate) use data::{census::Census, outside::files_in, scored_pgn::PgnTerms};
pub(crate) use run::{learner::learn, plan::Plan};
pub(crate) use selfplay::{job::SelfPlayJob, wdl_fit::fit_wdl};
pub(crate) use trainer::model::first_network;
