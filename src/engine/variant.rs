//! Searching the other games.

use super::analysis::Scale;
use super::searchable::Searchable;
use super::state::Engine;
use crate::eval::hand_made::Placement;
use crate::eval::nnue::VariantEvaluator;
use crate::eval::score::Score;
use crate::rules::Kind;
use crate::rules::variants::{Game, Move};
use crate::search::games::variants;
use crate::search::{Observer, Report, Search, SearchMode, SharedSearch};

/// A node of these games can take far longer than one of chess.
const CHECK_INTERVAL: u64 = 128;

impl Searchable for Game {
    fn kind(&self) -> Kind {
        Kind::Variant(self.variant())
    }

    fn run(
        &self,
        engine: &mut Engine,
        search: Search<Move>,
        mode: SearchMode,
        observer: Observer<Move>,
    ) -> Report<Move> {
        let legal = self.legal_moves();
        let legal_count = legal.len();
        let root_moves = search.root_moves(legal);
        if root_moves.is_empty() {
            return Report::immediate(variants::score_without_moves(&self.board, 0), root_moves);
        }
        let mut shared = SharedSearch::new(search, root_moves, &engine.table);
        shared.check_interval = CHECK_INTERVAL;
        shared.omits_moves = shared.root_moves.len() < legal_count;
        let network = engine.variant_network(self.variant());
        engine.threads.search(&shared, mode.is_aided, observer, |data, thread| {
            variants::search(self, network.as_ref(), mode, &mut data.variant, thread)
        })
    }

    fn static_eval(&self, engine: &Engine) -> Score {
        let mut network = engine.variant_network(self.variant()).map(VariantEvaluator::new);
        self.board.evaluate(&Placement::new(self.variant()), network.as_mut()).0
    }

    fn scale(&self, _: &Engine) -> Scale {
        Scale::new(None)
    }
}
