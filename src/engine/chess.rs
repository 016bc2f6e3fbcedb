//! Searching chess: what the tablebases and the rating decide before the threads start.

use super::analysis::{Analysis, Evaluation, Progress, Scale};
use super::searchable::Searchable;
use super::state::Engine;
use super::weak_play::Handicap;
use crate::chess::{Game, Move};
use crate::nnue::{self, Evaluator};
use crate::oracle::known_endings;
use crate::runtime::score::{self, Bound, DRAW, MAX_PLY, Score};
use crate::runtime::{Event, Job, Limits, Observer, Report, Search};
use crate::search::{self, Setup};

impl Engine {
    /// Searches the game's current position until a limit is reached. With no limit it may never return.
    pub fn search(&mut self, game: &Game, limits: Limits) -> Analysis {
        self.analyse(game, Search::new(limits), |_| {})
    }

    /// Searches on the calling thread and any helpers, and tells `watch` how it goes.
    ///
    /// ```
    /// use scacchia::{Engine, Game, Limits, Progress, Search};
    ///
    /// let (search, mut depths) = (Search::new(Limits::default().depth(4)), Vec::new());
    /// let analysis = Engine::new().analyse(&Game::default(), search, |progress| {
    ///     if let Progress::Lines(so_far) = progress {
    ///         depths.push(so_far.depth());
    ///     }
    /// });
    /// assert_eq!((depths, analysis.depth()), (vec![1, 2, 3], 4));
    /// assert_eq!(analysis.lines()[0].wdl.unwrap().iter().sum::<u16>(), 1000);
    /// ```
    pub fn analyse(&mut self, game: &Game, search: Search<Move>, mut watch: impl FnMut(Progress)) -> Analysis {
        self.analyse_any(game, search, &mut watch)
    }

    /// Judges the game's current position at a glance, with no search.
    pub fn evaluate(&self, game: &Game) -> Evaluation {
        self.evaluate_any(game)
    }
}

impl Searchable for Game {
    fn run(&self, engine: &mut Engine, mut search: Search<Move>, observer: Observer<Move>) -> Report<Move> {
        let position = self.position();
        let mut root_moves = search.root_moves(position.legal_moves());
        if root_moves.is_empty() {
            return Report::immediate(if position.is_check() { score::mated_in(0) } else { DRAW }, root_moves);
        }
        let handicap = engine.elo.map(|elo| Handicap::new(elo, engine.seed));
        if let Some(handicap) = handicap {
            search.limits.nodes = Some(search.limits.nodes.unwrap_or(u64::MAX).min(handicap.nodes));
        }
        let multi_pv = search.multi_pv.clamp(1, root_moves.len());
        let tablebases = engine.tablebases.as_deref().filter(|_| handicap.is_none());
        let mut tablebases = tablebases.map(|tables| (tables, tables.most_men().min(engine.probe_limit)));
        let mut known_scores = Vec::new();
        if let Some((tables, most_men)) = tablebases
            && position.occupied().count() <= most_men
            && let Some(ranking) = tables.rank(self, &root_moves)
        {
            root_moves = ranking.best_moves(multi_pv);
            // Where the ranking ensures progress, probes would only hide the mates from the search.
            tablebases = tablebases.filter(|_| !ranking.ensures_progress);
            known_scores = ranking.scores();
        }
        let setup = Setup {
            tablebases,
            mate: search.limits.mate.filter(|_| multi_pv == 1 && handicap.is_none()),
            max_ply: handicap.map_or(MAX_PLY, |handicap| handicap.max_ply),
            noise: handicap.map(|handicap| handicap.noise).or(engine.noise),
            ..Setup::new(self, &engine.network)
        };
        let job = Job::new(search, root_moves, &engine.table);
        job.count_tablebase_hits(known_scores.len() as u64);
        let informed = observer.map(|observer| {
            |event| match event {
                Event::Lines(report) => observer(Event::Lines(with_known_scores(report, &known_scores))),
                other => observer(other),
            }
        });
        let observer = informed.as_ref().map(|informed| informed as _);
        let report = engine
            .threads
            .search(&job, handicap.is_none(), observer, |data, thread| search::search(&setup, &mut data.chess, thread));
        with_known_scores(report, &known_scores)
    }

    fn static_eval(&self, engine: &Engine) -> Score {
        known_endings::evaluate(self.position())
            .unwrap_or_else(|| Evaluator::new(engine.network.clone()).evaluate_afresh(self.position()))
    }

    fn scale(&self, engine: &Engine) -> Scale {
        Scale { model: Some((engine.network.wdl, nnue::material(self.position()))) }
    }
}

/// Gives each line the score that the tablebases know, unless the search has found a mate.
fn with_known_scores(mut report: Report<Move>, known_scores: &[(Move, Score)]) -> Report<Move> {
    let known = |mv: Move| known_scores.iter().find(|known| known.0 == mv).map(|known| known.1);
    for line in &mut report.lines {
        if let Some(known) = known(line.moves[0]).filter(|_| score::moves_to_mate(line.score).is_none()) {
            (line.score, line.bound) = (known, Bound::Exact);
        }
    }
    report.lines.sort_by_key(|line| (-line.score, known(line.moves[0]).map(|score| -score)));
    report
}
