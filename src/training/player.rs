//! The engine as it plays in training: briefly, and with little memory.

use crate::engine::{Engine, Searchable};
use crate::nnue::Network;
use crate::runtime::{EvalNoise, Limits, Manner, Search};
use std::sync::Arc;

/// An engine whose table fits the processor's cache.
pub(super) fn engine(network: &Arc<Network>) -> Engine {
    Engine::with(network.clone(), 1)
}

/// The move and White's score from a search in which no iteration starts past `nodes`. The game must not be over.
pub(super) fn choose<G: Searchable>(
    engine: &mut Engine,
    game: &G,
    nodes: u64,
    noise: Option<EvalNoise>,
) -> (G::Move, i16) {
    let limits = Limits { soft_nodes: Some(nodes), nodes: Some(nodes.saturating_mul(100)), ..Limits::default() };
    let report = game.run(engine, Search::new(limits), Manner { noise, ..Manner::UNAIDED }, None);
    (report.best_move().expect("the game is not over"), (report.score() * game.side().pick(1, -1)) as i16)
}
