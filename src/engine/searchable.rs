//! The way from a request to an analysis, which is the same in every game.

use super::analysis::{Analysis, Evaluation, Line, Progress, Scale};
use super::state::Engine;
use crate::family::Playable;
use crate::runtime::score::{Bound, DRAW, Score};
use crate::runtime::{self, Event, Observer, Report, Search};
use std::cell::RefCell;

/// A game that an engine can search.
pub(crate) trait Searchable: Playable {
    /// Searches the current position.
    fn run(
        &self,
        engine: &mut Engine,
        search: Search<Self::Move>,
        observer: Observer<Self::Move>,
    ) -> Report<Self::Move>;

    /// The mover's score, without a search.
    fn static_eval(&self, engine: &Engine) -> Score;

    fn scale(&self, engine: &Engine) -> Scale;
}

impl Engine {
    /// [`Self::analyse`], for any game of the family.
    pub(crate) fn analyse_any<G: Searchable>(
        &mut self,
        game: &G,
        search: Search<G::Move>,
        watch: &mut dyn FnMut(Progress<G::Move>),
    ) -> Analysis<G::Move> {
        let (scale, watch) = (game.scale(self), RefCell::new(watch));
        let observer = |event| {
            watch.borrow_mut()(match event {
                Event::Lines(report) => Progress::Lines(analysis_of(game, scale, report)),
                Event::CurrentMove { depth, mv, number } => Progress::CurrentMove { depth: depth as u32, mv, number },
                Event::Heartbeat(statistics) => Progress::Heartbeat(statistics),
            });
        };
        analysis_of(game, scale, game.run(self, search, Some(&observer)))
    }

    /// [`Self::evaluate`], for any game of the family.
    pub(crate) fn evaluate_any(&self, game: &impl Searchable) -> Evaluation {
        game.scale(self).evaluation(game.static_eval(self))
    }
}

/// Puts a report into the units that people know, and ends its lines where the game would end.
fn analysis_of<G: Playable>(game: &G, scale: Scale, report: Report<G::Move>) -> Analysis<G::Move> {
    let line_of = |runtime::Line { score, bound, mut moves }| {
        let mut game = game.branch();
        let last = moves.iter().position(|&mv| {
            game.push(mv);
            game.ending().is_some()
        });
        moves.truncate(last.map_or(usize::MAX, |last| last + 1));
        Line {
            evaluation: scale.evaluation(score),
            wdl: scale.wdl(score, score == DRAW && moves.is_empty()),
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
