//! The alpha-beta search of chess. `alpha_beta` is its outline, and `node` has the types that its steps share.

mod alpha_beta;
mod history_updates;
mod mate_prover;
mod move_loop;
mod node;
mod ordering;
mod pruning;
mod quiescence;
mod root;
mod searcher;
mod setup;
mod singular_extension;
mod stack;
mod static_eval;
#[cfg(test)]
mod tests;
pub(crate) mod tunables;

pub(crate) use root::search;
pub(crate) use searcher::ThreadData;
pub(crate) use setup::Setup;
