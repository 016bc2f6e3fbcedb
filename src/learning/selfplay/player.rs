//! The engine as it plays in training: briefly, and with little memory.

use crate::engine::{Engine, Searchable};
use crate::eval::nnue::Network;
use crate::search::{EvalNoise, Haste, Limits, Search, SearchMode};
use std::sync::Arc;

/// A hasty search begins deeper, and so cannot be as brief as fewer nodes ask.
const FEWEST_HASTY_NODES: u64 = 100;

/// How hard a move is searched.
#[derive(Clone, Copy)]
pub(super) enum Effort {
    /// One narrow iteration, for chess alone.
    Glance,
    /// No iteration starts past this many nodes.
    Nodes(u64),
}

/// An engine whose table fits the processor's cache.
pub(crate) fn engine(network: &Arc<Network>) -> Engine {
    Engine::with(network.clone(), 1)
}

/// The move and White's score. The game must not be over.
pub(super) fn choose<G: Searchable>(
    engine: &mut Engine,
    game: &G,
    effort: Effort,
    noise: Option<EvalNoise>,
) -> (G::Move, i16) {
    search(engine, game, effort, SearchMode { noise, ..SearchMode::OBJECTIVE })
}

/// Without the engine's tablebases.
pub(super) fn choose_unaided<G: Searchable>(engine: &mut Engine, game: &G, effort: Effort) -> (G::Move, i16) {
    search(engine, game, effort, SearchMode::UNAIDED)
}

fn search<G: Searchable>(engine: &mut Engine, game: &G, effort: Effort, mode: SearchMode) -> (G::Move, i16) {
    let (nodes, haste) = match effort {
        Effort::Glance => (1, Haste::Glance),
        Effort::Nodes(nodes @ FEWEST_HASTY_NODES..) => (nodes, Haste::Hasty),
        Effort::Nodes(nodes) => (nodes, Haste::None),
    };
    let limits = Limits { soft_nodes: Some(nodes), nodes: Some(nodes.saturating_mul(100)), ..Limits::default() };
    let report = game.run(engine, Search::new(limits), SearchMode { haste, ..mode }, None);
    (report.best_move().expect("the game is not over"), (report.score() * game.side().pick(1, -1)) as i16)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::score::mate_in;
    use crate::rules::chess::Game;

    #[test]
    fn a_hasty_search_goes_deeper_for_its_nodes() {
        let (mut engine, limits) =
            (engine(&Network::embedded()), Limits { soft_nodes: Some(300), ..Limits::default() });
        let games: Vec<Game> =
            crate::rules::chess::tests::sample_positions().into_iter().step_by(16).map(Game::new).collect();
        let [careful, hasty] = [Haste::None, Haste::Hasty].map(|haste| {
            let (mut depths, mut nodes) = (0, 0);
            for game in &games {
                engine.new_game();
                let report =
                    game.run(&mut engine, Search::new(limits), SearchMode { haste, ..SearchMode::UNAIDED }, None);
                (depths, nodes) = (depths + report.depth, nodes + report.statistics.nodes);
            }
            f64::from(depths) / nodes as f64
        });
        assert!(hasty > careful, "{hasty} {careful}");
    }

    #[test]
    fn a_hasty_search_finishes_its_first_iteration_whatever_the_limit() {
        let game = Game::new("4k3/8/8/3q4/8/4N3/P7/4K3 w - -".parse().unwrap());
        let (search, mode) =
            (Search::new(Limits::default().nodes(1)), SearchMode { haste: Haste::Hasty, ..SearchMode::UNAIDED });
        let report = game.run(&mut engine(&Network::embedded()), search, mode, None);
        assert_eq!((report.depth, report.best_move()), (3, game.position().parse_move("Nxd5").ok()));
    }

    #[test]
    fn a_glance_is_cheaper_than_haste_and_mostly_agrees_with_it() {
        let mut engine = engine(&Network::embedded());
        let games = crate::rules::chess::tests::sample_positions().into_iter().step_by(8).map(Game::new);
        let games: Vec<Game> = games.filter(|game| game.ending().is_none()).collect();
        let [hasty, glanced] = [Haste::Hasty, Haste::Glance].map(|haste| {
            let search = |game: &Game| {
                engine.new_game();
                game.run(
                    &mut engine,
                    Search::new(Limits::default().nodes(1)),
                    SearchMode { haste, ..SearchMode::UNAIDED },
                    None,
                )
            };
            games.iter().map(search).collect::<Vec<_>>()
        });
        let nodes = [&hasty, &glanced].map(|reports| reports.iter().map(|report| report.statistics.nodes).sum::<u64>());
        let agreed = hasty.iter().zip(&glanced).filter(|(one, other)| one.best_move() == other.best_move()).count();
        assert!(nodes[1] * 5 < nodes[0] * 4, "{nodes:?}");
        assert!(agreed * 4 > games.len() * 3, "{agreed} of {}", games.len());
    }

    #[test]
    fn a_hasty_search_still_finds_a_mate_that_begins_quietly() {
        let game = Game::new("k7/8/2K5/8/8/8/8/7R w - -".parse().unwrap());
        assert_eq!(
            i32::from(choose(&mut engine(&Network::embedded()), &game, Effort::Nodes(3000), None).1),
            mate_in(3)
        );
    }
}
