//! The engine as it plays in training: briefly, and with little memory.

use crate::engine::{Engine, Searchable};
use crate::nnue::Network;
use crate::runtime::{EvalNoise, Limits, Manner, Search};
use std::sync::Arc;

/// A hasty search begins deeper, and so cannot be as brief as fewer nodes ask.
const FEWEST_HASTY_NODES: u64 = 100;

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
    let manner = Manner { noise, is_hasty: nodes >= FEWEST_HASTY_NODES, ..Manner::UNAIDED };
    let report = game.run(engine, Search::new(limits), manner, None);
    (report.best_move().expect("the game is not over"), (report.score() * game.side().pick(1, -1)) as i16)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Game;
    use crate::runtime::score::mate_in;

    #[test]
    fn a_hasty_search_goes_deeper_for_its_nodes() {
        let (mut engine, limits) =
            (engine(&Network::embedded()), Limits { soft_nodes: Some(300), ..Limits::default() });
        let games: Vec<Game> = crate::chess::tests::sample_positions().into_iter().step_by(16).map(Game::new).collect();
        let [careful, hasty] = [false, true].map(|is_hasty| {
            let (mut depths, mut nodes) = (0, 0);
            for game in &games {
                engine.new_game();
                let report = game.run(&mut engine, Search::new(limits), Manner { is_hasty, ..Manner::UNAIDED }, None);
                (depths, nodes) = (depths + report.depth, nodes + report.statistics.nodes);
            }
            f64::from(depths) / nodes as f64
        });
        assert!(hasty > careful, "{hasty} {careful}");
    }

    #[test]
    fn a_hasty_search_finishes_its_first_iteration_whatever_the_limit() {
        let game = Game::new("4k3/8/8/3q4/8/4N3/P7/4K3 w - -".parse().unwrap());
        let (search, manner) = (Search::new(Limits::default().nodes(1)), Manner { is_hasty: true, ..Manner::UNAIDED });
        let report = game.run(&mut engine(&Network::embedded()), search, manner, None);
        assert_eq!((report.depth, report.best_move()), (3, game.position().parse_move("Nxd5").ok()));
    }

    #[test]
    fn a_hasty_search_still_finds_a_mate_that_begins_quietly() {
        let game = Game::new("k7/8/2K5/8/8/8/8/7R w - -".parse().unwrap());
        assert_eq!(i32::from(choose(&mut engine(&Network::embedded()), &game, 3000, None).1), mate_in(3));
    }
}
