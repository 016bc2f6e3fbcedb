//! Self-play as a job that needs nothing but its arguments. Its games come in an order that only the seed decides, so
//! a job that is run again finishes its file with nothing lost or doubled.

use super::{game, player};
use crate::engine::Engine;
use crate::eval::nnue::Network;
use crate::files::FileError;
use crate::learning::data::games_file::GamesFile;
use crate::learning::data::played_game::PlayedGame;
use crate::learning::recipe::Recipe;
use crate::learning::trainer::first_network::first_network;
use crate::oracle::Tablebases;
use crate::progress::progress_bar;
use crate::random::{Random, scramble};
use crate::rules::Kind;
use crate::search::search_threads;
use std::collections::BTreeMap;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

/// A file's worth of self-play. It ends at the first of its limits.
#[derive(Default)]
pub struct SelfPlayJob {
    /// Without one, the built-in network plays.
    pub network: Option<PathBuf>,
    /// Without one, that of the network, or else chess.
    pub game: Option<Kind>,
    /// It decides every game.
    pub seed: u64,
    /// How many games the file is to have.
    pub games: Option<u64>,
    /// How many positions it is to have.
    pub positions: Option<u64>,
    /// How long to play.
    pub time: Option<Duration>,
    /// The soft node limit of a move, in place of the recipe's.
    pub nodes: Option<u64>,
    /// The share of games that begin in a random ending, in place of the recipe's.
    pub endings: Option<f32>,
    /// The share of the other games that are broken off, likewise.
    pub broken_off: Option<f32>,
    /// Folders of Syzygy tables, separated as in `PATH`, which give the endings their true results.
    pub tablebases: Option<String>,
    /// Zero means as many as the machine runs at once.
    pub threads: usize,
}

impl SelfPlayJob {
    /// Makes or finishes a games file, and returns how many games and positions that has.
    ///
    /// # Errors
    /// If the network or a table cannot be read, or the file cannot be written or belongs to another job.
    pub fn run(&self, path: &Path) -> Result<(u64, u64), Box<dyn Error>> {
        let network = match (&self.network, self.game) {
            (Some(path), Some(game)) => Arc::new(Network::load_for(game, path)?),
            (Some(path), None) => Arc::new(Network::load(path)?),
            (None, game) => {
                let game = game.unwrap_or_default();
                Network::embedded_for(game).unwrap_or_else(|| Arc::new(first_network(game, &mut Random::new(0))))
            }
        };
        for (share, games) in [(self.endings, "endings"), (self.broken_off, "games that are broken off")] {
            if share.is_some_and(|share| !(0.0..=1.0).contains(&share)) {
                return Err(format!("the share of {games} lies between 0 and 1").into());
            }
        }
        let tables =
            self.tablebases.as_deref().map(|folders| Tablebases::open_for(network.game, folders)).transpose()?;
        let new_player = || player::engine(&network).with_tablebases(tables.clone());
        let counts = search_threads(self.threads)?.install(|| self.play(&network, &new_player, path))?;
        tables.iter().try_for_each(|tables| tables.check())?;
        Ok(counts)
    }

    fn play(
        &self,
        network: &Network,
        new_player: &(dyn Fn() -> Engine + Sync),
        path: &Path,
    ) -> Result<(u64, u64), FileError> {
        let [most_games, most_positions] = [self.games, self.positions].map(|limit| limit.unwrap_or(u64::MAX));
        let started = Instant::now();
        let recipe = Recipe::at(network.game, network.experience);
        let recipe = Recipe {
            ending_share: self.endings.unwrap_or(recipe.ending_share),
            broken_off_share: self.broken_off.unwrap_or(recipe.broken_off_share),
            ..recipe.with_nodes(self.nodes)
        };
        let play = |engine: &mut _, number: u64| {
            game::training_game(engine, &recipe, scramble(self.seed).wrapping_add(number))
        };
        let file = GamesFile::open(path, network.game)?;
        if let Some(damage) = &file.damage {
            return Err(FileError::new(path, format!("{damage}, so choose another name")));
        }
        if file.games > 0 && play(&mut new_player(), file.games - 1).encode() != file.last_game {
            return Err(FileError::new(
                path,
                "it holds the games of another seed, network, setting or version, so choose another name",
            ));
        }
        let is_full = |file: &GamesFile| file.games >= most_games || file.positions >= most_positions;
        let bar = progress_bar("playing", most_games.min(most_positions));
        let next = AtomicU64::new(file.games);
        let shared = Mutex::new((file, BTreeMap::<u64, PlayedGame>::new()));
        let locked = || shared.lock().unwrap_or_else(PoisonError::into_inner);
        let outcomes = rayon::broadcast(|_| {
            let mut engine = new_player();
            while self.time.is_none_or(|time| started.elapsed() < time) && !is_full(&locked().0) {
                let number = next.fetch_add(1, Relaxed);
                if number >= most_games {
                    break;
                }
                let game = play(&mut engine, number);
                let (file, waiting) = &mut *locked();
                waiting.insert(number, game);
                while let Some(game) = waiting.remove(&file.games).filter(|_| !is_full(file)) {
                    // No thread may go on past a game that is missing.
                    file.append(&game).inspect_err(|_| file.games = most_games)?;
                }
                bar.set_position(if most_games <= most_positions { file.games } else { file.positions });
            }
            Ok(())
        });
        bar.finish_and_clear();
        let file = &locked().0;
        outcomes.into_iter().collect::<Result<(), _>>().map(|()| (file.games, file.positions))
    }
}
