//! Sharing the moves of games among threads, so that the result does not depend on their number.

use super::annotation;
use super::examiner::{Examiner, Finding};
use super::judgement::Mark;
use super::report::Report;
use crate::engine::Engine;
use crate::record::Record;
use crate::rules::chess::{Color, Game, Move};
use crate::search::{Limits, search_threads};
use rayon::prelude::*;
use std::error::Error;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

pub(crate) const DEFAULT_NODES: u64 = 50_000;
const MOST_MOVES: usize = 1000;
/// One thread takes this many plies with an empty table, last first, so that each search knows what followed.
const STRETCH: usize = 8;

/// A game that is ready for review.
pub(crate) struct Subject {
    pub(super) number: u64,
    pub(super) record: Record,
    pub(super) start: Game,
    /// The side of the player who was asked for.
    pub(crate) player: Option<Color>,
    /// None for a null move.
    moves: Vec<Option<Move>>,
}

impl Subject {
    pub(crate) fn new(number: u64, mut record: Record) -> Result<Self, String> {
        if record.main_line.plies.len() > 2 * MOST_MOVES {
            return Err(format!("it has more than {MOST_MOVES} moves"));
        }
        annotation::remove(&mut record);
        let start = record.chess_start()?;
        let mut game = start.clone();
        let moves: Result<_, _> = record.main_line.plies.iter().map(|ply| ply.play(&mut game)).collect();
        Ok(Self { number, moves: moves.map_err(|error| error.0)?, record, start, player: None })
    }

    /// The side of the player whose name has all the words of `name`, in any order and letter case.
    pub(crate) fn side_of(&self, name: &str) -> Option<Color> {
        let words = |name: &str| -> Vec<String> {
            name.split([' ', ',', '.']).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
        };
        let wanted = words(name);
        let players = Color::BOTH.map(|side| words(self.record.player(side)));
        let sides = Color::BOTH.into_iter().filter(|&side| wanted.iter().all(|word| players[side].contains(word)));
        sides.min_by_key(|&side| players[side].len())
    }

    pub(super) fn advance(&self, game: &mut Game, ply: usize) {
        match self.moves[ply] {
            Some(mv) => game.push(mv),
            None => game.pass().expect("the record has been replayed"),
        }
    }

    pub(crate) fn stretches(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let plies = self.moves.len();
        (0..plies).step_by(STRETCH).map(move |first| first..plies.min(first + STRETCH))
    }
}

pub(crate) struct Reviewer {
    pool: rayon::ThreadPool,
    /// Lends its network and tablebases to the others.
    pub(crate) model: Engine,
    idle_engines: Mutex<Vec<Engine>>,
    effort: Limits,
    /// Whether every move is judged where a mistake was made, so that a reader can try again.
    pub(crate) offers_retries: bool,
}

impl Reviewer {
    pub(crate) fn new(model: Engine, effort: Limits, threads: usize) -> Result<Self, Box<dyn Error>> {
        Ok(Self {
            pool: search_threads(threads)?,
            model,
            idle_engines: Mutex::default(),
            effort,
            offers_retries: false,
        })
    }

    /// Calls `tick` after each stretch.
    pub(crate) fn review(&self, subjects: Vec<Subject>, tick: impl Fn() + Sync) -> Vec<Report> {
        let tasks: Vec<_> = subjects.iter().flat_map(|game| game.stretches().map(move |plies| (game, plies))).collect();
        let examine = |(subject, plies)| {
            let findings = self.examine(subject, plies);
            tick();
            findings
        };
        let findings: Vec<_> = self.pool.install(|| tasks.into_par_iter().with_max_len(1).map(examine).collect());
        let mut findings = findings.into_iter().flatten();
        let report = |subject: Subject| {
            let own: Vec<_> = findings.by_ref().take(subject.moves.len()).collect();
            Report::new(subject, own)
        };
        subjects.into_iter().map(report).collect()
    }

    fn examine(&self, subject: &Subject, plies: Range<usize>) -> Vec<Option<Finding>> {
        let idle_engines = || self.idle_engines.lock().unwrap_or_else(PoisonError::into_inner);
        let idle = idle_engines().pop();
        let mut engine = idle.unwrap_or_else(|| self.model.sibling(self.hash_megabytes()));
        engine.new_game();
        let mut game = subject.start.clone();
        let mut turns = Vec::new();
        for ply in 0..plies.end {
            turns.extend(plies.contains(&ply).then(|| (game.branch(), subject.moves[ply])));
            subject.advance(&mut game, ply);
        }
        let mut examiner = Examiner { engine: &mut engine, effort: self.effort };
        let mut findings: Vec<_> =
            turns.iter().rev().map(|(game, mv)| mv.map(|mv| examiner.examine(game, mv))).collect();
        findings.reverse();
        // These come last, so that they change no judgement.
        for ((game, _), finding) in turns.iter().zip(&mut findings).filter(|_| self.offers_retries) {
            let mistake = finding.as_mut().filter(|finding| finding.mark() >= Some(Mark::Mistake));
            mistake.into_iter().for_each(|finding| examiner.add_tries(game, finding));
        }
        idle_engines().push(engine);
        findings
    }

    /// About enough for a stretch. A larger table would take longer to clear than to use.
    fn hash_megabytes(&self) -> usize {
        let nodes = self.effort.nodes.or(self.effort.move_time.map(|time| time.as_micros() as u64));
        (nodes.unwrap_or(0) / 10_000).clamp(1, 64) as usize
    }
}
