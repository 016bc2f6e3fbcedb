//! A fixed search, whose node count is the fingerprint of the search's behaviour.

use super::state::Engine;
use crate::cpu::Best;
use crate::host::Instant;
use crate::rules::chess::Game;
use crate::search::{Limits, Statistics};

/// Openings, middlegames and endings from the engine's own games.
const POSITIONS: &str = include_str!("bench.epd");

impl Engine {
    /// The depth at which [`Self::bench`] gives the count that each commit declares.
    pub const BENCH_DEPTH: u32 = 14;

    /// Searches fixed positions with this engine's network, and otherwise as a new engine would.
    ///
    /// ```
    /// let engine = scacchia::Engine::new();
    /// assert_eq!(engine.bench(3).nodes, engine.bench(3).nodes);
    /// ```
    pub fn bench(&self, depth: u32) -> Statistics {
        let mut engine = Self::with(self.network.clone(), Self::DEFAULT_HASH_MB);
        let mut total = Statistics::default();
        for fen in POSITIONS.lines() {
            let game = Game::new(fen.parse().expect("the bench positions are valid"));
            engine.new_game();
            let started = Instant::now();
            total.nodes += engine.search(&game, Limits::default().depth(depth)).nodes();
            total.time += started.elapsed();
        }
        total
    }

    /// The instructions that this processor's search uses: `avx512`, `avx2` or `portable`.
    pub fn cpu_path() -> &'static str {
        Best::detect().name()
    }
}
