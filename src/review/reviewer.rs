//! Sharing the moves of games among threads, so that the result does not depend on their number.

use super::examiner::Examiner;
use super::judgement::Mark;
use super::reasons::BestTrade;
use super::report::{Report, Verdict};
use super::subject::Subject;
use crate::engine::{Engine, EngineError};
use crate::rules::{AnyGame, AnyMove};
use crate::search::{Limits, search_threads};
use rayon::prelude::*;
use std::error::Error;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

/// Reviews games.
pub struct Reviewer {
    /// With one thread, the caller's does the work.
    pool: Option<rayon::ThreadPool>,
    /// Lends its network and tablebases to the others.
    model: Engine,
    idle_engines: Mutex<Vec<Engine>>,
    effort: Limits,
    /// Whether every legal move is judged where a mistake was made, so that a reader can try again.
    pub offers_retries: bool,
    /// Whether the mistakes that had one clearly best move are picked out.
    pub finds_puzzles: bool,
}

impl Reviewer {
    /// The usual effort for the first look at a move.
    pub const DEFAULT_NODES: u64 = 50_000;

    /// It searches with the network and the tablebases of `model`, and spends `effort` on its first look at each move.
    ///
    /// # Errors
    /// If the system refuses the threads.
    pub fn new(model: Engine, effort: Limits, threads: usize) -> Result<Self, Box<dyn Error>> {
        let pool = (threads > 1).then(|| search_threads(threads)).transpose()?;
        Ok(Self { pool, model, idle_engines: Mutex::default(), effort, offers_retries: false, finds_puzzles: false })
    }

    /// Gives a report for each game, and calls `tick` after each of their [stretches](Subject::stretches).
    pub fn review(&self, subjects: Vec<Subject>, tick: impl Fn() + Sync) -> Vec<Report> {
        let tasks: Vec<_> = subjects.iter().flat_map(|game| game.stretches().map(move |plies| (game, plies))).collect();
        let examine = |(subject, plies)| {
            let verdicts = self.examine(subject, plies);
            tick();
            verdicts
        };
        let verdicts: Vec<_> = match &self.pool {
            Some(pool) => pool.install(|| tasks.into_par_iter().with_max_len(1).map(examine).collect()),
            None => tasks.into_iter().map(examine).collect(),
        };
        let mut verdicts = verdicts.into_iter().flatten();
        let report = |subject: Subject| {
            let own = verdicts.by_ref().take(subject.record.main_line().plies().len()).collect();
            Report::new(subject, own)
        };
        subjects.into_iter().map(report).collect()
    }

    /// See [`Engine::tablebase_failures`].
    pub fn tablebase_failures(&self) -> Vec<EngineError> {
        self.model.tablebase_failures()
    }

    fn examine(&self, subject: &Subject, plies: Range<usize>) -> Vec<Verdict> {
        let idle_engines = || self.idle_engines.lock().unwrap_or_else(PoisonError::into_inner);
        let idle = idle_engines().pop();
        let mut engine = idle.unwrap_or_else(|| self.model.sibling(self.hash_megabytes()));
        engine.new_game();
        let mut examiner = Examiner { engine: &mut engine, effort: self.effort };
        let turns = turns(subject, plies);
        let first_looks: Vec<_> =
            turns.iter().rev().map(|(game, mv)| mv.map(|mv| examiner.first_look(game, mv))).collect();
        let mut verdicts = Vec::new();
        for ((game, _), first) in turns.iter().zip(first_looks.into_iter().rev()) {
            let finding = first.map(|first| match first.mark() {
                Some(_) => examiner.second_look(game, first.played.moves[0]),
                None => first,
            });
            let best_trade = &mut BestTrade::default();
            let mut verdict = Verdict::new(game, finding.as_ref(), best_trade);
            let is_own = subject.players.is_empty() || subject.players.contains(&game.side());
            if let Some(mistake) = finding.filter(|finding| is_own && finding.mark() >= Some(Mark::Mistake)) {
                verdict.is_puzzle = self.finds_puzzles && examiner.has_one_solution(game, &mistake.best);
                if self.offers_retries {
                    verdict.add_tries(game, &mistake, &examiner.all_moves(game, mistake.depth), best_trade);
                }
            }
            verdicts.push(verdict);
        }
        idle_engines().push(engine);
        verdicts
    }

    /// About enough for a stretch. A larger table would take longer to clear than to use.
    fn hash_megabytes(&self) -> usize {
        let nodes = self.effort.nodes.or(self.effort.move_time.map(|time| time.as_micros() as u64));
        (nodes.unwrap_or(0) / 10_000).clamp(1, 64) as usize
    }
}

/// The game before each of these plies, and its move unless that is a null move.
fn turns(subject: &Subject, plies: Range<usize>) -> Vec<(AnyGame, Option<AnyMove>)> {
    let mut game = subject.record.start().clone();
    let mut turns = Vec::new();
    for (index, ply) in subject.record.main_line().plies()[..plies.end].iter().enumerate() {
        let before = plies.contains(&index).then(|| game.branch());
        let mv = ply.play(&mut game).ok().and(ply.mv());
        turns.extend(before.map(|before| (before, mv)));
    }
    turns
}
