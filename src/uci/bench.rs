//! `bench`: a fixed search, whose node count is the fingerprint of the search's behaviour.

use crate::cpu::Best;
use crate::engine::{DEFAULT_HASH_MB, Engine};
use crate::eval::nnue::Network;
use crate::rules::chess::Game;
use crate::search::Limits;
use crate::terminal::say;
use crate::text::quote;
use std::sync::Arc;
use std::time::{Duration, Instant};

pub(crate) const DEPTH: u32 = 14;

/// Openings, middlegames and endings from the engine's own games.
const POSITIONS: &str = include_str!("bench.epd");

pub(super) fn depth(arguments: &[String]) -> Result<u32, String> {
    let read = |word: &String| word.parse().map_err(|_| format!("bench: {} is not a depth", quote(word)));
    arguments.first().map_or(Ok(DEPTH), read)
}

pub(crate) fn run(network: &Arc<Network>, depth: u32) {
    let mut engine = Engine::with(network.clone(), DEFAULT_HASH_MB);
    let mut nodes = 0;
    let mut time = Duration::ZERO;
    for fen in POSITIONS.lines() {
        let game = Game::new(fen.parse().expect("the bench positions are valid"));
        engine.new_game();
        let started = Instant::now();
        nodes += engine.search(&game, Limits::default().depth(depth)).nodes();
        time += started.elapsed();
    }
    say(format!("CPU path: {}", Best::detect().name()));
    say(format!("{nodes} nodes {:.0} nps", nodes as f64 / time.as_secs_f64()));
}
