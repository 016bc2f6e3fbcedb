//! The way from a request to an analysis, which is the same in every game.

use super::analysis::{Analysis, Evaluation, Progress, Scale};
use super::searchable::Searchable;
use super::state::Engine;
use super::weak_play;
use crate::rules::chess::{Game, Move};
use crate::rules::{AnyGame, AnyMove, Playable, with_game};
use crate::search::{Event, Limits, Report, ScoredLine, Search, SearchMode};
use std::cell::RefCell;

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
        self.analyse_game(game, search, &mut watch)
    }

    /// Judges the game's current position at a glance, with no search.
    pub fn evaluate(&self, game: &Game) -> Evaluation {
        game.scale(self).evaluation(game.static_eval(self))
    }

    /// [`Self::analyse`] for a game of any kind. See [`AnyGame`] for an example.
    pub fn analyse_any(
        &mut self,
        game: &AnyGame,
        search: Search<AnyMove>,
        mut watch: impl FnMut(Progress<AnyMove>),
    ) -> Analysis<AnyMove> {
        match game {
            AnyGame::Chess(game) => {
                self.analyse_game(game, search.narrowed(AnyMove::chess), &mut |news| watch(news.widened())).widened()
            }
            AnyGame::Variant(game) => {
                self.analyse_game(game, search.narrowed(AnyMove::variant), &mut |news| watch(news.widened())).widened()
            }
        }
    }

    /// [`Self::evaluate`] for a game of any kind.
    pub fn evaluate_any(&self, game: &AnyGame) -> Evaluation {
        with_game!(game, |game| game.scale(self).evaluation(game.static_eval(self)))
    }

    fn analyse_game<G: Searchable>(
        &mut self,
        game: &G,
        mut search: Search<G::Move>,
        watch: &mut dyn FnMut(Progress<G::Move>),
    ) -> Analysis<G::Move> {
        self.claim_table(game.kind());
        let mut scale = game.scale(self);
        let watch = RefCell::new(watch);
        let mut mode = SearchMode::OBJECTIVE;
        if !search.is_analysis {
            if let Some(elo) = self.elo {
                (search, mode) = weak_play::weaken(self, game, search, elo);
            }
            // The scale of the start position keeps the draw's score, and so the table's salt, the same all game.
            mode.draw_score = scale.at_start().score(-self.contempt) * game.side().pick(1, -1);
        }
        if game.is_looked_up(self) || game.ending().is_some_and(|ending| ending.winner.is_none()) {
            scale.certain_draw = Some(mode.draw_score * game.side().pick(1, -1));
        }
        let observer = |event| {
            watch.borrow_mut()(match event {
                Event::Lines(report) => Progress::Lines(analysis_of(game, scale, report)),
                Event::CurrentMove { depth, mv, number } => Progress::CurrentMove { depth: depth as u32, mv, number },
                Event::Heartbeat(statistics) => Progress::Heartbeat(statistics),
                Event::NoMate(moves) => Progress::NoMate(moves),
            });
        };
        analysis_of(game, scale, game.run(self, search, mode, Some(&observer)))
    }
}

/// Puts a report into the units that people know, and ends its lines where the game would end.
fn analysis_of<G: Playable>(game: &G, scale: Scale, report: Report<G::Move>) -> Analysis<G::Move> {
    let line_of = |ScoredLine { score, bound, mut moves }| {
        let mut game = game.branch();
        let last = moves.iter().position(|&mv| {
            game.push(mv);
            game.ending().is_some()
        });
        moves.truncate(last.map_or(usize::MAX, |last| last + 1));
        scale.line(score, bound, moves)
    };
    Analysis {
        lines: report.lines.into_iter().map(line_of).collect(),
        depth: report.depth as u32,
        selective_depth: report.selective_depth as u32,
        statistics: report.statistics,
    }
}
