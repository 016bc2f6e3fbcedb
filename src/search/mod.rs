//! The alpha-beta search of chess. `alpha_beta` is its outline, and `node` has the types that its steps share.
//!
//! The steps that only judge a node or a move are pure functions, which the other games use too.

mod alpha_beta;
mod history_updates;
mod mate_prover;
mod move_loop;
mod node;
mod ordering;
pub(crate) mod pruning;
mod quiescence;
mod root;
mod searcher;
mod setup;
mod singular_extension;
mod stack;
mod static_eval;
mod tactics;
#[cfg(test)]
mod tests;
pub(crate) mod tunables;

pub(crate) use history_updates::{bonus, bonus_for_eval_swing, bonus_for_refutation, malus};
pub(crate) use node::{Candidate, Node, Request, Searched, Verdict};
pub(crate) use ordering::{Counter, Stage};
pub(crate) use root::search;
pub(crate) use searcher::ThreadData;
pub(crate) use setup::Setup;
pub(crate) use singular_extension::{Singularity, judge_singularity, looks_singular, singular_beta};
pub(crate) use tactics::Tactics;
