//! The chess engine: a table, a network and threads, which together run searches.

use super::deepening::Deepening;
use super::helper::Helper;
use super::job::Job;
use super::limits::{Budget, Limits, Signals};
use super::report::{Observer, Report};
use super::score::{self, DRAW, MAX_PLY};
use super::searcher::{Searcher, Workspace};
use super::skill::{Blur, Handicap};
use super::table::Table;
use super::tablebase::Tablebases;
use crate::chess::{Game, Move};
use crate::cpu::with_best_cpu;
use crate::memory::OutOfMemory;
use crate::nnue::Network;
use crate::random::Random;
use std::error::Error;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

pub(crate) const DEFAULT_HASH_MB: usize = 16;

/// What is asked of one search, in any game of the family.
pub(crate) struct Task<M> {
    pub(crate) limits: Limits,
    pub(crate) signals: Arc<Signals>,
    /// The moves to choose from. None means all.
    pub(crate) moves: Vec<M>,
    pub(crate) line_count: usize,
}

impl<M: PartialEq> Task<M> {
    /// A search for the best move, starting now.
    pub(crate) fn new(limits: Limits) -> Self {
        Self { limits, signals: Arc::new(Signals::new(false)), moves: Vec::new(), line_count: 1 }
    }

    /// The legal moves that were asked for, or all of them if none was.
    pub(crate) fn choose_from(&self, mut legal: Vec<M>) -> Vec<M> {
        if legal.iter().any(|mv| self.moves.contains(mv)) {
            legal.retain(|mv| self.moves.contains(mv));
        }
        legal
    }
}

/// A chess engine. It remembers what it learned in one search for the next.
///
/// ```
/// use scacchia::{Engine, Game, Limits};
///
/// let game = Game::new("6k1/5ppp/8/8/8/8/8/R3K3 w Q - 0 1".parse()?);
/// let analysis = Engine::new().search(&game, Limits::default().depth(6));
/// assert_eq!(analysis.best_move().unwrap().to_string(), "a1a8");
/// assert_eq!(analysis.mate(), Some(1));
/// # Ok::<(), scacchia::FenError>(())
/// ```
pub struct Engine {
    pub(crate) network: Arc<Network>,
    pub(crate) tablebases: Option<Arc<Tablebases>>,
    /// The most men with which tablebases are probed.
    pub(crate) probe_limit: usize,
    blur: Option<Blur>,
    /// The rating to play at, if not at full strength.
    elo: Option<i32>,
    /// Varies weakened play from game to game.
    seed: u64,
    table: Arc<Table>,
    megabytes: usize,
    workspace: Workspace,
    helpers: Vec<Helper>,
}

impl Engine {
    pub(crate) fn with(network: Arc<Network>, megabytes: usize) -> Self {
        Self {
            table: Arc::new(Table::new(megabytes).unwrap_or_else(|error| error.abort())),
            megabytes,
            workspace: Workspace::new(network.clone()).unwrap_or_else(|error| error.abort()),
            helpers: Vec::new(),
            network,
            tablebases: None,
            probe_limit: 7,
            blur: None,
            elo: None,
            seed: Random::unpredictable().next(),
        }
    }

    /// Forgets all earlier searches. With one thread, the same searches then give the same results.
    pub fn new_game(&mut self) {
        self.helpers.iter().for_each(Helper::clear);
        self.table.clear();
        self.workspace.clear();
        self.seed = Random::new(self.seed).next();
        self.helpers.iter().for_each(|helper| drop(helper.finish()));
    }

    /// Resizes the table, and empties it. If the memory is refused the size stays.
    pub(crate) fn set_hash(&mut self, megabytes: usize) -> Result<(), OutOfMemory> {
        // The old table goes first, since there may not be room for both.
        self.table = Arc::new(Table::new(0)?);
        let wanted = Table::new(megabytes).inspect(|_| self.megabytes = megabytes);
        let refusal = wanted.map(|table| self.table = Arc::new(table));
        if refusal.is_err() {
            self.table = Arc::new(Table::new(self.megabytes)?);
        }
        refusal
    }

    /// If the system refuses a thread, the number stays.
    pub(crate) fn set_threads(&mut self, threads: usize) -> Result<(), Box<dyn Error>> {
        let missing = self.helpers.len() + 1..threads;
        let added: Vec<Helper> = missing.map(|_| Helper::spawn(self.network.clone())).collect::<Result<_, _>>()?;
        self.helpers.extend(added);
        self.helpers.truncate(threads.saturating_sub(1));
        Ok(())
    }

