//! What the engine needs of a game.

use super::analysis::Scale;
use super::state::Engine;
use crate::eval::score::Score;
use crate::rules::{Kind, Playable};
use crate::search::{Observer, Report, Search, SearchMode};

/// A game that an engine can search.
pub(crate) trait Searchable: Playable {
    fn kind(&self) -> Kind;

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
