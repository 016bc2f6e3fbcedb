//! What an engine holds, and how it is set up.

use crate::eval::nnue::Network;
use crate::files::FileError;
use crate::memory::OutOfMemory;
use crate::oracle::Tablebases;
use crate::random::Random;
use crate::rules::Kind;
use crate::rules::variants::Variant;
use crate::search::games::{chess, variants};
use crate::search::{ThreadPool, TranspositionTable};
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

const MOST_THREADS: usize = 1024;

/// Why an engine could not take a setting. It displays the cause, and the engine is as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct EngineError(String);

impl From<OutOfMemory> for EngineError {
    fn from(cause: OutOfMemory) -> Self {
        Self(cause.to_string())
    }
}

impl From<FileError> for EngineError {
    fn from(cause: FileError) -> Self {
        Self(cause.to_string())
    }
}

/// What [`Engine::load_tablebases`] found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TablebaseSummary {
    /// How many tables were loaded.
    pub files: usize,
    /// The most pieces that one of them has.
    pub most_men: usize,
    /// The folders and tables that had to be skipped.
    pub problems: Vec<EngineError>,
}

/// What one thread keeps from one search to the next.
pub(super) struct ThreadData {
    pub(super) chess: chess::ThreadData,
    /// Made when another game is first searched.
    pub(super) variant: Option<variants::ThreadData>,
}

impl ThreadData {
    fn new(network: &Arc<Network>) -> Result<Self, OutOfMemory> {
        Ok(Self { chess: chess::ThreadData::new(network.clone())?, variant: None })
    }
}

/// A chess engine. It remembers what it learned in one search for the next.
///
/// ```
/// use scacchia::{Engine, Game, Limits};
///
/// let game = Game::new("6k1/5ppp/8/8/8/8/8/R3K3 w Q - 0 1".parse()?);
/// let mut engine = Engine::new();
/// engine.set_hash(64)?;
/// engine.set_threads(2)?;
/// let analysis = engine.search(&game, Limits::default().depth(6));
/// assert_eq!(analysis.best_move().unwrap().to_string(), "a1a8");
/// assert_eq!(analysis.mate(), Some(1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Engine {
    pub(super) network: Arc<Network>,
    /// One that was loaded for another game.
    pub(super) variant_network: Option<Arc<Network>>,
    pub(super) tablebases: Option<Arc<Tablebases>>,
    pub(super) probe_limit: usize,
    pub(super) heeds_fifty_moves: bool,
    pub(super) contempt: i32,
    pub(super) elo: Option<i32>,
    /// Varies weakened play from game to game.
    pub(super) seed: u64,
    pub(super) table: TranspositionTable,
    /// The game of its entries, where that is known. The keys of two games can be the same.
    pub(super) table_game: Option<Kind>,
    /// Whether the table came from a file, and has not been searched with yet.
    pub(super) holds_loaded_table: bool,
    pub(super) threads: ThreadPool<ThreadData>,
}

impl Engine {
    /// The size of a new engine's transposition table.
    pub const DEFAULT_HASH_MB: usize = 16;
    /// The most that [`Self::set_contempt`] takes, either way.
    pub const MOST_CONTEMPT: i32 = 200;
    /// The ratings that [`Self::set_elo`] takes.
    pub const ELO_RANGE: RangeInclusive<i32> = 600..=2800;

    /// An engine with the built-in network, one thread and a transposition table of 16 MB.
    pub fn new() -> Self {
        Self::with(Network::embedded(), Self::DEFAULT_HASH_MB)
    }

    /// The network may be for any game.
    pub(crate) fn with(network: Arc<Network>, megabytes: usize) -> Self {
        let (network, variant_network) = by_game(network);
        Self {
            variant_network,
            table: TranspositionTable::new(megabytes).unwrap_or_else(|error| error.abort()),
            table_game: None,
            holds_loaded_table: false,
            threads: ThreadPool::new(ThreadData::new(&network).unwrap_or_else(|error| error.abort())),
            network,
            tablebases: None,
            probe_limit: 7,
            heeds_fifty_moves: true,
            contempt: 0,
            elo: None,
            seed: Random::unpredictable().next(),
        }
    }

    /// Another engine with the same network and tablebases, and one thread.
    pub(crate) fn sibling(&self, megabytes: usize) -> Self {
        Self::with(self.network.clone(), megabytes).with_tablebases(self.tablebases.clone())
    }

    pub(crate) fn with_tablebases(self, tablebases: Option<Arc<Tablebases>>) -> Self {
        Self { tablebases, ..self }
    }

