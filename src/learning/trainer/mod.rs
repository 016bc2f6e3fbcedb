//! Teaching a network and its policy from stored games.

pub(crate) mod descent;
mod error_model;
mod fan_out;
pub(crate) mod feed;
pub(crate) mod first_network;
pub(crate) mod job;
pub(crate) mod model;
mod optimiser;
pub(crate) mod policy_model;
pub(crate) mod samples;
mod slab;
mod slopes;
mod tail;
#[cfg(test)]
mod tests;
