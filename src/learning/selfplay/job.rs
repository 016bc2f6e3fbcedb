//! Self-play as a job that needs nothing but its arguments. Its games come in an order that only the seed decides, so
//! a job that is run again finishes its file with nothing lost or doubled.

use super::{game, player};
use crate::eval::nnue::Network;
use crate::files::FileError;
use crate::learning::data::games_file::GamesFile;
use crate::learning::data::played_game::PlayedGame;
use crate::learning::recipe::Recipe;
use crate::random::scramble;
use crate::terminal::progress_bar;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

pub(crate) struct SelfPlayJob {
    pub(crate) network: Arc<Network>,
    pub(crate) seed: u64,
    /// It ends when the file has this many games or positions, or after this long.
    pub(crate) games: u64,
    pub(crate) positions: u64,
    pub(crate) time: Duration,
    /// An override of the recipe.
    pub(crate) nodes: Option<u64>,
}

impl SelfPlayJob {
    /// Plays on the current thread pool, and returns the games and positions in the file.
    pub(crate) fn run(&self, path: &Path) -> Result<(u64, u64), FileError> {
        let started = Instant::now();
        let recipe = Recipe::at(self.network.game, self.network.experience);
        let recipe = recipe.with_nodes(self.nodes);
        let play = |engine: &mut _, number: u64| {
            game::training_game(engine, &recipe, scramble(self.seed).wrapping_add(number))
        };
        let file = GamesFile::open(path, self.network.game, true)?;
        if let Some(damage) = &file.damage {
            return Err(FileError::new(path, format!("{damage}, so choose another name")));
        }
        if file.games > 0 && play(&mut player::engine(&self.network), file.games - 1).encode() != file.last_game {
            return Err(FileError::new(
                path,
                "it holds the games of another seed, network or version, so choose another name",
            ));
        }
        let is_full = |file: &GamesFile| file.games >= self.games || file.positions >= self.positions;
        let bar = progress_bar("playing", self.games.min(self.positions));
        let next = AtomicU64::new(file.games);
        let shared = Mutex::new((file, BTreeMap::<u64, PlayedGame>::new()));
        let locked = || shared.lock().unwrap_or_else(PoisonError::into_inner);
        let outcomes = rayon::broadcast(|_| {
            let mut engine = player::engine(&self.network);
            while started.elapsed() < self.time && !is_full(&locked().0) {
                let number = next.fetch_add(1, Relaxed);
                if number >= self.games {
                    break;
                }
                let game = play(&mut engine, number);
                let (file, waiting) = &mut *locked();
                waiting.insert(number, game);
                while let Some(game) = waiting.remove(&file.games).filter(|_| !is_full(file)) {
                    // No thread may go on past a game that is missing.
                    file.append(&game).inspect_err(|_| file.games = self.games)?;
                }
                bar.set_position(if self.games <= self.positions { file.games } else { file.positions });
            }
            Ok(())
        });
        bar.finish_and_clear();
        let file = &locked().0;
        outcomes.into_iter().collect::<Result<(), _>>().map(|()| (file.games, file.positions))
    }
}
