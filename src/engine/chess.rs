//! Searching chess: what the tablebases decide before the threads start.

use super::analysis::Scale;
use super::searchable::Searchable;
use super::state::Engine;
use crate::eval::nnue::Evaluator;
use crate::eval::score::{self, Bound, DRAW, Score};
use crate::oracle::{Prober, Ranking, known_endings};
use crate::rules::Kind;
use crate::rules::chess::{Game, Move};
use crate::search::games::chess::Setup;
use crate::search::{Event, Observer, Report, Search, SearchMode, SharedSearch};
use std::mem::replace;

impl Searchable for Game {
    fn kind(&self) -> Kind {
        Kind::Chess
    }

    fn run(
        &self,
        engine: &mut Engine,
        search: Search<Move>,
        mode: SearchMode,
        observer: Observer<Move>,
    ) -> Report<Move> {
        let position = self.position();
        let legal = self.position().legal_moves();
        let legal_count = legal.len();
        let mut root_moves = search.root_moves(legal);
        if root_moves.is_empty() {
            return Report::immediate(if position.is_check() { score::mated_in(0) } else { DRAW }, root_moves);
        }
        let multi_pv = search.multi_pv.clamp(1, root_moves.len());
        let prober = engine.tablebases.as_deref().filter(|_| mode.is_aided).map(|tables| Prober {
            tables,
            most_pieces: tables.most_pieces().min(engine.probe_limit),
            heeds_fifty_moves: engine.heeds_fifty_moves,
        });
        let ranking = prober.filter(|prober| prober.covers(position));
        let ranking = ranking.and_then(|prober| Ranking::new(prober, self, &root_moves));
        let root_hits =
            ranking.as_ref().map_or(0, |ranking| replace(&mut root_moves, ranking.candidates(multi_pv)).len());
        let setup = Setup {
            game: self,
            network: &engine.network,
            // Where the ranking ensures progress, probes would only hide the mates from the search.
            tablebases: prober.filter(|_| ranking.as_ref().is_none_or(|ranking| !ranking.ensures_progress)),
            mate: search.limits.mate.filter(|_| multi_pv == 1 && mode.is_aided),
            mode,
        };
        let mut shared = SharedSearch::new(search, root_moves, &engine.table);
        shared.omits_moves = shared.root_moves.len() < legal_count;
        shared.count_tablebase_hits(root_hits as u64);
        let informed = observer.map(|observer| {
            |event| match event {
                Event::Lines(report) => observer(Event::Lines(with_knowledge(report, ranking.as_ref()))),
                other => observer(other),
            }
        });
        let observer = informed.as_ref().map(|informed| informed as _);
        let report =
            engine.threads.search(&shared, mode.is_aided, observer, |data, thread| data.chess.search(&setup, thread));
        with_knowledge(report, ranking.as_ref())
    }

    fn is_looked_up(&self, engine: &Engine) -> bool {
        let position = self.position();
        let tables = engine.tablebases.as_deref().filter(|_| position.occupied().count() <= engine.probe_limit);
        let prober = tables.map(Prober::of);
        known_endings::evaluate(position) == Some(DRAW)
            || prober.is_some_and(|prober| prober.covers(position) && prober.result_after_zeroing(position).is_some())
    }

    fn static_eval(&self, engine: &Engine) -> Score {
        known_endings::evaluate(self.position())
            .unwrap_or_else(|| Evaluator::new(engine.network.clone()).evaluate_afresh(self.position()))
    }

    fn scale(&self, engine: &Engine) -> Scale {
        Scale::new(Some((engine.network.wdl, crate::eval::material(self.position()))))
    }
}

/// Gives each line the score that the tablebases know, and puts their move first, unless the search has found a mate.
fn with_knowledge(mut report: Report<Move>, ranking: Option<&Ranking>) -> Report<Move> {
    let Some(ranking) = ranking else { return report };
    let is_mate = |score| score::moves_to_mate(score).is_some();
    if let Some(better) = ranking.better_than(report.lines[0].moves[0]).filter(|_| !is_mate(report.score()))
        && report.lines.iter().all(|line| line.moves[0] != better)
    {
        report.lines[0].moves = vec![better];
    }
    for line in report.lines.iter_mut().filter(|line| !is_mate(line.score)) {
        line.score = ranking.score(line.moves[0]).unwrap_or(line.score);
        line.bound = Bound::Exact;
    }
    report.lines.sort_by_key(|line| (-line.score, ranking.better_than(line.moves[0]).is_some()));
    report
}
