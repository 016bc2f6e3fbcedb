//! Teaching a network and its policy from stored games.

pub(crate) mod descent;
mod error_model;
pub(crate) mod feed;
pub(crate) mod model;
mod optimiser;
pub(crate) mod policy_model;
pub(crate) mod samples;
mod slab;