    /// The table, for the searches of the other games.
    pub(crate) fn table(&self) -> &Table {
        &self.table
    }

    pub(crate) fn set_network(&mut self, network: Arc<Network>) {
        self.network = network;
        self.new_game();
    }

    pub(crate) fn set_elo(&mut self, elo: Option<i32>) {
        if std::mem::replace(&mut self.elo, elo) != elo {
            self.new_game();
        }
    }

    /// Sets errors to play with. The table must forget the evaluations made with others.
    pub(crate) fn set_blur(&mut self, blur: Option<Blur>) {
        self.blur = blur;
        self.table.clear();
    }

    /// Searches on the calling thread, which needs the stack of a [`search_thread`](super::search_thread).
    pub(crate) fn run(&mut self, game: &Game, mut task: Task<Move>, mut observer: Observer<Move>) -> Report<Move> {
        let position = game.position();
        let report = if position.has_moves() {
            let job = Arc::new(self.prepare(game, &mut task));
            let report = self.search_together(&job, task.limits, &mut observer);
            if observer.is_some() { job.present(report) } else { report }
        } else {
            Report::immediate(if position.is_check() { score::mated_in(0) } else { DRAW }, Vec::new())
        };
        if let Some(observer) = observer {
            observer(&report);
        }
        report
    }

    fn prepare(&self, game: &Game, task: &mut Task<Move>) -> Job {
        let handicap = self.elo.map(|elo| Handicap::new(elo, self.seed));
        if let Some(handicap) = handicap {
            task.limits.nodes = Some(task.limits.nodes.unwrap_or(u64::MAX).min(handicap.nodes));
        }
        let mut root_moves = task.choose_from(game.position().legal_moves());
        let line_count = task.line_count.clamp(1, root_moves.len());
        let tablebases = self.tablebases.as_ref().filter(|_| handicap.is_none());
        let mut tablebases = tablebases.map(|tables| (tables.clone(), tables.most_men().min(self.probe_limit)));
        let mut known_scores = Vec::new();
        if let Some((tables, most_men)) = &tablebases
            && game.position().occupied().count() <= *most_men
            && let Some(ranking) = tables.rank(game, &root_moves)
        {
            root_moves = ranking.best_moves(line_count);
            // Where the ranking ensures progress, probes would only hide the mates from the search.
            tablebases = tablebases.filter(|_| !ranking.ensures_progress);
            known_scores = ranking.scores();
        }
        Job {
            game: game.clone(),
            root_moves,
            line_count,
            mate: task.limits.mate.filter(|_| line_count == 1 && handicap.is_none()),
            horizon: handicap.map_or(MAX_PLY, |handicap| handicap.horizon),
            blur: handicap.map(|handicap| handicap.blur).or(self.blur),
            table: self.table.clone(),
            network: self.network.clone(),
            tablebases,
            signals: task.signals.clone(),
            is_done: AtomicBool::new(false),
            nodes: AtomicU64::new(0),
            tablebase_hits: AtomicU64::new(known_scores.len() as u64),
            known_scores,
        }
    }

    fn search_together(&mut self, job: &Arc<Job>, limits: Limits, observer: &mut Observer<Move>) -> Report<Move> {
        self.table.grow_older();
        let helpers = if self.elo.is_some() { &[] } else { &self.helpers[..] };
        helpers.iter().for_each(|helper| helper.start(job));
        let budget = Some(Budget::new(limits, &job.signals));
        let mut best = with_best_cpu!(|cpu| Searcher::new(cpu, job, &mut self.workspace, budget).deepen(observer));
        job.is_done.store(true, Relaxed);
        for report in helpers.iter().filter_map(Helper::finish) {
            if job.line_count == 1 && limits.depth.is_none() && outranks(&report, &best) {
                best = report;
            }
        }
        best
    }
}

/// Whether one thread's result is more to be trusted than another's.
fn outranks(report: &Report<Move>, other: &Report<Move>) -> bool {
    if score::is_win(report.score()) || score::is_win(other.score()) {
        report.score() > other.score() && report.depth > 1
    } else {
        (report.depth, report.score()) > (other.depth, other.score()) && report.depth > 1
    }
}
