//! One search, as all its threads see it.

use super::limits::Signals;
use super::report::Report;
use super::score::{self, Bound, Score};
use super::skill::Blur;
use super::table::Table;
use super::tablebase::Tablebases;
use crate::chess::{Game, Move, Position};
use crate::nnue::Network;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

pub(super) struct Job {
    pub(super) game: Game,
    /// The moves to choose from: never none.
    pub(super) root_moves: Vec<Move>,
    /// How many best lines to find.
    pub(super) line_count: usize,
    /// The length of mate to look for.
    pub(super) mate: Option<u32>,
    /// The ply at which every line ends.
    pub(super) horizon: usize,
    pub(super) blur: Option<Blur>,
    pub(super) table: Arc<Table>,
    pub(super) network: Arc<Network>,
    /// The tables to probe inside the search, and the most men to probe with.
    pub(super) tablebases: Option<(Arc<Tablebases>, usize)>,
    /// What the tables say of the root moves, best first.
    pub(super) known_scores: Vec<(Move, Score)>,
    pub(super) signals: Arc<Signals>,
    /// Set by the main thread, to stop the helpers.
    pub(super) is_done: AtomicBool,
    pub(super) nodes: AtomicU64,
    pub(super) tablebase_hits: AtomicU64,
}

impl Job {
    /// Tables know nothing of the half-move clock, so they are asked only when it has just been reset.
    #[inline(always)]
    pub(super) fn probe_tablebases(&self, position: &Position, ply: usize) -> Option<(Score, Bound)> {
        let (tablebases, most_men) = self.tablebases.as_ref()?;
        if position.halfmove_clock() != 0 || position.occupied().count() > *most_men {
            return None;
        }
        let result = tablebases.result_after_zeroing(position)?;
        self.tablebase_hits.fetch_add(1, Relaxed);
        let score = result * (score::TABLEBASE_WIN - ply as Score);
        Some((score, Bound::of(result, -1, 1)))
    }

    /// Makes a thread's report fit to show.
    pub(super) fn present(&self, mut report: Report<Move>) -> Report<Move> {
        for line in &mut report.lines {
            let mut game = self.game.clone();
            line.end_where(|mv| {
                game.push(mv);
                game.is_over()
            });
            let known = self.known_scores.iter().find(|(mv, _)| *mv == line.moves[0]);
            if let Some(&(_, known)) = known.filter(|_| score::moves_to_mate(line.score).is_none()) {
                (line.score, line.bound) = (known, Bound::Exact);
            }
        }
        let rank = |mv: Move| self.known_scores.iter().find(|known| known.0 == mv).map(|known| -known.1);
        report.lines.sort_by_key(|line| (-line.score, rank(line.moves[0])));
        Report {
            nodes: self.nodes.load(Relaxed),
            time: self.signals.elapsed(),
            hashfull: self.table.fullness(),
            tablebase_hits: self.tablebase_hits.load(Relaxed),
            ..report
        }
    }
}
