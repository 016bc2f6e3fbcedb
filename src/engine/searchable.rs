//! The way from a request to an analysis, which is the same in every game.

use super::analysis::{Analysis, Evaluation, Line, Progress, Scale};
use super::state::Engine;
use super::weak_play;
use crate::eval::score::{Bound, Score};
use crate::rules::Playable;
use crate::search::{self, Event, Observer, Report, Search, SearchMode};
use std::cell::RefCell;

/// A game that an engine can search.
pub(crate) trait Searchable: Playable {
    /// Searches the current position.
    fn run(
        &self,
        engine: &mut Engine,
        search: Search<Self::Move>,
        mode: SearchMode,
        observer: Observer<Self::Move>,
    ) -> Report<Self::Move>;

    /// The mover's score, without a search.
    fn static_eval(&self, engine: &Engine) -> Score;

    fn scale(&self, engine: &Engine) -> Scale;

    /// Whether the position's result is known without a search, so that a level score is a certain draw.
    fn is_looked_up(&self, _: &Engine) -> bool {
        false
    }
}

impl Engine {
    /// [`Self::analyse`], for any game of the family.
    pub(crate) fn analyse_any<G: Searchable>(
        &mut self,
        game: &G,
        mut search: Search<G::Move>,
        watch: &mut dyn FnMut(Progress<G::Move>),
    ) -> Analysis<G::Move> {
        let mut scale = game.scale(self);
        let watch = RefCell::new(watch);
        let mut mode = SearchMode::OBJECTIVE;
        self.holds_loaded_table = false;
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
            });
        };
        analysis_of(game, scale, game.run(self, search, mode, Some(&observer)))
    }

    /// [`Self::evaluate`], for any game of the family.
    pub(crate) fn evaluate_any(&self, game: &impl Searchable) -> Evaluation {
        game.scale(self).evaluation(game.static_eval(self))
    }
}

/// Puts a report into the units that people know, and ends its lines where the game would end.
fn analysis_of<G: Playable>(game: &G, scale: Scale, report: Report<G::Move>) -> Analysis<G::Move> {
    let line_of = |search::ScoredLine { score, bound, mut moves }| {
        let mut game = game.branch();
        let last = moves.iter().position(|&mv| {
            game.push(mv);
            game.ending().is_some()
        });
        moves.truncate(last.map_or(usize::MAX, |last| last + 1));
        Line {
            evaluation: scale.evaluation(score),
            wdl: scale.wdl(score),
            is_lower_bound: bound == Bound::Lower,
            is_upper_bound: bound == Bound::Upper,
            moves,
        }
    };
    Analysis {
        lines: report.lines.into_iter().map(line_of).collect(),
        depth: report.depth as u32,
        selective_depth: report.selective_depth as u32,
        statistics: report.statistics,
    }
}