    /// Forgets all earlier searches. With one thread, the same searches then give the same results. A table that has
    /// just been [loaded](Self::load_hash) stays, since clients begin a new game before they first search.
    pub fn new_game(&mut self) {
        let table = Some(&self.table).filter(|_| !self.holds_loaded_table);
        let threads = self.threads.len();
        self.threads.for_each(|number, data| {
            table.inspect(|table| table.clear_part(number, threads));
            data.chess.clear();
            data.variant.iter_mut().for_each(variants::ThreadData::clear);
        });
        self.table_game.take_if(|_| !self.holds_loaded_table);
        self.seed = Random::new(self.seed).next();
    }

    /// Searches on this many threads, from 1 to 1024. The caller's is one of them.
    ///
    /// # Errors
    /// If the system refuses a thread or its memory.
    pub fn set_threads(&mut self, threads: usize) -> Result<(), EngineError> {
        let resized = self.threads.resize(threads.clamp(1, MOST_THREADS), || Ok(ThreadData::new(&self.network)?));
        resized.map_err(|cause| EngineError(cause.to_string()))
    }

    /// Evaluates with a network from `scacchia learn`, or with the built-in one again.
    ///
    /// # Errors
    /// If the file cannot be read, or is no sound network for chess.
    pub fn load_network(&mut self, path: Option<&Path>) -> Result<(), EngineError> {
        self.load_network_for(Kind::Chess, path)
    }

    /// The same for any game. Every other game goes back to its built-in evaluation.
    ///
    /// # Errors
    /// If the file cannot be read, or is no sound network for that game.
    pub fn load_network_for(&mut self, game: Kind, path: Option<&Path>) -> Result<(), EngineError> {
        let network = path.map(|path| Network::load_for(game, path)).transpose()?;
        (self.network, self.variant_network) = by_game(network.map_or_else(Network::embedded, Arc::new));
        self.clear_hash();
        Ok(())
    }

    pub(super) fn variant_network(&self, variant: &'static Variant) -> Option<Arc<Network>> {
        let game = Kind::Variant(variant);
        self.variant_network.clone().filter(|network| network.game == game).or_else(|| Network::embedded_for(game))
    }

    pub(crate) fn network(&self) -> &Arc<Network> {
        &self.network
    }

    #[cfg(feature = "learning")]
    pub(crate) fn tablebases(&self) -> Option<&Arc<Tablebases>> {
        self.tablebases.as_ref()
    }

    /// Uses the Syzygy tables in these folders, in place of any others. The folders are separated as in `PATH`.
    ///
    /// ```
    /// let found = scacchia::Engine::new().load_tablebases("no/such/folder");
    /// assert_eq!((found.files, found.problems.len()), (0, 1));
    /// ```
    pub fn load_tablebases(&mut self, folders: &str) -> TablebaseSummary {
        let (tablebases, problems) = Tablebases::open(folders);
        let files = tablebases.file_count;
        let most_pieces = tablebases.most_pieces();
        self.tablebases = (files > 0).then(|| Arc::new(tablebases));
        TablebaseSummary {
            files,
            most_men: most_pieces,
            problems: problems.into_iter().map(EngineError::from).collect(),
        }
    }

    /// Probes tablebases only with at most this many pieces.
    pub fn set_probe_limit(&mut self, pieces: usize) {
        self.probe_limit = pieces;
    }

    /// Whether a tablebase win that takes too long for the fifty-move rule counts as a draw, as it does at first.
    pub fn set_tablebase_fifty_move_rule(&mut self, is_heeded: bool) {
        if std::mem::replace(&mut self.heeds_fifty_moves, is_heeded) != is_heeded {
            self.new_game();
        }
    }

    /// The tables that a search could not probe, since the last call. No table is named twice.
    pub fn tablebase_failures(&self) -> Vec<EngineError> {
        self.tablebases.iter().flat_map(|tables| tables.take_failures()).map(EngineError).collect()
    }

    /// In chess, counts a draw as this many centipawns against the engine, from -200 to 200.
    pub fn set_contempt(&mut self, centipawns: i32) {
        self.contempt = centipawns.clamp(-Self::MOST_CONTEMPT, Self::MOST_CONTEMPT);
    }

    /// Plays at a rating from 600 to 2800, or at full strength.
    ///
    /// ```
    /// use scacchia::{Engine, Game, Limits};
    ///
    /// let mut engine = Engine::new();
    /// engine.set_elo(Some(1200));
    /// assert!(engine.search(&Game::default(), Limits::default().nodes(1_000_000)).nodes() < 10_000);
    /// ```
    pub fn set_elo(&mut self, elo: Option<i32>) {
        self.elo = elo;
    }
}

/// The network for chess, and the one for another game.
fn by_game(network: Arc<Network>) -> (Arc<Network>, Option<Arc<Network>>) {
    if network.game == Kind::Chess { (network, None) } else { (Network::embedded(), Some(network)) }
}

impl Default for Engine {
    fn default() -> Self {
        Self::new()
    }
}
