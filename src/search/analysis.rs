//! The library's way to search.

use super::engine::{DEFAULT_HASH_MB, Engine, Task};
use super::helper::search_thread;
use super::limits::Limits;
use super::report::Report;
use super::score::{self, Score};
use crate::chess::{Game, Move};
use crate::nnue::{self, Network, WdlModel};

/// What a tablebase win is shown as, less its distance in plies.
const TABLEBASE_CENTIPAWNS: i32 = 20_000;

/// A score that is no mate, on the scale where 100 is an even chance of winning.
pub(crate) fn centipawns(score: Score, model: &WdlModel, material: f32) -> i32 {
    if score::is_decisive(score) {
        score - score.signum() * (score::TABLEBASE_WIN - TABLEBASE_CENTIPAWNS)
    } else {
        model.centipawns(score, material).clamp(-15_000, 15_000)
    }
}

/// The result of [`Engine::search`].
#[derive(Clone, Debug)]
pub struct Analysis {
    report: Report<Move>,
    centipawns: i32,
}

impl Analysis {
    /// The move to play, unless there is no legal one.
    pub fn best_move(&self) -> Option<Move> {
        self.report.best_move()
    }

    /// The expected play, beginning with the best move.
    pub fn line(&self) -> &[Move] {
        &self.report.lines[0].moves
    }

    /// The mover's advantage, where 100 is an even chance of winning. None if a mate was found.
    pub fn centipawns(&self) -> Option<i32> {
        self.mate().is_none().then_some(self.centipawns)
    }

    /// The number of moves to a forced mate: positive if the mover gives it.
    pub fn mate(&self) -> Option<i32> {
        score::moves_to_mate(self.report.score())
    }

    /// How many positions were searched.
    pub fn nodes(&self) -> u64 {
        self.report.nodes
    }
}

impl Engine {
    /// An engine with the built-in network, one thread and a table of 16 MB.
    pub fn new() -> Self {
        Self::with(Network::embedded(), DEFAULT_HASH_MB)
    }

    /// Searches the game's current position until a limit is reached. With no limit it may never return.
    ///
    /// # Panics
    /// If the system refuses to start a thread.
    pub fn search(&mut self, game: &Game, limits: Limits) -> Analysis {
        let report = std::thread::scope(|scope| {
            let search = || self.run(game, Task::new(limits), Some(&mut |_| {}));
            let thread = search_thread().spawn_scoped(scope, search).expect("the system refused a thread");
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        });
        Analysis { centipawns: centipawns(report.score(), &self.network.wdl, nnue::material(game.position())), report }
    }
}

impl Default for Engine {
    fn default() -> Self {
        Self::new()
    }
}
