//! The threads of a search: their pool, what they share, and what each tracks for itself.

mod pool;
mod root;
mod shared;
#[cfg(test)]
mod tests;
mod thread;

pub(crate) use pool::{ThreadPool, search_threads};
pub(crate) use root::Root;
pub(crate) use shared::SharedSearch;
pub(crate) use thread::{SearchThread, Stopped};
